"""The duel, one die at a time, straight from the written rules. It shares no code with the product."""

CHART = {1: 3, 0: 4, -1: 5, -2: 6, -3: 6}


def hits(roll, dice, rules, two_weapons=False):
    sides = rules.get("sides", 6)
    hit_on, explode_on = rules.get("hit_on", 5), rules.get("explode_on", sides)
    total, queue = 0, ["attack"] * dice
    while queue:
        kind, face, may_explode = queue.pop(0), roll(sides), True
        if two_weapons and face < hit_on and (kind == "attack" or rules.get("reroll") == "all-dice"):
            face, may_explode = roll(sides), rules.get("reroll_explodes", True)
        total += face >= hit_on
        if explode_on and face >= explode_on and may_explode:
            queue.append("extra")
    return total


def wounds(roll, striker, victim, critical, rules):
    strength = (striker["body"] + striker["modifier"]) * (rules.get("critical_multiplier", 2) if critical else 1)
    gap, rule = strength - victim["body"], rules.get("wound", "opposed")
    if strength <= 0:
        return False
    if rule == "chart":
        return roll(6) >= (2 if gap >= 2 else CHART.get(gap, 99))
    if rule == "2d6":
        return roll(6) + roll(6) + gap >= 7
    blow, resisted = hits(roll, strength, rules), hits(roll, victim["body"], rules)
    return blow > resisted or (blow == resisted and rule == "opposed")


def fight(rng, a, b, rules, start, max_rounds):
    def roll(sides):
        return int(rng.random() * sides) + 1

    fighters, left = {"a": a, "b": b}, {"a": a["wounds"], "b": b["wounds"]}
    events, surprised, rounds = set(), start != "fair", 0

    def blow(who, foe, critical, opening):
        hurt = wounds(roll, fighters[who], fighters[foe], critical, rules)
        left[foe] -= hurt
        if opening:
            events.update(
                f"{who}_{what}" for what, so in (("crit", critical), ("wound", hurt), ("ko", not left[foe])) if so
            )

    if start == "bushwhack":
        events.add("a_win")
        blow("a", "b", True, True)
    while left["a"] and left["b"]:
        if rounds == max_rounds:
            return events | {"undecided"}, rounds
        rounds += 1
        opening = rounds == 1 and start != "bushwhack"
        scored = {who: hits(roll, one["fightin"], rules, one["two_weapons"]) for who, one in fighters.items()}
        totals = {who: scored[who] + fighters[who]["reach"] for who in "ab"}
        if totals["a"] == totals["b"]:
            events.update(["draw"] * opening)
            continue
        who, foe = ("a", "b") if totals["a"] > totals["b"] else ("b", "a")
        events.update([f"{who}_win"] * opening)
        if who == "b" and surprised:
            surprised = False
            continue
        basis = scored if rules.get("critical_on") == "dice" else totals
        blow(who, foe, basis[who] - basis[foe] >= rules.get("critical_margin", 3), opening)
    return events | {"a_victory" if left["a"] else "b_victory"}, rounds
