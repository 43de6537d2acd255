"""Many different gangs in one run, against the exact odds of each bout."""

import numpy as np
import pytest
from support.asking import book_of
from support.helpers import DATA, assert_count_fits

import analyzer
from analyzer.dice.sampler import below
from analyzer.games.gang import bouts, kept
from analyzer.games.gang.bouts import EMPTY, Gangs, Opening, Pool

FIGHTERS = "F2 knife", "F4 W2 axe berserk", "F3 spear mail"
BOUTS = [([0, 0, 2], [1]), ([1], [0, 2]), ([2, 2], [0, 1])]
FIGHTS = 20_000


def gangs_of(lines, nerve):
    return Gangs(np.array([line + [EMPTY] * (3 - len(line)) for line in lines]), np.full(len(lines), nerve))


def played(opening, settings):
    book = book_of(DATA / "underhive.toml", game="gang", settings=settings)
    kinds = tuple(book.members.side(book.members.character(text)) for text in FIGHTERS)
    gangs = [gangs_of([bout[side] for bout in BOUTS], nerve) for side, nerve in enumerate((5, 9))]
    fights = {opening: np.full(len(BOUTS), FIGHTS)}
    return bouts.victories(Pool(book.game.mechanic, book.terms, kinds), gangs, fights, np.random.default_rng(0))


@pytest.mark.slow
@pytest.mark.parametrize(
    "opening", [Opening("fair"), Opening("charge", turned=True), Opening("surprise"), Opening("bushwhack", turned=True)]
)
def test_each_bout_has_its_exact_odds_whoever_is_a(opening):
    settings = {"gang.rout_at": 30}
    victories = played(opening, settings)
    for number, lines in enumerate(BOUTS):
        texts = [
            ", ".join(FIGHTERS[kind] for kind in line) + f" nerve={nerve}"
            for line, nerve in zip(lines, (5, 9), strict=True)
        ]
        a, b = texts[::-1] if opening.turned else texts
        odds = analyzer.gang(
            a, b, exact=True, config=DATA / "underhive.toml", settings=settings | {"start": opening.start}
        )
        assert_count_fits(victories[0, number], FIGHTS, odds.b_victory if opening.turned else odds.a_victory)


def test_counts_do_not_depend_on_the_rows_that_were_kept(monkeypatch):
    played(Opening("surprise", turned=True), {})
    with_rows_kept = played(Opening("charge"), {})
    monkeypatch.setattr(kept, "_tables", type(kept._tables)())
    assert (played(Opening("charge"), {}) == with_rows_kept).all()


def test_a_ticket_is_fair_even_where_sixteen_bits_do_not_divide():
    # Without the second draw, a third of the numbers below 49,152 would come up twice as often as the others.
    tickets = below(np.random.default_rng(0), np.full(60_000, 49_152, np.uint32))
    assert_count_fits(np.count_nonzero(tickets % 3 == 0), tickets.size, 1 / 3)
