"""One path names each thing that can change: `a.fightin`, `start`, `duel.wound`, `weapons.axe.reach`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from analyzer.errors import InputError, at, nearest, quote, unknown
from analyzer.games import GAMES
from analyzer.games.brawl.plans import BEST, KEYWORDS, STOCK_PLANS
from analyzer.games.duel.model import BARE_HANDS
from analyzer.games.fields import Record, Setting, Whole, key, settings_of, show
from analyzer.games.protocol import Game

SIDES = ("a", "b")
NOT_IN_A_FIGHT = ("name", "points")
_RESERVED = {"weapons": BARE_HANDS, "actions": (*KEYWORDS, BEST, *STOCK_PLANS, "parry", "none")}
_NAME = {"weapons": r"[^+]+", "actions": r"[^\W_][\w'’-]*"}


class Place(NamedTuple):
    """Where a path leads. `owner` is a side ('' for both) or the name of a weapon or an action."""

    path: str
    part: Literal["fighter", "matchup", "rules", "gear"]
    owner: str
    field: str
    setting: Setting

    @property
    def label(self) -> str:
        """The players' words for it."""
        if self.part == "gear":
            return f"{self.owner.capitalize()}'s {self.setting.label}"
        return f"{self.owner.upper()}'s {self.setting.label}" if self.owner else self.setting.label

    def shown(self, value: object) -> str:
        """A value as it is typed."""
        kind = self.setting.kind
        if value is None:
            return kind.blank if isinstance(kind, Whole) else "auto"
        return show(value)

    def parse(self, raw: object) -> Any:
        with at(self.path):
            return self.setting.kind.parse(raw)


def gear_places(game: Game, name: str) -> Iterator[Place]:
    for field, declared in game.gear_settings(name).items():
        yield Place(f"{game.gear_section}.{name}.{field}", "gear", name, field, declared)


@lru_cache
def _places(name: str) -> Mapping[str, Place]:
    game = GAMES[name]
    places = [
        *(Place(field, "matchup", "", field, declared) for field, declared in game.matchup_settings.items()),
        *(Place(f"{name}.{field}", "rules", "", field, rule) for field, rule in settings_of(game.rules).items()),
        *(place for item in game.stock_gear for place in gear_places(game, item)),
        *(
            Place(f"{side}.{field}".lstrip("."), "fighter", side, field, declared)
            for side in ("", *SIDES)
            for field, declared in settings_of(game.fighter).items()
            if field not in NOT_IN_A_FIGHT
        ),
    ]
    return {place.path: place for place in places}


def stock_places(game: Game) -> Mapping[str, Place]:
    return _places(game.name)


def is_gear_name(game: Game, name: str) -> bool:
    """Whether a fighter's text or a plan could name this weapon or action."""
    return bool(re.fullmatch(_NAME[game.gear_section], key(name))) and key(name) not in _RESERVED[game.gear_section]


def gear_name(game: Game, name: str) -> str:
    if not is_gear_name(game, name):
        rule = "has no '+'" if game.gear_section == "weapons" else "is one word, perhaps with hyphens"
        raise InputError(f"{quote(name)} cannot name one of the {game.gear_section}: a name {rule}, and is no keyword")
    return key(name)


def find(game: Game, path: str) -> Place | None:
    """The place of a path in this game, if it has one. Any name of a weapon or an action is let through."""
    text = path.strip().lower()
    if text in stock_places(game):
        return stock_places(game)[text]
    section, _, rest = text.partition(".")
    name, _, field = rest.rpartition(".")
    if section != game.gear_section or not name:
        return None
    return next((place for place in gear_places(game, gear_name(game, name)) if place.field == field), None)


def unknown_path(path: str, games: Iterable[Game]) -> InputError:
    """Why none of these games has the path."""
    known = [known for game in games for known in stock_places(game)]
    for other in GAMES.values():
        if find(other, path):
            return InputError(f"{quote(path)} belongs to the {other.name}, which is not the game here")
        section, _, rest = path.strip().lower().partition(".")
        name, _, field = rest.rpartition(".")
        if section == other.gear_section and name:
            return InputError(f"{path}: {unknown('setting', field, other.gear_settings(key(name)))}")
    endings = [full for full in known if full.endswith(f".{path.strip().lower()}")]
    if close := endings[0] if endings else nearest(path, known):
        return InputError(f"unknown path {quote(path)}; did you mean {quote(close)}?")
    return InputError(f"unknown path {quote(path)}; `melee-odds rules` lists them all")


def unknown_gear(place: Place, known: Iterable[str]) -> InputError:
    return unknown(place.path.partition(".")[0].removesuffix("s"), place.owner, known)


def locate(game: Game, path: object) -> Place:
    if isinstance(path, str) and (place := find(game, path)):
        return place
    raise unknown_path(str(path), [game])


def games_with(path: str) -> list[Game]:
    """The games that have a path: at least one, or an InputError."""
    if games := [game for game in GAMES.values() if find(game, str(path))]:
        return games
    raise unknown_path(str(path), GAMES.values())


Settings = Mapping[str, Any] | Record


def flatten(settings: Settings | None) -> dict[str, Any]:
    """Paths and raw values, with typed rules, weapons and actions spelt out field by field."""
    if isinstance(settings, Record):
        owner = next((game.name for game in GAMES.values() if isinstance(settings, game.rules)), None)
        settings = {owner: settings} if owner else settings
    if not isinstance(settings, Mapping | None):
        raise InputError(f"settings must map paths to values, as in {{'duel.wound': 'chart'}}, not {quote(settings)}")
    flat: dict[str, Any] = {}
    for path, value in (settings or {}).items():
        if not isinstance(value, Record):
            flat[path] = value
            continue
        for field, item in value.fields().items():
            # A hold has no damage to set, so a field that it lacks is an error only if it was changed.
            known = any(find(game, f"{path}.{field}") for game in GAMES.values())
            if known or item != settings_of(type(value))[field].default:
                flat[f"{path}.{field}"] = item
    return flat


def for_game(game: Game, settings: Settings | None) -> dict[str, Any]:
    """One game's share of settings that are meant for all games."""
    return {path: value for path, value in flatten(settings).items() if game in games_with(path)}


def assignments(texts: Iterable[str], option: str) -> dict[str, str]:
    """Split each `PATH=VALUE`. The later of two for one path wins."""
    pairs = {}
    for text in texts:
        path, equals, value = text.partition("=")
        if not equals or not path.strip():
            raise InputError(f"{option} {quote(text)}: write it as PATH=VALUE")
        pairs[path.strip().lower()] = value.strip()
    return pairs
