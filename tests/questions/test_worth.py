"""Expected values come from icepool, or from a calculation by hand that the test spells out."""

import icepool
import numpy as np
import pytest
from support.asking import worth_of
from support.helpers import DATA
from support.own_rules import loaded, one_step

from analyzer import worth
from analyzer.questions.no_winner import NoWinner
from analyzer.questions.worth import NobodyWins, NotEnough

# A 5 or a 6 hits, and a 6 rolls on. Twelve explosions leave out less than one chance in a billion.
DIE = icepool.d6.explode(depth=12).map(lambda total: total // 6 + (total % 6 == 5))
DIE_WITH_A_REROLL = icepool.d6.map(lambda face: DIE if face < 5 else 1 if face == 5 else 1 + DIE)


def lead(a_total, b_total):
    """A's victory less B's at Body 3 and one wound, where the first blow that wounds ends the fight."""
    plain, critical = (float((strength @ DIE >= 3 @ DIE).probability(True)) for strength in (3, 6))
    a, b = (
        plain * float(margin.probability(1) + margin.probability(2)) + critical * float(margin.probability(">=", 3))
        for margin in (a_total - b_total, b_total - a_total)
    )
    return (a - b) / (a + b)


def dice_a_knife_needs(own_dice, foe_total):
    dice = own_dice
    while (after := lead((dice + 1) @ DIE + 1, foe_total)) < 0:
        dice += 1
    before = lead(dice @ DIE + 1, foe_total)
    return dice - own_dice + before / (before - after)


@pytest.mark.parametrize(
    ("foe", "foe_total"),
    [("F3 axe", 3 @ DIE + 2), ("F3 sword", 3 @ DIE + 3), ("F3 knife+knife", 3 @ DIE_WITH_A_REROLL + 1)],
    ids=["axe", "sword", "two knives"],
)
def test_what_a_knife_needs(foe, foe_total):
    assert worth("F3 knife", foe, field="fightin")["worth"][0] == pytest.approx(dice_a_knife_needs(3, foe_total))


def test_worth_along_a_curve_and_when_ahead():
    curve = worth("knife", "axe", "fightin", vary={"fightin": "1..6"})
    assert list(curve["worth"]) == pytest.approx([dice_a_knife_needs(dice, dice @ DIE + 2) for dice in range(1, 7)])
    assert worth("F9 knife", "F3 axe", "fightin")["worth"][0] == pytest.approx(dice_a_knife_needs(3, 3 @ DIE + 2) - 6)


def test_twins_are_even():
    # Each answer is the amount that makes A the same as B: Reach 3 less 1, nothing, and 37 hit points less 30.
    assert worth("knife", "sword", "reach")["worth"][0] == pytest.approx(2)
    assert worth("axe", "axe", "body")["worth"][0] == 0
    assert worth("average", "hp=37", "hp", game="brawl")["worth"][0] == pytest.approx(7)


def spikes_at(*differences):
    """B always wounds at 0.5 (Strength 3 against Body 63), and A at 0.25, but at 1 for these Strengths less Body."""
    table = {-60: 0.5} | dict.fromkeys(range(-59, 120), 0.25) | dict.fromkeys(differences, 1)
    return {"duel.wound": table, "duel.critical_multiplier": 1}


# The twins win equally often, so A leads by (0.25 - 0.5) / 0.75 = -1/3, and on a spike by (1 - 0.5) / 1.5 = 1/3.
# The lead therefore crosses 0 half a step before the nearest spike.
STRENGTH_13 = "B63 modifier=-50"


@pytest.mark.parametrize(("spikes", "needed"), [((13,), 2.5), ((13, 17), 2.5), ((95,), 84.5), ((5,), -4.5)])
def test_the_nearest_crossing_is_found_where_more_is_not_always_better(spikes, needed):
    answer = worth(STRENGTH_13, "B3", "modifier", settings=spikes_at(*spikes))
    assert answer["worth"][0] == pytest.approx(needed)


def amount(*question, **setup):
    (found,) = worth_of(*question, **setup).amounts
    return found


def test_it_is_known_when_less_helps():
    assert amount(STRENGTH_13, "B3", "modifier", settings=spikes_at(5)).less_helps
    assert not amount("F9", "F3", "fightin").less_helps


def test_where_no_amount_is_enough():
    behind, ahead = amount("knife", "sword", "modifier"), amount("F9", "F1", "reach")
    assert np.isnan(behind.change) and behind.obstacle.tried_all and not behind.a_leads
    assert ahead.obstacle == NotEnough(0, tried_all=True) and ahead.a_leads


def test_a_search_that_skipped_values_does_not_claim_that_none_is_enough():
    found = worth_of("hp=3", "hp=8", "body_control", game="brawl", settings={"plan": "punch"})
    assert not found.amounts[0].obstacle.tried_all and len(found.trials) < 40


def test_a_fight_without_a_winner_has_its_reason():
    assert amount("F0", "F0", "body").obstacle == NobodyWins(3, NoWinner.NEVER_ENDS)
    assert amount("F0", "F0", "body", settings={"max_rounds": 5}).obstacle == NobodyWins(3, NoWinner.OUT_OF_ROUNDS)
    both_fall = DATA / "verdicts/both-fall.toml"
    assert amount("axe", "knife", "wounds", config=both_fall).obstacle == NobodyWins(1, NoWinner.BOTH_FALL)


def test_the_search_goes_the_way_that_helps_however_far(monkeypatch):
    monkeypatch.setattr("analyzer.questions.worth._SPARE_TRIALS", 0)  # As in a large sweep.
    # A roll that is needed is better low, and the twins are even. That is further off than the search looks back.
    game = loaded(one_step("foe.wounds -= d100 >= me.needs", '[stats]\nneeds = { default = 50, range = "1..100" }\n'))
    assert amount("needs=90", "needs=20", "needs", config=game).change == pytest.approx(-70)
