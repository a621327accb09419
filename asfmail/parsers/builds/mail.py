"""Which server sent a mail, if any did. People reuse these subjects, so the sender counts too."""

from attrs import evolve

from asfmail.decoding.decoded import DecodedMail, Head, Rendering
from asfmail.parsers.builds import actions, buildbot, jenkins
from asfmail.parsers.common.accounts import person_behind, sender_name
from asfmail.parsers.common.parser import Claim, Parser
from asfmail.parsers.common.subjects import is_passed_on
from asfmail.records import Build, BuildNotification, ParseWarning
from asfmail.utils.patterns import pattern

# jenkins@builds.apache.org   |   buildbot@apache.org   |   no-reply@ci.example.org
_SERVER_ADDRESS = pattern(r"(?:jenkins|hudson|buildbot|builds?|ci|no-?reply)(?:[-+][^@]*+)?@")
# Apache Jenkins Server   |   Tide build server via dev
_SERVER_NAME = pattern(
    r"""(?x) (?: (?i: \b (?: jenkins | hudson | build ) \ (?: server | ci )
                    | \A (?: apache\ )? (?: jenkins | hudson | buildbot ) )
               | \ CI )
    (?: \ via\ \S++ )? \Z
    """
)
# <123.4.JavaMail.jenkins@host>
_SERVER_ID = pattern(r"JavaMail\.(?:jenkins|hudson)@")
# GitBox <git@apache.org>; a page may mask the address or leave it out.
_GITBOX = ("git@apache.org", "GitBox")


def _claim(head: Head) -> Claim:
    if _header(head, "job") or _header(head, "result"):
        claim = Claim.SURE
    elif _may_be_server(head) or _is_unsigned(head) or _is_workflow_run(head):
        claim = Claim.MAYBE
    else:
        return Claim.NO
    return Claim.NO if is_passed_on(head.subject) else claim


def _header(head: Head, name: str) -> str:
    value = head.fields.get(f"x-jenkins-{name}") or head.fields.get(f"x-hudson-{name}") or ""
    return " ".join(value.split())


def _may_be_server(head: Head) -> bool:
    return bool(_SERVER_ADDRESS.match(head.address)) or _names_a_server(head)


def _names_a_server(head: Head) -> bool:
    return bool(
        _SERVER_NAME.search(sender_name(head)[:200])
        or _SERVER_ID.search(head.fields.get("message-id", ""))
    )


def _may_be_a_person(head: Head) -> bool:
    """Whether the sender may be a person with a server's address: `Al Jenkins <jenkins@x.org>`."""
    at_asf = head.address.endswith((".apache.org", "@apache.org")) and "...@" not in head.address
    named = person_behind(sender_name(head)) and not _is_unsigned(head)
    return bool(named) and not at_asf and not _names_a_server(head)


def _is_unsigned(head: Head) -> bool:
    """Whether the mail shows no sender or only a masked address, as pages do."""
    masked = "@" not in head.address or "...@" in head.address
    name = sender_name(head)
    return masked and ("..." in name or name in ("", "[email protected]"))


def _is_workflow_run(head: Head) -> bool:
    from_gitbox = head.address in _GITBOX or sender_name(head) in _GITBOX
    return from_gitbox and (head.subject is None or "Workflow run" in head.subject)


def _parse(decoded: DecodedMail) -> BuildNotification | None:
    head, body = decoded.head, decoded.mail.body
    actor = (head.sender.name or head.sender.address) if head.sender else None
    truncated = decoded.rendering.truncated
    build: Build | None
    if run := actions.read_run(body, _assumed(decoded)):
        build, actor = run.build, run.user or actor
        truncated |= build.url is None
    elif not (build := _read_buildbot(decoded) or _read_jenkins(decoded)):
        return None
    warnings = decoded.warnings
    if build.result is None and head.subject and not truncated:
        warnings += (ParseWarning("not_understood", "the build has no known result"),)
    return BuildNotification(
        mail=decoded.mail, actor=actor, truncated=truncated, warnings=warnings, build=build
    )


def _assumed(decoded: DecodedMail) -> Rendering:
    """The rendering to read links by. These mails have no footer, so a page's may end in a link."""
    return decoded.rendering.but(truncated=decoded.rendering.may_be_truncated)


def _read_buildbot(decoded: DecodedMail) -> Build | None:
    subject, body = decoded.mail.subject or "", decoded.mail.body
    titled = buildbot.has_subject(subject) and not _may_be_a_person(decoded.head)
    if titled or buildbot.has_opening(body):
        return buildbot.read_build(subject, body, _assumed(decoded))
    return None


def _read_jenkins(decoded: DecodedMail) -> Build | None:
    """The build, from the subject first, then the body's template, the headers and the link."""
    head, body = decoded.head, decoded.mail.body
    told = jenkins.read_subject(head.subject or "")
    report = jenkins.read_report(body)
    job, result = _header(head, "job"), _header(head, "result")
    # Jenkins also commits to web sites, with such words as "Build # 6" in the commit's subject.
    titled = told and told.result and not _may_be_a_person(head)
    if not (job or result or report or titled or jenkins.opens_with_link(body)):
        return None
    build = Build(system="jenkins")
    outcome = jenkins.read_result(result) or jenkins.read_closing_result(head.subject or "")
    from_headers = evolve(build, job=job or None, result=outcome)
    for source in filter(None, (told, report, from_headers)):
        build = evolve(
            build,
            job=build.job or source.job,
            number=source.number if build.number is None else build.number,
            result=build.result or source.result,
        )
    return jenkins.with_link(build, body, _assumed(decoded))


PARSER = Parser(
    kind="build",
    claim=_claim,
    parse=_parse,
    page_subject=(
        rf"{jenkins.HEADLINE}|{buildbot.SUBJECT}|\[(?:GitHub|GH)\]\s\S{{1,300}}+\sWorkflow\srun\s"
        r"|(?!(?i:re|aw|fwd?):)\S[^\n]{0,150}?\s-\sBuild\s\#\s?[0-9]"
    ),
    page_opening=(
        rf"{jenkins.LINK_OPENING}|{jenkins.OPENING}[\s\S]{{1,400}}?\sStatus:"
        rf"|{actions.OPENING}[\s\S]{{1,400}}?\sRun\s++started|{buildbot.OPENING}"
    ),
)
