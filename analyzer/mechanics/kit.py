"""The weapons and traits that a duellist carries, and the text that lists them: `F4 B5 axe+shield mail`."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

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
_AMOUNT = r"[-+−]?[0-9][0-9.]*"
_STAT = re.compile(rf"[a-z]{{1,4}}{_AMOUNT}\+?")

Unnamed = Callable[[str], Any]
"""From a word that names no gear to the weapon that it stands for, or None."""


def sections(
    weapon: type[Record], trait: type[Record], shorthand: Collection[str], *, bare: bool = False, **of_weapons: Any
) -> tuple[GearSection, GearSection]:
    """The weapons and the traits. No name may be taken for another word of a fighter's text."""
    stats = "|".join(re.escape(key(word)) for word in shorthand)
    no_stat, reserved = rf"(?!(?:{stats}){_AMOUNT}$)", (*BARE_HANDS, "average")
    naming = f"is not a stat such as {next(iter(shorthand)).upper()}1, has no '+'"
    section = partial(GearSection, reserved=reserved, bare=bare)
    return (
        section("weapons", "weapon", weapon, pattern=f"{no_stat}[^+]+", naming=naming, **of_weapons),
        section("traits", "trait", trait, pattern=f"{no_stat}[^+,]+", naming=f"{naming} or ','"),
    )


def _keys(raw: object, separator: str, what: str, example: str) -> list[str]:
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
    """The names in a parsed Loadout or TraitList."""
    return [] if value in (UNARMED, NO_TRAITS) else value.split("+")


def _unknown(what: str, name: str, known: Collection[str], unnamed: Unnamed = lambda word: None) -> InputError:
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
    weapons: tuple[str, ...]
    traits: tuple[str, ...]
    """His own, not those of his weapons."""

    def all_names(self, terms: AnyTerms) -> set[str]:
        """With his weapons' traits."""
        on_weapons = (name for held in self.weapons if held in terms.gear for name in listed(terms.gear[held].traits))
        return {*self.weapons, *self.traits, *on_weapons}

    def hands(self, terms: AnyTerms) -> list[tuple[str, int]]:
        """Each piece that takes any. A weapon with no name takes one."""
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
    names = terms.names
    for name in names["traits"]:
        if name in terms.gear:
            cause = f"{quote(name)} is also a weapon, and the two may not share a name"
            raise InputError(cause, where=Where(path=f"traits.{name}"))
    for name, one in terms.gear.items():
        with at(Where(path=f"weapons.{name}.traits")):
            check_traits(one.traits, names)


def own_traits(terms: AnyTerms) -> list[str]:
    """Those that a fighter may take: the traits for sale or, if there are none, all that are on no weapon."""
    traits = terms.gear_in("traits")
    on_weapons = {name for weapon in terms.gear.values() for name in listed(weapon.traits)}
    for_sale = [name for name, trait in traits.items() if trait.points is not None]
    return for_sale or [name for name in traits if name not in on_weapons]


def carried(weapons: str, traits: str, names: Names, unnamed: Unnamed) -> Carried:
    """A fighter's two fields, with every name checked. A shield may stand among the weapons, but is a trait."""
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


def _names_in(text: str, known: Collection[str]) -> Iterator[str]:
    """The names in words that stand side by side, the longest first. Words that are no name stay together."""
    rest, strange = text.split(), list[str]()
    most_words = max(name.count("-") for name in known) + 1
    while rest:
        lengths = range(min(most_words, len(rest)), 0, -1)
        if length := next((length for length in lengths if key(" ".join(rest[:length])) in known), 0):
            if strange:
                yield key(" ".join(strange))
            yield key(" ".join(rest[:length]))
            rest, strange = rest[length:], []
        else:
            strange.append(rest.pop(0))
    if strange:
        yield key(" ".join(strange))


def _gear_fields(text: str, names: Names, unnamed: Unnamed) -> list[tuple[str, object]]:
    known = {*names["weapons"], *names["traits"], *BARE_HANDS}
    weapons, traits = [], []
    for part in text.split("+"):
        if not part.strip():
            raise InputError(f"weapons: {quote(text)} lacks a weapon beside a '+'")
        found = list(_names_in(part, known))
        own = [name for name in found if name not in names["traits"]]
        for name in own:
            if name not in known:
                carried(name, NO_TRAITS, names, unnamed)
        if len(own) > 1 and any(name not in known for name in own):
            # In "sword R2" the Reach may be meant as the sword's own.
            raise InputError(f"join two weapons with '+', as in {quote('+'.join(own))}; reach=N overrides their Reach")
        weapons += own
        traits += [name for name in found if name in names["traits"]]
    return [(field, "+".join(given)) for field, given in (("weapons", weapons), ("traits", traits)) if given]


class ForeignStats(InputError):
    """A fighter's text has the stats of some other game."""


def _not_stats(foreign: list[str], shorthand: Mapping[str, str]) -> InputError:
    letters = {stat: f"{word.upper()}1" if word != stat else f"{stat}=1" for word, stat in shorthand.items()}
    subject = f"{words.listed(map(str.upper, foreign))} {'are not' if foreign[1:] else 'is not one of'}"
    return ForeignStats(
        f"{subject} this game's stats, which are written like {words.listed(letters.values(), 10)}",
        advice="to play with stats and dice of your own, see docs/guide/own-rules.md, "
        "or start from `melee-odds init --example`",
    )


def read_words(
    text: list[str], names: Names, shorthand: Mapping[str, str], unnamed: Unnamed
) -> list[tuple[str, object]]:
    """The fields that the bare words of a fighter's text stand for. Whatever is no stat is taken for kit."""
    fields: list[tuple[str, object]] = []
    rest = []
    for word in map(str.lower, text):
        stats = (letters for letters in shorthand if re.fullmatch(rf"{re.escape(letters)}{_AMOUNT}\+?", word))
        if letters := max(stats, key=len, default=""):
            fields.append((shorthand[letters], word.removeprefix(letters).rstrip("+")))
        elif word != "average":
            unnamed(word)  # It refuses a word of its own form whose number is wrong.
            rest.append(word)
    try:
        return [*fields, *_gear_fields(" ".join(rest), names, unnamed)] if rest else fields
    except InputError:
        known = {part for section in names.values() for name in section for part in name.split("-")}
        foreign = [word for word in rest if _STAT.fullmatch(word) and word not in known and not unnamed(word)]
        if foreign:
            raise _not_stats(foreign, shorthand) from None
        raise
