"""Heatmaps and lines of a grid's results."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analyzer.errors import InputError, quote, unknown
from analyzer.plots import MOST_FACETS, MOST_VARIED, canvas, cells, fonts, labels, lettering
from analyzer.plots.canvas import BLUE, GREY, WIDTH, caption, figure_of, new_figure, plain_axes
from analyzer.plots.cells import Cells, Scale
from analyzer.plots.lettering import literal, wrapped

VICTORIES = ("a_victory", "b_victory")
_MOST_MARKED = 40
_BETWEEN_PANELS, _SPARE_HEIGHT = 0.12, 0.2
"""In inches."""
_LETTERS_IN_AN_INCH = 13


def _check(frame: pd.DataFrame, varied: Sequence[str], value: str) -> None:
    if not isinstance(frame, pd.DataFrame) or frame.empty:
        raise InputError("there is nothing to draw: give a DataFrame with at least one row")
    for name in (*varied, value):
        if name not in frame:
            raise unknown("column", name, map(str, frame.columns))
    if not 1 <= len(set(varied)) == len(varied) <= MOST_VARIED:
        raise InputError(f"a figure shows from 1 to {MOST_VARIED} different paths, not {', '.join(varied) or 'none'}")
    if not pd.api.types.is_numeric_dtype(frame[value]):
        raise InputError(f"the column {quote(value)} holds no numbers to draw")
    if frame.duplicated(list(varied)).any():
        raise InputError(
            f"several rows share their {' and '.join(varied)}, and a figure never averages them; "
            "pick rows first, or show the other varied paths as facets with analyzer.heatmaps"
        )


def _levels(frame: pd.DataFrame, name: str) -> list[object]:
    levels = frame[name].unique().tolist()
    return sorted(levels) if pd.api.types.is_numeric_dtype(frame[name]) else list(levels)


def _scale(frame: pd.DataFrame, value: str) -> Scale:
    values = frame[value].to_numpy(float)
    if value in VICTORIES:
        return cells.victory_scale()
    return cells.chance_scale(values) if labels.is_chance(frame, value) else cells.number_scale(values)


def _sides(frame: pd.DataFrame, value: str) -> Cells:
    """Return who leads in each row: 1 for A, -1 for B, and 0 if the lead is within the noise of a simulation."""
    if all(name in frame for name in VICTORIES):
        lead = (frame["a_victory"] - frame["b_victory"]).to_numpy(float)
    else:
        lead = 2 * frame[value].to_numpy(float) - 1
    trials = frame["trials"].to_numpy(float, na_value=np.inf) if "trials" in frame else np.inf
    four_standard_errors = 4 / np.sqrt(trials)
    sides: Cells = np.where(np.abs(lead) <= 1e-9 + four_standard_errors, 0, np.sign(lead))
    return sides


def _intervals(frame: pd.DataFrame, value: str) -> Cells | None:
    """Return the intervals by (row, low or high), or None for exact values. Any that were lost have no width."""
    ends = [f"{value}_low", f"{value}_high"]
    if all(end in frame and frame[end].notna().all() for end in ends):
        return frame[ends].to_numpy(float)
    if "method" in frame and (frame["method"] == "simulation").any():
        return frame[[value, value]].to_numpy(float)
    return None


def _panel(
    ax: Axes, part: pd.DataFrame, whole: pd.DataFrame, x: str, y: str, value: str, size: tuple[float, float]
) -> AxesImage:
    """Draw a part of a frame, on the axes and the scale of the whole."""
    xs, ys = _levels(whole, x), _levels(whole, y)
    rows, columns = pd.Index(ys).get_indexer(pd.Index(part[y])), pd.Index(xs).get_indexer(pd.Index(part[x]))

    def by_cell(by_row: Cells) -> Cells:
        table = np.full((len(ys), len(xs), *by_row.shape[1:]), np.nan)
        table[rows, columns] = by_row
        return table

    values, bounds = by_cell(part[value].to_numpy(float)), _intervals(part, value)
    intervals = None if bounds is None else by_cell(bounds)
    x_labels, y_labels = [labels.level(level) for level in xs], [labels.level(level) for level in ys]
    image = cells.draw(ax, values, x_labels, y_labels, _scale(whole, value), size, intervals)
    if value in VICTORIES:
        cells.break_even(ax, by_cell(_sides(part, value)))
    return image


def _panel_size(frame: pd.DataFrame, x: str, y: str, panels: int) -> tuple[float, float]:
    across, down = frame[x].nunique(), frame[y].nunique()
    if panels == 1:
        return float(np.clip(0.45 * across, 3.5, 10)), float(np.clip(0.4 * down, 2.4, 8.5))
    return float(np.clip(0.42 * across, 2.2, 5.5)), float(np.clip(0.32 * down, 1.6, 4.5))


def _margin(frame: pd.DataFrame, name: str) -> float:
    """Return the inches that it takes to write an axis's tick labels."""
    return 0.07 * max(map(lettering.width, lettering.distinct(frame[name].unique(), cells.LONGEST_TICK)))


def _small_print(frame: pd.DataFrame, footnote: str | None, key: str) -> str:
    return f"{labels.footnote(frame) if footnote is None else footnote} {key}".strip()


def _facets(frame: pd.DataFrame, names: Sequence[str]) -> list[dict[str, object]]:
    """Return each panel's levels, in reading order: the first path changes along a row."""
    levels = [_levels(frame, name) for name in names]
    count = math.prod(map(len, levels))
    if count > MOST_FACETS:
        raise InputError(f"that is {count:,} panels, and a figure holds at most {MOST_FACETS}")
    return [dict(zip(names, reversed(chosen), strict=True)) for chosen in product(*reversed(levels))]


def _panels_across(frame: pd.DataFrame, facets: Sequence[str]) -> int:
    """Return the panels in a row. One long row is folded into rows of four at most, and four panels make a square."""
    across = len(_levels(frame, facets[0])) if facets else 1
    if len(facets) == 1 and across == 4:
        return 2
    if len(facets) == 1 and across > 4:
        return math.ceil(across / math.ceil(across / 4))
    return across


def _key(frame: pd.DataFrame, value: str) -> str:
    sentences = []
    sides = set(_sides(frame, value).tolist()) if value in VICTORIES else set()
    if len(sides) > 1:
        even = "; it passes on both sides of an even cell" if 0 in sides else ""
        sentences.append(f"The black line is break-even{even}.")
    if frame[value].isna().any():
        sentences.append("Grey cells have no value.")
    return " ".join(sentences)


class _Layout(NamedTuple):
    """Sizes are (width, height), in inches."""

    down: int
    """How many rows of panels there are."""
    panel_size: tuple[float, float]
    figure_size: tuple[float, float]


def _layout(frame: pd.DataFrame, x: str, y: str, facets: Sequence[Mapping[str, object]], across: int) -> _Layout:
    """Return the sizes for a panel of each facet. Panels shrink if the figure would be too large for its room."""
    down = math.ceil(len(facets) / across)
    above_a_panel = 0.2 * len(facets[0])  # Each path of a facet has a line of the heading.
    below_a_panel = 0.5 + 0.6 * _margin(frame, x)  # Long labels slant.
    beside_the_panels = 1.34 + _margin(frame, y)  # The colour bar stands there too.

    width, height = _panel_size(frame, x, y, len(facets))
    most_width, most_height = canvas.room()
    width = min(width, (most_width - beside_the_panels) / across - _BETWEEN_PANELS)
    height = min(height, (most_height - _SPARE_HEIGHT) / down - above_a_panel - below_a_panel)

    figure_width = across * (width + _BETWEEN_PANELS) + beside_the_panels
    figure_height = down * (above_a_panel + height + below_a_panel) + _SPARE_HEIGHT
    return _Layout(down, (width, height), (figure_width, figure_height))


def _heading(frame: pd.DataFrame, facet: Mapping[str, object], panel_width: float) -> str:
    lines = [f"{labels.label(frame, name)}: {labels.level(level)}" for name, level in facet.items()]
    return "\n".join(wrapped(line, panel_width * _LETTERS_IN_AN_INCH, 90) for line in lines)


def heatmaps(
    frame: pd.DataFrame, varied: Sequence[str], value: str, title: str = "", footnote: str | None = None
) -> Axes:
    """Draw two paths as axes and up to two as facets, and return the first panel. One path alone gives a line."""
    _check(frame, varied, value)
    title = title or labels.label(frame, value)
    if len(varied) == 1:
        return _line(frame, varied[0], value, title, footnote)
    x, y, *facet_names = varied
    facets = _facets(frame, facet_names)
    across = _panels_across(frame, facet_names)
    layout = _layout(frame, x, y, facets, across)
    figure = new_figure(*layout.figure_size)
    panels: list[Axes] = figure.subplots(layout.down, across, squeeze=False).ravel().tolist()
    while len(panels) > len(facets):  # The last row may not be full.
        panels.pop().remove()

    for number, (ax, facet) in enumerate(zip(panels, facets, strict=True)):
        part = frame
        for name, level in facet.items():
            part = part[part[name] == level]
        image = _panel(ax, part, frame, x, y, value, layout.panel_size)
        ax.set_title(_heading(frame, facet, layout.panel_size[0]), fontsize=9.5, pad=4)
        ax.set_xlabel(literal(labels.label(frame, x)))  # In every row, as the foot of a tall figure is out of sight.
        starts_a_row = number % across == 0
        if starts_a_row:
            ax.set_ylabel(literal(labels.label(frame, y)))
        else:
            ax.set_yticks([])
    cells.colour_bar(image, panels, _scale(frame, value), labels.label(frame, value), layout.down)
    caption(figure, title, labels.fighters(frame), _small_print(frame, footnote, _key(frame, value)))
    return panels[0]


def heatmap(frame: pd.DataFrame, x: str, y: str, value: str, ax: Axes | None) -> Axes:
    """Draw one heatmap, as a figure of its own or into the user's `ax`."""
    if ax is None:
        return heatmaps(frame, [x, y], value)
    _check(frame, [x, y], value)
    box = ax.get_window_extent()
    width, height = box.width / ax.figure.dpi, box.height / ax.figure.dpi
    image = _panel(ax, frame, frame, x, y, value, (0.8 * width, height))  # The colour bar takes the rest.
    title = labels.label(frame, value)
    ax.set(xlabel=literal(labels.label(frame, x)), ylabel=literal(labels.label(frame, y)), title=literal(title))
    cells.colour_bar(image, [ax], _scale(frame, value), "")
    note = wrapped(labels.footnote(frame), 17 * width)
    ax.annotate(note, (0.5, 0), (0, -4), ax.xaxis.label, "offset points", ha="center", va="top", fontsize=7, color=GREY)
    fonts.cover(figure_of(ax))
    return ax


def _curve(ax: Axes, frame: pd.DataFrame, x: str, value: str, *, with_band: bool) -> None:
    """Draw a value along a path of numbers."""
    frame = frame.sort_values(x)
    places = frame[x].to_numpy(float)
    ax.plot(places, frame[value], marker="o" if len(frame) <= _MOST_MARKED else "", markersize=4, color=BLUE)
    if with_band:
        ax.fill_between(places, frame[f"{value}_low"], frame[f"{value}_high"], color=BLUE, alpha=0.25, linewidth=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))


def _dots(ax: Axes, frame: pd.DataFrame, x: str, value: str, *, with_band: bool) -> None:
    """Draw a value for each choice of a path, with no line between them."""
    places = np.arange(len(frame))
    ax.plot(places, frame[value], linestyle="none", marker="o", markersize=4, color=BLUE)
    if with_band:
        ax.vlines(places, frame[f"{value}_low"], frame[f"{value}_high"], color=BLUE, alpha=0.35, linewidth=8)
    names = lettering.distinct(map(labels.level, frame[x]), 60)
    ax.set_xticks(places, [wrapped(name, 55 / len(frame)) for name in names], fontsize=9)
    ax.margins(x=0.15)


def _line(frame: pd.DataFrame, x: str, value: str, title: str, footnote: str | None) -> Axes:
    figure = new_figure(WIDTH, 3.4)
    ax = plain_axes(figure.subplots())
    is_numeric = pd.api.types.is_numeric_dtype(frame[x]) and not pd.api.types.is_bool_dtype(frame[x])
    with_band = f"{value}_low" in frame and f"{value}_high" in frame
    draw = _curve if is_numeric else _dots
    draw(ax, frame, x, value, with_band=with_band)

    if labels.is_chance(frame, value):
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.set_ylim(0, 1.02 if value in VICTORIES else None)
    else:  # An axis that left 0 out would blow a small change up into a cliff.
        ax.update_datalim([(0, 0)], updatex=False)
        ax.margins(y=0.1)
    if value in VICTORIES:
        ax.axhline(0.5, color=GREY, linestyle="--", linewidth=1)
    ax.set(xlabel=literal(labels.label(frame, x)), ylabel=wrapped(labels.label(frame, value), 40))
    key = "The band is the 95% interval, and may be thinner than the line." if with_band else ""
    caption(figure, title, labels.fighters(frame), _small_print(frame, footnote, key))
    return ax
