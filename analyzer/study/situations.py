"""Where each weapon is best: an average fighter with it against one with each other weapon. It needs numpy alone."""

from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

import numpy as np

from analyzer import words
from analyzer.dice.pool import Chances
from analyzer.errors import InputError
from analyzer.mechanics.protocol import CHARGE, FAIR, OUTNUMBER
from analyzer.model.matchups import Matchup
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

_SIDES = {CHARGE: ("charging", "charged"), OUTNUMBER: ("outnumbering", "outnumbered")}
"""What each situation is to A, and to B."""
_ARMS = ("weapons", "traits", "reach", "modifier", "two_weapons")
"""Set for every fighter, these fields of the shipped duel would hide what a weapon is."""
_SAME = 1e-9


class Standings(NamedTuple):
    weapons: list[str]
    situations: list[str]
    scores: Chances
    """By (weapon, situation). NaN if no foe can be so armed."""

    @property
    def best(self) -> np.ndarray:
        """By (weapon, situation). Weapons that tie are all best."""
        scores = np.nan_to_num(self.scores, nan=-1)
        best: np.ndarray = (scores >= scores.max(0, initial=0) - _SAME) & (scores >= 0)
        return best

    @property
    def verdict(self) -> str:
        if len(self.weapons) < 2:
            return "It takes two weapons to say where each is best."
        best, names = self.best[:, ~np.isnan(self.scores).all(0)], np.array(self.weapons)
        if best.all():
            return "Prices aside, no weapon is better than another in any situation."
        found = [
            f"{words.listed(some, 10)} {'is' if len(some) == 1 else 'are'} best {where}"
            for some, where in ((names[best.all(1)], "everywhere"), (names[~best.any(1)], "nowhere"))
            if len(some)
        ]
        return f"Prices aside, {', and '.join(found) or 'each weapon is best somewhere, and none everywhere'}."


def without_sides(book: Rulebook) -> Rulebook:
    hiding = _ARMS[:2] if book.config.mechanic else _ARMS
    return book.without_places(lambda place: place.part == "fighter" and bool(place.owner or place.field in hiding))


def _scores(book: Rulebook, situation: str, traits: tuple[str, str], runner: Runner, fallback: Fallback) -> Chances:
    """A's, by his weapon and B's. `traits` are A's and B's."""
    terms, weapons, sides = book.terms_in(situation, book.terms), list(book.terms.gear), {}
    for key in ((weapon, trait) for weapon in weapons for trait in traits):
        with suppress(InputError):  # It takes too many hands.
            sides[key] = book.side(Character(" ".join(key).strip(), {"weapons": key[0], "traits": key[1]}), terms=terms)
    pairs = {
        (a, b): Matchup(terms, sides[weapons[a], traits[0]], sides[weapons[b], traits[1]])
        for a, b in permutations(range(len(weapons)), 2)
        if (weapons[a], traits[0]) in sides and (weapons[b], traits[1]) in sides
    }
    scores = np.full((len(weapons), len(weapons)), np.nan)
    if pairs:
        won, _, undecided = finding.find_each(book.game, pairs.values(), fallback, runner).verdicts
        scores[tuple(np.transpose(list(pairs)))] = won + undecided / 2
    return scores


def standings(book: Rulebook, runner: Runner, fallback: Fallback) -> Standings:
    """`book` is the duel's."""
    book, mechanic, tables = without_sides(book), book.game.mechanic, {}
    assert mechanic is not None

    def on_either_side(trait: str) -> Chances:
        as_a = _scores(book, FAIR, ("", trait), runner, fallback)
        if mechanic.even_handed(book.terms_in(FAIR, book.terms)):
            return as_a
        return (as_a + 1 - _scores(book, FAIR, (trait, ""), runner, fallback).T) / 2

    tables[FAIR] = on_either_side("")
    for situation in mechanic.situations(book.terms):
        as_a = _scores(book, situation, ("", ""), runner, fallback)
        tables |= zip(_SIDES[situation], (as_a, 1 - as_a.T), strict=True)
    for name, trait in book.terms.gear_in("traits").items():
        if trait.points is not None:
            tables[f"against {name}"] = on_either_side(name)
    by_foe = np.array(list(tables.values()))
    foes = np.count_nonzero(~np.isnan(by_foe), axis=2)
    means = np.nansum(by_foe, axis=2) / np.where(foes, foes, np.nan)
    return Standings(list(book.terms.gear), list(tables), means.T)
