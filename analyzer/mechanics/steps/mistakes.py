"""A mistake in the text of a step, and its place."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from analyzer.errors import InputError, Where, quote
from analyzer.model.fields import key


@dataclass(frozen=True)
class Spot:
    """A place in one text. Both numbers count from 1. The checks go by lines, so the column is only for messages."""

    line: int = 1
    column: int = field(default=1, compare=False)


START = Spot()


class Mistake(InputError):
    """A mistake in a text. The code that finds it knows the spot, and `in_step` adds whose text that is."""

    def __init__(self, cause: str, spot: Spot = START, *, suggestion: str = "", advice: str = "") -> None:
        super().__init__(cause, suggestion=suggestion, advice=advice)
        self.spot = spot


def place(title: str, part: str, spot: Spot = START) -> Where:
    """Return the place of a spot in one part of a step, such as its `do` or its `order`."""
    within = f"line {spot.line}" if part == "do" else part
    return Where(
        f"step {quote(title)}, {within}", path=f"steps.{key(title)}.{part}", line=spot.line, column=spot.column
    )


@contextmanager
def in_step(title: str, part: str) -> Iterator[None]:
    """Put any Mistake that is raised inside at its place in this part of a step."""
    try:
        yield
    except Mistake as mistake:
        raise mistake.at(place(title, part, mistake.spot)) from None
