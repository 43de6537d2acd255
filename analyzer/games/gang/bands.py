"""From a gang to the numbers that it brings to a fight."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from analyzer.errors import InputError, at, quote
from analyzer.games.duel import prices
from analyzer.games.duel.arming import Duellist
from analyzer.games.duel.model import DuelRules, Fighter, Weapon
from analyzer.games.gang.model import Gang, GangRules
from analyzer.games.shop import Price
from analyzer.games.teams import MOST_MEMBERS, Enlisted
from analyzer.model.matchups import Batch, Matchup, Terms


class Band(NamedTuple):
    """A gang, armed. Members of one *kind* have the same numbers and, in a listed line-up, the same name."""

    kinds: tuple[Duellist, ...]
    line: tuple[int, ...]
    """The kind at each place. A gang that is to be shuffled is sorted, so that how it was written cannot matter."""
    nerve: int
    members: tuple[Enlisted, ...]
    price: Price

    @property
    def size(self) -> int:
        return len(self.line)


GangTerms = Terms[DuelRules, Weapon]
Fight = Matchup[DuelRules, Weapon, Band]
GangBatch = Batch[DuelRules, Weapon, Band]


def gang_rules(terms: GangTerms) -> GangRules:
    rules: GangRules = terms.rules_in("gang")
    return rules


def price(gang: Gang, terms: GangTerms) -> Price:
    """Its own `points`, or else its members'; and for a member who has none, the price of his stats and kit."""
    if gang.points is not None:
        return Price(gang.count * gang.points, ())
    total, unpriced = 0.0, set[str]()
    for count, fighter in gang.members:
        each = prices.price(fighter, terms) if fighter.points is None else Price(fighter.points, ())
        total += count * each.points
        unpriced.update(each.unpriced)
    return Price(round(gang.count * total, 6), tuple(sorted(unpriced)))


def muster(gang: Gang, terms: GangTerms, arm: Callable[[Fighter, GangTerms], Duellist]) -> Band:
    size = gang.count * sum(member.count for member in gang.members)
    if size > MOST_MEMBERS:
        raise InputError(f"that is {size:,} fighters, and a gang has at most {MOST_MEMBERS:,}")
    armed: dict[Fighter, tuple[str, Duellist]] = {}
    for member in gang.members:
        if member.fighter not in armed:
            with at(f"member {quote(member.fighter.name)}"):
                armed[member.fighter] = member.fighter.name, arm(member.fighter, terms)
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
        Enlisted(name, number * gang.count, kind_of[name, duellist]) for (name, duellist), number in heads.items()
    )
    return Band(tuple(kinds), tuple(line), gang.nerve, tuple(members), price(gang, terms))
