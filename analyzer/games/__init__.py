"""The games. They know nothing of pandas, matplotlib or the terminal."""

from analyzer.errors import unknown
from analyzer.games.brawl.game import Brawl
from analyzer.games.duel.game import Duel
from analyzer.games.gang.game import GangFight
from analyzer.games.protocol import Game, mean_columns
from analyzer.model.columns import Mean

_DUEL = Duel()
GAMES: dict[str, Game] = {game.name: game for game in (_DUEL, Brawl(), GangFight(_DUEL))}
DEFAULT_GAME = next(iter(GAMES))


def mean_named(column: object) -> Mean | None:
    """What a column of that name is the mean of, in any game; None for a chance."""
    means = (mean_columns(game).get(str(column)) for game in GAMES.values())
    return next(filter(None, means), None)


def game_named(name: object) -> Game:
    if isinstance(name, str) and name.strip().lower() in GAMES:
        return GAMES[name.strip().lower()]
    raise unknown("game", name, GAMES)
