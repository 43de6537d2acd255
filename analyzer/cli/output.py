"""Delivering a result: to the terminal or a program, and to the files that were asked for."""

import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from analyzer.api.outputs import chart, heatmaps
from analyzer.cli import terminal
from analyzer.cli.options import Call, Format
from analyzer.cli.streams import OutputFailed, printable, say
from analyzer.errors import unknown
from analyzer.files import results
from analyzer.mechanics.steps.model import STEPS
from analyzer.settings.catalogue import in_brief, rests_on, when_outnumbered
from analyzer.study.sweep import Sweep
from analyzer.wording.formats import shown
from analyzer.wording.odds import Odds

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from analyzer.wording.answer import Answer

_MOST_ROWS = 300
_NOTABLE = 1e-4
_TITLES = {
    "losses": "What each plan of A's gives up against best play",
    "actions": "What A loses when an action is banned, and its share of best play's actions",
    "break_even": "The nearest value at which an idle action is worth its AP, and what a ban then costs A",
    "lists": "The best list at each budget",
    "cycles": "Cycles: each beats the next, and the third beats the first",
    "dominated": "Both dearer and worse than another",
    "worst": "Where flat prices fail worst",
    "not_varied": "House rulings that have no setting",
    "claims": "Claims",
    "brawlers": "Brawlers",
    "gangs": "Gangs",
    "weapons": "Weapons",
    "traits": "Traits",
}
"""The further tables that are printed. Others are too long, or are told in the notes."""
_TITLES_BY_KIND = {"sequences": {"budgets": "The best sequence for each AP budget"}}


def _deliver(
    call: Call,
    table: Any,
    for_people: Callable[[], None],
    draw: Callable[[], "Axes"],
    more: Mapping[str, Any] | None = None,
) -> None:
    """Files come first, so that a closed pipe loses nothing; and a file that fails does not cost the printout."""

    def write_files() -> None:
        if call.out is not None:
            results.save(table, call.out, more)
            say(f"wrote {call.out}")
        if call.plot is not None:
            from analyzer.plots import canvas

            with canvas.detached():
                canvas.save(canvas.figure_of(draw()), call.plot)
            say(f"wrote {call.plot}")

    def print_out() -> None:
        if call.format == Format.TABLE:
            for_people()
        else:
            (results.write_csv if call.format == Format.CSV else results.write_json)(table, sys.stdout)
        sys.stdout.flush()

    try:
        write_files()
    except Exception:
        with suppress(OutputFailed):  # The lost file is the news, even if the reader has left too.
            print_out()
        raise
    print_out()


def _basis(call: Call, house_rules: Sequence[str] | None) -> None:
    """One line on what an answer rests on, or with --rulings the whole list. `house_rules` is None for no odds."""
    sources, parts = [*call.other_inputs, *call.loaded.sources], []
    if sources:
        parts.append(f"Read {', '.join(sources)}.")
    if call.changes:
        parts.append(f"Changed: {'; '.join(in_brief([f'{path}={value}' for path, value in call.changes.items()]))}.")
    if house_rules is not None:
        ending = "." if not house_rules else ":" if call.rulings else "; --rulings lists them."
        parts.append(rests_on(house_rules) + ending)
    if parts:
        print()
        terminal.paragraph(" ".join(parts))
    for rule in house_rules or () if call.rulings else ():
        terminal.paragraph(rule, "  - ")


def _rows(lines: Sequence[Sequence[str]], total: int, title: str = "") -> None:
    terminal.table(lines, title)
    if total >= len(lines):
        print(f"... and {total - len(lines) + 1:,} more rows; --format csv or --out gives them all.")


def _rows_worth_showing(table: "Answer") -> int:
    """Without the long tail of chances that are too small to matter."""
    chances = table.select_dtypes(float).sum(axis=1).to_numpy()
    (notable,) = (chances >= min(_NOTABLE, chances.max())).nonzero()
    return min(int(notable[-1]) + 1, _MOST_ROWS)


def _further_table(call: Call, result: Odds, name: str) -> None:
    from analyzer.wording.formats import readable

    table = result.tables[name]

    def for_people() -> None:
        terminal.paragraph(f"{result.verdict} {table.verdict}")
        terminal.paragraph(result.title)
        _rows(readable(table, _rows_worth_showing(table)), len(table))
        _end_of_odds(call, result)

    _deliver(call, table, for_people, lambda: chart(table))


def _end_of_odds(call: Call, result: Odds) -> None:
    if result.story:
        print("\nOne fight:", *map(printable, result.story), sep="\n")
    _basis(call, result.house_rules)


def odds(call: Call, result: Odds) -> None:
    def for_people() -> None:
        terminal.paragraph(result.verdict)
        terminal.paragraph(result.title)
        if result.dice_in_words:
            terminal.paragraph(result.dice_in_words)
        for table in result.layout():
            terminal.table(table)
        if not result.solvable:
            terminal.paragraph("This fight is too big to solve exactly.")
        elif result.method != "exact" and result.exact_row is None:
            terminal.paragraph("The exact figures would take a while; --exact works them out.")
        _end_of_odds(call, result)

    if result.story and call.format != Format.TABLE:
        say("\n".join(result.story))
    if call.table is None:
        _deliver(call, result.row, for_people, lambda: chart(result))
    else:
        _further_table(call, result, call.table)


def grid(call: Call, frame: "pd.DataFrame", sweep: Sweep) -> None:
    from analyzer.plots import labels

    game, paths = sweep.book.game, [place.path for place, _ in sweep.axes]
    show = call.show.strip().lower()

    def for_people() -> None:
        terminal.paragraph(f"{labels.fighters(frame)} ({game.name}). {labels.method(frame)}")
        wanted = {column.name for column in game.columns if column.headline}
        if frame["undecided"].any():
            wanted |= {"b_victory", "undecided"}
        # The shown column goes last, beside its interval.
        columns = [column for column in game.columns if column.name in wanted - {show}]
        columns += [column for column in game.columns if column.name == show]
        simulated = f"{show}_low" in frame
        head = [*paths, *(column.name for column in columns)]
        if simulated:
            head.append("95% interval")
        lines = [head]
        for row in frame.head(_MOST_ROWS).to_dict("records"):
            values = {str(name): value for name, value in row.items()}
            line = [str(row[path]) for path in paths]
            for column in columns:
                figure, _ = shown(values, column)
                line.append(figure)
            if simulated:
                _, interval = shown(values, game.column(show))
                line.append(interval)
            lines.append(line)
        _rows(lines, len(frame))
        for span in dict.fromkeys(column.span for column in columns):
            terminal.paragraph(f"{span.capitalize()}: {', '.join(c.name for c in columns if c.span == span)}.")
        if outnumbered := when_outnumbered(sweep.book):
            terminal.paragraph(outnumbered)
        _basis(call, sweep.house_rules())

    _deliver(call, frame, for_people, lambda: heatmaps(frame, paths, show))


def _further_fields(paths: Iterable[str]) -> list[str]:
    by_section: dict[str, dict[str, None]] = defaultdict(dict)
    for path in paths:
        by_section[path.partition(".")[0]][path.rpartition(".")[2]] = None
    return [f"{section}.NAME also takes {', '.join(fields)}." for section, fields in by_section.items()]


def _settings_of_a_game(game: str, rows: "pd.DataFrame") -> None:
    """Print one game's part of `rules`. A step's text is code, so it stands whole below the table."""
    settings, laws = rows[(rows["setting"] != "") & ~rows["unused"]], rows[rows["setting"] == ""]
    is_code = settings["setting"].str.startswith(f"{STEPS}.") & settings["setting"].str.endswith(".do")
    lines = [["setting", "value", "origin", "meaning"]]
    for rule in settings[~is_code].to_dict("records"):
        lines.append([rule["setting"], rule["value"], rule["origin"], f"{rule['meaning']} ({rule['allowed']})"])
    terminal.table(lines, f"The {game}'s settings", terminal.PAGE)
    for line in _further_fields(rows["setting"][rows["unused"]]):
        terminal.paragraph(line, width=terminal.PAGE)
    for rule in settings[is_code].to_dict("records"):
        print(printable(f"\n{rule['setting']} ({rule['origin']}):\n{textwrap.indent(rule['value'], '    ')}"))
    lines = [["origin", "rule"], *laws[["origin", "meaning"]].to_numpy().tolist()]
    terminal.table(lines, "With no setting", terminal.PAGE)


def rules(call: Call, result: "Answer") -> None:
    def for_people() -> None:
        terminal.paragraph(result.verdict, width=terminal.PAGE)
        for game, rows in result.groupby("game", sort=False):
            _settings_of_a_game(str(game), rows)
        _basis(call, None)

    _deliver(call, result, for_people, lambda: chart(result))


def _across(table: "pd.DataFrame", down: str, across: str, value: str, title: str) -> None:
    from analyzer.wording.formats import cell

    cells = {(row[down], row[across]): cell(table, row, value) for row in table.to_dict("records")}
    heads = list(table[across].unique())
    lines = [[name, *(cells[name, head] for head in heads)] for name in table[down].unique()]
    terminal.table([["", *heads], *lines], title)


def answer(call: Call, result: "Answer", most: int = _MOST_ROWS) -> None:
    from analyzer.wording.formats import readable

    if call.table is not None and call.table not in result.tables:
        raise unknown("--table", call.table, result.tables)
    main = result if call.table is None else result.tables[call.table]
    others = {name: table for name, table in result.tables.ready.items() if not table.equals(result.to_frame())}

    def for_people() -> None:
        terminal.paragraph(result.about["where_best"] if call.table == "situations" else result.verdict)
        if call.table == "situations":
            _across(main, "item", "situation", "score", "An average fighter's score with it, against each other weapon")
        elif result.kind == "tactics" and call.table is None:
            _across(
                main, "plan_a", "plan_b", "a_victory", "A's victory (whole fight), with A's plan down and B's across"
            )
        elif len(main):
            _rows(readable(main, most if call.table is None else _MOST_ROWS), len(main))
        titles = _TITLES | _TITLES_BY_KIND.get(result.kind, {})
        for name, table in others.items() if call.table is None else ():
            if name in titles and len(table):
                _rows(readable(table, 30), len(table), titles[name])
        notes = [] if call.table == "situations" else result.notes
        if notes:
            print()
        for note in notes:
            terminal.paragraph(note)
        _basis(call, result.about.get("house_rules"))

    if call.format != Format.TABLE and result.kind in ("check", "tune", "diff", "armoury", "feel"):
        say("\n".join([result.verdict, *result.notes]))
    if call.format != Format.TABLE and result.kind == "roster" and others and call.table is None:
        say(f"{result.verdict} For the others, add --table {' or '.join(others)}.")
    _deliver(call, main, for_people, lambda: chart(result, call.table), others)
