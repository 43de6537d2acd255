"""What numbers are worth: how a gang of average fighters does against one that has a fighter more."""

from collections.abc import Sequence
from dataclasses import dataclass

from analyzer.questions.average import AverageFighter, average_fighter
from analyzer.questions.worth import Amount, worth
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

_SIZES = range(1, 5)


@dataclass(frozen=True)
class Outnumbered:
    """A gang of `size` against one of `size + 1`."""

    size: int
    smaller_wins: float
    larger_wins: float
    needed: Amount
    """The change of the stat that each of the smaller gang needs, to make the fight even."""


@dataclass(frozen=True)
class Numbers:
    fighter: AverageFighter
    label: str
    """The players' word for the stat."""
    fights: Sequence[Outnumbered]
    """They run from one against two upwards."""


def numbers(book: Rulebook, stat: str, runner: Runner, fallback: Fallback) -> Numbers:
    fighter, fights = average_fighter(book), []
    for size in _SIZES:
        sweep = Sweep.of(book, f"{size}x {fighter.text}", f"{size + 1}x {fighter.text}")
        fallback.expect_variants_of(book.game, sweep.first_matchup)
        found = worth(sweep, stat, runner, fallback, with_trials=False)
        (needed,) = found.amounts
        as_it_is = found.trials[needed.start]
        fights.append(Outnumbered(size, as_it_is.a_victory, as_it_is.b_victory, needed))
    return Numbers(fighter, book.label(stat), fights)
