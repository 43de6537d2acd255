"""How a brawl is best fought: plans against each other and against best play, and what each action is worth."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from analyzer.errors import warn
from analyzer.games.brawl import advice, fitting, plans
from analyzer.games.brawl.combatant import BrawlTerms, Combatant, has_kit_for
from analyzer.games.brawl.model import KIT, NO_ATTACKS, names_in
from analyzer.games.brawl.plans import BEST, STOCK_PLANS, Entry
from analyzer.games.brawl.rules import Fight
from analyzer.model.matchups import Batch
from analyzer.questions.brawl.bouts import WORTHLESS, Bouts, Outcome, loss, twins
from analyzer.questions.brawl.break_even import BreakEven, break_evens
from analyzer.questions.no_winner import NoWinner, both_standing
from analyzer.settings import paths
from analyzer.study import finding
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

_MOST_ROSTER_PLANS = 6
_MOST_WARNINGS = 5
_CERTAIN = 1 - 1e-9


@dataclass(frozen=True)
class PlanLoss:
    """How a plan of A's does against best play, and what it gives up by not being best play itself."""

    plan: str
    a_victory: float
    loss: float


@dataclass(frozen=True)
class Ban:
    """How best play does without one of A's actions."""

    action: str
    a_victory: float
    loss: float
    used: float
    """The action's share of those that best play takes."""


@dataclass(frozen=True)
class Omission:
    """How a plan does against best play without one of its entries, and what it gives up by that."""

    entry: Entry
    a_victory: float
    loss: float


@dataclass(frozen=True)
class Tactics:
    a: str
    b: str
    outcomes: Mapping[tuple[str, str], Outcome]
    """By A's plan and B's."""
    losses: Sequence[PlanLoss]
    """The plan that loses least comes first."""
    bans: Sequence[Ban]
    """The ban that costs most comes first."""
    short_plan: PlanLoss
    """The priority list that is nearest to best play, of those that were tried."""
    twins: Sequence[Sequence[str]]
    """The sets of strikes that differ only in name."""
    max_rounds: int | None
    break_evens: Sequence[BreakEven] | None
    """They are None unless they were asked for."""

    @property
    def best_play(self) -> Outcome:
        return self.outcomes[BEST, BEST]

    @property
    def nobody_wins(self) -> NoWinner | None:
        """Return why best play on both sides has no winner, if that is so."""
        return both_standing(self.max_rounds) if self.best_play.undecided > _CERTAIN else None

    @property
    def strongest(self) -> PlanLoss:
        """Return the fixed plan that gives up least."""
        return next(one for one in self.losses if one.plan != BEST)

    @property
    def idle(self) -> list[str]:
        return _idle(self.bans)


def _idle(bans: Sequence[Ban]) -> list[str]:
    """Return the actions that are never worth their AP."""
    return [ban.action for ban in bans if ban.loss < WORTHLESS]


def _can_follow(side: Combatant, plan: str, terms: BrawlTerms) -> bool:
    """Return whether he has the kit for every entry. A misspelt one is refused later, with the rest of the plan."""
    actions = (terms.gear.get(entry.action) for entry in plans.parse(plan) or ())
    return all(action is None or has_kit_for(action, side.has) for action in actions)


def _own_plans(sweep: Sweep) -> list[str]:
    """Return the plans of A and of B, and those that come with their kit."""
    kit, found = sweep.book.terms.gear_in(KIT.name), []
    for character, side in ((sweep.a, "a"), (sweep.b, "b")):
        fighter = sweep.book.fighter(character, side)
        found.append(fighter.plan or plans.USUAL_PLAN)
        found += [kit[name].plan for name in names_in(fighter.has) if kit[name].plan]
    return found


def _plans_to_try(sweep: Sweep, extra: Iterable[str], fight: Fight) -> tuple[list[str], list[str]]:
    """Return the plans for A and for B, with `best` last. Neither gets one that he lacks the kit for."""
    asked = [str(paths.locate(sweep.book.game, "plan").parse(plan)) for plan in extra]
    roster = sweep.book.config.everybody("brawl")
    of_roster = list(dict.fromkeys(str(one.fields["plan"]) for one in roster if one.fields.get("plan")))
    by_entries: dict[object, str] = {}
    for plan in [*STOCK_PLANS, *_own_plans(sweep), *asked, *of_roster[:_MOST_ROSTER_PLANS]]:
        by_entries.setdefault(plans.parse(plan), plan)
    fixed = [plan for plan in by_entries.values() if plan != BEST]

    for_b = [plan for plan in fixed if _can_follow(fight.b, plan, fight.terms)]
    # One that was asked for and suits neither goes to A, who is then warned about it.
    unsuited = [plan for plan in asked if plan not in for_b]
    for_a = [plan for plan in fixed if _can_follow(fight.a, plan, fight.terms) or plan in unsuited]
    return [*(for_a or fixed), BEST], [*for_b, BEST]


def _warn_of_useless_entries(bouts: Bouts, plans_a: Sequence[str]) -> None:
    """Warn of them in the designer's own plans. To leave his kit idle is no fault in a comparison of plans."""
    warnings: dict[str, None] = {}
    for plan in plans_a:
        if plan not in (*STOCK_PLANS, BEST):
            warnings |= dict.fromkeys(advice.entry_warnings(bouts.fight(plan), 0))
    for warning in list(warnings)[:_MOST_WARNINGS]:
        warn(warning)


def _against_best(bouts: Bouts, plan: str, best_play: Outcome) -> PlanLoss:
    outcome = bouts.outcome(bouts.fight(plan))
    return PlanLoss(plan, outcome.a_victory, loss(best_play.lead, outcome.lead))


def _nearest_short_plan(tried: Sequence[PlanLoss]) -> PlanLoss:
    """Return the short plan that loses least, and of those that lose about the same, the shortest."""
    entries = {one.plan: len(plans.parse(one.plan) or ()) for one in tried}
    short = [one for one in tried if entries[one.plan] <= fitting.MOST_ENTRIES]
    return min(short, key=lambda one: (round(one.loss, 4), entries[one.plan]))


def _never_missed(bouts: Bouts, actions: Sequence[str], used: Mapping[str, float]) -> list[str]:
    """Return the attacks that best play never takes, if A loses nothing without all of them at once.

    Then he loses nothing without any one, so one small game stands for many large ones. That does not hold under a
    round limit, which best play ignores. And where a fight can go on for ever, equal leads may hide unequal victories.
    """
    fight = bouts.fight()
    attacks = [action for action in actions if action not in NO_ATTACKS]
    unused = [action for action in attacks if not any(used.get(twin) for twin in twins(fight, action))]
    if fight.terms.max_rounds or len(unused) < 2:
        return []
    free = bouts.outcome(fight)
    banned = bouts.outcome(bouts.fight(settings={"a.banned": [*fight.a.banned, *unused]}))
    if free.undecided or banned.undecided or loss(free.lead, banned.lead):
        return []
    return unused


def _bans(bouts: Bouts, with_a_ban: Mapping[str, Fight], best_play: Outcome, used: Mapping[str, float]) -> list[Ban]:
    """Return what A loses without each action, the most first. Both mappings are by action."""
    bans = []
    for action, fight in with_a_ban.items():
        outcome = bouts.outcome(fight)
        bans.append(Ban(action, outcome.a_victory, loss(best_play.lead, outcome.lead), used.get(action, 0.0)))
    return sorted(bans, key=lambda ban: -ban.loss)


def tactics(sweep: Sweep, extra_plans: Iterable[str], runner: Runner, *, with_break_evens: bool) -> Tactics:
    """Return the tactics of a matchup. The break-evens may take as long again as all the rest, or more."""
    bouts = Bouts(sweep, runner)
    fight = bouts.fight()  # A side that is given no plan here plays best.
    plans_a, plans_b = _plans_to_try(sweep, extra_plans, fight)
    finding.vet(sweep.book.game, [Batch.of(fight)], exact=True)
    _warn_of_useless_entries(bouts, plans_a)

    proposals, shares_of_best_play = fitting.short_plans(fight)
    meetings = {pair: bouts.fight(*pair) for pair in product(plans_a, plans_b)}
    actions = [name for name, action in fight.terms.gear.items() if has_kit_for(action, fight.a.has)]
    never_missed = _never_missed(bouts, actions, shares_of_best_play)
    with_a_ban = {action: fight if action in never_missed else bouts.without(action) for action in actions}
    bouts.solve([*with_a_ban.values(), *map(bouts.fight, proposals), *meetings.values()])

    best_play = bouts.outcome(fight)
    bans = _bans(bouts, with_a_ban, best_play, shares_of_best_play)
    losses = [_against_best(bouts, plan, best_play) for plan in plans_a]
    # The short plan is sought among the proposals and A's other plans, with a stock name such as `boxer` spelt out.
    spelt_out = [STOCK_PLANS.get(plan, plan) for plan in plans_a if plan != BEST]
    alike = dict.fromkeys(tuple(twins(fight, action)) for action in fight.a.techniques)
    return Tactics(
        a=sweep.a.name,
        b=sweep.b.name,
        outcomes={pair: bouts.outcome(meeting) for pair, meeting in meetings.items()},
        losses=sorted(losses, key=lambda one: one.loss),
        bans=bans,
        short_plan=_nearest_short_plan([_against_best(bouts, plan, best_play) for plan in [*proposals, *spelt_out]]),
        twins=[strikes for strikes in alike if len(strikes) > 1],
        max_rounds=fight.terms.max_rounds,
        break_evens=break_evens(bouts, _idle(bans)) if with_break_evens else None,
    )


def omissions(sweep: Sweep, plan: str, runner: Runner) -> list[Omission]:
    """Return why a plan wins: how it does without each entry, the most missed first. One entry alone cannot go."""
    entries = plans.parse(plan) or ()
    if len(entries) < 2:
        return []
    bouts = Bouts(sweep, runner)
    whole = bouts.fight(plan)
    shorter = [bouts.fight(plans.written([*entries[:k], *entries[k + 1 :]])) for k in range(len(entries))]
    bouts.solve([whole, *shorter])
    found = []
    for entry, fight in zip(entries, shorter, strict=True):
        outcome = bouts.outcome(fight)
        found.append(Omission(entry, outcome.a_victory, loss(bouts.outcome(whole).lead, outcome.lead)))
    return sorted(found, key=lambda omission: -omission.loss)
