"""A mechanic whose fighters are a list of stats, to which their weapons and traits add."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analyzer import words
from analyzer.errors import InputError, at, quote
from analyzer.mechanics import kit
from analyzer.mechanics.kit import HANDS, NO_TRAITS, UNARMED, Loadout, TraitList
from analyzer.mechanics.parts import ALWAYS, Part, combined
from analyzer.mechanics.protocol import CHARGE, FAIR, STARTS, SURPRISE, Mechanic, Printed, Shopping
from analyzer.mechanics.stat_kinds import ADDS, KIT, MOST_STAT, KitEffect, KitKind, StatKind, as_dice
from analyzer.model.fields import (
    Choice,
    Kind,
    Law,
    Points,
    Record,
    Setting,
    Text,
    Whole,
    record_type,
    settings_of,
    show,
)
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import PRICES, Bill, UsualBuilds
from analyzer.model.ranges import show_range
from analyzer.model.showcase import Showcase

MOST_WOUNDS = 1000
_MOST_IN_THE_LEAGUE, _MOST_BUILDS = 30, 150
_START = Choice.of({start: STARTS[start] for start in (FAIR, SURPRISE, CHARGE)})


class Stat(NamedTuple):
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
        """Its `values`, or else a few around its default."""
        if self.values or isinstance(self.default, bool | str):
            return self.values or range(2)
        stride = max(abs(self.default) // 6, 1)
        first = max(self.default - 3 * stride, min(self.default, int(self.name == "wounds")))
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
        """Without dice, and without the traits that have a `when`."""
        return dict(self.parts).get(Part(name), 0)


LAWS = (
    Law("yours", "Kit adds to his stats, unless a stat says otherwise, and he holds at most one weapon"),
    Law("yours", "Exchanges repeat until a fighter has no wounds left"),
)


def _around(middle: object, values: Sequence[object]) -> list[object]:
    """With too many builds, each field is changed alone from the value in the middle of its list."""
    others = [value for value in values if value != middle]
    half = (len(others) + 1) // 2
    return [*others[:half], middle, *others[half:]]


class StatsMechanic(Mechanic):
    rule_sections: Mapping[str, Any] = {"rules": record_type("Rules", {})}
    start = Setting(FAIR, _START, "Start", "yours", "How the fight opens")
    laws = LAWS

    def __init__(self, stats: Sequence[Stat], when: Kind | None = None) -> None:
        """Traits have a `when` only if its kind is given."""
        self.stats = {stat.name: stat for stat in stats}
        self.stats.setdefault("wounds", Stat("wounds", 1))

        def own(default: Any, kind: Kind, label: str, about: str = "") -> Setting:
            return Setting(default, kind, label, "yours", about, optional=True)

        points = own(None, Points(), "Points", "Its price")
        traits = own(NO_TRAITS, TraitList(), "Traits", "Armour, skills and the like")
        self.fighter = record_type(
            "Fighter",
            {
                name: Setting(stat.default, stat.kind, stat.title, "yours", stat.title, usual=stat.usual)
                for name, stat in self.stats.items()
            }
            | {"weapons": Setting(UNARMED, Loadout(kit.MOST_TRAITS), "Weapon", "yours", "What the fighter holds")}
            | {"traits": traits, "points": points, "name": own("", Text(), "Name")},
        )
        adds = {name: stat.on_kit for name, stat in self.stats.items()}
        weapon = adds | {"hands": own(1, HANDS, "Hands", "Hands that it takes"), "points": points, "traits": traits}
        trait = adds | {"hands": own(0, HANDS, "Hands", "Hands that it takes"), "points": points}
        if when:
            trait["when"] = own(ALWAYS, when, "Condition", "When it counts")
        shorts = {stat.short.lower(): name for name, stat in self.stats.items() if stat.short}
        self.shorthand = {name: name for name in self.stats} | shorts
        self.gear_sections = kit.sections(
            record_type("Weapon", weapon), record_type("Trait", trait), self.shorthand, bare=True
        )
        values = {name: show_range(stat.values) if stat.values else None for name, stat in self.stats.items()}
        self.shopping = Shopping(dict.fromkeys(self.stats), values)

    def plain_stats(self, terms: AnyTerms | None = None) -> list[Stat]:
        """Those that a designer would raise and lower: no flags and no dice."""
        return [stat for stat in self.stats.values() if not isinstance(stat.default, bool | str)]

    def skills(self, terms: AnyTerms) -> list[str]:
        return [stat.name for stat in self.plain_stats(terms) if stat.name != "wounds"]

    def situations(self, terms: AnyTerms) -> list[str]:
        return []

    def printed(self, item: Any, terms: AnyTerms) -> Printed:
        """A weapon's stats stand in columns, and a trait's are told."""

        told = {name: self._told(name, getattr(item, name)) for name in self.stats}
        if hasattr(item, "traits"):
            weapons = terms.gear.values()
            used = [name for name in self.stats if any(self._told(name, getattr(one, name)) for one in weapons)]
            return Printed({name: told[name] for name in used}, "")
        rules = words.listed((f"{text} {self.stats[name].title}" for name, text in told.items() if text), 100)
        when = getattr(item, "when", ALWAYS)
        return Printed({}, rules if when == ALWAYS else f"{rules} when {when}")

    def _told(self, stat: str, value: int | str | None) -> str:
        """Return what kit does to a stat, as a rulebook prints it: `+1`, `1d8` or `no`. Doing nothing is empty."""
        if value == self.stats[stat].on_kit.default:
            return ""
        if value == "false":
            return "no"
        is_bare = not str(value).startswith("-") and not str(value).endswith("+")
        return f"+{value}" if self.stats[stat].kit == ADDS and is_bare else str(value)

    @property
    def showcase(self) -> Showcase:
        main = self.plain_stats()[0]
        fields = {stat.name: stat.usual for stat in self.plain_stats()} | dict.fromkeys(("weapons", "traits"))
        sides = f"{main.name}={int(main.default) + 1}", "average"
        rules = {
            f"{section}.{name}": None if rule.kind.is_flag else Stat(name, rule.default).usual
            for section, record in self.rule_sections.items()
            for name, rule in settings_of(record).items()
            if isinstance(rule.default, int)
        }
        return Showcase(sides, main.name, main.usual, fields, {"start": None, **rules}, trials=100_000)

    def effects_of(self, item: Record) -> dict[str, KitEffect]:
        """Return what a weapon or a trait does to each stat that it touches."""
        effects = {}
        for stat, declared in settings_of(type(item)).items():
            if isinstance(declared.kind, KitKind) and getattr(item, stat) != declared.default:
                with at(stat):
                    effect = declared.kind.effect(getattr(item, stat))
                if effect:
                    effects[stat] = effect
        return effects

    def side(self, fighter: Any, terms: AnyTerms) -> Statline:
        carried = self.carried(fighter, terms.names)
        if len(carried.weapons) > 1:
            raise InputError(
                f"he holds {words.listed(map(quote, carried.weapons))}, and a fighter has at most one weapon; "
                "make the second a trait, with hands = 1"
            )
        carried.check(terms)
        effects: dict[str, list[tuple[str, KitEffect]]] = {stat: [] for stat in self.stats}
        conditional = []
        for name, item in carried.pieces(terms):
            when = getattr(item, "when", ALWAYS)
            if when != ALWAYS:
                conditional.append((name, when))
            with at(name):
                for touched, effect in self.effects_of(item).items():
                    effects[touched].append((when, effect))
        parts: dict[Part, int] = {}
        for name, stat in self.stats.items():
            own = getattr(fighter, name)
            if effects[name] or isinstance(own, str):
                parts |= combined(name, stat.kit, as_dice(own), effects[name])
            elif own:
                parts[Part(name)] = int(own)
        wounds = parts.pop(Part("wounds"), 0)
        if not 1 <= wounds <= MOST_WOUNDS:
            raise InputError(f"with his kit he has {wounds:,} wounds, and must have from 1 to {MOST_WOUNDS:,}")
        return Statline(wounds, tuple(sorted(parts.items())), fighter.name, tuple(conditional))

    def stock_league(self, terms: AnyTerms) -> Mapping[str, Mapping[str, Any]]:
        """An average fighter with each weapon. With the first of them, he also has each trait, and each stat raised."""
        league: dict[str, dict[str, Any]] = {name: {"weapons": name} for name in terms.gear} or {"average": {}}
        weapon = list(terms.gear)[:1]
        armed = {"weapons": weapon[0]} if weapon else {}
        for trait in kit.own_traits(terms):
            if kit.Carried(tuple(weapon), (trait,)).fits(terms):
                league[" ".join([*weapon, trait])] = armed | {"traits": trait}
        for stat in self.plain_stats(terms):
            raised = min(int(stat.default) + stat.usual.step, stat.kind.high)
            league[" ".join([f"{stat.name}={show(raised)}", *weapon])] = armed | {stat.name: raised}
        return dict(list(league.items())[:_MOST_IN_THE_LEAGUE])

    def stock_builds(self, terms: AnyTerms) -> UsualBuilds:
        """The stats that are priced, or else all plain ones, each at its default and a step to either side."""
        plain, prices = self.plain_stats(terms), terms.rules_in(PRICES)
        stats = [stat for stat in plain if getattr(prices, stat.name) is not None] or plain
        values: dict[str, Sequence[object]] = {}
        for stat in stats:
            middle, step, usual = int(stat.default), stat.usual.step, stat.usual
            values[stat.name] = _around(middle, sorted({max(middle - step, min(usual[0], middle)), middle + step}))
        if lightest := min(terms.gear, key=lambda name: terms.gear[name].hands, default=""):
            values["weapons"] = _around(lightest, list(terms.gear))
        if traits := kit.own_traits(terms):
            values["traits"] = _around(NO_TRAITS, traits)

        def bill(names: str) -> Bill:
            return {f"{name} (kit)" if name in self.stats else name: 1 for name in kit.listed(names)}

        free = next(iter(bill(lightest)), "")
        return UsualBuilds(values, (stats[0].name, 10), _MOST_BUILDS, {"weapons": bill, "traits": bill}, free)
