"""When a trait counts: conditions such as `not first and foe_has flail`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from analyzer.dice.arrays import Truth
from analyzer.errors import InputError, quote, unknown
from analyzer.mechanics.parts import ALWAYS
from analyzer.mechanics.protocol import BUSHWHACK, CHARGE, OUTNUMBER
from analyzer.mechanics.shopping import Among
from analyzer.model.fields import Kind, key

MOST_CONDITIONS = 20
ONLY_IN = {CHARGE: ("charging", "charged"), OUTNUMBER: ("outnumbering", "outnumbered")}
"""By situation, the conditions that hold in no other."""
_IN_WORDS = {
    "first": ("in the first round", "after the first round"),
    "charging": ("when he charges", "unless he charges"),
    "charged": ("when he is charged", "unless he is charged"),
    "wounded": ("once he is wounded", "until he is wounded"),
    "foe_wounded": ("against a wounded foe", "against an unhurt foe"),
    "won_last": ("if he won the last exchange", "unless he won the last exchange"),
    "outnumbering": ("when he gangs up", "unless he gangs up"),
    "outnumbered": ("when he is outnumbered", "unless he is outnumbered"),
    "critical": ("on a critical", "except on a critical"),
    "foe_has": ("against a foe with {}", "except against a foe with {}"),
}
"""Each condition, and its opposite."""


class View(NamedTuple):
    """What a trait's conditions can see, from the side of the one who has it."""

    first: bool
    charging: bool
    charged: bool
    wounded: bool
    foe_wounded: bool
    won_last: bool
    outnumbering: bool
    outnumbered: bool
    critical: bool
    foe_has: Callable[[str], Truth]


class Condition(NamedTuple):
    subject: str
    wanted: bool
    name: str = ""
    """The weapon or trait of `foe_has`."""

    def holds(self, view: View) -> Truth:
        seen: Truth = view.foe_has(self.name) if self.name else getattr(view, self.subject)
        return seen == self.wanted

    @property
    def in_words(self) -> str:
        return _IN_WORDS[self.subject][not self.wanted].format(self.name)

    def __str__(self) -> str:
        told = f"{self.subject} {self.name}".strip()
        return told if self.wanted else f"not {told}"


When = tuple[Condition, ...]
"""All must hold."""


def holds(when: When, view: View) -> Truth:
    """Return whether all the conditions hold. It is an array if that depends on what each of many foes has."""
    result: Truth = True
    for condition in when:
        result = result & condition.holds(view)
    return result


def _fits_a_side(when: When, situation: str) -> bool:
    """Return whether A or B of a duel in this situation can meet the conditions on charging and outnumbering."""
    roles: list[str | None] = [*ONLY_IN.get(situation, ())]
    is_during_the_charge = situation == CHARGE and Condition("first", wanted=True) in when
    if situation != OUTNUMBER and not is_during_the_charge:
        roles.append(None)
    asked = [condition for condition in when if any(condition.subject in facts for facts in ONLY_IN.values())]
    return any(all((condition.subject == role) == condition.wanted for condition in asked) for role in roles)


def _exchanges_before(when: When, needed: set[str]) -> int:
    """Return the fewest exchanges that must be fought before the conditions can hold."""
    has_lost_one = "wounded" in needed
    has_won_one = "foe_wounded" in needed or "won_last" in needed
    if has_won_one and Condition("won_last", wanted=False) in when:
        return 2
    return max(has_lost_one + has_won_one, int(Condition("first", wanted=False) in when))


def can_hold(when: When, situation: str, among: Among, max_rounds: int | None) -> bool:
    """Return whether some exchange of a duel in this situation meets all these conditions."""
    contradicts_itself = any(condition._replace(wanted=not condition.wanted) in when for condition in when)
    if contradicts_itself or not _fits_a_side(when, situation):
        return False
    needed = {condition.subject for condition in when if condition.wanted}
    if among.most_wounds == 1 and not needed.isdisjoint(("wounded", "foe_wounded")):
        return False
    most_exchanges = max_rounds
    if not needed.isdisjoint(("first", *ONLY_IN[CHARGE])):
        most_exchanges = 2 if situation == BUSHWHACK else 1
    if most_exchanges is not None and _exchanges_before(when, needed) >= most_exchanges:
        return False
    about_kit = [condition for condition in when if condition.name]
    return any(all((condition.name in foe) == condition.wanted for condition in about_kit) for foe in among.foes)


def _condition(text: str) -> Condition:
    words = text.split()
    wanted = words[:1] != ["not"]
    if not wanted:
        del words[0]
    if not words:
        raise InputError("a condition is missing beside an 'and' or after a 'not'")
    subject, rest = words[0].replace("-", "_"), " ".join(words[1:])
    if "_".join(words) in View._fields:  # Typed with a space, as in "won last".
        subject, rest = "_".join(words), ""
    if subject not in View._fields:
        raise unknown("condition", subject, View._fields)
    if subject == "foe_has" and not rest:
        raise InputError("foe_has needs a weapon or a trait, as in 'foe_has flail'")
    if subject != "foe_has" and rest:
        raise InputError(f"expected 'and' after {quote(subject)}, not {quote(rest)}; for 'or', use two traits")
    return Condition(subject, wanted, key(rest))


@lru_cache(maxsize=1024)
def parse(text: str) -> When:
    text = " ".join(text.casefold().split())
    if text in ("", ALWAYS):
        return ()
    parts = re.split(r"(?<!\S)and(?!\S)", text)
    if len(parts) > MOST_CONDITIONS:
        raise InputError(f"a trait has at most {MOST_CONDITIONS} conditions, not {len(parts)}")
    return tuple(map(_condition, parts))


class WhenKind(Kind):
    def __init__(self) -> None:
        each = (Condition(subject, True, "NAME" if subject == "foe_has" else "") for subject in View._fields)
        self.glossary = {
            ALWAYS: "in every exchange",
            **{str(condition): condition.in_words for condition in each},
            "not": "before a condition, its opposite",
            "and": "between conditions that must all hold",
        }

    def parse(self, raw: object) -> str:
        if raw is None:
            return ALWAYS
        if not isinstance(raw, str):
            raise InputError(f"must be conditions such as 'wounded and not first', not {quote(raw)}")
        return " and ".join(map(str, parse(raw))) or ALWAYS

    def describe(self) -> str:
        return f"{ALWAYS}, or any of {', '.join(View._fields)} NAME, joined by and, each with an optional not"
