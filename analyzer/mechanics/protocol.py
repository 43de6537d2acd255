"""What a mechanic gives to duels and gang fights.

A *state* is one row of whole numbers: A's wounds left, B's, the rest of A's state, the rest of B's, and then whatever
the two share. Fighters go by their numbers in the list that an `Exchange` was made for.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from analyzer.dice.arrays import Groups, Number, Truth, Wholes
from analyzer.dice.pool import Chances
from analyzer.errors import RulesFail, Where, quote
from analyzer.markov.graph import Index
from analyzer.mechanics import kit
from analyzer.mechanics.description import Description
from analyzer.mechanics.shopping import Shopping
from analyzer.model.columns import Column
from analyzer.model.fields import Record, Setting
from analyzer.model.gangs import GangSchedule
from analyzer.model.gear import GearSection, Names
from analyzer.model.matchups import A, AnyTerms

FAIR, SURPRISE, BUSHWHACK, CHARGE = "fair", "surprise", "bushwhack", "charge"
STARTS = {FAIR: "the fight opens fairly", SURPRISE: "A surprises B", BUSHWHACK: "A bushwhacks B", CHARGE: "A charges B"}
OUTNUMBER = "outnumber"
"""As a duel's start: A fights as the second of two attackers throughout. Only balance answers ask for it."""
DICE = "dice"
"""Among an exchange's means, the dice that the two players roll."""
UNLIKELY = 1e-12
"""A fault of the rules is ignored if a fight comes to it with no more than this chance."""


def first_round(start: str) -> int:
    """Return the number of a fight's first round. A bushwhack is round 0."""
    return 0 if start == BUSHWHACK else 1


class Moment(NamedTuple):
    """The facts of an exchange, apart from its fighters and their state."""

    first: bool = False
    """Whether it is round 1, or the bushwhack before it."""
    opening: str = FAIR
    """In those rounds, what A has over B."""
    many: int | None = None
    """The side whose fighter is one of several on one foe."""
    wave: int = 0
    """How many of them fought that foe before him in this round."""
    is_first_foe: bool = True
    is_last_foe: bool = True
    """Whether he is the first, and the last, who was paired with that foe in this round. Alone, he is both."""
    rounds_left: int = 0
    """Under `max_rounds`, with this one. It is 0 unless the exchange `counts_down_the_rounds`."""

    @classmethod
    def of(cls, start: str, number: int, many: int | None = None, wave: int = 0, is_last: bool = True) -> "Moment":
        """Return that of the round of this number. All rounds after the first are alike."""
        if start == OUTNUMBER:  # B has no other exchange in the round, so he does in this one all that he does in any.
            return cls(number == 1, FAIR, A, 1)
        opening = start if number <= 1 else FAIR
        if start == BUSHWHACK and number == 1:
            opening = SURPRISE
        return cls(number <= 1, opening, many, wave, wave == 0, is_last)


class Fault(NamedTuple):
    """Something that a designer's rules cannot do, such as a division by zero, and where they ask for it."""

    cause: str
    where: Where

    def error(self, a_name: str, b_name: str) -> RulesFail:
        return RulesFail(f"{self.cause}, when {quote(a_name)} fights {quote(b_name)}", where=self.where)


class Outcomes(NamedTuple):
    """All that one exchange can come to, from each of some states, for each of some pairs of fighters."""

    source: Index
    """By outcome, ascending: the number of the state that it comes from."""
    after: Wholes
    """By outcome: the state that it leads to. Wounds may go below 0."""
    chance: Chances
    """Shape (outcomes, pairs)."""
    means: Mapping[str, Chances] = {}
    """Shape (states, pairs): the chance of each event, and the DICE. They are given only if asked for."""
    faults: Mapping[Fault, Chances] = {}
    """Shape (states, pairs): the chance that the exchange comes to each."""


class Rolled(NamedTuple):
    """Many fights after one exchange. Those in one state are alike, so only their number is kept."""

    states: Wholes
    """Wounds stop at 0."""
    fights: Wholes
    events: Mapping[str, float] = {}
    """The fights in which each happened, and the DICE that were rolled. They are given only if asked for."""


Solver = Callable[[Wholes, Moment, bool], Outcomes]
"""From states, the moment and whether the `means` are wanted."""
Roller = Callable[[Wholes, Wholes, Moment, bool], Rolled]
"""From states, the fights in each, the moment and whether the `events` are wanted."""


class Armed(Protocol):
    """The numbers that a fighter brings to a fight, with his kit. Each mechanic has its own type, which is hashable."""

    @property
    def wounds(self) -> Number: ...


class Kinds(NamedTuple):
    """Both are labels, by fighter."""

    kind: Index
    """Duels between the same two kinds share work, if they are solved one after another."""
    twins: Index
    """Those with the same label bring just the same numbers to a fight."""


class Exchange(ABC):
    """A mechanic's exchange on some terms, made ready for any two of some fighters."""

    sees_wounds = True
    """If not, the wounds lost do not depend on those left, and the outcomes from one state serve for any wounds."""
    reads_wounds = True
    """If not, all that it sees of the wounds is that it stops when somebody falls. Nor do wounds ever come back."""
    own_state: tuple[str, ...] = ()
    shared_state: tuple[str, ...] = ()
    """The names of the numbers in a fighter's state, and of those that the two share."""
    counts_down_the_rounds = False
    """Whether it depends on the rounds that are left in a duel, as the players' choices do."""
    counts_dice = False
    """Whether the DICE are among the means of its solvers and the events of its rollers."""
    marks_the_hurt = False
    """Whether a state ends in two more numbers, which say whether A and whether B lost a wound in the last exchange."""

    def __init__(self, terms: AnyTerms, fighters: Sequence[Armed]) -> None:
        self.terms, self.fighters = terms, fighters

    @property
    def key(self) -> str:
        """How to read the dice of a told exchange."""
        return ""

    def watch(self, *, marking: bool = False) -> None:
        """Count the dice from now on, which takes time.

        If healing could hide a wound, mark who is hurt as well. With `marking`, do so whenever the mechanic can.
        """
        self.counts_dice = True

    def starts(self, side: int) -> Wholes:
        """Return a row for each fighter as he begins on this side: his wounds, and then the rest of his state."""
        return np.array([[fighter.wounds] for fighter in self.fighters])

    def shared_start(self) -> tuple[int, ...]:
        """Return the numbers that the two share, as a fight begins."""
        return ()

    def simplest(self, now: Moment) -> Moment:
        """Return the moment without the facts that change nothing for these fighters."""
        return now

    def families(self, a: Index, b: Index) -> list[Number | Truth]:
        """Return some numbers of each pair. Only pairs that agree in all of them may be given to one solver."""
        return []

    def alike(self, a: Index, b: Index, states: Wholes, now: Moment) -> Groups:
        """Return groups of states that differ only in wounds, and in which the exchange goes alike for every pair."""
        each = np.arange(len(states))
        return Groups(each, each)

    def stand_ins(self) -> Index:
        """Return, by fighter, one who fights just as he does whenever the two have the same wounds left."""
        return np.arange(len(self.fighters))

    def pairs_at_once(self) -> int:
        """Return the most pairs that the next solver should be given, so that its memory stays small."""
        return sys.maxsize

    def fingerprint(self, a: Index, b: Index) -> str:
        """Return a key for the random draws. It holds no name, and nothing that cannot touch a fight of these pairs."""
        return ""

    def never_wounds(self, a: int, b: int) -> list[int]:
        """Return the sides that surely cannot wound the other."""
        return []

    def refuse(self, fault: Fault, a: Index, b: Index, chances: Chances) -> None:
        """Raise a fault of the rules, if the fight of one of these pairs is at all likely to come to it."""
        (likely,) = (chances > UNLIKELY).nonzero()
        if likely.size:
            a_name, b_name = (getattr(self.fighters[side[likely[0]]], "name", "") for side in (a, b))
            raise fault.error(a_name, b_name)

    @abstractmethod
    def solver(self, a: Index, b: Index) -> Solver:
        """Return what gives exact outcomes, for duels and gang fights. Pair k is fighter `a[k]` against `b[k]`."""

    @abstractmethod
    def roller(self, a: int, b: int, rng: np.random.Generator) -> Roller:
        """Return what the duel's simulator calls. It must roll each fight's dice, or the solver would check nothing."""

    @abstractmethod
    def tell(
        self, a: int, b: int, state: Sequence[int], now: Moment, names: tuple[str, str], rng: np.random.Generator
    ) -> tuple[list[int], list[str]]:
        """Play one exchange with real dice. Return the next state, and the lines that tell it."""


def joined(a: Wholes, b: Wholes) -> Wholes:
    """Return states from each fighter's wounds and own state, which are on the last axis."""
    return np.concatenate([a[..., :1], b[..., :1], a[..., 1:], b[..., 1:]], axis=-1)


def parted(states: Wholes) -> tuple[Wholes, Wholes]:
    """Return A's part and B's of states in which nothing is shared. It is the reverse of `joined`."""
    own = (states.shape[-1] - 2) // 2
    return states[..., [0, *range(2, 2 + own)]], states[..., [1, *range(2 + own, 2 + 2 * own)]]


class Mechanic(ABC):
    """The fight itself: its settings, how a fighter is armed, and his exchange with another.

    Its fighter has the fields `wounds`, `weapons`, `traits`, `points` and `name`, and its gear has `hands`. It is given
    only fighters of its own `fighter` type, and only armed ones that its own `side` made.
    """

    fighter: type[Record]
    gear_sections: tuple[GearSection, ...]
    """The weapons, the traits, and any of its own."""
    rule_sections: Mapping[str, type[Record]]
    gang_rules: type[Record] = GangSchedule
    start: Setting
    shorthand: Mapping[str, str] = {}
    """By the letters of a word such as `F3`, its stat."""
    events: tuple[Column, ...] = ()
    """Its own columns, which are about the opening exchange."""
    can_both_fall = True
    wound_pairs_at_once = 50_000
    """Duels times A's wounds times B's, in one call to the solver. More would hold up the progress bar."""

    description: Description
    shopping: Shopping
    """These two hold all that is said or asked about the mechanic. No fight reads them."""

    @abstractmethod
    def side(self, fighter: Record, terms: AnyTerms) -> Armed:
        """Return the numbers that a fighter brings to a fight, or refuse one who cannot fight on these terms."""

    @abstractmethod
    def exchange(self, terms: AnyTerms, fighters: Sequence[Armed]) -> Exchange:
        """Return the exchange, made ready for any two of these armed fighters."""

    def kinds(self, terms: AnyTerms, fighters: Sequence[Armed]) -> Kinds | None:
        """Return which fighters are alike, or None if their duels are solved sooner than that is found out."""
        return None

    def unnamed_weapon(self, word: str) -> Record | None:
        """Return the weapon that a word stands for without being its name."""
        return None

    def weapon(self, name: str, terms: AnyTerms) -> Record:
        """Return a weapon that `carried` has let through."""
        found: Record | None = terms.gear.get(name) or self.unnamed_weapon(name)
        assert found is not None
        return found

    def carried(self, fighter: Record, names: Names) -> kit.Carried:
        """Return a fighter's weapons and traits, or refuse a name that is neither."""
        fields = fighter.fields()
        return kit.carried(fields["weapons"], fields["traits"], names, self.unnamed_weapon)

    def check_terms(self, terms: AnyTerms) -> None:
        """Refuse rules and gear that are sound piece by piece, but not together."""
        kit.check_armoury(terms)

    def check_gangs(self, terms: AnyTerms) -> None:
        """Refuse terms under which there can be no gang fight."""
        return

    def starts(self, terms: AnyTerms) -> Sequence[str]:
        """Return the starts that a duel on these terms could have."""
        return [FAIR, *self.start.kind.others(FAIR)]

    def identity(self, terms: AnyTerms) -> str:
        """Return, as text, all of the terms that an exchange reads, apart from the start and the fighters' numbers."""
        return f"{type(self).__name__} {[terms.rules_in(section) for section in self.rule_sections]}"

    def even_handed(self, terms: AnyTerms) -> bool:
        """Return whether it makes no difference who is A."""
        return terms.start == FAIR
