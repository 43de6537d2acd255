"""Running tasks on this machine's cores (joblib) or on a cluster (Dask)."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from analyzer.errors import InputError, quote
from analyzer.study.cache import engine_version

Task = TypeVar("Task")
Result = TypeVar("Result")

CONNECT_SECONDS, FIRST_WORKER_SECONDS = 4, 20


def all_cores() -> int:
    from joblib import cpu_count

    return int(cpu_count())


def _become_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """Processes started inside inherit a blocked Ctrl-C, so it cannot catch them half started."""
    if not hasattr(signal, "pthread_sigmask") or threading.current_thread() is not threading.main_thread():
        yield
        return
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as loky_tracker

    for tracker in (resource_tracker, loky_tracker):
        tracker.ensure_running()  # Each unblocks the signal when it starts, so they go first.
    pressed: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler or signal.SIG_DFL)
    if pressed:
        time.sleep(0.15)  # loky fails, with a traceback, if tasks are cancelled before it has queued them.
        signal.raise_signal(signal.SIGINT)


def on_cores(function: Callable[[Task], Result], tasks: Iterator[Task], jobs: int) -> Generator[Result, None, None]:
    """Results in the order that they finish."""
    from joblib import Parallel, delayed

    parallel = Parallel(
        jobs,
        backend="loky",
        return_as="generator_unordered",
        batch_size=1,
        pre_dispatch="2*n_jobs",  # No more than loky queues at once: it fails to cancel the rest cleanly.
        max_nbytes=None,
        initializer=_become_worker,
        initargs=(os.getpid(),),
    )
    results = None
    try:
        with _interrupt_deferred():
            results = parallel(delayed(function)(task) for task in tasks)
        for result in results:  # noqa: UP028 - `yield from` would close it outside the filter below.
            yield result
    finally:
        if results is not None:
            with warnings.catch_warnings(action="ignore"):  # joblib would lament the cancelled tasks.
                results.close()


@contextmanager
def cluster(scheduler: Any) -> Iterator[Any]:
    """A Dask client for an address. A Client that is passed in stays the caller's to close."""
    if hasattr(scheduler, "submit"):
        yield scheduler
        return
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler must be an address or a dask.distributed.Client, not {quote(scheduler)}")
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a scheduler needs Dask: in the project\'s folder, run pip install ".[dask]"') from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        cause = (
            f"no answer in {CONNECT_SECONDS} s; is `dask scheduler` running?" if isinstance(error, OSError) else error
        )
        raise InputError(f"cannot reach the scheduler {quote(scheduler)}: {cause}") from None
    try:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler has no workers; start one with `dask worker {scheduler}`") from None
        yield client
    finally:
        client.close(timeout=1)


def threads_of(client: Any) -> int:
    return max(1, sum(client.nthreads().values()))


def _on_same_engine(version: str, function: Callable[[Task], Result], task: list[Task]) -> Result:
    if version != engine_version():
        raise InputError(f"a worker runs melee-odds {engine_version()}, not {version}; install the same on all")
    return function(task[0])


class _Parcel(list):  # type: ignore[type-arg]
    """Dask searches plain lists and tuples for tasks of its own, and rebuilds them. It leaves a subclass alone."""


def on_cluster(function: Callable[[Task], Result], tasks: Iterator[Task], client: Any) -> Generator[Result, None, None]:
    """Results in the order that they finish. Only a few tasks for each worker are out at a time."""
    from concurrent.futures import CancelledError

    from distributed import KilledWorker, as_completed

    waiting, out = as_completed(loop=client.loop), set[Any]()
    room, due = 0, 0.0
    try:
        while True:
            if time.monotonic() > due:
                room, due = 4 * threads_of(client) + 4, time.monotonic() + 2
            for task in islice(tasks, max(room - len(out), 0)):
                future = client.submit(_on_same_engine, engine_version(), function, _Parcel([task]), pure=False)
                waiting.add(future)
                out.add(future)
            if not out:
                return
            out.remove(future := next(waiting))
            yield future.result()
    except (CancelledError, KilledWorker, OSError) as error:
        raise InputError(f"the cluster failed in mid-run ({type(error).__name__}); a cache lets a run go on") from None
    finally:
        for future in out:
            future.release()
