"""A brawl's identity keys the cache, so whatever changes the odds must change it."""

import numpy as np
import pytest

from analyzer import Action, Brawler, BrawlRules, Kit
from analyzer.games import STOCK_GAMES
from analyzer.model.fields import settings_of
from analyzer.model.matchups import Batch
from analyzer.settings import paths
from analyzer.settings.rulebook import Rulebook

BRAWL = STOCK_GAMES["brawl"]
A = "has=club+judo boots male plan='swing if foe_held, choke if hp < 9, headlock if not foe_prone, swing'"
B = "armour=2 male strength=7 ap=8 plan='knee if foe_held, clinch, punch'"
GAME = {
    "brawl.base_hp": 1,
    "brawl.grip": 1,
    "kit.club": Kit(holding="melee"),
    "kit.judo": Kit(actions="swing+choke", skill=5, damage=1),
    "kit.spare": Kit(),
    "actions.swing": Action(3, 10, "1d4", needs="club", skill="melee", boots=1, floors=True),
}
OTHER_VALUES = {
    "damage": "2",
    "choke_wake": "3",
    "needs": "spare",
    "actions": "headlock",
    "plan": "punch",
    "holding": "rifle",
    "banned": "swing",
    "has": "club",
    "ap": 5,
    "hp": 10,
    "max_rounds": 2,
    "parries_per_turn": 1,
}
NO_EFFECT_HERE = {
    *("a.athletics", "b.male", "brawl.choke_wake", "brawl.parry_handgun", "brawl.parry_rifle"),
    *("brawl.parry_armed_melee", "kit.judo.plan"),
}
PATHS = [
    "max_rounds",
    *(f"a.{field}" for field in settings_of(Brawler) if field not in ("name", "points")),
    *(f"brawl.{field}" for field in settings_of(BrawlRules)),
    *(f"actions.swing.{field}" for field in settings_of(Action)),
    *(f"kit.judo.{field}" for field in settings_of(Kit) if field != "holding"),
    *("kit.club.holding", "actions.escape.handicap", "actions.stand.ap", "b.athletics", "b.male"),
]


def matchup(settings):
    return Rulebook.open(BRAWL, None, GAME).amended(settings).matchup(A, B)


@pytest.fixture(scope="module")
def usual():
    return BRAWL.engine.exact(Batch.of(matchup({})))


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.slow
def test_every_field_that_changes_the_odds_changes_the_key(path, usual):
    book, place = Rulebook.open(BRAWL, None, GAME), paths.locate(BRAWL, path)
    now = (
        getattr(book.fighter(book.character(A if place.owner == "a" else B)), place.field)
        if place.part == "fighter"
        else book.value(place)
    )
    if place.field in OTHER_VALUES:
        value = OTHER_VALUES[place.field]
    else:
        value = now + 2 if type(now) is int else place.setting.kind.others(now)[0]
    changed = matchup({path: value})
    moves_the_odds = not np.allclose(BRAWL.engine.exact(Batch.of(changed)), usual, rtol=0, atol=1e-12)
    assert moves_the_odds == (path not in NO_EFFECT_HERE)
    if moves_the_odds:
        assert BRAWL.engine.identity(changed) != BRAWL.engine.identity(matchup({}))


def test_what_a_fight_never_uses_is_not_in_its_key():
    def key(a, settings=None):
        return BRAWL.engine.identity(Rulebook.open(BRAWL, None, settings).matchup(a, "average"))

    assert key("name=Bob points=3", {"actions.escape.ap": 2, "actions.knee.ap": 2, "kit.club.parry": 3}) == key(
        "average"
    )
    assert key("stick", {"kit.stick.holding": "melee"}) == key("holding=melee")
