"""What a mechanic gives to duels and gang fights.

A *state* is one row of whole numbers: A's wounds left, B's, the rest of A's state, the rest of B's, and then whatever
the two share. Fighters go by their numbers in the list that an `Exchange` was made for.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import Number, Truth, Wholes
from analyzer.dice.pool import Chances
from analyzer.errors import RulesFail, Where, quote
from analyzer.markov.graph import Index
from analyzer.mechanics import kit
from analyzer.model.columns import Column
from analyzer.model.fields import Law, Record, Setting
from analyzer.model.gangs import GangSchedule
from analyzer.model.gear import GearSection, Names
from analyzer.model.matchups import A, AnyTerms
from analyzer.model.prices import UsualBuilds
from analyzer.model.showcase import Showcase

FAIR, SURPRISE, BUSHWHACK, CHARGE = "fair", "surprise", "bushwhack", "charge"
STARTS = {FAIR: "the fight opens fairly", SURPRISE: "A surprises B", BUSHWHACK: "A bushwhacks B", CHARGE: "A charges B"}
OUTNUMBER = "outnumber"
"""As a duel's start: A fights as the second of two attackers throughout. Only balance answers ask for it."""
DICE = "dice"
"""Among an exchange's means, the dice that the two players roll."""
UNLIKELY = 1e-12
"""A fault of the rules is ignored if a fight comes to it with no more than this chance."""


def first_round(start: str) -> int:
    """A bushwhack is round 0."""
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
        opening = FAIR if number > 1 else SURPRISE if (start, number) == (BUSHWHACK, 1) else start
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
    events: Mapping[str, Any] = {}
    """The fights in which each happened. They are given only if asked for."""


Solver = Callable[[Wholes, Moment, bool], Outcomes]
"""From states, the moment and whether the `means` are wanted."""
Roller = Callable[[Wholes, Wholes, Moment, bool], Rolled]
"""From states, the fights in each, the moment and whether the `events` are wanted."""


class Armed(Protocol):
    """The numbers that a fighter brings to a fight, with his kit. Each mechanic has its own type, which is hashable."""

    @property
    def wounds(self) -> Number: ...


class Exchange(ABC):
    """A mechanic's exchange on some terms, made ready for any two of some fighters."""

    sees_wounds = True
    """If not, the wounds lost do not depend on those left, and the outcomes from one state serve for any wounds."""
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

    def watch(self) -> None:
        """Count the dice from now on, which takes time. If healing could hide a wound, mark who is hurt as well."""
        self.counts_dice = True

    def starts(self, side: int) -> Wholes:
        """By fighter, as A or as B: his wounds and then the rest of his state, as a fight begins."""
        return np.array([[fighter.wounds] for fighter in self.fighters])

    def shared_start(self) -> tuple[int, ...]:
        return ()

    def simplest(self, now: Moment) -> Moment:
        """Return the moment without the facts that change nothing for these fighters."""
        return now

    def families(self, a: Index, b: Index) -> list[Number | Truth]:
        """Only pairs that agree in all of these may be given to one solver."""
        return []

    def fingerprint(self, a: Index, b: Index) -> str:
        """It keys the random draws, so it must hold no name, and nothing that cannot touch a fight of these pairs."""
        return ""

    def never_wounds(self, a: int, b: int) -> list[int]:
        """The sides that surely cannot wound the other."""
        return []

    def refuse(self, fault: Fault, a: Index, b: Index, chances: Chances) -> None:
        """Raise a fault of the rules, if the fight of one of these pairs is at all likely to come to it."""
        (likely,) = (chances > UNLIKELY).nonzero()
        if likely.size:
            a_name, b_name = (getattr(self.fighters[side[likely[0]]], "name", "") for side in (a, b))
            raise fault.error(a_name, b_name)

    @abstractmethod
    def solver(self, a: Index, b: Index) -> Solver:
        """For the exact solver, and for gang fights. Pair k is fighter `a[k]` against `b[k]`."""

    @abstractmethod
    def roller(self, a: int, b: int, rng: np.random.Generator) -> Roller:
        """For the duel's simulator. It must roll the dice of each fight, or the solver would check nothing."""

    @abstractmethod
    def tell(
        self, a: int, b: int, state: Sequence[int], now: Moment, names: tuple[str, str], rng: np.random.Generator
    ) -> tuple[list[int], list[str]]:
        """For the narrator: one exchange with real dice. It gives the next state, and lines that tell it."""


def joined(a: NDArray[Any], b: NDArray[Any]) -> Wholes:
    """States from each fighter's wounds and own state, which are on the last axis."""
    return np.concatenate([a[..., :1], b[..., :1], a[..., 1:], b[..., 1:]], axis=-1)


def parted(states: Wholes) -> tuple[Wholes, Wholes]:
    """The reverse, for states in which nothing is shared."""
    own = (states.shape[-1] - 2) // 2
    return states[..., [0, *range(2, 2 + own)]], states[..., [1, *range(2 + own, 2 + 2 * own)]]


class Shopping(NamedTuple):
    """A mechanic's defaults for `[prices]` and `[armoury]`. None is for what the designer must give."""

    prices: Mapping[str, float | None]
    """By stat, of one point of it."""
    values: Mapping[str, str | None]
    """By stat, those among the builds."""
    budgets: str | None = None
    most_weapons: int = 1


class Among(NamedTuple):
    """The duels of an armoury."""

    situations: Sequence[str]
    foes: Sequence[set[str]]
    """Each is the names of all his kit."""
    most_wounds: int


class Printed(NamedTuple):
    """A weapon or a trait in a rulebook, but for its hands, its traits and its price."""

    stats: Mapping[str, object]
    rules: str


class Mechanic(ABC):
    """Its fighter has the fields `wounds`, `weapons`, `traits`, `points` and `name`, and its gear has `hands`."""

    fighter: type[Record]
    gear_sections: tuple[GearSection, ...]
    """The weapons, the traits, and any of its own."""
    rule_sections: Mapping[str, type[Record]]
    gang_rules: type[Record] = GangSchedule
    start: Setting
    laws: tuple[Law, ...] = ()
    gang_laws: tuple[Law, ...] = ()
    events: tuple[Column, ...] = ()
    """Its own columns, which are about the opening exchange."""
    can_both_fall = True
    wound_pairs_at_once = 50_000
    """Duels times A's wounds times B's, in one call to the solver. More would hold up the progress bar."""
    shorthand: Mapping[str, str] = {}
    """By the letters of a word such as `F3`, its stat."""
    shopping: Shopping

    @property
    @abstractmethod
    def showcase(self) -> Showcase: ...

    @abstractmethod
    def side(self, fighter: Any, terms: AnyTerms) -> Any:
        """The numbers that a fighter brings to a fight, with his kit. They are hashable, and have `wounds`."""

    @abstractmethod
    def exchange(self, terms: AnyTerms, fighters: Sequence[Any]) -> Exchange: ...

    @abstractmethod
    def stock_league(self, terms: AnyTerms) -> Mapping[str, Mapping[str, Any]]: ...

    @abstractmethod
    def stock_builds(self, terms: AnyTerms) -> UsualBuilds: ...

    @abstractmethod
    def skills(self, terms: AnyTerms) -> list[str]:
        """The stats in which one fighter can lead another, the main one first. A fight changes none of them."""

    @abstractmethod
    def printed(self, item: Any, terms: AnyTerms) -> Printed: ...

    def stock_gangs(self, terms: AnyTerms) -> Sequence[str]:
        """The members of the gangs that meet when the designer has none."""
        return [f"3x {name}" for name in self.stock_league(terms)]

    def unnamed_weapon(self, word: str) -> Record | None:
        """The weapon that a word stands for without being its name."""
        return None

    def weapon(self, name: str, terms: AnyTerms) -> Any:
        return terms.gear.get(name) or self.unnamed_weapon(name)

    def carried(self, fighter: Any, names: Names) -> kit.Carried:
        return kit.carried(fighter.weapons, fighter.traits, names, self.unnamed_weapon)

    def check_terms(self, terms: AnyTerms) -> None:
        """Refuse rules and gear that are sound piece by piece, but not together."""
        kit.check_armoury(terms)

    def starts(self, terms: AnyTerms) -> Sequence[str]:
        """Those that a duel on these terms could have."""
        return [FAIR, *self.start.kind.others(FAIR)]

    def cautions(self, terms: AnyTerms) -> list[str]:
        """Warnings about rules that are sound, but hardly what was meant."""
        return []

    def dice_in_words(self, terms: AnyTerms) -> str:
        """A sentence on what is rolled."""
        return ""

    def outnumbered_in_words(self, terms: AnyTerms) -> str:
        """Return what an outnumbered fighter does in a round, if the settings of gang fights do not say so."""
        return ""

    def check_gangs(self, terms: AnyTerms) -> None:
        """Refuse terms under which there can be no gang fight."""
        return

    def identity(self, terms: AnyTerms) -> str:
        """All of the terms that an exchange reads, apart from the start and the fighters' own numbers."""
        return f"{type(self).__name__} {[terms.rules_in(section) for section in self.rule_sections]}"

    def even_handed(self, terms: AnyTerms) -> bool:
        """Whether it makes no difference who is A."""
        return terms.start == FAIR

    def topics(self, sides: Sequence[Any], terms: AnyTerms) -> set[str]:
        """The parts of the rules that a fight among these fighters touches, besides their gear."""
        return set()

    def situations(self, terms: AnyTerms) -> list[str]:
        """Those besides the fair one in which a duel can differ from it: CHARGE and OUTNUMBER."""
        return [CHARGE, OUTNUMBER]

    def asks_about(self, traits: Sequence[Any], terms: AnyTerms) -> list[str]:
        """Those of them that the rules, or these traits, ask about."""
        return self.situations(terms)

    def can_count(self, trait: Any, among: Among, terms: AnyTerms) -> bool:
        """Whether a trait's `when` may hold in one of these duels."""
        return True
