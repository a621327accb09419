"""Files that hold no mail that can be read: those to pass over, and those to name."""

from collections.abc import Sequence

_BESIDE_MAIL = {
    ".servers",  # the default download cache keeps the mail of other servers there
    "__MACOSX",  # what macOS adds to a zip
    "archive_browser.html",  # Google Takeout
    "filterlog.html",  # Thunderbird
    "msgFilterRules.dat",
    "popstate.dat",
}
_IN_APPLE_MAILBOX = {"Attachments", "Info.plist", "table_of_contents"}

_UNPACK = "unpack it first"
_FORMATS = {
    b"!BDN": "Outlook's .pst or .ost; convert it to mbox files with `readpst -o FOLDER FILE`",
    b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": (
        "Outlook's .msg or another Office file; convert a .msg to .eml with `msgconvert FILE`"
    ),
    b"// <!-- <mdb:mork": "Thunderbird's index; the mail is in the file of that name without .msf",
    b"7z\xbc\xaf\x27\x1c": f"a 7z archive; {_UNPACK}",
    b"Rar!\x1a\x07": f"a RAR archive; {_UNPACK}",
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
}


def is_bookkeeping(names: Sequence[str]) -> bool:
    """Whether a mail program keeps this file or folder for itself. `names` are its path's parts."""
    *folders, name = names
    if name in _BESIDE_MAIL or name.endswith((".msf", ".emlxpart")):
        return True
    return name in _IN_APPLE_MAILBOX and any(folder.endswith(".mbox") for folder in folders)


def unread_format(start: bytes) -> str | None:
    """The cause to give for a file that starts like this, if its format is known and not read."""
    return next(
        (f"it is {what}" for mark, what in _FORMATS.items() if start.startswith(mark)), None
    )
