"""How long fights last, how often nothing happens, and how far skill beats luck."""

import pandas as pd

from analyzer.questions import conditions
from analyzer.questions.average import average_fighter
from analyzer.questions.feel import COLUMNS, compare
from analyzer.reporting.pieces import Request, Section
from analyzer.study.sweep import Sweep
from analyzer.wording import feel as wording
from analyzer.wording.conditions import qualified, set_aside
from analyzer.wording.formats import cell
from analyzer.wording.method import simulation_note
from analyzer.wording.people import plural

_CHART = "The share of fights that are over by each round, and A's score by his lead."


def write(section: Section, request: Request) -> None:
    book = request.books.get("duel") or request.books["brawl"]
    level, fallback = conditions.level(book.without_names()), request.fallback()
    fighter = average_fighter(level)
    with section.unless_refused("This section"):
        sweep = Sweep.of(level, fighter.text, fighter.text)
        found = compare([("Skill against luck", sweep)], request.runner, fallback)
        section.conclude(qualified(wording.brief_verdict(found.rule_sets[0].feel, plural(fighter)), level))
        section.say(set_aside(book, level), simulation_note(fallback))

        answer = wording.answer(found).with_method(fallback).signed(sweep)
        (row,) = answer.to_dict("records")
        lines = [(column.label, cell(answer, row, name)) for name, column in COLUMNS.items()]
        shown = pd.DataFrame(lines, columns=["measure", "value"])
        section.table("feel", f"Between {plural(fighter)}", answer, shown=shown)
        section.chart("feel", answer, level, _CHART)
        section.data("feel-edge", answer.tables["edge"], "How A does with each lead in each stat")
