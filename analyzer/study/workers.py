"""Running tasks on this machine's cores, through joblib."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any, TypeVar

from analyzer.errors import InputError

Task = TypeVar("Task")
Result = TypeVar("Result")


def all_cores() -> int:
    if sys.platform == "emscripten":  # A browser can start no process.
        return 1
    from joblib import cpu_count

    return int(cpu_count())


def one_thread() -> AbstractContextManager[object]:
    """Limit numpy's BLAS to one thread, from now until the context is left.

    How it shares a sum among threads changes the last bit, and results must be the same at any number of jobs.
    """
    if sys.platform == "emscripten":
        return nullcontext()
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _wait_for_death(parent: int) -> None:
    if sys.platform == "win32":  # There an orphan keeps its parent's number, but loky gives it a handle to wait on.
        from multiprocessing import parent_process

        process = parent_process()
        assert process is not None
        process.join()
    else:
        while os.getppid() == parent:
            time.sleep(0.25)


def _become_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    one_thread()

    def watch() -> None:
        _wait_for_death(parent)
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
    from joblib.externals.loky.process_executor import TerminatedWorkerError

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
    results, cancelled = None, True
    try:
        with _interrupt_deferred():
            results = parallel(delayed(function)(task) for task in tasks)
        for result in results:  # noqa: UP028 - `yield from` would close it outside the filter below.
            yield result
        cancelled = False
    except TerminatedWorkerError:
        raise InputError(
            "a worker process was killed, perhaps for lack of memory; use fewer jobs, and a cache to let a run go on"
        ) from None
    finally:
        if results is not None:
            with warnings.catch_warnings(action="ignore"):  # joblib would lament the cancelled tasks.
                results.close()
        # loky frees its locks in these threads. An exit in the middle of that leaves a warning of a leak.
        for thread in threading.enumerate():
            if cancelled and thread.name == "QueueFeederThread":
                thread.join(0.5)
