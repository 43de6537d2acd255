"""Everyone against everyone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.rounding import settled
from analyzer.errors import InputError, warn
from analyzer.games.protocol import Cautious
from analyzer.model.columns import VERDICT
from analyzer.model.matchups import AnyBatch, Batch, Matchup
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.finding import Fallback, Favourites
from analyzer.study.foresight import foresee
from analyzer.study.intervals import Estimates
from analyzer.study.runner import Runner

MOST_FIGHTERS = 2000
_MOST_CAUTIONS = 5


def entrants(book: Rulebook) -> Sequence[Character]:
    """The roster, or failing that the game's stock league."""
    stock = book.game.stock_league(book.terms)
    return book.config.rosters.get(book.game.name) or [Character(name, fields) for name, fields in stock.items()]


class Results(NamedTuple):
    """By (fighter, foe), with NaN on the diagonal."""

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


def fixtures(book: Rulebook, fighters: Sequence[Character]) -> AnyBatch:
    """Each pair once; or twice, changing sides, where it matters who is A."""
    size = len(fighters)
    if size > MOST_FIGHTERS:
        raise InputError(f"that is {size:,} fighters, and at most {MOST_FIGHTERS:,} can all meet each other")
    as_a, as_b = ([book.side(fighter, side, book.terms) for fighter in fighters] for side in "ab")
    once = as_a == as_b and book.game.even_handed(book.terms)
    a, b = np.triu_indices(size, 1) if once else np.nonzero(~np.eye(size, dtype=bool))
    return Batch(book.terms, as_a + as_b, a, b + size)


def _caution(book: Rulebook, fighters: Sequence[Character], batch: AnyBatch) -> None:
    if isinstance(game := book.game, Cautious):
        pairs = zip(fighters, batch.sides, strict=False)
        found = dict.fromkeys(text for one, side in pairs for text in game.cautions(side, book.terms, one.name))
        for text in list(found)[:_MOST_CAUTIONS]:
            warn(text)
        if len(found) > _MOST_CAUTIONS:
            warn(f"and {len(found) - _MOST_CAUTIONS:,} more warnings like these")


def meet(book: Rulebook, fighters: Sequence[Character], runner: Runner, fallback: Fallback | None = None) -> Results:
    """Exactly, unless there is a `fallback` for what is too big to solve."""
    batch, size = fixtures(book, fighters), len(fighters)
    victories, undecided, meetings, below, above = totals = np.zeros((5, size, size))
    if len(batch):
        _caution(book, fighters, batch)
        foresee(book.game, [batch], runner)
        found = finding.find(book.game, [batch], runner, fallback, verdict_only=True)
        won, lost, drawn = (found.column(book.game, name) for name in VERDICT)
        a, b = batch.a, batch.b - size
        for own, foe, wins in ((a, b, won), (b, a, lost)):
            totals[:, own, foe] += (
                wins.value,
                drawn.value,
                np.ones(a.size),
                wins.value - wins.low,
                wins.high - wins.value,
            )
    meetings[meetings == 0] = np.nan
    # Only a certain victory at each meeting makes a certain one.
    victory = settled(victories / meetings, doubtful=(victories.T > 0) | (undecided > 0))
    return Results(victory, undecided / meetings, below / meetings, above / meetings)


def score_against(
    book: Rulebook, fighter: Character, foes: Sequence[Character], runner: Runner, fallback: Fallback | None = None
) -> float:
    """The mean of his victories plus half the undecided. Where it matters who is A, he takes each side in turn."""
    terms, game = book.terms, book.game
    as_a = [Matchup(terms, book.side(fighter, "a"), book.side(foe, "b")) for foe in foes]
    as_b = [Matchup(terms, book.side(foe, "a"), book.side(fighter, "b")) for foe in foes]
    if game.even_handed(terms) and all(a == Matchup(terms, b.b, b.a) for a, b in zip(as_a, as_b, strict=True)):
        as_b = []
    found = finding.find_each(game, as_a + as_b, runner, fallback)
    a_wins, b_wins, undecided = (found.column(game, name).value for name in VERDICT)
    victories = np.concatenate([a_wins[: len(foes)], b_wins[len(foes) :]])
    return float(settled((victories + undecided / 2).mean(), doubtful=(victories < 1).any()))
