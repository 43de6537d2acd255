import numpy as np
import pytest
from scipy.optimize import linprog

from analyzer.markov import matrix_games


def value_by_scipy(payoffs):
    """The most that the row player can make sure of."""
    rows, columns = payoffs.shape
    found = linprog(
        [0] * rows + [-1],
        A_ub=np.column_stack([-payoffs.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    return -found.fun


def test_rock_paper_scissors_is_played_evenly():
    mixes = matrix_games.solve(np.array([[[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]]]))
    assert np.concatenate(mixes) == pytest.approx(np.full((2, 3), 1 / 3))


def test_where_no_mix_is_needed_each_takes_his_first_best_option():
    rows, columns = matrix_games.solve(np.array([[[0.0, 0, 0], [2, 1, 1], [2, 1, 1]]]))
    assert (rows.tolist(), columns.tolist()) == ([[0, 1, 0]], [[0, 1, 0]])


@pytest.mark.parametrize("shape", [(1, 4), (3, 1), (2, 2), (3, 5), (8, 8), (30, 12)])
@pytest.mark.parametrize("kind", ["any", "many ties", "nearly tied"])
def test_the_mixes_make_sure_of_scipys_value(shape, kind):
    rng, size = np.random.default_rng(0), (200, *shape)
    payoffs = rng.uniform(-1, 1, size) if kind == "any" else rng.integers(-1, 2, size).astype(float)
    if kind == "nearly tied":
        payoffs += rng.integers(-1, 2, size) * 1e-9
    rows, columns = matrix_games.solve(payoffs)
    least = np.einsum("gr,grc->gc", rows, payoffs).min(axis=1)
    most = np.einsum("gc,grc->gr", columns, payoffs).max(axis=1)
    assert least == pytest.approx(most, abs=1e-8 if kind == "nearly tied" else 1e-12)
    assert least[:5] == pytest.approx([value_by_scipy(one) for one in payoffs[:5]], abs=1e-7)
