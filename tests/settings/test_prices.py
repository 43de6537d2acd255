"""A fighter's computed price. Expected values are sums of the prices in docs/reference/rules.md."""

import pandas as pd
import pytest
from support.helpers import DATA, has_key_words, write

import analyzer
from analyzer import InputError

GANG = pd.DataFrame(
    {
        "name": ["Juve", "Boss", "Hireling"],
        "fightin": [2, 5, 3],
        "wounds": [1, 2, 1],
        "weapons": ["knife+knife", "sword", "axe"],
        "points": [None, None, 7],
    }
)


def points(answer):
    return dict(zip(answer["name"], answer["points"], strict=True))


@pytest.mark.parametrize("listing", [analyzer.roster, lambda gang, **given: analyzer.league(roster=gang, **given)])
def test_prices_are_computed_only_once_the_designer_has_set_one(listing):
    plain = listing(GANG, settings={"armoury.budgets": 90, "weapons.axe.modifier": 1})
    assert plain["points"].isna().sum() == 2
    assert not any("Priced" in note for note in plain.notes)

    # Restating a stock price counts as setting it.
    stock = {"Juve": 20 + 12 + 25 + 15 + 15, "Boss": 50 + 12 + 50 + 40, "Hireling": 7}
    assert points(listing(GANG, settings={"weapons.axe.points": 20})) == stock
    dearer = {"Juve": stock["Juve"] + 2.5 + 2 * 2, "Boss": stock["Boss"] + 2.5 + 5 * 2, "Hireling": 7}
    assert points(listing(GANG, settings={"prices.base": 2.5, "prices.fightin": 12})) == dearer


def test_a_weapons_price_covers_its_traits_and_unpriced_kit_is_named():
    gang = '[fighters]\nAnn = { weapons = "club+shield", traits = "mail" }\nBo = { weapons = "pike+duellist" }'
    write("balance.toml", (DATA / "underhive.toml").read_text("utf-8") + gang)
    answer = analyzer.league(config="balance.toml", settings={"weapons.pike.reach": 4, "traits.stunning.points": 99})
    assert points(answer) == {"Ann": 67 + 5 + 10 + 10, "Bo": 67}
    assert any(has_key_words(note, "free", "pike", "duellist") for note in answer.notes)
    assert any(rule.endswith(" 25 (prices.wounds)") for rule in answer.about["house_rules"])


def test_prices_and_budgets_are_no_part_of_a_fight():
    settings = {"prices.fightin": 3, "armoury.budgets": "50,60", "armoury.most_weapons": 1}
    plain, priced = (analyzer.duel("F4 axe", "sword", trials=2000, settings=given) for given in (None, settings))
    assert (priced.rounds, priced.house_rules) == (plain.rounds, plain.house_rules)
    plain, priced = (analyzer.rulings("F4 axe", "sword", settings=given) for given in (None, settings))
    assert priced.to_frame().equals(plain.to_frame())
    assert priced.tables["not_varied"].equals(plain.tables["not_varied"])
    for answer in (analyzer.league(), analyzer.cost(settings=settings)):
        assert not [rule for rule in answer.about["house_rules"] if "price" in rule or "budget" in rule]


def test_a_list_of_numbers_is_typed_as_for_vary_or_as_an_array():
    write("balance.toml", '[armoury]\nfightin = [4, 2, 3]\nbody = 3\nwounds = "1..5..2"\nbudgets = "120, 99.5"')
    rules = analyzer.rules(config="balance.toml").set_index("setting")["value"]
    typed = [rules[f"armoury.{field}"] for field in ("fightin", "body", "wounds", "budgets")]
    assert typed == ["2..4", "3", "1,3,5", "99.5,120"]


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("armoury.wounds", "0..2", "from 1 to 100"),
        ("armoury.body", "3,3", "3 is given twice"),
        ("armoury.budgets", "", "from 1 to 50 numbers"),
        ("armoury.budgets", "1..1000000000", "from 1 to 50 numbers"),
        ("armoury.budgets", "100-140", "did you mean '100..140'"),
        ("prices.body", "none", "a number of points"),
        ("prices.body", -1e12, "from -"),
    ],
)
def test_a_bad_price_or_list_is_refused(path, value, cause):
    with pytest.raises(InputError, match=f"{path}: .*{cause}"):
        analyzer.rules(settings={path: value})
