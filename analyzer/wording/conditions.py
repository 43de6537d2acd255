"""The conditions of a fight, such as its start or its round limit, in players' words."""

from collections.abc import Mapping
from typing import overload

from analyzer import words
from analyzer.games import Games
from analyzer.questions.conditions import in_force
from analyzer.settings.phrasing import clause
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.verdict import Verdict


def settings_told(values: Mapping[str, object], games: Games) -> str:
    """Return some settings in players' words, each followed by its path for whoever would change it."""
    clauses = [f"{clause(path, value, games)} ({path}={value})" for path, value in values.items()]
    return words.listed(clauses, len(clauses))


def here(conditions: Mapping[str, object], games: Games) -> str:
    """Return a sentence that names these conditions, or nothing if there are none."""
    return f"Here {settings_told(conditions, games)}." if conditions else ""


@overload
def qualified(text: Verdict, *books: Rulebook) -> Verdict: ...


@overload
def qualified(text: str, *books: Rulebook) -> str: ...


def qualified(text: str, *books: Rulebook) -> str:
    """Return the text, and after it the conditions that hold in all these books."""
    first, *others = map(in_force, books)
    shared = {path: value for path, value in first.items() if all(other.get(path) == value for other in others)}
    return f"{text} {here(shared, books[0].config.games)}".rstrip()


def where(phrase: str, book: Rulebook) -> str:
    """Return a phrase such as "Ada against Bo", with a clause on the conditions if there are any."""
    holding = in_force(book)
    return f"{phrase}, where {settings_told(holding, book.config.games)}" if holding else phrase


def set_aside(book: Rulebook, used: Rulebook) -> str:
    """Return a sentence on the conditions of `book` that a question did without, or nothing if it kept them all."""
    kept = in_force(used)
    dropped = {path: value for path, value in in_force(book).items() if kept.get(path) != value}
    if not dropped:
        return ""
    return f"This question sets aside that in your game {settings_told(dropped, book.config.games)}."
