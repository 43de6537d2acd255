"""What is said when a roster is read in a way that its writer may not expect."""

import pytest
from support.helpers import DATA, write
from support.roster_reading import read

GANGS = "Name,Gang,Count,Fightin\n"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("name,F,B,Armour\nA,3,3,5+\n", "the odds rest on the column 'Armour' as protection"),
        ("name,F,B,Armour\nA,3,3,Mesh\n", "left out the column 'Armour': line 2"),
        ("name,F,B,Skills\nAda,3,3,Dodge\n", "defines no traits"),
        ("name,F,B,Notes\nAda,3,3,tall\n", "gang.csv: left out the unknown column 'Notes'"),
        ('name,F,notes\nAda,3,"tall\nBo,2,6"\n', "holds whole rows"),
        ("weapon,reach\nMusket,N/A\n", "took 'N/A' for a Reach of 0 on line 2"),
        ("Name,STR,AGI,Unarmed,Kit\nThug,5,5,50,Club\n", "'Club' is listed, but this game defines no kit"),
        ("Name,Count,Fightin\nJuve,3,2\n", "no Gang column"),
        (GANGS + "Juve,Rats,2,2\nJuve,Saints,3,3\n", "so they are called"),
        (GANGS + "Boss,Rats,1,4\nRunt,Rats,1,1\nJuve,,3,2\n", "in no gang, as the cell names none: 'Juve'"),
        (GANGS + "Boss,Rats,1,4\nJuve,Saints,0,2\n", "left out the gang 'Saints'"),
        ("name,fightin\nJürgen,2\n".encode() + "Renée,3\n".encode("cp1252"), "If 'JÃ¼rgen' is wrong"),
    ],
)
def test_a_note_says_what_was_done(content, said):
    assert said in read(write("gang.csv", content)).notes


@pytest.mark.parametrize(
    ("sample", "said"),
    [
        ("no-stat-columns.csv", "no column gives Fightin' or Body"),
        ("names-under-type.csv", "the names were taken from column 2 (Type)"),
        ("numbered-columns.csv", "left out the unknown columns 'weapon_1_attacks' and 'weapon_1_max_range'"),
        ("gang-named-once.csv", "named on one row only"),
    ],
)
def test_so_does_that_of_a_sample(sample, said):
    assert said in read(DATA / "rosters" / sample).notes


@pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
def test_the_verdict_counts_what_was_read():
    rows = "Juve,Rats,2,2\nBoss,Saints,1,4\nJuve,Saints,3,2\n"
    assert read(write("gangs.csv", GANGS + rows)).table.verdict == "Read 2 fighters and 2 gangs."
