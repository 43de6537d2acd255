"""The market of a game: its items, every build that a player can make of them, and what each build costs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from analyzer import words
from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME
from analyzer.markov.graph import Index
from analyzer.mechanics.kit import NO_TRAITS, UNARMED, Carried
from analyzer.mechanics.prices import price_of_stats
from analyzer.mechanics.protocol import Mechanic
from analyzer.model.prices import ARMOURY
from analyzer.model.shopping import chosen_situations
from analyzer.questions.market import goods
from analyzer.questions.market.builds import Builds, Choice, Option, combinations_of
from analyzer.questions.market.goods import TRAITS, WEAPONS, Item
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Values

MOST_BUILDS = 100_000


@dataclass(frozen=True, eq=False)
class Market:
    book: Rulebook
    """The duel's book, without the settings that are set aside."""
    set_aside: Mapping[str, str]
    """By path, the value of each setting that would favour one side, or overrule what a build has bought."""
    items: Sequence[Item]
    stats: Mapping[str, Sequence[float]]
    """By stat, the values that a build may have."""
    kits: Sequence[Carried]
    builds: Builds
    """Each kit with each combination of stats. The builds of one kit stand together."""

    @classmethod
    def open(cls, book: Rulebook, *, needs_items: bool = True) -> "Market":
        """Return the market, or raise an InputError. It solves nothing, and so is quick."""
        mechanic, terms = book.game.mechanic, book.terms
        if mechanic is None or book.members:
            raise InputError(
                f"the {book.game.name} has no armoury; builds are bought and measured in the {DEFAULT_GAME}"
            )
        items = goods.items_for_sale(terms)
        if needs_items and not items:
            raise InputError("there is nothing for sale: add some [weapons.NAME], or some [traits.NAME] with points")

        stats = goods.stats_for_sale(terms)
        stat_choices = [_choice_of_a_stat(mechanic, stat, values) for stat, values in stats.items()]
        most_kits = MOST_BUILDS // combinations_of(stat_choices)
        kits = list(islice(goods.legal_kits(terms), most_kits + 1))
        if len(kits) > most_kits:
            raise _too_many_builds(stats)
        builds = Builds.every_combination([*stat_choices, [_option_of_a_kit(kit) for kit in kits]])
        kit_of_build = builds.picks[:, -1]  # `picks` is by (build, choice), and the kit was the last choice.
        builds = builds.only(np.argsort(kit_of_build, kind="stable"))

        return cls(*without_what_spoils_it(book, stats), items, stats, kits, builds)

    @property
    def mechanic(self) -> Mechanic:
        assert self.book.game.mechanic is not None
        return self.book.game.mechanic

    @property
    def _builds_of_a_kit(self) -> int:
        return len(self.builds) // len(self.kits)

    @cached_property
    def points(self) -> Values:
        """By item, its price as the designer has it."""
        return np.array([item.points or 0 for item in self.items], float)

    @cached_property
    def carried(self) -> Values:
        """By (build, item), how many of the item he has."""
        return self.builds.amounts([item.name for item in self.items])

    @cached_property
    def stat_prices(self) -> Values:
        """By build, his price without his items."""
        average = self.mechanic.fighter().fields()
        of_one_kit = [
            price_of_stats({**average, **self.builds.fighter(build).fields}, self.book.terms)
            for build in range(self._builds_of_a_kit)
        ]
        return np.tile(of_one_kit, len(self.kits))

    def prices(self, points: Values) -> Values:
        """Return each build's price, with the items at these points."""
        prices: Values = (self.stat_prices + self.carried @ points).round(9)
        return prices

    def cheapest_in_one_hand(self, points: Values) -> int | None:
        """Return the number of the weapon that is cheaper than every other one-handed weapon, if there is one."""
        return goods.cheapest_in_one_hand(self.items, points)

    def doubles(self) -> tuple[Index, Index, Index]:
        """Return three arrays: a weapon, a build who has it beside another, and his double.

        The double has a second copy of that other weapon in its place, and is otherwise the same.
        """
        number_of_kit = {kit: number for number, kit in enumerate(self.kits)}
        number_of_item = {item.name: number for number, item in enumerate(self.items)}
        rows = []
        for kit in self.kits:
            if len(set(kit.weapons)) != 2:
                continue
            for weapon, other in (kit.weapons, kit.weapons[::-1]):
                double = Carried((other, other), kit.traits)
                if double in number_of_kit:
                    rows.append((number_of_item[weapon], number_of_kit[kit], number_of_kit[double]))

        each = self._builds_of_a_kit
        weapons, kits, doubles = np.array(rows, np.intp).reshape(-1, 3).repeat(each, axis=0).T
        place_in_the_kit = np.tile(np.arange(each), len(rows))
        return weapons, kits * each + place_in_the_kit, doubles * each + place_in_the_kit

    def samples(self) -> Index:
        """Return a few builds who between them have every item and every value of a stat."""
        groups = [*(self.carried.T > 0)]
        groups += [self.builds.having(stat, value) for stat, values in self.stats.items() for value in values]
        members = [np.flatnonzero(group) for group in groups if group.any()]
        lasts, firsts = [group[-1] for group in members], [group[0] for group in members]
        return np.array(list(dict.fromkeys(lasts + firsts)), np.intp)


def _choice_of_a_stat(mechanic: Mechanic, stat: str, values: Iterable[float]) -> Choice:
    """Return the options, whose bills are empty: stats are paid for under `[prices]`, and not as items."""
    short_names = {field: word.upper() for word, field in mechanic.shorthand.items() if word != field}
    prefix = short_names.get(stat, f"{stat}=")
    return [Option(f"{prefix}{value}", {stat: value}, bill={}) for value in values]


def _option_of_a_kit(kit: Carried) -> Option:
    weapons, traits = "+".join(kit.weapons), "+".join(kit.traits)
    fields = {WEAPONS: weapons or UNARMED, TRAITS: traits or NO_TRAITS}
    return Option(f"{weapons} {traits}".strip(), fields, Counter([*kit.weapons, *kit.traits]))


def _too_many_builds(stats: Iterable[str]) -> InputError:
    advice = f"lower {ARMOURY}.most_weapons or {ARMOURY}.most_traits"
    paths = words.listed(f"{ARMOURY}.{stat}" for stat in stats)
    if paths:
        advice += f", or take values out of {paths}"
    return InputError(f"the armoury has more than {MOST_BUILDS:,} builds, which is the limit", advice=advice)


def without_what_spoils_it(book: Rulebook, stats: Iterable[str]) -> tuple[Rulebook, dict[str, str]]:
    """Return the book without the settings that a market must set aside, and their values by path."""
    set_aside = {
        path: place.shown(value)
        for path, (place, value) in {**book.filed, **book.given}.items()
        if _would_spoil_it(book, place, stats)
    }
    return book.without_places(lambda place: place.path in set_aside), set_aside


def _would_spoil_it(book: Rulebook, place: Place, stats: Iterable[str]) -> bool:
    """Return whether a setting is for one side alone, or fixes what builds buy, or is a start that nobody meets in."""
    if place.part == "fighter":
        return bool(place.owner) or place.field in (*stats, WEAPONS, TRAITS)
    return place.path == "start" and bool(chosen_situations(book.terms.rules_in(ARMOURY)))
