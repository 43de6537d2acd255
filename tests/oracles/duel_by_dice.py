"""The duel with its kit, one die at a time, straight from the written rules. It shares no code with the product.

A fighter is a dict of his fields. `weapons` and `traits` are lists of dicts, each with its `name`.
"""

CHART = {1: 3, 0: 4, -1: 5, -2: 6, -3: 6}
BLOW_EFFECTS = ("modifier", "extra_damage", "pierce")


def hits(roll, dice, rules, two_weapons=False, accuracy=0, rerolls=0):
    sides = rules.get("sides", 6)
    hit_on, explode_on = min(max(rules.get("hit_on", 5) - accuracy, 1), sides), rules.get("explode_on", sides)
    total, queue = 0, ["attack"] * dice
    while queue:
        kind, face, may_explode = queue.pop(0), roll(sides), True
        if two_weapons:
            again = kind == "attack" or rules.get("reroll") == "all-dice"
        else:
            again = kind == "attack" and rerolls > 0
        if face < hit_on and again:
            face, may_explode, rerolls = roll(sides), rules.get("reroll_explodes", True), rerolls - 1
        total += face >= hit_on
        if explode_on and face >= explode_on and face >= hit_on and may_explode:
            queue.append("extra")
    return total


def wounds(roll, strength, body, rules):
    gap, rule = strength - body, rules.get("wound", "opposed")
    if strength <= 0:
        return False
    if rule == "chart":
        return roll(6) >= (2 if gap >= 2 else CHART.get(gap, 99))
    if rule == "2d6":
        return roll(6) + roll(6) + gap >= 7
    blow, resisted = hits(roll, strength, rules), hits(roll, body, rules)
    return blow > resisted or (blow == resisted and rule == "opposed")


def damage_dice(weapon):
    count, _, sides = str(weapon.get("damage", 1)).partition("d")
    return int(count), int(sides or 1)


class Man:
    """One fighter in one fight."""

    def __init__(self, fields, rules):
        self.fields, self.left = fields, fields["wounds"]
        self.surprised = self.crowded = self.won_last = False
        self.now = set()
        """The conditions that hold for him in this round, such as `first`."""
        weapons = fields.get("weapons", [])
        self.reach = fields.get("reach", max((weapon["reach"] for weapon in weapons), default=0))
        self.two_weapons = fields.get("two_weapons", len(weapons) == 2)

        def strength(weapon):
            return weapon.get("strength", fields["body"] + weapon.get("modifier", 0))

        def rank(weapon):
            count, sides = damage_dice(weapon)
            reach = weapon["reach"] if rules.get("strikes_with") == "longest" else 0
            stated = (
                reach,
                strength(weapon),
                count * (sides + 1),
                weapon.get("extra_damage", 0),
                weapon.get("pierce", 0),
            )
            # The rules leave the rest of the order open. These are the blow effects of its traits.
            rest = sorted(
                (name, trait[name]) for trait in weapon.get("traits", []) for name in BLOW_EFFECTS if name in trait
            )
            return *stated, rest, -count if sides > 1 else 0

        ranked = sorted(weapons, key=rank, reverse=True)
        self.striking = ranked[0] if ranked else {}
        self.strength = fields["body"] + fields["modifier"] if "modifier" in fields else strength(self.striking)
        # (what gives effects, whether its blow effects count)
        self.sources = [({**fields, "modifier": 0}, True), *((trait, True) for trait in fields.get("traits", []))]
        for place, weapon in enumerate(ranked):
            self.sources += [(one, place == 0) for one in ({**weapon, "modifier": 0}, *weapon.get("traits", []))]
        self.has = {source["name"] for source, _ in self.sources[1:]}

    def holds(self, condition, foe, critical):
        if condition.startswith("not "):
            return not self.holds(condition[4:], foe, critical)
        if condition.startswith("foe_has "):
            return condition[8:] in foe.has
        return condition in self.now or {
            "wounded": self.left < self.fields["wounds"],
            "foe_wounded": foe.left < foe.fields["wounds"],
            "won_last": self.won_last,
            "critical": critical,
        }.get(condition, False)

    def effect(self, name, foe, critical=False):
        return sum(
            source[name]
            for source, strikes in self.sources
            if name in source and (strikes or name not in BLOW_EFFECTS)
            if "when" not in source or all(self.holds(one, foe, critical) for one in source["when"].split(" and "))
        )


def strike(roll, striker, victim, critical, rules):
    """Whether the blow removed a wound."""
    strength = striker.strength + striker.effect("modifier", victim, critical)
    strength *= rules.get("critical_multiplier", 2) if critical else 1
    if not wounds(roll, strength, max(victim.fields["body"] + victim.effect("toughness", striker, critical), 0), rules):
        return False
    save = roll(6)
    if save > 1 and save >= 7 - victim.effect("protection", striker, critical) + striker.effect(
        "pierce", victim, critical
    ):
        return False
    count, sides = damage_dice(striker.striking)
    removed = sum(roll(sides) for _ in range(count)) + striker.effect("extra_damage", victim, critical)
    victim.left = max(victim.left - max(removed, 1), 0)
    return True


def reach_of(me, foe, rules):
    way, cap = rules.get("reach", "always"), rules.get("reach_cap", 999)
    mine, theirs = min(me.reach, foe.reach + cap), min(foe.reach, me.reach + cap)
    crowded = me.reach != foe.reach and max(me, foe, key=lambda man: man.reach).crowded
    if (way == "first" and "first" not in me.now) or (way == "closing" and crowded):
        return 0
    return theirs if way == "reversing" and crowded else mine


def exchange(roll, a, b, rules, extra_dice=(0, 0), extra_score=(0, 0), lands_blows=(True, True)):
    """The winner or None, whether he landed a critical, and whether he wounded."""
    scored, totals = {}, {}
    for me, foe, more_dice, more_score in zip((a, b), (b, a), extra_dice, extra_score, strict=True):
        reach, in_dice = reach_of(me, foe, rules), rules.get("reach") == "dice"
        dice = me.fields["fightin"] + me.effect("dice", foe) + foe.effect("foe_dice", me) + more_dice
        dice += (reach if in_dice else 0) + (rules.get("charge_dice", 1) if "charging" in me.now else 0)
        rolled = hits(roll, max(dice, 0), rules, me.two_weapons, me.effect("accuracy", foe), me.effect("rerolls", foe))
        scored[me] = max(rolled - foe.effect("parry", me), 0)
        totals[me] = scored[me] + (0 if in_dice else reach) + me.effect("score", foe) + more_score
    standing = {me: (totals[me], bool(me.effect("wins_draws", foe))) for me, foe in ((a, b), (b, a))}
    winner = None if standing[a] == standing[b] else max(standing, key=standing.get)
    critical = wounded = False
    if winner and not winner.surprised and lands_blows[winner is b]:
        loser = b if winner is a else a
        basis = scored if rules.get("critical_on") == "dice" else totals
        critical = basis[winner] - basis[loser] >= max(
            rules.get("critical_margin", 3) - winner.effect("keen", loser), 1
        )
        wounded = strike(roll, winner, loser, critical, rules)
    for me, foe in ((a, b), (b, a)):
        me.won_last = me is winner
        if me is winner:
            me.surprised = me.crowded = False
        elif foe.reach < me.reach and (foe is winner or rules.get("closes_on") == "draw"):
            me.crowded = True
    return winner, critical, wounded


def fight(rng, a_fields, b_fields, rules, start, max_rounds):
    """The things that happened, the rounds, and the wounds that the winner has left."""

    def roll(sides):
        return int(rng.random() * sides) + 1

    a, b = Man(a_fields, rules), Man(b_fields, rules)
    a.now, b.now = ({"first", "charging"}, {"first", "charged"}) if start == "charge" else ({"first"}, {"first"})
    b.surprised = start in ("surprise", "bushwhack")
    events, rounds = set(), 0

    def note_opening(winner, critical, wounded):
        side, loser = ("a", b) if winner is a else ("b", a)
        happened = {"win": True, "crit": critical, "wound": wounded, "ko": not loser.left}
        events.update([f"{side}_{what}" for what, so in happened.items() if so] if winner else ["draw"])

    if start == "bushwhack":
        note_opening(a, True, strike(roll, a, b, True, rules))
    while a.left and b.left:
        if rounds == max_rounds:
            return events | {"undecided"}, rounds, 0
        rounds += 1
        result = exchange(roll, a, b, rules)
        if not events:
            note_opening(*result)
        a.now = b.now = set()
    return events | {"a_victory" if a.left else "b_victory"}, rounds, a.left + b.left
