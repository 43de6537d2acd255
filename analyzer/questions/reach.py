"""In the shipped duel, what a step of Reach is worth in Fightin' dice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analyzer.questions import conditions
from analyzer.questions.worth import Worth, worth
from analyzer.settings import paths
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

FIGHTIN = range(1, 9)
WAY = "duel.reach"
"""The setting that says how Reach counts."""
RULES_OF_REACH = (WAY, "duel.reach_cap")


@dataclass(frozen=True)
class Reach:
    """The dice that make up for a shorter weapon. The first two fields are about Reach 1 against Reach 2."""

    by_way: Worth
    """For an average fighter, under each way of counting Reach. The game's present way comes first."""
    by_fightin: Worth
    knife_against_sword: Worth


def reach(book: Rulebook, runner: Runner) -> Reach:
    """Return what Reach is worth between equals. The book must set nobody's arms."""

    def dice_needed(book: Rulebook, a: str, b: str, vary: Mapping[str, Sequence[object]]) -> Worth:
        return worth(Sweep.of(book, a, b, vary), "fightin", runner, Fallback())

    place = paths.locate(book.game, WAY)
    ways = [book.value(place), *place.setting.kind.others(book.value(place))]
    return Reach(
        by_way=dice_needed(book, "R1", "R2", {WAY: ways}),
        by_fightin=dice_needed(conditions.without_fields(book, ["fightin"]), "R1", "R2", {"fightin": FIGHTIN}),
        knife_against_sword=dice_needed(book, "knife", "sword", {}),
    )
