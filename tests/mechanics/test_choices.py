"""Choices and loops in a designer's steps: what they mean, what is refused, and that nothing hangs."""

import random
import re

import pytest
from support.helpers import DATA, assert_simulation_fits, write
from support.own_rules import equals, loaded, one_step

import analyzer
from analyzer import InputError
from analyzer.errors import RulesFail, TooManyChoices
from analyzer.mechanics.steps.choices import explore

GAMES = DATA / "choices"
A_FIRST = "me.attacker"


def two_steps(first, second, head="", keys=("", "")):
    texts = (
        f'[[steps]]\nname = "{name}"\n{key}\ndo = """\n{do}\n"""\n'
        for name, key, do in zip("XY", keys, (first, second), strict=True)
    )
    return head + "".join(texts)


# Loops


def test_a_loop_that_dice_end_is_solved():
    # He deals one wound for each six in a row, so 1/6 + 1/36 + ... = 1/5 on average.
    game = one_step("while d6 == 6:\n    foe.wounds -= 1", "[stats]\nwounds = 60\n")
    assert equals(game, exact=True, settings={"max_rounds": 1}).a_damage == pytest.approx(1 / 5)


@pytest.mark.parametrize("how", [{"exact": True}, {"trials": 20_000}], ids=["solved", "simulated"])
def test_a_fight_that_has_left_a_while_loop_does_not_come_back(how):
    # It goes round at least once with a chance of 1/2, and twice with 1/4.
    odds = equals(one_step("while n < 2 and d2 == 1:\n    n += 1\nfoe.wounds -= n", "[stats]\nwounds = 2\n"), **how)
    assert [odds.a_wound, odds.a_ko] == pytest.approx([1 / 2, 1 / 4], abs=0.015 if "trials" in how else 1e-12)


def test_a_step_repeats_while_its_test_holds_for_either_and_its_own_names_start_afresh():
    # A has 3 blows and B has 1. Each blow is one wound, however often `dealt` was added to before.
    blows = "if me.blows:\n    dealt += 1\n    me.blows -= 1\nfoe.wounds -= dealt"
    game = two_steps("me.blows = 1 + 2 * me.attacker", blows, "[stats]\nwounds = 9\n", ("", 'repeat = "me.blows"'))
    odds = equals(game, exact=True)
    assert (odds.a_damage, odds.b_damage) == (3, 1)


def test_a_step_does_not_repeat_once_somebody_is_out():
    game = one_step("foe.wounds -= 1 + me.attacker", "[stats]\nwounds = 4\n").replace(
        "do =", 'repeat = "me.wounds"\ndo ='
    )
    assert equals(game, exact=True).a_left == 2


@pytest.mark.parametrize(
    ("game", "path"),
    [
        (one_step("while me.wounds:\n    n += d2\nfoe.wounds -= n"), "steps.clash.do"),
        (one_step("foe.wounds -= 0").replace("do =", 'repeat = "me.wounds"\ndo ='), "steps.clash.repeat"),
        (one_step('while choose("more"):\n    n += 1\nfoe.wounds -= n % 2 * d2', order=A_FIRST), "steps.clash.do"),
        (one_step('while choose("more"):\n    n += 1\nfoe.wounds -= n % 2'), "steps.clash.do"),
        (one_step('while me.wounds:\n    n = choose("a", 0, 1)\nfoe.wounds -= n', order=A_FIRST), "steps.clash.do"),
        (one_step('foe.wounds -= choose("blow", 1, 1000000)', order=A_FIRST), "steps.clash.do"),
        (one_step('foe.wounds -= 2 // choose("split", 0, 2)', order=A_FIRST), "steps.clash.do"),
    ],
    ids=["while", "repeat", "open count", "secret count", "choice inside", "many options", "zero"],
)
@pytest.mark.parametrize("how", [{"exact": True}, {"trials": 20}], ids=["exact", "simulated"])
@pytest.mark.slow
def test_what_cannot_be_played_is_refused_with_its_step(game, path, how):
    with pytest.raises(RulesFail) as refusal:
        equals(game, **how)
    assert refusal.value.path == path


# Mistakes


@pytest.mark.parametrize(
    ("do", "order", "line"),
    [
        ('face = d6\nif choose("hit"): foe.wounds -= face', "", 2),
        ('for i in range(2):\n    if choose("hit"): foe.wounds -= d6', "", 2),
        ('dice = roll(3, 6)\nif choose("hit"):\n    foe.wounds -= sum(dice)', A_FIRST, 3),
        ('dice = roll(3, 6)\nwhile sum(dice) > 17:\n    foe.wounds -= choose("hit")', A_FIRST, 2),
        ("foe.wounds -= choose(hit)", "", 1),
        ('foe.wounds -= choose("a", "b", "c")', "", 1),
        ('foe.wounds -= choose("")', "", 1),
        ("while d6 > 1:\n    break", "", 2),
    ],
)
def test_a_choice_that_cannot_be_made_as_written_is_refused_on_loading(do, order, line):
    with pytest.raises(InputError) as refusal:
        loaded(one_step(do, order=order))
    assert (refusal.value.path, refusal.value.line) == ("steps.clash.do", line + 4)


def test_dice_after_a_secret_choice_or_in_another_branch_are_fine():
    assert equals(one_step('if me.lost:\n    foe.wounds -= d2\nelif choose("hit"):\n    foe.wounds -= d2'), exact=True)


@pytest.mark.parametrize(
    ("key", "text"), [("order", "choose('first')"), ("repeat", "choose('on')"), ("repeat", "d6 > 3")]
)
def test_choose_stands_only_in_a_do_and_a_repeat_rolls_nothing(key, text):
    with pytest.raises(InputError) as refusal:
        loaded(one_step("foe.wounds -= 1").replace("do =", f'{key} = "{text}"\ndo ='))
    assert refusal.value.path == f"steps.clash.{key}"


def test_a_stat_that_is_read_before_a_secret_choice_holds_no_dice():
    config = loaded(one_step('blow = me.damage\nif choose("hit"): foe.wounds -= blow', "[stats]\ndamage = 1\n"))
    with pytest.raises(InputError, match="damage"):
        analyzer.duel("damage=1d6", "average", config=config)


# Best play


def test_with_high_below_low_the_choice_is_low():
    assert equals(one_step('foe.wounds -= choose("blow", 2, -5)', "[stats]\nwounds = 9\n"), exact=True).a_damage == 2


def test_between_sure_wins_he_takes_the_quicker():
    game = one_step('foe.wounds -= me.attacker * choose("blow", 0, 3)', "[stats]\nwounds = 6\n", A_FIRST)
    odds = equals(game, exact=True)
    assert (odds.a_victory, odds.rounds) == (1, 2)


def test_equals_who_do_best_to_wait_are_undecided_in_simulation_too():
    assert analyzer.duel("average", "average", trials=1000, config=GAMES / "standoff.toml").undecided == 1


def test_a_game_with_no_best_play_is_refused_with_the_advice_to_set_a_limit():
    # Hide or run (Everett, 1957): A wins by running while B waits, and B has one throw. Rarer running is always better.
    outcome = "if me.attacker:\n    foe.wounds -= me.acts != foe.acts\n    me.wounds -= me.acts and foe.acts"
    game = two_steps('me.acts = choose("act")', outcome)
    with pytest.raises(RulesFail) as refusal:
        equals(game, exact=True)
    assert refusal.value.advice == "set max_rounds"
    # With one round, he runs two times in three.
    odds = equals(game, exact=True, settings={"max_rounds": 1})
    assert odds.a_victory - odds.b_victory == pytest.approx(1 / 3)


@pytest.mark.parametrize("how", [{"exact": True}, {"trials": 20}], ids=["exact", "simulated"])
def test_too_many_points_of_decision_are_refused_with_what_makes_them(monkeypatch, how):
    monkeypatch.setattr(explore, "MOST_POINTS", 3000)
    game = one_step('total = d1000 * d20\nif choose("hit"): foe.wounds -= total % 2', order=A_FIRST)
    with pytest.raises(TooManyChoices, match="total takes"):
        equals(game, **how)


@pytest.mark.slow
def test_a_stat_that_only_grows_is_refused_by_name():
    game = one_step('me.rage += 1\nif choose("hit"): foe.wounds -= d20 == me.rage', "[stats]\nrage = 0\n", A_FIRST)
    with pytest.raises(TooManyChoices, match="rage"):
        equals(game, trials=20)


# Gang fights


@pytest.mark.parametrize("name", ["luck", "stances", "strike-or-parry"])
def test_gangs_of_one_play_as_a_duel_does(name):
    options = {"config": GAMES / f"{name}.toml", "exact": True}
    duel, gang = (fight("wounds=3", "wounds=2", **options) for fight in (analyzer.duel, analyzer.gang))
    assert gang.a_victory == pytest.approx(duel.a_victory, abs=1e-9)


def test_in_a_gang_fight_each_chooses_as_if_his_foe_played_every_step():
    # B's first foe takes one of his two wounds. B does not strike at the second, who could so finish him for sure. But
    # in a duel that would be the death of both, so the second man guards, and wounds one time in two.
    guard = 'me.guards = me.attacker and foe.wounds == 1 and choose("guard")'
    blow = "if not foe.guards: foe.wounds -= d2 - 1 if me.guards else 1"
    game = two_steps(guard, blow, keys=('against = "each"', 'against = "first"'))
    odds = analyzer.gang("2x average", "wounds=2", exact=True, config=loaded(game), settings={"max_rounds": 1})
    assert odds.a_victory == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("name", "settings"),
    [("stances", {}), ("split-pool", {"steps.split.against": "each", "steps.strike.against": "first"})],
)
@pytest.mark.slow
def test_an_outnumbered_fighter_is_simulated_as_he_is_solved(name, settings):
    options = {"config": GAMES / f"{name}.toml", "settings": settings, "jobs": 1}
    gangs = "2x wounds=1", "wounds=3"
    assert_simulation_fits(
        analyzer.gang(*gangs, trials=50_000, **options), analyzer.gang(*gangs, exact=True, **options).row
    )


@pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
@pytest.mark.slow
def test_a_mangled_game_with_choices_gets_an_answer_or_one_clear_error():
    rng, refused, tries = random.Random(0), 0, 150
    strays = ["while", "choose", 'choose("x")', "d6", "not", "0", "1", "-", "true", "me.wounds", "repeat", "+="]
    for _ in range(tries):
        text = rng.choice(sorted(GAMES.iterdir())).read_text()
        words = re.findall(r'choose\("[^"]*"\)|\w+|\W', text[text.index("[[steps]]") :])
        places = [place for place, word in enumerate(words) if word.strip()]
        words[rng.choice(places)] = rng.choice(["", rng.choice(words), rng.choice(strays), rng.choice(strays)])
        config = write("balance.toml", text[: text.index("[[steps]]")] + "".join(words))
        try:
            odds = analyzer.duel("wounds=2", "wounds=2", config=config, trials=50, explain=True)
            assert odds.a_victory + odds.b_victory + odds.undecided == pytest.approx(1)
        except InputError as error:
            refused += 1
            assert len(str(error)) < 2000
    assert 0 < refused < tries
