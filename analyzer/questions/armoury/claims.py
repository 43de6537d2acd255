"""The cases of a claim about the armoury: every item for sale, in every combination of the claim's `for_all`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError, unknown
from analyzer.model.prices import MEASURES
from analyzer.questions.armoury.findings import Finding, findings
from analyzer.questions.armoury.setup import Armoury
from analyzer.questions.armoury.values import NOT_MEASURED, as_priced
from analyzer.questions.market.situations import idle_kit
from analyzer.settings import paths
from analyzer.settings.config import Claim
from analyzer.settings.rulebook import Layer, Rulebook
from analyzer.study.finding import Values
from analyzer.study.runner import Runner
from analyzer.study.sweep import axes_of, layers

MOST_ARMOURIES = 200


class Case(NamedTuple):
    varied_to: Layer
    armoury: Armoury
    item: int

    @property
    def name(self) -> str:
        return self.armoury.market.items[self.item].name


class ItemsFound(NamedTuple):
    """What the armouries of a claim show. The first two are by case."""

    values: Values
    """NaN, which fails any claim, is for an item that is not measured."""
    findings: list[Finding]
    loose_budgets: list[list[float]]
    """By armoury."""


def _items_covered(armoury: Armoury) -> list[int]:
    """Return every item. A designer who chose the situations is excused those that cannot count in them."""
    items = list(range(len(armoury.market.items)))
    if not armoury.situations.chosen:
        return items
    idle = idle_kit(armoury.market, armoury.situations)
    return [item for item in items if not idle.items[item]]


class Armouries(NamedTuple):
    """A claim's cases, as a Sweep holds those of a claim about a fight."""

    measure: str
    armouries: list[Armoury]
    cases: list[Case]

    @classmethod
    def of(cls, book: Rulebook, claim: Claim) -> "Armouries":
        """Return the claim's cases, or raise an InputError. It solves nothing."""
        if claim.armoury not in MEASURES:
            raise unknown("armoury value", claim.armoury, MEASURES)
        if claim.a or claim.b:
            raise InputError("a claim on the armoury covers every item, so it takes no a or b")
        own_paths = [paths.locate(book.game, path).path for path in (*claim.set, *claim.for_all)]
        armouries, cases = [], []
        for layer in layers(axes_of(book, claim.for_all, MOST_ARMOURIES)):
            armoury = Armoury.open(book.with_layer(layer))
            for path, value in armoury.market.set_aside.items():
                if path in own_paths:
                    raise InputError(f"{path}={value} cannot apply, as builds buy their own stats and kit")
            armouries.append(armoury)
            cases += [Case(layer, armoury, item) for item in _items_covered(armoury)]
        return cls(claim.armoury, armouries, cases)

    def varied(self) -> dict[str, NDArray[np.object_]]:
        """Return, for `item` and for each path of `for_all`, its value in each case."""
        columns: dict[str, list[object]] = {"item": [case.name for case in self.cases]}
        for case in self.cases:
            for path, (place, value) in case.varied_to.items():
                columns.setdefault(path, []).append(place.shown(value))
        return {path: np.array(values, object) for path, values in columns.items()}

    def found(self, runner: Runner) -> ItemsFound:
        standings, by_item, loose_budgets = {}, {}, []
        for armoury in self.armouries:
            measured = as_priced(armoury, runner)
            not_measured = np.array(measured.verdicts) == NOT_MEASURED
            standings[armoury] = np.where(not_measured, np.nan, measured.standing(self.measure))
            by_item[armoury] = findings(measured)
            loose_budgets.append(measured.loose_budgets)
        values = np.array([standings[case.armoury][case.item] for case in self.cases])
        return ItemsFound(values, [by_item[case.armoury][case.item] for case in self.cases], loose_budgets)
