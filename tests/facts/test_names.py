"""Names and addresses that can stand for one person. All are invented."""

import pytest

from asfmail.facts.identities import is_personal_address, normalize_address
from asfmail.facts.names import get_name_variants, normalize_full_name, strip_initials


@pytest.mark.parametrize(
    "printed",
    [
        "Zoë O'Lind",
        "Zoe\u0308 O\u2019Lind",
        "zoe olind",
        "'Zoe O'Lind'",
        '"O\'Lind, Zoë"',
        "OLIND Zoe",
        "ZOE OLIND",
        "O'Lind, Zoe (Contractor)",
        "Dr. Zoe O'Lind, Ph.D.",
        "Zoe\u00a0O'Lind [via Otter Users]",
    ],
)
def test_one_full_name(printed):
    assert normalize_full_name(printed) == "zoe olind"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Wen Lu", "Lu Wen"),
        ("Ann Lee", "Anne Lee"),
        ("Ann Lee", "Ann Lee, Jr."),
        ("林 伟", "林 炜"),
        ("JB Lee", "Lee JB"),
    ],
)
def test_two_full_names(one, other):
    assert None is not normalize_full_name(one) != normalize_full_name(other) is not None


@pytest.mark.parametrize(
    "printed",
    ["Alex", "Sun-Ho", "ann.lee", "Alex (work)", "A. B.", "bo bo", "Your Name", "EC2 Default User"],
)
def test_no_full_name(printed):
    assert normalize_full_name(printed) is None


def test_umlauts_have_two_spellings():
    assert (
        get_name_variants("Jörn Süd") == get_name_variants("SÜD Jörn") == {"jorn sud", "joern sued"}
    )


def test_only_middle_initials_go():
    names = ["ann b c lee", "ann beth lee", "a b lee", "ann b l"]
    assert list(map(strip_initials, names)) == ["ann lee", *names[1:]]


@pytest.mark.parametrize(
    "address",
    [
        "jira@apache.org",
        "git@git.apache.org",
        "dev@otter.apache.org",
        "infrastructure@apache.org",
        "ji...@apache.org",
        "[email protected]",
        "noreply@github.com",
        "drive-shares-noreply@example.com",
        "otter-users@googlegroups.com",
        "root@build.example.org",
        "ann@laptop.local",
        "ann@localhost",
        "you@example.com",
    ],
)
def test_shared_addresses(address):
    assert not is_personal_address(address)


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        ("Ann@Example.org.INVALID", "ann@example.org"),
        ("ann@example.invalid", "ann@example.invalid"),
        ("alee@apache.org", "alee@apache.org"),
        ("7+alee@users.noreply.github.com", "7+alee@users.noreply.github.com"),
    ],
)
def test_personal_addresses(printed, plain):
    assert normalize_address(printed) == plain
    assert is_personal_address(plain)


def test_a_generation_stays_and_a_title_goes():
    printed = ["Ann Lee (Jr.)", "Mr Lee", "Mrs Ann Lee", "Java Developer"]
    assert list(map(normalize_full_name, printed)) == ["ann lee jr", None, "ann lee", None]
