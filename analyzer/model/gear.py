"""Gear: the named things that a designer can change or add, such as weapons, traits and actions."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from analyzer.errors import InputError, quote
from analyzer.model.fields import Record, Setting, key, settings_of

Names = Mapping[str, Sequence[str]]
"""The names of all of a game's gear, by section."""


@dataclass(frozen=True, eq=False)
class GearSection:
    """One kind of gear. Its paths are `SECTION.NAME.FIELD`, as in `weapons.axe.reach`."""

    name: str
    noun: str
    """The word for one item, as in "unknown weapon"."""
    item: type[Record]
    stock: Mapping[str, Record] = field(default_factory=dict)
    needs: tuple[str, ...] = ()
    """The fields that a designer's own item must be given."""
    pattern: str = r"[^+]+"
    """What an item's name must match."""
    naming: str = "has no '+'"
    """The pattern in words, which follow "a name"."""
    reserved: tuple[str, ...] = ()
    """Words that no item may be called."""
    own_settings: Callable[[str], Mapping[str, Setting]] | None = None
    """It gives an item's settings, in a section whose items differ in their fields or origins."""
    carried: bool = True
    """Whether a bare word of a fighter's text can name one."""
    bare: bool = False
    """Whether a new one means something with no settings at all, because other gear names it."""

    def settings(self, name: str) -> Mapping[str, Setting]:
        """Return the settings of one item, stock or new, with that item's defaults."""
        if self.own_settings:
            return self.own_settings(name)
        return _with_defaults(self, name)

    def can_name(self, name: str) -> bool:
        """Return whether a fighter's text or a plan could name an item that is called so."""
        return bool(re.fullmatch(self.pattern, key(name))) and key(name) not in self.reserved

    def key_of(self, name: str) -> str:
        """Return the spelling of an item's name in a path, or raise an InputError if no item may have it."""
        if not self.can_name(name):
            raise InputError(
                f"{quote(name)} cannot name one of the {self.name}: a name {self.naming}, and is no keyword"
            )
        return key(name)


@lru_cache(maxsize=1024)
def _with_defaults(section: GearSection, name: str) -> Mapping[str, Setting]:
    item = section.stock.get(name)
    return {
        field: replace(declared, default=getattr(item, field, declared.default), topic=name)
        for field, declared in settings_of(section.item).items()
    }
