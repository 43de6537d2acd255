"""The columns of a duel's result."""

from analyzer.model.columns import VERDICT_COLUMNS, Column, left_columns, rounds_column

COLUMNS = (
    Column("a_win", "A wins", "opening combat", headline=True),
    Column("draw", "Draw", "opening combat"),
    Column("b_win", "B wins", "opening combat"),
    Column("a_crit", "A lands a critical", "opening combat", headline=True),
    Column("b_crit", "B lands a critical", "opening combat"),
    Column("a_wound", "A wounds B", "opening combat"),
    Column("b_wound", "B wounds A", "opening combat"),
    Column("a_ko", "A knocks B out", "opening combat", headline=True),
    Column("b_ko", "B knocks A out", "opening combat"),
    *VERDICT_COLUMNS,
    rounds_column("Mean exchanges"),
    *left_columns("wounds", topic="wounds"),
)
