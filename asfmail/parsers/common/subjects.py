"""What people and lists put before a subject."""

from functools import lru_cache

from asfmail.utils.patterns import pattern

# Re:   |   AW:   |   Re[2]:   |   Fwd:   |   [VOTE]
# Italian "R:" and Finnish "VS:" also start ordinary subjects, so a tag must follow them.
_PREFIX = pattern(
    r"""(?ix) \s*+ (?:
        (?: (?P<reply> re | aw | sv | antw | antwort | odp | odg | res | rif | ynt | vá | atb
              | отв | ответ | απ | השב | رد | trả\ lời | 回复 | 回覆 | 答复 | 答覆 | 返信
              | 회신 | 답장 | (?: r | vs ) (?= :\ ?\[ ) )
          | (?P<forward> fwd? | wg | tr | rv | doorst | [iİ]lt | 转发 | 轉寄 | 轉發 | 転送 | 전달
              | (?: enc | vb | vl | pd ) (?= :\ ?\[ ) )
        ) (?: \[\d{1,3}\] | \^\d{1,3} )? \s?+ [:\uff1a]
      | \[ (?P<tag> [^\[\]]{1,60}+ ) \] :?
    )"""
)
# [dev@tide] [JENKINS]
_TAGS = pattern(r"\A(?:\[[^\[\]]++\]\s++)++")


@lru_cache(maxsize=256)  # a thread's mails, and several facts of each, share a subject
def _split_prefixes(subject: str) -> tuple[tuple[tuple[str, str], ...], str]:
    prefixes, position = [], 0
    while found := _PREFIX.match(subject, position):
        prefixes.append((found.lastgroup or "", found[found.lastgroup or 0].strip()))
        position = found.end()
    return tuple(prefixes), subject[position:].strip()


def read_prefixes(subject: str | None) -> tuple[tuple[str, str], ...]:
    """Each leading `reply`, `forward` or `tag`, with its text."""
    return _split_prefixes(subject or "")[0]


def without_prefixes(subject: str) -> str:
    """The subject without its leading tags and marks of a reply or a forward."""
    return _split_prefixes(subject)[1]


def without_reply_marks(subject: str) -> str:
    """The subject without its leading marks of a reply or a forward. The tags among them stay."""
    tags, position = "", 0
    while found := _PREFIX.match(subject, position):
        tags += found[0] if found["tag"] else ""
        position = found.end()
    return (tags + subject[position:]).strip()


def is_passed_on(subject: str | None) -> bool:
    """Whether the subject is that of a reply or a forward."""
    return any(kind != "tag" for kind, _ in read_prefixes(subject))


def without_tags(subject: str) -> str:
    """For a generator whose own subject starts with no bracket."""
    return _TAGS.sub("", subject)
