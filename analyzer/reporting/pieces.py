"""What a report is made of. Its HTML and its Markdown are two renderings of the same pieces."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from PIL import Image

from analyzer.files import results
from analyzer.plots import canvas
from analyzer.study.answer import readable

_DPI = 120


class Verdict(NamedTuple):
    section: str
    text: str
    broken: bool = False


class Paragraph(NamedTuple):
    text: str


class Figure(NamedTuple):
    path: str
    alt: str
    width: int
    height: int


class Table(NamedTuple):
    caption: str
    lines: list[list[str]]
    """The headings first."""
    total: int
    path: str


class Explorer(NamedTuple):
    data: dict[str, Any]


class Section(NamedTuple):
    name: str
    title: str
    pieces: list[Paragraph | Figure | Table | Explorer]


@dataclass
class Report:
    verdicts: list[Verdict] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    """Figures and CSV files, by their path in the report's folder."""

    def begin(self, name: str, title: str) -> None:
        self.sections.append(Section(name, title, []))

    def conclude(self, text: str, *, broken: bool = False) -> None:
        self.verdicts.append(Verdict(self.sections[-1].name, text, broken))

    def say(self, *texts: str) -> None:
        self.sections[-1].pieces.extend(Paragraph(text) for text in texts if text)

    def figure(self, name: str, draw: Callable[[], Axes], alt: str) -> None:
        """With 256 colours a figure looks the same at a third of the size, which matters in a page that is mailed."""
        drawn, packed = io.BytesIO(), io.BytesIO()
        with canvas.detached():
            canvas.render(canvas.figure_of(draw()), drawn, "png", _DPI, name)
        with Image.open(drawn) as image:
            image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(packed, "png")
            figure = Figure(f"figures/{name}.png", alt, *image.size)
        self.files[figure.path] = packed.getvalue()
        self.sections[-1].pieces.append(figure)

    def data(self, name: str, table: pd.DataFrame) -> str:
        text = io.StringIO()
        results.write_csv(table, text)
        self.files[path := f"data/{name}.csv"] = text.getvalue().encode()
        return path

    def table(
        self, name: str, caption: str, table: pd.DataFrame, most: int = 25, shown: pd.DataFrame | None = None
    ) -> None:
        """All of `table` goes to a CSV file, and the first rows of it, or of `shown`, into the page."""
        if len(table):
            shown = table if shown is None else shown
            self.sections[-1].pieces.append(Table(caption, readable(shown, most), len(shown), self.data(name, table)))
