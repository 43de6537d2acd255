"""The feel of the rules: A against his like, as the command `feel --fighter` has it."""

import math
import time
from collections.abc import Iterator, Sequence

from analyzer import words
from analyzer.laboratory import wording
from analyzer.laboratory.controls import View
from analyzer.laboratory.setup import Setup
from analyzer.model.matchups import Batch
from analyzer.questions.feel import COLUMNS, LEADS, Edge, edges_in, feel_of
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.wording.feel import figure, why_empty
from analyzer.wording.method import simulation_note

PRECISION = 0.01
"""Whatever is too big to solve is simulated to this."""
QUICK_DUEL = 8_000_000
"""A budget of cases for solving one duel. The page waits for dozens of them."""
_QUICK_BRAWL = 200_000
"""A budget of cases for solving one brawl. Its feel takes tens of times as long."""
_MOST_STATS = 8
_SLIGHT = 1e-9
_BETWEEN_VIEWS = 0.5
"""In seconds."""


def _stats_to_lead_in(book: Rulebook, fighter: Character) -> list[str]:
    """Return the stats whose leads are shown. A brawler has many, so his are the skills that his attacks test."""
    if book.game.mechanic:
        return book.game.skills(book.terms)[:_MOST_STATS]
    attacks = book.side(fighter).repertoire
    return list(dict.fromkeys("melee" if attack.armed else "unarmed" for attack in attacks))


def _row(edges: Sequence[Edge]) -> View:
    """Return one stat's scores, with a dash for each lead that the game does not allow."""
    scores = {edge.lead: words.percent(edge.score, 0) for edge in edges}
    label = edges[0].label if edges[0].change > 0 else f"{edges[0].label} (lower)"
    return {"stat": edges[0].stat, "label": label, "scores": [scores.get(lead, "–") for lead in LEADS]}


def views(setup: Setup) -> Iterator[View]:
    """Yield the feel, and then again with each stat's leads added, so that an edit can cut in."""
    # A setting that the text gives one side alone would make the two unlike.
    book = setup.book.without_places(lambda place: place.part == "fighter" and bool(place.owner))
    fighter = book.character(setup.state.a, "a")
    fallback = Fallback(setup.effort.seed, PRECISION, cases=QUICK_DUEL if book.game.mechanic else math.inf)
    matchup = book.matchup(fighter, fighter)
    who = f"{wording.title(book, setup.state.a)} against his like."
    if not book.game.mechanic and not finding.is_quick_to_solve(book.game, [Batch.of(matchup)], _QUICK_BRAWL):
        why = "That would take too long here. Save the game, and run `melee-odds feel --game brawl`."
        yield {"who": who, "figures": [], "leads": [], "stats": [], "notes": [why]}
        return

    feel, rows = feel_of(book.game, matchup, fallback), list[View]()
    if fallback.simulated:
        fallback.cases = 0  # The fights with a lead are as large, so the solver need not try them.
    figures = [{"name": name, "label": column.label, "figure": figure(feel, name)} for name, column in COLUMNS.items()]

    def so_far() -> View:
        notes = [f"Some figures are missing, as {why_empty(feel)}."] if feel.gaps else []
        if fallback.simulated:
            notes.append(simulation_note(fallback))
        return {"who": who, "figures": figures, "leads": list(LEADS), "stats": list(rows), "notes": notes}

    shown_at = time.monotonic()
    for stat in _stats_to_lead_in(book, fighter):
        if time.monotonic() - shown_at > _BETWEEN_VIEWS:
            yield so_far()
            shown_at = time.monotonic()
        edges = edges_in(stat, book, fighter, Runner(jobs=1), fallback)
        if any(edge.gain > _SLIGHT for edge in edges):
            rows.append(_row(edges))
    yield so_far()
