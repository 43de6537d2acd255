"""A solver counts its work, and stops when its budget is spent."""

import tracemalloc

import pytest
from support.helpers import write

import analyzer
from analyzer import budget
from analyzer.errors import OverBudget, TooBig

MANY_WOUNDS = """
[stats]
damage = "2d6+3"
wounds = 100

[[steps]]
name = "Attack"
order = "d20"
do = '''
for i in range(2):
    face = d20
    if face == 20:
        foe.wounds -= me.damage + me.damage
    elif face >= 10:
        foe.wounds -= me.damage
'''
"""


def test_an_outer_budget_holds_inside_a_larger_one():
    with budget.limit(10, OverBudget()), budget.limit(100, TooBig("it is huge")):
        budget.spend(10)
        with pytest.raises(OverBudget):
            budget.spend(1)
    budget.spend(1e9)


@pytest.mark.slow
def test_an_exact_figure_that_nobody_asked_for_takes_little_memory():
    # Solving this fight takes 3 GB.
    config = write("balance.toml", MANY_WOUNDS)
    tracemalloc.start()
    try:
        odds = analyzer.duel("average", "average", trials=1000, beside_exact=True, config=config)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (odds.exact_row, odds.solvable) == (None, True)
    assert peak < 200e6


@pytest.mark.parametrize(
    "gangs", [("200x axe", "200x sword"), ("6x W2 axe", "6x W2 sword"), ("5x W3 axe", "4x W3 axe")]
)
def test_a_gang_fight_that_cannot_be_solved_is_given_up_early(gangs):
    spent = []
    with pytest.MonkeyPatch.context() as patch, pytest.raises(TooBig):
        patch.setattr(budget, "spend", spent.append)
        analyzer.gang(*gangs, exact=True)
    assert sum(spent) < 1_000_000
