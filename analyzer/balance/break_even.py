"""What would make an idle action worth its AP: the nearest AP, and the nearest handicap, at which a ban would cost A.

The setting changes for both sides, as a change to the rules would. So a cheaper action need not be worth more to A, and
the search walks outward from the present value rather than trusting the two ends.

That takes many games for a handicap. So it is first found in the *small game*, which lacks the other idle attacks,
and then confirmed in the whole game, at that value and the next. Only if that fails is the whole game searched.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.balance.bouts import WORTHLESS, Bouts, loss, twins
from analyzer.errors import InputError
from analyzer.games.brawl import model
from analyzer.games.brawl.rules import Fight
from analyzer.wording.formats import declared

_HANDICAP_STRIDE = 10
_MOST_TOLD = 3


@dataclass
class _Search:
    """Down from `current` in strides, and then by halves within the first stride that is enough."""

    action: str
    others: Sequence[str]
    """The other idle attacks."""
    field: str
    current: int
    short: int
    """The lowest value that is known to fall short."""
    lowest: int
    """Nothing changes below this."""
    stride: int
    enough: int | None = None
    loss: float = np.nan
    """What a ban costs at `enough`."""
    too_big: bool = False

    @property
    def path(self) -> str:
        return f"actions.{self.action}.{self.field}"

    @property
    def done(self) -> bool:
        return self.too_big or (self.short <= self.lowest if self.enough is None else self.short == self.enough + 1)

    @property
    def most_strides(self) -> int:
        return max(math.ceil((self.short - self.lowest) / self.stride), 0)

    @property
    def next_value(self) -> int:
        return max(self.short - self.stride, self.lowest) if self.enough is None else (self.short + self.enough) // 2

    def learn(self, cost_of_ban: float) -> None:
        if np.isnan(cost_of_ban):
            self.too_big = True
        elif cost_of_ban >= WORTHLESS:
            self.enough, self.loss = self.next_value, cost_of_ban
        else:
            self.short = self.next_value


def _handicaps(fight: Fight, action: str) -> tuple[int, int]:
    """The handicaps between which the action's test matters: from where A can never pass, to where both always do."""
    skills = []
    for side, foe in ((fight.a, fight.b), (fight.b, fight.a)):
        if technique := side.techniques.get(action):
            skills.append(technique.skill + (side.grip - foe.grip if technique.grips else 0))
    never, always = skills[0], min(skills) - 100
    if fight.a.techniques[action].head or fight.terms.rules.headlock_halves == "all":
        never, always = max(never, 2 * never), min(always, 2 * always)
    return never, max(always, model.HANDICAP.low)


def _searches(fight: Fight, action: str, idle: Sequence[str]) -> Iterator[_Search]:
    others = [other for other in idle if other not in (*twins(fight, action), *model.NO_ATTACKS)]
    ap, handicap = fight.terms.gear[action].ap, fight.terms.gear[action].handicap
    may_take = action in fight.a.techniques
    yield _Search(action, others, "ap", ap, short=min(ap, fight.a.ap + 1), lowest=1 if may_take else ap, stride=1)
    if "handicap" in model.action_settings(action):
        never, always = _handicaps(fight, action) if may_take and ap <= fight.a.ap else (handicap, handicap)
        yield _Search(
            action, others, "handicap", handicap, min(handicap, never), lowest=always, stride=_HANDICAP_STRIDE
        )


_Trial = tuple[_Search, int]
"""A search, and a value of its setting."""
_Costs = Callable[[Bouts, Sequence[_Trial]], list[float]]


def _costs_of_bans(bouts: Bouts, trials: Sequence[_Trial], if_free: str = "", if_banned: str = "") -> list[float]:
    """NaN where a game is too big. They are solved together, so that every core has work.

    `if_free` and `if_banned` name the sides that lack the other idle attacks, in the game with the action and in the
    game without it.
    """
    fight, free, banned = bouts.fight(), [], []
    for search, value in trials:
        bans = {"a": [*fight.a.banned, *search.others], "b": [*fight.b.banned, *search.others]}
        free.append(bouts.fight(settings={search.path: value} | {f"{side}.banned": bans[side] for side in if_free}))
        settings = {search.path: value} | {f"{side}.banned": bans[side] for side in if_banned}
        banned.append(bouts.without(search.action, settings))
    try:
        return list(loss(*np.split(bouts.leads([*free, *banned]), 2)))
    except InputError:  # A very cheap action makes for very many situations.
        if len(trials) == 1:
            return [np.nan]
        return [_costs_of_bans(bouts, [trial], if_free, if_banned)[0] for trial in trials]


def _costs_or_bounds(bouts: Bouts, trials: Sequence[_Trial]) -> list[float]:
    """Those of the whole game, except that one which is too low to matter may be an upper bound.

    Taking actions from B can only raise A's lead, and taking them from A can only lower it. So two smaller games give
    that bound. It does not hold under a round limit, which best play ignores, and saves nothing between mirror images.
    """
    costs, fight = np.full(len(trials), np.nan), bouts.fight()
    if not fight.terms.max_rounds and not bouts.is_even(fight):
        costs[:] = _costs_of_bans(bouts, trials, if_free="b", if_banned="a")
    may_matter = ~(costs < WORTHLESS)
    costs[may_matter] = _costs_of_bans(bouts, list(compress(trials, may_matter)))
    return list(costs)


def _finish(bouts: Bouts, searches: Sequence[_Search], costs: _Costs) -> None:
    while trials := [(search, search.next_value) for search in searches if not search.done]:
        for (search, _), cost_of_ban in zip(trials, costs(bouts, trials), strict=True):
            search.learn(cost_of_ban)


def _guess_and_confirm(bouts: Bouts, searches: Sequence[_Search]) -> None:
    """Finish each of these searches whose result in the small game is also a break-even of the whole one."""
    guesses = [replace(search) for search in searches]
    _finish(bouts, guesses, partial(_costs_of_bans, if_free="ab", if_banned="ab"))
    trials = [
        (search, guess.enough) for search, guess in zip(searches, guesses, strict=True) if guess.enough is not None
    ]
    one_more = _costs_or_bounds(bouts, [(search, value + 1) for search, value in trials])
    trials = [trial for trial, cost_of_ban in zip(trials, one_more, strict=True) if cost_of_ban < WORTHLESS]
    for (search, value), cost_of_ban in zip(trials, _costs_of_bans(bouts, trials), strict=True):
        if cost_of_ban >= WORTHLESS:
            search.enough, search.short, search.loss = value, value + 1, cost_of_ban


def _row(search: _Search) -> tuple[Any, ...]:
    if search.too_big:
        value, cost_of_ban, why = None, np.nan, f"at {search.next_value} the game is too big to solve"
    elif search.enough is None:
        value, cost_of_ban, why = None, np.nan, f"no {'AP' if search.field == 'ap' else 'handicap'} is low enough"
    else:
        value, cost_of_ban, why = search.enough, search.loss, ""
    return search.action, search.path, value, search.current, cost_of_ban, why


def _clause(action: str, searches: Sequence[_Search]) -> str:
    ways = [
        f"{search.enough} AP" if search.field == "ap" else f"a handicap of {search.enough}"
        for search in searches
        if search.enough is not None and not search.too_big
    ]
    if ways:
        return f"{action} at {' or '.join(ways)}"
    if any(search.too_big for search in searches):
        return f"{action} at no value that could be solved"
    return f"{action} at no AP or handicap"


def break_even(bouts: Bouts, idle: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """The table, and a sentence, which is empty if no action is idle."""
    fight = bouts.fight()
    searches = {action: list(_searches(fight, action, idle)) for action in idle}
    every = [search for pair in searches.values() for search in pair]
    _guess_and_confirm(bouts, [search for search in every if search.field == "handicap"])
    _finish(bouts, every, _costs_or_bounds)

    table = pd.DataFrame(map(_row, every), columns=["action", "setting", "value", "current", "loss", "why"])
    table = declared(table.astype({"value": "Int64", "current": int, "loss": float}), losses=["loss"])
    if not idle:
        return table, ""
    clauses = [_clause(action, pair) for action, pair in list(searches.items())[:_MOST_TOLD]]
    if len(idle) > _MOST_TOLD:
        clauses.append(f"the table of break-evens has {words.count(len(idle) - _MOST_TOLD, 'more action')}")
    return table, f"What would make an idle action worth its AP: {'; '.join(clauses)}."
