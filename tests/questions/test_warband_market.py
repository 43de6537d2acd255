"""What can be bought for a warband, and what is refused before any fight."""

import pytest
from support.helpers import DATA, write
from support.warbands import ONE_BLOW, asked_of, game

import analyzer
from analyzer.model.warbands import limit_of

KIT = """
[armoury]
most_traits = 2
[weapons.club]
points = 2
[traits]
mail = { wounds = 1, points = 5, group = "armour" }
plate = { wounds = 2, points = 9, group = "Armour" }
rage = { skill = 1, points = 3 }
"""


def prices(asked):
    return dict(zip((one.fighter.name for one in asked.recruits.each), asked.legal.prices, strict=True))


def test_an_unarmed_fighter_buys_kit_but_no_second_trait_of_a_group():
    people = """[fighters]
Man = { points = 10, traits = "mail" }
Dog = { points = 7, weapons = "none" }
Boss = { points = 30, weapons = "club" }
Ghost = { skill = 6 }
"""
    asked = asked_of(game(KIT + people))
    assert prices(asked) == {"Man weapons=club": 12, "Man weapons=club traits=mail+rage": 15, "Dog": 7, "Boss": 30}
    assert asked.recruits.unpriced == ["Ghost"]


def test_builds_keep_to_groups_and_may_have_negative_prices():
    found = prices(asked_of(game(KIT + "[prices]\nbase = 40\nskill = -5"), {"armoury.skill": "2..3"}))
    assert len(found) == 2 * 6 and found["skill=3 club plate+rage"] == 40 - 15 + 2 + 9 + 3


def test_points_are_those_of_the_dearest_gang_or_of_five_middling_fighters():
    people = "[fighters]\nRat.points = 10\nMan.points = 20\nHero.points = 90\n"
    assert asked_of(game(people)).points == 100
    assert asked_of(game(people + '[gangs]\nA.members = "3x Rat"\nB.members = "Hero, 2x Man"')).points == 130


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[warband]\npoints = 5\n[fighters.Man]\npoints = 10", "5 points buy no warband.* 1x Man, costs 10"),
        (
            '[warband]\nsize = "4..6"\n[fighters.Man]\npoints = 10\nlimit = 3',
            "no warband of 4 to 6 .* at most 3 of Man",
        ),
        ('[warband]\nsize = "1..2"\n[fighters.Man]\npoints = 10\nlimit = "3..4"', "3 to 4 of Man"),
        ('[fighters]\nMan.points = 10\nBoss.limit = "1..1"', "exactly 1 of Boss, but he has no price"),
        ("[fighters.Man]\npoints = 0", "'Man' costs 0"),
        (KIT + "[prices]\nbase = -2", "'club' costs 0"),
        ("", "no fighter has a price"),
        ('[fighters.Man]\nlimit = "3..1"', "1..3"),
    ],
)
def test_what_no_warband_can_meet_is_refused_with_its_cause(text, cause):
    with pytest.raises(analyzer.InputError, match=cause):
        asked_of(game(text))


def test_a_stat_called_limit_or_group_keeps_its_name():
    rules = ONE_BLOW.replace("skill = 3", "limit = 3\ngroup = 0").replace("me.skill", "me.limit + me.group")
    config = game("[fighters.Man]\npoints = 10\nlimit = 1\n[traits.mob]\ngroup = 1", rules)
    assert not asked_of(config).recruits.quotas
    assert analyzer.duel("Man", "Man", exact=True, config=config, settings={"a.limit": 6}).b_victory == 0


def test_a_roster_gives_limits_under_max():
    write("list.csv", "Name,Fightin,Body,Points,Max\nA,3,3,10,2\nB,3,3,10,0-1\nC,3,3,10,1+\nD,3,3,10,-\nE,3,3,10,1–1\n")
    limits = [limit_of(analyzer.Fighter(**one.fields)) for one in analyzer.load(roster="list.csv").rosters["duel"]]
    assert limits == [(0, 2), (0, 1), (1, 1000), None, (1, 1)]


def test_movement_is_not_taken_for_a_stat_that_begins_with_m():
    write("list.csv", "Name,M,Skill,Wounds,Cost\nMan,4,3,1,10\n")
    rules = ONE_BLOW.replace("skill = 3", "skill = 3\nmight = 0").replace("me.skill", "me.skill + me.might")
    with pytest.warns(analyzer.OddsWarning):
        assert prices(asked_of(game("", rules), roster="list.csv")) == {"Man": 10}


def test_underhives_fighters_cost_what_their_stats_and_kit_do():
    write("uh.toml", (DATA / "underhive.toml").read_text("utf-8") + '[fighters.Ann]\nfightin = 4\nweapons = "axe"\n')
    config = analyzer.load("uh.toml")
    asked = asked_of(config, {"warband.recruits": "fighters"})
    assert prices(asked)["Ann"] == 4 * 10 + 3 * 4 + 25 + 20
