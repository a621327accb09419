"""Data after the end of a compressed stream gives mail or an error."""

import io
import zipfile
from compression import bz2, gzip, lzma, zstd

import pytest

from asfmail import read
from tests.plain_mail import mbox, message
from tests.sources.reading import Pipe, pieces, until_error

CODECS = [bz2, gzip, lzma, zstd]


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("padding_size", [0, 4, 512])
@pytest.mark.parametrize("chunk_size", [1, 10**6])
def test_read_skips_stream_padding(codec, padding_size, chunk_size):
    streams = (codec.compress(mbox(message(Subject=subject))) for subject in "abc")
    data = b"".join(stream + bytes(padding_size) for stream in streams)
    assert [each.mail.subject for each in read(Pipe(pieces(data, chunk_size)))] == list("abc")


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("trailing_data", [b"x", mbox(message()), bytes(4) + b"other data"])
def test_read_raises_on_trailing_data(codec, trailing_data):
    data = codec.compress(mbox(message(), message())) + trailing_data
    assert until_error(data, "is unreadable|is cut off")


def test_read_raises_on_concatenated_zip_files():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.eml", message())
    assert len(until_error(buffer.getvalue() * 2, "the zip index omits its first")) == 1
