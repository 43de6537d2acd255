"""A game under a designer's config and settings: the place where text becomes validated matchups."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from analyzer.errors import InputError, at, nearest, quote
from analyzer.games import DEFAULT_GAME, GANG
from analyzer.games.protocol import Game
from analyzer.games.teams import MEMBERS, Member
from analyzer.mechanics.protocol import OUTNUMBER
from analyzer.model.fields import Record, key, settings_of
from analyzer.model.gear import GearSection, Names
from analyzer.model.matchups import AnyMatchup, AnyTerms, Matchup, Terms
from analyzer.settings import fighters, paths, teams
from analyzer.settings.config import Character, Config
from analyzer.settings.fighters import Spec
from analyzer.settings.paths import Place, Settings
from analyzer.settings.spoiled import Spoiled, refuse_spoiled

Layer = Mapping[str, tuple[Place, Any]]


def _layer(game: Game, settings: Mapping[str, Any]) -> Layer:
    places = {path: paths.locate(game, path) for path in settings}
    return {place.path: (place, place.parse(settings[path])) for path, place in places.items()}


def _fields(layer: Layer, side: str) -> dict[str, Any]:
    """One side's fields: `a.X` wins over a bare `X`."""
    return {
        place.field: value
        for owner in ("", side)
        for place, value in layer.values()
        if place.part == "fighter" and place.owner == owner
    }


def _record(path: str, record: type[Record], fields: Mapping[str, Any]) -> Record:
    """Fields that are sound one by one may still not go together."""
    try:
        return record(**fields)
    except InputError as error:
        raise InputError(f"{path}.{error}") from None


def _item(section: GearSection, name: str, fields: Mapping[str, Any]) -> Record:
    path = f"{section.name}.{name}"
    if stock := section.stock.get(name):
        return _record(path, section.item, {**stock.fields(), **fields}) if fields else stock
    if missing := [need for need in section.needs if need not in fields]:
        close = nearest(name, section.stock)
        hint = f"; or did you mean {quote(close)}?" if close else ""
        raise InputError(f"{path} is new, so it needs {' and '.join(missing)}{hint}")
    return _record(path, section.item, fields)


@dataclass(frozen=True, eq=False)
class Rulebook:
    """Later wins: the defaults, the config file, the fighter's text, the settings."""

    game: Game
    config: Config = field(default_factory=Config)
    filed: Layer = field(default_factory=dict)
    given: Layer = field(default_factory=dict)
    situation: str = ""
    """For a duel, it takes the place of the start. It may also be OUTNUMBER."""

    @classmethod
    def open(
        cls, game: Game, config: Config | None = None, settings: Settings | None = None, *, situations: bool = False
    ) -> "Rulebook":
        """With `situations`, a duel also takes the settings of gang fights, which say what outnumbering is worth."""
        config, settings = config or Config(), paths.flatten(settings)
        if situations and (of_gangs := [path for path in settings if str(path).lower().startswith(f"{GANG}.")]):
            config = replace(config, settings={**config.settings, **{path: settings.pop(path) for path in of_gangs}})
        return cls(game, config, _layer(game, paths.for_game(game, config.settings, config.games))).amended(settings)

    @classmethod
    def all_of(cls, config: Config, settings: Settings | None = None) -> dict[str, "Rulebook"]:
        """By game, each with its share of settings that are meant for all of them."""
        games = config.games
        of_gangs = {path: one for path, one in paths.flatten(settings).items() if path.lower().startswith(f"{GANG}.")}
        shares = {name: paths.for_game(game, settings, games) for name, game in games.items()}
        shares[DEFAULT_GAME] |= of_gangs
        return {
            name: cls.open(game, config, shares[name], situations=name == DEFAULT_GAME) for name, game in games.items()
        }

    def amended(self, settings: Settings | None) -> "Rulebook":
        return self.with_layer(_layer(self.game, paths.flatten(settings)))

    def with_layer(self, layer: Layer) -> "Rulebook":
        return replace(self, given={**self.given, **layer}) if layer else self

    def without(self, dropped: Collection[str]) -> "Rulebook":
        return replace(self, given={path: pair for path, pair in self.given.items() if path not in dropped})

    def without_names(self) -> "Rulebook":
        """For the product's own questions, in which `average` must not be taken for somebody in the roster."""
        people = {game.fighter_section for game in self.config.games.values()}
        spoiled_gear = tuple(one for one in self.config.spoiled if one.section not in people)
        return replace(self, config=replace(self.config, rosters={}, spoiled=spoiled_gear))

    def require_all_gear(self) -> None:
        """Raise the faults of any spoiled gear that this game has."""
        self.config.require(*(section.name for section in self.game.gear_sections))

    def spoiled_gear_of(self, fighter: Record, terms: AnyTerms) -> list[Spoiled]:
        """Return the spoiled weapons and traits that a fighter, or any member of a team, carries."""
        if not self.config.spoiled_gear or self.game.mechanic is None:
            return []
        carriers = [member.fighter for member in getattr(fighter, MEMBERS)] if self.members else [fighter]
        carried = (self.game.mechanic.carried(carrier, terms.names) for carrier in carriers)
        names = sorted({name for kit in carried for name in kit.all_names(terms)})
        return [one for name in names for one in self.config.spoiled_gear.get(name, ())]

    @cached_property
    def _all(self) -> Layer:
        return {**self.filed, **self.given}

    def _names(self, layer: Layer) -> Names:
        names = {section.name: dict.fromkeys(section.stock) for section in self.game.gear_sections}
        for place, _ in layer.values():
            if place.part == "gear":
                names[place.section][place.owner] = None
        for name, (spoiled, *_) in self.config.spoiled_gear.items():
            section = paths.gear_section(self.game, spoiled.section)
            is_known = any(name in known for known in names.values())
            if section and section.can_name(name) and not is_known:
                names[section.name][name] = None
        return {section: list(found) for section, found in names.items()}

    @cached_property
    def names(self) -> Names:
        """Of all the gear, stock and new, by section."""
        return self._names(self._all)

    def refuse_misspelt_gear(self, mentions: Iterable[object]) -> None:
        """A setting may bring in new gear, but not by a slip of the finger that nobody then uses."""
        known = self._names(self.filed)
        given = (place for place, _ in self.given.values() if place.part == "gear")
        new = [place for place in given if place.owner not in known[place.section]]
        if not new:
            return
        values = [value for _, value in self._all.values() if isinstance(value, str)]
        games = filter(None, (self.game, self.game.member_game))
        people = (one for game in games for one in self.config.rosters.get(game.name, ()))
        said = key(" ".join(map(str, [*mentions, *values, *people])))
        for place in new:
            others = sorted(known[place.section])
            if place.owner not in said and nearest(place.owner, others, cutoff=0.7):
                raise InputError(f"{place.path}: {paths.unknown_gear(place, others)}")

    @cached_property
    def terms(self) -> AnyTerms:
        game = self.game
        given: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
        for place, value in self._all.values():
            if place.part != "fighter":
                given[place.section, place.owner][place.field] = value
        rule_sets = tuple((name, _record(name, rules, given[name, ""])) for name, rules in game.rule_sections.items())
        gear_sets = []
        for section in game.gear_sections:
            items = []
            for name in self.names[section.name]:
                if self.game.mechanic and section.carried and name in self.config.spoiled_gear:
                    items.append((name, section.item()))  # It only holds the name: `side` lets nobody carry it.
                else:
                    items.append((name, _item(section, name, given[section.name, name])))
            gear_sets.append((section.name, tuple(items)))
        terms: AnyTerms = Terms(rule_sets, tuple(gear_sets), **given["", ""])
        game.check_terms(terms)
        return self.terms_in(self.situation, terms) if self.situation else terms

    def terms_in(self, situation: str, terms: AnyTerms) -> AnyTerms:
        if situation != OUTNUMBER:
            return replace(terms, start=situation)
        gang = Rulebook.open(self.config.game(GANG), self.config).terms.rules_in(GANG)
        return replace(terms, start=situation, rule_sets=(*terms.rule_sets, (GANG, gang)))

    def in_each_situation(self, traits: Iterable[str] | None = None) -> dict[str, "Rulebook"]:
        """The game's start, and for a duel each situation that its rules or these traits ask about. By default, all."""
        mechanic, terms = None if self.members else self.game.mechanic, self.terms
        if mechanic is None:
            return {terms.start: self}
        asking = [one for name, one in terms.gear_in("traits").items() if traits is None or name in traits]
        return {terms.start: self} | {
            name: replace(self, situation=name) for name in mechanic.asks_about(asking, terms) if name != terms.start
        }

    def without_places(self, unwanted: Callable[[Place], bool]) -> "Rulebook":
        filed, given = (
            {path: pair for path, pair in layer.items() if not unwanted(pair[0])} for layer in (self.filed, self.given)
        )
        return replace(self, filed=filed, given=given)

    def character(self, spec: Spec, side: str = "") -> Character:
        with self._naming(spec, side):
            if self.members:
                team = teams.describe(spec, self.game, self.members.game, self.config)
                self.fighter(team, side)
                return team
            try:
                character = fighters.describe(spec, self.game, self.config, self.names)
                self.game.check_names(self.game.fighter(**character.fields), self.names)
            except InputError as error:
                hint = fighters.roster_hint(spec, self.game, self.config, self.names)
                raise (InputError(hint) if hint else error) from None
            return character

    def _naming(self, spec: Spec, side: str) -> Any:
        name = spec.name if isinstance(spec, Character) else spec
        noun = self.game.name if self.members else "fighter"
        return at(" ".join(filter(None, [noun, side.upper(), quote(name) if isinstance(name, str) else ""])))

    def fighter(self, character: Character, side: str = "") -> Any:
        """The typed fighter, with every layer applied."""
        fields = {**_fields(self.filed, side), **character.fields, **_fields(self.given, side), "name": character.name}
        return self._with_members(fields, self.members, side) if self.members else self.game.fighter(**fields)

    @cached_property
    def members(self) -> "Rulebook | None":
        """In a game of teams, the book of the game that its members come from."""
        game = self.game.member_game
        if game is None:
            return None
        filed, given = (
            {path: pair for path, pair in layer.items() if paths.find(game, path)} for layer in (self.filed, self.given)
        )
        return Rulebook(game, self.config, filed, given)

    @property
    def is_designed(self) -> bool:
        """Whether the config has a fighter, a claim, a rule or a mechanic of this game."""
        games = self.config.games
        if self.game.name in self.config.rosters or any(claim.game == self.game.name for claim in self.config.claims):
            return True
        if self.members:
            return any(not paths.find(self.members.game, path) for path in self._all)
        others = [game for game in games.values() if bool(game.mechanic) != bool(self.game.mechanic)]
        is_own = self.config.mechanic is not None and self.game.mechanic is not None
        return is_own or any(not any(game in paths.games_with(path, games) for game in others) for path in self.filed)

    @property
    def allows_gangs(self) -> bool:
        """Of the duel's book. A designer's steps may rule gang fights out."""
        assert self.game.mechanic is not None
        try:
            self.game.mechanic.check_gangs(self.terms)
        except InputError:
            return False
        return True

    @property
    def in_use(self) -> bool:
        """For an answer about all games. If the config has nothing of any, those of one against one are in use."""
        if self.is_designed or self.members:
            return self.is_designed
        designed = [book.game for book in Rulebook.all_of(self.config).values() if book.is_designed]
        return not designed or any(game.member_game is self.game for game in designed) or self._is_set

    @property
    def _is_set(self) -> bool:
        return any(paths.games_with(path, self.config.games) == [self.game] for path in self.given)

    def _with_members(self, fields: Mapping[str, Any], book: "Rulebook", side: str) -> Any:
        """A typed team, whose members are typed and named. They take the fields that are not the team's."""
        _, *lesser_gear = book.names.values()
        reader = teams.MemberReader(
            self.game, book.game, self.config, [name for names in lesser_gear for name in names]
        )
        members = []
        for count, spec in reader.members(fields.get(MEMBERS, "")):
            try:
                member = book.character(spec)
            except InputError as error:
                hint = reader.hint(spec)
                raise (InputError(hint) if hint else error) from None
            members.append(Member(count, book.fighter(member, side)))
        own = {name: value for name, value in fields.items() if name in settings_of(self.game.fighter)}
        return self.game.fighter(**{**own, MEMBERS: members})

    def side(self, character: Character, side: str = "", terms: AnyTerms | None = None) -> Any:
        """The game's own numbers for a fighter. Pass `terms` when they are already known."""
        terms = terms or self.terms
        try:
            fighter = self.fighter(character, side)
            refuse_spoiled(self.spoiled_gear_of(fighter, terms))
            return self.game.side(fighter, terms)
        except InputError:
            with self._naming(character, side):
                raise

    def matchup(self, a: Spec, b: Spec) -> AnyMatchup:
        return Matchup(self.terms, self.side(self.character(a, "a"), "a"), self.side(self.character(b, "b"), "b"))

    def value(self, place: Place) -> Any:
        return self._all[place.path][1] if place.path in self._all else place.setting.default

    def label(self, path: str) -> str:
        return paths.locate(self.game, path).label

    def places(self) -> Iterator[Place]:
        """Every setting but those of one side alone."""
        stock = paths.stock_places(self.game).values()
        yield from (place for place in stock if place.part in ("matchup", "rules"))
        for section in self.game.gear_sections:
            yield from (place for name in self.names[section.name] for place in paths.gear_places(section, name))
        yield from (place for place in stock if place.part == "fighter" and not place.owner)

    def changed(self, besides: Collection[str] = ()) -> str:
        """The settings that differ from the defaults, as `PATH=VALUE;...`."""
        return ";".join(
            f"{path}={place.shown(value)}"
            for path, (place, value) in self._all.items()
            if path not in besides and (value != place.setting.default or self._has_no_default(place))
        )

    def _has_no_default(self, place: Place) -> bool:
        """A given field overrides the fighter's text, and a new item exists only by its settings."""
        if place.part == "fighter":
            return place.path in self.given
        if not paths.is_new_gear(self.game, place):
            return False
        first = next(one for one, _ in self._all.values() if (one.section, one.owner) == (place.section, place.owner))
        return place is first or not place.setting.optional
