"""Running tasks on this machine's cores.

The workers are loky's. Unlike the standard library's, they need no `if __name__ == "__main__"` in a designer's script.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

import numpy as np  # noqa: F401 - Its BLAS must be loaded before `one_thread` looks for it.

from analyzer.errors import InputError

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")

_IDLE_SECONDS = 300
"""A worker that has had no task for so long exits."""


def all_cores() -> int:
    if sys.platform == "emscripten":  # A browser can start no process.
        return 1
    import loky

    return int(loky.cpu_count())


def one_thread() -> AbstractContextManager[object]:
    """Limit numpy's BLAS to one thread, from now until the context is left.

    How it shares a sum among threads changes the last bit, and results must be the same at any number of jobs.
    """
    if sys.platform == "emscripten":
        return nullcontext()
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> "ThreadpoolController":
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
def _ctrl_c_deferred() -> Iterator[None]:
    """Hold Ctrl-C back until the block is left. Processes that start inside it never see one while half started."""
    if not hasattr(signal, "pthread_sigmask") or threading.current_thread() is not threading.main_thread():
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Starting it unblocks the signal, so it goes first.
    pressed: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler or signal.SIG_DFL)
    if pressed:
        signal.raise_signal(signal.SIGINT)


def on_cores(function: Callable[[Task], Result], tasks: Iterator[Task], jobs: int) -> Generator[Result, None, None]:
    """Yield the results in the order that they finish. Only two tasks for each worker are out at a time."""
    import loky

    pool = loky.get_reusable_executor(jobs, timeout=_IDLE_SECONDS, initializer=_become_worker, initargs=(os.getpid(),))
    running: set[Future[Result]] = set()
    try:
        while True:
            for task in islice(tasks, 2 * jobs - len(running)):
                with _ctrl_c_deferred():  # Submitting starts the workers that are missing.
                    running.add(pool.submit(function, task))
            if not running:
                return
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for future in finished:
                yield future.result()
    except BrokenExecutor:
        raise InputError(
            "a worker process was killed, perhaps for lack of memory",
            advice="use fewer jobs, and a cache to let a run go on",
        ) from None
    finally:
        if running:
            pool.shutdown(kill_workers=True)
