"""What would make an idle action worth its AP: the nearest AP, and the nearest handicap, at which a ban would cost A.

The setting changes for both sides, as a change to the rules would. So a cheaper action need not be worth more to A, and
the search walks outward from the present value rather than trusting the two ends.

That takes many games for a handicap. So it is first found in the much smaller game that lacks the other idle attacks,
and then confirmed in the whole game, at that value and the next. Only if that fails is the whole game searched.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.balance.bouts import WORTHLESS, Bouts, loss, twins
from analyzer.errors import InputError
from analyzer.games.brawl import model
from analyzer.games.brawl.rules import Fight
from analyzer.present.formats import declared

_HANDICAP_STRIDE = 10
_USUAL_VALUES = 3
"""How many values a search tries in the whole game, as a rule."""
_MOST_TOLD = 3


@dataclass
class _Search:
    """Down from `current` in strides, and then by halves within the first stride that is enough."""

    action: str
    field: str
    current: int
    short: int
    """The lowest value that is known to fall short."""
    lowest: int
    """Nothing changes below this."""
    stride: int
    bans: Mapping[str, Any] | None = None
    """The settings that make it a smaller game."""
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
        if cost_of_ban >= WORTHLESS:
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


def _searches(fight: Fight, action: str) -> Iterator[_Search]:
    ap, handicap = fight.terms.gear[action].ap, fight.terms.gear[action].handicap
    may_take = action in fight.a.techniques
    yield _Search(action, "ap", ap, short=min(ap, fight.a.ap + 1), lowest=1 if may_take else ap, stride=1)
    if "handicap" in model.action_settings(action):
        never, always = _handicaps(fight, action) if may_take and ap <= fight.a.ap else (handicap, handicap)
        yield _Search(action, "handicap", handicap, short=min(handicap, never), lowest=always, stride=_HANDICAP_STRIDE)


def _advance(bouts: Bouts, searches: Sequence[_Search]) -> None:
    """One step of each. They are solved together, so that every core has work."""
    changes = [{search.path: search.next_value, **(search.bans or {})} for search in searches]
    free = [bouts.fight(settings=change) for change in changes]
    banned = [bouts.without(search.action, change) for search, change in zip(searches, changes, strict=True)]
    try:
        par, leads = np.split(bouts.leads([*free, *banned]), 2)
    except InputError:  # A very cheap action makes for very many situations.
        if len(searches) == 1:
            searches[0].too_big = True
        else:
            for search in searches:
                _advance(bouts, [search])
        return
    for search, cost_of_ban in zip(searches, loss(par, leads).tolist(), strict=True):
        search.learn(cost_of_ban)


def _finish(bouts: Bouts, searches: Sequence[_Search]) -> None:
    while going := [search for search in searches if not search.done]:
        _advance(bouts, going)


def _guess_and_confirm(bouts: Bouts, searches: Sequence[_Search], idle: Sequence[str]) -> None:
    """Finish each of these searches whose result in a smaller game is also a break-even of the whole one."""
    fight, guesses = bouts.fight(), []
    for search in searches:
        others = [action for action in idle if action not in (*twins(fight, search.action), *model.NO_ATTACKS)]
        bans = {"a.banned": [*fight.a.banned, *others], "b.banned": [*fight.b.banned, *others]}
        guesses.append(replace(search, bans=bans))
    _finish(bouts, guesses)

    checks = [
        (search, replace(search, short=min(guess.enough + 2, search.short), lowest=guess.enough, stride=1))
        for search, guess in zip(searches, guesses, strict=True)
        if guess.enough is not None
    ]
    _finish(bouts, [check for _, check in checks])
    for search, check in checks:
        if check.enough == check.lowest:
            search.enough, search.short, search.loss = check.enough, check.short, check.loss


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
    searches = {action: list(_searches(fight, action)) for action in idle}
    every = [search for pair in searches.values() for search in pair]
    bouts.announce(2 * sum(min(search.most_strides, _USUAL_VALUES) for search in every))
    _guess_and_confirm(bouts, [search for search in every if search.field == "handicap"], idle)
    _finish(bouts, every)

    table = pd.DataFrame(map(_row, every), columns=["action", "setting", "value", "current", "loss", "why"])
    table = declared(table.astype({"value": "Int64", "current": int, "loss": float}), losses=["loss"])
    if not idle:
        return table, ""
    clauses = [_clause(action, pair) for action, pair in list(searches.items())[:_MOST_TOLD]]
    if len(idle) > _MOST_TOLD:
        clauses.append(f"the table of break-evens has {words.count(len(idle) - _MOST_TOLD, 'more action')}")
    return table, f"What would make an idle action worth its AP: {'; '.join(clauses)}."
