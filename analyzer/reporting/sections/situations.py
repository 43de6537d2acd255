"""Where each weapon is best, and the heatmap of it that the report opens on."""

from functools import partial

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.plots import armoury
from analyzer.questions import conditions
from analyzer.questions.where_best import WhereBest, where_best, without_sides
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.phrasing import sentence_case
from analyzer.wording import where_best as wording
from analyzer.wording.answer import Answer
from analyzer.wording.conditions import qualified, set_aside
from analyzer.wording.formats import declared
from analyzer.wording.method import simulation_note


def _best_in_each(found: WhereBest) -> pd.DataFrame:
    """Return a row for each circumstance in which any duel was fought."""
    names, rows = np.array(found.weapons), []
    for circumstance, best, scores in zip(found.circumstances, found.best.T, found.scores.T, strict=True):
        if not np.isnan(scores).all():
            winners = words.listed(names[best], names.size) or "All tie"
            rows.append((sentence_case(circumstance.name), winners, np.nanmax(scores)))
    return declared(pd.DataFrame(rows, columns=["situation", "best", "score"]), ["score"])


def write(section: Section, request: Request) -> None:
    book, fallback = request.books["duel"], request.fallback()
    if len(book.terms.gear) < 2:
        return
    with section.unless_refused("This section"):
        level = conditions.level(without_sides(book))
        found = where_best(level, request.runner, fallback)
        verdict, table = wording.verdict(found), wording.table(found)
        answer = Answer.of("armoury", table, verdict, (), {"situations": table}, where_best=verdict)
        draw = partial(armoury.situations, answer.with_method(fallback).signed(level))
        alt = qualified(f"Heatmap of each weapon's score in each situation. {verdict}", level)
        section.open_with("situations", draw, alt)
        section.conclude(qualified(verdict, level))
        section.say(wording.HOW, set_aside(book, level), simulation_note(fallback))
        section.table("situations", "The best weapon in each situation", table, 100, _best_in_each(found))
