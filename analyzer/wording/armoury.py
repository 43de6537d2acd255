"""The armoury's verdicts and notes. Its tables are in `armoury_tables`."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from analyzer import words
from analyzer.errors import InputError
from analyzer.mechanics.protocol import BUSHWHACK, CHARGE, OUTNUMBER, SURPRISE
from analyzer.mechanics.protocol import FAIR as FAIR_START
from analyzer.model.prices import ARMOURY
from analyzer.questions.armoury.appraisal import SECOND_WEAPON, Appraisal, Fitted
from analyzer.questions.armoury.claims import ItemsFound
from analyzer.questions.armoury.findings import Finding
from analyzer.questions.armoury.values import FAIR, FAULTS, LINE, MUST_HAVE, NOT_MEASURED, TRAP
from analyzer.questions.league import cycles
from analyzer.questions.market.market import Market
from analyzer.questions.meetings import Results
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.prices import counts_no_numbers, unpriced_note
from analyzer.wording.verdict import Verdict

FAIR_IN_A_DUEL = "fair in a duel"
"""Nothing here says what more fighters are worth, so no sentence calls an item just fair."""
UNLIKE_COST = (
    "This differs from the flat prices, which say what each thing adds on average, whatever you charge for it. The "
    "armoury takes your own prices, and asks what players who shop well would do with them."
)
_MEANING = (
    "Both values are a player's score against a foe who buys as he likes: forced if he must take the item, and banned "
    f"if he may not. At 50% he loses nothing by it. Under {LINE:.0%}, forced marks a trap and banned a must-have."
)
_SITUATIONS = {
    FAIR_START: "from a fair start",
    SURPRISE: "with one surprised",
    BUSHWHACK: "with one bushwhacked",
    CHARGE: "with one charging",
    OUTNUMBER: "with one ganged up on",
}
_MOST_NAMED = 8
_MOST_RIVALS = 3
_MOST_FAILURES_NAMED = 12


# One item


def _why_a_trap(item: Finding) -> str:
    if math.isnan(item.forced):
        return "no budget can pay for it"
    rivals = words.listed(item.rivals[:_MOST_RIVALS])
    if item.is_taken:
        throwaways = "players give it only to throwaway fighters"
        return f"{throwaways}, whose savings buy {rivals}" if rivals else throwaways
    return f"players take {rivals} instead" if rivals else "players do without it, and buy other things instead"


def _why_a_must_have(item: Finding) -> str:
    if math.isnan(item.banned):
        return "no budget can pay for a list without it"
    subject = f"it, or its twin {words.listed(item.twins)}," if item.twins else "it"
    if item.rivals:
        return f"{subject} beats {words.listed(item.rivals[:_MOST_RIVALS])}, the next best"
    return f"{subject} beats whatever else the points could buy"


def why(item: Finding) -> str:
    """Return the reason for an item's verdict as a clause, or nothing if it is fair."""
    if item.verdict == TRAP:
        return _why_a_trap(item)
    if item.verdict == MUST_HAVE:
        return _why_a_must_have(item)
    if item.verdict == NOT_MEASURED:
        subject = f"its {words.listed(item.idle_rules)}" if item.idle_rules else "it"
        return f"{subject} can count in none of these duels between builds"
    return "it is the cheapest way to fill a hand" if item.verdict == SECOND_WEAPON else ""


# Verdicts


def are(names: Sequence[str], fault: str) -> str:
    """Return a clause such as "axe and club are traps"."""
    return f"{names[0]} is a {fault}" if len(names) == 1 else f"{words.listed(names, _MOST_NAMED)} are {fault}s"


def _faults(found: Appraisal) -> list[str]:
    """Return a clause on the must-haves and one on the traps, if there are any. Each names the worst first."""
    must_haves = sorted(found.named(MUST_HAVE), key=lambda item: float(np.nan_to_num(item.banned)))
    traps = sorted(found.named(TRAP), key=lambda item: float(np.nan_to_num(item.forced)))
    return [are([item.name for item in items], items[0].verdict) for items in (must_haves, traps) if items]


def _all_are_fair(found: Appraisal) -> str:
    count = len(found.named(FAIR)) + len(found.named(SECOND_WEAPON))
    item = "measured item" if found.named(NOT_MEASURED) else "item"
    subject = f"the one {item} is" if count == 1 else f"all {count} {item}s are"
    return f"{subject} {FAIR_IN_A_DUEL}, with no trap and no must-have"


def _findings(found: Appraisal) -> str:
    """Return a clause on all the items."""
    not_measured = [item.name for item in found.named(NOT_MEASURED)]
    if len(not_measured) == len(found.items):
        return f"{words.listed(not_measured, _MOST_NAMED)} could not be measured"
    told = ", and ".join(_faults(found)) or _all_are_fair(found)
    for item in found.named(SECOND_WEAPON):
        told += f" ({item.name} as a second weapon only)"
    if not_measured:
        told += f", but {words.listed(not_measured, _MOST_NAMED)} could not be measured"
    if len(found.loose_budgets) == len(found.budgets):
        told += ", but no budget is tight enough for prices to count"
    return told


def situations_told(chances: Mapping[str, float]) -> str:
    """Return some situations as in "from a fair start and with one charging", with their chances if those differ."""
    equally_likely = len(set(chances.values())) == 1
    told = [
        _SITUATIONS[name] if equally_likely else f"{_SITUATIONS[name]} ({words.percent(chance, 0)})"
        for name, chance in chances.items()
    ]
    return words.listed(told)


def _scope(found: Appraisal) -> str:
    return f"That is for one fighter against one, {situations_told(found.situations)}."


def _at_these_prices(found: Appraisal) -> str:
    return f"these prices {_findings(found)}; the worst value is {words.percent(found.worst)}."


def sentences(*parts: str) -> Verdict:
    return Verdict(" ".join(part for part in parts if part))


def stats_verdict(found: Appraisal, book: Rulebook) -> Verdict:
    """Return a sentence on the values of stats that are traps, or nothing if none is."""
    traps = [f"{book.label(one.stat)} {one.value}" for one in found.stats if one.is_a_trap]
    return Verdict(f"Among the stats, {are(traps, TRAP)}." if traps else "")


def verdict(found: Appraisal, book: Rulebook) -> Verdict:
    return sentences(
        f"At {_at_these_prices(found)}", stats_verdict(found, book), _scope(found), counts_no_numbers(book)
    )


def items_verdict(found: Appraisal, book: Rulebook) -> Verdict:
    """Return the verdict for a page that has those of other questions beside it, and gives the stats their own."""
    opening = "The armoury, which is about duels and counts no numbers" if counts_no_numbers(book) else "The armoury"
    return sentences(f"{opening}: at {_at_these_prices(found)}", _scope(found), unpriced(found))


def fitted_verdict(fitted: Fitted, book: Rulebook) -> Verdict:
    found, worst = fitted.appraisal, words.percent(fitted.appraisal.worst)
    if fitted.improved:
        change = f"goes from {words.percent(fitted.old_worst)} to {worst}"
        outcome = f"At the fitted prices {_findings(found)}; the worst value {change}."
    else:
        outcome = f"No better prices were found than yours, at which {_findings(found)}; the worst value is {worst}."
    hopeless = ""
    if fitted.hopeless:
        advice = "try budgets that are lower or closer together, and then a change of rules"
        hopeless = f"Even when free, {are(fitted.hopeless, TRAP)}: {advice}."
    return sentences(outcome, hopeless, stats_verdict(found, book), _scope(found), counts_no_numbers(book))


def not_measured_verdict(error: InputError) -> Verdict:
    return Verdict(f"The armoury was not measured: {error}.")


# Notes and warnings


def unpriced(found: Appraisal) -> str:
    return unpriced_note(item.name for item in found.items if not item.is_priced)


def loose_budgets_warning(budgets: Sequence[float]) -> str:
    """Return a warning about these loose budgets, or nothing if there are none."""
    if not budgets:
        return ""
    told = words.listed(map(words.points, budgets))
    subject = f"a budget of {told}" if len(budgets) == 1 else f"each of the budgets {told}"
    return f"{subject} buys the best of everything, and so measures nothing about prices; lower {ARMOURY}.budgets"


def _rock_paper_scissors(found: Appraisal) -> Iterator[str]:
    names, budget, score = found.pairs
    count, clearest = cycles(names, Results(score, np.zeros_like(score)))
    if count:
        cycle = clearest[0]
        yield (
            f"Rock-paper-scissors, between lists of one kind of weapon, at {words.points(budget)} points: "
            f"{cycle.first} beats {cycle.second}, which beats {cycle.third}, which beats {cycle.first} "
            f"({words.count(count, 'such cycle')})."
        )


def notes(found: Appraisal) -> list[str]:
    budgets = words.listed(map(words.points, found.budgets), 10)
    told = [
        _MEANING,
        f"Players chose among {words.count(found.builds, 'build')}, for {budgets} points a fighter on average.",
        *_rock_paper_scissors(found),
    ]
    if found.traits_not_for_sale:
        traits = words.listed(found.traits_not_for_sale, _MOST_NAMED)
        told.append(f"Not for sale, for want of points: {traits}. Kit gets no credit for countering what nobody has.")
    if found.left_out:
        duels = words.listed(_SITUATIONS[name] for name in found.left_out)
        told.append(f"Left out, as one side can never win them: duels {duels}.")
    if found.set_aside:
        settings = ", ".join(f"{path}={value}" for path, value in found.set_aside.items())
        told.append(
            f"Set aside, as builds buy their own stats and kit, and meet in the armoury's situations: {settings}."
        )
    return told


def how_to_read_a_list(market: Market) -> str:
    shorthand = market.mechanic.shorthand.items()
    letters = [
        f"{word.upper()} is {market.book.label(stat)}"
        for word, stat in shorthand
        if word != stat and stat in market.stats
    ]
    share = "A build's share is how much of the list it makes up."
    return f"In a build, {words.listed(letters, len(letters))}. {share}" if letters else share


# Claims


def why_a_claim_fails(found: ItemsFound, measure: str, failing: Sequence[int]) -> str:
    """Return why the worst of these cases fails, and which other items do. `failing` has the worst first."""
    worst, sentences = found.findings[failing[0]], []
    if worst.verdict == FAULTS[measure]:
        sentences.append(f"That makes {worst.name} a {worst.verdict}: {why(worst)}.")
    if worst.verdict == NOT_MEASURED:
        advice = f"mend its when, or choose {ARMOURY}.situations yourself"
        sentences.append(f"{worst.name} is not measured, as {why(worst)}; {advice}.")
    if not worst.is_priced:
        sentences.append("It has no price, so it counts as free.")

    others: dict[str, str] = {}
    for case in failing:
        name, value = found.findings[case].name, found.values[case]
        if name != worst.name:
            others.setdefault(name, f"{name} ({NOT_MEASURED if np.isnan(value) else words.percent(value)})")
    if others:
        sentences.append(f"It also fails for {words.listed(others.values(), _MOST_FAILURES_NAMED)}.")
    return " ".join(sentences)
