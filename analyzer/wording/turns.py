"""One turn's attacks and an unbroken choke, as verdicts and tables."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.dice.pool import Chances
from analyzer.games.brawl.unopposed import Combination
from analyzer.questions.brawl.turns import Choke, Sequences
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared
from analyzer.wording.verdict import Verdict

_EVEN_CHANCE = 0.5 - 1e-12


def _sequences_verdict(found: Sequences) -> Verdict:
    if not found.combinations:
        return Verdict(f"{found.a} cannot afford any attack with {found.ap} AP.")
    best = found.combinations[0]
    if not best.damage:
        return Verdict(f"No sequence of {found.ap} AP does any damage to {found.b}.")
    return Verdict(f"With {found.ap} AP, '{best.sequence}' does the most damage: {best.damage:.2f} on average.")


def _table_of(combinations: Iterable[Combination]) -> pd.DataFrame:
    table = pd.DataFrame(list(combinations), columns=list(Combination._fields))
    return declared(table, ["ko", "floored", "held"], decimals={"damage": 3})


def sequences(found: Sequences) -> Answer:
    best = found.best_by_budget
    budgets = _table_of(best.values())
    budgets.insert(0, "budget", list(best))
    table = _table_of(found.combinations)
    return Answer.of("sequences", table, _sequences_verdict(found), (), {"budgets": budgets}, a=found.a, b=found.b)


def _first_turn(curve: Chances, chance: float) -> int:
    """Return the turn by which a curve has reached this chance."""
    return int((curve >= chance).argmax()) + 1


def _how_he_blacks_out(found: Choke) -> str:
    out, last_turn = found.unconscious, found.unconscious.size
    if out[-1] == 0:
        return "never blacks out"
    if out[-1] < _EVEN_CHANCE:
        return f"blacks out by turn {last_turn:,} with a chance of {words.percent(out[-1])}"
    likely = _first_turn(out, _EVEN_CHANCE)
    probably = f"by turn {likely:,} with a chance of {words.percent(out[likely - 1], 0)}"
    if out[-1] < 1:
        return f"blacks out {probably}, but is not certain to be out by turn {last_turn:,}"
    sure = _first_turn(out, 1)
    surely = f"by turn {sure} for certain; never released, he is dead by turn {_first_turn(found.dead, 1)}"
    return f"blacks out {probably}, and {surely}" if likely < sure else f"blacks out {surely}"


def choke(found: Choke) -> Answer:
    victim = "an average brawler" if found.victim.lower() == "average" else found.victim
    curves = {"unconscious": found.unconscious, "dead": found.dead, "awake": found.awake}
    table = declared(pd.DataFrame({"turn": np.arange(1, found.dead.size + 1), **curves}), curves)
    return Answer.of("choke", table, Verdict(f"In an unbroken choke {victim} {_how_he_blacks_out(found)}."), b=victim)
