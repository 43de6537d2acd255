"""The columns of a gang fight's result."""

from analyzer.games.teams import FATES
from analyzer.model.columns import ENDINGS, VERDICT_COLUMNS, Column, Mean, rounds_column


def _losses(side: str) -> Column:
    name = f"{side.lower()}_losses"
    return Column(name, f"{side}'s mean losses", mean=Mean((name,), "no fight ends", capped=True), headline=True)


COLUMNS = (
    *VERDICT_COLUMNS,
    Column("a_rout", "A's victory by B's flight", topic="rout"),
    Column("b_rout", "B's victory by A's flight", topic="rout"),
    _losses("A"),
    _losses("B"),
    rounds_column("Mean rounds"),
)
HISTOGRAMS = (*ENDINGS, "a_losses", "b_losses", *FATES)
SIDES = "ab"
