"""The cases of a claim about warbands: everything for sale, or every size, in each combination of its `for_all`."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError, unknown
from analyzer.games import DEFAULT_GAME, GANG, Games
from analyzer.model.fields import show
from analyzer.model.prices import FORCED
from analyzer.model.warbands import CLAIMED_VALUES, SIZE, SIZES
from analyzer.questions.warband import uses
from analyzer.questions.warband.appraisal import NOT_MEASURED, Appraisal, Effort, Warband, Ware, appraise
from analyzer.questions.warband.setup import Warbands, share_of_settings
from analyzer.settings import paths, ranges
from analyzer.settings.config import Claim, Config
from analyzer.settings.paths import Place, Settings
from analyzer.study.intervals import Estimate, Estimates
from analyzer.study.runner import Runner

MOST_SEARCHES = 50
_NO_VALUE, _NOTHING, _EVEN = (Estimate(value, value, value) for value in (np.nan, 0, 0.5))


class Case(NamedTuple):
    varied_to: dict[str, object]
    asked: Warbands
    subject: str | int
    """A ware's name, or a size."""
    ware: int = 0
    """Its place among those that are on sale."""


class CaseFound(NamedTuple):
    value: Estimate
    ware: Ware | None = None
    best: Warband | None = None
    """For a size, its best warband."""


def _found(case: Case, measure: str, appraisal: Appraisal) -> CaseFound:
    if measure == SIZE:
        best = next((band for band in appraisal.sizes if band.size == case.subject), None)
        return CaseFound(best.score if best else _NOTHING, best=best)
    ware = appraisal.wares[case.ware]
    if ware.verdict == NOT_MEASURED:
        return CaseFound(_NO_VALUE, ware)
    if measure == FORCED:
        return CaseFound(ware.forced or _NOTHING, ware)
    return CaseFound(ware.banned or (_EVEN if ware.is_required else _NOTHING), ware)


def _cases(claim: Claim, varied_to: dict[str, object], asked: Warbands) -> list[Case]:
    """Return one search's cases. A designer who chose the situations is excused the kit that cannot count in them."""
    if claim.warband == SIZE:
        if not claim.sizes:
            raise InputError('sizes is missing: say which must hold, as in sizes = "4..12"')
        least, most = SIZES.span(claim.sizes)
        return [Case(varied_to, asked, size) for size in range(least, most + 1)]
    wares = asked.recruits.wares
    on_sale = [number for number in range(len(wares)) if asked.is_on_sale(number)]
    excused = uses.idle_wares(asked) if asked.situations.chosen else [False] * len(wares)
    cases = [
        Case(varied_to, asked, wares[number].name, place) for place, number in enumerate(on_sale) if not excused[number]
    ]
    if not cases:
        raise InputError("it covers nothing, as no fighter and no item is for sale")
    return cases


def place_of(games: Games, path: str) -> Place:
    """Return the place of a path in a claim on warbands, which may be the duel's or the gang fight's."""
    return paths.find(games[GANG], path) or paths.locate(games[DEFAULT_GAME], path)


class Searches(NamedTuple):
    """A claim's cases, as a Sweep holds those of a claim about a fight."""

    measure: str
    cases: list[Case]

    @classmethod
    def of(cls, claim: Claim, config: Config, settings: Settings | None) -> "Searches":
        """Return the claim's cases, or raise an InputError. Settings from outside win over the claim's own."""
        if claim.warband not in CLAIMED_VALUES:
            raise unknown("warband value", claim.warband, CLAIMED_VALUES)
        if claim.a or claim.b or claim.armoury:
            raise InputError("a claim on warbands takes no a, b or armoury")
        outside = share_of_settings(config, settings)
        axes = {path: ranges.values(place_of(config.games, path), raw) for path, raw in claim.for_all.items()}
        count = math.prod(map(len, axes.values()))
        if count > MOST_SEARCHES:
            raise InputError(f"for_all has {count:,} combinations, and the limit for warbands is {MOST_SEARCHES}")

        cases = []
        for values in product(*axes.values()):
            varied_to = dict(zip(axes, values, strict=True))
            asked = Warbands.open(config, {**claim.set, **outside, **varied_to})
            for path in (*claim.set, *varied_to):
                if place_of(config.games, path).path in asked.recruits.set_aside:
                    raise InputError(f"{path} cannot apply, as both players buy what they like, and either may be A")
            cases += _cases(claim, varied_to, asked)
        return cls(claim.warband, cases)

    def varied(self) -> dict[str, NDArray[np.object_]]:
        """Return, for `item` or `size` and for each path of `for_all`, its value in each case."""
        columns: dict[str, list[object]] = {
            SIZE if self.measure == SIZE else "item": [one.subject for one in self.cases]
        }
        for case in self.cases:
            for path, value in case.varied_to.items():
                columns.setdefault(path, []).append(show(value))
        return {path: np.array(values, object) for path, values in columns.items()}

    def found(self, effort: Effort, runner: Runner) -> list[CaseFound]:
        appraisals = {
            asked: appraise(asked, effort, runner) for asked in dict.fromkeys(one.asked for one in self.cases)
        }
        return [_found(case, self.measure, appraisals[case.asked]) for case in self.cases]


def estimates(found: Sequence[CaseFound]) -> Estimates:
    """Return the cases' values. None is above 50%, so no interval ends above that."""
    return Estimates(*np.minimum(np.array([one.value for one in found], float), 0.5).T)
