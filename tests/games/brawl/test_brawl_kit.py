"""Weapons and training in the brawl."""

import pickle
import random
from dataclasses import replace

import pytest
from oracles.brawl_by_dice import ATTACKS, Brawls, attack
from support.helpers import (
    DATA,
    ENOUGH_FIGHTS,
    WASTELAND,
    assert_count_fits,
    assert_fights_fit,
    assert_simulation_fits,
    chances,
    has_key_words,
    reference,
    settings_of,
    write,
)
from support.random_brawlers import CONDITIONS, ON_HIT_POINTS, random_brawler, written
from support.roster_reading import read, refused

from analyzer import Action, Brawler, InputError, Kit, OddsWarning, brawl, cost, diff, league, rulings, sequences
from analyzer.games import STOCK_GAMES
from analyzer.settings.rulebook import Rulebook

PLAIN_KIT = DATA / "wasteland.toml"
CLUB_WINS = 0.7827682
"""From brawl-kit.csv: `club-swing` against an average brawler."""
heedless = pytest.mark.filterwarnings("ignore::analyzer.OddsWarning")


def victory(a, b="average", config=WASTELAND, **options):
    return brawl(a, b, exact=True, config=config, **options).a_victory


@heedless
@pytest.mark.parametrize("row", reference("brawl-kit.csv"), ids=lambda row: f"{row['a']} v {row['b']}")
def test_reference_brawls_with_kit(row):
    options = {"plan_a": row["plan_a"], "plan_b": row["plan_b"], "settings": settings_of(row)}
    options["config"] = DATA / row["config"]
    exact = brawl(row["a"], row["b"], exact=True, **options)
    truth = {name: float(row[name]) for name in [*chances("brawl"), "rounds", "a_left", "b_left"] if row[name]}
    assert {name: exact.row[name] for name in truth} == pytest.approx(truth, abs=1e-6)
    assert_simulation_fits(brawl(row["a"], row["b"], trials=300_000, **options), exact.row)


def random_attacks(rng):
    attacks = dict(ATTACKS)
    for name, needs in (("swing", "blade"), ("thrust", "blade"), ("throw", "art"), ("butt", None)):
        floors = rng.random() < 0.4
        attacks[name] = attack(
            rng.randint(3, 5),
            rng.choice([-10, 0, 20]),
            (rng.randint(1, 2), rng.randint(0, 3)),
            needs=needs,
            skill=rng.choice(["melee", "melee", "unarmed"]),
            pierce=rng.choice([0, 1, 5]),
            floors=floors,
            winds=floors and rng.random() < 0.5,
            on_held=rng.random() < 0.2,
            head=rng.random() < 0.2,
        )
    attacks["choke"] = attack(4, 20, needs=rng.choice([None, "art"]), skill=rng.choice(["melee", "unarmed"]))
    return attacks


def as_action(how):
    damage = "{}d6+{}".format(*how.damage) if how.damage else "0"
    fields = vars(how) | {"damage": damage, "needs": how.needs or "none"}
    return Action(**fields) if how.damage else Action(how.ap, how.handicap, needs=fields["needs"], skill=how.skill)


@heedless
@pytest.mark.parametrize("seed", range(16))
@pytest.mark.slow
def test_random_kit_agrees_with_a_die_by_die_roller(seed):
    rng = random.Random(seed)
    attacks, conditions = random_attacks(rng), CONDITIONS + ON_HIT_POINTS if seed % 3 == 0 else CONDITIONS

    def plan():
        names = rng.choices(["swing", "thrust", "throw", "butt", "choke", "clinch", "headlock", "knee"], k=3)
        return [*((name, rng.choice([None, None, rng.choice(conditions)])) for name in names), ("punch", None)]

    kit = {
        name: {
            "holding": rng.choice(["melee", "melee", "rifle"]) if name == "blade" else "nothing",
            "parry": rng.choice([-15, 0, 20]),
            "actions": rng.sample([*attacks, "escape"], 7),
            "skill": rng.choice([-10, 10, 25]),
            "damage": rng.choice([-3, 0, 4]),
            "plan": plan() if name == "blade" else None,
        }
        for name in ("blade", "art", "gloves")
    }
    a, b = (
        random_brawler(rng, conditions) | {"has": rng.sample(list(kit), rng.randint(1, 3)), "plan": own}
        for own in (plan(), rng.choice([None, plan()]))
    )
    house = {
        "first": "initiative",
        "escape": rng.choice(["opposed", "test"]),
        "headlock_halves": rng.choice(["head", "all"]),
        "parries_per_turn": rng.choice([0, 1]),
        "held_can_parry": rng.random() < 0.3,
        "critical_ignores_armour": rng.random() < 0.5,
        "critical_multiplier": 2,
        "grip": rng.choice([0, 4, 8]),
        "parry_armed_nothing": rng.choice([10, 35]),
        "parry_armed_melee": rng.choice([0, -20]),
    }
    settings = {f"brawl.{name}": value for name, value in house.items()} | {"max_rounds": rng.choice([None, None, 3])}
    settings |= {f"actions.{name}": as_action(how) for name, how in attacks.items()}
    for name, piece in kit.items():
        settings[f"kit.{name}"] = Kit(**piece | {"plan": piece["plan"] and written(piece["plan"])})
    pair = [Brawler(**one | {"plan": one["plan"] and written(one["plan"])}) for one in (a, b)]

    exact = brawl(*pair, exact=True, settings=settings)
    if not settings["max_rounds"] and exact.undecided:
        settings["max_rounds"] = 8  # The roller would take long over the stalemates.
        exact = brawl(*pair, exact=True, settings=settings)
    fought = Brawls(seed, ENOUGH_FIGHTS, a, b, house, attacks, kit).play(settings["max_rounds"] or 300)
    assert_fights_fit(fought, exact)
    histograms = STOCK_GAMES["brawl"].engine.exact_histograms(
        Rulebook.open(STOCK_GAMES["brawl"], None, settings).matchup(*pair)
    )
    for side in "ab":
        for least in (4, 8, 12, 20, 30):
            chance = histograms[f"{side}_left"][least:].sum()
            assert_count_fits((fought.left(side) >= least).sum(), ENOUGH_FIGHTS, chance)
    assert_simulation_fits(brawl(*pair, trials=100_000, settings=settings), exact.row)


@pytest.mark.parametrize("a", ["club", "CLUB", "average club", "has=club", "Club Thug", Brawler(has=["club"])])
def test_a_brawler_with_no_plan_follows_his_kit(a):
    assert victory(a) == pytest.approx(CLUB_WINS, abs=1e-6)


def test_having_no_plan_survives_copying():
    brawler = pickle.loads(pickle.dumps(replace(Brawler(), has="club")))
    assert brawler.plan is None
    assert victory(brawler) == victory("average", settings={"a": brawler}) == pytest.approx(CLUB_WINS, abs=1e-6)


@heedless
def test_brawlers_who_fight_differently_are_not_equal():
    with_the_club, with_his_feet = Brawler(has="club"), Brawler(has="club", plan="kick, punch")
    assert victory(with_the_club) > victory(with_his_feet)
    assert with_the_club != with_his_feet
    assert with_the_club == Brawler(has="club", plan=None) == Brawler(has="club", plan="none")


@pytest.mark.parametrize("a", ["club plan='kick, punch'", Brawler(has="club", plan="kick, punch")])
def test_his_own_plan_comes_first_even_if_it_is_the_usual_one(a):
    with pytest.warns(OddsWarning, match=r"A's plan uses none of the actions of his club \(club-swing, club-thrust\)"):
        assert victory(a) == pytest.approx(victory("holding=melee"))


@pytest.mark.parametrize("a", ["club boxing", "boxing+club", "has=club+boxing"])
def test_kit_is_named_in_any_order(a):
    assert victory(a, "boxing plan=boxer") == pytest.approx(0.6462151, abs=1e-6)  # From brawl-kit.csv.


def test_a_name_of_two_words_needs_no_hyphen():
    assert victory("piston spear boxing") == victory("has=boxing+piston-spear")


def test_nobody_swings_a_club_that_he_lacks():
    assert victory("average", plan_a="best") == pytest.approx(victory("average", plan_a="best", config=None))
    with pytest.warns(OddsWarning, match="can never choose 'club-swing': it needs club, which A does not have"):
        assert victory("average", plan_a="club-swing, kick, punch") == pytest.approx(0.5)


def test_training_does_not_hide_an_idle_weapon():
    with pytest.warns(OddsWarning, match="none of the actions of his club"):
        victory("club boxing", config=PLAIN_KIT)
    with pytest.warns(OddsWarning, match="adds skill or damage to no action"):
        victory("gloves", config=None, settings={"kit.gloves.damage": 2})


@pytest.mark.parametrize(
    ("a", "settings", "error"),
    [
        ("clbu", {}, "did you mean 'club'"),
        ("has=clbu", {}, "has: unknown kit 'clbu'; did you mean 'club'"),
        ("average", {"a.has": "clbu"}, "unknown kit 'clbu'"),
        ("club club", {}, "names 'club' twice"),
        ("club katana plan=boxer", {}, "club and katana each say what he is holding"),
        ("club judo", {}, "club and judo each bring a plan"),
        ("average", {"actions.kick.needs": "bots"}, "actions.kick.needs: unknown kit 'bots'"),
        ("average", {"actions.kick.needs": "club+judo"}, "must be one piece of kit"),
        ("average", {"actions.kick.winds": True}, "actions.kick.winds: .* needs floors"),
        ("average", {"actions.clinch.floors": True}, "unknown setting 'floors'"),
        ("average", {"kit.judo.actions": "chok"}, "kit.judo.actions: unknown action 'chok'"),
        ("average", {"kit.judo.plan": "chok"}, "kit.judo.plan: unknown action 'chok'"),
    ],
)
def test_bad_kit_is_refused(a, settings, error):
    with pytest.raises(InputError, match=error):
        victory(a, settings=settings)


def test_kit_may_be_no_more_than_a_name():
    config = write("balance.toml", '[kit.karate]\n[actions.kick]\nneeds = "karate"\n')
    assert victory("karate", "plan=boxer", config) == pytest.approx(0.5087811, abs=1e-6)  # From brawl.csv.
    with pytest.raises(InputError, match=r"this game has none, so define it under \[kit.karate\]"):
        victory("has=karate", config=None)


def test_a_roster_lists_kit():
    sheet = write(
        "gang.csv", 'Name,STR,AGI,Unarmed,Kit\nThug,5,5,50,Club\nAce,5,5,50,"Piston spear, Boxing"\nBum,5,5,50,-\n'
    )
    found = read(sheet, config=WASTELAND)
    assert found.rows("has", "plan") == [
        ["club", "club-swing"],
        ["boxing+piston-spear", "spear-thrust, punch"],
        ["none", "kick, punch"],
    ]
    assert any(has_key_words(note, "read", "'Kit'", "has") for note in found.table.notes)
    assert victory("Thug", "Bum", roster=sheet) == pytest.approx(CLUB_WINS, abs=1e-6)
    assert has_key_words(read(sheet).notes, "left out", "'Kit'", "line 2", "'Club'", "no kit")
    misspelt = write("slip.csv", "Name,STR,AGI,Unarmed,Kit\nThug,5,5,50,Clubb\n")
    assert refused(misspelt, config=WASTELAND).suggestion == "club"


def test_a_knee_is_its_fields():
    def clincher(strike="knee", **settings):
        return victory("average", plan_a=f"{strike} if foe_held, clinch, punch", config=None, settings=settings)

    stock = clincher()
    assert clincher(**{"actions.knee": Action(4, 30, "1d6+2")}) == stock
    copy = Action(4, 30, "1d6+2", floors=True, winds=True, on_held=True)
    assert clincher("butt", **{"actions.butt": copy}) == pytest.approx(stock)
    plain = clincher("butt", **{"actions.butt": Action(4, 0, "1d6+2")})
    assert clincher(**{"actions.knee.floors": False}) == pytest.approx(plain) != stock


@pytest.mark.parametrize("name", ["club", "kit", "has", "needs", "skill", "pierce", "floors", "grip"])
def test_an_action_may_be_named_like_kit_or_a_field(name):
    settings = {f"actions.{name}": Action(ap=4, handicap=10, damage="1d6+2")}
    for config in (None, PLAIN_KIT):
        odds = brawl("average", "plan=boxer", plan_a=f"{name}, punch", exact=True, settings=settings, config=config)
        assert odds.a_victory == pytest.approx(0.5087811, abs=1e-6)  # It is a kick, as in brawl.csv.


def test_house_rules_name_only_the_kit_in_the_fight():
    plain = brawl("plan=clincher", "average", exact=True).house_rules
    assert brawl("plan=clincher", "average", exact=True, config=WASTELAND).house_rules == plain
    assert not [rule for rule in plain if any(word in rule.lower() for word in ("kit", "grip", "armed attack"))]
    armed = " ".join(brawl("judo plan=shoulder-throw", "club", exact=True, config=WASTELAND).house_rules)
    assert all(word in armed for word in ("floors does so", "armed attack"))
    assert "machete" not in armed
    assert "winded count" not in armed


def test_sequences_use_the_kit_that_he_has():
    table = sequences("club", "average", config=WASTELAND).set_index("sequence")
    # A swing does 3D6 + 2 + 5. One in 20 is a critical, and 45 in 100 face a parry at 40.
    assert table["damage"]["club-swing"] == pytest.approx(17.5 * (2 * 0.05 + 0.45 * 0.6))
    assert "punch, club-swing" in table.index
    assert not table.index.str.contains("machete").any()


@pytest.mark.slow
def test_leagues_and_prices_take_in_kit():
    ranked = league(config=WASTELAND, jobs=1).set_index("name")["score"]
    assert ranked["Machete Raider"] > ranked["Club Thug"] > ranked["Knife Punk"] > ranked["Drifter"]
    few = dict.fromkeys(("perception", "endurance", "agility", "luck"), 5)
    few |= dict.fromkeys(("unarmed", "melee", "athletics", "body_control"), 50)
    prices = cost(game="brawl", config=WASTELAND, settings=few, vary={"strength": "4,5"}, jobs=1).set_index("item")[
        "points"
    ]
    assert prices["machete"] > prices["club"] > prices["pocket-knife"] > prices["boxing"] > 0


@pytest.mark.slow
def test_rulings_and_diff_see_kit():
    moved = rulings("judo strength=8", "average", game="brawl", config=WASTELAND, settings={"brawl.grip": 2})
    assert moved[moved["setting"] == "brawl.grip"]["change"].abs().min() > 0
    nerfed = write("new.toml", WASTELAND.read_text("utf-8").replace("parry = 10", "parry = 0"))
    changed = diff(WASTELAND, nerfed, game="brawl", jobs=1)
    assert len(changed)
    assert (changed[["a", "b"]] == "Prizefighter").any(axis=1).all()
