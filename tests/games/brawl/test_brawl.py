import math
import random
import re

import pytest
from oracles.brawl_by_dice import Brawls
from support.helpers import (
    ENOUGH_FIGHTS,
    assert_count_fits,
    assert_fights_fit,
    assert_simulation_fits,
    chances,
    reference,
    settings_of,
)
from support.random_brawlers import CONDITIONS, ON_HIT_POINTS, random_brawler, written

from analyzer import Action, Brawler, BrawlRules, InputError, OddsWarning, brawl, choke, sequences

heedless = pytest.mark.filterwarnings("ignore:.*can never")


@heedless
@pytest.mark.parametrize("row", reference("brawl.csv"), ids=lambda row: f"{row['plan_a']} v {row['plan_b']}")
def test_reference_brawls(row):
    options = {"plan_a": row["plan_a"], "plan_b": row["plan_b"], "settings": settings_of(row)}
    exact = brawl(row["a"], row["b"], exact=True, **options)
    truth = {name: float(row[name]) for name in [*chances("brawl"), "rounds"] if row[name]}
    assert {name: exact.row[name] for name in truth} == pytest.approx(truth, abs=1e-6)
    assert math.isnan(exact.rounds) == (row["undecided"] == "1.0000000")
    assert_simulation_fits(brawl(row["a"], row["b"], trials=400_000, **options), exact.row)


@heedless
@pytest.mark.parametrize("seed", range(40))
@pytest.mark.slow
def test_random_brawls_agree_with_a_die_by_die_roller(seed):
    rng = random.Random(seed)
    a, b = (random_brawler(rng, CONDITIONS + ON_HIT_POINTS if seed % 2 else CONDITIONS) for _ in "ab")
    house = {
        "first": rng.choice(["initiative", "initiative", "a", "b"]),
        "escape": rng.choice(["opposed", "test", "never"]),
        "headlock_halves": rng.choice(["head", "all"]),
        "parries_per_turn": rng.choice([0, 1]),
        "held_can_parry": rng.random() < 0.3,
        "critical_ignores_armour": rng.random() < 0.6,
        "critical_multiplier": rng.randint(1, 3),
    }
    limit = rng.choice([None, None, 2, 6])
    pair = [Brawler(**one | {"plan": written(one["plan"])}) for one in (a, b)]
    settings = {"brawl": BrawlRules(**house), "max_rounds": limit}
    exact = brawl(*pair, exact=True, settings=settings)
    assert_fights_fit(Brawls(seed, ENOUGH_FIGHTS, a, b, house).play(limit or 300), exact)
    assert_simulation_fits(brawl(*pair, trials=300_000, settings=settings), exact.row)


@pytest.mark.parametrize(
    ("a", "b", "settings"),
    [
        ("hp=1 luck=30", "hp=7 luck=30", {}),
        ("ap=30 hp=150 plan=boxer", "ap=21 hp=120 plan=strangler", {}),
        ("hp=200", "hp=12 unarmed=90", {}),
        ("armour=15 luck=40", "armour=19 luck=20", {"brawl.critical_ignores_armour": False}),
        ("plan=clincher hp=9", "plan=strangler ap=4 hp=9", {"max_rounds": 1}),
    ],
)
@heedless
@pytest.mark.slow
def test_odd_shapes_of_fight(a, b, settings):
    assert_simulation_fits(
        brawl(a, b, trials=300_000, settings=settings), brawl(a, b, exact=True, settings=settings).row
    )


def test_a_critical_after_the_knockout_does_not_count():
    # Every punch lands and kills, so only the first of the turn's five can be a critical.
    pair, settings = ("unarmed=100 luck=10 ap=15 plan=boxer", "unarmed=0 hp=1"), {"brawl.first": "a"}
    with pytest.warns(OddsWarning):
        assert brawl(*pair, exact=True, settings=settings).a_crit == pytest.approx(0.1)
        assert_count_fits(brawl(*pair, settings=settings).a_crit * 1e6, 10**6, 0.1)


@heedless
@pytest.mark.parametrize(
    ("a", "b", "settings"),
    [
        ("unarmed=0", "unarmed=0", {}),
        ("unarmed=0", "unarmed=0", {"plan": "best"}),
        ("unarmed=100 luck=0", "unarmed=100 luck=0", {"plan": "boxer"}),
        ("unarmed=120 luck=0 plan=clinch", "unarmed=0", {"brawl.escape": "never"}),
        ("unarmed=0", "unarmed=0", {"max_rounds": 10_000}),
        ("armour=99", "armour=99", {"brawl.critical_ignores_armour": False}),
    ],
)
def test_stalemates_are_undecided_and_nothing_is_given_up(a, b, settings):
    exact, simulated = (
        brawl(a, b, exact=True, settings=settings),
        brawl(a, b, trials=20_000, explain=True, settings=settings),
    )
    assert exact.undecided == simulated.undecided == 1
    assert math.isnan(exact.rounds)
    assert simulated.a_crit == pytest.approx(exact.a_crit) == ("armour" in a)
    assert "undecided" in simulated.story[-1]


@pytest.mark.slow
def test_a_long_limit_is_no_limit():
    free = brawl("plan=clincher", "plan=strangler", exact=True)
    limited = brawl("plan=clincher", "plan=strangler", exact=True, settings={"max_rounds": 5000})
    for name in [*chances("brawl"), "rounds"]:
        assert limited.row[name] == pytest.approx(free.row[name], abs=1e-9)


def test_actions_are_data():
    elbow = {"actions.elbow": Action(ap=4, handicap=10, damage="1d6+2", boots=1)}
    assert brawl("average", "average", plan_a="elbow, punch", plan_b="punch", exact=True, settings=elbow).a_victory == (
        pytest.approx(0.5087811, abs=1e-6)
    )
    cheap = sequences("average", "average", settings={"actions.kick.ap": 3}).set_index("sequence")
    assert cheap["damage"]["kick, kick"] == pytest.approx(2 * (5.65 - 5.525 / 2))
    with pytest.raises(InputError, match="needs damage"):
        brawl("average", "average", plan_a="elbow", settings={"actions.elbow.ap": 2})
    with pytest.raises(InputError, match="unknown setting 'damage'"):
        brawl("average", "average", settings={"actions.clinch.damage": "1d6"})


def test_ap_and_hit_points_follow_the_attributes_unless_given():
    def victory(text, **settings):
        return brawl(
            text, "average", exact=True, settings={f"a.{name}": value for name, value in settings.items()}
        ).a_victory

    assert victory("average", agility=8, endurance=7) == victory("agility=8 endurance=7 ap=9 hp=34")
    assert victory("hp=30", endurance=9) == victory("average")


@pytest.mark.parametrize(
    ("plan", "warning"),
    [
        ("punch, kick", "can never choose 'kick'"),
        ("head-kick, punch", "'head-kick' can never hit"),
        ("kick if ap > 9, punch", "can never choose 'kick if ap > 9'"),
        ("knee if foe_held, punch", "can never choose 'knee if foe_held'"),
    ],
)
def test_useless_entries_are_pointed_out(plan, warning):
    with pytest.warns(OddsWarning, match=warning):
        brawl("average", "average", plan_a=plan, trials=10)


@pytest.mark.parametrize(
    ("plan", "word", "cause"),
    [
        ("kick, pnuch", "pnuch", "did you mean 'punch'"),
        ("knee if foe_hled, punch", "foe_hled", "did you mean 'foe_held'"),
        ("punch if hp = 3", "=", "expected one of"),
        ("kick punch", "punch", "expected ','"),
        ("kick, best", "best", "must stand alone"),
        ("punch if __import__('os')", "__import__", "expected a condition"),
        ("bxer", "bxer", "did you mean 'boxer'"),
    ],
)
def test_a_bad_plan_is_pointed_at(plan, word, cause):
    with pytest.raises(InputError, match=cause) as caught:
        brawl("average", "average", plan_a=plan)
    *_, shown, pointer = str(caught.value).split("\n")
    assert shown[pointer.index("^") :].startswith(word)


def test_a_misspelt_action_keeps_its_suggestion_apart_from_its_cause():
    with pytest.raises(InputError) as caught:
        brawl("average", "average", plan_a="kick, pnuch")
    assert (caught.value.cause, caught.value.suggestion) == ("unknown action 'pnuch'", "punch")


@pytest.mark.slow
def test_a_story_keeps_its_accounts():
    stories = [brawl("plan=clincher", "plan=strangler", trials=1, explain=True, seed=seed).story for seed in range(60)]
    for story in stories:
        left = {"A": 30, "B": 30}
        for damage, victim, shown in re.findall(r"(\d+) damage, (\w) has (\d+) hit", "\n".join(story)):
            left[victim] -= int(damage)
            assert max(left[victim], 0) == int(shown)
        assert ("knocked out" in story[-1]) == (min(left.values()) <= 0)
    assert any("by a choke" in story[-1] for story in stories)


def test_sequences_of_an_average_turn():
    table = sequences("average", "average").set_index("sequence")
    assert len(table) == 8 + 1 + 2 * 6
    assert table["damage"].is_monotonic_decreasing or (table["damage"].diff().dropna() < 1e-9).all()
    assert (table["damage"]["punch, punch"], table["damage"]["kick, punch"]) == pytest.approx((5.525, 5.65))
    assert table["held"]["clinch"] == pytest.approx(0.05 + 0.35 * 0.5)
    # A knee does 8 to 13 damage, and a critical twice that. The victim stays up at 50 less twice the damage.
    falls = sum(0.075 * (50 + 2 * d) + 0.05 * min(50 + 4 * d, 100) for d in range(8, 14)) / 600
    assert table["floored"]["knee"] == pytest.approx(falls)


def test_sequences_skip_what_is_illegal_and_stop_at_a_knockout():
    table = sequences("ap=8", "hp=1").set_index("sequence")
    assert table["held"]["clinch, clinch"] == pytest.approx(1 - 0.775**2)
    assert table["ko"]["punch, punch"] == pytest.approx(1 - 0.725**2)
    assert table["damage"]["punch, punch"] == pytest.approx(5.525 / 2 * 1.725)
    with pytest.raises(InputError, match="100,000 sequences"):
        sequences("ap=60", "average")
    assert sequences("ap=2", "average").empty


def test_the_timeline_of_a_choke():
    table = choke("average").set_index("turn")
    assert list(table["unconscious"][:5]) == pytest.approx([0, 0, 0, 0.8, 1])
    assert list(table["dead"].loc[8:10]) == pytest.approx([0, 0.8, 1])
    assert (table["awake"][5], table["awake"][6], table["awake"][25]) == pytest.approx((0, 0.008, 1))
