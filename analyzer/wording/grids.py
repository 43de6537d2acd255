"""What a grid of odds shows, in sentences."""

from collections.abc import Iterable

import pandas as pd

from analyzer import words
from analyzer.questions.average import AverageFighter
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.answer import Answer
from analyzer.wording.conditions import qualified
from analyzer.wording.people import plural
from analyzer.wording.verdict import Verdict


def span(chances: pd.Series) -> str:
    """Return a phrase such as "from 2.0% to 98.0%"."""
    return f"from {words.percent(chances.min())} to {words.percent(chances.max())}"


def never_happens(grid: pd.DataFrame, book: Rulebook) -> Answer:
    """Return what stands in for a heatmap in which every cell is 0."""
    verdict = qualified(Verdict("That cannot happen in any of these matchups."), book)
    return Answer.of("grid", grid, verdict).signed(book)


def between_equals(fighter: AverageFighter, victories: Iterable[float], cases: Iterable[str]) -> str:
    """Say how often A wins in each case, which is a phrase such as "if he charges"."""
    told = [f"{words.percent(victory)} {case}" for victory, case in zip(victories, cases, strict=True)]
    return f"Between {plural(fighter)}, A wins {words.listed(told)}."
