"""Fitting prices. Fitted prices are checked by measuring the armoury afresh with them."""

import pytest
from support.helpers import DATA
from support.market import SMALL, appraised, by_name, fitted, verdicts

pytestmark = pytest.mark.slow
UNDERHIVE = DATA / "underhive.toml"
PASSING = {"fair", "second weapon only"}


def points(fit):
    return [item.points for item in fit.appraisal.items]


def as_settings(fit):
    weapons = fit.appraisal.pairs.names
    sections = {item.name: "weapons" if item.name in weapons else "traits" for item in fit.appraisal.items}
    return {f"{sections[item.name]}.{item.name}.points": item.points for item in fit.appraisal.items}


def test_long_weapons_that_cost_next_to_nothing_are_made_far_dearer_than_short_ones():
    found = fitted(DATA / "armouries/chaff.toml").appraisal
    items = by_name(found)
    assert items["glaive"].points >= items["sword"].points + 30  # Three points of Reach, at a die or more each.
    assert found.worst >= 0.48


def test_underhive_goes_from_a_fifth_to_48_and_its_prices_give_those_values():
    settings = {"armoury.body": 3, "armoury.most_weapons": 1}
    fit = fitted(UNDERHIVE, settings)
    assert fit.old_worst < 0.2 and fit.appraisal.worst >= 0.48
    assert fit.old_points[:4] == [0, 20, 40, 5]
    assert all(price.is_integer() and price >= 0 for price in points(fit))
    again = appraised(UNDERHIVE, settings | as_settings(fit))
    for item, afresh in zip(fit.appraisal.items, again.items, strict=True):
        assert (afresh.forced, afresh.banned) == pytest.approx((item.forced, item.banned), abs=1e-7)


@pytest.mark.parametrize(
    "settings",
    [
        {"weapons.power fist.reach": 6, "weapons.power fist.modifier": 5, "armoury.most_weapons": 2},
        {"weapons.sword.points": 9000},
        {"weapons.axe.points": 0.5, "traits.mail.protection": 2, "traits.mail.points": 70},
        {"prices.fightin": 1e6, "prices.body": 4e5, "prices.wounds": 25e5, "armoury.budgets": 12e6},
    ],
    ids=["far too cheap", "too dear for any list", "fractions", "millions"],
)
def test_prices_that_are_far_out_are_mended_the_same_way_every_time(settings):
    fit = fitted(settings=SMALL | settings)
    assert set(verdicts(fit.appraisal).values()) <= PASSING
    assert all(price.is_integer() for price in points(fit))
    assert points(fitted(settings=SMALL | settings)) == points(fit)


def test_both_twins_are_made_dearer_than_the_sword_and_then_left_alone():
    fit = fitted(DATA / "armouries/twins.toml")
    items = by_name(fit.appraisal)
    assert min(items["power-fist"].points, items["power-claw"].points) > items["sword"].points
    again = fitted(DATA / "armouries/twins.toml", as_settings(fit))
    assert not again.improved and points(again) == points(fit)


def test_a_trap_even_when_free_is_named_and_the_rest_are_still_fitted():
    limp = {"traits.limp.dice": -3, "traits.limp.points": 5}
    lunge = {"traits.lunge.dice": 2, "traits.lunge.when": "first and not first", "traits.lunge.points": 7}
    fit = fitted(settings=SMALL | limp | lunge | {"weapons.sword.points": 90})
    assert fit.hopeless == ["limp"]
    assert list(verdicts(fit.appraisal).values()) == ["fair", "fair", "fair", "trap", "not measured"]
    assert points(fit)[3:] == [0, 7] and fit.repriced == [0, 1, 2, 3]


@pytest.mark.parametrize("budgets", ["200", "200,220"])
def test_prices_are_fitted_from_budgets_that_buy_the_best_of_everything(budgets):
    # The dearest build, F8 B3 W1 sword, costs 157.
    settings = SMALL | {"armoury.fightin": "2..8", "armoury.wounds": 1, "armoury.budgets": budgets}
    found = fitted(settings=settings).appraisal
    assert set(verdicts(found).values()) == {"fair"} and not found.loose_budgets


def test_a_budget_that_cheap_weapons_cannot_spend_does_not_stall_the_search():
    """Climbing from the first guesses alone ends at 44%."""
    settings = {"armoury.fightin": "2,6", "armoury.body": 3, "armoury.most_weapons": 1, "armoury.budgets": "160,240"}
    fit = fitted(UNDERHIVE, settings)
    assert fit.hopeless == [] and not fit.appraisal.loose_budgets
    assert set(verdicts(fit.appraisal).values()) <= PASSING


def test_a_budget_that_no_fair_price_can_tighten_stays_loose():
    """With 5,000 points to spend, a sword is taken over a free knife at any price near the others."""
    fit = fitted(settings=SMALL | {"armoury.budgets": "130,5000"})
    assert "knife" in fit.hopeless and fit.appraisal.loose_budgets == [5000]
