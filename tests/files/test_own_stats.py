"""Rosters whose headings are a designer's own stats."""

import pytest
from support.helpers import write
from support.roster_reading import Fault, faults

import analyzer

GAME = """
[stats]
skill = { default = 4, label = "Weapon Skill", short = "WS" }
strength = { default = 3, short = "S" }
toughness = { default = 3, short = "T" }
wounds = { default = 1, short = "W" }
attacks = { default = 1, short = "A" }
save = { default = 7, short = "Sv" }
damage = { default = 1, short = "D" }

[rules]
to_wound = { -2 = 6, -1 = 5, 0 = 4, 1 = 3, 2 = 2 }

[[steps]]
name = "Strike"
do = '''
hits = count(roll(me.attacks, 6) >= me.skill)
wounding = count(roll(hits, 6) >= to_wound[me.strength - foe.toughness])
for blow in range(count(roll(wounding, 6) < foe.save)):
    foe.wounds -= me.damage
'''
"""
FIGHTERS = "Name,WS,S,T,W,A,Sv\nTrooper,4+,3,3,1,1,5+\nBrute,3+,5,5,9,D6,-\n"
WEAPONS = "Weapon,S,D,Hands,Points\nSword,User,-,1,2\nHammer,+1,D6,2,10\n"


def army(roster, game=GAME):
    return analyzer.load(write("balance.toml", game), roster=write("army.csv", roster))


@pytest.mark.parametrize(
    "headings",
    ["Name,WS,S,T,W,A,Sv", "Model,Weapon Skill,Strength,Toughness,Wounds,Attacks,Save", "name,skill,s,t,w,a,sv"],
)
def test_a_table_of_profiles_loads_as_it_stands(headings):
    config = army(FIGHTERS.replace("Name,WS,S,T,W,A,Sv", headings) + "\n" + WEAPONS)
    odds = analyzer.duel("Trooper weapons=hammer", "Brute weapons=sword", config=config, exact=True)
    # The trooper hits on 4+, wounds on 5+ with Strength 4, meets no save, and does 1 + D6.
    assert (odds.a_wound, odds.a_damage) == pytest.approx((1 / 6, 4.5 / 6))
    # Each of the brute's D6 attacks hits on 3+, wounds on 2+, and passes the save 4 times in 6.
    assert odds.b_ko == pytest.approx(1 - sum((1 - 10 / 27) ** attacks for attacks in range(1, 7)) / 6)


def test_whole_numbers_may_have_a_point_and_flags_may_be_ticked():
    game = GAME.replace("[stats]", "[stats]\nkeen = false").replace("-= me.damage", "-= me.damage + me.keen")
    config = army("Name,WS,W,Keen\nDuellist,1.0,1.0,x\nDummy,7,9,\n\nWeapon,S,Keen\nRazor,User,✓\n", game)
    # He always hits, wounds on 4+, and does 1 more for each tick.
    assert analyzer.duel("Duellist weapons=razor", "Dummy", config=config, exact=True).a_damage == pytest.approx(1.5)


def test_a_stat_is_typed_by_its_name_or_its_short_name():
    config = army(FIGHTERS)
    texts = ("Brute", "WS3+ S5 T5 W9 A=D6", "skill=3 strength5 T=5 W9 attacks=1d6")
    assert len({analyzer.duel(text, "Trooper", config=config, exact=True).a_victory for text in texts}) == 1


@pytest.mark.parametrize(
    ("roster", "fault"),
    [
        pytest.param(WEAPONS.replace("+1", "5"), Fault(3, 2), id="a bare number beside User"),
        pytest.param(WEAPONS.replace("+1", "4+"), Fault(3, 2), id="a roll for kit that adds"),
        pytest.param(FIGHTERS.replace("5+", "4++"), Fault(2, 7), id="another kind of save"),
        pytest.param(FIGHTERS.replace("3+,5", "3+,User"), Fault(3, 3), id="User for a fighter"),
        pytest.param(FIGHTERS.replace("3+", "-"), Fault(3, 2), id="a dash among rolls"),
        pytest.param(FIGHTERS.replace("D6", "X"), Fault(3, 6), id="a tick for a number"),
        pytest.param(FIGHTERS.replace("9", "D3"), Fault(3, 5), id="dice for wounds"),
    ],
)
def test_a_cell_that_would_be_misread_is_refused_with_its_place(roster, fault):
    assert faults(write("army.csv", roster), config=write("balance.toml", GAME)) == [fault]
