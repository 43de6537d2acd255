"""When a trait counts: conditions such as `not first and foe_has flail`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from analyzer.errors import InputError, quote, unknown
from analyzer.mechanics.protocol import BUSHWHACK, CHARGE, OUTNUMBER, Among
from analyzer.model.fields import Kind, key

ALWAYS = "always"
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
    foe_has: Callable[[str], Any]


class Condition(NamedTuple):
    subject: str
    wanted: bool
    name: str = ""
    """The weapon or trait of `foe_has`."""

    def holds(self, view: View) -> Any:
        seen = view.foe_has(self.name) if self.name else getattr(view, self.subject)
        return seen == self.wanted

    @property
    def in_words(self) -> str:
        return _IN_WORDS[self.subject][not self.wanted].format(self.name)

    def __str__(self) -> str:
        told = f"{self.subject} {self.name}".strip()
        return told if self.wanted else f"not {told}"


When = tuple[Condition, ...]
"""All must hold."""


def holds(when: When, view: View) -> Any:
    """True or false; or an array of them, where it depends on what each of many foes has."""
    result = True
    for condition in when:
        result = result & condition.holds(view)
    return result


def _fits_a_side(when: When, situation: str) -> bool:
    """Whether A or B of a duel in this situation can meet the conditions on charging and outnumbering."""
    asked = {one.subject: one.wanted for one in when if any(one.subject in facts for facts in ONLY_IN.values())}
    sides = [{fact} for fact in ONLY_IN.get(situation, ())]
    sides += (
        [set()] if situation != OUTNUMBER and not (situation == CHARGE and Condition("first", True) in when) else []
    )
    return any(all((subject in facts) == wanted for subject, wanted in asked.items()) for facts in sides)


def can_hold(when: When, situation: str, among: Among, max_rounds: int | None) -> bool:
    """Whether some exchange of a duel in this situation meets all these conditions."""
    if any(condition._replace(wanted=not condition.wanted) in when for condition in when):
        return False
    needed = {condition.subject for condition in when if condition.wanted}
    needed |= {"first"} if needed.intersection(ONLY_IN[CHARGE]) else set()
    if not _fits_a_side(when, situation) or (needed & {"wounded", "foe_wounded"} and among.most_wounds == 1):
        return False

    lost_one, won_one = "wounded" in needed, bool(needed & {"foe_wounded", "won_last"})
    exchanges_before = int(lost_one) + int(won_one)
    if Condition("first", wanted=False) in when:
        exchanges_before = max(exchanges_before, 1)
    if Condition("won_last", wanted=False) in when and won_one:
        exchanges_before = 2
    last_round = 1 + (situation == BUSHWHACK) if "first" in needed else max_rounds
    if last_round is not None and exchanges_before >= last_round:
        return False

    asked = [condition for condition in when if condition.name]
    return any(all((condition.name in foe) == condition.wanted for condition in asked) for foe in among.foes)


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
        each = (Condition(subject, True, "NAME" * (subject == "foe_has")) for subject in View._fields)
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
