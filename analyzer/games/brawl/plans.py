"""Plans: priority lists such as `knee if foe_held, clinch, punch`, and their parser."""

import operator
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from analyzer.dice.arrays import Number, Truth
from analyzer.errors import InputError, quote, unknown
from analyzer.model.fields import Kind, key

BEST = "best"
STOCK_PLANS = {
    "boxer": "punch",
    "kicker": "kick, punch",
    "clincher": "knee if foe_held, clinch, punch",
    "strangler": "choke, punch",
    "headlocker": "head-punch if foe_held, headlock, punch",
}
USUAL_PLAN = STOCK_PLANS["kicker"]
"""That of a brawler who has none of his own, and none from his kit."""
FLAGS = ("held", "foe_held", "foe_prone", "foe_winded")
NUMBERS = ("ap", "hp", "foe_hp")
COMPARISONS: dict[str, Callable[[Number, int], Truth]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
KEYWORDS = ("if", "and", "not")
MOST_ENTRIES, MOST_CHARACTERS = 50, 5000

_WORD = re.compile(r"[<>=!]+|[\w'’.-]+|\S")


class View(NamedTuple):
    """What a plan can see. Each may also be an array."""

    held: Truth
    foe_held: Truth
    foe_prone: Truth
    foe_winded: Truth
    ap: Number
    hp: Number
    foe_hp: Number


class Condition(NamedTuple):
    """A flag is compared with 1, or with 0 after `not`."""

    subject: str
    comparison: str
    number: int

    def holds(self, view: View) -> Truth:
        return COMPARISONS[self.comparison](getattr(view, self.subject), self.number)

    def __str__(self) -> str:
        if self.subject in FLAGS:
            return self.subject if self.number else f"not {self.subject}"
        return f"{self.subject} {self.comparison} {self.number}"


@dataclass(frozen=True)
class Entry:
    action: str
    conditions: tuple[Condition, ...] = ()
    column: int = field(default=0, compare=False, repr=False)
    """Where it starts in the plan's text. It is -1 for an entry that the designer did not write."""

    @property
    def is_written(self) -> bool:
        """Whether the designer wrote it, as he need not write `escape` and `stand`."""
        return self.column >= 0

    def __str__(self) -> str:
        return " if ".join(filter(None, [self.action, " and ".join(map(str, self.conditions))]))


def _pointing(text: str, column: int, error: InputError) -> InputError:
    """Return the error with an excerpt of the plan's text, which has a mark under this column."""
    start = max(0, column - 50)
    shown = "".join(letter if letter.isprintable() else " " for letter in text[start : column + 25])
    mark = "^".rjust(column - start + 1)
    return InputError(error.cause, suggestion=error.suggestion, advice=error.advice, excerpt=f"  {shown}\n  {mark}")


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._words = [(found[0].casefold(), found.start()) for found in _WORD.finditer(text)]
        self._words.append(("", len(text)))
        self._at = 0

    def _peek(self) -> str:
        return self._words[self._at][0]

    def _take(self) -> str:
        self._at += 1
        return self._words[self._at - 1][0]

    def _skip(self, word: str) -> bool:
        return self._peek() == word and bool(self._take())

    def _fail(self, error: InputError) -> InputError:
        return _pointing(self._text, self._words[self._at][1], error)

    def _expected(self, what: str) -> InputError:
        return self._fail(InputError(f"expected {what}, not {quote(self._peek()) if self._peek() else 'the end'}"))

    def entries(self) -> tuple[Entry, ...]:
        entries = [self._entry()]
        while self._skip(","):
            entries.append(self._entry())
        if self._peek():
            raise self._expected("',' or 'and'" if entries[-1].conditions else "',' or 'if'")
        return tuple(entries)

    def _entry(self) -> Entry:
        if not self._peek()[:1].isalnum() or self._peek() in KEYWORDS:
            raise self._expected("an action")
        column, action = self._words[self._at][1], key(self._take())
        conditions = []
        if self._skip("if"):
            conditions.append(self._condition())
            while self._skip("and"):
                conditions.append(self._condition())
        return Entry(action, tuple(conditions), column)

    def _condition(self) -> Condition:
        negated = self._skip("not")
        subject = self._peek().replace("-", "_")
        if not subject[:1].isalpha():
            raise self._expected("a condition")
        if subject not in FLAGS + NUMBERS:
            raise self._fail(unknown("condition", subject, FLAGS + NUMBERS))
        if subject in NUMBERS and negated:
            raise self._fail(InputError("'not' cannot stand before a comparison; turn the comparison round"))
        self._take()
        if subject in FLAGS:
            return Condition(subject, "==", int(not negated))
        if self._peek() not in COMPARISONS:
            raise self._expected(f"one of {' '.join(COMPARISONS)}")
        comparison = self._take()
        if not re.fullmatch(r"[0-9]{1,6}", self._peek()):
            raise self._expected("a whole number from 0 to 999999")
        return Condition(subject, comparison, int(self._take()))


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[Entry, ...] | None:
    """A plan's entries, or None for `best`."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"a plan has at most {MOST_CHARACTERS:,} characters")
    if key(text) == BEST:
        return None
    entries = _Parser(STOCK_PLANS.get(key(text), text)).entries()
    if len(entries) > MOST_ENTRIES:
        raise InputError(f"a plan has at most {MOST_ENTRIES} entries, not {len(entries)}")
    for entry in entries:
        if entry.action in (BEST, *STOCK_PLANS):
            raise _pointing(text, entry.column, InputError(f"the plan {quote(entry.action)} must stand alone"))
    return entries


def resolve(text: str, actions: Collection[str]) -> tuple[Entry, ...] | None:
    """The entries as they are played: `escape` and `stand` come first unless the plan names them."""
    entries = parse(text)
    if entries is None:
        return None
    for entry in entries:
        if entry.action not in actions:
            alone = (BEST, *STOCK_PLANS) if len(entries) == 1 else ()
            raise _pointing(text, entry.column, unknown("action", entry.action, [*actions, *alone]))
    named = {entry.action for entry in entries}
    return (*(Entry(action, column=-1) for action in ("escape", "stand") if action not in named), *entries)


def written(entries: Collection[Entry]) -> str:
    return ", ".join(str(entry) for entry in entries if entry.is_written)


class PlanKind(Kind):
    separator = ";"
    glossary = {  # noqa: RUF012 - as in the base class.
        "kick, punch": "a list, of which he takes the first action that he can",
        "ACTION if …": "only under this condition; and joins several, and not turns one round",
        "held, foe_held": "when he, or his foe, is in a hold",
        "foe_prone": "when his foe is on the floor",
        "foe_winded": "when his foe is winded",
        "ap, hp, foe_hp": "his AP left, or either's hit points, as in hp < 10",
        **{name: f"short for {plan}" for name, plan in STOCK_PLANS.items()},
        BEST: "whatever gives him the best chance to win",
    }

    def parse(self, raw: object) -> str | None:
        if raw is None or key(str(raw)) == "none":
            return None
        if not isinstance(raw, str):
            raise InputError(f"must be a plan such as 'kick, punch', not {quote(raw)}")
        entries = parse(raw)
        return key(raw) if entries is None or key(raw) in STOCK_PLANS else written(entries)

    def describe(self) -> str:
        return f"a priority list, or {', '.join((*STOCK_PLANS, BEST))}"
