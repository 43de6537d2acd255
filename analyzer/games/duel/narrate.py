"""One duel, told with its real dice."""

import numpy as np

from analyzer.dice.pool import Roll, roll
from analyzer.games.duel.exact import chance_of_a_wound
from analyzer.games.duel.model import DuelRules
from analyzer.games.duel.rules import Duellist, DuelMatchup, die, exchange, strength
from analyzer.games.duel.wounds import HITS_AHEAD, TWO_D6_NEEDS, chart_needs, wound_chance
from analyzer.games.protocol import GIVE_UP_AFTER


def _told(rolled: Roll) -> str:
    return f"[{' '.join(rolled.dice)}] {rolled.hits} hit{'s' * (rolled.hits != 1)}"


def _wound_roll(power: int, body: int, rules: DuelRules, rng: np.random.Generator) -> tuple[bool, str]:
    if power <= 0:
        return False, "too weak"
    if isinstance(rules.wound, str) and rules.wound in HITS_AHEAD:
        blow, resisted = roll(die(rules), power, rng), roll(die(rules), body, rng)
        return blow.hits >= resisted.hits + HITS_AHEAD[rules.wound], f"{_told(blow)} against {_told(resisted)}"
    if rules.wound == "chart":
        face, needs = int(rng.integers(1, 7)), chart_needs(power - body)
        return face >= needs, f"[{face}] needing {needs}+" if needs <= 6 else "off the chart"
    if rules.wound == "2d6":
        first, second = rng.integers(1, 7, 2).tolist()
        return first + second + power - body >= TWO_D6_NEEDS, f"[{first} {second}] {power - body:+} needing 7+"
    chance, drawn = wound_chance(rules.wound, die(rules), power, body), rng.random()
    return drawn < chance, f"drew {drawn:.3f} needing under {chance:.3f}"


def narrate(matchup: DuelMatchup, rng: np.random.Generator) -> list[str]:
    terms, rules = matchup.terms, matchup.terms.rules
    sides: dict[str, Duellist] = {"A": matchup.a, "B": matchup.b}
    wounds = {name: side.wounds for name, side in sides.items()}
    lines = ["Dice: 6! explodes, +4 is an extra die, 2>5 is a re-roll."]

    def strike(striker: str, victim: str, *, critical: bool) -> None:
        power = strength(sides[striker].body + sides[striker].modifier, rules, critical=critical)
        wounded, how = _wound_roll(power, sides[victim].body, rules, rng)
        wounds[victim] -= wounded
        result = f"{victim} is wounded, {wounds[victim]} left" if wounded else "no wound"
        lines.append(f"  Strength {power} against Body {sides[victim].body}: {how}: {result}.")

    surprised = terms.start != "fair"
    if terms.start == "bushwhack":
        lines.append("A bushwhacks B: a critical without a roll.")
        strike("A", "B", critical=True)
    if surprised and wounds["B"]:
        lines.append("B is surprised.")
    endless = chance_of_a_wound(matchup) == 0
    number = 0
    while all(wounds.values()):
        if endless and number:
            return [*lines, "Neither can ever wound the other: undecided."]
        if number == (terms.max_rounds or GIVE_UP_AFTER):
            return [*lines, f"Undecided after {number} exchanges."]
        number += 1
        lines.append(f"Exchange {number}")
        hits = []
        for name, side in sides.items():
            rolled = roll(die(rules, two_weapons=side.two_weapons), side.fightin, rng)
            hits.append(rolled.hits)
            lines.append(f"  {name} rolls {_told(rolled)} + Reach {side.reach} = {rolled.hits + side.reach}")
        outcome = exchange(np.array(hits[0] - hits[1]), matchup.a.reach - matchup.b.reach, rules)
        if outcome.b_win and surprised:
            lines.append("  B wins, but lands no blow: he is no longer surprised.")
            surprised = False
        elif outcome.a_win or outcome.b_win:
            striker, victim = ("A", "B") if outcome.a_win else ("B", "A")
            critical = bool(outcome.a_crit or outcome.b_crit)
            lines.append(f"  {striker} wins{' with a critical' * critical}.")
            strike(striker, victim, critical=critical)
        else:
            lines.append("  A draw.")
    return [*lines, "B is knocked out: A's victory." if wounds["A"] else "A is knocked out: B's victory."]
