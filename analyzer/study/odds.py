"""The odds of one matchup."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from analyzer import words
from analyzer.errors import InputError
from analyzer.games import GAMES, mean_named
from analyzer.games.shop import Price
from analyzer.games.teams import member_game
from analyzer.model.matchups import Batch
from analyzer.settings.catalogue import changes_in_brief
from analyzer.study import grids, solving, streams
from analyzer.study.aftermath import Aftermath
from analyzer.study.effort import Effort
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.study.verdicts import who_wins

if TYPE_CHECKING:
    import pandas as pd

    from analyzer.study.answer import Answer

_QUICK = 5.0
"""The most seconds that are spent on an exact figure to stand beside an estimate."""
_STORY_CHUNK = 2**40
"""A chunk number that no simulation reaches."""


def shown(row: Mapping[Any, Any], name: str) -> tuple[str, str]:
    """A column's value and its interval, with no more digits than the interval supports."""
    value, low, high = row[name], row.get(f"{name}_low"), row.get(f"{name}_high")
    if low is None or high is None:
        return (words.number(value, 3) if mean_named(name) else words.exact_percent(value)), ""
    if mean_named(name) and high == math.inf:
        return words.number(value, 0), f"{words.number(low, 0)} or more"
    if mean_named(name):
        decimals = min(3, words.decimals_for((high - low) / 2))
        value, low, high = (words.number(number, decimals) for number in (value, low, high))
    else:
        decimals = words.decimals_for((high - low) * 50)
        value = words.estimated_percent(value, low, high, decimals)
        low, high = words.percent(low, decimals), words.percent(high, decimals)
    return value, "" if low == "–" else f"{low} to {high}"


@dataclass(frozen=True, repr=False)
class Odds:
    """Every column of the result is an attribute: `odds.a_victory`, `odds.a_victory_low`, `odds.trials`."""

    game: str
    row: Mapping[str, Any]
    house_rules: Sequence[str] = ()
    """The rulings, ours or yours, that the answer rests on."""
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
    """Whether the exact solver would take this matchup. It is asked only for `beside_exact`."""

    def __getattr__(self, name: str) -> Any:
        if name in self.__dict__.get("row", ()):
            return self.row[name]
        raise AttributeError(f"these odds have no {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.row]

    def to_frame(self) -> "pd.DataFrame":
        return grids.frame(dict(self.row))

    @property
    def verdict(self) -> str:
        """Who wins, in one sentence."""
        return who_wins(self.exact_row or self.row)

    @property
    def title(self) -> str:
        how = "exact" if self.method == "exact" else f"{words.count(self.trials, 'fight')}, seed {self.seed}"
        return f"A: {self._priced('a')} against B: {self._priced('b')} ({self.game}; {how})"

    def _priced(self, side: str) -> str:
        if side not in self.prices:
            return str(self.row[side])
        points, unpriced = self.prices[side]
        free = f", with no price for {words.listed(unpriced, 3)}" if unpriced else ""
        return f"{self.row[side]} ({points:,.10g} points{free})"

    def figure(self, name: str) -> tuple[str, str]:
        """A column's value and its interval, as text. An estimate reads 0% or 100% only on the exact solver's word."""
        value, interval = shown(self.row, name)
        if self.exact_row and not mean_named(name) and self.exact_row[name] == self.row[name] in (0, 1):
            value = words.exact_percent(self.row[name])
        return value, interval

    def lines(self) -> list[list[str]]:
        """The table for people, with its headings first."""
        simulated = self.method != "exact"
        exact_row = self.exact_row if simulated else self.row
        head = ["Covers", "Outcome", "Column"]
        if simulated:
            head += ["Estimate", "95% interval"]
        if exact_row:
            head.append("Exact")
        lines = [head]
        for column in GAMES[self.game].columns:
            if column.name in self.idle:
                continue
            line = [column.span, column.label, column.name]
            if simulated:
                line += self.figure(column.name)
            if exact_row:
                exact, _ = shown(exact_row, column.name)
                line.append(exact)
            lines.append(line)
        return lines

    def __repr__(self) -> str:
        lines = self.lines()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join([self.verdict, self.title, *table])

    def _repr_html_(self) -> str:
        def cells(tag: str, texts: Sequence[str]) -> str:
            return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)

        head, *body = self.lines()
        changed = f"<p>Changed: {html.escape(changes_in_brief(self.changed))}</p>" if self.changed else ""
        story = cells("pre", ["\n".join(self.story)]) if self.story else ""
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{cells("strong", [self.verdict])}</p>'
            f"{cells('p', [self.title])}{changed}"
            f"<table><thead><tr>{cells('th', head)}</tr></thead>"
            f"<tbody>{''.join('<tr>' + cells('td', line) + '</tr>' for line in body)}</tbody></table>"
            f"<details><summary>House rules</summary><ul>{cells('li', self.house_rules)}</ul></details>{story}</div>"
        )


def one_row(columns: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value.item() if hasattr(value, "item") else value for name, value in columns.items()}


def _exact_if_quick(sweep: Sweep) -> dict[str, Any] | None:
    if sweep.book.game.work(sweep.first_matchup).exact >= _QUICK:
        return None
    try:
        return one_row(grids.measure_in_full(sweep, Effort(exact=True), Runner(jobs=1), advise=False).columns)
    except InputError:  # Too big to solve, which need not spoil the simulation.
        return None


def one_fight(sweep: Sweep, seed: int) -> list[str]:
    """Told roll by roll."""
    game, matchup = sweep.book.game, sweep.first_matchup
    return game.narrate(matchup, streams.stream(seed, game.identity(matchup), _STORY_CHUNK))


def odds(sweep: Sweep, effort: Effort, runner: Runner, *, explain: bool, beside_exact: bool) -> Odds:
    game, matchup = sweep.book.game, sweep.first_matchup
    measured = grids.measure_in_full(sweep, effort, runner)
    row, house_rules = one_row(measured.columns), sweep.house_rules()
    exact_row = _exact_if_quick(sweep) if beside_exact and not effort.exact else None
    story = one_fight(sweep, effort.seed) if explain else ()
    teams = {"a": matchup.a, "b": matchup.b} if member_game(game) else {}
    if effort.exact:
        tables = Aftermath(game.name, row, house_rules, partial(game.aftermath, matchup), list(teams.values()))
    else:
        shares = {name: fights / row["trials"] for name, fights in measured.histograms.items()}
        tables = Aftermath(game.name, row, house_rules, shares, list(teams.values()))
    touched = sweep.topics()
    idle = tuple(column.name for column in game.columns if column.topic not in touched)
    prices = {side: team.price for side, team in teams.items()}
    solvable = effort.exact or not beside_exact or solving.can_solve(game, Batch.of(matchup))
    return Odds(game.name, row, house_rules, story, exact_row, tables, idle, prices, solvable)
