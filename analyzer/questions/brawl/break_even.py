"""What would make an idle action worth its AP: the nearest AP, and the nearest handicap, at which a ban would cost A.

The setting changes for both sides, as a change to the rules would. So a cheaper action need not be worth more to A, and
the search walks down from the present value rather than trusting the two ends.

That takes many games for a handicap. So it is first found in the *small game*, which lacks the other idle attacks,
and then confirmed in the whole game, at that value and the next. Only if that fails is the whole game searched.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from analyzer.errors import InputError
from analyzer.games.brawl import model
from analyzer.games.brawl.rules import Fight
from analyzer.questions.brawl.bouts import WORTHLESS, Bouts, loss, twins
from analyzer.questions.search import Search

_HANDICAP_STRIDE = 10


@dataclass(frozen=True)
class BreakEven:
    """How low one setting of an idle action must be for the action to be worth its AP."""

    action: str
    field: Literal["ap", "handicap"]
    current: int
    value: int | None = None
    """It is None if no value is low enough, or if the search came to a game that is too big."""
    loss: float = math.nan
    """What a ban costs A at that value."""
    too_big_at: int | None = None

    @property
    def path(self) -> str:
        return f"actions.{self.action}.{self.field}"


@dataclass
class _Lowering:
    """The search for one break-even. Its steps go down from `top`, which is known not to be low enough."""

    found: BreakEven
    """So far."""
    other_idle_attacks: Sequence[str]
    top: int
    search: Search

    @property
    def done(self) -> bool:
        return self.found.too_big_at is not None or self.search.done

    @property
    def next_value(self) -> int:
        return self.top - self.search.next_steps

    def learn(self, cost_of_ban: float) -> None:
        """Take in what a ban costs at `next_value`, which is NaN if that game is too big."""
        if math.isnan(cost_of_ban):
            self.found = replace(self.found, value=None, loss=math.nan, too_big_at=self.next_value)
            return
        if cost_of_ban >= WORTHLESS:
            self.found = replace(self.found, value=self.next_value, loss=cost_of_ban)
        self.search.learn(has_changed=cost_of_ban >= WORTHLESS)

    def settle(self, value: int, cost_of_ban: float) -> None:
        """End the search at a value that is known to be the break-even."""
        self.found = replace(self.found, value=value, loss=cost_of_ban)
        self.search = replace(self.search, unchanged_at=self.top - value - 1, changed_at=self.top - value)


class _Trial(NamedTuple):
    lowering: _Lowering
    value: int


def _handicaps_that_matter(fight: Fight, action: str) -> tuple[int, int]:
    """Return the handicap at which A can never pass the action's test, and the one at which both always do."""
    skills = []
    for side, foe in ((fight.a, fight.b), (fight.b, fight.a)):
        if technique := side.techniques.get(action):
            skills.append(technique.skill + (side.grip - foe.grip if technique.grips else 0))
    never, always = skills[0], min(skills) - 100
    skill_can_be_halved = fight.a.techniques[action].head or fight.terms.rules.headlock_halves == "all"
    if skill_can_be_halved:
        never, always = max(never, 2 * never), min(always, 2 * always)
    return never, max(always, model.HANDICAP.low)


def _lowerings(fight: Fight, action: str, idle: Sequence[str]) -> Iterator[_Lowering]:
    """Yield the search for the action's AP and, if it has one, for its handicap."""
    others = [other for other in idle if other not in (*twins(fight, action), *model.NO_ATTACKS)]
    ap, handicap = fight.terms.gear[action].ap, fight.terms.gear[action].handicap
    may_take = action in fight.a.techniques

    top = min(ap, fight.a.ap + 1)
    steps = top - 1 if may_take else 0
    yield _Lowering(BreakEven(action, "ap", ap), others, top, Search(steps, grows=False))

    if "handicap" in model.action_settings(action):
        top, steps = handicap, 0
        if may_take and ap <= fight.a.ap:
            never, always = _handicaps_that_matter(fight, action)
            top = min(handicap, never)
            steps = max(top - always, 0)
        search = Search(steps, _HANDICAP_STRIDE, grows=False)
        yield _Lowering(BreakEven(action, "handicap", handicap), others, top, search)


def _settings(fight: Fight, trial: _Trial, small_for: str) -> dict[str, object]:
    """Return the settings of a trial. The sides in `small_for`, such as "ab", lack the other idle attacks."""
    settings: dict[str, object] = {trial.lowering.found.path: trial.value}
    for name, side in (("a", fight.a), ("b", fight.b)):
        if name in small_for:
            settings[f"{name}.banned"] = [*side.banned, *trial.lowering.other_idle_attacks]
    return settings


def _free(bouts: Bouts, trial: _Trial, small_for: str = "") -> Fight:
    """Return the trial's game in which A is free to take the action."""
    return bouts.fight(settings=_settings(bouts.fight(), trial, small_for))


def _banned(bouts: Bouts, trial: _Trial, small_for: str = "") -> Fight:
    return bouts.without(trial.lowering.found.action, _settings(bouts.fight(), trial, small_for))


def _leads(bouts: Bouts, fights: Sequence[Fight]) -> list[float]:
    """Return A's lead in each fight, or NaN where it is too big."""
    try:
        return bouts.leads(fights)
    except InputError:  # A very cheap action makes for very many situations. Find which fights that is.
        if len(fights) == 1:
            return [math.nan]
        return [_leads(bouts, [fight])[0] for fight in fights]


def _losses(bouts: Bouts, free: Sequence[Fight], banned: Sequence[Fight]) -> list[float]:
    leads = _leads(bouts, [*free, *banned])
    return list(map(loss, leads[: len(free)], leads[len(free) :]))


def _gains_on_today(bouts: Bouts, fights: Sequence[Fight]) -> list[float]:
    """Return how much more A scores in each of these than under the present settings."""
    (lead_today,) = bouts.leads([bouts.fight()])
    return [loss(lead, lead_today) for lead in _leads(bouts, fights)]


def _costs_of_bans(bouts: Bouts, trials: Sequence[_Trial]) -> list[float]:
    """Return what a ban costs A in each trial, or NaN where a game is too big."""
    return _losses(bouts, [_free(bouts, trial) for trial in trials], [_banned(bouts, trial) for trial in trials])


def _costs_in_the_small_game(bouts: Bouts, trials: Sequence[_Trial]) -> list[float]:
    """Return a guess at each cost.

    If a value leaves A's lead just as it is today, nobody is taken to use the action, and so the ban needs no solving.
    That says nothing of an even fight, in which both would gain the same by it.
    """
    free = [_free(bouts, trial, small_for="ab") for trial in trials]
    somebody_leads = bouts.outcome(bouts.fight()).somebody_leads
    banned = []
    for trial, fight, gain in zip(trials, free, _gains_on_today(bouts, free), strict=True):
        is_unused = somebody_leads and gain == 0
        banned.append(fight if is_unused else _banned(bouts, trial, small_for="ab"))
    return _losses(bouts, free, banned)


def _costs_or_bounds(bouts: Bouts, trials: Sequence[_Trial]) -> list[float]:
    """Return the costs in the whole game, except that one which is too low to matter may be an upper bound.

    Taking actions from B can only raise A's lead, and taking them from A can only lower it. So two smaller games give
    that bound. It does not hold under a round limit, which best play ignores, and saves nothing between mirror images.
    """
    fight = bouts.fight()
    if fight.terms.max_rounds or bouts.is_even(fight):
        return _costs_of_bans(bouts, trials)
    free = [_free(bouts, trial, small_for="b") for trial in trials]
    costs = _gains_on_today(bouts, free)
    # Where the first of the two games already shows a gain, the bound would hardly be low enough.
    hopeful = [number for number, gain in enumerate(costs) if gain < WORTHLESS]
    banned = [_banned(bouts, trials[number], small_for="a") for number in hopeful]
    for number, bound in zip(hopeful, _losses(bouts, [free[number] for number in hopeful], banned), strict=True):
        costs[number] = bound

    may_matter = [number for number, bound in enumerate(costs) if math.isnan(bound) or bound >= WORTHLESS]
    exact_costs = _costs_of_bans(bouts, [trials[number] for number in may_matter])
    for number, cost in zip(may_matter, exact_costs, strict=True):
        costs[number] = cost
    return costs


def _finish(
    bouts: Bouts, lowerings: Sequence[_Lowering], costs_of: Callable[[Bouts, Sequence[_Trial]], list[float]]
) -> None:
    while trials := [_Trial(lowering, lowering.next_value) for lowering in lowerings if not lowering.done]:
        for trial, cost_of_ban in zip(trials, costs_of(bouts, trials), strict=True):
            trial.lowering.learn(cost_of_ban)


def _guess_and_confirm(bouts: Bouts, lowerings: Sequence[_Lowering]) -> None:
    """Settle each of these searches whose result in the small game is also a break-even of the whole one."""
    copies = [replace(lowering, search=replace(lowering.search)) for lowering in lowerings]
    _finish(bouts, copies, _costs_in_the_small_game)
    guesses = []
    for lowering, copy in zip(lowerings, copies, strict=True):
        if copy.found.value is not None:
            guesses.append(_Trial(lowering, copy.found.value))

    costs_one_higher = _costs_or_bounds(bouts, [_Trial(lowering, value + 1) for lowering, value in guesses])
    guesses = [guess for guess, cost in zip(guesses, costs_one_higher, strict=True) if cost < WORTHLESS]
    for guess, cost_of_ban in zip(guesses, _costs_of_bans(bouts, guesses), strict=True):
        if cost_of_ban >= WORTHLESS:
            guess.lowering.settle(guess.value, cost_of_ban)


def break_evens(bouts: Bouts, idle: Sequence[str]) -> list[BreakEven]:
    fight = bouts.fight()
    lowerings = [lowering for action in idle for lowering in _lowerings(fight, action, idle)]
    _guess_and_confirm(bouts, [lowering for lowering in lowerings if lowering.found.field == "handicap"])
    _finish(bouts, lowerings, _costs_or_bounds)
    return [lowering.found for lowering in lowerings]
