import warnings
from typing import NamedTuple

import pandas as pd
import pytest

from analyzer import InputError, roster


class Read(NamedTuple):
    kind: str
    table: pd.DataFrame
    notes: str

    def rows(self, *columns):
        return self.table[list(columns)].astype(object).to_numpy().tolist()


def read(source, **options):
    """The first table in a roster, and all the notes that reading it gave."""
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        answer = roster(source, **options)
    return Read(next(iter(answer.tables)), answer, "\n".join(str(note.message) for note in notes))


def refused(source, **options):
    """The error that reading a roster ends in."""
    with pytest.raises(InputError) as caught:
        read(source, **options)
    return caught.value


class Fault(NamedTuple):
    line: int | None = None
    column: int | None = None
    suggestion: str = ""


def faults_in(error):
    return [Fault(one.line, one.column, one.suggestion) for one in getattr(error, "faults", [error])]


def faults(source, **options):
    """Where each fault of a roster stands, and what it suggests."""
    return faults_in(refused(source, **options))
