"""A designer's own dice, joined pools, matching sets and ranges, in whole games."""

import random
import re
import tomllib
from collections import Counter

import pytest
import tomli_w
from oracles.steps_by_python import Game
from support.helpers import DATA, assert_count_fits, assert_simulation_fits, write
from support.own_rules import loaded, one_step

import analyzer
from analyzer import InputError, duel
from analyzer.errors import TooBig
from analyzer.mechanics.steps import rolls
from analyzer.settings.writing import config_text

pytestmark = pytest.mark.filterwarnings("ignore:.*nothing reads")

DICE = """
[dice]
fate = [-1, 0, 1]
odd = [1, 1, 3]
red = ["", "hit", "hit hit edge"]
blue = ["block", "edge"]
"""
SYMBOLS = DATA / "steps/symbols.toml"
HIT = "foe.wounds -= "

GAMES = [
    "p = roll(me.n, fate) + roll(1, 2)\nfoe.wounds -= highest(p, 2) - lowest(p) + (matches(p) > 1) - 2",
    'p = roll(me.n, red) + roll(1, blue)\nfoe.wounds -= count(p, "hit") - count(p, "block") * count(p, "edge")',
    'foe.wounds -= count(roll(1, red if me.n > 1 else blue), "edge")',
    "foe.wounds -= sum(roll(1, 2) + (roll(d2, 2) if d2 > 1 else roll(1, fate) if me.n > 1 else roll(0, 2))) - 2",
    "p = roll(me.n, odd, reroll=1)\nfoe.wounds -= count(1 < p <= 3) + count(d2 >= p > 0) - 1",
    "p = roll(me.n, 3)\nq = roll(1, 2)\nfoe.wounds -= count(p + q >= d2 + 1) - count(q == 2) + sum(p + q) // 6",
    "p = roll(me.n, 3)\nlow = d2\nfor f in range(low, 4):\n    low += 1\n    foe.wounds -= count(p == f) * f // 3",
    "for i in range(d2 - 2, 1):\n    if d2 > 1:\n        p = roll(i + 2, 2)\nfoe.wounds -= matches(p) + lowest(p) - 2",
    "p = roll(1, 2)\nn = 0\nwhile n < 2 and sum(p) < 2:\n    n += 1\n    p = roll(n, fate)\nfoe.wounds -= highest(p)",
    "p = roll(me.n, 2) if d2 > 1 else roll(1, odd) + roll(1, 2)\nfoe.wounds -= matches(p) - count(p != 1)",
]


@pytest.mark.parametrize("do", GAMES, ids=range(len(GAMES)))
@pytest.mark.slow
def test_every_engine_agrees_with_every_way_that_the_dice_can_fall(do, monkeypatch):
    config = tomllib.loads(DICE) | {"stats": {"n": 1, "wounds": 2}, "steps": [{"do": do}]}
    write("balance.toml", tomli_w.dumps(config))
    truth = Game(config, None).chances_of_endings(({"n": 2}, []), ({}, []), "fair", 2, most=100_000)
    options = {"config": "balance.toml", "settings": {"max_rounds": 2}}
    exact = duel("n=2", "n=1", exact=True, **options)
    for name in ("a_victory", "b_victory", "both_fall"):
        assert exact.row[name] == pytest.approx(truth[name], abs=1e-12), name
    assert_simulation_fits(duel("n=2", "n=1", trials=30_000, **options), exact.row)

    # Now real dice serve for every fresh roll, and for some of the held ones, so that a name holds both kinds.
    rng = random.Random(1)
    monkeypatch.setattr(rolls, "suits_tables", lambda *_: rng.random() < 0.4)
    monkeypatch.setattr(rolls, "small_joint", lambda *_: None)
    assert_simulation_fits(duel("n=2", "n=1", trials=30_000, **options), exact.row)


BY_A_LOOP = """p = roll(10, 10)
best = 0
for face in range(1, 11):
    best = max(best, count(p == face))
foe.wounds -= best >= 3"""


def test_a_loop_over_faces_is_simulated_as_matches_is_solved():
    exact = duel("average", "average", config=loaded(one_step(HIT + "matches(roll(10, 10)) >= 3")), exact=True)
    assert_simulation_fits(duel("average", "average", config=loaded(one_step(BY_A_LOOP)), trials=50_000), exact.row)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reading", "cause", "chance"),
    [
        ("sum(roll(1000, 1000)) > 500_500", "over 20,000 totals", 0.5),
        ("highest(roll(1000, 1000), 500) % 2", "too large", 0.5),
    ],
)
def test_a_roll_that_is_too_large_to_solve_is_simulated(reading, cause, chance):
    options = {"config": loaded(one_step(HIT + reading)), "settings": {"max_rounds": 1}}
    with pytest.raises(TooBig, match=f"step 'Clash', line 1.*{cause}"):
        duel("average", "average", exact=True, **options)
    assert_count_fits(duel("average", "average", trials=1000, **options).a_wound * 1000, 1000, chance)


@pytest.mark.slow
def test_a_deck_that_lasts_from_round_to_round_is_solved():
    odds = duel("average", "average", config=DATA / "steps/lasting-deck.toml", exact=True)
    assert odds.a_victory == pytest.approx(0.671222765, abs=1e-9)


@pytest.mark.parametrize("how", [{"exact": True}, {"trials": 20_000}], ids=["solved", "simulated"])
def test_each_of_twenty_events_has_its_own_chance(how):
    lines = [f'if d20 <= {number}: event("e{number}")' for number in range(1, 19)]
    lines += ['if d2 > 1: event("twice")'] * 2 + ['for i in range(3):\n    if d2 > 1: event("looped")', HIT + "d6 > 4"]
    odds = duel("average", "average", config=loaded(one_step("\n".join(lines))), **how)
    truth = {f"b_e{number}": number / 20 for number in range(1, 19)} | {"a_twice": 3 / 4, "a_looped": 7 / 8}
    assert {name: odds.row[name] for name in truth} == pytest.approx(truth, abs=0.02 if "trials" in how else 1e-12)


def test_a_player_chooses_the_better_die():
    # An odd die wounds every time, and a red one wounds only twice in three.
    do = 'foe.wounds -= count(roll(1, red), "hit") if choose("red") else highest(roll(1, odd) + roll(1, fate))'
    options = {"config": loaded(one_step(do, DICE, order="me.attacker"))}
    assert duel("average", "average", exact=True, **options).a_victory == pytest.approx(1)
    assert duel("average", "average", trials=1000, **options).a_victory == 1


def test_feel_counts_the_dice_of_a_joined_pool():
    # Both fall in the first exchange, in which each rolls five dice, and rolls each odd one again twice in three.
    game = loaded(one_step(HIT + "matches(roll(3, fate) + roll(2, odd, reroll=1))", DICE))
    assert analyzer.feel(config=game)["dice"].iloc[0] == pytest.approx(2 * (5 + 2 * 2 / 3))


def test_a_told_fight_shows_the_faces_and_reads_them_rightly():
    story = str(duel("axe", "rapier", config=SYMBOLS, explain=True, seed=1).story)
    blows = re.findall(r"rolls (1 heavy \[.*?\] \+ 1 light \[.*?\]) \(hit: (\d+)\).*?reads blow \(edge: (\d+)\)", story)
    assert blows
    for dice, hits, edges in blows:
        shown = Counter(re.findall(r"[a-z]+", dice))
        assert (shown["hit"], shown["edge"]) == (int(hits), int(edges))


@pytest.mark.parametrize(
    "typed", ["hit, -, hit edge", "Hit,,hit  edge", '["hit", "", "hit edge"]', ["hit", "", "hit edge"]]
)
def test_a_die_is_a_setting(typed):
    edited = re.sub(r"(?m)^light = \[.*", 'light = ["hit", "", "hit edge"]', SYMBOLS.read_text())
    truth = duel("axe", "rapier", config=loaded(edited), exact=True).a_victory
    assert duel("axe", "rapier", config=SYMBOLS, settings={"dice.light": typed}, exact=True).a_victory == truth
    assert truth != duel("axe", "rapier", config=SYMBOLS, exact=True).a_victory


def test_hits_gives_the_chances_of_a_roll_of_the_game():
    # Of the six sides of a heavy die, one has no hit, two have one and three have two.
    found = analyzer.hits('count(roll(2, heavy), "hit")', config=SYMBOLS)
    assert list(found["hits"]) == [0, 1, 2, 3, 4]
    assert list(found["chance"] * 36) == pytest.approx([1, 4, 10, 12, 9])
    with_an_axe = analyzer.hits('count(roll(me.heavy, heavy), "edge")', config=SYMBOLS, settings={"a.weapons": "axe"})
    assert list(with_an_axe["at_least"]) == pytest.approx([1, 1 / 6])


def test_hits_takes_plain_dice_with_no_config():
    assert analyzer.hits("highest(roll(4, 6), 3)")["chance"].iloc[-1] == pytest.approx(21 / 1296)
    assert list(analyzer.hits("d2 - 2 * d2")["hits"]) == [-3, -2, -1, 0]


@pytest.mark.parametrize(
    ("roll", "config", "cause"),
    [
        (3, SYMBOLS, "give the whole roll"),
        ("heavy", SYMBOLS, "is a die"),
        ("me.note + d6", SYMBOLS, "is no stat"),
        ("me.body + d6", None, "need a config with steps"),
        ("6 // (d6 - 1)", None, "divides by zero"),
    ],
)
def test_hits_refuses_what_is_no_roll(roll, config, cause):
    with pytest.raises(InputError, match=cause):
        analyzer.hits(roll, config=config)


def test_a_config_with_dice_is_written_as_it_is_read():
    config = analyzer.load(SYMBOLS)
    assert loaded(config_text(config)).mechanic == config.mechanic


def test_a_stat_may_be_called_dice():
    text = one_step(HIT + "count(roll(me.dice, 6) == 6)", "dice = 2\n[stats]\ndice = 1\n")
    for config in (loaded(text), loaded(config_text(loaded(text)))):
        assert duel("average", "average", config=config, exact=True).a_wound == pytest.approx(11 / 36)


@pytest.mark.parametrize(
    ("do", "advice"),
    [
        (HIT + "sum(roll(3, [1, 2, 2]))", r"under \[dice\], as in mine = \[1, 2, 2\], and write roll\(3, mine\)"),
        (HIT + "chart[roll(3, 6)]", r"write chart\[sum\(roll\(3, 6\)\)\]; .* under \[dice\]"),
        (HIT + 'sum(roll(3, "fate"))', "no quotation marks"),
        (HIT + "sum(roll(3, fat))", "did you mean 'fate'"),
        (HIT + "sum(roll(3, green))", r"under \[dice\]"),
        (HIT + "2 * fate", r"is a die; .* sum\(roll\(1, fate\)\)"),
        (HIT + "roll(2, red)", r'count\(roll\(2, red\), "hit"\)'),
        (HIT + "sum(roll(2, red))", "shows symbols, and no numbers"),
        (HIT + 'count(roll(2, red) == "hit")', r'count\(roll\(2, red\), "hit"\)'),
        (HIT + "count(roll(2, red), hit)", 'write "hit"'),
        (HIT + 'count(roll(2, red), "hits")', "did you mean 'hit'"),
        (HIT + 'count(roll(2, red), "block")', "no die of .* has the symbol 'block'"),
        (HIT + 'count(roll(2, 6), "hit")', "no dice with symbols"),
        (HIT + 'count(red, "hit")', r"roll\(N, red\)"),
        (HIT + 'count(roll(1, red) + roll(1, 6), "hit")', "numbers and dice with symbols"),
        ('p = roll(1, red)\nif d2 > 1:\n    p = roll(1, 6)\nfoe.wounds -= count(p, "hit")', "numbers and dice with"),
        (HIT + 'count(roll(2, red, reroll=1), "hit")', "has symbols, so it takes no reroll"),
        (HIT + "sum(roll(2, fate, explode=1))", "a face below 1"),
        (HIT + "highest(roll(1, 6) + d8)", r"write roll\(1, 8\)"),
        (HIT + "count(3 <= roll(2, 6) >= 4)", r"count\(3 <= pool <= 4\)"),
        ("p = roll(1, 6)\np += roll(1, 8)\nfoe.wounds -= sum(p)", "join the rolls in one line"),
        ("p = roll(1, 6)\nq = roll(1, 8)\nfoe.wounds -= highest(p + q)", "join the rolls in one line"),
        ("p = roll(2, 6)\nfoe.wounds -= p[0]", "have no order"),
        ("for die in roll(2, 6):\n    foe.wounds -= die", r"count\(pool == face\)"),
        ("for i in range(1, 7, 2):\n    foe.wounds -= i", r"range\(1, 7\)"),
        ("fate = d6\nfoe.wounds -= 1", "is a die"),
        (HIT + "sum(" + " + ".join(["roll(1, 6)"] * 1500) + ")", "at most 50 rolls|nested too deeply"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_wrong_try_is_shown_the_right_way(do, advice):
    with pytest.raises(InputError, match=f"step 'Clash', line [0-9].*({advice})"):
        loaded(one_step(do, DICE + "[rules]\nchart = { 1 = 0, 2 = 1 }\n"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('mine = [0, "hit"]', "numbers or symbols, but not both"),
        ('mine = ["", "2 hits"]', '"hit hit edge"'),
        ('mine = ["", "hit, hit"]', "names with spaces between"),
        ('mine = [[], ["hit"]]', "names with spaces between"),
        ("mine = [1, 1.5]", "a face must be a whole number"),
        ("mine = [true, false]", "neither a whole number"),
        ("mine = []", "from 1 to 1,000 faces"),
        ("mine = 6", "must be a list of faces"),
        ('mine = "d6"', "no list of faces"),
        ("d6 = [1, 2]", "a meaning of its own"),
        ("bonus = [1, 2]", "declared twice"),
    ],
)
def test_a_bad_die_is_refused_at_its_line(line, cause):
    with pytest.raises(InputError, match=f"line 4.*{cause}"):
        loaded(one_step(HIT + "bonus", f"[rules]\nbonus = 1\n[dice]\n{line}\n"))
