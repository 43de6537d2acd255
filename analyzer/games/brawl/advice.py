"""Warnings about plan entries that can never be chosen or never hit, and about kit that goes unused."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from analyzer import words
from analyzer.games.brawl import rules
from analyzer.games.brawl.combatant import BrawlTerms, Combatant, has_kit_for
from analyzer.games.brawl.model import HOLDS, KIT, names_in
from analyzer.games.brawl.rules import Chooser, Fight, Situation


def _possible_situations(fight: Fight, me: int) -> Iterator[Situation]:
    """Yield every situation that a plan could meet against some foe. Only its own actions hold or floor that foe."""
    side = fight.sides[me]
    holds = [("", 0), *((hold, me) for hold in HOLDS if hold in side.techniques), ("choke", 1 - me), ("clinch", 1 - me)]
    floored, out_of_breath = sorted({False, side.floors}), sorted({False, side.winds})
    for (hold, holder), prone, foe_prone, foe_winded in product(holds, (False, True), floored, out_of_breath):
        lying = (foe_prone, prone) if me else (prone, foe_prone)
        winded = (int(foe_winded), 0) if me else (0, int(foe_winded))
        for ap in range(1, side.ap + 1):
            yield Situation(me, ap, hold=hold, holder=holder, prone=lying, winded=winded)


def _missing_kit(side: Combatant, terms: BrawlTerms, name: str) -> Iterator[str]:
    for entry in side.plan or ():
        action = terms.gear[entry.action]
        if entry.is_written and not has_kit_for(action, side.has):
            yield f"{name}'s plan can never choose '{entry}': it needs {action.needs}, which {name} does not have"


def _pieces_left_idle(
    planned: set[str], unlocks: Mapping[str, list[str]], offers: Mapping[str, list[str]]
) -> list[str]:
    """Return the pieces of kit that a plan makes no use of.

    By piece, `unlocks` has the actions that need it, as a club's blow does. `offers` has those and the actions that
    it only improves, as boxing does a punch.
    """
    if any(planned.intersection(actions) for actions in unlocks.values()):
        return []  # He fights with one piece, and may keep the others for their parry.
    idle = [piece for piece, actions in offers.items() if actions and planned.isdisjoint(actions)]
    if any(planned.intersection(actions) for actions in offers.values()):
        return [piece for piece in idle if unlocks[piece]]  # His training is in use, but a weapon may not be.
    return idle


def _idle_kit(side: Combatant, terms: BrawlTerms, name: str) -> Iterator[str]:
    """Yield warnings about kit that helps no action, or none of those in his plan."""
    kit = {piece: terms.gear_in(KIT.name)[piece] for piece in side.has}
    for piece, fields in kit.items():
        if fields.actions == "none" and (fields.skill or fields.damage):
            yield f"kit.{piece} adds skill or damage to no action; list them in kit.{piece}.actions"
    if side.plan is None:  # Best play uses whatever helps.
        return
    unlocks = {piece: [action for action, fields in terms.gear.items() if fields.needs == piece] for piece in kit}
    offers = {piece: [*unlocks[piece], *names_in(kit[piece].actions)] for piece in kit}
    idle = _pieces_left_idle({entry.action for entry in side.plan}, unlocks, offers)
    if idle:
        unused = dict.fromkeys(action for piece in idle for action in offers[piece])
        yield (
            f"{name}'s plan uses none of the actions of his {words.listed(idle)} ({', '.join(unused)}); "
            f"give him a plan that does, or set kit.{idle[0]}.plan"
        )


def kit_warnings(side: Combatant, terms: BrawlTerms, name: str) -> Iterator[str]:
    """Yield warnings about a plan that does not fit the brawler's kit, whoever the foe."""
    yield from _missing_kit(side, terms, name)
    yield from _idle_kit(side, terms, name)


def _best_skills(fight: Fight, me: int) -> dict[int, int]:
    """Return, by the number of each entry that his plan can come to, the best skill that he ever rolls it at."""
    plan, chooser = fight.sides[me].plan or (), Chooser(fight)
    best_skill: dict[int, int] = {}
    for now in _possible_situations(fight, me):
        taken = chooser.entries(now)  # It is an array if the entry depends on hit points.
        numbers = [taken] if isinstance(taken, int) else np.unique(taken).tolist()
        for number in numbers:
            if number < len(plan):  # Past the last entry, he ends his turn.
                skill = rules.skill_for(fight, now, plan[number].action)
                best_skill[number] = max(skill, best_skill.get(number, skill))
    return best_skill


def entry_warnings(fight: Fight, me: int) -> Iterator[str]:
    """Yield warnings about the useless entries of one side's plan."""
    side, name = fight.sides[me], "AB"[me]
    if side.plan is None:
        return
    yield from _missing_kit(side, fight.terms, name)
    best_skill = _best_skills(fight, me)
    for number, entry in enumerate(side.plan):
        if not entry.is_written or entry.action not in side.techniques:
            continue  # It is ours, or he is barred from it, or lacks the kit and has been told so.
        technique = side.techniques[entry.action]
        if number not in best_skill:
            why = "it is never legal when its condition holds, or an earlier entry always comes first"
            if technique.ap > side.ap:
                why = f"it costs {technique.ap} AP, and {name} has {side.ap}"
            yield f"{name}'s plan can never choose '{entry}': {why}"
        elif best_skill[number] <= 0 and entry.action != "stand":  # Standing up takes no roll.
            handicap = technique.skill - best_skill[number]
            yield f"{name}'s '{entry}' can never hit: skill {technique.skill} at a handicap of {handicap}"


def plan_warnings(fight: Fight) -> Iterator[str]:
    for me, name in enumerate("AB"):
        yield from entry_warnings(fight, me)
        yield from _idle_kit(fight.sides[me], fight.terms, name)
