"""Which kind of table a file is. The right results of the sample files are in data/rosters/README.md."""

import zipfile

import pytest
from support.helpers import DATA, has_key_words, write
from support.roster_reading import Fault, faults, read, refused

SAMPLES = DATA / "rosters"


def test_rounds_is_no_misspelt_wounds():
    got = read(SAMPLES / "weapons-with-rounds.csv")
    assert (got.kind, got.rows("name", "reach", "modifier")) == ("weapons", [["Cosh", 1, 1], ["Nail gun", 2, 0]])
    assert all(f"{name!r}" in got.notes for name in ("Rounds", "AP", "Unarmed"))


def test_people_with_no_stat_that_we_know():
    got = read(SAMPLES / "no-stat-columns.csv")
    assert got.rows("name", "fightin", "body", "points") == [["Veteran", 3, 3, 60], ["Novice", 3, 3, 15]]
    assert has_key_words(got.notes, "no column", "Fightin'", "Body")


def test_fightin_settles_the_kind():
    got = read(SAMPLES / "fight-among-others.csv")
    assert (got.kind, got.rows("name", "fightin")) == ("fighters", [["Bruiser", 4], ["Urchin", 1]])
    assert any("left out" in note and "'Armour'" in note for note in got.notes.splitlines())
    assert "'Health'" in got.notes


def test_a_brawler_by_his_initials():
    got = read(SAMPLES / "special-with-weapon.csv")
    assert (got.kind, got.rows("strength", "endurance")) == ("brawlers", [[6, 7]])
    assert "'Weapon'" in got.notes


def test_tables_side_by_side():
    got = read(SAMPLES / "side-by-side.csv")
    assert got.rows("name", "reach") == [["Ada", 3], ["Bo", 2]]
    assert all(words in got.notes for words in ("column 4", "spacer", "read as one", "to part them"))


@pytest.mark.parametrize("right", ["Weapon,Points\nAda,3,3,,sword,3", "Wounds,Reach\nAda,3,3,,1,3"])
def test_a_spacer_before_what_could_be_no_table(right):
    assert read(write("gang.csv", f"name,F,B,,{right}\n")).notes == ""


def test_stray_quotation_marks():
    notes = read(SAMPLES / "stray-quotes.csv").notes
    assert has_key_words(notes, "line 2", "the name", "whole rows")
    in_a_remark = 'name,F,notes\nAda,3,"tall\nBo,2,6"\n'
    assert "whole rows" in read(write("gang.csv", in_a_remark)).notes
    assert read(write("gang.csv", 'name,F,B\n"Ada,\nthe Bold",3,3\n')).notes == ""


@pytest.mark.parametrize("name", ["refuse-weapons-no-reach.csv", "refuse-weapon-heading-no-reach.csv"])
def test_weapons_with_no_reach_are_never_people(cli, name):
    ran = cli("roster", SAMPLES / name)
    assert ran.status == 2
    assert all(words in ran.err for words in (name, "look like weapons", "Reach column"))


@pytest.mark.parametrize(
    "headings",
    ["Name,Range,S,AP,D", "Name,Cost,Damage,Weight", "Item,Cost,Weight", "Name,Price,Rarity", "Name,AP,Ammo"],
)
def test_other_games_weapons(headings):
    row = ",".join(["Cosh", *["0"] * headings.count(",")])
    assert "look like weapons" in refused(write("arms.csv", f"{headings}\n{row}\n")).cause


@pytest.mark.parametrize(
    ("headings", "kind"),
    [
        ("Name,Fighting,HP,AP,Armour", "fighters"),
        ("Name,F,B,Agility", "fighters"),
        ("Name,Fight,Agility,Luck", "fighters"),
        ("Name,Weapon Skill,Wounds,Might", "fighters"),
        ("Name,Move,Damage,Cost", "fighters"),
        ("Fighter,Reach", "fighters"),
        ("Name,Strength", "brawlers"),
        ("Name,HP,AP,Damage", "brawlers"),
        ("Name,Strength,Agility,Endurance,Reach", "brawlers"),
        ("Name,Strength,Agility,Luck,Wounds", "brawlers"),
        ("Name,Reach,HP", "weapons"),
        ("Weapon,Reach,Agility,Endurance,Luck", "weapons"),
    ],
)
def test_the_kind_of_table(headings, kind):
    row = ",".join(["Rat", *["1"] * headings.count(",")])
    assert read(write("table.csv", f"{headings}\n{row}\n")).kind == kind


def test_a_refusal_names_the_columns_that_conflict():
    error = refused(write("gang.csv", "Name,Bod,Wounds,AGI,Luck\nRat,2,1,5,5\n"))
    assert error.line == 1 and all(heading in error.cause for heading in ("Bod", "Wounds", "AGI", "Luck"))


def test_a_known_heading_is_named_however_many_are_unknown():
    unknown = [f"Extra {letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    content = f"name,F,B,{','.join(unknown)},Agility\nRat,2,2\n"
    assert "'Agility'" in read(write("gang.csv", content)).notes


def test_the_limit_on_rows_is_exact(monkeypatch):
    monkeypatch.setattr("analyzer.files.sheets.MOST_ROWS", 50)
    full = "Our gang\nname,fightin\n" + "".join(f"N{number},3\n" for number in range(50))
    assert len(read(write("gang.csv", full + "Total,150\n")).table) == 50
    assert "over 50 rows" in refused(write("gang.csv", full + "One more,3\n")).cause


def test_numbered_columns_are_no_misspelt_weapons():
    got = read(SAMPLES / "numbered-columns.csv")
    assert got.rows("name", "fightin", "weapons") == [["Ash", 4, "unarmed"], ["Birch", 3, "unarmed"]]
    assert has_key_words(got.notes, "left out", "'weapon_1_attacks'", "'weapon_1_max_range'")
    named = "name,F,weapon_1_name,weapon_1_attacks,weapon_2_name\nAsh,4,axe,3,knife\n"
    assert read(write("gang.csv", named)).rows("weapons") == [["axe+knife"]]


def test_the_index_that_pandas_saved_is_no_misspelt_unarmed():
    got = read(SAMPLES / "pandas-index.csv")
    assert (got.kind, got.rows("name", "strength")) == ("brawlers", [["Ash", 6], ["Birch", 4]])
    assert got.rows("unarmed") == read(write("bar.csv", "name,strength,agility\nAsh,6,5\nBirch,4,7\n")).rows("unarmed")
    assert has_key_words(got.notes, "left out", "'Unnamed: 0'")
    assert read(write("gang.csv", "Unnamed: 0,name,F\n0,Ash,4\n")).rows("name", "fightin") == [["Ash", 4]]


@pytest.mark.parametrize(
    "heading", ["Body armour", "Wounds taken", "Weapon range", "Ranged weapon", "Victory points", "Weapon 3", "Quality"]
)
def test_a_heading_that_only_looks_like_ours_is_left_out(heading):
    others = "name,F,weapon" if heading == "Weapon 3" else "name,F,reach"
    assert f"unknown column {heading!r}" in read(write("gang.csv", f"{others},{heading}\nAda,4,,2\n")).notes


@pytest.mark.parametrize(
    ("heading", "meant"),
    [("Max wounds", "wounds"), ("Body score", "body"), ("Total cost", "points"), ("Hand weapon", "weapons")],
)
def test_a_heading_that_is_ours_in_more_words_is_never_dropped(heading, meant):
    assert faults(write("gang.csv", f"name,F,{heading}\nAda,4,2\n")) == [Fault(1, 3, meant)]


def test_melee_weapons_are_a_fighters_weapons_and_a_brawlers_skill():
    assert read(write("gang.csv", "name,F,Melee weapon\nAda,4,axe\n")).rows("weapons") == [["axe"]]
    assert read(write("gang.csv", "name,F,B,Melee weapons\nAda,4,3,axe\n")).rows("weapons") == [["axe"]]
    assert read(write("bar.csv", "name,Strength,Melee weapons\nAda,4,70\n")).rows("melee") == [[70]]


def test_with_no_other_column_of_names_type_holds_them():
    got = read(SAMPLES / "names-under-type.csv")
    assert got.rows("name", "gang", "fightin") == [["Boss", "Moles", 4], ["Runt", "Moles", 2]]
    assert has_key_words(got.notes, "names", "column 2", "Type")
    assert read(write("gang.csv", "Type,Name,F\nBoss,Ada,4\n")).rows("name") == [["Ada"]]
    assert faults(write("gang.csv", "Type,Nmae,F,B\nBoss,Ada,4,3\n")) == [Fault(1, 2, "name")]


@pytest.mark.parametrize("corner", ["", "Unnamed: 0", "Fighter type", "Class"])
def test_other_headings_over_the_names(corner):
    assert read(write("gang.csv", f"{corner},F,B\nAda,4,3\n")).rows("name", "fightin") == [["Ada", 4]]


def test_row_numbers_are_no_names():
    assert faults(write("gang.csv", ",F,B\n0,4,3\n")) == [Fault(1)]


def test_unknown_headings_are_quoted():
    error = refused(SAMPLES / "refuse-unknown-headings.csv")
    assert error.line == 1 and "'list', 'equipment' and 'price'" in error.cause
    error = refused(write("gang.csv", "Die Ratten\nWer;Kampf\nAda;4\n"))
    assert error.line == 2 and "'Wer' and 'Kampf'" in error.cause
    assert "one cell" in refused(write("gang.csv", '"name|F|B"\n"Ada|4|3"\n')).advice


def test_a_battlescribe_catalogue_is_refused_as_one():
    assert "BattleScribe catalogue" in refused(SAMPLES / "refuse-battlescribe.cat").cause
    with zipfile.ZipFile("moles.catz", "w") as packed:
        packed.write(SAMPLES / "refuse-battlescribe.cat", "Moles.cat")
    assert "BattleScribe" in refused("moles.catz").cause


@pytest.mark.parametrize(
    ("content", "what"),
    [
        ('[\n{"name": "Ada", "fightin": 4}\n]', "JSON"),
        ('<?xml version="1.0"?><gang/>'.encode("utf-16"), "XML"),
        ("<!DOCTYPE html><table></table>", "a web page"),
        (b"%PDF-1.7\n\xe2\xe3\xcf\xd3\0", "a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old .xls"),
    ],
)
def test_another_format_is_refused_by_its_name(content, what):
    assert what in refused(write("gang.csv", content)).cause
