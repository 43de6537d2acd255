"""Delivering a result: to the terminal or a program, and to the files that were asked for."""

import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from analyzer.api.outputs import chart, heatmaps
from analyzer.cli import terminal
from analyzer.cli.options import Call, Format
from analyzer.cli.streams import OutputFailed, printable, say
from analyzer.errors import unknown
from analyzer.files import results
from analyzer.games.protocol import Game
from analyzer.mechanics.steps.model import STEPS
from analyzer.model.columns import Column
from analyzer.settings.catalogue import in_brief, rests_on
from analyzer.study.sweep import Sweep
from analyzer.wording.formats import shown
from analyzer.wording.method import how_it_is_played
from analyzer.wording.odds import Odds

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from analyzer.wording.answer import Answer

_MOST_ROWS = 300
_MOST_FURTHER_ROWS = 30
_NOTABLE = 1e-4
_WITH_A_NEEDED_VERDICT = ("check", "tune", "diff", "armoury", "warband", "feel", "choices")
"""The answers whose rows do not say it all. With --format csv or json, their verdict goes to standard error."""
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
_TITLES_BY_KIND = {
    "warband": {"prices": "Fighters and items", "sizes": "The best warband of each size"},
    "sequences": {"budgets": "The best sequence for each AP budget"},
}


def _deliver(
    call: Call,
    table: results.Results,
    for_people: Callable[[], None],
    draw: Callable[[], "Axes"],
    more: Mapping[str, "pd.DataFrame"] | None = None,
) -> None:
    """Write the files that were asked for, and print the table. `for_people` prints it, and `draw` makes its figure.

    Files come first, so that a closed pipe loses nothing. A file that fails does not cost the printout.
    """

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
        elif call.format == Format.CSV:
            results.write_csv(table, sys.stdout)
        else:
            results.write_json(table, sys.stdout)
        sys.stdout.flush()

    try:
        write_files()
    except Exception:
        with suppress(OutputFailed):  # The lost file is the news, even if the reader has left too.
            print_out()
        raise
    print_out()


def _basis(call: Call, house_rules: Sequence[str] | None) -> None:
    """Print one line on what an answer rests on, and with --rulings the list. `house_rules` is None for no odds."""
    sentences = []
    sources = [*call.other_inputs, *call.loaded.sources]
    if sources:
        sentences.append(f"Read {', '.join(sources)}.")
    if call.changes:
        pairs = [f"{path}={value}" for path, value in call.changes.items()]
        sentences.append(f"Changed: {'; '.join(in_brief(pairs))}.")
    if house_rules:
        ending = ":" if call.rulings else "; --rulings lists them."
        sentences.append(rests_on(house_rules) + ending)
    elif house_rules is not None:
        sentences.append(f"{rests_on(house_rules)}.")

    if sentences:
        print()
        terminal.paragraph(" ".join(sentences))
    if house_rules and call.rulings:
        for rule in house_rules:
            terminal.paragraph(rule, "  - ")


def _print_rows(lines: Sequence[Sequence[str]], total: int, title: str = "") -> None:
    """Print headings and the first rows of a table that has `total` rows."""
    terminal.table(lines, title)
    left_out = total - (len(lines) - 1)
    if left_out > 0:
        print(f"... and {left_out:,} more rows; --format csv or --out gives them all.")


# The odds of one fight, and of a grid


def _rows_worth_showing(table: "Answer") -> int:
    """Return how many rows come before the long tail of chances that are too small to matter."""
    chances = table.select_dtypes(float).sum(axis=1).to_numpy()
    (notable,) = (chances >= min(_NOTABLE, chances.max())).nonzero()
    return min(int(notable[-1]) + 1, _MOST_ROWS)


def _further_table(call: Call, result: Odds, name: str) -> None:
    from analyzer.wording.formats import readable

    table = result.tables[name]

    def for_people() -> None:
        terminal.paragraph(f"{result.verdict} {table.verdict}")
        terminal.paragraph(result.title)
        _print_rows(readable(table, _rows_worth_showing(table)), len(table))
        _end_of_odds(call, result)

    _deliver(call, table, for_people, lambda: chart(table))


def _end_of_odds(call: Call, result: Odds) -> None:
    if result.story:
        print("\nOne fight:", *map(printable, result.story), sep="\n")
    _basis(call, result.house_rules)


def odds(call: Call, result: Odds) -> None:
    """Deliver the odds of one fight."""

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


def _grid_columns(frame: "pd.DataFrame", game: Game, show: str) -> list[Column]:
    """Return the few columns of a grid that people see. The shown one goes last, beside its interval."""
    wanted = {column.name for column in game.columns if column.headline}
    if frame["undecided"].any():
        wanted |= {"b_victory", "undecided"}
    return [*(column for column in game.columns if column.name in wanted - {show}), game.column(show)]


def _grid_lines(frame: "pd.DataFrame", varied: list[str], columns: list[Column]) -> list[list[str]]:
    """Return the headings and the first rows. If they were simulated, the last column's interval follows it."""
    is_simulated = f"{columns[-1].name}_low" in frame
    headings = [*varied, *(column.name for column in columns)]
    lines = [[*headings, "95% interval"] if is_simulated else headings]
    for record in frame.head(_MOST_ROWS).to_dict("records"):
        row = {str(name): value for name, value in record.items()}
        figures, intervals = zip(*(shown(row, column) for column in columns), strict=True)
        line = [*(str(row[path]) for path in varied), *figures]
        lines.append([*line, intervals[-1]] if is_simulated else line)
    return lines


def grid(call: Call, frame: "pd.DataFrame", sweep: Sweep) -> None:
    """Deliver the odds of a grid."""
    from analyzer.plots import labels

    game, show = sweep.book.game, call.show.strip().lower()
    varied = [place.path for place, _ in sweep.axes]

    def for_people() -> None:
        terminal.paragraph(f"{labels.fighters(frame)} ({game.name}). {labels.method(frame)}")
        columns = _grid_columns(frame, game, show)
        _print_rows(_grid_lines(frame, varied, columns), len(frame))
        for span in dict.fromkeys(column.span for column in columns):
            names = ", ".join(column.name for column in columns if column.span == span)
            terminal.paragraph(f"{span.capitalize()}: {names}.")
        if played := how_it_is_played(sweep.book):
            terminal.paragraph(played)
        _basis(call, sweep.house_rules())

    _deliver(call, frame, for_people, lambda: heatmaps(frame, varied, show))


# The rules


def _further_fields(paths: Iterable[str]) -> list[str]:
    """Return a sentence for each section of gear, on the fields that are left out of its table as nothing uses them."""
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
    """Deliver the list of rules."""

    def for_people() -> None:
        terminal.paragraph(result.verdict, width=terminal.PAGE)
        for game, rows in result.groupby("game", sort=False):
            _settings_of_a_game(str(game), rows)
        _basis(call, None)

    _deliver(call, result, for_people, lambda: chart(result))


# The other answers


def _print_matrix(table: "pd.DataFrame", down: str, across: str, value: str, title: str) -> None:
    """Print the column `value` with a line for each entry of `down`, and a column for each of `across`."""
    from analyzer.wording.formats import cell

    cells = {(row[down], row[across]): cell(table, row, value) for row in table.to_dict("records")}
    headings = list(table[across].unique())
    lines = [[name, *(cells[name, heading] for heading in headings)] for name in table[down].unique()]
    terminal.table([["", *headings], *lines], title)


def _print_table(table: "pd.DataFrame", most: int, title: str = "") -> None:
    from analyzer.wording.formats import readable

    if len(table):
        _print_rows(readable(table, most), len(table), title)


def _print_notes(notes: Sequence[str]) -> None:
    if notes:
        print()
    for note in notes:
        terminal.paragraph(note)


def _print_answer(result: "Answer", others: Mapping[str, "pd.DataFrame"], most: int) -> None:
    """Print the verdict, the main table, the further tables that are worth it, and the notes."""
    terminal.paragraph(result.verdict)
    if result.kind == "tactics":
        title = "A's victory (whole fight), with A's plan down and B's across"
        _print_matrix(result, "plan_a", "plan_b", "a_victory", title)
    else:
        _print_table(result, most)
    titles = _TITLES | _TITLES_BY_KIND.get(result.kind, {})
    for name, table in others.items():
        if name in titles:
            _print_table(table, _MOST_FURTHER_ROWS, titles[name])
    _print_notes(result.notes)


def _print_chosen_table(result: "Answer", name: str) -> None:
    """Print the table that --table asks for."""
    if name == "situations":  # It answers a question of its own, so the armoury's verdict and notes do not fit it.
        terminal.paragraph(result.about["where_best"])
        title = "An average fighter's score with it, against each other weapon"
        _print_matrix(result.tables[name], "item", "situation", "score", title)
        return
    if name == "policy":  # The notes are about the main table.
        terminal.paragraph(result.verdict)
        terminal.paragraph(result.about["policy_key"])
        _print_table(result.tables[name], _MOST_ROWS)
        return
    terminal.paragraph(result.verdict)
    _print_table(result.tables[name], _MOST_ROWS)
    _print_notes(result.notes)


def answer(call: Call, result: "Answer", most: int = _MOST_ROWS) -> None:
    """Deliver an answer. People see `most` rows of its main table."""
    if call.table is not None and call.table not in result.tables:
        raise unknown("--table", call.table, result.tables)
    main = result if call.table is None else result.tables[call.table]
    others = {name: table for name, table in result.tables.ready.items() if not table.equals(result.to_frame())}

    def for_people() -> None:
        if call.table is None:
            _print_answer(result, others, most)
        else:
            _print_chosen_table(result, call.table)
        _basis(call, result.about.get("house_rules"))

    if call.format != Format.TABLE:
        if result.kind in _WITH_A_NEEDED_VERDICT:
            say("\n".join([result.verdict, *result.notes]))
        elif result.kind == "roster" and others and call.table is None:
            say(f"{result.verdict} For the others, add --table {' or '.join(others)}.")
    _deliver(call, main, for_people, lambda: chart(result, call.table), others)
