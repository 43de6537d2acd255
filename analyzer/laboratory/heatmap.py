"""The heatmap: its axes, and its cells as they are worked out."""

import math
import time
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import groupby, product
from typing import Any

import numpy as np

from analyzer import words
from analyzer.errors import InputError, TooBig
from analyzer.files.results import rows_as_csv
from analyzer.games.teams import COPIES
from analyzer.laboratory import axes, wording
from analyzer.laboratory.axes import Axis
from analyzer.laboratory.controls import View
from analyzer.laboratory.findings import QUICK_TO_SOLVE, titles
from analyzer.laboratory.notes import gathering, noted
from analyzer.laboratory.setup import Setup
from analyzer.model.columns import VERDICT_COLUMNS, Column
from analyzer.model.matchups import AnyMatchup
from analyzer.settings import ranges
from analyzer.settings.catalogue import rests_on, when_outnumbered
from analyzer.settings.paths import SIDES
from analyzer.settings.phrasing import sentence_case
from analyzer.study import finding, grids
from analyzer.study.effort import Effort, column_named
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording.formats import shown

MOST_CELLS = 400
_AXES = ("x", "y")
_FEWEST_TRIALS = 10_000
"""In a cell, unless the matchup itself has fewer. Otherwise a cell has a hundredth of the matchup's."""
_BETWEEN_VIEWS = 0.1
"""In seconds."""
_EXACT = "Exact odds."

Row = dict[str, Any]
Kept = MutableMapping[object, list[Row]]
A_VICTORY, B_VICTORY, _ = VERDICT_COLUMNS


class Heatmap:
    """`problems` holds what is wrong with the axes, by the key of its control."""

    def __init__(self, setup: Setup) -> None:
        self._setup, state = setup, setup.state
        self.problems: dict[str, InputError] = {}
        self._typed = {"x": state.xs, "y": state.ys}
        self._keys = {
            name: getattr(state, name) or axes.usual_key(setup, side, with_values=bool(self._typed[name]))
            for name, side in zip(_AXES, SIDES, strict=True)
        }
        self._axes: dict[str, tuple[Axis, list[Any]]] = {}
        self._suggested = dict.fromkeys(_AXES, "")
        self._column: Column = A_VICTORY
        with noted(self.problems, "show"):
            name = column_named(setup.game, state.show or A_VICTORY.name)
            self._column = setup.game.columns[setup.game.column_number(name)]
        self._sweep = self._planned() if setup.sweep else None

    def _sweep_of(self, *varied: tuple[Axis, list[Any]]) -> Sweep:
        book, state = self._setup.book, self._setup.state
        for along, _ in varied:
            copies = f"{along.varied.partition('.')[0]}.{COPIES}"
            if along.key != along.varied and axes.axis(self._setup, copies).current != 1:  # They are written out.
                book = book.amended({copies: 1})
        vary = {along.varied: [along.setting_of(value) for value in values] for along, values in varied}
        sweep = Sweep.of(book, state.a, state.b, vary, MOST_CELLS)
        _ = sweep.expanded  # This checks every cell.
        return sweep

    def _values(self, name: str, along: Axis, *, sifted: bool) -> list[Any]:
        """`sifted` checks each value by itself, and leaves out the suggested ones that the game refuses."""
        if self._typed[name].strip():
            values = ranges.values(along.place, self._typed[name])
            if sifted:
                self._sweep_of((along, values))
            return values
        values = []
        for value in axes.values_to_try(self._setup, along):
            with suppress(InputError):
                if sifted:
                    self._sweep_of((along, [along.place.parse(value)]))
                values.append(value)
        self._suggested[name] = axes.in_brief([str(value) for value in values])
        return ranges.values(along.place, values)

    def _read_axes(self, *, sifted: bool) -> None:
        self._axes = {}
        for name in _AXES:
            with noted(self.problems, name):
                along = axes.axis(self._setup, self._keys[name])
                if any(other.varied == along.varied for other, _ in self._axes.values()):
                    raise InputError(f"{along.label} is varied twice")
                with noted(self.problems, f"{name}s"):
                    self._axes[name] = along, self._values(name, along, sifted=sifted)

    def _planned(self) -> Sweep | None:
        self._read_axes(sifted=False)
        if not self.problems:
            with suppress(InputError):
                return self._sweep_of(*self._axes.values())
            self._read_axes(sifted=True)
        if not self.problems:
            with noted(self.problems, "ys"):
                return self._sweep_of(*self._axes.values())
        return None

    def form(self) -> View:
        spans = groupby(self._setup.game.columns, lambda column: column.span)
        return {
            "axes": [
                {"key": axis, "path": self._keys[axis], "values": self._typed[axis], "auto": self._suggested[axis]}
                for axis in _AXES
            ],
            "paths": axes.menu(self._setup),
            "show": self._setup.state.show or A_VICTORY.name,
            "columns": [
                {"label": sentence_case(span), "options": [{"value": one.name, "label": one.label} for one in columns]}
                for span, columns in spans
            ],
        }

    def views(self, kept: Kept, patience: float) -> Iterator[View]:
        """The map as it fills; the last is whole. `kept` holds cells from one map to the next."""
        sweep, setup = self._sweep, self._setup
        if sweep is None:
            return
        if finding.is_quick_to_solve(setup.game, sweep.batches, 2 * QUICK_TO_SOLVE):
            with suppress(TooBig):  # Then it is simulated.
                if setup.game.engine.solves_in_batches and not setup.designed.mechanic:
                    rows, notes = _measured(sweep, finding.EXACTLY)
                    yield self._view(sweep, rows, _EXACT, notes)
                else:
                    yield from self._in_parts(sweep, finding.EXACTLY, _EXACT, kept)
                return
        trials = max(setup.effort.trials // 100, min(setup.effort.trials, _FEWEST_TRIALS))
        method = f"{words.count(trials, 'simulated fight')} a cell, seed {setup.effort.seed}."
        deadline = time.monotonic() + patience
        for view in self._in_parts(sweep, replace(setup.effort, trials=trials), method, kept):
            if time.monotonic() > deadline:
                return
            yield view

    def _in_parts(self, sweep: Sweep, effort: Effort, method: str, kept: Kept) -> Iterator[View]:
        """An edit can cut in at each view. Solved cells come a column at a time, which is many times quicker."""
        (across, xs), (up, ys) = sweep.axes
        question = {"changed": sweep.changed(), "a": sweep.a.name, "b": sweep.b.name}
        rows, notes, shown_at = list[Row](), list[str](), -math.inf
        for x, some in product(xs, [ys] if effort is finding.EXACTLY else [[y] for y in ys]):
            part = replace(sweep, axes=[(across, [x]), (up, some)])
            same = effort, *(_identity(part, matchup) for batch in part.batches for matchup in batch)
            if same not in kept:
                if time.monotonic() - shown_at > _BETWEEN_VIEWS:
                    yield self._view(sweep, rows, method, notes)
                    shown_at = time.monotonic()
                found, warned = _measured(part, effort)
                kept[same] = [{name: row[name] for name in row if name not in (across.path, up.path)} for row in found]
                notes += warned
            varied = _as_rows(part.varied(), len(some))
            rows += [one | row | question for one, row in zip(varied, kept[same], strict=True)]
        yield self._view(sweep, rows, method, notes)

    def _axis(self, along: Axis, values: list[Any]) -> View:
        return {
            "key": along.key,
            "rank": along.rank,
            "label": along.label,
            "values": [along.place.shown(value) for value in values],
            "here": values.index(along.current) if along.current in values else -1,
        }

    @cached_property
    def _captions(self) -> View:
        """For the picture, which must stand alone."""
        setup, (a, b) = self._setup, titles(self._setup)
        assert setup.sweep
        edits = [wording.edit(setup.book, setup.place_of(path), raw) for path, raw in setup.state.edits.items()]
        edited = f"Edited: {'; '.join(edits)}. " if edits else ""
        basis = f"{edited}{rests_on(setup.sweep.house_rules())}. {when_outnumbered(setup.book)}".strip()
        return {"sides": f"A: {a} against B: {b}", "basis": basis}

    def _view(self, sweep: Sweep, rows: list[Row], method: str, notes: list[str]) -> View:
        """The cells are in the order of a grid's rows: x changes slowest."""
        column, size = self._column, math.prod(sweep.shape)
        x, y = (self._axis(*self._axes[name]) for name in _AXES)
        low, high = _span(column, rows)
        return {
            "title": column.title,
            **self._captions,
            "x": x,
            "y": y,
            "scale": {A_VICTORY: "a", B_VICTORY: "b"}.get(column, "amount"),
            "ends": [words.number(end, 1) if column.mean else f"{end:.0%}" for end in (low, high)],
            "cells": [_cell(column, row, low, high) for row in rows],
            "whole": len(rows) == size,
            "method": method,
            "notes": list(dict.fromkeys(notes))[:1],
            "csv": rows_as_csv(rows) if len(rows) == size else "",
        }


def _as_rows(columns: dict[str, Any], size: int) -> list[Row]:
    lists = [values.tolist() if isinstance(values, np.ndarray) else [values] * size for values in columns.values()]
    return [dict(zip(columns, values, strict=True)) for values in zip(*lists, strict=True)]


def _identity(sweep: Sweep, matchup: AnyMatchup) -> object:
    """A team's row also has its price."""
    game = sweep.book.game
    return game.engine.identity(matchup), game.columns, (matchup.a.price, matchup.b.price) if game.member_game else ()


def _measured(sweep: Sweep, effort: Effort) -> tuple[list[Row], list[str]]:
    """With the library's warnings."""
    notes: list[str] = []
    with gathering(notes):
        columns = grids.measure(sweep, effort, Runner(jobs=1), advise=False)
    return _as_rows(columns, math.prod(sweep.shape)), notes


def _span(column: Column, rows: list[Row]) -> tuple[float, float]:
    """The values at the two ends of the colours."""
    if column in (A_VICTORY, B_VICTORY):
        return 0, 1
    values = [row[column.name] for row in rows if not math.isnan(row[column.name])]
    top = max(values, default=0)
    return 0, (top if column.mean else math.ceil(top * 100) / 100) or 1


def _cell(column: Column, row: Row, low: float, high: float) -> View:
    name, value = column.name, row[column.name]
    figure, interval = shown(row, column)
    if column.mean:
        text = words.number(value, 1)
    elif f"{name}_low" in row:
        text = words.estimated_percent(value, row[f"{name}_low"], row[f"{name}_high"], 0)
    else:
        text = words.percent(value, 0)
    return {
        "text": text,
        "told": f"{figure} (95% interval {interval})" if interval else figure,
        "shade": None if math.isnan(value) else round((value - low) / (high - low), 3),
    }
