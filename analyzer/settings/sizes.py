"""The number of fighters in a team, and the same team with another number."""

from collections.abc import Sequence

from analyzer.games.teams import COPIES, MEMBERS, Member, Members
from analyzer.settings import teams
from analyzer.settings.fighters import Spec
from analyzer.settings.rulebook import Rulebook


def written_out(members: Sequence[Member], copies: int) -> Members:
    if len(members) == 1:
        return Members([Member(members[0].count * copies, members[0].fighter)])
    return Members([*members] * copies)


def listed(book: Rulebook, spec: Spec, side: str) -> Members:
    """The whole team, with each member as he was described, and with its copies written out."""
    assert book.members
    character = book.character(spec, side)
    given = (value for place, value in book.given.values() if place.path in (MEMBERS, f"{side}.{MEMBERS}"))
    members = teams.MemberReader(book.game, book.members.game, book.config).members(
        next(given, character.fields[MEMBERS])
    )
    return written_out(members, getattr(book.fighter(character, side), COPIES))


def size(members: Members) -> int:
    return sum(member.count for member in members)


def resized(members: Members, number: int) -> Members:
    """Fighters join or leave the most numerous line. Of equal lines it is the last, as leaders stand first."""
    counts = [member.count for member in members]
    while change := number - sum(counts):
        line = max(reversed(range(len(counts))), key=counts.__getitem__)
        counts[line] += max(change, -1)
    return Members(Member(count, one.fighter) for count, one in zip(counts, members, strict=True) if count)
