"""Finding the odds of some matchups. This is the one place that chooses between solving and simulating."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError, TooBig, warn
from analyzer.games.length import too_long
from analyzer.games.protocol import Game
from analyzer.markov.graph import Index, Mask, Numbering
from analyzer.model.columns import VERDICT
from analyzer.model.matchups import AnyBatch, AnyMatchup, AnyTerms, Batch
from analyzer.study import sampling, solving
from analyzer.study.effort import (
    EITHER,
    EVERY_CHANCE,
    EXACT,
    SIMULATION,
    Effort,
    parse_precision,
    parse_seed,
)
from analyzer.study.intervals import Estimates, estimates
from analyzer.study.runner import Runner
from analyzer.study.totals import Integers

QUICKLY = 4_000_000
"""A budget of cases that takes about half a second, and a few hundred megabytes at most."""
_MOST_WARNINGS = 5
LEAD = 0.01
"""A favourite leads by more than this."""
PRECISION = 0.001
ROUGH_PRECISION = 0.005
_CASES_FOR_A_VARIANT = QUICKLY / 2
"""If one fight takes the solver more than this, some sixty like it are sooner simulated to the rough precision."""
EXACTLY = Effort(EXACT)

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Findings:
    """`value`, `low` and `high` are shaped (matchups, columns). The interval of an exact value is the value itself."""

    game: Game
    names: Sequence[str]
    """Of the columns: all the game's, or just those of VERDICT."""
    value: Values
    low: Values
    high: Values
    trials: Integers
    """By matchup. It is 0 for one that was solved."""
    histograms: Mapping[str, Integers] = field(default_factory=dict)
    """Those of a single matchup that was simulated."""

    def column(self, name: str) -> Estimates:
        return Estimates(*(table[:, self.names.index(name)] for table in (self.value, self.low, self.high)))

    @property
    def verdicts(self) -> list[Values]:
        """A's victory, B's, and the undecided."""
        return [self.column(name).value for name in VERDICT]

    def rows(self, wanted: slice | Index) -> "Findings":
        value = self.value[wanted]
        low, high = (value if end is self.value else end[wanted] for end in (self.low, self.high))
        return replace(self, value=value, low=low, high=high, trials=self.trials[wanted])


def half_width(found: Estimates) -> Values:
    """The longer arm of each interval, so 0 for an exact value."""
    return np.maximum(found.high - found.value, found.value - found.low)


def beyond_doubt(found: Estimates) -> Estimates:
    """Return intervals twice as long. Of sixty 95% intervals, three miss their value. Of these, hardly ever one."""
    return Estimates(found.value, 2 * found.low - found.value, 2 * found.high - found.value)


def around(value: Values, half: Values) -> Estimates:
    return Estimates(value, value - half, value + half)


def difference(new: Estimates, old: Estimates) -> Estimates:
    """Two different fights have independent streams. The same fight has the same counts, and so no difference."""
    same = (new.value == old.value) & (new.low == old.low)
    return around(new.value - old.value, np.where(same, 0, np.hypot(half_width(new), half_width(old))))


def could_be(found: Estimates, bound: float) -> NDArray[np.bool_]:
    """Where a simulation leaves it too close to call on which side of the bound the value lies."""
    return (found.low < found.high) & (found.low <= bound) & (bound <= found.high)


class Favourites(NamedTuple):
    """1 for A, -1 for B and 0 for nobody: by the values, and the least and the most that their intervals allow."""

    likeliest: NDArray[np.int64]
    least: NDArray[np.int64]
    most: NDArray[np.int64]

    @classmethod
    def of(cls, a: Estimates, b: Estimates) -> "Favourites":
        leads = a.value - b.value, a.low - b.high, a.high - b.low
        return cls(*((lead > LEAD).astype(np.int64) - (lead < -LEAD) for lead in leads))

    def at(self, number: int) -> int | None:
        """Return one matchup's favourite, or None if that is too close to call."""
        return int(self.likeliest[number]) if self.least[number] == self.most[number] else None

    def differ_from(self, other: "Favourites") -> NDArray[np.bool_]:
        """Beyond what noise could explain."""
        return (self.least > other.most) | (self.most < other.least)


@dataclass
class Fallback:
    """How one answer simulates what the solver refuses. It keeps count, so that the answer can say so."""

    seed: int = 0
    precision: float = PRECISION
    precision_is_given: bool = False
    cases: float = math.inf
    """The solver's budget for each matchup, besides its own limits. With none, it is not tried."""
    asked: int = field(default=0, init=False)
    simulated: int = field(default=0, init=False)
    searched_for_warbands: bool = field(default=False, init=False)
    """Their fights are always simulated, and are not among those counted."""

    @classmethod
    def parse(cls, seed: object, precision: object) -> "Fallback":
        if precision is None:
            return cls(parse_seed(seed))
        return cls(parse_seed(seed), parse_precision(precision), precision_is_given=True)

    @property
    def effort(self) -> Effort:
        method = EITHER if self.cases else SIMULATION
        enough_for_any_chance = math.ceil(1.1 / self.precision**2)  # An even one takes the most: 0.96 / precision².
        return Effort(method, enough_for_any_chance, self.precision, self.seed, EVERY_CHANCE)

    def expect_variants_of(self, game: Game, matchup: AnyMatchup) -> None:
        """Get ready for dozens of fights like this one. Where solving them all would be slow, they are simulated.

        That is done roughly, unless a precision was given. A finer one takes longer, so then the solver may too.
        """
        if not game.engine.can_be_slow_to_solve:
            return
        if not self.precision_is_given:
            self.precision = ROUGH_PRECISION
        cases = _CASES_FOR_A_VARIANT * max(ROUGH_PRECISION / self.precision, 1)
        is_quick = is_quick_to_solve(game, [Batch.of(matchup)], cases)
        self.cases = 4 * cases if is_quick else 0  # A variant may be somewhat larger, and still be worth solving.


def vet(game: Game, batches: Iterable[AnyBatch], *, exact: bool, advise: bool = True) -> None:
    """Refuse what is past a limit before any work starts, and pass on the game's warnings."""
    found: dict[str, None] = {}
    for batch in batches:
        game.engine.refuse_too_big(batch, exact=exact)
        if advise and len(found) < _MOST_WARNINGS:
            found.update(dict.fromkeys(game.warnings(batch)))
    for warning in list(found)[:_MOST_WARNINGS]:
        warn(warning)


def solved_within(game: Game, matchup: AnyMatchup, cases: float) -> Findings:
    """Solve one matchup in this process, within a budget of cases. Past that it raises OverBudget, or else TooBig."""
    table = solving.solve(game, [Batch.of(matchup)], Runner(jobs=1), cases=cases)
    return Findings(game, solving.column_names(game, verdict_only=False), table, table, table, np.zeros(1, np.int64))


def all_solved_within(game: Game, batches: Sequence[AnyBatch], cases: float, runner: Runner) -> Findings:
    """Solve all the matchups, each within its share of a budget of cases, or raise TooBig."""
    size = sum(map(len, batches))
    table = solving.solve(game, batches, runner, cases=cases / size)
    return Findings(game, solving.column_names(game, verdict_only=False), table, table, table, np.zeros(size, np.int64))


def is_quick_to_solve(game: Game, batches: Sequence[AnyBatch], cases: float) -> bool:
    """Choose for a screen that must answer at once, by whether all the matchups together fit a budget of cases.

    The last, the middle and the first matchup stand for the rest. Each must be solved within its share of the budget.
    """
    share = cases / sum(map(len, batches))
    middle = batches[len(batches) // 2]
    sample = batches[-1][len(batches[-1]) - 1], middle[len(middle) // 2], batches[0][0]
    try:
        for matchup in dict.fromkeys(sample):
            solved_within(game, matchup, share)
    except TooBig:
        return False
    return True


def _chosen(batches: Sequence[AnyBatch], marked: Mask) -> Sequence[AnyBatch]:
    if marked.all():
        return batches
    marks = zip(batches, np.split(marked, np.cumsum([len(batch) for batch in batches])), strict=False)
    return [Batch(batch.terms, batch.sides, batch.a[own], batch.b[own]) for batch, own in marks if own.any()]


def _solved_instead(game: Game, batches: Sequence[AnyBatch], runner: Runner) -> Findings:
    """Of the fights that are too long to simulate."""
    try:
        found = find(game, batches, EXACTLY, runner)
    except TooBig as error:
        unsolved = f"it is too big to solve, as {error.why}"
        raise InputError(f"{too_long()}, and {unsolved}. Set max_rounds, to ask who has won by then") from None
    which = "this matchup was" if len(found.value) == 1 else f"{len(found.value):,} matchups were"
    warn(f"{which} solved exactly, as fights that can last thousands of rounds take too long to simulate")
    return found


def _with_simulations(
    solved: Findings, batches: Sequence[AnyBatch], unsolved: Mask, effort: Effort, runner: Runner
) -> Findings:
    """Fill in the unsolved rows by simulation. A fight that is too long for that is solved after all, or refused."""
    game, names = solved.game, solved.names
    rest = _chosen(batches, unsolved)
    vet(game, rest, exact=False, advise=False)
    totals, histograms, is_too_long = sampling.simulate(game, rest, effort, runner)
    unsolved_rows = np.flatnonzero(unsolved)  # `totals` and `is_too_long` have an entry for each of these.

    value, low, high = solved.value, solved.value.copy(), solved.value.copy()
    trials = np.zeros(len(value), np.int64)
    played = unsolved_rows[~is_too_long]
    trials[played] = totals.trials[~is_too_long]
    for name, estimate in estimates(game, totals.rows(np.flatnonzero(~is_too_long))).items():
        if name in names:  # A simulation gives every column, though only the verdict may be wanted.
            cells = played, names.index(name)
            value[cells], low[cells], high[cells] = estimate
    if is_too_long.any():
        rows = unsolved_rows[is_too_long]
        instead = _solved_instead(game, _chosen(rest, is_too_long), runner)
        value[rows] = low[rows] = high[rows] = np.column_stack([instead.column(name).value for name in names])
    return Findings(game, names, value, low, high, trials, histograms)


def find(
    game: Game, batches: Sequence[AnyBatch], effort: Effort | Fallback, runner: Runner, *, verdict_only: bool = False
) -> Findings:
    """Find the odds of batch after batch. With a Fallback, only what is too big to solve is simulated."""
    asked = effort.effort if isinstance(effort, Fallback) else effort
    size, names = sum(map(len, batches)), solving.column_names(game, verdict_only=verdict_only)
    if asked.method == SIMULATION:
        solved = np.full((size, len(names)), np.nan)
    else:
        must_solve = asked.method == EXACT
        vet(game, batches, exact=must_solve, advise=False)
        cases = effort.cases if isinstance(effort, Fallback) else math.inf
        solved = solving.solve(game, batches, runner, verdict_only=verdict_only, strict=must_solve, cases=cases)
    unsolved = np.isnan(solved[:, names.index(VERDICT[0])])
    if isinstance(effort, Fallback):
        effort.asked += size
        effort.simulated += int(unsolved.sum())
    found = Findings(game, names, solved, solved, solved, np.zeros(size, np.int64))
    return _with_simulations(found, batches, unsolved, asked, runner) if unsolved.any() else found


def find_each(
    game: Game, matchups: Iterable[AnyMatchup], effort: Effort | Fallback, runner: Runner, *, verdict_only: bool = True
) -> Findings:
    """The same for loose matchups. Those that come to the same fight are worked out once."""
    by_terms: dict[AnyTerms, dict[int, AnyMatchup]] = {}
    fights, wanted = Numbering[Hashable](), []
    for matchup in matchups:
        known = len(fights)
        wanted.append(fights[game.engine.identity(matchup) if not game.engine.solves_in_batches else matchup])
        if len(fights) > known:
            by_terms.setdefault(matchup.terms, {})[known] = matchup
    batches = []
    for terms, group in by_terms.items():
        numbers = 2 * np.arange(len(group))
        batches.append(Batch(terms, [side for matchup in group.values() for side in matchup[1:]], numbers, numbers + 1))
    rows = np.argsort([number for group in by_terms.values() for number in group])
    return find(game, batches, effort, runner, verdict_only=verdict_only).rows(rows[wanted])
