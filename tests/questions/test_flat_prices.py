from itertools import product

import numpy as np
import pytest

from analyzer import InputError, cost, duel
from analyzer.questions.bradley_terry import fit


def test_prices_are_recovered_from_data_made_with_known_ones():
    builds, known = np.array(list(product(range(2, 6), range(2, 6), (0, 1))), float), np.array([0.7, 0.25, 1.3])
    log_odds = (builds @ known)[:, None] - builds @ known
    log_odds[0, 5] = log_odds[5, 0] = np.nan
    assert fit(builds, log_odds) == pytest.approx(known)


def test_fair_points():
    answer = cost()
    points = answer.set_index("item")["points"]
    assert (points["fightin"], points["knife"]) == (10, 0)
    assert 17 < points["axe"] < 27 and points["sword"] == pytest.approx(2 * points["axe"])  # Only Reach differs.
    assert list(cost(anchor={"sword": 2 * points["sword"]})["points"]) == pytest.approx(list(2 * points))
    worst = answer.tables["worst"].iloc[0]
    assert worst["actual"] == pytest.approx(duel(worst["a"], worst["b"], exact=True).a_victory)
    assert abs(worst["error"]) > 0.2
    assert "wounds" in set(cost(vary={"wounds": "1..2", "body": 3})["item"])
    assert cost(settings={"duel.wound": {0: 0}}).tables["matchups"].empty


def test_fair_points_in_the_brawl():
    small = dict.fromkeys(("perception", "endurance", "agility", "luck"), 5) | dict.fromkeys(
        ("athletics", "body_control", "unarmed"), 50
    )
    vary = small | {"strength": "4..6", "melee": "40,60"}
    assert cost(game="brawl", vary=vary).set_index("item")["points"].to_dict() == pytest.approx(
        {"strength": 10, "melee": 0}
    )
    with pytest.raises(InputError, match="melee does not change the odds"):
        cost(game="brawl", vary=vary, anchor="melee=1")
