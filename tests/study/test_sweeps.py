"""Long runs: the cache, worker processes, a Dask cluster on loopback, and being stopped."""

import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import Mock

import numpy as np
import pandas as pd
import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import analyzer
from analyzer import InputError, brawl, duel, grid, league
from analyzer.study import cache, runner, sampling, solving, workers

VARY = {"a.fightin": range(2, 6), "b.reach": range(1, 4)}
LONG = ["grid", "knife", "axe", "--vary", "a.fightin=1..8", "--vary", "b.fightin=1..8", "--format", "csv"]
WORKERS_AT_ONCE = """
from analyzer.cli import main
from analyzer.study.runner import Runner
Runner._worth_workers = lambda *arguments: True
main()
"""
unix = pytest.mark.skipif(os.name != "posix", reason="uses Unix signals")


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def command(*arguments, program=("-m", "analyzer"), **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([sys.executable, *program, *arguments], start_new_session=True, **pipes)


def kept(folder="kept"):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{folder}/{cache.FILE}?mode=ro", uri=True)) as database:
        return database.execute("SELECT count(*) FROM work").fetchone()[0]
    return 0


def gone(processes):
    def ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(ended, processes))


@pytest.fixture
def calls(monkeypatch):
    made = []
    for module, name in ((sampling, "_simulate"), (solving, "_solve")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, real=real, **named: made.append(1) or real(*given, **named))
    return made


def everything(**options):
    return [
        grid("knife", "axe", VARY, trials=450_000, **options),
        grid("knife", "axe", VARY, precision=0.0012, **options),
        grid("knife", "axe", VARY | {"duel.wound": "chart,2d6"}, exact=True, **options),
        grid("hp=9", "hp=9", {"a.plan": "best;clincher"}, game="brawl", trials=120_000, **options),
        league(game="brawl", **options).to_frame(),
    ]


def assert_same(these, those):
    for one, other in zip(these, those, strict=True):
        pd.testing.assert_frame_equal(one, other, check_exact=True)


@pytest.mark.slow
def test_two_jobs_give_the_same_results_as_one(monkeypatch):
    alone, started, real = everything(jobs=1), [], workers.on_cores
    monkeypatch.setattr(workers, "on_cores", lambda *arguments: started.append(1) or real(*arguments))
    monkeypatch.setattr(runner.Runner, "_worth_workers", lambda *arguments: True)
    assert_same(everything(jobs=2), alone)
    assert len(started) >= 5


def test_work_uses_one_blas_thread_and_gives_the_others_back(monkeypatch):
    def threads():
        return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")

    seen, perform = [], runner._perform
    monkeypatch.setattr(runner, "_perform", lambda task: seen.append(threads()) or perform(task))
    with threadpool_limits(2):
        brawl("hp=9", "hp=9", exact=True, jobs=1)
        assert (seen, threads()) == ([1], 2)


def test_short_work_starts_no_worker(monkeypatch):
    monkeypatch.setattr(workers, "on_cores", lambda *arguments: pytest.fail("workers were started"))
    assert len(grid("knife", "axe", VARY, jobs=2)) == 12
    assert brawl("average", "average", jobs=2).trials == 1_000_000


@pytest.mark.slow
def test_finished_work_is_not_done_again(calls):
    first = everything(cache="kept", jobs=1)
    assert_same(first, everything(jobs=1))
    calls.clear()
    assert_same(everything(cache="kept", jobs=1), first)
    assert not calls


def test_work_under_other_rules_seeds_or_engines_is_never_reused(calls, monkeypatch):
    def fresh(**options):
        calls.clear()
        duel("F4", "axe", trials=1000, cache="kept", **options)
        return bool(calls)

    assert fresh() and not fresh()
    assert fresh(seed=1) and fresh(settings={"duel.wound": "chart"}) and fresh(settings={"weapons.axe.reach": 1})
    for chance in (0.25, 0.75):
        wound = {"duel.wound": lambda strength, body, chance=chance: chance}
        assert fresh(settings=wound)
        assert grid("F0 R1", "F0", {"body": [1, 2]}, exact=True, cache="kept", settings=wound)["a_wound"][0] == chance
    monkeypatch.setattr(cache, "engine_version", lambda: "another")
    assert fresh()


def test_a_damaged_cache_is_computed_again(calls):
    def run():
        calls.clear()
        return grid("knife", "axe", VARY, trials=1000, cache="kept")

    truth, file = run(), Path("kept", cache.FILE)
    with closing(sqlite3.connect(file)) as database, database:
        key, result = database.execute("SELECT key, result FROM work").fetchone()
        database.execute("UPDATE work SET result = ? WHERE key = ?", (result[:30] + b"\x07" + result[31:], key))
    assert run().equals(truth) and len(calls) == 1
    for damaged in (b"not a database" * 99, file.read_bytes()[:5000], file.read_bytes()[:4096] + bytes(4096)):
        file.write_bytes(damaged)
        assert run().equals(truth) and calls
    with pytest.raises(InputError, match="cannot be used as a folder"):
        duel("F3", "F3", cache=file)


@pytest.mark.slow
def test_no_damaged_byte_of_the_header_or_the_schema_stops_the_cache():
    def use():
        with closing(cache.Cache("kept")) as store:
            found = store.get("old")
            assert found is None or list(found) == [1, 2]
            store.put([("new", np.array([3]))])

    with closing(cache.Cache("kept")) as store:
        store.put([("old", np.array([1, 2]))])
    file = Path("kept", cache.FILE)
    sound = file.read_bytes()
    # In SQLite's format the first page has the headers at its start, and the schema at its end.
    for place in (*range(112), *range(4096 - 110, 4096 + 12)):
        for byte in (0, 0xFF):
            file.write_bytes(sound[:place] + bytes([byte]) + sound[place + 1 :])
            use()
            use()
            with closing(cache.Cache("kept")) as store:
                assert list(store.get("new")) == [3], (place, byte)


@unix
@pytest.mark.slow
def test_a_killed_sweep_goes_on_and_leaves_no_workers():
    arguments, chunks = [*LONG, "--trials", "3e6"], 64 * 6
    with command(*arguments, "--cache", "kept", "--jobs", "2", program=("-c", WORKERS_AT_ONCE)) as sweep:
        until(lambda: kept() > 20)
        children = psutil.Process(sweep.pid).children()
        sweep.kill()
    until(lambda: gone(children), 10)
    assert len(children) >= 2 and 20 < kept() < chunks
    resumed, errors = command(*arguments, "--cache", "kept").communicate()
    assert (kept(), errors) == (chunks, b"")
    assert resumed == command(*arguments).communicate()[0]


@unix
@pytest.mark.parametrize("wait", [0, 2.5])
@pytest.mark.slow
def test_ctrl_c_leaves_no_traceback_and_no_workers(wait):
    with command(*LONG, "--trials", "1e8", "--jobs", "2") as sweep:
        until(lambda: len(psutil.Process(sweep.pid).children()) >= 3)
        time.sleep(wait)
        children = psutil.Process(sweep.pid).children()
        os.killpg(sweep.pid, signal.SIGINT)
        assert sweep.communicate(timeout=15) == (b"", b"")
    assert sweep.returncode == 130
    until(lambda: gone(children), 10)


@unix
@pytest.mark.slow
def test_a_killed_worker_gets_one_line_and_status_2():
    with command(*LONG, "--trials", "1e8", "--jobs", "2", "--cache", "kept") as sweep:
        until(lambda: kept() > 20 and len(psutil.Process(sweep.pid).children()) >= 3)
        children = psutil.Process(sweep.pid).children()
        next(child for child in children if "LokyProcess" in " ".join(child.cmdline())).kill()
        out, err = sweep.communicate(timeout=30)
    assert (sweep.returncode, out) == (2, b"")
    (line,) = (line for line in err.decode().splitlines() if "over a minute" not in line)
    assert line.startswith("error: a worker process was killed")
    until(lambda: gone(children), 10)


def test_on_windows_a_worker_waits_on_its_parents_handle(monkeypatch):
    # Python's manual says that os.getppid() there keeps its value after the parent has exited.
    parent = Mock()
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("multiprocessing.parent_process", lambda: parent)
    workers._wait_for_death(os.getppid())
    parent.join.assert_called_once_with()


@unix
@pytest.mark.slow
def test_a_terminal_sees_progress_with_the_time_left():
    ours, theirs = os.openpty()
    pytest.importorskip("termios").tcsetwinsize(theirs, (24, 80))
    seen = b""
    with command(*LONG, "--trials", "1e8", "--jobs", "1", stderr=theirs, env=os.environ | {"TERM": "xterm"}) as sweep:
        os.close(theirs)
        while not re.search(rb"\d:\d\d left", seen):
            seen += os.read(ours, 4096)
        sweep.kill()
    os.close(ours)
    assert b"Simulating" in seen


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def on_loopback(folder, size):
    file, local = (
        folder / "scheduler.json",
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )

    def dask(*arguments):
        line = [sys.executable, "-m", "dask", *arguments, *local]
        return subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL)

    processes = [dask("scheduler", "--port", "0", "--scheduler-file", str(file))]
    try:
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        processes += [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(size)]
        yield Cluster(address, processes[0], processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with on_loopback(tmp_path_factory.mktemp("cluster"), 2) as started:
        yield started


@pytest.mark.slow
def test_a_cluster_gives_the_same_results(cluster, cli):
    from distributed import Client

    with Client(cluster.address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        assert_same(everything(scheduler=client), everything(jobs=1))
        assert client.status == "running"
    ran = cli("duel", "F4", "axe", "--scheduler", cluster.address, "--format", "json")
    assert ran.rows[0]["a_win"] == duel("F4", "axe").a_win


@pytest.mark.slow
def test_a_worker_killed_in_mid_run_loses_nothing(cluster):
    from distributed import Client

    address, (victim, _), at_death = cluster.address, cluster.workers, []

    def kill():
        until(lambda: kept() > 20)
        victim.kill()
        at_death.append(kept())

    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
    (killer := threading.Thread(target=kill)).start()
    frame = grid("knife", "axe", VARY, trials=1e7, scheduler=address, cache="kept")
    killer.join()
    assert at_death[0] < kept()
    assert frame.equals(grid("knife", "axe", VARY, trials=1e7, jobs=1))


@pytest.mark.slow
def test_losing_the_last_worker_is_told_at_once_and_ends_the_run(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("analyzer.study.cluster.LOOK_SECONDS", 0.1)

    def kill():
        until(kept)
        monkeypatch.setattr("analyzer.study.cluster.WORKER_SECONDS", 0.5)
        started.workers[0].kill()

    with on_loopback(tmp_path, 1) as started:
        (killer := threading.Thread(target=kill)).start()
        ran = cli(*LONG, "--trials", "3e7", "--scheduler", started.address, "--cache", "kept")
        killer.join()
    *_, warning, error = ran.err.splitlines()
    assert (ran.status, ran.out) == (2, "")
    assert "has lost its last worker" in warning and "no worker is left" in error


@pytest.mark.slow
def test_losing_the_scheduler_gets_one_line(tmp_path):
    with (
        on_loopback(tmp_path, 1) as started,
        command(*LONG, "--trials", "3e7", "--scheduler", started.address, "--cache", "kept") as sweep,
    ):
        until(kept)
        started.scheduler.kill()
        out, err = sweep.communicate(timeout=40)
    assert (sweep.returncode, out) == (2, b"")
    (line,) = (line for line in err.decode().splitlines() if "over a minute" not in line)
    assert line.startswith("error: the cluster failed in mid-run")


@pytest.mark.slow
def test_a_scheduler_that_cannot_be_reached(cli):
    with socket.socket() as ours:  # Bound, so nobody else has the port, but not listening.
        ours.bind(("127.0.0.1", 0))
        ran = cli("duel", "F3", "F3", "--scheduler", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert ran.status == 2 and "cannot reach the scheduler" in ran.err and "Traceback" not in ran.err
    with pytest.raises(InputError, match="must be an address"):
        analyzer.duel("F3", "F3", scheduler=8786)
