"""What a pool of dice scores, as a verdict and a table."""

import pandas as pd

from analyzer import words
from analyzer.questions.hits import Hits
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared
from analyzer.wording.verdict import Verdict

_RAREST = 1e-12 * (1 - 1e-9)
"""The table stops after a chance of one in a million million, which rounding must not cut off."""


def _verdict(hits: Hits) -> Verdict:
    if hits.expression:
        mean = round(hits.mean, 3) + 0.0  # The sum turns -0.0 into 0.0.
        return Verdict(
            f"{hits.expression}: {mean:,.3f} on average, with a standard deviation of {hits.deviation:,.3f}."
        )
    rolled = words.count(hits.dice, "die", "dice")
    if hits.two_weapons:
        rolled += " with two weapons"
    return Verdict(f"{rolled}: {hits.mean:.3f} hits on average.")


def answer(hits: Hits) -> Answer:
    table = pd.DataFrame({"hits": hits.values, "chance": hits.exactly, "at_least": hits.at_least})
    declared(table, ["chance", "at_least"])
    about = {"roll": hits.expression} if hits.expression else {}
    return Answer.of("hits", table[table["at_least"] >= _RAREST], _verdict(hits), (), None, **about)
