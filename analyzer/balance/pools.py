"""What one pool of attack dice scores."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.dice import pool
from analyzer.dice.rounding import settled
from analyzer.errors import InputError, at
from analyzer.mechanics.kit import UNARMED
from analyzer.mechanics.pools.mechanic import POOLS
from analyzer.mechanics.pools.model import Fighter
from analyzer.mechanics.pools.rules import attacks
from analyzer.mechanics.protocol import Situation
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared

_RAREST = 1e-12


def _attack_pool(book: Rulebook, dice: int, *, two_weapons: bool) -> pool.Pool:
    """Of a fighter with empty hands, in an ordinary exchange. Effects that are set for every fighter count."""
    fighter = replace(book.fighter(Character("")), fightin=dice, two_weapons=two_weapons, weapons=UNARMED, reach=0)
    me, foe = (book.game.side(one, book.terms) for one in (fighter, Fighter()))
    attack, _ = attacks((me, foe), (0, 0), Situation(), book.terms)
    return attack.dice.pool(book.terms.rules)


def hits(book: Rulebook, dice: object, *, two_weapons: bool) -> Answer:
    if book.game.mechanic is not POOLS:
        raise InputError("hits counts the shipped duel's pool, and this game has steps of its own; try duel --explain")
    with at("dice"):
        count = paths.locate(book.game, "fightin").setting.kind.parse(dice)
        attack = _attack_pool(book, count, two_weapons=bool(two_weapons))
    chances = attack.chances()
    can_score_fewer = np.arange(chances.size) > np.flatnonzero(chances)[0]
    at_least = settled(pool.at_least(chances), doubtful=can_score_fewer)
    table = pd.DataFrame({"hits": np.arange(chances.size), "chance": chances, "at_least": at_least})
    declared(table, ["chance", "at_least"])
    rolled = words.count(attack.dice, "die", "dice")
    if two_weapons:
        rolled += " with two weapons"
    verdict = f"{rolled}: {np.arange(chances.size) @ chances:.3f} hits on average."
    return Answer.of("hits", table[table["at_least"] >= _RAREST * (1 - 1e-9)], verdict)
