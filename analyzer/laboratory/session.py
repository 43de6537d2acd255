"""Answering the page: an address and some changes come in, and the parts of a view go out as they are ready."""

import json
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from analyzer import progress, words
from analyzer.errors import InputError, OddsWarning
from analyzer.laboratory import changes, export, feel, findings, links, payload, weapons, wording
from analyzer.laboratory.controls import View
from analyzer.laboratory.findings import Before, Found
from analyzer.laboratory.forms import forms
from analyzer.laboratory.heatmap import Heatmap, Kept
from analyzer.laboratory.library import FROM_DISK, Library
from analyzer.laboratory.notes import noted
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import State
from analyzer.study.sweep import Sweep

_MOST_RESULTS_KEPT, _MOST_CELLS_KEPT = 300, 10_000
ODDS, MAP, FEEL, WEAPONS = "odds", "map", "feel", "standings"
"""The results. Each is also the key of a problem that belongs to no one field."""
TEXT, EXPORT = "toml", "export"
"""The change that rewrites the game's text, and the one that only asks for the file to save."""

Result = TypeVar("Result")


@contextmanager
def _within_a_browser(setup: Setup) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise InputError(f"this is too big for a browser. Save the game, and run: {export.command(setup)}") from None


def _in_words(setup: Setup, errors: dict[str, InputError]) -> dict[str, str]:
    return {
        key: str(one) if key in (TEXT, FROM_DISK) else wording.plain(setup.book, one) for key, one in errors.items()
    }


class Session:
    def __init__(self, packed: str) -> None:
        self.library = Library(payload.unpacked(packed))
        self._last_in: dict[tuple[str, str], State] = {}
        """By the digest of the text and the game, where one left it."""
        self._results: dict[object, Any] = {}
        self._cells: Kept = {}

    def _digest(self, state: State) -> str:
        return self.library.source(state.opened, state.toml).digest

    def _in_game(self, setup: Setup, game: str) -> State:
        """The edits of rules and gear come along, since games share some."""
        state, digest = setup.state, self._digest(setup.state)
        self._last_in[digest, state.game] = state
        sound = (path for path in state.edits if path not in setup.problems)
        shared = state.without_edits(*(path for path in sound if setup.place_of(path).part == "fighter"))
        there = self._last_in.get((digest, game)) or self.library.first(state.opened, state.toml, game)
        return replace(there, edits=shared.edits, opened=state.opened, toml=state.toml)

    def _changed(self, state: State, key: str, value: str, told: list[str]) -> State:
        if key == EXPORT:
            return state
        if key == "open":
            return self.library.first(value)
        if key == FROM_DISK:
            return self.library.first(FROM_DISK, value or "\n")
        setup = self.library.setup(state)
        if key == TEXT:
            return self.library.rewritten(setup, value, told)
        return self._in_game(setup, value) if key == "game" else changes.changed(setup, key, value)

    def _kept(self, setup: Setup, question: tuple[object, ...], work: Callable[[], Result]) -> Result:
        key = self._digest(setup.state), *question
        if key not in self._results:
            with _within_a_browser(setup):
                self._results[key] = work()
        result: Result = self._results[key]
        return result

    def _found(self, setup: Setup, sweep: Sweep) -> Found:
        return self._kept(setup, (ODDS, *setup.question), lambda: findings.find(setup, sweep))

    def _earlier_states(self, state: State) -> Iterator[tuple[State, str]]:
        """What the odds may be compared with, the most telling first. `{}` stands for its sides."""
        if state.before:
            pinned = links.read(state.before, self.library).state
            edits = f", with {words.count(len(pinned.edits), 'edit')}" if pinned.edits else ""
            yield pinned, f"{{}}{edits}, as pinned"
            return
        unchanged = self.library.unchanged(state)
        yield unchanged, f"the same sides, without the {'edits' if unchanged.toml == state.toml else 'new rules'}"
        if not state.toml or state.opened == FROM_DISK:
            yield self.library.first(state.opened, state.toml, state.game), "{}"

    def _before(self, setup: Setup) -> Before | None:
        state = setup.state
        for earlier, told in self._earlier_states(state):
            before = self.library.setup(replace(earlier, trials=state.trials, seed=state.seed))
            differs = (self._digest(earlier), before.question) != (self._digest(state), setup.question)
            if before.sweep and earlier.game == state.game and (state.before or differs):
                with suppress(InputError):  # What cannot be worked out is not compared with.
                    sides = " against ".join(findings.titles(before))
                    return Before(self._found(before, before.sweep).odds, told.format(sides))
        return None

    def _standings(self, setup: Setup, game: str) -> View:
        book = self.library.setup(replace(setup.state, game=game, a="average", b="average")).book
        return weapons.view(book, setup.effort.seed)

    def _results_of(self, setup: Setup, sweep: Sweep, heatmap: Heatmap, patience: float) -> Iterator[View]:
        """A failure of one result leaves the later ones standing, unless it is of the odds."""
        state, failures, duel = setup.state, dict[str, InputError](), setup.book.members or setup.book
        edits = tuple(state.edits.items())
        with noted(failures, ODDS):
            odds = findings.view(setup, sweep, self._found(setup, sweep), self._before(setup))
            yield {ODDS: odds, "story": findings.story(setup, sweep)}
            feels = None
            with noted(failures, FEEL):
                if not setup.book.members:
                    question = FEEL, state.game, state.a, edits, setup.effort.seed
                    feels = self._kept(setup, question, lambda: feel.view(setup))
            yield {FEEL: feels}
            with noted(failures, MAP), _within_a_browser(setup):
                yield from ({MAP: view} for view in heatmap.views(self._cells, patience))
            standings = None
            with noted(failures, WEAPONS):
                if duel.game.mechanic:
                    asked = WEAPONS, edits, setup.effort.seed
                    standings = self._kept(setup, asked, lambda: self._standings(setup, duel.game.name))
            yield {WEAPONS: standings}
        if failures:
            source = self.library.source(state.opened, state.toml)
            mistake = source.at_its_line(failures[ODDS]) if ODDS in failures else None
            if mistake:
                failures = {TEXT: mistake}
            yield {"problems": _in_words(setup, heatmap.problems | failures)}

    def parts(self, address: str, asked: Sequence[Sequence[str]] = (), *, patience: float = math.inf) -> Iterator[View]:
        """The forms, and then each result, the heatmap as it fills. Each part adds to those before it.

        A simulated heatmap is left unfinished after `patience` seconds.
        """
        parts = self._parts(address, asked, patience)
        while True:
            with warnings.catch_warnings(action="ignore", category=OddsWarning):  # The notes hold those that matter.
                part = next(parts, None)
            if part is None:
                return
            yield part

    def _parts(self, address: str, asked: Sequence[Sequence[str]], patience: float) -> Iterator[View]:
        if len(self._results) > _MOST_RESULTS_KEPT or len(self._cells) > _MOST_CELLS_KEPT:
            self._results, self._cells = {}, {}
        linked, doubt = links.read(address, self.library) if address else links.Link(self.library.first(""))
        state, refused, told = linked, dict[str, InputError](), list[str]()
        for key, value in asked:
            with noted(refused, key):
                state = self._changed(state, key, value, told)
        setup, source = self.library.setup(state), self.library.source(state.opened, state.toml)
        heatmap, exported = Heatmap(setup), setup.sweep and any(key == EXPORT for key, _ in asked)
        yield {
            "address": links.sealed(state, self.library),
            "doubt": doubt if state == linked else "",
            "told": " ".join(told),
            "forms": forms(setup) | {"heatmap": heatmap.form()},
            "source": {"title": self.library.title(state), "text": source.text, "cautions": source.cautions},
            "toml": export.toml(source.text, setup) if exported else "",
            "problems": _in_words(setup, setup.problems | heatmap.problems),
            "refused": _in_words(setup, refused),
        }
        if setup.sweep:
            yield from self._results_of(setup, setup.sweep, heatmap, patience)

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
