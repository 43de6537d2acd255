"""What a config declares for its own mechanic, and the settings that come of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from analyzer.errors import InputError, at, quote
from analyzer.mechanics.parts import ALWAYS
from analyzer.mechanics.stats import Stat
from analyzer.mechanics.steps import checks
from analyzer.mechanics.steps.against import AUTO, EACH_FOE, FIRST_FOE, LAST_FOE
from analyzer.mechanics.steps.checks import TOGETHER, WOUNDS, Declared
from analyzer.mechanics.steps.reader import Chart
from analyzer.mechanics.steps.syntax import MOST_NUMBER, refuse_raised_digits, spelt
from analyzer.model.fields import Choice, Flag, Kind, Record, Setting, Text, Whole, key, record_type, setting, show
from analyzer.model.gear import GearSection

STATS, RULES, SHARED, STEPS = SECTIONS = "stats", "rules", "shared", "steps"
TOSS = "toss"
MOST_ENTRIES = 1000
_NUMBER = Whole(-MOST_NUMBER, MOST_NUMBER)
_TIES = Choice.of({TOSS: "equals toss a coin", TOGETHER: "equals act at once"})
_AGAINST = Choice.of(
    {
        AUTO: "what the step does decides against whom an outnumbered fighter plays it",
        FIRST_FOE: "an outnumbered fighter plays it once a round, against the first who was paired with him",
        LAST_FOE: "an outnumbered fighter plays it once a round, against the last who was paired with him",
        EACH_FOE: "an outnumbered fighter plays it against each of his foes",
    }
)

_CONDITIONS = {
    ALWAYS: "in every exchange",
    "first": "in the first round",
    "me.STAT, foe.STAT": "a stat of his or his foe's, as in me.wounds <= 4",
    "me.lost": "the wounds that he has lost",
    "me.attacker": "if he is of side A",
    "me.charging": "in the round in which he charges",
    "me.surprised": "in the round in which he is surprised",
    "me.helpers": "in a gang fight, the friends who fought this foe before him",
    "me.outnumbered": "when several fight him",
    "and, or, not": "to join conditions, or to turn one round",
}


class ChartKind(Kind):
    separator = ";"
    takes_table = True

    def parse(self, raw: object) -> Chart:
        if isinstance(raw, Chart):
            return raw
        if isinstance(raw, str):
            text = re.sub(r"\s*[:=]\s*", ":", raw.strip(" {}"))
            pairs: list[Any] = [pair.partition(":")[::2] for pair in re.split(r"[\s,]+", text)]
        elif isinstance(raw, Mapping):
            pairs = list(raw.items())
        else:
            raise InputError(f"must be a chart such as {{ -1 = 5, 0 = 4, 1 = 3 }}, not {quote(raw)}")
        entries: dict[Any, Any] = {}
        for number, entry in pairs:
            with at(f"the chart's entry {quote(number)}"):
                if _NUMBER.parse(number) in entries:
                    raise InputError("is given twice")
                entries[_NUMBER.parse(number)] = _NUMBER.parse(entry)
        if not 1 <= len(entries) <= MOST_ENTRIES:
            raise InputError(f"a chart has from 1 to {MOST_ENTRIES:,} entries")
        numbers = range(min(entries), min(entries) + len(entries))
        if gaps := [number for number in numbers if number not in entries]:
            raise InputError(f"a chart has no gaps, but this one lacks an entry for {gaps[0]}")
        return Chart(numbers[0], tuple(entries[number] for number in numbers))

    def others(self, value: Chart) -> list[Chart]:
        return [value._replace(entries=tuple(entry + step for entry in value.entries)) for step in (-1, 1)]

    def describe(self) -> str:
        return "a chart such as -1:5 0:4 1:3"


class Code(Text):
    separator = ";"

    def parse(self, raw: object) -> str:
        return str(raw) if type(raw) is int else super().parse(raw).strip("\n").rstrip()

    def describe(self) -> str:
        return "in the language of steps"


@dataclass(frozen=True)
class Condition(Code):
    declared: Declared

    def __post_init__(self) -> None:
        object.__setattr__(self, "glossary", _CONDITIONS)

    def parse(self, raw: object) -> str:
        typed = super().parse(show(raw) if isinstance(raw, bool) else raw)
        refuse_raised_digits(typed)
        text = " ".join(spelt(typed).split()) or ALWAYS
        if text != ALWAYS:
            checks.condition(text, self.declared)
        return text

    def describe(self) -> str:
        return "always, or an expression with no dice"


@dataclass(frozen=True)
class StepText(Record):
    do: str = setting("", Code(), "Text", "yours", "What each fighter does")
    order: str = setting("", Code(), "Order", "yours", "The higher acts first; with none, both act at once")
    ties: str = setting(TOSS, _TIES, "Ties", "yours", "Whether equals toss a coin or act at once")
    against: str = setting(
        AUTO, _AGAINST, "Against", "yours", "The foes against whom an outnumbered fighter plays it", optional=True
    )


def kind_of(default: object) -> Kind:
    """Of a rule or a shared value."""
    return Flag() if isinstance(default, bool) else ChartKind() if isinstance(default, Chart | Mapping) else _NUMBER


def _section(title: str, values: tuple[tuple[str, Any], ...], about: str) -> type[Record]:
    labels = {name: name.replace("_", " ").capitalize() for name, _ in values}
    return record_type(
        title, {name: Setting(value, kind_of(value), labels[name], "yours", about) for name, value in values}
    )


@lru_cache(maxsize=32)
def _steps_section(steps: tuple[tuple[str, str, str, str, str], ...]) -> GearSection:
    stock = {key(title): StepText(*texts) for title, *texts in steps}
    return GearSection(STEPS, "step", StepText, stock, needs=("do",), pattern=".+", naming="is text", carried=False)


class Design(NamedTuple):
    """A designer's mechanic, as he declared it."""

    stats: tuple[Stat, ...]
    rules: tuple[tuple[str, int | Chart], ...]
    shared: tuple[tuple[str, int], ...]
    steps: tuple[tuple[str, str, str, str, str], ...]
    """Each is its title, and the fields of a StepText."""

    @property
    def declared(self) -> Declared:
        charts = tuple(name for name, value in self.rules if isinstance(value, Chart))
        stats = tuple(dict.fromkeys([*(stat.name for stat in self.stats), WOUNDS]))
        return Declared(
            stats, tuple(name for name, _ in self.rules if name not in charts), charts, tuple(dict(self.shared))
        )

    @property
    def titles(self) -> dict[str, str]:
        """By the step's name in a path."""
        return {key(title): title for title, *_ in self.steps}

    @property
    def rule_sections(self) -> dict[str, type[Record]]:
        shared = _section("Shared", self.shared, "A shared value, as a fight begins")
        return {RULES: _section("Rules", self.rules, "A rule of this game, which its steps read"), SHARED: shared}

    @property
    def steps_section(self) -> GearSection:
        return _steps_section(self.steps)
