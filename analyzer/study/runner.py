"""Getting units of work done: from the cache, here, on all cores or on a cluster.

A *unit* is the smallest piece of work. A *task* is a run of units that go to one process together, so that sending
them costs little beside doing them. Nothing is estimated beforehand: work starts here, and the clock says whether
enough is left to be worth worker processes, or a notice.
"""

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from analyzer import progress
from analyzer.errors import warn
from analyzer.study import workers
from analyzer.study.effort import whole
from analyzer.study.pace import Pace

if TYPE_CHECKING:
    from analyzer.study.cache import Cache
    from analyzer.study.cluster import Cluster

WORTH_WORKERS = 2.0
"""Seconds of work below which no worker process is started."""
_WORTH_STARTED_WORKERS = 0.2
"""The same, once they are running."""
_TASK_SECONDS = 0.2
"""The length of a task that is sent away."""
_REPORT_SECONDS = 0.02
"""Work that is done here is handed over, and kept in the cache, this often."""
_MOST_HELD_BACK = 100
"""It is handed over sooner once more than so many units are done."""
_TIMED = 3.0
"""A wait is announced only once the work has gone on for this many seconds."""
_LONG = 60.0
"""A wait of this many seconds is announced."""

Tag = TypeVar("Tag")
Number = TypeVar("Number", np.int64, np.float64)


class Unit(NamedTuple, Generic[Tag, Number]):
    tag: Tag
    """It tells the caller which result this is."""
    key: str
    """It names the result in the cache, and is empty if that cannot be kept."""
    size: int
    """Its trials, or its matchups."""
    work: Callable[[], NDArray[Number]]
    continues: bool = False
    """Whether it uses tables that the unit before it set up, which another process would have to build again."""


class _Done(NamedTuple, Generic[Tag, Number]):
    tag: Tag
    key: str
    size: int
    continues: bool
    seconds: float
    result: NDArray[Number]


def _perform(task: list[Unit[Tag, Number]]) -> list[_Done[Tag, Number]]:
    finished = []
    for unit in task:
        began = time.perf_counter()
        result = unit.work()
        finished.append(_Done(unit.tag, unit.key, unit.size, unit.continues, time.perf_counter() - began, result))
    return finished


def _tasks(units: Iterator[Unit[Tag, Number]], pace: Pace) -> Iterator[list[Unit[Tag, Number]]]:
    """Group units into tasks by the pace so far. Until that is known, each unit is a task."""
    task: list[Unit[Tag, Number]] = []
    seconds = 0.0
    for unit in units:
        # Another process would repeat the setup, so units that share one are parted only where that repays it.
        shortest = max(_TASK_SECONDS, 3 * pace.setup_seconds) if unit.continues else _TASK_SECONDS
        if task and (seconds >= shortest or not pace.is_known(continuing=False)):
            yield task
            task, seconds = [], 0.0
        task.append(unit)
        seconds += pace.seconds_for(unit.size, continues=unit.continues)
    if task:
        yield task


class Runner:
    def __init__(
        self, jobs: object = None, scheduler: object = None, cache: str | os.PathLike[str] | None = None
    ) -> None:
        self._jobs = None if jobs is None else whole("jobs", jobs, 1, 512)
        self._scheduler, self._folder = scheduler, cache
        self._stack = ExitStack()
        self._cache: Cache | None = None
        self._connection: Cluster | None = None
        self._announced = False
        self._sent_to_workers: set[str] = set()
        """The kinds of work that have been long enough for workers."""
        self._entered = 0
        self.kept: dict[str, Any] = {}
        """What one answer leaves for the next that this runner works on, under the name of its module."""

    @property
    def caching(self) -> bool:
        return self._folder is not None

    def __enter__(self) -> Self:
        """A table that is worked out on demand enters it again, whether or not it is still open."""
        self._entered += 1
        if self._entered > 1:
            return self
        if self._folder is not None:
            from analyzer.study.cache import Cache  # It needs sqlite3, which a browser's Python may lack.

            self._cache = self._stack.enter_context(closing(Cache(self._folder)))
        self._stack.enter_context(workers.one_thread())
        return self

    def __exit__(self, *problem: object) -> None:
        self._entered -= 1
        if self._entered:
            return
        self.kept.clear()
        self._stack.close()
        self._cache = self._connection = None

    def _cluster(self) -> "Cluster | None":
        """Connect when the cluster is first needed, which is never if the cache holds everything."""
        if self._connection is None and self._scheduler is not None:
            from analyzer.study.cluster import connected

            self._connection = self._stack.enter_context(connected(self._scheduler))
        return self._connection

    def cores_here(self) -> int:
        """Return how many processes may work on this machine."""
        return self._jobs or workers.all_cores()

    def _announce(self, wait: float) -> None:
        """Say so, once, if a wait of this many seconds passes a minute."""
        if self._announced or wait <= _LONG:
            return
        self._announced = True
        duration = f"roughly {progress.duration(wait)}"
        if self.caching:
            warn(f"this may take over a minute: {duration}, less whatever the cache holds")
        else:
            warn(f"this may take over a minute: {duration}; with a cache, a run that is stopped can go on later")

    @contextmanager
    def steps(self, label: str, total: int) -> Iterator[progress.Advance]:
        """Show the progress of work in steps of about one length, and announce it if they will take long."""
        began, done = time.perf_counter(), 0.0
        with progress.task(label, total) as show:

            def advance(amount: float) -> None:
                nonlocal done
                show(amount)
                done += amount
                spent = time.perf_counter() - began
                if spent > _TIMED and done:
                    self._announce(spent / done * (total - done))

            yield advance

    def run(
        self,
        label: str,
        units: Iterable[Unit[Tag, Number]],
        take: Callable[[Tag, NDArray[Number]], None],
        *,
        size: int,
        setups: int = 0,
        kind: str = "",
    ) -> None:
        """Hand `take` each unit's tag and flat result, in any order. Units are listed only as their turn comes.

        `size` is that of all the units, and `setups` is how many of them others continue. Work of a `kind` that has
        needed workers before goes straight to them.
        """
        pace, began = Pace(size, setups), time.perf_counter()
        with progress.task(label, size) as advance:

            def not_in_the_cache() -> Iterator[Unit[Tag, Number]]:
                for unit in units:
                    kept = self._cache.get(unit.key) if self._cache and unit.key else None
                    if kept is None:
                        yield unit
                    else:
                        pace.skip(unit.size, continues=unit.continues)
                        advance(unit.size)
                        take(unit.tag, kept)

            with closing(self._finished(not_in_the_cache(), pace, kind)) as batches:
                for finished in batches:
                    if self._cache:
                        self._cache.put((done.key, done.result) for done in finished if done.key)
                    for done in finished:
                        pace.record(done.size, done.seconds, continues=done.continues)
                        take(done.tag, done.result.ravel())
                    advance(sum(done.size for done in finished))
                    if time.perf_counter() - began > _TIMED and pace.is_known(continuing=setups > 0):
                        self._announce_if_long(pace.seconds_left)

    def _announce_if_long(self, seconds_of_one_core: float) -> None:
        if not self._announced and seconds_of_one_core > _LONG:
            cores = self._connection.threads() if self._connection else self.cores_here()
            self._announce(seconds_of_one_core / cores)

    def _finished(
        self, units: Iterator[Unit[Tag, Number]], pace: Pace, kind: str
    ) -> Generator[list[_Done[Tag, Number]], None, None]:
        """Do the units, and yield their results a few at a time. Work starts here, unless there is a cluster."""
        finished: list[_Done[Tag, Number]] = []
        for unit in units:
            if cluster := self._cluster():
                yield from cluster.run(_perform, _tasks(chain([unit], units), pace))
                return
            # The pace knows only of what has been handed over, so the choice is made just after that.
            if not finished and self._worth_workers(unit, pace, kind):
                following = list(islice(units, 1))
                if following:  # If this is the last unit, it is done sooner here.
                    self._sent_to_workers.add(kind)
                    tasks = _tasks(chain([unit], following, units), pace)
                    yield from workers.on_cores(_perform, tasks, self.cores_here())
                    return
            finished += _perform([unit])
            if sum(done.seconds for done in finished) > _REPORT_SECONDS or len(finished) > _MOST_HELD_BACK:
                yield finished
                finished = []
        yield finished

    def _worth_workers(self, upcoming: Unit[Tag, Number], pace: Pace, kind: str) -> bool:
        if kind and kind in self._sent_to_workers:
            return True
        if not pace.is_known(continuing=upcoming.continues):
            return False
        least = _WORTH_STARTED_WORKERS if self._sent_to_workers else WORTH_WORKERS
        return pace.seconds_left > least + 2 * pace.setup_seconds and self.cores_here() > 1
