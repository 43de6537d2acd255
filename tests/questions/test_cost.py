from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit
from support.helpers import DATA
from support.market import costed

import analyzer
from analyzer import InputError, duel
from analyzer.questions.bradley_terry import fit
from analyzer.questions.no_winner import NoWinner

# At Body 2 its Strength is 0, so alone it never wounds.
WHIP = {"weapons.whip.reach": 4, "weapons.whip.modifier": -2, "body": 2}


def points(found):
    return {price.item: price.points for price in found.prices}


def log_odds(found):
    return [price.log_odds for price in found.prices]


def test_a_foregone_fight_counts():
    # With the item a build takes 1/2 and all of its two fights against builds without: 3 in 4, so odds of 3 to 1.
    log_odds = np.array([[np.nan, 0, np.inf], [0, np.nan, np.nan], [-np.inf, np.nan, np.nan]])
    assert fit(np.array([[1.0], [0], [0]]), log_odds) == pytest.approx([np.log(3)])


def test_a_whip_that_never_wins_alone_is_priced_as_a_general_optimiser_prices_it():
    weapons = ["axe", "sword", "whip"]
    builds = list(product(range(2, 6), ["knife", *weapons], ["", "+knife"]))
    bills = np.array([[dice, *(arm == one for one in weapons), bool(second)] for dice, arm, second in builds], float)
    loadouts = [arm + second for dice, arm, second in builds if dice == 2]
    vary = {"a.fightin": "2..5", "a.weapons": loadouts, "b.fightin": "2..5", "b.weapons": loadouts}
    odds = analyzer.grid("F3", "F3", vary, exact=True, settings=WHIP)
    shares = (odds["a_victory"] / (odds["a_victory"] + odds["b_victory"])).fillna(0).to_numpy().reshape(32, 32)
    best = minimize(lambda x: -(shares * log_expit((bills @ x)[:, None] - bills @ x)).sum(), np.zeros(5)).x

    answer = costed(settings=WHIP)
    found = points(answer)
    assert [found[item] for item in (*weapons, "second weapon")] == pytest.approx(10 * best[1:] / best[0], abs=0.01)
    assert found["whip"] < found["axe"] and len(answer.never_winning) == 4


def test_an_item_that_always_loses_has_no_price_and_spoils_no_other():
    answer = costed(settings=WHIP, vary={"weapons": "knife,axe,sword,whip"})
    without = costed(settings=WHIP, vary={"weapons": "knife,axe,sword"})
    assert points(answer) == pytest.approx(points(without) | {"whip": np.nan}, nan_ok=True, abs=1e-3)
    assert answer.always_lose == ["whip"]


def test_two_builds_are_priced_at_their_log_odds():
    answer = costed(vary={"fightin": "3,4", "body": 3, "weapons": "axe"})
    odds = duel("F4 axe", "F3 axe", exact=True)
    assert log_odds(answer) == pytest.approx([np.log(odds.a_victory / odds.b_victory)])


def test_builds_that_the_game_refuses_are_left_out_but_a_misspelling_is_an_error():
    # These dice average 19 hits each, so 300 of them pass the limit on a pool.
    wild = {"duel.sides": 20, "duel.hit_on": 2, "duel.explode_on": 2, "body": 1, "weapons": "axe"}
    answer = costed(vary={"fightin": "1,2,300"}, settings=wild)
    assert log_odds(answer) == log_odds(costed(vary={"fightin": "1,2"}, settings=wild))
    assert len(answer.over.refused) == 1
    with pytest.raises(InputError, match="did you mean 'sword'"):
        costed(vary={"weapons": "knife,axe,swrod"})


def test_the_game_knows_other_names_for_an_anchor():
    assert points(costed(anchor="two_weapons=20"))["second weapon"] == 20


@pytest.mark.parametrize(
    "edge",
    [
        {"weapons.cleaver.damage": 5},
        {"weapons.cleaver.extra_damage": 1},
        {"weapons.cleaver.pierce": 2},
        {"weapons.cleaver.traits": "cruel", "traits.cruel": analyzer.Trait(dice=3, when="foe_wounded")},
    ],
)
def test_a_weapon_that_is_an_axe_and_more_costs_more_than_an_axe(edge):
    prices = points(costed(settings={"weapons.cleaver.reach": 2, **edge}))
    assert prices["cleaver"] > prices["axe"] + 1


@pytest.mark.slow
def test_a_brawlers_weapon_that_pierces_costs_more_than_one_that_does_not():
    settings = {"hp": 12, "kit.pick.plan": "stab", "kit.club.plan": "bash", "actions.stab.pierce": 5}
    for action, kit in (("stab", "pick"), ("bash", "club")):
        settings |= {f"actions.{action}.ap": 3, f"actions.{action}.damage": "2d6", f"actions.{action}.needs": kit}
    prices = points(costed(game="brawl", settings=settings))
    assert prices["pick"] > prices["club"] + 1


@pytest.mark.parametrize("anchor", [None, "hit_on=10", "hit_on=-10"])
def test_a_stat_in_which_lower_is_better_costs_its_points_for_a_step_down(anchor):
    found = costed(DATA / "faults/pick.toml", anchor=anchor)
    assert found.anchor == ("hit_on", -10)
    assert {price.item for price in found.prices if price.lower_is_better} == {"hit_on", "save"}
    assert points(found)["wounds"] > 0 and points(found)["plate"] > 0


def test_an_item_that_harms_cannot_be_the_anchor_at_a_price_above_0():
    with pytest.raises(InputError, match="works the other way"):
        costed(settings={"traits.limp.dice": -1}, anchor="limp=10")


def test_where_both_always_fall_that_is_why_no_prices_fit():
    found = costed(DATA / "faults/both-fall.toml", vary={"wounds": 1})
    assert not found.fits and found.why_no_winner == NoWinner.BOTH_FALL
