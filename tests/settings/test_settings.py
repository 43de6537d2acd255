from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.helpers import write

import analyzer
from analyzer import Fighter, InputError, duel, grid
from analyzer.dice.notation import Dice
from analyzer.games import STOCK_GAMES
from analyzer.games.brawl import plans
from analyzer.settings import paths, ranges
from analyzer.settings.rulebook import Rulebook


def side(text, game="duel", config=None, **changes):
    return Rulebook.open(STOCK_GAMES[game], analyzer.load(config), changes).matchup(text, "average").a


def test_a_duellists_text():
    assert side("F4 B5 W2 axe+knife")[:6] == (4, 5, 2, 2, 0, True)
    assert side("KNIFE + Axe w2 b5 f4") == side("F4 axe B5 W2 knife") == side("F4 B5 W2 axe+knife")
    assert side("F3 R2")[:6] == (3, 3, 1, 2, 0, False)
    assert side("sword body=4") == side("B4 R3")
    assert side("average") == side("unarmed") == side(Fighter())
    assert side("F2 Power Sword", **{"weapons.power_sword.reach": 5}).reach == 5


def test_a_brawlers_text():
    brawler = side('strength=7 UNARMED=70 boots plan="choke, punch"', "brawl")
    assert (brawler.hp, brawler.unarmed, plans.written(brawler.plan)) == (32, 70, "choke, punch")
    assert brawler.techniques["punch"].bonus == 6
    assert side("boots", "brawl").techniques["kick"].bonus == 5 + 1


@pytest.mark.parametrize(
    ("text", "path", "suggestion"),
    [
        ("F3 swrod", "b", "sword"),
        ("F-1", "fightin", ""),
        ("F3.5", "fightin", ""),
        ("W0", "wounds", ""),
        ("F3 F4", "fightin", ""),
        ("axe R1", "b", ""),
        ("axe+axe+axe", "weapons", ""),
        ("bdoy=3", "b", "body"),
        ("", "b", ""),
    ],
)
def test_bad_text_names_the_side_and_the_field(text, path, suggestion):
    with pytest.raises(InputError) as caught:
        duel("F3", text)
    error = caught.value
    assert (error.places[0].path, error.path, error.suggestion) == ("b", path, suggestion)


def test_later_wins():
    config = write("game.toml", "fightin = 4\n[a]\nbody = 5\n")
    assert side("knife", config=config)[:2] == (4, 5)
    assert side("F6 B2", config=config)[:2] == (6, 2)
    assert side("F6", config=config, fightin=7).fightin == 7
    assert side("F6", **{"a.fightin": 8, "fightin": 7}).fightin == 8
    varied = grid("F6", "F3", {"a.fightin": [3]}, exact=True, settings={"a.fightin": 9})
    assert varied["a_victory"][0] == pytest.approx(0.5)


def test_only_the_command_line_reads_a_config_unasked(cli):
    write("balance.toml", "[weapons.knife]\nreach = 3\n")
    assert duel("knife", "sword", exact=True).a_victory == pytest.approx(0.050259345)
    assert cli("duel", "knife", "sword", "--exact", "--format", "json").rows[0]["a_victory"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("changes", "path", "suggestion"),
    [
        ({"duel.critcal_on": "dice"}, "", "duel.critical_on"),
        ({"wound": "chart"}, "", "duel.wound"),
        ({"duel.wound": "chrat"}, "duel.wound", "chart"),
        ({"weapons.swrod.reach": 4}, "weapons.swrod.reach", "sword"),
        ({"weapons.axe.raech": 4}, "", "reach"),
        pytest.param({"brawl.escape": "test"}, "", "", id="another game's"),
        pytest.param({"duel.sides": 4}, "duel.hit_on", "", id="too few sides to hit on 5"),
        ({"max_rounds": 0}, "max_rounds", ""),
        ({"a.fightin": True}, "a.fightin", ""),
        pytest.param({"a.fightin": 10**5000}, "a.fightin", "", id="a huge number"),
    ],
)
def test_bad_settings(changes, path, suggestion):
    with pytest.raises(InputError) as caught:
        duel("F3", "F3", settings=changes)
    assert (caught.value.path, caught.value.suggestion) == (path, suggestion)


def values(path, text):
    return ranges.values(paths.anywhere(path, STOCK_GAMES), text)


def test_ranges():
    assert values("fightin", "1..3,7") == [1, 2, 3, 7]
    assert values("unarmed", "30..90..30") == [30, 60, 90]
    assert values("modifier", "-1..1") == [-1, 0, 1]
    assert values("a.weapons", "knife,Axe+knife") == ["knife", "axe+knife"]
    assert values("plan", "kick,punch;best") == ["kick, punch", "best"]
    assert values("plan", "kick, punch") == ["kick, punch"]
    for text in ("5..1", "", "1..3..0", "1..", "1,1", "1..99999999999", "1-3"):
        with pytest.raises(InputError, match="fightin"):
            values("fightin", text)


WORDS = "F3 B W2 r9 R knife axe + = , ; .. : - − 1 0 99999999999999999999 d 1d6 "
WORDS += "if and not hp ap <= held punch best plan \" ' ² ٣"
soup = st.text() | st.lists(st.sampled_from([*WORDS.split(), " ", " ", "\n", "body=", "plan=", "boots"])).map("".join)


@settings(max_examples=400)
@given(soup)
@pytest.mark.slow
def test_any_text_yields_a_value_or_an_input_error(text):
    readers = [
        lambda: side(text),
        lambda: side(text, "brawl"),
        lambda: Dice.parse(text).totals(),
        lambda: plans.resolve(text, STOCK_GAMES["brawl"].gear_sections[0].stock) or "best",
        lambda: paths.games_with(text, STOCK_GAMES),
        *(lambda path=path: values(path, text) for path in ("fightin", "weapons", "plan", "duel.wound", "boots")),
    ]
    for read in readers:
        with suppress(InputError):
            assert read()


def test_every_rule_has_its_origin_and_a_change_is_the_designers():
    table = analyzer.rules(settings={"duel.hit_on": 4}).set_index("setting")
    origins = {"duel.hit_on": "yours", "duel.sides": "core", "duel.wound": "house", "weapons.axe.reach": "core"}
    origins |= {"weapons.axe.modifier": "house", "actions.stand.ap": "related", "actions.escape.ap": "house"}
    assert {path: table["origin"][path] for path in origins} == origins


def test_an_answer_lists_the_house_rules_that_it_rests_on():
    assert not any("reroll" in rule for rule in duel("axe", "axe", exact=True).house_rules)
    assert any("duel.reroll" in rule for rule in duel("axe+knife", "axe", exact=True).house_rules)
