"""Fitted prices, and claims on warbands."""

import tomllib

import pytest
from support.helpers import write
from support.warbands import LEVY, QUICK, asked_of, game

import analyzer
from analyzer.plots.parts import footnote
from analyzer.questions.warband import fit
from analyzer.questions.warband.appraisal import Effort
from analyzer.questions.warband.fit import fit_prices
from analyzer.study.runner import Runner

HORDE = "[warband]\npoints = 40\n[fighters]\nRat.points = 10\nMan = { wounds = 2, points = 30 }\n"


@pytest.mark.slow
def test_levy_is_fitted_to_45_with_every_size_from_4_to_13():
    fitted = fit_prices(asked_of(LEVY), Effort(), Runner(jobs=1))
    assert fitted.before.worst < 0.12 and fitted.appraisal.worst >= 0.45
    assert set(range(4, 14)) <= set(fitted.appraisal.viable_sizes)
    assert all(charge.points == round(charge.points) for charge in fitted.charges)


@pytest.mark.slow
def test_a_game_that_cannot_be_improved_is_left_alone(monkeypatch):
    monkeypatch.setattr(fit, "_REACHES", [0.15])
    fitted = fit_prices(asked_of(game("[warband]\npoints = 31\n[fighters.Man]\npoints = 10.25")), QUICK, Runner(jobs=1))
    assert not fitted.improved and fitted.charges[0].points == 10.25


@pytest.mark.slow
def test_a_fit_names_the_cells_to_change_and_fixes_the_points(monkeypatch):
    monkeypatch.setattr(fit, "_REACHES", [0.15])
    write("list.csv", "Name,Skill,Wounds,Cost\nRat,3,1,10\nMan,3,2,30\nCat,3,1,11\n")
    answer = analyzer.warband(fit=True, precision=0.02, config=game(""), roster="list.csv", jobs=1)
    lines = tomllib.loads(answer.about["lines"])
    points = dict(answer.tables["prices"][["item", "points"]].to_numpy())
    assert lines == {"fighters": {name: {"points": one} for name, one in points.items()}, "warband": {"points": 55}}
    assert f"list.csv, line 3: set the Cost of Man to {points['Man']}" in " ".join(answer.notes)
    assert answer.tables["prices"]["old_points"].tolist() == [10, 30, 11]


@pytest.mark.slow
def test_claims_fail_when_hordes_win_and_noise_makes_none_hold():
    claims = """
[[claims]]
warband = "banned"
between = [0.4, 1]
[[claims]]
warband = "size"
sizes = "2..4"
between = [0.4, 1]
[[claims]]
warband = "size"
sizes = 4
between = [0.499, 1]
[[claims]]
warband = "size"
sizes = 4
between = [0.45, 0.5]
set = { gang.most_attackers = 2 }
"""
    answer = analyzer.check(config=game(HORDE + claims), jobs=1)
    assert answer["holds"].tolist() == [False, False, False, True]
    assert answer["too_close"].tolist() == [False, False, True, False]
    assert answer["worst_case"].tolist()[:2] == ["item=Rat", "size=2"]
    assert "That makes Rat a must-have" in answer.about["failures"][0]
    assert "simulated" in footnote(answer) and "Exact" not in footnote(answer)


@pytest.mark.slow
def test_tune_finds_the_points_at_which_a_claim_holds():
    claim = '[[claims]]\nwarband = "size"\nsizes = 2\nbetween = [0.4, 1]'
    config = game("[warband]\npoints = 30\n[fighters.Man]\npoints = 10\n" + claim)
    answer = analyzer.tune({"warband.points": "20,40"}, config=config, precision=0.03, jobs=1)
    assert tomllib.loads(answer.about["lines"]) == {"warband": {"points": 20}}
    assert "simulated" in footnote(answer)
