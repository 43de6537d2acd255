"""What is found about each item: its values, its verdict, and the facts that explain a bad one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analyzer.model.prices import BANNED, FORCED
from analyzer.questions.armoury.lists import BestList
from analyzer.questions.armoury.values import MUST_HAVE, TRAP, Measured, Restriction
from analyzer.study.finding import Values

_COMMON = 0.1
"""Players are said to take an item if this share of their fighters have it."""


@dataclass(frozen=True)
class Finding:
    name: str
    points: float
    is_priced: bool
    verdict: str
    forced: float
    banned: float
    """Each is the mean over the budgets. It is NaN if no budget can meet the restriction, or the item is idle."""
    forced_by_budget: tuple[float, ...]
    banned_by_budget: tuple[float, ...]
    rivals: tuple[str, ...]
    """For a trap, the items of its kind that players take instead, the commonest first. For a must-have, those that
    a player takes who may not have it."""
    is_taken: bool
    """Whether the best lists have it. If so and it is a trap, it is only for fighters who are there to save points."""
    twins: tuple[str, ...]
    idle_rules: tuple[str, ...]
    """Its special rules that can count in no duel between builds."""


def _shares_of_items(measured: Measured, lists: Sequence[BestList]) -> Values:
    """Return, by item, the share of these lists' fighters who have it."""
    if not lists:
        return np.zeros(measured.points.size)
    has_it = measured.armoury.market.carried > 0
    shares: Values = np.mean([best.mean(has_it) for best in lists], axis=0)
    return shares


def _rivals(measured: Measured, item: int) -> tuple[str, ...]:
    items, verdict = measured.armoury.market.items, measured.verdicts[item]
    if verdict == TRAP:
        lists = list(measured.best_lists.values())
    elif verdict == MUST_HAVE:
        ban = Restriction(BANNED, item)
        lists = [game.a for (restriction, _), game in measured.games.items() if restriction == ban]
    else:
        return ()
    shares = _shares_of_items(measured, lists)
    commonest_first = np.argsort(-shares.round(9), kind="stable").tolist()
    return tuple(
        items[rival].name
        for rival in commonest_first
        if rival != item and items[rival].section == items[item].section and shares[rival] >= _COMMON
    )


def findings(measured: Measured) -> list[Finding]:
    """Return a finding for each item."""
    items = measured.armoury.market.items
    forced, banned = measured.headline(FORCED), measured.headline(BANNED)
    forced_by_budget, banned_by_budget = measured.by_budget(FORCED), measured.by_budget(BANNED)
    shares = _shares_of_items(measured, list(measured.best_lists.values()))
    return [
        Finding(
            name=item.name,
            points=float(measured.points[number]),
            is_priced=item.points is not None,
            verdict=measured.verdicts[number],
            forced=float(forced[number]),
            banned=float(banned[number]),
            forced_by_budget=tuple(forced_by_budget[number].tolist()),
            banned_by_budget=tuple(banned_by_budget[number].tolist()),
            rivals=_rivals(measured, number),
            is_taken=bool(shares[number] >= _COMMON),
            twins=tuple(items[twin].name for twin in item.twins if twin != number),
            idle_rules=measured.duels.idle.rules[number],
        )
        for number, item in enumerate(items)
    ]
