"""What a duellist carries from one exchange to the next, besides his wounds."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from analyzer.mechanics.pools.model import DuelRules
from analyzer.model.matchups import A, B


class State(NamedTuple):
    surprised: bool = False
    wounded: bool = False
    crowded: bool = False
    """A foe with a shorter weapon has got inside his guard."""
    won_last: bool = False


STATES = [State(*flags) for flags in product((False, True), repeat=len(State._fields))]
"""The engines know a state by its place in this list."""

FRESH = STATES.index(State())

Pair = tuple[int, int]
"""A's state and B's."""


def unwounded(state: int) -> int:
    return STATES.index(STATES[state]._replace(wounded=False))


class Memory(NamedTuple):
    """What two fighters remember of an exchange. Whatever no kit asks about is forgotten, so that states are few."""

    wounded: bool
    won_last: tuple[bool, bool]
    """By side."""
    shorter: int | None
    """Under a rule of crowding, the side with less Reach."""


@lru_cache(maxsize=4096)
def after(states: Pair, winner: int | None, wounded: bool, bushwhack: bool, memory: Memory, rules: DuelRules) -> Pair:
    """Return the states after an exchange. `winner` is None for a draw, and `wounded` is whether his blow hurt."""

    def state_of(me: int) -> State:
        state, foe = STATES[states[me]], 1 - me
        state = state._replace(wounded=state.wounded or (memory.wounded and wounded and winner == foe))
        if bushwhack:
            return state
        if winner == me:
            return state._replace(surprised=False, crowded=False, won_last=memory.won_last[me])
        closed_in = memory.shorter == foe and (winner == foe or rules.closes_on == "draw")
        return state._replace(crowded=state.crowded or closed_in, won_last=False)

    return STATES.index(state_of(A)), STATES.index(state_of(B))
