"""Where each weapon is best. Expected scores come from single exact duels."""

import numpy as np
import pytest
from support.helpers import DATA, EXAMPLES
from support.market import book_of

import analyzer
from analyzer.questions.where_best import best_of, where_best
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

LANCE = DATA / "armouries/lance.toml"


def asked(config=None, settings=None):
    return where_best(book_of(config, settings), Runner(jobs=1), Fallback())


def best_in_each(found):
    names = np.array(found.weapons)
    return {one.name: list(names[best]) for one, best in zip(found.circumstances, found.best.T, strict=True)}


def scores_in(found, name):
    column = [one.name for one in found.circumstances].index(name)
    return dict(zip(found.weapons, found.scores[:, column], strict=True))


def score(a, b, **options):
    odds = analyzer.duel(a, b, exact=True, **options)
    return odds.a_victory + odds.undecided / 2


@pytest.mark.parametrize(
    ("start", "of_a", "of_b"),
    [
        ("fair", "fair", "fair"),
        ("charge", "charging", "charged"),
        ("surprise", "surprising", "surprised"),
        ("bushwhack", "bushwhacking", "bushwhacked"),
    ],
)
def test_a_weapons_score_is_the_mean_of_its_duels_with_the_others(start, of_a, of_b):
    found, options = asked(LANCE), {"start": start, "config": analyzer.load(LANCE)}
    for weapon in ("knife", "lance"):
        others = [other for other in found.weapons if other != weapon]
        as_a = np.mean([score(weapon, other, **options) for other in others])
        as_b = 1 - np.mean([score(other, weapon, **options) for other in others])
        assert (scores_in(found, of_a)[weapon], scores_in(found, of_b)[weapon]) == pytest.approx((as_a, as_b))


def test_the_stock_duel_is_tried_in_every_start_and_in_ganging_up():
    roles = ["charging", "charged", "outnumbering", "outnumbered", "surprising", "surprised", "bushwhacking"]
    assert list(best_in_each(asked())) == ["fair", *roles, "bushwhacked"]
    assert list(best_in_each(asked(DATA / "faults/bleed.toml"))) == ["fair"]


def test_a_trait_with_no_price_and_a_surprise_each_have_their_weapon():
    best = best_in_each(asked(DATA / "faults/pick.toml"))
    assert (best["fair"], best["against plate"], best["surprising"]) == (["sword"], ["pick"], ["stiletto"])
    assert "charging" not in best  # No step reads it.


def test_weapons_within_two_points_of_the_top_share_it_and_a_tie_has_no_best():
    scores = np.array([[0.60, 0.505, np.nan], [0.58, 0.499, np.nan], [0.579, 0.496, np.nan]])
    assert best_of(scores).T.tolist() == [[True, True, False], [False] * 3, [False] * 3]
    assert asked(EXAMPLES / "distance.toml").best_nowhere.all()


def test_damage_that_one_wound_would_waste_is_best_against_two():
    maul = {"weapons.maul.reach": 3, "weapons.maul.modifier": -1, "weapons.maul.damage": 2}
    best = best_in_each(asked(settings=maul))
    assert (best["fair"], best["against wounds=2"]) == (["sword"], ["maul"])


def test_a_weapon_that_leaves_a_hand_for_a_shield_is_best_with_it():
    kit = {"weapons.pike.reach": 4, "weapons.pike.hands": 2, "traits.shield.score": 4, "traits.shield.hands": 1}
    best = best_in_each(asked(settings=kit))
    assert best["fair"] == ["pike"]
    assert "sword" in best["with shield"] and "pike" not in best["with shield"]


def test_hands_alone_make_no_weapon_better_against_a_shield():
    kit = {"weapons.claymore.reach": 3, "weapons.claymore.hands": 2, "traits.shield.parry": 1, "traits.shield.hands": 1}
    scores = scores_in(asked(settings=kit), "against shield")
    foes = ["knife shield", "axe shield", "sword shield"]
    assert scores["claymore"] == scores["sword"]
    assert scores["sword"] == pytest.approx(np.mean([score("sword", foe, settings=kit) for foe in foes]))


def test_a_trait_that_counts_only_in_a_charge_is_tried_in_one():
    kit = {"traits.wall.protection": 5, "traits.wall.score": 3, "traits.wall.when": "charged"}
    kit |= {"weapons.ram.reach": 2, "weapons.ram.traits": "breach", "traits.breach.score": 6}
    found = asked(settings=kit | {"traits.breach.when": "charging and foe_has wall"})
    assert best_in_each(found)["charging, against wall"] == ["ram"]
    assert "against breach" not in best_in_each(found)  # It is a weapon's rule, and no fighter's trait.
