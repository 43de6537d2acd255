"""One duel, told with its real dice."""

import numpy as np

from analyzer import words
from analyzer.games.duel.rules import Fight
from analyzer.games.duel.solve import stalemates
from analyzer.games.length import LONGEST_STORY
from analyzer.mechanics.protocol import CHARGE, SURPRISE, Moment
from analyzer.model.matchups import A, B

_OPENINGS = {SURPRISE: "B is surprised.", CHARGE: "A charges."}
_ENDINGS = {
    (True, False): "B is knocked out: A's victory.",
    (False, True): "A is knocked out: B's victory.",
    (False, False): "Both are knocked out, so nobody wins.",
}
_QUIET = 5
"""After this many exchanges in a row without a wound, it is worth asking whether the fight can end."""


def _ending(fight: Fight, state: list[int], number: int, quiet_exchanges: int) -> str | None:
    """Return the story's last line, if it stops after the exchange of this number."""
    standing = state[A] > 0, state[B] > 0
    if standing in _ENDINGS:
        return _ENDINGS[standing]
    if number == fight.exchange.terms.max_rounds:
        return f"Undecided after {words.count(number, 'exchange')}."
    worth_asking = quiet_exchanges >= _QUIET or number == LONGEST_STORY
    if worth_asking and tuple(state) in stalemates(fight):
        return "Neither can ever knock the other out: undecided."
    if number == LONGEST_STORY:
        return f"The fight goes on, but its story stops here, after {words.count(number, 'exchange')}."
    return None


def narrate(fight: Fight, rng: np.random.Generator) -> list[str]:
    exchange = fight.exchange
    lines = [exchange.key] if exchange.key else []
    state, number, latest_wound = fight.start.tolist(), fight.schedule.first_round, 0
    while True:
        opening = Moment.of(exchange.terms.start, number).opening
        if opening in _OPENINGS:
            lines.append(_OPENINGS[opening])
        if number:
            lines.append(f"Exchange {number}")
        wounds_before = state[:2]
        state, told = exchange.tell(A, B, state, fight.schedule.at(number), ("A", "B"), rng)
        lines += told
        if state[:2] != wounds_before:
            latest_wound = number
        ending = _ending(fight, state, number, number - latest_wound)
        if ending:
            return [*lines, ending]
        number += 1
