"""Against which foes an outnumbered fighter plays each step."""

import random
from pathlib import Path

import pytest
from oracles import steps_by_dice
from oracles.steps_by_python import Game, every_way
from support import random_steps
from support.helpers import DATA, ENOUGH_FIGHTS, assert_count_fits, assert_simulation_fits
from support.lab_visit import Visit
from support.own_rules import loaded

import analyzer
from analyzer import InputError
from analyzer.settings.rulebook import Rulebook
from analyzer.settings.writing import config_text

pytestmark = pytest.mark.filterwarnings("ignore:.*nothing reads")

ENDINGS = ("a_victory", "b_victory", "undecided", "both_fall")
ROLL, BLOW = "me.total = d6", "if me.total > foe.total: foe.wounds -= 1"
ATTACK, GET_UP = "if d6 >= 4 and not me.down: foe.wounds -= 1", "me.down = max(me.down - 1, 0)"
DEFEND = "me.wounds -= foe.total - d6"


def game(*steps, tail=""):
    tables = "".join(f'[[steps]]\ndo = "{step}"\n' for step in steps)
    return loaded(f"[stats]\ndown = 0\nwounds = 2\n{tables}{tail}")


def checked_steps(config):
    return config.mechanic.design.script(Rulebook.open(config.game("duel"), config).terms).steps


@pytest.mark.parametrize(
    ("steps", "expected", "wounding_each"),
    [
        ([ROLL, BLOW, GET_UP], ["each", "each", "last"], [1]),
        ([ROLL, "if me.total < foe.total: me.wounds -= 1"], ["each", "each"], [1]),
        ([ROLL, DEFEND], ["auto", "auto"], []),
        ([ROLL, "foe.wounds -= me.total - 3"], ["first", "first"], []),
        (["if d6 > foe.down: me.wounds -= 1"], ["auto"], [0]),
        (["if not foe.helpers: me.wounds -= 1", ATTACK], ["first", "first"], []),
        (["me.wounds += foe.down", ATTACK], ["first", "first"], []),
        ([GET_UP, ATTACK, GET_UP, "me.wounds -= me.down"], ["first", "first", "last", "last"], []),
    ],
)
def test_what_a_step_does_decides_its_default(steps, expected, wounding_each):
    found = checked_steps(game(*steps))
    assert [step.against for step in found] == expected
    assert [number for number, step in enumerate(found) if step.wounds_each_foe] == wounding_each


def test_a_comparison_in_an_ordered_step_is_not_opposed():
    assert [step.against for step in checked_steps(game(ROLL, BLOW, tail='order = "d6"'))] == ["auto", "auto"]


def test_a_step_that_may_be_attack_or_defence_stops_only_gang_fights():
    config = game(ROLL, DEFEND, tail='[gangs.Pair]\nmembers = "2x average"\n')
    assert analyzer.duel("average", "average", config=config, exact=True).a_victory > 0
    with pytest.raises(InputError, match=r"'Step 1' and 'Step 2'.*first.*each.*last"):
        analyzer.gang("Pair", "average", config=config)
    said = {"steps.step-1.against": "first", "steps.step-2.against": "each"}
    assert analyzer.gang("Pair", "average", config=config, settings=said, exact=True).a_victory > 0.5


def test_an_outnumbered_fighter_strikes_once():
    # B cannot be hurt and always kills, so he takes a round for each foe, unless he strikes at each.
    config = game("if not me.attacker: foe.wounds -= 2")
    assert analyzer.gang("3x average", "average", config=config, exact=True).rounds == pytest.approx(3)
    each = {"steps.step-1.against": "each"}
    assert analyzer.gang("3x average", "average", config=config, settings=each, exact=True).rounds == pytest.approx(1)


def test_a_written_config_keeps_against():
    config = analyzer.load(DATA / "steps/attack-and-defence.toml")
    assert [step.against for step in checked_steps(loaded(config_text(config)))] == ["first", "each"]


def test_answers_about_gangs_say_what_an_outnumbered_fighter_plays():
    config = analyzer.load(DATA / "steps/knock-down.toml")
    sentence = config.mechanic.description.outnumbered_in_words(Rulebook.open(config.game("gang"), config).terms)
    assert sentence and sentence in repr(analyzer.gang("2x average", "average", config=config, exact=True))
    assert sentence in analyzer.worth("average", "attacks=2", "count", game="gang", config=config).notes


def random_fight(rng, **how):
    config, men, texts = random_steps.game(rng, gangs=True, **how)
    sizes = rng.choice([(3, 1), (1, 3), (2, 1), (1, 2), (3, 2), (2, 5)])
    picks = [[rng.randrange(2) for _ in range(size)] for size in sizes]
    gangs = [[men[pick] for pick in side] for side in picks]
    return config, gangs, [", ".join(texts[pick] for pick in side) for side in picks]


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 16))])
def test_a_round_has_the_chances_of_every_way_that_its_dice_can_fall(seed):
    rng, ways = random.Random(seed), None
    while ways is None or all(happened == {"undecided"} for happened, _ in ways):
        config, gangs, texts = random_fight(rng, explodes=False)
        oracle = Game(config, None)

        def play(die, oracle=oracle, gangs=gangs):
            oracle.die = die
            return oracle.gang_fight(*gangs, max_rounds=2)

        ways = every_way(play, 300) if len(gangs[0] + gangs[1]) <= 4 else None
    settings = {"max_rounds": 2, "gang.order": "listed"}
    exact = analyzer.gang(*texts, exact=True, config="balance.toml", settings=settings)
    truth = {name: sum(chance for happened, chance in ways if name in happened) for name in ENDINGS}
    assert {name: exact.row[name] for name in ENDINGS} == pytest.approx(truth, abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_random_gang_fights_agree_with_a_die_by_die_roller(seed):
    rng = random.Random(seed)
    config, gangs, texts = random_fight(rng)
    options = {"config": "balance.toml", "settings": {"max_rounds": 4, "gang.order": "listed"}}
    simulated = analyzer.gang(*texts, trials=100_000, **options)
    if len(gangs[0] + gangs[1]) <= 3:
        assert_simulation_fits(simulated, analyzer.gang(*texts, exact=True, **options).row)
    fought = steps_by_dice.Game(config, seed, ENOUGH_FIGHTS).gang_fights(*gangs, max_rounds=4)
    for name in ENDINGS:
        assert_count_fits(fought.happened[name].sum(), ENOUGH_FIGHTS, simulated.row[name], name)


UNSAID = """
[stats]
skill = 1
[[steps]]
do = "me.total = d6 + me.skill"
[[steps]]
do = "me.wounds -= foe.total - d6"
[gangs.Pair]
members = "2x average"
[[claims]]
game = "gang"
a = "Pair"
b = "average"
between = [0.5, 1]
"""


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:gangs were not compared")
def test_a_report_says_why_it_has_no_gang_fights_and_has_the_rest():
    config = loaded(UNSAID)
    verdicts = analyzer.report("report", config=config, baseline=config, jobs=1)
    assert {"claims", "feel"} <= set(verdicts["topic"])
    assert "need the key" in Path("report/report.md").read_text("utf-8")
    assert Path("report/lab.html").exists()


def test_a_guard_of_once_a_round_does_not_ask_for_outnumbering():
    def situations(step):
        config = game(step, ATTACK)
        return list(Rulebook.open(config.game("duel"), config).in_each_situation())

    assert situations("if not foe.helpers: me.wounds -= d6 == 1") == ["fair"]
    assert situations("foe.wounds -= d6 + me.helpers > 6") == ["fair", "outnumber"]


def test_the_lab_opens_a_gang_fight_that_it_cannot_play_and_says_why():
    visit = Visit("gang", "2x average", "average", config=loaded(UNSAID))
    assert "need the key" in str(visit.view)


def test_the_simulator_knows_the_last_foe_when_some_face_three_and_some_two():
    options = {"config": DATA / "steps/knock-down.toml"}
    gangs = "5x wounds=1", "2x attacks=3 wounds=2"
    assert_simulation_fits(
        analyzer.gang(*gangs, trials=200_000, **options), analyzer.gang(*gangs, exact=True, **options).row
    )
