"""Settings in players' words."""

import pytest

from analyzer.games import STOCK_GAMES
from analyzer.model.fields import ANY, Choice, Flag
from analyzer.settings import paths
from analyzer.settings.phrasing import clause

PLACES = {path: place for game in STOCK_GAMES.values() for path, place in paths.stock_places(game).items()}


def test_every_value_of_a_rule_has_a_phrase_of_its_own():
    for path, place in PLACES.items():
        kind = place.setting.kind
        if place.part == "matchup" or place.section in STOCK_GAMES:
            values = (
                kind.choices if isinstance(kind, Choice) else ("true", "false") if isinstance(kind, Flag) else [ANY]
            )
            assert set(kind.phrases) >= set(values), f"declare {path} with its phrases"


@pytest.mark.parametrize("path", [path for path, place in PLACES.items() if place.setting.kind.phrases])
def test_every_phrase_is_for_a_value_that_can_be_typed(path):
    for value in set(PLACES[path].setting.kind.phrases) - {ANY}:
        assert PLACES[path].shown(PLACES[path].parse(value)) == value


def test_other_settings_are_told_by_their_labels():
    assert clause("weapons.sword.modifier", -1) == "the sword has Strength modifier -1"
    assert clause("traits.duellist.accuracy", 0) == "the duellist trait has Accuracy 0"
    assert clause("b.wounds", 2) == "B has Wounds 2"
    assert clause("weapons.axe.wins_draws", "true") == "the axe has “Wins draws” switched on"
    assert clause("armoury.most_weapons", 1) == "“Most weapons” is set to 1"


def test_a_rule_is_told_by_the_phrase_of_its_declaration():
    assert clause("max_rounds", 3) == "a fight stops after round 3"
    assert clause("gang.rout_at", 100) == "no gang routs"
    assert clause("gang.rout_at", 25) == "a gang tests its nerve once it has lost 25%"
    assert clause("duel.explode_on", 0) == "dice never explode"
    assert clause("duel.wound", "0:0.5") == "wounds follow the designer's own rule"
