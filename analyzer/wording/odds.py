"""The odds of one matchup, or of a grid of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from analyzer import words
from analyzer.errors import OverBudget, TooBig
from analyzer.model.columns import WHOLE_FIGHT, Column
from analyzer.model.prices import Price
from analyzer.settings.catalogue import when_outnumbered
from analyzer.study import finding, grids, streams
from analyzer.study.effort import EXACT, Effort
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording import markup
from analyzer.wording.endings import Tables
from analyzer.wording.formats import of_columns, shown
from analyzer.wording.verdicts import who_wins

if TYPE_CHECKING:
    import pandas as pd

    from analyzer.wording.answer import Answer

_STORY_CHUNK = 2**40
"""A chunk number that no simulation reaches."""


class Line(NamedTuple):
    """One column of the odds, as text. What does not apply is empty."""

    column: Column
    estimate: str
    interval: str
    exact: str


@dataclass(frozen=True, repr=False)
class Odds:
    """Every column of the result is an attribute: `odds.a_victory`, `odds.a_victory_low`, `odds.trials`."""

    game: str
    columns: Sequence[Column]
    row: Mapping[str, Any]
    house_rules: Sequence[str] = ()
    """The rulings of ours that the answer rests on."""
    story: Sequence[str] = ()
    """One fight told in full, if it was asked for."""
    exact_row: Mapping[str, Any] | None = field(default=None, compare=False)
    """Beside a simulation, the exact figures, if they were asked for and quick to find."""
    tables: Mapping[str, "Answer"] = field(default_factory=dict, compare=False)
    """`rounds` is when the fights end, and `left` what the winner has left. `analyzer.chart` draws each."""
    idle: Sequence[str] = field(default=(), compare=False)
    """The columns that say nothing about this matchup, and are kept out of the table for people."""
    prices: Mapping[str, Price] = field(default_factory=dict, compare=False)
    """Of the teams `a` and `b`, in a game of teams."""
    solvable: bool = field(default=True, compare=False)
    """It is false if `beside_exact` found the matchup to be past the solver's limits."""
    dice_in_words: str = ""
    outnumbered: str = ""
    """Which of a designer's steps an outnumbered fighter plays. It is also the end of `dice_in_words`."""

    def __getattr__(self, name: str) -> Any:
        if name in self.__dict__.get("row", ()):
            return self.row[name]
        raise AttributeError(f"these odds have no {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.row]

    def to_frame(self) -> "pd.DataFrame":
        return frame(dict(self.row), self.columns)

    @property
    def verdict(self) -> str:
        """Who wins, in one sentence."""
        return who_wins(self.exact_row or self.row)

    @property
    def title(self) -> str:
        how = "exact" if self.method == "exact" else f"{words.count(self.trials, 'fight')}, seed {self.seed}"
        return f"A: {self._priced('a')} against B: {self._priced('b')} ({self.game}; {how})"

    def _priced(self, side: str) -> str:
        if side not in self.prices or self.prices[side].points == 0:
            return str(self.row[side])
        points, unpriced = self.prices[side]
        free = f", with no price for {words.listed(unpriced, 3)}" if unpriced else ""
        return f"{self.row[side]} ({points:,.10g} points{free})"

    def line(self, column: Column) -> Line:
        """An estimate reads 0% or 100% only on the exact solver's word."""
        if self.method == "exact":
            return Line(column, "", "", shown(self.row, column)[0])
        (estimate, interval), exact = (
            shown(self.row, column),
            shown(self.exact_row, column)[0] if self.exact_row else "",
        )
        if self.exact_row and not column.mean and self.exact_row[column.name] == self.row[column.name] in (0, 1):
            estimate = exact
        return Line(column, estimate, interval, exact)

    @property
    def lines(self) -> list[Line]:
        """Those that people see, with the whole fight first."""
        columns = (column for column in self.columns if column.name not in self.idle)
        return [self.line(column) for column in sorted(columns, key=lambda column: column.span != WHOLE_FIGHT)]

    def layout(self, *, with_names: bool = True) -> list[list[list[str]]]:
        """A table for the whole fight, and one for the opening combat. Each has its headings first."""
        simulated = self.method != "exact"
        wanted = [True, with_names, simulated, simulated, not simulated or self.exact_row is not None]
        tables = []
        for span, lines in groupby(self.lines, lambda line: line.column.span):
            head = span.capitalize(), "Column", "Estimate", "95% interval", "Exact"
            body = ((line.column.label, line.column.name, *line[1:]) for line in lines)
            tables.append([list(compress(cells, wanted)) for cells in (head, *body)])
        return tables

    def __repr__(self) -> str:
        lines = [line for table in self.layout() for line in table]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join([self.verdict, self.title, *filter(None, [self.outnumbered]), *table])

    def html(self, notes: Sequence[str], *, with_names: bool = True) -> str:
        """The `notes` stand under the verdict."""
        table = "".join(markup.rows(head, body) for head, *body in self.layout(with_names=with_names))
        story = markup.tagged("pre", "\n".join(self.story)) if self.story else ""
        return markup.in_notebook(
            f"<p>{markup.tagged('strong', self.verdict)}</p>{markup.tagged('p', *notes)}<table>{table}</table>"
            f"{story}{markup.rulings(self.house_rules, self.changed)}"
        )

    def _repr_html_(self) -> str:
        return self.html([f"{self.title}. {self.dice_in_words}"])


def frame(columns: dict[str, Any], declared: Sequence[Column], labels: Mapping[str, str] = {}) -> "pd.DataFrame":
    import pandas as pd

    size = np.size(columns["a_victory"])
    solved = np.broadcast_to(columns["method"] == EXACT, size)
    whole = {
        name: pd.arrays.IntegerArray(
            np.full(size, 0 if columns[name] is None else columns[name], np.int64), solved.copy()
        )
        for name in ("trials", "seed")
    }
    return of_columns(pd.DataFrame(columns | whole, index=pd.RangeIndex(size)), declared, labels)


def grid(sweep: Sweep, effort: Effort, runner: Runner) -> "pd.DataFrame":
    return frame(grids.measure(sweep, effort, runner), sweep.book.game.columns, sweep.labels)


def one_row(columns: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value.item() if hasattr(value, "item") else value for name, value in columns.items()}


def one_fight(sweep: Sweep, seed: int) -> list[str]:
    """Told roll by roll."""
    game, matchup = sweep.book.game, sweep.first_matchup
    return game.engine.narrate(matchup, streams.stream(seed, game.engine.stream_key(matchup), _STORY_CHUNK))


def odds(
    sweep: Sweep, effort: Effort, runner: Runner, *, explain: bool, beside_exact: bool, cases: float = finding.QUICKLY
) -> Odds:
    """Find one matchup's odds. Exact figures stand beside the estimates only if they fit a budget of `cases`."""
    game, matchup = sweep.book.game, sweep.first_matchup
    found = grids.find(sweep, effort, runner)
    row, house_rules = one_row(grids.columns_of(sweep, found, effort)), sweep.house_rules()
    histograms: Any = partial(game.engine.exact_histograms, matchup)
    exact_row, solvable = None, True
    if row["trials"]:
        histograms = {name: fights / row["trials"] for name, fights in found.histograms.items()}
        if beside_exact:
            try:
                solved = finding.solved_within(game, matchup, cases)
                exact_row = one_row(grids.columns_of(sweep, solved, finding.EXACTLY))
            except TooBig as refusal:  # That need not spoil the simulation.
                solvable = isinstance(refusal, OverBudget)
    story = one_fight(sweep, effort.seed) if explain else ()
    teams = {"a": matchup.a, "b": matchup.b} if game.member_game else {}
    tables, touched = Tables(game, row, house_rules, histograms, list(teams.values())), sweep.topics()
    idle = tuple(column.name for column in game.columns if column.topic not in touched)
    prices = {side: team.price for side, team in teams.items()}
    dice = game.mechanic.dice_in_words(matchup.terms) if game.mechanic else ""
    outnumbered = when_outnumbered(sweep.book)
    dice = f"{dice} {outnumbered}".strip()
    return Odds(
        game.name, game.columns, row, house_rules, story, exact_row, tables, idle, prices, solvable, dice, outnumbered
    )
