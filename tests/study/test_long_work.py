"""Work that is too big is refused before it begins, and work that is long is announced as soon as its pace shows."""

import warnings
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import analyzer
from analyzer import InputError, OddsWarning
from analyzer.study import runner


def crowd(size, **fields):
    return pd.DataFrame({"name": [f"N{number}" for number in range(size)], **fields})


@pytest.fixture
def announced_early(monkeypatch):
    """The announcement comes without the usual three seconds of timing, and stops the work."""
    monkeypatch.setattr(runner, "_TIMED", 0)
    with warnings.catch_warnings(action="error", category=OddsWarning):
        yield


@pytest.mark.slow
@pytest.mark.parametrize("ask", [analyzer.league, analyzer.report])
def test_a_league_of_hours_is_announced(announced_early, ask):
    with pytest.raises(OddsWarning, match=r"roughly \d+ (minutes|hours|days); with a cache"):
        ask(roster=crowd(2000, unarmed=50), jobs=1)


@pytest.mark.slow
def test_an_announcement_admits_that_it_has_not_looked_in_all_the_cache(announced_early, monkeypatch):
    monkeypatch.setattr(runner, "_LONG", 0)  # A fast machine finishes this league within a minute.
    with pytest.raises(OddsWarning, match="less whatever the cache holds"):
        analyzer.league(roster=crowd(300, unarmed=range(20, 320)), jobs=1, cache="kept")


def test_a_grid_of_very_many_chunks_is_announced(announced_early):
    with pytest.raises(OddsWarning, match="over a minute"):
        analyzer.grid("F3", "F3", {"a.fightin": "1..8", "b.fightin": "1..8"}, trials=1e11, jobs=1)


@pytest.mark.parametrize("field", ["fightin", "unarmed"])
def test_a_report_refuses_too_many_fighters_first(monkeypatch, field):
    monkeypatch.setattr(runner.Runner, "run", lambda *arguments, **options: pytest.fail("work began"))
    with pytest.raises(InputError, match="2,001 fighters"):
        analyzer.report(roster=crowd(2001, **{field: 5}))


@pytest.mark.parametrize(
    ("seconds", "announced_after"), [([4] + [0.01] * 1000, []), ([12] * 10, [2])], ids=["slow setup", "slow pace"]
)
def test_a_slow_pace_is_announced_and_a_slow_setup_is_not(monkeypatch, seconds, announced_after):
    spent, announced = [], []

    def work(taken):
        spent.append(taken)
        return np.zeros(1)

    monkeypatch.setattr(runner, "time", SimpleNamespace(perf_counter=lambda: sum(spent)))
    monkeypatch.setattr(runner, "warn", lambda text: announced.append(len(spent)))
    units = [runner.Unit(number, "", 1, partial(work, taken), number > 0) for number, taken in enumerate(seconds)]
    runner.Runner(jobs=1).run("Working", units, lambda tag, result: None, size=len(units), setups=1)
    assert announced == announced_after
