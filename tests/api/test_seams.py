"""Where kit, gangs, prices and rosters meet. Each expected value is the same fight, spelt out another way."""

import warnings

import pytest
from support.helpers import write

import analyzer
from analyzer.errors import InputError, OddsWarning

GAME = """
[gang]
rout_at = 30
[traits]
shield = { hands = 1, parry = 1 }
mail = { protection = 2 }
[gangs]
Mob = { members = "2x F2 knife", nerve = 11, points = 100 }
Pair = { members = "F2 knife", count = 2, points = 30 }
"""


def fight(gang, **settings):
    odds = analyzer.gang(gang, "F4 axe", exact=True, config=write("game.toml", GAME), settings=settings)
    return odds.to_frame().iloc[0]


@pytest.mark.parametrize(
    ("text", "settings", "spelt_out", "points"),
    [
        ("1x Mob", {}, "2x F2 knife nerve=11", 100),
        ("2x Mob", {}, "4x F2 knife nerve=11", 200),
        ("2x Mob nerve=3", {}, "4x F2 knife nerve=3", 200),
        ("2x Mob", {"a.count": 2}, "8x F2 knife nerve=11", 400),
        ("2x Pair", {}, "4x F2 knife", 120),
    ],
)
def test_copies_of_a_named_gang_keep_its_nerve_and_its_price(text, settings, spelt_out, points):
    row = fight(text, **settings)
    assert row["a_victory"] == fight(spelt_out)["a_victory"]
    assert row["a_points"] == points


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("F3 axe, shield", "'shield' is one more fighter"),
        ("2x F3 axe, shield mail", "'shield mail' is one more fighter"),
        ("sword, shield+mail", r"write '1x shield\+mail'"),
        ("F4 axe, F2 knife count=2", "copies the whole gang"),
    ],
)
def test_text_that_may_mean_fewer_fighters_gets_a_warning(text, warning):
    with pytest.warns(OddsWarning, match=warning):
        fight(text)


@pytest.mark.parametrize(
    "text", ["F3 axe, knife", "F3 axe, 1x shield", "axe, knife mail", "F2 knife count=2", "F4 axe, F2 knife, count=2"]
)
def test_text_that_is_plain_gets_no_warning(text):
    with warnings.catch_warnings(action="error", category=OddsWarning):
        assert 0 < fight(text)["a_victory"] < 1


def test_a_fighters_field_on_a_named_gang_is_explained():
    with pytest.raises(InputError, match="'Mob' is a gang, so its text takes no fields of a fighter"):
        fight("Mob fightin=4")


@pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
def test_a_saved_roster_keeps_a_fighter_in_each_of_his_gangs():
    rows = "Name,Gang,Count,Fightin\nJuve,Rats,2,2\nBoss,Saints,1,4\nJuve,Saints,3,2\n"
    listing = analyzer.roster(write("gangs.csv", rows))
    assert (listing["name"].nunique(), len(listing.tables["gangs"])) == (2, 2)
    analyzer.save(listing, "saved.csv")
    assert list(analyzer.roster("saved.csv").tables["gangs"]["members"]) == ["2x Juve", "Boss, 3x Juve"]


@pytest.mark.parametrize("name", ["wins_draws", "Wins-Draws"])
def test_a_fighter_named_like_an_effect_is_still_that_fighter(name):
    config = write("game.toml", f"[fighters.{name}]\nfightin = 5\n")
    named = analyzer.duel(f"{name} body=5", "F3", exact=True, config=config)
    assert named.a_victory == analyzer.duel("F5 B5", "F3", exact=True).a_victory


def test_a_fault_that_two_games_share_is_told_once():
    with pytest.raises(InputError) as refusal:
        analyzer.load(write("game.toml", "[traits.axe]\ndice = 1\n"))
    assert str(refusal.value).count("may not share a name") == 1


def test_diff_names_the_gang_that_cannot_be_fielded():
    with pytest.raises(InputError, match=r"new\.toml, gangs\.Mob: it has no members"):
        analyzer.diff(write("old.toml", "format = 1\n"), write("new.toml", "[gangs.Mob]\nnerve = 4\n"))


def test_another_games_percentage_is_not_read_as_an_effect():
    gang = write("gang.csv", "Name,Fightin,Body,Weapons,Parry\nRat,3,3,axe,45\nMole,3,3,axe,15\n")
    with pytest.warns(analyzer.OddsWarning, match="left out the column 'Parry': line 2: 45 is too large"):
        assert analyzer.duel("Rat", "Mole", roster=gang, exact=True).a_victory == pytest.approx(0.5)
    mixed = write("mixed.csv", "Name,Fightin,Body,Weapons,Parry\nRat,3,3,axe,45\nMole,3,3,axe,5\n")
    with pytest.warns(analyzer.OddsWarning), pytest.raises(analyzer.InputError, match=r"line 2.*45 is too large"):
        analyzer.duel("Rat", "Mole", roster=mixed, exact=True)
