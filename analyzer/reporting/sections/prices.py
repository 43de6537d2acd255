"""Flat prices for each stat and weapon."""

import re

from analyzer import words
from analyzer.balance.cost import cost
from analyzer.errors import InputError
from analyzer.mechanics.pools.stock import SECOND_WEAPON
from analyzer.plots.labels import label
from analyzer.reporting.pieces import Request, Section
from analyzer.wording.answer import Answer, largest_first
from analyzer.wording.conditions import qualified

_MOST_TOLD = 4
_WHAT_THEY_ARE = (
    "Flat prices are those under which the difference between two fighters' points best predicts who wins. They "
    "come from the odds alone, whatever the game now charges."
)
_UNLIKE_WORTH = (
    " Reach may come to another number of dice here than for an average fighter, as flat prices also cover fighters "
    "with two weapons, whose dice count for more."
)


def _verdict(game: str, answer: Answer) -> str:
    if "anchor" not in answer.about:
        return answer.verdict
    anchor, points = answer.about["anchor"]
    others = answer[(answer["item"] != anchor) & (answer["points"] != 0)].dropna()
    rows = largest_first(others, others["points"])[:_MOST_TOLD].to_dict("records")
    prices = words.listed(f"{label(answer, row['item'])} {words.number(row['points'], 1)}" for row in rows)
    opening = f"In the {game}, if a step of {label(answer, anchor)} costs {points:g} points"
    if not rows:
        return f"{opening}, nothing else is worth any."
    which = "the flat prices" if len(others) <= _MOST_TOLD else f"the largest {_MOST_TOLD} of {len(others)} flat prices"
    return f"{opening}, {which} are: {prices}."


def _fit(answer: Answer) -> str:
    """A build's name is its fields as they are typed, such as `fightin=2 body=5`."""
    notes = [re.sub(r"\b(weapons|traits)=", "", note) for note in answer.notes]
    notes = [re.sub(r"(\w+)=", lambda field: f"{label(answer, field[1])} ", note) for note in notes]
    if "mean_error" in answer.about:
        missed = words.in_100(answer.about["mean_error"], of="fights")
        notes.insert(0, f"On average, these prices misjudge a matchup by {missed}.")
    return " ".join(notes)


def write(section: Section, request: Request) -> None:
    section.say(_WHAT_THEY_ARE)
    for game, book in request.books.items():
        if book.members:  # A team costs what its members do.
            continue
        section.heading(f"The {game}")
        try:
            answer = cost(book, None, None, request.runner).signed(book)
        except InputError as error:
            section.say(f"It could not be priced: {error}.")
            continue
        verdict = _verdict(game, answer)
        is_stock_duel = not request.config.mechanic and SECOND_WEAPON in set(answer["item"])
        if is_stock_duel and "anchor" in answer.about and book.terms.rules.reach != "dice":
            verdict += _UNLIKE_WORTH
        if game == next(iter(request.books)):
            section.conclude(qualified(verdict, book))
        else:
            section.say(qualified(verdict, book))
        shown = answer.assign(item=[label(answer, item) for item in answer["item"]])
        headings = {"item": "Item", "points": "Flat price"}
        section.table(f"{game}-prices", f"Flat prices in the {game}", answer, len(answer), shown, headings)
        section.chart(f"{game}-prices", answer, book, verdict)
        section.say(qualified(_fit(answer), book))
