"""Scoring pairs of fighters. `play` is the one loop, and the rest of this module arranges pairs for it."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.rounding import settled
from analyzer.errors import InputError, warn
from analyzer.games.protocol import Game
from analyzer.markov.graph import Index
from analyzer.model.columns import VERDICT
from analyzer.model.matchups import AnyBatch, AnyTerms, Batch
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.effort import Effort
from analyzer.study.finding import Fallback, Favourites, Findings, Values
from analyzer.study.intervals import Estimates
from analyzer.study.runner import Runner

MOST_FIGHTERS = 2000
_MOST_CAUTIONS = 5


class Contest(NamedTuple):
    """Some fighters, as the numbers that each brings to a fight on these terms."""

    terms: AnyTerms
    as_a: Sequence[Hashable]
    as_b: Sequence[Hashable]
    """The same fighters as B. They differ from `as_a` only where a field is set for one side alone."""
    change_sides: bool = True
    """Whether each of a pair is A in turn. If not, the first is always A."""

    @classmethod
    def among(cls, book: Rulebook, fighters: Sequence[Character]) -> "Contest":
        as_a = [book.side(fighter, "a") for fighter in fighters]
        as_b = [book.side(fighter, "b") for fighter in fighters]
        return cls(book.terms, as_a, as_b)

    def batch(self, game: Game, fighters: Index, foes: Index) -> AnyBatch:
        """Return each pair's fight. If it matters who is A, the same fights with sides changed come after them."""
        sides_are_alike = self.as_a == self.as_b
        if self.change_sides and not (sides_are_alike and game.even_handed(self.terms)):
            fighters, foes = np.concatenate([fighters, foes]), np.concatenate([foes, fighters])
        if sides_are_alike:
            return Batch(self.terms, self.as_a, fighters, foes)
        return Batch(self.terms, [*self.as_a, *self.as_b], fighters, foes + len(self.as_a))


class Tally(NamedTuple):
    """How each of some fighters fares against his foe. Every array is by pair."""

    victory: Estimates
    defeat: Estimates
    undecided: Values

    @property
    def score(self) -> Values:
        """Return his victories plus half the undecided."""
        return self.victory.value + self.undecided / 2


def _mean(one: Estimates, other: Estimates, *, exact: bool) -> Estimates:
    value = (one.value + other.value) / 2
    if exact:
        return Estimates(value, value, value)
    return Estimates(value, (one.low + other.low) / 2, (one.high + other.high) / 2)


def _tally_as_a(found: Findings) -> Tally:
    a_victory, b_victory, undecided = (found.column(name) for name in VERDICT)
    return Tally(a_victory, b_victory, undecided.value)


def _tally(found: Findings, pairs: int) -> Tally:
    """Return the tally of the fights of one `Contest.batch`."""
    if len(found.value) == pairs:
        return _tally_as_a(found)
    first = _tally_as_a(found.rows(slice(pairs)))
    second = _tally_as_a(found.rows(slice(pairs, None)))  # Here the foe was A.
    exact = not found.trials.any()
    return Tally(
        victory=_mean(first.victory, second.defeat, exact=exact),
        defeat=_mean(first.defeat, second.victory, exact=exact),
        undecided=(first.undecided + second.undecided) / 2,
    )


def play(
    game: Game, contests: Sequence[Contest], fighters: Index, foes: Index, effort: Effort | Fallback, runner: Runner
) -> list[Tally]:
    """Return, for each contest, how its fighter number `fighters[k]` fares against its number `foes[k]`."""
    batches = [contest.batch(game, fighters, foes) for contest in contests]
    found = finding.find(game, batches if fighters.size else [], effort, runner, verdict_only=True)
    tallies, start = [], 0
    for batch in batches:
        tallies.append(_tally(found.rows(slice(start, start + len(batch))), fighters.size))
        start += len(batch)
    return tallies


def score_against(
    book: Rulebook, fighter: Character, foes: Sequence[Character], runner: Runner, fallback: Fallback
) -> float:
    """Return his mean score against the foes. Where it matters who is A, he takes each side in turn."""
    contest = Contest.among(book, [fighter, *foes])
    foe_numbers = np.arange(1, len(foes) + 1)
    (tally,) = play(book.game, [contest], np.zeros_like(foe_numbers), foe_numbers, fallback, runner)
    may_fail_to_win = (tally.defeat.value > 0) | (tally.undecided > 0)
    return float(settled(tally.score.mean(), doubtful=may_fail_to_win.any()))


# Everyone against everyone


def entrants(book: Rulebook) -> Sequence[Character]:
    """Return the roster, or failing that the game's stock league."""
    if roster := book.config.everybody(book.game.name):
        return roster
    book.require_all_gear()
    return [Character(name, fields) for name, fields in book.game.stock_league(book.terms).items()]


class Results(NamedTuple):
    """How everyone fares against everyone. Each table is by (fighter, foe), with NaN on the diagonal."""

    victory: NDArray[np.float64]
    undecided: NDArray[np.float64]
    below: NDArray[np.float64] | float = 0.0
    above: NDArray[np.float64] | float = 0.0
    """How far the interval of `victory` reaches, where it was simulated."""

    @property
    def estimates(self) -> Estimates:
        return Estimates(self.victory, self.victory - self.below, self.victory + self.above)

    @property
    def favourites(self) -> Favourites:
        return Favourites.of(self.estimates, Estimates(*(table.T for table in self.estimates)))

    @property
    def score(self) -> NDArray[np.float64]:
        return settled(self.victory + self.undecided / 2, doubtful=self.victory < 1)


def refuse_too_many(fighters: int) -> None:
    if fighters > MOST_FIGHTERS:
        raise InputError(f"that is {fighters:,} fighters, and at most {MOST_FIGHTERS:,} can all meet each other")


def _every_pair(size: int) -> tuple[Index, Index]:
    refuse_too_many(size)
    first, second = np.triu_indices(size, 1)
    return first, second


def fixtures(book: Rulebook, fighters: Sequence[Character]) -> AnyBatch:
    """Return the fights that `meet` would play."""
    first, second = _every_pair(len(fighters))
    return Contest.among(book, fighters).batch(book.game, first, second)


def _warn_of_fighters(book: Rulebook, fighters: Sequence[Character], contest: Contest) -> None:
    cautions: dict[str, None] = {}
    for fighter, side in zip(fighters, contest.as_a, strict=True):
        cautions |= dict.fromkeys(book.game.cautions(side, book.terms, fighter.name))
    for text in list(cautions)[:_MOST_CAUTIONS]:
        warn(text)
    if len(cautions) > _MOST_CAUTIONS:
        warn(f"and {len(cautions) - _MOST_CAUTIONS:,} more warnings like these")


def meet(book: Rulebook, fighters: Sequence[Character], runner: Runner, fallback: Fallback) -> Results:
    """Return the results of everyone against everyone."""
    first, second = _every_pair(len(fighters))
    contest = Contest.among(book, fighters)
    if first.size:
        _warn_of_fighters(book, fighters, contest)
    (tally,) = play(book.game, [contest], first, second, fallback, runner)

    def table(of_first: Values, of_second: Values) -> Values:
        square = np.full((len(fighters), len(fighters)), np.nan)
        square[first, second] = of_first
        square[second, first] = of_second
        return square

    won, lost = tally.victory, tally.defeat
    victory, undecided = table(won.value, lost.value), table(tally.undecided, tally.undecided)
    may_fail_to_win = (victory.T > 0) | (undecided > 0)
    results = Results(settled(victory, doubtful=may_fail_to_win), undecided)
    if not fallback.simulated:
        return results
    return results._replace(
        below=table(won.value - won.low, lost.value - lost.low),
        above=table(won.high - won.value, lost.high - lost.value),
    )
