"""The weapons and traits that a duellist carries."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError, Where, at, quote, unknown
from analyzer.mechanics.parts import ALWAYS
from analyzer.mechanics.stat_kinds import REPLACES, KitKind
from analyzer.model.fields import Kind, Record, Whole, key, settings_of
from analyzer.model.gear import GearSection, Names
from analyzer.model.matchups import AnyTerms

UNARMED, NO_TRAITS = "unarmed", "none"
BARE_HANDS = (UNARMED, "none", "nothing", "bare-hands")
HANDS = Whole(0, 2)
MOST_TRAITS = 30
AMOUNT = r"[-+−]?[0-9][0-9.]*"
"""The number in a word of a fighter's text, such as `F3`."""

Unnamed = Callable[[str], Record | None]
"""From a word that names no gear to the weapon that it stands for, or None."""


def sections(
    weapon: type[Record],
    trait: type[Record],
    shorthand: Collection[str],
    *,
    bare: bool = False,
    stock_weapons: Mapping[str, Record] = {},
    a_weapon_needs: tuple[str, ...] = (),
) -> tuple[GearSection, GearSection]:
    """Return the sections of weapons and of traits. No name in them may look like another word of a fighter's text."""
    stats = "|".join(re.escape(key(word)) for word in shorthand)
    no_stat = rf"(?!(?:{stats}){AMOUNT}$)"
    naming = f"is not a stat such as {next(iter(shorthand)).upper()}1, has no '+'"
    section = partial(GearSection, reserved=(*BARE_HANDS, "average"), bare=bare)
    return (
        section("weapons", "weapon", weapon, stock_weapons, a_weapon_needs, pattern=f"{no_stat}[^+]+", naming=naming),
        section("traits", "trait", trait, pattern=f"{no_stat}[^+,]+", naming=f"{naming} or ','"),
    )


def _keys(raw: object, separator: str, what: str, example: str) -> list[str]:
    """Return the names in a list, or in text with this pattern between them. Bare hands are left out."""
    names = re.split(separator, raw) if isinstance(raw, str) else raw
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"must be {what}s' names, such as {example}, not {quote(raw)}")
    keys = [key(name) for name in names]
    if len(keys) > 1 and "" in keys:
        raise InputError(f"{quote(raw)} lacks a {what} beside a '+'")
    return [name for name in keys if name and name not in BARE_HANDS]


@dataclass(frozen=True)
class Loadout(Kind):
    """What the two hands hold, as `axe+knife` or `axe+shield`."""

    most: int = 2

    def parse(self, raw: object) -> str:
        held = _keys(raw, r"\+", "weapon", "'axe+knife'")
        if len(held) > self.most:
            raise InputError(
                f"a fighter has at most {'two' if self.most == 2 else self.most} weapons, not {quote(raw)}"
            )
        return "+".join(held) or UNARMED

    def describe(self) -> str:
        return "up to two, joined by +" if self.most == 2 else "a weapon"


class TraitList(Kind):
    def parse(self, raw: object) -> str:
        names = [] if raw is None else _keys(raw, r"[+,]", "trait", "'shield+mail'")
        if len(names) > MOST_TRAITS:
            raise InputError(f"at most {MOST_TRAITS} traits can be listed, not {len(names)}")
        return "+".join(names) or NO_TRAITS

    def describe(self) -> str:
        return "traits joined by +"

    def priced(self, field: str, value: str) -> dict[str, float]:
        return {name: listed(value).count(name) for name in listed(value)}


def listed(value: str) -> list[str]:
    """Return the names in a parsed Loadout or TraitList."""
    return [] if value in (UNARMED, NO_TRAITS) else value.split("+")


def _unknown(what: str, name: str, known: Collection[str], unnamed: Unnamed = lambda word: None) -> InputError:
    """Return the error for a name that is no `what`. It may be two names that lack the '+' between them."""
    parts = name.split("-")
    if len(parts) > 1 and all(part in known or unnamed(part) for part in parts):
        overriding = "; reach=N overrides their Reach" if any(map(unnamed, parts)) else ""
        return InputError(f"join two {what.split()[0]}s with '+', as in {quote('+'.join(parts))}{overriding}")
    if not known:
        return InputError(
            f"unknown {what} {quote(name)}; there are no stock traits, so define it under [traits.{name}]"
        )
    return unknown(what, name, known)


def check_traits(value: str, names: Names) -> list[str]:
    for name in listed(value):
        if name in names["weapons"]:
            raise InputError(f"{quote(name)} is a weapon, not a trait")
        if name not in names["traits"]:
            raise _unknown("trait", name, names["traits"])
    return listed(value)


class Carried(NamedTuple):
    """The names of one fighter's kit."""

    weapons: tuple[str, ...]
    traits: tuple[str, ...]
    """His own, not those of his weapons."""

    def all_names(self, terms: AnyTerms) -> set[str]:
        """Return the names of all his kit, with his weapons' traits."""
        on_weapons = (name for held in self.weapons if held in terms.gear for name in listed(terms.gear[held].traits))
        return {*self.weapons, *self.traits, *on_weapons}

    def hands(self, terms: AnyTerms) -> list[tuple[str, int]]:
        """Return each piece that takes any hands, with how many. A weapon with no name takes one."""
        needs = [(name, terms.gear[name].hands if name in terms.gear else 1) for name in self.weapons]
        needs += [(name, terms.gear_in("traits")[name].hands) for name in self.traits]
        return [(name, hands) for name, hands in needs if hands]

    def pieces(self, terms: AnyTerms) -> list[tuple[str, Record]]:
        """Return his named weapons, his own traits and his weapons' traits, each after its name."""
        weapons = [(name, terms.gear[name]) for name in self.weapons if name in terms.gear]
        on_weapons = [name for _, weapon in weapons for name in listed(weapon.traits)]
        return [*weapons, *((name, terms.gear_in("traits")[name]) for name in (*self.traits, *on_weapons))]

    def _too_many_hands(self, terms: AnyTerms) -> str:
        needs = self.hands(terms)
        total = sum(hands for _, hands in needs)
        if total <= HANDS.high:
            return ""
        each = words.listed(f"{name} ({hands})" for name, hands in needs)
        return f"{each} take {total} hands, and he has only {HANDS.high}"

    def _two_values(self, terms: AnyTerms) -> str:
        """Return the trouble if two pieces both replace one stat. One with a `when` may stand beside one without."""
        givers: dict[tuple[str, bool], str] = {}
        for name, item in self.pieces(terms):
            has_when = getattr(item, "when", ALWAYS) != ALWAYS
            record: type = type(item)
            for stat, kind in _replaced_stats(record):
                if not kind.gives_value(getattr(item, stat)):
                    continue
                if earlier := givers.get((stat, has_when)):
                    return (
                        f"{earlier} and {name} each give {stat} a value, so he cannot carry both; "
                        'to add to it, write a sign in quotation marks, as in "+1"'
                    )
                givers[stat, has_when] = name
        return ""

    def fits(self, terms: AnyTerms) -> bool:
        """Return whether one fighter can carry all of it."""
        return not (self._too_many_hands(terms) or self._two_values(terms))

    def check(self, terms: AnyTerms) -> None:
        """Refuse kit that one fighter cannot carry."""
        if trouble := self._too_many_hands(terms) or self._two_values(terms):
            raise InputError(trouble)


@cache
def _replaced_stats(item: type) -> list[tuple[str, KitKind]]:
    kinds = {field: declared.kind for field, declared in settings_of(item).items()}
    return [(field, kind) for field, kind in kinds.items() if isinstance(kind, KitKind) and kind.kit == REPLACES]


def check_armoury(terms: AnyTerms) -> None:
    """Refuse a name that is both a weapon and a trait, and a weapon with a trait that does not exist."""
    names = terms.names
    for name in names["traits"]:
        if name in terms.gear:
            cause = f"{quote(name)} is also a weapon, and the two may not share a name"
            raise InputError(cause, where=Where(path=f"traits.{name}"))
    for name, one in terms.gear.items():
        with at(Where(path=f"weapons.{name}.traits")):
            check_traits(one.traits, names)


def own_traits(terms: AnyTerms) -> list[str]:
    """Return the traits that a fighter may take: those for sale or, if there are none, all that are on no weapon."""
    traits = terms.gear_in("traits")
    on_weapons = {name for weapon in terms.gear.values() for name in listed(weapon.traits)}
    for_sale = [name for name, trait in traits.items() if trait.points is not None]
    return for_sale or [name for name in traits if name not in on_weapons]


def carried(weapons: str, traits: str, names: Names, unnamed: Unnamed) -> Carried:
    """Return what a fighter's two fields name. A shield may stand among the weapons, but is a trait."""
    held, own = [], []
    for name in listed(weapons):
        if name in names["traits"]:
            own.append(name)
        elif name in names["weapons"] or unnamed(name):
            held.append(name)
        else:
            what = "weapon or trait" if names["traits"] else "weapon"
            raise _unknown(what, name, [*names["weapons"], *names["traits"], UNARMED], unnamed)
    return Carried(tuple(held), (*own, *check_traits(traits, names)))


class ForeignStats(InputError):
    """A fighter's text has the stats of some other game."""
