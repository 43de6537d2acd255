"""What the choices in a designer's steps are worth, and what best play does."""

from functools import partial

from analyzer.plots import charts
from analyzer.questions import conditions
from analyzer.questions.average import average_fighter
from analyzer.questions.choices import choices
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.catalogue import choices_in
from analyzer.study.sweep import Sweep
from analyzer.wording import choices as wording
from analyzer.wording.conditions import qualified, set_aside
from analyzer.wording.people import plural

_MAP = "Chart. What A chooses under best play, by the wounds that he and B have left."


def write(section: Section, request: Request) -> None:
    book = request.books["duel"]
    if not choices_in(book):
        return
    level = conditions.level(book.without_names())
    fighter = average_fighter(level)
    with section.unless_refused("This section"):
        sweep = Sweep.of(level, fighter.text, fighter.text)
        found = choices(sweep, request.runner)
        section.conclude(qualified(wording.verdict_between(found, plural(fighter)), level))
        section.say(set_aside(book, level), *wording.notes(found))
        answer = wording.answer(found).signed(sweep)
        if answer.empty:
            return
        section.table("choices", f"A's options, between {plural(fighter)}", answer, len(answer))
        section.chart("choices", answer, level)

        policy = answer.tables["policy"]
        if policy.empty:
            return
        section.heading("What best play does")
        section.say(wording.POLICY_KEY)
        section.table("policy", "The most common situations", policy, len(policy))
        section.figure("policy", partial(charts.chart, answer, "policy"), _MAP)
        section.data("policy-by-wounds", answer.tables["wounds"])
