"""Traits, effects and the other extra columns. A roster must give what the same kit gives as text or settings."""

import pandas as pd
import pytest
from support.helpers import DATA, has_key_words, write
from support.roster_reading import Fault, faults, read, refused

import analyzer
from analyzer.mechanics.pools.effects import Effects
from analyzer.model.fields import settings_of

TRAITS = """Trait;When;Hands;Cost;Parry;Save;Dice;Strength;Description
Shield;;1;10 pts;1;;;;
Mail;-;;10;;5+;;;
Berserk;\uff37ounded;;5;;;+2;+1;
Sharp eyed;;;;;;;;Sees in the dark
"""
SHIELD = {"traits.shield.parry": 1, "traits.shield.hands": 1}
noted = pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")


def workbook(**sheets):
    with pd.ExcelWriter("book.xlsx") as writer:
        for name, text in sheets.items():
            rows = [line.split(",") for line in text.splitlines()]
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, index=False, header=False)
    return "book.xlsx"


def test_a_table_of_traits():
    got = read(write("traits.csv", TRAITS))
    assert got.kind == "traits"
    assert got.rows("name", "when", "hands", "parry", "protection", "dice", "modifier") == [
        ["Shield", "always", 1, 1, 0, 0, 0],
        ["Mail", "always", 0, 0, 2, 0, 0],
        ["Berserk", "wounded", 0, 0, 0, 2, 1],
        ["Sharp eyed", "always", 0, 0, 0, 0, 0],
    ]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("trait,when,dice\nRage,wonded,1\n", Fault(2, 2, "wounded")),
        ("trait,when,parrry\nGuard,,1\n", Fault(1, 3, "parry")),
        pytest.param("trait,when,dice\nRage,critical,1\n", Fault(2), id="dice that come too late"),
        pytest.param("trait,parry\nAxe,1\n", Fault(2, 1), id="a weapon's name"),
        pytest.param("trait,parry\nGuard,1\nguard,2\n", Fault(3), id="one name twice"),
    ],
)
def test_a_faulty_table_of_traits_is_refused(content, fault):
    assert faults(write("traits.csv", content)) == [fault]


@noted
def test_three_tables_give_the_odds_of_the_same_kit_as_text():
    arms = "Weapon,Reach,Damage,AP,Hands,Special rules,Cost\nChainsword,3,D3,-1,1H,Berserk,35 gc\n"
    gang = 'Name,F,B,W,Weapons,Skills,Toughness\nMaud,4,3,2,Chainsword + Shield,"Mail, Sharp eyed",1\n'
    files = [write("gang.csv", gang), write("arms.csv", arms), write("traits.csv", TRAITS)]
    settings = {
        **SHIELD,
        "traits.mail.protection": 2,
        "traits.berserk.when": "wounded",
        "traits.berserk.dice": 2,
        "traits.berserk.modifier": 1,
        "weapons.chainsword.traits": "berserk",
        "weapons.chainsword.reach": 3,
        "weapons.chainsword.damage": "1d3",
        "weapons.chainsword.pierce": 1,
    }
    foe = "F5 W3 sword mail"
    as_text = analyzer.duel("F4 W2 chainsword+shield mail toughness=1", foe, settings=settings, exact=True)
    assert analyzer.duel("Maud", foe, roster=files, exact=True).a_victory == as_text.a_victory


@pytest.mark.parametrize("held", ["sword + shield,", "Sword,Shield", '"Shield, Sword",-', "sword and shield,"])
def test_a_shield_among_the_weapons_is_no_second_weapon(held):
    got = read(write("gang.csv", f"name,F,B,weapon,off-hand\nAda,3,3,{held}\n"), settings=SHIELD)
    assert got.rows("weapons", "traits", "two_weapons") == [["sword", "shield", False]]


def test_a_third_hand_in_the_weapons_is_refused():
    gang = write("gang.csv", "name,F,B,weapons\nAda,3,3,sword+knife+shield\nBo,3,3,sword+shield\n")
    assert faults(gang, settings=SHIELD) == [Fault(2)]


@pytest.mark.parametrize("effect", settings_of(Effects))
def test_every_effect_is_a_heading_of_every_table(effect):
    heading = effect.replace("_", " ").title()
    for others in ("name,F,B,{}\nAda,3,3,1\n", "weapon,reach,{}\nCosh,1,1\n", "trait,{}\nGuard,1\n"):
        assert read(write("table.csv", others.format(heading))).rows(effect) == [[1]]


def test_armour_as_a_save_or_as_protection():
    content = "name,F,B,Armour\nA,3,3,5+\nB,3,3,2+\nC,3,3,3\nD,3,3,-\nE,3,3,7+\n"
    got = read(write("gang.csv", content))
    assert list(got.table["protection"]) == [2, 5, 3, 0, 0]
    assert has_key_words(got.notes, "'Armour'", "protection")
    assert read(write("gang.csv", "name,weapons,Armour,Save\nA,axe,Mesh,4+\n")).rows("protection") == [[3]]


@pytest.mark.parametrize(
    ("content", "heading", "field", "default"),
    [
        ("name,F,B,Armour\nA,3,3,Flak Mk 2\nB,3,3,Mesh\n", "Armour", "protection", 0),
        ("name,F,B,Armour\nA,3,3,11\nB,3,3,-\nTotal,6,6,3\n", "Armour", "protection", 0),
        ("name,F,B,Skills\nA,3,3,Dodge\nB,3,3,\n", "Skills", "traits", "none"),
        ("name,F,B,Parry\nA,3,3,45\nB,3,3,5%\n", "Parry", "parry", 0),
        ("weapon,reach,Damage\nA,1,heavy\nB,1,see text\n", "Damage", "damage", "1"),
        ("weapon,reach,Dice\nA,1,1d8\nB,1,2d6\n", "Dice", "dice", 0),
        ("weapon,reach,AP\nA,1,4\nB,1,3\n", "AP", "pierce", 0),
        ("weapon,reach,Hand\nA,1,left\nB,1,right\n", "Hand", "hands", 1),
    ],
)
def test_a_column_in_which_no_cell_fits_is_the_designers_own(content, heading, field, default):
    got = read(write("table.csv", content), settings=SHIELD)
    assert list(got.table[field]) == [default, default]
    assert has_key_words(got.notes, "left out", repr(heading), "line 2")
    assert "read the column" not in got.notes


@pytest.mark.parametrize(
    ("heading", "good", "bad"),
    [
        ("Armour", "2", "Mesh"),
        ("Armour", "2", "6"),
        ("Parry", "1", "45"),
        ("Traits", "Shield", "Dodge"),
        ("Damage", "2", "see text"),
        ("AP", "-1", "3"),
        ("Hands", "2", "1.5"),
        ("Cost", "90", "ask"),
        # No cell fits, but one nearly does.
        ("Traits", "", "Sheild"),
        ("Traits", "", "Shield + Dodge"),
        ("Armour", "", "Mesh (5+)"),
        ("Save", "", "5++"),
        ("Damage", "", "D3 (D6)"),
        ("Cost", "", "90 silver"),
        ("Cost", "", "1.250"),
        ("Cost", "", "#ERROR"),
    ],
)
def test_in_any_other_column_a_cell_that_does_not_fit_is_refused(heading, good, bad):
    error = refused(write("arms.csv", f"weapon,reach,{heading}\nA,1,{good}\nB,1,{bad}\n"), settings=SHIELD)
    assert (error.file, error.line, error.column) == ("arms.csv", 3, 3) and error.advice


@noted
def test_under_save_a_bare_number_is_the_roll():
    # Equal but for their saves, of 3+ and 5+: a blow gets through 2 times in 6 on Maud, and 4 times in 6 on Juve.
    odds = analyzer.duel("Maud", "Juve", roster=DATA / "rosters" / "bare-save.csv", exact=True)
    assert odds.a_victory == pytest.approx(2 / 3)


@pytest.mark.parametrize("heading", ["Save", "Sv", "Armour save"])
@pytest.mark.parametrize("table", ["name,F,{}\nAda,3,{}\n", "trait,{}\nMail,{}\n"])
def test_the_ways_to_write_a_save(heading, table):
    for cell, protection in {"2": 5, "3+": 4, "4.0": 3, "6": 1, "7": 0, "0": 0, "-": 0, "+1": 1}.items():
        assert read(write("table.csv", table.format(heading, cell))).rows("protection") == [[protection]]
    for doubtful in ("1", "1+", "+3"):
        assert refused(write("table.csv", table.format(heading, doubtful))).line == 2


def test_a_modifier_is_never_taken_for_a_fixed_strength():
    head = "weapon,reach,fixed strength\n"
    table = read(write("arms.csv", f"{head}Maul,2,4\nPipe,2,As user\n")).table
    assert table["fixed_strength"].fillna(-1).tolist() == [4, -1]
    assert faults(write("arms.csv", f"{head}Maul,2,4\nPipe,2,+1\n")) == [Fault(3, 3)]
    assert faults(write("arms.csv", f"{head}Maul,2,Sx2\n")) == [Fault(2, 3)]


def test_two_columns_of_traits_are_both_read():
    content = "name,F,B,Skills,Special rules\nAda,3,3,Berserk,Mail + Berserk\n"
    assert read(write("gang.csv", content), roster=write("t.csv", TRAITS)).rows("traits") == [["berserk+mail"]]


def test_two_columns_of_one_number_must_agree():
    assert read(write("gang.csv", "name,F,Armour,Save\nA,3,2,5+\nB,3,,4+\n")).rows("protection") == [[2], [3]]
    assert faults(write("gang.csv", "name,F,Armour,Save\nA,3,2,4+\n")) == [Fault(2, 4)]


def test_a_fighter_with_only_kit_beside_his_name_is_read():
    assert read(write("gang.csv", "name,F,B,Parry\nAda,,,1\n")).rows("name", "fightin", "parry") == [["Ada", 3, 1]]


def test_a_misspelt_extra_heading_is_refused_if_its_cells_fit():
    assert faults(write("arms.csv", "weapon,reach,Damge\nCosh,1,2\n")) == [Fault(1, 3, "damage")]
    assert has_key_words(read(write("arms.csv", "weapon,reach,Damge\nCosh,1,blunt\n")).notes, "unknown", "'Damge'")


def test_traits_in_a_game_that_defines_none():
    assert "no traits" in read(write("gang.csv", "name,F,B,Skills\nAda,3,3,Dodge\n")).notes


def test_a_weapon_with_no_reach_to_speak_of_is_noted():
    assert has_key_words(read(write("arms.csv", "weapon,reach\nMusket,N/A\n")).notes, "'N/A'", "Reach", " 0", "line 2")


def test_stock_weapons_need_no_reach():
    assert read(write("arms.csv", "Weapon,Damage\nAxe,2\n")).rows("reach", "damage") == [[2, "2"]]
    assert read(write("arms.csv", "Weapon,Reach,Mod,Damage\nAxe,,,2\nRanged\n")).rows("reach", "damage") == [[2, "2"]]


@pytest.fixture
def two_handed_maul():
    write("arms.csv", "Weapon,Reach,Hands,Damage\nMaul,2,2,2\n")
    write("gang.csv", "Name,F,B,Weapons\nBrute,3,5,maul+knife\n")


@noted
def test_a_third_hand_is_refused_at_its_row_however_the_files_come(two_handed_maul):
    for files in (
        {"config": write("balance.toml", 'roster = ["arms.csv", "gang.csv"]')},
        {"roster": ["gang.csv", "arms.csv"]},
        {"config": analyzer.load(roster="arms.csv"), "roster": "gang.csv"},
    ):
        with pytest.raises(analyzer.InputError) as caught:
            analyzer.duel("Brute", "F3", **files)
        assert (caught.value.file, caught.value.line) == ("gang.csv", 2)
    assert analyzer.load(roster=["gang.csv", "arms.csv"], settings={"weapons.maul.hands": 1}).named("duel", "Brute")


@noted
def test_a_weapon_keeps_its_hands_whoever_in_the_config_holds_it(two_handed_maul):
    config = analyzer.load(write("balance.toml", 'roster = "arms.csv"\n[fighters.Brute]\nweapons = "maul+knife"'))
    assert config.settings["weapons.maul.hands"] == 2
    with pytest.raises(analyzer.InputError, match=r"'Brute'.* take 3 hands"):
        analyzer.duel("Brute", "F3", config=config)


def test_a_config_wins_over_an_extra_column_of_its_own_roster():
    write("arms.csv", "Weapon,Reach,Cost\nMaul,2,5\nCosh,1,7\n")
    config = write("balance.toml", 'roster = "arms.csv"\n[weapons.maul]\npoints = 40\n')
    with pytest.warns(analyzer.OddsWarning) as notes:
        settings = analyzer.load(config).settings
    assert (settings["weapons.maul.points"], settings["weapons.cosh.points"]) == (40, 7)
    assert any(has_key_words(str(note.message), "weapons.maul.points", " 5 ", " 40 ") for note in notes)


@pytest.mark.parametrize(
    "aside",
    [
        "Skill,When,Cost\nDodge,When he is charged,5",
        "Skill,When,Save\nDodge,When he is charged,see text",
        "Skill,Cost\nSword,5",
        "Weapon,Range,Damage\nMusket,24,2",
        "Name,Strength,Range,Cost\nMusket,4,24,15",
        "Name,Skills\nAda,Dodge",
    ],
)
def test_a_sheet_of_the_designers_notes_does_not_stop_the_gang(aside):
    got = read(workbook(Gang="Name,F,B\nAda,4,3", Notes=aside))
    assert (list(got.table.tables), got.rows("name", "fightin")) == (["fighters"], [["Ada", 4]])
    assert "'Notes'" in got.notes
    assert "left out" in got.notes


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ("Trait,Dice\nBerserk,2\nFrenzy,lots", Fault(3, 2)),
        ("Trait,When,Dice\nBerserk,wonded,2", Fault(2, 2, "wounded")),
        ("Trait,When,Dice\nDodge,foe_has musket,1", Fault(2)),
        ("Trait,When,Parrry\nGuard,,1", Fault(1, 3, "parry")),
        pytest.param("Weapon,Damage\nAxe,2\nMusket,2", Fault(3), id="a new weapon with no Reach"),
    ],
)
def test_one_fault_never_drops_a_table_that_changes_the_odds(table, fault):
    assert faults(workbook(Gang="Name,F,B\nAda,4,3", More=table)) == [fault]


def test_weapons_with_only_extra_columns_below_the_gang_are_no_fighters():
    tables = read(write("all.csv", "Name,F,Weapons\nAda,4,axe\nWeapon,Damage,Hands\nAxe,2,2\n")).table.tables
    assert (list(tables["fighters"]["name"]), list(tables["weapons"]["hands"])) == (["Ada"], [2])


def test_traits_below_or_above_the_gang():
    gang, traits = "Name,F,B,Skills\nAda,4,3,Guard\n", "Trait,Parry\nGuard,1\n"
    for content in (gang + traits, traits + gang):
        got = read(write("all.csv", content))
        assert (list(got.table.tables), got.rows("traits")) == (["fighters", "traits"], [["guard"]])


def test_people_see_only_the_kit_that_is_used(cli):
    gang = write("gang.csv", "name,F,B,weapons,parry\nAda,3,3,axe,1\n")
    shown = cli("roster", gang).out
    assert "parry" in shown
    assert "toughness" not in shown
    columns = list(cli("roster", gang, "--format", "csv").frame.columns)
    assert {"points", "weapons", "traits", "toughness", "gang", "count"} <= set(columns)
    assert list(cli("roster", write("plain.csv", "name,F\nAda,3\n"), "--format", "csv").frame.columns) == columns


@pytest.mark.parametrize("content", [TRAITS, "weapon,reach,fixed strength,damage\nPistol,1,4,1d3\nCosh,1,,\n"])
def test_what_was_read_can_be_read_again(content):
    first = read(write("table.csv", content)).table
    analyzer.save(first, "saved.csv")
    pd.testing.assert_frame_equal(read("saved.csv").table.to_frame(), first.to_frame())


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("refuse-one-misspelt-trait.csv", Fault(7, 4, "berserk")),
        ("refuse-one-odd-cost.csv", Fault(3, 4)),
        ("refuse-three-hands.csv", Fault(6)),
    ],
)
def test_one_bad_cell_or_row_of_a_sample_is_refused_at_its_place(name, fault):
    assert faults(DATA / "rosters" / name) == [fault]


def test_the_samples_extra_columns():
    assert has_key_words(read(DATA / "rosters" / "weapons-with-rounds.csv").notes, "'AP'", "line 3", "positive")
    assert has_key_words(read(DATA / "rosters" / "fight-among-others.csv").notes, "'Armour'", "line 2", "save")
