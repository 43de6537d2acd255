"""How fights feel, against values worked by hand and fights rolled die by die."""

import random
import tomllib

import numpy as np
import pandas as pd
import pytest
from oracles import brawl_by_dice, duel_by_dice, steps_by_dice
from support.asking import comparison_of, feel_of
from support.helpers import DATA, ENOUGH_FIGHTS, assert_count_fits, assert_mean_fits, write
from support.own_rules import ROLL_OFF
from support.random_brawlers import CONDITIONS, ON_HIT_POINTS, random_brawler, written

import analyzer
from analyzer import Brawler, BrawlRules, Claim, Config, InputError
from analyzer.errors import TooBig
from analyzer.games import STOCK_GAMES
from analyzer.questions import feel
from analyzer.questions.feel import Gap
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback

COLUMNS = ["rounds", "long", "sudden", "quiet", "comeback", "dice"]


def row(config=None, **options):
    return pd.Series(feel_of(config, **options).values)


def test_a_roll_off_by_hand():
    """Half the exchanges are ties. It takes two or three wounds, equally often, and the first wounded must win two."""
    found = row(write("roll-off.toml", ROLL_OFF))
    assert found[["rounds", "sudden", "quiet", "comeback", "dice"]].tolist() == pytest.approx([5, 0, 0.5, 0.25, 10])
    # After n exchanges it goes on with chance (1 + n + n (n - 1) / 4) / 2^n: 14.5% at 7, and 9.0% at 8.
    assert found["long"] == 8


def test_the_edge_by_hand():
    """With a lead of 1 he wins three exchanges in four and loses none."""
    edge = analyzer.feel(write("roll-off.toml", ROLL_OFF)).tables["edge"]
    assert edge[["stat", "lead"]].to_numpy().tolist() == [["skill", lead] for lead in range(1, 5)]
    assert edge["a_victory"].tolist() == pytest.approx([1] * 4)


def assert_fits(found, fought):
    assert_mean_fits(fought.rounds, found["rounds"])
    assert_mean_fits(fought.dice, found["dice"])
    assert_count_fits((fought.rounds == 1).sum(), fought.fights, found["sudden"])
    assert np.quantile(fought.rounds, 0.88) <= found["long"] <= np.quantile(fought.rounds, 0.92)

    hurt = np.diff(fought.wounds, axis=0) < 0  # By (round, side, fight).
    quiet_rounds = fought.rounds - hurt.any(axis=1).sum(axis=0)
    assert_mean_fits(quiet_rounds - found["quiet"] * fought.rounds, 0)
    a_is_hurt_first, b_is_hurt_first = hurt[hurt.any(axis=1).argmax(axis=0), :, np.arange(fought.fights)].T
    just_one = a_is_hurt_first != b_is_hurt_first
    he_wins = np.where(a_is_hurt_first, fought.happened["a_victory"], fought.happened["b_victory"])
    assert_count_fits(he_wins[just_one].sum(), just_one.sum(), found["comeback"])


@pytest.mark.slow
def test_the_stock_duel_agrees_with_fights_rolled_die_by_die():
    fields = {"fightin": 3, "body": 3, "wounds": 2, "protection": 2, "weapons": [{"name": "axe", "reach": 2}] * 2}
    fought = duel_by_dice.fights(1, ENOUGH_FIGHTS, fields, fields, {})
    assert_fits(row(fighter="F3 B3 W2 axe+axe protection=2"), fought)


@pytest.mark.parametrize("name", ["strike-order", "distance", "wild-die", "sorted-pairs"])
@pytest.mark.slow
def test_steps_agree_with_fights_rolled_die_by_die(name):
    config, fighter = DATA / "steps" / f"{name}.toml", ({"wounds": 3}, [])
    game = steps_by_dice.Game(tomllib.loads(config.read_text()), 1, ENOUGH_FIGHTS)
    assert_fits(row(config, fighter="wounds=3"), game.duels(fighter, fighter))


SURE_PUNCH = {"actions.punch.damage": "1", "a.ap": 3, "b.ap": 3, "plan": "boxer", "luck": 0, "melee": 0}
"""One punch a turn, which does 6 damage. A brawler who holds a rifle never parries it."""


def test_a_brawl_by_hand():
    """Each punch lands half the time, and two knock a man out. The fight lasts as long as the shorter of two races."""
    found = row(game="brawl", fighter="hp=12 holding=rifle", settings=SURE_PUNCH)
    # A race is still on after n rounds with chance (1 + n) / 2^n, and the squares add up to 80/27. At 4 it is 9.8%.
    assert found[["rounds", "long", "sudden"]].tolist() == pytest.approx([80 / 27, 4, 0])
    # Each round is quiet with chance 1/4, whatever came before.
    assert found["quiet"] == pytest.approx(1 / 4)
    # From two punches behind against one, he wins (2/3)(1/3) if he goes first, and (1/3)(1/3) if not.
    assert found["comeback"] == pytest.approx(1 / 6)
    # Initiative takes 2 × 6/5 dice, and a turn 1.5. The last round is cut short if the first to go wins, 16 in 27.
    assert found["dice"] == pytest.approx(2.4 + 1.5 * (2 * 80 / 27 - 16 / 27))


def test_a_blackout_is_no_wound():
    """The first to go takes a choke for sure. It bites for 2 AP a turn, so the other is out in his fourth turn."""
    settings = {"brawl.escape": "never", "brawl.first": "a"}
    found = feel_of(game="brawl", fighter="unarmed=120 melee=0 holding=rifle athletics=0 plan=choke", settings=settings)
    assert [found.values[name] for name in ("rounds", "long", "quiet", "dice")] == pytest.approx(
        [4, 4, 1, 1 + 0.95 + 4]
    )
    assert found.gaps == [Gap.NO_LONE_FIRST_WOUND]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_brawls_agree_with_fights_rolled_die_by_die(seed):
    rng = random.Random(seed)
    fields = random_brawler(rng, CONDITIONS + ON_HIT_POINTS) | {"armour": rng.choice([0, 2, 9])}
    house = {"first": ["initiative", "b"][seed % 2], "escape": rng.choice(["opposed", "test"])}
    house |= {"headlock_halves": "head", "parries_per_turn": rng.choice([0, 1]), "held_can_parry": seed > 5}
    house |= {"critical_ignores_armour": True, "critical_multiplier": 2}
    fought = brawl_by_dice.Brawls(seed, ENOUGH_FIGHTS, fields, fields, house).play(2000)
    fighter = Brawler(**fields | {"plan": written(fields["plan"])})
    book = Rulebook.open(STOCK_GAMES["brawl"], None, {"brawl": BrawlRules(**house)})
    found = feel.feel_of(book.game, book.matchup(fighter, fighter), Fallback()).values
    assert_fits(found, fought)


def test_a_round_limit_counts_the_rounds_of_a_stalemate():
    """Each misses with a kick and a punch in each of 50 rounds."""
    found = row(game="brawl", fighter="unarmed=0", settings={"max_rounds": 50})
    assert found[["quiet", "dice"]].tolist() == pytest.approx([1, 2.4 + 4 * 50])


def test_a_brawl_that_is_too_big_or_too_long_is_refused(monkeypatch):
    with pytest.raises(InputError, match="too big for feel"):
        row(game="brawl", fighter="hp=1000 ap=20 plan=clincher")
    monkeypatch.setattr("analyzer.games.brawl.course.LONGEST_TABLE", 5)
    with pytest.raises(InputError, match="too long for feel"):
        row(game="brawl")


def test_nobody_is_hurt_in_52_exchanges_of_100_between_equals():
    assert row()["quiet"] == pytest.approx(0.52, abs=0.005)


@pytest.mark.slow
def test_a_fight_too_big_to_solve_is_simulated_with_intervals(monkeypatch):
    config = write("roll-off.toml", ROLL_OFF)
    exact = row(config)

    def too_big(fight):
        raise TooBig("too big")

    monkeypatch.setattr("analyzer.games.duel.course.solved", too_big)
    simulated = analyzer.feel(config, precision=0.005).iloc[0]
    for name in ("rounds", "quiet", "comeback", "dice"):
        assert 0 < abs(simulated[name] - exact[name]) < 1.5 * (simulated[f"{name}_high"] - simulated[f"{name}_low"])


def test_its_columns_can_be_claimed():
    claims = '[[claims]]\nname = "Brisk"\nfeel = "long"\nbetween = [0, 8]\n'
    assert analyzer.check(config=write("brisk.toml", ROLL_OFF + claims))["value"].tolist() == [8]
    longer = analyzer.check(config="brisk.toml", settings={"wounds": 3})
    assert not longer["holds"][0]
    sudden = Claim("Not sudden", "average", "average", (0, 0.3), "sudden")
    assert analyzer.check(config=Config(claims=(sudden,)))["value"][0] == pytest.approx(row()["sudden"])


HEALED_AT_ONCE = """
[stats]
wounds = 2

[[steps]]
name = "Strike"
do = "foe.wounds -= d2 if d2 == 2 else 0"

[[steps]]
name = "Regenerate"
do = "me.wounds += 1"
"""


def test_a_wound_that_heals_was_still_lost(monkeypatch):
    assert row(DATA / "verdicts/quiet.toml")["quiet"] == 0
    # Each misses half the time. Whoever alone is wounded first is out at once, or else is as good as new, and then
    # wins 3 fights in 7: a quarter of the blows kill, so of 16 exchanges A wins 3, B 3, and both fall in 1.
    by_hand = {"quiet": 1 / 4, "comeback": 1 / 2 * 3 / 7}
    config = write("healed.toml", HEALED_AT_ONCE)
    assert row(config)[list(by_hand)].to_dict() == pytest.approx(by_hand)

    def too_big(fight):
        raise TooBig("too big")

    monkeypatch.setattr("analyzer.games.duel.course.solved", too_big)
    assert row(config, precision=0.003)[list(by_hand)].to_dict() == pytest.approx(by_hand, abs=0.01)


@pytest.mark.parametrize("wounds", [1, 3])
@pytest.mark.slow
def test_the_stock_duel_and_its_steps_feel_the_same(wounds):
    stock, steps = (feel_of(config, settings={"wounds": wounds}) for config in (None, DATA / "steps" / "pool.toml"))
    assert stock.values == pytest.approx(steps.values, abs=1e-9)


def empty_columns(found):
    return [name for name in COLUMNS if np.isnan(found.values[name])]


def test_a_fight_that_never_ends_has_empty_cells_with_the_reason():
    harmless = write("odd.toml", ROLL_OFF.replace("> foe.total", "> 9"))
    for found in (feel_of(harmless), feel_of(game="brawl", fighter="unarmed=0")):
        assert empty_columns(found) == ["rounds", "long", "quiet", "comeback", "dice"]
        assert Gap.NO_FIGHT_ENDS in found.gaps


def test_where_both_are_always_hurt_nobody_comes_back():
    found = feel_of(write("odd.toml", ROLL_OFF.replace(" > foe.total", "")))
    assert (empty_columns(found), found.gaps) == (["comeback"], [Gap.NO_LONE_FIRST_WOUND])


def test_a_lead_is_a_step_in_the_direction_that_helps():
    (found,) = comparison_of(DATA / "verdicts/pick.toml").rule_sets
    edges = [edge for edge in found.edges if edge.stat in ("hit_on", "save")]
    assert [edge.change for edge in edges] == [-1, -2, -3, -4] * 2 and all(edge.score > 0.6 for edge in edges)
    lower = analyzer.duel("hit_on=3", "average", config=DATA / "verdicts/pick.toml", exact=True)
    assert found.main_edge.a_victory == pytest.approx(lower.a_victory)


def test_skill_is_measured_by_score():
    together, d100 = comparison_of(DATA / "verdicts/edge-together.toml", DATA / "verdicts/edge-d100.toml").rule_sets
    # He hits 5 times in 6 and the foe 4. Of the 34 cases in 36 that end the fight, he wins 10, and both fall in 20.
    assert together.main_edge.score == pytest.approx((10 + 20 / 2) / 34)
    # Of 10,000 pairs of rolls he wins 5,050, and 99 are ties.
    assert d100.main_edge.score == pytest.approx(5050 / 9901)
