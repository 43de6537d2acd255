"""The description and the shopping of a mechanic of stats. Both follow from the stats as they are declared."""

from collections.abc import Mapping, Sequence

from analyzer import words
from analyzer.mechanics import kit
from analyzer.mechanics.description import Description, League, Printed
from analyzer.mechanics.kit import NO_TRAITS
from analyzer.mechanics.parts import ALWAYS
from analyzer.mechanics.shopping import Shopping
from analyzer.mechanics.stat_kinds import ADDS, HIGHEST, LOWEST, REPLACES, SWITCHED_OFF
from analyzer.mechanics.stats import Stat, StatsMechanic
from analyzer.model.fields import Law, Record, settings_of, show
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import PRICES, Bill, UsualBuilds
from analyzer.model.ranges import show_range
from analyzer.model.showcase import Showcase

_MOST_IN_THE_LEAGUE, _MOST_BUILDS = 30, 150
_GIVES = {REPLACES: "is", LOWEST: "is at most", HIGHEST: "is at least"}


def _told(stat: Stat, item: Record) -> str:
    """Return what a piece of kit does to a stat, as a rulebook prints it: `+1`, `1d8`, `no`, or nothing at all."""
    value = getattr(item, stat.name)
    if value == stat.on_kit.default:
        return ""
    if value == SWITCHED_OFF:
        return "no"
    text = str(value)
    if stat.kit != ADDS:
        return f"is {text.removeprefix('=')}" if text.startswith("=") else text
    return text if text.startswith("-") or text.endswith("+") else f"+{text}"


def _told_in_words(stat: Stat, item: Record) -> str:
    """Return the same as a clause: `+1 Save`, `Save is at most 4` or `no Parry`."""
    told = _told(stat, item)
    if not told:
        return ""
    if stat.kit == ADDS or told == "no" or told.startswith(("+", "-")):
        return f"{told} {stat.title}"
    return f"{stat.title} {_GIVES[stat.kit]} {told.removeprefix('is ')}"


class StatsDescription(Description):
    laws = (
        Law("yours", "Kit adds to his stats, unless a stat says otherwise, and he holds at most one weapon"),
        Law("yours", "Exchanges repeat until a fighter has no wounds left"),
    )

    def __init__(self, mechanic: StatsMechanic) -> None:
        self.stats = mechanic.stats
        self.showcase = self._showcase(mechanic.rule_sections)

    def plain_stats(self, terms: AnyTerms | None = None) -> list[Stat]:
        """Return the stats that a designer would raise and lower. Flags and dice are not among them."""
        return [stat for stat in self.stats.values() if not isinstance(stat.default, bool | str)]

    def _showcase(self, rule_sections: Mapping[str, type[Record]]) -> Showcase:
        plain = self.plain_stats()
        main = plain[0]
        flags = [stat.name for stat in self.stats.values() if isinstance(stat.default, bool)]
        fields = {stat.name: stat.usual for stat in plain} | dict.fromkeys((*flags, "weapons", "traits"))
        rules: dict[str, range | None] = {"start": None}
        for section, record in rule_sections.items():
            for name, rule in settings_of(record).items():
                if isinstance(rule.default, int):
                    rules[f"{section}.{name}"] = None if rule.kind.is_flag else Stat(name, rule.default).usual
        sides = f"{main.name}={int(main.default) + 1}", "average"
        return Showcase(sides, main.name, main.usual, fields, rules, trials=100_000)

    def skills(self, terms: AnyTerms) -> list[str]:
        return [stat.name for stat in self.plain_stats(terms) if stat.name != "wounds"]

    def printed(self, item: Record, terms: AnyTerms) -> Printed:
        """Return a weapon with a column for each stat that some weapon touches, or a trait in words."""
        stats = self.stats.values()
        is_weapon = hasattr(item, "traits")
        if is_weapon:
            touched = [stat for stat in stats if any(_told(stat, weapon) for weapon in terms.gear.values())]
            return Printed({stat.name: _told(stat, item) for stat in touched}, "")
        rules = words.listed(filter(None, (_told_in_words(stat, item) for stat in stats)), len(stats))
        when = getattr(item, "when", ALWAYS)
        return Printed({}, rules if when == ALWAYS else f"{rules} when {when}")

    def stock_league(self, terms: AnyTerms) -> League:
        """Return an average fighter with each weapon. With the first, he also has each trait and each stat raised."""
        league: dict[str, dict[str, object]] = {name: {"weapons": name} for name in terms.gear} or {"average": {}}
        held = tuple(terms.gear)[:1]
        armed: dict[str, object] = {"weapons": held[0]} if held else {}
        for trait in kit.own_traits(terms):
            if kit.Carried(held, (trait,)).fits(terms):
                league[" ".join([*held, trait])] = armed | {"traits": trait}
        for stat in self.plain_stats(terms):
            raised = min(int(stat.default) + stat.usual.step, stat.kind.high)
            league[" ".join([f"{stat.name}={show(raised)}", *held])] = armed | {stat.name: raised}
        return dict(list(league.items())[:_MOST_IN_THE_LEAGUE])


def _around(middle: object, values: Sequence[object]) -> list[object]:
    """Return the values with one of them in the middle. With too many builds, each field is changed alone from that."""
    others = [value for value in values if value != middle]
    half = (len(others) + 1) // 2
    return [*others[:half], middle, *others[half:]]


def _a_step_either_way(stat: Stat) -> list[object]:
    """Return a stat's default, with a step up and, unless that leaves its usual values, a step down."""
    middle, usual = int(stat.default), stat.usual
    lowest = min(usual[0], middle)
    return _around(middle, [max(middle - usual.step, lowest), middle + usual.step])


class StatsShopping(Shopping):
    """A stat is free, and stays at its default, until the designer prices it."""

    def __init__(self, description: StatsDescription) -> None:
        self._description = description
        self.prices = dict.fromkeys(description.stats)
        self.values = {
            name: show_range(stat.values) if stat.values else None for name, stat in description.stats.items()
        }

    def _bill(self, names: str) -> Bill:
        """Return what he pays for some kit. A piece that is named like a stat is told apart from it."""
        return {f"{name} (kit)" if name in self._description.stats else name: 1 for name in kit.listed(names)}

    def stock_builds(self, terms: AnyTerms) -> UsualBuilds:
        """Return builds that vary the kit, and the stats that are priced or else all the plain ones."""
        plain, prices = self._description.plain_stats(terms), terms.rules_in(PRICES)
        stats = [stat for stat in plain if getattr(prices, stat.name) is not None] or plain
        values: dict[str, Sequence[object]] = {stat.name: _a_step_either_way(stat) for stat in stats}
        lightest = min(terms.gear, key=lambda name: terms.gear[name].hands, default="")
        if lightest:
            values["weapons"] = _around(lightest, list(terms.gear))
        if traits := kit.own_traits(terms):
            values["traits"] = _around(NO_TRAITS, traits)
        bills = {"weapons": self._bill, "traits": self._bill}
        return UsualBuilds(values, (stats[0].name, 10), _MOST_BUILDS, bills, free=next(iter(self._bill(lightest)), ""))
