"""The duel with its kit, rolled with real dice, straight from the written rules. It shares no code with the product.

A fighter is a dict of his fields. `weapons` and `traits` are lists of dicts, each with its `name`. Many fights are
played side by side, so a number or a fact is an array with an entry for each.
"""

from typing import NamedTuple

import numpy as np

from oracles.table import Dice, Fought

CHART = {2: 2, 1: 3, 0: 4, -1: 5, -2: 6, -3: 6, -4: 99}
"""By Strength less Body, the least roll that wounds."""
BLOW_EFFECTS = ("modifier", "extra_damage", "pierce")
CONDITIONS = ("first", "charging", "charged", "outnumbering", "outnumbered", "won_last")
STATE = [("fight", int), ("left", int), *((name, bool) for name in ("surprised", "crowded", *CONDITIONS))]


def hits(dice, fights, pool, rules, two_weapons=False, accuracy=0, rerolls=0):
    """Return the hits of a pool of so many dice, in each of these fights."""
    sides = rules.get("sides", 6)
    hit_on = np.broadcast_to(np.clip(rules.get("hit_on", 5) - accuracy, 1, sides), fights.shape)
    explode_on = rules.get("explode_on", sides) or sides + 1

    def throw(how_many):
        owner = np.repeat(np.arange(fights.size), how_many)
        face = dice.roll(sides, fights[owner])
        hit = face >= hit_on[owner]
        explodes = hit & (face >= explode_on)
        return np.bincount(owner[hit], minlength=fights.size), np.bincount(owner[explodes], minlength=fights.size)

    total, are_attack_dice = np.zeros(fights.size, int), True
    while pool.any():
        scored, exploded = throw(pool)
        misses = pool - scored
        if two_weapons and (are_attack_dice or rules.get("reroll") == "all-dice"):
            scored_again, exploded_again = throw(misses)
        elif are_attack_dice and np.any(rerolls):
            scored_again, exploded_again = throw(np.clip(rerolls, 0, misses))
        else:
            scored_again = exploded_again = 0
        total += scored + scored_again
        pool = exploded + exploded_again if rules.get("reroll_explodes", True) else exploded
        are_attack_dice = False
    return total


def wounds(dice, fights, strength, body, rules):
    """Return whether each blow wounds."""
    gap, rule = strength - body, rules.get("wound", "opposed")
    if rule == "chart":
        needs = np.array([CHART[number] for number in range(-4, 3)])[np.clip(gap, -4, 2) + 4]
        return dice.roll(6, fights) >= needs
    if rule == "2d6":
        return dice.roll(6, fights) + dice.roll(6, fights) + gap >= 7
    blow, resisted = hits(dice, fights, strength, rules), hits(dice, fights, body, rules)
    return blow >= resisted if rule == "opposed" else blow > resisted


def damage_dice(weapon):
    count, _, sides = str(weapon.get("damage", 1)).partition("d")
    return int(count), int(sides or 1)


class Build:
    """What a fighter brings to every fight."""

    def __init__(self, fields, rules):
        self.fields = fields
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


class Man(NamedTuple):
    """One fighter, with his STATE in each of some fights."""

    build: Build
    state: np.ndarray

    def among(self, chosen):
        """Return a copy of him in some of those fights."""
        return Man(self.build, self.state.compress(chosen))

    def holds(self, condition, foe, critical):
        if condition.startswith("not "):
            return np.logical_not(self.holds(condition[4:], foe, critical))
        if condition.startswith("foe_has "):
            return condition[8:] in foe.build.has
        if condition == "wounded":
            return self.state["left"] < self.build.fields["wounds"]
        if condition == "foe_wounded":
            return foe.holds("wounded", self, critical)
        return critical if condition == "critical" else self.state[condition]

    def effect(self, name, foe, critical=False):
        total = np.zeros(len(self.state), int)
        for source, strikes in self.build.sources:
            if name in source and (strikes or name not in BLOW_EFFECTS):
                counts = True
                for condition in filter(None, source.get("when", "").split(" and ")):
                    counts = counts & self.holds(condition, foe, critical)
                total += np.where(counts, source[name], 0)
        return total


def strike(dice, striker, victim, lands, critical, rules):
    """Resolve a blow in the fights where it `lands`. Return whether it removed a wound, in each fight."""
    strength = striker.build.strength + striker.effect("modifier", victim, critical)
    strength *= np.where(critical, rules.get("critical_multiplier", 2), 1)
    body = np.maximum(victim.build.fields["body"] + victim.effect("toughness", striker, critical), 0)
    saves_on = 7 - victim.effect("protection", striker, critical) + striker.effect("pierce", victim, critical)
    extra_damage = striker.effect("extra_damage", victim, critical)

    fights = victim.state["fight"]
    blows = np.flatnonzero(lands & (strength > 0))
    blows = blows[wounds(dice, fights[blows], strength[blows], body[blows], rules)]
    save = dice.roll(6, fights[blows])
    blows = blows[(save == 1) | (save < saves_on[blows])]
    count, sides = damage_dice(striker.build.striking)
    damage = count if sides == 1 else sum(dice.roll(sides, fights[blows]) for _ in range(count))
    removed = np.zeros(fights.size, int)
    removed[blows] = np.maximum(damage + extra_damage[blows], 1)
    victim.state["left"] = np.maximum(victim.state["left"] - removed, 0)
    return removed > 0


def reach_of(me, foe, rules):
    way, cap = rules.get("reach", "always"), rules.get("reach_cap", 999)
    mine, theirs = min(me.build.reach, foe.build.reach + cap), min(foe.build.reach, me.build.reach + cap)
    longer = max(me, foe, key=lambda man: man.build.reach)
    crowded = longer.state["crowded"] & (me.build.reach != foe.build.reach)
    if way == "first":
        return np.where(me.state["first"], mine, 0)
    if way == "closing":
        return np.where(crowded, 0, mine)
    if way == "reversing":
        return np.where(crowded, theirs, mine)
    return mine


def attack(dice, me, foe, rules, extra_dice, extra_score):
    """Return his hits after parries, and his total."""
    reach, in_dice = reach_of(me, foe, rules), rules.get("reach") == "dice"
    pool = me.build.fields["fightin"] + me.effect("dice", foe) + foe.effect("foe_dice", me) + extra_dice
    pool += (reach if in_dice else 0) + np.where(me.state["charging"], rules.get("charge_dice", 1), 0)
    how = me.build.two_weapons, me.effect("accuracy", foe), me.effect("rerolls", foe)
    rolled = hits(dice, me.state["fight"], np.maximum(pool, 0), rules, *how)
    scored = np.maximum(rolled - foe.effect("parry", me), 0)
    return scored, scored + (0 if in_dice else reach) + me.effect("score", foe) + extra_score


def exchange(dice, a, b, rules, extra_dice=(0, 0), extra_score=(0, 0), lands_blows=(True, True)):
    """Play one exchange. Return for each side whether he won, whether he landed a critical, and whether he wounded."""
    pairs = (a, b), (b, a)
    attacks = [attack(dice, *pairs[side], rules, extra_dice[side], extra_score[side]) for side in (0, 1)]
    scored, totals = zip(*attacks, strict=True)
    basis = scored if rules.get("critical_on") == "dice" else totals
    wins_draws = [me.effect("wins_draws", foe) > 0 for me, foe in pairs]

    results = []
    for side, (me, foe) in enumerate(pairs):
        lead = totals[side] - totals[1 - side]
        wins = (lead > 0) | ((lead == 0) & wins_draws[side] & ~wins_draws[1 - side])
        lands = wins & ~me.state["surprised"] & lands_blows[side]
        margin = np.maximum(rules.get("critical_margin", 3) - me.effect("keen", foe), 1)
        critical = lands & (basis[side] - basis[1 - side] >= margin)
        results.append({"win": wins, "crit": critical, "wound": strike(dice, me, foe, lands, critical, rules)})

    for side, (me, foe) in enumerate(pairs):
        wins, loses = results[side]["win"], results[1 - side]["win"]
        me.state["won_last"] = wins
        if foe.build.reach < me.build.reach:
            me.state["crowded"] |= ~wins if rules.get("closes_on") == "draw" else loses
        me.state["surprised"] &= ~wins
        me.state["crowded"] &= ~wins
    return results


def _note_the_opening(fought, results, men):
    for side, result, foe in zip("ab", results, men[::-1], strict=True):
        fought.happened.update({f"{side}_{what}": so for what, so in result.items()})
        fought.happened[f"{side}_ko"] = foe.state["left"] == 0
    fought.happened["draw"] = ~fought.happened["a_win"] & ~fought.happened["b_win"]


def fights(seed, count, a_fields, b_fields, rules, start="fair", max_rounds=None):
    """Play so many duels, and return what came of them."""
    dice, fought = Dice(np.random.default_rng(seed), count), Fought(count)
    a, b = (Man(Build(fields, rules), np.zeros(count, STATE)) for fields in (a_fields, b_fields))
    for man in (a, b):
        man.state["fight"], man.state["left"], man.state["first"] = np.arange(count), man.build.fields["wounds"], True
    a.state["charging"] = b.state["charged"] = start == "charge"
    b.state["surprised"] = start in ("surprise", "bushwhack")

    if start == "bushwhack":
        always = np.ones(count, bool)
        free_blow = {"win": always, "crit": always, "wound": strike(dice, a, b, always, always, rules)}
        _note_the_opening(fought, [free_blow, {}], (a, b))
    left = np.array([a.state["left"], b.state["left"]])
    fought.wounds.append(left.copy())
    rounds = 0
    while left.all(axis=0).any() and rounds != max_rounds:
        rounds += 1
        both_stand = (a.state["left"] > 0) & (b.state["left"] > 0)
        a, b = a.among(both_stand), b.among(both_stand)
        results = exchange(dice, a, b, rules)
        if not fought.happened:
            _note_the_opening(fought, results, (a, b))
        for side, man in enumerate((a, b)):
            man.state["first"] = man.state["charging"] = man.state["charged"] = False
            left[side, man.state["fight"]] = man.state["left"]
        fought.rounds[a.state["fight"]] = rounds
        fought.wounds.append(left.copy())

    fought.happened.update(a_victory=left[1] == 0, b_victory=left[0] == 0, undecided=left.all(axis=0))
    fought.dice = dice.rolled
    return fought
