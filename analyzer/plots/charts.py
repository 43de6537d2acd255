"""The chart that belongs to each kind of answer."""

from collections.abc import Callable, Mapping

from matplotlib.axes import Axes

from analyzer.errors import InputError, unknown
from analyzer.plots import armoury, balance, choices, endings, feel, fights, warband
from analyzer.wording.answer import Answer
from analyzer.wording.odds import Odds

_CHARTS: Mapping[str, Callable[[Answer], Axes]] = {
    "rounds": endings.rounds,
    "left": endings.left,
    "fighters": endings.fighters,
    "hits": fights.hits,
    "sequences": fights.sequences,
    "choke": fights.choke,
    "tactics": fights.tactics,
    "choices": choices.options,
    "feel": feel.feel,
    "worth": balance.worth,
    "league": balance.league,
    "cost": balance.cost,
    "armoury": armoury.values,
    "warband": warband.main,
    "rulings": balance.rulings,
    "check": balance.claims,
    "tune": balance.claims,
    "diff": balance.diff,
}
_OF_TABLES: Mapping[tuple[str, str | None], Callable[[Answer], Axes]] = {
    ("choices", "policy"): choices.policy,
    ("choices", "wounds"): choices.policy,
    ("armoury", "situations"): armoury.situations,
    ("armoury", "ranges"): armoury.ranges,
    ("armoury", "stats"): armoury.stats,
    ("armoury", "budgets"): armoury.budgets,
    ("armoury", "matchups"): armoury.matchups,
    ("warband", "sizes"): warband.sizes,
    ("warband", "old_sizes"): warband.sizes,
    ("warband", "prices"): warband.prices,
    ("warband", "gangs"): warband.gangs,
}
"""By the kind of answer and the table's name. Any other table shares its answer's chart."""


def chart(answer: object, table: str | None = None) -> Axes:
    if isinstance(answer, Odds):
        return fights.odds(answer) if table is None else chart(answer.tables[table])
    if not isinstance(answer, Answer) or answer.kind not in _CHARTS:
        raise InputError(f"chart draws what duel, brawl, {', '.join(_CHARTS)} return; for a grid, use heatmaps")
    if table is not None and table not in answer.tables:
        raise unknown("table", table, answer.tables)
    return _OF_TABLES.get((answer.kind, table), _CHARTS[answer.kind])(answer)
