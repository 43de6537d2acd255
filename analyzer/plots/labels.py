"""Players' words for paths and columns, and the small print under a figure."""

from collections.abc import Mapping

import pandas as pd

from analyzer import words
from analyzer.errors import InputError
from analyzer.games import STOCK_GAMES
from analyzer.model.columns import BOTH_FALL, VERDICT, Column
from analyzer.settings import paths
from analyzer.settings.catalogue import changes_in_brief
from analyzer.wording.formats import CHANCE, FORMATS, LABELS


def _stock_columns(frame: pd.DataFrame) -> Mapping[str, Column]:
    """Of a frame that has lost its `attrs`, as one read from a file has: those of the game that it has most of."""
    game = max(
        STOCK_GAMES.values(), key=lambda game: sum(one.name in frame for one in game.columns) / len(game.columns)
    )
    return {column.name: column for column in game.columns}


def label(frame: pd.DataFrame, name: str) -> str:
    """For a varied path, a column, or a value that stands for something."""
    if told := frame.attrs.get(LABELS, {}).get(name):
        return str(told)
    if column := _stock_columns(frame).get(name):
        spans = {one.span for game in STOCK_GAMES.values() for one in game.columns if one.name == name}
        whole = sum(one in frame for one in _stock_columns(frame)) > len(VERDICT) + 4
        return column.title if whole or len(spans) == 1 else column.label
    try:
        return paths.anywhere(name, STOCK_GAMES).label
    except InputError:
        return name


def is_chance(frame: pd.DataFrame, name: str) -> bool:
    if kind := frame.attrs.get(FORMATS, {}).get(name):
        return bool(kind == CHANCE)
    return any(column.name == name for game in STOCK_GAMES.values() for column in (*game.chance_columns, BOTH_FALL))


def level(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value


def _only(frame: pd.DataFrame, name: str) -> str:
    values = frame[name].dropna().unique() if name in frame else []
    return str(values[0]) if len(values) == 1 else ""


def fighters(frame: pd.DataFrame) -> str:
    a, b = _only(frame, "a"), _only(frame, "b")
    return f"A: {a} against B: {b}" if a and b else ""


def changed(settings: str) -> str:
    return f"Changed: {changes_in_brief(settings)}." if settings else "The rules as written, and any house rulings."


def method(frame: pd.DataFrame) -> str:
    if {"method", "trials", "seed"} <= set(frame) and (simulated := frame["method"] == "simulation").any():
        fewest, most = int(frame["trials"].min()), int(frame["trials"].max())
        trials = words.count(most, "trial")
        if fewest < most:
            trials = f"{fewest:,} to {trials}"
        solved = "" if simulated.all() else f" {words.count(int((~simulated).sum()), 'cell')}: exact."
        return f"Simulated: {trials} a cell, seed {_only(frame, 'seed')}.{solved}"
    return "Exact odds." if _only(frame, "method") == "exact" else ""


def footnote(frame: pd.DataFrame) -> str:
    mixed = "changed" not in frame or frame["changed"].fillna("").nunique() > 1
    return f"{method(frame)} {'' if mixed else changed(_only(frame, 'changed'))}".strip()
