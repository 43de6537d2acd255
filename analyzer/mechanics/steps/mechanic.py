"""A designer's steps behind the Mechanic protocol."""

from collections.abc import Iterable, Sequence
from typing import cast

from analyzer import words
from analyzer.errors import InputError, Where, at, quote
from analyzer.markov.graph import Numbering
from analyzer.mechanics.parts import ALWAYS, Part
from analyzer.mechanics.protocol import FAIR, Armed, Kinds
from analyzer.mechanics.stats import Statline, StatsMechanic, effects_of, pieces_of_kit, when_of
from analyzer.mechanics.steps import mistakes
from analyzer.mechanics.steps.against import AUTO
from analyzer.mechanics.steps.description import StepsDescription, StepsShopping
from analyzer.mechanics.steps.exchange import FACT_OF_START, StepsExchange
from analyzer.mechanics.steps.model import STEPS, Design, WhenKind
from analyzer.mechanics.steps.names import ATTACKER, WOUNDS
from analyzer.model.columns import OPENING, Column
from analyzer.model.fields import Record
from analyzer.model.matchups import AnyTerms


def _parts_touched(item: Record) -> list[Part]:
    """Return the parts that a weapon or a trait can give a fighter. One that nobody can carry gives none."""
    try:
        effects = effects_of(item)
    except InputError:
        return []
    return [Part(stat, one.amount.sides if one.amount.count else 0, when_of(item)) for stat, one in effects.items()]


class Steps(StatsMechanic):
    def __init__(self, design: Design) -> None:
        """Make the mechanic, or raise the first Mistake in its steps."""
        super().__init__(design.stats, WhenKind(design.declared))
        self.design = design
        self.script = design.script()
        """The steps as the config declares them, before any setting changes one."""
        self.rule_sections = design.rule_sections
        self.gear_sections += (design.steps_section,)
        self.events = tuple(
            Column(f"{side.lower()}_{event}", f"{side}: {event.replace('_', ' ')}", OPENING)
            for event in self.script.events
            for side in "AB"
        )
        description = StepsDescription(self, design)
        self.description, self.shopping = description, StepsShopping(description, design)

    def __eq__(self, other: object) -> bool:
        # They are compared as text, since a default of true is equal to 1 in Python, but makes a flag.
        return isinstance(other, Steps) and repr(self.design) == repr(other.design)

    def __hash__(self) -> int:
        return hash(self.design)

    def __reduce__(self) -> tuple[type["Steps"], tuple[Design]]:
        return Steps, (self.design,)

    def _check_parts(self, parts: Iterable[Part], terms: AnyTerms) -> None:
        """Refuse dice or a `when` in a stat that steps change, and dice in a stat that is read where none may roll."""
        for part in parts:
            if part == Part(part.stat):
                continue
            if part.stat == WOUNDS or part.stat in self.design.script(terms).changed_stats:
                what = "hold no dice" if part.sides else "stand in no trait that has a when"
                raise InputError(f"{part.stat} changes in a fight, so it can {what}")
            if part.sides and part.stat in self.design.script(terms).must_be_numbers:
                raise InputError(
                    f"{part.stat} is read before a secret choice or in a repeat, so it can hold no dice",
                    advice="roll it into a note in an earlier step",
                )
            always_has_dice = part.sides and part.when == ALWAYS
            if always_has_dice and part.stat in self.design.read_by(terms.gear_in("traits").values()):
                raise InputError(f"a trait's when reads {part.stat}, so it can hold no dice")

    def _check_events(self, terms: AnyTerms) -> None:
        """Refuse an event that only a setting has put into a step, since the columns were fixed by the config."""
        for step in self.design.script(terms).steps:
            for event in step.uses.do.events:
                if event.name not in self.script.events:
                    raise InputError(
                        f"the event {quote(event.name)} would be a new column, so it must be in the config's own steps",
                        where=mistakes.place(step.title, "do", event.spot),
                    )

    def check_terms(self, terms: AnyTerms) -> None:
        super().check_terms(terms)
        self._check_events(terms)
        for section, name, item in pieces_of_kit(terms):
            with at(Where(path=f"{section}.{name}")):
                self._check_parts(_parts_touched(item), terms)
        if terms.start in FACT_OF_START and terms.start not in self.starts(terms):
            fact = FACT_OF_START[terms.start]
            raise InputError(f"start = {terms.start} would change nothing, as no step or trait reads me.{fact}")

    def check_gangs(self, terms: AnyTerms) -> None:
        script = self.design.script(terms)
        if script.changed_shared:
            changed = words.listed(script.changed_shared)
            raise InputError(f"this game has no gang fights, as its steps change the shared {changed}")
        if unsaid := [quote(step.title) for step in script.steps if step.against == AUTO]:
            which = f"the steps {words.listed(unsaid, 10)} need" if len(unsaid) > 1 else f"the step {unsaid[0]} needs"
            raise InputError(
                f"for gang fights, {which} the key 'against', to say when an outnumbered fighter plays a step",
                advice='write against = "first" for his attack, which he makes once a round, "each" for his defence '
                'or for a roll that he makes against every foe, or "last" for what ends his round',
            )

    def side(self, fighter: Record, terms: AnyTerms) -> Statline:
        statline = super().side(fighter, terms)
        self._check_parts((part for part, _ in statline.parts), terms)
        return statline

    def exchange(self, terms: AnyTerms, fighters: Sequence[Armed]) -> StepsExchange:
        return StepsExchange(self.design.script(terms), terms, cast(Sequence[Statline], fighters))

    def kinds(self, terms: AnyTerms, fighters: Sequence[Armed]) -> Kinds:
        twins = Numbering[Statline]().of(cast(Sequence[Statline], fighters))
        return Kinds(self.exchange(terms, fighters).kinds if self.design.script(terms).choices else twins, twins)

    def starts(self, terms: AnyTerms) -> list[str]:
        read = self.design.read(terms)
        return [FAIR, *(start for start, fact in FACT_OF_START.items() if fact in read)]

    def identity(self, terms: AnyTerms) -> str:
        return f"{super().identity(terms)} {self.design.declared} {list(terms.gear_in(STEPS).values())}"

    def even_handed(self, terms: AnyTerms) -> bool:
        return terms.start == FAIR and ATTACKER not in self.design.read(terms)
