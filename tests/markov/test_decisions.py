"""The expected values come from numpy's linear algebra, from trying every policy, and from working by hand."""

from itertools import product

import numpy as np
import pytest

from analyzer.markov.decisions import Decisions, stages_of
from analyzer.markov.policy_iteration import Objective, PolicyIteration


def staged(chances):
    """From chances by (state, its move, next state): the order of the states, the chances in it, and the process."""
    size, moves, _ = chances.shape
    order, stages = stages_of(np.ones(size, bool), *chances.any(1).nonzero())
    chances = chances[order][..., order]
    flat = chances.reshape(size * moves, size)
    return order, chances, Decisions(stages, *flat.nonzero(), flat[flat > 0], (1 - flat.sum(1)).round(12))


def random_chances(rng, size):
    """Two moves in each state. Every move may leave the process."""
    chances = rng.random((size, 2, size)) * (rng.random((size, 2, size)) < 1.2 / size)
    chances[0, 0, 1] = chances[1, 0, 0] = 1
    return chances / (chances.sum(2, keepdims=True) + 0.3)


def solved(chances, gains, policy):
    states = np.arange(len(chances))
    return np.linalg.solve(np.eye(states.size) - chances[states, policy], gains[states, policy])


@pytest.mark.parametrize("seed", range(8))
def test_each_policy_has_the_values_of_its_linear_system(seed):
    rng, size = np.random.default_rng(seed), 5 + 6 * seed
    _, chances, decisions = staged(random_chances(rng, size))
    policies, gains = rng.integers(2, size=(size, 3)), rng.random((size, 2, 4))
    states = np.arange(size)[:, None]
    values, endless = decisions.values(2 * states + policies, gains[states, policies])
    assert not endless.any()
    for number, policy in enumerate(policies.T):
        assert values[:, number] == pytest.approx(solved(chances, gains, policy))


@pytest.mark.parametrize("seed", range(8))
def test_a_game_has_the_value_of_the_best_policy_against_its_best_answer(seed):
    rng = np.random.default_rng(seed)
    _, chances, decisions = staged(random_chances(rng, 8))
    gains, signs = rng.normal(size=(8, 2)), np.repeat([1.0, -1.0] * 4, 2)
    by_policy = np.array([solved(chances, gains, list(policy)) for policy in product(range(2), repeat=8)])
    truth = by_policy.reshape(*[2] * 8, 8).min((1, 3, 5, 7)).max((0, 1, 2, 3))
    first_move = np.arange(0, 17, 2)
    objective = Objective(signs, (gains.ravel() * signs)[:, None], 1e-12)
    values, _, _ = PolicyIteration(decisions, first_move).solve(objective, first_move[decisions.stages.core, None])
    assert values[:, 0] == pytest.approx(truth)


@pytest.mark.parametrize("sign", [1.0, -1.0])
def test_one_who_can_only_lose_goes_round_for_ever(sign):
    # In either state he may leave and lose 1, or pass to the other state. One pass alone gains him nothing.
    chances = np.zeros((2, 2, 2))
    chances[0, 1, 1] = chances[1, 1, 0] = 1
    objective = Objective(np.full(4, sign), np.array([[-1.0], [0], [-1], [0]]), 1e-12)
    iteration = PolicyIteration(staged(chances)[2], np.array([0, 2, 4]))
    values, taken, endless = iteration.solve(objective, np.array([[0], [2]]))
    assert (values.tolist(), taken.tolist(), endless) == ([[0], [0]], [[1], [3]], True)
