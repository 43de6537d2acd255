"""What a player can choose at a point of decision.

A *plan* is all that he decides there. In the open that is one choice. In secret it is all his choices in the step, such
as "no lunge, and guard". A program holds a plan as one number, whose digits are the options that he takes.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from analyzer.errors import RulesFail, quote
from analyzer.markov.graph import Index, Numbering, runs
from analyzer.mechanics.protocol import Fault
from analyzer.mechanics.steps import values
from analyzer.mechanics.steps.cases import Cases, Ledger, NoRowsLeft
from analyzer.mechanics.steps.names import MOST_NUMBER
from analyzer.mechanics.steps.program import Block, Choose, Draw, Names, Planning
from analyzer.mechanics.steps.values import Value, apply, spread

MOST_PLANS = 1000
"""Of one player at one point."""
_PLAN = "plan #"


class Pick(NamedTuple):
    """One option, taken from those on offer."""

    choice: str
    option: int
    low: int
    high: int
    is_yes_or_no: bool

    @property
    def offered(self) -> range:
        return range(self.low, self.high + 1)


Plan = tuple[Pick, ...]


def code_of(plan: Plan) -> int:
    """Return the number for a plan. Its first pick is the lowest digit, which is the one that is read first."""
    code = 0
    for pick in reversed(plan):
        code = code * len(pick.offered) + pick.option - pick.low
    return code


class Offer(NamedTuple):
    """One player's plans at some points."""

    counts: Index
    """By point."""
    plans: Index
    """Their numbers in the catalogue, point after point, and with the lowest options first."""


class _Planner(Cases):
    """It plays a turn, and splits its rows at each choice. A row is done at its first roll: no choice follows one."""

    def __init__(self, given: Mapping[str, Value], points: int, catalogue: Numbering[Plan]) -> None:
        super().__init__(given, points, Ledger())
        self._catalogue = catalogue
        self.done: list[tuple[Index, Index]] = []
        """The point and the plan of each row that is done, in several lots."""

    def fail(self, rows: Value, fault: Fault) -> None:
        """Ignore a fault, which comes up again when the plan is played."""

    def merge(self, keep: Names) -> None:
        """Keep every row, as no two have the same plan."""

    def block(self, block: Block) -> None:
        self.run(block.body)

    def finish_active_rows(self) -> None:
        active = self.active_rows()
        self.done.append((self.origin[active], spread(self.get(_PLAN), self.rows)[active].astype(np.intp)))
        self.drop_active_rows()

    def draw(self, draw: Draw) -> None:
        self.finish_active_rows()

    def _extended(self, choice: Choose, plan: int, low: int, high: int) -> list[int]:
        """Return the plans that follow from one, by each option of a choice."""
        so_far = self._catalogue.states[plan]
        codes = math.prod(len(pick.offered) for pick in so_far) * (high - low + 1)
        if high - low >= MOST_PLANS or codes > MOST_NUMBER:
            raise _too_many(choice)
        picks = (Pick(choice.name, option, low, high, choice.is_yes_or_no) for option in range(low, high + 1))
        return [self._catalogue[*so_far, pick] for pick in picks]

    def choose(self, choice: Choose) -> None:
        low = self.value(choice.low)
        inputs = [self.get(_PLAN), low, apply("max", low, self.value(choice.high))]
        sample, case = self.distinct(inputs)
        by_case = np.array([spread(values.taken(value, sample), sample.size) for value in inputs]).T.tolist()
        extended = [self._extended(choice, *own) for own in by_case]

        sizes = np.array([*map(len, extended), 1])  # The last is for case -1, of the rows that are not active.
        if np.bincount(self.origin, sizes[case]).max() > MOST_PLANS:
            raise _too_many(choice)
        rows, digit = runs(np.zeros(self.rows, np.intp), sizes[case])
        plans = np.concatenate([*extended, [0]])[(np.cumsum(sizes) - sizes)[case][rows] + digit]
        self.become(rows, self.chance.take(rows))
        self.values[_PLAN] = values.choose(self.active, values.of(plans), self.get(_PLAN))
        self.store(choice, choice.target, apply("+", values.taken(low, rows), values.of(digit)))


def _too_many(choice: Choose) -> RulesFail:
    cause = f"with the choice {quote(choice.name)}, a fighter has over {MOST_PLANS:,} ways to choose at one time"
    return RulesFail(cause, where=choice.place, advice="offer fewer options, or choose in several steps")


def offer(planning: Planning | None, given: Mapping[str, Value], points: int, catalogue: Numbering[Plan]) -> Offer:
    """Return one player's plans at some points, whose values are `given`. With no `planning` he has the empty one."""
    if planning is None:
        return Offer(np.ones(points, np.intp), np.zeros(points, np.intp))
    planner = _Planner(given, points, catalogue)
    try:
        planner.run(planning.turn)
        planner.finish_active_rows()
    except NoRowsLeft:
        pass
    point, plan = map(np.concatenate, zip(*planner.done, strict=True))
    if len(planner.done) > 1:
        rank = np.argsort(sorted(range(len(catalogue)), key=catalogue.states.__getitem__))
        plan = plan[np.lexsort((rank[plan], point))]
    return Offer(np.bincount(point), plan)
