import gc
import io
import json
import os
import shutil
import sys
from dataclasses import dataclass
from functools import cache

import matplotlib
import pandas as pd
import pytest
import typer
from hypothesis import HealthCheck, settings

from analyzer.cli import main
from analyzer.mechanics.pools import rules as pool_rules

# The tests start Python about a hundred times. If it may keep no bytecode, each start compiles the whole package.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# At each of those starts, the spare threads of numpy's BLAS would spin for a while.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Typer builds all the commands anew for each call, which takes longer than most of them do.
typer.main.get_command = cache(typer.main.get_command)

matplotlib.use("Agg")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "end_to_end":
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    # The libraries and the tests' own parameters live to the end, so the garbage collector need not go over them again.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    from matplotlib import pyplot

    pyplot.close("all")


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)

    @property
    def frame(self):
        return pd.read_csv(io.StringIO(self.out))


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Ran(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def many_stories(monkeypatch):
    """For telling one matchup thousands of times. Its attacks are worked out once, and not for each story."""
    monkeypatch.setattr(pool_rules, "attacks", cache(pool_rules.attacks))


@pytest.fixture(scope="session")
def program():
    """Finds an outside program. CI installs them all, so there a missing one is a failure."""

    def find(*names):
        if found := next(filter(None, map(shutil.which, names)), None):
            return found
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[-1]} is not installed")

    return find
