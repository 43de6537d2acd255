"""The armoury's answers: at the designer's prices, and at fitted ones."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.balance.armoury import fit as fitting
from analyzer.balance.armoury import reasons
from analyzer.balance.armoury.market import Market, points_text
from analyzer.balance.armoury.pairs import Pairs, each_against_each
from analyzer.balance.armoury.values import FAIR, LINE, MUST_HAVE, NOT_MEASURED, TRAP, Measured, as_priced
from analyzer.balance.league import cycles
from analyzer.balance.meetings import Results
from analyzer.model.prices import BANNED, FORCED, MEASURES, POINTS
from analyzer.present.answer import Answer
from analyzer.present.formats import declared
from analyzer.settings import paths, pricing
from analyzer.settings.writing import edits
from analyzer.study.runner import Runner

MEANING = (
    "Both values are a player's score against a foe who buys as he likes: forced if he must take the item, and banned "
    f"if he may not. At 50% he loses nothing by it. Under {LINE:.0%}, forced marks a trap and banned a must-have."
)
_MOST_NAMED = 8


def _amounts(points: Iterable[float]) -> list[float] | list[int]:
    amounts = [float(amount) for amount in points]
    return [int(amount) for amount in amounts] if all(amount.is_integer() for amount in amounts) else amounts


def _items(measured: Measured) -> pd.DataFrame:
    names = [item.name for item in measured.market.shop.items]
    table = pd.DataFrame({"item": names, "points": _amounts(measured.points), **measured.headline})
    return table.assign(verdict=measured.verdicts, why=[reasons.why(measured, item) for item in range(len(names))])


def _budgets(measured: Measured) -> pd.DataFrame:
    shop = measured.market.shop
    table = pd.DataFrame({"item": [item.name for item in shop.items for _ in shop.budgets]})
    table["budget"] = _amounts(shop.budgets) * len(shop.items)
    return table.assign(**{name: measured.by_budget(name).ravel() for name in MEASURES})


def _lists(measured: Measured) -> pd.DataFrame:
    builds, prices = measured.market.shop.builds, measured.market.prices(measured.points)
    rows = [
        (budget, builds[best.builds[place]].name, prices[best.builds[place]], best.shares[place])
        for budget, best in measured.best_lists.items()
        for place in np.argsort(-best.shares.round(9), kind="stable")
    ]
    table = pd.DataFrame(rows, columns=["budget", "build", "points", "share"])
    return table.assign(budget=_amounts(table["budget"]), points=_amounts(table["points"]))


def _matchups(pairs: Pairs) -> pd.DataFrame:
    names = np.array(pairs.names, object)
    a, b = np.nonzero(~np.eye(names.size, dtype=bool))
    (budget,) = _amounts([pairs.budget])
    return pd.DataFrame({"a": names[a], "b": names[b], "budget": budget, "score": pairs.score[a, b]})


def _are(names: Sequence[str], fault: str) -> str:
    return f"{names[0]} is a {fault}" if len(names) == 1 else f"{words.listed(names, _MOST_NAMED)} are {fault}s"


def _findings(measured: Measured) -> str:
    """A clause, which names the worst offenders first."""
    items, verdicts = measured.market.shop.items, measured.verdicts
    faults = []
    for fault, name in ((MUST_HAVE, BANNED), (TRAP, FORCED)):
        worst_first = np.argsort(measured.standing(name), kind="stable")
        if names := [items[item].name for item in worst_first if verdicts[item] == fault]:
            faults.append(_are(names, fault))
    found = ", and ".join(faults)
    if not faults:
        measured_items = "measured " if NOT_MEASURED in verdicts else ""
        found = f"all {verdicts.count(FAIR)} {measured_items}items are fair, with no trap and no must-have"
    if len(measured.loose_budgets) == len(measured.best_lists):
        found += ", but no budget is tight enough for prices to count"
    return found


def _notes(measured: Measured, pairs: Pairs) -> Iterator[str]:
    market = measured.market
    shop = market.shop
    yield MEANING
    budgets = words.listed(map(points_text, shop.budgets), 10)
    yield f"Players chose among {words.count(len(shop.builds), 'build')}, for {budgets} points a fighter on average."
    count, clearest = cycles(pairs.names, Results(pairs.score, np.zeros_like(pairs.score)))
    if count:
        first, second, third = clearest.iloc[0][["first", "second", "third"]]
        yield (
            f"Rock-paper-scissors, between lists of one kind of weapon, at {points_text(pairs.budget)} points: "
            f"{first} beats {second}, which beats {third}, which beats {first} ({words.count(count, 'such cycle')})."
        )
    if market.set_aside:
        settings = ", ".join(market.set_aside.values())
        yield f"Set aside, as builds buy their own stats and kit and start fair: {settings}."


def _answer(measured: Measured, verdict: str, more_notes: Sequence[str], runner: Runner, **about: Any) -> Answer:
    market = measured.market
    pairs = each_against_each(measured, market.scores(runner))
    about["warning"] = reasons.loose_budgets(measured)
    tables = {"budgets": _budgets(measured), "lists": _lists(measured), "matchups": _matchups(pairs)}
    items = _items(measured)
    for table in (items, *tables.values()):
        declared(table, [*MEASURES, "share", "score"], decimals={"points": 1})
    notes = [*_notes(measured, pairs), *more_notes]
    about |= {"worst": measured.worst(), "builds": len(market.shop.builds), "loose_budgets": measured.loose_budgets}
    answer = Answer.of("armoury", items, verdict, notes, tables, **about)
    return answer.signed(market.book, topics=market.topics())


def armoury(market: Market, runner: Runner) -> Answer:
    measured = as_priced(market, runner)
    verdict = f"At these prices {_findings(measured)}; the worst value is {words.percent(measured.worst())}."
    unpriced = pricing.unpriced_note(item.name for item in market.shop.items if item.points is None)
    return _answer(measured, verdict, [unpriced], runner, unpriced=unpriced)


def _remedy(after: Measured, hopeless: Sequence[int]) -> str:
    """The rules are blamed only if all else is fair. If it is not, budgets that lie too far apart may be the cause."""
    others = [verdict for item, verdict in enumerate(after.verdicts) if item not in hopeless]
    if after.loose_budgets or TRAP in others or MUST_HAVE in others:
        return "try other budgets, and then a change of rules"
    return "only a change of rules can mend that"


def fitted(market: Market, runner: Runner) -> Answer:
    before, after, hopeless = fitting.fit(market, runner)
    items = market.shop.items
    verdict = (
        f"At the fitted prices {_findings(after)}; the worst value goes from {words.percent(before.worst())} "
        f"to {words.percent(after.worst())}."
    )
    hopeless_names = [items[item].name for item in hopeless]
    if hopeless:
        verdict += f" Even when free, {_are(hopeless_names, TRAP)}: {_remedy(after, hopeless)}."
    prices = (
        (paths.locate(market.book.game, f"{item.section}.{item.name}.{POINTS}"), int(points))
        for item, points in zip(items, after.points, strict=True)
        if not item.idle
    )
    lines, instructions = edits(market.book.config, prices)
    answer = _answer(after, verdict, [instructions], runner, lines=lines, hopeless=hopeless_names)
    answer.insert(answer.columns.size - 1, "old_points", _amounts(before.points))
    return answer
