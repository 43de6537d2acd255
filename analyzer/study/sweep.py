"""A matchup with some paths varied: one cell for each combination, the first path changing slowest."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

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

Axis = tuple[Place, list[object]]


def axes_of(book: Rulebook, vary: Mapping[str, object] | None, most: int = MOST_CELLS) -> list[Axis]:
    """Return each varied path with its values. A stat with no values, or in a list of paths, covers its usual ones."""
    if isinstance(vary, list | tuple) and all(isinstance(path, str) for path in vary):
        vary = dict.fromkeys(vary)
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
    cells = math.prod(len(values) for _, values in axes.values())
    if cells > most:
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
        cls, book: Rulebook, a: Spec, b: Spec, vary: Mapping[str, object] | None = None, most: int = MOST_CELLS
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
        """Return, for each cell, the number of its combination of just these axes."""
        shape = [len(axis[1]) if any(axis is one for one in axes) else 1 for axis in self.axes]
        return np.broadcast_to(np.arange(math.prod(shape)).reshape(shape), self.shape).ravel()

    @cached_property
    def expanded(self) -> Expanded:
        """Every matchup. A fighter is checked once, not once a cell.

        An axis is a varied path with its values, and a layer is one value for each of some axes. The `shared` axes vary
        the *terms*, which are all of a fight but the fighters. Each of their layers makes one batch.
        """
        shared = [axis for axis in self.axes if axis[0].part != "fighter"]
        own_axes = {  # A fighter's field with no owner, such as `body`, is varied for both sides.
            side: [axis for axis in self.axes if axis[0].part == "fighter" and axis[0].owner in ("", side)]
            for side in paths.SIDES
        }
        # Cells are put in order of their terms. Every batch then pairs its fighters off as the first one does.
        order = np.argsort(self._numbering(shared), kind="stable")
        batch_size = order.size // math.prod(len(values) for _, values in shared)
        first_batch = order[:batch_size]
        numbers_a = self._numbering(own_axes["a"])[first_batch]
        numbers_b = self._numbering(own_axes["b"])[first_batch] + numbers_a.max() + 1  # B's fighters follow A's.

        batches = []
        for layer in layers(shared):
            book = self.book.with_layer(layer)
            sides = []
            for side, character in (("a", self.a), ("b", self.b)):
                sides += [book.with_layer(own).side(character, side, book.terms) for own in layers(own_axes[side])]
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

    def varied(self) -> dict[str, NDArray[np.generic]]:
        """Return each varied path's value in each cell."""
        columns = {}
        for axis in self.axes:
            place, values = axis
            plain = all(isinstance(value, int) for value in values)
            shown = np.array(values) if plain else np.array([place.shown(value) for value in values], object)
            columns[place.path] = shown[self._numbering([axis])]
        return columns

    def topics(self) -> set[str]:
        """Return the topics of the matchup. With paths varied, add the usual ones and those that the values bring."""
        first = self.book.with_layer(next(layers(self.axes)))
        touched = catalogue.topics(first, self.a, self.b)
        for place, values in self.axes:
            touched |= catalogue.usual_topics(first)
            for value in [*values[1:_MOST_LOOKED_AT], values[-1]]:
                with suppress(InputError):  # The cells report it, when they are expanded.
                    touched |= catalogue.topics(first.with_layer({place.path: (place, value)}), self.a, self.b)
        return touched

    def house_rules(self) -> list[str]:
        """Return the house rules that the cells rest on, but for the paths that are varied."""
        return catalogue.house_rules(self.book, self.topics(), besides=self.labels)

    def changed(self) -> str:
        return self.book.changed(besides=[place.path for place, _ in self.axes])


def changes(sources: Iterable[Rulebook | Sweep]) -> str:
    """Return the changed settings of several games' books, as one `PATH=VALUE;...`."""
    return ";".join(dict.fromkeys(pair for source in sources for pair in source.changed().split(";") if pair))
