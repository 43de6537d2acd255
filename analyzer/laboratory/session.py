"""Answering the page: an address and some changes come in, and the parts of a view go out as they are ready."""

import json
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from analyzer import progress
from analyzer.errors import InputError, OddsWarning
from analyzer.laboratory import changes, links, payload, saving, wording
from analyzer.laboratory.controls import View
from analyzer.laboratory.forms import forms
from analyzer.laboratory.heatmap import Heatmap
from analyzer.laboratory.library import Library, rewritten
from analyzer.laboratory.links import Link
from analyzer.laboratory.notes import noted
from analyzer.laboratory.requests import on_offer
from analyzer.laboratory.results import Results
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import FROM_DISK, TEXT, State

_OPEN = "open game"
"""The key of the change that opens a game of the library."""


class Question(NamedTuple):
    address: str
    changes: Sequence[Sequence[str]] = ()
    """Each is the key of a control, and the text that it now holds."""
    has_draft: bool = False
    """Whether the editor holds a text with mistakes. No form may then write into the last good one."""
    forms_only: bool = False
    """Whether no result is wanted, as after Stop."""
    requested: str = ""
    """The name of a result that is worked out only on request."""


@contextmanager
def _unseen(label: str, total: float) -> Iterator[progress.Advance]:
    yield lambda amount: None


@contextmanager
def _reported(report: Callable[[float], None], label: str, total: float) -> Iterator[progress.Advance]:
    """Report the share that is done of a long step. The page has one bar, so the steps inside this one go unseen."""
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done
        done += amount
        report(min(done / total, 1) if total else 1)

    with progress.shown_by(_unseen):
        yield advance


class Session:
    def __init__(self, packed: str) -> None:
        self.library = Library(payload.unpacked(packed))
        self._results = Results(self.library)
        self._last_in: dict[tuple[str, str], State] = {}
        """By where the text came from and the game, the state in which the reader left that game."""

    def _in_game(self, setup: Setup, game: str) -> Setup:
        """Return the setup in another game of the same text, with the sides that it last had."""
        state = setup.state
        self._last_in[state.opened, state.game] = state
        usual = self.library.first(state.opened, state.toml, game).state
        for there in (self._last_in.get((state.opened, game), usual), usual):
            found = setup.with_state(there.with_text_of(state))
            if found.sweep:
                return found
        return setup.with_state(State.first(game, setup.config).with_text_of(state))

    def _changed(self, setup: Setup, key: str, value: str, has_draft: bool) -> Link:
        if key == _OPEN:
            return Link(self.library.first(value))
        if key == FROM_DISK:
            return saving.opened(value, self.library)
        if key == TEXT:
            return Link(rewritten(setup, value))
        if key == "game":
            return Link(self._in_game(setup, value))
        after = changes.changed(setup, key, value)
        if has_draft and after.source.text != setup.source.text:
            raise InputError("the game's text has a mistake, so mend that first, under Write")
        return Link(after)

    def _after_changes(self, link: Link, question: Question, refused: dict[str, InputError]) -> Link:
        """Return where the changes lead. A link's doubts stay for as long as nothing has changed."""
        has_draft = question.has_draft
        for key, value in question.changes:
            with noted(refused, key):
                after = self._changed(link.setup, key, value, has_draft)
                if after.setup.state != link.setup.state:
                    link = after
            if key in (TEXT, FROM_DISK, _OPEN):
                has_draft = key in refused
        return link

    def _parts(self, question: Question, patience: float) -> Iterator[View]:
        refused: dict[str, InputError] = {}
        linked = links.read(question.address, self.library)
        link = self._after_changes(linked, question, refused)
        setup, heatmap = link.setup, Heatmap(link.setup)
        is_doubted = link is linked and link.doubts  # A fresh seal would pass it off as sound.
        yield {
            "address": question.address if is_doubted else links.sealed(setup),
            "doubt": " ".join(link.doubts),
            "forms": forms(setup) | {"heatmap": heatmap.form()},
            "source": {
                "opened": setup.state.opened,
                "title": self.library.title(setup.state),
                "text": setup.source.text,
                "cautions": setup.source.cautions,
                "heading": saving.heading(setup),
                "file": saving.file_of(setup),
            },
            "offers": on_offer(setup),
            "problems": wording.messages(setup.book, setup.problems | heatmap.problems),
            "refused": wording.messages(setup.book, refused),
        }
        if not question.forms_only:
            yield from self._results.parts(setup, heatmap, question.requested, patience)

    def parts(self, question: Question, patience: float = math.inf) -> Iterator[View]:
        """Yield the forms, and then each result. Each part adds to those before it.

        A simulated heatmap is left unfinished after `patience` seconds.
        """
        parts = self._parts(question, patience)
        while True:
            with warnings.catch_warnings(action="ignore", category=OddsWarning):  # The notes hold those that matter.
                part = next(parts, None)
            if part is None:
                return
            yield part

    def serve(self, request: str, report: Callable[[float], None]) -> Iterator[str]:
        """Yield the parts as JSON, for the page's worker. `report` hears the share that is done of a long step."""

        parts = self.parts(Question(**json.loads(request)))
        while True:
            with progress.shown_by(partial(_reported, report)):
                part = next(parts, None)
            if part is None:
                return
            yield json.dumps(part, allow_nan=False)
