"""How long a simulation goes on. No fight is given up: if some would take too long, the whole simulation is."""

from analyzer.errors import TooLong

MOST_ROUNDS = 16_000
LONG_FIGHT = 1000
"""A simulation stops if a third of its fights are still going after this many rounds."""
LONGEST_STORY = 1000
"""In rounds."""
_STRIDE = 64
_ENOUGH_TO_ASK = 200
"""After this many exchanges in a row in which nothing changed, it is worth looking for fights that cannot end."""


def too_long() -> TooLong:
    return TooLong("its fights can last thousands of rounds, which is too long to simulate")


class Watch:
    """Looks at some simulated fights after round 2, 4, 8 and so on, and then at every stride."""

    def __init__(self, fights: int, max_rounds: int | None) -> None:
        self._fights, self._limited = fights, max_rounds is not None
        self.next_look, self._latest = 2, 0
        self._wounds, self._quiet = -1, 0

    def stalled(self, number: int, going: int, wounds: int) -> bool:
        """Whether to look for stalemates. `wounds` is the sum of all that are left in the fights that are `going`."""
        self._quiet = self._quiet + going * (number - self._latest) if wounds == self._wounds else 0
        self._wounds, self._latest, self.next_look = wounds, number, min(2 * number, number + _STRIDE)
        return self._quiet >= _ENOUGH_TO_ASK or self._overdue(going)

    def _overdue(self, going: int) -> bool:
        many = 3 * going > self._fights and self._latest >= LONG_FIGHT
        all_but_endless = self._latest >= _STRIDE and self._quiet >= 3 * MOST_ROUNDS
        return not self._limited and (many or all_but_endless or self._latest >= MOST_ROUNDS)

    def check(self, going: int) -> None:
        """For the fights that are left once the stalemates are taken out."""
        self._quiet = min(self._quiet, going * self._latest)
        if going and self._overdue(going):
            raise too_long()
