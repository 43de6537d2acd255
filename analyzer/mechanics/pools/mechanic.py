"""The stock pools behind the Mechanic protocol."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from analyzer.dice.arrays import Number, Wholes
from analyzer.markov.graph import Index, Numbering
from analyzer.mechanics.pools import arming, conditions, model, narrate, printing, rules, simulate, solve, stock
from analyzer.mechanics.pools.arming import Damage, Duellist, DuelTerms
from analyzer.mechanics.pools.duellists import Duellists
from analyzer.mechanics.pools.states import STATES, Memory, State
from analyzer.mechanics.protocol import (
    BUSHWHACK,
    CHARGE,
    FAIR,
    SURPRISE,
    Among,
    Exchange,
    Mechanic,
    Printed,
    Roller,
    Shopping,
    Situation,
    Solver,
    first_round,
)
from analyzer.model.columns import OPENING, Column
from analyzer.model.fields import Record
from analyzer.model.matchups import A, B
from analyzer.model.prices import Builds
from analyzer.model.showcase import Showcase


class _Exchange(Exchange):
    sees_wounds = False
    own_state = ("state",)
    key = narrate.KEY

    def __init__(self, terms: DuelTerms, fighters: Sequence[Duellist]) -> None:
        super().__init__(terms, fighters)
        self._all = Duellists(fighters)
        self._asked = self._all.subjects
        self._duel = cache(self._resolver)

    def starts(self, side: int) -> Wholes:
        state = State(surprised=side == B and self.terms.start in (SURPRISE, BUSHWHACK))
        return np.column_stack(np.broadcast_arrays(self._all.stat("wounds"), STATES.index(state)))

    def simplest(self, now: Situation) -> Situation:
        first = now.first and (self.terms.rules.reach == "first" or "first" in self._asked)
        several = now.wave or not self._asked.isdisjoint(("outnumbering", "outnumbered"))
        return Situation(
            first, FAIR if now.opening == SURPRISE else now.opening, now.many if several else None, now.wave
        )

    @cached_property
    def _asks_won_last(self) -> Any:
        return self._all.asks("won_last")

    def families(self, a: Any, b: Any) -> list[Number]:
        reach = self._all.stat("reach")
        gap = np.sign(reach[a] - reach[b]) if self.terms.rules.crowding else 0
        return [gap, self._asks_won_last[a], self._asks_won_last[b]] if "won_last" in self._asked else [gap, 0, 0]

    def _memory(self, a: int, b: int) -> Memory:
        gap, a_asks, b_asks = self.families(a, b)
        wounded = not self._asked.isdisjoint(("wounded", "foe_wounded"))
        return Memory(wounded, (bool(a_asks), bool(b_asks)), {-1: A, 1: B}.get(int(gap)))

    def fingerprint(self, a: Index, b: Index) -> str:
        """What is rolled in round 1."""
        fighters = self._all.pick(a), self._all.pick(b)
        numbers = []
        for attack in rules.attacks(fighters, (0, 0), Situation.of(self.terms.start, 1), self.terms):
            numbers += [*attack.dice, attack.wins_from, *(stat for blow in attack.blows or () for stat in blow[:3])]
        return hashlib.blake2b(np.array(np.broadcast_arrays(*numbers), "<i8").tobytes()).hexdigest()

    def _resolver(self, a: int, b: int) -> Any:
        return cache(partial(simulate.resolved, (self.fighters[a], self.fighters[b]), self._memory(a, b), self.terms))

    def never_wounds(self, a: int, b: int) -> list[int]:
        start, blows = self.terms.start, (list[Any](), list[Any]())
        found = Numbering([((0, int(self.starts(B)[b, 1])), first_round(start))])
        for pair, number in found.states:
            both, after_draw = self._duel(a, b)(pair, self.simplest(Situation.of(start, number)))
            following = [after_draw, *(pair for attack in both for pair in (attack.after_win, attack.after_wound))]
            found.of((pair, min(number + 1, 2)) for pair in following)
            for own, attack in zip(blows, both, strict=True):
                own += attack.harms
        return [side for side in (A, B) if not any(blows[side])]

    def solver(self, a: Index, b: Index) -> Solver:
        fighters = self._all.pick(a), self._all.pick(b)
        most_wounds = int(max(np.max(fighter.wounds) for fighter in fighters))
        memory = self._memory(a[0], b[0])
        return solve.Solver(fighters, a.size, most_wounds, memory, self.terms, self.counts_dice).outcomes

    def roller(self, a: int, b: int, rng: np.random.Generator) -> Roller:
        return simulate.Roller(self._duel(a, b), (self.fighters[a].wounds, self.fighters[b].wounds), rng)

    def tell(
        self, a: int, b: int, state: Sequence[int], now: Situation, names: tuple[str, str], rng: np.random.Generator
    ) -> tuple[list[int], list[str]]:
        narrator = narrate.Narrator((self.fighters[a], self.fighters[b]), names, self.terms, rng)
        return narrator.tell(state, now, self._memory(a, b))


def _topics_of_kit(side: Duellist) -> dict[str, bool]:
    effects = {bonus.effect for bonus in side.kit.bonuses}
    return {
        "two": side.two_weapons,
        "reroll": side.two_weapons or "rerolls" in effects,
        "effects": bool(effects),
        "when": any(bonus.when for bonus in side.kit.bonuses),
        "save": "protection" in effects,
        "damage": "extra_damage" in effects or side.kit.damage != Damage(0, 1, 1),
    }


class Pools(Mechanic):
    fighter = model.Fighter
    gear_sections = (model.WEAPONS, model.TRAITS)
    rule_sections: Mapping[str, type[Record]] = {"duel": model.DuelRules}
    gang_rules = model.GangRules
    start = model.START
    laws = model.LAWS
    gang_laws = model.GANG_LAWS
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
    shopping = Shopping(
        prices={"fightin": 10, "body": 4, "wounds": 25},
        values={"fightin": "2..6", "body": "2..5", "wounds": "1..2"},
        budgets="100,120,140",
        most_weapons=2,
    )

    showcase = Showcase(
        ("F6 knife", "F3 sword"),
        "fightin",
        range(1, 9),
        fields={"fightin": range(13), "body": range(9), "wounds": range(1, 6), "weapons": None, "traits": None},
        rules=dict.fromkeys(("start", "duel.reach", "duel.wound", "duel.critical_on"))
        | {"duel.critical_margin": range(1, 7), "duel.hit_on": range(2, 7)},
        examples={
            "damage": ("1", "2", "3", "1d3", "1d6"),
            "when": ("always", "first", "not first", "charging", "charged", "wounded", "won_last", "critical"),
        },
    )

    def __reduce__(self) -> str:
        return "POOLS"

    def unnamed_weapon(self, word: str) -> Record | None:
        return model.unnamed_weapon(word)

    def check_terms(self, terms: DuelTerms) -> None:
        super().check_terms(terms)
        arming.check_conditions(terms)

    def dice_in_words(self, terms: DuelTerms) -> str:
        die = rules.die(terms.rules)
        top = "" if die.explode_on == die.sides else "+"
        explodes = f", and each {die.explode_on}{top} adds a die" if die.explode_on else ""
        return f"Each fighter rolls a d{die.sides} for each point of Fightin'. Each {die.hit_on}+ is a hit{explodes}."

    def side(self, fighter: model.Fighter, terms: DuelTerms) -> Duellist:
        duellist = arming.arm(fighter, terms)
        rules.check_pools(duellist, terms.rules)
        return duellist

    def exchange(self, terms: DuelTerms, fighters: Sequence[Duellist]) -> Exchange:
        return _Exchange(terms, fighters)

    def stock_league(self, terms: DuelTerms) -> Mapping[str, Mapping[str, object]]:
        return stock.league(terms)

    def stock_gangs(self, terms: DuelTerms) -> Sequence[str]:
        return "2x F5 sword", "3x F4 sword", "4x F4 axe", "5x F3 axe", "7x F2 knife"

    def stock_builds(self, terms: DuelTerms) -> Builds:
        return stock.builds(terms)

    def topics(self, sides: Sequence[Duellist], terms: DuelTerms) -> set[str]:
        by_terms = {
            "pool": True,
            "surprise": terms.start in (SURPRISE, BUSHWHACK),
            "charge": terms.start == CHARGE,
            "crowding": terms.rules.crowding,
        }
        return {topic for found in (by_terms, *map(_topics_of_kit, sides)) for topic, used in found.items() if used}

    def skills(self, terms: DuelTerms) -> list[str]:
        return ["fightin", "body", "reach", "modifier"]

    def asks_about(self, traits: Sequence[model.Trait], terms: DuelTerms) -> list[str]:
        subjects = {condition.subject for trait in traits for condition in conditions.parse(trait.when)}
        return [situation for situation, facts in conditions.ONLY_IN.items() if subjects.intersection(facts)]

    def can_count(self, trait: model.Trait, among: Among, terms: DuelTerms) -> bool:
        return any(
            conditions.can_hold(conditions.parse(trait.when), one, among, terms.max_rounds) for one in among.situations
        )

    def printed(self, item: Any, terms: DuelTerms) -> Printed:
        return printing.printed(item)


POOLS = Pools()
