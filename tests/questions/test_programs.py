"""The simplex on numpy alone, against scipy's HiGHS."""

import numpy as np
import pytest
from scipy.optimize import linprog

from analyzer.questions.armoury.programs import Program, least, solve_all


def random_program(chance):
    """Small whole numbers, limits of 0 and lines that are nearly alike make the ties that a simplex can circle on."""
    rows, columns = chance.integers(2, 25, 2)
    limited = chance.integers(-3, 4, (rows, columns)).astype(float)
    limited[:, 0] = -abs(limited[:, 0])  # The first variable alone can make up the sum.
    limited[:, -1] = limited[:, columns // 2] + chance.choice([0, 1e-7]) * chance.random(rows)
    limited[-1, 1:] = limited[0, 1:] + chance.choice([0, 1e-5, 1e-9]) * chance.random(columns - 1)
    gains = chance.integers(-3, 4, columns).astype(float)
    return Program(gains, limited, chance.choice([0.0, 0.0, 1.0], rows), np.ones((1, columns)), np.array([2.0]))


def test_programs_of_many_sizes_in_one_call_have_the_values_and_duals_that_prove_them_best():
    chance = np.random.default_rng(32)
    programs = [random_program(chance) for _ in range(120)]
    for program, (x, duals, _) in zip(programs, solve_all(programs), strict=True):
        best = -linprog(-program.gains, program.limited, program.limits, program.sums, program.totals).fun
        assert program.gains @ x == pytest.approx(best, abs=1e-6)  # That is HiGHS's own tolerance.
        assert (program.limited @ x <= program.limits + 1e-7).all() and x.sum() == pytest.approx(2)
        upper_bound = duals @ program.limits + 2 * (program.gains - duals @ program.limited).max()
        assert upper_bound == pytest.approx(program.gains @ x, abs=1e-7)


def test_a_program_with_no_solution_is_refused():
    with pytest.raises(ArithmeticError):  # x is at most 1, and must be 2.
        solve_all([Program(np.ones(1), np.ones((1, 1)), np.ones(1), np.ones((1, 1)), np.array([2.0]))])


def test_the_cheapest_diet():
    # Two foods cost 2 and 3. x + 2y >= 4 and 3x + y >= 7 meet at (2, 1), for 7; the other corners cost 8 and 21.
    assert least(np.array([2.0, 3.0]), np.array([[1.0, 2.0], [3.0, 1.0]]), np.array([4.0, 7.0])) == pytest.approx(
        [2, 1]
    )
