"""A mechanic whose fighters are a list of stats, which their weapons and traits change."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError, at, quote
from analyzer.mechanics import kit
from analyzer.mechanics.kit import HANDS, NO_TRAITS, UNARMED, Loadout, TraitList
from analyzer.mechanics.parts import ALWAYS, Part, combined
from analyzer.mechanics.protocol import CHARGE, FAIR, STARTS, SURPRISE, Mechanic
from analyzer.mechanics.stat_kinds import ADDS, KIT, MOST_STAT, KitEffect, KitKind, StatKind, as_dice
from analyzer.model.fields import (
    Choice,
    Kind,
    Points,
    Record,
    Setting,
    Text,
    Whole,
    record_type,
    settings_of,
)
from analyzer.model.matchups import AnyTerms
from analyzer.model.warbands import GROUP, GROUP_SETTING, LIMIT, LIMIT_SETTING

MOST_WOUNDS = 1000
_START = Choice.of({start: STARTS[start] for start in (FAIR, SURPRISE, CHARGE)})


class Stat(NamedTuple):
    """A stat as a config declares it."""

    name: str
    default: int | str = 0
    values: range | None = None
    """Those that grids and sliders cover by default."""
    label: str = ""
    short: str = ""
    kit: str = ADDS
    """What a weapon or a trait does to it."""

    @property
    def title(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()

    @property
    def kind(self) -> Whole:
        if self.name == "wounds":
            return Whole(1, MOST_WOUNDS)
        return StatKind(-MOST_STAT, MOST_STAT, is_flag=isinstance(self.default, bool), kit=self.kit)

    @property
    def on_kit(self) -> Setting:
        """The stat as a setting of a weapon or a trait."""
        blank = "" if self.kit == ADDS else "-"
        kind = KitKind(-MOST_STAT, MOST_STAT, blank, kit=self.kit, switches_off=self.default is True)
        about = f"Added to his {self.title}" if self.kit == ADDS else f"{self.title}: {KIT.phrase(self.kit)}"
        return Setting(kind.nothing, kind, self.title, "yours", about, optional=True)

    @property
    def usual(self) -> range:
        """Its `values`, or else seven around its default."""
        if self.values:
            return self.values
        if isinstance(self.default, bool | str):
            return range(2)
        stride = max(abs(self.default) // 6, 1)
        lowest = min(self.default, 1 if self.name == "wounds" else 0)
        first = max(self.default - 3 * stride, lowest)
        return range(first, first + 7 * stride, stride)


@dataclass(frozen=True)
class Statline:
    """A fighter with his kit added in."""

    wounds: int
    parts: tuple[tuple[Part, int], ...]
    """Those that are not 0, but for his wounds."""
    name: str = field(compare=False, repr=False)
    """It is only for messages, so that no name can change a result."""
    traits: tuple[tuple[str, str], ...] = field(default=(), compare=False, repr=False)
    """For the narrator: the name and the `when` of each trait of his that has one."""

    def stat(self, name: str) -> int:
        """Return a stat without its dice, and without the traits that have a `when`."""
        return dict(self.parts).get(Part(name), 0)


def when_of(item: Record) -> str:
    """Return the `when` of a trait. A weapon has none, and nor has any trait of a mechanic without them."""
    return str(getattr(item, "when", ALWAYS))


def pieces_of_kit(terms: AnyTerms) -> list[tuple[str, str, Record]]:
    """Return every weapon and trait of a game, each after its section and its name."""
    return [(section, name, item) for section in ("weapons", "traits") for name, item in terms.gear_in(section).items()]


def effects_of(item: Record) -> dict[str, KitEffect]:
    """Return what a weapon or a trait does to each stat that it touches."""
    effects = {}
    for stat, declared in settings_of(type(item)).items():
        if isinstance(declared.kind, KitKind) and getattr(item, stat) != declared.default:
            with at(stat):
                effect = declared.kind.effect(getattr(item, stat))
            if effect:
                effects[stat] = effect
    return effects


def _optional(default: object, kind: Kind, label: str, about: str = "") -> Setting:
    return Setting(default, kind, label, "yours", about, optional=True)


_POINTS = _optional(None, Points(), "Points", "Its price")
_TRAITS = _optional(NO_TRAITS, TraitList(), "Traits", "Armour, skills and the like")


def _fighter_type(stats: Iterable[Stat]) -> type[Record]:
    fields = {
        stat.name: Setting(stat.default, stat.kind, stat.title, "yours", stat.title, usual=stat.usual) for stat in stats
    }
    # A second weapon is let through here, so that `side` can say what to do about it.
    fields["weapons"] = Setting(UNARMED, Loadout(kit.MOST_TRAITS), "Weapon", "yours", "What the fighter holds")
    fields |= {"traits": _TRAITS, "points": _POINTS, "name": _optional("", Text(), "Name")}
    fields.setdefault(LIMIT, LIMIT_SETTING)  # A designer's stat of that name keeps it.
    return record_type("Fighter", fields)


def _kit_types(stats: Iterable[Stat], when: Kind | None) -> tuple[type[Record], type[Record]]:
    """Return the type of a weapon and that of a trait."""
    on_kit = {stat.name: stat.on_kit for stat in stats}
    weapon = on_kit | {"hands": _optional(1, HANDS, "Hands", "Hands that it takes"), "points": _POINTS}
    weapon["traits"] = _TRAITS
    trait = on_kit | {"hands": _optional(0, HANDS, "Hands", "Hands that it takes"), "points": _POINTS}
    if when:
        trait["when"] = _optional(ALWAYS, when, "Condition", "When it counts")
    weapon.setdefault(LIMIT, LIMIT_SETTING)
    trait.setdefault(LIMIT, LIMIT_SETTING)
    trait.setdefault(GROUP, GROUP_SETTING)
    return record_type("Weapon", weapon), record_type("Trait", trait)


class StatsMechanic(Mechanic):
    """A subclass gives the `exchange`. It takes its `description` and `shopping` from `stats_description.py`."""

    rule_sections: Mapping[str, type[Record]] = {"rules": record_type("Rules", {})}
    start = Setting(FAIR, _START, "Start", "yours", "How the fight opens")

    def __init__(self, stats: Sequence[Stat], when: Kind | None = None) -> None:
        """Traits have a `when` only if its kind is given."""
        self.stats = {stat.name: stat for stat in stats}
        self.stats.setdefault("wounds", Stat("wounds", 1))
        shorts = {stat.short.lower(): name for name, stat in self.stats.items() if stat.short}
        self.shorthand = {name: name for name in self.stats} | shorts
        self.fighter = _fighter_type(self.stats.values())
        self.gear_sections = kit.sections(*_kit_types(self.stats.values(), when), self.shorthand, bare=True)

    def _parts(self, own: Mapping[str, int | str], pieces: Sequence[tuple[str, Record]]) -> dict[Part, int]:
        """Return the parts of all the stats of a fighter who has his `own` values and these pieces of kit."""
        effects: dict[str, list[tuple[str, KitEffect]]] = defaultdict(list)
        for name, item in pieces:
            with at(name):
                for stat, effect in effects_of(item).items():
                    effects[stat].append((when_of(item), effect))
        parts: dict[Part, int] = {}
        for stat, declared in self.stats.items():
            if stat in effects or isinstance(own[stat], str):
                parts |= combined(stat, declared.kit, as_dice(own[stat]), effects[stat])
            elif own[stat]:  # Most stats are a bare number, and a large grid has many fighters.
                parts[Part(stat)] = int(own[stat])
        return parts

    def side(self, fighter: Record, terms: AnyTerms) -> Statline:
        carried = self.carried(fighter, terms.names)
        if len(carried.weapons) > 1:
            cause = f"he holds {words.listed(map(quote, carried.weapons))}, and a fighter has at most one weapon"
            raise InputError(cause, advice="make the second a trait, with hands = 1")
        carried.check(terms)
        own, pieces = fighter.fields(), carried.pieces(terms)
        parts = self._parts(own, pieces)
        wounds = parts.pop(Part("wounds"), 0)
        if not 1 <= wounds <= MOST_WOUNDS:
            raise InputError(f"with his kit he has {wounds:,} wounds, and must have from 1 to {MOST_WOUNDS:,}")
        conditional = tuple((name, when_of(item)) for name, item in pieces if when_of(item) != ALWAYS)
        return Statline(wounds, tuple(sorted(parts.items())), own["name"], conditional)
