"""The balance answers for gangs: exact where the solver can, and otherwise simulated, with intervals."""

import pytest
from support.asking import book_of
from support.three_gangs import EXACT, ROSTERS, SEVEN, TEN

import analyzer
from analyzer import Claim, Config, gang
from analyzer.games.gang import size
from analyzer.questions.worth import worth
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

ROUGH = {"precision": 0.01, "jobs": 1}


@pytest.fixture
def simulating(monkeypatch):
    """Calling it makes every fight too big to solve, so that simulated answers can be held against exact ones."""
    return lambda: monkeypatch.setattr(size, "MOST_CASES", 0)


def covers(simulated, exact, column):
    """Within five standard errors."""
    half = (simulated[f"{column}_high"] - simulated[f"{column}_low"]).to_numpy() / 2
    return (abs(simulated[column].to_numpy() - exact[column].to_numpy()) <= half * 5 / 1.96 + 1e-12).all()


def test_a_grid_of_number_against_fightin():
    frame = analyzer.grid("knife", "F5 W2 sword", {"a.count": [1, 5], "a.fightin": [2, 3]}, game="gang", exact=True)
    assert frame["a_victory"][2] == pytest.approx(EXACT["5x F2 knife", "F5 W2 sword"])
    assert list(frame["a_points"]) == [72, 82, 360, 410]
    assert analyzer.heatmaps(frame, ["a.count", "a.fightin"], "a_victory").get_xlabel() == "A's Number"


def test_how_many_juves_a_champion_is_worth(simulating):
    exact = analyzer.worth("F2 knife", "F4 sword", "count", game="gang")
    even = 1 + exact["worth"][0]
    fewer, more = (gang(f"{int(even) + extra}x F2 knife", "F4 sword", exact=True).a_victory for extra in (0, 1))
    assert fewer + (more - fewer) * (even % 1) == pytest.approx(0.5)
    assert exact["even_at"][0] == even and "worth_low" not in exact
    simulating()
    simulated = analyzer.worth("F2 knife", "F4 sword", "count", game="gang", **ROUGH)
    assert covers(simulated, exact, "worth")


@pytest.mark.parametrize("stat", ["fightin", "wounds"])
def test_a_search_that_only_glances_at_most_values_still_finds_the_exact_worth(stat):
    sweep = Sweep.of(book_of(game="gang"), "2x F2 axe", "4x F2 axe")
    (exact,) = worth(sweep, stat, Runner(jobs=1), Fallback()).amounts
    found = worth(sweep, stat, Runner(jobs=1), Fallback(precision=0.005, cases=0), with_trials=False)
    (simulated,) = found.amounts
    assert exact.change > 2 and exact.start + 1 not in found.trials
    assert 0 < simulated.noise < 0.1
    assert simulated.change == pytest.approx(exact.change, abs=simulated.noise * 5 / 1.96)


def test_worth_moves_every_member_by_the_same_amount():
    tried = analyzer.worth("F4 axe, F2 axe", "2x F4 axe", "fightin", game="gang").tables["tried"].set_index("fightin")
    assert tried["a_victory"][3] == pytest.approx(gang("F5 axe, F3 axe", "2x F4 axe", exact=True).a_victory)


def test_a_league_of_gangs_has_fair_points(simulating):
    exact = analyzer.league(config=Config(rosters=ROSTERS))
    assert dict(zip(exact["name"], exact["points"], strict=True)) == {"Mob": 288, "Axes": 174, "Duke": 117}
    assert exact["fair_points"].notna().all() and "simulated" not in exact.about
    simulating()
    simulated = analyzer.league(config=Config(rosters=ROSTERS), **ROUGH)
    assert covers(simulated, exact, "score") and covers(simulated.tables["matrix"], exact.tables["matrix"], "a_victory")
    assert list(analyzer.league(config=Config(rosters=ROSTERS), seed=1, **ROUGH)["score"]) != list(simulated["score"])


def test_rulings_take_no_noise_for_an_effect(simulating):
    def by_ruling(**options):
        answer = analyzer.rulings("2x F3 axe", "F3 axe", game="gang", **options)
        return answer.set_index(["setting", "value"]).sort_index()

    exact = by_ruling()
    assert exact["change"]["gang.outnumber_dice", "0"] < 0 == exact["change"]["gang.order", "listed"]
    simulating()
    simulated = by_ruling(**ROUGH)
    assert covers(simulated, exact, "change") and simulated["change"]["gang.order", "listed"] == 0


@pytest.mark.slow
def test_a_claim_whose_bound_is_inside_the_interval_fails_as_too_close_to_call():
    bounds = {"inside": (0.55, 0.65), "outside": (0.7, 0.9), "close": (0.5976, 0.9)}
    claims = [Claim(name, TEN, SEVEN, between, game="gang") for name, between in bounds.items()]
    claims.append(Claim("small", "2x F3 axe", "F3 axe", (0.8867, 0.8868), game="gang"))
    answer = analyzer.check(config=Config(claims=tuple(claims)), jobs=1)
    assert list(answer["holds"]) == [True, False, False, True]
    assert list(answer["too_close"]) == [False, False, True, False]
    widths = answer["value_high"] - answer["value_low"]
    assert 0.0015 < widths[0] <= 0.002 and widths[3] == 0


def test_tune_finds_the_rule_that_lets_five_juves_win(simulating):
    # By the reference, they win 13% of the time with three attackers, and 57% with five.
    config = Config(claims=(Claim("Mobs win", "5x F2 knife", "F5 W2 sword", (0.55, 0.6), game="gang"),))
    vary = {"gang.most_attackers": "1..5"}
    assert analyzer.tune(vary, config=config).about["lines"] == "[gang]\nmost_attackers = 5"
    simulating()
    simulated = analyzer.tune(vary, config=config, **ROUGH)
    assert list(simulated["gang.most_attackers"]) == [5] and "value_low" in simulated.tables["claims"]


def test_diff_lists_only_the_gang_fights_that_moved(simulating):
    old, new = Config(rosters=ROSTERS), Config({"weapons.sword.reach": 2}, ROSTERS)
    exact = analyzer.diff(old, new, game="gang")
    assert len(exact) == 2 and all("Duke" in pair for pair in zip(exact["a"], exact["b"], strict=True))
    simulating()
    simulated = analyzer.diff(old, new, game="gang", **ROUGH)
    assert len(simulated) == 2 and covers(simulated, exact, "change")


def test_diff_sees_a_rule_that_only_the_old_config_had():
    answer = analyzer.diff(Config({"gang.outnumber_dice": 0}), Config())
    assert set(answer["game"]) == {"gang"} and list(answer.tables["edits"]["path"]) == ["gang.outnumber_dice"]
