"""Warnings about plan entries that can never be chosen, or never hit."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from analyzer.games.brawl import rules
from analyzer.games.brawl.graph import Chooser
from analyzer.games.brawl.model import HOLDS
from analyzer.games.brawl.rules import Fight, Situation


def _imaginable(fight: Fight, me: int) -> Iterator[Situation]:
    """Every situation that a plan could meet against some foe. Only its own actions hold or floor that foe."""
    own = {entry.action for entry in rules.fighter(fight, me).plan or ()}
    holds = [("", 0), *((hold, me) for hold in HOLDS if hold in own), ("choke", 1 - me), ("clinch", 1 - me)]
    hurt = (False, True) if "knee" in own else (False,)
    for (hold, holder), prone, foe_prone, foe_winded in product(holds, (False, True), hurt, hurt):
        lying = (foe_prone, prone) if me else (prone, foe_prone)
        winded = (int(foe_winded), 0) if me else (0, int(foe_winded))
        for ap in range(1, rules.fighter(fight, me).ap + 1):
            yield Situation(me, ap, hold=hold, holder=holder, prone=lying, winded=winded)


def plan_warnings(fight: Fight) -> Iterator[str]:
    chooser = Chooser(fight)
    for me, name in enumerate("AB"):
        side = rules.fighter(fight, me)
        if side.plan is None:
            continue
        best_skill: dict[int, int] = {}
        for now in _imaginable(fight, me):
            taken = chooser.entries(now)
            for number in [taken] if isinstance(taken, int) else np.unique(taken).tolist():
                if number < len(side.plan):
                    skill = rules.skill_for(fight, now, side.plan[number].action)
                    best_skill[number] = max(skill, best_skill.get(number, skill))
        for number, entry in enumerate(side.plan):
            if entry.column < 0 or entry.action in side.banned:
                continue
            if number not in best_skill:
                cost = fight.terms.gear[entry.action].ap
                why = "it is never legal when its condition holds, or an earlier entry always comes first"
                why = f"it costs {cost} AP, and {name} has {side.ap}" if cost > side.ap else why
                yield f"{name}'s plan can never choose '{entry}': {why}"
            elif best_skill[number] <= 0 and entry.action != "stand":
                handicap = side.unarmed - best_skill[number]
                yield f"{name}'s '{entry}' can never hit: skill {side.unarmed} at a handicap of {handicap}"
