"""Big games are solved, and many trials take no more memory than few."""

import tracemalloc
from math import comb

import numpy as np
import pytest
from scipy.stats import binom
from support.helpers import EXAMPLES, assert_count_fits, assert_simulation_fits
from support.own_rules import equals, one_step

import analyzer
from analyzer import budget
from analyzer.errors import TooBig


def race(damage, wounds):
    """A's victory when both strike at once with these chances of each damage: he needs fewer exchanges than B."""
    dealt, needs = np.eye(1, wounds)[0], []
    while dealt.sum() > 1e-15:
        after = np.convolve(dealt, damage)[:wounds]
        needs.append(dealt.sum() - after.sum())
        dealt = after
    return (1 - np.square(needs).sum()) / 2


def solved(do, wounds=1):
    text = one_step(do, f"[stats]\nwounds = {wounds}\n")
    exact = equals(text, exact=True)
    assert_simulation_fits(equals(text, trials=100_000), exact.row)
    return exact


def test_200_dice_are_counted():
    assert solved("foe.wounds -= count(roll(200, 6) >= 5) > 70").a_wound == pytest.approx(binom.sf(70, 200, 1 / 3))


def test_the_highest_5_of_10_compounding_d10_are_kept():
    # A compounding d10 is 10 for each ten in a row, and then 1 to 9.
    rng, size = np.random.default_rng(0), (200_000, 10)
    kept = np.sort(10 * (rng.geometric(0.9, size) - 1) + rng.integers(1, 10, size))[:, 5:].sum(axis=1)
    exact = solved("foe.wounds -= highest(roll(10, 10, compound=10), 5) > 45")
    assert_count_fits((kept > 45).sum(), len(kept), exact.a_wound)


def test_a_loop_of_40_attacks_is_a_binomial():
    exact = solved("for attack in range(40):\n    if d6 == 6:\n        foe.wounds -= 1", wounds=20)
    hits = [comb(40, count) * 5 ** (40 - count) / 6**40 for count in range(41)]
    assert exact.a_victory == pytest.approx(race(hits, 20), abs=1e-10)


@pytest.mark.slow
def test_100_wounds_a_side_fall_to_a_d20_each():
    assert solved("foe.wounds -= d20", wounds=100).a_victory == pytest.approx(race([0] + [0.05] * 20, 100), abs=1e-10)


@pytest.mark.slow
def test_ten_times_the_trials_take_no_more_memory():
    def peak(trials):
        tracemalloc.start()
        try:
            equals(one_step("foe.wounds -= d6 > 2"), trials=trials)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1000)  # The imports and the tables are then in place.
    assert peak(20_000_000) < 1.2 * peak(2_000_000)


@pytest.mark.slow
def test_a_grid_of_contests_and_blows_takes_work_in_proportion_to_its_cells():
    """The shipped duel is the same game, solved by other code."""
    vary = {"a.fightin": "1..6", "b.fightin": "1..6", "a.body": "2..4", "b.body": "2..4"}
    with budget.limit(324 * 15_000, TooBig("it is too much work")):
        as_steps = analyzer.grid("F3", "F3", vary, config=EXAMPLES / "pool.toml", exact=True, jobs=1)
    shipped = analyzer.grid("F3", "F3", vary, exact=True, jobs=1)
    assert np.allclose(as_steps["a_victory"], shipped["a_victory"], rtol=0, atol=1e-12)
