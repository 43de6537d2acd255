"""When a trait counts: conditions such as `not first and foe_has flail`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from analyzer.errors import InputError, quote, unknown
from analyzer.model.fields import Kind, key

ALWAYS = "always"
MOST_CONDITIONS = 20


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
    def parse(self, raw: object) -> str:
        if raw is None:
            return ALWAYS
        if not isinstance(raw, str):
            raise InputError(f"must be conditions such as 'wounded and not first', not {quote(raw)}")
        return " and ".join(map(str, parse(raw))) or ALWAYS

    def describe(self) -> str:
        return f"{ALWAYS}, or any of {', '.join(View._fields)} NAME, joined by and, each with an optional not"
