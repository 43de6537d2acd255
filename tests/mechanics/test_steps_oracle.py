"""The solver, the simulator and the narrator, against a roller of real dice and against each other."""

import random
import re
from collections import Counter
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from oracles import steps_by_dice
from oracles.steps_by_python import Game, every_way
from support import random_steps
from support.helpers import DATA, ENOUGH_FIGHTS, assert_fights_fit, assert_simulation_fits, chances, write

import analyzer
from analyzer import InputError, duel
from analyzer.dice.joint import joint
from analyzer.dice.pool import Die, Pool
from analyzer.dice.readings import Reading
from analyzer.errors import TooBig
from analyzer.games.duel.rules import fight_of
from analyzer.mechanics.steps import simulate
from analyzer.settings.rulebook import Rulebook

pytestmark = pytest.mark.filterwarnings("ignore:.*nothing reads", "ignore:. can never wound")


def seeds(quick, in_all):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, in_all))]


def start_of(rng, config):
    text = str(config)
    return rng.choice(
        ["fair", *(start for start, fact in (("charge", "charging"), ("surprise", "surprised")) if fact in text)]
    )


@pytest.mark.parametrize("seed", seeds(quick=10, in_all=50))
def test_random_games_agree_with_a_die_by_die_roller(seed):
    rng = random.Random(seed)
    config, men, texts = random_steps.game(rng)
    start, limit = start_of(rng, config), rng.choice([4, 9])
    options = {"config": "balance.toml", "start": start, "settings": {"max_rounds": limit}}
    exact = duel(*texts, exact=True, **options)
    assert_simulation_fits(duel(*texts, trials=100_000, **options), exact.row)
    assert_fights_fit(steps_by_dice.Game(config, seed, ENOUGH_FIGHTS).duels(*men, start, limit), exact)


@pytest.mark.parametrize("seed", seeds(quick=5, in_all=20))
def test_random_games_have_their_exact_odds_when_every_turn_is_played_apart(seed, monkeypatch):
    monkeypatch.setattr(simulate, "_DRAWS_A_FIGHT", -1)
    monkeypatch.setattr(simulate, "_DRAWS_A_TURN", 0)
    _, _, texts = random_steps.game(random.Random(seed))
    options = {"config": "balance.toml", "settings": {"max_rounds": 4}}
    assert_simulation_fits(duel(*texts, trials=50_000, jobs=1, **options), duel(*texts, exact=True, **options).row)


@pytest.mark.parametrize("seed", seeds(quick=10, in_all=40))
def test_an_exchange_has_the_chances_of_every_way_that_its_dice_can_fall(seed):
    rng, ways = random.Random(seed), None
    while ways is None:
        config, men, texts = random_steps.game(rng, explodes=False)
        start, game = start_of(rng, config), Game(config, None)

        def play(die, game=game, men=men, start=start):
            game.die = die
            return game.duel(*men, start, 1)[0]

        ways = every_way(play, 2000)
    exact = duel(*texts, exact=True, config="balance.toml", start=start, settings={"max_rounds": 1})
    truth = {name: sum(chance for happened, chance in ways if name in happened) for name in chances(exact)}
    assert {name: exact.row[name] for name in truth} == pytest.approx(truth, abs=1e-12)


@pytest.mark.parametrize("seed", seeds(quick=3, in_all=20))
def test_a_whole_fight_has_the_chances_of_every_way_that_its_dice_can_fall(seed):
    rng, truth = random.Random(seed), None
    while not truth or max(truth.values()) > 0.99:
        config, men, texts = random_steps.game(rng, explodes=False)
        start = start_of(rng, config)
        truth = Game(config, None).chances_of_endings(*men, start, max_rounds=6, most=100)
    exact = duel(*texts, exact=True, config="balance.toml", start=start, settings={"max_rounds": 6})
    for name in ("a_victory", "b_victory", "both_fall"):
        assert exact.row[name] == pytest.approx(truth[name], abs=1e-12), name


@pytest.mark.parametrize("seed", range(12))
def test_readings_of_one_pool_have_the_joint_chances_of_its_dice(seed):
    rng = random.Random(seed)
    die = Die(4, rng.choice([0, 1, 3]), *rng.choice([(0, False), (4, False), (4, True)]))
    roll = Pool(die, rng.randint(1, 2))
    kinds = rng.sample(["sum", "highest", "lowest", ">=", "==", "<"], rng.randint(1, 3))
    readings = tuple(Reading(kind, rng.randint(1, 4) * (kind != "sum")) for kind in kinds)
    # One of the first dice: its face after any re-roll, and then up to 17 more, which leaves out 4 ** -17.
    first = {face: (face > die.reroll) / 4 + die.reroll / 16 for face in range(1, 5)}
    runs = [([face], chance) for face, chance in first.items() if face < 4 or not die.explode]
    runs += [
        ([4] * fours + [last], first[4] / 4**fours)
        for fours in range(1, 18 if die.explode else 0)
        for last in (1, 2, 3)
    ]
    truth = Counter()
    for dice in product(runs, repeat=roll.dice):
        faces = sorted(face for run, _ in dice for face in ([sum(run)] if die.compounds else run))
        read = {"sum": lambda k, faces=faces: sum(faces), "highest": lambda k, faces=faces: sum(faces[-k:])}
        read |= {"lowest": lambda k, faces=faces: sum(faces[:k]), "==": faces.count}
        read |= {
            ">=": lambda k, faces=faces: sum(f >= k for f in faces),
            "<": lambda k, faces=faces: sum(f < k for f in faces),
        }
        truth[tuple(read[kind](number) for kind, number, *_ in readings)] += dice[0][1] * (
            dice[1][1] if dice[1:] else 1
        )
    together = joint((roll,), readings)
    found = dict(zip(map(tuple, together.values.tolist()), together.chances, strict=True))
    assert max(abs(found.get(values, 0) - truth[values]) for values in {*found, *truth}) < 1e-9


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_the_pools_written_as_steps_equal_the_built_in_duel(seed):
    rng = random.Random(seed)
    texts = [
        f"fightin={rng.randint(0, 9)} body={rng.randint(0, 5)} wounds={rng.randint(1, 3)} "
        f"modifier={rng.randint(-1, 2)} "
        f"two_weapons={rng.randint(0, 1)} {rng.choice(['knife', 'axe', 'sword'])}"
        for _ in "ab"
    ]
    rules = {"hit_on": rng.randint(3, 6), "critical_margin": rng.randint(1, 4)}
    own = duel(
        *texts, exact=True, config=DATA / "steps/pool.toml", settings={f"rules.{k}": v for k, v in rules.items()}
    )
    stock = duel(*texts, exact=True, settings={f"duel.{name}": value for name, value in rules.items()})
    names = [column.name for column in stock.columns if column.name != "draw"]
    assert {name: own.row[name] for name in names} == pytest.approx(
        {name: stock.row[name] for name in names}, abs=1e-10, rel=1e-10, nan_ok=True
    )


@pytest.mark.parametrize("seed", seeds(quick=3, in_all=20))
def test_a_told_exchange_leads_to_each_state_with_the_solvers_chance(seed):
    rng, ways = random.Random(seed), None
    while ways is None or len({state for state, _ in ways}) < 2:
        _, _, texts = random_steps.game(rng, explodes=False)
        config = analyzer.load("balance.toml")
        fight = fight_of(config.mechanic, Rulebook.open(config.game("duel"), config).matchup(*texts))

        def play(die, fight=fight):
            loaded = SimpleNamespace(integers=lambda low, high: die(high - low))
            state, _ = fight.exchange.tell(0, 1, fight.start.tolist(), fight.schedule.at(1), ("A", "B"), loaded)
            return tuple(state)

        ways = every_way(play, 500)
    told = Counter()
    for state, chance in ways:
        told[state] += chance
    solved = fight.exchange.solver(np.array([0]), np.array([1]))(fight.start[None], fight.schedule.at(1), False)
    assert dict(zip(map(tuple, solved.after.tolist()), solved.chance[:, 0], strict=True)) == pytest.approx(dict(told))


@pytest.mark.parametrize("seed", seeds(quick=3, in_all=12))
def test_a_mangled_game_gets_an_answer_or_one_clear_error(seed):
    rng, refused = random.Random(seed), 0
    strays = [
        *"()[]=:,.+-*/%<>\"'\n\t\0é#",
        "d0",
        "0d6",
        "9" * 12,
        "**",
        "lambda",
        "__import__",
        "roll",
        "    ",
        "1e9",
        "1000",
    ]
    for _ in range(40):
        words = re.findall(r"\w+|\W", rng.choice(sorted((DATA / "steps").iterdir())).read_text())
        for _ in range(rng.randint(1, 2)):
            words[rng.randrange(len(words))] = rng.choice(["", rng.choice(words), rng.choice(strays)])
        try:
            odds = duel(
                "average",
                "average",
                config=write("balance.toml", "".join(words)),
                trials=50,
                explain=True,
                settings={"max_rounds": 20},
            )
            assert odds.a_victory + odds.b_victory + odds.undecided == pytest.approx(1)
        except InputError as error:
            refused += 1
            assert len(str(error)) < 2000
    assert 0 < refused < 40


@pytest.mark.parametrize("seed", seeds(quick=3, in_all=12))
def test_steps_with_a_wrong_word_are_refused_or_solved_as_they_are_simulated(seed):
    # These edits leave the text readable, so that most of them reach the solver.
    rng, played = random.Random(seed), 0
    strays = ["0", "-1", "7", "1000", "1000000000", "d6", "first", "me.lost", "foe.wounds", "me.attacker"]
    for _ in range(8):
        text = rng.choice(sorted((DATA / "steps").iterdir())).read_text()
        step = rng.choice(list(re.finditer(r'(?s)\bdo = ("""|")(.*?)\1', text)))
        word = rng.choice(list(re.compile(r"\b(me|foe)\.\w+|\b\d*d?\d+\b").finditer(text, *step.span(2))))
        write("balance.toml", text[: word.start()] + rng.choice(strays) + text[word.end() :])
        options = {"config": "balance.toml", "settings": {"max_rounds": 4}}
        try:
            exact = duel("average", "average", exact=True, **options)
        except InputError as error:
            assert error.path.startswith("steps.") or isinstance(error, TooBig)
            continue
        assert_simulation_fits(duel("average", "average", trials=50_000, **options), exact.row)
        played += 1
    assert played
