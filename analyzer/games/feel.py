"""How a fight feels: how long it lasts, how often nothing happens, and whether the first wound settles it."""

from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Wholes
from analyzer.dice.pool import Chances
from analyzer.markov.chain import Chain
from analyzer.model.columns import LONGEST_TABLE
from analyzer.model.matchups import A, B

_TAIL = 1e-3
"""Endings are followed until only this share of them is left."""


class Course(NamedTuple):
    """What the fights of a matchup add up to, for each fight. An exchange of a brawl is a round."""

    endings: Chances
    """Entry k is the chance that the fight ends with its exchange k + 1."""
    ends: float
    """The chance that it ends at all."""
    steps_to_the_end: float
    """The exchanges of the fights that end."""
    endless: float
    """The chance that it goes on for ever. None of the next three counts those fights in full."""
    exchanges: float
    quiet: float
    """Those in which nobody loses a wound."""
    dice: float
    first_wounds: float
    """The chance that one side alone loses the first wound."""
    comebacks: float
    """That he does, and wins."""


def _after_the_first_wound(chain: Chain, hurt: Wholes) -> Chain:
    """Three copies of the states: until the first wound, after A alone lost it, and after B did.

    One more state takes the fights in which both lost it.
    """
    size, copies = chain.size, np.arange(3)[:, None] * chain.size
    targets = chain.target + copies
    targets[0] = np.where(hurt.all(1), 3 * size, chain.target + size * (hurt[:, A] + 2 * hurt[:, B]))
    absorbing, start = np.append(np.tile(chain.absorbing, 3), True), np.pad(chain.start, (0, 2 * size + 1))
    return Chain(
        (chain.source + copies).ravel(), targets.ravel(), np.tile(chain.row, 3), chain.chances, absorbing, start
    )


def course_of(chain: Chain, wounds: Wholes, wins: Chances, dice: Chances, most_steps: int | None) -> Course:
    """Each step of the chain is an exchange. By state: each side's wounds, who has won, and the next dice."""
    visits, hurt = chain.follow(most_steps), (wounds[chain.target] < wounds[chain.source]).astype(np.intp)
    mean, ended = visits.mean[:, 0], chain.absorbing
    taken = mean[chain.source] * chain.chances[chain.row, 0]

    copied = _after_the_first_wound(chain, hurt)
    by_copy = copied.follow(most_steps, timed=False).mean[:-1, 0].reshape(3, -1)
    first_wounds = (by_copy[0, chain.source] * chain.chances[chain.row, 0]) @ (hurt.sum(1) == 1)
    endings = chain.endings_by_step(
        ended[None].astype(float), most_steps or LONGEST_TABLE, mean[ended].sum() * (1 - _TAIL)
    )
    return Course(
        endings=endings[0],
        ends=mean[ended].sum(),
        steps_to_the_end=visits.steps[ended].sum(),
        endless=0 if most_steps else visits.unfinished[0],
        exchanges=taken.sum(),
        quiet=taken @ ~hurt.any(1),
        dice=float(mean[~ended] @ dice[~ended]),
        first_wounds=first_wounds,
        comebacks=by_copy[1] @ wins[A] + by_copy[2] @ wins[B],
    )
