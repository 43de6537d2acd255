"""The starter workflow's shell steps, run as GitHub runs them, on small repositories."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from support.helpers import write

import analyzer

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the workflow runs on Linux")

SOUND = 'roster = "gang.csv"\n[[claims]]\nname = "Maud wins"\na = "Maud"\nb = "Rat"\nbetween = [0.5, 1]\n'
GANG = "name,fightin\nMaud,6\nRat,2\n"

# A whole report takes half a minute, so this stands in for it: it reads the same files, and has the same statuses.
REPORT = f"""#!{sys.executable}
import argparse, pathlib, sys
import analyzer

parser = argparse.ArgumentParser()
for name in ("command", "--out", "--baseline"):
    parser.add_argument(name)
asked = parser.parse_args()
try:
    config = analyzer.load("balance.toml")
    verdicts = ["New verdicts"]
    if asked.baseline:
        verdicts.append(f"Moved: {{int(analyzer.load(asked.baseline).rosters != config.rosters)}}")
except analyzer.InputError:
    sys.exit(2)
pathlib.Path(asked.out).mkdir(exist_ok=True)
pathlib.Path(asked.out, "verdicts.md").write_text("\\n".join(verdicts))
sys.exit(0 if analyzer.duel("Maud", "Rat", exact=True, config=config).a_victory >= 0.5 else 1)
"""


def git(*arguments):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *who, *map(str, arguments)], check=True, capture_output=True)


def commit(files):
    for name, text in files.items():
        write(name, text)
    git("add", ".")
    git("commit", "-m", "edit")


@dataclass
class Job:
    status: int
    summary: str
    installed: str


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch, program):
    program("git")
    (tmp_path / "repository").mkdir()
    monkeypatch.chdir(tmp_path / "repository")
    git("init", "-b", "main")
    analyzer.init(ci=True)
    commit({"balance.toml": SOUND, "gang.csv": GANG})


def open_pull_request(files, *, meanwhile=None):
    """Leave HEAD as GitHub does: at a merge of the branch into main, which may have moved on `meanwhile`."""
    git("switch", "-c", "proposal")
    commit(files)
    git("switch", "main")
    if meanwhile:
        commit(meanwhile)
    git("switch", "--detach")
    git("merge", "--no-ff", "-m", "merge", "proposal")


@pytest.fixture
def run_job(tmp_path):
    def run(event="pull_request", variable="from-variable", steps=slice(None)):
        workflow = yaml.safe_load(Path(".github/workflows/balance.yml").read_text())
        checkout, *later = workflow["jobs"]["report"]["steps"]
        clone, temp = tmp_path / "checkout", tmp_path / "runner temp"
        git("clone", "--depth", checkout["with"]["fetch-depth"], Path.cwd().as_uri(), clone)
        summary, exported, installed = (write(temp / name, "") for name in ("summary", "env", "installed"))
        write(tmp_path / "bin/melee-odds", REPORT).chmod(0o755)
        write(tmp_path / "bin/python", f'#!/bin/sh\necho "$@" >> "{installed}"\n').chmod(0o755)
        environment = os.environ | workflow["env"]
        environment |= {"RUNNER_TEMP": str(temp), "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_ENV": str(exported)}
        environment["PATH"] = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
        expressions = {"${{ vars.MELEE_ODDS_SOURCE }}": variable}
        status = 0
        for step in [step for step in later if "run" in step][steps]:
            conditions = {
                None: status == 0,
                "github.event_name == 'pull_request'": status == 0 and event == "pull_request",
                "${{ !cancelled() }}": True,
            }
            if conditions[step.get("if")]:
                environment |= dict(line.split("=", 1) for line in exported.read_text().splitlines())
                own = {name: expressions[value] for name, value in step.get("env", {}).items()}
                ran = subprocess.run(["bash", "-e", "-c", step["run"]], cwd=clone, env=environment | own, check=False)
                status = status or ran.returncode
        return Job(status, summary.read_text(), installed.read_text().removeprefix("-m pip install ").strip())

    return run


@pytest.mark.parametrize(
    ("in_file", "variable", "wheel", "source"),
    [
        ("from-file", "", False, "from-file"),
        ("from-file", "from-variable", True, "from-file"),
        ("", "from-variable", True, "from-variable"),
        ("", "", True, "vendor/melee_odds-1.whl"),
        ("", "", False, ""),
    ],
)
def test_the_source_can_be_set_in_the_file_as_a_fork_gets_no_variables(run_job, in_file, variable, wheel, source):
    workflow = Path(".github/workflows/balance.yml")
    edited = workflow.read_text().replace('MELEE_ODDS_SOURCE: ""', f'MELEE_ODDS_SOURCE: "{in_file}"')
    commit({workflow: edited, "vendor/melee_odds-1.whl" if wheel else "README.md": ""})
    job = run_job(variable=variable, steps=slice(1))
    assert (job.installed, job.status) == (source, 0 if source else 1)


def test_what_main_changed_meanwhile_is_not_laid_to_the_pull_request(run_job):
    open_pull_request({"README.md": "A game."}, meanwhile={"gang.csv": GANG.replace("6", "8")})
    job = run_job()
    assert (job.status, job.summary) == (0, "New verdicts\nMoved: 0")


def test_a_broken_claim_fails_the_job_and_is_compared_with_the_old_roster(run_job):
    open_pull_request({"gang.csv": GANG.replace("6", "1")})
    job = run_job()
    assert (job.status, job.summary) == (1, "New verdicts\nMoved: 1")


@pytest.mark.parametrize("event", ["push", "pull_request"])
def test_a_failed_build_does_not_post_the_committed_verdicts(run_job, event):
    commit({"reports/verdicts.md": "All is well.", "reports/index.html": ""})
    open_pull_request({"balance.toml": "not = [toml"})
    job = run_job(event)
    assert (job.status, job.summary) == (2, "No report was built; the log says why.\n")


def test_a_pull_request_may_repair_a_broken_base(run_job):
    commit({"balance.toml": SOUND.replace("gang.csv", "gnag.csv")})
    open_pull_request({"balance.toml": SOUND})
    job = run_job()
    assert job.status == 0
    assert job.summary.startswith("The base branch's config could not be used") and job.summary.endswith("New verdicts")


def test_a_pull_request_may_bring_the_first_config(run_job):
    git("rm", "balance.toml")
    commit({})
    open_pull_request({"balance.toml": SOUND})
    job = run_job()
    assert job.status == 0 and job.summary.startswith("New verdicts\nMoved")
