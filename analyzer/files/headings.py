"""What a table's headings mean, and which kind of table they make."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from analyzer.errors import quote

FIGHTERS, BRAWLERS, WEAPONS = "fighters", "brawlers", "weapons"
OFF_HAND, STRENGTH = "off_hand", "strength"

_NAME = "name, names, character, character name, model, model name, unit, ganger, warrior, fighter, fighter name"
_POINTS = "points, point, pts, pt, cost, price, points cost, point cost, points value, credits, creds"
_MODIFIER = "modifier, mod, strength modifier, strength mod, str mod, str modifier, s mod, strength bonus"
_SPELLINGS = {
    FIGHTERS: {
        "name": f"{_NAME}, fighters, duellist, duelist",
        "fightin": "fightin, fighting, fight, f, fightin dice, attack dice",
        "body": "body, b, bod",
        "wounds": "wounds, wound, w, wnd, wnds",
        "weapons": "weapons, weapon, weapon 1, main weapon, main hand, primary, primary weapon, first weapon, wpn",
        OFF_HAND: "off hand, off hand weapon, weapon 2, second weapon, 2nd weapon, secondary, secondary weapon",
        "reach": "reach, r",
        "modifier": _MODIFIER,
        "two_weapons": "two weapons, 2 weapons, dual wield, dual wielding",
        "points": _POINTS,
    },
    BRAWLERS: {
        "name": f"{_NAME}, brawler, brawlers, brawler name",
        STRENGTH: "strength, str, st",
        "perception": "perception, per, pe",
        "endurance": "endurance, end, en",
        "agility": "agility, agi, agl, ag",
        "luck": "luck, lck, lk",
        "unarmed": "unarmed, unarmed skill",
        "melee": "melee, melee skill, melee weapons",
        "athletics": "athletics",
        "body_control": "body control",
        "ap": "ap, action points",
        "hp": "hp, hit points, health",
        "armour": "armour, armor",
        "boots": "boots",
        "male": "male",
        "holding": "holding",
        "plan": "plan, tactics",
        "banned": "banned, banned actions",
        "points": _POINTS,
    },
    WEAPONS: {
        "name": "name, names, weapon, weapons, weapon name, item",
        "reach": "reach, r",
        "modifier": _MODIFIER,
        STRENGTH: "strength, str, s",
    },
}
_INITIALS = {"s": STRENGTH, "p": "perception", "e": "endurance", "a": "agility", "l": "luck"}


@lru_cache(maxsize=4096)
def _words(heading: str) -> tuple[str, ...]:
    """Without case, accents, punctuation, or a remark in brackets."""
    text = unicodedata.normalize("NFKD", heading[:200].casefold())
    text = re.sub(r"(?<=\w)\s*[(\[][^0-9)\]]*[)\]]|[\u0300-\u036f\u02bc]", "", text)
    return tuple(re.findall(r"[^\W_]+", text))


def _plain(heading: str) -> str:
    return "".join(_words(heading))


_FIELDS = {
    kind: {_plain(spelling): field for field, spellings in fields.items() for spelling in spellings.split(", ")}
    for kind, fields in _SPELLINGS.items()
}
_KNOWN = {spelling for fields in _FIELDS.values() for spelling in fields}
_NAMING = {spelling for fields in _FIELDS.values() for spelling, field in fields.items() if field == "name"}


@lru_cache(maxsize=4096)
def _misspelt(plain: str, kind: str) -> str | None:
    """The field of which this is a slip: about one letter wrong, missing, added or swapped."""

    def likeness(known: str) -> float:
        return (
            0.9
            if sorted(known) == sorted(plain) and known[0] == plain[0]
            else SequenceMatcher(None, plain, known).ratio()
        )

    spellings = [known for known in _FIELDS[kind] if len(known) > 3 and abs(len(known) - len(plain)) < 3]
    best = max(spellings, key=likeness, default=None)
    return _FIELDS[kind][best] if best and likeness(best) >= (0.75 if len(best) == 4 else 0.79) else None


def known_in(cells: Iterable[str]) -> int:
    return len({_plain(cell) for cell in cells if cell} & _KNOWN)


def is_header(cells: list[str], *, first: bool) -> bool:
    """Once a table has begun, only a row that could hardly be data starts another."""
    texts = [cell for cell in cells if cell]
    if not first and any(text[0].isdigit() for text in texts if _plain(text) not in _KNOWN):
        return False
    known = known_in(texts)
    named = any(_plain(text) in _NAMING for text in texts)
    if not first:
        return named and known >= 2 and 2 * known > len(texts)
    if known >= 3 or known == 0 or any(text[0].isdigit() or text.endswith(":") for text in texts):
        return known >= 3 or known == len(texts) == 2
    return known == 2 or any(_misspelt(_plain(t), kind) for t in texts if _plain(t) not in _KNOWN for kind in _FIELDS)


class Layout(NamedTuple):
    kind: str
    fields: dict[int, str]
    """By column, from 0."""
    ignored: list[str]
    faults: list[tuple[int | None, str]]
    """Each with its column, if it has one."""


def _kind(cells: list[str]) -> str | None:
    plain = [_plain(cell) for cell in cells if cell]
    found = {
        kind: {fields.get(text) or (None if text in _KNOWN else _misspelt(text, kind)) for text in plain}
        for kind, fields in _FIELDS.items()
    }
    duel = len(found[FIGHTERS] & {"fightin", "body", "wounds", OFF_HAND, "two_weapons"})
    duel += {"name", "weapons"} <= found[FIGHTERS]
    brawl = len(found[BRAWLERS] - {None, "name", "points", STRENGTH}) + 4 * (set(_INITIALS) <= set(plain) and not duel)
    if duel or (brawl and "reach" not in found[WEAPONS]):
        return None if duel == brawl else FIGHTERS if duel > brawl else BRAWLERS
    people = any(_FIELDS[FIGHTERS].get(text) == "name" and text not in _FIELDS[WEAPONS] for text in plain)
    if STRENGTH in found[BRAWLERS] and not found[FIGHTERS] & {"weapons", "reach", "modifier"}:
        return BRAWLERS
    if found[WEAPONS] & {"reach", "modifier", STRENGTH} and not people:
        return WEAPONS
    return BRAWLERS if any(text.startswith("brawler") for text in plain) else FIGHTERS


def layout(cells: list[str]) -> Layout:
    kind = _kind(cells)
    if kind is None:
        return Layout(FIGHTERS, {}, [], [(None, "these headings are half a duellist's and half a brawler's")])
    spellings = _FIELDS[kind] | (_INITIALS if kind == BRAWLERS else {})
    result = Layout(kind, {}, [], [])
    # A plain "Name" is the name, whatever else could be.
    for column, cell in sorted(enumerate(cells), key=lambda item: _plain(item[1]) != "name"):
        field = spellings.get(_plain(cell))
        taken = {used: place for place, used in result.fields.items()}
        if field == "weapons" and field in taken:
            field = OFF_HAND
        if field == "name" and field in taken and _plain(cell) != "name" == _plain(cells[taken[field]]):
            result.ignored.append(cell)
        elif field in taken or {field, *taken} >= {STRENGTH, "modifier"}:
            twin = taken.get(field or "", taken.get(STRENGTH, taken.get("modifier", 0)))
            if field:
                result.faults.append((column, f"{quote(cell)} says the same as {quote(cells[twin])}; keep one"))
        elif field:
            result.fields[column] = field
    for column, cell in enumerate(cells):
        if cell and _plain(cell) not in spellings:
            _judge_unknown(result, column, cell)
    if "name" not in result.fields.values() and not result.faults:
        result.faults.append((None, "no column is headed 'name'"))
    return result


def _judge_unknown(result: Layout, column: int, cell: str) -> None:
    missing = set(_SPELLINGS[result.kind]) - set(result.fields.values())
    slip = None if _plain(cell) in _KNOWN else _misspelt(_plain(cell), result.kind)
    if slip and slip not in missing and len(_plain(cell)) < 6:
        slip = None  # "Game" beside "Name" is a word of its own.
    if not slip and _plain(cell) not in _KNOWN:
        inside = (_FIELDS[result.kind].get(word) for word in _words(cell) if len(word) > 3)
        slip = next((field for field in inside if field in missing), None)
    if slip:
        cause = f"unknown heading {quote(cell)}; did you mean {quote(slip)}? If not, give it a less similar name"
        result.faults.append((column, cause))
    else:
        result.ignored.append(cell)
