"""Gang fights that differ only in their chances share one list of positions."""

import pytest

import analyzer
from analyzer.games.gang import positions

CHANGES = [
    {"a.fightin": 6},
    {"b.body": 5},
    {"gang.outnumber_dice": 3},
    {"gang.most_attackers": 1},
    {"gang.strikes_back": "first"},
    {"gang.order": "listed"},
    {"b.wounds": 3},
    {"a.nerve": 5, "gang.rout_at": 30},
    {"duel.reach": "reversing"},
    {"start": "charge"},
    {"start": "bushwhack"},
    {"max_rounds": 2},
]


def solved(settings):
    odds = analyzer.gang("F4 sword, 2x F2 knife", "F5 W2 axe", settings=settings, exact=True, jobs=1)
    return odds.a_victory, odds.b_victory, odds.rounds, odds.a_losses


@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_a_fight_is_the_same_whatever_was_solved_before_it(change):
    positions._kept.cache_clear()
    alone = solved(change)
    positions._kept.cache_clear()
    usual = solved({})
    assert solved(change) == alone != usual


def test_a_change_of_skill_lists_no_position_again():
    solved({})
    listed = positions._kept.cache_info().misses
    solved({"a.fightin": 6})
    assert positions._kept.cache_info().misses == listed
