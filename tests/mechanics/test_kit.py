"""Kit as a designer meets it: in text, paths and files, in every answer, and when he makes a slip."""

import pytest
from support.helpers import DATA, write

import analyzer
from analyzer import Fighter, InputError, OddsWarning, Trait, Weapon, duel

UNDERHIVE = analyzer.load(DATA / "underhive.toml")


def odds(a, b="F3 axe", config=UNDERHIVE, **settings):
    return duel(a, b, exact=True, config=config, settings=settings)


def test_a_save_of_five_or_more_stops_a_third_of_the_wounds():
    assert odds("F3 axe", "F3 axe mail").a_wound == pytest.approx(odds("F3 axe").a_wound * 4 / 6)


def test_a_one_always_fails_to_save():
    assert odds("F3 axe", "F3 axe protection=9").a_wound == pytest.approx(odds("F3 axe").a_wound / 6)


def test_a_shield_is_no_second_weapon_however_it_is_written():
    ways = ["axe+shield", "axe shield", "shield + Axe", "weapons=axe+shield", Fighter(weapons="axe", traits=["shield"])]
    assert {odds(way).a_victory for way in ways} == {odds("axe parry=1").a_victory}


def test_a_trait_from_two_places_counts_twice():
    assert odds("spear set-to-receive").a_win == odds("R2 score=4").a_win


def test_names_of_several_words_need_no_plus():
    armoury = {"weapons.power sword": Weapon(4), "weapons.power": Weapon(0), "traits.flak vest": Trait(protection=1)}
    assert odds("Power Sword flak vest", **armoury).a_victory == odds("R4 protection=1").a_victory


def test_a_stock_weapon_keeps_the_price_that_is_not_named():
    rules = analyzer.rules(game="duel", settings={"weapons.axe": Weapon(3, 1)}).set_index("setting")
    assert rules["value"]["weapons.axe.points"] == "20"


@pytest.mark.parametrize(
    ("a", "settings", "message"),
    [
        ("axe sheild", {}, "fighter A 'axe sheild': unknown weapon or trait 'sheild'; did you mean 'shield'?"),
        ("F3 traits=beserk", {}, "unknown trait 'beserk'; did you mean 'berserk'?"),
        ("F3 traits=axe", {}, "'axe' is a weapon, not a trait"),
        ("F3 pary=1", {}, "unknown field 'pary'; did you mean 'parry'?"),
        ("F3 parry=-1", {}, "parry: must be a whole number from 0"),
        ("F3 spear+shield", {}, "spear (2) and shield (1) take 3 hands, and he has only 2"),
        ("F3 axe knife shield", {}, "take 3 hands"),
        ("F3 sword R2", {}, "reach=N overrides"),
        ("F3", {"traits.mail.protecton": 1}, "unknown setting 'protecton'; did you mean 'protection'?"),
        ("F3", {"traits.mial.protection": 1}, "traits.mial.protection: unknown trait 'mial'; did you mean 'mail'?"),
        ("F3", {"traits.mail.when": "wonded"}, "traits.mail.when: unknown condition 'wonded'; did you mean 'wounded'?"),
        ("F3", {"traits.mail.when": "first or wounded"}, "expected 'and' after 'first'"),
        ("F3", {"traits.mail.when": "first and"}, "a condition is missing"),
        ("F3", {"traits.mail.when": "foe_has"}, "foe_has needs a weapon or a trait"),
        ("F3", {"traits.mail.when": "foe_has flial"}, "traits.mail.when: unknown weapon or trait 'flial'"),
        ("F3", {"traits.rending.dice": 1}, "traits.rending.when: 'critical' is known only at the blow, but dice"),
        ("F3", {"weapons.axe.traits": "rendng"}, "weapons.axe.traits: unknown trait 'rendng'"),
        ("F3", {"traits.axe.parry": 1}, "'axe' is also a weapon"),
        ("F3", {"weapons.axe.damage": "-1"}, "weapons.axe.damage: must not be negative"),
        ("F3", {"weapons.axe.hands": 3}, "weapons.axe.hands: must be a whole number from 0 to 2"),
    ],
)
def test_a_slip_gets_an_error_that_names_it(a, settings, message):
    with pytest.raises(InputError) as error:
        odds(a, **settings)
    assert message in str(error.value)


@pytest.mark.parametrize("name", ["Gorbag", "Old Sword Hand", "Gorbag fightin=4"])
def test_an_unknown_name_is_not_called_an_unknown_weapon(name):
    config = write("balance.toml", "[fighters.Maud]\nfightin = 5")
    with pytest.raises(InputError, match="nobody and nothing of that name; the roster has Maud, and the weapons are"):
        duel(name, "F3", config=config)


def test_a_fighter_who_can_never_wound_gets_a_warning():
    # Body 2 with a modifier of -2 is Strength 0, and twice that is 0 too.
    with pytest.warns(OddsWarning, match="A can never wound"):
        assert odds("F3 B2 whip", config=None, **{"weapons.whip": Weapon(4, -2)}).a_victory == 0


def test_an_answer_lists_only_the_house_rules_that_it_touches():
    def listed(*pair, **settings):
        return " ".join(odds(*pair, **settings).house_rules)

    assert len(duel("F6 knife", "F3 sword", exact=True).house_rules) == 10  # As before there was kit.
    assert "traits.mail.protection" not in listed("axe mail")
    assert "Armour saves" in listed("axe mail")
    assert not any(word in listed("axe mail") for word in ("shield", "crowded", "charge", "points", "damage"))
    assert "(duel.closes_on)" in listed("axe", **{"duel.reach": "closing"})
    assert "(duel.charge_dice)" in listed("axe", start="charge")


def test_kit_can_be_varied():
    vary = {"a.traits": "none,mail,shield+mail", "weapons.axe.damage": "1..2,1d3", "traits.mail.when": "always,first"}
    for row in analyzer.grid("F3 W2 axe", "F3 W3 axe", vary, exact=True, config=UNDERHIVE).to_dict("records"):
        alone = odds("F3 W2 axe", "F3 W3 axe", **{path: row[path] for path in vary})
        assert row["a_victory"] == pytest.approx(alone.a_victory, abs=1e-12)


def test_a_point_of_score_is_worth_a_point_of_reach():
    assert analyzer.worth("F3 knife", "F3 sword", "score")["worth"][0] == pytest.approx(2)


def test_rulings_try_the_kit_in_the_fight_and_no_other():
    tried = set(analyzer.rulings("axe mail", "club", config=UNDERHIVE, settings={"duel.reach": "closing"})["setting"])
    assert {"traits.mail.protection", "traits.stunning.foe_dice", "duel.reach", "duel.closes_on"} <= tried
    assert not tried & {"traits.shield.parry", "weapons.axe.parry", "duel.charge_dice", "weapons.axe.points"}


@pytest.mark.slow
def test_traits_for_sale_get_fair_points():
    prices = analyzer.cost(config=UNDERHIVE, vary={"body": "3", "fightin": "3,4"}).set_index("item")["points"]
    assert prices["mail"] > 0
    assert prices["shield"] > 0
    assert "rending" not in prices


def test_claims_tune_and_diff_reach_a_trait():
    # Between equals, a save of p in 6 wins 6 / (12 - p) of the fights: 60% at 2, and 2 in 3 at 3.
    claim = '[[claims]]\na = "axe mail"\nb = "axe"\nbetween = [0.66, 0.67]\n'
    old, new = (write(f"{save}.toml", f"[traits.mail]\nprotection = {save}\n{claim}") for save in (2, 3))
    assert analyzer.check(config=old)["value"][0] == pytest.approx(0.6)
    assert (
        analyzer.tune({"traits.mail.protection": "0..5"}, config=old).about["lines"] == "[traits.mail]\nprotection = 3"
    )
    assert analyzer.diff(old, new).tables["claims"]["new_value"][0] == pytest.approx(2 / 3)


def test_a_pool_of_hits_has_the_effects_that_are_set():
    def no_hit(**effects):
        return analyzer.hits(3, settings=effects)["chance"][0]

    # Every die must miss: 3 faces in 6 with accuracy, and otherwise 4 in 6, with one more roll for a re-roll or a die.
    assert no_hit(accuracy=1) == pytest.approx((3 / 6) ** 3)
    assert no_hit(rerolls=1) == pytest.approx((4 / 6) ** 4) == no_hit(dice=1)
