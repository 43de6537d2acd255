"""Getting units of work done: from the cache, here, on all cores or on a cluster.

A *unit* is the smallest piece of work, with a rough estimate of its seconds. A *task* is a run of units that go to one
process together, so that sending them costs little beside doing them.
"""

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain, compress, islice
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from numpy.typing import NDArray

from analyzer import progress
from analyzer.errors import warn
from analyzer.study import workers
from analyzer.study.effort import whole

if TYPE_CHECKING:
    from analyzer.study.cache import Cache
    from analyzer.study.cluster import Cluster

WORTH_WORKERS = 2.0
"""Seconds of work below which no worker process is started."""
_WORTH_STARTED_WORKERS = 0.2
"""The same, once they are running."""
_TASK_SECONDS = 0.2
"""The length of a task that is sent away. Those done here are a tenth of that, so that the pace is soon known."""
_SURELY_LONG = 20.0
"""Work estimated at this many seconds is worth workers, however rough the estimate."""
_TIMED = 3.0
"""After this many seconds, the pace so far says how long the rest will take."""
_WORKERS_START = 5.0
"""The most seconds that workers take to start."""
_LONG = 60.0
"""A wait of this many seconds is announced."""


class Unit(NamedTuple):
    """`key` names its result for the cache, and is empty if it cannot be kept."""

    tag: Any
    key: str
    seconds: float
    function: Callable[..., NDArray[Any]]
    arguments: tuple[Any, ...]
    setup: float = 0.0
    """The seconds that a process spends before its first unit with this `group`."""
    group: int = -1


class _Done(NamedTuple):
    tag: Any
    key: str
    seconds: float
    result: NDArray[Any]


Task = list[Unit]
Take = Callable[[Any, NDArray[Any]], None]


def _perform(task: Task) -> list[_Done]:
    return [_Done(unit.tag, unit.key, unit.seconds, unit.function(*unit.arguments)) for unit in task]


def _next_task(units: Iterator[Unit], first: Unit, seconds: float) -> tuple[Task, Unit | None]:
    """A task of about `seconds` that starts with `first`, and the unit that follows it, if any."""
    task, length = [first], first.seconds
    for unit in units:
        # Another process would repeat a group's setup, so a group is split only into parts that repay it.
        too_soon_to_split = unit.group == task[-1].group and length < 3 * unit.setup
        if length >= seconds and not too_soon_to_split:
            return task, unit
        task.append(unit)
        length += unit.seconds
    return task, None


def _tasks(units: Iterator[Unit], seconds: Callable[[], float]) -> Iterator[Task]:
    """`seconds` is asked afresh for each task."""
    following = next(units, None)
    while following is not None:
        task, following = _next_task(units, following, seconds())
        yield task


@dataclass
class _Pace:
    """How the clock compares with the estimates, over the tasks that were done in this process."""

    estimated_total: float
    estimated_done: float = 0.0
    spent: float = 0.0

    @property
    def slowness(self) -> float:
        """Real seconds for each estimated one. The 0.02 keeps it near 1 until there is something to go by."""
        return (self.spent + 0.02) / (self.estimated_done + 0.02)

    def record(self, task: Task, elapsed: float) -> None:
        estimate = sum(unit.seconds for unit in task)
        if not self.estimated_done and elapsed <= 1:
            elapsed = min(elapsed, estimate)  # The first task pays for imports and tables, which the rest will not.
        self.spent += elapsed
        self.estimated_done += estimate

    def worth_workers(self, upcoming: Task, least_seconds: float) -> bool:
        timed_enough = self.spent > 0.1
        surely_long = self.estimated_total > _SURELY_LONG
        too_slow_to_time = upcoming[0].seconds > 0.5 and self.estimated_total > 2 * least_seconds
        seconds_left = (self.estimated_total - self.estimated_done) * self.slowness
        return (timed_enough or surely_long or too_slow_to_time) and seconds_left > least_seconds


@dataclass
class _Survey:
    """What the cache does not hold."""

    wanted: bytearray = field(default_factory=bytearray)
    """One byte for each unit: 1 if it is still to do."""
    seconds: float = 0.0


class Runner:
    def __init__(self, jobs: object = None, scheduler: Any = None, cache: str | os.PathLike[str] | None = None) -> None:
        self._jobs = None if jobs is None else whole("jobs", jobs, 1, 512)
        self._scheduler, self._folder = scheduler, cache
        self._stack = ExitStack()
        self._cache: Cache | None = None
        self._connection: Cluster | None = None
        self._announced = False
        self._workers_started = False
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
        """Connects when it is first needed, which is never if the cache holds everything."""
        if self._connection is None and self._scheduler is not None:
            from analyzer.study.cluster import connected

            self._connection = self._stack.enter_context(connected(self._scheduler))
        return self._connection

    def cores_here(self) -> int:
        """How many processes may work on this machine."""
        return self._jobs or workers.all_cores()

    def _cores(self) -> int:
        if cluster := self._cluster():
            return cluster.threads()
        return self.cores_here()

    def announce(self, seconds: float, pieces: int = 10**6, *, cache_unseen: bool = False) -> None:
        """Say so, once, if this much work for one core will pass a minute. It divides into at most `pieces`."""
        if self._announced or seconds <= _LONG:
            return
        self._announce_wait(seconds / min(self._cores(), pieces), cache_unseen=cache_unseen)

    def _announce_wait(self, wait: float, *, cache_unseen: bool = False) -> None:
        if self._announced or wait <= _LONG:
            return
        self._announced = True
        duration = f"roughly {progress.duration(wait)}"
        if not self.caching:
            warn(f"this will take over a minute: {duration}; with a cache, a run that is stopped can go on later")
        elif cache_unseen:
            warn(f"this may take over a minute: {duration}, less whatever the cache holds")
        else:
            warn(f"this will take over a minute: {duration}")

    def run(
        self,
        label: str,
        units: Callable[[], Iterable[Unit]],
        take: Take,
        wanted: Callable[[Any], bool] = lambda tag: True,
    ) -> None:
        """Hand `take` each unit's tag and flat result, in any order. `units` is called twice, so none is held.

        A unit is left out if its tag is no longer `wanted` when its turn comes.
        """
        survey = self._survey(units(), take)
        if not any(survey.wanted):
            return
        self.announce(survey.seconds, sum(survey.wanted))
        to_do = (unit for unit in compress(units(), survey.wanted) if wanted(unit.tag))
        if cluster := self._cluster():
            results = self._on_cluster(cluster, to_do, survey.seconds)
        else:
            results = self._on_this_machine(to_do, survey.seconds)
        began = latest = time.perf_counter()
        estimated = longest_wait = 0.0
        with progress.task(label, survey.seconds) as advance, closing(results):
            for finished in results:
                if self._cache:
                    self._cache.put((done.key, done.result) for done in finished if done.key)
                advance(seconds := sum(done.seconds for done in finished))
                # No estimate knows how long fights last, so the clock has the last word. Part of the longest wait
                # is left out, since it may have gone to starting workers, which will not happen again.
                now, estimated = time.perf_counter(), estimated + seconds
                longest_wait, latest = max(longest_wait, now - latest), now
                if (spent := now - began - min(longest_wait, _WORKERS_START)) > _TIMED and estimated:
                    self._announce_wait(spent * (survey.seconds / estimated - 1))
                for done in finished:
                    take(done.tag, done.result.ravel())

    def _survey(self, units: Iterable[Unit], take: Take) -> _Survey:
        """Hand over what the cache holds, and add up the rest."""
        survey = _Survey()
        for unit in units:
            kept = self._cache.get(unit.key) if self._cache and unit.key else None
            survey.wanted.append(kept is None)
            if kept is None:
                survey.seconds += unit.seconds
            else:
                take(unit.tag, kept)
        return survey

    def _on_cluster(
        self, cluster: "Cluster", units: Iterator[Unit], total: float
    ) -> Generator[list[_Done], None, None]:
        seconds = min(_TASK_SECONDS, total / (2 * cluster.threads()))  # Short work still reaches every thread.
        return cluster.run(_perform, _tasks(units, lambda: seconds))

    def _on_this_machine(self, units: Iterator[Unit], total: float) -> Generator[list[_Done], None, None]:
        """Work starts in this process, which shows how good the estimate is, and moves to workers if enough is left."""
        pace = _Pace(total)
        task_seconds = _TASK_SECONDS / 10
        tasks = _tasks(units, lambda: task_seconds / pace.slowness)
        least_seconds = _WORTH_STARTED_WORKERS if self._workers_started else WORTH_WORKERS
        for task in tasks:
            if pace.worth_workers(task, least_seconds) and (cores := self._cores()) > 1:
                task_seconds = _TASK_SECONDS
                if for_the_others := list(islice(tasks, cores - 1)):  # One last task is done sooner here.
                    self._workers_started = True
                    yield from workers.on_cores(_perform, chain([task], for_the_others, tasks), cores)
                    return
            began = time.perf_counter()
            finished = _perform(task)
            pace.record(task, time.perf_counter() - began)
            yield finished
