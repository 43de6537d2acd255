"""What one more fighter is worth, as a verdict and a table."""

import pandas as pd

from analyzer import words
from analyzer.questions.numbers import Numbers
from analyzer.wording.formats import declared
from analyzer.wording.people import plural
from analyzer.wording.verdict import Verdict
from analyzer.wording.worth import more_or_less, why_not

_SIZE_TOLD = 3


def verdict(numbers: Numbers) -> Verdict:
    by_size = {fight.size: fight for fight in numbers.fights}
    told = f"Two {plural(numbers.fighter)} beat one in {words.percent(by_size[1].larger_wins)} of their fights."
    needed = by_size[_SIZE_TOLD].needed
    if needed.obstacle is None:
        change = more_or_less(needed.change, numbers.label)
        told += f" A gang of {_SIZE_TOLD} is even with {_SIZE_TOLD + 1} if each has {change}."
    return Verdict(told)


def table(numbers: Numbers) -> pd.DataFrame:
    rows = []
    for fight in numbers.fights:
        why = why_not(fight.needed, numbers.label)
        rows.append((f"{fight.size} against {fight.size + 1}", fight.smaller_wins, fight.needed.change, why))
    return declared(pd.DataFrame(rows, columns=["fight", "a_victory", "worth", "why"]), ["a_victory"])
