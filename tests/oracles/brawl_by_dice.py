"""The brawl, one die at a time, straight from the written rules. It shares no code with the product.

A plan is a list of (action, condition), and a condition is a Python expression over the words of the plan language.
"""

from types import SimpleNamespace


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


class Brawl:
    def __init__(self, rng, a, b, rules, attacks=ATTACKS, kit=None):
        """`kit` maps names to dicts of fields, and a brawler's `has` lists names."""
        self.rng, self.rules, self.events = rng, rules, set()
        self.attacks, self.kit, self.ending = attacks, kit, set()
        self.dice_rolled, self.hit_points = 0, []
        self.a, self.b = (self.enter(name, given) for name, given in (("a", a), ("b", b)))

    def enter(self, name, given):
        one = SimpleNamespace(**given, name=name, prone=False, winded=0, held_in=None, loss=0, choked_for=0, parried=0)
        one.ap = given.get("ap") or 5 + one.agility // 2
        one.hp = given.get("hp") or 15 + one.strength + 2 * one.endurance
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

    def d(self, sides):
        self.dice_rolled += 1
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
        if self.attacks[action].needs not in (None, *me.has):
            return False
        return self.attacks[action].damage or not (me.held_in or foe.held_in == action)

    def bonus(self, me, action, field):
        return sum(piece[field] for piece in me.kit if action in piece["actions"])

    def grip(self, me, foe):
        return (me.strength - foe.strength) * self.rules.get("grip", 0)

    def parry(self, one, armed):
        if one.holding == "nothing":
            skill = one.unarmed - (self.rules.get("parry_armed_nothing", 10) if armed else 0)
        elif one.holding == "melee" and armed:
            skill = one.melee - self.rules.get("parry_armed_melee", 0)
        else:
            skill = one.melee - PARRY[one.holding]
        return self.d(100) <= skill + sum(piece["parry"] for piece in one.kit)

    def escape(self, me, foe):
        skill = me.unarmed + self.bonus(me, "escape", "skill") + self.grip(me, foe)
        if self.d(100) <= skill and (self.rules["escape"] == "test" or self.d(100) > foe.unarmed):
            self.release()

    def attack(self, me, foe, action):
        how = self.attacks[action]
        handicap = 0 if how.on_held and foe.held_in else how.handicap
        if foe.held_in == "headlock" and (how.head or self.rules["headlock_halves"] == "all"):
            handicap //= 2
        skill = getattr(me, how.skill) + self.bonus(me, action, "skill") + (0 if how.damage else self.grip(me, foe))
        die = self.d(100)
        if die > skill - handicap:
            return
        critical = die <= me.luck + how.critical
        cap = self.rules["parries_per_turn"]
        able = not foe.prone and (not foe.held_in or self.rules["held_can_parry"]) and (not cap or foe.parried < cap)
        if able and not critical:
            foe.parried += 1
            if self.parry(foe, armed=how.skill == "melee"):
                return
        if not how.damage:
            self.release()
            foe.held_in = action
            return
        dice, extra = how.damage
        damage = sum(self.d(6) for _ in range(dice)) + extra + (me.strength + me.agility + 1) // 2
        damage += (how.boots if me.boots else 0) + self.bonus(me, action, "damage")
        if critical:
            self.events.add(f"{me.name}_crit")
            damage *= self.rules["critical_multiplier"]
        if not (critical and self.rules["critical_ignores_armour"]):
            damage -= max(0, foe.armour - how.pierce)
        damage = max(0, damage)
        foe.hp -= damage
        if how.floors and damage and self.d(100) > foe.body_control - 2 * damage:
            foe.prone = True
            if how.winds:
                foe.winded = max(foe.winded, self.d(3) + foe.male)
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
                cost = self.attacks[action].ap if action in self.attacks else 4
                if cost <= ap and self.legal(me, foe, action) and (not condition or eval(condition, {}, seen)):
                    break
            else:
                return None
            ap -= cost
            if action == "stand":
                me.prone = False
            elif action == "escape":
                self.escape(me, foe)
            else:
                self.attack(me, foe, action)
            if foe.hp <= 0:
                return {f"{me.name}_victory", f"{me.name}_ko"}

    def play(self, max_rounds):
        lead = {"a": 1, "b": -1, "initiative": 0}[self.rules["first"]]
        while not lead:
            first, second = (one.agility + one.perception + one.luck // 2 + self.d(6) for one in (self.a, self.b))
            lead = first - second
        order = (self.a, self.b) if lead > 0 else (self.b, self.a)
        self.hit_points.append([self.a.hp, self.b.hp])
        for number in range(1, max_rounds + 1):
            ending = self.turn(*order) or self.turn(*order[::-1])
            self.hit_points.append([self.a.hp, self.b.hp])
            if ending:
                self.ending = ending
                return self.events | ending, number
        return self.events | {"undecided"}, max_rounds
