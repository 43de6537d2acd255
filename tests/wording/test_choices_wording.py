"""What is said of the choices in a designer's steps."""

import pytest
from support.choices_worth import one_blow

import analyzer
from analyzer.wording import choices as wording


def test_a_free_bonus_is_called_no_real_choice():
    found = one_blow('if choose("aim"): odds = 700')
    assert wording.verdict(found) == (
        "With best play on both sides A scores 70.0%; choosing at random would cost him 10.0 fights in 100. "
        "Dead: saying no to 'aim'. Automatic: saying yes to 'aim', so 'aim' is no real choice."
    )


def test_an_option_that_is_automatic_only_when_offered_is_not():
    found = one_blow(
        'side = d2\n    n = choose("n", 1, 2 + (d2 == 1))\n    odds = 900 if n == 3 else 500 + 100 * (n == side)'
    )
    assert "no real choice" not in wording.verdict(found)


def test_an_answer_to_what_b_never_tries_is_said_to_be_needed():
    taunt = 'if not me.attacker: me.rushes = choose("rush")'
    found = one_blow('if foe.rushes: odds = 900 if choose("riposte") else 100', taunt)
    assert "needed in case B plays otherwise: saying yes to 'riposte'" in wording.verdict(found)
    assert "'rush', which only B is offered" in wording.verdict(found)


@pytest.mark.parametrize(
    "do",
    [
        'odds += choose("n", 3, 3)',
        'if me.wounds > 5: odds += choose("n", 1, 3)',
        'odds = choose("n", 1, 3)',
        'odds = 1000 - choose("n", 0, 3)',
    ],
)
def test_a_choice_that_is_not_measured_is_named(do):
    found = one_blow(do)
    assert "Not measured: 'n'" in wording.verdict(found)
    assert "No option" not in wording.verdict(found)
    assert analyzer.chart(wording.answer(found)).figure and analyzer.chart(wording.answer(found), "policy").figure


def test_many_dead_options_are_named_as_runs():
    found = one_blow('odds = 600 - 10 * abs(choose("n", 1, 20) - 5)')
    assert "Dead: picking 1 to 4 or 6 to 20 for 'n'. Automatic: picking 5 for 'n'" in wording.verdict(found)


def test_a_choice_that_changes_nothing_is_told_once():
    found = one_blow('if choose("shout"): odds += 0')
    assert wording.verdict(found).endswith("what he picks for 'shout': each option is dead and automatic.")
