"""Fitting prices. Fitted prices are checked by measuring the armoury afresh with them."""

import tomllib

import pytest
from support.helpers import DATA

import analyzer

SMALL = {"armoury.fightin": "2,4,6", "armoury.body": 3, "armoury.most_weapons": 1}


def pasted(answer):
    sections = tomllib.loads(answer.about["lines"])
    return {f"{kind}.{name}.points": item["points"] for kind in sections for name, item in sections[kind].items()}


@pytest.mark.slow
def test_long_weapons_that_cost_next_to_nothing_are_made_far_dearer_than_short_ones():
    fitted = analyzer.armoury(fit=True, config=DATA / "armouries/chaff.toml").set_index("item")
    assert fitted["points"]["glaive"] >= fitted["points"]["sword"] + 30  # Three points of Reach, at a die or more each.
    assert fitted[["forced", "banned"]].min(axis=None) >= 0.48


@pytest.mark.slow
def test_underhive_goes_from_18_to_48_and_its_lines_give_those_values():
    config, settings = analyzer.load(DATA / "underhive.toml"), {"armoury.body": 3, "armoury.most_weapons": 1}
    fitted = analyzer.armoury(fit=True, config=config, settings=settings)
    assert "goes from 17.7% to" in fitted.verdict
    assert fitted[["forced", "banned"]].min(axis=None) >= 0.48
    assert fitted["old_points"].tolist()[:4] == [0, 20, 40, 5]
    prices = pasted(fitted)
    assert list(prices.values()) == fitted["points"].tolist()
    assert all(type(points) is int and points >= 0 for points in prices.values())

    again = analyzer.armoury(config=config, settings=settings | prices)
    for measure in ("forced", "banned"):
        assert again[measure].tolist() == pytest.approx(fitted[measure].tolist(), abs=1e-7)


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
@pytest.mark.slow
def test_prices_that_are_far_out_are_mended_the_same_way_every_time(settings):
    fitted = analyzer.armoury(fit=True, settings=SMALL | settings)
    assert set(fitted["verdict"]) <= {"fair", "second weapon only"}
    assert fitted["points"].dtype == int
    assert analyzer.armoury(fit=True, settings=SMALL | settings).to_frame().equals(fitted.to_frame())


@pytest.mark.slow
def test_a_trap_even_when_free_is_named_and_the_rest_are_still_fitted():
    limp = {"traits.limp.dice": -3, "traits.limp.points": 5}
    lunge = {"traits.lunge.dice": 2, "traits.lunge.when": "first and not first", "traits.lunge.points": 7}
    fitted = analyzer.armoury(fit=True, settings=SMALL | limp | lunge | {"weapons.sword.points": 90})
    assert "Even when free, limp is a trap: only a change of rules can mend that." in fitted.verdict
    assert fitted["verdict"].tolist() == ["fair", "fair", "fair", "trap", "not measured"]
    assert fitted["points"].tolist()[3:] == [0, 7]
    assert "traits.lunge.points" not in pasted(fitted)


@pytest.mark.slow
def test_a_budget_that_first_guesses_leave_loose_does_not_stall_the_search():
    """Steps from the first guesses alone end at 25%, with seven items that are traps when free."""
    config, settings = analyzer.load(DATA / "underhive.toml"), {"armoury.body": 3, "armoury.budgets": "120,180"}
    fitted = analyzer.armoury(fit=True, config=config, settings=settings)
    assert fitted.about["hopeless"] == []
    again = analyzer.armoury(config=config, settings=settings | pasted(fitted))
    assert set(again["verdict"]) == {"fair"}


@pytest.mark.slow
def test_the_rules_are_not_blamed_while_a_budget_is_loose():
    """With 5,000 points to spend, a sword is taken over a free knife at any price near the others."""
    settings = SMALL | {"armoury.budgets": "130,5000"}
    with pytest.warns(UserWarning, match="buys the best of everything"):
        fitted = analyzer.armoury(fit=True, settings=settings)
    assert "knife" in fitted.about["hopeless"]
    assert "try other budgets, and then a change of rules." in fitted.verdict


@pytest.mark.slow
def test_a_program_gets_the_rows_and_a_person_the_lines(cli):
    ran = cli("armoury", "--fit", "--format=csv", *(f"--set={path}={value}" for path, value in SMALL.items()))
    assert ran.frame["old_points"].tolist() == [15, 20, 40]
    assert f"[weapons.sword]\npoints = {ran.frame['points'][2]}" in ran.err
