"""Working out each result in turn, and keeping it for when the same is asked again."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TypeVar, cast

from analyzer import budget
from analyzer.errors import InputError, OverBudget
from analyzer.laboratory import feel, findings, links, saving, weapons, wording
from analyzer.laboratory.controls import View
from analyzer.laboratory.findings import Before, Found
from analyzer.laboratory.heatmap import Heatmap, Kept
from analyzer.laboratory.library import Library
from analyzer.laboratory.notes import noted
from analyzer.laboratory.requests import REQUESTS, on_offer
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import TEXT
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

ODDS, MAP, FEEL, WEAPONS = "odds", "map", "feel", "standings"
"""The results. Each is also the key of a problem that belongs to no one field."""
_MOST_RESULTS_KEPT, _MOST_CELLS_KEPT = 300, 10_000
_QUICK_ANSWER = 3 * findings.QUICK_TO_SOLVE
"""A budget of cases, for an answer that was not asked for."""

Result = TypeVar("Result")


@contextmanager
def _within_a_browser(setup: Setup) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise InputError(f"this is too big for a browser. Save the game, and run: {saving.command(setup)}") from None


def _ask_the_same(one: Setup, other: Setup) -> bool:
    game = one.game.name
    same_sides = (one.state.a, one.state.b) == (other.state.a, other.state.b)
    return same_sides and one.source.facts[game] == other.source.facts[game]


class Results:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._results: dict[Hashable, object] = {}
        self._cells: Kept = {}
        self._runner = Runner(jobs=1)
        """It keeps an armoury's duels, which no change of prices alters."""

    def _kept(self, setup: Setup, question: Hashable, work: Callable[[], Result]) -> Result:
        """Return what the work gives. It is done only once for one question about one version of the game."""
        key = setup.source.digest, question
        if key not in self._results:
            with _within_a_browser(setup):
                self._results[key] = work()
        return cast(Result, self._results[key])

    def _found(self, setup: Setup, sweep: Sweep) -> Found:
        question = ODDS, setup.game.name, setup.state.a, setup.state.b, setup.effort
        return self._kept(setup, question, lambda: findings.find(setup, sweep))

    def _earlier_setups(self, setup: Setup) -> Iterator[tuple[Setup, str]]:
        """Yield what the odds may be compared with, the most telling first. In its words, `{}` stands for its sides."""
        state = setup.state
        if state.before:
            pinned = links.read(state.before, self._library).setup
            same_rules = pinned.source.digest == setup.source.digest
            yield pinned, "{}, as pinned" if same_rules else "{}, in the game as it was when pinned"
            return
        if not _ask_the_same(setup, setup.unedited):
            yield setup.unedited, "the same sides, without the edits"
        opening = self._library.first(state.opened, setup.unedited.state.toml, state.game)
        is_of_these_rules = opening.config.mechanic == setup.config.mechanic
        if is_of_these_rules and not _ask_the_same(setup, opening):
            yield opening, "{}"

    def _before(self, setup: Setup) -> Before | None:
        state = setup.state
        for earlier, told in self._earlier_setups(setup):
            before = earlier.with_state(replace(earlier.state, trials=state.trials, seed=state.seed))
            if before.sweep and before.state.game == state.game:
                with suppress(InputError):  # What cannot be worked out is not compared with.
                    sides = " against ".join(findings.titles(before))
                    return Before(self._found(before, before.sweep).odds, told.format(sides))
        return None

    def _feel(self, setup: Setup) -> Iterator[View | None]:
        """Yield the feel as it fills. It is kept once it is whole."""
        key = setup.source.digest, (FEEL, setup.game.name, setup.state.a, setup.effort.seed)
        if setup.book.members or key in self._results:
            yield cast(View | None, self._results.get(key))
            return
        for view in feel.views(setup):
            yield view
        self._results[key] = view

    def _standings(self, setup: Setup) -> View | None:
        duel = setup.source.books[(setup.book.members or setup.book).game.name]
        if not duel.game.mechanic:
            return None
        return self._kept(setup, (WEAPONS, setup.effort.seed), lambda: weapons.view(duel, setup.effort.seed))

    def _of_the_matchup(
        self,
        setup: Setup,
        sweep: Sweep,
        heatmap: Heatmap,
        requested: str,
        patience: float,
        failures: dict[str, InputError],
    ) -> Iterator[View]:
        """Yield the odds and what follows them. If the odds fail so does the rest, but any other result fails alone."""
        with noted(failures, ODDS):
            odds = findings.view(setup, sweep, self._found(setup, sweep), self._before(setup))
            yield {ODDS: odds, "story": findings.story(setup, sweep)}
        if failures:
            return
        yield from self._answers(setup, requested, failures, about_the_sides=True)
        with noted(failures, MAP), _within_a_browser(setup):
            for view in heatmap.views(self._cells, patience):
                yield {MAP: view}
        standings = None
        with noted(failures, WEAPONS):
            standings = self._standings(setup)
        yield {WEAPONS: standings}
        # The feel comes last, since it takes longest in a fight with many wounds.
        with noted(failures, FEEL), _within_a_browser(setup):
            for so_far in self._feel(setup):
                yield {FEEL: so_far}
        if FEEL in failures:
            yield {FEEL: None}

    def _answer(self, setup: Setup, name: str, subject: str, is_requested: bool) -> View | None:
        """Return one of the REQUESTS if it is asked for, known already, or about the sides and quick to find."""
        request, question = REQUESTS[name], (name, subject, setup.effort.seed)

        def answer() -> View:
            found = self._kept(setup, question, lambda: request.work(setup, self._runner))
            return found | {"subject": subject, "opened": setup.state.opened}

        if is_requested or (setup.source.digest, question) in self._results:
            return answer()
        if request.is_about_the_sides:
            with suppress(OverBudget), budget.limit(_QUICK_ANSWER, OverBudget()):
                return answer()
        return None

    def _answers(
        self, setup: Setup, requested: str, failures: dict[str, InputError], *, about_the_sides: bool
    ) -> Iterator[View]:
        for name, subject in on_offer(setup).items():
            if REQUESTS[name].is_about_the_sides == about_the_sides:
                with noted(failures, name):
                    if answer := self._answer(setup, name, subject, name == requested):
                        yield {name: answer}

    def parts(self, setup: Setup, heatmap: Heatmap, requested: str, patience: float) -> Iterator[View]:
        """Yield each result as it is ready, the heatmap as it fills, and last any failures."""
        if len(self._results) > _MOST_RESULTS_KEPT or len(self._cells) > _MOST_CELLS_KEPT:
            self._results, self._cells = {}, {}
        failures: dict[str, InputError] = {}
        if setup.sweep:
            yield from self._of_the_matchup(setup, setup.sweep, heatmap, requested, patience, failures)
        yield from self._answers(setup, requested, failures, about_the_sides=False)
        for failure in list(failures.values()):
            if bad_text := setup.source.at_its_line(failure):
                failures.setdefault(TEXT, bad_text)
        if TEXT in failures:
            failures.pop(ODDS, None)  # It would say the same again.
        if failures:
            yield {"problems": wording.messages(setup.book, setup.problems | heatmap.problems | failures)}
