"""Answering the page: an address and some changes come in, and the parts of a view go out as they are ready."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from analyzer import progress, words
from analyzer.errors import InputError
from analyzer.laboratory import changes, export, findings, payload
from analyzer.laboratory.controls import View
from analyzer.laboratory.findings import Before, Found
from analyzer.laboratory.forms import forms
from analyzer.laboratory.heatmap import Heatmap, Row
from analyzer.laboratory.setup import Setup, noted
from analyzer.laboratory.state import State
from analyzer.study.sweep import Sweep

_MOST_ODDS_KEPT, _MOST_CELLS_KEPT = 100, 10_000
WHOLE_MATCHUP, WHOLE_MAP = "odds", "map"
"""The keys of problems that belong to no one field."""


@contextmanager
def _within_a_browser(setup: Setup) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise InputError(
            f"this is too big for a browser. Copy the game as TOML, and run: {export.command(setup)}"
        ) from None


class Session:
    def __init__(self, packed: str) -> None:
        self._config, self._claims, self._opening = payload.unpacked(packed)
        self._last_in: dict[str, State] = {}
        """By game, where one left it."""
        self._odds: dict[object, Found] = {}
        self._cells: dict[object, Row] = {}

    def _first_in(self, game: str) -> State:
        return self._opening if game == self._opening.game else State.first(game, self._config)

    def _in_game(self, setup: Setup, game: str) -> State:
        """The edits of rules and gear come along, since games share some."""
        state = setup.state
        self._last_in[state.game] = state
        sound = (path for path in state.edits if path not in setup.problems)
        shared = state.without_edits(*(path for path in sound if setup.place_of(path).part == "fighter"))
        return replace(self._last_in.get(game, self._first_in(game)), edits=shared.edits)

    def _changed(self, state: State, asked: Sequence[Sequence[str]], refused: dict[str, str]) -> State:
        for key, value in asked:
            setup = Setup(self._config, state)
            with noted(refused, key):
                state = self._in_game(setup, value) if key == "game" else changes.changed(setup, key, value)
        return state

    def _found(self, setup: Setup, sweep: Sweep) -> Found:
        if setup.question not in self._odds:
            with _within_a_browser(setup):
                self._odds[setup.question] = findings.find(setup, sweep)
        return self._odds[setup.question]

    def _earlier_states(self, state: State) -> Iterator[tuple[State, str]]:
        """What the odds may be compared with, the most telling first."""
        if state.before:
            pinned = State.read(state.before, self._config)
            edits = f", with {words.count(len(pinned.edits), 'edit')}" if pinned.edits else ""
            yield pinned, f"{pinned.a} against {pinned.b}{edits}, as pinned"
            return
        yield replace(state, edits={}), "the same sides, without your edits"
        first = self._first_in(state.game)
        yield first, f"{first.a} against {first.b}"

    def _odds_view(self, setup: Setup, sweep: Sweep) -> View:
        now, state = self._found(setup, sweep), setup.state
        for earlier, told in self._earlier_states(state):
            before = Setup(self._config, replace(earlier, trials=state.trials, seed=state.seed))
            if before.sweep and before.game is setup.game and (state.before or before.question != setup.question):
                with suppress(InputError):  # What cannot be worked out is not compared with.
                    return findings.view(setup, sweep, now, Before(self._found(before, before.sweep).odds, told))
        return findings.view(setup, sweep, now, None)

    def parts(self, address: str, asked: Sequence[Sequence[str]] = (), *, patience: float = math.inf) -> Iterator[View]:
        """The forms, then the odds, then the heatmap as it fills. Each part adds to those before it.

        A heatmap whose estimated seconds pass `patience` is left out.
        """
        if len(self._odds) > _MOST_ODDS_KEPT or len(self._cells) > _MOST_CELLS_KEPT:
            self._odds, self._cells = {}, {}
        refused: dict[str, str] = {}
        state = self._changed(State.read(address, self._config) if address else self._opening, asked, refused)
        setup = Setup(self._config, state)
        heatmap = Heatmap(setup)
        problems = setup.problems | heatmap.problems
        yield {
            "address": state.address,
            "forms": forms(setup) | {"heatmap": heatmap.form()},
            "toml": export.toml(setup, self._claims) if setup.sweep else "",
            "problems": problems,
            "refused": refused,
        }
        if setup.sweep is None:
            return
        failures: dict[str, str] = {}
        with noted(failures, WHOLE_MATCHUP):
            yield {"odds": self._odds_view(setup, setup.sweep), "story": findings.story(setup, setup.sweep)}
            with noted(failures, WHOLE_MAP), _within_a_browser(setup):
                yield from ({"map": view} for view in heatmap.views(self._cells, patience))
        if failures:
            yield {"problems": problems | failures}

    def serve(self, request: str, report: Callable[[float], None]) -> Iterator[str]:
        """For the page's worker: JSON in, and JSON out. `report` hears the share that is done of a long step."""

        @contextmanager
        def display(label: str, total: float) -> Iterator[progress.Advance]:
            done = 0.0

            def advance(amount: float) -> None:
                nonlocal done
                done += amount
                report(min(done / total, 1) if total else 1)

            yield advance

        asked = json.loads(request)
        parts = self.parts(asked["address"], asked["changes"])
        while True:
            with progress.shown_by(display):
                part = next(parts, None)
            if part is None:
                return
            yield json.dumps(part, allow_nan=False)
