"""Charts: tables with an entry for each whole number in a run, such as the roll that wounds at each Strength."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from analyzer.errors import InputError, at, quote
from analyzer.model.fields import Whole

Entry = TypeVar("Entry", int, float)

MOST_ENTRIES = 2500
_NUMBER = Whole(-1_000_000_000, 1_000_000_000)


def _pairs(raw: object) -> list[tuple[object, object]]:
    """Return each number of a chart with its entry, as they were typed."""
    if isinstance(raw, Mapping):
        return list(raw.items())
    if not isinstance(raw, str):
        raise InputError(f"must be a chart such as {{ -1 = 5, 0 = 4, 1 = 3 }}, not {quote(raw)}")
    # No space may be left inside a pair, since spaces may also stand between pairs.
    text = re.sub(r"\s*[:=]\s*", ":", re.sub(r"\s+%", "%", raw.strip().strip("{} ")))
    pairs = (pair.partition(":") for pair in re.split(r"[\s,]+", text))
    return [(number, entry) for number, _, entry in pairs]


@dataclass(frozen=True)
class Chart(Generic[Entry]):
    """The entries for `first` and the numbers after it. Beyond either end, the entry at that end counts."""

    first: int
    entries: tuple[Entry, ...]

    @classmethod
    def read(cls, raw: object, read_entry: Callable[[object], Entry]) -> Self:
        """Return the chart in a table of a config, or in text such as `-1:5 0:4` or `-1:0.3,0:0.5`."""
        entries: dict[int, Entry] = {}
        for typed, entry in _pairs(raw):
            with at(f"the chart's entry {quote(typed)}"):
                number = _NUMBER.parse(typed) or 0
                if number in entries:
                    raise InputError("is given twice")
                entries[number] = read_entry(entry)
        if not 1 <= len(entries) <= MOST_ENTRIES:
            raise InputError(f"a chart has from 1 to {MOST_ENTRIES:,} entries")
        numbers = range(min(entries), min(entries) + len(entries))
        for number in numbers:
            if number not in entries:
                raise InputError(f"a chart has no gaps, but this one lacks an entry for {number}")
        return cls(numbers[0], tuple(entries[number] for number in numbers))

    def entry(self, number: int) -> Entry:
        return self.entries[min(max(number - self.first, 0), len(self.entries) - 1)]

    def as_table(self) -> dict[int, Entry]:
        return dict(enumerate(self.entries, start=self.first))

    def __str__(self) -> str:
        return " ".join(f"{number}:{entry}" for number, entry in self.as_table().items())
