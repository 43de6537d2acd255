"""The duel's rules: what is rolled in a situation, and what a blow does. Every engine follows them.

A fighter's numbers may be arrays, to serve many duels at once, so choices that depend on them use numpy.
"""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from analyzer.dice.arrays import Number, Remembered, each
from analyzer.dice.notation import Dice
from analyzer.dice.pool import Chances, Die, Pool, check_size
from analyzer.mechanics.pools.arming import Damage, Duellist, DuelTerms
from analyzer.mechanics.pools.conditions import View
from analyzer.mechanics.pools.effects import TraitEffects
from analyzer.mechanics.pools.model import DuelRules
from analyzer.mechanics.pools.states import STATES, Pair, State
from analyzer.mechanics.pools.wounds import HITS_AHEAD, save_roll, wound_chance
from analyzer.mechanics.protocol import BUSHWHACK, CHARGE, OUTNUMBER, Situation
from analyzer.model.matchups import A, B

Fighters = tuple[Duellist, Duellist]
States = tuple[State, State]


class AttackDice(NamedTuple):
    dice: Number
    hit_on: Number
    two_weapons: Number
    rerolls: Number
    parried: Number

    def pool(self, rules: DuelRules) -> Pool:
        """For one duel."""
        kind = die(rules, two_weapons=bool(self.two_weapons))._replace(hit_on=int(self.hit_on))
        if kind.explode_on:  # A die explodes only if it hits.
            kind = kind._replace(explode_on=max(kind.explode_on, kind.hit_on))
        rerolls = 0 if self.two_weapons else int(min(self.rerolls, self.dice))
        if rerolls:
            kind = kind._replace(reroll_explodes=rules.reroll_explodes)
        check_size(kind, self.dice)
        return Pool(kind, int(self.dice), rerolls, int(self.parried))


class Blow(NamedTuple):
    strength: Number
    body: Number
    """The victim's, with his toughness."""
    protection: Number
    """What is left of the victim's, once it is pierced."""
    damage: Damage


class Attack(NamedTuple):
    """One fighter's part in an exchange. His *lead* is his hits less the foe's, after parries."""

    dice: AttackDice
    reach: Number
    score: Number
    wins_from: Number
    """The least lead with which he wins."""
    critical_from: Number
    blows: tuple[Blow, Blow] | None
    """The plain blow and the critical, or None if his win lands neither."""


def die(rules: DuelRules, *, two_weapons: bool = False) -> Die:
    plain = Die(rules.sides, rules.hit_on, rules.sides if rules.explode_on is None else rules.explode_on)
    if not two_weapons:
        return plain
    return plain._replace(
        reroll_first=True, reroll_extra=rules.reroll == "all-dice", reroll_explodes=rules.reroll_explodes
    )


def check_pools(me: Duellist, rules: DuelRules) -> None:
    """Refuse at once a fighter whose own pools are too long to work with."""
    check_size(die(rules, two_weapons=me.two_weapons), me.fightin)
    if isinstance(rules.wound, str) and rules.wound in HITS_AHEAD:
        check_size(die(rules), max(me.body, (me.body + me.modifier) * rules.critical_multiplier))


def _view(fighters: Fighters, me: int, states: States, now: Situation, *, critical: bool) -> View:
    return View(
        first=now.first,
        charging=now.opening == CHARGE and me == A,
        charged=now.opening == CHARGE and me == B,
        wounded=states[me].wounded,
        foe_wounded=states[1 - me].wounded,
        won_last=states[me].won_last,
        outnumbering=now.many == me,
        outnumbered=now.many == 1 - me,
        critical=critical,
        foe_has=fighters[1 - me].kit.has,
    )


def _effects(fighters: Fighters, states: States, now: Situation, *, critical: bool) -> list[TraitEffects]:
    return [fighters[me].kit.effects(_view(fighters, me, states, now, critical=critical)) for me in (A, B)]


class _GangingUp(NamedTuple):
    """What his place gives a fighter, when several fight one."""

    dice: int = 0
    score: int = 0
    lands_blows: bool = True


def _ganging_up(me: int, now: Situation, terms: DuelTerms) -> _GangingUp:
    if not now.wave:
        return _GangingUp()
    rules = terms.rules_in("gang")
    if now.many == me:
        return _GangingUp(now.wave * rules.outnumber_dice, now.wave * rules.outnumber_score)
    return _GangingUp(lands_blows=rules.strikes_back == "all" or terms.start == OUTNUMBER)


def _reaches(fighters: Fighters, states: States, now: Situation, rules: DuelRules) -> tuple[Number, Number]:
    """The Reach that counts for each in this exchange."""
    a, b = fighters[A].reach, fighters[B].reach
    if rules.reach_cap is not None:
        cut = np.minimum(a, b + rules.reach_cap), np.minimum(b, a + rules.reach_cap)
    else:
        cut = a, b
    if rules.reach == "first" and not now.first:
        return 0, 0
    if not rules.crowding:
        return cut
    crowded = ((a > b) & states[A].crowded) | ((b > a) & states[B].crowded)
    instead = (cut[B], cut[A]) if rules.reach == "reversing" else (0, 0)
    return np.where(crowded, instead[A], cut[A]), np.where(crowded, instead[B], cut[B])


def _blow(fighters: Fighters, me: int, effects: list[TraitEffects], multiplier: int) -> Blow:
    striker, victim, mine, theirs = fighters[me], fighters[1 - me], effects[me], effects[1 - me]
    damage = striker.kit.damage
    return Blow(
        strength=(striker.body + striker.modifier + mine.modifier) * multiplier,
        body=np.maximum(victim.body + theirs.toughness, 0),
        protection=np.maximum(theirs.protection - mine.pierce, 0),
        damage=damage._replace(bonus=damage.bonus + mine.extra_damage),
    )


def attacks(fighters: Fighters, pair: Pair, now: Situation, terms: DuelTerms) -> tuple[Attack, Attack]:
    rules, states = terms.rules, (STATES[pair[A]], STATES[pair[B]])
    effects = _effects(fighters, states, now, critical=False)
    on_a_critical = _effects(fighters, states, now, critical=True)
    places = [_ganging_up(me, now, terms) for me in (A, B)]
    reaches = _reaches(fighters, states, now, rules)
    reach_in_dice, reach_in_total = (reaches, (0, 0)) if rules.reach == "dice" else ((0, 0), reaches)
    scores = [effects[me].score + places[me].score for me in (A, B)]

    def attack(me: int) -> Attack:
        foe, mine, theirs = 1 - me, effects[me], effects[1 - me]
        blows = None
        if places[me].lands_blows and not states[me].surprised:
            blows = _blow(fighters, me, effects, 1), _blow(fighters, me, on_a_critical, rules.critical_multiplier)
        if now.opening == BUSHWHACK:  # Nobody rolls, so each has a lead of 0: a critical for A, and a loss for B.
            needs = 0 if me == A else 1
            return Attack(AttackDice(0, rules.hit_on, False, 0, 0), 0, 0, needs, needs, blows)

        extra_dice = mine.dice + theirs.foe_dice + reach_in_dice[me] + places[me].dice
        if now.opening == CHARGE and me == A:
            extra_dice = extra_dice + rules.charge_dice
        dice = AttackDice(
            dice=np.maximum(fighters[me].fightin + extra_dice, 0),
            hit_on=np.minimum(np.maximum(rules.hit_on - mine.accuracy, 1), rules.sides),
            two_weapons=fighters[me].two_weapons,
            rerolls=mine.rerolls,
            parried=theirs.parry,
        )

        head_start = reach_in_total[me] + scores[me] - reach_in_total[foe] - scores[foe]
        takes_draws = (mine.wins_draws > 0) & (theirs.wins_draws == 0)
        wins_from = 1 - head_start - takes_draws
        margin = np.maximum(rules.critical_margin - mine.keen, 1)
        critical_from = margin - head_start if rules.critical_on == "total" else np.maximum(margin, wins_from)
        return Attack(dice, reach_in_total[me], scores[me], wins_from, critical_from, blows)

    return attack(A), attack(B)


def wounds_removed(rolled: int, most: int) -> int:
    """A wound removes at least one, and any beyond the `most` that the victim has are lost."""
    return min(max(rolled, 1), most)


@lru_cache(maxsize=1024)
def _by_wounds_removed(dice: int, sides: int, bonus: int, most: int) -> Chances:
    chances = np.zeros(most + 1)
    for rolled, chance in Dice(dice, sides, bonus).totals():
        chances[wounds_removed(rolled, most)] += chance
    chances /= chances.sum()
    return chances


_UNSAVED = np.array([1 - save_roll(protection).chance() for protection in range(7)])
"""By protection. More than that saves no better."""


@lru_cache(maxsize=16)
def _wounding(rules: DuelRules) -> Remembered:
    return Remembered(partial(wound_chance, rules.wound, die(rules)))


def harm(blow: Blow, most: int, rules: DuelRules) -> dict[int, Any]:
    """The chance that a blow removes each number of wounds, from 0, from a victim who started with `most`."""
    wounding = (_wounding if isinstance(rules.wound, str) else _wounding.__wrapped__)(rules)
    unsaved = wounding(blow.strength, blow.body) * _UNSAVED.take(blow.protection, mode="clip")
    if most == 1:
        return {0: 1 - unsaved, 1: unsaved}
    shares = each(lambda *damage: _by_wounds_removed(*damage, most), *blow.damage)
    possible = np.flatnonzero(shares.reshape(most + 1, -1).any(1)).tolist()
    return {0: 1 - unsaved} | {removed: unsaved * shares[removed] for removed in possible}
