"""Whom a player can buy for a warband: the designer's fighters with their kit, or the market's builds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from analyzer.errors import InputError
from analyzer.markov.graph import Index, Mask
from analyzer.mechanics.kit import UNARMED, Carried
from analyzer.mechanics.prices import price_of_stats
from analyzer.mechanics.protocol import Armed
from analyzer.model.fields import Record
from analyzer.model.prices import ARMOURY, POINTS, PRICES
from analyzer.model.shopping import BASE
from analyzer.model.warbands import BUILDS, FIGHTERS, WARBAND, Span, limit_of
from analyzer.questions.market import goods
from analyzer.questions.market.goods import TRAITS, WEAPONS, Item
from analyzer.questions.market.market import MOST_BUILDS, Market, without_what_spoils_it
from analyzer.questions.market.prices import price_of
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Values

_ENOUGH_FIGHTERS = 3
"""With this many who have a price, warbands are of fighters unless the designer says otherwise."""


class Recruit(NamedTuple):
    fighter: Character
    """His name is his text in a gang."""
    kit: Carried
    """All that he carries."""
    bought: Carried
    """The part of it that is paid for apart from him."""
    hired_as: str = ""
    """The name of the designer's fighter whom he is. A build has none."""


class Quota(NamedTuple):
    """How many of a fighter, a weapon or a trait a warband may have."""

    section: str
    name: str
    span: Span


@dataclass(frozen=True, eq=False)
class Recruits:
    book: Rulebook
    """The duel's book, without the settings that are set aside."""
    set_aside: Mapping[str, str]
    source: str
    """FIGHTERS or BUILDS."""
    each: Sequence[Recruit]
    wares: Sequence[Item]
    """The fighters, and then the kit, that are for sale. A fighter's section is FIGHTERS."""
    stats: Mapping[str, Sequence[float]]
    """By stat, the values that a build may have."""
    quotas: Sequence[Quota]
    unpriced: Sequence[str] = ()
    """The fighters who are left out for want of a price."""

    def __len__(self) -> int:
        return len(self.each)

    def _counts(self, things: Sequence[Item | Quota], bought_only: bool = False) -> Values:
        """Return, by (recruit, thing), whether he is that fighter, or how many of that item he has."""
        column = {(thing.section == FIGHTERS, thing.name): number for number, thing in enumerate(things)}
        counts = np.zeros((len(self), len(things)))
        names_in: dict[Carried, list[str]] = {}
        for row, recruit in zip(counts, self.each, strict=True):
            kit = recruit.bought if bought_only else recruit.kit
            if kit not in names_in:
                pieces = [name for name, _ in kit.pieces(self.book.terms)]
                names_in[kit] = [*kit.weapons, *kit.traits] if bought_only else pieces
            for thing in [(True, recruit.hired_as), *((False, name) for name in names_in[kit])]:
                if thing in column:
                    row[column[thing]] += 1
        return counts

    @cached_property
    def bought(self) -> Values:
        """By (recruit, ware), how many of it he is charged for."""
        return self._counts(self.wares, bought_only=True)

    @cached_property
    def has(self) -> Mask:
        """By (recruit, ware), whether he is that fighter, or bought that item."""
        return self.bought > 0

    @cached_property
    def towards_quotas(self) -> Index:
        """By (recruit, quota), how much he counts towards it. Kit counts whether he bought it or came with it."""
        return self._counts(self.quotas).astype(np.intp)

    @cached_property
    def stat_values(self) -> Values:
        """By (build, stat) his value, for each of the `stats`."""
        values = [[one.fighter.fields[stat] for stat in self.stats] for one in self.each]
        return np.array(values, float).reshape(len(self), len(self.stats))

    @property
    def charges(self) -> list[str]:
        """The names of all that has a price: the wares and, for builds, the paths of the base and the stats."""
        of_builds = [f"{PRICES}.{field}" for field in (BASE, *self.stats)] if self.source == BUILDS else []
        return [*(ware.name for ware in self.wares), *of_builds]

    @cached_property
    def bills(self) -> Values:
        """By (recruit, charge), how much of it he pays for."""
        if self.source == FIGHTERS:
            return self.bought
        return np.column_stack([self.bought, np.ones(len(self)), self.stat_values])

    @cached_property
    def points(self) -> Values:
        """By charge, its price as the designer has it."""
        prices = self.book.terms.rules_in(PRICES).fields()
        of_builds = [prices[field] for field in (BASE, *self.stats)] if self.source == BUILDS else []
        return np.array([*(ware.points or 0 for ware in self.wares), *of_builds], float)

    @cached_property
    def _of_other_stats(self) -> float:
        """What every build pays for the priced stats in which he has no choice."""
        if self.source == FIGHTERS:
            return 0.0
        fields = self.book.fighter(self.each[0].fighter).fields() | dict.fromkeys(self.stats, 0)
        base: float = self.book.terms.rules_in(PRICES).base
        return price_of_stats(fields, self.book.terms) - base

    def prices(self, points: Values) -> Values:
        """Return each recruit's price, with the charges at these points."""
        prices: Values = (self.bills @ points + self._of_other_stats).round(9)
        return prices

    @cached_property
    def sides(self) -> list[Armed]:
        """By recruit, the numbers that he brings to a fight."""
        return [self.book.side(one.fighter) for one in self.each]


def _quotas(things: Sequence[tuple[str, str, Record]]) -> list[Quota]:
    limits = ((section, name, limit_of(record)) for section, name, record in things)
    return [Quota(section, name, span) for section, name, span in limits if span]


def _quotas_of_kit(book: Rulebook) -> list[Quota]:
    sections = (WEAPONS, TRAITS)
    return _quotas([(section, *piece) for section in sections for piece in book.terms.gear_in(section).items()])


def _builds(book: Rulebook) -> Recruits:
    market = Market.open(book, needs_items=False)
    kits = (market.kits[kit] for kit in market.builds.picks[:, -1])
    each = [Recruit(fighter, kit, kit) for fighter, kit in zip(market.builds.fighters(), kits, strict=True)]
    return Recruits(
        market.book, market.set_aside, BUILDS, each, market.items, market.stats, _quotas_of_kit(market.book)
    )


def _with_each_kit(book: Rulebook, fighter: Character) -> Iterator[Recruit]:
    """Yield a fighter as he stands or, if no weapon is given for him, with each kit that he may buy."""
    assert book.game.mechanic is not None
    typed = book.fighter(fighter)
    own = book.game.mechanic.carried(typed, book.terms.names)
    if own.weapons or fighter.fields.get(WEAPONS) == UNARMED:
        yield Recruit(fighter, own, Carried((), ()), fighter.name)
        return
    for bought in goods.legal_kits(book.terms, besides=own.traits):
        kit = Carried(bought.weapons, (*own.traits, *bought.traits))
        changed = {}
        has_a_shield_as_weapon = typed.weapons != UNARMED
        if bought.weapons or has_a_shield_as_weapon:
            changed[WEAPONS] = "+".join(kit.weapons) or UNARMED
        if bought.traits or has_a_shield_as_weapon:
            changed[TRAITS] = "+".join(kit.traits)

        text = " ".join([fighter.name, *(f"{field}={names}" for field, names in changed.items())])
        yield Recruit(Character(text, {**fighter.fields, **changed}), kit, bought, fighter.name)


def _fighters_for_sale(book: Rulebook, prices: Mapping[str, float], fighters: Sequence[Character]) -> list[Item]:
    likenesses = [book.fighter(one).fields() | {"name": "", POINTS: None} for one in fighters]
    for likeness, fighter in zip(likenesses, fighters, strict=True):
        likeness[" buys"] = fighter.fields.get(WEAPONS) is None  # Or else he is bought as he stands.
    numbers_by_likeness: dict[str, list[int]] = {}
    for number, likeness in enumerate(likenesses):
        numbers_by_likeness.setdefault(repr(likeness), []).append(number)
    return [
        Item(FIGHTERS, fighter.name, prices[fighter.name], 0, tuple(numbers_by_likeness[repr(likeness)]))
        for fighter, likeness in zip(fighters, likenesses, strict=True)
    ]


def _fighters(book: Rulebook, prices: Mapping[str, float]) -> Recruits:
    book, set_aside = without_what_spoils_it(book, stats=())
    everybody = book.config.everybody(book.game.name)
    quotas = _quotas([(FIGHTERS, one.name, book.fighter(one)) for one in everybody]) + _quotas_of_kit(book)
    fighters = [one for one in everybody if one.name in prices]
    each = list(islice((one for fighter in fighters for one in _with_each_kit(book, fighter)), MOST_BUILDS + 1))
    if len(each) > MOST_BUILDS:
        raise InputError(
            f"the fighters can be armed in more than {MOST_BUILDS:,} ways, which is the limit",
            advice=f"lower {ARMOURY}.most_weapons or {ARMOURY}.most_traits, or give some of them their weapons",
        )

    wares = _fighters_for_sale(book, prices, fighters)
    if any(one.bought.weapons or one.bought.traits for one in each):
        for item in goods.items_for_sale(book.terms):
            wares.append(item._replace(twins=tuple(len(fighters) + twin for twin in item.twins)))
    unpriced = [one.name for one in everybody if one.name not in prices]
    return Recruits(book, set_aside, FIGHTERS, each, wares, {}, quotas, unpriced)


def recruits_of(book: Rulebook) -> Recruits:
    """Return those that `warband.recruits` asks for, or raise an InputError."""
    source = book.terms.rules_in(WARBAND).recruits
    if source == BUILDS:
        return _builds(book)
    priced = ((one.name, price_of(book, one)) for one in book.config.everybody(book.game.name))
    prices = {name: price for name, price in priced if price is not None}
    has_builds = goods.items_for_sale(book.terms) or goods.stats_for_sale(book.terms)
    if source != FIGHTERS and len(prices) < _ENOUGH_FIGHTERS and has_builds:
        return _builds(book)
    if not prices:
        raise InputError(
            "no fighter has a price, so no warband can be bought",
            advice=f"give some of them points, or set [{PRICES}]",
        )
    return _fighters(book, prices)
