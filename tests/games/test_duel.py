import math
import random

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import duel_by_dice
from support.helpers import ENOUGH_FIGHTS, assert_fights_fit, assert_simulation_fits, chances, reference, settings_of

import analyzer
from analyzer import DuelRules, Fighter, InputError, Weapon, duel, grid

fighters = st.builds(
    Fighter,
    fightin=st.integers(0, 12),
    body=st.integers(0, 6),
    wounds=st.integers(1, 4),
    reach=st.integers(0, 5),
    modifier=st.integers(-2, 2),
    two_weapons=st.booleans(),
)
rules = st.builds(
    DuelRules,
    hit_on=st.integers(2, 6),
    explode_on=st.sampled_from([None, 0]),
    critical_margin=st.integers(1, 4),
    critical_on=st.sampled_from(["total", "dice"]),
    wound=st.sampled_from(["opposed", "opposed-strict", "chart", "2d6"]),
    reroll=st.sampled_from(["attack-dice", "all-dice"]),
    reroll_explodes=st.booleans(),
)


@pytest.mark.parametrize("row", reference("duel.csv"), ids=lambda row: f"{row['a']} v {row['b']} {row['settings']}")
@pytest.mark.filterwarnings("ignore:. can never wound")
def test_reference_duels(row):
    truth = {name: float(row[name] or "nan") for name in [*chances("duel"), "rounds"]}
    options = {"start": row["start"], "settings": settings_of(row)}
    exact = duel(row["a"], row["b"], exact=True, **options)
    assert {name: exact.row[name] for name in truth} == pytest.approx(truth, abs=1e-8, nan_ok=True)
    assert_simulation_fits(duel(row["a"], row["b"], **options), truth)


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.filterwarnings("ignore:. can never wound")
@pytest.mark.slow
def test_random_duels_agree_with_a_die_by_die_roller(seed):
    rng = random.Random(seed)
    a, b = (
        {
            "fightin": rng.randint(1, 6),
            "body": rng.randint(2, 4),
            "wounds": rng.randint(1, 3),
            "reach": rng.randint(1, 3),
            "modifier": rng.randint(-1, 2),
            "two_weapons": rng.random() < 0.5,
        }
        for _ in "ab"
    )
    house = {
        "wound": ["opposed", "opposed-strict", "chart", "2d6"][seed % 4],
        "critical_on": rng.choice(["total", "dice"]),
        "reroll": rng.choice(["attack-dice", "all-dice"]),
        "reroll_explodes": rng.random() < 0.5,
        "critical_margin": rng.randint(1, 3),
        "critical_multiplier": rng.randint(1, 3),
        **rng.choice([{}, {"sides": 8, "hit_on": 6, "explode_on": 7}, {"explode_on": 0}]),
    }
    start, limit = ["fair", "surprise", "bushwhack"][seed % 3], rng.choice([None, None, 3])
    options = {"start": start, "settings": {"duel": DuelRules(**house), "max_rounds": limit}}
    exact = duel(Fighter(**a), Fighter(**b), exact=True, **options)
    assert_fights_fit(duel_by_dice.fights(seed, ENOUGH_FIGHTS, a, b, house, start, limit), exact)
    assert_simulation_fits(duel(Fighter(**a), Fighter(**b), **options), exact.row)


def test_a_whole_fight_agrees_with_icepool():
    die = icepool.Die([0, 0, 0, 0, 1, 1 + icepool.Again], again_depth=16)
    margin = 5 @ die - 4 @ die - 1

    def wounds(strength, body):
        return float((strength @ die >= body @ die).probability(True))

    def between(low, high):
        return float(margin.probability(">=", low) - margin.probability(">", high))

    a = between(1, 2) * wounds(2, 4) + between(3, 999) * wounds(4, 4)
    b = between(-2, -1) * wounds(4, 2) + between(-999, -3) * wounds(8, 2)
    odds = duel("F5 B2 knife", "F4 B4 axe", exact=True)
    assert (odds.a_ko, odds.b_ko, odds.a_victory, odds.rounds) == pytest.approx(
        (a, b, a / (a + b), 1 / (a + b)), abs=1e-10
    )


@pytest.mark.filterwarnings("ignore:. can never wound")
@given(fighters, fighters, rules, st.sampled_from(["fair", "surprise", "bushwhack"]), st.none() | st.integers(1, 40))
@pytest.mark.slow
def test_outcomes_sum_to_one(a, b, house, start, limit):
    odds = duel(a, b, start=start, exact=True, settings={"duel": house, "max_rounds": limit})
    assert odds.a_win + odds.draw + odds.b_win == pytest.approx(1, abs=1e-12)
    assert odds.a_victory + odds.b_victory + odds.undecided == pytest.approx(1, abs=1e-12)
    for side in "ab":
        won, critical, wound, ko, victory = (
            odds.row[f"{side}_{name}"] for name in ("win", "crit", "wound", "ko", "victory")
        )
        # A knockout takes a wound, which takes a won exchange, as a critical does.
        assert 0 <= ko <= min(wound, victory) + 1e-12
        assert 0 <= min(wound, critical) <= max(wound, critical) <= won + 1e-12


@pytest.mark.filterwarnings("ignore:. can never wound")
@given(fighters, fighters, rules)
@pytest.mark.slow
def test_swapping_the_fighters_mirrors_a_fair_fight(a, b, house):
    one, other = duel(a, b, exact=True, settings=house), duel(b, a, exact=True, settings=house)
    for name in ("win", "crit", "wound", "ko", "victory"):
        assert one.row[f"a_{name}"] == pytest.approx(other.row[f"b_{name}"], abs=1e-12)
    assert one.rounds == pytest.approx(other.rounds, nan_ok=True)


@pytest.mark.filterwarnings("ignore:. can never wound")
@given(fighters, fighters, rules)
@pytest.mark.slow
def test_an_upgrade_never_lowers_a_win(a, b, house):
    before = duel(a, b, exact=True, settings=house).a_win
    for upgrade in ({"a.fightin": a.fightin + 1}, {"a.reach": a.reach + 1}, {"a.two_weapons": True}):
        assert duel(a, b, exact=True, settings={"duel": house, **upgrade}).a_win >= before - 1e-12


def test_zero_dice_score_nothing():
    assert duel("F0 sword", "F3 knife", exact=True).a_win == pytest.approx(2 / 3)


@pytest.mark.slow
def test_the_tail_is_not_biased():
    odds = duel("F1 R0", "F0 R7", trials=200_000_000, jobs=1)
    assert abs(odds.a_win * odds.trials - 238) <= 77


def test_noise_is_shown():
    odds = duel("F3", "F3", trials=200)
    assert (odds.a_win_high - odds.a_win_low) / 2 == pytest.approx(0.066, abs=0.004)


def test_a_second_run_does_not_add_to_the_first():
    assert duel("F4", "axe", trials=5000) == duel("F4", "axe", trials=5000) != duel("F4", "axe", trials=5000, seed=1)


def test_huge_pools_are_refused_and_endless_explosions_too():
    with pytest.raises(InputError, match="fightin: must be a whole number from 0 to 500"):
        duel("F2147483647", "F3")
    with pytest.raises(InputError, match=r"duel\.explode_on"):
        duel("F3", "F3", settings={"duel.explode_on": 1})
    with pytest.raises(InputError, match="averages"):
        duel("F3", "F3", settings={"duel.sides": 100, "duel.hit_on": 2, "duel.explode_on": 2})


@pytest.mark.parametrize("pair", [("F0", "F0"), ("F5 B0", "F5 B0")])
def test_a_fight_that_cannot_end_is_undecided_without_a_warning(pair):
    odds = duel(*pair, explain=True)
    assert odds.undecided == 1
    assert math.isnan(odds.rounds)
    assert "undecided" in odds.story[-1]


def test_which_weapon_strikes():
    armoury = {"weapons.maul": Weapon(1, 2), "weapons.pike": Weapon(4, -1), "weapons.glaive": Weapon(4, 1)}

    def wound(text, rule="strongest"):
        return duel(text, "F3", exact=True, settings={**armoury, "duel.strikes_with": rule}).a_wound

    assert wound("maul+pike") == wound("R4 modifier=2 two_weapons")
    assert wound("maul+pike", "longest") == wound("R4 modifier=-1 two_weapons")
    assert wound("pike+glaive", "longest") == wound("R4 modifier=1 two_weapons")
    assert wound("pike+unarmed") == wound("R4 modifier=-1")


@pytest.mark.parametrize(
    "rule", [{-1: 0.25, 0: 0.5}, "-1:25%,0:0.5", lambda strength, body: 0.5 if strength >= body else 0.25]
)
@pytest.mark.filterwarnings("ignore:. can never wound")
def test_a_designers_wound_rule(rule):
    def wound(victim):
        return duel("F0 R1", f"F0 {victim}", exact=True, settings={"duel.wound": rule}).a_wound

    assert [wound(body) for body in ("B9", "B4", "B3", "B0")] == [0.25, 0.25, 0.5, 0.5]
    assert duel("F0 B0 R1", "F0", exact=True, settings={"duel.wound": rule}).a_wound == 0


def test_a_wound_function_is_asked_afresh_by_every_question():
    notebook = {}
    rules = analyzer.DuelRules(wound=lambda strength, body: notebook["chance"])
    for notebook["chance"] in (0.25, 0.75):
        options = {"settings": rules, "cache": "kept"}
        assert duel("F0 R1", "F0", exact=True, **options).a_wound == notebook["chance"]
        assert duel("F0 R1", "F0", trials=20_000, **options).a_wound == pytest.approx(notebook["chance"], abs=0.02)
        assert analyzer.gang("F0 R1", "F0", exact=True, **options).rounds == pytest.approx(1 / notebook["chance"])


@pytest.mark.parametrize("rule", [{0: 0.5, 2: 0.7}, {0: 50}, {}, lambda strength, body: 2])
def test_a_bad_wound_rule_is_refused(rule):
    with pytest.raises(InputError, match=r"duel\.wound"):
        duel("F3", "F3", exact=True, settings={"duel.wound": rule})


@pytest.mark.slow
def test_pools_too_many_to_compare_at_once_give_the_same_odds(monkeypatch):
    vary = {"a.fightin": "1..6", "b.fightin": "1..5", "a.reach": "0..2"}
    alone = [
        duel(f"F{a} R{reach}", f"F{b} R1", exact=True).a_victory
        for a in range(1, 7)
        for b in range(1, 6)
        for reach in range(3)
    ]
    monkeypatch.setattr("analyzer.mechanics.pools.solve._MOST_TAILS", 100)
    assert grid("R1", "R1", vary, exact=True, jobs=1)["a_victory"].tolist() == pytest.approx(alone, abs=1e-12)
