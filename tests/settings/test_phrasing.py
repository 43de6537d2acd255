"""Settings in players' words."""

import pytest

from analyzer.games import STOCK_GAMES
from analyzer.games.phrases import ANY, PHRASES
from analyzer.model.fields import Choice, Flag
from analyzer.settings import paths
from analyzer.settings.phrasing import clause

PLACES = {path: place for game in STOCK_GAMES.values() for path, place in paths.stock_places(game).items()}


def test_every_choice_of_a_rule_has_a_phrase_of_its_own():
    for path, place in PLACES.items():
        kind = place.setting.kind
        if (place.part == "matchup" or place.section in STOCK_GAMES) and isinstance(kind, Choice | Flag):
            values = kind.choices if isinstance(kind, Choice) else ("true", "false")
            assert set(PHRASES.get(path, ())) >= set(values), f"give {path} its phrases in games/phrases.py"


@pytest.mark.parametrize("path", PHRASES)
def test_every_phrase_is_for_a_value_that_can_be_typed(path):
    for value in set(PHRASES[path]) - {ANY}:
        assert PLACES[path].shown(PLACES[path].parse(value)) == value


def test_other_settings_are_told_by_their_labels():
    assert clause("weapons.sword.modifier", -1) == "the sword's Strength modifier is -1"
    assert clause("traits.duellist.accuracy", 0) == "the duellist trait's accuracy is 0"
    assert clause("b.wounds", 2) == "B has Wounds 2"
    assert clause("brawl.base_ap", 6) == "base AP is 6"
    assert clause("max_rounds", 3) == "a fight stops after round 3"
