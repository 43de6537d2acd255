"""One path names each thing that can change: `a.fightin`, `start`, `duel.wound`, `weapons.axe.reach`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from analyzer.errors import InputError, Where, nearest, quote, unknown
from analyzer.games import STOCK_GAMES, Games, games_of
from analyzer.games.protocol import Game
from analyzer.model.fields import Flag, Record, Setting, Whole, key, settings_of, show
from analyzer.model.gear import GearSection
from analyzer.model.warbands import is_for_shopping

SIDES = ("a", "b")
NOT_IN_A_FIGHT = ("name", "points")

Settings = Mapping[str, object] | Record
"""Values by path, as they are typed or as Python objects. A value may be a whole typed record, such as a weapon."""


def is_in_a_fight(field: str, declared: Setting) -> bool:
    """Return whether a field of a fighter or of gear can touch a fight, which a name, a price or a limit cannot."""
    return field not in NOT_IN_A_FIGHT and not is_for_shopping(declared)


class Place(NamedTuple):
    """The setting that a path leads to."""

    path: str
    part: Literal["fighter", "matchup", "rules", "gear"]
    owner: str
    """The name of a piece of gear, or a fighter's side. It is empty for both sides, and for a rule."""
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
        """Return a value as it is typed."""
        kind = self.setting.kind
        if value is None and isinstance(kind, Whole):
            return kind.blank
        if value is None and isinstance(kind, Flag):
            return "auto"
        return show(value)

    def parse(self, raw: object) -> object:
        """Return the value that typed text or a Python object stands for."""
        try:
            return self.setting.kind.parse(raw)
        except InputError as error:
            raise error.at(Where(path=self.path)) from None


class UnknownPath(InputError):
    """A path leads to no setting of any game."""

    typed = ""


def gear_section(game: Game, name: str) -> GearSection | None:
    return next((section for section in game.gear_sections if section.name == name), None)


def gear_places(section: GearSection, name: str) -> Iterator[Place]:
    """Yield the places of one piece of gear."""
    for field, declared in section.settings(name).items():
        yield Place(f"{section.name}.{name}.{field}", "gear", name, field, declared, section.name)


def price_of_a_fighter(game: Game, name: str) -> Place:
    """Return where a named fighter's points are written. No path that is typed leads there."""
    section = game.fighter_section
    return Place(f"{section}.{name}.points", "gear", name, "points", settings_of(game.fighter)["points"], section)


def _fighter_places(game: Game) -> Iterator[Place]:
    """Yield each field for both sides, then for A, then for B. A team has its members' fields too."""
    of_members = settings_of(game.member_game.fighter) if game.member_game else {}
    settings = {**of_members, **settings_of(game.fighter)}
    for side in ("", *SIDES):
        for field, declared in settings.items():
            if is_in_a_fight(field, declared):
                yield Place(f"{side}.{field}" if side else field, "fighter", side, field, declared)


@lru_cache
def stock_places(game: Game) -> Mapping[str, Place]:
    """Return a game's places by path, but for those of the gear that a designer adds."""
    places = [Place(field, "matchup", "", field, declared) for field, declared in game.matchup_settings.items()]
    for name, rules in game.rule_sections.items():
        for field, declared in settings_of(rules).items():
            places.append(Place(f"{name}.{field}", "rules", "", field, declared, name))
    for section in game.gear_sections:
        for name in section.stock:
            places += gear_places(section, name)
    places += _fighter_places(game)
    return {place.path: place for place in places}


def is_new_gear(game: Game, place: Place) -> bool:
    """Return whether the place belongs to a piece of gear that the designer brought in."""
    section = gear_section(game, place.section)
    return section is not None and place.owner not in section.stock


# From a path to its place


def _as_gear_path(game: Game, path: str) -> tuple[GearSection, str, str] | None:
    """Return the section, the name and the field, if the path has that shape. A name may hold full stops."""
    first, _, rest = path.strip().lower().partition(".")
    name, _, field = rest.rpartition(".")
    section = gear_section(game, first)
    return (section, name, field) if section and name else None


@lru_cache(maxsize=20_000)
def find(game: Game, path: str) -> Place | None:
    """Return the place of a path in this game, if it has one. Any name of a piece of gear is let through."""
    if place := stock_places(game).get(path.strip().lower()):
        return place
    if parts := _as_gear_path(game, path):
        section, name, field = parts
        return next((place for place in gear_places(section, section.key_of(name)) if place.field == field), None)
    return None


def locate(game: Game, path: object) -> Place:
    """Return the place of a path in this game, or raise an InputError."""
    place = find(game, path) if isinstance(path, str) else None
    if place is None:
        raise unknown_path(str(path), game)
    return place


def games_with(path: str, games: Games) -> list[Game]:
    """Return the games that a path applies to: at least one, or an InputError is raised."""
    found = [game for game in games.values() if find(game, str(path))]
    if not found:
        raise unknown_path(str(path), *games.values())
    # A designer's own stat wins over the brawl's of the same name.
    own = [game for game in found if game.mechanic and locate(game, path).setting.origin == "yours"]
    return own if own and locate(own[0], path).part == "fighter" else found


def anywhere(path: str, games: Games) -> Place:
    """Return the place of a path in the first game that has it."""
    return locate(games_with(path, games)[0], path)


def unknown_path(path: str, *games: Game) -> InputError:
    """Return the error for a path that none of these games has."""
    for other in games_of(games[0].mechanic).values():
        if find(other, path):
            return InputError(f"{quote(path)} belongs to the {other.name}, which is not the game here")
        if parts := _as_gear_path(other, path):
            section, name, field = parts
            return unknown("setting", field, section.settings(key(name))).at(path)

    known = [known for game in games for known in stock_places(game)]
    with_a_section = [full for full in known if full.endswith(f".{path.strip().lower()}")]
    suggestion = with_a_section[0] if with_a_section else nearest(path, known)
    error = UnknownPath(f"unknown path {quote(path)}", suggestion=suggestion or "")
    error.typed = path
    if not suggestion:
        error.advice = "`melee-odds rules` lists them all"
    return error


def unknown_gear(place: Place, known: Iterable[str]) -> InputError:
    """Return the error for a path whose weapon, trait or action does not exist."""
    return unknown(place.section.removesuffix("s"), place.owner, known)


# Many settings


def flatten(settings: Settings | None) -> dict[str, object]:
    """Return raw values by path, with typed rules and gear spelt out field by field."""
    if isinstance(settings, Record):
        settings = _under_its_section(settings)
    if not isinstance(settings, Mapping | None):
        raise InputError(f"settings must map paths to values, as in {{'duel.wound': 'chart'}}, not {quote(settings)}")
    flat: dict[str, object] = {}
    for path, value in (settings or {}).items():
        if isinstance(value, Record):
            flat |= _spelt_out(path, value)
        else:
            flat[path] = value
    return flat


def _under_its_section(record: Record) -> Settings:
    """Return `{"duel": record}` for the duel's typed rules, and likewise for others. Anything else is left as it is."""
    for game in STOCK_GAMES.values():
        for name, rules in game.rule_sections.items():
            if isinstance(record, rules):
                return {name: record}
    return record


def _spelt_out(path: str, record: Record) -> dict[str, object]:
    """Return the paths and values of a typed record, such as a Weapon that is given for `weapons.axe`."""
    flat: dict[str, object] = {}
    for field, value in record.fields().items():
        if field in NOT_IN_A_FIGHT and value is None:
            continue  # A stock weapon keeps its price.
        full = f"{path}.{field}"
        places = (find(game, full) for game in STOCK_GAMES.values())
        place = next((place for place in places if place), None)
        if place is None:
            # A hold has no damage to set. Such a field is passed on, to be refused, only if it was changed.
            if value != settings_of(type(record))[field].default:
                flat[full] = value
        elif value is None:
            flat[full] = place.setting.default  # A knee that leaves out `floors` still floors.
        else:
            flat[full] = value
    return flat


def for_game(game: Game, settings: Settings | None, games: Games) -> dict[str, object]:
    """Return one game's share of settings that are meant for all games."""
    return {path: value for path, value in flatten(settings).items() if game in games_with(path, games)}


def assignments(texts: Iterable[str], option: str) -> dict[str, str]:
    """Split each `PATH=VALUE` of an option such as --set. The later of two for one path wins."""
    pairs = {}
    for text in texts:
        path, equals, value = text.partition("=")
        if not equals or not path.strip():
            raise InputError("write it as PATH=VALUE", where=Where(f"{option} {quote(text)}"))
        pairs[path.strip().lower()] = value.strip()
    return pairs
