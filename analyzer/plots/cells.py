"""One panel of coloured cells, with their numbers and the break-even line."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import Colormap, ListedColormap, Normalize
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.ticker import Formatter, FuncFormatter, PercentFormatter
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from analyzer import words
from analyzer.plots import canvas, lettering
from analyzer.plots.canvas import INK, SMALL_PRINT, figure_of
from analyzer.plots.lettering import literal

Cells = NDArray[np.float64]
_SMALLEST_TYPE, _LARGEST_TYPE = 6.5, 10.0
_POINTS_AN_INCH = 72
_POINTS_A_TICK = 11
_SHORT_LABEL = 4
LONGEST_TICK = 34
_MOST_AXES_WITH_TEXT = 3
_ROW_HEIGHT = 1.35
"""The least height of a cell, as a share of the size of its type."""
NUMBERS = "_numbers"
"""The label of a collection of outlines that stand for text. The underscore keeps it out of a legend."""
_DIGIT_HEIGHT = 0.73
"""The height of a digit, as a share of the size of the type."""
_LIGHT_PARTS = {"RdBu": (0.25, 0.75), "YlGnBu": (0.0, 0.48), "PuOr": (0.29, 0.71)}
"""Of each colour map, the part on which black figures reach a contrast of 7. Neither black nor white reads well on
the colours of middling darkness beyond."""


class Scale(NamedTuple):
    colours: Colormap
    norm: Normalize
    text: Callable[[float], str]
    ticks: Formatter
    percent_decimals: int | None = None
    """The decimals of a scale of chances. Any other scale has None."""


def _colours(name: str) -> Colormap:
    light = mpl.colormaps[name](np.linspace(*_LIGHT_PARTS[name], 64))
    return ListedColormap(light).with_extremes(bad="#d9d9d9")


def _whole_percent(chance: float) -> str:
    return words.percent(chance, 0)


def victory_scale() -> Scale:
    return Scale(_colours("RdBu"), Normalize(0, 1), _whole_percent, PercentFormatter(1), 0)


def chance_scale(values: Cells) -> Scale:
    top = float(np.nanmax(values, initial=0)) or 1.0
    decimals = int(np.clip(np.ceil(-np.log10(top * 10)), 0, 6))
    text = partial(words.percent, decimals=decimals)
    return Scale(_colours("YlGnBu"), Normalize(0, top), text, PercentFormatter(1), decimals)


def number_scale(values: Cells) -> Scale:
    """Return a scale of plain numbers, which diverges about 0 if there are values on both sides of it."""
    low, high = 0.0, 1.0
    if not np.isnan(values).all():
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
    largest = max(-low, high)
    decimals = 2 if largest < 10 else 1 if largest < 100 else 0

    def text(value: float) -> str:
        return f"{value:.0e}" if abs(value) >= 1e4 else words.number(value, decimals)

    ticks = FuncFormatter(lambda value, _: f"{value:g}")
    if low < 0 < high:
        return Scale(_colours("PuOr"), Normalize(-largest, largest), text, ticks)
    return Scale(_colours("YlGnBu"), Normalize(low, high if high > low else low + 1), text, ticks)


def change_scale(values: Cells) -> Scale:
    """Return a scale of differences between chances, which read as so many in 100."""
    largest = float(np.nanmax(np.abs(values), initial=0)) or 0.01
    decimals = 1 if largest < 0.1 else 0

    def text(value: float) -> str:
        return words.number(value * 100, decimals, signed=True)

    ticks = FuncFormatter(lambda value, _: f"{round(value * 100, 6):+g}")
    return Scale(_colours("RdBu"), Normalize(-largest, largest), text, ticks)


def _ticks(labels: Sequence[object], room: float) -> tuple[list[int], list[str]]:
    """Return the places and texts of as many labels as fit along an axis that has this much room, in points."""
    step = int(np.ceil(len(labels) * _POINTS_A_TICK / room))
    texts = [literal(text) for text in lettering.distinct(labels[::step], LONGEST_TICK)]
    return list(range(0, len(labels), step)), texts


def _label_the_columns(ax: Axes, labels: Sequence[object], width: float) -> None:
    """Short labels stand upright and are thinned out to fit. Long ones slant, unless the columns are wide enough."""
    letters = max(lettering.width(str(label)) for label in labels)
    is_short = letters <= _SHORT_LABEL
    ticks_wide = max(letters * 0.7, 1) if is_short else 1.3
    places, texts = _ticks(labels, width / ticks_wide)
    if is_short or letters * 5.5 < width / len(labels):
        ax.set_xticks(places, texts, fontsize=9)
    else:
        ax.set_xticks(places, texts, fontsize=9, rotation=40, ha="right", rotation_mode="anchor")


def _texts(values: Cells, scale: Scale, intervals: Cells | None) -> dict[tuple[int, ...], str]:
    if intervals is None or scale.percent_decimals is None:
        return {place: scale.text(value) for place, value in np.ndenumerate(values)}
    texts = {}
    for place, value in np.ndenumerate(values):
        low, high = intervals[place]
        texts[place] = words.estimated_percent(value, low, high, scale.percent_decimals)
    return texts


@lru_cache(maxsize=1024)
def _outline(text: str) -> Path:
    """Return the outline of a text in type of size 1, centred on the origin."""
    path = TextPath((0, 0), text, size=1)
    across = np.asarray(path.vertices)[np.asarray(path.codes) != Path.CLOSEPOLY, 0]
    return path.transformed(Affine2D().translate(-(across.min() + across.max()) / 2, -_DIGIT_HEIGHT / 2))


def _write(ax: Axes, texts: dict[tuple[int, ...], str], size: float) -> None:
    """Write in each cell. Matplotlib takes a millisecond over a text, so a figure of many panels gets outlines."""
    if len(figure_of(ax).axes) <= _MOST_AXES_WITH_TEXT:
        for (row, column), text in texts.items():
            ax.text(column, row, text, ha="center", va="center", fontsize=size, color="black", in_layout=False)
        return
    paths, places = [_outline(text) for text in texts.values()], [place[::-1] for place in texts]
    outlines = PathCollection(paths, [size**2], offsets=places, offset_transform=ax.transData, snap=False)
    outlines.set(transform=Affine2D(), facecolor="black", linewidth=0, in_layout=False, label=NUMBERS)
    ax.add_collection(outlines, autolim=False)


def draw(
    ax: Axes,
    values: Cells,
    xs: Sequence[object],
    ys: Sequence[object],
    scale: Scale,
    size: tuple[float, float],
    intervals: Cells | None = None,
) -> AxesImage:
    """Draw a panel. `values` is by (y, x), and `size` is the panel's width and height in inches.

    Simulated values come with `intervals`, by (y, x, low or high).
    """
    image = ax.imshow(values, scale.colours, scale.norm, aspect="auto", origin="lower", interpolation="none")
    width, height = size[0] * _POINTS_AN_INCH, size[1] * _POINTS_AN_INCH
    _label_the_columns(ax, xs, width)
    ax.set_yticks(*_ticks(ys, height), fontsize=9)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)

    # Cells that are too small for even two letters go without their numbers, and so save the time to make them.
    cell_width, cell_height = width / len(xs), height / len(ys)
    if min(cell_width / 2, cell_height / _ROW_HEIGHT) < _SMALLEST_TYPE:
        return image
    texts = _texts(values, scale, intervals)
    least = max(_SMALLEST_TYPE, canvas.least_type(figure_of(ax)))
    top_of_the_scale = scale.text(scale.norm.vmax or 0)  # It counts too, so that a figure's panels are alike.
    for left_off in ("", "%"):  # The colour bar has the sign too.
        attempt = {place: text.removesuffix(left_off) for place, text in texts.items()}
        letters = max(map(len, [*attempt.values(), top_of_the_scale.removesuffix(left_off)]))
        type_size = min(_LARGEST_TYPE, cell_width / (0.7 * letters + 0.5), cell_height / _ROW_HEIGHT)
        if type_size >= least:
            _write(ax, attempt, type_size)
            break
    return image


def break_even(ax: Axes, side: Cells) -> None:
    """Trace the borders between the cells where A leads (1), where B does (-1), and that are even (0)."""
    rows, columns = np.nonzero(np.abs(np.diff(side, axis=1)) > 0)
    segments = [[(x + 0.5, y - 0.5), (x + 0.5, y + 0.5)] for y, x in zip(rows, columns, strict=True)]
    rows, columns = np.nonzero(np.abs(np.diff(side, axis=0)) > 0)
    segments += [[(x - 0.5, y + 0.5), (x + 0.5, y + 0.5)] for y, x in zip(rows, columns, strict=True)]
    line = LineCollection(segments, colors=INK, linewidths=1.4, capstyle="projecting", label="break-even")
    ax.add_collection(line, autolim=False)


def colour_bar(image: AxesImage, axes: Sequence[Axes], scale: Scale, label: str, rows: int = 1) -> None:
    figure = figure_of(axes[0]) if len(axes) > 1 else axes[0].figure
    bar = figure.colorbar(image, ax=list(axes), format=scale.ticks, shrink=1 if rows == 1 else 0.6, aspect=28, pad=0.02)
    bar.set_label(lettering.wrapped(label, 40), fontsize=9)
    bar.ax.tick_params(labelsize=SMALL_PRINT)
    bar.ax.spines[:].set_visible(False)
