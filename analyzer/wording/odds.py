"""The odds of one matchup, or of a grid of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from analyzer import words
from analyzer.model.columns import WHOLE_FIGHT, Column
from analyzer.model.prices import Price
from analyzer.questions.odds import MatchupOdds, Row
from analyzer.study.effort import EXACT
from analyzer.study.sweep import Sweep
from analyzer.wording import markup
from analyzer.wording.endings import EndingTables
from analyzer.wording.formats import ASSUMES, of_columns, shown
from analyzer.wording.method import BEST_PLAY, best_play_note, how_it_is_played
from analyzer.wording.verdict import Verdict
from analyzer.wording.who_wins import who_wins

if TYPE_CHECKING:
    import pandas as pd

    from analyzer.wording.answer import Answer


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
    row: Row
    house_rules: Sequence[str] = ()
    """The rulings of ours that the answer rests on."""
    story: Sequence[str] = ()
    """One fight told in full, if it was asked for."""
    exact_row: Row | None = field(default=None, compare=False)
    """Beside a simulation, the exact figures, if they were asked for and quick to find."""
    tables: Mapping[str, "Answer"] = field(default_factory=dict, compare=False)
    """`rounds` is when the fights end, and `left` what the winner has left. `analyzer.chart` draws each."""
    idle: Sequence[str] = field(default=(), compare=False)
    """The columns that say nothing about this matchup, and are kept out of the table for people."""
    prices: Mapping[str, Price] = field(default_factory=dict, compare=False)
    """The prices of the teams `a` and `b`, in a game of teams."""
    solvable: bool = field(default=True, compare=False)
    """It is false if `beside_exact` found the matchup to be past the solver's limits."""
    dice_in_words: str = ""
    how_it_is_played: str = ""
    """What a designer's steps leave open, such as how the players choose. It is also the end of `dice_in_words`."""
    has_choices: bool = False

    def __getattr__(self, name: str) -> Any:
        if name in self.__dict__.get("row", ()):
            return self.row[name]
        raise AttributeError(f"these odds have no {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.row]

    def to_frame(self) -> "pd.DataFrame":
        return _frame(self.row, self.columns, {}, BEST_PLAY if self.has_choices else "")

    @property
    def verdict(self) -> Verdict:
        """Say who wins, in one sentence."""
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
        """Return one column as text. An estimate reads 0% or 100% only on the exact solver's word."""
        if self.method == "exact":
            exact, _ = shown(self.row, column)
            return Line(column, "", "", exact)
        estimate, interval = shown(self.row, column)
        if self.exact_row is None:
            return Line(column, estimate, interval, "")
        exact, _ = shown(self.exact_row, column)
        value = self.exact_row[column.name]
        is_certain_either_way = not column.mean and value in (0, 1) and self.row[column.name] == value
        return Line(column, exact if is_certain_either_way else estimate, interval, exact)

    @property
    def lines(self) -> list[Line]:
        """Return the lines that people see, with the whole fight first."""
        columns = (column for column in self.columns if column.name not in self.idle)
        return [self.line(column) for column in sorted(columns, key=lambda column: column.span != WHOLE_FIGHT)]

    def layout(self, *, with_names: bool = True) -> list[list[list[str]]]:
        """Return a table for the whole fight, and one for the opening combat. Each has its headings first."""
        simulated = self.method != "exact"
        solved = not simulated or self.exact_row is not None
        wanted = [True, with_names, simulated, simulated, solved]  # By heading.
        tables = []
        for span, lines in groupby(self.lines, lambda line: line.column.span):
            head = span.capitalize(), "Column", "Estimate", "95% interval", "Exact"
            body = ((line.column.label, line.column.name, line.estimate, line.interval, line.exact) for line in lines)
            tables.append([list(compress(cells, wanted)) for cells in (head, *body)])
        return tables

    def __repr__(self) -> str:
        lines = [line for table in self.layout() for line in table]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join([self.verdict, self.title, *filter(None, [self.how_it_is_played]), *table])

    def html(self, notes: Sequence[str], *, with_names: bool = True) -> str:
        """Return the odds for a notebook, with the `notes` under the verdict."""
        table = "".join(markup.rows(head, body) for head, *body in self.layout(with_names=with_names))
        story = markup.tagged("pre", "\n".join(self.story)) if self.story else ""
        return markup.in_notebook(
            f"<p>{markup.tagged('strong', self.verdict)}</p>{markup.tagged('p', *notes)}<table>{table}</table>"
            f"{story}{markup.rulings(self.house_rules, self.changed)}"
        )

    def _repr_html_(self) -> str:
        return self.html([f"{self.title}. {self.dice_in_words}"])


def _frame(values: Row, columns: Sequence[Column], labels: Mapping[str, str], assumes: str) -> "pd.DataFrame":
    """Return a table of odds. Each of the `values` is an array by row, or one value for all the rows."""
    import pandas as pd

    size = np.size(values["a_victory"])
    is_exact = np.broadcast_to(values["method"] == EXACT, size)
    of_simulations = {}
    for name in ("trials", "seed"):
        numbers = np.full(size, 0 if values[name] is None else values[name], np.int64)
        of_simulations[name] = pd.arrays.IntegerArray(numbers, mask=is_exact.copy())
    frame = pd.DataFrame({**values, **of_simulations}, index=pd.RangeIndex(size))
    if assumes:
        frame.attrs[ASSUMES] = assumes
    return of_columns(frame, columns, labels)


def grid_table(values: Row, sweep: Sweep) -> "pd.DataFrame":
    """Return the table of a grid, from what `grids.measure` found."""
    return _frame(values, sweep.book.game.columns, sweep.labels, best_play_note(sweep.book))


def as_odds(found: MatchupOdds, sweep: Sweep) -> Odds:
    """Return one matchup's odds as users get them, with what they rest on."""
    game, matchup = sweep.book.game, sweep.first_matchup
    house_rules, topics = sweep.house_rules(), sweep.topics()
    dice = game.mechanic.description.dice_in_words(matchup.terms) if game.mechanic else ""
    played = how_it_is_played(sweep.book)
    return Odds(
        game=game.name,
        columns=game.columns,
        row=found.row,
        house_rules=house_rules,
        story=found.story,
        exact_row=found.exact_row,
        tables=EndingTables(game, found, house_rules, best_play_note(sweep.book)),
        idle=tuple(column.name for column in game.columns if column.topic not in topics),
        prices={"a": matchup.a.price, "b": matchup.b.price} if game.member_game else {},
        solvable=found.solvable,
        dice_in_words=f"{dice} {played}".strip(),
        how_it_is_played=played,
        has_choices=bool(best_play_note(sweep.book)),
    )
