"""`format=flowed` text (RFC 3676) to the paragraphs that were written."""

from collections.abc import Iterator

from asfmail.utils.trailers import strip_any_trailer

_SIGNATURE = "-- "
_BLOCK_SIZE = 2**16


def unwrap(text: str, *, delsp: bool) -> str:
    """The text with each line that ends in a space joined to the next, and without stuffing.

    It joins less than the RFC allows: blank lines stay, and so does the break before a quotation
    inside a quotation. A list's trailer was added later, and is left as it is.
    """
    end = text.find("\n", len(strip_any_trailer(text)))
    end = len(text) if end < 0 else end
    blocks: list[str] = []
    pieces: list[str] = []
    open_depth = None
    for lines in _split_in_blocks(text, end):
        blocks.append("".join(pieces[:-1]))
        del pieces[:-1]  # `delsp` may still shorten the last piece
        for line in lines:
            quoted = line.lstrip(">")
            depth = len(line) - len(quoted)
            content = quoted.removeprefix(" ")
            has_words = content != _SIGNATURE and content.strip() != ""
            if depth == open_depth and has_words and not (depth and content[0] == ">"):
                if delsp:
                    pieces[-1] = pieces[-1][:-1]
                pieces.append(content)
            else:
                if pieces:
                    pieces.append("\n")
                # A stuffed ">" keeps its space, or it would read as a quotation.
                pieces.append(line if depth or content.startswith(">") else content)
            open_depth = depth if has_words and content[-1] == " " else None
    return "".join([*blocks, *pieces, text[end:]])


def _split_in_blocks(text: str, end: int) -> Iterator[list[str]]:
    """Yield the lines of `text[:end]` in blocks, so that they are not all in memory at once."""
    start = 0
    while (block_end := text.find("\n", start + _BLOCK_SIZE, end)) >= 0:
        yield text[start:block_end].split("\n")
        start = block_end + 1
    yield text[start:end].split("\n")
