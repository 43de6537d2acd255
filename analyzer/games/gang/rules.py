"""A gang fight's own rules: who fights whom, what ganging up gives, and who flees. Every engine follows them.

Fighters in a line are counted from 0. The numbers standing may be arrays, to serve many fights at once.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.notation import Dice
from analyzer.games.gang.model import NERVE_DICE
from analyzer.games.gang.sides import Fight, gang_rules
from analyzer.mechanics.protocol import Moment, first_round
from analyzer.model.gangs import GangSchedule
from analyzer.model.matchups import A, B

BUSHWHACK_ROUND = 0

Chance = TypeVar("Chance", float, NDArray[np.floating])
Standing = TypeVar("Standing", int, NDArray[np.int16])


class Place(NamedTuple):
    """How the two in an exchange came to meet: one against one, or as one of several of the gang `many`."""

    many: int | None = None
    wave: int = 0
    is_last: bool = True
    """Whether no later wave reaches his foe."""


SINGLE_COMBAT = Place()


class Pairing(NamedTuple):
    fighters: tuple[int, int]
    """Where A's stands in his line, and where B's does."""
    place: Place


def waves(many: Standing, few: Standing, rules: GangSchedule) -> Iterator[Standing]:
    """Yield how many fight in each wave, when `many` go against `few`. Each wave faces the first of the few."""
    for _ in range(rules.most_attackers):
        in_wave: Standing = np.minimum(many, few)
        if not np.count_nonzero(in_wave):
            return
        yield in_wave
        many = many - in_wave


@lru_cache(maxsize=4096)
def pairings(standing: tuple[int, int], rules: GangSchedule, *, bushwhack: bool = False) -> tuple[Pairing, ...]:
    """Return one round's exchanges, in order."""
    many = A if bushwhack or standing[A] >= standing[B] else B
    few = standing[1 - many]
    sizes = [int(size) for size in waves(standing[many], few, rules)]
    ganged_up_on = sizes[1] if len(sizes) > 1 and not bushwhack else 0
    found = []
    for wave, size in enumerate(sizes):
        for foe in range(size):
            attacker = wave * few + foe
            is_last = wave + 1 == len(sizes) or foe >= sizes[wave + 1]
            place = Place(many, wave, is_last) if foe < ganged_up_on else SINGLE_COMBAT
            found.append(Pairing((attacker, foe) if many == A else (foe, attacker), place))
    return tuple(found)


def places_around(many: int, attackers: int) -> list[Place]:
    """Return the place of each of those who attack one fighter."""
    if attackers == 1:
        return [SINGLE_COMBAT]
    return [Place(many, wave, wave == attackers - 1) for wave in range(attackers)]


def places(fight: Fight) -> set[Place]:
    """Return every place that an exchange of this fight could have."""
    found = {SINGLE_COMBAT}
    for many, gang in enumerate(fight.sides):
        for attackers in range(2, min(gang_rules(fight.terms).most_attackers, gang.size) + 1):
            found.update(places_around(many, attackers))
    return found


def moments(fight: Fight) -> set[Moment]:
    """Return every moment that an exchange of this fight could be in."""
    start = fight.terms.start
    found = {Moment.of(start, number, *place) for number in (1, 2) for place in places(fight)}
    return found | {Moment.of(start, first_round(start))}


class Morale(NamedTuple):
    tests_from: int
    """The gang tests when at most this many of it stand."""
    fails: float


@lru_cache(maxsize=4096)
def morale(size: int, nerve: int, rules: GangSchedule) -> Morale:
    bearable = size * (100 - rules.rout_at) // 100
    fails = sum(chance for total, chance in Dice.parse(NERVE_DICE).totals() if fails_test(total, nerve))
    # Rounded, so that the chance of a sure failure is 1.
    return Morale(bearable, round(float(fails), 14)) if bearable and fails else Morale(0, 0.0)


def rout_chances(a_fails: Chance, b_fails: Chance) -> tuple[Chance, Chance, Chance]:
    """Return the chances that B alone fails its test, that A alone does, and that the fight goes on."""
    return b_fails * (1 - a_fails), a_fails * (1 - b_fails), a_fails * b_fails + (1 - a_fails) * (1 - b_fails)


def fails_test(rolled: int, nerve: int) -> bool:
    return rolled > nerve
