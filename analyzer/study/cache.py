"""Finished work, kept in SQLite as plain numbers under a checksum. Nothing is ever unpickled."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError, at
from analyzer.locations import user_path
from analyzer.version import __version__

FILE = "melee-odds-cache.sqlite"
_CHECKSUM_BYTES = 16
_ENGINES = ("budget", "dice/*", "markov/*", "model/*", "mechanics/**/*", "games/**/*", "study/streams", "study/totals")


@cache
def engine_version() -> str:
    """Return a version that changes with any line of the engines, so that no edit can meet stale results."""
    package = Path(__file__).parents[1]
    sources = [source for name in _ENGINES for source in package.glob(f"{name}.py")]
    texts = sorted(source.read_text("utf-8") for source in sources)
    return f"{__version__}+{hashlib.blake2b(''.join(texts).encode(), digest_size=8).hexdigest()}"


def _digest(*parts: bytes) -> bytes:
    return hashlib.blake2b(b"\0".join(parts), digest_size=_CHECKSUM_BYTES).digest()


_DATABASE_ERRORS = (sqlite3.DatabaseError, UnicodeDecodeError)
"""SQLite's message may quote damaged bytes, which Python cannot decode."""


class Cache:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        with at("cache"):
            self._path = user_path(folder) / FILE
        self._version = f"{engine_version()} numpy {np.__version__}".encode()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cache {folder}: cannot be used as a folder ({error.strerror})") from None
        try:
            self._connect()
        except _DATABASE_ERRORS as error:
            self._recover(error)

    def _connect(self) -> None:
        self._database = sqlite3.connect(self._path, timeout=60)
        self._database.execute("PRAGMA synchronous = OFF")  # The checksums catch what a power cut tears.
        self._database.execute("CREATE TABLE IF NOT EXISTS work (key BLOB PRIMARY KEY, result BLOB) WITHOUT ROWID")
        self._database.execute("SELECT key, result FROM work LIMIT 1")

    def _is_damage(self, error: Exception) -> bool:
        """Say whether the file is damaged. A full disk or a lock is no reason to throw work away."""
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_READONLY":  # A byte of the file's header can say so too.
            return os.access(self._path, os.W_OK)
        return not name.startswith(("SQLITE_CANTOPEN", "SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY"))

    def _recover(self, error: Exception) -> None:
        """Start afresh if the file is damaged."""
        if not self._is_damage(error):
            raise InputError(f"cache {self._path}: {error}") from None
        self._database.close()
        try:
            self._path.unlink(missing_ok=True)
            self._connect()
        except (OSError, sqlite3.DatabaseError) as failure:
            raise InputError(f"cache {self._path}: is damaged, and cannot be replaced ({failure})") from None

    def _key(self, key: str) -> bytes:
        return _digest(self._version, key.encode("utf-8", "backslashreplace"))

    def get(self, key: str) -> NDArray[Any] | None:
        """Return the flat result, or None if it is missing or damaged."""
        name = self._key(key)
        try:
            found = self._database.execute("SELECT CAST(result AS BLOB) FROM work WHERE key = ?", (name,)).fetchone()
        except _DATABASE_ERRORS as error:
            self._recover(error)
            return None
        # An entry is a checksum, one letter for the type of its numbers, and the numbers.
        stored = found[0] if found and found[0] else b""
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != _digest(name, payload):
            return None
        return np.frombuffer(payload[1:], "<i8" if payload[:1] == b"i" else "<f8")

    def put(self, results: Iterable[tuple[str, NDArray[Any]]]) -> None:
        rows = []
        for key, result in results:
            name, kind = self._key(key), result.dtype.kind
            payload = kind.encode() + result.astype(f"<{kind}8").tobytes()
            rows.append((name, _digest(name, payload) + payload))
        try:
            with self._database:
                self._database.executemany("INSERT OR REPLACE INTO work VALUES (?, ?)", rows)
        except _DATABASE_ERRORS as error:
            self._recover(error)

    def close(self) -> None:
        self._database.close()
