"""Pieces that several charts are made of."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from analyzer import words
from analyzer.plots import canvas, cells, labels, lettering
from analyzer.plots.canvas import WIDTH, caption, figure_of, new_figure, plain_axes
from analyzer.plots.cells import Cells, Scale
from analyzer.plots.lettering import wrapped
from analyzer.wording.answer import Answer
from analyzer.wording.formats import ASSUMES

_NAME_LINE, _LONGEST_NAME = 27, 110
_SHORT_NAME = 14
_MOST_NAMED = 45
"""A matrix of more names has room for only some of them."""


def footnote(answer: Answer) -> str:
    """Return how an answer was found, what it assumes, and the changed settings."""
    method = answer.about.get("simulated", "Exact odds.")
    if trials := answer.about.get("trials"):
        method = f"Simulated: {words.count(trials, 'trial')}, seed {answer.about['seed']}."
    return " ".join(filter(None, [method, answer.attrs.get(ASSUMES), labels.changed(answer.about.get("changed", ""))]))


def finish(ax: Axes, answer: Answer, title: str, key: str = "") -> Axes:
    """Give an answer's chart its title, its fighters, and a footnote that ends with the `key`."""
    a, b = answer.about.get("a"), answer.about.get("b")
    caption(figure_of(ax), title, f"A: {a} against B: {b}" if a and b else "", f"{footnote(answer)} {key}")
    return ax


def _row_labels(names: Iterable[object]) -> list[str]:
    return [wrapped(name, _NAME_LINE) for name in lettering.distinct(names, _LONGEST_NAME)]


def _row_height(texts: Sequence[str]) -> float:
    return 0.13 + 0.15 * max((text.count("\n") + 1 for text in texts), default=1)


def rows_height(names: Iterable[object]) -> float:
    """Return the inches that `rows` needs, with its x axis."""
    texts = _row_labels(names)
    return 0.9 + max(len(texts), 3) * _row_height(texts)


def rows(names: Iterable[object], ax: Axes | None = None, width: float = WIDTH) -> Axes:
    """Return axes with one labelled row for each name, the first at the top."""
    names = list(names)
    texts = _row_labels(names)
    if ax is None:
        ax = new_figure(width, rows_height(names)).subplots()
    ax.set_yticks(range(len(texts)), texts, fontsize=9)
    ax.set_ylim(max(len(texts), 1) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    return plain_axes(ax, "x")


def stacked(heights: Sequence[float], width: float = WIDTH) -> list[Axes]:
    """Return panels one above the other, each with margins of its own. `heights` are in inches."""
    figure = new_figure(width, sum(heights))
    outer = figure.add_gridspec(len(heights), height_ratios=heights)
    return [figure.add_subplot(outer[row].subgridspec(1, 1)[0]) for row in range(len(heights))]


def nothing(answer: Answer, title: str, why: str = "") -> Axes:
    """Draw the chart of an answer that has no numbers, which says `why`, or else its verdict."""
    ax = new_figure(WIDTH, 1.6).subplots()
    ax.set_axis_off()
    ax.text(0.5, 0.5, wrapped(why or answer.verdict, 60), ha="center", va="center", transform=ax.transAxes)
    return finish(ax, answer, title)


def square(names: Sequence[str], first: pd.Series, second: pd.Series, values: pd.Series) -> Cells:
    """Return a tidy table of pairs as a matrix, by (first, second)."""
    matrix, index = np.full((len(names), len(names)), np.nan), pd.Index(names)
    matrix[index.get_indexer(pd.Index(first)), index.get_indexer(pd.Index(second))] = values.to_numpy(float)
    return matrix


class _MatrixLayout(NamedTuple):
    across: list[str]
    down: list[str]
    panel: tuple[float, float]
    whole: tuple[float, float]
    """The panel with the names and the colour bar. Both sizes are a width and a height, in inches."""


def _matrix_layout(names: Sequence[str]) -> _MatrixLayout:
    """Lay out a matrix. Long names stand whole beside their rows, with a number that heads their column."""
    across, down, foot = list(names), _row_labels(names), 0.9
    if max(map(lettering.width, names)) > _SHORT_NAME:
        across, foot = [str(number) for number in range(1, len(names) + 1)], 0.3
        down = _row_labels(f"{number}. {name}" for number, name in zip(across, names, strict=True))
    longest_line = max(lettering.width(line) for text in down for line in text.split("\n"))
    margin = 0.07 * longest_line + 1.3  # The names are on one side, and the colour bar is on the other.
    width = float(np.clip(0.42 * len(names), WIDTH - margin, min(9, canvas.room()[0] - margin)))
    height = 8.0 if len(names) > _MOST_NAMED else max(2.2, len(names) * (_row_height(down) - 0.04))
    return _MatrixLayout(across, down, (width, height), (width + margin, height + foot + 0.5))


def matrix(ax: Axes, names: Sequence[str], values: Cells, scale: Scale, label: str) -> Axes:
    layout = _matrix_layout(names)
    image = cells.draw(ax, values, layout.across, layout.across, scale, layout.panel)
    step = math.ceil(len(names) / _MOST_NAMED)
    if step == 1:
        ax.set_yticks(range(len(names)), layout.down, fontsize=9)
    else:
        ax.set_yticks(range(0, len(names), step), [text.replace("\n", " ") for text in layout.down[::step]], fontsize=9)
    ax.invert_yaxis()
    cells.colour_bar(image, [ax], scale, label)
    return ax


def matrix_axes(names: Sequence[str], below: float = 0) -> list[Axes]:
    """Return axes for a matrix and, unless `below` is 0, others under it that are so many inches high."""
    width, height = _matrix_layout(names).whole
    return stacked([height, below] if below else [height], width)
