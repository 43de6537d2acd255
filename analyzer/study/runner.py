"""Getting units of work done: from the cache, here, on all cores or on a cluster."""

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, compress, islice
from typing import Any, NamedTuple, Self

from numpy.typing import NDArray

from analyzer import progress
from analyzer.errors import warn
from analyzer.study import workers
from analyzer.study.cache import Cache
from analyzer.study.effort import whole

WORTH_WORKERS = 2.0
"""Seconds of work below which no worker process is started."""
_TASK_SECONDS = 0.2
_SURELY_LONG = 20.0
_LONG = 60.0


class Unit(NamedTuple):
    """The smallest piece of work. `key` names its result for the cache, and is empty if it cannot be kept."""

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


def _perform(units: list[Unit]) -> list[_Done]:
    return [_Done(unit.tag, unit.key, unit.seconds, unit.function(*unit.arguments)) for unit in units]


def _packed(units: Iterator[Unit], target: Callable[[], float]) -> Iterator[list[Unit]]:
    """Tasks of about `target` seconds. A group is split only into parts that repay their setup."""
    task: list[Unit] = []
    seconds = 0.0
    for unit in units:
        same = bool(task) and unit.group == task[-1].group
        if task and seconds >= max(target(), 3 * unit.setup * same):
            yield task
            task, seconds = [], 0.0
        task.append(unit)
        seconds += unit.seconds
    if task:
        yield task


class Runner:
    def __init__(self, jobs: object = None, scheduler: Any = None, cache: str | os.PathLike[str] | None = None) -> None:
        self._jobs = None if jobs is None else whole("jobs", jobs, 1, 512)
        self._scheduler, self._folder = scheduler, cache
        self._stack = ExitStack()
        self._cache: Cache | None = None
        self._client: Any = None
        self._announced = False

    @property
    def caching(self) -> bool:
        return self._folder is not None

    def __enter__(self) -> Self:
        if self._folder is not None:
            self._cache = self._stack.enter_context(closing(Cache(self._folder)))
        return self

    def __exit__(self, *problem: object) -> None:
        self._stack.close()

    def _cluster(self) -> Any:
        if self._client is None and self._scheduler is not None:
            self._client = self._stack.enter_context(workers.cluster(self._scheduler))
        return self._client

    def _cores(self) -> int:
        return workers.threads_of(self._client) if self._cluster() else self._jobs or workers.all_cores()

    def announce(self, seconds: float, pieces: int = 10**6) -> None:
        """Say so, once, if this much work for one core will pass a minute."""
        if seconds > _LONG and not self._announced and (wall := seconds / min(self._cores(), pieces)) > _LONG:
            self._announced = True
            keep = "" if self.caching else "; with a cache, a run that is stopped can go on later"
            warn(f"this will take over a minute: roughly {progress.duration(wall)}{keep}")

    def run(self, label: str, units: Callable[[], Iterable[Unit]], take: Callable[[Any, NDArray[Any]], None]) -> None:
        """Hand `take` each unit's tag and flat result, in any order. `units` is called twice, so none is held."""
        wanted, total = bytearray(), 0.0
        for unit in units():
            kept = self._cache.get(unit.key) if self._cache and unit.key else None
            wanted.append(kept is None)
            if kept is None:
                total += unit.seconds
            else:
                take(unit.tag, kept)
        if not any(wanted):
            return
        self.announce(total, sum(wanted))
        with (
            progress.task(label, total) as advance,
            closing(self._results(compress(units(), wanted), total)) as results,
        ):
            for finished in results:
                if self._cache:
                    self._cache.put((done.key, done.result) for done in finished if done.key)
                advance(sum(done.seconds for done in finished))
                for done in finished:
                    take(done.tag, done.result.ravel())

    def _results(self, units: Iterator[Unit], total: float) -> Generator[list[_Done], None, None]:
        """Work starts here, which shows how good the estimate is, and moves to workers if enough is left."""
        if client := self._cluster():
            size = min(_TASK_SECONDS, total / (2 * self._cores()))
            yield from workers.on_cluster(_perform, _packed(units, lambda: size), client)
            return
        slowness, done, spent, size = 1.0, 0.0, 0.0, _TASK_SECONDS / 10
        tasks = _packed(units, lambda: size / slowness)
        for task in tasks:
            judged = spent > 0.1 or total > _SURELY_LONG or (task[0].seconds > 0.5 and total > 2 * WORTH_WORKERS)
            if judged and self._jobs != 1 and (total - done) * slowness > WORTH_WORKERS and self._cores() > 1:
                size = _TASK_SECONDS
                if ahead := list(islice(tasks, self._cores() - 1)):
                    yield from workers.on_cores(_perform, chain([task], ahead, tasks), self._cores())
                    return
            began = time.perf_counter()
            finished = _perform(task)
            elapsed, estimate = time.perf_counter() - began, sum(unit.seconds for unit in task)
            # The first task also pays for imports and tables, which says little about the rest.
            spent += elapsed if done or elapsed > 1 else min(elapsed, estimate)
            done += estimate
            slowness = (spent + 0.02) / (done + 0.02)
            yield finished
