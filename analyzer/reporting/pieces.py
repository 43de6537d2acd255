"""What a report is made of. Its HTML and its Markdown are two renderings of the same pieces."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from analyzer.errors import InputError
from analyzer.files import results
from analyzer.plots import charts
from analyzer.settings.config import Config
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.study import grids
from analyzer.study.effort import EITHER, Effort
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording.answer import Answer
from analyzer.wording.conditions import qualified
from analyzer.wording.formats import readable
from analyzer.wording.odds import grid_table
from analyzer.wording.verdict import Verdict


class Request(NamedTuple):
    """What a report was asked about."""

    config: Config
    books: Mapping[str, Rulebook]
    """By name, the games that the report covers."""
    settings: Mapping[str, object]
    effort: Effort
    """For whatever is simulated."""
    runner: Runner
    baseline: Config | None = None

    def grid(self, sweep: Sweep) -> pd.DataFrame:
        """Return the odds for a heatmap, which are exact but for the cells that are too big to solve."""
        return grid_table(grids.measure(sweep, replace(self.effort, method=EITHER), self.runner), sweep)

    def fallback(self) -> Fallback:
        """Return a new one, for one question."""
        return Fallback(self.effort.seed)


class Conclusion(NamedTuple):
    """A verdict, which stands at the top of the report and again at `anchor` in its section, before its evidence."""

    section: str
    text: Verdict
    broken: bool = False
    anchor: str = ""


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str


class NumberedList(NamedTuple):
    texts: list[str]


class Code(NamedTuple):
    text: str


class Figure(NamedTuple):
    path: str
    alt: str
    draw: Callable[[], Axes]
    caption: str = ""


class Table(NamedTuple):
    caption: str
    lines: list[list[str]]
    """The headings first."""
    total: int
    path: str


class Download(NamedTuple):
    """A CSV file that is not shown."""

    caption: str
    path: str


class Explorer(NamedTuple):
    data: Mapping[str, object]


Piece = Conclusion | Heading | Paragraph | NumberedList | Code | Figure | Table | Download | Explorer


@dataclass
class Section:
    """A section's module fills this in, in the order of reading."""

    name: str
    title: str
    pieces: list[Piece] = field(default_factory=list)
    opening: list[Figure] = field(default_factory=list)
    """Figures that stand at the top of the report, beside the verdicts."""
    files: dict[str, bytes] = field(default_factory=dict)
    """Its CSV files, by their path in the report's folder."""

    @property
    def verdicts(self) -> list[Conclusion]:
        return [piece for piece in self.pieces if isinstance(piece, Conclusion)]

    @property
    def figures(self) -> list[Figure]:
        return [*self.opening, *(piece for piece in self.pieces if isinstance(piece, Figure))]

    def conclude(self, text: Verdict, *, broken: bool = False) -> None:
        """Add a verdict, whose evidence comes next. `broken` is for a claim that fails, which fails the report."""
        self.pieces.append(Conclusion(self.name, text, broken, f"{self.name}-verdict-{len(self.verdicts) + 1}"))

    def heading(self, text: str) -> None:
        self.pieces.append(Heading(text))

    def say(self, *texts: str) -> None:
        """Add a paragraph for each text that is not empty."""
        self.pieces.extend(Paragraph(text) for text in texts if text)

    @contextmanager
    def unless_refused(self, part: str) -> Iterator[None]:
        """Say why a part is left out if it is refused. A sound game need not answer the report's own questions."""
        try:
            yield
        except InputError as error:
            self.say(f"{part} is left out: {error}.")

    def numbered(self, texts: Iterable[str]) -> None:
        self.pieces.append(NumberedList(list(texts)))

    def figure(self, name: str, draw: Callable[[], Axes], alt: str) -> None:
        """Add a figure. `draw` is called later, perhaps in another process, so it is a `partial` of a function."""
        self.pieces.append(Figure(f"figures/{name}.png", alt, draw))

    def open_with(self, name: str, draw: Callable[[], Axes], alt: str, caption: str = "") -> None:
        self.opening.append(Figure(f"figures/{name}.png", alt, draw, caption))

    def chart(self, name: str, answer: Answer, book: Rulebook | None = None, alt: str = "") -> None:
        """Add the answer's own chart, described by `alt` or its verdict, and by the conditions of `book`."""
        told = alt or answer.verdict
        self.figure(name, partial(charts.chart, answer), f"Chart. {qualified(told, book) if book else told}")

    def _file(self, name: str, table: pd.DataFrame) -> str:
        text = io.StringIO()
        results.write_csv(table, text)
        path = f"data/{name}.csv"
        self.files[path] = text.getvalue().encode()
        return path

    def data(self, name: str, table: pd.DataFrame, caption: str = "The numbers") -> None:
        """Add a table that is only there to download."""
        self.pieces.append(Download(caption, self._file(name, table)))

    def table(
        self,
        name: str,
        caption: str,
        table: pd.DataFrame,
        most: int = 25,
        shown: pd.DataFrame | None = None,
        headings: Mapping[str, str] | None = None,
    ) -> None:
        """Add a table. All of it goes to a CSV file, and its first rows, or those of `shown`, into the page.

        `headings` picks the columns for the page, and gives each its name in players' words.
        """
        shown = table if shown is None else shown
        if shown.empty:
            return
        columns, *rows = readable(shown, most, only=list(headings or ()))
        told = [headings[column] if headings else sentence_case(column.replace("_", " ")) for column in columns]
        self.pieces.append(Table(caption, [told, *rows], len(shown), self._file(name, table)))


class Picture(NamedTuple):
    """How a drawn figure is shown, in CSS pixels."""

    width: int
    height: int
    least_width: int
    """Any narrower, and its smallest type could not be read."""


class Lab(NamedTuple):
    page: str = ""
    address: str = ""
    """Of the matchup that it opens on, with the report's settings."""
    why_not: str = ""
    """Why there is no page."""


class Report(NamedTuple):
    verdicts: list[Conclusion]
    sections: list[Section]
    files: dict[str, bytes]
    """Figures and CSV files, by their path in the report's folder."""
    pictures: Mapping[str, Picture] = {}
    """By the figure's path."""
    lab: Lab = Lab()
    assumes: str = ""
    """In a game with choices, the sentence that says so."""
