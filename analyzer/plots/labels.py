"""Players' words for paths and columns, and the small print under a figure."""

from collections.abc import Mapping

import pandas as pd

from analyzer import words
from analyzer.errors import InputError
from analyzer.games import STOCK_GAMES
from analyzer.games.protocol import Game
from analyzer.model.columns import BOTH_FALL, VERDICT, Column
from analyzer.settings import paths
from analyzer.settings.catalogue import changes_in_brief
from analyzer.wording.formats import ASSUMES, CHANCE, FORMATS, LABELS


def _stock_columns(frame: pd.DataFrame) -> Mapping[str, Column]:
    """Return the columns of the shipped game that the frame has most of. A frame from a file has no `attrs` to say."""

    def share_in_frame(game: Game) -> float:
        return sum(column.name in frame for column in game.columns) / len(game.columns)

    return {column.name: column for column in max(STOCK_GAMES.values(), key=share_in_frame).columns}


def label(frame: pd.DataFrame, name: str) -> str:
    """Return the players' words for a varied path, a column, or a value that stands for something."""
    if told := frame.attrs.get(LABELS, {}).get(name):
        return str(told)
    if column := _stock_columns(frame).get(name):
        # A title says what the column spans. That differs by game, so it takes enough columns to be sure of the game.
        spans = {one.span for game in STOCK_GAMES.values() for one in game.columns if one.name == name}
        game_is_known = sum(one in frame for one in _stock_columns(frame)) > len(VERDICT) + 4
        return column.title if game_is_known or len(spans) == 1 else column.label
    try:
        return paths.anywhere(name, STOCK_GAMES).label
    except InputError:
        return name


def is_chance(frame: pd.DataFrame, name: str) -> bool:
    if kind := frame.attrs.get(FORMATS, {}).get(name):
        return bool(kind == CHANCE)
    return any(column.name == name for game in STOCK_GAMES.values() for column in (*game.chance_columns, BOTH_FALL))


def level(value: object) -> object:
    """Return a value of a varied path, as an axis shows it."""
    return ("yes" if value else "no") if isinstance(value, bool) else value


def _only(frame: pd.DataFrame, name: str) -> str:
    """Return the value that a column has in every row, or nothing if it has none or several."""
    values = frame[name].dropna().unique() if name in frame else []
    return str(values[0]) if len(values) == 1 else ""


def fighters(frame: pd.DataFrame) -> str:
    a, b = _only(frame, "a"), _only(frame, "b")
    return f"A: {a} against B: {b}" if a and b else ""


def changed(settings: str) -> str:
    return f"Changed: {changes_in_brief(settings)}." if settings else "The rules as written, and any house rulings."


def method(frame: pd.DataFrame) -> str:
    """Say how a frame's odds were found, as far as it still has the columns to tell."""
    if _only(frame, "method") == "exact":
        return "Exact odds."
    if not {"method", "trials", "seed"} <= set(frame) or not (frame["method"] == "simulation").any():
        return ""
    fewest, most = int(frame["trials"].min()), int(frame["trials"].max())
    trials = words.count(most, "trial")
    if fewest < most:
        trials = f"{fewest:,} to {trials}"
    told = f"Simulated: {trials} a cell, seed {_only(frame, 'seed')}."
    if solved := int((frame["method"] != "simulation").sum()):
        told += f" {words.count(solved, 'cell')}: exact."
    return told


def footnote(frame: pd.DataFrame) -> str:
    """Return the method, what it assumes, and the changed settings if all the rows have the same."""
    sentences = [method(frame), frame.attrs.get(ASSUMES, "")]
    if "changed" in frame and frame["changed"].fillna("").nunique() <= 1:
        sentences.append(changed(_only(frame, "changed")))
    return " ".join(filter(None, sentences))
