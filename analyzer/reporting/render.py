"""A report as index.html, lab.html, report.md and verdicts.md."""

import base64
import codecs
import gzip
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from analyzer.files.results import markdown_table, markdown_text
from analyzer.reporting.pieces import (
    Code,
    Conclusion,
    Download,
    Figure,
    Heading,
    NumberedList,
    Paragraph,
    Piece,
    Report,
    Table,
)
from analyzer.settings.config import Config
from analyzer.wording.report import basis_of

TITLE = "Balance report"
_MOST_BYTES_PLAIN = 50_000
_MOST_BYTES_PACKED = 2_000_000
"""A CSV file that gzip cannot bring down to this would make the page too big to mail, so it is only in the folder."""
_LONG_CELL = 28
_MOST_LINES_KEPT_WHOLE = 16


class _Link(NamedTuple):
    file: str
    address: str
    packed: str = ""
    """The file for downloads.js to unpack."""

    @property
    def inside(self) -> bool:
        return bool(self.packed) or self.address.startswith("data:")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _link(path: str, content: bytes) -> _Link:
    """Return the link to a CSV file. A small file is inside the link, and a larger one is packed beside it."""
    file = PurePath(path).name
    if not content.isascii():  # Without this mark, a spreadsheet garbles the names.
        content = codecs.BOM_UTF8 + content
    if len(content) <= _MOST_BYTES_PLAIN:
        return _Link(file, f"data:text/csv;base64,{_base64(content)}")
    packed = gzip.compress(content, compresslevel=6, mtime=0)
    return _Link(file, path, _base64(packed) if len(packed) <= _MOST_BYTES_PACKED else "")


def _is_wordy(table: Table) -> bool:
    """Return whether the table has long cells, so that a phone shows it as a card for each row."""
    headings, *rows = table.lines
    return len(headings) > 2 and any(len(cell) > _LONG_CELL for row in rows for cell in row)


def _runs(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Group each figure or table with the words that lead up to it, for print to keep on one page."""
    runs: list[list[Piece]] = [[]]
    for piece in pieces:
        finished = not all(isinstance(earlier, Heading | Paragraph | Conclusion) for earlier in runs[-1])
        if finished and not isinstance(piece, Download):
            runs.append([])
        runs[-1].append(piece)
    return runs


def _is_short(run: Sequence[Piece]) -> bool:
    return all(len(piece.lines) <= _MOST_LINES_KEPT_WHOLE for piece in run if isinstance(piece, Table))


def _html(report: Report, basis: str) -> str:
    """Return one file with everything inside, so that it can be mailed."""
    pages = Environment(
        loader=PackageLoader("analyzer.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["kind"] = lambda piece: type(piece).__name__
    pages.filters["embedded"] = lambda path: _base64(report.files[path])
    pages.filters["picture"] = lambda path: report.pictures[path]
    pages.filters["link"] = lambda path: _link(path, report.files[path])
    pages.filters["runs"] = _runs
    pages.tests["short"] = _is_short
    pages.tests["wordy"] = _is_wordy
    titles = {section.name: section.title for section in report.sections}
    return pages.get_template("index.html").render(report=report, title=TITLE, basis=basis, titles=titles) + "\n"


def _verdicts(report: Report, basis: str) -> Iterator[str]:
    yield f"# {TITLE}\n\n{markdown_text(basis)}\n\n## Verdicts\n\n"
    for verdict in report.verdicts:
        mark = "**" if verdict.broken else ""
        yield f"- {mark}{markdown_text(verdict.text)}{mark}\n"


def _markdown(piece: Piece) -> str:
    match piece:
        case Conclusion():
            return f"> {markdown_text(piece.text)}"
        case Heading():
            return f"### {markdown_text(piece.text)}"
        case Paragraph():
            return markdown_text(piece.text)
        case NumberedList():
            return "\n".join(f"{number}. {markdown_text(text)}" for number, text in enumerate(piece.texts, start=1))
        case Code():
            return "\n".join(f"    {line}" for line in piece.text.splitlines())
        case Figure():
            return f"![{markdown_text(piece.alt)}]({piece.path})\n\n{markdown_text(piece.caption)}".rstrip()
        case Download():
            return f"{markdown_text(piece.caption)}: `{piece.path}`"
        case Table():
            shown = len(piece.lines) - 1
            part = f"the first {shown} of {piece.total:,} rows; " if shown < piece.total else ""
            table = "".join(markdown_table(piece.lines)).rstrip()
            return f"**{markdown_text(piece.caption)}** ({part}`{piece.path}`)\n\n{table}"
    return "The explorer is in `index.html`."


def _evidence(report: Report) -> Iterator[str]:
    for section in report.sections:
        yield from (f"\n{_markdown(figure)}\n" for figure in section.opening)
    for section in report.sections:
        yield f"\n## {section.title}\n"
        yield from (f"\n{_markdown(piece)}\n" for piece in section.pieces)


def render(report: Report, config: Config, changed: str) -> dict[str, bytes]:
    """Return every file of the report, by its path."""
    basis = f"{basis_of(config, changed)} {report.assumes}".strip()
    verdicts = "".join(_verdicts(report, basis))
    texts = {
        "verdicts.md": verdicts,
        "report.md": verdicts + "".join(_evidence(report)),
        "index.html": _html(report, basis),
    }
    if report.lab.page:
        texts["lab.html"] = report.lab.page
    return report.files | {path: text.encode() for path, text in texts.items()}
