"""One path names each thing that can change: `a.fightin`, `start`, `duel.wound`, `weapons.axe.reach`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from analyzer.errors import InputError, at, nearest, quote, unknown
from analyzer.games import STOCK_GAMES, Games, games_of
from analyzer.games.protocol import Game
from analyzer.model.fields import Flag, Record, Setting, Whole, key, settings_of, show
from analyzer.model.gear import GearSection

SIDES = ("a", "b")
NOT_IN_A_FIGHT = ("name", "points")


class Place(NamedTuple):
    """Where a path leads. `owner` is a side ('' for both) or the name of a piece of gear."""

    path: str
    part: Literal["fighter", "matchup", "rules", "gear"]
    owner: str
    field: str
    setting: Setting
    section: str = ""
    """The section of rules or of gear that it stands in."""

    @property
    def label(self) -> str:
        """The players' words for it."""
        if self.part == "gear":
            return f"{self.owner.capitalize()}'s {self.setting.label}"
        return f"{self.owner.upper()}'s {self.setting.label}" if self.owner else self.setting.label

    def shown(self, value: object) -> str:
        """A value as it is typed."""
        kind = self.setting.kind
        if value is None and isinstance(kind, Whole):
            return kind.blank
        if value is None and isinstance(kind, Flag):
            return "auto"
        return show(value)

    def parse(self, raw: object) -> Any:
        with at(self.path):
            return self.setting.kind.parse(raw)


def gear_section(game: Game, name: str) -> GearSection | None:
    return next((section for section in game.gear_sections if section.name == name), None)


def gear_places(section: GearSection, name: str) -> Iterator[Place]:
    for field, declared in section.settings(name).items():
        yield Place(f"{section.name}.{name}.{field}", "gear", name, field, declared, section.name)


def fighter_settings(game: Game) -> Mapping[str, Setting]:
    """A team has those of its members too, and each of them changes every member."""
    members = game.member_game
    return {**(settings_of(members.fighter) if members else {}), **settings_of(game.fighter)}


@lru_cache
def stock_places(game: Game) -> Mapping[str, Place]:
    places = [
        *(Place(field, "matchup", "", field, declared) for field, declared in game.matchup_settings.items()),
        *(
            Place(f"{section}.{field}", "rules", "", field, declared, section)
            for section, rules in game.rule_sections.items()
            for field, declared in settings_of(rules).items()
        ),
        *(place for section in game.gear_sections for name in section.stock for place in gear_places(section, name)),
        *(
            Place(f"{side}.{field}".lstrip("."), "fighter", side, field, declared)
            for side in ("", *SIDES)
            for field, declared in fighter_settings(game).items()
            if field not in NOT_IN_A_FIGHT
        ),
    ]
    return {place.path: place for place in places}


def is_new_gear(game: Game, place: Place) -> bool:
    """Whether the place belongs to a piece of gear that the designer brought in."""
    section = gear_section(game, place.section)
    return section is not None and place.owner not in section.stock


def _as_gear_path(game: Game, path: str) -> tuple[GearSection, str, str] | None:
    """The section, the name and the field, if the path has that shape. A name may hold full stops."""
    first, _, rest = path.strip().lower().partition(".")
    name, _, field = rest.rpartition(".")
    section = gear_section(game, first)
    return (section, name, field) if section and name else None


@lru_cache(maxsize=20_000)
def find(game: Game, path: str) -> Place | None:
    """The place of a path in this game, if it has one. Any name of a piece of gear is let through."""
    if place := stock_places(game).get(path.strip().lower()):
        return place
    if parts := _as_gear_path(game, path):
        section, name, field = parts
        return next((place for place in gear_places(section, section.key_of(name)) if place.field == field), None)
    return None


def unknown_path(path: str, *games: Game) -> InputError:
    """Why none of these games has the path."""
    known = [known for game in games for known in stock_places(game)]
    for other in games_of(games[0].mechanic).values():
        if find(other, path):
            return InputError(f"{quote(path)} belongs to the {other.name}, which is not the game here")
        if parts := _as_gear_path(other, path):
            section, name, field = parts
            return InputError(f"{path}: {unknown('setting', field, section.settings(key(name)))}")
    endings = [full for full in known if full.endswith(f".{path.strip().lower()}")]
    if close := endings[0] if endings else nearest(path, known):
        return InputError(f"unknown path {quote(path)}; did you mean {quote(close)}?")
    return InputError(f"unknown path {quote(path)}; `melee-odds rules` lists them all")


def unknown_gear(place: Place, known: Iterable[str]) -> InputError:
    return unknown(place.section.removesuffix("s"), place.owner, known)


def locate(game: Game, path: object) -> Place:
    if isinstance(path, str) and (place := find(game, path)):
        return place
    raise unknown_path(str(path), game)


def games_with(path: str, games: Games) -> list[Game]:
    """The games that a setting for all of them applies to: at least one, or an InputError.

    A designer's own stat wins over the brawl's of the same name.
    """
    found = [game for game in games.values() if find(game, str(path))]
    if not found:
        raise unknown_path(str(path), *games.values())
    own = [game for game in found if game.mechanic and locate(game, path).setting.origin == "yours"]
    return own if own and locate(own[0], path).part == "fighter" else found


def anywhere(path: str, games: Games) -> Place:
    """The place of a path in the first game that has it."""
    return locate(games_with(path, games)[0], path)


Settings = Mapping[str, Any] | Record


def flatten(settings: Settings | None) -> dict[str, Any]:
    """Paths and raw values, with typed rules and gear spelt out field by field."""
    if isinstance(settings, Record):
        sections = (section for game in STOCK_GAMES.values() for section in game.rule_sections.items())
        owner = next((name for name, rules in sections if isinstance(settings, rules)), None)
        settings = {owner: settings} if owner else settings
    if not isinstance(settings, Mapping | None):
        raise InputError(f"settings must map paths to values, as in {{'duel.wound': 'chart'}}, not {quote(settings)}")
    flat: dict[str, Any] = {}
    for path, value in (settings or {}).items():
        if not isinstance(value, Record):
            flat[path] = value
            continue
        for field, item in value.fields().items():
            if field in NOT_IN_A_FIGHT and item is None:  # A stock weapon keeps its price.
                continue
            # A hold has no damage to set, so a field that it lacks is an error only if it was changed.
            place = next(filter(None, (find(game, f"{path}.{field}") for game in STOCK_GAMES.values())), None)
            if place and item is None:  # A knee that leaves out `floors` still floors.
                flat[f"{path}.{field}"] = place.setting.default
            elif place or item != settings_of(type(value))[field].default:
                flat[f"{path}.{field}"] = item
    return flat


def for_game(game: Game, settings: Settings | None, games: Games) -> dict[str, Any]:
    """One game's share of settings that are meant for all games."""
    return {path: value for path, value in flatten(settings).items() if game in games_with(path, games)}


def assignments(texts: Iterable[str], option: str) -> dict[str, str]:
    """Split each `PATH=VALUE`. The later of two for one path wins."""
    pairs = {}
    for text in texts:
        path, equals, value = text.partition("=")
        if not equals or not path.strip():
            raise InputError(f"{option} {quote(text)}: write it as PATH=VALUE")
        pairs[path.strip().lower()] = value.strip()
    return pairs
