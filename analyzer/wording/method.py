"""How some odds were found."""

from analyzer import words
from analyzer.questions.agreement import Agreement
from analyzer.study.finding import Fallback


def simulation_note(fallback: Fallback) -> str:
    """Say what was simulated for an answer, or nothing if all of it is exact."""
    if not fallback.simulated:
        return ""
    how = f"to ±{fallback.precision * 100:g} in 100 (95% intervals, seed {fallback.seed})"
    if fallback.simulated == fallback.asked:
        return f"Simulated {how}, being too big to solve."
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
