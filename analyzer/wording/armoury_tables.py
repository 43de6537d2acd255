"""The armoury's tables, and its whole answers."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from analyzer.model.prices import MEASURES, POINTS
from analyzer.questions.armoury.appraisal import Appraisal, Fitted
from analyzer.questions.armoury.setup import Armoury
from analyzer.questions.market.goods import TRAITS, Item, special_rules
from analyzer.questions.market.market import Market
from analyzer.settings import paths
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.writing import edits
from analyzer.wording import armoury as sentences
from analyzer.wording import where_best
from analyzer.wording.answer import Answer, Tables
from analyzer.wording.formats import declared
from analyzer.wording.verdict import Verdict


def whole_if_all_are(points: Iterable[float]) -> list[float] | list[int]:
    amounts = [float(amount) for amount in points]
    return [int(amount) for amount in amounts] if all(amount.is_integer() for amount in amounts) else amounts


def _table(columns: Mapping[str, object] | pd.DataFrame) -> pd.DataFrame:
    return declared(pd.DataFrame(columns), [*MEASURES, "share", "score"], decimals={POINTS: 1})


def _names(found: Appraisal) -> list[str]:
    return [item.name for item in found.items]


def _points(found: Appraisal) -> list[float] | list[int]:
    return whole_if_all_are(item.points for item in found.items)


def _items(found: Appraisal) -> pd.DataFrame:
    columns = {
        "item": _names(found),
        "points": _points(found),
        "forced": [item.forced for item in found.items],
        "banned": [item.banned for item in found.items],
        "verdict": [item.verdict for item in found.items],
        "why": [sentences.why(item) for item in found.items],
    }
    return _table(columns)


def _stats(found: Appraisal, market: Market) -> pd.DataFrame:
    table = _table(pd.DataFrame(found.stats, columns=["stat", "value", "forced"]))
    return declared(table, labels={stat: market.book.label(stat) for stat in market.stats})


def _budgets(found: Appraisal) -> pd.DataFrame:
    columns = {
        "item": [item.name for item in found.items for _ in found.budgets],
        "budget": whole_if_all_are(found.budgets) * len(found.items),
        "forced": [value for item in found.items for value in item.forced_by_budget],
        "banned": [value for item in found.items for value in item.banned_by_budget],
    }
    return _table(columns)


def _lists(found: Appraisal) -> pd.DataFrame:
    columns = {
        "budget": whole_if_all_are(line.budget for line in found.lists),
        "build": [line.build for line in found.lists],
        "points": whole_if_all_are(line.points for line in found.lists),
        "share": [line.share for line in found.lists],
    }
    return _table(columns)


def _matchups(found: Appraisal) -> pd.DataFrame:
    names = np.array(found.pairs.names, object)
    a, b = np.nonzero(~np.eye(names.size, dtype=bool))
    (budget,) = whole_if_all_are([found.pairs.budget])
    return _table({"a": names[a], "b": names[b], "budget": budget, "score": found.pairs.score[a, b]})


def _ranges(found: Appraisal) -> pd.DataFrame:
    ranges = found.fair_ranges()
    columns = {
        "item": _names(found),
        "points": _points(found),
        "fair_from": pd.array([one.lowest if one else None for one in ranges], dtype="Int64"),
        "fair_to": pd.array([one.highest if one else None for one in ranges], dtype="Int64"),
    }
    return _table(columns)


def _as_printed(market: Market, item: Item) -> dict[str, str]:
    """Return an item's row in a rulebook: its stats, and its own and its special rules in words."""
    mechanic, terms = market.mechanic, market.book.terms
    stats, own_rule = mechanic.description.printed(terms.gear_in(item.section)[item.name], terms)
    rules = [sentence_case(own_rule)] if own_rule else []
    for name in special_rules(terms, item.name):
        title = sentence_case(name.replace("-", " "))
        effect = mechanic.description.printed(terms.gear_in(TRAITS)[name], terms).rules
        rules.append(f"{title}: {effect}" if effect else title)
    cells = {stat: str(value) for stat, value in stats.items()}
    return {"item": item.name, **cells, "hands": str(item.hands or ""), "rules": " ".join(f"{rule}." for rule in rules)}


def _rulebook(found: Appraisal, market: Market) -> pd.DataFrame:
    rows = [_as_printed(market, item) for item in market.items]
    return _table(pd.DataFrame(rows).fillna("").assign(points=_points(found)))


def _answer(
    found: Appraisal, armoury: Armoury, verdict: Verdict, last_note: str, about: Mapping[str, object]
) -> Answer:
    market, best = armoury.market, where_best.verdict(found.where_best)
    notes: list[str] = [best] if len(found.where_best.weapons) > 1 else []
    answer = Answer.of("armoury", _items(found), verdict, [*notes, *sentences.notes(found), last_note])
    answer.about = {
        "worst": found.worst,
        "builds": found.builds,
        "situations": dict(found.situations),
        "loose_budgets": list(found.loose_budgets),
        "where_best": best,
        **about,
    }
    tables = {
        "situations": where_best.table(found.where_best),
        "stats": _stats(found, market),
        "rulebook": _rulebook(found, market),
        "budgets": _budgets(found),
        "lists": _lists(found),
        "matchups": _matchups(found),
    }
    answer.tables = Tables(tables, ranges=partial(_ranges, found))
    return answer.signed(market.book, topics=armoury.topics())


def answer(found: Appraisal, armoury: Armoury) -> Answer:
    return _answer(found, armoury, sentences.verdict(found, armoury.market.book), sentences.unpriced(found), {})


def _lines_to_paste(market: Market, points: Sequence[float], repriced: Iterable[int]) -> tuple[str, str]:
    """Return the prices as lines of a config, and a note that says where they go."""
    items, book = market.items, market.book
    places = {item: paths.locate(book.game, f"{items[item].section}.{items[item].name}.{POINTS}") for item in repriced}
    return edits(book.config, [(place, points[item]) for item, place in places.items()])


def fitted_answer(fitted: Fitted, armoury: Armoury) -> Answer:
    found, market = fitted.appraisal, armoury.market
    lines, instructions = _lines_to_paste(market, _points(found), fitted.repriced)
    about = {"lines": lines, "hopeless": list(fitted.hopeless)}
    answer = _answer(found, armoury, sentences.fitted_verdict(fitted, market.book), instructions, about)
    answer.insert(answer.columns.size - 1, "old_points", whole_if_all_are(fitted.old_points))
    return answer
