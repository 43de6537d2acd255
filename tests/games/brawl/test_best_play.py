import random

import numpy as np
import pytest
from scipy.sparse import csr_array
from support.random_brawlers import CONDITIONS, ON_HIT_POINTS, random_plan, written

from analyzer import InputError, brawl, tactics
from analyzer.games import STOCK_GAMES
from analyzer.games.brawl import best
from analyzer.games.brawl.graph import explored
from analyzer.model.matchups import Batch
from analyzer.settings.rulebook import Rulebook

pytestmark = pytest.mark.filterwarnings("ignore:.*can never")

SMALL = [
    ("hp=9", "hp=12", {}),
    ("hp=14 unarmed=70 male", "hp=10 ap=8", {"brawl.escape": "test", "brawl.parries_per_turn": 1}),
    ("hp=8", "hp=8", {"brawl.escape": "never"}),
    # A can only hold, so the best that he can do is to hold on for ever.
    ("hp=8 banned=punch+kick+knee+choke+head-punch+head-kick", "hp=8", {"brawl.escape": "never"}),
    ("hp=8", "hp=8 banned=punch+kick+knee+choke+head-punch+head-kick", {"brawl.escape": "never"}),
    ("hp=8 armour=50 luck=0", "hp=8 luck=0 banned=choke", {}),
]


def lead(odds):
    return odds.a_victory - odds.b_victory


def by_value_iteration(graph):
    """The worth of the game cut off after ever more moves, which tends to its value. It is slow but plain."""
    hp_a, hp_b = np.meshgrid(*(np.arange(hp) for hp in graph.hp), indexing="ij")
    branches = graph.branches
    sign = np.where(graph.turn[branches.situation] == 0, 1, -1)[:, None, None]
    damage, after = branches.damage[:, None, None], branches.after[:, None, None]
    left_a, left_b = hp_a - damage * (sign < 0), hp_b - damage * (sign > 0)
    ended = np.where(after < 0, -sign, np.where((left_a < 0) | (left_b < 0), sign, 0))
    worth = np.zeros((graph.size, *graph.hp))
    where = np.ravel_multi_index((after.clip(0), left_a.clip(0), left_b.clip(0)), worth.shape)
    weights = branches.chance[:, None, None] * sign
    at_once = np.add.reduceat(ended * weights, branches.first[:-1])  # By move and hit points, for whoever moves.
    move = np.repeat(np.arange(len(at_once)), np.diff(branches.first))[:, None, None]
    whose = np.ravel_multi_index((move, hp_a, hp_b), at_once.shape)
    onward = csr_array(((weights * (ended == 0)).ravel(), (whose.ravel(), where.ravel())), (at_once.size, worth.size))
    onward.eliminate_zeros()
    for _ in range(5000):
        moves = at_once + (onward @ worth.ravel()).reshape(at_once.shape)
        before, worth = worth, np.maximum.reduceat(moves, graph.first_move[:-1]) * (1 - 2 * graph.turn)[:, None, None]
        if np.abs(worth - before).max() < 1e-10:
            return graph.start_chances @ worth[graph.starts, -1, -1]
    raise AssertionError("value iteration did not settle")


@pytest.mark.parametrize(("a", "b", "settings"), SMALL)
@pytest.mark.slow
def test_the_solver_finds_the_value_of_the_game_and_its_choices_earn_it(a, b, settings):
    settings = {**settings, "plan": "best"}
    graph = explored(Rulebook.open(STOCK_GAMES["brawl"], None, settings).matchup(a, b))
    value = best.solve(graph).lead
    assert value == pytest.approx(by_value_iteration(graph), abs=1e-7)
    assert lead(brawl(a, b, exact=True, settings=settings)) == pytest.approx(value, abs=1e-7)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_no_plan_does_better_than_best(seed):
    rng = random.Random(seed)
    a, b, settings = SMALL[seed % len(SMALL)]
    foe = "best" if seed < 2 else written(random_plan(rng, CONDITIONS + ON_HIT_POINTS))
    top = lead(brawl(a, b, plan_a="best", plan_b=foe, exact=True, settings=settings))
    for plan in ["clincher", "clinch", *(written(random_plan(rng, CONDITIONS + ON_HIT_POINTS)) for _ in range(5))]:
        assert lead(brawl(a, b, plan_a=plan, plan_b=foe, exact=True, settings=settings)) <= top + 1e-8


def test_best_never_dawdles_over_a_helpless_foe():
    # Whatever A does he wins, so he should be at least as quick as any plan.
    def odds(plan):
        return brawl("average", "unarmed=0", plan_a=plan, exact=True, settings={"brawl.escape": "never"})

    assert odds("best").a_victory == pytest.approx(1)
    assert (
        odds("best").rounds
        <= min(odds(plan).rounds for plan in ("boxer", "kicker", "clincher", "head-punch, punch")) + 1e-9
    )


def test_best_takes_the_first_in_the_table_when_nothing_matters():
    story = brawl("unarmed=0", "unarmed=0", trials=1, explain=True, settings={"plan": "best"}).story
    assert {line.split()[0] for line in story if line.startswith("    ")} == {"punch"}


def test_a_game_too_big_to_solve_is_refused_with_advice():
    with pytest.raises(InputError, match=r"too big to solve.*fixed plan and simulate"):
        brawl("hp=1000", "hp=1000", settings={"plan": "best"})


@pytest.mark.parametrize(("a", "b", "settings"), SMALL)
def test_the_quick_verdict_is_that_of_really_following_best_play(a, b, settings):
    batch = Batch.of(Rulebook.open(STOCK_GAMES["brawl"], None, {**settings, "plan": "best"}).matchup(a, b))
    quick, whole = (STOCK_GAMES["brawl"].engine.exact(batch, verdict_only=only)[0, :3] for only in (True, False))
    assert quick == pytest.approx(whole, abs=1e-8)


@pytest.mark.slow
def test_tactics():
    answer = tactics("hp=14", "hp=14", plans=["knee, punch"], break_even=False, jobs=1)
    matrix = answer.set_index(["plan_a", "plan_b"])["a_victory"].unstack()
    assert set(matrix.index) == {"boxer", "kicker", "clincher", "strangler", "headlocker", "knee, punch", "best"}
    assert np.allclose(matrix + matrix.T, 1)
    assert (matrix.loc["best"] >= matrix.max() - 1e-8).all()
    losses, actions = answer.tables["losses"].set_index("plan"), answer.tables["actions"].set_index("action")
    assert losses["loss"]["boxer"] == pytest.approx(0.5 - matrix["best"]["boxer"])
    without = brawl("hp=14 banned=punch", "hp=14", exact=True, settings={"plan": "best"})
    assert actions["loss"]["punch"] == pytest.approx(0.5 - without.a_victory)
    assert actions["loss"]["head-kick"] == 0
    short = answer.tables["best_plan"].iloc[0]
    assert short["plan"].count(",") < 10
    played = brawl("hp=14", "hp=14", plan_a=short["plan"], plan_b="best", exact=True)
    assert short["loss"] == pytest.approx(0.5 - played.a_victory)
    assert short["loss"] < losses["loss"].drop("best").min()
