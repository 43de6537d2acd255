"""How far each rule moves a matchup, in sentences and tables: for one matchup, and for the several of a report."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from analyzer import words
from analyzer.games import Games
from analyzer.questions.rulings import Alternative, Rulings
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.answer import Answer
from analyzer.wording.conditions import where
from analyzer.wording.formats import SIDE_LETTERS, declared
from analyzer.wording.verdict import Verdict

_IN_DOUBT = "too close to call"


def noun_for(*found: Rulings) -> str:
    """Return the word for what was varied."""
    return "rule" if any(rulings.has_own_rules for rulings in found) else "house ruling"


def _typed(alternative: Alternative) -> str:
    return f"{alternative.path}={alternative.value}"


def _name_of(side: int | None, rulings: Rulings) -> str:
    return {1: rulings.a, 0: "nobody", -1: rulings.b, None: _IN_DOUBT}[side]


def _letter_of(side: int | None) -> str:
    return _IN_DOUBT if side is None else SIDE_LETTERS[side]


def _largest_move(rulings: Rulings, largest: str) -> str:
    """Return a clause on the alternative that matters most. `largest` says which that is."""
    top, now = rulings.alternatives[0], words.percent(rulings.a_victory)
    none = f"no {noun_for(rulings)} moves A's victory from {now}"
    if not top.change.value:
        return none
    if not top.moves:
        return f"{none} by more than the noise"
    move = f"{largest}, moving A's victory from {now} to {words.percent(top.a_victory.value)}"
    rivals = sum(alternative.may_matter_most for alternative in rulings.alternatives[1:])
    if rulings.simulated and rivals:
        return f"{move}, though {words.count(rivals, 'other change')} may matter as much"
    return move


def _change_of_favourite(rulings: Rulings) -> str:
    favourite = _name_of(rulings.favourite, rulings)
    flips = [alternative for alternative in rulings.alternatives if alternative.flips]
    clauses = []
    if to_another := [_typed(alternative) for alternative in flips if alternative.favourite != 0]:
        clauses.append(f"the favourite (now {favourite}) changes under {words.listed(to_another, 4)}")
    if to_nobody := [_typed(alternative) for alternative in flips if alternative.favourite == 0]:
        clauses.append(f"the fight is even under {words.listed(to_nobody, 4)}")
    if clauses:
        return ", and ".join(clauses)
    if any(alternative.may_flip for alternative in rulings.alternatives):
        return f"whether one changes the favourite is {_IN_DOUBT}"
    return f"{favourite} is the favourite under every {noun_for(rulings)}"


def verdict(rulings: Rulings) -> Verdict:
    move = _largest_move(rulings, f"{_typed(rulings.alternatives[0])} matters most")
    return Verdict(f"For {rulings.a} against {rulings.b}, {move}; {_change_of_favourite(rulings)}.")


def summary(rulings: Rulings, games: Games) -> str:
    """Say which change matters most, for a reader who has never seen a config."""
    top = rulings.alternatives[0]
    move = _largest_move(rulings, f"it matters most if {clause(top.path, top.value, games)}")
    return f"{sentence_case(move)}."


def _table(rulings: Rulings, games: Games) -> pd.DataFrame:
    rows = []
    for one in rulings.alternatives:
        row = {
            "setting": one.path,
            "value": one.value,
            "a_victory": one.a_victory.value,
            "change": one.change.value,
            "flips": one.flips,
            "favourite": _letter_of(one.favourite),
            "current": one.current,
        }
        if rulings.simulated:
            row |= {"a_victory_low": one.a_victory.low, "a_victory_high": one.a_victory.high}
            row |= {"change_low": one.change.low, "change_high": one.change.high}
        rows.append(row)
    labels = {_typed(one): clause(one.path, one.value, games) for one in rulings.alternatives}
    return declared(pd.DataFrame(rows), ["a_victory"], changes=["change"], labels=labels)


def answer(rulings: Rulings, games: Games) -> Answer:
    notes = []
    if fixed := len(rulings.not_varied):
        have = "has no setting, and so was" if fixed == 1 else "have no setting, and so were"
        notes.append(f"{words.count(fixed, 'house ruling')} {have} not varied.")
    return Answer.of(
        "rulings",
        _table(rulings, games),
        verdict(rulings),
        notes,
        {"not_varied": pd.DataFrame({"ruling": rulings.not_varied})},
        a_victory=rulings.a_victory,
        a=rulings.a,
        b=rulings.b,
        noun=noun_for(rulings),
    )


# Several matchups


class Tried(NamedTuple):
    """The rulings of one matchup, with the rules that it was fought under."""

    rulings: Rulings
    book: Rulebook


class _Flip(NamedTuple):
    matchup: str
    rule: str
    rulings: Rulings
    alternative: Alternative


def _flips(tried: Sequence[Tried]) -> list[_Flip]:
    """Return every change that makes or unmakes a favourite, the largest first."""
    flips = []
    for rulings, book in tried:
        matchup = where(f"{rulings.a} against {rulings.b}", book)
        for alternative in rulings.alternatives:
            if alternative.flips:
                rule = clause(alternative.path, alternative.value, book.config.games)
                flips.append(_Flip(matchup, rule, rulings, alternative))
    return sorted(flips, key=lambda flip: -abs(flip.alternative.change.value))


def overall_verdict(tried: Sequence[Tried]) -> Verdict:
    """Count the changes that make a new favourite or, if there are none, those that make a fight even."""
    noun, flips = noun_for(*(rulings for rulings, _ in tried)), _flips(tried)
    among = f"in the {len(tried)} matchups tried" if len(tried) > 1 else "in the matchup tried"
    may_flip = any(alternative.may_flip for rulings, _ in tried for alternative in rulings.alternatives)
    if not flips and may_flip:
        return Verdict(f"Whether a small change of a {noun} changes a favourite {among} is {_IN_DOUBT}.")
    if not flips:
        return Verdict(f"No small change of a {noun} changes a favourite {among}.")
    new_favourites = [flip for flip in flips if flip.alternative.favourite]
    if new_favourites:
        told, effect = new_favourites, "make a new favourite"
    elif all(flip.alternative.favourite == 0 for flip in flips):
        told, effect = flips, "make a fight even"
    else:
        told, effect = flips, "unmake a favourite"
    changes = words.count(len({_typed(flip.alternative) for flip in told}), "change")
    top, which = told[0], "The largest" if len(told) > 1 else "That"
    if any(rulings.simulated for rulings, _ in tried):  # Noise may hide some of them, and may change their order.
        changes, which = f"At least {changes}", "One"
    after, before = words.percent(top.alternative.a_victory.value), words.percent(top.rulings.a_victory)
    return Verdict(
        f"{changes} of a {noun} would {effect} {among}. {which} is for "
        f"{top.matchup}: if {top.rule}, the first wins {after} of the fights instead of {before}."
    )


def flips_tables(tried: Sequence[Tried]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the changes that make or unmake a favourite, as numbers and in players' words."""
    numbers, told = [], []
    for matchup, rule, rulings, one in _flips(tried):
        before, after = rulings.a_victory, one.a_victory.value
        favourite = _letter_of(one.favourite)
        numbers.append((matchup, rule, one.path, one.value, before, after, one.change.value, favourite))
        move = f"{words.percent(before)} to {words.percent(after)}"
        told.append((sentence_case(rule), matchup, move, favourite or "nobody", _typed(one)))
    columns = ["matchup", "rule", "setting", "value", "before", "a_victory", "change", "favourite"]
    headings = ["If instead", "A against B", "A's victory", "Favourite then", "Setting"]
    return pd.DataFrame(numbers, columns=columns), pd.DataFrame(told, columns=headings)
