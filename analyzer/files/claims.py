"""Reading the `[[claims]]` of a config."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from analyzer.errors import InputError, quote, unknown
from analyzer.files.faults import Faults
from analyzer.files.key_lines import KeyLines
from analyzer.files.toml_tables import leaves, tables_in
from analyzer.games import DEFAULT_GAME, Games, game_named
from analyzer.model.fields import Choice, key
from analyzer.model.prices import MEASURES
from analyzer.model.warbands import CLAIMED_VALUES, SIZE, SIZES
from analyzer.questions import feel
from analyzer.questions.warband import claims as warband_claims
from analyzer.settings import paths, ranges
from analyzer.settings.config import Claim
from analyzer.settings.paths import Place
from analyzer.study.effort import column_named

_KEYS = ("name", "a", "b", "between", "column", "game", "set", "for_all", "armoury", "warband", "sizes", "feel")
_LARGEST_BOUND = 1e300


def read_claims(array: object, games: Games, lines: KeyLines, faults: Faults) -> list[Claim]:
    """Return the sound claims, and add the faults of the others to `faults`."""
    claims = []
    for number, table in enumerate(tables_in(array, "claim"), start=1):
        title, faults_before = f"claim {number}", len(faults)
        for name in dict.fromkeys([*table, *_needed_keys(table)]):
            with faults.at(lines.where("claims", str(number), name), title):
                _check_key(table, name)
        if len(faults) == faults_before:
            with faults.at(lines.where("claims", str(number)), title):
                claims.append(_claim(table, games))
    return claims


def _is_on_the_feel(table: Mapping[str, object]) -> bool:
    return "feel" in table or feel.only_feel_has(str(table.get("column")).strip().lower())


def _needed_keys(table: Mapping[str, object]) -> tuple[str, ...]:
    if key(str(table.get("warband"))) == SIZE:
        return "between", "sizes"
    return ("between",) if "armoury" in table or "warband" in table or _is_on_the_feel(table) else ("a", "b", "between")


def _check_key(table: Mapping[str, object], name: str) -> None:
    """Refuse one key of a claim if it has the wrong type, is missing, or should not be there."""
    value = table.get(name)
    if name not in _KEYS:
        raise unknown("key", name, _KEYS)
    if name == "between":
        _two_numbers(value)
    elif name == "sizes":
        if key(str(table.get("warband"))) != SIZE:
            raise InputError(f'sizes belongs only in a claim with warband = "{SIZE}"')
        if value is None:
            raise InputError("sizes is missing", advice='say which sizes must hold, as in sizes = "4..12"')
        SIZES.parse(value)
    elif value is None:
        raise InputError(f"{name} is missing", advice=f'name a fighter, as in {name} = "F3 sword"')
    elif "armoury" in table and name in ("a", "b", "column", "feel"):
        raise InputError(f"a claim on the armoury covers every item, so it takes no {name}")
    elif "warband" in table and name in ("a", "b", "column", "feel", "armoury"):
        raise InputError(f"a claim on warbands covers all that is for sale, so it takes no {name}")
    elif name == "column" and "feel" in table:
        raise InputError("feel names the column, so leave this out")
    elif name in ("set", "for_all"):
        if not isinstance(value, dict):
            raise InputError(f"{name} must be a table, as in {name} = {{ b.body = 4 }}")
    elif not isinstance(value, str):
        raise InputError(f"{name} must be text in quotation marks, not {quote(value)}")


def _two_numbers(value: object) -> tuple[float, float]:
    is_pair = isinstance(value, list) and len(value) == 2
    ends = value if isinstance(value, list) and is_pair else []
    numbers = [float(end) for end in ends if type(end) in (int, float) and abs(end) < _LARGEST_BOUND]
    if len(numbers) != 2:
        raise InputError("between must be two numbers, as in between = [0.20, 0.45]")
    return numbers[0], numbers[1]


def _bounds(value: object, *, of_a_chance: bool) -> tuple[float, float]:
    low, high = _two_numbers(value)
    if not 0 <= low <= high:
        raise InputError(f"between needs 0 or more, with the lower number first, not {value}")
    if of_a_chance and high > 1:
        raise InputError("between takes chances from 0 to 1", advice=f"for {high:g}%, write {high / 100:g}")
    return low, high


def _by_path(table: object, games: Games) -> dict[str, object]:
    return {".".join(keys): raw for keys, raw in leaves(table, games)} if isinstance(table, dict) else {}


def _check_paths(place_of: Callable[[str], Place], settings: Mapping[str, object], cases: Mapping[str, object]) -> None:
    for path, raw in settings.items():
        place_of(path).parse(raw)
    for path, raw in cases.items():
        ranges.values(place_of(path), raw)


def _claim_on_warbands(table: Mapping[str, object]) -> Claim:
    measure = key(str(table["warband"]))
    if measure not in CLAIMED_VALUES:
        raise unknown("warband value", table["warband"], CLAIMED_VALUES)
    sizes = str(SIZES.parse(table["sizes"])) if measure == SIZE else ""
    name = table.get("name") or (f"Warbands of {sizes} fighters" if sizes else f"Everything in warbands: {measure}")
    return Claim(str(name), "", "", _bounds(table["between"], of_a_chance=True), warband=measure, sizes=sizes)


def _claim(table: Mapping[str, object], games: Games) -> Claim:
    """Return the claim of a table whose keys have been checked one by one."""
    texts = {name: value for name, value in table.items() if isinstance(value, str)}
    game = game_named(texts.get("game", DEFAULT_GAME), games)
    settings, cases = _by_path(table.get("set"), games), _by_path(table.get("for_all"), games)
    if "warband" in texts:
        _check_paths(partial(warband_claims.place_of, games), settings, cases)
        return replace(_claim_on_warbands(table), set=settings, for_all=cases)
    _check_paths(partial(paths.locate, game), settings, cases)

    if "armoury" in texts:
        measure = key(texts["armoury"])
        if measure not in MEASURES:
            raise unknown("armoury value", texts["armoury"], MEASURES)
        name = texts.get("name") or f"Every item of the armoury: {measure}"
        between = _bounds(table["between"], of_a_chance=True)
        return Claim(name, "", "", between, game=game.name, set=settings, for_all=cases, armoury=measure)

    if _is_on_the_feel(table):
        column = Choice(*feel.COLUMNS).parse(texts.get("feel", texts.get("column")))
    else:
        column = column_named(game, texts.get("column", "a_victory"))
    a = texts.get("a", "average")
    b = texts.get("b", a)  # Only a claim on the feel may leave him out, and A then fights his like.
    name = texts.get("name") or f"{a} against {b}: {column}"
    between = _bounds(table["between"], of_a_chance=not feel.claimed_column(game, column).mean)
    return Claim(name, a, b, between, column, game.name, settings, cases)
