import pandas as pd
import pytest
from support.asking import diff_of
from support.claimed import CLAIMS
from support.helpers import DATA, write

import analyzer
from analyzer import brawl, diff, duel
from analyzer.questions.diff import Transfer

OLD = """
[weapons.whip]
reach = 4

[weapons.pike]
reach = 5

[fighters.Rat]
fightin = 2
weapons = "knife"
points = 20

[fighters.Maud]
weapons = "axe"

[fighters.Slip]
fightin = 6

[[claims]]
name = "Reach tells"
a = "sword"
b = "knife"
between = [0.7, 1]

[[claims]]
name = "Gone"
a = "F4"
b = "F3"
between = [0.5, 1]
"""
NEW = """
max_rounds = 9
a.body = 4

[duel]
hit_on = 5  # The default, so no edit.
wound = "chart"

[weapons.whip]
reach = 4
modifier = -1

[weapons.spear]
reach = 4

[fighters.rat]
weapons = "knife"
points = 25

[fighters.Maud]
weapons = "axe"
body = 3

[fighters.Lanky]
weapons = "sword"

[[claims]]
name = "Reach tells"
a = "sword"
b = "knife"
between = [0.8, 1.0]
for_all = { fightin = "2..3" }
"""


def compared(old, new, **options):
    return diff(write("old.toml", old), write("new.toml", new), **options)


def test_every_edit_is_listed_once_from_old_to_new():
    answer = compared(OLD, NEW, game="duel")
    assert set(answer.tables["edits"].itertuples(index=False, name=None)) == {
        ("max_rounds", "changed", "none", "9"),
        ("a.body", "changed", "3", "4"),
        ("duel.wound", "changed", "opposed", "chart"),
        ("weapons.whip.modifier", "changed", "0", "-1"),
        ("weapons.spear", "added", "", "reach=4"),
        ("weapons.pike", "removed", "reach=5", ""),
        ("fighters.rat.fightin", "changed", "2", "3"),
        ("fighters.rat.points", "changed", "20", "25"),
        ("fighters.Lanky", "added", "", "weapons=sword"),
        ("fighters.Slip", "removed", "fightin=6", ""),
        ("claims.Reach tells.between", "changed", "[0.7, 1]", "[0.8, 1]"),
        ("claims.Reach tells.for_all", "changed", "{}", "{fightin=2..3}"),
        ("claims.Gone", "removed", "a=F4, b=F3, between=[0.5, 1]", ""),
    }


def test_a_setting_that_two_games_share_is_one_edit():
    answer = compared("hp = 4", "hp = 4\nmax_rounds = 2")
    assert list(answer.tables["edits"]["path"]) == ["max_rounds"]


@pytest.mark.parametrize("start", ["fair", "surprise"])
def test_a_weapon_that_nobody_carries_is_tried_by_a_stand_in(start):
    settings = {"start": start}
    answer = compared(OLD, OLD.replace("reach = 4", "reach = 1") + "[weapons.spear]\nreach = 3", settings=settings)

    def score(stand_in):
        foes = ("F2 knife", "axe", "F6")
        as_a = [duel(stand_in, foe, exact=True, settings=settings).a_victory for foe in foes]
        as_b = [duel(foe, stand_in, exact=True, settings=settings).b_victory for foe in foes]
        return sum(as_a + as_b) / 6

    table = answer.tables["uncarried"].set_index("gear")
    assert answer.empty
    assert list(table.loc["weapons.whip", ["old", "new"]]) == pytest.approx([score("R4"), score("R1")])
    assert pd.isna(table["old"]["weapons.spear"]) and table["new"]["weapons.spear"] == pytest.approx(score("R3"))


def test_an_action_that_nobody_takes():
    boxers = 'hp = 5\n[brawlers.One]\nplan = "punch"\n[brawlers.Two]\nplan = "punch"\n'
    answer = compared(boxers, boxers + '[actions.kick]\nap = 2\n[actions.bite]\nap = 1\ndamage = "1d6"\n')
    table = answer.tables["uncarried"].set_index("gear")
    assert table["stand_in"]["actions.kick"] == "kicker" and table["change"]["actions.kick"] > 0
    assert pd.isna(table["new"]["actions.bite"])


ROWS = "name,F,weapons,traits,gang\nAda,4,axe,,Rats\nBo,3,sword,,Cats\n"
ADDED = "[weapons.axe]\nreach = 3\n[weapons.pike]\nreach = 4\n[traits.mail]\nprotection = 2\n"


@pytest.mark.parametrize("row", ["Cy,3,pike,,Bats", "Cy,3,axe,mail,Bats"])
@pytest.mark.parametrize("in_config", [True, False])
@pytest.mark.filterwarnings("ignore:gang.csv")
def test_one_who_carries_gear_that_the_old_config_lacks_is_new(cli, row, in_config):
    write("gang.csv", f"{ROWS}{row}\n")
    top, options = ('roster = "gang.csv"\n', []) if in_config else ("format = 1\n", ["--roster", "gang.csv"])
    ran = cli(
        "diff",
        write("old.toml", top),
        write("new.toml", top + ADDED),
        *options,
        "--table",
        "fighters",
        "--format",
        "csv",
    )
    assert ran.status == 0 and ran.frame[["name", "status"]].to_numpy().tolist() == [["Cy", "added"], ["Bats", "added"]]
    answer = diff("old.toml", "new.toml", game="duel", roster=None if in_config else "gang.csv")
    assert answer[["a", "b"]].to_numpy().tolist() == [["Ada", "Bo"]]
    assert answer["old"][0] == pytest.approx(analyzer.duel("F4 axe", "F3 sword", exact=True).a_victory)


@pytest.mark.filterwarnings("ignore:gang.csv")
def test_an_old_claim_on_a_fighter_who_now_has_new_gear_has_no_old_value():
    write("gang.csv", f"{ROWS}Cy,3,pike,,\n")
    claim = '[[claims]]\na = "Cy"\nb = "Bo"\nbetween = [0, 1]\n'
    old, new = (
        write(name, f'roster = "gang.csv"\n{gear}{claim}') for name, gear in (("a.toml", ""), ("b.toml", ADDED))
    )
    with pytest.warns(analyzer.OddsWarning, match="no old value"):
        assert diff(old, new).tables["claims"]["old_value"].isna().all()


def test_a_weapon_that_no_config_has_is_still_refused(cli):
    write("gang.csv", "name,F,weapons\nAda,4,pyke\n")
    ran = cli("diff", write("old.toml", "format = 1"), write("new.toml", ADDED), "--roster", "gang.csv")
    assert ran.status == 2 and "did you mean 'pike'" in ran.err


def test_a_files_diff_with_itself_is_empty():
    answer = diff(DATA / "format-1/balance.toml", DATA / "format-1/balance.toml")
    assert answer.empty and all(table.empty for table in answer.tables.values())


@pytest.mark.slow
def test_diff():
    old = write("old.toml", CLAIMS)
    new = write("new.toml", CLAIMS + "[weapons.sword]\nreach = 1\n[weapons.spear]\nreach = 4\n[actions.kick]\nap = 3\n")
    answer = diff(old, new)
    row = answer.set_index(["a", "b"]).loc["F2 sword", "F4 knife"]
    assert (row["old"], row["new"]) == pytest.approx(
        [duel(f"F2 {arm}", "F4 knife", exact=True).a_victory for arm in ("sword", "knife")]
    )
    assert row["flips"] and answer["change"].abs().round(9).is_monotonic_decreasing
    assert ("F2 knife", "F2 axe") not in answer.set_index(["a", "b"]).index
    kicker = answer.set_index(["a", "b"])["new"]["boxer", "kicker"]
    assert kicker == pytest.approx(brawl("plan=boxer", "plan=kick", exact=True, config=new).a_victory)
    assert set(answer.tables["fighters"]["name"]) == {"F2 spear", "F4 spear", "F6 spear"}
    assert list(answer.tables["claims"].query("flips")["name"]) == ["Reach tells"]
    assert Transfer("duel", "F2 spear", "removed") in diff_of(new, old).transfers


def test_leagues_with_no_two_fighters_in_common_compare_nothing():
    found = diff_of(
        write("old.toml", "[fighters.Ada]\n[fighters.Bo]"), write("new.toml", "[fighters.Ada]\n[fighters.Cy]")
    )
    assert found.matchups_compared == {"duel": 0} and not found.moves


def test_a_favourite_who_becomes_even_leaves_no_new_one():
    fighters = "[fighters.Ada]\nfightin = {}\n[fighters.Bo]\n"
    (moves,) = diff_of(write("old.toml", fighters.format(4)), write("new.toml", fighters.format(3))).moves
    assert (moves.flips.tolist(), moves.favourite.tolist()) == ([True], [0])
