"""How bad input and warnings look in Python and in a notebook."""

import warnings

import pytest

import analyzer


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: analyzer.duel("F3", "F3", trails=9), r"duel\(\) got .* argument 'trails'; did you mean 'trials'\?"),
        (lambda: analyzer.league(rooster="gang.csv"), r"league\(\) got .* 'rooster'; did you mean 'roster'\?"),
        (lambda: analyzer.diff(None, None, colour=1), r"diff\(\) got an unexpected keyword argument 'colour'$"),
        (lambda: analyzer.explore(setings={}), r"explore\(\) got .* 'setings'; did you mean 'settings'\?"),
    ],
)
def test_a_misspelt_keyword_names_the_function_that_was_called(call, message):
    with pytest.raises(TypeError, match=message):
        call()


def test_a_warning_points_at_the_callers_line():
    with warnings.catch_warnings(record=True, action="always") as caught:
        analyzer.brawl("ap=3 plan=kick", "average", trials=10)
        analyzer.duel("B0 axe", "axe", exact=True)
    assert len(caught) >= 2
    assert {warning.filename for warning in caught} == {__file__}
