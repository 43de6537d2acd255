"""How the product complains."""

import difflib
import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FrameType


class _OneLine(Exception):
    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows instead of a traceback through our code."""
        kind = "TypeError" if isinstance(self, TypeError) else "InputError"
        return f"{kind}: {self}".split("\n")


class InputError(_OneLine, ValueError):
    """Bad input. The message names the place and the cause."""


class TooBig(InputError):
    """A fight is too big to solve exactly. It can still be simulated."""

    def __init__(self, why: str) -> None:
        super().__init__(why)
        self.why = why

    def __str__(self) -> str:
        return f"this fight is too big to solve exactly, as {self.why}; simulate it instead"


class TooLong(InputError):
    """A fight can end, but takes too many rounds to simulate. It may still be solved."""


class RulesFail(InputError):
    """A fight comes to something that a designer's own rules cannot do, such as a division by zero."""


class KeywordError(_OneLine, TypeError):
    """A function was given a keyword that it does not take."""


class OddsWarning(UserWarning):
    """The answer stands, but something about it should be known."""


def _entrance() -> tuple[int, FrameType]:
    """The function of ours that the user called, and how many calls lie between it and our caller."""
    callers = [frame for frame, _ in traceback.walk_stack(sys._getframe(1))]
    packages = [frame.f_globals.get("__name__", "").partition(".")[0] for frame in callers]
    depth = max(depth for depth, package in enumerate(packages) if package == __package__)
    return depth, callers[depth]


def warn(message: str) -> None:
    """The warning points at the user's own line."""
    depth, _ = _entrance()
    warnings.warn(message, OddsWarning, stacklevel=depth + 2)


def unknown_keyword(keyword: str, shared: Iterable[str]) -> KeywordError:
    """For a keyword that the function which the user called has passed on, with the `shared` ones."""
    _, frame = _entrance()
    code = frame.f_code
    close = nearest(keyword, [*code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], *shared])
    hint = f"; did you mean {close!r}?" if close else ""
    return KeywordError(f"{code.co_name}() got an unexpected keyword argument {keyword!r}{hint}")


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put a place in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def quote(value: object, most: int = 60) -> str:
    """A user's value, short and printable, for a message."""
    try:
        text = str(value)
    except ValueError:  # Python declines to print an integer of thousands of digits.
        return "a huge number"
    return repr(text if len(text) <= most else text[: most - 3] + "...")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    spellings = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word[:100].casefold(), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def unknown(what: str, word: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the nearest spelling."""
    names = list(known)
    if close := nearest(str(word), names):
        hint = f"; did you mean {quote(close)}?"
    elif len(names) > 20:
        hint = f"; choose from {', '.join(names[:20])}, ..."
    elif names:
        hint = f"; choose from {', '.join(names)}"
    else:
        hint = ""
    return InputError(f"unknown {what} {quote(word)}{hint}")
