"""What one roll comes to: a pool of the shipped duel's attack dice, or an expression in the language of steps."""

import re
from dataclasses import dataclass, replace

import numpy as np

from analyzer.dice import pool
from analyzer.dice.arrays import Wholes
from analyzer.dice.pool import Chances
from analyzer.dice.rounding import settled
from analyzer.errors import InputError, at
from analyzer.games.duel.rules import fight_of
from analyzer.mechanics.kit import UNARMED
from analyzer.mechanics.pools.hits import HitPool
from analyzer.mechanics.pools.mechanic import POOLS
from analyzer.mechanics.pools.model import Fighter
from analyzer.mechanics.pools.rules import attacks
from analyzer.mechanics.protocol import Moment
from analyzer.mechanics.steps import one_roll
from analyzer.mechanics.steps.exchange import StepsExchange
from analyzer.model.matchups import A, B
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook


@dataclass(frozen=True)
class Hits:
    expression: str
    """It is empty for the shipped duel's pool, which the next two describe."""
    dice: int
    two_weapons: bool
    values: Wholes
    """In ascending order."""
    exactly: Chances
    """By value."""

    @property
    def at_least(self) -> Chances:
        can_be_less = np.arange(self.exactly.size) > np.flatnonzero(self.exactly)[0]
        return settled(pool.at_least(self.exactly), doubtful=can_be_less)

    @property
    def mean(self) -> float:
        return float(self.values @ self.exactly)

    @property
    def deviation(self) -> float:
        """The standard deviation."""
        return float(np.sqrt((self.values - self.mean) ** 2 @ self.exactly))


def _attack_pool(book: Rulebook, dice: int, *, two_weapons: bool) -> HitPool:
    """Return the pool of a fighter with empty hands, in an ordinary exchange. Effects set for every fighter count."""
    fighter = replace(book.fighter(Character("")), fightin=dice, two_weapons=two_weapons, weapons=UNARMED, reach=0)
    sides = POOLS.side(fighter, book.terms), POOLS.side(Fighter(), book.terms)
    attack, _ = attacks(sides, (0, 0), Moment(), book.terms)
    return attack.dice.pool(book.terms.rules)


def _of_an_expression(book: Rulebook, text: str) -> Hits:
    """Return the chances of an expression. In a game of steps, `me` and `foe` are average fighters in round 1."""
    if book.game.mechanic is POOLS:
        values, chances = one_roll.chances_of_plain_dice(text)
    else:
        assert book.game.mechanic
        fight = fight_of(book.game.mechanic, book.matchup("average", "average"))
        assert isinstance(fight.exchange, StepsExchange)
        values, chances = fight.exchange.chances_of(text, A, B, fight.start.tolist(), Moment.of(book.terms.start, 1))
    return Hits(" ".join(text.split()), 0, False, values, chances)


def hits(book: Rulebook, dice: object, *, two_weapons: bool) -> Hits:
    # In the shipped duel, a bare word such as `three` is a mistaken number of dice, and not a name.
    of_an_expression = r"\(|d[0-9]" if book.game.mechanic is POOLS else r"[^\W\d]"
    if isinstance(dice, str) and re.search(of_an_expression, dice.lower()):
        if two_weapons:
            advice = "in a roll of your own, write reroll=K for the faces that are rolled again"
            raise InputError("two weapons are for the shipped duel's pool", advice=advice)
        return _of_an_expression(book, dice)
    if book.game.mechanic is not POOLS:
        cause = "a number of dice is for the shipped duel's pool, and this game has steps of its own"
        raise InputError(cause, advice="give the whole roll, as in hits 'count(roll(3, 6) >= 5)'")
    with at("dice"):
        count = paths.locate(book.game, "fightin").setting.kind.parse(dice)
        assert isinstance(count, int)
        attack = _attack_pool(book, count, two_weapons=two_weapons)
    chances = attack.chances()
    return Hits("", attack.dice, two_weapons, np.arange(chances.size, dtype=np.int64), chances)
