"""Every duellist that a player can buy: each choice of stats, with each legal choice of kit."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement, islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer import words
from analyzer.errors import InputError, quote
from analyzer.games.duel import prices
from analyzer.mechanics.kit import MOST_TRAITS, NO_TRAITS, UNARMED, Carried, listed
from analyzer.mechanics.protocol import OUTNUMBER, Among, Mechanic
from analyzer.model.fields import (
    Choice,
    Kind,
    Law,
    Origin,
    Record,
    Setting,
    Whole,
    record_type,
    settings_of,
    with_fields,
)
from analyzer.model.matchups import AnyTerms, Terms
from analyzer.model.prices import ARMOURY, MOST_BUILDS, POINTS, PRICES, Build, Item, Shop
from analyzer.model.ranges import Numbers


@dataclass(frozen=True)
class _Situations(Kind):
    """A list, or a table of weights. It is kept as text such as `fair:2, charge:1`."""

    separator = ";"
    takes_table = True

    known: tuple[str, ...]

    def weights(self, raw: object) -> dict[str, float]:
        pairs: list[Any]
        if isinstance(raw, str):
            parts = re.split(r"[\s,+]+", re.sub(r"\s*[:=]\s*", ":", raw).strip(" {}[]"))
            pairs = [(name, weight or 1) for name, _, weight in (part.partition(":") for part in parts)]
        elif isinstance(raw, Mapping | list | tuple):
            pairs = list(raw.items()) if isinstance(raw, Mapping) else [(name, 1) for name in raw]
        else:
            raise InputError(
                f"must be situations such as 'fair, charge', or a table of their weights, not {quote(raw)}"
            )
        weights = {Choice(*self.known).parse(name): prices.Amount().parse(weight) for name, weight in pairs}
        if len(weights) < len(pairs) or not any(weights.values()):
            raise InputError("must name each situation once, and give at least one a weight above 0")
        return {name: weights[name] for name in self.known if weights.get(name)}

    def parse(self, raw: object) -> str | None:
        if raw is None or str(raw).strip().lower() in ("auto", "none"):
            return None
        weights = self.weights(raw)
        return ", ".join(
            weights if len(set(weights.values())) == 1 else (f"{name}:{one}" for name, one in weights.items())
        )

    def describe(self) -> str:
        return f"none, or any of {', '.join(self.known)}, with weights as in fair:2, charge:1"


def section(mechanic: Mechanic) -> type[Record]:
    """`[armoury]`: the builds that players choose from, and what they may spend."""
    usual, settings = mechanic.shopping, {}

    def declare(field: str, default: Any, kind: Any, label: str, about: str, origin: Origin = "house") -> None:
        settings[field] = Setting(default, kind, label, origin, about, ARMOURY, optional=default is None)

    for field, values in usual.values.items():
        stat = settings_of(mechanic.fighter)[field]
        label, about = f"{stat.label} of builds", f"The {stat.label} that a build may have"
        declare(field, values, Numbers(stat.kind, 501), label, about, "yours" if stat.origin == "yours" else "house")
    declare(
        "most_weapons", usual.most_weapons, Whole(1, usual.most_weapons), "Most weapons", "The most weapons of a build"
    )
    declare("most_traits", 1, Whole(0, MOST_TRAITS), "Most traits", "The most traits that a build buys")
    declare("budgets", usual.budgets, Numbers(prices.Amount(), 50), "Budgets", "Limits on a list's mean price")
    about = "Those in which builds duel; by default the start, and any that the rules or the kit ask about"
    declare("situations", None, _Situations((*mechanic.start.kind.others(""), OUTNUMBER)), "Situations", about)
    return record_type("Armoury", settings)


def _kind(armoury: Record, field: str) -> Any:
    return settings_of(type(armoury))[field].kind


def _numbers(armoury: Record, field: str) -> list[Any]:
    return list(_kind(armoury, field).of(getattr(armoury, field)))


LAWS = (
    Law(
        "house",
        "A list is any mix of builds within the budget on average; one fighter from each duels, and either may be A",
        ARMOURY,
        optional=True,
    ),
)


def _with_more_traits(kit: Carried, on_offer: Sequence[str], most: int, terms: AnyTerms) -> Iterator[Carried]:
    """The kit, if he can carry it, and all that he can make of it by buying more."""
    if not kit.fits(terms):
        return
    yield kit
    if len(kit.traits) < most:
        for place, name in enumerate(on_offer):
            bigger = Carried(kit.weapons, (*kit.traits, name))
            yield from _with_more_traits(bigger, on_offer[place + 1 :], most, terms)


def _kits(for_sale: Sequence[str], armoury: Any, terms: AnyTerms) -> Iterator[Carried]:
    for count in range(1, armoury.most_weapons + 1) if terms.gear else [0]:
        for weapons in combinations_with_replacement(terms.gear, count):
            yield from _with_more_traits(Carried(weapons, ()), for_sale, armoury.most_traits, terms)


def _without_prices(terms: AnyTerms) -> AnyTerms:
    rules = dict(terms.rule_sets)
    rules[PRICES], rules[ARMOURY] = type(rules[PRICES])(), type(rules[ARMOURY])()
    gear = tuple(
        (
            section,
            tuple((name, with_fields(item, points=0) if getattr(item, "points", 0) else item) for name, item in items),
        )
        for section, items in terms.gear_sets
    )
    return Terms(tuple(rules.items()), gear, terms.max_rounds, terms.start)


def _build(stats: Mapping[str, int], kit: Carried, letters: Mapping[str, str]) -> Build:
    weapons, traits = "+".join(kit.weapons), "+".join(kit.traits)
    text = [f"{letters.get(stat, f'{stat}=')}{value}" for stat, value in stats.items()]
    fields = {**stats, "weapons": weapons or UNARMED, "traits": traits or NO_TRAITS}
    return Build(" ".join(filter(None, [*text, weapons, traits])) or "average", fields)


@lru_cache(maxsize=2)
def _builds(
    mechanic: Mechanic,
    stats: tuple[tuple[tuple[str, int], ...], ...],
    kits: tuple[Carried, ...],
    items: tuple[str, ...],
) -> tuple[list[Build], NDArray[np.float64]]:
    """With how many of each item they have. A search over rules or prices asks for the same many times."""
    letters = {stat: word.upper() for word, stat in mechanic.shorthand.items() if word != stat}
    builds = [_build(dict(choice), kit, letters) for kit in kits for choice in stats]
    carried = np.array([[(*kit.weapons, *kit.traits).count(item) for item in items] for kit in kits], float)
    return builds, carried.repeat(len(stats), axis=0)


def _situations(mechanic: Mechanic, carried: set[str], terms: AnyTerms) -> dict[str, float]:
    """`carried` are the names of all the kit that some build has."""
    armoury = terms.rules_in(ARMOURY)
    if armoury.situations is None:
        asking = [trait for name, trait in terms.gear_in("traits").items() if name in carried]
        weights = dict.fromkeys([terms.start, *mechanic.asks_about(asking, terms)], 1.0)
    else:
        weights = _kind(armoury, "situations").weights(armoury.situations)
        for name in weights.keys() - {*mechanic.starts(terms), *mechanic.situations(terms)}:
            raise InputError(f"{ARMOURY}.situations: nothing in your steps or traits can tell {name} from a fair start")
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def _likeness(item: Any, terms: AnyTerms) -> object:
    """All that it is, but for its name and its price."""
    traits = terms.gear_in("traits")
    own = Counter(with_fields(traits[name], points=None) for name in listed(getattr(item, "traits", NO_TRAITS)))
    return type(item), {**item.fields(), POINTS: None, "traits": own}


def _items(mechanic: Mechanic, kits: Sequence[Carried], among: Among, terms: AnyTerms) -> list[Item]:
    traits = terms.gear_in("traits")
    for_sale = [("weapons", *pair) for pair in terms.gear.items()]
    for_sale += [("traits", name, trait) for name, trait in traits.items() if trait.points is not None]
    idle = {name for name, trait in traits.items() if not mechanic.can_count(trait, among, terms)}
    bought, likenesses = {name for kit in kits for name in kit.traits}, [_likeness(one, terms) for *_, one in for_sale]
    return [
        Item(
            section,
            name,
            item.points,
            item.hands,
            tuple(number for number, other in enumerate(likenesses) if other == likeness),
            idle=section == "traits" and (name in idle or name not in bought),
            idle_traits=tuple(one for one in listed(getattr(item, "traits", NO_TRAITS)) if one in idle),
        )
        for (section, name, item), likeness in zip(for_sale, likenesses, strict=True)
    ]


@lru_cache(maxsize=2)
def _doubles(kits: tuple[Carried, ...], items: tuple[str, ...], each: int) -> NDArray[np.intp]:
    """A kit has `each` builds, one after another."""
    number_of, rows = {kit: number for number, kit in enumerate(kits)}, []
    for kit in (kit for kit in kits if len(set(kit.weapons)) == 2):
        for weapon, other in (kit.weapons, kit.weapons[::-1]):
            if (double := number_of.get(kit._replace(weapons=(other, other)))) is not None:
                rows += [(items.index(weapon), number_of[kit] * each + one, double * each + one) for one in range(each)]
    return np.array(rows, np.intp).reshape(-1, 3)


def shop(mechanic: Mechanic, terms: AnyTerms) -> Shop:
    armoury, usual = terms.rules_in(ARMOURY), mechanic.fighter().fields()
    traits = [name for name, trait in terms.gear_in("traits").items() if trait.points is not None]
    priced = (stat for stat in mechanic.shopping.values if getattr(terms.rules_in(PRICES), stat) is not None)
    values = {stat: _numbers(armoury, stat) for stat in priced if getattr(armoury, stat) is not None}
    choices = product(*([(stat, value) for value in own] for stat, own in values.items()))
    stats = tuple(islice(choices, MOST_BUILDS + 1))
    kits = tuple(islice(_kits(traits, armoury, terms), MOST_BUILDS // len(stats) + 1))
    if len(stats) * len(kits) > MOST_BUILDS:
        paths = words.listed(f"armoury.{stat}" for stat in values).replace(" and ", " or ")
        raise InputError(
            f"the armoury has more than {MOST_BUILDS:,} builds, which is the limit; give {paths} fewer values, "
            "or lower armoury.most_weapons or armoury.most_traits"
        )

    foes = [kit.all_names(terms) for kit in kits]
    situations = _situations(mechanic, set().union(*foes), terms)
    items = _items(mechanic, kits, Among(list(situations), foes, max(values.get("wounds", [usual["wounds"]]))), terms)
    if not items:
        raise InputError("there is nothing for sale: add some [weapons.NAME], or some [traits.NAME] with points")
    names = tuple(item.name for item in items)
    builds, carried = _builds(mechanic, stats, kits, names)
    stat_prices = np.tile([prices.of_stats(usual | dict(choice), terms) for choice in stats], len(kits))
    if armoury.budgets is None and (np.ptp(stat_prices) or any(item.points for item in items)):
        raise InputError(f'{ARMOURY}.budgets is needed, as in budgets = "60,80": what a player may spend on a fighter')
    return Shop(
        items,
        builds,
        carried,
        stat_prices,
        budgets=_numbers(armoury, "budgets") if armoury.budgets else [float(stat_prices[0])],
        terms=_without_prices(terms),
        situations=situations,
        chosen=armoury.situations is not None,
        stats={
            (stat, value): np.tile([(stat, value) in choice for choice in stats], len(kits))
            for stat, own in values.items()
            for value in own
        },
        doubles=_doubles(kits, names, len(stats)),
    )
