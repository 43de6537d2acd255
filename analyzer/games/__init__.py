"""The games. They know nothing of pandas, matplotlib or the terminal."""

from collections.abc import Mapping
from functools import lru_cache

from analyzer.errors import unknown
from analyzer.games.brawl.game import Brawl
from analyzer.games.duel.game import Duel
from analyzer.games.gang.game import GangFight
from analyzer.games.protocol import Game
from analyzer.mechanics.pools.mechanic import POOLS
from analyzer.mechanics.protocol import Mechanic

Games = Mapping[str, Game]

DEFAULT_GAME, GANG = Duel.name, GangFight.name
_BRAWL = Brawl()


def _games(mechanic: Mechanic) -> Games:
    duel = Duel(mechanic)
    return {game.name: game for game in (duel, _BRAWL, GangFight(duel))}


STOCK_GAMES = _games(POOLS)
_kept_games = lru_cache(maxsize=32)(_games)


def games_of(mechanic: Mechanic | None) -> Games:
    """By name, with duels and gang fights under this mechanic, or else under the stock one."""
    return STOCK_GAMES if mechanic in (None, POOLS) else _kept_games(mechanic)


def game_named(name: object, games: Games) -> Game:
    if isinstance(name, str) and name.strip().lower() in games:
        return games[name.strip().lower()]
    raise unknown("game", name, games)
