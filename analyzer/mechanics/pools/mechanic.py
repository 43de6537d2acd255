"""The stock pools behind the Mechanic protocol."""

from collections.abc import Mapping, Sequence
from typing import cast

from analyzer.mechanics.pools import arming, model, rules
from analyzer.mechanics.pools.arming import Duellist, DuelTerms
from analyzer.mechanics.pools.description import PoolsDescription
from analyzer.mechanics.pools.exchange import PoolsExchange
from analyzer.mechanics.pools.shopping import PoolsShopping
from analyzer.mechanics.protocol import Armed, Exchange, Mechanic
from analyzer.model.columns import OPENING, Column
from analyzer.model.fields import Record


class Pools(Mechanic):
    fighter = model.Fighter
    gear_sections = (model.WEAPONS, model.TRAITS)
    rule_sections: Mapping[str, type[Record]] = {"duel": model.DuelRules}
    gang_rules = model.GangRules
    start = model.START
    events = (
        Column("a_win", "A wins", OPENING, headline=True),
        Column("draw", "Draw", OPENING),
        Column("b_win", "B wins", OPENING),
        Column("a_crit", "A lands a critical", OPENING, headline=True),
        Column("b_crit", "B lands a critical", OPENING),
    )
    can_both_fall = False
    wound_pairs_at_once = 600_000
    shorthand = model.SHORTHAND
    description = PoolsDescription()
    shopping = PoolsShopping()

    def __reduce__(self) -> str:
        return "POOLS"

    def unnamed_weapon(self, word: str) -> Record | None:
        return model.unnamed_weapon(word)

    def check_terms(self, terms: DuelTerms) -> None:
        super().check_terms(terms)
        arming.check_conditions(terms)

    def side(self, fighter: Record, terms: DuelTerms) -> Duellist:
        assert isinstance(fighter, model.Fighter)
        duellist = arming.arm(fighter, terms)
        rules.check_pools(duellist, terms.rules)
        return duellist

    def exchange(self, terms: DuelTerms, fighters: Sequence[Armed]) -> Exchange:
        return PoolsExchange(terms, cast(Sequence[Duellist], fighters))


POOLS = Pools()
