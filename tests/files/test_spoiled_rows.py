"""A fault in a roster spoils only what its row gives."""

import pytest
from support.helpers import DATA, write

import analyzer
from analyzer import InputError

pytestmark = pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
FAULTS = DATA / "faults"
BEASTS = {"config": FAULTS / "beasts.toml", "roster": FAULTS / "one-bad-row.csv"}
PEOPLE = "Name,F,Weapons,Traits\nMaud,5,axe,\nBrute,3,knife,\n"


def place_of_refusal(question, *arguments, **options):
    with pytest.raises(InputError) as caught:
        question(*arguments, **options)
    return caught.value.file.rpartition("/")[2], caught.value.line, caught.value.column


def victory(a, b, **options):
    return analyzer.duel(a, b, exact=True, **options).a_victory


def test_sound_fighters_fight_as_if_the_faulty_row_were_not_there():
    spelt_out = victory("armour=12 wounds=9", "armour=11 wounds=20", config=BEASTS["config"])
    assert victory("Marsh Hag", "Cave Bear", **BEASTS) == spelt_out


@pytest.mark.parametrize(
    ("question", "arguments"),
    [
        (analyzer.duel, ["Wisp", "Cave Bear"]),
        (analyzer.duel, ["Cave Bear", "wisp wounds=3"]),
        (analyzer.gang, ["Cave Bear", "Marsh Hag, 2x Wisp"]),
        (analyzer.league, []),
        (analyzer.report, []),
        (analyzer.lab, []),
    ],
)
def test_a_question_that_needs_him_or_everybody_is_refused_at_his_cell(question, arguments):
    assert place_of_refusal(question, *arguments, **BEASTS) == ("one-bad-row.csv", 4, 3)


def test_opening_the_roster_says_who_is_spoiled():
    with pytest.warns(analyzer.errors.OddsWarning, match="'Wisp'"):
        analyzer.load(**BEASTS)


def test_a_stored_config_with_a_vague_count_answers_all_but_questions_on_that_gang():
    rows = (FAULTS / "vague-count.csv").read_text() + "Champ,4,axe,Saints,2\n"
    write("gangs.csv", rows)
    config = analyzer.load(write("balance.toml", 'roster = "gangs.csv"'))
    assert victory("Maud", "Brute", config=config) == victory("F5 axe", "F3 sword")
    assert set(analyzer.league(config=config)["name"]) == {"Maud", "Champ", "Brute"}
    assert analyzer.hits(3, config=config).equals(analyzer.hits(3))
    assert analyzer.gang("Saints", "2x F4 axe", exact=True, config=config).a_victory == pytest.approx(0.5)
    assert place_of_refusal(analyzer.gang, "Rats", "Saints", config=config) == ("gangs.csv", 3, 5)
    assert place_of_refusal(analyzer.league, game="gang", config=config) == ("gangs.csv", 3, 5)


@pytest.mark.parametrize(
    ("row", "column"), [(",3,Rats", 1), ("Juve,lots,Rats", 2), ("Juve,3,#ERROR", 3), ("Juve,3,4,Rats", 4)]
)
def test_a_gang_never_fights_without_a_member_whose_row_is_faulty(row, column):
    roster = write("gangs.csv", f"Name,F,Gang\nMaud,5,Rats\nBrute,3,Rats\n{row}\n")
    assert place_of_refusal(analyzer.gang, "Rats", "F3", roster=roster) == ("gangs.csv", 4, column)
    assert victory("Maud", "F5", roster=roster) == pytest.approx(0.5)


def test_a_spoiled_name_is_not_read_as_a_fighters_text():
    roster = write("gang.csv", PEOPLE + "Sword,lots,sword,\n")
    assert place_of_refusal(analyzer.duel, "sword", "Maud", roster=roster) == ("gang.csv", 4, 2)


def test_a_spoiled_row_does_not_fall_back_on_the_configs_fighter_but_a_sound_one_replaces_it():
    faulty, sound = write("faulty.csv", "Name,F,B\nMaud,lots,3\n"), write("sound.csv", "Name,F,B\nMaud,3,3\n")
    config = write("balance.toml", "[fighters.Maud]\nfightin = 5")
    assert place_of_refusal(analyzer.duel, "Maud", "F3", config=config, roster=faulty) == ("faulty.csv", 2, 2)
    assert victory("Maud", "F3", config=write("balance.toml", 'roster = "faulty.csv"'), roster=sound) == 0.5


def test_two_rows_of_one_name_spoil_it():
    roster = write("gang.csv", PEOPLE + "maud,2,axe,\n")
    assert place_of_refusal(analyzer.duel, "Maud", "Brute", roster=roster) == ("gang.csv", 4, None)
    assert victory("Brute", "F3 knife", roster=roster) == pytest.approx(0.5)


def test_a_misspelt_heading_spoils_its_table_and_no_other():
    rosters = [write("gang.csv", PEOPLE), write("more.csv", "Name,Fihgtin,Body\nRunt,1,2\n")]
    assert place_of_refusal(analyzer.duel, "Runt", "Maud", roster=rosters) == ("more.csv", 1, 2)
    assert victory("Maud", "Brute", roster=rosters) == victory("F5 axe", "F3 knife")


@pytest.mark.parametrize("weapon", ["sword", "maul"])
def test_a_faulty_weapon_is_not_taken_for_the_stock_one_and_stops_only_those_who_carry_it(weapon):
    arms = write("arms.csv", f"Weapon,Reach\n{weapon},long\nPike,5\n")
    rosters = [arms, write("gang.csv", PEOPLE)]
    assert victory("F3 pike", "Maud", roster=rosters) == victory("F3 R5", "F5 axe")
    assert len(analyzer.league(roster=rosters)) == 2
    armed = [arms, write("armed.csv", f"{PEOPLE}Champ,4,{weapon},\n")]
    for question, arguments, options in [
        (analyzer.duel, [f"F3 {weapon}", "Maud"], {"roster": rosters}),
        (analyzer.gang, [f"Maud, 2x F3 {weapon}", "Maud"], {"roster": rosters}),
        (analyzer.grid, ["F3", "F3", {"a.weapons": f"axe,{weapon}"}], {"roster": rosters}),
        (analyzer.duel, ["Champ", "Maud"], {"roster": armed}),
        (analyzer.league, [], {"roster": armed}),
        (analyzer.league, [], {"roster": arms}),
        (analyzer.armoury, [], {"roster": arms}),
        (analyzer.cost, [], {"roster": arms}),
        (analyzer.rules, [], {"roster": arms}),
        (analyzer.diff, [write("old.toml", "format = 1"), write("new.toml", 'roster = "arms.csv"')], {}),
    ]:
        assert place_of_refusal(question, *arguments, **options) == ("arms.csv", 2, 2), question


def test_a_faulty_trait_spoils_the_weapons_that_have_it():
    write("traits.csv", "Trait,When,Dice\nKeen edge,sometimes,1\nBerserk,wounded,2\n")
    config = analyzer.load(write("balance.toml", 'roster = "traits.csv"\n[weapons.axe]\ntraits = "keen edge"'))
    assert place_of_refusal(analyzer.duel, "F3 axe", "F3", config=config) == ("traits.csv", 2, 2)
    assert victory("F3 berserk", "F3", config=config) == pytest.approx(0.5)  # With one wound he is never wounded.


def test_a_row_that_the_designers_rules_refuse_spoils_only_itself():
    options = {"config": BEASTS["config"], "roster": write("arms.csv", "Weapon,Hit points\nCharm,+1d6\nRing,+1\n")}
    assert place_of_refusal(analyzer.duel, "charm", "ring", **options) == ("arms.csv", 2, None)
    assert victory("ring", "wounds=9", **options) == pytest.approx(victory("wounds=9", "wounds=9", **options))


def test_claims_are_checked_unless_one_needs_the_faulty_row():
    write("gang.csv", PEOPLE + "Runt,lots,,\n")
    claim = 'roster = "gang.csv"\n[[claims]]\na = "Maud"\nb = "{}"\nbetween = [0.5, 1]'
    assert analyzer.check(config=write("balance.toml", claim.format("Brute"))).holds.all()
    assert place_of_refusal(analyzer.check, config=write("balance.toml", claim.format("Runt"))) == ("gang.csv", 4, 2)


def test_a_claim_on_the_armoury_needs_every_weapon():
    write("arms.csv", "Weapon,Reach\nMaul,long\n")
    config = write("balance.toml", 'roster = "arms.csv"\n[[claims]]\narmoury = "forced"\nbetween = [0.4, 0.6]')
    assert place_of_refusal(analyzer.check, config=config) == ("arms.csv", 2, 2)


def test_after_too_many_faulty_rows_the_rest_are_spoiled_unread(monkeypatch):
    monkeypatch.setattr("analyzer.files.rows.MOST_FAULTY_ROWS", 2)
    roster = write("gang.csv", "Name,F,Gang\nMaud,5,Rats\nAda,x,-\nBo,x,-\nCy,3,Rats\n")
    assert victory("Maud", "F5", roster=roster) == pytest.approx(0.5)
    assert place_of_refusal(analyzer.duel, "Cy", "Maud", roster=roster) == ("gang.csv", 5, None)
    assert place_of_refusal(analyzer.gang, "Rats", "Maud", roster=roster) == ("gang.csv", 5, None)
