"""Drawing a report's figures, on all cores."""

import io
import math
import warnings
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import matplotlib.figure
import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.text import Text
from numpy.typing import NDArray
from PIL import Image

from analyzer import progress
from analyzer.errors import OddsWarning, warn
from analyzer.plots import canvas, cells
from analyzer.reporting.pieces import Figure, Picture
from analyzer.study import workers

_DPI, _MOST_PIXELS_ACROSS = 132, 1200
_FLAT_COLOURS, _EDGE_COLOURS = 160, 40
_CUBE = (256, 256, 256)
"""Every colour, by its red, green and blue."""
_PIXELS_AN_INCH = 104
"""The size of a figure on a screen that has room."""
_LEAST_TYPE = canvas.LEAST_ON_PAPER * 96 / 72
"""The smallest type, in CSS pixels. A screen that is too narrow for it scrolls the figure instead."""


class Drawn(NamedTuple):
    path: str
    png: bytes
    picture: Picture
    problems: list[str]
    """Its warnings, which would be lost in a worker process."""


def _smallest_type(figure: matplotlib.figure.Figure) -> float:
    """Return the size in points of a figure's smallest letters. The numbers of a heatmap's cells may be outlines."""
    sizes = [float(text.get_fontsize()) for text in figure.findobj(Text) if text.get_text()]
    for outlines in figure.findobj(PathCollection):
        if outlines.get_label() == cells.NUMBERS:
            sizes.append(math.sqrt(outlines.get_sizes()[0]))
    return min(sizes)


def _picture(figure: matplotlib.figure.Figure) -> Picture:
    width, height = figure.get_size_inches()
    least = width * 72 * _LEAST_TYPE / _smallest_type(figure)
    return Picture(round(width * _PIXELS_AN_INCH), round(height * _PIXELS_AN_INCH), math.ceil(least))


def _dpi(figure: matplotlib.figure.Figure) -> int:
    """Return the dots an inch. A wide figure is shown no wider than the page, so it gets only what its type needs."""
    return int(np.clip(_MOST_PIXELS_ACROSS / figure.get_figwidth(), 96, _DPI))


def _lay_out(figure: matplotlib.figure.Figure) -> None:
    """Fix the layout. Left to itself, saving would go through the whole drawing twice, once just for that."""
    figure.set_dpi(_dpi(figure))
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)


def _flat_colours(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return the colours that fill areas, the commonest first. The last axis is of red, green and blue."""
    samples = pixels[:, ::4]
    left, middle, right = samples[:, :-2], samples[:, 1:-1], samples[:, 2:]
    same = ((middle == left) & (middle == right)).all(axis=-1)
    codes, counts = np.unique(np.ravel_multi_index(tuple(middle[same].T), _CUBE), return_counts=True)
    commonest = codes[np.argsort(-counts, kind="stable")[:_FLAT_COLOURS]]
    return np.stack(np.unravel_index(commonest, _CUBE), axis=-1).astype(np.uint8)


def _with_a_palette(image: Image.Image) -> Image.Image:
    """Return the image with a palette. It looks the same at a third of the size, which matters in a mailed page.

    Flat colours, such as those of a heatmap's cells, stay exact. Only the edges of letters and lines do not.
    """
    rough = image.quantize(_EDGE_COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    palette = (rough.getpalette() or [])[: 3 * _EDGE_COLOURS]
    pixels = np.asarray(image)
    flat = _flat_colours(pixels)
    # Flat colours come after the rough ones in the palette, so an index of 0 marks a colour that is not flat.
    index_of = np.zeros(_CUBE, np.uint8)
    index_of[flat[:, 0], flat[:, 1], flat[:, 2]] = len(palette) // 3 + np.arange(len(flat))
    exact = index_of[pixels[..., 0], pixels[..., 1], pixels[..., 2]]
    result = Image.fromarray(np.where(exact > 0, exact, np.asarray(rough)))
    result.putpalette([*palette, *flat.ravel().tolist()])
    return result


def _draw(wanted: Figure) -> Drawn:
    full, packed = io.BytesIO(), io.BytesIO()  # The first is a TIFF, which wastes no time on compression.
    with canvas.detached(), canvas.for_paper(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", OddsWarning)
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # Rendering says that, in plainer words.
        figure = canvas.figure_of(wanted.draw())
        _lay_out(figure)
        canvas.render(figure, full, "tiff", _dpi(figure), wanted.path)
    with Image.open(full) as image:
        _with_a_palette(image.convert("RGB")).save(packed, "png")
    return Drawn(wanted.path, packed.getvalue(), _picture(figure), [str(warning.message) for warning in caught])


def draw(figures: Sequence[Figure], cores: int, advance: progress.Advance) -> list[Drawn]:
    """Return the figures drawn, in the order given. `advance` is told of each one."""
    results = workers.on_cores(_draw, iter(figures), cores) if cores > 1 else (_draw(figure) for figure in figures)
    finished = {}
    with closing(results):
        for drawn in results:
            finished[drawn.path] = drawn
            advance(1)
    for figure in figures:
        for problem in finished[figure.path].problems:
            warn(problem)
    return [finished[figure.path] for figure in figures]
