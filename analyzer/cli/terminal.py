"""Tables and sentences for people. Nothing that a user typed is taken for markup."""

import shutil
import sys
import textwrap
from collections.abc import Sequence

from analyzer.cli.streams import printable

_FOR_PROGRAMS = 1000
"""The width of output that goes to a file or a pipe, in which a sentence or a row should stay on one line."""
PAGE = 120
"""The width there of a table that is mostly prose."""
_NARROWEST_PROSE = 18
_GAP = 2
_LONGEST_FIGURE = 24


def _width(off_terminal: int = _FOR_PROGRAMS) -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else off_terminal


def paragraph(text: str, bullet: str = "", width: int = _FOR_PROGRAMS) -> None:
    """Print wrapped text. Text with line breaks of its own, such as TOML to paste, is left as it is."""
    if "\n" not in text:
        indent = " " * len(bullet)
        text = textwrap.fill(
            text, _width(width) - 1, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False
        )
    print(printable(text))


def _column_widths(lines: Sequence[Sequence[str]], room: int) -> list[int]:
    """Return widths that fit the room if they can. Only long text is wrapped, and never a path or a number."""
    from rich.cells import cell_len

    columns = list(zip(*lines, strict=True))
    widths = [max(map(cell_len, cells)) for cells in columns]
    least = []
    for cells, width in zip(columns, widths, strict=True):
        longest_word = max((cell_len(word) for cell in cells for word in cell.split()), default=0)
        least.append(max(longest_word, min(width, _NARROWEST_PROSE)))

    excess = sum(widths) + _GAP * (len(widths) - 1) - room
    for _ in range(excess):
        can_shrink = [column for column, width in enumerate(widths) if width > least[column]]
        if not can_shrink:
            break
        widest = max(can_shrink, key=lambda column: widths[column])
        widths[widest] -= 1
    return widths


def _is_figure(cell: str) -> bool:
    return cell[:1] in "0123456789+-<>–" and len(cell) <= _LONGEST_FIGURE


def table(lines: Sequence[Sequence[str]], title: str = "", width: int = _FOR_PROGRAMS) -> None:
    """Print a table whose first line holds the headings. `width` holds where the output is no terminal."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    headings, *body = lines
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=(0, 1, 0, 0))
    widths = _column_widths(lines, _width(width))
    for column, heading in enumerate(headings):
        has_figures = all(_is_figure(line[column]) for line in body)
        drawn.add_column(Text(printable(heading)), justify="right" if has_figures else "left", width=widths[column])
    for line in body:
        drawn.add_row(*(Text(printable(cell)) for cell in line))
    print(f"\n{title}:" if title else "")
    Console(width=sum(widths) + 3 * len(widths), highlight=False).print(drawn)
