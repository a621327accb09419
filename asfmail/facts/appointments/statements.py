"""Patterns for a sentence or a subject which states that people have a new role.

They match a `Skeleton`: `P` is a person, `R` a role, and `N` a role that is called new.
"""

from collections.abc import Iterator
from typing import NamedTuple

from regex import Match

from asfmail.facts.appointments.skeletons import Role, Skeleton
from asfmail.utils.patterns import pattern

_PERSON = r"(?P<person> P ) (?: \ \( [RN] \) )?+"
# P   |   P, P and P. A comma alone does not join names here, as in "Thanks Bo, Ann is now ...".
_PEOPLE = rf"{_PERSON} (?: (?: ,\ {_PERSON} ){{0,30}} ,? \ (?: and | & ) \ {_PERSON} )?+"
# P, P, and then the end of the clause
_NAME_LIST = rf"""{_PERSON} (?: (?: ,? \ (?: and | & ) | , ) \ {_PERSON} ){{0,30}}
    (?= \W*+ \Z | , | \ (?: who | to\ the | aboard | on\ board | - ) (?! \w ) )"""
# No noun follows the role, as one does in "the committers page" and "the PMC's list".
_ROLE = r"""(?P<role> [RN] ) (?! ['\u2019]s | \ (?! (?: and | but | so | as | at | by | for | from
    | in | of | on | to | with(?:in)? | after | since | because | based | due | given | following
    | effective | starting | beginning | replacing | succeeding | thanks | through | who | which
    | is | are | here | now | too | also | today | yesterday | this | last | earlier | again
    | aboard | onboard | together | announcement | welcome | congrat\w++ | \w+ly ) \b ) [a-z] )"""
_CLAUSE_END = r"""(?= \Z | \ ?[^\w\ ]
    | \ (?: and | but | so | because | based | for | in\ recognition | effective | today ) \b )"""
# The role that someone already has: "Tide committer" in "welcome Tide committer Ann Lee as ..."
_KNOWN_AS = r"(?: (?: P\  )? R\  )?"
# , who were just added
_WHO_JUST = r"""(?: ,? \ who \ (?: (?: was | were ) \ just | (?: has | have ) \ just\ been )
    \ (?: added | elected | appointed | promoted ) )"""
_ADVERBS = r"""(?: \ (?: now | just | recently | also | officially | unanimously | all | both
    | since | duly | finally | formally | graciously | kindly | happily | gladly | today
    | successfully ) ){0,3}+"""
_TO_BE = r"to\ (?: become | be | serve\ as | join (?: \ (?: \w++\ ){1,4}? as )? | take\ over\ as )"
_AS = rf"""(?: (?: in\ | on\ board\ | aboard\ | to\ (?: \w++\ ){{1,4}}? )? as | {_TO_BE}
    | (?:in|on)?to )"""
_CHOSEN = (
    r"(?: added | elected | voted | appointed | promoted | named | made | approved | accepted )"
)
_WELCOME = (
    r"(?: welcom(?: e[sd]? | ing ) (?: \ to )? | announc(?: e | ing ) | introduc(?: e | ing ) )"
)
_DECIDED_TO = r"(?: voted | decided | agreed | pleased | happy | glad | excited | delighted ) \ to"
_VOTED_TO = rf"{_DECIDED_TO} \ (?: add | make | elect | appoint | promote | have | grant | give )"
_SEPARATOR = r"(?: \ ?[:,\u2013\u2014-]{1,2} | \ (?: is | are ) :? )? \ "
_FORMS = (
    # welcome P as R   |   has added P to R   |   welcome P, N
    rf"""\b (?: {_WELCOME} ,? | {_CHOSEN} | {_VOTED_TO} | voted\ in ) \ {_KNOWN_AS} {_PEOPLE}
        (?: ,? \ {_AS} | , (?= \ N ) ) \ {_ROLE}""",
    # has elected P R   |   voted to make P R
    rf"""\b (?P<bare> made | named | elected | appointed
          | {_DECIDED_TO} \ (?: make | elect | appoint ) ) \ {_PEOPLE} \ {_ROLE} {_CLAUSE_END}""",
    # has granted P R   |   has offered P R, as in "commit access"
    rf"""\b (?: granted | {_DECIDED_TO} \ (?: grant | give )
          | (?P<invited> offered | voted\ to\ offer ) ) \ {_PEOPLE} \ {_ROLE} {_CLAUSE_END}""",
    # congratulate P and P, who were just added as R
    rf"""\b congratulat(?: e | ing ) \ {_PEOPLE} {_WHO_JUST} \ (?: as | to ) \ {_ROLE}""",
    # has invited P to become R, which needs an answer
    rf"""\b (?P<invited> invited | offered | voted\ to\ (?: invite | offer ) | invitation\ to
          | asked (?= \ P (?: ,? \ (?: and\  )? P ){{0,30}} \ to\ (?: become | join ) ) )
        \ {_KNOWN_AS} {_PEOPLE} ,? \ {_AS} \ {_ROLE}""",
    rf"""\b (?P<invited> offered ) \ {_ROLE} \ to \ {_PEOPLE}""",
    # P has been elected R   |   P has accepted our invitation to become R   |   P is now R
    rf"""{_PEOPLE} (?: ,\ who\ [^,]{{1,100}}+ , | , (?= \ ha ) )?
        (?: \ (?: has | have ) {_ADVERBS} )? \ (?:
        (?: been | was | were | is | are ) {_ADVERBS}
          \ (?: {_CHOSEN} | granted | given | (?P<invited> invited ) ) (?: \ by\ R )? (?: \ {_AS} )?
      | (?: accepted | agreed ) (?: (?: \ [\w'\u2019]++ ){{0,3}}?
          \ (?: invit\w++ | offer | role | position | nomination ) (?: \ (?: from | of ) \ R )? )?
          \ (?: {_TO_BE} | as | of )
      | (?: joined | joins? | (?: is | are ) \ joining )
          (?: \ (?: (?: the | our | us | apache | (?P<project> P ) | project | team | community
                      | ranks ) \  ){{0,4}} as
            | \ apache\ \w++\ as | \ the\ apache\ \w++\ \w++\ as )?
      | becomes? | (?: has | have ) \ taken\ over\ as | (?: takes | taken ) \ over\ as
      | (?: is | are ) \ now {_ADVERBS} (?: \ on )? | (?: is | are ) (?= \ N ) ) \ {_ROLE}""",
    # welcoming N: P and P   |   we have N, P   |   voted to add R: P
    rf"""\b (?: {_WELCOME} | {_CHOSEN} | {_VOTED_TO} | (?: have | has ) (?= \ N ) )
        \ (?= N | R: ) {_ROLE} (?: (?: \ to\ the\ \w++ )? {_SEPARATOR}
          | (?: \ to\ the\ project )? ,? \ (?: for | based\ on | in\ recognition )
            \ (?: their | of ) [^:RN]{{0,160}}+ :\  ) {_NAME_LIST}""",
    # the following people have joined as R: P, P
    rf"""\b the\ following\ (?: \w++\  ){{1,2}}? (?: have {_ADVERBS} \  )?
        (?: joined\ (?: us\ )? as | become | (?: been | were ) \ {_CHOSEN} (?: \ {_AS} )?
          | are\ now ) \ {_ROLE} :\ {_NAME_LIST}""",
    # invited the following people to become R, and they have accepted: P, P
    rf"""\b (?: (?P<invited> invited ) | {_WELCOME} | {_CHOSEN} | {_VOTED_TO} )
        \ the\ following\ (?: \w++\ ){{0,3}}? {_AS} \ {_ROLE} [^:PRN]{{0,80}}+ :\ {_NAME_LIST}""",
)
_STATEMENT = pattern("(?x)" + "|".join(_FORMS))
# ... and P as R, after a statement
_CONTINUATION = pattern(rf"(?x) ,? \ (?: and\  )? {_PEOPLE} {_WHO_JUST}? \ (?: as | to ) \ {_ROLE}")
# In a mail whose subject announces new people: N are: P, P   |   welcome them: P   |   welcome P
_UNDER_HEADING = pattern(
    rf"""(?x) \A (?= N ) {_ROLE} {_SEPARATOR} {_NAME_LIST}
    | \b (?: {_WELCOME} | {_VOTED_TO} | added | elected ) (?: [a-z\ ]{{0,60}}+ : )? \ {_NAME_LIST}
      (?! ,? \ (?: [RN] | as | who ) \b )
    | {_PEOPLE} \ (?: was | were | (?: has | have ) \ been ) {_ADVERBS} \ elected \ by\ R"""
)
# N: P   |   welcome N P   |   P - N   |   P as N   |   P added to R
_SUBJECT = pattern(
    rf"""(?x) (?: (?: please\ )? {_WELCOME} [:,]?\  | announcement:\  )? (?: apache\ \w++ :?\  )?
    (?: (?= N ) {_ROLE} (?: \ announcement )? {_SEPARATOR} {_NAME_LIST}
      | {_PEOPLE} (?: (?: \ ?[:,\u2013-] | \ as ) (?= \ N )
                  | \ {_CHOSEN} (?: \ {_AS} )? ) \ {_ROLE} )
    [^\w?]*+"""
)
# N   |   welcoming N   |   welcome to N
_HEADING = pattern(
    rf"""(?x) (?: (?: please\ )? {_WELCOME} \ (?P<role> [RN] ) | (?P<role> N ) )
    (?: \W*+ \Z | \ ?[:,-] )"""
)
# add P as R   |   P for R   |   N: P, as the title of a vote
_MOTION = pattern(
    rf"""(?x) (?: (?: add | make | nominate | elect | promote | invite | grant | accept ) \  )?
    (?: {_PEOPLE} (?: \ (?: {_AS} | for ) )? \ {_ROLE} | {_ROLE} {_SEPARATOR} {_NAME_LIST} ) \W*+"""
)
# Words that make the following statement a wish, a condition, a denial or an aside.
_NON_FACTUAL_PREFIX = pattern(
    r"""(?x) \b (?: if | when | once | until | unless | whether | because | before | after\ P
    | should | could | might | may | will | not | never | sure | time\ that | example
    | would (?! \ like\ to\ (?: \w++\ )? (?: \Z | announce | share | inform | let ) )
    | hop(?:e|ing) | wish | love | think | nobody | no\ one | wrongly | mistakenly | rumou?r\w*+
    | (?: suggest | propos | nominat | recommend | intend ) \w*+
    | (?: since | as | now\ that | given\ that | wants? ) \ \Z
    | (?: since | in | over | during ) \ (?: the | our ) \ (?: last | past )
    | (?<! in\  ) congrat\w++ | i (?: \ am | ['\u2019]m ) \ P ) (?! \w )
    | n['\u2019]t\b | \+1\W*+\Z"""
)
# Words that put the preceding statement in the past, or make it no appointment:
# ... two years ago   |   ... of the working group   |   ... to my fork
_NON_FACTUAL_SUFFIX = pattern(
    r"""(?x) \? | \G \ (?: when | once | long | back | in\ P
                      | (?: for | of ) \ (?: this | the\ next ) \ (?! project ) \w++
                      | of\ (?: the | all | that | those | an? )
                        \ (?! (?: \w++\  ){0,2}
                              (?: project | podling | community | apache | R ) \b ) \w++
                      | (?: for | on | in | to | at ) \ (?: \w++\  ){1,3}?
                        (?: track | group | committee | session | conference | fork ) ) \b
    | \b (?: (?:19|20)\d\d | ago | last\ (?: year | quarter | month ) | emerit\w++ | declined
           | if | one\ day | some\ ?day | once\ the | pending | subject\ to
           | (?: in | on ) \ (?: the\ )? (?: jira | wiki | github | website )
           | by\ (?: mistake | default ) ) \b"""
)
# A clause boundary. A clause that gives the reason does not make the next one non-factual.
_CLAUSE = pattern(r"(?:,\ (?:and|but|so)\ |\b(?:announce|share|know)\ that\ )(?!.*\bif\b)")
# Jenkins   |   Renovate Bot, but not Ann Jenkins
_BOT = pattern(
    r"""(?ix) (?: jenkins | hudson | travis (?= \ ci ) | buildbot | dependabot | renovate | copilot
    | codecov | mergify | gitbox | yetus ) (?: \ (?: ci | server ) )? | .* [\ -] bot"""
)


class Statement(NamedTuple):
    """One person whom a sentence gives new roles."""

    name: str
    role: Role | None
    """`None` if only the subject has the role."""
    source: Skeleton
    needs_answer: bool
    """The person was only invited."""


def parse_sentence(skeleton: Skeleton, has_heading: bool = False) -> Iterator[Statement]:
    """Yield the statements in a sentence. `has_heading`: the subject announces new people."""
    text = skeleton.text
    matches = list(_STATEMENT.finditer(text))
    if has_heading and not matches:
        matches = list(_UNDER_HEADING.finditer(text))
    for first in matches:
        before = _CLAUSE.split(text[: first.start()])[-1]
        if _NON_FACTUAL_PREFIX.search(before) or _NON_FACTUAL_SUFFIX.search(text, first.end()):
            continue
        is_invited = bool(first.groupdict().get("invited"))
        match: Match[str] | None = first
        while match:
            yield from _iter_statements(match, skeleton, is_invited)
            match = _CONTINUATION.match(text, match.end())


def parse_subject(skeleton: Skeleton) -> Iterator[Statement]:
    match = _SUBJECT.fullmatch(skeleton.text)
    return _iter_statements(match, skeleton) if match else parse_sentence(skeleton)


def parse_motion(skeleton: Skeleton) -> Iterator[Statement]:
    """Yield a statement for each person whom the title of a vote proposes."""
    match = _MOTION.fullmatch(skeleton.text)
    return _iter_statements(match, skeleton) if match else iter(())


def parse_heading(skeleton: Skeleton) -> Role | None:
    """Return the role in a subject such as `Welcoming two new committers`."""
    match = _HEADING.match(skeleton.text)
    return _get_role_at(skeleton, match.start("role")) if match else None


def _iter_statements(
    match: Match[str], skeleton: Skeleton, is_invited: bool = False
) -> Iterator[Statement]:
    indices = match.starts("person")
    names = [str(skeleton.parts[index]) for index in indices]
    has_full_name = any(" " in name for name in names)
    for index, name in zip(indices, names, strict=True):
        if _BOT.fullmatch(name):
            continue
        # Beside full names, a single word before a comma is a greeting, and after one an employer.
        is_beside_comma = "," in skeleton.text[max(index - 2, 0) : index + 2]
        if has_full_name and is_beside_comma and " " not in name and name.isascii():
            continue
        role = _get_role_at(skeleton, match.start("role"))
        if match.groupdict().get("bare") and " " not in name and role and not role.has_determiner:
            continue  # a project, as in "elected Gauge PMC members"
        has_own_role = skeleton.text.startswith("P (", index)
        role = _get_role_at(skeleton, index + len("P (")) if has_own_role else role
        if role and match.groupdict().get("project"):  # has joined Pumpco as Vice President
            project = str(skeleton.parts[match.start("project")])
            role = role._replace(projects=(*role.projects, project))
        yield Statement(name, role, skeleton, is_invited)


def _get_role_at(skeleton: Skeleton, index: int) -> Role | None:
    part = skeleton.parts.get(index)
    return part if isinstance(part, Role) else None
