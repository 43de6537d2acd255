"""What a pool of dice scores, as a verdict and a table."""

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.questions.hits import Hits
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared
from analyzer.wording.verdict import Verdict

_RAREST = 1e-12 * (1 - 1e-9)
"""The table stops after a chance of one in a million million, which rounding must not cut off."""


def answer(hits: Hits) -> Answer:
    table = pd.DataFrame({"hits": np.arange(hits.exactly.size), "chance": hits.exactly, "at_least": hits.at_least})
    declared(table, ["chance", "at_least"])
    rolled = words.count(hits.dice, "die", "dice")
    if hits.two_weapons:
        rolled += " with two weapons"
    return Answer.of("hits", table[hits.at_least >= _RAREST], Verdict(f"{rolled}: {hits.mean:.3f} hits on average."))
