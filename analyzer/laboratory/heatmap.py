"""The heatmap: its axes, and its cells as they are worked out."""

import math
import time
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from analyzer import words
from analyzer.errors import InputError, TooBig
from analyzer.files.results import rows_as_csv
from analyzer.games.teams import COPIES, MEMBERS
from analyzer.laboratory import axes, wording
from analyzer.laboratory.axes import AXES, Axis
from analyzer.laboratory.controls import View
from analyzer.laboratory.findings import QUICK_TO_SOLVE, titles
from analyzer.laboratory.notes import gathering, noted
from analyzer.laboratory.setup import Setup
from analyzer.model.columns import VERDICT_COLUMNS, Column
from analyzer.model.matchups import AnyMatchup
from analyzer.questions.odds import Row
from analyzer.settings import ranges
from analyzer.settings.catalogue import rests_on
from analyzer.settings.phrasing import sentence_case
from analyzer.study import finding, grids
from analyzer.study.effort import Effort, column_named
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording.formats import shown
from analyzer.wording.method import how_it_is_played

MOST_CELLS = 400
_FEWEST_TRIALS = 10_000
"""In a cell, unless the matchup itself has fewer. Otherwise a cell has a hundredth of the matchup's."""
_BETWEEN_VIEWS = 0.1
"""In seconds."""
_EXACT = "Exact odds."

Kept = MutableMapping[object, list[Row]]
A_VICTORY, B_VICTORY, _ = VERDICT_COLUMNS


class _Along(NamedTuple):
    axis: Axis
    values: list[object]


class Heatmap:
    """`problems` holds what is wrong with the axes, by the key of its control."""

    def __init__(self, setup: Setup) -> None:
        self._here, self._setup = setup, axes.mapped(setup)
        self.problems: dict[str, InputError] = {}
        self._typed = {"x": setup.state.xs, "y": setup.state.ys}
        self._keys = {name: axes.key_of(setup, name) for name in AXES}
        self._axes: dict[str, _Along] = {}
        self._suggested = dict.fromkeys(AXES, "")
        self._column: Column = A_VICTORY
        with noted(self.problems, "show"):
            name = column_named(setup.game, setup.state.show or A_VICTORY.name)
            self._column = setup.game.columns[setup.game.column_number(name)]
        self._sweep = self._planned() if setup.sweep else None

    def _sweep_of(self, *varied: _Along) -> Sweep:
        """Return the grid over these axes, or raise an InputError if the game refuses any of its cells."""
        book, state = self._setup.book, self._setup.state
        for axis, _ in varied:
            copies = axis.varied.replace(MEMBERS, COPIES)
            if axis.team is not None and axes.axis(self._setup, copies).current != 1:  # They are written out.
                book = book.amended({copies: 1})
        vary = {axis.varied: [axis.setting_of(value) for value in values] for axis, values in varied}
        sweep = Sweep.of(book, state.a, state.b, vary, MOST_CELLS)
        _ = sweep.expanded
        return sweep

    def _values(self, name: str, axis: Axis, *, one_by_one: bool) -> list[object]:
        """Return an axis's values. Checked `one_by_one`, the suggested ones that the game refuses are left out."""
        if self._typed[name].strip():
            values = ranges.values(axis.place, self._typed[name])
            if one_by_one:
                self._sweep_of(_Along(axis, values))
            return values
        suggested = []
        for value in axes.values_to_try(self._setup, axis):
            with suppress(InputError):
                if one_by_one:
                    self._sweep_of(_Along(axis, [axis.place.parse(value)]))
                suggested.append(value)
        self._suggested[name] = axes.in_brief(suggested)
        return ranges.values(axis.place, suggested)

    def _read_axes(self, *, one_by_one: bool) -> None:
        self._axes = {}
        for name in AXES:
            with noted(self.problems, name):
                axis = axes.axis(self._setup, self._keys[name])
                if any(other.varied == axis.varied for other, _ in self._axes.values()):
                    raise InputError(f"{axis.label} is varied twice")
                with noted(self.problems, f"{name}s"):
                    self._axes[name] = _Along(axis, self._values(name, axis, one_by_one=one_by_one))

    def _planned(self) -> Sweep | None:
        """Return the grid, or None if it has a problem. Values are checked one by one only if it fails as a whole."""
        self._read_axes(one_by_one=False)
        if not self.problems:
            with suppress(InputError):
                return self._sweep_of(*self._axes.values())
            self._read_axes(one_by_one=True)
        if not self.problems:
            with noted(self.problems, "ys"):
                return self._sweep_of(*self._axes.values())
        return None

    def form(self) -> View:
        spans = groupby(self._setup.game.columns, lambda column: column.span)
        return {
            "axes": [
                {"key": axis, "path": self._keys[axis], "values": self._typed[axis], "auto": self._suggested[axis]}
                for axis in AXES
            ],
            "paths": axes.menu(self._setup),
            "show": self._setup.state.show or A_VICTORY.name,
            "columns": [
                {"label": sentence_case(span), "options": [{"value": one.name, "label": one.label} for one in columns]}
                for span, columns in spans
            ],
        }

    def views(self, kept: Kept, patience: float) -> Iterator[View]:
        """Yield the map as it fills, and last whole. `kept` holds cells from one map to the next."""
        sweep, setup = self._sweep, self._setup
        if sweep is None:
            return
        if finding.is_quick_to_solve(setup.game, sweep.batches, 2 * QUICK_TO_SOLVE):
            with suppress(TooBig):  # Then it is simulated.
                if setup.game.engine.solves_in_batches and not setup.config.mechanic:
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
        """Yield the map now and then, so that an edit can cut in. Solved cells come a column at a time, for speed."""
        (across, xs), (up, ys) = sweep.axes
        question = {"changed": sweep.changed(), "a": sweep.a.name, "b": sweep.b.name}
        rows, notes, shown_at = list[Row](), list[str](), -math.inf
        batches_of_ys = [ys] if effort is finding.EXACTLY else [[y] for y in ys]
        for x, some in product(xs, batches_of_ys):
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
            rows += [{**one, **row, **question} for one, row in zip(varied, kept[same], strict=True)]
        yield self._view(sweep, rows, method, notes)

    def _axis(self, along: _Along) -> View:
        axis, values = along
        current = axis.current if self._here is self._setup else axes.axis(self._here, axis.key).current
        return {
            "key": axis.key,
            "label": axis.label,
            "values": [axis.place.shown(value) for value in values],
            "here": values.index(current) if current in values else -1,
        }

    @cached_property
    def _captions(self) -> View:
        """The words that the saved picture needs, to stand alone."""
        setup, (a, b) = self._setup, titles(self._setup)
        assert setup.sweep
        edits = wording.edits_in(setup).values()
        edited = f"Edited: {'; '.join(edits)}. " if edits else ""
        basis = f"{edited}{rests_on(setup.sweep.house_rules())}. {how_it_is_played(setup.book)}".strip()
        return {"sides": f"A: {a} against B: {b}", "basis": basis}

    def _view(self, sweep: Sweep, rows: list[Row], method: str, notes: list[str]) -> View:
        """Return the map so far. Its cells are in the order of a grid's rows: x changes slowest."""
        column, size = self._column, math.prod(sweep.shape)
        x, y = (self._axis(self._axes[name]) for name in AXES)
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


def _as_rows(columns: Mapping[str, object], size: int) -> list[Row]:
    lists = [values.tolist() if isinstance(values, np.ndarray) else [values] * size for values in columns.values()]
    return [dict(zip(columns, values, strict=True)) for values in zip(*lists, strict=True)]


def _identity(sweep: Sweep, matchup: AnyMatchup) -> object:
    """Return a key that is the same for two cells whose rows are. A team's row also has its price."""
    game = sweep.book.game
    return game.engine.identity(matchup), game.columns, (matchup.a.price, matchup.b.price) if game.member_game else ()


def _measured(sweep: Sweep, effort: Effort) -> tuple[list[Row], list[str]]:
    """Return the rows of a grid, and the library's warnings."""
    notes: list[str] = []
    with gathering(notes):
        columns = grids.measure(sweep, effort, Runner(jobs=1), advise=False)
    return _as_rows(columns, math.prod(sweep.shape)), notes


def _span(column: Column, rows: list[Row]) -> tuple[float, float]:
    """Return the values at the two ends of the colours."""
    if column in (A_VICTORY, B_VICTORY):
        return 0, 1
    values = [row[column.name] for row in rows if not math.isnan(row[column.name])]
    top = max(values, default=0)
    if not column.mean:
        top = math.ceil(top * 100) / 100
    return 0, top or 1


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
