"""Claims about every item of the armoury at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import words
from analyzer.balance.armoury import reasons
from analyzer.balance.armoury.market import Market
from analyzer.balance.armoury.scores import Values
from analyzer.balance.armoury.values import FAULTS, NOT_MEASURED, as_priced
from analyzer.errors import InputError, unknown
from analyzer.model.prices import ARMOURY, MEASURES
from analyzer.settings import paths
from analyzer.settings.config import Claim
from analyzer.settings.rulebook import Layer, Rulebook
from analyzer.study.runner import Runner
from analyzer.study.sweep import axes_of, layers

MOST_ARMOURIES = 200
_MOST_NAMED = 12


class Case(NamedTuple):
    """One item, in one combination of the claim's `for_all`."""

    varied_to: Layer
    market: Market
    item: int

    @property
    def name(self) -> str:
        return self.market.shop.items[self.item].name


class Armouries(NamedTuple):
    """A claim's cases, as a Sweep holds those of a claim about a fight."""

    measure: str
    markets: list[Market]
    cases: list[Case]

    @classmethod
    def of(cls, book: Rulebook, claim: Claim) -> "Armouries":
        if claim.armoury not in MEASURES:
            raise unknown("armoury value", claim.armoury, MEASURES)
        if claim.a or claim.b:
            raise InputError("a claim on the armoury covers every item, so it takes no a or b")
        own_paths = [paths.locate(book.game, path).path for path in (*claim.set, *claim.for_all)]
        markets, cases = [], []
        for layer in layers(axes_of(book, claim.for_all, MOST_ARMOURIES)):
            market = Market.open(book.with_layer(layer))
            if useless := [pair for path, pair in market.set_aside.items() if path in own_paths]:
                raise InputError(f"{useless[0]} cannot apply, as builds buy their own stats and kit")
            markets.append(market)
            excused = [item.idle and market.shop.chosen for item in market.shop.items]
            cases += [Case(layer, market, number) for number in range(len(excused)) if not excused[number]]
        return cls(claim.armoury, markets, cases)

    def varied(self) -> dict[str, NDArray[Any]]:
        columns = {"item": [case.name for case in self.cases]}
        for case in self.cases:
            for path, (place, value) in case.varied_to.items():
                columns.setdefault(path, []).append(place.shown(value))
        return {path: np.array(values, object) for path, values in columns.items()}

    def values(self, runner: Runner) -> Values:
        """By case. NaN, which fails, is for an item that is not measured."""
        found = {market: as_priced(market, runner) for market in self.markets}
        return np.array(
            [
                np.nan if one.verdicts[item] == NOT_MEASURED else one.standing(self.measure)[item]
                for one, item in ((found[case.market], case.item) for case in self.cases)
            ]
        )

    def warnings(self, runner: Runner) -> list[str]:
        return [told for market in self.markets if (told := reasons.loose_budgets(as_priced(market, runner)))]

    def name_the_failures(self, failing: Sequence[int], values: Values, runner: Runner) -> str:
        """Sentences on these cases, the worst first: why it fails, and which other items do."""
        worst = self.cases[failing[0]]
        measured = as_priced(worst.market, runner)
        sentences = []
        if measured.verdicts[worst.item] == FAULTS[self.measure]:
            sentences.append(f"That makes {worst.name} a {FAULTS[self.measure]}: {reasons.why(measured, worst.item)}.")
        if measured.verdicts[worst.item] == NOT_MEASURED:
            advice = f"mend its when, or choose {ARMOURY}.situations yourself"
            sentences.append(f"{worst.name} is not measured, as {reasons.why(measured, worst.item)}; {advice}.")
        if worst.market.shop.items[worst.item].points is None:
            sentences.append("It has no price, so it counts as free.")
        others: dict[str, float] = {}
        for number in failing:
            others.setdefault(self.cases[number].name, values[number])
        del others[worst.name]
        if others:
            told = words.listed(
                (
                    f"{name} ({NOT_MEASURED if np.isnan(value) else words.percent(value)})"
                    for name, value in others.items()
                ),
                _MOST_NAMED,
            )
            sentences.append(f"It also fails for {told}.")
        return " ".join(sentences)
