"""Several numbers as they are typed: `1..8`, `30..90..10` or `100,120,140`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise

from analyzer.errors import InputError, quote
from analyzer.model.fields import Kind

_RANGE = re.compile(r"\s*([+-]?[0-9]{1,18})\s*\.\.\s*([+-]?[0-9]{1,18})\s*(?:\.\.\s*([+-]?[0-9]{1,18})\s*)?")


def _range(text: str) -> range:
    found = _RANGE.fullmatch(text.replace("−", "-"))
    if not found:
        raise InputError(f"{quote(text)} is not a range", advice="write 1..8, or 30..90..10 for steps of 10")
    first, last, step = int(found[1]), int(found[2]), int(found[3] or 1)
    if step < 1:
        raise InputError(f"the step of {quote(text)} must be at least 1")
    if first > last:
        raise InputError(f"the range {quote(text)} is empty", suggestion=f"{last}..{first}")
    return range(first, last + 1, step)


def span(raw: object, kind: Kind) -> range:
    """Return the one range that is typed. Its values must be of this kind."""
    if not isinstance(raw, str):
        raise InputError(f'must be text such as "1..8", not {quote(raw)}')
    values = _range(raw)
    for end in (values[0], values[-1]):
        kind.parse(end)
    return values


def show_range(values: range) -> str:
    """Return a range as it is typed."""
    ends = f"{values[0]}..{values[-1]}"
    return ends if values.step == 1 else f"{ends}..{values.step}"


def _items(text: str, kind: Kind) -> Iterator[object]:
    """Yield each value of a typed list, still unparsed, with its ranges spelt out."""
    if not text.strip():
        return
    # Plans and wound tables hold commas of their own.
    separator = ";" if ";" in text or ":" in text else kind.separator
    for item in text.split(separator):
        if not item.strip():
            raise InputError(f"{quote(text)} has an empty value")
        if kind.takes_ranges and ".." in item:
            steps = _range(item)
            kind.parse(steps[-1])
            yield from steps
        elif kind.takes_ranges and re.fullmatch(r"\s*[0-9]+-[0-9]+\s*", item):
            raise InputError(f"{quote(item)} is not a range", suggestion=item.replace("-", ".."))
        else:
            yield item.strip()


def first_values(raw: object, kind: Kind, most: int) -> list[object]:
    """Return at most so many of the values in typed text or in any Python iterable. Anything else is one value."""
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

    def of(self, raw: object) -> list[float]:
        """Return the numbers, in rising order."""
        values = first_values(raw, self.each, self.most + 1)
        numbers = sorted(value for value in values if isinstance(value, int | float))
        if len(numbers) < len(values):
            raise InputError(f"must be numbers, as in 2..4 or 100,120, not {quote(raw)}")
        if not 1 <= len(numbers) <= self.most:
            raise InputError(f"must be from 1 to {self.most:,} numbers, as in 2..4 or 100,120")
        for number, following in pairwise(numbers):
            if number == following:
                raise InputError(f"{number} is given twice")
        return numbers

    def parse(self, raw: object) -> str:
        numbers = self.of(raw)
        are_whole = all(isinstance(number, int) for number in numbers)
        have_no_gaps = numbers[-1] - numbers[0] == len(numbers) - 1
        if are_whole and have_no_gaps and len(numbers) > 1:
            return f"{numbers[0]}..{numbers[-1]}"
        return ",".join(f"{number:.9f}".rstrip("0").rstrip(".") for number in numbers)

    def describe(self) -> str:
        return f"a list or range of {self.each.describe()}"
