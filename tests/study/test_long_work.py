"""Work that is too big is refused, and work that is long is announced, before anything slow begins."""

import pandas as pd
import pytest

import analyzer
from analyzer import InputError, OddsWarning
from analyzer.study import finding
from analyzer.study.runner import Runner


class Began(Exception):
    pass


@pytest.fixture(autouse=True)
def stop_at_the_first_slow_step(monkeypatch):
    """Vetting and listing go through every matchup."""

    def begin(*arguments, **options):
        raise Began

    monkeypatch.setattr(finding, "vet", begin)
    monkeypatch.setattr(Runner, "run", begin)


def crowd(size, **fields):
    return pd.DataFrame({"name": [f"N{number}" for number in range(size)], **fields})


@pytest.mark.parametrize("ask", [analyzer.league, analyzer.report])
@pytest.mark.slow
def test_a_league_of_hours_is_announced_first(ask):
    with pytest.warns(OddsWarning, match=r"roughly \d+ (hours|days); with a cache"), pytest.raises(Began):
        ask(roster=crowd(2000, unarmed=50), jobs=1)


@pytest.mark.slow
def test_an_announcement_admits_that_it_has_not_looked_in_the_cache():
    with pytest.warns(OddsWarning, match="less whatever the cache holds"), pytest.raises(Began):
        analyzer.league(roster=crowd(1000, unarmed=50), jobs=1, cache="kept")


def test_a_grid_of_very_many_chunks_is_announced_first():
    with pytest.warns(OddsWarning, match="over a minute"), pytest.raises(Began):
        analyzer.grid("F3", "F3", {"a.fightin": "1..8", "b.fightin": "1..8"}, trials=1e11, jobs=1)


@pytest.mark.parametrize("field", ["fightin", "unarmed"])
def test_a_report_refuses_too_many_fighters_first(field):
    with pytest.raises(InputError, match="2,001 fighters"):
        analyzer.report(roster=crowd(2001, **{field: 5}))
