"""From a file's bytes to text, whatever saved it."""

import codecs
import os
from pathlib import Path

from analyzer.errors import InputError, warn

MOST_BYTES = 20_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', None) or error})") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: is over {MOST_BYTES // 10**6} MB, which is the limit")
    return data


def _line_of(data: bytes, offset: int) -> int:
    return len((data[:offset] + b".").splitlines())


def _legacy(data: bytes, source: str, offset: int) -> str:
    """Windows-1252, unless the text makes no sense that way."""
    if _partly_utf8(data):
        raise InputError(f"{source}, line {_line_of(data, offset)}: mixes UTF-8 with another encoding; save it again")
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError:
        text = ""
    # Western text has an accent here and there; Cyrillic or Greek read as Windows-1252 has whole words of them.
    if text and not any(
        len(word) > 3 and min(word) > "\xbf" for word in text.replace(",", " ").replace(";", " ").split()
    ):
        return text
    from charset_normalizer import from_bytes

    if (guess := from_bytes(data).best()) is None:
        raise InputError(f"{source}, line {_line_of(data, offset)}: is not text in a known encoding; save it as UTF-8")
    warn(f"{source}: is neither Unicode nor Windows-1252, and was read as {guess.encoding}; check the names")
    return str(guess)


def _partly_utf8(data: bytes) -> bool:
    """Whether some line with accents is sound UTF-8, which legacy text almost never is by chance."""
    return any(not line.isascii() and "\ufffd" not in line.decode("utf-8", "replace") for line in data.splitlines())


def decode(data: bytes, source: str) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    even, odd = data[:2000:2].count(0), data[1:2000:2].count(0)
    if encoding == "utf-8" and max(even, odd) > min(len(data), 2000) / 8 > 2 * min(even, odd):
        encoding = "utf-16-be" if even > odd else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise InputError(f"{source}: starts as {encoding.removesuffix('-sig').upper()}, but is damaged") from None
        text = "\0?" if b"\0" in data else _legacy(data, source, error.start)
    text = text.rstrip("\0\x1a").replace("\ufeff", "")
    if "\0" in text:
        raise InputError(f"{source}: is not a text file")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
