"""Games that are broken on purpose, and the armoury's further tables."""

import numpy as np
import pytest
from support.helpers import DATA, EXAMPLES, write

import analyzer

SMALL = {"armoury.fightin": "2,4,6", "armoury.body": 3, "armoury.most_weapons": 1}
BROKEN = DATA / "armouries"
USUAL_CLAIMS = """
[[claims]]
name = "No trap"
armoury = "forced"
between = [0.45, 1]

[[claims]]
name = "No must-have"
armoury = "banned"
between = [0.45, 1]
"""


@pytest.mark.parametrize(
    ("game", "finding"),
    [
        ("lance", "lance a must-have"),
        ("cornered", "cornered a must-have"),
        ("spoon", "spoon a trap"),
        ("twins", "power-fist a must-have: it, or its twin power-claw"),
    ],
)
def test_the_usual_claims_fail_on_a_broken_game_and_name_the_item(cli, game, finding):
    write("balance.toml", (BROKEN / f"{game}.toml").read_text() + USUAL_CLAIMS)
    ran = cli("check")
    assert ran.status == 1 and finding in " ".join(ran.out.split())


@pytest.mark.slow
def test_an_item_that_is_not_measured_fails_a_claim_unless_the_designer_chose_the_situations():
    never = '[traits.feint]\ndice = 1\npoints = 5\nwhen = "{}"\n'
    write("balance.toml", never.format("first and not first") + USUAL_CLAIMS)
    answer = analyzer.check(config="balance.toml", settings=SMALL)
    assert not answer["holds"].any() and "feint is not measured" in answer.notes[0]
    write("balance.toml", never.format("charging") + USUAL_CLAIMS)
    assert analyzer.check(config="balance.toml", settings={"armoury.situations": "fair"})["holds"].all()


@pytest.mark.slow
def test_fitting_makes_both_twins_dearer_than_the_sword_and_then_leaves_them_alone():
    points = analyzer.armoury(fit=True, config=BROKEN / "twins.toml").set_index("item")["points"]
    assert min(points["power-fist"], points["power-claw"]) > points["sword"]
    fitted = {f"weapons.{name}.points": price for name, price in points.items()}
    again = analyzer.armoury(fit=True, config=BROKEN / "twins.toml", settings=fitted)
    assert again["points"].tolist() == points.tolist() and again.verdict.startswith("No better prices")


def test_diff_sees_a_change_that_counts_only_on_the_charge():
    fighters = '[fighters.Knight]\nweapons = "lance"\n[fighters.Squire]\nweapons = "sword"\n'
    new = (BROKEN / "lance.toml").read_text() + fighters
    moved = analyzer.diff(write("old.toml", new.replace("= 30", "= 3")), write("new.toml", new))
    assert set(moved["situation"]) == {"charge"}


def passes(item, price, settings):
    row = analyzer.armoury(settings=settings | {f"weapons.{item}.points": price}).set_index("item").loc[item]
    return min(row["forced"], row["banned"]) >= 0.45


@pytest.mark.parametrize("settings", [{}, {"weapons.knife.points": 18, "weapons.axe.points": 25}], ids=str)
@pytest.mark.slow
def test_an_item_passes_at_each_end_of_its_range_and_fails_one_point_beyond(settings):
    ranges = analyzer.armoury(settings=settings).tables["ranges"].dropna()
    assert len(ranges) > 1
    for item, points, low, high in ranges.itertuples(index=False):
        assert low <= points <= high
        assert passes(item, low, settings) and passes(item, high, settings)
        assert not passes(item, high + 1, settings) and (low == 0 or not passes(item, low - 1, settings))


def test_an_item_that_fails_at_its_own_price_has_no_range():
    ranges = analyzer.armoury(settings=SMALL | {"weapons.sword.points": 90}).tables["ranges"].set_index("item")
    assert ranges.loc["sword", ["fair_from", "fair_to"]].isna().all()


def score(a, b, start):
    odds = analyzer.duel(a, b, exact=True, start=start, config=BROKEN / "lance.toml")
    return odds.a_victory + odds.undecided / 2


@pytest.mark.slow
def test_each_weapons_score_in_a_situation_is_the_mean_of_its_duels():
    answer = analyzer.armoury(config=BROKEN / "lance.toml")
    found = answer.tables["situations"].set_index(["item", "situation"])["score"]
    for weapon in answer["item"]:
        others = [other for other in answer["item"] if other != weapon]
        assert found[weapon, "fair"] == pytest.approx(np.mean([score(weapon, one, "fair") for one in others]))
        assert found[weapon, "charging"] == pytest.approx(np.mean([score(weapon, one, "charge") for one in others]))
        assert found[weapon, "charged"] == pytest.approx(1 - np.mean([score(one, weapon, "charge") for one in others]))
    assert "knife and axe are best nowhere" in answer.about["where_best"]
    drawn = analyzer.chart(answer, "situations").images[0].get_array()
    assert sorted(drawn.ravel()) == pytest.approx(sorted(found))


def test_a_value_of_a_stat_that_is_not_worth_its_price_is_named_as_a_trap():
    answer = analyzer.armoury(settings=SMALL | {"prices.wounds": 60, "armoury.budgets": 150})
    forced = answer.tables["stats"].set_index(["stat", "value"])["forced"]
    assert forced["wounds", 2] < 0.45 and forced["wounds", 1] == forced["body", 3] == 0.5
    assert "Wounds 2 are traps" in answer.verdict


def test_the_rulebook_has_stats_rules_in_words_and_points():
    lance = analyzer.armoury(config=BROKEN / "lance.toml").tables["rulebook"].set_index("item").loc["lance"]
    assert (lance["reach"], lance["points"]) == ("2", 10)
    assert lance["rules"].startswith("Couched: ") and "+30" in lance["rules"] and "charg" in lance["rules"]


def test_markdown_is_rounded_for_people(cli):
    cli("armoury", "--config", str(BROKEN / "lance.toml"), "--out", "armoury.md")
    with open("armoury.md", encoding="utf-8") as file:
        assert "21.05%" in file.read()


def test_a_designers_steps_are_measured_in_the_situations_that_they_read():
    reading = analyzer.armoury(config=EXAMPLES / "strike-order.toml")
    assert list(reading.about["situations"]) == ["fair", "charge"]
    blind = analyzer.armoury(config=EXAMPLES / "distance.toml").tables["situations"]
    assert "charging" not in set(blind["situation"])
