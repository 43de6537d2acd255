"""A fight that is merely long is played out, or solved with a word that it was, or refused. It is never undecided."""

import re

import pytest
from support.helpers import assert_count_fits

import analyzer
from analyzer import InputError, OddsWarning, brawl, duel, gang

pytestmark = pytest.mark.filterwarnings("ignore:.* can never (wound|hit)")
SOLVED = "solved exactly, as fights that can last thousands of rounds"
# B can never wound, so A wins in the end; a round ends it with a chance of (1/3) × (1/6)⁴, or one in 3,888.
SLOW_DUEL = "F1 R0", "F0 B0 R4"


@pytest.mark.parametrize("effort", [{"trials": 5000}, {"precision": 0.01}])
def test_a_duel_of_thousands_of_rounds_is_solved(effort):
    with pytest.warns(OddsWarning, match=SOLVED):
        odds = duel(*SLOW_DUEL, **effort)
    assert (odds.method, odds.a_victory, odds.a_victory_low, odds.undecided) == ("exact", 1, 1, 0)
    assert odds.rounds == pytest.approx(3888)


def test_a_duel_whose_fights_pass_a_thousand_rounds_only_now_and_then_is_played_out():
    odds = duel("F1 R0", "F0 B0 R3", trials=20_000)  # One round in 648 ends it.
    assert (odds.method, odds.a_victory) == ("simulation", 1)
    rounds = odds.tables["rounds"]
    assert_count_fits(rounds["a_victory"][rounds["round"] > 1000].sum() * 20_000, 20_000, (647 / 648) ** 1000)


def test_a_round_limit_is_played_to():
    odds = duel(*SLOW_DUEL, trials=20_000, settings={"max_rounds": 2000})
    assert_count_fits(odds.undecided * 20_000, 20_000, (1 - 1 / 3888) ** 2000)


def test_a_grid_solves_only_its_long_cells():
    with pytest.warns(OddsWarning, match=SOLVED):
        frame = analyzer.grid("F1 R0", "F0 B0", {"b.reach": [0, 4]}, trials=2000)
    assert list(frame["method"]) == ["simulation", "exact"] and list(frame["trials"].isna()) == [False, True]
    assert list(frame["a_victory"]) == [1, 1]
    assert "1 cell: exact" in analyzer.heatmaps(frame, "b.reach").figure.get_supxlabel()


def test_a_long_brawl_is_solved():
    # Only A ever hits, with one punch in a hundred, so he wins in the end.
    with pytest.warns(OddsWarning, match=SOLVED):
        assert brawl("unarmed=1 plan=punch", "unarmed=0 hp=600 plan=punch", trials=300).a_victory == 1


def test_a_long_gang_fight_has_its_true_favourite():
    with pytest.warns(OddsWarning, match=SOLVED):
        odds = gang("2x F1 W2 axe parry=3 protection=3", "2x F1 W2 axe parry=3 protection=2", trials=500)
    assert re.findall(r"[\d.]+%", odds.verdict)[:2] == ["61.3%", "38.7%"]


@pytest.mark.slow
def test_a_long_gang_fight_that_is_too_big_to_solve_is_refused():
    with pytest.raises(InputError, match=r"too long to simulate, and .* too big to solve.* Set max_rounds"):
        gang("9x F1 W2 axe parry=3 protection=4", "9x F1 W2 axe parry=3 protection=4", trials=300)
