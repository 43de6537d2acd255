"""Running tasks on a Dask cluster, and noticing when it is gone."""

import logging
import queue
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from analyzer.errors import InputError, quote, warn
from analyzer.study.cache import engine_version
from analyzer.study.workers import one_thread

if TYPE_CHECKING:
    from distributed import Client, Future

Task = TypeVar("Task")
Result = TypeVar("Result")

CONNECT_SECONDS = 4
ANSWER_SECONDS = 20
"""How long a connected scheduler may take over a question."""
WORKER_SECONDS = 20
"""How long to wait for the first worker, or for another after the last is lost."""
LOOK_SECONDS = 1.0
"""How often the workers are counted."""
_TASKS_A_THREAD, _SPARE_TASKS = 4, 4
"""So many tasks are out at a time, so that no worker waits for its next, even one that has just joined."""


def _failed(cause: str) -> InputError:
    return InputError(f"the cluster failed in mid-run ({cause}); a cache lets a run go on")


def _on_same_engine(version: str, function: Callable[[Task], Result], task: list[Task]) -> Result:
    if version != engine_version():
        raise InputError(f"a worker runs melee-odds {engine_version()}, not {version}; install the same on all")
    one_thread()
    return function(task[0])


class _Parcel(list):  # type: ignore[type-arg]
    """Dask searches plain lists and tuples for tasks of its own, and rebuilds them. It leaves a subclass alone."""


class Cluster:
    def __init__(self, client: "Client", *, had_workers: bool) -> None:
        self._client = client
        self._had_workers = had_workers
        self._empty_since: float | None = None

    def _lost_scheduler(self) -> bool:
        return bool(self._client.status != "running")

    def threads(self) -> int:
        """Return how many tasks can run at once, or 1 while workers are awaited."""
        if self._lost_scheduler():
            raise _failed("the scheduler was lost")
        try:
            threads: int = sum(self._client.nthreads(callback_timeout=ANSWER_SECONDS).values())
        except (OSError, CancelledError):
            raise _failed("the scheduler was lost") from None
        if threads:
            self._had_workers, self._empty_since = True, None
        else:
            self._mind_the_wait()
        return max(threads, 1)

    def _mind_the_wait(self) -> None:
        """Give up if the last worker stays lost. A cluster that never had one may be hiring them on demand."""
        if self._empty_since is None:
            self._empty_since = time.monotonic()
            if self._had_workers:
                warn(f"the cluster has lost its last worker; waiting {WORKER_SECONDS} s for another")
            else:
                warn("the cluster has no workers yet; waiting for one")
        elif self._had_workers and time.monotonic() - self._empty_since > WORKER_SECONDS:
            raise _failed("no worker is left")

    @contextmanager
    def _failures_explained(self) -> Iterator[None]:
        """Turn each of the ways in which Dask tells of a broken cluster into one clear error."""
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise _failed("one task has killed several workers, which may be short of memory") from None
        except Exception as error:
            # A lost scheduler shows as any of several errors, down to a bare Exception.
            if self._lost_scheduler() and not isinstance(error, InputError):
                raise _failed("the scheduler was lost") from None
            if isinstance(error, CancelledError | OSError):
                raise _failed(type(error).__name__) from None
            raise

    def _results(
        self, function: Callable[[Task], Result], tasks: Iterator[Task], out: "set[Future]"
    ) -> Generator[Result, None, None]:
        """Send the tasks, and yield their results. It keeps in `out` those that are sent and not yet fetched."""
        finished: queue.SimpleQueue[Future] = queue.SimpleQueue()
        most_out, next_look = 0, 0.0
        while True:
            if time.monotonic() >= next_look:
                most_out = _TASKS_A_THREAD * self.threads() + _SPARE_TASKS
                next_look = time.monotonic() + LOOK_SECONDS
            for task in islice(tasks, max(most_out - len(out), 0)):
                parcel = _Parcel([task])
                future = self._client.submit(_on_same_engine, engine_version(), function, parcel, pure=False)
                future.add_done_callback(finished.put)
                out.add(future)
            if not out:
                return
            try:
                future = finished.get(timeout=LOOK_SECONDS)
            except queue.Empty:  # It is time to count the workers again.
                continue
            try:
                result = future.result(timeout=LOOK_SECONDS)
            except TimeoutError:  # It died with its worker before it was fetched, and is being done again.
                future.add_done_callback(finished.put)
                continue
            out.remove(future)
            yield result

    def run(self, function: Callable[[Task], Result], tasks: Iterator[Task]) -> Generator[Result, None, None]:
        """Yield the results in the order that they finish. Only a few tasks for each worker are out at a time."""
        out: set[Future] = set()
        try:
            with self._failures_explained():
                yield from self._results(function, tasks, out)
        finally:
            for future in out:
                future.release()


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Dask logs tracebacks for the failures that are told here in one line."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado.application")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def _client_for(address: str) -> "Client":
    from distributed import Client

    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        cause = f"no answer in {CONNECT_SECONDS} s; is `dask scheduler` running?"
    except (ValueError, TypeError) as error:
        cause = str(error)
    raise InputError(f"cannot reach the scheduler {quote(address)}: {cause}")


@contextmanager
def connected(scheduler: object) -> Iterator[Cluster]:
    """Connect to the cluster at an address. A Client that is passed instead stays the caller's to close."""
    if hasattr(scheduler, "submit"):
        yield Cluster(scheduler, had_workers=False)
        return
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler must be an address or a dask.distributed.Client, not {quote(scheduler)}")
    try:
        import distributed  # noqa: F401 - It sets its loggers' levels as it loads, so that must come first.
    except ImportError:
        raise InputError('a scheduler needs Dask: in the project\'s folder, run pip install ".[dask]"') from None
    with _dask_silenced():
        client = _client_for(scheduler)
        try:
            try:
                client.wait_for_workers(1, timeout=WORKER_SECONDS)
            except TimeoutError:
                raise InputError(f"the scheduler has no workers; start one with `dask worker {scheduler}`") from None
            except OSError:
                raise _failed("the scheduler was lost") from None
            yield Cluster(client, had_workers=True)
        finally:
            with suppress(OSError, CancelledError):  # A scheduler that is gone cannot say goodbye.
                client.close(timeout=1)
