"""Exit status 1 means that a claim fails. Whatever else goes wrong gets another status, and one line at most."""

import errno
import io
import os
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.helpers import write

import analyzer
from analyzer.cli import streams
from analyzer.reporting import folder

unix = pytest.mark.skipif(os.name != "posix", reason="uses a Unix shell or its limits")
DUEL = ["duel", "F3", "F4", "--exact"]


def run(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, "-m", "analyzer", *arguments], encoding="utf-8", check=False, **pipes)


@pytest.mark.parametrize("arguments", [["check"], [*DUEL, "--format", "csv"], ["--help"]], ids=" ".join)
@pytest.mark.slow
def test_a_reader_that_has_left_is_no_failed_claim(arguments):
    analyzer.init()
    reader, writer = os.pipe()
    os.close(reader)
    ran = run(*arguments, stdout=writer)
    os.close(writer)
    assert ran.returncode == 141
    assert ran.stderr in ("", "using balance.toml\n")


@pytest.mark.parametrize(("platform", "left"), [("win32", True), ("linux", False)])
def test_on_windows_a_broken_pipe_may_be_an_invalid_argument(monkeypatch, platform, left):
    monkeypatch.setattr(streams, "sys", SimpleNamespace(platform=platform))
    assert streams.OutputFailed(OSError(errno.EINVAL, "Invalid argument")).reader_left is left


@unix
@pytest.mark.parametrize("where", [">&-", ">/dev/full"])
@pytest.mark.slow
def test_a_closed_or_full_standard_output_gets_one_line_and_loses_no_file(where):
    if where == ">/dev/full" and not os.path.exists("/dev/full"):
        pytest.skip("this system has no /dev/full")
    line = ["sh", "-c", f'"$@" {where}', "sh", sys.executable, "-m", "analyzer", *DUEL, "--out", "odds.csv"]
    ran = subprocess.run(line, capture_output=True, text=True, check=False)
    wrote, error = ran.stderr.splitlines()
    assert (ran.returncode, wrote) == (2, "wrote odds.csv")
    assert error.startswith("error: standard output cannot be written")


@unix
@pytest.mark.slow
def test_a_closed_standard_error_changes_neither_the_rows_nor_the_status():
    arguments = [*DUEL, "--format", "csv", "--out", "odds.csv"]
    line = ["sh", "-c", '"$@" 2>&-', "sh", sys.executable, "-m", "analyzer", *arguments]
    ran = subprocess.run(line, capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stdout) == (0, Path("odds.csv").read_text())


@unix
@pytest.mark.parametrize("most_bytes", [100, 4000], ids=["in the rows", "in the packing"])
@pytest.mark.slow
def test_a_workbook_that_outgrows_the_disk_gets_one_line(most_bytes, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    write("odds.xlsx", "old")
    ran = run(*DUEL, "--out", "odds.xlsx", preexec_fn=limit, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert (ran.returncode, ran.stderr) == (2, "error: odds.xlsx: cannot be written (File too large)\n")
    assert "a_victory" in ran.stdout
    assert os.listdir() == ["odds.xlsx"] and Path("odds.xlsx").read_text() == "old"


class Panic(BaseException):
    """What a library written in Rust raises is no Exception."""


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (KeyError("x"), 3),
        (Panic("two\nlines"), 3),
        (BrokenPipeError(errno.EPIPE, "x"), 3),
        (EOFError(), 3),
        (MemoryError(), 2),
    ],
    ids=repr,
)
def test_an_unexpected_exception_is_no_failed_claim(cli, monkeypatch, error, status):
    def fail(**options):
        raise error

    monkeypatch.setattr("analyzer.check", fail)
    ran = cli("check")
    assert ran.status == status and "Traceback" not in ran.err
    assert ran.err.count("error: ") == 1 and ran.err.splitlines()[-1].startswith("error: ")
    monkeypatch.setenv("MELEE_ODDS_TRACEBACK", "1")
    assert ("in fail" in cli("check").err) == (status == 3)


@pytest.mark.slow
def test_a_backend_inherited_from_a_notebook_does_not_matter():
    ran = run(*DUEL, "--plot", "odds.png", env=os.environ | {"MPLBACKEND": "module://absent_backend.inline"})
    assert ran.returncode == 0, ran.stderr
    assert Path("odds.png").read_bytes().startswith(b"\x89PNG")


def files_in(path):
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in Path(path).rglob("*") if file.is_file()}


@pytest.mark.slow
def test_reports_that_come_to_one_folder_at_once_take_turns():
    reports = [
        {"index.html": name.encode(), **{f"data/{name}-{number}.csv": b"1" for number in range(30)}} for name in "abcd"
    ]
    start, problems = threading.Barrier(len(reports)), []

    def publish(files):
        start.wait()
        try:
            folder.check(Path("out"), [])
            folder.publish(Path("out"), files, [])
        except analyzer.InputError as error:
            problems.append(error)

    for _ in range(5):
        threads = [threading.Thread(target=publish, args=[files]) for files in reports]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        found = files_in("out")
        del found["manifest.json"]
        assert not problems and found in reports


def test_a_folder_that_stays_locked_is_refused(monkeypatch):
    monkeypatch.setattr(folder, "PATIENCE_SECONDS", 0.05)
    with folder.locked(Path()), pytest.raises(analyzer.InputError, match="another run"):
        folder.publish(Path(), {"index.html": b""}, [])
    assert os.listdir() == []


@unix
def test_a_run_that_is_killed_does_not_keep_the_folder_locked():
    script = "from analyzer.reporting.folder import Path, locked, os\nwith locked(Path()): os._exit(9)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    folder.publish(Path(), {"index.html": b""}, [])
    assert sorted(os.listdir()) == ["index.html", "manifest.json"]


def test_no_folder_of_a_report_is_made_for_its_owner_alone(monkeypatch):
    # On Windows, os.mkdir with mode 0o700 sets an owner-only ACL, which files keep when they are moved out.
    modes, real = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: modes.append(mode) or real(path, mode))
    folder.publish(Path("out"), {"data/odds.csv": b""}, [])
    assert set(modes) == {0o777}


def test_a_file_that_fails_is_told_even_if_the_reader_has_left(cli, monkeypatch):
    def fail(number):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("analyzer.files.results.write_csv", lambda table, file: fail(errno.ENOSPC))
    monkeypatch.setattr(sys, "stdout", type("Pipe", (io.StringIO,), {"write": lambda self, text: fail(errno.EPIPE)})())
    ran = cli(*DUEL, "--out", "odds.csv")
    assert ran.status == 2 and "odds.csv: cannot be written" in ran.err


@pytest.mark.parametrize(("line", "missing"), [("duel F3", "argument 'B'"), ("worth F3 F3", "option '--in'")])
def test_what_is_missing_from_a_command_is_named(cli, line, missing):
    ran = cli(*line.split())
    assert ran.status == 2 and ran.err.rstrip().endswith(f"Missing {missing}.")
