"""One panel of coloured cells, with their numbers and the break-even line."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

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
from analyzer.plots import lettering
from analyzer.plots.canvas import INK, SMALL_PRINT, figure_of
from analyzer.plots.lettering import literal

Cells = NDArray[np.float64]
_SMALLEST_TYPE = 6.5
LONGEST_TICK = 34
_MOST_AXES_WITH_TEXT = 3
_DIGIT_HEIGHT = 0.73
"""As a share of the size of the type."""
_LIGHT_PARTS = {"RdBu": (0.25, 0.75), "YlGnBu": (0.0, 0.48), "PuOr": (0.29, 0.71)}
"""Of each colour map, the part on which black figures reach a contrast of 7. Neither black nor white reads well on
the colours of middling darkness beyond."""


class Scale(NamedTuple):
    colours: Colormap
    norm: Normalize
    text: Callable[[float], str]
    ticks: Formatter
    percent_decimals: int | None = None
    """For a scale of chances."""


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
    """Diverging about 0 if there are values on both sides of it."""
    low, high = (0.0, 1.0) if np.isnan(values).all() else (float(np.nanmin(values)), float(np.nanmax(values)))
    reach = max(-low, high)
    decimals = 2 if reach < 10 else 1 if reach < 100 else 0
    norm = Normalize(-reach, reach) if low < 0 < high else Normalize(low, high if high > low else low + 1)
    return Scale(
        _colours("PuOr" if low < 0 < high else "YlGnBu"),
        norm,
        lambda value: f"{value:.0e}" if abs(value) >= 1e4 else words.number(value, decimals),
        FuncFormatter(lambda value, _: f"{value:g}"),
    )


def change_scale(values: Cells) -> Scale:
    reach = float(np.nanmax(np.abs(values), initial=0)) or 0.01
    decimals = int(reach < 0.1)
    ticks = FuncFormatter(lambda value, _: f"{round(value * 100, 6):+g}")
    return Scale(
        _colours("RdBu"), Normalize(-reach, reach), lambda v: words.number(v * 100, decimals, signed=True), ticks
    )


def _ticks(labels: Sequence[Any], room: float) -> tuple[list[int], list[str]]:
    """As many as have `room`, in points, along an axis."""
    step = int(np.ceil(len(labels) * 11 / room))
    return list(range(0, len(labels), step)), [
        literal(text) for text in lettering.distinct(labels[::step], LONGEST_TICK)
    ]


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
    """In type of size 1, centred on the origin."""
    path = TextPath((0, 0), text, size=1)
    across = np.asarray(path.vertices)[np.asarray(path.codes) != Path.CLOSEPOLY, 0]
    return path.transformed(Affine2D().translate(-(across.min() + across.max()) / 2, -_DIGIT_HEIGHT / 2))


def _write(ax: Axes, texts: dict[tuple[int, ...], str], size: float) -> None:
    """Matplotlib takes a millisecond over each text, so a figure of many panels gets their outlines instead."""
    if len(figure_of(ax).axes) <= _MOST_AXES_WITH_TEXT:
        for (row, column), text in texts.items():
            ax.text(column, row, text, ha="center", va="center", fontsize=size, color="black", in_layout=False)
        return
    paths, places = [_outline(text) for text in texts.values()], [place[::-1] for place in texts]
    outlines = PathCollection(paths, [size**2], offsets=places, offset_transform=ax.transData, snap=False)
    outlines.set(transform=Affine2D(), facecolor="black", linewidth=0, in_layout=False)
    ax.add_collection(outlines, autolim=False)


def draw(
    ax: Axes,
    values: Cells,
    xs: Sequence[Any],
    ys: Sequence[Any],
    scale: Scale,
    size: tuple[float, float],
    intervals: Cells | None = None,
) -> AxesImage:
    """`values` is by (y, x), and `size` the panel's width and height in inches.

    Simulated values come with `intervals`, by (y, x, low or high).
    """
    image = ax.imshow(values, scale.colours, scale.norm, aspect="auto", origin="lower", interpolation="none")
    width, height = size[0] * 72, size[1] * 72
    longest = max(lettering.width(str(x)) for x in xs)
    upright = longest <= 4 or longest * 5.5 < width / len(xs)
    slant: dict[str, Any] = {} if upright else {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(*_ticks(xs, width / (max(longest * 0.7, 1) if longest <= 4 else 1.3)), fontsize=9, **slant)
    ax.set_yticks(*_ticks(ys, height), fontsize=9)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if min(width / len(xs) / 2, height / len(ys) / 1.5) < _SMALLEST_TYPE:
        return image
    texts = _texts(values, scale, intervals)
    letters = max(map(len, texts.values()))
    type_size = min(10.0, width / len(xs) / (0.7 * letters + 0.5), height / len(ys) / 1.5)
    if type_size >= _SMALLEST_TYPE:
        _write(ax, texts, type_size)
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
