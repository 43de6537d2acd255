"""An earlier config that is read with today's rosters, in which somebody may carry gear that it did not have.

The rosters are read as if it had that gear. Whatever needs the gear is then taken out, and counts as new in a diff.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from analyzer.errors import InputError
from analyzer.mechanics import kit
from analyzer.settings import paths
from analyzer.settings.config import Character, Config
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook


def _item(path: str) -> str:
    """Return `weapons.axe` for `weapons.axe.reach`."""
    return path.rpartition(".")[0]


def added_gear(earlier: Config, later: Config) -> dict[str, object]:
    """Return the later config's settings of the gear that the earlier one lacks."""
    known_items = set(map(_item, earlier.settings))
    added = {}
    for path, value in later.settings.items():
        for game in earlier.games.values():
            place = paths.find(game, path)
            if place and paths.is_new_gear(game, place) and _item(path) not in known_items:
                added[path] = value
    return added


def without_added_gear(config: Config, added: Mapping[str, object], settings: Settings | None) -> Config:
    """Return the config without the weapons, the fighters and the gangs that need the added gear."""
    books_with_it = Rulebook.all_of(replace(config, settings={**added, **config.settings}), settings)
    lacking = set(map(_item, added)) - set(map(_item, [*config.settings, *paths.flatten(settings)]))
    config = _without_weapons_that_need(lacking, config)
    for game, everybody in config.rosters.items():
        book = Rulebook.all_of(config, settings)[game]  # Opened anew, so that gangs miss the fighters who have gone.
        # One who cannot fight either way stays, so that his own fault is told.
        kept = tuple(one for one in everybody if _can_fight(book, one) or not _can_fight(books_with_it[game], one))
        config = replace(config, rosters={**config.rosters, game: kept})
    return config


def _without_weapons_that_need(lacking: Collection[str], config: Config) -> Config:
    """Return the config without each weapon that has one of the `lacking` traits, such as `traits.keen`."""
    weapons = set()
    for path, value in config.settings.items():
        if path.endswith(".traits") and any(f"traits.{name}" in lacking for name in kit.listed(str(value))):
            weapons.add(_item(path))
    return replace(config, settings={path: one for path, one in config.settings.items() if _item(path) not in weapons})


def _can_fight(book: Rulebook, fighter: Character) -> bool:
    try:
        book.side(fighter)
    except InputError:
        return False
    return True
