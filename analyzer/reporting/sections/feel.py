"""How long fights last, how often nothing happens, and how far skill beats luck."""

import pandas as pd

from analyzer import words
from analyzer.balance.feel import feel
from analyzer.reporting import conditions, people
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.study.feel import COLUMNS
from analyzer.study.sweep import Sweep
from analyzer.wording.formats import cell


def write(section: Section, request: Request) -> None:
    book = request.books.get("duel") or request.books["brawl"]
    level = conditions.level(book.without_names())
    usual = people.usual(level)
    with section.unless_refused("This section"):
        sweep = Sweep.of(level, usual.text, usual.text)
        answer = feel([("Skill against luck", sweep)], request.runner, request.fallback()).signed(sweep)
        (row,) = answer.to_dict("records")
        verdict = answer.verdict
        if not words.missing(row["quiet"]):
            verdict = (
                f"Between {usual.plural}, a fight lasts {row['rounds']:,.1f} exchanges on average, and nobody is hurt "
                f"in {words.percent(row['quiet'], 0)} of the exchanges."
            )
        elif row["why"]:
            verdict = f"Between {usual.plural}, {row['why']}."
        section.conclude(qualified(verdict, level))
        section.say(conditions.set_aside(book, level), answer.about.get("simulated", ""))
        lines = [(column.label, cell(answer, row, name)) for name, column in COLUMNS.items()]
        section.table(
            "feel", f"Between {usual.plural}", answer, shown=pd.DataFrame(lines, columns=["measure", "value"])
        )
        section.chart(
            "feel", answer, level, "The share of fights that are over by each round, and A's victory by his lead."
        )
        section.data("feel-edge", answer.tables["edge"], "A's victory with each lead in each stat")
