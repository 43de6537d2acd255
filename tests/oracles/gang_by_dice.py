"""A gang fight, one die at a time, straight from the written rules. It shares no code with the product."""

from collections import Counter
from typing import NamedTuple

from oracles.duel_by_dice import Man, exchange, strike


class Fought(NamedTuple):
    events: set
    rounds: int
    losses: tuple
    falls: Counter
    knockouts: Counter
    """Both are by (side, the number of the fighter's entry in his gang)."""


def fight(rng, gangs, rules, start="fair", max_rounds=None, nerves=(7, 7)):
    """A gang is a list of (count, fields). `rules` has those of the duel and of gangs."""

    def roll(sides):
        return int(rng.random() * sides) + 1

    lines, who = [[], []], {}
    for side, gang in enumerate(gangs):
        for entry, (count, fields) in enumerate(gang):
            for _ in range(count):
                lines[side].append(man := Man(fields, rules))
                who[man] = "ab"[side], entry
                man.surprised = side == 1 and start in ("surprise", "bushwhack")
        if rules.get("order", "random") == "random":
            rng.shuffle(lines[side])
    sizes, most = [len(line) for line in lines], rules.get("most_attackers", 3)
    falls, knockouts = Counter(), Counter()

    def note_a_fall(one, other):
        for victim, victor in ((one, other), (other, one)):
            if not victim.left:
                falls[who[victim]] += 1
                knockouts[who[victor]] += 1

    def close_ranks():
        lines[:] = [[man for man in line if man.left] for line in lines]

    def ended(*events):
        losses = tuple(size - len(line) for size, line in zip(sizes, lines, strict=True))
        return Fought(set(events), rounds, losses, falls, knockouts)

    rounds = 0
    if start == "bushwhack":
        for k, man in enumerate(lines[0][: most * sizes[1]]):
            if (victim := lines[1][k % sizes[1]]).left:
                man.now = victim.now = {"first"}
                strike(roll, man, victim, True, rules)
                note_a_fall(man, victim)
        close_ranks()
    while all(lines):
        if rounds == max_rounds:
            return ended("undecided")
        rounds += 1
        for line, role in zip(lines, ("charging", "charged"), strict=True):
            for man in line:
                man.now = set()
                if rounds == 1:
                    man.now = {"first", role} if start == "charge" else {"first"}
        few, many = sorted(lines, key=len)
        pairs = [(man, few[k % len(few)], k // len(few)) for k, man in enumerate(many[: most * len(few)])]
        attackers = Counter(foe for _, foe, _ in pairs)
        for man, foe, _ in pairs:
            if attackers[foe] > 1:
                man.now.add("outnumbering")
                foe.now.add("outnumbered")
        for man, foe, wave in pairs:
            if foe.left:
                dice, score = wave * rules.get("outnumber_dice", 1), wave * rules.get("outnumber_score", 1)
                strikes_back = wave == 0 or rules.get("strikes_back", "all") == "all"
                exchange(roll, man, foe, rules, (dice, 0), (score, 0), (True, strikes_back))
                note_a_fall(man, foe)
        close_ranks()
        if all(lines):
            a_fails, b_fails = (
                100 * (size - len(line)) >= rules.get("rout_at", 100) * size and roll(6) + roll(6) > nerve
                for size, line, nerve in zip(sizes, lines, nerves, strict=True)
            )
            if a_fails != b_fails:
                return ended("a_victory", "a_rout") if b_fails else ended("b_victory", "b_rout")
    return ended("a_victory" if lines[0] else "b_victory")
