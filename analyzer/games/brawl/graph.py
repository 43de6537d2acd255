"""The rules explored once into arrays, which the solvers and the simulator read.

A *move* is an action in a situation, and its *rank* is its place among that situation's moves. Each of its *outcomes*
leads to one next situation, and has an *effect*: the chances of going there with each amount of damage.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError
from analyzer.games.brawl import rules
from analyzer.games.brawl.combatant import BrawlTerms
from analyzer.games.brawl.rules import BEGIN, END, NOT_BEGUN, Fight, Situation
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index, Mask, Numbering, runs, starts_of
from analyzer.model.matchups import A, B, Matchup, Terms

Ranks = NDArray[np.int8]

MOST_SITUATIONS, MOST_ACTIONS = 20_000, 100
BLACKOUT = -1
"""Where a blackout leads. Its effect takes all of the choked fighter's hit points."""
FREE = -1
"""The rank of a move that is left to best play."""


class Policy(NamedTuple):
    """Which move is taken. Hit points that it does not tell apart share a *band*."""

    ranks: Ranks
    """Shape (A's bands, B's bands, situations)."""
    bands: tuple[Index, Index]
    """Each fighter's band, by hit points."""

    @property
    def ignores_hit_points(self) -> bool:
        return self.ranks.shape[:2] == (1, 1)

    def bands_of(self, hp_a: int | Index, hp_b: int | Index) -> tuple[Index, Index]:
        return self.bands[A][hp_a], self.bands[B][hp_b]

    def at(self, hp_a: int | Index, hp_b: int | Index) -> Ranks:
        """Return the ranks at some hit points, with the situations on the last axis."""
        return self.ranks[self.bands_of(hp_a, hp_b)]


class Branches(NamedTuple):
    """The outcomes spelt out, with one branch for each amount of damage."""

    first: Index
    """By move: move m has the branches from entry m up to entry m + 1. The rest are by branch."""
    situation: Index
    chance: Values
    victim: Index
    damage: Index
    critical: Mask
    after: Index

    def of(self, moves: Index) -> tuple[Index, Index]:
        """Return, for each branch of some moves, the place of its move among them, and the branch."""
        return runs(self.first[moves], np.diff(self.first)[moves])


@dataclass(frozen=True)
class Graph:
    hp: tuple[int, int]
    starts: Index
    """The first situation if A goes first, and if B does."""
    start_chances: Values
    situations: Sequence[Situation]
    """A turn that starts with no choke test stands at its first choice."""
    begins_turn: Mask
    actions: Sequence[Sequence[str]]
    """By situation and rank."""
    policy: Policy
    move: Index
    """By outcome, as are the next two. Moves are numbered through the graph, and these ascend."""
    after: Index
    effect: Index
    chances: Values
    """By (effect, damage, whether it is a critical). Damage stops at the victim's hit points."""
    victim: Index
    """By effect."""

    @property
    def size(self) -> int:
        return len(self.situations)

    @cached_property
    def turn(self) -> Index:
        return np.array([situation.turn for situation in self.situations])

    @cached_property
    def first_move(self) -> Index:
        """Situation s has the moves from entry s up to entry s + 1."""
        return np.cumsum([0, *map(len, self.actions)])

    @cached_property
    def owner(self) -> Index:
        """By move, its situation."""
        return np.repeat(np.arange(self.size), np.diff(self.first_move))

    @cached_property
    def branches(self) -> Branches:
        effect, damage, critical = self.chances.nonzero()
        sizes = np.bincount(effect)
        outcome, entry = runs(starts_of(sizes)[self.effect], sizes[self.effect])
        effect, damage, critical = effect[entry], damage[entry], critical[entry]
        first = self.move[outcome].searchsorted(np.arange(self.owner.size + 1))
        chance, victim = self.chances[effect, damage, critical], self.victim[effect]
        return Branches(
            first, self.owner[self.move[outcome]], chance, victim, damage, critical > 0, self.after[outcome]
        )

    def move_taken(self, situation: Index, hp_a: Index, hp_b: Index) -> Index:
        move: Index = self.first_move[situation] + self.policy.ranks[*self.policy.bands_of(hp_a, hp_b), situation]
        return move

    def criticals(self, striker: int) -> Values:
        """Return the chances of this fighter's criticals, by (effect, damage)."""
        chances: Values = self.chances[..., 1] * (self.victim != striker)[:, None]
        return chances

    def by_move(self, amounts: Values) -> Values:
        """Add up an amount for each effect into one for each move."""
        return np.bincount(self.move, amounts[self.effect]).astype(float, copy=False)

    def reordered(self, order: Index) -> "Graph":
        number = np.append(np.argsort(order), BLACKOUT)
        _, old_moves = runs(self.first_move[order], np.diff(self.first_move)[order])
        first_outcome = self.move.searchsorted(np.arange(self.owner.size + 1))
        move, outcomes = runs(first_outcome[old_moves], np.diff(first_outcome)[old_moves])
        return replace(
            self,
            starts=number[self.starts],
            situations=[self.situations[old] for old in order.tolist()],
            begins_turn=self.begins_turn[order],
            actions=[self.actions[old] for old in order.tolist()],
            policy=Policy(self.policy.ranks[..., order], self.policy.bands),
            move=move,
            after=number[self.after[outcomes]],
            effect=self.effect[outcomes],
        )


_Chances = tuple[tuple[tuple[int, bool], float], ...]
"""By damage, and whether it is a critical."""


@dataclass(frozen=True, eq=False)
class _Effect:
    victim: int
    chances: _Chances


@dataclass(frozen=True, eq=False)
class _Action:
    """One fighter's action, in a fight that holds no more than that action's rules may read.

    Answers solve many fights that differ in a plan, a ban or one number. They share the outcomes of the other actions.
    """

    fight: Fight
    name: str


# One object for each value, so that hashing it is quick.
_effect, _action = lru_cache(maxsize=4096)(_Effect), lru_cache(maxsize=256)(_Action)


def _actions_of(fight: Fight) -> list[dict[str, _Action]]:
    """Return A's actions and B's, by name."""
    terms: BrawlTerms = Terms(fight.terms.rule_sets, ())
    a, b = (replace(side, plan=None, repertoire=(), has=(), banned=(), plan_as_written="") for side in fight.sides)
    either = {name: _action(Matchup(terms, a, b), name) for name in (BEGIN, END)}
    of_a = {one.name: _action(Matchup(terms, replace(a, repertoire=(one,)), b), one.name) for one in fight.a.repertoire}
    of_b = {one.name: _action(Matchup(terms, a, replace(b, repertoire=(one,))), one.name) for one in fight.b.repertoire}
    return [either | of_a, either | of_b]


@lru_cache(maxsize=16_384)
def _outcomes(action: _Action, now: Situation) -> list[tuple[Situation | None, _Effect]]:
    by_after: dict[Situation | None, dict[tuple[int, bool], float]] = defaultdict(lambda: defaultdict(float))
    my_hp, foe_hp = action.fight.sides[now.turn].hp, action.fight.sides[1 - now.turn].hp
    for branch in rules.act(action.fight, now, action.name):
        chances = by_after[branch.after]
        for damage, share in branch.damages:
            chances[min(damage, foe_hp) if branch.after else my_hp, branch.critical] += branch.chance * share
    return [
        (after, _effect(1 - now.turn if after else now.turn, tuple(chances.items())))
        for after, chances in by_after.items()
    ]


Offer = tuple[list[str], int | Ranks]
"""The actions that may be taken, and the rank of the one that is: a number, or one for each pair of bands."""


def _effect_tables(effects: Sequence[_Effect]) -> tuple[Index, Values, Index]:
    """Join equal effects, and return each one's new number, and the chances and the victims by those numbers.

    They are joined by value, so that the arrays do not depend on what the caches happened to hold.
    """
    distinct = Numbering[tuple[int, _Chances]]()
    numbers = distinct.of((effect.victim, effect.chances) for effect in effects)
    most_damage = max(damage for _, amounts in distinct for (damage, _), _ in amounts)
    chances = np.zeros((len(distinct), most_damage + 1, 2))
    for number, (_, amounts) in enumerate(distinct):
        for (damage, critical), chance in amounts:
            chances[number, damage, int(critical)] = chance
    return numbers, chances, np.array([victim for victim, _ in distinct])


class _Explorer:
    """Finds every situation that the actions on offer can lead to, breadth first."""

    def __init__(self, fight: Fight, options: Callable[[Situation], Offer]) -> None:
        self._fight, self._options, self._actions_of = fight, cache(options), _actions_of(fight)
        self._found = Numbering([Situation(A), Situation(B)])
        """To look a situation up gives it a number, if it has none, and so adds it to those to be explored."""
        self._number_of = cache(self._new_number_of)
        self._effects = Numbering[_Effect]()

        self._situations: list[Situation] = []
        self._actions: list[list[str]] = []
        self._ranks: list[int | Ranks] = []
        """These three have an entry for each situation that has been explored."""
        self._moves = 0
        self._outcomes: list[int] = []
        """Three numbers for each: of its move, of its next situation and of its effect."""

    def _new_number_of(self, after: Situation | None) -> int:
        """Return the number of the situation that an outcome leads to. A turn with nothing left to do ends at once."""
        if after is None:
            return BLACKOUT
        has_nothing_to_do = after.ap != NOT_BEGUN and self._options(after)[0] == [END]
        return self._found[rules.end_turn(after) if has_nothing_to_do else after]

    def _at_its_first_choice(self, now: Situation) -> Situation:
        """Return the situation, with its turn begun if that takes no roll. Only a choked fighter must roll."""
        if now.ap != NOT_BEGUN or now.choked():
            return now
        ((begun, _),) = _outcomes(self._actions_of[now.turn][BEGIN], now)
        assert begun is not None, "only a choked fighter can black out"
        return begun

    def _add(self, now: Situation) -> None:
        """Add a situation's moves and their outcomes."""
        names, taken = ([BEGIN], 0) if now.ap == NOT_BEGUN else self._options(now)
        self._situations.append(now)
        self._actions.append(names)
        self._ranks.append(taken)
        for name in names:
            for after, effect in _outcomes(self._actions_of[now.turn][name], now):
                self._outcomes += self._moves, self._number_of(after), self._effects[effect]
            self._moves += 1

    def _policy(self, bands: tuple[Index, Index]) -> Policy:
        ranks = np.empty((bands[A].max() + 1, bands[B].max() + 1, len(self._ranks)), np.int8)
        for situation, taken in enumerate(self._ranks):
            ranks[..., situation] = taken
        return Policy(ranks, bands)

    def explore(self, bands: tuple[Index, Index]) -> Graph:
        """Explore situations until no new one is found, and return them as arrays. The `bands` are the policy's."""
        while len(self._situations) < len(self._found):
            if len(self._found) > MOST_SITUATIONS:
                raise InputError(
                    f"this brawl has over {MOST_SITUATIONS:,} situations, which is the limit; "
                    "use fewer AP, dearer actions, or fixed plans with fewer actions"
                )
            next_to_explore = self._found.states[len(self._situations)]
            self._add(self._at_its_first_choice(next_to_explore))

        effect_numbers, chances, victims = _effect_tables(self._effects.states)
        move, after, effect = np.array(self._outcomes, np.intp).reshape(-1, 3).T
        order = np.lexsort((after, move))  # By move, and then by the situation that follows.
        a_first = rules.chance_a_is_first(self._fight)
        return Graph(
            hp=(self._fight.a.hp, self._fight.b.hp),
            starts=np.array([0, 1]),
            start_chances=np.array([a_first, 1 - a_first]),
            situations=self._situations,
            begins_turn=np.array([as_found.ap == NOT_BEGUN for as_found in self._found.states]),
            actions=self._actions,
            policy=self._policy(bands),
            move=move[order],
            after=after[order],
            effect=effect_numbers[effect[order]],
            chances=chances,
            victim=victims,
        )


@lru_cache(maxsize=4)
def explored(fight: Fight) -> Graph:
    """Return the graph of the moves that the plans take. Best play has every legal move, and its choice is FREE."""
    actions = max(len(fight.a.repertoire), len(fight.b.repertoire))
    if actions > MOST_ACTIONS:
        raise InputError(f"a brawler has at most {MOST_ACTIONS} actions to choose from, not {actions}")
    chooser = rules.Chooser(fight)

    def options(now: Situation) -> Offer:
        me = fight.sides[now.turn]
        if me.plan is None:
            names = [one.name for one in me.repertoire if one.ap <= now.ap and rules.allowed(fight, now, one.name)]
            return [*names, END], FREE if names else 0
        return _only_those_taken([*(entry.action for entry in me.plan), END], chooser.entries(now))

    return _Explorer(fight, options).explore(chooser.bands)


def _only_those_taken(names: Sequence[str], taken: int | Index | Ranks) -> Offer:
    """Drop the names that are never taken, and number the rest afresh."""
    if isinstance(taken, int):
        return [names[taken]], 0
    ever_taken = np.flatnonzero(np.bincount(taken.ravel())).tolist()
    kept = list(dict.fromkeys(names[number] for number in ever_taken))
    new_ranks = np.array([kept.index(name) if name in kept else 0 for name in names], np.int8)
    return kept, new_ranks[taken]


def trimmed(fight: Fight, graph: Graph) -> Graph:
    """Return the graph without the moves that its policy never takes, and the situations that only they lead to."""
    numbers = {situation: number for number, situation in enumerate(graph.situations)}

    def options(now: Situation) -> Offer:
        if now not in numbers:
            return [END], 0
        return _only_those_taken(graph.actions[numbers[now]], graph.policy.ranks[..., numbers[now]])

    return _Explorer(fight, options).explore(graph.policy.bands)
