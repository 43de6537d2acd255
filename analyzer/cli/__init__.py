"""The melee-odds command: how it starts, and how it ends."""

import os
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from analyzer.cli.streams import OutputFailed, say, watched
from analyzer.errors import InputError, OddsWarning

TRACEBACK_VARIABLE = "MELEE_ODDS_TRACEBACK"


class Status(IntEnum):
    """Exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE."""

    DONE = 0
    CLAIM_FAILS = 1
    CANNOT_BE_DONE = 2
    OUR_FAULT = 3
    INTERRUPTED = 130
    READER_LEFT = 141


def _with_empty_example(arguments: list[str]) -> list[str]:
    """Return the arguments with `--example=` for an `--example` that has no value, which typer has no way to allow."""
    mended = list(arguments)
    for index, argument in enumerate(arguments):
        following = arguments[index + 1 : index + 2]
        if argument == "--example" and (not following or following[0].startswith("--")):
            mended[index] = "--example="
    return mended


@contextmanager
def _warnings_said_once() -> Iterator[None]:
    """Inside, a warning is one line on standard error, and is not repeated."""
    said: set[str] = set()

    def show(message: object, *details: object, **more: object) -> None:
        if str(message) not in said:
            said.add(str(message))
            say(f"warning: {message}")

    with warnings.catch_warnings(action="always", category=OddsWarning):
        warnings.showwarning = show
        yield


def _status_of(stop: SystemExit) -> int:
    """Return the status that typer exits with, or raise the failure that it hides.

    Typer exits with 1 for a broken pipe or an end of file anywhere, as between processes. Our 1 is for a failed claim.
    """
    cause = stop.__context__
    if cause is not None and isinstance(cause.__cause__, EOFError):
        raise cause.__cause__ from None
    if isinstance(cause, OSError):
        raise cause from None
    if isinstance(stop.code, str):
        raise stop
    return stop.code or Status.DONE


def _run(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    status: int = Status.DONE
    with _warnings_said_once():
        from analyzer.cli.commands import app

        try:
            app(_with_empty_example(arguments), prog_name="melee-odds")
        except SystemExit as stop:
            status = _status_of(stop)
    sys.stdout.flush()
    return status


def _explain(error: BaseException) -> Status:
    """Say in one line why the command did not finish."""
    if isinstance(error, KeyboardInterrupt):
        return Status.INTERRUPTED
    if isinstance(error, InputError):
        say(f"error: {error}")
        return Status.CANNOT_BE_DONE
    if isinstance(error, OutputFailed):
        if error.reader_left:  # A reader such as `head` has had enough, which needs no remark.
            return Status.READER_LEFT
        say(f"error: standard output cannot be written ({error})")
        return Status.CANNOT_BE_DONE
    if isinstance(error, MemoryError):
        say("error: out of memory; ask for less at once, or use fewer --jobs")
        return Status.CANNOT_BE_DONE
    if os.environ.get(TRACEBACK_VARIABLE):
        traceback.print_exception(error)
    what = " ".join(f"{type(error).__name__}: {error}".split())
    say(f"error: melee-odds itself failed ({what}); set {TRACEBACK_VARIABLE}=1 to see where")
    return Status.OUR_FAULT


def main(arguments: list[str] | None = None) -> None:
    # Figures only go to files here, and matplotlib would refuse a notebook's backend that this install lacks.
    os.environ.pop("MPLBACKEND", None)
    with watched():
        try:
            # Left to find the arguments itself, typer would expand `~` and `*` in its own way on Windows.
            status = _run(sys.argv[1:] if arguments is None else arguments)
        except BaseException as error:  # A panic in a library written in Rust is no Exception.
            status = _explain(error)
    sys.exit(int(status))
