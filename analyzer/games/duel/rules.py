"""A duel's own rules: how it starts, and the moment of each round. The mechanic does the rest."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Wholes
from analyzer.mechanics.protocol import Exchange, Mechanic, Moment, first_round, joined
from analyzer.model.matchups import A, AnyMatchup, B


class Schedule(NamedTuple):
    first_round: int
    moments: list[Moment]
    """Of the first round and those after it. The last one holds from then on."""

    @classmethod
    def of(cls, exchange: Exchange) -> "Schedule":
        start, max_rounds = exchange.terms.start, exchange.terms.max_rounds
        if max_rounds and exchange.counts_down_the_rounds:
            usual = (exchange.simplest(Moment.of(start, number)) for number in range(1, max_rounds + 1))
            return cls(1, [now._replace(rounds_left=max_rounds - played) for played, now in enumerate(usual)])
        moments = [exchange.simplest(Moment.of(start, number)) for number in range(first_round(start), 3)]
        while len(moments) > 1 and moments[-1] == moments[-2]:
            moments.pop()
        return cls(first_round(start), moments)

    def at(self, number: int) -> Moment:
        return self.moments[min(number - self.first_round, len(self.moments) - 1)]


def start_of(exchange: Exchange, a: Wholes, b: Wholes) -> Wholes:
    """The first state, from each fighter's row of `Exchange.starts`."""
    return np.array([*joined(a, b), *exchange.shared_start()], np.int64)


class Fight(NamedTuple):
    """One matchup, made ready. A is fighter 0 of the exchange, and B is fighter 1."""

    exchange: Exchange
    schedule: Schedule
    start: Wholes
    fingerprint: str


@lru_cache(maxsize=16)
def _fight(mechanic: Mechanic, matchup: AnyMatchup, *names: str) -> Fight:
    """The names keep apart fighters who are otherwise alike, as an exchange may name them in a message."""
    return _fight_with(mechanic.exchange(matchup.terms, (matchup.a, matchup.b)))


def _fight_with(exchange: Exchange) -> Fight:
    start = start_of(exchange, exchange.starts(A)[A], exchange.starts(B)[B])
    return Fight(exchange, Schedule.of(exchange), start, exchange.fingerprint(np.array([A]), np.array([B])))


def watched_fight(mechanic: Mechanic, matchup: AnyMatchup, *, marking: bool = False) -> Fight:
    """Return a fight whose exchanges also tell how many dice were rolled, and who was hurt."""
    exchange = mechanic.exchange(matchup.terms, (matchup.a, matchup.b))
    exchange.watch(marking=marking)
    return _fight_with(exchange)


def fight_of(mechanic: Mechanic, matchup: AnyMatchup) -> Fight:
    names = (getattr(side, "name", "") for side in matchup.sides)
    return _fight(mechanic, matchup, *names)
