"""Cells and columns of a designer's own game that could be read in more than one way."""

import re

import pandas as pd
import pytest
from support.helpers import DATA, has_key_words, write
from support.roster_reading import Fault, faults, faults_in, read, refused

import analyzer

pytestmark = pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
FAULTS = DATA / "faults"
BEASTS = FAULTS / "beasts.toml"


def game(name, old, new):
    return write("balance.toml", (FAULTS / name).read_text().replace(old, new))


@pytest.fixture
def saves():
    return game("kit.toml", "save = 7", 'save = { default = 7, kit = "lowest" }')


@pytest.mark.parametrize("heading", ["Monster", "Creature", "Type"])
def test_a_column_of_special_rules_does_not_make_traits_of_monsters(heading):
    got = read(write("m.csv", (FAULTS / "monsters.csv").read_text().replace("Monster", heading)), config=BEASTS)
    assert (got.kind, got.rows("name", "wounds")) == ("fighters", [["Marsh Hag", 9], ["Cave Bear", 20]])
    assert has_key_words(got.notes, "left out", "'Special'")


def test_a_table_of_traits_may_begin_with_their_type():
    assert read(write("t.csv", "Type,Skill,Armour\nDefence,Dodge,+1\n"), config=BEASTS).kind == "traits"


@pytest.mark.parametrize("name", ["remarks.csv", "footnote.csv"])
def test_a_remark_after_a_number_is_left_out_and_a_repeated_row_is_one_fighter(name):
    got = read(FAULTS / name, config=BEASTS)
    assert got.rows("name", "armour", "wounds") == [["Marsh Hag", 12, 9], ["Cave Bear", 11, 20]]
    assert "remark" in got.notes


@pytest.mark.parametrize(("heading", "cell"), [("Armour", "4(5)"), ("Armour", "4 (+1)"), ("Damage", "5 (1d8+1)")])
def test_brackets_that_may_hold_the_value_are_no_remark(heading, cell):
    assert faults(write("m.csv", f"Name,{heading}\nHag,{cell}\n"), config=BEASTS) == [Fault(2, 2)]


def test_a_repeated_row_in_a_gang_is_one_fighter_but_leaves_the_gangs_size_in_doubt():
    roster = write("gang.csv", "Name,F,Gang\nMaud,5,Rats\nJuve,2,Rats\nJuve,2,Rats\n")
    assert list(analyzer.league(roster=roster)["name"]) == ["Maud", "Juve"]
    assert faults(roster) == [Fault(4)]


@pytest.mark.parametrize("cheap", ["3 sp", "3 silver", "3 pts", "€3"])
def test_prices_in_two_coins_are_refused(cheap):
    error = refused(write("m.csv", f"Name,Armour,Cost\nHag,9,12 gp\nBear,9,4 gold\nRat,9,{cheap}\n"), config=BEASTS)
    assert faults_in(error) == [Fault(4, 3)] and "two coins" in error.cause


def test_a_weapons_bare_dice_must_say_whether_they_add_or_replace():
    error = refused(FAULTS / "weapon-dice.csv", config=BEASTS)
    assert faults_in(error) == [Fault(2, 2), Fault(3, 2)]
    assert 'kit = "replaces"' in error.faults[1].advice and "+1d8" in error.faults[1].advice

    def damage(roster, config):
        return analyzer.duel("sabre", "armour=1 wounds=99", roster=roster, config=config, exact=True).a_damage

    replacing = game("beasts.toml", 'damage = "1d4"', 'damage = { default = "1d4", kit = "replaces" }')
    signed = write("arms.csv", "Weapon,Damage\nSabre,+1d8\n")
    assert damage(FAULTS / "weapon-dice.csv", replacing) == pytest.approx(4.5)
    assert damage(signed, BEASTS) == damage(signed, replacing) == pytest.approx(2.5 + 4.5)


@pytest.mark.parametrize(("kit", "cell"), [("adds", "+1d8"), ("replaces", "1d8"), ("replaces", "+1d8")])
def test_weapons_with_dice_can_be_saved_and_read_again(kit, cell):
    config = game("beasts.toml", 'damage = "1d4"', f'strength = 3\ndamage = {{ default = "1d4", kit = "{kit}" }}')
    first = read(write("arms.csv", f"Weapon,Damage,Strength\nSabre,{cell},-1\nStick,,\n"), config=config).table
    assert (first["damage"][0], first["strength"][0]) == (cell, -1)
    analyzer.save(first, "weapons.csv")
    pd.testing.assert_frame_equal(read("weapons.csv", config=config).table.to_frame(), first.to_frame())


def test_kit_may_give_a_roll_or_switch_a_flag_off(saves):
    roster = write("kit.csv", "Trait,Save,Can parry\nPlate,3+,\nRags,-,\nRing,-1,\nNaked,0,\nWhip,User,no\n")

    def wounded(kit):
        return analyzer.duel("average", kit, roster=roster, config=saves, exact=True).a_wound

    # A blow hits half the time, and must then pass the save, and two times in three the parry.
    for kit, fails_to_save in [("plate", 2), ("rags", 6), ("naked", 6), ("ring", 5), ("plate ring", 1)]:
        assert wounded(kit) == pytest.approx(1 / 2 * fails_to_save / 6 * 2 / 3), kit
    assert wounded("whip") == pytest.approx(1 / 2)


def test_a_heading_that_may_be_short_for_a_stat_is_refused():
    error = refused(FAULTS / "short-heading.csv", config=BEASTS)
    assert faults_in(error) == [Fault(1, 2)] and 'short = "Dmg"' in error.advice
    config = game("beasts.toml", 'damage = "1d4"', 'damage = { default = "1d4", short = "Dmg" }')
    assert read(FAULTS / "short-heading.csv", config=config).rows("damage") == [["2d6"], ["1d8"]]


@pytest.mark.parametrize("content", ["Name,Dmg,Damage\nHag,7,2d6\n", "Name,Dmg,Armour\nHag,acid,12\n"])
def test_such_a_heading_is_left_out_if_it_cannot_be_the_stat(content):
    assert has_key_words(read(write("m.csv", content), config=BEASTS).notes, "left out", "unknown", "'Dmg'")


@pytest.mark.parametrize("heading", ["Armour", "Equipment", "Gear"])
def test_a_column_whose_cells_name_kit_is_read_as_kit(heading, saves):
    content = (FAULTS / "kit-under-armour.csv").read_text().replace("Armour", heading)
    assert read(write("m.csv", content), config=saves).rows("traits") == [["mail"], ["none"]]


def test_armour_may_hold_numbers_beside_kit_and_equipment_may_repeat_his_weapon():
    content = "Name,Gear,Weapon,Armour\nKnight,sword,sword,mail\nSquire,knife,axe,5+\n"
    got = read(write("m.csv", content), settings={"traits.mail.protection": 3})
    assert got.rows("weapons", "traits", "protection") == [["sword", "mail", 0], ["axe+knife", "none", 2]]


def test_0_among_rolls_is_as_a_dash(saves):
    assert read(FAULTS / "save-of-0.csv", config=saves).rows("save") == [[7], [4]]
    saves_by_default = game("beasts.toml", "[stats]", "[stats]\nsave = 4")
    assert faults(FAULTS / "save-of-0.csv", config=saves_by_default) == [Fault(2, 2)]


def test_a_fighter_whose_points_are_left_out_has_no_price_and_nor_has_his_gang(saves):
    prices = read(FAULTS / "blank-points.csv", config=saves).table["points"]
    assert pd.isna(prices[0]) and list(prices[1:]) == [60, 40, 20]
    roster = write("m.csv", "Name,Wounds,Points,Gang\nHero,5,,Bold\nSquire,2,40,Bold\nKnight,3,60,Meek\n")
    for gangs in (
        read(roster, config=saves).table.tables["gangs"],
        analyzer.league(game="gang", roster=roster, config=saves),
    ):
        prices = gangs.set_index("name")["points"]
        assert pd.isna(prices["Bold"]) and prices["Meek"] == 60


def test_no_warning_is_given_for_a_stat_that_only_steps_change_or_for_a_column_of_traits():
    steps = '\n[[steps]]\ndo = "me.down = 1 - me.down"\n[traits.hug]\narmour = 1'
    config = write("balance.toml", BEASTS.read_text().replace("[stats]", "[stats]\ndown = 0") + steps)
    got = read(write("m.csv", "Name,Armour,Damage,Hit points,Traits,Notes\nBear,11,2d6,20,Hug,big\n"), config=config)
    assert re.findall("'(.*?)'", got.notes) == ["Notes"] and "\n" not in got.notes
    assert any(has_key_words(note, "read", "'Traits'") for note in got.table.notes)
