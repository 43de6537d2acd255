"""The brawl's rules: from a situation and an action to everything that can follow.

A situation is the whole state of a fight but the hit points. Fighters are numbered 0 (A) and 1 (B).
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from analyzer.dice.arrays import Number, Truth
from analyzer.dice.notation import Dice
from analyzer.games.brawl.combatant import Combatant, Technique
from analyzer.games.brawl.model import HOLDS, Action, BrawlRules
from analyzer.games.brawl.plans import COMPARISONS, View
from analyzer.markov.graph import Index
from analyzer.model.columns import VERDICT_COLUMNS, Column, left_columns, rounds_column
from analyzer.model.matchups import Batch, Matchup

COLUMNS = (
    *VERDICT_COLUMNS,
    Column("a_ko", "A knocks B out", headline=True),
    Column("a_choke", "A chokes B out", headline=True),
    Column("b_ko", "B knocks A out"),
    Column("b_choke", "B chokes A out"),
    Column("a_crit", "A lands a critical", headline=True),
    Column("b_crit", "B lands a critical"),
    rounds_column("Mean rounds"),
    *left_columns("hit points"),
)


Fight = Matchup[BrawlRules, Action, Combatant]
BrawlBatch = Batch[BrawlRules, Action, Combatant]

NOT_BEGUN = -1
BEGIN, END = "(begin turn)", "(end turn)"
"""These two are taken like actions."""
T = TypeVar("T")


class Situation(NamedTuple):
    turn: int
    ap: int = NOT_BEGUN
    parries: int = 0
    hold: str = ""
    holder: int = 0
    choke_loss: int = 0
    """The AP that a choke now takes from each of its victim's turns."""
    choke_turns: int = 0
    """The turns that he has begun in it. Each changes his next test by the choke's handicap."""
    prone: tuple[bool, bool] = (False, False)
    winded: tuple[int, int] = (0, 0)
    """By fighter, the turns still to come in which he loses half his AP."""

    def held(self, fighter: int) -> bool:
        return bool(self.hold) and self.holder != fighter

    def choked(self) -> bool:
        """Whether it is the turn of a choke's victim."""
        return self.hold == "choke" and self.holder != self.turn

    def with_hold(self, hold: str) -> "Situation":
        """The fighter whose turn it is takes a hold; or, with none, any hold ends."""
        return self._replace(hold=hold, holder=self.turn if hold else 0, choke_loss=0, choke_turns=0)

    def view(self, hp: Number, foe_hp: Number) -> View:
        foe = 1 - self.turn
        return View(self.held(self.turn), self.held(foe), self.prone[foe], self.winded[foe] > 0, self.ap, hp, foe_hp)


Damages = tuple[tuple[int, float], ...]
"""Each amount of damage with its share of a branch."""


_LANDS = "lands"


class Branch(NamedTuple):
    """One way that things can go. `after` is None for a blackout. `critical` is for strikes alone."""

    chance: float
    after: Situation | None
    story: str
    dice: float = 0
    """How many are rolled on the way, on average. A D100 is one."""
    damages: Damages = ((0, 1.0),)
    critical: bool = False

    @property
    def lands(self) -> bool:
        """Whether it is a strike that lands. Armour may still leave it no damage."""
        return self.story.startswith(_LANDS)


def as_they_meet(fight: Fight) -> list[Combatant]:
    """Return both sides, without `escape` if the foe has no hold, and without `stand` if he cannot floor."""
    sides = []
    for side, foe in ((fight.a, fight.b), (fight.b, fight.a)):
        called_for = {"escape": foe.holds, "stand": foe.floors}
        sides.append(replace(side, repertoire=tuple(one for one in side.repertoire if called_for.get(one.name, True))))
    return sides


def uses_best(fight: Fight) -> bool:
    return fight.a.plan is None or fight.b.plan is None


def _put(pair: tuple[T, T], number: int, value: T) -> tuple[T, T]:
    return (pair[0], value) if number else (value, pair[1])


def _possible(branches: Iterator[Branch]) -> list[Branch]:
    return [branch for branch in branches if branch.chance > 0]


def passes(target: int) -> float:
    """The chance of a D100 at or below the target."""
    return min(max(target, 0), 100) / 100


def _initiative_leads(fight: Fight) -> list[int]:
    """A's, for each roll of the two D6 that is no tie."""
    return [lead for a in range(6) for b in range(6) if (lead := fight.a.initiative + a - fight.b.initiative - b)]


def chance_a_is_first(fight: Fight) -> float:
    if (first := fight.terms.rules.first) != "initiative":
        return float(first == "a")
    leads = _initiative_leads(fight)
    return sum(lead > 0 for lead in leads) / len(leads)


def initiative_dice(fight: Fight) -> float:
    """On average, since ties are rolled again."""
    return 2 * 36 / len(_initiative_leads(fight)) if fight.terms.rules.first == "initiative" else 0


def end_turn(now: Situation) -> Situation:
    return now._replace(turn=1 - now.turn, ap=NOT_BEGUN, parries=0)


def _with_ap(fight: Fight, now: Situation, chance: float, story: str) -> Branch:
    """Return the branch in which a turn begins, once any choke has been tested. With no AP left he blacks out."""
    ap, dice = fight.sides[now.turn].ap, 0
    if now.choked():
        ap, dice = ap - now.choke_loss, 1
    if ap <= 0:
        return Branch(chance, None, f"{story} and blacks out", dice)
    winded_turns = now.winded[now.turn]
    if winded_turns:
        ap -= ap // 2
    begun = now._replace(ap=ap, winded=_put(now.winded, now.turn, max(winded_turns - 1, 0)))
    return Branch(chance, begun, story, dice)


def begin_turn(fight: Fight, now: Situation) -> list[Branch]:
    """Return the ways in which a turn can begin. A choked fighter first tests his Athletics, and loses more AP."""
    if not now.choked():
        return [_with_ap(fight, now, chance=1.0, story="")]
    rules, me = fight.terms.rules, fight.sides[now.turn]
    handicap = rules.choke_handicap
    resists = passes(me.athletics - handicap * now.choke_turns)
    # Once further turns cannot change the test, counting them would only multiply the situations.
    final_chance = 0 if handicap > 0 else 1
    if handicap != 0 and resists != final_chance:
        now = now._replace(choke_turns=now.choke_turns + 1)
    outcomes = (
        (resists, rules.choke_loss_passed, "resists the choke"),
        (1 - resists, rules.choke_loss_failed, "chokes"),
    )
    return _possible(
        _with_ap(fight, now._replace(choke_loss=now.choke_loss + loss), chance, story)
        for chance, loss, story in outcomes
    )


def allowed(fight: Fight, now: Situation, name: str) -> bool:
    """Whether the fighter whose turn it is may take the action, and can pay for it."""
    technique = fight.sides[now.turn].techniques.get(name)
    if technique is None or technique.ap > now.ap:
        return False
    held, prone = now.held(now.turn), now.prone[now.turn]
    if name == "escape":
        return held and fight.terms.rules.escape != "never"
    if name == "stand":
        return prone and not held
    if name in HOLDS:
        return not prone and not held and name != now.hold
    return not prone and (not held or now.hold == "choke")


def skill_for(fight: Fight, now: Situation, name: str) -> int:
    """The fighter's skill less the action's handicap."""
    me, foe = fight.sides[now.turn], fight.sides[1 - now.turn]
    technique, foe_held = me.techniques[name], now.held(1 - now.turn)
    handicap = technique.handicap_on_held if foe_held else technique.handicap
    if foe_held and now.hold == "headlock" and (technique.head or fight.terms.rules.headlock_halves == "all"):
        handicap //= 2
    grip = me.grip - foe.grip if technique.grips else 0
    return technique.skill + grip - handicap


def act(fight: Fight, now: Situation, name: str) -> list[Branch]:
    if name == BEGIN:
        return begin_turn(fight, now)
    if name == END:
        return [Branch(1.0, end_turn(now), "")]
    technique = fight.sides[now.turn].techniques[name]
    now = now._replace(ap=now.ap - technique.ap)
    if name == "stand":
        return [Branch(1.0, now._replace(prone=_put(now.prone, now.turn, False)), "stands up")]
    return _possible(_escape(fight, now) if name == "escape" else _attack(fight, now, technique))


def _escape(fight: Fight, now: Situation) -> Iterator[Branch]:
    tries = passes(skill_for(fight, now, "escape"))
    kept, dice = (passes(fight.sides[now.holder].unarmed), 2) if fight.terms.rules.escape == "opposed" else (0, 1)
    yield Branch(1 - tries, now, "fails", dice=1)
    yield Branch(tries * kept, now, "is held fast", dice)
    yield Branch(tries * (1 - kept), now.with_hold(""), "breaks free", dice)


def _attack(fight: Fight, now: Situation, attack: Technique) -> Iterator[Branch]:
    rules, foe = fight.terms.rules, 1 - now.turn
    skill = skill_for(fight, now, attack.name)
    hits = passes(skill)
    critical = passes(min(skill, attack.critical))
    yield Branch(1 - hits, now, "misses", dice=1)
    yield from _land(fight, now, attack, critical, dice=1, critical=True)

    plain, dice = hits - critical, 1
    helpless = now.prone[foe] or (now.held(foe) and not rules.held_can_parry)
    if not helpless and not 0 < rules.parries_per_turn <= now.parries:
        defender = fight.sides[foe]
        parried = passes(defender.parry_armed if attack.armed else defender.parry)
        now = now._replace(parries=now.parries + 1) if rules.parries_per_turn else now
        yield Branch(plain * parried, now, "is parried", dice=2)
        plain, dice = plain * (1 - parried), 2
    yield from _land(fight, now, attack, plain, dice, critical=False)


_dice = lru_cache(maxsize=256)(Dice.parse)


@lru_cache(maxsize=1024)
def _damages(dice: str, bonus: int, multiplier: int, armour: int) -> Damages:
    return tuple((max((rolled + bonus) * multiplier - armour, 0), share) for rolled, share in _dice(dice).totals())


@lru_cache(maxsize=1024)
def _body_control_test(damages: Damages, skill: int, handicap: int) -> tuple[tuple[float, Damages], ...]:
    """The chance that the victim stays up, with the damage if he does; and then the same for a fall."""
    stays_up = {damage: passes(skill - handicap * damage) if damage else 1.0 for damage, _ in damages}
    up = [(damage, share * stays_up[damage]) for damage, share in damages]
    down = [(damage, share * (1 - stays_up[damage])) for damage, share in damages]
    outcomes = []
    for ways in (up, down):
        chance = sum(share for _, share in ways)
        outcomes.append((chance, tuple((damage, share / chance) for damage, share in ways if share)))
    return tuple(outcomes)


def _land(
    fight: Fight, now: Situation, attack: Technique, chance: float, dice: int, *, critical: bool
) -> Iterator[Branch]:
    """Yield what can follow an attack that gets through with this `chance`, after so many `dice` have been rolled."""
    if not chance:
        return
    if attack.name in HOLDS:
        yield Branch(chance, now.with_hold(attack.name), "takes hold", dice)
        return
    rules, foe = fight.terms.rules, fight.sides[1 - now.turn]
    multiplier = rules.critical_multiplier if critical else 1
    armour = 0 if critical and rules.critical_ignores_armour else max(foe.armour - attack.pierce, 0)
    damages = _damages(attack.damage, attack.bonus, multiplier, armour)
    story = f"{_LANDS} a critical" if critical else _LANDS
    dice += _dice(attack.damage).count
    if not attack.floors:
        yield Branch(chance, now, story, dice, damages, critical)
        return
    (stays_up, if_up), (goes_down, if_down) = _body_control_test(damages, foe.body_control, rules.knee_fall_handicap)
    share_tested = sum(share for damage, share in if_up if damage)  # A blow that does no damage calls for no test.
    yield Branch(chance * stays_up, now, story, dice + share_tested, if_up, critical)
    # A fall took one die for the test, and one more for the turns that he is winded.
    dice_of_a_fall = dice + (2 if attack.winds else 1)
    falls = _falls(fight, now, attack)
    for fallen in falls:
        yield Branch(chance * goes_down / len(falls), fallen, f"{story}, flooring", dice_of_a_fall, if_down, critical)


def _falls(fight: Fight, now: Situation, attack: Technique) -> list[Situation]:
    """The equally likely situations after a strike floors the foe."""
    rules, foe = fight.terms.rules, 1 - now.turn
    down = now.with_hold("")._replace(prone=_put(now.prone, foe, True))
    if not attack.winds:
        return [down]
    longer = rules.knee_winded_male if fight.sides[foe].male else 0
    return [
        down._replace(winded=_put(now.winded, foe, max(now.winded[foe], turns + longer)))
        for turns in range(1, rules.knee_winded_die + 1)
    ]


def _bands(fight: Fight, number: int) -> tuple[Index, Index]:
    """A fighter's band for each number of hit points, and one number from each band."""
    hp = np.arange(fight.sides[number].hp + 1).clip(1)
    tests = {
        (condition.comparison, condition.number)
        for planner, subject in ((number, "hp"), (1 - number, "foe_hp"))
        for entry in fight.sides[planner].plan or ()
        for condition in entry.conditions
        if condition.subject == subject
    }
    if not tests:
        return np.zeros_like(hp), hp[-1:]
    answers = np.array([COMPARISONS[comparison](hp, limit) for comparison, limit in sorted(tests)])
    _, samples, bands = np.unique(answers.T, axis=0, return_index=True, return_inverse=True)
    return bands.ravel(), hp[samples]


class Chooser:
    """What the plans do in a situation, for all hit points at once. Those that no plan tells apart share a *band*."""

    def __init__(self, fight: Fight) -> None:
        self._fight = fight
        (bands_a, hp_a), (bands_b, hp_b) = _bands(fight, 0), _bands(fight, 1)
        self.bands = bands_a, bands_b
        self._hp = (int(hp_a[0]), int(hp_b[0])) if hp_a.size == hp_b.size == 1 else (hp_a[:, None], hp_b[None, :])

    def entries(self, now: Situation) -> int | Index:
        """The number of the plan's entry that is taken, for each pair of bands. Past the last, the turn ends."""
        plan = self._fight.sides[now.turn].plan or ()
        view = now.view(self._hp[now.turn], self._hp[1 - now.turn])
        taken: int | Index = len(plan)
        for number in reversed(range(len(plan))):
            if allowed(self._fight, now, plan[number].action):
                holds: Truth = True
                for condition in plan[number].conditions:
                    holds = holds & condition.holds(view)
                if not isinstance(holds, bool):
                    taken = np.where(holds, number, taken)
                elif holds:
                    taken = number
        return taken
