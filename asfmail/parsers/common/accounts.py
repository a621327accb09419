"""Telling machines' accounts from people's."""

import functools

from asfmail.decoding.decoded import Head
from asfmail.utils.patterns import pattern

# Ci, Bot, Hudson and Jenkins are also surnames, so a last word alone proves nothing.
_KNOWN = pattern(
    r"""(?ix)
      asfgit | asfbot | asf-gitbox-commits | git | gitbox | github (?: [-\ ]actions )?
    | asf\ subversion\ and\ git\ services
    | hudson | jenkins | buildbot | (?: jenkins | travis | hadoop ) [-\ ] ci
    | (?: apache | hadoop | tez ) [-\ ]? yetus | (?: generic | hadoop | hive | spark ) qa
    | amplabjenkins | apache\ spark | apache-hbase | flinkbot | blueorangutan
    | dependabot (?: -preview )? | codecov (?: -io | -commenter )? | coveralls | sonarcloud
    | sonarqubecloud | claassistant | googlebot | copilot | ursabot | pulsarbot | ignitetcbot
    | (?: impala\ public | kudu | cloudera | thrift ) \ jenkins | cron\ daemon
    | (?: hudson | tez | cloudstack | zeppelin | karaf | circle | gitlab ) [-\ ]? ci
    | jiraposter (?: @reviews\.apache\.org )? | phabricator | appveyor (?:bot)? | teamcity
    | boring-cyborg | mergeable | mergify | stale | renovate | lgtm-com | sonatype-lift | netlify
    | codeclimate | coderabbitai | gemini-code-assist | copilot-pull-request-reviewer
    | github-advanced-security | azure-pipelines | pre-commit-ci | greenkeeper | imgbot
    | mail\ delivery\ (?:sub)?system | mailer-daemon | nexus\ repository\ manager | apache\ wiki
    """
)
_MACHINE = pattern(
    r"""(?x)
      (?i: \[bot\] | [-_] (?: bot | robot | role ) ) \Z      # dependabot[bot], git-site-role
    | (?<= [a-z] [-\ ]? ) QA \d? \Z                          # Hadoop QA, TezQA, TideQA2
    | (?i: \b (?: jira | github | git | irc | tc | ci | qa | build | review | tag | tidy | merge )
        \ ?bot (?: \ windows )? ) \Z                         # Commit Tag Bot, Mesos Reviewbot
    | \p{Ll} \ CI \Z                                         # Tide CI, but not Wei Ci or WEI CI
    | (?i: \b (?: jenkins | hudson | build ) \ server ) \Z   # Apache Jenkins Server
    | \A (?i: asf | apache ) [-_\ ] (?: .* [-_\ ] )?         # ASF GitHub Bot, asf-ci
      (?i: bot | ci | jenkins | hudson | buildbot ) \b
    """
)
_LONGEST = 200
_NOBODY = ("anonymous", "ghost")
"""What JIRA and GitHub call a person who has no account."""


def person_behind(account: str | None) -> str | None:
    """The account itself, or `None` if it is a machine's or stands for nobody."""
    return None if not account or is_machine(account) or account.lower() in _NOBODY else account


@functools.lru_cache(maxsize=256)
def is_machine(account: str | None) -> bool:
    """Whether the account is known to be a machine's."""
    if not account:
        return False
    return bool(
        _KNOWN.fullmatch(account) or (len(account) <= _LONGEST and _MACHINE.search(account))
    )


def sender_name(head: Head) -> str:
    """Empty if the mail shows none."""
    return (head.sender.name or "") if head.sender else ""
