"""Reading a designer's own mechanic from a config: `[stats]`, `[rules]`, `[shared]`, `[dice]` and `[[steps]]`."""

import keyword
import re
from collections.abc import Collection, Mapping, Sequence

from analyzer.errors import InputError, Where, at, quote, unknown
from analyzer.files.faults import Faults
from analyzer.files.key_lines import KeyLines
from analyzer.files.toml_tables import tables_in
from analyzer.mechanics.stat_kinds import ADDS, KIT
from analyzer.mechanics.stats import Stat
from analyzer.mechanics.steps.mechanic import Steps
from analyzer.mechanics.steps.mistakes import Mistake
from analyzer.mechanics.steps.model import OWN_DICE, RULES, SECTIONS, SHARED, STATS, STEPS, Design, StepText, kind_of
from analyzer.mechanics.steps.names import DICE, FACTS, FIRST, FOE, ME, WOUNDS, spelt
from analyzer.mechanics.steps.own_dice import FacesKind, OwnFaces
from analyzer.mechanics.steps.script import MOST_STEPS, WrittenStep
from analyzer.model.charts import Chart
from analyzer.model.fields import Text, key, settings_of, with_fields
from analyzer.model.ranges import span

MOST_NAMES = 100
"""In each of the four tables."""
_STAT_KEYS = ("default", "range", "label", "short", "kit")
_OUR_KEYS = (
    *("name", "points", "hands", "weapons", "traits", "when", "fields", "average", "gang", "count", "members", "nerve"),
    *("start", "max_rounds", "format", "roster", "encoding", "claims", "fighters", "gangs", "prices", "armoury"),
    *("base", "budgets", "most_weapons", "most_traits", *SECTIONS),
    *("a", "b", "rounds", "undecided", "both_fall", "method", "trials", "seed", "changed", "config", "worth", "item"),
)
"""Fields of a fighter, keys of a config, and columns of a grid. A stat is each of these too."""
_LONGEST_NAME = 40
_TAKEN_BY_STATS = (*FACTS, FIRST, *_OUR_KEYS)
_TAKEN_IN_STEPS = (ME, FOE, FIRST, "true", "false", "fields")
"""What a rule, a shared value or a die may not be called, since a step writes it with no `me.` in front."""


def read_mechanic(sections: Mapping[str, object], lines: KeyLines, faults: Faults) -> Steps:
    """Return the mechanic of these sections. Their faults are raised at once, as the rest of a config needs them."""
    if STEPS not in sections:
        first = next(iter(sections))
        cause = f"[{first}] is for a mechanic of your own, so it needs [[steps]]"
        raise InputError(cause, where=lines.where(first), advice="the shipped duel's rules go under [duel]")
    stats = _stats(_entries(sections, STATS, lines, faults), lines, faults)
    rules = _plain_values(RULES, _entries(sections, RULES, lines, faults), (), lines, faults)
    shared = _plain_values(SHARED, _entries(sections, SHARED, lines, faults), rules, lines, faults)
    dice = _dice(_entries(sections, OWN_DICE, lines, faults), [*rules, *shared], lines, faults)
    steps = _steps(sections[STEPS], lines, faults)
    faults.refuse()

    shared_numbers = tuple((name, value) for name, value in shared.items() if not isinstance(value, Chart))
    try:
        return Steps(Design(tuple(stats), tuple(rules.items()), shared_numbers, tuple(steps), tuple(dice.items())))
    except Mistake as mistake:
        raise at_its_line(mistake, [step.title for step in steps], lines) from None


def at_its_line(error: InputError, titles: Sequence[str], lines: KeyLines) -> InputError:
    """Return an error inside one of the steps with these titles, placed at its line of the file.

    Any other error is returned as it is.
    """
    numbers = {f"{STEPS}.{key(title)}": number for number, title in enumerate(titles, start=1)}
    for place in error.places:
        step, _, part = place.path.rpartition(".")
        if step in numbers:
            return error.at(lines.within_text((STEPS, str(numbers[step]), part), place.line or 1))
    return error


def _entries(sections: Mapping[str, object], section: str, lines: KeyLines, faults: Faults) -> dict[str, object]:
    """Return the lines of `[stats]`, `[rules]`, `[shared]` or `[dice]`."""
    table = sections.get(section, {})
    if isinstance(table, dict) and len(table) <= MOST_NAMES:
        return table
    faults.add(lines.where(section), f"[{section}] must be a section of at most {MOST_NAMES} lines such as skill = 3")
    return {}


def _name(typed: str, section: str, earlier: Collection[str]) -> str:
    """Return the name that steps know a stat, a rule, a shared value or a die by."""
    name = spelt(typed)
    if not name.isidentifier() or name.startswith("_") or len(name) > _LONGEST_NAME:
        usable = re.sub(r"\W+", "_", name).strip("_0123456789")[:_LONGEST_NAME] or "skill"
        rule = f"a name has up to {_LONGEST_NAME} letters, digits and underscores, and starts with a letter"
        raise InputError(f"{rule}: {usable}")
    if section == STATS:
        is_taken = name in _TAKEN_BY_STATS
    else:
        is_taken = name in _TAKEN_IN_STEPS or keyword.iskeyword(name) or bool(DICE.fullmatch(name))
    if is_taken:
        advice = "give it another name"
        if section == STATS and len(name) == 1:
            advice += f', and keep this one with short = "{typed}"'
        raise InputError(f"{quote(name)} has a meaning of its own here", advice=advice)
    if name in earlier:
        raise InputError("is declared twice")
    return name


def _with_known_keys(table: Mapping[str, object], known: Collection[str]) -> dict[str, object]:
    """Return the table with its keys in small letters, and refuse any other key."""
    lowered = {name.lower(): value for name, value in table.items()}
    for name in lowered:
        if name not in known:
            raise unknown("key", name, known)
    return lowered


def _one_line(raw: object) -> str:
    return " ".join(Text().parse(raw).split())


# Stats, rules, shared values and dice


def _stats(entries: Mapping[str, object], lines: KeyLines, faults: Faults) -> list[Stat]:
    stats: list[Stat] = []
    for typed, raw in entries.items():
        with faults.at(lines.where(STATS, typed), Where(path=f"{STATS}.{typed}")):
            stat = _stat(_name(typed, STATS, [other.name for other in stats]), raw)
            for other in stats:
                if shared_words := _words_for(stat) & _words_for(other):
                    raise InputError(f"{quote(min(shared_words))} already stands for {other.name}")
            stats.append(stat)
    return stats


def _words_for(stat: Stat) -> set[str]:
    return {spelt(word) for word in (stat.name, stat.short, stat.label) if word}


def _stat(name: str, raw: object) -> Stat:
    """Return the stat of a bare default, or of a table such as `{ default = 3, short = "F" }`."""
    given = _with_known_keys(raw, _STAT_KEYS) if isinstance(raw, dict) else {"default": raw}
    if "default" not in given and name != WOUNDS:
        raise InputError("needs a default, as in { default = 3 }")
    with at("kit"):
        kit = KIT.parse(given.get("kit", ADDS))

    typed_default = given.get("default", 1)
    is_flag = isinstance(typed_default, bool)
    kind = Stat(name, False if is_flag else 0, kit=kit).kind
    default = kind.parse(typed_default)
    assert default is not None  # A stat's kind has no word for "no value".
    with at("range"):
        values = span(given["range"], kind) if "range" in given else None

    label, short = _one_line(given.get("label", "")), _one_line(given.get("short", ""))
    if short and not re.fullmatch(r"[^\W\d_]{1,10}", short):
        raise InputError(f"short must be a few letters, such as WS, not {quote(short)}")
    return Stat(name, default, values, label, short, kit)


def _plain_values(
    section: str, entries: Mapping[str, object], taken: Collection[str], lines: KeyLines, faults: Faults
) -> dict[str, int | Chart[int]]:
    """Return the rules or the shared values, by name. `taken` are the names that the other of the two has."""
    values: dict[str, int | Chart[int]] = {}
    for typed, raw in entries.items():
        with faults.at(lines.where(section, typed), Where(path=f"{section}.{typed}")):
            name = _name(typed, section, [*taken, *values])
            if section == SHARED and isinstance(raw, dict):
                raise InputError("must be a number or a flag", advice="a chart belongs under [rules]")
            if isinstance(raw, list):
                advice = "a die belongs under [dice], and a chart is written as { 1 = 5, 2 = 4 }"
                raise InputError("cannot be a list", advice=advice)
            value = kind_of(raw).parse(raw)
            assert isinstance(value, int | Chart)
            values[name] = value
    return values


def _dice(
    entries: Mapping[str, object], taken: Collection[str], lines: KeyLines, faults: Faults
) -> dict[str, OwnFaces]:
    """Return the designer's own dice, by name. `taken` are the names of the rules and the shared values."""
    dice: dict[str, OwnFaces] = {}
    for typed, raw in entries.items():
        with faults.at(lines.where(OWN_DICE, typed), Where(path=f"{OWN_DICE}.{typed}")):
            name = _name(typed, OWN_DICE, [*taken, *dice])
            dice[name] = FacesKind().parse(raw)
    return dice


# Steps


def _steps(array: object, lines: KeyLines, faults: Faults) -> list[WrittenStep]:
    with at(lines.where(STEPS)):
        tables = tables_in(array, "step")
        if not 1 <= len(tables) <= MOST_STEPS:
            raise InputError(f"a game has from 1 to {MOST_STEPS} steps, not {len(tables):,}")
    steps: list[WrittenStep] = []
    titles = set()
    for number, table in enumerate(tables, start=1):
        with faults.at(lines.where(STEPS, str(number)), f"step {number}"):
            given = _with_known_keys(table, ("name", *settings_of(StepText)))
            title = _one_line(given.pop("name", "")) or f"Step {number}"
            if key(title) in titles:
                raise InputError(f"an earlier step is also called {quote(title)}")
            titles.add(key(title))
            step = with_fields(StepText(), **given)
            steps.append(WrittenStep(title, step.do, step.order, step.ties, step.against, step.repeat))
    return steps
