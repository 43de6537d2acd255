"""Why an item is a trap or a must-have, in players' words."""

from collections.abc import Iterable

import numpy as np

from analyzer import words
from analyzer.balance.armoury.lists import BestList
from analyzer.balance.armoury.market import points_text
from analyzer.balance.armoury.values import FAIR, NOT_MEASURED, TRAP, Measured
from analyzer.model.prices import BANNED, FORCED

_COMMON = 0.1
"""An item is mentioned if this share of fighters have it."""
_MOST_MENTIONED = 3


def _rivals(measured: Measured, item: int, lists: Iterable[BestList]) -> str:
    """The other items of its kind that these lists take, the commonest first. Empty if they take none."""
    shop = measured.market.shop
    shares = np.mean([best.mean(shop.carried > 0) for best in lists], axis=0)
    rivals = [
        shop.items[rival].name
        for rival in np.argsort(-shares.round(9), kind="stable")
        if rival != item and shop.items[rival].section == shop.items[item].section and shares[rival] >= _COMMON
    ]
    return words.listed(rivals[:_MOST_MENTIONED])


def why(measured: Measured, item: int) -> str:
    """Empty for a fair item."""
    verdict = measured.verdicts[item]
    if verdict == FAIR:
        return ""
    if verdict == NOT_MEASURED:
        rules = words.listed(measured.market.shop.items[item].idle_traits)
        return f"{f'its {rules}' if rules else 'it'} can count in none of these duels between builds"
    if verdict == TRAP:
        if np.isnan(measured.headline(FORCED)[item]):
            return "no budget can pay for it"
        rivals = _rivals(measured, item, measured.best_lists.values())
        return f"players take {rivals} instead" if rivals else "players do without it, and buy other things instead"
    without = [game.a for rule, game in measured.games.items() if (rule.measure, rule.item) == (BANNED, item)]
    if not without:
        return "no budget can pay for a list without it"
    items, rivals = measured.market.shop.items, _rivals(measured, item, without)
    twins = words.listed(items[twin].name for twin in items[item].twins if twin != item)
    beaten = f"{rivals}, the next best" if rivals else "whatever else the points could buy"
    return f"it, or its twin {twins}, beats {beaten}" if twins else f"it beats {beaten}"


def loose_budgets(measured: Measured) -> str:
    """A warning, or nothing."""
    budgets = [points_text(budget) for budget in measured.loose_budgets]
    if not budgets:
        return ""
    subject = f"a budget of {budgets[0]}" if len(budgets) == 1 else f"each of the budgets {words.listed(budgets)}"
    return f"{subject} buys the best of everything, and so measures nothing about prices; lower armoury.budgets"
