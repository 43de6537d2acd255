"""A designer's steps behind the Mechanic protocol."""

from collections.abc import Sequence
from typing import Any

from analyzer import words
from analyzer.errors import InputError, at, quote
from analyzer.mechanics.parts import ALWAYS, Part
from analyzer.mechanics.protocol import CHARGE, FAIR, OUTNUMBER, SURPRISE, Among
from analyzer.mechanics.stats import MOST_WOUNDS, Stat, Statline, StatsMechanic
from analyzer.mechanics.steps import bounds, model, script
from analyzer.mechanics.steps.against import AUTO, FIRST_FOE, LAST_FOE
from analyzer.mechanics.steps.exchange import FACT_OF_START, StepsExchange
from analyzer.mechanics.steps.model import RULES, STEPS, Design
from analyzer.mechanics.steps.names import FIRST, LOST, WOUNDS
from analyzer.mechanics.steps.script import Script, WrittenStep
from analyzer.model.columns import OPENING, Column
from analyzer.model.matchups import AnyTerms


class Steps(StatsMechanic):
    def __init__(self, design: Design) -> None:
        """It raises the first Mistake in the steps."""
        self.design, self.declared = design, design.declared
        super().__init__(design.stats, model.WhenKind(self.declared))
        self.rule_sections = design.rule_sections
        self.gear_sections += (design.steps_section,)
        self._titles = design.titles
        self.script = script.checked(design.steps, self.declared)
        """The steps as the config declares them, before any setting changes one."""
        self._events = self.script.events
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

    def checked(self, terms: AnyTerms) -> Script:
        steps = terms.gear_in(STEPS).items()
        texts = tuple(
            WrittenStep(self._titles.get(name, name), step.do, step.order, step.ties, step.against, step.repeat)
            for name, step in steps
        )
        return script.checked(texts, self.declared)

    def reads(self, when: str) -> set[str]:
        return set() if when == ALWAYS else set(script.condition(when, self.declared).read)

    def _read_by_traits(self, terms: AnyTerms) -> set[str]:
        return {name for trait in terms.gear_in("traits").values() for name in self.reads(trait.when)}

    def read(self, terms: AnyTerms) -> set[str]:
        """The stats and the facts that some step or some trait reads."""
        return self._read_by_traits(terms) | self.checked(terms).read

    def starts(self, terms: AnyTerms) -> list[str]:
        return [FAIR, *(start for start, fact in FACT_OF_START.items() if fact in self.read(terms))]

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
        asked = [start for start, fact in FACT_OF_START.items() if fact in read]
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
        return bounds.of(script.condition(trait.when, self.declared).test, limits, rules) != (0, 0)

    def _check_parts(self, parts: Sequence[Part], terms: AnyTerms) -> None:
        changing = (WOUNDS, *self.checked(terms).changed_stats)
        for stat, sides, when, _ in (part for part in parts if part != Part(part.stat)):
            if stat in changing:
                what = "hold no dice" if sides else "stand in no trait that has a when"
                raise InputError(f"{stat} changes in a fight, so it can {what}")
            if sides and stat in self.checked(terms).must_be_numbers:
                raise InputError(
                    f"{stat} is read before a secret choice or in a repeat, so it can hold no dice",
                    advice="roll it into a note in an earlier step",
                )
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
        if terms.start in FACT_OF_START and terms.start not in self.starts(terms):
            raise InputError(
                f"start = {terms.start} would change nothing, as no step or trait reads me.{FACT_OF_START[terms.start]}"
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

    def side(self, fighter: Any, terms: AnyTerms) -> Statline:
        found = super().side(fighter, terms)
        self._check_parts([part for part, _ in found.parts], terms)
        return found

    def plain_stats(self, terms: AnyTerms | None = None) -> list[Stat]:
        """Nor those that steps change, or that nothing reads."""
        checked = self.checked(terms) if terms else self.script
        idle = {*checked.changed_stats, *(self.stats.keys() - self.read(terms) if terms else ())} - {WOUNDS}
        return [stat for stat in super().plain_stats() if stat.name not in idle]

    def exchange(self, terms: AnyTerms, fighters: Sequence[Statline]) -> StepsExchange:
        return StepsExchange(self.checked(terms), terms, fighters)

    def identity(self, terms: AnyTerms) -> str:
        steps = terms.gear_in(STEPS)
        return f"{super().identity(terms)} {self.declared} {list(steps.values())}"

    def even_handed(self, terms: AnyTerms) -> bool:
        return terms.start == FAIR and "attacker" not in self.read(terms)
