"""Where each weapon is best, in words and as a table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from analyzer import words
from analyzer.markov.graph import Mask
from analyzer.questions.where_best import TIE, Circumstance, WhereBest
from analyzer.wording.formats import declared
from analyzer.wording.verdict import Verdict

if TYPE_CHECKING:
    import pandas as pd

_TIE = words.in_100(TIE, 0)
HOW = (
    "An average fighter with the weapon meets one with each other weapon. His score is the share of those fights that "
    f"he wins, with an undecided fight as half a win. Weapons within {_TIE} of the top share it, and where all are, "
    "none is best."
)
KEY = f"An average fighter with it meets one with each other weapon. A box marks the best, to within {_TIE}."
_MOST_NAMED = 10
_MOST_PLACED = 4
"""With more weapons than this, the table says where each is best, and the verdict does not."""


def _are_best(found: WhereBest, which: Mask, where: str) -> str:
    names = [name for name, is_one in zip(found.weapons, which, strict=True) if is_one]
    return f"{words.listed(names, _MOST_NAMED)} {'is' if len(names) == 1 else 'are'} best {where}"


def _where(circumstance: Circumstance) -> str:
    if circumstance == Circumstance():
        return "from a fair start"
    return f"when {circumstance.name}" if circumstance.role else circumstance.name


def _widest_leads(found: WhereBest) -> Sequence[str]:
    """Return, for each weapon that is best somewhere, its name and the circumstance in which it leads by most."""
    scores, told = np.nan_to_num(found.scores), []
    for number in np.flatnonzero(~found.best_nowhere & ~found.only_close).tolist():
        leads = scores[number] - np.delete(scores, number, axis=0).max(axis=0)
        widest = int(np.where(found.best[number], leads, -np.inf).argmax())
        is_best_alone_from_a_fair_start = found.best[number, 0] and found.best[:, 0].sum() == 1
        circumstance = found.circumstances[0 if is_best_alone_from_a_fair_start else widest]
        told.append(f"{found.weapons[number]} {_where(circumstance)}")
    return told


def _findings(found: WhereBest) -> str:
    """Return a clause on the weapons that are best everywhere, and on those that are best nowhere."""
    if found.best_nowhere.all():
        return f"no weapon is best anywhere: in each situation, all their mean scores are within {_TIE}"
    findings = []
    if found.never_outdone.any():
        has_a_best = found.best.any(axis=0)
        has_a_tie = (~has_a_best & ~np.isnan(found.scores).all(axis=0)).any()
        where = "wherever they do not all tie" if has_a_tie else "everywhere"
        findings.append(_are_best(found, found.never_outdone, where))
    if found.best_nowhere.any():
        findings.append(_are_best(found, found.best_nowhere, "nowhere"))
    if findings:
        return ", and ".join(findings)
    if found.only_close.any():
        return "no weapon is best everywhere"
    return "each weapon is best somewhere, and none everywhere"


def verdict(found: WhereBest) -> Verdict:
    if len(found.weapons) < 2:
        return Verdict("It takes two weapons to say where each is best.")
    told = f"Prices aside, {_findings(found)}."
    close = [name for name, is_one in zip(found.weapons, found.only_close, strict=True) if is_one]
    if close:
        told += f" At most, {words.listed(close, _MOST_NAMED)} can come within {_TIE} of the top."
    have_their_places = found.best.any() and not found.never_outdone.any()
    if have_their_places and len(found.weapons) <= _MOST_PLACED:
        told += f" The best are {words.listed(_widest_leads(found))}."
    return Verdict(told)


def too_many_verdict(most: int) -> Verdict:
    return Verdict(f"With over {most} weapons, save the game and run `melee-odds armoury --table situations`.")


def table(found: WhereBest) -> "pd.DataFrame":
    """Return the armoury's table `situations`."""
    import pandas as pd

    names = [circumstance.name for circumstance in found.circumstances]
    rows = pd.MultiIndex.from_product([found.weapons, names], names=["item", "situation"])
    return declared(pd.DataFrame({"score": found.scores.ravel()}, rows).reset_index(), ["score"])
