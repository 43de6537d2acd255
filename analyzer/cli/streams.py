"""Standard output and standard error, which may be closed, full, or a pipe whose reader has left."""

import errno
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
"""Every control character but the end of a line."""


def printable(text: object) -> str:
    """Return text without the control characters through which a name could steer the terminal."""
    return _CONTROLS.sub(" ", str(text))


def say(message: object) -> None:
    """Print a message on standard error."""
    print(printable(message), file=sys.stderr)


class OutputFailed(Exception):
    """Standard output takes no more. This is no OSError, which typer and rich would turn into exit status 1."""

    def __init__(self, error: OSError) -> None:
        super().__init__(error.strerror or str(error))
        # Windows reports a pipe with no reader as an invalid argument.
        self.reader_left = error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


class _Watched:
    """A stream that sends everything nowhere after its first failure. If it is `essential`, that failure is raised."""

    def __init__(self, stream: TextIO, *, essential: bool) -> None:
        self._stream, self._essential = stream, essential

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._give_up(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        # Python flushes once more as it exits, and would complain if that failed too.
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self._stream.fileno())
        if self._essential:
            raise OutputFailed(error) from error


def _prepared(stream: TextIO | None) -> TextIO:
    """Return a stream that can take any text. For a file or a pipe it is UTF-8, whatever the locale."""
    if stream is None:  # The shell closed it. Its stand-in refuses every write, as a closed file would.
        return os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", encoding="utf-8", errors="replace")
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    return stream


@contextmanager
def watched() -> Iterator[None]:
    """Inside, a failed write to standard output raises OutputFailed, and one to standard error is passed over."""
    out, err = _prepared(sys.stdout), _prepared(sys.stderr)
    sys.stdout, sys.stderr = _Watched(out, essential=True), _Watched(err, essential=False)
    try:
        yield
    finally:
        for stream in (out, err):
            _Watched(stream, essential=False).flush()
        sys.stdout, sys.stderr = out, err
