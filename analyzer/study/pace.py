"""How quickly some work is going, by the clock. It steers batching and notices, and never a result."""

from dataclasses import dataclass

_TELLING_SECONDS = 1.0
"""The first unit pays for imports, so its time is ignored unless it is longer than this."""
_ENOUGH_SECONDS = 0.1
"""The pace is taken as known once this much work has been timed."""


@dataclass
class _Timed:
    units: int = 0
    size: int = 0
    seconds: float = 0.0


class Pace:
    """The time of a unit is a rate times its size, plus a setup unless it continues the unit before it."""

    def __init__(self, size: int, setups: int) -> None:
        """`size` is that of all the units together, and `setups` is how many of them pay for a setup."""
        self._size_left, self._setups_left = size, setups
        self._opening, self._continuing = _Timed(), _Timed()
        self._is_first = True

    def skip(self, size: int, *, continues: bool) -> None:
        """Take a unit off the work that is left."""
        self._size_left -= size
        if not continues:
            self._setups_left -= 1

    def record(self, size: int, seconds: float, *, continues: bool) -> None:
        """Take a finished unit off the work that is left, and learn from its time."""
        self.skip(size, continues=continues)
        was_first, self._is_first = self._is_first, False
        if was_first and seconds < _TELLING_SECONDS:
            return
        timed = self._continuing if continues else self._opening
        timed.units += 1
        timed.size += size
        timed.seconds += seconds

    def is_known(self, *, continuing: bool) -> bool:
        """Say whether enough has been timed. A setup cannot be told from the rate until a unit has continued one."""
        if continuing and not self._continuing.units:
            return False
        return self._opening.seconds + self._continuing.seconds > _ENOUGH_SECONDS

    @property
    def _rate(self) -> float:
        timed = self._continuing if self._continuing.units else self._opening
        return timed.seconds / max(timed.size, 1)

    @property
    def setup_seconds(self) -> float:
        beyond_the_rate = self._opening.seconds - self._rate * self._opening.size
        return max(beyond_the_rate, 0) / max(self._opening.units, 1)

    def seconds_for(self, size: int, *, continues: bool) -> float:
        return self._rate * size + (0 if continues else self.setup_seconds)

    @property
    def seconds_left(self) -> float:
        """On one core."""
        return self._rate * max(self._size_left, 0) + self.setup_seconds * max(self._setups_left, 0)
