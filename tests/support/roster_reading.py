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
    with pytest.raises(InputError) as caught:
        read(source, **options)
    return str(caught.value)
