"""Reading a designer's own mechanic from a config: `[stats]`, `[rules]`, `[shared]` and `[[steps]]`."""

import keyword
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from analyzer.errors import InputError, at, quote, unknown
from analyzer.files.faults import Faults
from analyzer.mechanics.stat_kinds import ADDS, KIT
from analyzer.mechanics.stats import Stat
from analyzer.mechanics.steps.checks import FACTS, FIRST, MOST_STEPS, WOUNDS
from analyzer.mechanics.steps.mechanic import Steps
from analyzer.mechanics.steps.model import RULES, SECTIONS, SHARED, STATS, STEPS, Design, StepText, kind_of
from analyzer.mechanics.steps.syntax import DICE, FOE, ME, Mistake, spelt
from analyzer.model.fields import Kind, Text, key, settings_of
from analyzer.model.ranges import span

MOST_NAMES = 100
"""In each of the three tables."""
_STAT_KEYS = ("default", "range", "label", "short", "kit")
_OUR_KEYS = (
    *("name", "points", "hands", "weapons", "traits", "when", "fields", "average", "gang", "count", "members", "nerve"),
    *("start", "max_rounds", "format", "roster", "encoding", "claims", "fighters", "gangs", "prices", "armoury"),
    *("base", "budgets", "most_weapons", "most_traits", *SECTIONS),
    *("a", "b", "rounds", "undecided", "both_fall", "method", "trials", "seed", "changed", "config", "worth", "item"),
)
"""Fields of a fighter, keys of a config, and columns of a grid. A stat is each of these too."""
_TAKEN = {STATS: (*FACTS, FIRST, *_OUR_KEYS), RULES: (ME, FOE, FIRST, "true", "false", "fields")}

Locate = Callable[..., str]
"""From the keys that lead to a value, to its file and line."""


def _name(typed: str, section: str, earlier: Mapping[str, object]) -> str:
    name = spelt(typed)
    if not name.isidentifier() or name.startswith("_") or len(name) > 40:
        usable = re.sub(r"\W+", "_", name).strip("_0123456789")[:40] or "skill"
        raise InputError(f"a name has up to 40 letters, digits and underscores, and starts with a letter: {usable}")
    is_word = section != STATS and (keyword.iskeyword(name) or DICE.fullmatch(name))
    if is_word or name in _TAKEN.get(section, _TAKEN[RULES]):
        shorter = f', and keep this one with short = "{typed}"' if section == STATS and len(name) == 1 else ""
        raise InputError(f"{quote(name)} has a meaning of its own here; give it another name{shorter}")
    if name in earlier:
        raise InputError("is declared twice")
    return name


def _stat(name: str, raw: object, earlier: Mapping[str, Stat]) -> Stat:
    given: dict[str, Any] = {"default": raw}
    if isinstance(raw, dict):
        given = {word.lower(): value for word, value in raw.items()}
    for word in (word for word in given if word not in _STAT_KEYS):
        raise unknown("key", word, _STAT_KEYS)
    if "default" not in given and name != WOUNDS:
        raise InputError("needs a default, as in { default = 3 }")
    default = given.get("default", 1)
    with at("kit"):
        kit = KIT.parse(given.get("kit", ADDS))
    kind: Kind = Stat(name, default, kit=kit).kind
    with at("range"):
        values = span(given["range"], kind) if "range" in given else None
    label, short = (" ".join(Text().parse(given.get(word, "")).split()) for word in ("label", "short"))
    if short and not re.fullmatch(r"[^\W\d_]{1,10}", short):
        raise InputError(f"short must be a few letters, such as WS, not {quote(short)}")
    stat = Stat(name, kind.parse(default), values, label, short, kit)
    for other in earlier.values():
        for word in filter(
            None, {name, spelt(short), spelt(label)} & {other.name, spelt(other.short), spelt(other.label)}
        ):
            raise InputError(f"{quote(word)} already stands for {other.name}")
    return stat


def _declared(
    section: str, table: object, locate: Locate, faults: Faults, taken: Mapping[str, object]
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if not isinstance(table, dict) or len(table) > MOST_NAMES:
        faults.add(locate(section), f"[{section}] must be a section of at most {MOST_NAMES} lines such as skill = 3")
        return found
    for typed, raw in table.items():
        with faults.at(f"{locate(section, typed)}: {section}.{typed}"):
            name = _name(typed, section, {**taken, **found})
            if section == SHARED and isinstance(raw, dict):
                raise InputError("must be a number or a flag; a chart belongs under [rules]")
            found[name] = _stat(name, raw, found) if section == STATS else kind_of(raw).parse(raw)
    return found


def _steps(tables: object, locate: Locate, faults: Faults) -> Iterator[tuple[str, str, str, str, str]]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{locate(STEPS)}: write each step under [[steps]], with two pairs of brackets")
    if not 1 <= len(tables) <= MOST_STEPS:
        raise InputError(f"{locate(STEPS)}: a game has from 1 to {MOST_STEPS} steps, not {len(tables):,}")
    known, titles = ("name", *settings_of(StepText)), set()
    for number, table in enumerate(tables, start=1):
        with faults.at(f"{locate(STEPS, str(number))}: step {number}"):
            given = {word.lower(): value for word, value in table.items()}
            for word in (word for word in given if word not in known):
                raise unknown("key", word, known)
            title = " ".join(Text().parse(given.pop("name", "")).split()) or f"Step {number}"
            if key(title) in titles:
                raise InputError(f"an earlier step is also called {quote(title)}")
            titles.add(key(title))
            step = StepText(**given)
            yield title, step.do, step.order, step.ties, step.against


def read_mechanic(document: dict[str, Any], locate: Locate, faults: Faults) -> Steps | None:
    """It takes its sections out of the document. Any fault in them is raised at once, as all the rest needs them."""
    sections = {name.lower(): document.pop(name) for name in list(document) if name.lower() in SECTIONS}
    if not sections:
        return None
    if STEPS not in sections:
        first = next(iter(sections))
        cause = (
            f"[{first}] is for a mechanic of your own, so it needs [[steps]]; the shipped duel's rules go under [duel]"
        )
        raise InputError(f"{locate(first)}: {cause}")
    stats = _declared(STATS, sections.get(STATS, {}), locate, faults, {})
    rules = _declared(RULES, sections.get(RULES, {}), locate, faults, {})
    shared = _declared(SHARED, sections.get(SHARED, {}), locate, faults, rules)
    steps = tuple(_steps(sections[STEPS], locate, faults))
    faults.refuse()
    try:
        return Steps(Design(tuple(stats.values()), tuple(rules.items()), tuple(shared.items()), steps))
    except Mistake as mistake:
        number = [title for title, *_ in steps].index(mistake.step) + 1
        raise InputError(f"{locate(STEPS, str(number), mistake.part, further=mistake.line)}: {mistake}") from None
