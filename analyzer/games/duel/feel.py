"""The course of a duel, solved or simulated."""

from collections import defaultdict
from typing import Any

import numpy as np

from analyzer.dice.arrays import grouped
from analyzer.games.duel import solve
from analyzer.games.duel.rules import Fight
from analyzer.games.feel import Course, course_of
from analyzer.games.length import LONG_FIGHT, too_long
from analyzer.mechanics.protocol import DICE
from analyzer.model.matchups import A, B

_NOBODY = False, False


def _most_steps(fight: Fight) -> int | None:
    limit = fight.exchange.terms.max_rounds
    return limit and limit + 1 - fight.schedule.first_round


def solved(fight: Fight) -> Course:
    found, _ = solve.followed(fight.exchange, np.array([A]), np.array([B]), fight.start, "all")
    dice = found.means[DICE][:, 0] if DICE in found.means else np.full(found.chain.size, np.nan)
    return course_of(found.chain, found.wounds, solve.endings(found), dice, _most_steps(fight))


def simulated(fight: Fight, rng: np.random.Generator, trials: int) -> Course:
    """Fights are kept apart by who lost the first wound, and rolled apart by the wounds that they have left."""
    roll, totals, endings = fight.exchange.roller(A, B, rng), defaultdict[str, Any](float), list[Any]()
    going: dict[Any, Any] = {_NOBODY: (fight.start[None], np.array([trials]))}
    while going and len(endings) != _most_steps(fight):
        if len(endings) >= LONG_FIGHT and not _most_steps(fight):
            raise too_long()
        following, now = defaultdict(list), fight.schedule.at(fight.schedule.first_round + len(endings))
        endings.append(0)
        for first, (states, fights) in going.items():
            for rows in grouped(states[:, :2].T, len(states)).members():
                after, counts, events = roll(states[rows], fights[rows], now, False)
                hurt, stands = after[:, :2] < states[rows[0], :2], after[:, :2] > 0
                firsts, goes_on = hurt if first == _NOBODY else np.broadcast_to(first, hurt.shape), stands.all(1)
                alone = firsts.sum(1) == 1
                totals["exchanges"] += counts.sum()
                totals["quiet"] += counts @ ~hurt.any(1)
                totals["dice"] += events.get(DICE, np.nan)
                totals["first_wounds"] += counts @ alone * (first == _NOBODY)
                totals["comebacks"] += counts @ (alone & (stands == firsts).all(1))
                endings[-1] += counts @ ~goes_on
                for who in set(map(tuple, firsts[goes_on].tolist())):
                    some = goes_on & (firsts == who).all(1)
                    following[who].append((after[some], counts[some]))
        going = {who: tuple(map(np.concatenate, zip(*following[who], strict=True))) for who in sorted(following)}
    shares = np.array(endings) / trials
    totals_of_each = {name: total / trials for name, total in totals.items()}
    return Course(shares, shares.sum(), shares @ np.arange(1, shares.size + 1), 0, **totals_of_each)
