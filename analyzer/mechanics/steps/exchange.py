"""An exchange of a designer's steps, made ready for some fighters. It gives each reader its program and its numbers."""

import hashlib
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache, partial

import numpy as np

from analyzer.dice.arrays import Groups, Number, Truth, Wholes, grouped
from analyzer.markov.graph import Index, Numbering
from analyzer.mechanics.parts import ALWAYS, Part
from analyzer.mechanics.protocol import CHARGE, FAIR, SURPRISE, Exchange, Moment, Outcomes, Rolled, Roller, Solver
from analyzer.mechanics.stats import MOST_WOUNDS, Statline
from analyzer.mechanics.steps import lowering, narrate, one_roll, simulate, solve, tree, values
from analyzer.mechanics.steps.against import FIRST_FOE, LAST_FOE
from analyzer.mechanics.steps.choices.explore import Explored
from analyzer.mechanics.steps.choices.policy import Policy
from analyzer.mechanics.steps.choices.whole_fight import WholeFight
from analyzer.mechanics.steps.draws import Drawable
from analyzer.mechanics.steps.model import RULES, SHARED
from analyzer.mechanics.steps.names import ATTACKER, CHARGING, FIRST, HELPERS, LOST, OUTNUMBERED, SURPRISED, WOUNDS
from analyzer.mechanics.steps.program import FIGHTERS, FULL, HURT, ROUNDS_LEFT, Program, named, part_name, skips_name
from analyzer.mechanics.steps.reader import BestPlay, Fail
from analyzer.mechanics.steps.script import Script, condition
from analyzer.mechanics.steps.turn import Context
from analyzer.model.charts import Chart
from analyzer.model.fields import Record
from analyzer.model.matchups import A, AnyTerms, B

FACT_OF_START = {CHARGE: CHARGING, SURPRISE: SURPRISED}
"""By a start, the fact through which steps can tell it from a fair one."""
_FIRST_PAIRS, _FEWEST_PAIRS, _CASES_AT_ONCE = 200, 20, 1_000_000
"""The first pairs that are solved show how many cases a pair takes. Later lots are sized by that."""
_WOUND_PAIRS_AT_ONCE = 6_000
"""Pairs of fighters, times A's wounds, times B's. If steps read the wounds, each may have hundreds of cases."""


def _context(script: Script, rules: Record, parts: tuple[Part, ...], *, with_events: bool) -> Context:
    charts = {name: rule for name, rule in rules.fields().items() if isinstance(rule, Chart)}
    numbers = {name: int(rule) for name, rule in rules.fields().items() if name not in charts}
    return Context(script, numbers, charts, parts, with_events)


@lru_cache(maxsize=64)
def _program(
    script: Script, rules: Record, parts: tuple[Part, ...], *, may_skip: bool, with_events: bool, marks_the_hurt: bool
) -> Program:
    context = _context(script, rules, parts, with_events=with_events)
    # Best play goes by the names in one program, so a game with choices has the same one in duels and in gang fights.
    return lowering.lowered(context, may_skip=may_skip or bool(script.choices), marks_the_hurt=marks_the_hurt)


@lru_cache(maxsize=2)
def _policy(script: Script, rules: Record, shared: Record, parts: tuple[Part, ...]) -> Policy:
    program = _program(script, rules, parts, may_skip=True, with_events=False, marks_the_hurt=False)
    fixed = {name: int(value) for name, value in shared.fields().items() if name not in script.changed_shared}
    return Policy(program, parts, fixed | {named(A, ATTACKER): 1})


def _has_rolls_with_options(script: Script) -> bool:
    nodes = (node for step in script.steps for uses in step.uses for node in uses.nodes)
    return any(isinstance(node, tree.Roll) and (node.reroll or node.explode or node.compound) for node in nodes)


class StepsExchange(Exchange):
    fighters: Sequence[Statline]

    def __init__(self, script: Script, terms: AnyTerms, fighters: Sequence[Statline]) -> None:
        super().__init__(terms, fighters)
        self._script = script
        self._shared: dict[str, int] = terms.rules_in(SHARED).fields()
        self._parts = tuple(sorted({part for fighter in fighters for part, _ in fighter.parts}))
        conditions = [condition(part.when, script.declared) for part in self._parts if part.when != ALWAYS]
        self._read = script.read.union(*(one.read for one in conditions))
        """The stats and facts that the steps read, or a trait of one of these fighters."""
        self._programs: dict[tuple[Moment, bool], Program] = {}
        self._cases_per_pair = 0.0
        """The most that any of its solvers has needed."""
        self._full_wounds_matter = LOST in self._read or script.can_heal
        self.reads_wounds = script.reads_wounds or WOUNDS in self._read or LOST in self._read
        self.sees_wounds = script.sees_wounds or self.reads_wounds
        self.counts_down_the_rounds = bool(script.choices)
        self.policy = (
            _policy(script, terms.rules_in(RULES), terms.rules_in(SHARED), self._parts) if script.choices else None
        )
        self.own_state, self.shared_state = script.changed_stats, script.changed_shared

    def watch(self, *, marking: bool = False) -> None:
        super().watch()
        if marking or self._script.can_heal:
            self.marks_the_hurt = True
            self.shared_state += HURT
            self._shared |= dict.fromkeys(HURT, 0)
            self._programs.clear()

    @property
    def key(self) -> str:
        return narrate.KEY if _has_rolls_with_options(self._script) else ""

    # The fighters' numbers

    @cached_property
    def _amounts(self) -> dict[Part, Wholes]:
        """By part, and then by fighter."""
        amounts = {part: np.zeros(len(self.fighters), np.int64) for part in self._parts}
        for number, fighter in enumerate(self.fighters):
            for part, amount in fighter.parts:
                amounts[part][number] = amount
        return amounts | {Part(FULL): np.array([fighter.wounds for fighter in self.fighters])}

    def _numbers(self, a: Index, b: Index) -> dict[str, Wholes]:
        """Return the numbers of some pairs of fighters, by their names in the program."""
        return {
            part_name(side, part): amounts[fighters]
            for side, fighters in ((A, a), (B, b))
            for part, amounts in self._amounts.items()
        }

    def _kind_of(self, fighter: Statline) -> Statline:
        """Return a fighter without the numbers that only say what state he starts in.

        Two of one kind play alike whenever they are in the same state, so they share their best play.
        """
        parts = tuple((part, amount) for part, amount in fighter.parts if part.stat not in self.own_state)
        return Statline(fighter.wounds if self._full_wounds_matter else MOST_WOUNDS, parts, fighter.name)

    @cached_property
    def kinds(self) -> Index:
        """By fighter, a label of his kind."""
        return Numbering[Statline]().of(map(self._kind_of, self.fighters))

    def _with_who_they_are(self, a: Index, b: Index) -> dict[str, Wholes]:
        """Return the same, with the numbers by which best play knows them."""
        numbers = self._numbers(a, b)
        if self.policy:
            for side, fighters in ((A, a), (B, b)):
                distinct, which = np.unique(fighters, return_inverse=True)
                kinds = [self._kind_of(self.fighters[number]) for number in distinct.tolist()]
                numbers[FIGHTERS[side]] = self.policy.numbers_of(kinds, side).astype(np.int64).take(which)
        return numbers

    def starts(self, side: int) -> Wholes:
        none = np.zeros(len(self.fighters), np.int64)
        return np.column_stack([self._amounts.get(Part(stat), none) for stat in (FULL, *self.own_state)])

    def shared_start(self) -> tuple[int, ...]:
        return tuple(int(self._shared[name]) for name in self.shared_state)

    def fingerprint(self, a: Index, b: Index) -> str:
        numbers = sorted((name, amounts.tolist()) for name, amounts in self._numbers(a, b).items() if amounts.any())
        return hashlib.blake2b(str(numbers).encode()).hexdigest()

    # The circumstances

    def _skipped(self, now: Moment) -> set[str]:
        """Return the values of `against` whose steps the outnumbered fighter does not play now."""
        is_this_foe = {FIRST_FOE: now.is_first_foe, LAST_FOE: now.is_last_foe}
        return {step.against for step in self._script.steps if not is_this_foe.get(step.against, True)}

    def simplest(self, now: Moment) -> Moment:
        wave = now.wave if HELPERS in self._read else 0
        skipped = self._skipped(now)
        return Moment(
            first=now.first and FIRST in self._read,
            opening=now.opening if FACT_OF_START.get(now.opening) in self._read else FAIR,
            many=now.many if wave or skipped or OUTNUMBERED in self._read else None,
            wave=wave,
            is_first_foe=FIRST_FOE not in skipped,
            is_last_foe=LAST_FOE not in skipped,
        )

    def _facts(self, now: Moment) -> dict[str, int]:
        """Return the facts that are not 0, and the shared values as a fight begins."""
        facts = {
            **self._shared,
            FIRST: now.first,
            ROUNDS_LEFT: now.rounds_left,
            named(A, ATTACKER): 1,
            named(A, CHARGING): now.opening == CHARGE,
            named(B, SURPRISED): now.opening == SURPRISE,
        }
        if now.many is not None:
            facts |= {
                named(now.many, HELPERS): now.wave,
                named(1 - now.many, OUTNUMBERED): int(OUTNUMBERED in self._read),
            }
            facts |= {skips_name(1 - now.many, against): 1 for against in self._skipped(now)}
        return {name: int(value) for name, value in facts.items()}

    def _program(self, now: Moment, with_events: bool) -> Program:
        if (now, with_events) not in self._programs:
            self._programs[now, with_events] = _program(
                self._script,
                self.terms.rules_in(RULES),
                self._parts,
                may_skip=bool(self._skipped(now)),
                with_events=with_events,
                marks_the_hurt=self.marks_the_hurt,
            )
        return self._programs[now, with_events]

    # The three readers

    def _given(self, a: int, b: int, now: Moment) -> dict[str, int]:
        """Return all that the program needs for one pair, besides the state."""
        numbers = self._with_who_they_are(np.array([a]), np.array([b]))
        return {name: int(amounts[0]) for name, amounts in numbers.items()} | self._facts(now)

    @property
    def _best_play(self) -> BestPlay | None:
        return self.policy.play if self.policy else None

    def _failing(self, a: int, b: int) -> Fail:
        return lambda fault: self.refuse(fault, np.array([a]), np.array([b]), np.ones(1))

    def stand_ins(self) -> Index:
        if self._full_wounds_matter or self.policy or not self.sees_wounds:
            return super().stand_ins()
        fewest_first = sorted(range(len(self.fighters)), key=lambda number: self.fighters[number].wounds)
        with_most_wounds = {self.fighters[number].parts: number for number in fewest_first}
        return np.array([with_most_wounds[fighter.parts] for fighter in self.fighters])

    def _pairs_that_surely_fit(self) -> int:
        if not self._script.reads_wounds:
            return _FIRST_PAIRS
        most_wounds = int(self._amounts[Part(FULL)].max())
        return max(_WOUND_PAIRS_AT_ONCE // most_wounds**2, 1)

    def families(self, a: Index, b: Index) -> list[Number | Truth]:
        """With choices, part the pairs into lots of a few kinds, each done with before its best play is forgotten."""
        if not self.policy:
            return []
        pair_of_kinds = grouped([self.kinds[a], self.kinds[b]], a.size).which
        return [pair_of_kinds // self._pairs_that_surely_fit()]

    def pairs_at_once(self) -> int:
        surely_fit = self._pairs_that_surely_fit()
        if not self._cases_per_pair:
            return min(_FIRST_PAIRS, surely_fit)
        pairs = max(int(_CASES_AT_ONCE / self._cases_per_pair), min(_FEWEST_PAIRS, surely_fit))
        return min(pairs, surely_fit) if self.policy else pairs  # The cases do not show what best play takes.

    def _solver(self, a: Index, b: Index) -> solve.Solver:
        numbers = {name: values.of(amounts) for name, amounts in self._with_who_they_are(a, b).items()}
        return solve.Solver(numbers, a.size, self._best_play, sees_wounds=self._script.sees_wounds)

    def alike(self, a: Index, b: Index, states: Wholes, now: Moment) -> Groups:
        only_traits_see_wounds = self.sees_wounds and not self._script.sees_wounds
        if not only_traits_see_wounds or len(states) == 1:
            return super().alike(a, b, states, now)
        return self._solver(a, b).alike(self._program(now, with_events=False), states, self._facts(now))

    def solver(self, a: Index, b: Index) -> Solver:
        solver = self._solver(a, b)

        def outcomes(states: Wholes, now: Moment, with_means: bool) -> Outcomes:
            found = solver.outcomes(self._program(now, with_means), states, self._facts(now), with_means=with_means)
            self._cases_per_pair = max(self._cases_per_pair, solver.cases_per_pair)
            return found

        return outcomes

    def roller(self, a: int, b: int, rng: np.random.Generator) -> Roller:
        fights = simulate.Fights(rng, self._failing(a, b), self._best_play, counts_dice=self.counts_dice)
        given = cache(partial(self._given, a, b))

        def roll(states: Wholes, counts: Wholes, now: Moment, with_events: bool) -> Rolled:
            return fights.exchange(self._program(now, with_events), given(now), states, counts)

        return roll

    def whole_fight(self, a: int, b: int, state: Sequence[int], now: Moment) -> Explored:
        """Return every point of decision of a duel that starts now, in a game that has choices."""
        assert self.policy
        names = self._program(now, with_events=False).state
        return self.policy.whole_fight(self._given(a, b, now) | dict(zip(names, state, strict=True)))

    def as_a_game(self, a: int, b: int, state: Sequence[int], now: Moment) -> WholeFight:
        """Return the same duel, ready to say what A's options are worth."""
        assert self.policy
        explored = self.whole_fight(a, b, state, now)
        return WholeFight(explored, self.policy.catalogue.states, self._program(now, with_events=False))

    def chances_of(self, text: str, a: int, b: int, state: Sequence[int], now: Moment) -> Drawable:
        """Return what an expression can come to for A, as an exchange begins."""
        program = self._program(now, with_events=False)
        given = self._given(a, b, now) | dict(zip(program.state, state, strict=True))
        context = _context(self._script, self.terms.rules_in(RULES), self._parts, with_events=False)
        return one_roll.chances(text, context, given, program.traits)

    def tell(
        self, a: int, b: int, state: Sequence[int], now: Moment, names: tuple[str, str], rng: np.random.Generator
    ) -> tuple[list[int], list[str]]:
        program = self._program(now, with_events=True)
        given = self._given(a, b, now) | dict(zip(program.state, state, strict=True))
        fighters = [narrate.Character(name, self.fighters[one].traits) for name, one in zip(names, (a, b), strict=True)]
        narrator = narrate.Narrator(given, fighters, rng, self._failing(a, b), self.policy)
        return narrator.tell(program), narrator.lines
