"""From a file's bytes to text, whatever saved it."""

import codecs
import os
import re

from analyzer.errors import InputError, Where, quote, warn
from analyzer.locations import user_path

MOST_BYTES = 20_000_000
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN = "cp1252"
_PADDING = "\0\x1a"
"""What old programs put after the text: zeros, or a Ctrl-Z."""
_HOW_TO_NAME = 'save it as UTF-8, or name its encoding: --encoding NAME, or encoding="NAME" in Python or a config'

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike) -> bytes:
    """Return a file's content, if it is within the limit."""
    where = Where(file=str(path))
    try:
        with user_path(path).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot be read ({getattr(error, 'strerror', None) or error})", where=where) from None
    if len(data) > MOST_BYTES:
        raise InputError(f"is over {MOST_BYTES // 10**6} MB, which is the limit", where=where)
    return data


def check_encoding(name: object) -> str:
    """Return Python's own name for an encoding of text."""
    try:
        if isinstance(name, str):
            b"text".decode(name, "ignore")  # Unlike a lookup, this refuses codecs such as base64.
            return codecs.lookup(name).name
    except (LookupError, ValueError):
        pass
    advice = "usual ones are cp1252, cp1250, cp1251, mac_roman, cp932 and gbk"
    raise InputError(f"unknown encoding {quote(name)}", advice=advice)


def decode(data: bytes, file: str, encoding: str | None = None) -> str:
    """Return a file's text, with plain line ends. `encoding` is only for text that is not Unicode."""
    import chardet  # The lab has this module, and no chardet.

    # Left to choose among all encodings, chardet takes some Western names for Central European ones.
    candidates = (*_UNICODE, _WESTERN)
    found = chardet.detect(data, max_bytes=MOST_BYTES, compat_names=False, include_encodings=candidates)["encoding"]
    used = found if found in _UNICODE else encoding or _WESTERN
    try:
        text = data.decode(used).rstrip(_PADDING).replace("\ufeff", "")
    except UnicodeError as error:
        line = len((data[: getattr(error, "start", 0)] + b".").splitlines())
        raise InputError(f"is not text in {used}", where=Where(file=file, line=line), advice=_HOW_TO_NAME) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("holds a zero byte, so it is not a text file", where=Where(file=file, line=line))
    if used == _WESTERN and encoding is None:
        _warn_of_the_guess(text, file)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _warn_of_the_guess(text: str, file: str) -> None:
    """Show the first word that another encoding would read otherwise."""
    if word := re.search(r"[A-Za-z]{0,20}[^\x00-\x7f]+\w*", text):
        warn(f"{file}: is not Unicode, and was read as Windows-1252. If {quote(word[0])} is wrong, {_HOW_TO_NAME}")
