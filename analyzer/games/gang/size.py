"""How big a gang fight is, judged before any work is done on it."""

import math
from collections import Counter
from functools import lru_cache
from itertools import groupby

import numpy as np

from analyzer.dice.pool import Chances
from analyzer.errors import InputError
from analyzer.games.gang import pairing
from analyzer.games.gang.bands import Band, Fight, gang_rules
from analyzer.games.gang.cast import Cast, casts
from analyzer.games.gang.script import cues

MOST_PAIRINGS = 2_000_000
"""Of two faces in one scene. Each takes about 200 bytes."""
MOST_SECONDS = 8.0
"""The solver takes a fight whose estimate is no more than this. The estimate is the same on every machine."""
_COUNTLESS = 1e15
_STEP, _POSITION, _ELIMINATION = 9e-7, 1e-4, 1e-9
"""Rough seconds for one way in which a round can go, for one position, and for one product in solving a loop."""


def _conditions(band: Band, cast: Cast) -> list[int]:
    """By kind, how many different things a fighter who stands can be: his faces, with each number of wounds."""
    found = [0] * len(band.kinds)
    for kind, state in cast.faces:
        wounds = band.kinds[kind].wounds
        if not cast.kept[kind].wounded:
            found[kind] += wounds
        else:
            found[kind] += wounds - 1 if state.wounded else 1
    return found


def _lines(band: Band, conditions: list[int], *, shuffled: bool) -> Chances:
    """Entry n is the most lines of n fighters that the gang can come to."""
    lines = np.ones(1)
    for kind, run in groupby(band.line):
        longer = np.zeros(lines.size + (size := len(list(run))))
        # The ways to place those of this run among each number of others.
        mixes, looks = np.ones(lines.size), 1.0
        for standing in range(size + 1):
            longer[standing : standing + lines.size] += lines * mixes * looks
            looks = min(looks * conditions[kind], _COUNTLESS)
            if shuffled:
                mixes = np.minimum(mixes * (1 + np.arange(lines.size) / (standing + 1)), _COUNTLESS)
        lines = np.minimum(longer, _COUNTLESS)
    return lines


def _ways_of_an_exchange(fight: Fight, states: list[int]) -> int:
    """A draw or a harmless win, and each number of wounds to either."""
    ways = 1 if max(states) == 1 else 3
    for band, foes in ((fight.a, fight.b), (fight.b, fight.a)):
        histograms = (kind.kit.damage.dice * (kind.kit.damage.sides - 1) + 1 for kind in band.kinds)
        ways += min(
            max(histograms) + any(kind.kit.asks("critical") for kind in band.kinds), max(f.wounds for f in foes.kinds)
        )
    return ways


@lru_cache(maxsize=4096)
def solving_seconds(fight: Fight) -> float:
    """It errs on the high side, as it counts positions that the fight may never reach."""
    rules, sides = gang_rules(fight.terms), casts(fight).sides
    lines = [
        _lines(band, _conditions(band, cast), shuffled=rules.order == "random")
        for band, cast in zip((fight.a, fight.b), sides, strict=True)
    ]
    if lines[0].sum() * lines[1].sum() * _POSITION > MOST_SECONDS:
        return math.inf
    states = [max(Counter(face.kind for face in cast.faces).values()) for cast in sides]
    ways = float(_ways_of_an_exchange(fight, states))

    a, b = np.arange(1, lines[0].size)[:, None], np.arange(1, lines[1].size)
    many, few = np.maximum(a, b), np.minimum(a, b)
    a_up_to, b_up_to = np.cumsum(lines[0]), np.cumsum(lines[1])
    # Outcomes multiply from exchange to exchange, but those that leave the same lines are merged.
    exchanges, merged = np.zeros_like(few), np.where(a >= b, b_up_to[few], a_up_to[few])
    with np.errstate(over="ignore"):
        for size in pairing.waves(many, few, rules):
            exchanges = exchanges + size
            merged = merged * np.where(a >= b, a_up_to[size], b_up_to[size])
        steps = np.minimum(2 * ways**exchanges, merged * few * ways ** (exchanges / few) / 4)
        loops = float(states[0]) ** a * float(states[1]) ** b
        each = _POSITION + _STEP * steps + _ELIMINATION * loops**2
        return float(lines[0][1:] @ each @ lines[1][1:])


def pairings(fight: Fight) -> int:
    a, b = casts(fight).sides
    return len(a.faces) * len(b.faces) * len(list(cues(fight)))


def refuse_too_big(fight: Fight, *, exact: bool) -> None:
    if (needed := pairings(fight)) > MOST_PAIRINGS:
        raise InputError(
            f"these gangs' {len(fight.a.kinds):,} and {len(fight.b.kinds):,} kinds of fighter can meet in {needed:,} "
            f"ways, and the limit is {MOST_PAIRINGS:,}; use fewer different fighters, or lower gang.most_attackers"
        )
    if exact and solving_seconds(fight) > MOST_SECONDS:
        raise InputError(
            f"this fight of {fight.a.size:,} against {fight.b.size:,} has too many positions to solve exactly; "
            "simulate it instead, as with --precision 0.001"
        )
