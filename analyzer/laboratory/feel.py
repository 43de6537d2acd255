"""The feel of the rules: A against his like, as the command `feel --fighter` has it."""

import math

from analyzer import words
from analyzer.laboratory import sides, wording
from analyzer.laboratory.controls import View
from analyzer.laboratory.setup import Setup
from analyzer.model.matchups import Batch
from analyzer.study import feel, finding
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

PRECISION = 0.01
"""Of what is too big to solve."""
_QUICK_BRAWL = 200_000
"""A budget of cases for solving it. Its feel takes tens of times as long."""


def _figure(name: str, value: float) -> str:
    if math.isnan(value):
        return "–"
    return words.number(value, int(name != "long")) if feel.COLUMNS[name].mean else words.percent(value, 0)


def view(setup: Setup) -> View:
    setup = sides.with_plain_texts(setup)  # A setting of one side alone would make the two unlike.
    book = setup.book.without_places(lambda place: place.part == "fighter" and bool(place.owner))
    a, fallback = book.character(setup.state.a, "a"), Fallback(setup.effort.seed, PRECISION)
    who, matchup = f"{wording.title(book, setup.state.a, 'a')} against his like.", book.matchup(a, a)
    if not book.game.mechanic and not finding.is_quick_to_solve(book.game, [Batch.of(matchup)], _QUICK_BRAWL):
        why = "That would take too long here. Save the game, and run `melee-odds feel --game brawl`."
        return {"who": who, "figures": [], "skill": "", "leads": [], "notes": [why]}
    found = feel.of(book.game, matchup, fallback)
    leads = feel.edge(book, a, a, Runner(jobs=1), fallback, most_stats=1)
    return {
        "who": who,
        "figures": [
            {"name": name, "label": column.label, "figure": _figure(name, found.values[name])}
            for name, column in feel.COLUMNS.items()
        ],
        "skill": book.label(leads[0].stat) if leads else "",
        "leads": [{"lead": f"+{one.lead}", "figure": words.percent(one.a_victory, 0)} for one in leads],
        "notes": list(filter(None, [found.why and f"Some figures are missing, as {found.why}.", fallback.method])),
    }
