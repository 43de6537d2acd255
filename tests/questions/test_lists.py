"""The game of lists: which duels are solved to find its value."""

import numpy as np
import pytest

from analyzer.questions.armoury import lists
from analyzer.questions.armoury.lists import Match, Shopper
from analyzer.questions.market.scores import Scores

BUILDS = 600


def solved_at_many_prices(*, prices_vary):
    """Return the value of a ban at each of some prices, and the builds who fought in each batch of duels."""
    rng = np.random.default_rng(0)
    strength, style = rng.normal(size=BUILDS), rng.uniform(0, 2 * np.pi, BUILDS)
    batches = []

    def duels(builds, foes):
        batches.append(np.unique(builds))
        return 1 / (1 + np.exp(strength[foes] - strength[builds] + np.sin(style[foes] - style[builds])))

    scores = Scores(np.arange(BUILDS), duels)
    match = Match(Shopper(style > 2), Shopper(np.ones(BUILDS, bool)), budget=100)
    values = []
    for _ in range(3):
        prices = 100 + 20 * strength + rng.uniform(0, 5, BUILDS)
        values.append(lists.solve({"ban": match}, scores, prices, prices_vary=prices_vary)["ban"].value)
    return values, batches


def test_while_prices_vary_no_build_comes_back_for_more_duels():
    values, batches = solved_at_many_prices(prices_vary=True)
    values_with_skips, batches_with_skips = solved_at_many_prices(prices_vary=False)
    assert values == pytest.approx(values_with_skips, abs=1e-8)
    assert np.bincount(np.concatenate(batches)).max() == 1
    assert np.bincount(np.concatenate(batches_with_skips)).max() > 1
