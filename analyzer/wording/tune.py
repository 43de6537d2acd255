"""The smallest fix, or the nearest miss, in sentences and tables."""

from collections.abc import Sequence

import pandas as pd

from analyzer import words
from analyzer.questions.tune import Attempt, Tuning
from analyzer.settings import writing
from analyzer.settings.config import Config
from analyzer.wording import claims
from analyzer.wording.answer import Answer
from analyzer.wording.verdict import Verdict


def _changes(attempt: Attempt) -> str:
    return words.listed(f"{place.path}={place.shown(value)}" for place, value in attempt.changes)


def _quoted(names: Sequence[str]) -> str:
    return words.listed(f'"{name}"' for name in names)


def _nearest_miss(tuning: Tuning) -> str:
    """Speak only of what was tried, since other values might work."""
    if tuning.conflict_is_mutual:
        cause = "hold together in none of them"
    else:
        cause = f"{'fails' if len(tuning.conflict) == 1 else 'fail'} in all of them"
    told = (
        f"None of the {words.count(tuning.tried, 'combination')} tried satisfies every claim, as "
        f"{_quoted(tuning.conflict)} {cause}; the nearest miss is {_changes(tuning.best[0]) or 'the game as it is'}"
    )
    if broken := tuning.broken:
        told += f", but it breaks {_quoted(broken)}, which {'holds' if len(broken) == 1 else 'hold'} now"
    return told


def verdict(tuning: Tuning) -> Verdict:
    best = tuning.best[0]
    if not best.holds:
        return Verdict(f"{_nearest_miss(tuning)}.")
    if best.changes:
        return Verdict(f"Every claim holds with {_changes(best)}.")
    return Verdict("Every claim holds already, so nothing need change.")


def _row(attempt: Attempt) -> dict[str, object]:
    row: dict[str, object] = {}
    for place, value, _ in attempt.candidate:
        row[place.path] = value if isinstance(value, int) else place.shown(value)
    return row | {"holds": attempt.holds, "paths": attempt.size.paths, "steps": float(attempt.size.steps)}


def answer(tuning: Tuning, config: Config) -> Answer:
    best, lines, notes = tuning.best[0], "", []
    if not best.holds:
        notes.append("Wider ranges or other paths may still satisfy them.")
        if any(judgement.too_close for judgement in tuning.after):
            notes.append(f"In the nearest miss a claim is too close to call. {claims.FINER_PRECISION}")
    elif best.changes:
        lines, instructions = writing.edits(config, best.changes)
        notes.append(instructions)
    of_claims = claims.table(tuning.after)
    of_claims.insert(1, "old_value", [judgement.value for judgement in tuning.before])
    return Answer.of(
        "tune",
        pd.DataFrame([_row(attempt) for attempt in tuning.best]),
        verdict(tuning),
        notes,
        {"claims": of_claims},
        lines=lines,
        conflict=list(tuning.conflict),
        broken=tuning.broken,
    )
