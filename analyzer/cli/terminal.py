"""Tables and sentences for people. Nothing that a user typed is taken for markup."""

import shutil
import sys
import textwrap
from collections.abc import Sequence

from analyzer.cli.streams import printable


def _width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 1000


def paragraph(text: str, bullet: str = "") -> None:
    """Text with line breaks of its own, such as TOML to paste, is left as it is."""
    if "\n" not in text:
        text = textwrap.fill(
            text, _width() - 1, initial_indent=bullet, subsequent_indent=" " * len(bullet), break_on_hyphens=False
        )
    print(printable(text))


def _fitted(lines: Sequence[Sequence[str]]) -> list[int]:
    """Column widths. Only long text is wrapped: a path or a number is never broken, even at the terminal's edge."""
    from rich.cells import cell_len

    columns = list(zip(*lines, strict=True))
    widths = [max(map(cell_len, cells)) for cells in columns]
    least = [
        max([min(width, 18), *(cell_len(word) for cell in cells for word in cell.split())])
        for cells, width in zip(columns, widths, strict=True)
    ]
    for _ in range(sum(widths) + 2 * len(widths) - 2 - _width()):
        if slack := [column for column, width in enumerate(widths) if width > least[column]]:
            widths[max(slack, key=widths.__getitem__)] -= 1
    return widths


def table(lines: Sequence[Sequence[str]], title: str = "") -> None:
    """The first line holds the headings."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    head, *body = lines
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=(0, 1, 0, 0))
    widths = _fitted(lines)
    for column, heading in enumerate(head):
        numeric = all(line[column][:1] in "0123456789+-<>–" and len(line[column]) < 25 for line in body)
        drawn.add_column(Text(printable(heading)), justify="right" if numeric else "left", width=widths[column])
    for line in body:
        drawn.add_row(*(Text(printable(cell)) for cell in line))
    print(f"\n{title}:" if title else "")
    Console(width=sum(widths) + 3 * len(widths), highlight=False).print(drawn)
