"""A designer's steps behind the Mechanic protocol."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Any

import numpy as np

from analyzer import words
from analyzer.dice.arrays import Wholes
from analyzer.errors import InputError, at, quote
from analyzer.markov.graph import Index
from analyzer.mechanics.parts import ALWAYS, Part
from analyzer.mechanics.protocol import (
    CHARGE,
    FAIR,
    OUTNUMBER,
    SURPRISE,
    Among,
    Exchange,
    Outcomes,
    Rolled,
    Roller,
    Situation,
    Solver,
)
from analyzer.mechanics.stats import MOST_WOUNDS, Numbers, Stat, StatsMechanic
from analyzer.mechanics.steps import bounds, checks, lowering, model, narrate, numbers, simulate, solve
from analyzer.mechanics.steps.against import AUTO, FIRST_FOE, LAST_FOE
from analyzer.mechanics.steps.checks import FIRST, LOST, WOUNDS, Checked, Declared
from analyzer.mechanics.steps.lowering import FULL, Program, named, part_name
from analyzer.mechanics.steps.model import RULES, SHARED, STEPS, Design
from analyzer.mechanics.steps.reader import Chart
from analyzer.model.columns import OPENING, Column
from analyzer.model.fields import Record
from analyzer.model.matchups import A, AnyTerms, B

_FACT_OF = {CHARGE: "charging", SURPRISE: "surprised"}


@lru_cache(maxsize=64)
def _program(
    checked: Checked,
    declared: Declared,
    rules: Record,
    parts: tuple[Part, ...],
    with_events: bool,
    skips: lowering.Skips,
    marks_the_hurt: bool = False,
) -> Program:
    values = {name: value if isinstance(value, Chart) else int(value) for name, value in rules.fields().items()}
    return lowering.lowered(
        checked, declared, values, parts, with_events=with_events, marks_the_hurt=marks_the_hurt, skips=skips
    )


class _Exchange(Exchange):
    fighters: Sequence[Numbers]

    def __init__(self, mechanic: "Steps", terms: AnyTerms, fighters: Sequence[Numbers]) -> None:
        super().__init__(terms, fighters)
        self._checked, self._shared = mechanic.checked(terms), terms.rules_in(SHARED).fields()
        self._parts = tuple(sorted({part for fighter in fighters for part, _ in fighter.parts}))
        self._read = self._checked.read.union(*(mechanic.reads(part.when) for part in self._parts))
        self._program = cache(partial(_program, self._checked, mechanic.declared, terms.rules_in(RULES), self._parts))
        self.sees_wounds = self._checked.sees_wounds or not self._read.isdisjoint((WOUNDS, LOST))
        self.own_state, self.shared_state = self._checked.changed_stats, self._checked.changed_shared
        if any(re.search("reroll|explode|compound", step.do + step.order) for step in terms.gear_in(STEPS).values()):
            self.key = narrate.KEY

    @cached_property
    def _amounts(self) -> dict[Part, Wholes]:
        """By fighter."""
        amounts = {part: np.zeros(len(self.fighters), np.int64) for part in self._parts}
        for number, fighter in enumerate(self.fighters):
            for part, amount in fighter.parts:
                amounts[part][number] = amount
        return amounts | {Part(FULL): np.array([fighter.wounds for fighter in self.fighters])}

    def starts(self, side: int) -> Wholes:
        none = np.zeros(len(self.fighters), np.int64)
        return np.column_stack([self._amounts.get(Part(stat), none) for stat in (FULL, *self.own_state)])

    def watch(self) -> None:
        super().watch()
        if lowering.can_heal(self._checked):
            self.marks_the_hurt = True
            self.shared_state += lowering.HURT
            self._shared |= dict.fromkeys(lowering.HURT, 0)
            self._program = cache(partial(self._program, marks_the_hurt=True))

    def shared_start(self) -> tuple[int, ...]:
        return tuple(int(self._shared[name]) for name in self.shared_state)

    def simplest(self, now: Situation) -> Situation:
        wave = now.wave if "helpers" in self._read else 0
        opening = now.opening if _FACT_OF.get(now.opening) in self._read else FAIR
        skipped = self._skips(now).against
        many = now.many if wave or skipped or "outnumbered" in self._read else None
        return Situation(
            now.first and FIRST in self._read, opening, many, wave, FIRST_FOE not in skipped, LAST_FOE not in skipped
        )

    def _skips(self, now: Situation) -> lowering.Skips:
        is_his_turn = {FIRST_FOE: now.is_first_foe, LAST_FOE: now.is_last_foe}
        skipped = frozenset(step.against for step in self._checked.steps if not is_his_turn.get(step.against, True))
        return lowering.Skips(1 - now.many, skipped) if skipped and now.many is not None else lowering.NO_SKIPS

    def _facts(self, now: Situation) -> dict[str, int]:
        facts = {**self._shared, FIRST: now.first, named(A, "attacker"): 1}
        facts |= {named(A, "charging"): now.opening == CHARGE, named(B, "surprised"): now.opening == SURPRISE}
        if now.many is not None:
            facts |= {named(now.many, "helpers"): now.wave, named(1 - now.many, "outnumbered"): 1}
        return {name: int(value) for name, value in facts.items()}

    def _numbers(self, a: Any, b: Any) -> dict[str, Any]:
        """Of one pair of fighters, or of many."""
        amounts = self._amounts.items()
        return {part_name(side, part): own[who] for side, who in enumerate((a, b)) for part, own in amounts}

    def _given(self, a: int, b: int, now: Situation) -> dict[str, int]:
        return {name: int(amount) for name, amount in self._numbers(a, b).items()} | self._facts(now)

    def _failing(self, a: int, b: int) -> simulate.Fail:
        return lambda message: self.refuse(message, np.array([a]), np.array([b]), np.ones(1))

    def fingerprint(self, a: Index, b: Index) -> str:
        own = sorted((name, amounts.tolist()) for name, amounts in self._numbers(a, b).items() if amounts.any())
        return hashlib.blake2b(str(own).encode()).hexdigest()

    def solver(self, a: Index, b: Index) -> Solver:
        fed = {} if self._checked.sees_wounds else {named(side, WOUNDS): named(side, FULL) for side in (A, B)}
        solver = solve.Solver({name: numbers.of(own) for name, own in self._numbers(a, b).items()}, a.size, fed)

        def outcomes(states: Wholes, now: Situation, with_means: bool) -> Outcomes:
            return solver.outcomes(self._program(with_means, self._skips(now)), states, self._facts(now), with_means)

        return outcomes

    def roller(self, a: int, b: int, rng: np.random.Generator) -> Roller:
        fights, given = simulate.Fights(rng, self._failing(a, b), self.counts_dice), cache(partial(self._given, a, b))

        def roll(states: Wholes, counts: Wholes, now: Situation, with_events: bool) -> Rolled:
            return fights.exchange(self._program(with_events, self._skips(now)), given(now), states, counts)

        return roll

    def tell(
        self, a: int, b: int, state: Sequence[int], now: Situation, names: tuple[str, str], rng: np.random.Generator
    ) -> tuple[list[int], list[str]]:
        program = self._program(True, self._skips(now))
        values = self._given(a, b, now) | dict(zip(program.state, state, strict=True))
        narrator = narrate.Narrator(values, tuple(self._shared), names, rng, self._failing(a, b))
        return narrator.tell(program, (self.fighters[a].traits, self.fighters[b].traits)), narrator.lines


class Steps(StatsMechanic):
    def __init__(self, design: Design) -> None:
        """It raises the first Mistake in the steps."""
        self.design, self.declared = design, design.declared
        super().__init__(design.stats, model.Condition(self.declared))
        self.rule_sections = design.rule_sections
        self.gear_sections += (design.steps_section,)
        self._titles = design.titles
        self._events = checks.checked(design.steps, self.declared).events
        self.events = tuple(
            Column(f"{side.lower()}_{event}", f"{side}: {event.replace('_', ' ')}", OPENING)
            for event in self._events
            for side in "AB"
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Steps) and repr(self.design) == repr(other.design)  # True is no 1 here.

    def __hash__(self) -> int:
        return hash(self.design)

    def __reduce__(self) -> tuple[Any, ...]:
        return Steps, (self.design,)

    def checked(self, terms: AnyTerms) -> Checked:
        steps = terms.gear_in(STEPS).items()
        texts = tuple(
            (self._titles.get(name, name), step.do, step.order, step.ties, step.against) for name, step in steps
        )
        return checks.checked(texts, self.declared)

    def reads(self, when: str) -> set[str]:
        return set() if when == ALWAYS else set(checks.condition(when, self.declared)[1])

    def _read_by_traits(self, terms: AnyTerms) -> set[str]:
        return {name for trait in terms.gear_in("traits").values() for name in self.reads(trait.when)}

    def read(self, terms: AnyTerms) -> set[str]:
        """The stats and the facts that some step or some trait reads."""
        return self._read_by_traits(terms) | self.checked(terms).read

    def starts(self, terms: AnyTerms) -> list[str]:
        return [FAIR, *(start for start, fact in _FACT_OF.items() if fact in self.read(terms))]

    def situations(self, terms: AnyTerms) -> list[str]:
        read = self.read(terms)
        found = [CHARGE] if "charging" in read else []
        if not self.checked(terms).changed_shared and not read.isdisjoint(("helpers", "outnumbered")):
            found.append(OUTNUMBER)
        return found

    def asks_about(self, traits: Sequence[Any], terms: AnyTerms) -> list[str]:
        checked = self.checked(terms)
        read = checked.read.union(*(self.reads(trait.when) for trait in traits))
        by_traits = {name for trait in traits for name in self.reads(trait.when)}
        counts_helpers = checked.counts_helpers or "helpers" in by_traits
        asked = [CHARGE] if "charging" in read else []
        if not checked.changed_shared and (counts_helpers or "outnumbered" in read):
            asked.append(OUTNUMBER)
        return asked

    def can_count(self, trait: Any, among: Among, terms: AnyTerms) -> bool:
        if trait.when == ALWAYS:
            return True
        rules, most = terms.rules_in(RULES).fields(), among.most_wounds
        for item in (*terms.gear.values(), *terms.gear_in("traits").values()):
            if isinstance(item.wounds, str):
                most = MOST_WOUNDS
            elif item.wounds:
                most += max(item.wounds, 0)
        limits = {WOUNDS: (1, most), LOST: (0, most - 1), "attacker": (0, 1), FIRST: (int(terms.max_rounds == 1), 1)}
        starts = {"charging": {CHARGE}, "surprised": {SURPRISE}, "helpers": {OUTNUMBER}, "outnumbered": {OUTNUMBER}}
        limits |= {fact: (0, int(bool(some.intersection(among.situations)))) for fact, some in starts.items()}
        return bounds.of(checks.condition(trait.when, self.declared)[0], limits, rules) != (0, 0)

    def _check_parts(self, parts: Sequence[Part], terms: AnyTerms) -> None:
        changing = (WOUNDS, *self.checked(terms).changed_stats)
        for stat, sides, when, _ in (part for part in parts if part != Part(part.stat)):
            if stat in changing:
                what = "hold no dice" if sides else "stand in no trait that has a when"
                raise InputError(f"{stat} changes in a fight, so it can {what}")
            if sides and when == ALWAYS and stat in self._read_by_traits(terms):
                raise InputError(f"a trait's when reads {stat}, so it can hold no dice")

    def _parts_touched(self, item: Any) -> list[Part]:
        """Return the parts that a weapon or a trait can give a fighter. One that nobody can carry gives none."""
        try:
            effects = self.effects_of(item)
        except InputError:
            return []
        when = getattr(item, "when", ALWAYS)
        return [Part(stat, one.amount.sides if one.amount.count else 0, when) for stat, one in effects.items()]

    def check_terms(self, terms: AnyTerms) -> None:
        super().check_terms(terms)
        if new := [event for event in self.checked(terms).events if event not in self._events]:
            raise InputError(
                f"the event {quote(new[0])} would be a new column, so it must be in the config's own steps"
            )
        for section in ("weapons", "traits"):
            for name, item in terms.gear_in(section).items():
                with at(f"{section}.{name}"):
                    self._check_parts(self._parts_touched(item), terms)
        if terms.start in _FACT_OF and terms.start not in self.starts(terms):
            raise InputError(
                f"start = {terms.start} would change nothing, as no step or trait reads me.{_FACT_OF[terms.start]}"
            )

    def cautions(self, terms: AnyTerms) -> list[str]:
        unread = [stat for stat in self.stats if stat not in (WOUNDS, *self.read(terms))]
        cautions = [f"nothing reads {words.listed(unread, 10)}, so no fight depends on that"] if unread else []
        for section in ("weapons", "traits"):
            for name, item in terms.gear_in(section).items():
                try:
                    self.effects_of(item)
                except InputError as error:
                    cautions.append(f"nobody can carry {name}, because of {section}.{name}.{error}")
        return cautions

    def dice_in_words(self, terms: AnyTerms) -> str:
        titles = [step.title for step in self.checked(terms).steps]
        return f"Each exchange plays the {'steps' if titles[1:] else 'step'} {words.listed(titles, 8)}."

    def check_gangs(self, terms: AnyTerms) -> None:
        if changed := self.checked(terms).changed_shared:
            raise InputError(f"this game has no gang fights, as its steps change the shared {words.listed(changed)}")
        if unsaid := [quote(step.title) for step in self.checked(terms).steps if step.against == AUTO]:
            which = f"the steps {words.listed(unsaid, 10)} need" if unsaid[1:] else f"the step {unsaid[0]} needs"
            raise InputError(
                f"for gang fights, {which} the key 'against', to say when an outnumbered fighter plays a step",
                advice='write against = "first" for his attack, which he makes once a round, "each" for his defence '
                'or for a roll that he makes against every foe, or "last" for what ends his round',
            )

    def outnumbered_in_words(self, terms: AnyTerms) -> str:
        steps, clauses = self.checked(terms).steps, []
        for against in (FIRST_FOE, LAST_FOE):
            if titles := [step.title for step in steps if step.against == against]:
                clauses.append(f"{words.listed(titles, 50)} once a round, against his {against} foe")
        plays = ", and ".join(clauses) or "every step against each of his foes"
        wounding = [step.title for step in steps if step.wounds_each_foe]
        wounds = (
            f"He can wound each foe in {words.listed(wounding, 50)}" if wounding else "In no step can he wound each foe"
        )
        return f"An outnumbered fighter plays {plays}. {wounds}."

    def side(self, fighter: Any, terms: AnyTerms) -> Numbers:
        found = super().side(fighter, terms)
        self._check_parts([part for part, _ in found.parts], terms)
        return found

    def plain_stats(self, terms: AnyTerms | None = None) -> list[Stat]:
        """Nor those that steps change, or that nothing reads."""
        checked = self.checked(terms) if terms else checks.checked(self.design.steps, self.declared)
        idle = {*checked.changed_stats, *(self.stats.keys() - self.read(terms) if terms else ())} - {WOUNDS}
        return [stat for stat in super().plain_stats() if stat.name not in idle]

    def exchange(self, terms: AnyTerms, fighters: Sequence[Numbers]) -> Exchange:
        return _Exchange(self, terms, fighters)

    def identity(self, terms: AnyTerms) -> str:
        steps: Mapping[str, Any] = terms.gear_in(STEPS)
        return f"{super().identity(terms)} {self.declared} {list(steps.values())}"

    def even_handed(self, terms: AnyTerms) -> bool:
        return terms.start == FAIR and "attacker" not in self.read(terms)
