"""A mechanic whose fighters are a list of stats, to which their weapons and traits add."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analyzer import words
from analyzer.dice.notation import Dice
from analyzer.errors import InputError, quote
from analyzer.mechanics import kit
from analyzer.mechanics.kit import HANDS, NO_TRAITS, UNARMED, Loadout, TraitList
from analyzer.mechanics.protocol import CHARGE, FAIR, STARTS, SURPRISE, Mechanic, Printed, Shopping
from analyzer.model.fields import Choice, Kind, Law, Points, Setting, Text, Whole, record_type, settings_of, show
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import PRICES, Bill, Builds
from analyzer.model.ranges import show_range
from analyzer.model.showcase import Showcase

MOST_STAT, MOST_WOUNDS = 100_000, 1000
ALWAYS = "always"
_MOST_IN_THE_LEAGUE, _MOST_BUILDS = 30, 150
_FLAGS = {"true": 1, "yes": 1, "false": 0, "no": 0}
_START = Choice.of({start: STARTS[start] for start in (FAIR, SURPRISE, CHARGE)})


@dataclass(frozen=True)
class StatKind(Whole):
    """A whole number, or dice as text."""

    is_flag: bool = False

    def parse(self, raw: object) -> Any:
        if isinstance(raw, Dice | str) and "d" in str(raw).lower():
            dice = Dice.parse(str(raw))
            return str(dice) if dice.count else dice.bonus
        typed = isinstance(raw, bool | str)
        try:
            number = super().parse(_FLAGS.get(str(raw).strip().lower(), str(raw).removesuffix("+")) if typed else raw)
        except InputError:
            allowed = f"a whole number from {self.low:,} to {self.high:,}, or dice such as 1d6+1"
            raise InputError(f"must be {'true or false' if self.is_flag else allowed}, not {quote(raw)}") from None
        return bool(number) if self.is_flag and number in (0, 1) else number

    def others(self, value: Any) -> list[Any]:
        return [] if isinstance(value, str) else [not value] if self.is_flag else super().others(value)

    def describe(self) -> str:
        return "true, false" if self.is_flag else "a whole number, or dice such as 1d6+1"

    def priced(self, field: str, value: Any) -> dict[str, float]:
        if isinstance(value, str):
            raise InputError(f"{field}: only numbers can be priced, not {value}")
        return {field: int(value)}


class Stat(NamedTuple):
    name: str
    default: int | str = 0
    values: range | None = None
    """Those that grids and sliders cover by default."""
    label: str = ""
    short: str = ""

    @property
    def title(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()

    @property
    def kind(self) -> Whole:
        if self.name == "wounds":
            return Whole(1, MOST_WOUNDS)
        return StatKind(-MOST_STAT, MOST_STAT, is_flag=isinstance(self.default, bool))

    @property
    def usual(self) -> range:
        """Its `values`, or else a few around its default."""
        if self.values or isinstance(self.default, bool | str):
            return self.values or range(2)
        stride = max(abs(self.default) // 6, 1)
        first = max(self.default - 3 * stride, min(self.default, int(self.name == "wounds")))
        return range(first, first + 7 * stride, stride)


class Part(NamedTuple):
    """Of a stat's sum. With `sides`, its amount is a number of such dice."""

    stat: str
    sides: int = 0
    when: str = ALWAYS


@dataclass(frozen=True)
class Numbers:
    """A fighter with his kit added in."""

    wounds: int
    parts: tuple[tuple[Part, int], ...]
    """Those that are not 0, but for his wounds."""
    name: str = field(compare=False, repr=False)
    """It is only for messages, so that no name can change a result."""

    def stat(self, name: str) -> int:
        """Without dice, and without the traits that have a `when`."""
        return dict(self.parts).get(Part(name), 0)


LAWS = (
    Law("yours", "A weapon or a trait adds to his stats, and he holds at most one weapon"),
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
        added = StatKind(-MOST_STAT, MOST_STAT)
        adds = {name: own(0, added, stat.title, f"Added to his {stat.title}") for name, stat in self.stats.items()}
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

        def signed(amount: object) -> str:
            return f"{amount:+}" if isinstance(amount, int) else f"+{amount}"

        if hasattr(item, "traits"):
            used = (name for name in self.stats if any(getattr(weapon, name) for weapon in terms.gear.values()))
            return Printed({name: signed(getattr(item, name)) if getattr(item, name) else "" for name in used}, "")
        adds = (
            f"{signed(amount)} {stat.title}" for name, stat in self.stats.items() if (amount := getattr(item, name))
        )
        when = getattr(item, "when", ALWAYS)
        return Printed({}, words.listed(adds, 100) + f" when {when}" * (when != ALWAYS))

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

    def parts_of(self, source: Any) -> dict[Part, int]:
        """What a fighter has, or what a weapon or a trait adds."""
        parts, when = {}, getattr(source, "when", ALWAYS)
        for stat in self.stats:
            if isinstance(amount := getattr(source, stat), str):
                dice = Dice.parse(amount)
                parts[Part(stat, dice.sides, when)], amount = dice.count, dice.bonus
            if amount:
                parts[Part(stat, 0, when)] = int(amount)
        return parts

    def side(self, fighter: Any, terms: AnyTerms) -> Numbers:
        carried = self.carried(fighter, terms.names)
        if len(carried.weapons) > 1:
            raise InputError(
                f"he holds {words.listed(map(quote, carried.weapons))}, and a fighter has at most one weapon; "
                "make the second a trait, with hands = 1"
            )
        carried.check_hands(terms)
        weapons = [terms.gear[name] for name in carried.weapons]
        traits = [*carried.traits, *(name for weapon in weapons for name in kit.listed(weapon.traits))]
        parts: Counter[Part] = Counter()
        for source in (fighter, *weapons, *(terms.gear_in("traits")[name] for name in traits)):
            parts.update(self.parts_of(source))
        wounds = parts.pop(Part("wounds"), 0)
        if not 1 <= wounds <= MOST_WOUNDS:
            raise InputError(f"with his kit he has {wounds:,} wounds, and must have from 1 to {MOST_WOUNDS:,}")
        return Numbers(
            wounds, tuple(sorted((part, int(amount)) for part, amount in parts.items() if amount)), fighter.name
        )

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

    def stock_builds(self, terms: AnyTerms) -> Builds:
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
        return Builds(values, (stats[0].name, 10), _MOST_BUILDS, {"weapons": bill, "traits": bill}, free)
