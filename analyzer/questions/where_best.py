"""Where each weapon is best, prices aside: an average fighter with it meets one with each other weapon.

They meet in many *circumstances*: on each side of each situation, and against each trait. Some more are tried only to
test a finding of "best nowhere" or "best everywhere", and are kept only if they overturn it. So a maul whose damage is
wasted on one wound is still found to be best against a foe with two.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analyzer.errors import InputError
from analyzer.markov.graph import Index, Mask, Numbering
from analyzer.mechanics import kit
from analyzer.mechanics.protocol import BUSHWHACK, CHARGE, FAIR, OUTNUMBER, SURPRISE, Mechanic
from analyzer.model.prices import PRICES
from analyzer.model.shopping import BASE
from analyzer.questions.market.goods import TRAITS, WEAPONS, stats_for_sale
from analyzer.questions.meetings import Contest, play
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback, Values
from analyzer.study.runner import Runner

TIE = 0.02
"""Weapons whose scores are within this of the top share it."""

_ROLES = {
    CHARGE: ("charging", "charged"),
    OUTNUMBER: ("outnumbering", "outnumbered"),
    SURPRISE: ("surprising", "surprised"),
    BUSHWHACK: ("bushwhacking", "bushwhacked"),
}
"""What each situation is to A, and to B."""
_ARMS = (WEAPONS, TRAITS)
_ARMS_OF_THE_STOCK_DUEL = (*_ARMS, "reach", "modifier", "two_weapons")
"""Set for every fighter, these fields would hide what a weapon is."""
_CLEAR = 0.05
"""A rarer circumstance finds a use for a weapon only if the choice of weapon is worth this much in it."""
_CANNOT = -1
"""In place of a fighter's number, where the game refuses him."""
_ROUNDING = 1e-9


class Feature(NamedTuple):
    """One way in which a fighter differs from the average: a trait, or a value of a stat."""

    field: str
    value: str | int

    def __str__(self) -> str:
        return str(self.value) if self.field == TRAITS else f"{self.field}={self.value}"


class Circumstance(NamedTuple):
    """One column of the table, as the weapon's wielder sees it."""

    situation: str = FAIR
    as_a: bool = True
    """Whether he is the situation's A. From a fair start he takes each side in turn."""
    own: Feature | None = None
    foes: Feature | None = None

    @property
    def role(self) -> str:
        """Return what the situation is to him, such as `charged`. It is empty from a fair start."""
        if self.situation == FAIR:
            return ""
        of_a, of_b = _ROLES[self.situation]
        return of_a if self.as_a else of_b

    @property
    def name(self) -> str:
        """Return its name in a table, such as `charging` or `against plate`."""
        parts = [self.role] if self.role else []
        if self.own:
            parts.append(f"with {self.own}")
        if self.foes:
            parts.append(f"against {self.foes}")
        return ", ".join(parts) or FAIR


def best_of(scores: Values) -> Mask:
    """Return which weapons are best, from scores by (weapon, circumstance). Where they all tie, none is."""
    measured = ~np.isnan(scores)
    top = scores.max(axis=0, initial=0, where=measured)
    near_the_top = scores >= top - TIE - _ROUNDING
    some_fall_short = (measured & ~near_the_top).any(axis=0)
    best: Mask = near_the_top & some_fall_short
    return best


@dataclass(frozen=True, eq=False)
class WhereBest:
    weapons: Sequence[str]
    circumstances: Sequence[Circumstance]
    scores: Values
    """By (weapon, circumstance), his mean score. It is NaN if no such duel can be fought."""

    @property
    def best(self) -> Mask:
        """Return, by (weapon, circumstance), whether the weapon is best there."""
        return best_of(self.scores)

    @property
    def best_nowhere(self) -> Mask:
        """Return, by weapon, whether it is best in no circumstance."""
        return ~np.asarray(self.best.any(axis=1))

    @property
    def only_close(self) -> Mask:
        """Return, by weapon, whether it shares the top somewhere, but is always a little behind another."""
        top = self.scores.max(axis=0, initial=0, where=~np.isnan(self.scores))
        on_top = self.best & (self.scores >= top - _ROUNDING)
        return np.asarray(~on_top.any(axis=1) & ~self.best_nowhere & ~self.never_outdone)

    @property
    def never_outdone(self) -> Mask:
        """Return, by weapon, whether it is best in some circumstance, and in all that have a best weapon."""
        best = self.best
        where_any_is_best = best[:, best.any(axis=0)]
        return np.asarray(where_any_is_best.all(axis=1) & best.any())

    def is_overturned_by(self, scores: Values) -> bool:
        """Return whether these scores, in one more circumstance, refute that a weapon is best nowhere or everywhere."""
        best = best_of(scores[:, None])[:, 0]
        if not best.any():
            return False
        on_top = scores >= np.nanmax(scores) - _ROUNDING
        is_clear = np.nanmax(scores) - np.nanmin(scores) >= _CLEAR
        finds_a_use = is_clear and (on_top & (self.best_nowhere | self.only_close)).any()
        return bool(finds_a_use or (self.never_outdone & ~best).any())


def without_sides(book: Rulebook) -> Rulebook:
    """Return the book without the fields that are set for one side alone, or that would arm every fighter alike."""
    arms = _ARMS if book.config.mechanic else _ARMS_OF_THE_STOCK_DUEL
    return book.without_places(lambda place: place.part == "fighter" and bool(place.owner or place.field in arms))


class _Pairings(NamedTuple):
    """The duels of one circumstance. Each array is by duel."""

    weapons: Index
    wielders: Index
    foes: Index


class _Fighters:
    """The average fighter with each weapon and each feature. Those who bring the same numbers to a fight are one."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._numbers = Numbering[object]()
        self._by_feature: dict[Feature | None, Index] = {}

    def _number(self, weapon: str, feature: Feature | None) -> int:
        fighter = Character(weapon, {WEAPONS: weapon})
        if feature:
            fighter = Character(f"{weapon} {feature}", {WEAPONS: weapon, feature.field: feature.value})
        try:
            return self._numbers[self._book.side(fighter)]
        except InputError:  # As when a shield and a two-handed weapon take three hands.
            return _CANNOT

    def _with(self, feature: Feature | None) -> Index:
        """Return, by weapon, the number of the fighter who has it and the feature."""
        if feature not in self._by_feature:
            self._by_feature[feature] = np.array([self._number(name, feature) for name in self._book.terms.gear])
        return self._by_feature[feature]

    def _pairings(self, circumstance: Circumstance) -> _Pairings:
        plain, wielders, foes = self._with(None), self._with(circumstance.own), self._with(circumstance.foes)
        wielders = np.where(wielders == _CANNOT, plain, wielders)  # He goes without what he has no hand for.
        meets = np.outer(wielders != _CANNOT, foes != _CANNOT)
        # If only some weapons go with the foe's trait, everybody meets all of those, so that their scores compare.
        if np.array_equal(foes == _CANNOT, plain == _CANNOT):
            np.fill_diagonal(meets, False)
        weapons, foes_weapons = np.nonzero(meets)
        return _Pairings(weapons, wielders[weapons], foes[foes_weapons])

    def _scores_of_a(self, situation: str, a: Index, b: Index, runner: Runner, fallback: Fallback) -> Values:
        """Return A's score in each of these duels, of which many are the same."""
        book, sides = self._book, self._numbers.states
        is_fair = situation == FAIR
        turned = (a > b) & is_fair  # From a fair start, B's score is what A leaves.
        first, second = np.where(turned, b, a), np.where(turned, a, b)
        pairs, pair_of_duel = np.unique(first * len(sides) + second, return_inverse=True)
        contest = Contest(book.terms_in(situation, book.terms), sides, sides, change_sides=is_fair)
        (tally,) = play(book.game, [contest], pairs // len(sides), pairs % len(sides), fallback, runner)
        scores = tally.score[pair_of_duel]
        return np.where(turned, 1 - scores, scores)

    def scores(self, circumstances: Sequence[Circumstance], runner: Runner, fallback: Fallback) -> Values:
        """Return the mean scores, by (weapon, circumstance). The duels of one situation are solved together."""
        weapons = len(self._book.terms.gear)
        means = np.full((weapons, len(circumstances)), np.nan)
        for situation in dict.fromkeys(one.situation for one in circumstances):
            columns = [number for number, one in enumerate(circumstances) if one.situation == situation]
            each = [self._pairings(circumstances[column]) for column in columns]
            sizes = [pairings.weapons.size for pairings in each]
            weapon, wielder, foe = np.concatenate(each, axis=1)
            as_a = np.repeat([circumstances[column].as_a for column in columns], sizes)
            a, b = np.where(as_a, wielder, foe), np.where(as_a, foe, wielder)
            of_a = self._scores_of_a(situation, a, b, runner, fallback)

            totals, duels = np.zeros((2, *means.shape))
            cells = weapon, np.repeat(columns, sizes)
            np.add.at(totals, cells, np.where(as_a, of_a, 1 - of_a))
            np.add.at(duels, cells, 1)
            np.divide(totals, duels, out=means, where=duels > 0)
        return means


def _roster(book: Rulebook) -> Sequence[Character]:
    return book.config.rosters.get(book.game.name, ())


def _fighters_traits(book: Rulebook) -> list[str]:
    """Return every trait but the weapons' special rules: those on a weapon that are neither for sale nor anybody's."""
    terms = book.terms
    on_weapons = {name for weapon in terms.gear.values() for name in kit.listed(weapon.traits)}
    kit_of_fighters = (str(one.fields[field]) for one in _roster(book) for field in _ARMS if field in one.fields)
    on_fighters = {name for names in kit_of_fighters for name in kit.listed(names)}
    return [
        name
        for name, trait in terms.gear_in(TRAITS).items()
        if trait.points is not None or name in on_fighters or name not in on_weapons
    ]


def _extreme_stats(book: Rulebook) -> Iterator[Feature]:
    """Yield the lowest and the highest value of each stat, among the armoury's builds and the designer's fighters."""
    of_builds, average = stats_for_sale(book.terms), book.fighter(Character("average")).fields()
    for stat in book.terms.rules_in(PRICES).fields():
        if stat == BASE:
            continue
        values = [*of_builds.get(stat, ()), *(fighter.fields.get(stat) for fighter in _roster(book))]
        numbers = [value for value in values if isinstance(value, int)]
        if numbers:
            ends = {min(numbers), max(numbers)} - {average[stat]}
            yield from (Feature(stat, value) for value in sorted(ends))


def _usual_circumstances(book: Rulebook, mechanic: Mechanic) -> list[Circumstance]:
    """Return the fair start, each side of each situation that the game reads, and a foe with each trait."""
    terms = book.terms
    read = {*mechanic.starts(terms), *mechanic.shopping.asks_about(list(terms.gear_in(TRAITS).values()), terms)}
    if not book.config.mechanic:  # The stock duel has its own rules for ganging up, whatever its traits ask about.
        read.add(OUTNUMBER)
    circumstances = [Circumstance()]
    for situation in _ROLES:
        if situation in read:
            circumstances += [Circumstance(situation, as_a=True), Circumstance(situation, as_a=False)]
    return circumstances + [Circumstance(foes=Feature(TRAITS, name)) for name in _fighters_traits(book)]


def _rarer_circumstances(book: Rulebook, mechanic: Mechanic) -> Iterator[Circumstance]:
    """Yield each trait on himself, a foe with each extreme of a stat, and each trait in the situations it reads."""
    traits = [Feature(TRAITS, name) for name in _fighters_traits(book)]
    yield from (Circumstance(own=trait) for trait in traits)
    yield from (Circumstance(foes=stat) for stat in _extreme_stats(book))
    for trait in traits:
        for situation in mechanic.shopping.asks_about([book.terms.gear_in(TRAITS)[str(trait)]], book.terms):
            for as_a in (True, False):
                yield Circumstance(situation, as_a, foes=trait)
                yield Circumstance(situation, as_a, own=trait)


def where_best(book: Rulebook, runner: Runner, fallback: Fallback) -> WhereBest:
    """Return each weapon's score in each circumstance. `book` is the duel's."""
    book, mechanic = without_sides(book), book.game.mechanic
    assert mechanic is not None
    weapons, fighters = list(book.terms.gear), _Fighters(book)
    usual = _usual_circumstances(book, mechanic)
    if len(weapons) < 2:
        return WhereBest(weapons, usual, np.full((len(weapons), len(usual)), np.nan))

    found = WhereBest(weapons, usual, fighters.scores(usual, runner, fallback))
    if (found.best_nowhere | found.only_close | found.never_outdone).any():
        rarer = list(_rarer_circumstances(book, mechanic))
        for circumstance, scores in zip(rarer, fighters.scores(rarer, runner, fallback).T, strict=True):
            if found.is_overturned_by(scores):
                all_scores = np.column_stack([found.scores, scores])
                found = WhereBest(weapons, [*found.circumstances, circumstance], all_scores)
    return found
