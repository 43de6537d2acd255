"""Naming gangs, their tables and stories, and what a gang fight refuses."""

import re
import tracemalloc

import numpy as np
import pytest
from support.helpers import ENOUGH_FIGHTS, assert_count_fits, write

import analyzer
from analyzer import Fighter, Gang, InputError, duel, gang
from analyzer.games import STOCK_GAMES
from analyzer.games.gang.narrate import narrate
from analyzer.games.gang.table import OutcomeTable
from analyzer.settings.rulebook import Rulebook

TEN, SEVEN = "F5 W2 sword, 4x F3 axe, 5x F2 knife", "2x F4 sword, 5x F3 axe"
CONFIG = """
[fighters."Maud, the Mad"]
fightin = 5
weapons = "sword"
points = 200
[fighters.Juve]
fightin = 2
weapons = "knife"
[gangs."Sump Rats"]
members = "Maud, the Mad, 2x Juve"
nerve = 9
[gangs.Ouroboros]
members = "Juve, Ouroboros"
[traits.mail]
protection = 2
[traits.quick]
score = 1
"""


@pytest.fixture
def config():
    return analyzer.load(write("balance.toml", CONFIG))


def numbers(odds):
    return {name: value for name, value in odds.row.items() if name not in ("a", "b", "changed")}


@pytest.mark.slow
def test_ten_against_seven():
    # 59.7% ± 0.2 is what a separate die-by-die loop gives: numba_gang in benchmarks/baselines.py.
    assert gang(TEN, SEVEN, jobs=1).a_victory == pytest.approx(0.597, abs=0.002)


def test_the_order_of_writing_changes_nothing_unless_the_line_up_is_listed():
    rewritten = "2x F2 knife, 4x axe, F5 W2 sword, 3 x knife F2", "F3 axe, 2x F4 sword, 4x F3 axe"
    assert numbers(gang(TEN, SEVEN, trials=5000, seed=3)) == numbers(gang(*rewritten, trials=5000, seed=3))
    listed = {"settings": {"gang.order": "listed"}, "trials": 5000}
    assert numbers(gang(TEN, SEVEN, **listed)) != numbers(gang(*rewritten, **listed))


@pytest.mark.slow
def test_counts_follow_the_seed_and_not_the_workers_the_cache_or_an_idle_rule():
    def counts(**options):
        return numbers(gang("3x axe", "F4 sword, knife", **{"precision": 0.002, "seed": 1, "jobs": 1, **options}))

    alone = counts()
    assert alone["a_victory_high"] - alone["a_victory_low"] <= 0.004
    assert counts(jobs=2, cache="kept") == counts(cache="kept") == alone != counts(seed=2)
    assert counts(settings={"a.nerve": 3, "duel.strikes_with": "longest"}) == alone


@pytest.mark.parametrize(
    "spec",
    [
        "Sump Rats",
        "sump  rats",
        "Maud, the Mad, Juve, Juve nerve=9",
        "2×Juve, Maud, the Mad, nerve=9",
        "2 Juve, F5 sword points=200 nerve=9,",
        Gang("Maud, the Mad, 2x Juve", nerve=9),
        Gang([Fighter(fightin=5, weapons="sword", points=200), (2, "Juve")], nerve=9),
    ],
    ids=str,
)
def test_ways_to_name_one_gang(spec, config):
    options = {"exact": True, "settings": {"gang.rout_at": 30}}
    spelt_out = gang("F5 sword points=200, 2x F2 knife nerve=9", "3x axe", **options)
    assert numbers(gang(spec, "3x axe", config=config, **options)) == numbers(spelt_out)


def test_a_comma_in_a_name_or_a_field_parts_nobody(config):
    for text in ("Maud, the Mad", "F3 traits=mail,quick", 'F3 traits="mail, quick"'):
        alone = duel(text, "axe", exact=True, config=config)
        assert gang(text, "axe", exact=True, config=config).a_victory == pytest.approx(alone.a_victory)


def test_paths_change_every_member_and_a_config_only_fills_gaps(config):
    def same(a, b, **options):
        return numbers(gang(a, "2x F3 axe", exact=True, **options)) == numbers(gang(b, "2x F3 axe", exact=True))

    assert same("F5 sword, F2 knife", "F4 sword, F4 knife", settings={"a.fightin": 4})
    assert same("F5 sword, knife", "F5 sword, F1 knife", config=analyzer.Config({"fightin": 1}))
    assert same("sword, knife", "2x sword, 2x knife", settings={"a.count": 2})
    assert same("Sump Rats, axe", "F5 sword points=200, 2x F2 knife, axe", config=config)


def test_a_gang_costs_what_its_members_do(config):
    # Maud's own 200, and for a juve 2 × 10 + 3 × 4 + 25 + 15. An axeman is 3 × 10 + 3 × 4 + 25 + 20.
    odds = gang("Sump Rats", "2x axe mail", exact=True, config=config)
    assert (odds.a_points, odds.b_points) == (200 + 2 * 72, 2 * 87)


@pytest.mark.parametrize("exact", [True, False])
def test_the_tables_add_up(exact):
    odds = gang(
        "F5 W2 sword, 2x F2 knife", "3x axe", start="bushwhack", **{"exact": True} if exact else {"trials": 5000}
    )
    fighters, rounds, left = (odds.tables[name] for name in ("fighters", "rounds", "left"))
    assert list(fighters) == ["side", "name", "count", "falls", "knockouts"]
    totals = fighters[["falls", "knockouts"]].mul(fighters["count"], axis=0).groupby(fighters["side"]).sum()
    assert list(totals["falls"]) == pytest.approx([odds.a_losses, odds.b_losses])
    assert list(totals["knockouts"]) == pytest.approx([odds.b_losses, odds.a_losses])
    assert rounds["round"][0] == 0
    assert rounds["round"] @ (rounds["a_victory"] + rounds["b_victory"]) == pytest.approx(odds.rounds)
    survivors = left[left["winner"] == "a"]
    assert 3 - survivors["left"] @ survivors["chance"] == pytest.approx(odds.a_losses)
    bars = analyzer.chart(fighters).patches
    assert [bar.get_width() for bar in bars] == list(fighters["falls"])


@pytest.mark.slow
def test_stories_end_as_the_odds_say(many_stories):
    game, rng = STOCK_GAMES["gang"], np.random.default_rng(0)
    gangs, settings = ("2x F2 B4 knife", "F2 B4 axe"), {"start": "charge", "gang.rout_at": 50, "duel.reach": "closing"}
    settings["duel.wound"] = "chart"  # It takes fewer dice. How one exchange is told has its own tests.
    exact = gang(*gangs, exact=True, settings=settings)
    matchup = Rulebook.open(game, settings=settings).matchup(*gangs)
    table = OutcomeTable(game.mechanic, matchup.terms, (matchup.a.kinds, matchup.b.kinds))
    stories = [narrate(matchup, table, rng) for _ in range(ENOUGH_FIGHTS)]
    for ending, chance in (("A's victory", exact.a_victory), ("A flees", exact.b_rout)):
        assert_count_fits(sum(ending in story[-1] for story in stories), len(stories), chance, ending)
    assert all("Round 1: 2 against 1" in story for story in stories)


@pytest.mark.parametrize(
    ("a", "options", "message"),
    [
        ("", {}, "gang A '': it has no members"),
        (" , ", {}, "it has no members"),
        ([], {}, "it has no members"),
        ("0x axe", {}, "the count in '0x axe': must be a whole number from 1 to 1,000, not '0'"),
        ("1.5x axe", {}, "must be a whole number"),
        ("3x", {}, "'3x' does not say of whom"),
        ("axe", {"settings": {"a.count": 0}}, "a.count: must be a whole number from 1"),
        ("axe, 2x Juv", {}, "fighter 'Juv': there is nobody of that name; did you mean 'Juve'?"),
        ("Sump Rat", {}, "did you mean 'Sump Rats'?"),
        ("Ouroboros", {}, "'Ouroboros' is a member of itself"),
        ("99999999999x axe", {}, "from 1 to 1,000"),
        ("600x axe, 600x knife", {}, "that is 1,200 fighters, and a gang has at most 1,000"),
        ("600x axe", {"settings": {"a.count": 2}}, "that is 1,200 fighters"),
        (TEN, {"exact": True}, "as 10 against 7 have too many positions; simulate it instead"),
        ("1000x W2 axe", {"exact": True}, "too many positions"),
        (3, {}, "a gang is text, a list of fighters or a Gang"),
    ],
)
def test_what_is_refused(a, options, message, config):
    with pytest.raises(InputError, match=re.escape(message)):
        gang(a, SEVEN, config=config, **options)


@pytest.mark.parametrize(
    ("a", "b", "settings"),
    [
        ("40x B0, F4 B0", "30x B0", {}),  # A blow of Strength 0 never wounds.
        ("30x F0", "30x F0", {}),  # Every exchange is a draw.
        ("30x B0", "30x B0", {"max_rounds": 10_000}),
        ("3x B0, F9 sword", "B0", {"gang.order": "listed"}),  # The one who could end it never gets his turn.
    ],
)
def test_a_fight_that_can_never_end_is_undecided_at_once(a, b, settings):
    odds = gang(a, b, trials=20_000, settings=settings, explain=True, jobs=1)
    assert odds.undecided == 1 and odds.undecided_low > 0.999 and "undecided" in odds.story[-1]


@pytest.mark.parametrize("rout_at", [100, 50])
def test_a_fight_that_can_come_to_a_stand(rout_at):
    # Only A's second fighter can wound, and he can never make up 900 points of Reach.
    a, b, settings = "F0 B0, F3 R0", "F0 B0, F0 B0 R500", {"gang.rout_at": rout_at, "duel.wound": "chart"}
    settings |= {"b.nerve": 12}
    exact, simulated = gang(a, b, exact=True, settings=settings), gang(a, b, trials=20_000, settings=settings)
    assert exact.undecided == 1 == simulated.undecided
    # He can beat one of the two, and faces him if the shuffle puts them at the same place.
    assert exact.tables["fighters"]["knockouts"][1] == pytest.approx(0.5)
    broken = gang(a, b, exact=True, settings=settings | {"b.nerve": 11})
    assert broken.a_rout == pytest.approx(0.5 if rout_at == 50 else 0)
    estimate = gang(a, b, trials=20_000, settings=settings | {"b.nerve": 11})
    assert_count_fits(estimate.a_rout * 20_000, 20_000, broken.a_rout)


def test_a_hundred_different_fighters_a_side():
    mixed = [Fighter(fightin=2 + n % 5, body=2 + n // 5 % 5, reach=n // 25, wounds=1 + n % 2) for n in range(100)]
    odds = gang(mixed, mixed[::-1], trials=2000, jobs=1)
    assert_count_fits(odds.a_victory * 2000, 2000, 0.5)  # The two are the same gang.
    assert len(odds.tables["fighters"]) == 200


@pytest.mark.slow
def test_memory_does_not_grow_with_the_trials():
    def peak(trials):
        tracemalloc.start()
        gang("60x axe", "40x F4 axe", trials=trials, jobs=1)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(100_000) < 1.2 * peak(20_000)


def test_somebody_with_no_gangs_meets_them_only_in_the_list_of_rules():
    rules = analyzer.rules()
    settings = rules[rules["game"] != "brawl"].query("setting != ''")["setting"]
    assert settings.is_unique and {"gang.rout_at", "nerve"} <= set(settings)
    assert "duel.wound" in set(analyzer.rules(game="gang")["setting"])
    moved = analyzer.diff(analyzer.Config(), analyzer.Config({"weapons.axe.reach": 1}))
    assert set(moved["game"]) == {"duel"} and not any("gang" in rule for rule in moved.about["house_rules"])
    with pytest.raises(InputError, match="belongs to the gang"):
        duel("axe", "axe", settings={"gang.rout_at": 50})


def test_a_cell_that_a_grid_has_cached_does_not_lose_its_fates_when_it_is_asked_for_alone():
    options = {"trials": 2000, "cache": "kept"}
    cells = analyzer.grid("3x axe", "2x sword", {"a.count": [1, 2]}, game="gang", **options)
    alone = gang("3x axe", "2x sword", **options)
    assert alone.a_victory == cells.a_victory[0]
    assert 3 * alone.tables["fighters"].falls[0] == pytest.approx(alone.a_losses)
