"""One duel, told with its real dice."""

from itertools import count

import numpy as np

from analyzer import words
from analyzer.games.duel.rules import Fight
from analyzer.games.duel.solve import stalemates
from analyzer.games.length import LONGEST_STORY
from analyzer.mechanics.protocol import CHARGE, SURPRISE, Situation
from analyzer.model.matchups import A, B

_OPENINGS = {SURPRISE: "B is surprised.", CHARGE: "A charges."}
_ENDINGS = {
    (True, False): "B is knocked out: A's victory.",
    (False, True): "A is knocked out: B's victory.",
    (False, False): "Both are knocked out, so nobody wins.",
}
_QUIET = 5
"""After this many exchanges in a row without a wound, it is worth asking whether the fight can end."""


def narrate(fight: Fight, rng: np.random.Generator) -> list[str]:
    exchange, terms = fight.exchange, fight.exchange.terms
    state, lines, latest_wound = fight.start.tolist(), [exchange.key] if exchange.key else [], 0
    for number in count(fight.schedule.first_round):
        if opening := _OPENINGS.get(Situation.of(terms.start, number).opening):
            lines.append(opening)
        if number:
            lines.append(f"Exchange {number}")
        before, (state, told) = state, exchange.tell(A, B, state, fight.schedule.at(number), ("A", "B"), rng)
        lines += told
        latest_wound = latest_wound if state[:2] == before[:2] else number
        if ending := _ENDINGS.get((state[A] > 0, state[B] > 0)):
            break
        if number == terms.max_rounds:
            ending = f"Undecided after {words.count(number, 'exchange')}."
        elif (number - latest_wound >= _QUIET or number == LONGEST_STORY) and tuple(state) in stalemates(fight):
            ending = "Neither can ever knock the other out: undecided."
        elif number == LONGEST_STORY:
            ending = f"The fight goes on, but its story stops here, after {words.count(number, 'exchange')}."
        if ending:
            break
    return [*lines, ending or ""]
