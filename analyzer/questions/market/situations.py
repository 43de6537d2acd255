"""The situations in which builds meet, and the traits that can count in none of them.

A situation is one kind of duel: a start such as `fair` or `charge`, or `outnumber`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from analyzer.errors import InputError
from analyzer.mechanics.kit import Carried
from analyzer.mechanics.shopping import Among
from analyzer.model.prices import ARMOURY
from analyzer.model.shopping import chosen_situations
from analyzer.questions.market.goods import TRAITS, special_rules
from analyzer.questions.market.market import Market
from analyzer.settings.rulebook import Rulebook


class Situations(NamedTuple):
    chances: Mapping[str, float]
    chosen: bool
    """Whether the designer chose them."""

    @classmethod
    def weighted(cls, weights: Mapping[str, float], *, chosen: bool) -> "Situations":
        total = sum(weights.values())
        return cls({name: weight / total for name, weight in weights.items()}, chosen)

    def without(self, dropped: Collection[str]) -> "Situations":
        kept = {name: chance for name, chance in self.chances.items() if name not in dropped}
        return Situations.weighted(kept, chosen=self.chosen)


def situations_of(book: Rulebook, kits: Iterable[Carried]) -> Situations:
    """Return those that the designer chose, or else the start and all that the rules or a build's traits ask about."""
    mechanic, terms = book.game.mechanic, book.terms
    assert mechanic is not None
    weights = chosen_situations(terms.rules_in(ARMOURY))
    possible = {*mechanic.starts(terms), *mechanic.shopping.situations(terms)}
    for name in weights:
        if name not in possible:
            raise InputError(f"{ARMOURY}.situations: nothing in your steps or traits can tell {name} from a fair start")
    if weights:
        return Situations.weighted(weights, chosen=True)

    on_builds = {name for kit in kits for name in kit.all_names(terms)}
    traits = [trait for name, trait in terms.gear_in(TRAITS).items() if name in on_builds]
    names = [terms.start, *mechanic.shopping.asks_about(traits, terms)]
    return Situations.weighted(dict.fromkeys(names, 1.0), chosen=False)


class Idle(NamedTuple):
    """The kit that can make no difference to any duel between builds. Both are by item."""

    items: list[bool]
    """Whether it is a trait whose `when` never holds, or that no build has the hands for."""
    rules: list[tuple[str, ...]]
    """Those of a weapon's special rules whose `when` never holds."""


def traits_that_never_count(
    book: Rulebook, kits: Iterable[Carried], situations: Sequence[str], most_wounds: int
) -> set[str]:
    """Return the traits whose `when` can hold in none of these situations, among fighters with these kits."""
    mechanic, terms = book.game.mechanic, book.terms
    assert mechanic is not None
    among = Among(situations, [kit.all_names(terms) for kit in kits], most_wounds)
    traits = terms.gear_in(TRAITS).items()
    return {name for name, trait in traits if not mechanic.shopping.can_count(trait, among, terms)}


def idle_kit(market: Market, situations: Situations) -> Idle:
    terms = market.book.terms
    wounds = market.stats.get("wounds") or [market.mechanic.fighter().fields()["wounds"]]
    never_holds = traits_that_never_count(market.book, market.kits, list(situations.chances), int(max(wounds)))
    bought = {name for kit in market.kits for name in kit.traits}

    items, rules = [], []
    for item in market.items:
        items.append(item.section == TRAITS and (item.name in never_holds or item.name not in bought))
        rules.append(tuple(rule for rule in special_rules(terms, item.name) if rule in never_holds))
    return Idle(items, rules)
