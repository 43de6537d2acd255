"""From a gang to the numbers that it brings to a fight."""

from collections import Counter
from typing import Any, NamedTuple

from analyzer.errors import InputError, at, quote
from analyzer.games.duel.game import Duel
from analyzer.games.gang.model import Gang
from analyzer.games.teams import MOST_MEMBERS, TeamMember
from analyzer.mechanics.prices import price_of_a_duellist
from analyzer.mechanics.protocol import Armed, Mechanic
from analyzer.model.fields import Record
from analyzer.model.gangs import GangSchedule
from analyzer.model.matchups import AnyTerms, Matchup
from analyzer.model.prices import Price


class Side(NamedTuple):
    """A gang, armed. Members of one *kind* have the same numbers and, in a listed line-up, the same name."""

    kinds: tuple[Armed, ...]
    line: tuple[int, ...]
    """The kind at each place. A gang that is to be shuffled is sorted, so that how it was written cannot matter."""
    nerve: int
    members: tuple[TeamMember, ...]
    price: Price

    @property
    def size(self) -> int:
        return len(self.line)


Fight = Matchup[Any, Any, Side]


def gang_rules(terms: AnyTerms) -> GangSchedule:
    rules: GangSchedule = terms.rules_in("gang")
    return rules


def price_of_a_gang(mechanic: Mechanic, gang: Gang, terms: AnyTerms) -> Price:
    """Its own `points`, or else its members'; and for a member who has none, the price of his stats and kit."""
    if gang.points is not None:
        return Price(gang.count * gang.points, ())
    total, unpriced = 0.0, set[str]()
    for count, fighter in gang.members:
        each = price_of_a_duellist(mechanic, fighter, terms)
        total += count * each.points
        unpriced.update(each.unpriced)
    return Price(round(gang.count * total, 6), tuple(sorted(unpriced)))


def side(gang: Gang, terms: AnyTerms, duel: Duel) -> Side:
    size = gang.count * sum(member.count for member in gang.members)
    if size > MOST_MEMBERS:
        raise InputError(f"that is {size:,} fighters, and a gang has at most {MOST_MEMBERS:,}")
    armed: dict[Record, tuple[str, Armed]] = {}
    for member in gang.members:
        if member.fighter not in armed:
            with at(f"member {quote(member.fighter.name)}"):
                armed[member.fighter] = member.fighter.name, duel.side(member.fighter, terms)
    written = [armed[member.fighter] for member in gang.members for _ in range(member.count)]
    heads = Counter(written)

    if gang_rules(terms).order == "listed":
        kinds = [duellist for _, duellist in heads]
        kind_of = {who: kind for kind, who in enumerate(heads)}
        line = [kind_of[who] for who in written] * gang.count
    else:
        kinds = sorted({duellist for _, duellist in heads}, key=repr)
        kind_of = {(name, duellist): kinds.index(duellist) for name, duellist in heads}
        line = sorted([kind_of[who] for who in written] * gang.count)
    members = (
        TeamMember(name, number * gang.count, kind_of[name, duellist]) for (name, duellist), number in heads.items()
    )
    return Side(tuple(kinds), tuple(line), gang.nerve, tuple(members), price_of_a_gang(duel.mechanic, gang, terms))
