"""Teams: sides that are made of several fighters of another game."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from analyzer.errors import InputError, at, quote
from analyzer.games.protocol import Game
from analyzer.games.shop import Price
from analyzer.model.fields import Kind, Record, Whole, settings_of, show

MOST_MEMBERS = 1000
COUNT = Whole(1, MOST_MEMBERS)
MEMBERS, COPIES = "members", "count"
"""The fields of a team's record that list them, and that say how many times over."""


class Member(NamedTuple):
    count: int  # type: ignore[assignment]  # It hides a method of tuple that nobody needs.
    fighter: Any
    """His text or his name, or a typed fighter. By the time that a game sees him, he is typed and has a name."""

    def __str__(self) -> str:
        name = self.fighter
        if isinstance(name, Record):
            fields, declared = name.fields(), settings_of(type(name))
            given = (f"{field}={show(value)}" for field, value in fields.items() if value != declared[field].default)
            name = fields["name"] or " ".join(given) or "average"
        return str(name) if self.count == 1 else f"{self.count}x {name}"


class Members(tuple[Member, ...]):
    def __str__(self) -> str:
        return ", ".join(map(str, self))


class MembersKind(Kind):
    """Text is kept whole, as only the roster can tell a comma in a name from one between two fighters."""

    separator = ";"

    def parse(self, raw: object) -> str | Members:
        if isinstance(raw, str):
            return " ".join(raw.split())
        if not isinstance(raw, list | tuple):
            raise InputError(f"must be fighters such as 'F5 sword, 3x F2 knife', or a list of them, not {quote(raw)}")
        return Members(map(self._member, raw))

    def _member(self, raw: object) -> Member:
        count, fighter = raw if isinstance(raw, list | tuple) and len(raw) == 2 else (1, raw)
        if not isinstance(fighter, str | Record):
            raise InputError(f"each is text or a fighter, alone or after his count, not {quote(show(raw))}")
        with at("count"):
            return Member(COUNT.parse(count) or 1, fighter)

    def describe(self) -> str:
        return "fighters joined by commas, each with an optional count such as 3x"

    def priced(self, field: str, value: object) -> dict[str, float]:
        raise InputError(f"{field}: a list of fighters cannot be priced; vary count or their stats")


class Enlisted(NamedTuple):
    """One line of a team. Members who cannot be told apart in a fight are of one *kind*, and share its fate."""

    name: str
    number: int
    kind: int
    """His entry in the histograms of FATES."""


FATES = ("a_falls", "b_falls", "a_knockouts", "b_knockouts")
"""The histograms of a game of teams. They count, by kind, the members who fell and the foes whom they knocked out."""


class Team(Protocol):
    """What a side of a game of teams shows of itself."""

    @property
    def members(self) -> Sequence[Enlisted]: ...

    @property
    def price(self) -> Price: ...


def member_game(game: Game) -> Game | None:
    """A game of teams has a `member_game`, whose fighters make up its sides, and whose paths are its own too."""
    return getattr(game, "member_game", None)
