"""From a fighter and the armoury to the numbers that he brings to a fight."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from analyzer.dice.arrays import Number, Truth
from analyzer.dice.notation import Dice
from analyzer.errors import Where, unknown
from analyzer.mechanics import kit
from analyzer.mechanics.kit import Carried
from analyzer.mechanics.pools import conditions
from analyzer.mechanics.pools.conditions import View, When
from analyzer.mechanics.pools.effects import BLOW, STAGES, TraitEffects, effects_of
from analyzer.mechanics.pools.model import DuelRules, Fighter, Trait, Weapon, unnamed_weapon
from analyzer.model.matchups import Terms

_BARE_HANDS = Weapon(reach=0, hands=0)


class Bonus(NamedTuple):
    when: When
    effect: str
    amount: Number


class Damage(NamedTuple):
    """The wounds that a blow removes, as dice."""

    dice: Number
    sides: Number
    bonus: Number


class Kit(NamedTuple):
    """All that a fighter, his weapons and his traits add to his stats."""

    bonuses: tuple[Bonus, ...]
    damage: Damage
    marks: tuple[tuple[str, Truth], ...]
    """Whether he has each name that some trait's `foe_has` asks for."""

    def has(self, name: str) -> Truth:
        return dict(self.marks).get(name, False)

    def asks(self, subject: str) -> bool:
        """Return whether some condition of its bonuses is about this."""
        return any(condition.subject == subject for bonus in self.bonuses for condition in bonus.when)

    def effects(self, view: View) -> TraitEffects:
        """Return the sum of the bonuses whose conditions hold. For many duellists, its fields are arrays."""
        totals: dict[str, Any] = {}
        for when, effect, amount in self.bonuses:
            counts = conditions.holds(when, view)
            if counts is False:
                continue
            counted = amount if counts is True else amount * counts
            totals[effect] = totals[effect] + counted if effect in totals else counted
        return TraitEffects(**totals) if totals else _NO_EFFECTS


_NO_EFFECTS = TraitEffects()


class Duellist(NamedTuple):
    """A fighter with his weapons turned into numbers. Body + `modifier` is his Strength before traits."""

    fightin: Number
    body: Number
    wounds: Number
    reach: Number
    modifier: Number
    two_weapons: Number
    kit: Kit


DuelTerms = Terms[DuelRules, Weapon]


def trait(name: str, terms: DuelTerms) -> Trait:
    found: Trait = terms.gear_in("traits")[name]
    return found


def weapon(name: str, terms: DuelTerms) -> Weapon:
    return terms.gear.get(name) or unnamed_weapon(name) or _BARE_HANDS


def _asked_for(terms: DuelTerms) -> Iterator[tuple[str, str]]:
    """Yield each trait with a `foe_has`, and the name that it asks for."""
    for name, one in terms.gear_in("traits").items():
        yield from ((name, condition.name) for condition in conditions.parse(one.when) if condition.name)


def check_conditions(terms: DuelTerms) -> None:
    everything = [*terms.gear, *terms.gear_in("traits")]
    for name, asked in _asked_for(terms):
        if asked not in everything:
            raise unknown("weapon or trait", asked, everything).at(Where(path=f"traits.{name}.when"))


def _modifier(held: Weapon, body: int) -> int:
    """Return a weapon's modifier. One with a Strength of its own has the modifier that makes up the difference."""
    return held.modifier if held.strength is None else held.strength - body


def _from_traits(names: Sequence[str], terms: DuelTerms) -> list[Bonus]:
    traits = [trait(name, terms) for name in names]
    return [Bonus(conditions.parse(one.when), *effect) for one in traits for effect in effects_of(one)]


class _Rank(NamedTuple):
    """How good a weapon is to strike with. The first field that differs decides, and no field holds a name."""

    reach: int
    """It is 0 unless the longer weapon strikes."""
    modifier: int
    mean_damage: float
    extra_damage: int
    pierce: int
    # The rest only break ties, so that the order in which a fighter lists his weapons cannot matter.
    from_traits: list[tuple[str, int, list[tuple[str, bool]]]]
    fewer_dice: int
    fewer_sides: int
    adds_to_body: bool
    defined_earlier: int


def _rank(name: str, body: int, terms: DuelTerms) -> _Rank:
    held = weapon(name, terms)
    damage = Dice.parse(held.damage)
    from_traits = [
        (bonus.effect, int(bonus.amount), sorted((condition.subject, condition.wanted) for condition in bonus.when))
        for bonus in _from_traits(kit.listed(held.traits), terms)
        if STAGES[bonus.effect] == BLOW
    ]
    place_in_the_config = list(terms.gear).index(name) if name in terms.gear else len(terms.gear)
    return _Rank(
        reach=held.reach if terms.rules.strikes_with == "longest" else 0,
        modifier=_modifier(held, body),
        mean_damage=damage.mean,
        extra_damage=held.extra_damage,
        pierce=held.pierce,
        from_traits=sorted(from_traits),
        fewer_dice=-damage.count,
        fewer_sides=-damage.sides,
        adds_to_body=held.strength is None,
        defined_earlier=-place_in_the_config,
    )


def _striking(names: tuple[str, ...], body: int, terms: DuelTerms) -> int:
    """Return the place, among his weapons, of the one that he strikes with."""
    if len(names) < 2:
        return 0
    return max(range(len(names)), key=lambda place: _rank(names[place], body, terms))


@lru_cache(maxsize=4096)
def _kit(carried: Carried, striking: int, own: tuple[tuple[str, int], ...], terms: DuelTerms) -> Kit:
    """Return the sum of his `own` effects and his kit's. Only the striking weapon adds to a blow."""
    bonuses = [Bonus((), *effect) for effect in own] + _from_traits(carried.traits, terms)
    weapons = [weapon(name, terms) for name in carried.weapons] or [_BARE_HANDS]
    for place, held in enumerate(weapons):
        brought = [Bonus((), *effect) for effect in effects_of(held)] + _from_traits(kit.listed(held.traits), terms)
        bonuses += [bonus for bonus in brought if place == striking or STAGES[bonus.effect] != BLOW]
    totals: Counter[tuple[When, str]] = Counter()
    for when, effect, amount in bonuses:
        totals[when, effect] += int(amount)
    damage = Dice.parse(weapons[striking].damage)
    marks = carried.all_names(terms) & {asked for _, asked in _asked_for(terms)}
    return Kit(
        tuple(Bonus(when, effect, amount) for (when, effect), amount in sorted(totals.items()) if amount),
        Damage(damage.count, damage.sides, damage.bonus),
        tuple((name, True) for name in sorted(marks)),
    )


class _Arms(NamedTuple):
    reach: int
    modifier: int
    two_weapons: bool
    kit: Kit


@lru_cache(maxsize=4096)
def _arms(weapons: str, traits: str, body: int, own: tuple[tuple[str, int], ...], terms: DuelTerms) -> _Arms:
    carried = kit.carried(weapons, traits, terms.names, unnamed_weapon)
    carried.check(terms)
    held = [weapon(name, terms) for name in carried.weapons] or [_BARE_HANDS]
    striking = _striking(carried.weapons, body, terms)
    reach = max(one.reach for one in held)
    return _Arms(reach, _modifier(held[striking], body), len(held) == 2, _kit(carried, striking, own, terms))


def arm(fighter: Fighter, terms: DuelTerms) -> Duellist:
    arms = _arms(fighter.weapons, fighter.traits, fighter.body, effects_of(fighter), terms)
    return Duellist(
        fighter.fightin,
        fighter.body,
        fighter.wounds,
        arms.reach if fighter.reach is None else fighter.reach,
        arms.modifier if fighter.modifier is None else fighter.modifier,
        arms.two_weapons if fighter.two_weapons is None else fighter.two_weapons,
        arms.kit,
    )
