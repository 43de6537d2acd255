"""Keeping the library's errors and warnings for the page to show."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from analyzer.errors import InputError, OddsWarning
from analyzer.settings.phrasing import sentence_case


@contextmanager
def noted(problems: dict[str, InputError], key: str) -> Iterator[None]:
    """Keep an InputError under the key of the field that it is about."""
    try:
        yield
    except InputError as error:
        problems[key] = error


@contextmanager
def gathering(notes: list[str]) -> Iterator[None]:
    """Add the library's warnings to `notes`."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", OddsWarning)
        yield
    notes += [f"{sentence_case(str(one.message))}." for one in caught if one.category is OddsWarning]
