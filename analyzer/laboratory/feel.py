"""The feel of the rules: A against his like, as the command `feel --fighter` has it."""

from analyzer import words
from analyzer.laboratory import sides, wording
from analyzer.laboratory.controls import View
from analyzer.laboratory.setup import Setup
from analyzer.model.matchups import Batch
from analyzer.questions.feel import COLUMNS, edges_in, feel_of
from analyzer.study import finding
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.wording.feel import figure, why_empty
from analyzer.wording.method import simulation_note

PRECISION = 0.01
"""Whatever is too big to solve is simulated to this."""
_QUICK_BRAWL = 200_000
"""A budget of cases for solving it. Its feel takes tens of times as long."""


def view(setup: Setup) -> View:
    setup = sides.with_plain_texts(setup)  # A setting of one side alone would make the two unlike.
    book = setup.book.without_places(lambda place: place.part == "fighter" and bool(place.owner))
    fighter, fallback = book.character(setup.state.a, "a"), Fallback(setup.effort.seed, PRECISION)
    matchup = book.matchup(fighter, fighter)
    who = f"{wording.title(book, setup.state.a, 'a')} against his like."
    if not book.game.mechanic and not finding.is_quick_to_solve(book.game, [Batch.of(matchup)], _QUICK_BRAWL):
        why = "That would take too long here. Save the game, and run `melee-odds feel --game brawl`."
        return {"who": who, "figures": [], "skill": "", "leads": [], "notes": [why]}

    feel, skills = feel_of(book.game, matchup, fallback), book.game.skills(book.terms)
    edges = edges_in(skills[0], book, fighter, Runner(jobs=1), fallback) if skills else []
    notes = [f"Some figures are missing, as {why_empty(feel)}."] if feel.gaps else []
    if fallback.simulated:
        notes.append(simulation_note(fallback))
    figures = [{"name": name, "label": column.label, "figure": figure(feel, name)} for name, column in COLUMNS.items()]
    leads = [{"lead": f"{edge.change:+}".replace("-", "−"), "figure": words.percent(edge.score, 0)} for edge in edges]
    return {"who": who, "figures": figures, "skill": edges[0].label if edges else "", "leads": leads, "notes": notes}
