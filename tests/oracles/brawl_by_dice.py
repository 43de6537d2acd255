"""The brawl, rolled with real dice, straight from the written rules. It shares no code with the product.

A plan is a list of (action, condition), and a condition is a Python expression over the words of the plan language.
Many brawls are played side by side. What changes in a brawl is an array with an entry for each, and `fights` are the
numbers of those in which something is being done.
"""

from types import SimpleNamespace

import numpy as np

from oracles.table import Dice, Fought


def attack(ap, handicap, damage=None, **more):
    """`damage` is (number of D6, bonus), or None for a hold."""
    plain = {"critical": 0, "boots": 0, "head": False, "needs": None, "skill": "unarmed", "pierce": 0}
    plain |= {"floors": False, "winds": False, "on_held": False}
    return SimpleNamespace(ap=ap, handicap=handicap, damage=damage, **plain | more)


ATTACKS = {
    "punch": attack(3, 0, (1, 0)),
    "kick": attack(4, 10, (1, 2), boots=1),
    "knee": attack(4, 30, (1, 2), floors=True, winds=True, on_held=True),
    "choke": attack(4, 20),
    "headlock": attack(4, 30),
    "clinch": attack(4, 10),
    "head-punch": attack(4, 30, (1, 0), critical=15, head=True),
    "head-kick": attack(5, 60, (1, 2), critical=30, boots=1, head=True),
}
PARRY = {"melee": 10, "handgun": 15, "rifle": 20}
FREE, CHOKE, HEADLOCK, CLINCH = range(4)
HOLDS = {"choke": CHOKE, "headlock": HEADLOCK, "clinch": CLINCH}


def holds(condition, seen):
    """Return whether a condition holds. Python's own `and` and `not` take no arrays."""
    if " and " in condition:
        return np.all([holds(part, seen) for part in condition.split(" and ")], axis=0)
    if condition.startswith("not "):
        return ~holds(condition[4:], seen)
    return eval(condition, {}, seen)


class Brawls:
    def __init__(self, seed, count, a, b, rules, attacks=ATTACKS, kit=None):
        """`kit` maps names to dicts of fields, and a brawler's `has` lists names."""
        self.count, self.rules, self.attacks, self.kit = count, rules, attacks, kit
        self.dice, self.fought = Dice(np.random.default_rng(seed), count), Fought(count)
        self.a, self.b = (self.enter(name, given) for name, given in (("a", a), ("b", b)))
        self.is_over = np.zeros(count, bool)

    def enter(self, name, given):
        one = SimpleNamespace(**given, name=name, prone=np.zeros(self.count, bool))
        one.winded, one.held_in, one.loss, one.choked_for, one.parried = np.zeros((5, self.count), int)
        one.ap = given.get("ap") or 5 + one.agility // 2
        one.hp = np.full(self.count, given.get("hp") or 15 + one.strength + 2 * one.endurance)
        one.has = given.get("has", [])
        one.kit = [self.kit[piece] for piece in one.has]
        for piece in one.kit:
            if one.holding == "nothing":
                one.holding = piece["holding"]
            one.plan = one.plan or piece["plan"]
        one.plan = one.plan or [("kick", None), ("punch", None)]
        named = [action for action, _ in one.plan]
        one.plan = [(action, None) for action in ("escape", "stand") if action not in named] + one.plan
        return one

    def release(self, fights):
        for one in (self.a, self.b):
            one.held_in[fights], one.loss[fights], one.choked_for[fights] = FREE, 0, 0

    def wins(self, winner, how, fights):
        self.is_over[fights] = True
        for name in ("victory", how):
            self.fought.happened[f"{winner.name}_{name}"][fights] = True

    def legal(self, me, foe, action, fights):
        held_in, prone = me.held_in[fights], me.prone[fights]
        if action == "escape":
            return (held_in != FREE) & (self.rules["escape"] != "never")
        if action == "stand":
            return prone & (held_in == FREE)
        has_the_kit = self.attacks[action].needs in (None, *me.has)
        if self.attacks[action].damage:
            return has_the_kit & ~prone & (held_in != CLINCH) & (held_in != HEADLOCK)
        return has_the_kit & ~prone & (held_in == FREE) & (foe.held_in[fights] != HOLDS[action])

    def bonus(self, me, action, field):
        return sum(piece[field] for piece in me.kit if action in piece["actions"])

    def grip(self, me, foe):
        return (me.strength - foe.strength) * self.rules.get("grip", 0)

    def parry(self, one, armed, fights):
        if one.holding == "nothing":
            skill = one.unarmed - (self.rules.get("parry_armed_nothing", 10) if armed else 0)
        elif one.holding == "melee" and armed:
            skill = one.melee - self.rules.get("parry_armed_melee", 0)
        else:
            skill = one.melee - PARRY[one.holding]
        one.parried[fights] += 1
        return self.dice.roll(100, fights) <= skill + sum(piece["parry"] for piece in one.kit)

    def escape(self, me, foe, fights):
        skill = me.unarmed + self.bonus(me, "escape", "skill") + self.grip(me, foe)
        fights = fights[self.dice.roll(100, fights) <= skill]
        if self.rules["escape"] != "test":
            fights = fights[self.dice.roll(100, fights) > foe.unarmed]
        self.release(fights)

    def attack(self, me, foe, action, fights):
        how = self.attacks[action]
        handicap = np.where(how.on_held & (foe.held_in[fights] != FREE), 0, how.handicap)
        if how.head or self.rules["headlock_halves"] == "all":
            handicap[foe.held_in[fights] == HEADLOCK] //= 2
        skill = getattr(me, how.skill) + self.bonus(me, action, "skill") + (0 if how.damage else self.grip(me, foe))
        die = self.dice.roll(100, fights)
        succeeds = die <= skill - handicap
        fights, critical = fights[succeeds], die[succeeds] <= me.luck + how.critical

        may_parry = ~critical & ~foe.prone[fights]
        if not self.rules["held_can_parry"]:
            may_parry &= foe.held_in[fights] == FREE
        if self.rules["parries_per_turn"]:
            may_parry &= foe.parried[fights] < self.rules["parries_per_turn"]
        lands = ~may_parry
        lands[may_parry] = ~self.parry(foe, how.skill == "melee", fights[may_parry])

        if how.damage:
            self.hurt(me, foe, action, fights[lands], critical[lands])
        else:
            self.release(fights[lands])
            foe.held_in[fights[lands]] = HOLDS[action]

    def hurt(self, me, foe, action, fights, critical):
        how = self.attacks[action]
        dice, extra = how.damage
        damage = sum(self.dice.roll(6, fights) for _ in range(dice)) + extra + (me.strength + me.agility + 1) // 2
        damage += (how.boots if me.boots else 0) + self.bonus(me, action, "damage")
        self.fought.happened[f"{me.name}_crit"][fights[critical]] = True
        damage *= np.where(critical, self.rules["critical_multiplier"], 1)
        damage -= np.where(critical & self.rules["critical_ignores_armour"], 0, max(0, foe.armour - how.pierce))
        fights, damage = fights[damage > 0], damage[damage > 0]
        foe.hp[fights] -= damage
        self.wins(me, "ko", fights[foe.hp[fights] <= 0])
        if how.floors:
            fights = fights[self.dice.roll(100, fights) > foe.body_control - 2 * damage]
            foe.prone[fights] = True
            if how.winds:
                foe.winded[fights] = np.maximum(foe.winded[fights], self.dice.roll(3, fights) + foe.male)
            self.release(fights)

    def act(self, me, foe, fights, ap):
        """Take the first action of his plan that he can take. Return what it cost, which is 0 where there is none."""
        seen = {"held": me.held_in[fights] != FREE, "foe_held": foe.held_in[fights] != FREE}
        seen |= {"foe_prone": foe.prone[fights], "foe_winded": foe.winded[fights] > 0}
        seen |= {"ap": ap, "hp": me.hp[fights], "foe_hp": foe.hp[fights]}
        spent = np.zeros(fights.size, int)
        for action, condition in me.plan:
            cost = self.attacks[action].ap if action in self.attacks else 4
            takes_it = (spent == 0) & (cost <= ap) & self.legal(me, foe, action, fights)
            if condition:
                takes_it &= holds(condition, seen)
            if not takes_it.any():
                continue
            spent[takes_it] = cost
            if action == "stand":
                me.prone[fights[takes_it]] = False
            elif action == "escape":
                self.escape(me, foe, fights[takes_it])
            else:
                self.attack(me, foe, action, fights[takes_it])
        return spent

    def turn(self, me, foe, fights):
        choked = fights[me.held_in[fights] == CHOKE]
        me.loss[choked] += np.where(self.dice.roll(100, choked) <= me.athletics - 20 * me.choked_for[choked], 1, 2)
        me.choked_for[choked] += 1
        ap, foe.parried[fights] = me.ap - me.loss[fights], 0
        self.wins(foe, "choke", fights[ap <= 0])
        fights, ap = fights[ap > 0], ap[ap > 0]

        is_winded = me.winded[fights] > 0
        ap[is_winded] -= ap[is_winded] // 2
        me.winded[fights[is_winded]] -= 1
        while fights.size:
            spent = self.act(me, foe, fights, ap)
            goes_on = (spent > 0) & ~self.is_over[fights]
            fights, ap = fights[goes_on], (ap - spent)[goes_on]

    def a_goes_first(self):
        lead = np.full(self.count, {"a": 1, "b": -1, "initiative": 0}[self.rules["first"]])
        while not lead.all():
            tied = np.flatnonzero(lead == 0)
            a, b = (one.agility + one.perception + one.luck // 2 + self.dice.roll(6, tied) for one in (self.a, self.b))
            lead[tied] = a - b
        return lead > 0

    def play(self, max_rounds):
        """Play the brawls, and return what came of them."""
        a, b, fought = self.a, self.b, self.fought
        a_is_first = self.a_goes_first()
        fought.wounds.append(np.array([a.hp, b.hp]))
        for _ in range(max_rounds):
            fought.rounds += ~self.is_over
            self.turn(a, b, np.flatnonzero(~self.is_over & a_is_first))
            self.turn(b, a, np.flatnonzero(~self.is_over))
            self.turn(a, b, np.flatnonzero(~self.is_over & ~a_is_first))
            fought.wounds.append(np.array([a.hp, b.hp]))
            if self.is_over.all():
                break
        fought.happened["undecided"], fought.dice = ~self.is_over, self.dice.rolled
        return fought
