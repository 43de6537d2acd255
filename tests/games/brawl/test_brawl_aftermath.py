"""How long a brawl takes and what the winner has left, and the simulator's look-ups."""

import math
import subprocess
import sys

import numpy as np
import pytest
from support.helpers import assert_count_fits

from analyzer import brawl
from analyzer.games import STOCK_GAMES
from analyzer.games.brawl import best, simulate
from analyzer.games.brawl.simulate import Simulator
from analyzer.settings.rulebook import Rulebook

pytestmark = pytest.mark.filterwarnings("ignore:.*can never")
BRAWL = STOCK_GAMES["brawl"]


def matchup(a, b, settings=None):
    return Rulebook.open(BRAWL, None, settings).matchup(a, b)


def test_a_fight_that_one_punch_ends():
    # A's one punch a turn lands half the time, and B never lands or parries. So A wins in round r with a chance of
    # 1/2^r, unhurt.
    histograms = BRAWL.engine.exact_histograms(matchup("ap=3 hp=9 plan=boxer", "unarmed=0 hp=1"))
    assert histograms["a_rounds"][:4] == pytest.approx([0, 1 / 2, 1 / 4, 1 / 8])
    assert histograms["a_left"] == pytest.approx([0] * 9 + [1], abs=1e-11)
    assert not histograms["b_rounds"].any()
    assert list(histograms["b_left"]) == [0, 0]
    odds = brawl("ap=3 hp=9 plan=boxer", "unarmed=0 hp=1", exact=True)
    assert odds.a_left == pytest.approx(9)
    assert math.isnan(odds.b_left)


def test_a_choker_keeps_his_own_hit_points():
    # B cannot hurt A, and A has no strike.
    for effort in ({"exact": True}, {"exact": True, "settings": {"max_rounds": 9}}, {"trials": 2000}):
        assert brawl("hp=17 plan=choke", "unarmed=0 hp=40", **effort).a_left == pytest.approx(17)


FIGHTS = [
    ("average", "plan=boxer hp=21", {}),
    ("plan=clincher hp=16", "plan=strangler hp=33", {}),
    ("plan=clincher hp=16", "plan=strangler hp=17", {"max_rounds": 4}),
    ("plan=best hp=14", "plan=best hp=12", {}),
    ("plan=best hp=14", "plan=strangler hp=16", {"max_rounds": 5}),
    ("hp=20 plan='kick if foe_hp > 10, punch'", "hp=25 plan='choke if hp < 9, punch' armour=6", {}),
    ("hp=8 plan=clinch", "hp=8", {"brawl.escape": "never"}),
]


@pytest.mark.parametrize(("a", "b", "settings"), FIGHTS)
@pytest.mark.slow
def test_the_spreads_agree_with_the_columns_and_with_a_simulation(a, b, settings):
    # Without a round limit, the columns are solved from the end of the fight back, and the histograms forward.
    fight, odds, trials = matchup(a, b, settings), brawl(a, b, exact=True, settings=settings), 200_000
    histograms, counted = (
        BRAWL.engine.exact_histograms(fight),
        BRAWL.engine.simulate(fight, np.random.default_rng(1), trials).histograms,
    )
    for side in "ab":
        left, victory = histograms[f"{side}_left"], odds.row[f"{side}_victory"]
        assert (left.sum(), histograms[f"{side}_rounds"].sum()) == pytest.approx((victory, victory), abs=1e-10)
        assert left @ np.arange(left.size) == pytest.approx(np.nan_to_num(victory * odds.row[f"{side}_left"]), abs=1e-8)
    rounds = histograms["a_rounds"] + histograms["b_rounds"]
    assert rounds @ np.arange(rounds.size) / rounds.sum() == pytest.approx(odds.rounds)
    for name, chances in histograms.items():
        counts = np.pad(counted[name], (0, chances.size - counted[name].size))
        for number in range(min(chances.size, 35)):
            assert_count_fits(counts[number], trials, chances[number], (name, number))


def counts_of(fight):
    counts = Simulator(best.as_played(fight), fight.terms.max_rounds).run(np.random.default_rng(2), 20_000)
    return counts.events, {name: spread.tolist() for name, spread in counts.histograms.items()}


@pytest.mark.parametrize(("a", "b", "settings"), [*FIGHTS[1:3], FIGHTS[5], ("hp=1000", "hp=1000 armour=1", {})])
def test_the_counts_do_not_depend_on_how_rows_are_looked_up(a, b, settings, monkeypatch):
    fight = matchup(a, b, settings)
    usual = counts_of(fight)
    monkeypatch.setattr(simulate, "_index", lambda numbers: numbers.astype(np.int32))  # As in a browser.
    assert counts_of(fight) == usual
    monkeypatch.setattr(simulate, "_MOST_TABULATED", 0)  # As with very many hit points.
    assert counts_of(fight) == usual


@pytest.mark.slow
def test_brawls_are_solved_simulated_warned_about_and_told_without_scipy():
    program = """
import sys
sys.modules["scipy"] = None
import numpy as np
from analyzer.games import STOCK_GAMES
from analyzer.model.matchups import Batch
from analyzer.settings.rulebook import Rulebook
game = STOCK_GAMES["brawl"]
fight = Rulebook.open(game).matchup("plan=clincher", "plan='punch if hp > 9, head-kick'")
game.engine.refuse_too_big(Batch.of(fight), exact=False)
assert game.warnings(Batch.of(fight))
assert game.engine.simulate(fight, np.random.default_rng(0), 1000).events["a_victory"]
assert game.engine.narrate(fight, np.random.default_rng(0))
assert 0 < game.engine.exact(Batch.of(fight))[0, 0] < 1
assert game.engine.exact_histograms(fight)["a_rounds"].any()
equals = Rulebook.open(game).matchup("plan=best hp=9", "plan=best hp=9")
assert abs(game.engine.exact(Batch.of(equals))[0, 0] - 0.5) < 1e-8
"""
    subprocess.run([sys.executable, "-c", program], check=True)
