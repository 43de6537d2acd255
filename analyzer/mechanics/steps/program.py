"""One whole exchange as a *program*: a short list of operations on named numbers.

A program knows nothing of `me` and `foe`, of turns or of traits. So a reader has only a few kinds of operation to run.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from analyzer.dice.pool import Chances, Die
from analyzer.errors import Where
from analyzer.markov.graph import Index
from analyzer.mechanics.parts import Part
from analyzer.mechanics.steps.names import CHARGING, FIRST, HELPERS, OUTNUMBERED, SURPRISED
from analyzer.model.charts import Chart
from analyzer.model.matchups import A, B

# Names

Names = frozenset[str]
"""Of a program's values. Each starts at 0. Our own have a space in them, so that none is a designer's."""

FULL = "full wounds"
"""As a stat's name: the wounds that a fighter started with."""
HURT = ("A is hurt", "B is hurt")
"""By side, whether he has lost a wound in this exchange, whatever healed it."""
FIGHTERS = ("fighter A", "fighter B")
"""By side, the number by which best play knows him."""
ROUNDS_LEFT = "rounds left"
"""Under `max_rounds`, with the present one. It is 0 if there is no limit."""


def named(side: int | None, name: str) -> str:
    """Return the program's name for a fighter's stat, note or fact, or with no side for a shared value."""
    return name if side is None else f"{'ab'[side]}.{name}"


LASTING_FACTS = (*FIGHTERS, ROUNDS_LEFT, *(named(side, fact) for side in (A, B) for fact in (HELPERS, OUTNUMBERED)))
"""Besides the state, what a player who chooses takes to go on from one exchange to the next."""
OPENING_FACTS = (FIRST, named(A, CHARGING), named(B, SURPRISED))
"""They are 0 after round 1."""


def skips_name(side: int, against: str) -> str:
    """Return the name of what says whether an outnumbered fighter now skips the steps that have this `against`."""
    return named(side, f"skips {against}")


def designers_name(name: str) -> str:
    """Return what the designer calls one of the program's values, for a message."""
    return name.removeprefix("a.").removeprefix("b.").partition(" #")[0].removesuffix(" with traits") or "a roll"


def part_name(side: int, part: Part) -> str:
    """Return the name of a fighter's amount of a part. With no `when` and no dice, that is the stat itself."""
    if part == Part(part.stat):
        return named(side, part.stat)
    joins = "" if part.joins == "+" else f" ({part.joins})"
    return named(side, f"{part.stat} d{part.sides} {part.when}{joins}")


def event_name(side: int, event: str) -> str:
    """Return the name of what says whether a fighter has reached an event."""
    return f"{'ab'[side]}_{event} happens"


# Expressions, which roll no dice


@dataclass(frozen=True, slots=True)
class Binary:
    op: str
    """Any that `values.apply` takes."""
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True, slots=True)
class Absolute:
    value: "Expression"


@dataclass(frozen=True, slots=True)
class Conditional:
    test: "Expression"
    if_true: "Expression"
    if_false: "Expression"


@dataclass(frozen=True, slots=True)
class Lookup:
    chart: Chart[int]
    number: "Expression"


@dataclass(frozen=True, slots=True)
class Failure:
    """A fight that comes to it cannot go on."""

    cause: str


Expression = int | str | Binary | Absolute | Conditional | Lookup | Failure
"""A `str` is the name of a value."""


def joined(op: str, first: Expression, *others: Expression) -> Expression:
    """Return the expressions with the operator between them."""
    for other in others:
        first = Binary(op, first, other)
    return first


# Operations


@dataclass
class Operation:
    place: Where = field(default=Where(), kw_only=True)
    """In the designer's steps, for messages."""
    keep: Names = field(default=frozenset(), kw_only=True)
    """The names that it or something later reads. `liveness` fills in this and the next."""
    guarded: Names = field(default=frozenset(), kw_only=True)
    """Those that are still needed in the fights that pass it by, so that it must leave them alone there."""


@dataclass
class Assign(Operation):
    target: str
    value: Expression


@dataclass
class Reset(Assign):
    """It sets a turn's own name back to 0, as if nothing had set it, before a step is played again."""


@dataclass
class Event(Operation):
    """A fighter reaches an event. Its `target` becomes 1, so that it counts only once in an exchange."""

    target: str
    may_recur: bool
    """Whether he can reach it twice. If not, nothing reads the target, and the exact solver need not remember it."""


ROLL_ARGUMENTS = 5
"""They are dice, sides, reroll, explode and compound."""


class How(Enum):
    """What a Draw does. "A roll" is the arguments of each `roll` that is joined in it, one after another."""

    FRESH = auto()
    """From a roll and the numbers of a reading, it gives the reading's value."""
    COIN = auto()
    """It is the same for the d2 that settles a tie, which counts among nobody's dice."""
    HOLD = auto()
    """From a roll, it gives a held pool, which is a number that only READ and LEARN understand."""
    READ = auto()
    """From a held pool and the numbers of a reading, it gives the reading's value."""
    LEARN = auto()
    """From those and that value, it gives the held pool whose later readings agree with this one."""


class Form(NamedTuple):
    """All that a draw is besides its arguments."""

    how: How
    reading: str = ""
    """The kind of its reading."""
    symbol: str = ""
    """The one that its reading counts."""
    dice: tuple[Die | None, ...] = ()
    """For each `roll`, the designer's own die, or None for a plain one. A draw from a held pool has no roll."""


class Foreseen(NamedTuple):
    """A reading that a held pool may get."""

    form: Form
    numbers: tuple[Expression, ...]
    repeats: bool
    """Whether a loop may read one roll with ever new numbers."""


@dataclass
class Draw(Operation):
    """An operation whose result is left to the dice."""

    target: str
    form: Form
    args: tuple[Expression, ...]
    foreseen: list[Foreseen] = field(default_factory=list)
    """Of a HOLD, every reading of its pool. The simulator goes by them."""

    @property
    def how(self) -> How:
        return self.form.how


@dataclass
class Choose(Operation):
    """It takes the next option out of a fighter's plan. See `choices/plans.py`."""

    target: str
    plan: str
    name: str
    low: Expression
    high: Expression
    is_yes_or_no: bool


class Planning(NamedTuple):
    name: str
    """That of the value which gets the plan."""
    turn: list[Operation]
    """The operations in which its choices stand."""


@dataclass
class Decide(Operation):
    """It draws a plan from best play, for one fighter who chooses openly or for both in secret."""

    site: str
    plannings: Mapping[int, Planning]
    """By side."""
    knows: tuple[str, ...] = ()
    """The values that best play goes by. `choices/sites.py` fills them in."""


class Mixes(NamedTuple):
    """One fighter's best play at some points of decision. The last three are by plan, point after point."""

    counts: Index
    """By point, the plans that he may play there."""
    plans: Index
    """Their numbers in the policy's catalogue."""
    codes: Index
    chances: Chances


@dataclass
class If(Operation):
    mask: str
    """The name of the value that says which fights are inside."""
    test: Expression
    body: list[Operation]
    otherwise: list[Operation] = field(default_factory=list)


@dataclass
class While(Operation):
    mask: str
    test: Expression
    body: list[Operation]


class Subject(NamedTuple):
    """What a step can change: a fighter's stat or note, or with no side a shared value."""

    side: int | None
    name: str


class Telling(NamedTuple):
    """What the narrator says of one fighter's part in one step."""

    step: str
    side: int
    working: Mapping[str, str]
    """By the program's name for each of his working values, the designer's."""
    changes: Mapping[Subject, str] = {}
    """By what he may change, the name of the amount that he adds to it."""
    events: Mapping[str, str] = {}
    """By the program's name for each event that he may reach, the designer's."""


@dataclass
class Block(Operation):
    """Operations that belong together. The exact solver works them out once for each case of their `inputs`."""

    body: list[Operation]
    telling: Telling | None = None
    inputs: Names = frozenset()
    outputs: Names = frozenset()


def branches(operation: Operation) -> list[list[Operation]]:
    """Return the lists of operations that stand inside one."""
    if isinstance(operation, If):
        return [operation.body, operation.otherwise]
    return [operation.body] if isinstance(operation, While | Block) else []


class Program(NamedTuple):
    traits: list[Operation]
    """They run before the exchange, and add the traits whose `when` holds. They roll nothing."""
    conditions: Mapping[tuple[int, str], str]
    """By side and `when`, the name that says whether he has such a trait and it counts."""
    steps: list[Operation]
    state: list[str]
    """The names of the numbers of a state, in order."""
    events: Mapping[str, str]
    """By the target of each Event, its column."""
    inputs: Names
    """The names that `steps` reads before it sets them."""
