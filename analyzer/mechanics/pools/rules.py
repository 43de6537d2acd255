"""The duel's rules: what is rolled at one moment, and what a blow does. Every engine follows them.

A fighter's numbers may be arrays, to serve many duels at once, so choices that depend on them use numpy.
"""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Chance, Number, Remembered, each
from analyzer.dice.notation import Dice
from analyzer.dice.pool import Chances, Die
from analyzer.mechanics.pools.arming import Damage, Duellist, DuelTerms
from analyzer.mechanics.pools.conditions import View
from analyzer.mechanics.pools.effects import TraitEffects
from analyzer.mechanics.pools.hits import HitPool
from analyzer.mechanics.pools.model import DuelRules
from analyzer.mechanics.pools.states import STATES, Pair, State
from analyzer.mechanics.pools.wounds import HITS_AHEAD, save_roll, wound_chance
from analyzer.mechanics.protocol import BUSHWHACK, CHARGE, OUTNUMBER, Moment
from analyzer.model.matchups import A, B

Fighters = tuple[Duellist, Duellist]
States = tuple[State, State]


class AttackDice(NamedTuple):
    dice: Number
    hit_on: Number
    two_weapons: Number
    rerolls: Number
    parried: Number

    def pool(self, rules: DuelRules) -> HitPool:
        """Return the pool of one duel."""
        hit_on, dice = int(self.hit_on), int(self.dice)
        die = _die(rules, hit_on, two_weapons=bool(self.two_weapons))
        rerolls = 0 if self.two_weapons else min(int(self.rerolls), dice)
        if rerolls:
            die = die._replace(reroll_explodes=rules.reroll_explodes)
        pool = HitPool(die, hit_on, dice, rerolls, int(self.parried))
        pool.check_size()
        return pool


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


def _die(rules: DuelRules, hit_on: int, *, two_weapons: bool = False) -> Die:
    explode = rules.sides if rules.explode_on is None else rules.explode_on
    if explode:
        explode = max(explode, hit_on)  # A die explodes only if it hits.
    if not two_weapons:
        return Die(rules.sides, explode=explode)
    rerolls_added = rules.reroll == "all-dice"
    return Die(rules.sides, hit_on - 1, explode, rerolls_added=rerolls_added, reroll_explodes=rules.reroll_explodes)


def plain_pool(rules: DuelRules, dice: int = 1) -> HitPool:
    """Return a pool that no kit changes, as those of Strength and Body are."""
    return HitPool(_die(rules, rules.hit_on), rules.hit_on, dice)


def check_pools(me: Duellist, rules: DuelRules) -> None:
    """Refuse at once a fighter whose own pools are too long to work with."""
    HitPool(_die(rules, rules.hit_on, two_weapons=bool(me.two_weapons)), rules.hit_on, int(me.fightin)).check_size()
    if rules.wound in HITS_AHEAD:
        hardest_blow = int(me.body + me.modifier) * rules.critical_multiplier
        plain_pool(rules, max(int(me.body), hardest_blow)).check_size()


def _view(fighters: Fighters, me: int, states: States, now: Moment, *, critical: bool) -> View:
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


class _GangingUp(NamedTuple):
    """What his place gives a fighter, when several fight one."""

    dice: int = 0
    score: int = 0
    lands_blows: bool = True


def _ganging_up(me: int, now: Moment, terms: DuelTerms) -> _GangingUp:
    if not now.wave:
        return _GangingUp()
    rules = terms.rules_in("gang")
    if now.many == me:
        return _GangingUp(now.wave * rules.outnumber_dice, now.wave * rules.outnumber_score)
    return _GangingUp(lands_blows=rules.strikes_back == "all" or terms.start == OUTNUMBER)


def _reaches(fighters: Fighters, states: States, now: Moment, rules: DuelRules) -> tuple[Number, Number]:
    """Return the Reach that counts for each in this exchange."""
    a, b = fighters[A].reach, fighters[B].reach
    if rules.reach == "first" and not now.first:
        return 0, 0
    cut: tuple[Number, Number] = a, b
    if rules.reach_cap is not None:
        cut = np.minimum(a, b + rules.reach_cap), np.minimum(b, a + rules.reach_cap)
    if not rules.crowding:
        return cut
    crowded = ((a > b) & states[A].crowded) | ((b > a) & states[B].crowded)
    instead = (cut[B], cut[A]) if rules.reach == "reversing" else (0, 0)
    return np.where(crowded, instead[A], cut[A]), np.where(crowded, instead[B], cut[B])


def _blow(striker: Duellist, victim: Duellist, mine: TraitEffects, theirs: TraitEffects) -> Blow:
    damage = striker.kit.damage
    return Blow(
        strength=striker.body + striker.modifier + mine.modifier,
        body=np.maximum(victim.body + theirs.toughness, 0),
        protection=np.maximum(theirs.protection - mine.pierce, 0),
        damage=damage._replace(bonus=damage.bonus + mine.extra_damage),
    )


class _Bonuses(NamedTuple):
    """All that one fighter has in one exchange, besides his stats."""

    effects: TraitEffects
    on_a_critical: TraitEffects
    ganging_up: _GangingUp
    reach: Number
    """What is added to his total. It is 0 if Reach adds dice."""
    reach_dice: Number

    @property
    def score(self) -> Number:
        return self.effects.score + self.ganging_up.score


def _bonuses(fighters: Fighters, states: States, now: Moment, terms: DuelTerms) -> list[_Bonuses]:
    reaches = _reaches(fighters, states, now, terms.rules)
    found = []
    for me in (A, B):
        kit = fighters[me].kit
        plain = critical = kit.effects(_view(fighters, me, states, now, critical=False))
        if kit.asks("critical"):
            critical = kit.effects(_view(fighters, me, states, now, critical=True))
        reach, reach_dice = (0, reaches[me]) if terms.rules.reach == "dice" else (reaches[me], 0)
        found.append(_Bonuses(plain, critical, _ganging_up(me, now, terms), reach, reach_dice))
    return found


def _attack_dice(fighter: Duellist, mine: _Bonuses, theirs: _Bonuses, charge_dice: int, rules: DuelRules) -> AttackDice:
    extra_dice = mine.effects.dice + theirs.effects.foe_dice + mine.reach_dice + mine.ganging_up.dice + charge_dice
    return AttackDice(
        dice=np.maximum(fighter.fightin + extra_dice, 0),
        hit_on=np.minimum(np.maximum(rules.hit_on - mine.effects.accuracy, 1), rules.sides),
        two_weapons=fighter.two_weapons,
        rerolls=mine.effects.rerolls,
        parried=theirs.effects.parry,
    )


def _leads_needed(mine: _Bonuses, theirs: _Bonuses, rules: DuelRules) -> tuple[Number, Number]:
    """Return the least lead in hits with which he wins, and the least with which he lands a critical."""
    head_start = mine.reach + mine.score - theirs.reach - theirs.score
    takes_draws = (mine.effects.wins_draws > 0) & (theirs.effects.wins_draws == 0)
    wins_from = 1 - head_start - takes_draws
    margin = np.maximum(rules.critical_margin - mine.effects.keen, 1)
    return wins_from, margin - head_start if rules.critical_on == "total" else np.maximum(margin, wins_from)


def attacks(fighters: Fighters, pair: Pair, now: Moment, terms: DuelTerms) -> tuple[Attack, Attack]:
    """Return A's part and B's in an exchange, when they are in this pair of states."""
    rules, states = terms.rules, (STATES[pair[A]], STATES[pair[B]])
    bonuses = _bonuses(fighters, states, now, terms)

    def attack(me: int) -> Attack:
        striker, victim, mine, theirs = fighters[me], fighters[1 - me], bonuses[me], bonuses[1 - me]
        blows = None
        if mine.ganging_up.lands_blows and not states[me].surprised:
            plain = critical = _blow(striker, victim, mine.effects, theirs.effects)
            if striker.kit.asks("critical") or victim.kit.asks("critical"):
                critical = _blow(striker, victim, mine.on_a_critical, theirs.on_a_critical)
            blows = plain, critical._replace(strength=critical.strength * rules.critical_multiplier)
        if now.opening == BUSHWHACK:  # Nobody rolls, so each has a lead of 0: a critical for A, and a loss for B.
            needs = 0 if me == A else 1
            return Attack(AttackDice(0, rules.hit_on, False, 0, 0), 0, 0, needs, needs, blows)
        charge_dice = rules.charge_dice if now.opening == CHARGE and me == A else 0
        dice = _attack_dice(striker, mine, theirs, charge_dice, rules)
        return Attack(dice, mine.reach, mine.score, *_leads_needed(mine, theirs, rules), blows)

    return attack(A), attack(B)


def wounds_removed(rolled: int, most: int) -> int:
    """Return the wounds that a blow removes: at least one, and at most all that the victim has."""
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
    return Remembered(partial(wound_chance, rules.wound, plain_pool(rules)))


def chance_to_hurt(blow: Blow, rules: DuelRules) -> Chance:
    """Return the chance that a blow wounds, and is not saved."""
    chance: Chance = _wounding(rules)(blow.strength, blow.body) * _UNSAVED.take(blow.protection, mode="clip")
    return chance


def harm(damage: Damage, most: int) -> dict[int, Chance]:
    """Return the chance that a blow which hurts removes each number of wounds, if its victim started with `most`."""
    if most == 1:
        return {1: 1.0}
    shares = np.asarray(each(lambda *dice: _by_wounds_removed(*dice, most), *damage))  # By wounds and duel.
    possible = np.flatnonzero(shares.reshape(most + 1, -1).any(1)).tolist()
    return {removed: shares[removed] for removed in possible}
