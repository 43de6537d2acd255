"""Duels that are solved together share work. Each must still get the odds that it has alone."""

import pytest
from support.helpers import EXAMPLES, write

import analyzer

# The idle rule lets a fight be given a best play of its own.
GAME = """
format = 1
[stats]
wounds = 3
luck = 1
[rules]
idle = 0
[[steps]]
order = "me.attacker"
do = '''
hit = d3
if me.luck and choose("again"):
    me.luck -= 1
    hit = d3
{effect}
'''
"""
EFFECTS = {
    "plain": "foe.wounds -= hit - 1",
    "rage": "foe.wounds -= hit + me.lost > 2",
    "healing": "if hit == 1: me.wounds += 1\nelse: foe.wounds -= hit - 1",
}


@pytest.mark.parametrize("effect", EFFECTS.values(), ids=EFFECTS)
def test_fighters_who_start_with_other_luck_or_wounds_get_their_own_odds(effect):
    config = write("game.toml", GAME.format(effect=effect))
    vary = {"a.luck": [0, 2], "a.wounds": [3, 2], "b.wounds": [2, 4]}
    grid = analyzer.grid("average", "average", vary=vary, exact=True, config=config, jobs=1)
    for number, row in enumerate(grid.to_dict("records"), start=1):
        own = {path: row[path] for path in vary} | {"rules.idle": number}
        alone = analyzer.duel("average", "average", exact=True, config=config, settings=own, jobs=1)
        assert (row["a_victory"], row["rounds"]) == pytest.approx((alone.a_victory, alone.rounds), abs=1e-10)


def test_builds_with_the_same_numbers_get_the_same_odds_in_their_own_rows():
    # In this game a sword is one more die, and a dagger is nothing.
    vary = {"a.fight": [3, 2], "a.weapons": ["sword", "dagger"]}
    grid = analyzer.grid("average", "fight=3", vary=vary, exact=True, config=EXAMPLES / "luck.toml", jobs=1)
    lead = grid.assign(lead=grid.a_victory - grid.b_victory).set_index(list(vary)).lead
    assert [lead[3, "dagger"], lead[2, "sword"]] == pytest.approx([0, 0], abs=1e-9)
    assert lead[3, "sword"] > 0.1 > -0.1 > lead[2, "dagger"]


def test_a_large_grid_of_pools_has_the_odds_of_each_duel_alone():
    # So many duels are parted by whose wounds count.
    kit = '[traits.berserk]\ndice = 2\nwhen = "wounded"\n[traits.finisher]\ndice = 3\nwhen = "foe_wounded"\n'
    config = write("game.toml", f"format = 1\n[traits.mail]\nprotection = 1\n{kit}")
    stats = {"fightin": range(1, 10), "body": range(2, 6), "wounds": [1, 2], "traits": ["mail", "berserk", "finisher"]}
    vary = {f"{side}.{stat}": values for side in "ab" for stat, values in stats.items()}
    grid = analyzer.grid("average", "average", vary=vary, exact=True, config=config, jobs=1)
    for row in grid.sample(40, random_state=0).to_dict("records"):
        alone = analyzer.duel(
            "average", "average", exact=True, config=config, settings={path: row[path] for path in vary}
        )
        assert row["a_victory"] == pytest.approx(alone.a_victory, abs=1e-12)


def test_best_play_knows_that_an_unhurt_fighter_has_lost_nothing():
    # A strikes first, and only a calm blow can take B's one wound.
    step = 'order = "me.attacker"\ndo = \'foe.wounds -= 1 if choose("calm") else me.lost\''
    config = write("game.toml", f"format = 1\n[stats]\nwounds = 1\n[[steps]]\n{step}\n")
    assert analyzer.duel("average", "average", exact=True, config=config).a_victory == 1
