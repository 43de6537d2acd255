"""A matchup with some paths varied: one cell for each combination, the first path changing slowest."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError, quote
from analyzer.model.matchups import AnyBatch, AnyMatchup, Batch
from analyzer.settings import catalogue, paths, ranges
from analyzer.settings.config import Character
from analyzer.settings.fighters import Spec
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Layer, Rulebook

MOST_CELLS = 2_000_000
MOST_PATHS = 24
_MOST_LOOKED_AT = 20

Axis = tuple[Place, list[Any]]


def axes_of(book: Rulebook, vary: Mapping[str, Any] | None, most: int = MOST_CELLS) -> list[Axis]:
    """A stat with no values, or in a list of paths, covers its usual ones."""
    vary = dict.fromkeys(vary) if isinstance(vary, list | tuple) and all(type(one) is str for one in vary) else vary
    if not isinstance(vary, Mapping | None):
        raise InputError(f"vary must map paths to values, as in {{'a.fightin': range(1, 9)}}, not {quote(vary)}")
    axes: dict[str, Axis] = {}
    for path, raw in (vary or {}).items():
        place = paths.locate(book.game, path)
        if place.path in axes:
            raise InputError(f"{place.path} is varied twice")
        if raw is None and place.part == "fighter":
            raw = place.setting.usual or book.game.showcase.fields.get(place.field)
        axes[place.path] = place, ranges.values(place, raw)
    if len(axes) > MOST_PATHS:
        raise InputError(f"at most {MOST_PATHS} paths can be varied at once, not {len(axes)}")
    if (cells := math.prod(len(values) for _, values in axes.values())) > most:
        raise InputError(f"that is {cells:,} combinations, and the limit is {most:,}; vary fewer paths or values")
    return list(axes.values())


def layers(axes: Sequence[Axis]) -> Iterator[Layer]:
    for combination in product(*(values for _, values in axes)):
        yield {place.path: (place, value) for (place, _), value in zip(axes, combination, strict=True)}


class Expanded(NamedTuple):
    batches: list[AnyBatch]
    """One for each set of terms."""
    cells: NDArray[np.intp]
    """The cell of each matchup, batch after batch."""


@dataclass(frozen=True)
class Sweep:
    book: Rulebook
    a: Character
    b: Character
    axes: Sequence[Axis]

    @classmethod
    def of(
        cls, book: Rulebook, a: Spec, b: Spec, vary: Mapping[str, Any] | None = None, most: int = MOST_CELLS
    ) -> "Sweep":
        axes = axes_of(book, vary, most)
        first = book.with_layer(next(layers(axes)))
        first.refuse_misspelt_gear([a, b, *(values for place, values in axes if place.part == "fighter")])
        _ = first.terms  # A fault in the armoury comes before what it does to a fighter.
        return cls(book, first.character(a, "a"), first.character(b, "b"), axes)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(values) for _, values in self.axes)

    @property
    def labels(self) -> dict[str, str]:
        """Players' words for each varied path."""
        return {place.path: place.label for place, _ in self.axes}

    def _numbering(self, axes: Sequence[Axis]) -> NDArray[np.intp]:
        """For each cell, the number of its combination of just these axes."""
        shape = [len(axis[1]) if any(axis is one for one in axes) else 1 for axis in self.axes]
        return np.broadcast_to(np.arange(math.prod(shape)).reshape(shape), self.shape).ravel()

    @cached_property
    def expanded(self) -> Expanded:
        """Every matchup. A fighter is checked once, not once a cell."""
        shared = [axis for axis in self.axes if axis[0].part != "fighter"]
        own_a, own_b = (
            [axis for axis in self.axes if axis[0].part == "fighter" and axis[0].owner in ("", side)]
            for side in paths.SIDES
        )
        order = np.argsort(self._numbering(shared), kind="stable")
        cells = order[: order.size // math.prod(len(values) for _, values in shared)]
        numbers_a, numbers_b = self._numbering(own_a)[cells], self._numbering(own_b)[cells]
        numbers_b = numbers_b + numbers_a.max() + 1
        batches = []
        for layer in layers(shared):
            book = self.book.with_layer(layer)
            sides = [
                book.with_layer(own).side(character, side, book.terms)
                for character, side, axes in ((self.a, "a", own_a), (self.b, "b", own_b))
                for own in layers(axes)
            ]
            batches.append(Batch(book.terms, sides, numbers_a, numbers_b))
        return Expanded(batches, order)

    @property
    def batches(self) -> list[AnyBatch]:
        return self.expanded.batches

    @property
    def first_matchup(self) -> AnyMatchup:
        first_batch = self.batches[0]
        return first_batch[0]

    def books(self) -> Iterator[Rulebook]:
        return (self.book.with_layer(layer) for layer in layers(self.axes))

    def varied(self) -> dict[str, NDArray[Any]]:
        """Each varied path's value in each cell."""
        columns = {}
        for axis in self.axes:
            place, values = axis
            plain = all(isinstance(value, int) for value in values)
            shown = np.array(values) if plain else np.array([place.shown(value) for value in values], object)
            columns[place.path] = shown[self._numbering([axis])]
        return columns

    def topics(self) -> set[str]:
        """Those of a single matchup. With paths varied, the usual ones too, and what each path's values bring in."""
        first = self.book.with_layer(next(layers(self.axes)))
        touched = catalogue.topics(first, self.a, self.b)
        for place, values in self.axes:
            touched |= catalogue.usual_topics(first)
            for value in [*values[1:_MOST_LOOKED_AT], values[-1]]:
                with suppress(InputError):  # The cells report it, when they are expanded.
                    touched |= catalogue.topics(first.with_layer({place.path: (place, value)}), self.a, self.b)
        return touched

    def house_rules(self) -> list[str]:
        """But for the paths that are varied."""
        return catalogue.house_rules(self.book, self.topics(), besides=self.labels)

    def changed(self) -> str:
        return self.book.changed(besides=[place.path for place, _ in self.axes])


def changes(sources: Iterable[Rulebook | Sweep]) -> str:
    """The changed settings of several games' books, as one `PATH=VALUE;...`."""
    return ";".join(dict.fromkeys(pair for source in sources for pair in source.changed().split(";") if pair))
