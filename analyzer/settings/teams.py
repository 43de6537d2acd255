"""The text that names a team: `F5 W2 sword, 3x Juve`, or a name from the config, with fields such as `nerve=8`."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from analyzer.errors import InputError, at, nearest, quote, warn
from analyzer.games.protocol import Game
from analyzer.games.teams import COPIES, COUNT, MEMBERS, MOST_MEMBERS, Member, Members
from analyzer.model.fields import key, settings_of
from analyzer.model.prices import POINTS
from analyzer.settings.config import Character, Config

MOST_CHARACTERS = 100_000
_MOST_COMMAS_IN_A_NAME = 4
_FIELD = re.compile(r"""(?<![^\s,])(?P<field>[^\s=,]+)\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^\s,]*)""")
# A comma parts two members, unless it is in a field's value: traits="a, b" or traits=a,b.
_PART = re.compile(r"""(?:=\s*(?:"[^"]*"|'[^']*'|[^\W\d][^\s,]*(?:,[^\W\d][^\s,]*)*)|[^,])*""")
_COUNTED = re.compile(r"(?P<count>[-+−]?[0-9][0-9.]*)(?:[x×*](?![0-9])|\s+[x×*](?!\S)|(?=\s))\s*(?P<who>.*)", re.I)


def describe(spec: object, game: Game, member_game: Game, config: Config) -> Character:
    """A lone fighter or a list of them is a team too."""
    declared = settings_of(game.fighter)
    if isinstance(spec, Character):
        return spec
    if isinstance(spec, game.fighter):
        fields = spec.fields()
        return Character(fields["name"] or str(fields[MEMBERS]), fields)
    if isinstance(spec, member_game.fighter | list | tuple):
        members = declared[MEMBERS].kind.parse([spec] if isinstance(spec, member_game.fighter) else spec)
        return Character(str(members), {MEMBERS: members})
    if not isinstance(spec, str):
        raise InputError(f"a {game.name} is text, a list of fighters or a {game.fighter.__name__}, not {quote(spec)}")
    if len(spec) > MOST_CHARACTERS:
        raise InputError(f"its text has at most {MOST_CHARACTERS:,} characters")
    if named := config.named(game.name, spec):
        return named

    own: dict[str, Any] = {}

    def take_own_field(found: re.Match[str]) -> str:
        name = found["field"].lower()
        if name not in declared or name in (MEMBERS, *settings_of(member_game.fighter)):
            return found[0]
        with at(name):
            if name in own:
                raise InputError("is given twice")
            own[name] = declared[name].kind.parse(found["value"].strip("\"'"))
        return ""

    text = spec if config.named(member_game.name, spec) else _FIELD.sub(take_own_field, spec).strip(", \t\n")
    reader = MemberReader(game, member_game, config)
    if COPIES in own and _counts_one_part(spec) and reader.lists_several(text):
        count = own[COPIES]
        warn(
            f"{quote(spec)}: count={count} copies the whole {game.name}; for one of its fighters, "
            f"write {count}x before him"
        )
    return Character(" ".join(spec.split()), {**reader.fields_of(text), **own})


def _counts_one_part(text: str) -> bool:
    """Whether `count=N` stands beside somebody, and not between commas of its own."""
    for part in _parts(text):
        if any(found["field"].lower() == COPIES for found in _FIELD.finditer(part)):
            return bool(_FIELD.sub("", part).strip())
    return False


def _parts(text: str) -> Iterator[str]:
    start = 0
    while start <= len(text):
        found = _PART.match(text, start)
        assert found
        yield found[0]
        start = found.end() + 1


class MemberReader:
    """Reads the members of teams. A member may be another team, by its name."""

    def __init__(self, game: Game, member_game: Game, config: Config, accessories: Collection[str] = ()) -> None:
        """`accessories` names gear that hardly describes a fighter on its own, such as a shield."""
        self._game, self._member_game, self._config = game, member_game, config
        self._accessories = set(accessories)

    def _is_name(self, text: str) -> bool:
        spellings = text, _FIELD.sub("", text)
        games = self._member_game.name, self._game.name
        return any(self._config.named(game, spelling) for game in games for spelling in spellings)

    def _counted(self, text: str) -> Member:
        text = text.strip()
        found = None if self._is_name(text) else _COUNTED.fullmatch(text)
        if not found:
            return Member(1, text)
        if not found["who"]:
            raise InputError(f"{quote(text)} does not say of whom; write it as in '{found['count']}x F3 axe'")
        with at(f"the count in {quote(text)}"):
            return Member(COUNT.parse(found["count"]) or 1, found["who"])

    def _is_only_accessories(self, text: str) -> bool:
        spellings = text.split("+"), text.replace("+", " ").split()
        return any(set(map(key, names)) <= self._accessories for names in spellings) and not self._is_name(text)

    def _listed(self, text: str) -> Iterator[Member]:
        parts, before = list(_parts(text)), ""
        while parts:
            # The longest run of parts that is somebody's name, commas and all; or else one part.
            runs = range(min(len(parts), 1 + _MOST_COMMAS_IN_A_NAME), 1, -1)
            used = next((run for run in runs if self._is_name(self._counted(",".join(parts[:run])).fighter)), 1)
            written, parts = ",".join(parts[:used]).strip(), parts[used:]
            member = self._counted(written)
            if not member.fighter:
                continue
            if before and self._is_only_accessories(written):
                warn(
                    f"{quote(written)} is one more fighter, as a comma parts it from {quote(before)}; "
                    f"if that is meant, write {quote(f'1x {written}')}"
                )
            before = member.fighter
            yield member

    def lists_several(self, text: str) -> bool:
        return len(list(self._written(text))) > 1

    def _written(self, members: str | Members) -> Iterator[Member]:
        if isinstance(members, str):
            yield from [Member(1, members)] if self._is_name(members) else self._listed(members)
            return
        for count, fighter in members:
            inner = self._counted(fighter) if isinstance(fighter, str) else Member(1, fighter)
            yield Member(count * inner.count, inner.fighter)

    def _team_named(self, fighter: object) -> Character | None:
        if not isinstance(fighter, str) or self._config.named(self._member_game.name, fighter):
            return None
        return self._config.named(self._game.name, fighter)

    def fields_of(self, text: str) -> dict[str, Any]:
        """Copies of one named team, as in `2x Sump Rats`, keep its other fields, and cost its own points each."""
        if named := self._config.named(self._game.name, text):
            return dict(named.fields)
        first, *others = list(self._written(text)) or [Member(1, "")]
        team = self._team_named(first.fighter)
        if others or team is None:
            return {MEMBERS: text}
        fields = {**team.fields, MEMBERS: text}
        copies = first.count * fields.pop(COPIES, 1)
        if fields.get(POINTS) is not None:
            fields[POINTS] *= copies
        return fields

    def members(self, members: str | Members, within: tuple[str, ...] = ()) -> list[Member]:
        """In order, each as the text or the record of one fighter."""
        found = []
        for member in self._written(members):
            team = self._team_named(member.fighter)
            if team is None:
                found.append(member)
            elif team.name in within:
                raise InputError(f"{quote(team.name)} is a member of itself")
            else:
                inner = self.members(team.fields[MEMBERS], (*within, team.name))
                found += inner * min(member.count * team.fields.get(COPIES, 1), MOST_MEMBERS + 1)
            if len(found) > MOST_MEMBERS:
                raise InputError(f"a {self._game.name} has at most {MOST_MEMBERS:,} fighters")
        if not found:
            raise InputError("it has no members; list them as in 'F5 W2 sword, 3x F2 knife'")
        return found

    def hint(self, text: object) -> str:
        """For a member who could not be read: what to say if a team's name was meant, and otherwise nothing."""
        if isinstance(text, str) and (team := self._team_named(_FIELD.sub("", text))):
            return (
                f"{quote(team.name)} is a {self._game.name}, so its text takes no fields of a fighter; "
                "a path such as a.FIELD changes every member"
            )
        teams = [team.name for team in self._config.rosters.get(self._game.name, ())]
        close = nearest(text, teams, cutoff=0.7) if isinstance(text, str) else None
        return (
            f"there is no {self._game.name} or fighter called {quote(text)}; did you mean {quote(close)}?"
            if close
            else ""
        )
