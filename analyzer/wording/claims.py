"""Whether the designer's claims hold, in sentences and tables."""

import math
from collections.abc import Sequence

import pandas as pd

from analyzer import words
from analyzer.games import Games
from analyzer.model.fields import show
from analyzer.model.prices import FORCED
from analyzer.model.warbands import SIZE
from analyzer.questions import conditions
from analyzer.questions.claims import Judgement
from analyzer.questions.feel import claimed_column
from analyzer.questions.warband.claims import Searches
from analyzer.study.sweep import Sweep
from analyzer.wording import armoury, people, warband
from analyzer.wording.answer import Answer
from analyzer.wording.conditions import settings_told
from analyzer.wording.feel import why_empty
from analyzer.wording.formats import declared
from analyzer.wording.verdict import Verdict

FINER_PRECISION = "A finer --precision may settle it."
_FINER_FOR_WARBANDS = "A finer --precision narrows the error of the fights, but not that of the search."
NEXT_STEP = "'melee-odds tune' finds the smallest change under which every claim holds."


def _amount(value: float, judgement: Judgement) -> str:
    return words.number(value, 3).removesuffix(".000") if judgement.mean else words.exact_percent(value)


def value_of(judgement: Judgement) -> str:
    """Return the value in the worst case, or why there is none."""
    if judgement.simulated:
        return f"simulated at {_amount(judgement.low, judgement)} to {_amount(judgement.high, judgement)}"
    if not math.isnan(judgement.value):
        return _amount(judgement.value, judgement)
    if judgement.feel:
        return f"empty, as {why_empty(judgement.feel)}"
    if judgement.mean and judgement.mean.empty:
        return f"empty, as {judgement.mean.empty}"
    return "not measured"


def _claimed_range(judgement: Judgement) -> str:
    return " to ".join(_amount(end, judgement) for end in judgement.claim.between)


def _measure(judgement: Judgement) -> str:
    """Return what was measured, as the subject of a sentence."""
    if isinstance(judgement.cases, Sweep):
        return claimed_column(judgement.cases.book.game, judgement.column).title
    if judgement.claim.warband:
        return warband.claimed_value(judgement.column, next(iter(judgement.worst_case.values())))
    verb = "must" if judgement.column == FORCED else "may not"
    return f"The score of a player who {verb} take {judgement.worst_case['item']}"


def worst_case(judgement: Judgement) -> str:
    """Return the worst case as `PATH=VALUE;...`."""
    return ";".join(f"{path}={value}" for path, value in judgement.worst_case.items())


def _at_worst(judgement: Judgement, games: Games) -> str:
    """Return a phrase on the worst case, or nothing if the claim varies no path."""
    settings = judgement.worst_case
    if not isinstance(judgement.cases, Sweep):
        del settings[SIZE if judgement.column == SIZE else "item"]
    return f"at worst, when {settings_told(settings, games)}" if settings else ""


def failure(judgement: Judgement, games: Games) -> Verdict:
    """Say what was found for a claim that fails, and what was claimed."""
    found = [f"{_measure(judgement)} is {value_of(judgement)}"]
    if isinstance(judgement.cases, Sweep):
        found.append(f"for {judgement.cases.a.name} (A) against {judgement.cases.b.name} (B)")
    if case := _at_worst(judgement, games):
        found.append(case)
    told = f'"{judgement.claim.name}". {" ".join(found)}, and should be {_claimed_range(judgement)}.'
    if judgement.too_close and isinstance(judgement.cases, Searches):
        return Verdict(f"Fails, as too close to call: {told} {_FINER_FOR_WARBANDS}")
    if judgement.too_close:
        return Verdict(f"Fails, as too close to call: {told} {FINER_PRECISION}")
    return Verdict(f"Fails: {told}")


def more_on_failure(judgement: Judgement) -> str:
    """Say why a claim on prices fails, and for which other items. Of any other claim there is no more to say."""
    if isinstance(judgement.cases, Searches):
        return warband.why_a_claim_fails(judgement.cases, judgement.in_warbands, judgement.case, judgement.failing)
    if judgement.items is None:
        return ""
    return armoury.why_a_claim_fails(judgement.items, judgement.column, judgement.failing)


def warnings(judgements: Sequence[Judgement]) -> list[str]:
    """Return what should be known about the armouries that the claims were judged in."""
    loose = [budgets for one in judgements if one.items for budgets in one.items.loose_budgets if budgets]
    return list(dict.fromkeys(map(armoury.loose_budgets_warning, loose)))


def unchecked_on_gangs(claims: int, why: str) -> Verdict:
    return Verdict(f"{words.count(claims, 'claim')} on gangs cannot be checked: {why}.")


def verdict(judgements: Sequence[Judgement], *, with_names: bool = True) -> Verdict:
    """Say how many of the claims fail, and `with_names` which."""
    failed = [judgement for judgement in judgements if not judgement.holds]
    if not failed:
        return Verdict("The claim holds." if len(judgements) == 1 else f"All {len(judgements)} claims hold.")
    told = f"{len(failed)} of {words.count(len(judgements), 'claim')} {'fails' if len(failed) == 1 else 'fail'}"
    too_close = sum(judgement.too_close for judgement in failed)
    if too_close == len(failed):
        told += ", as too close to call"
    elif too_close:
        told += f" ({too_close} as too close to call)"
    if with_names:
        told += ": " + words.listed([f'"{judgement.claim.name}"' for judgement in failed], 4)
    return Verdict(f"{told}.")


def table(judgements: Sequence[Judgement]) -> pd.DataFrame:
    rows = []
    for one in judgements:
        least, most = one.claim.between
        rows.append((one.claim.name, one.value, one.holds, float(least), float(most), one.column, worst_case(one)))
    found = pd.DataFrame(rows, columns=["name", "value", "holds", "low", "high", "column", "worst_case"])
    if any(judgement.simulated for judgement in judgements):
        found["value_low"] = [judgement.low for judgement in judgements]
        found["value_high"] = [judgement.high for judgement in judgements]
        found["too_close"] = [judgement.too_close for judgement in judgements]
    means = [judgement.column for judgement in judgements if judgement.mean]
    return declared(found, claimed=["value", "low", "high", "old_value"], means=means)


def _row_in_words(judgement: Judgement, games: Games) -> dict[str, str]:
    claim, cases = judgement.claim, judgement.cases
    a = b = ""
    settings = {path: show(value) for path, value in claim.set.items()}
    if isinstance(cases, Sweep):
        a, b = people.introduced(cases.book, cases.a, "a"), people.introduced(cases.book, cases.b, "b")
        settings = conditions.of_claim(claim, cases.book)
    found = [f"{_measure(judgement)}: {value_of(judgement)}"]
    if settings:
        found.append(f"where {settings_told(settings, games)}")
    if case := _at_worst(judgement, games):
        found.append(case)
    return {
        "Claim": claim.name,
        "Holds": "yes" if judgement.holds else "NO",
        "A": a,
        "B": b,
        "Found": "; ".join(found),
        "Claimed": _claimed_range(judgement),
    }


def table_in_words(judgements: Sequence[Judgement], games: Games) -> pd.DataFrame:
    """Return each claim with its fighters and its conditions, for a reader who has never seen the config."""
    return pd.DataFrame([_row_in_words(judgement, games) for judgement in judgements])


def answer(judgements: Sequence[Judgement], games: Games) -> Answer:
    """Return the answer of `check`. `about["failures"]` has the sentences on each claim that fails."""
    failed = [judgement for judgement in judgements if not judgement.holds]
    failures = [f"{failure(one, games)} {more_on_failure(one)}".rstrip() for one in failed]
    notes = [*failures, NEXT_STEP] if failures else []
    return Answer.of("check", table(judgements), verdict(judgements), notes, failures=failures)
