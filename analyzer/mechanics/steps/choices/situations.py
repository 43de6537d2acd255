"""The points at which A makes one choice, as the designer's own steps would name them.

A *site* is a place in the program where somebody chooses. A *point* is a site with all the values that are known there,
and is a *node* of the game's graph. A *lot* is some points of one site.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Wholes
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index
from analyzer.mechanics.steps.choices.explore import Lot
from analyzer.mechanics.steps.names import FOE, ME, WOUNDS
from analyzer.mechanics.steps.program import (
    FIGHTERS,
    Block,
    Decide,
    Operation,
    Program,
    Telling,
    branches,
    designers_name,
    named,
)
from analyzer.mechanics.steps.values import spread, taken
from analyzer.model.matchups import A, B

MY_WOUNDS, FOES_WOUNDS = f"{ME}.{WOUNDS}", f"{FOE}.{WOUNDS}"
_UNNAMED = "an unnamed value"


class Taken(NamedTuple):
    """Each entry is one option at one node, and how often in a fight A takes it there."""

    nodes: Index
    options: Wholes
    times: Values


class Place(NamedTuple):
    """Where in the exchange a choice is made."""

    step: str
    line: int | None
    acts_first: bool | None
    """It is None if both act at once."""


class Situation(NamedTuple):
    place: Place
    values: Mapping[str, int]
    """Both fighters' wounds, and whatever else tells it from the choice's other situations, by the designer's names."""
    share: float
    """Of the times that A makes the choice."""
    play: Mapping[int, float]
    """By option, the share of those times in which he takes it."""


class WoundsCell(NamedTuple):
    """All the situations in which the fighters have these wounds left."""

    a_wounds: int
    b_wounds: int
    share: float
    """Of the times that A makes the choice."""
    mean: float
    """Of the options that he takes. For a yes or a no, that is the share of yes."""


class _Turn(NamedTuple):
    place: Place
    changes: Mapping[str, str]
    """By the name of each amount that A's turn has yet to add, the name of what it is added to."""


def _walk(operations: Sequence[Operation], turn: Telling | None = None) -> Iterator[tuple[Operation, Telling | None]]:
    """Yield every operation, with the turn that it stands in."""
    for operation in operations:
        yield operation, turn
        inner = operation.telling if isinstance(operation, Block) and operation.telling else turn
        for branch in branches(operation):
            yield from _walk(branch, inner)


def _turns(program: Program) -> dict[str, _Turn]:
    """Return A's turn at each of his sites. A step with an order has two turns of A's: before B's, and after it."""
    turns: dict[str, _Turn] = {}
    first_turn_of: dict[str, Telling] = {}
    for decision, telling in _walk(program.steps):
        if not isinstance(decision, Decide) or A not in decision.plannings:
            continue
        if telling is None:  # A secret decision is made before the turn that carries it out.
            step = next(turn.step for _, turn in _walk(decision.plannings[A].turn) if turn)
            turns[decision.site] = _Turn(Place(step, None, None), {})
            continue
        acts_first = first_turn_of.setdefault(telling.step, telling) is telling
        changes = {amount: named(*subject) for subject, amount in telling.changes.items()}
        turns[decision.site] = _Turn(Place(telling.step, decision.place.line, acts_first), changes)
    return turns


def _as_written(name: str) -> str:
    """Return one of the program's names as A's steps would write it."""
    if name.startswith((" #", "kept ")):
        return _UNNAMED
    for side, who in ((A, ME), (B, FOE)):
        if name.startswith(named(side, "")):
            return f"{who}.{designers_name(name)}"
    return designers_name(name)


def _as_a_sees_them(known: Mapping[str, Wholes], turn: _Turn) -> dict[str, Wholes]:
    """Return the values at some points by the designer's names, with the changes that A has made in this turn."""
    current = {name: own for name, own in known.items() if name not in (*FIGHTERS, *turn.changes)}
    for amount, subject in turn.changes.items():
        if amount in known:
            current[subject] = current.get(subject, 0) + known[amount]
    seen: dict[str, Wholes] = {}
    for name, own in current.items():
        written = _as_written(name)
        if written == _UNNAMED and own.min() == own.max():
            continue  # It only says which branch of an `if` the site stands in.
        while written in seen:
            written = f"another {written.removeprefix('an ')}"
        seen[written] = own
    return seen


class _SitePoints(NamedTuple):
    place: Place
    points: Index
    """Their numbers among the points of the choice."""
    values: Mapping[str, Wholes]


class _Known(NamedTuple):
    """Some points of the choice, and by the program's names the values at each."""

    points: Index
    values: Mapping[str, Wholes]


def _known_by_site(nodes: Index, lots: Sequence[Lot]) -> dict[str, list[_Known]]:
    """Return what is known at these ascending nodes, with a part for each lot that has some of them."""
    by_site: dict[str, list[_Known]] = defaultdict(list)
    for lot in lots:
        points = nodes.searchsorted(lot.nodes).clip(max=nodes.size - 1)  # Where each would stand among them.
        rows = np.flatnonzero(nodes[points] == lot.nodes)
        if rows.size:
            known = {name: spread(taken(own, rows), rows.size).astype(np.int64) for name, own in lot.known.items()}
            by_site[lot.site].append(_Known(points[rows], known))
    return by_site


def _in_reading_order(name: str) -> tuple[bool, bool, bool]:
    return name not in (MY_WOUNDS, FOES_WOUNDS), not name.startswith(f"{ME}."), not name.startswith(f"{FOE}.")


class Situations:
    """The points that best play comes to, of those at which A makes one choice."""

    def __init__(self, taken_by_a: Taken, lots: Sequence[Lot], program: Program) -> None:
        self._taken = taken_by_a
        # The choice's points are numbered in the order of their nodes. `_point` has one for each entry that is taken.
        nodes, self._point = np.unique(taken_by_a.nodes, return_inverse=True)
        self._times = np.bincount(self._point, taken_by_a.times)
        """By point."""
        turns = _turns(program)
        self._sites: list[_SitePoints] = []
        for site, parts in _known_by_site(nodes, lots).items():
            points = np.concatenate([part.points for part in parts])
            known = {name: np.concatenate([part.values[name] for part in parts]) for name in parts[0].values}
            self._sites.append(_SitePoints(turns[site].place, points, _as_a_sees_them(known, turns[site])))

    def _telling_names(self) -> set[str]:
        """Return the names whose values are not the same in every situation, and the wounds."""
        extremes: dict[str, set[int]] = defaultdict(set)
        for site in self._sites:
            for name, own in site.values.items():
                extremes[name] |= {int(own.min()), int(own.max())}
        return {MY_WOUNDS, FOES_WOUNDS} | {name for name, values in extremes.items() if len(values) > 1}

    def _play_at(self, point: int) -> dict[int, float]:
        entries = self._point == point
        play: dict[int, float] = defaultdict(float)
        for option, times in zip(self._taken.options[entries], self._taken.times[entries], strict=True):
            play[int(option)] += float(times / self._times[point])
        return dict(play)

    def most_common(self, count: int) -> list[Situation]:
        names, shares = self._telling_names(), self._times / self._times.sum()
        found = []
        for point in np.argsort(-shares.round(12), kind="stable")[:count].tolist():
            site = next(site for site in self._sites if point in site.points)
            row = site.points.tolist().index(point)
            shown = sorted((name for name in site.values if name in names), key=_in_reading_order)
            values = {name: int(site.values[name][row]) for name in shown}
            found.append(Situation(site.place, values, float(shares[point]), self._play_at(point)))
        return found

    def by_wounds(self) -> list[WoundsCell]:
        wounds = np.zeros((self._times.size, 2), np.int64)
        for site in self._sites:
            wounds[site.points] = np.column_stack([site.values[MY_WOUNDS], site.values[FOES_WOUNDS]])
        lowest = wounds.min(axis=0)
        shape = wounds.max(axis=0) - lowest + 1
        numbers, cell = np.unique(np.ravel_multi_index(tuple((wounds - lowest).T), shape), return_inverse=True)
        pairs = np.column_stack(np.unravel_index(numbers, shape)) + lowest
        times = np.bincount(cell, self._times)
        means = np.bincount(cell[self._point], self._taken.times * self._taken.options) / times
        cells = zip(*pairs.T.tolist(), (times / times.sum()).tolist(), means.tolist(), strict=True)
        return [WoundsCell(*own) for own in cells]
