"""Figures and files from results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from analyzer.api.public import public
from analyzer.errors import InputError, quote
from analyzer.files import results
from analyzer.files.text import PathLike
from analyzer.wording.odds import Odds

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@public
def heatmap(frame: "pd.DataFrame", x: str, y: str, value: str = "a_victory", ax: "Axes | None" = None) -> "Axes":
    """Draw one heatmap of a grid that has one row for each pair of `x` and `y`."""
    from analyzer.plots import grids

    return grids.heatmap(frame, x, y, value, ax)


@public
def heatmaps(
    frame: "pd.DataFrame", varied: Sequence[str] | str, value: str = "a_victory", *, title: str = ""
) -> "Axes":
    """Draw a whole figure: the first two paths are axes, the next two facets. One path gives a line with its band."""
    from analyzer.plots import grids

    return grids.heatmaps(frame, [varied] if isinstance(varied, str) else list(varied), value, title)


@public
def chart(answer: object, table: str | None = None) -> "Axes":
    """Draw the chart of what `duel`, `brawl` or any of the analyses returned, or of one of its tables."""
    from analyzer.plots import charts

    return charts.chart(answer, table)


@public
def save(result: object, path: PathLike) -> None:
    """Write a table (.csv, .json, .xlsx, .parquet, .md) or a figure (.png, .svg, .pdf), whole or not at all."""
    if isinstance(result, Odds):
        results.save(result.row, path)
    elif hasattr(result, "itertuples"):  # Neither pandas nor matplotlib is imported only to ask what it is.
        _save_table(cast("pd.DataFrame", result), path)
    elif hasattr(result, "figure"):
        from analyzer.plots import canvas

        canvas.save(canvas.figure_of(cast("Axes", result)), path)
    else:
        raise InputError(f"save takes odds, a DataFrame, Axes or a Figure, not {quote(result)}")


def _save_table(table: "pd.DataFrame", path: PathLike) -> None:
    from analyzer.wording.answer import Answer

    results.save(table, path, table.tables.ready if isinstance(table, Answer) else None)
