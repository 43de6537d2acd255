"""The names of what a duellist carries, and the text that lists them: `F4 B5 axe+shield mail`."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from analyzer.errors import InputError, at, quote, unknown
from analyzer.model.fields import Kind, Whole, key
from analyzer.model.gear import Names

UNARMED, NO_TRAITS = "unarmed", "none"
BARE_HANDS = (UNARMED, "none", "nothing", "bare-hands")
REACH = Whole(0, 500)
MOST_TRAITS = 30

STAT_WORD = r"([fbwr])([-+−]?[0-9][0-9.]*)"
_SHORTHAND = {"f": "fightin", "b": "body", "w": "wounds"}


def _keys(raw: object, separator: str, what: str, example: str) -> list[str]:
    names = re.split(separator, raw) if isinstance(raw, str) else raw
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"must be {what}s' names, such as {example}, not {quote(raw)}")
    keys = [key(name) for name in names]
    if len(keys) > 1 and "" in keys:
        raise InputError(f"{quote(raw)} lacks a {what} beside a '+'")
    return [name for name in keys if name and name not in BARE_HANDS]


class Loadout(Kind):
    """What the two hands hold, as `axe+knife` or `axe+shield`. `r2` is a nameless weapon of Reach 2."""

    def parse(self, raw: object) -> str:
        held = _keys(raw, r"\+", "weapon", "'axe+knife'")
        if len(held) > 2:
            raise InputError(f"a fighter has at most two weapons, not {quote(raw)}")
        return "+".join(held) or UNARMED

    def describe(self) -> str:
        return "up to two, joined by +"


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


def nameless_reach(name: str) -> int | None:
    found = re.fullmatch(r"r([0-9]+)", name)
    return REACH.parse(found[1]) if found else None


def _unknown(what: str, name: str, known: Collection[str]) -> InputError:
    parts = name.split("-")
    if len(parts) > 1 and all(part in known or nameless_reach(part) is not None for part in parts):
        overriding = "; reach=N overrides their Reach" if what != "trait" else ""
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


def carried(weapons: str, traits: str, names: Names) -> Carried:
    """A fighter's two fields, with every name checked. A shield may stand among the weapons, but is a trait."""
    held, own = [], []
    for name in listed(weapons):
        if name in names["traits"]:
            own.append(name)
        elif name in names["weapons"] or nameless_reach(name) is not None:
            held.append(name)
        else:
            what = "weapon or trait" if names["traits"] else "weapon"
            raise _unknown(what, name, [*names["weapons"], *names["traits"], UNARMED])
    return Carried(tuple(held), (*own, *check_traits(traits, names)))


def _names_in(text: str, known: Collection[str]) -> Iterator[str]:
    """The names in words that stand side by side, the longest first. Words that are no name stay together."""
    words, strange = text.split(), list[str]()
    most_words = max(name.count("-") for name in known) + 1
    while words:
        lengths = range(min(most_words, len(words)), 0, -1)
        if length := next((length for length in lengths if key(" ".join(words[:length])) in known), 0):
            if strange:
                yield key(" ".join(strange))
            yield key(" ".join(words[:length]))
            words, strange = words[length:], []
        else:
            strange.append(words.pop(0))
    if strange:
        yield key(" ".join(strange))


def _gear_fields(text: str, names: Names) -> list[tuple[str, object]]:
    known = {*names["weapons"], *names["traits"], *BARE_HANDS}
    weapons, traits = [], []
    for part in text.split("+"):
        if not part.strip():
            raise InputError(f"weapons: {quote(text)} lacks a weapon beside a '+'")
        found = list(_names_in(part, known))
        own = [name for name in found if name not in names["traits"]]
        for name in own:
            if name not in known:
                carried(name, NO_TRAITS, names)
        if len(own) > 1 and any(name not in known for name in own):
            # In "sword R2" the Reach may be meant as the sword's own.
            raise InputError(f"join two weapons with '+', as in {quote('+'.join(own))}; reach=N overrides their Reach")
        weapons += own
        traits += [name for name in found if name in names["traits"]]
    return [(field, "+".join(given)) for field, given in (("weapons", weapons), ("traits", traits)) if given]


def read_words(words: list[str], names: Names) -> list[tuple[str, object]]:
    """Whatever is no stat is taken for weapons and traits."""
    fields: list[tuple[str, object]] = []
    rest = []
    for word in words:
        stat = re.fullmatch(STAT_WORD, word.lower())
        if stat and stat[1] in _SHORTHAND:
            fields.append((_SHORTHAND[stat[1]], stat[2]))
        elif stat:
            with at("reach"):
                rest.append(f"r{REACH.parse(stat[2])}")
        elif word.lower() != "average":
            rest.append(word)
    return [*fields, *_gear_fields(" ".join(rest), names)] if rest else fields
