"""Gangs from a roster's Gang and Count columns."""

import tomllib

import pytest
from support.helpers import DATA, has_key_words, write
from support.roster_reading import Fault, faults, read

import analyzer
from analyzer.settings.writing import config_text

pytestmark = pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
HEAD = "Name,Gang,Count,Fightin,Weapons\n"
ROWS = '"Maud, the Mad",Rats,,5,sword\nJuve,Rats,2,2,knife\nJuve,Saints,3,2,knife\n'


def gangs(rows, head=HEAD):
    found = read(write("gangs.csv", head + rows))
    table = found.table.tables.get("gangs")
    return {} if table is None else dict(zip(table["name"], table["members"], strict=True)), found.notes


def test_rows_make_gangs_and_rows_that_agree_are_one_fighter():
    assert gangs(ROWS)[0] == {"Rats": "Maud, the Mad, 2x Juve", "Saints": "3x Juve"}
    named = analyzer.gang("Rats", "Saints", exact=True, roster="gangs.csv")
    assert named.a_victory == analyzer.gang("F5 sword, 2x F2 knife", "3x F2 knife", exact=True).a_victory
    assert list(analyzer.league(roster="gangs.csv")["name"]) == ["Maud, the Mad", "Juve"]


def test_namesakes_who_differ_take_their_gangs_names():
    found, notes = gangs("Juve,Rats,2,2,knife\nJuve,Saints,3,2,axe\n")
    assert found == {"Rats": "2x Juve (Rats)", "Saints": "3x Juve (Saints)"} and "Juve (Rats)" in notes
    assert faults(write("twice.csv", HEAD + "Juve,Rats,2,2,knife\nJuve,Rats,3,2,axe\n")) == [Fault(3)]


@pytest.mark.parametrize("count", ["-1", "a few", "1d6"])
def test_a_gang_is_never_read_at_the_wrong_size(count):
    assert faults(write("gangs.csv", f"{HEAD}Juve,Rats,{count},2,knife\n")) == [Fault(2, 3)]


def test_a_count_with_no_gang_is_noted():
    assert has_key_words(gangs("Juve,3,2\n", "Name,Count,Fightin\n")[1], "Count", "Gang")


def sample(name):
    return gangs((DATA / "rosters" / name).read_text(), head="")


def test_a_gang_that_is_named_once_has_the_rows_below():
    found, notes = sample("gang-named-once.csv")
    assert found == {"Rats": "Maud, 3x Juve", "Saints": "Champ, 4x Ganger"} and "one row" in notes
    assert list(read("gangs.csv").table.tables["gangs"]["fighters"]) == [4, 5]


def test_a_gang_that_is_named_on_a_row_of_its_own():
    rows = "Rats,,,\n,Maud,1,5\n,Juve,x3,2\nTotal,,4,\nSaints,,,\n,Juve,2x,2\n-,Hired gun,,4\nTotal,,2,\n"
    found, notes = gangs(rows, "Gang,Name,Count,F\n")
    assert found == {"Rats": "Maud, 3x Juve", "Saints": "2x Juve"} and has_key_words(notes, "no gang", "Hired gun")


def test_where_gangs_are_named_on_every_row_an_empty_cell_is_no_gang():
    found, notes = gangs("Boss,Rats,1,4,axe\nRunt,Rats,1,1,axe\nJuve,,3,2,knife\n")
    assert found == {"Rats": "Boss, Runt"} and has_key_words(notes, "no gang", "'Juve'")


@pytest.mark.parametrize("slip", ["Rats.", "RATS", "\uff32ats"])
def test_a_slip_in_a_gangs_name_does_not_split_it(slip):
    assert gangs(f"Boss,{slip},1,4,axe\nRunt,Rats,1,1,axe\nJuve,Rats,3,2,knife\n")[0] == {"Rats": "Boss, Runt, 3x Juve"}


def test_a_count_of_0_fields_none_of_him():
    assert sample("count-of-none.csv")[0] == {"Rats": "Maud", "Saints": "Champ"}
    found, notes = gangs("Boss,Rats,1,4,axe\nJuve,Saints,0,2,knife\n")
    assert found == {"Rats": "Boss"} and has_key_words(notes, "left out", "'Saints'")


def test_the_config_gives_a_rosters_gang_its_nerve_and_can_be_written_out():
    write("gangs.csv", HEAD + ROWS)
    config = analyzer.load(
        write("balance.toml", 'roster = "gangs.csv"\n[gang]\nrout_at = 30\n[gangs.Rats]\nnerve = 3\n')
    )
    spelt_out = analyzer.gang("F5 sword, 2x F2 knife nerve=3", "3x F2 knife", exact=True, settings={"gang.rout_at": 30})
    assert tomllib.loads(config_text(config))["gangs"]["Rats"]["nerve"] == 3
    for source in (config, write("whole.toml", config_text(config))):
        assert analyzer.gang("Rats", "Saints", exact=True, config=source).b_rout == spelt_out.b_rout > 0
