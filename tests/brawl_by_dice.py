"""The brawl, one die at a time, straight from the written rules. It shares no code with the product.

A plan is a list of (action, condition), and a condition is a Python expression over the words of the plan language.
"""

from types import SimpleNamespace

# AP, handicap, damage over D6 + CCD (None for a hold), critical chance, bonus in boots, aimed at the head
ATTACKS = {
    "punch": (3, 0, 0, 0, 0, False),
    "kick": (4, 10, 2, 0, 1, False),
    "knee": (4, 30, 2, 0, 0, False),
    "choke": (4, 20, None, 0, 0, False),
    "headlock": (4, 30, None, 0, 0, False),
    "clinch": (4, 10, None, 0, 0, False),
    "head-punch": (4, 30, 0, 15, 0, True),
    "head-kick": (5, 60, 2, 30, 1, True),
}
PARRY = {"melee": 10, "handgun": 15, "rifle": 20}


class Brawl:
    def __init__(self, rng, a, b, rules):
        self.rng, self.rules, self.events = rng, rules, set()
        self.a, self.b = (self.enter(name, given) for name, given in (("a", a), ("b", b)))

    def enter(self, name, given):
        one = SimpleNamespace(**given, name=name, prone=False, winded=0, held_in=None, loss=0, choked_for=0, parried=0)
        one.ap = given.get("ap") or 5 + one.agility // 2
        one.hp = given.get("hp") or 15 + one.strength + 2 * one.endurance
        named = [action for action, _ in one.plan]
        one.plan = [(action, None) for action in ("escape", "stand") if action not in named] + one.plan
        return one

    def d(self, sides):
        return int(self.rng.random() * sides) + 1

    def release(self):
        for one in (self.a, self.b):
            one.held_in, one.loss, one.choked_for = None, 0, 0

    def legal(self, me, foe, action):
        if action == "escape":
            return me.held_in and self.rules["escape"] != "never"
        if action == "stand":
            return me.prone and not me.held_in
        if me.prone or me.held_in in ("clinch", "headlock"):
            return False
        return ATTACKS[action][2] is not None or not (me.held_in or foe.held_in == action)

    def attack(self, me, foe, action):
        _, handicap, extra, critical_chance, boots, head = ATTACKS[action]
        if action == "knee" and foe.held_in:
            handicap = 0
        if foe.held_in == "headlock" and (head or self.rules["headlock_halves"] == "all"):
            handicap //= 2
        die = self.d(100)
        if die > me.unarmed - handicap:
            return
        critical = die <= me.luck + critical_chance
        cap = self.rules["parries_per_turn"]
        able = not foe.prone and (not foe.held_in or self.rules["held_can_parry"]) and (not cap or foe.parried < cap)
        if able and not critical:
            foe.parried += 1
            if self.d(100) <= (foe.unarmed if foe.holding == "nothing" else foe.melee - PARRY[foe.holding]):
                return
        if extra is None:
            self.release()
            foe.held_in = action
            return
        damage = self.d(6) + extra + (me.strength + me.agility + 1) // 2 + (boots if me.boots else 0)
        if critical:
            self.events.add(f"{me.name}_crit")
            damage *= self.rules["critical_multiplier"]
        if not (critical and self.rules["critical_ignores_armour"]):
            damage = max(0, damage - foe.armour)
        foe.hp -= damage
        if action == "knee" and damage and self.d(100) > foe.body_control - 2 * damage:
            foe.prone, foe.winded = True, max(foe.winded, self.d(3) + foe.male)
            self.release()

    def turn(self, me, foe):
        """Returns how the fight ended, if it did."""
        if me.held_in == "choke":
            me.loss += 1 if self.d(100) <= me.athletics - 20 * me.choked_for else 2
            me.choked_for += 1
        ap, foe.parried = me.ap - me.loss, 0
        if ap <= 0:
            return {f"{foe.name}_victory", f"{foe.name}_choke"}
        if me.winded:
            ap, me.winded = ap - ap // 2, me.winded - 1
        while True:
            seen = {"held": bool(me.held_in), "foe_held": bool(foe.held_in), "foe_prone": foe.prone}
            seen |= {"foe_winded": foe.winded > 0, "ap": ap, "hp": me.hp, "foe_hp": foe.hp}
            for action, condition in me.plan:
                cost = ATTACKS[action][0] if action in ATTACKS else 4
                if cost <= ap and self.legal(me, foe, action) and (not condition or eval(condition, {}, seen)):
                    break
            else:
                return None
            ap -= cost
            if action == "stand":
                me.prone = False
            elif action != "escape":
                self.attack(me, foe, action)
            elif self.d(100) <= me.unarmed and (self.rules["escape"] == "test" or self.d(100) > foe.unarmed):
                self.release()
            if foe.hp <= 0:
                return {f"{me.name}_victory", f"{me.name}_ko"}

    def play(self, max_rounds):
        lead = {"a": 1, "b": -1, "initiative": 0}[self.rules["first"]]
        while not lead:
            first, second = (one.agility + one.perception + one.luck // 2 + self.d(6) for one in (self.a, self.b))
            lead = first - second
        order = (self.a, self.b) if lead > 0 else (self.b, self.a)
        for number in range(1, max_rounds + 1):
            if ending := self.turn(*order) or self.turn(*order[::-1]):
                return self.events | ending, number
        return self.events | {"undecided"}, max_rounds
