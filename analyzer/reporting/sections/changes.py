"""What changed since the baseline."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from analyzer import words
from analyzer.balance.diff import diff
from analyzer.plots import charts
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.answer import Answer
from analyzer.wording.formats import cell

_EDITS = {"path": "Setting", "status": "Edit", "old": "Before", "new": "Now"}
_UNCARRIED = {"gear": "Gear", "stand_in": "Stand-in", "old": "Before", "new": "Now", "change": "Change"}
_MATCHUPS = {
    "a": "A",
    "b": "B",
    "situation": "Situation",
    "old": "Before",
    "new": "Now",
    "change": "Change",
    "flips": "New favourite",
}


def _claims(answer: Answer) -> pd.DataFrame:
    def standing(row: Mapping[Any, Any], when: str) -> str:
        if words.missing(row[f"{when}_holds"]):
            return "not claimed"
        return f"{cell(answer.tables['claims'], row, f'{when}_value')}, {'holds' if row[f'{when}_holds'] else 'fails'}"

    rows = answer.tables["claims"].to_dict("records")
    told = [(row["name"], standing(row, "old"), standing(row, "new")) for row in rows]
    return pd.DataFrame(told, columns=["Claim", "Before", "Now"])


def write(section: Section, request: Request) -> None:
    if request.baseline is None:
        return
    answer = diff(
        request.baseline,
        request.config,
        list(request.config.games.values()),
        request.settings,
        request.runner,
        request.fallback(),
    )
    verdict = answer.verdict
    if len(answer):  # The verdict quotes the odds of the first row, and names its situation.
        books = (Rulebook.all_of(config, request.settings) for config in (request.config, request.baseline))
        verdict = qualified(
            verdict, *(own[answer["game"][0]].without_places(lambda place: place.path == "start") for own in books)
        )
    section.conclude(f"Against the baseline: {verdict}")
    section.say(*answer.notes)
    if len(answer):
        section.figure("changes", partial(charts.chart, answer.signed(*request.books.values())), f"Chart. {verdict}")
    section.table("edits", "What was edited", answer.tables["edits"], most=500, headings=_EDITS)
    caption = "The score of a stand-in, for gear that nobody uses"
    section.table("uncarried", caption, answer.tables["uncarried"], headings=_UNCARRIED)
    section.table("changes", "A's victory in the matchups that moved most", answer, headings=_MATCHUPS)
    section.table("changed-claims", "Claims that moved", answer.tables["claims"], most=500, shown=_claims(answer))
