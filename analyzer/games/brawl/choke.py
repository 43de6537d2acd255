"""The timeline of an unbroken choke on B."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.notation import Dice
from analyzer.dice.rounding import settled
from analyzer.games.brawl import rules
from analyzer.games.brawl.rules import NOT_BEGUN, Fight, Situation
from analyzer.games.length import LONGEST_STORY


def timeline(fight: Fight, endurance: int) -> dict[str, NDArray[np.float64]]:
    """Cumulative chances by the victim's turn, from 1: blacked out, dead if never released, awake if released."""
    awake = {Situation(1, hold="choke", holder=0): 1.0}
    blackouts: list[float] = []
    while sum(awake.values()) > 1e-15 and len(blackouts) < LONGEST_STORY:
        later: dict[Situation, float] = defaultdict(float)
        blackouts.append(0.0)
        for now, weight in awake.items():
            for branch in rules.begin_turn(fight, now):
                if branch.after is None:
                    blackouts[-1] += weight * branch.chance
                else:
                    later[branch.after._replace(ap=NOT_BEGUN)] += weight * branch.chance
        if later == awake:
            break
        awake = later

    waking = Dice.parse(fight.terms.rules.choke_wake).totals()
    delays = np.zeros((3, max(endurance, waking[-1][0]) + 1))
    delays[0, 0] = delays[1, endurance] = 1
    for rounds, chance in waking:
        delays[2, rounds] = chance
    curves = {}
    for name, delay in zip(("unconscious", "dead", "awake"), delays, strict=True):
        by_turn = np.convolve(blackouts, delay)
        yet_to_come = np.append(np.cumsum(by_turn[:0:-1])[::-1], 0) + sum(awake.values())
        curves[name] = settled(np.cumsum(by_turn), doubtful=yet_to_come > 0)
    return curves
