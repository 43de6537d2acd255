"""The heatmap: its axes, and its cells as they are worked out."""

import math
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from analyzer import words
from analyzer.errors import InputError
from analyzer.files.results import rows_as_csv
from analyzer.games.protocol import column_number
from analyzer.games.shop import ARMOURY, PRICES
from analyzer.laboratory import sides
from analyzer.laboratory.controls import View, sentence_case, values_to_try
from analyzer.laboratory.findings import gathering, is_quick_to_solve
from analyzer.laboratory.setup import Setup, noted
from analyzer.model.columns import VERDICT_COLUMNS, Column
from analyzer.settings import paths, ranges
from analyzer.settings.catalogue import changes_in_brief
from analyzer.settings.paths import NOT_IN_A_FIGHT, Place
from analyzer.study import grids
from analyzer.study.effort import Effort, column_named
from analyzer.study.odds import one_row, shown
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

MOST_CELLS = 400
_AXES = ("x", "y")
_FEWEST_TRIALS = 10_000
"""In a cell, unless the matchup itself has fewer. Otherwise a cell has a hundredth of the matchup's."""

Row = dict[str, Any]
A_VICTORY, B_VICTORY, _ = VERDICT_COLUMNS


def _group(place: Place) -> str:
    if place.part == "fighter":
        return f"Side {place.owner.upper()}"
    return f"{sentence_case(place.section)}: {place.owner}" if place.part == "gear" else "Rules"


def _path_options(setup: Setup) -> list[View]:
    places = [place for place in paths.stock_places(setup.game).values() if place.part == "fighter" and place.owner]
    for place in setup.book.places():
        if place.part != "fighter" and place.field not in NOT_IN_A_FIGHT and place.section not in (PRICES, ARMOURY):
            places.append(place)
    return [
        {"label": label, "options": [{"value": place.path, "label": place.label} for place in group]}
        for label, group in groupby(places, _group)
    ]


class Heatmap:
    """`problems` holds what is wrong with the axes, by the key of its control."""

    def __init__(self, setup: Setup) -> None:
        self._setup, state = setup, setup.state
        self.problems: dict[str, str] = {}
        across, up = setup.showcase.axes
        self._paths = {"x": state.x or across, "y": state.y or up}
        self._typed = {"x": state.xs, "y": state.ys}
        self._suggested = dict.fromkeys(_AXES, "")
        self._column: Column = A_VICTORY
        with noted(self.problems, "show"):
            name = column_named(setup.game, state.show or A_VICTORY.name)
            self._column = setup.game.columns[column_number(setup.game, name)]
        self._sweep = self._planned() if setup.sweep else None

    def _current(self, place: Place) -> object:
        if place.part != "fighter":
            return self._setup.book.value(place)
        return sides.side_text(self._setup, place.owner).value(place.field) if place.owner else None

    def _sweep_of(self, vary: dict[str, Any]) -> Sweep:
        sweep = Sweep.of(self._setup.book, self._setup.state.a, self._setup.state.b, vary, MOST_CELLS)
        _ = sweep.expanded  # This checks every cell.
        return sweep

    def _values(self, axis: str, place: Place, *, sifted: bool) -> list[Any]:
        """`sifted` checks each value by itself, and leaves out the suggested ones that the game refuses."""
        if self._typed[axis].strip():
            values = ranges.values(place, self._typed[axis])
            if sifted:
                self._sweep_of({place.path: values})
            return values
        values = []
        for value in values_to_try(self._setup, place, self._current(place)):
            with suppress(InputError):
                if sifted:
                    self._sweep_of({place.path: [value]})
                values.append(value)
        self._suggested[axis] = _in_brief(values)
        return ranges.values(place, values)

    def _vary(self, *, sifted: bool) -> dict[str, Any]:
        vary: dict[str, Any] = {}
        for axis in _AXES:
            with noted(self.problems, axis):
                place = paths.locate(self._setup.game, self._paths[axis])
                if place.path in vary:
                    raise InputError(f"{place.path} is varied twice")
                with noted(self.problems, f"{axis}s"):
                    vary[place.path] = self._values(axis, place, sifted=sifted)
        return vary

    def _planned(self) -> Sweep | None:
        vary = self._vary(sifted=False)
        if not self.problems:
            with suppress(InputError):
                return self._sweep_of(vary)
            vary = self._vary(sifted=True)
        if not self.problems:
            with noted(self.problems, "ys"):
                return self._sweep_of(vary)
        return None

    def form(self) -> View:
        spans = groupby(self._setup.game.columns, lambda column: column.span)
        return {
            "axes": [
                {"key": axis, "path": self._paths[axis], "values": self._typed[axis], "auto": self._suggested[axis]}
                for axis in _AXES
            ],
            "paths": _path_options(self._setup),
            "show": self._setup.state.show or A_VICTORY.name,
            "columns": [
                {"label": sentence_case(span), "options": [{"value": one.name, "label": one.label} for one in columns]}
                for span, columns in spans
            ],
        }

    def views(self, kept: MutableMapping[object, Row], patience: float) -> Iterator[View]:
        """The map after each further cell; the last is whole. `kept` holds simulated cells from one map to the next."""
        sweep, setup = self._sweep, self._setup
        if sweep is None:
            return
        notes: list[str] = []
        if is_quick_to_solve(setup, sweep):
            with gathering(notes):
                columns = grids.measure_in_full(sweep, Effort(exact=True), Runner(jobs=1), advise=False).columns
            yield self._view(sweep, _as_rows(columns, math.prod(sweep.shape)), "Exact odds.", notes)
            return
        trials = max(setup.effort.trials // 100, min(setup.effort.trials, _FEWEST_TRIALS))
        work = setup.game.work(sweep.first_matchup)
        if math.prod(sweep.shape) * (work.setup + trials * work.trial) > patience:
            return
        effort = replace(setup.effort, trials=trials)
        method = f"{words.count(trials, 'simulated fight')} a cell, seed {effort.seed}."
        question = {"changed": sweep.changed(), "a": sweep.a.name, "b": sweep.b.name}
        rows: list[Row] = []
        for varied, book in zip(_as_rows(sweep.varied(), math.prod(sweep.shape)), sweep.books(), strict=True):
            cell = Sweep(book, sweep.a, sweep.b, [])
            matchup = cell.first_matchup
            prices = (matchup.a.price, matchup.b.price) if book.members else ()
            same = setup.game.identity(matchup), prices, effort
            if same not in kept:
                yield self._view(sweep, rows, method, notes)
                with gathering(notes):
                    kept[same] = one_row(grids.measure_in_full(cell, effort, Runner(jobs=1), advise=False).columns)
            rows.append(varied | kept[same] | question)
        yield self._view(sweep, rows, method, notes)

    def _axis(self, place: Place, values: list[Any]) -> View:
        current = self._current(place)
        return {
            "path": place.path,
            "label": place.label,
            "values": [place.shown(value) for value in values],
            "here": values.index(current) if current in values else -1,
        }

    def _view(self, sweep: Sweep, rows: list[Row], method: str, notes: list[str]) -> View:
        """The cells are in the order of a grid's rows: x changes slowest."""
        column, size = self._column, math.prod(sweep.shape)
        x, y = (self._axis(place, values) for place, values in sweep.axes)
        low, high = _span(column, rows)
        changed = f"Changed: {changes_in_brief(sweep.changed())}. " if sweep.changed() else ""
        return {
            "title": f"{column.label} ({column.span})",
            "sides": f"A: {sweep.a.name} against B: {sweep.b.name}",
            "x": x,
            "y": y,
            "scale": {A_VICTORY: "a", B_VICTORY: "b"}.get(column, "amount"),
            "ends": [words.number(end, 1) if column.mean else f"{end:.0%}" for end in (low, high)],
            "cells": [_cell(column, row, low, high) for row in rows],
            "whole": len(rows) == size,
            "method": method,
            "basis": f"{changed}This rests on house rules, which are not the game's own.",
            "notes": list(dict.fromkeys(notes))[:1],
            "csv": rows_as_csv(rows) if len(rows) == size else "",
        }


def _in_brief(values: list[str]) -> str:
    """As they would be typed: `1..8`, `30..100..10` or `knife,axe`."""
    with suppress(ValueError):
        steps = set(np.diff([int(value) for value in values]).tolist())
        if len(steps) == 1 and (step := steps.pop()) > 0:
            return f"{values[0]}..{values[-1]}" + ("" if step == 1 else f"..{step}")
    return (";" if any("," in value for value in values) else ",").join(values)


def _as_rows(columns: dict[str, Any], size: int) -> list[Row]:
    lists = [values.tolist() if isinstance(values, np.ndarray) else [values] * size for values in columns.values()]
    return [dict(zip(columns, values, strict=True)) for values in zip(*lists, strict=True)]


def _span(column: Column, rows: list[Row]) -> tuple[float, float]:
    """The values at the two ends of the colours."""
    if column in (A_VICTORY, B_VICTORY):
        return 0, 1
    values = [row[column.name] for row in rows if not math.isnan(row[column.name])]
    top = max(values, default=0)
    return 0, (top if column.mean else math.ceil(top * 100) / 100) or 1


def _cell(column: Column, row: Row, low: float, high: float) -> View:
    name, value = column.name, row[column.name]
    figure, interval = shown(row, name)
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
