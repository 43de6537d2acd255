"""The question about warbands, once it is checked: who can be bought, with how many points, and how they meet."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analyzer import words
from analyzer.errors import InputError, quote
from analyzer.games import DEFAULT_GAME, GANG
from analyzer.games.gang.sides import Side
from analyzer.games.teams import MOST_MEMBERS
from analyzer.mechanics.kit import Carried
from analyzer.mechanics.protocol import OUTNUMBER, Armed, Mechanic
from analyzer.model.fields import Record
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import PRICES
from analyzer.model.warbands import FIGHTERS, SIZES, WARBAND, Span
from analyzer.questions.market.prices import price_of
from analyzer.questions.market.recruits import Quota, Recruits, recruits_of
from analyzer.questions.market.situations import Situations, situations_of
from analyzer.questions.warband.legal import ROUNDING, Legal
from analyzer.settings import catalogue, paths
from analyzer.settings.config import Character, Config, name_key
from analyzer.settings.fighters import Spec
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Values

_USUAL_SIZE = 5
"""Without gangs, a warband has the points of so many fighters of middling price."""


class OwnGang(NamedTuple):
    """A gang that the designer wrote."""

    name: str
    side: Side
    members: Sequence[int] | None
    """The number of the recruit whom each fighter is, if they all can be bought."""
    stated_points: float | None


@dataclass(frozen=True, eq=False)
class Warbands:
    recruits: Recruits
    gang_book: Rulebook
    charges: Values
    """The price of each of the recruits' charges."""
    points: float
    situations: Situations

    @classmethod
    def open(cls, config: Config, settings: Settings | None = None) -> "Warbands":
        """Return the question, or raise an InputError. It plays no fight, and so is quick."""
        config.require_all_gear()
        duel, gang = config.game(DEFAULT_GAME), config.game(GANG)
        given = paths.flatten(settings)
        of_gangs_alone = {path: given[path] for path in given if paths.find(gang, path) and not paths.find(duel, path)}
        book = Rulebook.open(duel, config, {path: given[path] for path in given if path not in of_gangs_alone})
        book.refuse_misspelt_gear(())
        recruits = recruits_of(book)

        of_gangs = {path: value for path, value in given.items() if paths.find(gang, path)}
        gang_book = Rulebook.open(gang, config, of_gangs).without_places(
            lambda place: place.path in recruits.set_aside or (place.part == "fighter" and bool(place.owner))
        )
        assert duel.mechanic is not None
        duel.mechanic.check_gangs(gang_book.terms)
        asked = cls(recruits, gang_book, recruits.points, 0, _situations(recruits))
        _refuse_free_recruits(asked)
        asked = replace(asked, points=_points(asked))
        _refuse_if_none_is_legal(asked)
        return asked

    @property
    def book(self) -> Rulebook:
        return self.recruits.book

    @property
    def mechanic(self) -> Mechanic:
        assert self.book.game.mechanic is not None
        return self.book.game.mechanic

    @property
    def terms(self) -> AnyTerms:
        """Those of its gang fights."""
        return self.gang_book.terms

    @property
    def nerve(self) -> int:
        nerve: int = self.gang_book.value(paths.locate(self.gang_book.game, "nerve"))
        return nerve

    @property
    def has_stated_points(self) -> bool:
        return self.book.terms.rules_in(WARBAND).points is not None

    @cached_property
    def legal(self) -> Legal:
        recruits, size = self.recruits, SIZES.span(self.book.terms.rules_in(WARBAND).size)
        quotas = [quota.span for quota in recruits.quotas]
        return Legal(recruits.prices(self.charges), self.points, size, quotas, recruits.towards_quotas)

    @property
    def key(self) -> Hashable:
        """It is the same for two questions that have the same answer."""
        settings = self.book.changed(), self.gang_book.changed(), repr(self.book.config.rosters)
        return self.book.game, self.book.terms, self.terms, settings, self.charges.tobytes()

    def at(self, charges: Values) -> "Warbands":
        """Return the same question at other prices."""
        return replace(self, charges=charges)

    @property
    def has_a_warband(self) -> bool:
        """Whether every recruit costs something, and the points buy some legal warband."""
        cheapest = self.legal.cheapest(self.legal.size) if self.legal.prices.min() > 0 else None
        return cheapest is not None and self.legal.prices[cheapest].sum() <= self.points + ROUNDING

    def is_on_sale(self, ware: int) -> bool:
        """Return whether a ware is to be had at all, which one with a limit of 0 is not."""
        section, name, *_ = self.recruits.wares[ware]
        return Quota(section, name, Span(0, 0)) not in self.recruits.quotas

    def text(self, members: Sequence[int]) -> str:
        """Return the text of a gang of these recruits."""
        counts = Counter(member for member in members if member != self.legal.nobody)
        return ", ".join(f"{count}x {self.recruits.each[member].fighter.name}" for member, count in counts.items())

    def _likeness(self, side: Armed, kit: Carried) -> Hashable:
        return side, *(tuple(sorted(names)) for names in kit)

    @cached_property
    def _recruits_by_likeness(self) -> Mapping[Hashable, list[int]]:
        found: dict[Hashable, list[int]] = {}
        for number, (recruit, side) in enumerate(zip(self.recruits.each, self.recruits.sides, strict=True)):
            found.setdefault(self._likeness(side, recruit.kit), []).append(number)
        return found

    def _as_recruit(self, fighter: Record) -> int | None:
        """Return the recruit whom a gang's member is. Of several who are alike, it is the one whose name he has."""
        kit = self.mechanic.carried(fighter, self.terms.names)
        alike = self._recruits_by_likeness.get(self._likeness(self.mechanic.side(fighter, self.terms), kit), [])
        name = name_key(fighter.fields()["name"])

        def letters_in_common(recruit: int) -> int:
            hired_as = name_key(self.recruits.each[recruit].hired_as)
            return len(hired_as) if name.startswith(hired_as) else 0

        return max(alike, key=letters_in_common, default=None)

    def gang(self, spec: Spec) -> OwnGang:
        """Return a gang of the config, or one that is typed."""
        book = self.gang_book
        character = book.character(spec)
        side, typed = book.side(character), book.fighter(character)
        lines = [(self._as_recruit(member.fighter), member.count * typed.count) for member in typed.members]
        members = [recruit for recruit, count in lines if recruit is not None for _ in range(count)]
        return OwnGang(character.name, side, members if len(members) == side.size else None, price_of(book, character))

    @cached_property
    def own_gangs(self) -> list[OwnGang]:
        return [self.gang(one) for one in self.gang_book.config.everybody(GANG)]

    def cost(self, gang: OwnGang) -> float | None:
        """Return what a player would pay for a gang or, if he cannot buy its members, what the designer says."""
        if gang.members is None:
            return gang.stated_points
        return round(float(self.legal.prices[list(gang.members)].sum()), 6)

    def topics(self) -> set[str]:
        """Return the parts of the rules that its answers rest on."""
        each = self.recruits.each
        samples = {0, len(each) - 1, *self.recruits.has.argmax(axis=0).tolist()}
        gang = Character(
            "", {"members": [(1, self.book.fighter(each[number].fighter)) for number in sorted(samples)][:MOST_MEMBERS]}
        )
        touched = {PRICES, WARBAND}
        for start in self.situations.chances:
            touched |= catalogue.topics(replace(self.gang_book, situation=start), gang, gang)
        return touched


def share_of_settings(config: Config, settings: Settings | None) -> dict[str, object]:
    """Return those of some settings, which are meant for all games, that duels or gang fights have."""
    of_duels, of_gangs = (paths.for_game(config.game(game), settings, config.games) for game in (DEFAULT_GAME, GANG))
    return of_duels | of_gangs


def _situations(recruits: Recruits) -> Situations:
    """Return the armoury's situations. Fighters are outnumbered by themselves here, so that is none of them."""
    situations = situations_of(recruits.book, {one.kit for one in recruits.each})
    if list(situations.chances) == [OUTNUMBER]:
        return Situations({recruits.book.terms.start: 1.0}, situations.chosen)
    return situations.without([OUTNUMBER])


def _refuse_free_recruits(asked: Warbands) -> None:
    if not len(asked.recruits):
        raise InputError("nobody can be bought, as no fighter has the hands for any weapon")
    prices = asked.legal.prices
    if prices.min() <= 0:
        name = asked.recruits.each[int(prices.argmin())].fighter.name
        advice = "give him points" if asked.recruits.source == FIGHTERS else f"raise {PRICES}.base"
        raise InputError(
            f"{quote(name)} costs {words.points(prices.min())}, and a recruit's price must be above 0", advice=advice
        )


def _points(asked: Warbands) -> float:
    stated: float | None = asked.book.terms.rules_in(WARBAND).points
    if stated is not None:
        return stated
    of_gangs = (max(asked.cost(gang) or 0, gang.stated_points or 0) for gang in asked.own_gangs)
    return max(of_gangs, default=0) or _USUAL_SIZE * float(np.median(asked.legal.prices))


def _told(quota: Quota) -> str:
    least, most = quota.span
    amount = f"exactly {least}" if least == most else f"{least} to {most}" if least else f"at most {most}"
    return f"{amount} of {quota.name}"


def _refuse_if_none_is_legal(asked: Warbands) -> None:
    legal, quotas = asked.legal, asked.recruits.quotas
    for quota, towards in zip(quotas, legal.towards_quotas.T, strict=True):
        if quota.span.least and not towards.any():
            why = "he has no price" if quota.section == FIGHTERS else "no recruit has it"
            raise InputError(f"every warband must have {_told(quota)}, but {why}")
    cheapest = legal.cheapest(legal.size)
    if cheapest is None:
        least, most = legal.size
        size = words.count(least, "fighter") if least == most else f"{least} to {most} fighters"
        limits = words.listed(map(_told, quotas), 12)
        raise InputError(f"no warband of {size} meets the limits: {limits}", advice=f"change them, or {WARBAND}.size")
    cost = float(legal.prices[cheapest].sum())
    if cost > legal.points + ROUNDING:
        raise InputError(
            f"{words.points(legal.points)} points buy no warband, as the cheapest that is legal, "
            f"{asked.text(sorted(cheapest))}, costs {words.points(cost)}",
            advice=f"raise {WARBAND}.points",
        )
