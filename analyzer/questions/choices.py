"""Whether the choices in a designer's steps matter: what A loses without each option, and what best play does.

A *pick* is one option of a choice, taken out of the range from `low` to `high` that was on offer. `picks` has, for
each, the times in a fight that A makes it under best play. An option is *dead* if A loses nothing by never taking
it, and *automatic* if he loses nothing by always taking it.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import RulesFail
from analyzer.games.duel.choices import whole_fight
from analyzer.mechanics.protocol import Mechanic
from analyzer.mechanics.steps.choices.plans import Pick
from analyzer.mechanics.steps.choices.situations import Situation, WoundsCell
from analyzer.mechanics.steps.choices.whole_fight import Option, Restriction, WholeFight
from analyzer.model.matchups import AnyMatchup
from analyzer.questions.brawl.bouts import WORTHLESS
from analyzer.settings.catalogue import choices_in
from analyzer.study.runner import Runner, Unit
from analyzer.study.sweep import Sweep

DECIDED = 0.01
"""A fight is as good as decided if either side's score is under this."""
_NEVER, _SELDOM = 0.001, 0.05
"""Times in a fight. What is offered less often than the first is not measured. For the second, see `_is_free`."""
_MOST_SITUATIONS = 6
_CERTAIN = 1 - 1e-9


class NotMeasured(Enum):
    """Why nothing can be said of a choice."""

    ONLY_B = auto()
    NEVER_OFFERED = auto()
    """No play at all comes to it."""
    ONE_OPTION = auto()
    OFF_THE_PATH = auto()
    """Best play comes to it hardly ever, or never."""
    DECIDED = auto()


@dataclass(frozen=True)
class OptionWorth:
    option: Option
    used: float
    """Its share of the times that A makes the choice under best play. It is NaN if he never does."""
    banned: float
    always: float
    """A's score if he may never take it, and if he must. Either is NaN if that game has no best play."""
    is_measured: bool
    is_dead: bool
    """Whether a ban costs A nothing, even together with the other dead options."""
    is_automatic: bool
    is_in_reserve: bool
    """Whether he needs it though he never takes it, as B would play otherwise if he lacked it."""


@dataclass(frozen=True)
class ChoiceWorth:
    name: str
    is_yes_or_no: bool
    times: float
    """How often in a fight A makes it under best play."""
    options: Sequence[OptionWorth]
    """Those that any play could offer him."""
    not_measured: NotMeasured | None
    is_no_real_choice: bool
    """Whether an automatic option is on offer every time."""
    situations: Sequence[Situation]
    """The most common under best play."""
    by_wounds: Sequence[WoundsCell]

    @property
    def makes_no_difference(self) -> bool:
        """Say whether A scores the same whichever option he always takes."""
        return self.is_no_real_choice and all(one.is_automatic for one in self.options)


@dataclass(frozen=True)
class Choices:
    a: str
    b: str
    score: float
    """A's under best play: his chance of victory, plus half the chance that nobody wins."""
    at_random: float
    """His score if he takes each option on offer with the same chance, and B plays best."""
    nobody_wins: bool
    choices: Sequence[ChoiceWorth]
    stand_ins: Sequence[Sequence[Option]]
    """Sets of options of which A can do without any one, but not without all."""

    @property
    def options(self) -> list[OptionWorth]:
        return [one for choice in self.choices for one in choice.options]


def _solve(mechanic: Mechanic, matchup: AnyMatchup, restriction: Restriction) -> NDArray[np.float64]:
    fight = whole_fight(mechanic, matchup)
    try:
        return np.array([fight.score_under(restriction)])
    except RulesFail:  # This game has no best play, which takes nothing from the others.
        return np.array([math.nan])


class _Scores:
    """A's score under any restriction. Each game is solved once, however many restrictions come to it."""

    def __init__(self, sweep: Sweep, mechanic: Mechanic, runner: Runner) -> None:
        self._mechanic, self._matchup, self._runner = mechanic, sweep.first_matchup, runner
        self._identity = sweep.book.game.engine.identity(self._matchup)
        self.fight: WholeFight = whole_fight(mechanic, self._matchup)
        self._found: dict[object, float] = {}

    def _game(self, restriction: Restriction) -> object:
        return restriction.at_random, self.fight.plans_ruled_out(restriction)

    def solve(self, restrictions: Iterable[Restriction]) -> None:
        units: list[Unit[object, np.float64]] = []
        for restriction in restrictions:
            game = self._game(restriction)
            if game in self._found:
                continue
            self._found[game] = self.fight.score
            if not self.fight.keeps_best_play(restriction):
                work = partial(_solve, self._mechanic, self._matchup, restriction)
                units.append(Unit(game, f"restricted {restriction} {self._identity}", 1, work))

        def take(game: object, result: NDArray[np.float64]) -> None:
            self._found[game] = float(np.minimum(result[0], self.fight.score))  # Only rounding could make it more.

        if units:
            self._runner.run("Trying each option", units, take, size=len(units))

    def of(self, restriction: Restriction) -> float:
        self.solve([restriction])
        return self._found[self._game(restriction)]

    def cost_of_banning(self, options: Iterable[Option]) -> float:
        return self.fight.score - self.of(Restriction(banned=tuple(sorted(options))))


def _is_free(cost: float, times_offered: float) -> bool:
    """Say whether a restriction costs A nothing.

    An option that is seldom offered cannot cost much, however good it is. So it is judged by the fights that offer it.
    """
    if times_offered < _SELDOM:
        return cost / times_offered < WORTHLESS
    return cost < WORTHLESS


def _times_with_a_say(picks: Mapping[Pick, float]) -> float:
    """Return how often in a fight A makes one of these picks while there is another option."""
    return sum(times for pick, times in picks.items() if pick.low < pick.high)


def _why_not_measured(name: str, picks: Mapping[Pick, float], fight: WholeFight) -> NotMeasured | None:
    if not picks:
        return NotMeasured.ONLY_B if name in fight.choices_of_b() else NotMeasured.NEVER_OFFERED
    if all(pick.low == pick.high for pick in picks):
        return NotMeasured.ONE_OPTION
    if not DECIDED <= fight.score <= 1 - DECIDED:
        return NotMeasured.DECIDED
    if _times_with_a_say(picks) < _NEVER:
        return NotMeasured.OFF_THE_PATH
    return None


def _option_worth(option: Option, picks: Mapping[Pick, float], scores: _Scores, *, can_measure: bool) -> OptionWorth:
    """Return what one option is worth by itself. `picks` are those of its choice."""
    banned, always = scores.of(Restriction(banned=(option,))), scores.of(Restriction(always=option))
    ban_cost, always_cost = scores.fight.score - banned, scores.fight.score - always
    made = sum(picks.values())
    taken = sum(times for pick, times in picks.items() if pick.option == option.number)
    offered = _times_with_a_say({pick: times for pick, times in picks.items() if option.number in pick.offered})

    can_judge = can_measure and offered >= _NEVER
    is_dead = can_judge and _is_free(ban_cost, offered)
    is_automatic = can_judge and _is_free(always_cost, offered)
    is_needed = ban_cost >= WORTHLESS
    return OptionWorth(
        option,
        used=taken / made if made else math.nan,
        banned=banned,
        always=always,
        is_measured=is_dead or is_automatic or (can_judge and is_needed),
        is_dead=is_dead,
        is_automatic=is_automatic,
        is_in_reserve=is_needed and taken == 0,
    )


def _choice_worth(name: str, picks: Mapping[Pick, float], scores: _Scores) -> ChoiceWorth:
    """Return what one choice is worth, with each of its options judged by itself."""
    not_measured, times = _why_not_measured(name, picks, scores.fight), sum(picks.values())
    numbers = sorted({pick.option for pick in picks})
    options = [_option_worth(Option(name, number), picks, scores, can_measure=not not_measured) for number in numbers]
    offers = {pick.offered for pick in picks if pick.low < pick.high}
    automatic = [one.option.number for one in options if one.is_automatic]
    situations = scores.fight.situations(name) if times else None
    return ChoiceWorth(
        name,
        is_yes_or_no=all(pick.is_yes_or_no for pick in picks),
        times=times,
        options=options,
        not_measured=not_measured,
        is_no_real_choice=any(all(number in offer for offer in offers) for number in automatic),
        situations=situations.most_common(_MOST_SITUATIONS) if situations else [],
        by_wounds=situations.by_wounds() if situations else [],
    )


def _joined_where_they_overlap(sets: Iterable[set[Option]]) -> list[set[Option]]:
    joined: list[set[Option]] = []
    for new in sets:
        overlapping = [earlier for earlier in joined if earlier & new]
        apart = [earlier for earlier in joined if not earlier & new]
        joined = [*apart, new.union(*overlapping)]
    return joined


def _stand_ins(dead_alone: Sequence[OptionWorth], picks: Mapping[Pick, float], scores: _Scores) -> list[list[Option]]:
    """Return the sets of options that are each dead only because another of the set is there.

    The options are banned one after another, the least used first. One that A then cannot do without is kept, and it
    stands in for each banned one that could be kept in its place.
    """
    common_offers = {
        frozenset(Option(pick.choice, number) for number in pick.offered)
        for pick, times in picks.items()
        if pick.low < pick.high and times >= _NEVER
    }

    def can_go_together(options: set[Option]) -> bool:
        """Return whether A loses no more without all of these than the sum of what he loses without each."""
        if any(offer <= options for offer in common_offers):  # It would leave him nothing to pick there.
            return False
        one_by_one = sum(scores.cost_of_banning([option]) for option in options)
        return scores.cost_of_banning(options) < one_by_one + WORTHLESS

    banned: set[Option] = set()
    kept = []
    for one in sorted(dead_alone, key=lambda one: one.used):
        if can_go_together(banned | {one.option}):
            banned.add(one.option)
        else:
            kept.append(one.option)

    with_stand_ins = [
        {option, *(other for other in banned if can_go_together(banned - {other} | {option}))} for option in kept
    ]
    return [sorted(options) for options in _joined_where_they_overlap(with_stand_ins) if len(options) > 1]


def _beside_the_others(choice: ChoiceWorth, stand_ins: Sequence[Sequence[Option]]) -> ChoiceWorth:
    """Take back what was true of each option only by itself.

    One that has a stand-in is not dead. And a choice that can be left to another choice is still a real one.
    """
    own_sets = [options for options in stand_ins if any(option.choice == choice.name for option in options)]
    leans_on_another = any(option.choice != choice.name for options in own_sets for option in options)
    options = [
        replace(
            one,
            is_dead=one.is_dead and not any(one.option in options for options in own_sets),
            is_automatic=one.is_automatic and not leans_on_another,
        )
        for one in choice.options
    ]
    return replace(choice, options=options, is_no_real_choice=choice.is_no_real_choice and not leans_on_another)


def _choices(sweep: Sweep, names: Sequence[str], scores: _Scores) -> Choices:
    """Return what each of the named choices is worth to A, by what he loses when his options are restricted."""
    picks = scores.fight.picks()  # How often he takes each option in best play, by what he was offered.
    options = sorted({Option(pick.choice, pick.option) for pick in picks})

    # 1. Solve the fight under every restriction at once, so that the workers can share them. `scores` keeps them.
    at_random = Restriction(at_random=True)
    never = [Restriction(banned=(option,)) for option in options]
    always = [Restriction(always=option) for option in options]
    scores.solve([at_random, *never, *always])

    # 2. Judge each option by itself. It is dead if he loses nothing without it.
    each_alone = []
    for name in names:
        its_picks = {pick: times for pick, times in picks.items() if pick.choice == name}
        each_alone.append(_choice_worth(name, its_picks, scores))

    # 3. Two options that do the same job each look dead, though he needs one of them. They stand in for each other.
    dead_alone = [one for choice in each_alone for one in choice.options if one.is_dead]
    stand_ins = _stand_ins(dead_alone, picks, scores)
    return Choices(
        a=sweep.a.name,
        b=sweep.b.name,
        score=scores.fight.score,
        at_random=scores.of(at_random),
        nobody_wins=1 - scores.fight.somebody_wins > _CERTAIN,
        choices=[_beside_the_others(choice, stand_ins) for choice in each_alone],
        stand_ins=stand_ins,
    )


def choices(sweep: Sweep, runner: Runner) -> Choices:
    """Return what A's choices are worth in one duel. Its game must have some, as `catalogue.choices_in` tells."""
    mechanic = sweep.book.game.mechanic
    assert mechanic
    try:
        return _choices(sweep, choices_in(sweep.book), _Scores(sweep, mechanic, runner))
    finally:
        whole_fight.cache_clear()  # A large game's graph takes hundreds of megabytes.
