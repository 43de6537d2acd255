"""Intervals where the usual ones fail."""

from analyzer import duel


def test_rounds_of_a_walkover_are_covered_though_nearly_every_fight_lasts_one():
    pair = "F30 B9 sword", "F1 B1 knife"
    truth = duel(*pair, exact=True).rounds
    runs = [duel(*pair, trials=200, seed=seed) for seed in range(100)]
    assert all(odds.rounds_high > odds.rounds_low for odds in runs)
    assert sum(odds.rounds_low <= truth <= odds.rounds_high for odds in runs) >= 95
