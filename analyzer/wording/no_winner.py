"""Why nobody wins a matchup, as a clause."""

from analyzer.questions.no_winner import NoWinner

_CLAUSES = {
    NoWinner.BOTH_FALL: "both fall",
    NoWinner.NEVER_ENDS: "the fight never ends",
    NoWinner.OUT_OF_ROUNDS: "the fight outlasts the round limit",
}


def nobody_wins_as(reason: NoWinner) -> str:
    """Return a clause such as "both fall" or "both fall or the fight never ends"."""
    return " or ".join(_CLAUSES[way] for way in reason)
