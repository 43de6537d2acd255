"""How long a simulation goes on. No fight is given up: if some would take too long, the whole simulation is."""

from analyzer.errors import TooLong
from analyzer.mechanics.protocol import first_round
from analyzer.model.matchups import AnyTerms

MOST_ROUNDS = 16_000
LONG_FIGHT = 1000
"""A simulation stops if a third of its fights are still going after this many rounds."""
LONGEST_STORY = 1000
"""In rounds."""
_STRIDE = 64
_ENOUGH_TO_ASK = 200
"""After this many exchanges in a row in which nothing changed, it is worth looking for fights that cannot end."""


def most_exchanges(terms: AnyTerms) -> int | None:
    """Return how many rounds `max_rounds` allows, if it is set, counting a bushwhack as one more."""
    if terms.max_rounds is None:
        return None
    return terms.max_rounds + 1 - first_round(terms.start)


def too_long() -> TooLong:
    return TooLong("its fights can last thousands of rounds, which is too long to simulate")


class Watch:
    """Looks at some simulated fights after round 2, 4, 8 and so on, and then at every stride."""

    def __init__(self, fights: int, max_rounds: int | None) -> None:
        self._fights, self._limited = fights, max_rounds is not None
        self.next_look = 2
        self._latest_look = 0
        self._wounds: int | None = None
        """The sum of all the wounds that were left at the latest look."""
        self._quiet_exchanges = 0
        """How many have been fought, in all the fights together, since that sum last changed."""

    def stalled(self, number: int, going: int, wounds: int | None) -> bool:
        """Say whether to look for stalemates.

        `wounds` is the sum of those left in the fights that are `going`. It may be None if somebody has just fallen.
        """
        if wounds is not None and wounds == self._wounds:
            self._quiet_exchanges += going * (number - self._latest_look)
        else:
            self._quiet_exchanges = 0
        self._wounds, self._latest_look = wounds, number
        self.next_look = min(2 * number, number + _STRIDE)
        return self._quiet_exchanges >= _ENOUGH_TO_ASK or self._overdue(going)

    def _overdue(self, going: int) -> bool:
        if self._limited:
            return False
        many_are_long = 3 * going > self._fights and self._latest_look >= LONG_FIGHT
        all_but_endless = self._latest_look >= _STRIDE and self._quiet_exchanges >= 3 * MOST_ROUNDS
        return many_are_long or all_but_endless or self._latest_look >= MOST_ROUNDS

    def check(self, going: int) -> None:
        """Raise TooLong if the fights that are left, once the stalemates are taken out, would take too long."""
        self._quiet_exchanges = min(self._quiet_exchanges, going * self._latest_look)
        if going and self._overdue(going):
            raise too_long()
