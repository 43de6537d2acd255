"""What every figure shares: colours, titles and footnotes, literal text, and saving."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analyzer.errors import warn
from analyzer.files import destinations
from analyzer.files.text import PathLike
from analyzer.plots import SUFFIXES, fonts
from analyzer.plots.lettering import literal as literal
from analyzer.plots.lettering import wrapped as wrapped

# From Okabe and Ito's palette for colour-blind readers.
BLUE, ORANGE, GREEN = "#0072B2", "#D55E00", "#009E73"
INK, GREY = "#1a1a1a", "#595959"
WIDTH, SMALL_PRINT = 5.2, 8.5
"""An ordinary chart's width in inches, and the size of its smallest type. It can then be read whole on a phone."""
_TITLE_LETTERS_AN_INCH, _FOOTNOTE_LETTERS_AN_INCH = 10.5, 14.5
_MOST_PIXELS = 8000
_NO_DATE: dict[str, dict[str, None]] = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}

LEAST_ON_PAPER = 6
"""The smallest type of a printed report, in points."""
_PAGE = 7.05, 8.85
"""The inches that a figure has on A4, inside the margins and under a heading."""
_CAPTION_HEIGHT = 1.0

_detached: ContextVar[bool] = ContextVar("detached", default=False)
_for_paper: ContextVar[bool] = ContextVar("for paper", default=False)


@contextmanager
def for_paper() -> Iterator[None]:
    """Figures made inside are laid out so that they can be shrunk to a page, and still be read."""
    token = _for_paper.set(True)
    try:
        yield
    finally:
        _for_paper.reset(token)


def room() -> tuple[float, float]:
    """Return the greatest width and height of a figure without its caption, in inches. Only paper sets a limit."""
    if not _for_paper.get():
        return math.inf, math.inf
    width, height = (inches * SMALL_PRINT / LEAST_ON_PAPER for inches in _PAGE)
    return width, height - _CAPTION_HEIGHT


def least_type(figure: Figure) -> float:
    """Return the smallest type that can be read once this figure is shrunk to a page, or 0 if it is not for paper."""
    if not _for_paper.get():
        return 0
    width, height = figure.get_size_inches()
    shrinking = max(width / _PAGE[0], (height + _CAPTION_HEIGHT) / _PAGE[1], 1)
    return min(float(LEAST_ON_PAPER * shrinking), SMALL_PRINT)


@contextmanager
def detached() -> Iterator[None]:
    """Figures made inside are only for saving: pyplot never hears of them, and a user's style does not reach them."""
    token = _detached.set(True)
    try:
        with mpl.rc_context():
            mpl.rcdefaults()
            yield
    finally:
        _detached.reset(token)


def new_figure(width: float, height: float) -> Figure:
    width = min(width, room()[0])
    if _detached.get():
        return Figure((width, height), layout="constrained")
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout="constrained")


def caption(figure: Figure, title: str, subtitle: str, footnote: str) -> None:
    """Add a title above and a footnote below, and make the figure taller by as much. Every figure ends with this."""
    width, height = figure.get_size_inches()
    above = "\n".join(wrapped(line, width * _TITLE_LETTERS_AN_INCH) for line in (title, subtitle) if line)
    below = wrapped(footnote, width * _FOOTNOTE_LETTERS_AN_INCH)
    figure.suptitle(above, fontsize=11.5, color=INK)
    figure.supxlabel(below, fontsize=SMALL_PRINT, color=GREY)
    lines_above, lines_below = above.count("\n") + 1, below.count("\n") + 1
    figure.set_size_inches(width, height + 0.2 * lines_above + 0.15 * lines_below)
    fonts.cover(figure)


def plain_axes(ax: Axes, grid: str = "y") -> Axes:
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    (ax.yaxis if grid == "y" else ax.xaxis).grid(color="#e4e4e4", linewidth=0.8)
    return ax


def figure_of(ax: Axes) -> Figure:
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    return figure


def render(figure: Figure, file: BinaryIO, kind: str, dpi: int, name: str = "figure") -> None:
    """Write the figure with no date and no random names inside, so that the same figure is the same bytes."""
    dpi = int(min(dpi, _MOST_PIXELS / max(figure.get_size_inches())))
    # Type 42 keeps text as text, but readers reject most CJK fonts in that form.
    font_type = 3 if kind == "pdf" and fonts.falls_back(figure) else 42
    with (
        warnings.catch_warnings(record=True) as caught,
        mpl.rc_context({"svg.hashsalt": "melee-odds", "pdf.fonttype": font_type}),
    ):
        warnings.simplefilter("always")
        figure.savefig(file, format=kind, dpi=dpi, metadata=_NO_DATE.get(kind))
    problems = [str(warning.message) for warning in caught]
    no_font = "no installed font has some letters of the names, which show as boxes"
    for problem in dict.fromkeys(no_font if "missing from" in problem else problem for problem in problems):
        warn(f"{name}: {problem}")


def save(figure: Figure, path: PathLike) -> None:
    kind = destinations.check(path, SUFFIXES).suffix.lower()[1:]
    with destinations.atomically(path) as scratch, scratch.open("wb") as file:
        render(figure, file, kind, 200, Path(path).name)
