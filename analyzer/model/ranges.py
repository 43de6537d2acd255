"""Several numbers as they are typed: `1..8`, `30..90..10` or `100,120,140`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

from analyzer.errors import InputError, quote
from analyzer.model.fields import Kind

_RANGE = re.compile(r"\s*([+-]?[0-9]{1,18})\s*\.\.\s*([+-]?[0-9]{1,18})\s*(?:\.\.\s*([+-]?[0-9]{1,18})\s*)?")


def _range(text: str) -> range:
    found = _RANGE.fullmatch(text.replace("−", "-"))
    if not found:
        raise InputError(f"{quote(text)} is not a range; write 1..8, or 30..90..10 for steps of 10")
    first, last, step = int(found[1]), int(found[2]), int(found[3] or 1)
    if step < 1:
        raise InputError(f"the step of {quote(text)} must be at least 1")
    if first > last:
        raise InputError(f"the range {quote(text)} is empty; did you mean '{last}..{first}'?")
    return range(first, last + 1, step)


def span(raw: object, kind: Kind) -> range:
    """One range, all of whose values are of this kind."""
    if not isinstance(raw, str):
        raise InputError(f'must be text such as "1..8", not {quote(raw)}')
    values = _range(raw)
    for end in (values[0], values[-1]):
        kind.parse(end)
    return values


def show_range(values: range) -> str:
    return f"{values[0]}..{values[-1]}" + f"..{values.step}" * (values.step != 1)


def _items(text: str, kind: Kind) -> Iterator[object]:
    # Plans and wound tables hold commas of their own.
    separator = ";" if ";" in text or ":" in text else kind.separator
    for item in text.split(separator) if text.strip() else ():
        if not item.strip():
            raise InputError(f"{quote(text)} has an empty value")
        if kind.takes_ranges and ".." in item:
            steps = _range(item)
            kind.parse(steps[-1])
            yield from steps
        elif kind.takes_ranges and re.fullmatch(r"\s*[0-9]+-[0-9]+\s*", item):
            raise InputError(f"{quote(item)} is not a range; did you mean {quote(item.replace('-', '..'))}?")
        else:
            yield item.strip()


def first_values(raw: object, kind: Kind, most: int) -> list[Any]:
    """At most so many of the values in typed text, in any Python iterable, or of a single one."""
    items: Iterable[object] = [raw]
    if isinstance(raw, str):
        items = _items(raw, kind)
    elif isinstance(raw, Iterable) and not isinstance(raw, Mapping):
        items = raw
    return [kind.parse(item) for item in islice(items, most)]


@dataclass(frozen=True)
class Numbers(Kind):
    """A set of numbers as one setting. It is kept as text, in rising order."""

    separator = ";"

    each: Kind
    most: int

    def of(self, raw: object) -> list[Any]:
        numbers = sorted(first_values(raw, self.each, self.most + 1))
        if not 1 <= len(numbers) <= self.most:
            raise InputError(f"must be from 1 to {self.most:,} numbers, as in 2..4 or 100,120")
        for number, following in pairwise(numbers):
            if number == following:
                raise InputError(f"{number} is given twice")
        return numbers

    def parse(self, raw: object) -> str:
        numbers = self.of(raw)
        whole = all(isinstance(number, int) for number in numbers)
        if whole and len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1:
            return f"{numbers[0]}..{numbers[-1]}"
        return ",".join(f"{number:.9f}".rstrip("0").rstrip(".") for number in numbers)

    def describe(self) -> str:
        return f"a list or range of {self.each.describe()}"
