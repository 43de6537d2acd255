"""A chance is 1 only for what is certain, whatever floating point made of it."""

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.rounding import ROUNDING, settled
from analyzer.games.protocol import Game, chance_columns, column_number
from analyzer.model.columns import VERDICT


def settle(game: Game, table: NDArray[np.float64]) -> None:
    """Settle, in place, a table of exact results that is shaped (matchups, columns).

    A small chance keeps its digits where one near 1 loses them. So a chance near 1 is in doubt if a rival has a chance
    too small to show in it. A verdict's rivals are the other verdicts. Any other's may be any column of its span.
    """
    columns = chance_columns(game)
    for column in columns:
        number = column_number(game, column.name)
        rows = np.flatnonzero(table[:, number] > 1 - ROUNDING)
        if not rows.size:
            continue
        rivals = VERDICT if column.name in VERDICT else [other.name for other in columns if other.span == column.span]
        chances = table[rows[:, None], [column_number(game, name) for name in rivals]]
        doubtful = ((chances > 0) & (chances < 2 * ROUNDING)).any(axis=1)
        table[rows, number] = settled(table[rows, number], doubtful)
