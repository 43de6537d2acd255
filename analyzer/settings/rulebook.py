"""A game under a designer's config and settings: the place where text becomes checked matchups.

A side goes through three forms. Its text becomes a `Character`, which has only the fields that were given. With the
settings and the defaults, that becomes the game's typed *fighter*. With his gear worked in, he becomes a *side*: the
numbers that a fight reads.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from analyzer.errors import InputError, Where, at, nearest, quote
from analyzer.games import DEFAULT_GAME, GANG
from analyzer.games.protocol import Game
from analyzer.games.teams import MEMBERS, Member
from analyzer.mechanics.protocol import OUTNUMBER
from analyzer.model.fields import Record, key, settings_of
from analyzer.model.gear import Names
from analyzer.model.matchups import AnyMatchup, AnyTerms, Matchup
from analyzer.model.shopping import SHOPPING
from analyzer.settings import fighters, paths, teams
from analyzer.settings.config import Character, Config
from analyzer.settings.fighters import CLOSE_NAME, Spec
from analyzer.settings.paths import Place, Settings
from analyzer.settings.spoiled import Spoiled, refuse_spoiled
from analyzer.settings.terms import terms_of

Layer = Mapping[str, tuple[Place, object]]
"""Parsed settings of one origin. Each path has its place and its value."""


def _layer(game: Game, settings: Mapping[str, object]) -> Layer:
    layer = {}
    for path, raw in settings.items():
        place = paths.locate(game, path)
        layer[place.path] = place, place.parse(raw)
    return layer


def _keeping(layer: Layer, wanted: Callable[[Place], object]) -> Layer:
    return {path: (place, value) for path, (place, value) in layer.items() if wanted(place)}


def _fields_of_side(layer: Layer, side: str) -> dict[str, object]:
    """Return what a layer gives one side's fighter. `a.body` wins over a bare `body`, which is for both."""
    fields = {}
    for owner in ("", side):
        for place, value in layer.values():
            if place.part == "fighter" and place.owner == owner:
                fields[place.field] = value
    return fields


def _of_gang_fights(settings: Mapping[str, object]) -> dict[str, object]:
    return {path: value for path, value in settings.items() if str(path).lower().startswith(f"{GANG}.")}


@dataclass(frozen=True, eq=False)
class Rulebook:
    """One game with its settings. Later wins: the defaults, the config file, the fighter's text, the settings."""

    game: Game
    config: Config = field(default_factory=Config)
    filed: Layer = field(default_factory=dict)
    """The settings of the config."""
    given: Layer = field(default_factory=dict)
    """The settings of this question, as from --set."""
    situation: str = ""
    """For a duel, it takes the place of the start. It may also be OUTNUMBER."""

    # Opening and changing

    @classmethod
    def open(
        cls, game: Game, config: Config | None = None, settings: Settings | None = None, *, situations: bool = False
    ) -> "Rulebook":
        """Return the book of one game, in which a setting of another game is an error.

        With `situations`, a duel also takes the settings of gang fights, which say what outnumbering is worth.
        """
        config, given = config or Config(), paths.flatten(settings)
        of_gangs = _of_gang_fights(given) if situations else {}
        if of_gangs:
            config = replace(config, settings={**config.settings, **of_gangs})
            given = {path: value for path, value in given.items() if path not in of_gangs}
        filed = _layer(game, paths.for_game(game, config.settings, config.games))
        return cls(game, config, filed).amended(given)

    @classmethod
    def all_of(cls, config: Config, settings: Settings | None = None) -> dict[str, "Rulebook"]:
        """Return every game's book, each with its share of the settings."""
        books = {}
        for name, game in config.games.items():
            share = paths.for_game(game, settings, config.games)
            if name == DEFAULT_GAME:
                share |= _of_gang_fights(paths.flatten(settings))
            books[name] = cls.open(game, config, share, situations=name == DEFAULT_GAME)
        return books

    def amended(self, settings: Settings | None) -> "Rulebook":
        """Return the book with these settings given too."""
        return self.with_layer(_layer(self.game, paths.flatten(settings)))

    def with_layer(self, layer: Layer) -> "Rulebook":
        """Return the book with these settings given too, which are already parsed."""
        return replace(self, given={**self.given, **layer}) if layer else self

    def without(self, dropped: Collection[str]) -> "Rulebook":
        """Return the book without some of the paths that were given. The config's values then hold again."""
        return replace(self, given=_keeping(self.given, lambda place: place.path not in dropped))

    def without_places(self, unwanted: Callable[[Place], bool]) -> "Rulebook":
        """Return the book with some places back at their defaults."""

        def wanted(place: Place) -> bool:
            return not unwanted(place)

        return replace(self, filed=_keeping(self.filed, wanted), given=_keeping(self.given, wanted))

    def without_names(self) -> "Rulebook":
        """Return the book with no roster, for our own questions, in which `average` must not be taken for a name."""
        people = {game.fighter_section for game in self.config.games.values()}
        spoiled_gear = tuple(one for one in self.config.spoiled if one.section not in people)
        return replace(self, config=replace(self.config, rosters={}, spoiled=spoiled_gear))

    @cached_property
    def members(self) -> "Rulebook | None":
        """In a game of teams, the book of the game that its members come from."""
        game = self.game.member_game
        if game is None:
            return None

        def is_theirs(place: Place) -> bool:
            return paths.find(game, place.path) is not None

        return Rulebook(game, self.config, _keeping(self.filed, is_theirs), _keeping(self.given, is_theirs))

    # Settings

    @cached_property
    def _all(self) -> Layer:
        return {**self.filed, **self.given}

    def value(self, place: Place) -> Any:
        """Return a setting's value, whose type is that of the place's kind."""
        if place.path not in self._all:
            return place.setting.default
        _, value = self._all[place.path]
        return value

    def label(self, path: str) -> str:
        return paths.locate(self.game, path).label

    def places(self) -> Iterator[Place]:
        """Yield every setting but those of one side alone: the rules, then the gear, then the fighters' fields."""
        stock = paths.stock_places(self.game).values()
        yield from (place for place in stock if place.part in ("matchup", "rules"))
        for section in self.game.gear_sections:
            for name in self.names[section.name]:
                yield from paths.gear_places(section, name)
        yield from (place for place in stock if place.part == "fighter" and not place.owner)

    def changed(self, besides: Collection[str] = ()) -> str:
        """Return the settings that differ from the defaults, as `PATH=VALUE;...`."""
        pairs = []
        for path, (place, value) in self._all.items():
            is_a_change = value != place.setting.default or self._matters_at_its_default(place)
            if is_a_change and path not in besides and not self._is_part_of_his_game(place):
                pairs.append(f"{path}={place.shown(value)}")
        return ";".join(pairs)

    def _is_part_of_his_game(self, place: Place) -> bool:
        """Return whether this is kit or a price in the file of a game of steps. That is his game, and no change."""
        is_his_game = self.config.mechanic is not None and self.game.mechanic is not None
        is_kit_or_price = place.part == "gear" or place.section in SHOPPING
        return is_his_game and is_kit_or_price and place.path not in self.given

    def _matters_at_its_default(self, place: Place) -> bool:
        if place.part == "fighter":
            return place.path in self.given  # It overrides the fighter's text.
        if not paths.is_new_gear(self.game, place):
            return False
        # A new item exists only by its settings, so at least its first must be told.
        of_the_item = (one for one, _ in self._all.values() if (one.section, one.owner) == (place.section, place.owner))
        return not place.setting.optional or place is next(of_the_item)

    # Gear

    @cached_property
    def names(self) -> Names:
        """The names of all the gear, stock and new, by section."""
        return self._names_in(self._all)

    def _names_in(self, layer: Layer) -> Names:
        names = {section.name: dict.fromkeys(section.stock) for section in self.game.gear_sections}
        for place, _ in layer.values():
            if place.part == "gear":
                names[place.section][place.owner] = None
        for name, rows in self.config.spoiled_gear.items():
            section = paths.gear_section(self.game, rows[0].section)
            is_known = any(name in known for known in names.values())
            if section and section.can_name(name) and not is_known:
                names[section.name][name] = None
        return {section: list(found) for section, found in names.items()}

    def refuse_misspelt_gear(self, mentions: Iterable[object]) -> None:
        """Refuse new gear that is spelt nearly like known gear, unless somebody uses it or `mentions` name it.

        Otherwise `--set weapons.swrod.reach=3` would make a new weapon, and leave the sword as it was.
        """
        known = self._names_in(self.filed)
        given_gear = (place for place, _ in self.given.values() if place.part == "gear")
        new = [place for place in given_gear if place.owner not in known[place.section]]
        if not new:
            return
        users = [*mentions, *(value for _, value in self._all.values() if isinstance(value, str))]
        for game in filter(None, (self.game, self.game.member_game)):
            users += self.config.rosters.get(game.name, ())
        everything_said = key(" ".join(map(str, users)))
        for place in new:
            others = sorted(known[place.section])
            if place.owner not in everything_said and nearest(place.owner, others, CLOSE_NAME):
                raise paths.unknown_gear(place, others).at(Where(path=place.path))

    def require_all_gear(self) -> None:
        """Raise the faults of any spoiled gear that this game has."""
        self.config.require(*(section.name for section in self.game.gear_sections))

    def spoiled_gear_of(self, fighter: Record, terms: AnyTerms) -> list[Spoiled]:
        """Return the spoiled weapons and traits that a fighter, or any member of a team, carries."""
        if not self.config.spoiled_gear or self.game.mechanic is None:
            return []
        carriers = [member.fighter for member in getattr(fighter, MEMBERS)] if self.members else [fighter]
        names: set[str] = set()
        for carrier in carriers:
            names |= self.game.mechanic.carried(carrier, terms.names).all_names(terms)
        return [one for name in sorted(names) for one in self.config.spoiled_gear.get(name, ())]

    # Terms

    @cached_property
    def terms(self) -> AnyTerms:
        """Everything about a fight but the fighters. Settings that do not go together raise an InputError."""
        terms = terms_of(self.game, self._all.values(), self.names, self.config.spoiled_gear)
        return self.terms_in(self.situation, terms) if self.situation else terms

    def terms_in(self, situation: str, terms: AnyTerms) -> AnyTerms:
        """Return a duel's terms with another start. Being outnumbered brings in the rules of gang fights."""
        if situation != OUTNUMBER:
            return replace(terms, start=situation)
        gang_rules = Rulebook.open(self.config.game(GANG), self.config).terms.rules_in(GANG)
        return replace(terms, start=situation, rule_sets=(*terms.rule_sets, (GANG, gang_rules)))

    def in_each_situation(self, traits: Iterable[str] | None = None) -> dict[str, "Rulebook"]:
        """Return a book for the game's start, and for a duel one for each situation that the rules or traits read.

        By default every trait counts.
        """
        terms = self.terms
        books = {terms.start: self}
        if self.members or self.game.mechanic is None:
            return books
        counted = [trait for name, trait in terms.gear_in("traits").items() if traits is None or name in traits]
        for situation in self.game.mechanic.shopping.asks_about(counted, terms):
            books.setdefault(situation, replace(self, situation=situation))
        return books

    # Sides

    def character(self, spec: Spec, side: str = "") -> Character:
        """Return a side as it was described, with its names checked. `side` is "a" or "b", for messages."""
        with at(self._where(spec, side)):
            if self.members:
                team = teams.describe(spec, self.game, self.members.game, self.config)
                self.fighter(team, side)  # It refuses a member who cannot be read.
                return team
            try:
                character = fighters.describe(spec, self.game, self.config, self.names)
                self.game.check_names(self.game.fighter(**character.fields), self.names)
            except InputError as error:
                raise fighters.error_as_a_name(spec, self.game, self.config, self.names) or error from None
            return character

    def _where(self, spec: Spec, side: str) -> Where:
        """Return a side's place in a message, such as "fighter A 'F4 axe'"."""
        label = self.game.name if self.members else "fighter"
        if side:
            label += f" {side.upper()}"
        name = spec.name if isinstance(spec, Character) else spec
        if isinstance(name, str):
            label += f" {quote(name)}"
        return Where(label, path=side)

    def fighter(self, character: Character, side: str = "") -> Any:
        """Return the game's typed fighter, with every layer applied."""
        fields = {
            **_fields_of_side(self.filed, side),
            **character.fields,
            **_fields_of_side(self.given, side),
            "name": character.name,
        }
        if not self.members:
            return self.game.fighter(**fields)
        own = {name: value for name, value in fields.items() if name in settings_of(self.game.fighter)}
        return self.game.fighter(**{**own, MEMBERS: self._typed_members(fields, self.members, side)})

    def _typed_members(self, fields: Mapping[str, object], book: "Rulebook", side: str) -> list[Member]:
        """Return a team's members as typed fighters of `book`. A path such as `a.body` changes each of them."""
        _weapons, *other_gear = book.names.values()
        accessories = [name for names in other_gear for name in names]
        reader = teams.MemberReader(self.game, book.game, self.config, accessories)
        members = []
        for count, spec in reader.members(teams.members_in(fields)):
            try:
                member = book.character(spec)
            except InputError as error:
                raise reader.error_as_a_team(spec) or error from None
            members.append(Member(count, book.fighter(member, side)))
        return members

    def side(self, character: Character, side: str = "", terms: AnyTerms | None = None) -> Any:
        """Return the game's own numbers for a fighter. Pass `terms` when they are already known."""
        terms = terms or self.terms
        try:
            fighter = self.fighter(character, side)
            refuse_spoiled(self.spoiled_gear_of(fighter, terms))
            return self.game.side(fighter, terms)
        except InputError as error:
            raise error.at(self._where(character, side)) from None

    def matchup(self, a: Spec, b: Spec) -> AnyMatchup:
        return Matchup(self.terms, self.side(self.character(a, "a"), "a"), self.side(self.character(b, "b"), "b"))

    # Which games a config is about

    @property
    def is_designed(self) -> bool:
        """Whether the config has a fighter, a claim, a rule or a mechanic of this game."""
        config = self.config
        if self.game.name in config.rosters or any(claim.game == self.game.name for claim in config.claims):
            return True
        if self.members:  # The rules that gang fights share with duels do not count.
            return any(not paths.find(self.members.game, path) for path in self._all)
        if config.mechanic is not None and self.game.mechanic is not None:
            return True
        return any(not self._is_shared_with_an_unrelated_game(path) for path in self.filed)

    def _is_shared_with_an_unrelated_game(self, path: str) -> bool:
        """Return whether both the duel and the brawl have a path, as they have `max_rounds`."""
        games = paths.games_with(path, self.config.games)
        return any((game.mechanic is None) != (self.game.mechanic is None) for game in games)

    @property
    def in_use(self) -> bool:
        """Whether an answer about all games should cover this one."""
        if self.is_designed:
            return True
        if self.members:
            return False
        designed = [book.game for book in Rulebook.all_of(self.config).values() if book.is_designed]
        if not designed:  # A config with nothing in it is about the games of one against one.
            return True
        gives_members = any(game.member_game is self.game for game in designed)
        has_own_setting = any(paths.games_with(path, self.config.games) == [self.game] for path in self.given)
        return gives_members or has_own_setting
