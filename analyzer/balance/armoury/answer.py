"""The armoury's answers: at the designer's prices, and at fitted ones."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.balance.armoury import fit as fitting
from analyzer.balance.armoury import reasons
from analyzer.balance.armoury.market import Duels, Market, points_text
from analyzer.balance.armoury.pairs import Pairs, each_against_each
from analyzer.balance.armoury.ranges import fair_ranges
from analyzer.balance.armoury.rulebook import printed
from analyzer.balance.armoury.values import (
    FAIR,
    LINE,
    MAIN,
    MUST_HAVE,
    NOT_MEASURED,
    SECOND_WEAPON,
    STAT,
    TRAP,
    Measured,
    as_priced,
    measure,
)
from analyzer.errors import InputError
from analyzer.model.prices import ARMOURY, BANNED, FORCED, MEASURES, POINTS, Shop
from analyzer.questions.league import cycles
from analyzer.questions.meetings import Results
from analyzer.questions.where_best import where_best
from analyzer.settings import paths, pricing
from analyzer.settings.rulebook import Rulebook
from analyzer.settings.writing import edits
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.wording import where_best as where_wording
from analyzer.wording.answer import Answer, Tables
from analyzer.wording.formats import declared

MEANING = (
    "Both values are a player's score against a foe who buys as he likes: forced if he must take the item, and banned "
    f"if he may not. At 50% he loses nothing by it. Under {LINE:.0%}, forced marks a trap and banned a must-have."
)
_MOST_NAMED = 8
_SITUATIONS = {
    "fair": "from a fair start",
    "surprise": "with one surprised",
    "bushwhack": "with one bushwhacked",
    "charge": "with one charging",
    "outnumber": "with one ganged up on",
}


def _amounts(points: Iterable[float]) -> list[float] | list[int]:
    amounts = [float(amount) for amount in points]
    return [int(amount) for amount in amounts] if all(amount.is_integer() for amount in amounts) else amounts


def _extras(measured: Measured, duels: Duels) -> Measured:
    """With each value of each stat forced, and with the cheapest one-handed weapon forced as a main weapon."""
    market, cheapest = measured.market, measured.market.cheapest_in_one_hand(measured.points)
    wanted = [(STAT, number) for number in range(len(market.shop.stats))]
    return measure(
        market, measured.points, duels, measured, wanted if cheapest is None else [*wanted, (MAIN, cheapest)]
    )


def _items(measured: Measured, extras: Measured) -> pd.DataFrame:
    names = [item.name for item in measured.market.shop.items]
    table = pd.DataFrame({"item": names, "points": _amounts(measured.points)})
    table = table.assign(**{name: measured.headline(name) for name in MEASURES}, verdict=measured.verdicts)
    table["why"] = [reasons.why(measured, item) for item in range(len(names))]
    cheapest = measured.market.cheapest_in_one_hand(measured.points)
    if cheapest is not None and measured.verdicts[cheapest] == FAIR and extras.standing(MAIN)[cheapest] < LINE:
        table.loc[cheapest, ["verdict", "why"]] = [SECOND_WEAPON, "it is the cheapest way to fill a hand"]
    return table


def _stats(extras: Measured) -> pd.DataFrame:
    table = pd.DataFrame(list(extras.market.shop.stats), columns=["stat", "value"])
    labels = {stat: extras.market.book.label(stat) for stat in table["stat"]}
    return declared(table.assign(forced=extras.headline(STAT)), labels=labels)


def _ranges(measured: Measured, duels: Duels, runner: Runner) -> pd.DataFrame:
    with runner:
        found = [ends or (None, None) for ends in fair_ranges(measured, duels)]
    names = [item.name for item in measured.market.shop.items]
    ends = pd.DataFrame(found, columns=["fair_from", "fair_to"], dtype="Int64")
    return declared(
        pd.DataFrame({"item": names, "points": _amounts(measured.points)}).join(ends), decimals={"points": 1}
    )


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


def _findings(items: pd.DataFrame, measured: Measured) -> str:
    """A clause, which names the worst offenders first."""
    names = {verdict: list(items["item"][items["verdict"] == verdict]) for verdict in (SECOND_WEAPON, NOT_MEASURED)}
    faults = []
    for fault, name in ((MUST_HAVE, BANNED), (TRAP, FORCED)):
        worst_first = items.iloc[np.argsort(measured.standing(name), kind="stable")]
        if found := list(worst_first["item"][worst_first["verdict"] == fault]):
            faults.append(_are(found, fault))
    told = ", and ".join(faults)
    if not faults:
        count = len(items) - len(names[NOT_MEASURED])
        which = "measured items" if names[NOT_MEASURED] else "items"
        told = f"all {count} {which} are fair in a duel, with no trap and no must-have"
    if names[SECOND_WEAPON]:
        told += f" ({names[SECOND_WEAPON][0]} as a second weapon only)"
    if names[NOT_MEASURED]:
        told += f", but {words.listed(names[NOT_MEASURED], _MOST_NAMED)} could not be measured"
    if len(measured.loose_budgets) == len(measured.best_lists):
        told += ", but no budget is tight enough for prices to count"
    return told


def _trap_stats(stats: pd.DataFrame, book: Rulebook) -> str:
    """A sentence, or nothing."""
    traps = stats[stats["forced"].fillna(0) < LINE]
    told = [f"{book.label(stat)} {value}" for stat, value in zip(traps["stat"], traps["value"], strict=True)]
    return f" Among the stats, {_are(told, TRAP)}." if told else ""


def _scope(shop: Shop) -> str:
    even = len(set(shop.situations.values())) == 1
    told = (
        _SITUATIONS[name] + f" ({words.percent(chance, 0)})" * (not even) for name, chance in shop.situations.items()
    )
    return f" That is for one fighter against one, {words.listed(told)}."


def _notes(measured: Measured, pairs: Pairs) -> Iterator[str]:
    market = measured.market
    shop = market.shop
    yield MEANING
    budgets = words.listed(map(points_text, shop.budgets), 10)
    yield f"Players chose among {words.count(len(shop.builds), 'build')}, for {budgets} points a fighter on average."
    count, clearest = cycles(pairs.names, Results(pairs.score, np.zeros_like(pairs.score)))
    if count:
        first, second, third = clearest[0].first, clearest[0].second, clearest[0].third
        yield (
            f"Rock-paper-scissors, between lists of one kind of weapon, at {points_text(pairs.budget)} points: "
            f"{first} beats {second}, which beats {third}, which beats {first} ({words.count(count, 'such cycle')})."
        )
    if market.set_aside:
        settings = ", ".join(market.set_aside.values())
        yield f"Set aside, as builds buy their own stats and kit, and meet in the armoury's situations: {settings}."


def _answer(measured: Measured, verdict: str, more_notes: Sequence[str], runner: Runner, **about: Any) -> Answer:
    """`verdict` has {} for the findings."""
    market, duels = measured.market, measured.market.duels(runner)
    pairs, extras = each_against_each(measured, duels.scores), _extras(measured, duels)
    items, standings = _items(measured, extras), where_best(market.book, runner, fallback := Fallback())
    tables = {
        "situations": where_wording.table(standings),
        "stats": _stats(extras),
        "rulebook": printed(market.book, list(items["item"])).assign(points=items["points"]),
        "budgets": _budgets(measured),
        "lists": _lists(measured),
        "matchups": _matchups(pairs),
    }
    for table in (items, *tables.values()):
        declared(table, [*MEASURES, "share", "score"], decimals={"points": 1})
    verdict = verdict.replace("{}", _findings(items, measured), 1)
    about["trap_stats"] = _trap_stats(tables["stats"], market.book)
    verdict += about["trap_stats"] + _scope(market.shop)
    about |= {"worst": measured.worst(), "builds": len(market.shop.builds), "loose_budgets": measured.loose_budgets}
    about |= {"warning": reasons.loose_budgets(measured), "situations": dict(market.shop.situations)}
    notes = [where_wording.verdict(standings) * (len(standings.weapons) > 1), *_notes(measured, pairs), *more_notes]
    answer = Answer.of("armoury", items, verdict, notes, where_best=where_wording.verdict(standings), **about)
    answer.tables = Tables(tables, ranges=partial(_ranges, measured, duels, runner))
    return answer.with_method(fallback).signed(market.book, topics=market.topics())


def armoury(market: Market, runner: Runner) -> Answer:
    measured = as_priced(market, runner)
    verdict = f"At these prices {{}}; the worst value is {words.percent(measured.worst())}."
    unpriced = pricing.unpriced_note(item.name for item in market.shop.items if item.points is None)
    return _answer(measured, verdict, [unpriced], runner, unpriced=unpriced)


def _remedy(after: Measured, hopeless: Sequence[int]) -> str:
    """The rules are blamed only if all else is fair. If it is not, budgets that lie too far apart may be the cause."""
    others = [verdict for item, verdict in enumerate(after.verdicts) if item not in hopeless]
    if after.loose_budgets or TRAP in others or MUST_HAVE in others:
        return "try other budgets, and then a change of rules"
    return "only a change of rules can mend that"


def fitted(market: Market, runner: Runner) -> Answer:
    if market.book.terms.rules_in(ARMOURY).budgets is None:
        raise InputError(f'prices are fitted to {ARMOURY}.budgets, so give those, as in budgets = "60,80"')
    before, after, hopeless = fitting.fit(market, runner)
    items = market.shop.items
    verdict = (
        f"At the fitted prices {{}}; the worst value goes from {words.percent(before.worst())} "
        f"to {words.percent(after.worst())}."
    )
    if after is before:
        verdict = (
            f"No better prices were found than yours, at which {{}}; the worst value is {words.percent(after.worst())}."
        )
    hopeless_names = [items[item].name for item in hopeless]
    if hopeless:
        verdict += f" Even when free, {_are(hopeless_names, TRAP)}: {_remedy(after, hopeless)}."
    prices = (
        (paths.locate(market.book.game, f"{item.section}.{item.name}.{POINTS}"), points)
        for item, points in zip(items, _amounts(after.points), strict=True)
        if not item.idle
    )
    lines, instructions = edits(market.book.config, prices)
    answer = _answer(after, verdict, [instructions], runner, lines=lines, hopeless=hopeless_names)
    answer.insert(answer.columns.size - 1, "old_points", _amounts(before.points))
    return answer
