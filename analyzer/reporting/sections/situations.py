"""Where each weapon is best, and the heatmap of it that the report opens on."""

from functools import partial

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.balance.armoury.answer import situations_table
from analyzer.plots import armoury
from analyzer.reporting import conditions
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.phrasing import sentence_case
from analyzer.study import situations
from analyzer.study.situations import Standings
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared

_HOW = (
    "An average fighter with the weapon meets one with each other weapon. His score is the share of those fights that "
    "he wins, with an undecided fight as half a win."
)


def _best(found: Standings) -> pd.DataFrame:
    names = np.array(found.weapons)
    rows = [
        (sentence_case(situation), words.listed(names[best], names.size), np.nanmax(scores))
        for situation, best, scores in zip(found.situations, found.best.T, found.scores.T, strict=True)
        if best.any()
    ]
    return declared(pd.DataFrame(rows, columns=["situation", "best", "score"]), ["score"])


def write(section: Section, request: Request) -> None:
    book, fallback = request.books["duel"], request.fallback()
    if len(book.terms.gear) < 2:
        return
    with section.unless_refused("This section"):
        level = conditions.level(situations.without_sides(book))
        found = situations.standings(level, request.runner, fallback)
        table = situations_table(found)
        answer = Answer.of("armoury", table, found.verdict, (), {"situations": table}, where_best=found.verdict)
        draw = partial(armoury.situations, answer.with_method(fallback).signed(level))
        alt = qualified(f"Heatmap of each weapon's score in each situation. {found.verdict}", level)
        section.open_with("situations", draw, alt)
        section.conclude(qualified(found.verdict, level))
        section.say(_HOW, conditions.set_aside(book, level), fallback.method)
        section.table("situations", "The best weapon in each situation", table, 100, _best(found))
