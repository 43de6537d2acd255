"""What a config declares for its own mechanic, and the settings that come of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from analyzer.mechanics.parts import ALWAYS
from analyzer.mechanics.stats import Stat, when_of
from analyzer.mechanics.steps.against import AUTO, EACH_FOE, FIRST_FOE, LAST_FOE
from analyzer.mechanics.steps.names import MOST_NUMBER, WOUNDS, Declared, spelt
from analyzer.mechanics.steps.own_dice import FacesKind, OwnFaces
from analyzer.mechanics.steps.script import TOGETHER, TOSS, Script, WrittenStep, checked, condition
from analyzer.mechanics.steps.source import refuse_raised_digits
from analyzer.model.charts import Chart
from analyzer.model.fields import Choice, Flag, Kind, Record, Setting, Text, Whole, key, record_type, setting, show
from analyzer.model.gear import GearSection
from analyzer.model.matchups import AnyTerms

STATS, RULES, SHARED, STEPS = SECTIONS = "stats", "rules", "shared", "steps"
OWN_DICE = "dice"
"""It is a section only where it is a table, since a stat may have this name too."""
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

    def parse(self, raw: object) -> Chart[int]:
        return raw if isinstance(raw, Chart) else Chart.read(raw, lambda entry: _NUMBER.parse(entry) or 0)

    def others(self, value: Chart[int]) -> list[Chart[int]]:
        return [Chart(value.first, tuple(entry + step for entry in value.entries)) for step in (-1, 1)]

    def describe(self) -> str:
        return "a chart such as -1:5 0:4 1:3"


class Code(Text):
    """The text of a step. It is checked together with the other steps."""

    separator = ";"

    def parse(self, raw: object) -> str:
        return str(raw) if type(raw) is int else super().parse(raw).strip("\n").rstrip()

    def describe(self) -> str:
        return "in the language of steps"


@dataclass(frozen=True)
class WhenKind(Code):
    """A trait's `when`."""

    declared: Declared

    def __post_init__(self) -> None:
        object.__setattr__(self, "glossary", _CONDITIONS)

    def parse(self, raw: object) -> str:
        typed = super().parse(show(raw) if isinstance(raw, bool) else raw)
        refuse_raised_digits(typed)
        text = " ".join(spelt(typed).split()) or ALWAYS
        if text != ALWAYS:
            condition(text, self.declared)
        return text

    def describe(self) -> str:
        return "always, or an expression with no dice"


@dataclass(frozen=True)
class StepText(Record):
    """The settings of one step, whose paths are `steps.NAME.do` and so on."""

    do: str = setting("", Code(), "Text", "yours", "What each fighter does")
    order: str = setting("", Code(), "Order", "yours", "The higher acts first; with none, both act at once")
    ties: str = setting(TOSS, _TIES, "Ties", "yours", "Whether equals toss a coin or act at once")
    against: str = setting(
        AUTO, _AGAINST, "Against", "yours", "The foes against whom an outnumbered fighter plays it", optional=True
    )
    repeat: str = setting(
        "", Code(), "Repeat", "yours", "The step is played again while this holds for either fighter", optional=True
    )


def kind_of(default: object) -> Kind:
    """Return the kind of a rule, a shared value or a die that is declared with this default."""
    if isinstance(default, Chart | Mapping):
        return ChartKind()
    if isinstance(default, OwnFaces):
        return FacesKind()
    return Flag() if isinstance(default, bool) else _NUMBER


def _section(title: str, defaults: Sequence[tuple[str, int | Chart[int] | OwnFaces]], about: str) -> type[Record]:
    settings = {
        name: Setting(default, kind_of(default), name.replace("_", " ").capitalize(), "yours", about)
        for name, default in defaults
    }
    return record_type(title, settings)


@lru_cache(maxsize=32)
def _steps_section(steps: tuple[WrittenStep, ...]) -> GearSection:
    stock = {key(step.title): StepText(step.do, step.order, step.ties, step.against, step.repeat) for step in steps}
    return GearSection(STEPS, "step", StepText, stock, needs=("do",), pattern=".+", naming="is text", carried=False)


@dataclass(frozen=True)
class Design:
    """A designer's mechanic, as he declared it."""

    stats: tuple[Stat, ...]
    rules: tuple[tuple[str, int | Chart[int]], ...]
    shared: tuple[tuple[str, int], ...]
    steps: tuple[WrittenStep, ...]
    dice: tuple[tuple[str, OwnFaces], ...] = ()

    @cached_property
    def declared(self) -> Declared:
        return Declared(
            stats=tuple(dict.fromkeys([*(stat.name for stat in self.stats), WOUNDS])),
            rules=tuple(name for name, default in self.rules if not isinstance(default, Chart)),
            charts=tuple(name for name, default in self.rules if isinstance(default, Chart)),
            shared=tuple(name for name, _ in self.shared),
            dice=tuple(faces.die(name) for name, faces in self.dice),
        )

    @cached_property
    def titles(self) -> dict[str, str]:
        """The title of each step, by its name in a path."""
        return {key(step.title): step.title for step in self.steps}

    @property
    def rule_sections(self) -> dict[str, type[Record]]:
        shared = _section("Shared", self.shared, "A shared value, as a fight begins")
        sections = {RULES: _section("Rules", self.rules, "A rule of this game, which its steps read"), SHARED: shared}
        if self.dice:
            sections[OWN_DICE] = _section("Dice", self.dice, "The faces of a die of this game")
        return sections

    @property
    def steps_section(self) -> GearSection:
        return _steps_section(self.steps)

    def script(self, terms: AnyTerms | None = None) -> Script:
        """Return the checked steps: as they are declared, or as the settings in some terms have changed them."""
        if terms is None:
            return checked(self.steps, self.declared)
        written = tuple(
            WrittenStep(self.titles.get(name, name), step.do, step.order, step.ties, step.against, step.repeat)
            for name, step in terms.gear_in(STEPS).items()
        )
        if not self.dice:
            return checked(written, self.declared)
        dice = tuple(faces.die(name) for name, faces in terms.rules_in(OWN_DICE).fields().items())
        return checked(written, self.declared._replace(dice=dice))

    def read_by(self, traits: Iterable[Record]) -> set[str]:
        """Return the stats and the facts that the `when` of some of these traits reads."""
        conditions = (condition(when, self.declared) for when in map(when_of, traits) if when != ALWAYS)
        return {name for one in conditions for name in one.read}

    def read(self, terms: AnyTerms) -> set[str]:
        """Return the stats and the facts that some step or some trait reads."""
        return self.read_by(terms.gear_in("traits").values()) | self.script(terms).read
