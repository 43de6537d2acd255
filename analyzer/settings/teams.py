"""The text that names a team: `F5 W2 sword, 3x Juve`, or a name from the config, with fields such as `nerve=8`."""

import re
from collections.abc import Collection, Iterator, Mapping

from analyzer.errors import InputError, Where, at, nearest, quote, warn
from analyzer.games.protocol import Game
from analyzer.games.teams import COPIES, COUNT, MEMBERS, MOST_MEMBERS, Member, Members, MembersKind
from analyzer.model.fields import key, settings_of
from analyzer.model.prices import POINTS
from analyzer.settings.config import Character, Config
from analyzer.settings.fighters import CLOSE_NAME

MOST_CHARACTERS = 100_000
_MOST_COMMAS_IN_A_NAME = 4
_FIELD = re.compile(r"""(?<![^\s,])(?P<field>[^\s=,]+)\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^\s,]*)""")
_PART = re.compile(
    r"""(?:
        =\s*(?: "[^"]*" | '[^']*'               # A value in quotation marks, as in traits="a, b",
        | [^\W\d][^\s,]*(?:,[^\W\d][^\s,]*)* )  # or words with no space after their commas, as in traits=a,b,
        | [^,]                                  # or else anything but a comma.
    )*""",
    re.VERBOSE,
)
"""The text up to the next comma that parts two members."""
_COUNTED = re.compile(
    r"""(?P<count>[-+−]?[0-9][0-9.]*)
    (?: [x×*](?![0-9]) | \s+[x×*](?!\S) | (?=\s) )  # As in 3x Juve, 3 x Juve, or 3 Juve.
    \s*(?P<who>.*)""",
    re.VERBOSE | re.IGNORECASE,
)


def describe(spec: object, game: Game, member_game: Game, config: Config) -> Character:
    """Return the team that text, a typed team, a list of fighters or a lone fighter stands for."""
    if isinstance(spec, Character):
        return spec
    if isinstance(spec, game.fighter):
        fields = spec.fields()
        return Character(fields["name"] or str(fields[MEMBERS]), fields)
    if isinstance(spec, member_game.fighter | list | tuple):
        members = MembersKind().parse([spec] if isinstance(spec, member_game.fighter) else spec)
        return Character(str(members), {MEMBERS: members})
    if not isinstance(spec, str):
        raise InputError(f"a {game.name} is text, a list of fighters or a {game.fighter.__name__}, not {quote(spec)}")
    if len(spec) > MOST_CHARACTERS:
        raise InputError(f"its text has at most {MOST_CHARACTERS:,} characters")
    if named := config.named(game.name, spec):
        return named

    is_one_fighters_name = config.named(member_game.name, spec) is not None
    text, own_fields = (spec, {}) if is_one_fighters_name else _take_team_fields(spec, game, member_game)
    reader = MemberReader(game, member_game, config)
    if COPIES in own_fields and _has_count_beside_a_member(spec) and reader.lists_several(text):
        count = own_fields[COPIES]
        advice = f"for one of its fighters, write {count}x before him"
        warn(f"{quote(spec)}: count={count} copies the whole {game.name}; {advice}")
    return Character(" ".join(spec.split()), {**reader.fields_of(text), **own_fields})


def _take_team_fields(text: str, game: Game, member_game: Game) -> tuple[str, dict[str, object]]:
    """Return the text without the fields that only a team has, such as `nerve=8`, and those fields."""
    declared, of_members = settings_of(game.fighter), settings_of(member_game.fighter)
    fields: dict[str, object] = {}

    def take(found: re.Match[str]) -> str:
        field = found["field"].lower()
        if field not in declared or field == MEMBERS or field in of_members:
            return found[0]
        with at(Where(path=field)):
            if field in fields:
                raise InputError("is given twice")
            fields[field] = declared[field].kind.parse(found["value"].strip("\"'"))
        return ""

    rest = _FIELD.sub(take, text).strip(", \t\n")
    return rest, fields


def _has_count_beside_a_member(text: str) -> bool:
    """Return whether `count=N` stands beside somebody, and not between commas of its own."""
    for part in _parts(text):
        if any(found["field"].lower() == COPIES for found in _FIELD.finditer(part)):
            return bool(_without_fields(part).strip())
    return False


def _without_fields(text: str) -> str:
    return _FIELD.sub("", text)


def _parts(text: str) -> Iterator[str]:
    """Yield what stands between the commas."""
    start = 0
    while start <= len(text):
        found = _PART.match(text, start)
        assert found  # The pattern matches empty text too.
        yield found[0]
        start = found.end() + 1


def members_in(fields: Mapping[str, object]) -> str | Members:
    """Return the members among a team's fields: their text, or their list."""
    members = fields.get(MEMBERS, "")
    return members if isinstance(members, str | Members) else MembersKind().parse(members)


def _copies_in(fields: Mapping[str, object]) -> int:
    return COUNT.parse(fields.get(COPIES, 1)) or 1


class MemberReader:
    """Reads the members of teams. A member may be another team, by its name."""

    def __init__(self, game: Game, member_game: Game, config: Config, accessories: Collection[str] = ()) -> None:
        """`accessories` names gear that hardly describes a fighter on its own, such as a shield."""
        self._game = game
        self._member_game = member_game
        self._config = config
        self._accessories = set(accessories)

    def members(self, members: str | Members, within: tuple[str, ...] = ()) -> list[Member]:
        """Return the members in order, with named teams spelt out. `within` names the teams that these are part of."""
        found = []
        for member in self._as_written(members):
            team = self._team_named(member.fighter)
            if team is None:
                found.append(member)
            elif team.name in within:
                raise InputError(f"{quote(team.name)} is a member of itself")
            else:
                copies = member.count * _copies_in(team.fields)
                its_members = self.members(members_in(team.fields), (*within, team.name))
                found += its_members * min(copies, MOST_MEMBERS + 1)
            if len(found) > MOST_MEMBERS:
                raise InputError(f"a {self._game.name} has at most {MOST_MEMBERS:,} fighters")
        if not found:
            raise InputError("it has no members", advice="list them as in 'F5 W2 sword, 3x F2 knife'")
        return found

    def fields_of(self, text: str) -> dict[str, object]:
        """Return the fields of the team that a text lists.

        Copies of one named team, as in `2x Sump Rats`, keep its other fields, and each costs its points.
        """
        if named := self._config.named(self._game.name, text):
            return dict(named.fields)
        written = list(self._as_written(text))
        team = self._team_named(written[0].fighter) if len(written) == 1 else None
        if team is None:
            return {MEMBERS: text}
        fields = {**team.fields, MEMBERS: text}
        fields.pop(COPIES, None)  # They are counted when its members are spelt out.
        points = fields.get(POINTS)
        if isinstance(points, int | float):
            fields[POINTS] = points * written[0].count * _copies_in(team.fields)
        return fields

    def lists_several(self, text: str) -> bool:
        return len(list(self._as_written(text))) > 1

    def error_as_a_team(self, fighter: object) -> InputError | None:
        """Return the error for an unreadable member who was meant as a team's name, or None if he was not."""
        if not isinstance(fighter, str):
            return None
        noun = self._game.name
        if team := self._team_named(_without_fields(fighter)):
            cause = f"{quote(team.name)} is a {noun}, so its text takes no fields of a fighter"
            return InputError(cause, advice="a path such as a.FIELD changes every member")
        if close := nearest(fighter, self._config.all_names(noun), CLOSE_NAME):
            return InputError(f"there is no {noun} or fighter called {quote(fighter)}", suggestion=close)
        return None

    def _team_named(self, fighter: object) -> Character | None:
        """Return the team that a member names. A fighter of the same name comes first."""
        if not isinstance(fighter, str) or self._config.named(self._member_game.name, fighter):
            return None
        return self._config.named(self._game.name, fighter)

    def _is_name(self, text: str) -> bool:
        """Return whether the text names a fighter or a team of the config, with or without fields after it."""
        games = (self._member_game.name, self._game.name)
        return any(self._config.named(game, name) for game in games for name in (text, _without_fields(text)))

    def _as_written(self, members: str | Members) -> Iterator[Member]:
        """Yield each line of a team with its count. Named teams are not yet spelt out."""
        if isinstance(members, Members):
            for count, fighter in members:
                line = self._counted(fighter) if isinstance(fighter, str) else Member(1, fighter)
                yield Member(count * line.count, line.fighter)
        elif self._is_name(members):
            yield Member(1, members)
        else:
            yield from self._between_commas(members)

    def _counted(self, text: str) -> Member:
        """Return 3 and `Juve` for `3x Juve`. A name that begins with a number has no count."""
        text = text.strip()
        found = None if self._is_name(text) else _COUNTED.fullmatch(text)
        if not found:
            return Member(1, text)
        if not found["who"]:
            advice = f"write it as in '{found['count']}x F3 axe'"
            raise InputError(f"{quote(text)} does not say of whom", advice=advice)
        with at(f"the count in {quote(text)}"):
            return Member(COUNT.parse(found["count"]) or 1, found["who"])

    def _between_commas(self, text: str) -> Iterator[Member]:
        parts = list(_parts(text))
        previous = ""
        while parts:
            used = self._parts_in_first_member(parts)
            written, parts = ",".join(parts[:used]).strip(), parts[used:]
            member = self._counted(written)
            if not member.fighter:
                continue
            if previous and self._is_only_accessories(written):
                warn(
                    f"{quote(written)} is one more fighter, as a comma parts it from {quote(previous)}; "
                    f"if that is meant, write {quote(f'1x {written}')}"
                )
            previous = member.fighter
            yield member

    def _parts_in_first_member(self, parts: list[str]) -> int:
        """Return how many parts make up the longest name, such as `Maud, the Mad`. If none is a name, it is one."""
        longest = min(len(parts), 1 + _MOST_COMMAS_IN_A_NAME)
        for length in range(longest, 1, -1):
            if self._is_name(self._counted(",".join(parts[:length])).fighter):
                return length
        return 1

    def _is_only_accessories(self, text: str) -> bool:
        # A space may part two names, or stand inside one.
        readings = (text.split("+"), text.replace("+", " ").split())
        return any(set(map(key, names)) <= self._accessories for names in readings) and not self._is_name(text)
