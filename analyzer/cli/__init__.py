"""The melee-odds command."""

import io
import os
import sys
import warnings

from analyzer.errors import InputError, OddsWarning


def printable(text: object) -> str:
    """Without the control characters through which a name could steer the terminal."""
    return "".join(c if c == "\n" or not (c < " " or "\x7f" <= c <= "\x9f") else " " for c in str(text))


def say(message: object) -> None:
    print(printable(message), file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    said: set[str] = set()

    def note(message: object, *details: object, **more: object) -> None:
        if str(message) not in said:
            said.add(str(message))
            say(f"warning: {message}")

    try:
        with warnings.catch_warnings(action="always", category=OddsWarning):
            warnings.showwarning = note
            from analyzer.cli.commands import app

            app(arguments, prog_name="melee-odds")
    except InputError as error:
        say(f"error: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
