"""The choices that a designer's steps give the players of a duel."""

from functools import lru_cache

from analyzer.games.duel.rules import fight_of
from analyzer.mechanics.protocol import Mechanic
from analyzer.mechanics.steps.choices.whole_fight import WholeFight
from analyzer.mechanics.steps.exchange import StepsExchange
from analyzer.model.matchups import A, AnyMatchup, B


@lru_cache(maxsize=1)
def whole_fight(mechanic: Mechanic, matchup: AnyMatchup) -> WholeFight:
    """Return a duel as a whole game. Its mechanic must have choices."""
    fight = fight_of(mechanic, matchup)
    assert isinstance(fight.exchange, StepsExchange)
    return fight.exchange.as_a_game(A, B, fight.start.tolist(), fight.schedule.at(1))
