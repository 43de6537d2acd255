"""The verdicts and notes about warbands. They need no pandas, and the tables are in `warband_tables`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from analyzer import words
from analyzer.errors import InputError
from analyzer.model.prices import BANNED, FORCED
from analyzer.model.warbands import FIGHTERS, SIZE, WARBAND
from analyzer.questions.warband.appraisal import (
    MUST_HAVE,
    NOT_MEASURED,
    TRAP,
    Appraisal,
    Counters,
    GangFinding,
    Scope,
    Warband,
    Ware,
)
from analyzer.questions.warband.claims import CaseFound, Searches
from analyzer.questions.warband.fit import Fitted
from analyzer.questions.warband.restrictions import LINE
from analyzer.study.intervals import Estimate
from analyzer.wording.armoury import are, sentences, situations_told
from analyzer.wording.prices import unpriced_note
from analyzer.wording.verdict import Verdict

MEANING = (
    "The field is the mix of warbands that no legal warband beats, and a score is victories plus half the undecided. "
    "Forced is the best score against the field of a warband that spends a third of its points on a fighter or an "
    f"item, and banned of one that has none. Under {LINE:.0%}, forced marks a trap and banned a must-have."
)
_MOST_NAMED, _MOST_GANGS = 8, 5
_SPENDS_ITS_POINTS = 0.8
"""A size counts as a choice only if its best warband spends this share of the points."""
_UNSETTLED = 0.52
"""The search is said not to have settled if a reply surely scores more against the field."""


def _percent(score: Estimate) -> str:
    return words.estimated_percent(*score, decimals=0)


def _near_the_line(score: Estimate) -> bool:
    return score.low < LINE <= score.high


def _is_a_close_call(ware: Ware) -> bool:
    values = [value for value in (ware.forced, ware.banned) if value]
    return bool(values) and _near_the_line(min(values))


# One ware, and one gang


def _why_a_trap(ware: Ware) -> str:
    if ware.best_with is None:
        return f"no legal warband can have {'him' if ware.is_fighter else 'it'}"
    how_much = "that spends a third on" if ware.spends_a_third else "with the most of"
    return f"the best warband {how_much} {'him' if ware.is_fighter else 'it'} is {ware.best_with.members}"


def _why_a_must_have(ware: Ware) -> str:
    subject = "him" if ware.is_fighter else "it"
    if ware.twins:
        subject += f" or {words.listed(ware.twins)}"
    if ware.best_without is None:
        return f"the points buy no legal warband without {subject}"
    return f"the best warband without {subject} is {ware.best_without.members}"


def why(ware: Ware) -> str:
    """Return the reason for a ware's verdict as a clause. A fair one needs none, unless it is a close call."""
    if ware.verdict == NOT_MEASURED:
        return "it can count in none of these fights"
    told = []
    if ware.verdict == TRAP:
        told.append(_why_a_trap(ware))
    elif ware.verdict == MUST_HAVE:
        told.append(_why_a_must_have(ware))
    elif ware.is_required:
        told.append(
            f"every legal warband has {'him' if ware.is_fighter else 'it'}" + (" or a twin" if ware.twins else "")
        )
    if _is_a_close_call(ware):
        told.append(f"too near {LINE:.0%} to be sure")
    return "; ".join(told)


def why_not_legal(gang: GangFinding) -> str:
    """Return what keeps one of the designer's gangs from being a legal warband, or nothing if it is one."""
    told = []
    if not gang.is_for_sale:
        told.append("some of its fighters are not for sale")
    if gang.is_too_dear:
        told.append("it costs too much")
    if gang.is_wrong_size:
        told.append(f"{WARBAND}.size does not allow {words.count(gang.size, 'fighter')}")
    if gang.broken_quotas:
        told.append(f"it breaks the limit on {words.listed(quota.name for quota in gang.broken_quotas)}")
    return "; ".join(told)


# Verdicts


def _strongest(found: Appraisal) -> str:
    strongest, opening = found.field[0], f"At {words.points(found.scope.points)} points"
    if found.scope.legal_warbands == 1:
        return f"{opening} the only legal warband is {strongest.members}."
    if len(found.field) == 1:
        return f"{opening} the strongest warband is {strongest.members}."
    share = f"{words.percent(strongest.share or 0, 0)} of a field of {len(found.field)}"
    return f"{opening} the strongest warband is {strongest.members}, which makes up {share}."


def _against_own_gangs(found: Appraisal) -> str:
    gangs = sorted(found.gangs, key=lambda gang: gang.of_the_strongest.value)
    if len(gangs) > _MOST_GANGS:
        least, most = (f"{_percent(gang.of_the_strongest)} against {gang.name}" for gang in (gangs[0], gangs[-1]))
        return f"Against your {len(gangs)} gangs it scores from {least} to {most}."
    scores = words.listed(f"{_percent(gang.of_the_strongest)} against {gang.name}" for gang in gangs)
    return f"It scores {scores}." if gangs else ""


def _faults(found: Appraisal) -> str:
    """Return a clause on all the wares, with the worst of each fault first."""
    must_haves = sorted(found.named(MUST_HAVE), key=lambda ware: ware.banned.value if ware.banned else 0)
    traps = sorted(found.named(TRAP), key=lambda ware: ware.forced.value if ware.forced else 0)
    clauses = [are([ware.name for ware in wares], wares[0].verdict) for wares in (must_haves, traps) if wares]
    not_measured = words.listed((ware.name for ware in found.named(NOT_MEASURED)), _MOST_NAMED)
    if clauses:
        return ", and ".join(clauses) + (f"; {not_measured} could not be measured" if not_measured else "")
    if not_measured:
        return f"{not_measured} could not be measured, and nothing else is a trap or a must-have"
    return "no fighter or item is a trap or a must-have" if found.wares else "only stats are for sale"


def _spans(sizes: Sequence[int]) -> str:
    """Return some sizes as in "2, 4 to 7 and 9"."""
    told = []
    for _, run in groupby(enumerate(sizes), key=lambda entry: entry[1] - entry[0]):
        own = [size for _, size in run]
        told += [f"{own[0]} to {own[-1]}"] if len(own) > 2 else list(map(str, own))
    return words.listed(told, 10)


def sizes_verdict(found: Appraisal) -> Verdict:
    """Return a sentence on hordes against elites."""
    sizes, viable, line = [band.size for band in found.sizes], found.viable_sizes, f"{LINE:.0%}"
    if len(sizes) == 1:
        return Verdict(f"Every legal warband has {words.count(sizes[0], 'fighter')}.")
    if viable == sizes:
        return Verdict(f"Every size is viable: warbands of {_spans(sizes)} fighters all score {line} or more.")
    if not viable:
        return Verdict(f"No size was found to score {line}.")
    full = [band.size for band in found.sizes if band.points >= _SPENDS_ITS_POINTS * found.scope.points]
    middle = (full[0] + full[-1]) / 2 if len(full) > 2 else None
    which = f"Only a size of {viable[0]} is viable" if len(viable) == 1 else f"Sizes {_spans(viable)} are viable"
    if middle and viable[0] > middle:
        return Verdict(f"Hordes win: no warband of under {viable[0]} fighters scores {line}. {which}.")
    if middle and viable[-1] < middle:
        return Verdict(f"Elites win: no warband of over {words.count(viable[-1], 'fighter')} scores {line}. {which}.")
    return Verdict(f"{which}: no other scores {line}.")


def _unsettled(found: Appraisal) -> str:
    best = found.best_reply
    if best.score.low <= _UNSETTLED:
        return ""
    return f"The search did not settle: {best.members} still scores {_percent(best.score)} against the field."


def _in_100(error: float) -> str:
    return words.in_100(error, max(words.decimals_for(100 * error), 1))


def _caveat(scope: Scope) -> str:
    found = "These are the best warbands found, in gang fights with no map"
    scores = f"{found}, and each score is good to within {_in_100(scope.error)}."
    if scope.legal_warbands is None and scope.slack:
        return (
            f"{scores} They are too many to list, so the search adds about {_in_100(scope.slack)} to a value's error."
        )
    return scores


def _close_calls(found: Appraisal) -> str:
    """Return a sentence on the wares and sizes whose values could lie on either side of the line."""
    names = [ware.name for ware in found.wares if _is_a_close_call(ware)]
    sizes = [band.size for band in found.sizes if _near_the_line(band.score)]
    if sizes:
        names.append(f"size {sizes[0]}" if len(sizes) == 1 else f"sizes {_spans(sizes)}")
    return f"Too near {LINE:.0%} to be sure: {words.listed(names, _MOST_NAMED)}." if names else ""


def verdict(found: Appraisal) -> Verdict:
    faults = f"At these prices {_faults(found)}."
    parts = _strongest(found), _against_own_gangs(found), faults, sizes_verdict(found)
    return sentences(*parts, _close_calls(found), _unsettled(found), _caveat(found.scope))


def fitted_verdict(fitted: Fitted) -> Verdict:
    found, before = fitted.appraisal, fitted.before
    worst = words.percent(found.worst, 0)
    if fitted.improved:
        were, are = len(before.viable_sizes), len(found.viable_sizes)
        sizes = "the number of viable sizes " + (f"stays at {are}" if are == were else f"from {were} to {are}")
        change = f"the worst value goes from {words.percent(before.worst, 0)} to {worst}, and {sizes}"
        outcome = f"At the fitted prices {_faults(found)}; {change}."
    else:
        outcome = f"No better prices were found than yours, at which {_faults(found)}; the worst value is {worst}."
    parts = outcome, sizes_verdict(found), _close_calls(found), _strongest(found)
    return sentences(*parts, _unsettled(found), _caveat(found.scope))


def counters_verdict(found: Counters) -> Verdict:
    best, cost = found.best[0], ""
    if found.gang_points:
        cost = f" ({words.points(found.gang_points)} points)"
    return sentences(
        f"The best warband of {words.points(found.scope.points)} points against {found.gang}{cost} is {best.members}, "
        f"which scores {_percent(best.score)}.",
        _caveat(found.scope),
    )


def not_measured_verdict(error: InputError) -> Verdict:
    return Verdict(f"Warbands were not measured: {error}.")


# Notes


def scope_notes(scope: Scope) -> Iterator[str]:
    who = words.count(scope.recruits, "recruit" if scope.source == FIGHTERS else "build")
    among = "too many warbands to list"
    if scope.legal_warbands is not None:
        among = words.count(scope.legal_warbands, "legal warband")
    yield f"Players chose from {who}, which allow {among}. They fought {situations_told(scope.situations)}."
    if not scope.has_stated_points:
        yield (
            f"{WARBAND}.points is not set, so it is {words.points(scope.points)}: the price of your dearest gang or, "
            "without one, of five fighters of middling price."
        )
    if scope.unpriced_fighters:
        yield f"Not for sale, for want of points: {words.listed(scope.unpriced_fighters, _MOST_NAMED)}."
    if scope.left_out:
        yield f"Left out, as one side never won them: fights {situations_told(dict.fromkeys(scope.left_out, 1))}."
    if scope.set_aside:
        settings = ", ".join(f"{path}={value}" for path, value in scope.set_aside.items())
        yield f"Set aside, as both players buy what they like, and either may be A: {settings}."


def _points_to_spare(found: Appraisal, band: Warband) -> str:
    if band.size < found.scope.size.most or band.points >= _SPENDS_ITS_POINTS * found.scope.points:
        return ""
    return (
        f"The strongest warband is as large as {WARBAND}.size allows, and spends only {words.points(band.points)} "
        "points, so prices count for little here."
    )


def notes(found: Appraisal) -> list[str]:
    return [
        MEANING,
        *scope_notes(found.scope),
        _points_to_spare(found, found.field[0]),
        unpriced_note(ware.name for ware in found.wares if not ware.is_priced),
    ]


def method(scope: Scope) -> str:
    simulated = f"Simulated to ±{scope.error * 100:g} in 100 (95% intervals, seed {scope.seed})"
    if scope.slack:
        return f"{simulated}, and the search for the best warbands adds about {_in_100(scope.slack)}."
    return f"{simulated}, for the best warbands found."


# Claims


def claimed_value(measure: str, subject: object) -> str:
    """Return what a claim measures, as the subject of a sentence."""
    which = {FORCED: f"that spends a third on {subject}", BANNED: f"without {subject}", SIZE: f"of size {subject}"}
    return f"The best score of a warband {which[measure]}"


def why_a_claim_fails(searches: Searches, found: Sequence[CaseFound], worst: int, failing: Sequence[int]) -> str:
    """Return why the worst case fails, and which others do."""
    _, ware, best = found[worst]
    told = []
    if ware is None:
        told.append(f"The best found is {best.members}." if best else "No warband of that size is legal.")
    elif ware.verdict == NOT_MEASURED:
        told.append(f"{ware.name} is not measured, as {why(ware)}.")
    elif ware.verdict == {FORCED: TRAP, BANNED: MUST_HAVE}[searches.measure]:
        told.append(f"That makes {ware.name} a {ware.verdict}: {why(ware)}.")

    others: dict[object, str] = {}
    for case in failing:
        subject, value = searches.cases[case].subject, found[case].value.value
        if subject != searches.cases[worst].subject:
            figure = NOT_MEASURED if words.missing(value) else words.percent(value, 0)
            others.setdefault(subject, f"{subject} ({figure})" if ware else f"size {subject} ({figure})")
    if others:
        told.append(f"It also fails for {words.listed(others.values(), _MOST_NAMED)}.")
    return " ".join(told)
