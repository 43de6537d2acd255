"""A mistake in a designer's steps, or a limit that he passes, gets one error with its place."""

import re
from pathlib import Path

import pytest
from support.helpers import write
from support.own_rules import equals, loaded, one_step

import analyzer
from analyzer import InputError, OddsWarning

HIT = "foe.wounds -= "


@pytest.mark.parametrize(
    ("do", "line", "advice"),
    [
        ("me.total = d20\nif me.total > foe.total:\n    foe.wounds -= 1", 2, "'foe.total' is read .* make two steps"),
        ("foe.wounds -= 1\nfoe.stunned = true", 2, r"'foe.stunned' is set where .* under \[stats\]"),
        ("foe.wonds -= 1", 1, "did you mean 'foe.wounds'"),
        ("hits = d6\nfoe.wounds -= hits + hist", 2, "nothing gives 'hist'; did you mean 'hits'"),
        ("hits = d6\nhits += 1\nfoe.wounds -= 1", 1, "'hits' is assigned and never read"),
        ("wounds -= 1", 1, "write me.wounds or foe.wounds"),
        ("enemy.wounds -= 1", 1, "write me.wounds or foe.wounds"),
        ("me.lost = 1", 1, "steps cannot change"),
        ("me.wounds = 1\nfoe.wounds -= d6", 1, "takes only [+]= and -="),
        (HIT + "d6 / 2", 1, "use //"),
        (HIT + "d6 * 0.5", 1, "no whole number"),
        (HIT + "round(d6)", 1, "rounds up"),
        ("if d6 = 6:\n    foe.wounds -= 1", 1, "write =="),
        ("if d6 > 3\n    foe.wounds -= 1", 1, "colon"),
        ("if d6 => 3:\n    foe.wounds -= 1", 1, "write <= or >="),
        ("if d6 > 3:\nfoe.wounds -= 1", 2, "indented"),
        ("if d6 > 3:\n    foe.wounds =- 1", 2, "'=-' would replace the value; write -="),
        ("me.wounds=+ 1", 1, "write [+]="),
        ("foe.wounds--", 1, "-= 1"),
        ("pool = roll(3, 6)\nfoe.wounds -= pool", 2, "is a pool, not a number"),
        (HIT + "count(3d6 >= 5)", 1, r"write roll\(3, 6\)"),
        (HIT + "count(roll(3, 6) >= 4+)", 1, "write >= 4"),
        (HIT + "max(2d6)", 1, r"highest\(roll"),
        (HIT + "4d6kh3", 1, r"highest\(roll\(4, 6\), 3\)"),
        (HIT + "d6!", 1, "explode=6"),
        (HIT + "d%", 1, "d100"),
        (HIT + "d6 > 3 ? 1 : 0", 1, "X if TEST else Y"),
        (HIT + "sum(roll(2, 6, explode=6, compound=6))", 1, "not both"),
        (HIT + "sum(roll(2, 6, explodes=6))", 1, "did you mean 'explode'"),
        ('foe.wounds -= 1\nevent("victory")', 2, "named like a column"),
        ("face = d6\nif face == 5 or 6:\n    foe.wounds -= 1", 2, "face == 5 or face == 6"),
        (HIT + "(-1 and d6 > 3)", 1, "is a number"),
        ("if d6 <= 2²: foe.wounds -= 1", 1, "no plain digit"),
        (HIT + "d66 > 40", 1, r"10 \* d6 \+ d6"),
        ("def = 1\nfoe.wounds -= def", 1, "'def' is a reserved word"),
        ("x = d6\nfoe.wounds -= x + raise", 2, "'raise' is a reserved word"),
        ('foe.wounds -= 1\nevent("2d6 hit")', 2, "the event '2d6 hit' needs"),
        ("import os", 1, "not in the language"),
        (HIT + "1000000001", 1, "at most 1,000,000,000"),
        (HIT + " + ".join(["d6"] * 62), 1, "over 60 operations"),
        (HIT + "-" * 5000 + "1", 1, "nested too deeply"),
        ("".join(f"{' ' * depth}if d6 > 1:\n" for depth in range(9)) + " " * 9 + HIT + "1", 10, "nested over 8 deep"),
        ("foe.wounds -= 1\n" * 201, 1, "at most 200 lines"),
        (f"foe.wounds -= 1  # {'x' * 20_000}", 1, "20,000 characters"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_refused_on_loading_with_its_step_and_line(do, line, advice):
    with pytest.raises(InputError) as refusal:
        loaded(one_step(do))
    error = refusal.value
    assert (error.file, error.line) == ("balance.toml", line + 4)
    assert (error.path, error.places[-1].line) == ("steps.clash.do", line)
    assert re.search(advice, error.explanation)


@pytest.mark.parametrize(
    ("do", "line", "column", "suggestion"),
    [
        ("if d6 > 3:\n    foe.wonds -= 1", 2, 5, "foe.wounds"),
        ("  hits = 2d6\n  foe.wounds –= 2d6 × hits + hist", 2, 30, "hits"),
        (HIT + "higest(roll(2, 6))", 1, 15, "highest"),
    ],
)
def test_a_misspelt_word_has_its_column_and_a_suggestion(do, line, column, suggestion):
    with pytest.raises(InputError) as refusal:
        loaded(one_step(do))
    in_the_step = refusal.value.places[-1]
    assert (in_the_step.line, in_the_step.column, refusal.value.suggestion) == (line, column, suggestion)


def test_a_stat_may_be_named_like_a_word_of_pythons():
    assert equals(one_step(HIT + "2d1 > foe.def + ME.As", "[stats]\ndef = 1\nas = 0\n"), exact=True).both_fall == 1


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (one_step(HIT + "1", order="me.sped"), "line 3.* step 'Clash', order: nothing gives 'me.sped'"),
        (one_step(HIT + "1") + 'ties = "together"', "needs an order"),
        (one_step(HIT + "1") * 2, "also called 'Clash'"),
        (one_step(HIT + "1").replace("[[steps]]", "[steps]"), "two pairs of brackets"),
        ('[[steps]]\ndo = "foe.wounds -= 1"\n' * 51, "from 1 to 50 steps"),
        (one_step("".join(f'event("e{number}")\n' for number in range(21))), "at most 50 steps, 20 events"),
        ("[stats]\nskill = 3", r"needs \[\[steps\]\]"),
        (one_step(HIT + "1", "[stats]\npoints = 3\n"), "line 2.* stats.points: 'points' has a meaning of its own"),
        (one_step(HIT + "1", "[stats]\nA = 3\n"), 'short = "A"'),
        (one_step(HIT + "1", '[stats]\nskill = { range = "1..6" }\n'), "needs a default"),
        (one_step(HIT + "1", "[stats]\nwounds = 1001\n"), "from 1 to 1,000"),
        (one_step(HIT + "c[d6]", "[rules]\nc = { 1 = 0, 3 = 1 }\n"), "line 2.* lacks an entry for 2"),
        (one_step(HIT + "1") + '[traits.lucky]\nwhen = "d6 > 3"', "can roll no dice"),
        (one_step("me.luck -= 1\n" + HIT + "me.luck", "[stats]\nluck = 1\n[traits.x]\nluck = 'd6'\n"), "hold no dice"),
        (one_step(HIT + "1", 'start = "charge"\n'), "no step or trait reads me.charging"),
        (one_step(HIT + "1", 'start = "bushwhack"\n'), "unknown value 'bushwhack'"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_around_the_steps_is_refused(text, error):
    with pytest.raises(InputError, match=rf"balance.toml.*{error}"):
        equals(text, exact=True)


@pytest.mark.parametrize("how", [{"exact": True}, {"trials": 1000}], ids=["solved", "simulated"])
@pytest.mark.parametrize(
    ("do", "line", "cause"),
    [
        (HIT + "sum(roll(1001, 6))", 1, "over 1,000 dice"),
        (HIT + "d1001", 1, "from 1 to 1,000 sides"),
        (HIT + "sum(roll(2, 6, explode=1))", 1, "explodes on every face"),
        (HIT + "6 // (d6 - 1)", 1, "divides by zero"),
        ("for i in range(1001):\n    foe.wounds -= 1", 1, "loops over 1,000 times"),
        ("for i in range(32):\n    for j in range(32):\n        foe.wounds -= 1", 2, "loops over 1,000 times"),
        ("x = d6\nfor i in range(70):\n    x *= 2\nfoe.wounds -= x", 3, "passes 1,000,000,000"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_fight_that_passes_a_limit_is_refused_with_its_step(do, line, cause, how):
    with pytest.raises(InputError, match=f"step 'Clash', line {line}.*{cause}"):
        equals(one_step(do), **how)


@pytest.mark.parametrize(
    "do",
    [
        HIT + "sum(roll(1000, 2)) > 0",
        HIT + "d1000 > 0",
        "for i in range(1000):\n    foe.wounds -= i == 999",
        "foe.wounds -= 0\n" * 199 + HIT + "1",
        "".join(f"{' ' * depth}if true:\n" for depth in range(8)) + " " * 8 + HIT + "1",
        HIT + "1000000000",
        "foe.wounds –= 2 × 3 − 5",
        "x=-1\nfoe.wounds -= x ==-1  # x =- 1",
    ],
    ids=lambda value: value[-24:],
)
def test_a_game_that_only_comes_near_a_limit_or_a_mistake_is_played(do):
    assert equals(one_step(do), exact=True).both_fall == pytest.approx(1)


def test_a_fault_counts_only_for_fighters_who_can_reach_it():
    config = loaded(one_step(HIT + "d6 // me.size > 2", "[stats]\nsize = 1\n"))
    assert analyzer.duel("average", "size=2", config=config, exact=True).a_wound == pytest.approx(4 / 6)
    with pytest.raises(InputError, match="divides by zero, when 'average' fights 'size=0'"):
        analyzer.duel("average", "size=0", config=config, exact=True)


@pytest.mark.parametrize("how", [{"exact": True}, {"trials": 1000}], ids=["solved", "simulated"])
@pytest.mark.parametrize("fight", [analyzer.duel, analyzer.gang])
def test_a_fault_in_a_fight_has_its_step_and_line_as_fields(fight, how):
    with pytest.raises(InputError) as refusal:
        fight("average", "average", config=loaded(one_step("x = d6 - 1\nfoe.wounds -= 6 // x")), **how)
    assert (refusal.value.path, refusal.value.places[-1].line) == ("steps.clash.do", 2)


def test_a_counter_that_only_grows_is_simulated_and_named_by_the_solver():
    text = one_step("me.rage += 1\nfoe.wounds -= d20 == 1 and me.rage > 0", "[stats]\nrage = 0\n")
    with pytest.raises(InputError, match="rage takes over 200 values"):
        equals(text, exact=True)
    # Both hit once in 400 exchanges, of the 39 in which either does.
    assert equals(text, trials=20_000).both_fall == pytest.approx(1 / 39, abs=5 * (1 / 39 / 20_000) ** 0.5)


def test_a_stat_that_nothing_reads_is_warned_of():
    with pytest.warns(OddsWarning, match="nothing reads armour"):
        loaded(one_step(HIT + "1", "[stats]\narmour = 3\n"))


@pytest.mark.parametrize(
    "code", ["open('ran', 'w')", "[open('ran', 'w') for x in (1,)]", "(lambda: open('ran', 'w'))()"]
)
def test_no_text_of_a_config_is_run(cli, code):
    for text in (one_step(code), one_step(HIT + "1", order=code), one_step(HIT + "1") + f'[traits.x]\nwhen = "{code}"'):
        write("balance.toml", text)
        ran = cli("duel", "average", "average")
        assert (ran.status, len(ran.err.splitlines())) == (2, 1) and not Path("ran").exists()


def test_an_event_that_only_a_setting_adds_is_refused_at_its_line():
    with pytest.raises(InputError, match="would be a new column") as caught:
        equals(one_step(HIT + "d2"), settings={"steps.clash.do": HIT + 'd2\nevent("cheer")'})
    assert (caught.value.path, caught.value.places[-1].line) == ("steps.clash.do", 2)
