"""An earlier config that is read with today's rosters, in which somebody may carry gear that it did not have."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from analyzer.errors import InputError
from analyzer.settings import paths
from analyzer.settings.config import Character, Config
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook


def _item(path: str) -> str:
    return path.rpartition(".")[0]


def added_gear(earlier: Config, later: Config) -> dict[str, Any]:
    """The later config's settings of gear that the earlier one's lack."""
    known, added = set(map(_item, earlier.settings)), {}
    for path, value in later.settings.items():
        for game in earlier.games.values():
            place = paths.find(game, path)
            if place and paths.is_new_gear(game, place) and _item(path) not in known:
                added[path] = value
    return added


def _can_fight(book: Rulebook, fighter: Character) -> bool:
    try:
        book.side(fighter)
    except InputError:
        return False
    return True


def without_added_gear(config: Config, added: Mapping[str, Any], settings: Settings | None) -> Config:
    """Without the weapons, the fighters and the gangs that need it. They count as new."""
    lacking = set(map(_item, added)) - set(map(_item, [*config.settings, *paths.flatten(settings)]))
    needing = {
        _item(path)
        for path, value in config.settings.items()
        if path.endswith(".traits") and any(f"traits.{name}" in lacking for name in value.split("+"))
    }
    with_it = Rulebook.all_of(replace(config, settings={**added, **config.settings}), settings)
    config = replace(
        config, settings={path: one for path, one in config.settings.items() if _item(path) not in needing}
    )
    for game, everyone in config.rosters.items():
        without = Rulebook.all_of(config, settings)[game]
        kept = tuple(one for one in everyone if _can_fight(without, one) or not _can_fight(with_it[game], one))
        config = replace(config, rosters={**config.rosters, game: kept})
    return config
