"""A matchup's identity keys the cache, so whatever changes the odds must change it."""

import random

import numpy as np
import pytest
from support.random_kit import Armoury, typed

from analyzer import InputError, duel
from analyzer.games import STOCK_GAMES
from analyzer.model.matchups import Batch
from analyzer.settings.paths import NOT_IN_A_FIGHT, stock_places
from analyzer.settings.rulebook import Rulebook

NEVER_ROLLED = (*NOT_IN_A_FIGHT, "hands", "limit", "group")
"""The last three only say what may be carried or bought."""
DUEL = STOCK_GAMES["duel"]
OTHER_VALUES = {
    "weapons": ["arm0", "arm1+arm2"],
    "traits": ["t0", "t2+t3"],
    "when": ["first", "not wounded"],
    "damage": ["3", "1d2"],
    "two_weapons": [True, False],
}
"""For kinds of setting that cannot list their own alternatives."""


def alternatives(book, place):
    value = book.value(place)
    return OTHER_VALUES.get(place.field) or (place.setting.kind.others(value) if value is not None else [2, 5])


@pytest.mark.slow
def test_every_field_that_changes_the_odds_changes_the_identity():
    fields, moved = set(), set()
    for seed in range(6):
        armoury = Armoury(random.Random(seed))
        pair = typed(armoury.fighter()), typed(armoury.fighter() | {"weapons": armoury.weapons[:2]})
        extra = {"start": "charge", "duel.reach": "closing"} if seed % 2 else {}
        book = Rulebook.open(DUEL, None, armoury.settings | extra)
        before = book.matchup(*pair)
        odds, touched = DUEL.engine.exact(Batch.of(before)), DUEL.topics(pair, before)
        places = [place for place in book.places() if place.part != "gear" or place.owner in touched]
        for place in [*places, *(place for place in stock_places(DUEL).values() if place.owner == "b")]:
            if place.field in NEVER_ROLLED or place.section not in ("", "duel", "weapons", "traits"):
                continue
            fields.add((place.part, place.section, place.field))
            for value in alternatives(book, place)[-1:] if place.part == "gear" else alternatives(book, place):
                try:
                    after = book.amended({place.path: value}).matchup(*pair)
                except InputError:
                    continue
                same = DUEL.engine.identity(after) == DUEL.engine.identity(before)
                if same:
                    assert np.allclose(
                        DUEL.engine.exact(Batch.of(after)), odds, rtol=1e-9, atol=1e-12, equal_nan=True
                    ), place
                else:
                    moved.add((place.part, place.section, place.field))
    assert fields - moved == set(), "these were never put to the test"


def test_names_and_prices_change_no_count():
    plain = duel("R2 protection=2", "F4", trials=2000)
    settings = {"traits.mail.protection": 2, "traits.mail.points": 9, "weapons.axe.points": 1}
    assert duel("axe mail points=70", "F4", trials=2000, settings=settings).rounds == plain.rounds


def test_the_cache_tells_a_trait_from_none():
    # Between equals, a save of 3 in 6 wins 2 fights in 3.
    for save, truth in ((0, 1 / 2), (3, 2 / 3)):
        options = {"settings": {"traits.mail.protection": save}, "cache": "kept"}
        assert duel("axe mail", "axe", exact=True, **options).a_victory == pytest.approx(truth)
        assert duel("axe mail", "axe", trials=20_000, **options).a_victory == pytest.approx(truth, abs=0.02)
