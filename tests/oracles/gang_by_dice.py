"""Gang fights, rolled with real dice, straight from the written rules. It shares no code with the product."""

from itertools import product

import numpy as np

from oracles.duel_by_dice import STATE, Build, Man, exchange, strike
from oracles.table import Dice, Fought


class Line:
    """One gang in every fight. Its `men` are by (fight, place), and the fallen are moved to the end."""

    def __init__(self, rng, count, gang, rules):
        self.builds = [Build(fields, rules) for _, fields in gang]
        entries = np.tile(np.repeat(np.arange(len(gang)), [copies for copies, _ in gang]), (count, 1))
        self.size = entries.shape[1]
        self.men = np.zeros(entries.shape, [*STATE, ("entry", int), ("knockouts", int)])
        self.men["entry"] = rng.permuted(entries, axis=1) if rules.get("order", "random") == "random" else entries
        self.men["fight"] = np.arange(count)[:, None]
        self.men["left"] = np.array([fields["wounds"] for _, fields in gang])[self.men["entry"]]

    def standing(self):
        return (self.men["left"] > 0).sum(axis=1)

    def close_ranks(self):
        order = np.argsort(self.men["left"] == 0, axis=1, kind="stable")
        self.men = self.men.take(order + self.size * self.men["fight"])

    def falls(self, entry):
        """Return, by fight, how many fell of one entry in the gang."""
        return ((self.men["entry"] == entry) & (self.men["left"] == 0)).sum(axis=1)

    def knockouts(self, entry):
        return np.where(self.men["entry"] == entry, self.men["knockouts"], 0).sum(axis=1)


def pairings(many, few, among, most_attackers):
    """Yield each wave's number, its attackers, their foes, and whether those are outnumbered, in the fights `among`.

    Attacker number k takes foe number k, counting round the foes' line again and again. Pairs of the same two builds
    come together. What the caller does to them is written back into the lines.
    """
    attackers, foes = many.standing(), few.standing()
    for wave in range(most_attackers):
        fight, faced = np.nonzero(among[:, None] & (few.men["left"] > 0))
        place = wave * foes[fight] + faced
        fight, faced, place = (numbers[place < attackers[fight]] for numbers in (fight, faced, place))
        outnumbered = (most_attackers > 1) & (faced + foes[fight] < attackers[fight])
        ours, theirs = many.men["entry"][fight, place], few.men["entry"][fight, faced]
        for (entry, build), (foe_entry, foe_build) in product(enumerate(many.builds), enumerate(few.builds)):
            (pairs,) = np.nonzero((ours == entry) & (theirs == foe_entry))
            if pairs.size:
                here, there = fight[pairs] * many.size + place[pairs], fight[pairs] * few.size + faced[pairs]
                man, foe = Man(build, many.men.take(here)), Man(foe_build, few.men.take(there))
                yield wave, man, foe, outnumbered[pairs]
                man.state["knockouts"] += foe.state["left"] == 0
                foe.state["knockouts"] += man.state["left"] == 0
                many.men.put(here, man.state)
                few.men.put(there, foe.state)


def play_a_round(dice, a, b, going, rules):
    a_has_more = a.standing() > b.standing()
    for many, few, among in ((a, b, going & a_has_more), (b, a, going & ~a_has_more)):
        for wave, man, foe, outnumbered in pairings(many, few, among, rules.get("most_attackers", 3)):
            man.state["outnumbering"] = foe.state["outnumbered"] = outnumbered
            man.state["outnumbered"] = foe.state["outnumbering"] = False
            more_dice, more_score = wave * rules.get("outnumber_dice", 1), wave * rules.get("outnumber_score", 1)
            strikes_back = wave == 0 or rules.get("strikes_back", "all") == "all"
            exchange(dice, man, foe, rules, (more_dice, 0), (more_score, 0), (True, strikes_back))
    for line in (a, b):
        line.men["first"] = line.men["charging"] = line.men["charged"] = False
        line.close_ranks()


def fights(seed, count, gangs, rules, start="fair", max_rounds=None, nerves=(7, 7)):
    """Play so many fights. Return what came of them, and the two lines as they ended.

    A gang is a list of (count, fields). `rules` has those of the duel and of gangs.
    """
    dice, fought = Dice(np.random.default_rng(seed), count), Fought(count)
    a, b = (Line(dice.rng, count, gang, rules) for gang in gangs)
    a.men["first"] = b.men["first"] = True
    a.men["charging"] = b.men["charged"] = start == "charge"
    b.men["surprised"] = start in ("surprise", "bushwhack")

    def fails_its_nerve(line, nerve):
        total = dice.roll(6, np.arange(count)) + dice.roll(6, np.arange(count))
        return (100 * (line.size - line.standing()) >= rules.get("rout_at", 100) * line.size) & (total > nerve)

    if start == "bushwhack":
        for _, man, victim, _ in pairings(a, b, np.ones(count, bool), rules.get("most_attackers", 3)):
            strike(dice, man, victim, lands=True, critical=True, rules=rules)
        b.close_ranks()
    going, rounds = b.standing() > 0, 0
    while going.any() and rounds != max_rounds:
        rounds += 1
        fought.rounds[going] = rounds
        play_a_round(dice, a, b, going, rules)
        going &= (a.standing() > 0) & (b.standing() > 0)
        a_fails, b_fails = fails_its_nerve(a, nerves[0]), fails_its_nerve(b, nerves[1])
        fought.happened["a_rout"] |= going & b_fails & ~a_fails
        fought.happened["b_rout"] |= going & a_fails & ~b_fails
        going &= a_fails == b_fails

    fought.happened["a_victory"] = (b.standing() == 0) | fought.happened["a_rout"]
    fought.happened["b_victory"] = (a.standing() == 0) | fought.happened["b_rout"]
    fought.happened["undecided"] = going
    return fought, {"a": a, "b": b}
