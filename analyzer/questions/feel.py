"""Is my mechanic any good? How long fights last, how often nothing happens, and how far skill beats luck."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from analyzer import budget, progress
from analyzer.dice.pool import Chances
from analyzer.errors import OverBudget, RulesFail, TooBig
from analyzer.games.course import Course, mean_course
from analyzer.games.protocol import Game
from analyzer.mechanics.protocol import first_round
from analyzer.model.columns import Column, Mean
from analyzer.model.matchups import AnyMatchup
from analyzer.questions import direction
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding, streams
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

COLUMNS = {
    column.name: column
    for column in (
        Column("rounds", "Mean exchanges", mean=Mean((), "no fight ends")),
        Column("long", "Nine fights in ten are over by round", mean=Mean((), "fewer than nine fights in ten end")),
        Column("sudden", "Over after one exchange"),
        Column("quiet", "Exchanges in which nobody is hurt"),
        Column("comeback", "Won by the first to be wounded"),
        Column("dice", "Mean dice rolled in a fight", mean=Mean((), "some fights never end")),
    )
}
LEADS = range(1, 5)
MOST_ROWS = 2000
_NINE_IN_TEN = 0.9
_RARE = 1e-9
_BEYOND_NOISE = 3
"""Times the precision of a simulation. For the difference of two scores, that is over four standard errors."""
_PARTS, _STUDENT = 10, 2.262
"""A simulation is made in this many parts, whose spread gives the 95% intervals, by this value of Student's t."""


def only_feel_has(name: object) -> bool:
    """Return whether this is a column of the feel that the odds of a matchup lack."""
    return name in COLUMNS and name != "rounds"


def claimed_column(game: Game, name: str) -> Column:
    """Return the column that a claim names, which is one of the game's or one of the feel's."""
    return COLUMNS[name] if only_feel_has(name) else game.column(name)


class Gap(Enum):
    """Why some of the columns have no value."""

    NO_FIGHT_ENDS = auto()
    FEW_FIGHTS_END = auto()
    FEW_END_SOON_ENOUGH = auto()
    SOME_NEVER_END = auto()
    DICE_NOT_COUNTED = auto()
    NO_LONE_FIRST_WOUND = auto()


@dataclass(frozen=True)
class Feel:
    """How the fights of one matchup go."""

    values: Mapping[str, float]
    """By column. One that cannot be counted is NaN."""
    gaps: Sequence[Gap]
    over: Chances
    """Entry k is the chance that the fight is over by round k."""
    half_widths: Mapping[str, float] = field(default_factory=dict)
    """By column, half the width of its interval. An exact feel has none."""


@dataclass(frozen=True)
class Edge:
    """How A does against his like when he has a lead in one stat."""

    stat: str
    label: str
    lead: int
    change: int
    """What the lead adds to the stat. It is negative if the stat is better low."""
    a_victory: float
    b_victory: float
    gain: float
    """His score less his score with no lead."""

    @property
    def score(self) -> float:
        """Return his victories, with a fight that nobody wins as half of one."""
        return (1 + self.a_victory - self.b_victory) / 2


@dataclass(frozen=True)
class RuleSet:
    """The feel of one config, with one value for each path that is varied."""

    config: str
    varied: Mapping[str, object]
    feel: Feel
    edges: Sequence[Edge]

    @property
    def main_edge(self) -> Edge | None:
        """Return the lead of 1 in the first stat in which that helps, which stands for skill."""
        return next((edge for edge in self.edges if edge.lead == 1 and edge.gain > _RARE), None)


@dataclass(frozen=True)
class Comparison:
    fighter: str
    is_brawl: bool
    rule_sets: Sequence[RuleSet]


def _feel_from(course: Course, first: int) -> Feel:
    """Work the columns out from a course, which is what the fights add up to. A column that has no value leaves a gap.

    `first` is the number of the fight's first round: 0 if it opens with a bushwhack, and otherwise 1.
    """
    over = np.pad(np.cumsum(course.endings), (first, 0))  # By round, from 0: the chance that it is over by then.
    values = dict.fromkeys(COLUMNS, np.nan)
    gaps = []

    values["sudden"] = course.endings[0]
    if course.ends:
        values["rounds"] = course.steps_to_the_end / course.ends + first - 1

    mostly_over = over >= _NINE_IN_TEN - _RARE
    if mostly_over.any():
        values["long"] = int(mostly_over.argmax())
    elif course.ends >= _NINE_IN_TEN:  # They do end, but after the last round that was followed.
        gaps.append(Gap.FEW_END_SOON_ENOUGH)
    else:
        gaps.append(Gap.FEW_FIGHTS_END if course.ends else Gap.NO_FIGHT_ENDS)

    if course.endless <= _RARE:  # A fight that goes on for ever has no count of exchanges or of dice.
        values["quiet"] = course.quiet / course.exchanges
        values["dice"] = course.dice
    elif course.ends:
        gaps.append(Gap.SOME_NEVER_END)
    if np.isnan(course.dice):
        gaps.append(Gap.DICE_NOT_COUNTED)

    if course.first_wounds:
        values["comeback"] = course.comebacks / course.first_wounds
    else:
        gaps.append(Gap.NO_LONE_FIRST_WOUND)
    return Feel({name: float(value) for name, value in values.items()}, gaps, over)


def feel_of(game: Game, matchup: AnyMatchup, fallback: Fallback) -> Feel:
    """Return the feel of a matchup. It is exact, unless the fight is too big to solve."""
    fallback.asked += 1
    first = first_round(matchup.terms.start)
    with suppress(TooBig), budget.limit(fallback.cases, OverBudget()):
        return _feel_from(game.engine.course(matchup), first)
    fallback.simulated += 1
    trials = max(round(1 / fallback.precision**2 / _PARTS), 100)
    key, parts = game.engine.stream_key(matchup), []
    for number in range(_PARTS):
        parts.append(game.engine.simulated_course(matchup, streams.stream(fallback.seed, key, number), trials))
    values_by_part = [list(_feel_from(part, first).values.values()) for part in parts]
    half_widths = _STUDENT * np.std(values_by_part, axis=0, ddof=1) / _PARTS**0.5
    return replace(_feel_from(mean_course(parts), first), half_widths=dict(zip(COLUMNS, half_widths, strict=True)))


def _edges(stat: str, step: int, book: Rulebook, fighter: Character, runner: Runner, fallback: Fallback) -> list[Edge]:
    """Return the edge at each lead that the game allows, where a lead of 1 adds `step` to the stat."""
    own = direction.value_of(book, fighter, stat)
    if own is None:
        return []
    matchups = {}
    for lead in LEADS:
        if matchup := direction.with_value(book, fighter, fighter, stat, own + step * lead):
            matchups[lead] = matchup
    try:
        found = finding.find_each(book.game, [book.matchup(fighter, fighter), *matchups.values()], fallback, runner)
    except RulesFail:
        return []
    (level_won, *victories), (level_lost, *defeats), _ = (column.tolist() for column in found.verdicts)
    edges = []
    for lead, won, lost in zip(matchups, victories, defeats, strict=True):
        gain = (won - lost) / 2 - (level_won - level_lost) / 2
        edges.append(Edge(stat, book.label(stat), lead, step * lead, won, lost, gain))
    return edges


def edges_in(stat: str, book: Rulebook, fighter: Character, runner: Runner, fallback: Fallback) -> list[Edge]:
    """Return how a fighter does against his like with each lead in the stat."""
    with_more = _edges(stat, direction.MORE, book, fighter, runner, fallback)
    surely_helps = _BEYOND_NOISE * fallback.precision if fallback.simulated else _RARE
    if with_more and with_more[0].gain > surely_helps:  # As is usual, so ask no further.
        return with_more
    step = direction.lead_step(book, fighter, fighter, stat, runner, fallback)
    return with_more if step == direction.MORE else _edges(stat, step, book, fighter, runner, fallback)


def compare(sweeps: Sequence[tuple[str, Sweep]], runner: Runner, fallback: Fallback) -> Comparison:
    """Return the feel of each cell of each sweep. A sweep is of one config, whose name stands beside it."""
    cells = []
    for config, sweep in sweeps:
        varied = sweep.varied()
        for number, book in enumerate(sweep.books()):
            cells.append((config, {path: values[number] for path, values in varied.items()}, book, sweep.a))

    rule_sets = []
    with progress.task("Fighting", len(cells)) as advance:
        for config, values, book, fighter in cells:
            feel = feel_of(book.game, book.matchup(fighter, fighter), fallback)
            edges = []
            for stat in book.game.skills(book.terms):
                edges += edges_in(stat, book, fighter, runner, fallback)
            rule_sets.append(RuleSet(config, values, feel, edges))
            advance(1)
    _, first = sweeps[0]
    return Comparison(first.a.name, first.book.game.mechanic is None, rule_sets)
