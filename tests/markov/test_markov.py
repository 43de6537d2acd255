"""The expected values come from numpy's and scipy's own linear algebra and graph routines."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from analyzer.markov.chain import Chain
from analyzer.markov.elimination import Elimination
from analyzer.markov.graph import components, order_of


def random_chain(seed, size, batch=3):
    """The last two states absorb, and every other leads on to the next, so all paths end."""
    rng = np.random.default_rng(seed)
    edges = (rng.random((size, size)) < 2 / size) | np.eye(size, k=1, dtype=bool)
    edges[-2:] = False
    matrices = edges[..., None] * rng.random((size, size, batch))
    matrices[:-2] /= matrices[:-2].sum(1, keepdims=True)
    source, target = edges.nonzero()
    absorbing, start = np.arange(size) >= size - 2, np.eye(size)[0]
    return Chain(source, target, np.arange(source.size), matrices[source, target], absorbing, start), matrices


@pytest.mark.parametrize("seed", range(12))
def test_components_are_scipys_and_every_edge_between_them_leads_down(seed):
    rng = np.random.default_rng(seed)
    source, target = rng.integers(40, size=(2, 20 + 5 * seed))
    component, height = components(40, source, target)
    _, truth = connected_components(csr_array((np.ones(source.size), (source, target)), (40, 40)), connection="strong")
    assert ((component[:, None] == component) == (truth[:, None] == truth)).all()
    assert (np.sign(height[source] - height[target]) == (truth[source] != truth[target])).all()


@pytest.mark.parametrize(("seed", "size"), list(enumerate([4, 9, 9, 30, 80, 200])))
def test_visits_and_steps_are_those_of_the_fundamental_matrix(seed, size):
    chain, matrices = random_chain(seed, size)
    found = chain.to_the_end()
    for number, matrix in enumerate(matrices.transpose(2, 0, 1)):
        fundamental = np.linalg.inv(np.eye(size) - matrix)
        assert found.mean[:, number] == pytest.approx(fundamental[0])
        assert found.steps[-2:, number] == pytest.approx((fundamental @ fundamental - fundamental)[0, -2:])
    assert not found.unfinished.any()


def test_a_limit_on_the_steps_leaves_the_rest_unfinished():
    chain, matrices = random_chain(1, 9, batch=1)
    powers = np.array([np.linalg.matrix_power(matrices[..., 0], steps)[0] for steps in range(6)])
    found = chain.up_to(5)
    assert found.mean[:, 0] == pytest.approx([*powers[:5, :-2].sum(0), *powers[:, -2:].sum(0)])
    assert found.unfinished == pytest.approx(powers[5, :-2].sum())
    assert chain.endings_by_step(np.eye(9)[-2:], 5, 1) == pytest.approx(powers[1:, -2:].T)


def test_a_cycle_with_no_way_out_is_unfinished_and_a_rare_way_out_keeps_its_digits():
    # State 0 goes to the cycle of 1 and 2, or to the end. In the second chain that cycle leaks once in 1e20 steps.
    source, target = np.array([0, 0, 1, 2, 2]), np.array([1, 3, 2, 1, 3])
    chances = np.array([[0.25, 0.25], [0.75, 0.75], [1, 1], [1, 1], [0, 1e-20]])
    found = Chain(source, target, np.arange(5), chances, np.arange(4) == 3, np.eye(4)[0]).to_the_end()
    assert list(found.unfinished) == [0.25, 0]
    assert found.mean[3] == pytest.approx([0.75, 1], abs=1e-15)
    assert found.steps[3] == pytest.approx([0.75, 0.25 * 2e20])


@pytest.mark.parametrize(("size", "band"), [(5, 5), (32, 32), (33, 33), (100, 100), (100, 3)])
def test_values_and_visits_solve_the_linear_system(size, band):
    rng = np.random.default_rng(0)
    is_near = abs(np.subtract.outer(range(size), range(size))) <= band
    moves, gains = rng.random((size, size, 2)) * is_near[..., None], rng.random((size, 2, 3))
    moves *= 0.99 / moves.sum(1, keepdims=True)
    solved = Elimination(moves.copy(), 1 - moves.sum(1))
    values, visits = solved.values(gains), solved.visits(gains[..., 0])
    for number in range(2):
        stays = np.eye(size) - moves[..., number]
        assert visits[:, number] == pytest.approx(np.linalg.solve(stays.T, gains[:, number, 0]))
        assert values[:, number] == pytest.approx(np.linalg.solve(stays, gains[:, number]))


def test_numbers_of_more_than_16_bits_are_sorted_with_equal_ones_as_they_came():
    numbers = np.random.default_rng(0).integers(0, 200_000, 1000).repeat(2)
    assert (order_of(numbers, 200_000) == np.argsort(numbers, kind="stable")).all()


def test_a_long_chain_in_which_states_only_repeat_themselves_has_each_state_as_a_component():
    states = np.arange(1, 4000)
    component, height = components(4000, np.tile(states, 2), np.append(states, states - 1))
    assert len(set(component)) == 4000 and (height == np.arange(4000)).all()
