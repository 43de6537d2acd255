"""What the benchmarks share: timing side by side, and reporting against a target."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import tracemalloc
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple


def side_by_side(contenders: Mapping[str, Callable[[], object]], repeats: int = 5) -> dict[str, float]:
    """Median seconds of each, taking turns, so that a slow spell of the machine falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, run in contenders.items():
            began = time.perf_counter()
            run()
            times[name].append(time.perf_counter() - began)
    return {name: median(seconds) for name, seconds in times.items()}


def peak_memory(run: Callable[[], object]) -> float:
    """In MB, of its own arrays and objects. A child process would count this one's memory too."""
    tracemalloc.start()
    run()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def python(*arguments: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)


def _wait(process: subprocess.Popen[bytes]) -> float:
    """Wait for a process, and return its peak of memory in MB. That of its workers counts only where it is higher."""
    _, process.returncode, usage = os.wait4(process.pid, 0)
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def finish(*processes: subprocess.Popen[bytes]) -> float:
    """Wait for them all, and return the highest peak of memory in MB."""
    peak = 0.0
    for process in processes:
        peak = max(peak, _wait(process))
        if process.returncode:
            raise SystemExit(f"{process.args} failed")
    return peak


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Failed(Exception):
    def __init__(self, message: str, cost: Cost) -> None:
        super().__init__(message)
        self.cost = cost


def from_the_shell(source: Path, arguments: Sequence[str], most_seconds: float = 3600) -> Cost:
    """Run a command of the package that is in `source`, in an empty folder. The start of the process is counted.

    One that runs for longer than `most_seconds` is stopped, and has Failed.
    """
    environment = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-m", "analyzer", *arguments]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=errors)
        alarm = threading.Timer(most_seconds, os.kill, (process.pid, signal.SIGKILL))
        alarm.start()
        try:
            megabytes = _wait(process)
        finally:
            alarm.cancel()
        cost = Cost(time.perf_counter() - began, megabytes)
        if process.returncode:
            errors.seek(0)
            raise Failed(errors.read(), cost)
    return cost


def against(label: str, value: float, *, at_least: float | None = None, at_most: float | None = None) -> None:
    verdict = ""
    if at_least is not None:
        verdict = f"at least {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    elif at_most is not None:
        verdict = f"at most {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    print(f"  {label:<64}{value:>9.2f}   {verdict}", flush=True)
