"""The description and the shopping of a designer's steps. Both go by what the steps read and change."""

from collections.abc import Sequence

from analyzer import words
from analyzer.errors import InputError
from analyzer.mechanics.parts import ALWAYS
from analyzer.mechanics.protocol import CHARGE, OUTNUMBER, SURPRISE
from analyzer.mechanics.shopping import Among
from analyzer.mechanics.stats import MOST_WOUNDS, Stat, StatsMechanic, effects_of, pieces_of_kit, when_of
from analyzer.mechanics.stats_description import StatsDescription, StatsShopping
from analyzer.mechanics.steps import bounds, script
from analyzer.mechanics.steps.against import FIRST_FOE, LAST_FOE
from analyzer.mechanics.steps.exchange import FACT_OF_START
from analyzer.mechanics.steps.model import RULES, Design
from analyzer.mechanics.steps.names import ATTACKER, CHARGING, FIRST, HELPERS, LOST, OUTNUMBERED, SURPRISED, WOUNDS
from analyzer.model.fields import Law, Record
from analyzer.model.matchups import AnyTerms

_ONLY_IN = {CHARGING: CHARGE, SURPRISED: SURPRISE, HELPERS: OUTNUMBER, OUTNUMBERED: OUTNUMBER}
"""By a fact, the one situation of a duel in which it is not 0."""
_CHOICES_IN_GANGS = Law(
    "house",
    "Where the steps hold a choice, two fighters choose as would be best if their pairing were fought to the end, with "
    "both playing every step",
    "choices in gang fights",
    optional=True,
)


class StepsDescription(StatsDescription):
    gang_laws = (_CHOICES_IN_GANGS,)

    def __init__(self, mechanic: StatsMechanic, design: Design) -> None:
        self._design = design
        super().__init__(mechanic)

    def plain_stats(self, terms: AnyTerms | None = None) -> list[Stat]:
        """Return the plain stats, less those that steps change or that nothing reads. Wounds always stay."""
        idle = set(self._design.script(terms).changed_stats)
        if terms:
            idle |= self.stats.keys() - self._design.read(terms)
        return [stat for stat in super().plain_stats() if stat.name == WOUNDS or stat.name not in idle]

    def cautions(self, terms: AnyTerms) -> list[str]:
        cautions = []
        read = self._design.read(terms)
        if unread := [stat for stat in self.stats if stat != WOUNDS and stat not in read]:
            cautions.append(f"nothing reads {words.listed(unread, 10)}, so no fight depends on that")
        for section, name, item in pieces_of_kit(terms):
            try:
                effects_of(item)
            except InputError as error:
                cautions.append(f"nobody can carry {name}, because of {section}.{name}.{error}")
        return cautions

    def dice_in_words(self, terms: AnyTerms) -> str:
        titles = [step.title for step in self._design.script(terms).steps]
        return f"Each exchange plays the {'steps' if len(titles) > 1 else 'step'} {words.listed(titles, 8)}."

    def choices(self, terms: AnyTerms) -> Sequence[str]:
        return self._design.script(terms).choices

    def topics(self, sides: Sequence[object], terms: AnyTerms) -> set[str]:
        return {_CHOICES_IN_GANGS.topic} if self.choices(terms) else set()

    def outnumbered_in_words(self, terms: AnyTerms) -> str:
        steps = self._design.script(terms).steps
        clauses = []
        for against in (FIRST_FOE, LAST_FOE):
            if titles := [step.title for step in steps if step.against == against]:
                clauses.append(f"{words.listed(titles, len(titles))} once a round, against his {against} foe")
        plays = f"An outnumbered fighter plays {', and '.join(clauses) or 'every step against each of his foes'}."
        if wounding := [step.title for step in steps if step.wounds_each_foe]:
            return f"{plays} He can wound each foe in {words.listed(wounding, len(wounding))}."
        return f"{plays} In no step can he wound each foe."


def _most_wounds(own: int, terms: AnyTerms) -> int:
    """Return a number of wounds that no fighter can pass, with so many of his own and any kit."""
    most = own
    for _, _, item in pieces_of_kit(terms):
        from_kit = getattr(item, WOUNDS)
        if isinstance(from_kit, str):
            return MOST_WOUNDS
        most += max(from_kit or 0, 0)
    return most


class StepsShopping(StatsShopping):
    def __init__(self, description: StepsDescription, design: Design) -> None:
        super().__init__(description)
        self._design = design

    def _told_apart_by(self, read: set[str], terms: AnyTerms) -> list[str]:
        """Return the situations that differ from a fair duel for steps and traits that read these facts."""
        situations = [start for start, fact in FACT_OF_START.items() if fact in read]
        has_gangs = not self._design.script(terms).changed_shared
        if has_gangs and (HELPERS in read or OUTNUMBERED in read):
            situations.append(OUTNUMBER)
        return situations

    def situations(self, terms: AnyTerms) -> list[str]:
        return self._told_apart_by(self._design.read(terms), terms)

    def asks_about(self, traits: Sequence[Record], terms: AnyTerms) -> list[str]:
        steps = self._design.script(terms)
        by_steps = steps.read if steps.counts_helpers else steps.read - {HELPERS}
        return self._told_apart_by(self._design.read_by(traits) | by_steps, terms)

    def can_count(self, trait: Record, among: Among, terms: AnyTerms) -> bool:
        """Return whether the `when` can be other than 0, within the bounds that these duels put on what it reads."""
        if when_of(trait) == ALWAYS:
            return True
        most_wounds = _most_wounds(among.most_wounds, terms)
        limits = {WOUNDS: (1, most_wounds), LOST: (0, most_wounds - 1), ATTACKER: (0, 1)}
        limits[FIRST] = (1, 1) if terms.max_rounds == 1 else (0, 1)
        for fact, situation in _ONLY_IN.items():
            limits[fact] = (0, 1) if situation in among.situations else (0, 0)
        rules = {name: int(rule) for name, rule in terms.rules_in(RULES).fields().items() if isinstance(rule, int)}
        test = script.condition(when_of(trait), self._design.declared).test
        return bounds.of(test, limits, rules) != (0, 0)
