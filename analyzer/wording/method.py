"""How some odds were found."""

import math

from analyzer import words
from analyzer.questions.agreement import Agreement
from analyzer.settings.catalogue import choices_in, when_outnumbered
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback

BEST_PLAY = "This assumes best play: both players make every choice as well as it can be made."


def best_play_note(*books: Rulebook) -> str:
    """Say that an answer assumes best play, or nothing if no steps of these games hold a choice."""
    return BEST_PLAY if any(map(choices_in, books)) else ""


def how_it_is_played(book: Rulebook) -> str:
    """Say what a designer's steps leave open: how the players choose, and what an outnumbered fighter does."""
    return f"{best_play_note(book)} {when_outnumbered(book)}".strip()


def simulation_note(fallback: Fallback) -> str:
    """Say what was simulated for an answer, or nothing if all of it is exact."""
    told = [_matchups_simulated(fallback)] if fallback.simulated else []
    if fallback.searched_for_warbands:
        told.append(f"Claims on warbands are simulated (seed {fallback.seed}), for the best warbands found.")
    return " ".join(told)


def _matchups_simulated(fallback: Fallback) -> str:
    how = f"to ±{fallback.precision * 100:g} in 100 (95% intervals, seed {fallback.seed})"
    if fallback.simulated == fallback.asked:
        return f"Simulated {how}, being too {'big' if math.isinf(fallback.cases) else 'slow'} to solve."
    return f"Simulated {how}: {fallback.simulated:,} of {words.count(fallback.asked, 'matchup')}. The rest are exact."


def agreement_note(found: Agreement | None, what: str) -> str:
    """Say how well a simulation of `what`, such as "the first heatmap", agreed with the solver."""
    if found is None:
        return ""
    return (
        f"As a check on the solver, {what} was also simulated: {found.cells:,} cells of {found.trials:,} trials, seed "
        f"{found.seed}. Of their {found.chances:,} chances that are neither impossible nor certain, "
        f"{words.percent(found.covered)} had the exact value in their 95% interval. They were off by "
        f"{words.in_100(found.mean_error, 3)} on average and {words.in_100(found.worst_error, 3)} at most."
    )
