"""What one pool of the shipped duel's attack dice scores."""

from dataclasses import dataclass, replace

import numpy as np

from analyzer.dice import pool
from analyzer.dice.pool import Chances
from analyzer.dice.rounding import settled
from analyzer.errors import InputError, at
from analyzer.mechanics.kit import UNARMED
from analyzer.mechanics.pools.hits import HitPool
from analyzer.mechanics.pools.mechanic import POOLS
from analyzer.mechanics.pools.model import Fighter
from analyzer.mechanics.pools.rules import attacks
from analyzer.mechanics.protocol import Moment
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook


@dataclass(frozen=True)
class Hits:
    dice: int
    two_weapons: bool
    exactly: Chances
    at_least: Chances
    """In both, entry k is for k hits."""

    @property
    def mean(self) -> float:
        return float(np.arange(self.exactly.size) @ self.exactly)


def _attack_pool(book: Rulebook, dice: int, *, two_weapons: bool) -> HitPool:
    """Return the pool of a fighter with empty hands, in an ordinary exchange. Effects set for every fighter count."""
    fighter = replace(book.fighter(Character("")), fightin=dice, two_weapons=two_weapons, weapons=UNARMED, reach=0)
    sides = book.game.side(fighter, book.terms), book.game.side(Fighter(), book.terms)
    attack, _ = attacks(sides, (0, 0), Moment(), book.terms)
    return attack.dice.pool(book.terms.rules)


def hits(book: Rulebook, dice: object, *, two_weapons: bool) -> Hits:
    if book.game.mechanic is not POOLS:
        raise InputError("hits counts the shipped duel's pool, and this game has steps of its own; try duel --explain")
    with at("dice"):
        count = paths.locate(book.game, "fightin").setting.kind.parse(dice)
        assert isinstance(count, int)
        attack = _attack_pool(book, count, two_weapons=two_weapons)
    chances = attack.chances()
    can_score_fewer = np.arange(chances.size) > np.flatnonzero(chances)[0]
    return Hits(attack.dice, two_weapons, chances, settled(pool.at_least(chances), doubtful=can_score_fewer))
