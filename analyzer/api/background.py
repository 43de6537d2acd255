"""Work that follows the controls of a notebook, and is dropped as soon as one of them moves again."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress

from analyzer import progress

Step = Callable[[], None]


class Superseded(Exception):
    """A control has moved, so the work is no longer wanted."""


class Background:
    """Runs steps in one thread, so that the kernel is free to hear of a control that moves."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._latest: Future[None] | None = None
        self._lock = threading.Lock()
        self._moves = 0
        self._moves_when_asked: int | None = None
        """How many there had been when the present work was asked for. It is None for work outside the thread."""

    def start(self, *steps: Step) -> None:
        """Run the steps in turn, after any earlier ones. Outside a notebook they are done when this returns."""
        if progress.in_notebook():
            self._latest = self._thread.submit(self._run, steps, self._moves)
            return
        for step in steps:
            step()

    def finish(self, *steps: Step) -> None:
        """Run the steps, and wait until all work is done."""
        self.start(*steps)
        if self._latest:
            self._latest.result()

    @contextmanager
    def moving(self) -> Iterator[None]:
        """Drop the work that was asked for so far. Inside, none of it can be marked as done."""
        with self._lock:
            self._moves += 1
            yield

    @contextmanager
    def still_wanted(self) -> Iterator[None]:
        """Raise Superseded if the present work is out of date. Inside, no control's move is taken."""
        with self._lock:
            self._stop_if_superseded()
            yield

    def _run(self, steps: tuple[Step, ...], moves: int) -> None:
        self._moves_when_asked = moves
        # Long work reports its progress often, which is the chance to stop it.
        with suppress(Superseded), progress.shown_by(lambda label, total: nullcontext(self._stop_if_superseded)):
            for step in steps:
                self._stop_if_superseded()
                step()

    def _stop_if_superseded(self, amount: float = 0) -> None:
        if self._moves_when_asked not in (None, self._moves):
            raise Superseded
