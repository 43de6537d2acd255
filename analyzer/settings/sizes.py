"""The number of fighters in a team, and the same team with another number."""

from collections.abc import Sequence

from analyzer.games.teams import COPIES, MEMBERS, Member, Members
from analyzer.settings import teams
from analyzer.settings.fighters import Spec
from analyzer.settings.rulebook import Rulebook


def written_out(members: Sequence[Member], copies: int) -> Members:
    """Return a list that holds the members so many times over."""
    if len(members) == 1:
        return Members([Member(members[0].count * copies, members[0].fighter)])
    return Members([*members] * copies)


def listed(book: Rulebook, spec: Spec, side: str) -> Members:
    """Return the whole team, with each member as he was described, and with its copies written out."""
    assert book.members
    character = book.character(spec, side)
    fields = dict(character.fields)
    for path in (MEMBERS, f"{side}.{MEMBERS}"):
        if path in book.given:
            _, fields[MEMBERS] = book.given[path]
    members = teams.MemberReader(book.game, book.members.game, book.config).members(teams.members_in(fields))
    return written_out(members, getattr(book.fighter(character, side), COPIES))


def size(members: Members) -> int:
    return sum(member.count for member in members)


def resized(members: Members, number: int) -> Members:
    """Return the team with this many fighters, who join or leave its most numerous line."""
    counts = [member.count for member in members]

    def most_numerous() -> int:
        """Return the last of the longest lines, as leaders stand first."""
        return max(reversed(range(len(counts))), key=lambda line: counts[line])

    while sum(counts) > number:
        counts[most_numerous()] -= 1
    counts[most_numerous()] += number - sum(counts)
    return Members(Member(count, one.fighter) for count, one in zip(counts, members, strict=True) if count)
