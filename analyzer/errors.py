"""Errors and warnings. An error keeps its cause, place and suggestion apart, so that nobody parses a message."""

import copy
import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from types import FrameType
from typing import Self

_MOST_CHOICES_LISTED = 20


@dataclass(frozen=True)
class Where:
    """One part of an error's place: a line of a file, a setting, or a line inside a setting's text."""

    label: str = ""
    """What the message shows, such as "step 'Blow', line 2". By default it is made from the other fields."""
    file: str = ""
    path: str = ""
    """The setting's path, such as `weapons.axe.reach`."""
    line: int | None = None
    column: int | None = None
    """Both count from 1: in the file if there is one, and otherwise in the text of the setting."""

    def __str__(self) -> str:
        if self.label:
            return self.label
        parts = [self.file or self.path]
        if self.line is not None:
            parts.append(f"line {self.line}")
        if self.column is not None:
            parts.append(f"column {self.column}")
        return ", ".join(part for part in parts if part)


class InputError(ValueError):
    """Bad input. The message names the place and the cause, and both are fields as well."""

    def __init__(
        self, cause: str, *, where: Where | None = None, suggestion: str = "", advice: str = "", excerpt: str = ""
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.places: tuple[Where, ...] = () if where is None else (where,)
        """From the widest, such as a file, to the narrowest."""
        self.suggestion = suggestion
        """The word that was probably meant."""
        self.advice = advice
        """What to do about it."""
        self.excerpt = excerpt
        """Lines that show the text at fault. They stand under the message."""

    def at(self, place: Where | str) -> Self:
        """Return the same error inside a wider place. Plain text is a place that has only a label."""
        located = copy.copy(self)
        located.places = (Where(place) if isinstance(place, str) else place, *self.places)
        return located

    @property
    def _in_file(self) -> Where:
        """The narrowest of its places that names a file."""
        return next((place for place in reversed(self.places) if place.file), Where())

    @property
    def file(self) -> str:
        return self._in_file.file

    @property
    def line(self) -> int | None:
        return self._in_file.line

    @property
    def column(self) -> int | None:
        return self._in_file.column

    @property
    def path(self) -> str:
        """The path of the narrowest setting that is at fault, if any is."""
        return next((place.path for place in reversed(self.places) if place.path), "")

    @property
    def explanation(self) -> str:
        """The message without its place."""
        return f"{self._sentence}\n{self.excerpt}" if self.excerpt else self._sentence

    @property
    def _sentence(self) -> str:
        if not self.suggestion:
            return f"{self.cause}; {self.advice}" if self.advice else self.cause
        question = f"{self.cause}; did you mean {quote(self.suggestion)}?"
        return f"{question} {self.advice[0].upper()}{self.advice[1:]}" if self.advice else question

    def __str__(self) -> str:
        labels = [str(place) for place in self.places]
        return ": ".join([*filter(None, labels), self.explanation])

    def _render_traceback_(self) -> list[str]:
        """Return what Jupyter shows in place of a traceback through our code."""
        return f"InputError: {self}".split("\n")


class TooBig(InputError):
    """A fight is too big to solve exactly. It can still be simulated."""

    def __init__(self, why: str) -> None:
        super().__init__(f"this fight is too big to solve exactly, as {why}", advice="simulate it instead")
        self.why = why


class OverBudget(TooBig):
    """A fight takes more work to solve than its question allows, though it may be within the solver's own limits."""

    def __init__(self, why: str = "it takes too much work") -> None:
        super().__init__(why)


class TooManyChoices(TooBig):
    """Best play in a designer's steps is too big to work out. So the fight cannot be simulated either."""

    def __init__(self, why: str) -> None:
        super().__init__(why)
        self.cause = f"best play is too big to work out for this fight, as {why}"
        self.advice = "write a rule in place of the choice, which can be simulated"


class TooLong(InputError):
    """A fight can end, but takes too many rounds to simulate. It may still be solved."""


class RulesFail(InputError):
    """A fight comes to something that a designer's own rules cannot do, such as a division by zero."""


class KeywordError(TypeError):
    """A function was given a keyword that it does not take."""

    def _render_traceback_(self) -> list[str]:
        """Return what Jupyter shows in place of a traceback through our code."""
        return [f"TypeError: {self}"]


class OddsWarning(UserWarning):
    """The answer stands, but something about it should be known."""


users_call: ContextVar[FrameType | None] = ContextVar("users_call", default=None)
"""The frame from which the user called the public function that is running."""


def warn(message: str) -> None:
    """Give an OddsWarning that points at the user's own line."""
    caller = users_call.get()
    if caller is None:
        warnings.warn(message, OddsWarning, stacklevel=2)
        return
    module = caller.f_globals.get("__name__", "")
    shown_before = caller.f_globals.setdefault("__warningregistry__", {})
    warnings.warn_explicit(message, OddsWarning, caller.f_code.co_filename, caller.f_lineno, module, shown_before)


@contextmanager
def at(place: Where | str) -> Iterator[None]:
    """Put any InputError that is raised inside at this place."""
    try:
        yield
    except InputError as error:
        raise error.at(place) from None


def quote(value: object, most: int = 60) -> str:
    """Return a user's value, short and printable, for a message."""
    try:
        text = str(value)
    except ValueError:  # Python declines to print an integer of thousands of digits.
        return "a huge number"
    return repr(text if len(text) <= most else text[: most - 3] + "...")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the known name that is spelt most like the word, if any is close."""
    spellings = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word[:100].casefold(), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def unknown(what: str, word: object, known: Iterable[str]) -> InputError:
    """Return the error for a name that is not among the known ones, with the nearest spelling or else the choices."""
    names = list(known)
    cause = f"unknown {what} {quote(word)}"
    suggestion = nearest(str(word), names)
    if suggestion:
        return InputError(cause, suggestion=suggestion)
    if len(names) > _MOST_CHOICES_LISTED:
        names = [*names[:_MOST_CHOICES_LISTED], "..."]
    return InputError(cause, advice=f"choose from {', '.join(names)}" if names else "")
