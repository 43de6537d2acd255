"""From a file's bytes to text, whatever saved it."""

import codecs
import os
import re

from analyzer.errors import InputError, quote, warn
from analyzer.locations import user_path

MOST_BYTES = 20_000_000
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN = "cp1252"
_HOW_TO_NAME = 'save it as UTF-8, or name its encoding: --encoding NAME, or encoding="NAME" in Python or a config'

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike) -> bytes:
    try:
        with user_path(path).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', None) or error})") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: is over {MOST_BYTES // 10**6} MB, which is the limit")
    return data


def check_encoding(name: object) -> str:
    try:
        if isinstance(name, str):
            b"text".decode(name, "ignore")  # Unlike a lookup, this refuses codecs such as base64.
            return codecs.lookup(name).name
    except (LookupError, ValueError):
        pass
    raise InputError(f"unknown encoding {quote(name)}; usual ones are cp1252, cp1250, cp1251, mac_roman, cp932 and gbk")


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    """`encoding` is for text that is not Unicode, so that one name serves a mixed set of files."""
    import chardet  # The lab has this module, and no chardet.

    # Left to choose among all encodings, chardet takes some Western names for Central European ones.
    # It names none for a short text with a control character, which is no reason to refuse that.
    candidates = (*_UNICODE, _WESTERN)
    found = chardet.detect(data, max_bytes=MOST_BYTES, compat_names=False, include_encodings=candidates)["encoding"]
    used = found if found in _UNICODE else encoding or found or "utf-8"
    try:
        text = data.decode(used).rstrip("\0\x1a").replace("\ufeff", "")
    except UnicodeError as error:
        line = len((data[: getattr(error, "start", 0)] + b".").splitlines())
        raise InputError(f"{source}, line {line}: is not text in {used}; {_HOW_TO_NAME}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{source}: is not a text file; line {line} holds a zero byte")
    if used == _WESTERN and encoding is None and (word := re.search(r"[A-Za-z]{0,20}[^\x00-\x7f]+\w*", text)):
        warn(f"{source}: is not Unicode, and was read as Windows-1252. If {quote(word[0])} is wrong, {_HOW_TO_NAME}")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
