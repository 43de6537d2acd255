"""How the fights of one matchup end: in which round, what the winner has left, and in a gang fight who falls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.pool import Chances
from analyzer.dice.rounding import settled
from analyzer.games.teams import Team
from analyzer.model.columns import Histograms

_HISTOGRAM_OF = {"a_victory": "a_rounds", "b_victory": "b_rounds", "both_fall": "both_rounds"}
"""For each way that a fight can end, the histogram of its rounds."""


@dataclass(frozen=True)
class Rounds:
    numbers: NDArray[np.int64]
    by_ending: Mapping[str, Chances]
    """By the column of each way to end, the chance that the fight ends so in each of those rounds."""
    ends: float
    """The chance that it ends at all, which may be after the last of them."""
    all_end: bool

    @property
    def by_round(self) -> Chances:
        """Return the chance that the fight ends in each round, however it does."""
        chances: Chances = np.sum(list(self.by_ending.values()), axis=0)
        return chances

    def round_by_which(self, share: float) -> int | None:
        """Return the round by which this share of the fights that end have done so, if that is one of these."""
        reached = np.cumsum(self.by_round) / self.ends >= share
        return int(self.numbers[reached.argmax()]) if reached.any() else None


@dataclass(frozen=True)
class Left:
    """For each side, entry k is the chance that it wins with k + 1 left."""

    a: Chances
    b: Chances
    unit: str


@dataclass(frozen=True)
class Fate:
    """How each one of a line of a gang fares, over all the fights, the undecided too."""

    side: str
    name: str
    count: int
    falls: float
    knockouts: float


@dataclass(frozen=True)
class Endings:
    """The endings of one matchup. Exact ones take time, so they are worked out only when they are asked for."""

    chances: Mapping[str, float]
    """The chance columns of its odds."""
    is_exact: bool
    unit: str
    """What a winner has left."""
    teams: Sequence[Team]
    source: Histograms | Callable[[], Histograms]

    @cached_property
    def _histograms(self) -> Histograms:
        return self.source() if callable(self.source) else self.source

    def _settled(self, rivals: Chances) -> Chances:
        """Return the chances of some rival outcomes. Rounding must not make one certain unless it stands alone."""
        if not self.is_exact:
            return rivals
        return settled(rivals, doubtful=np.count_nonzero(rivals) > 1 or 0 < self.chances["undecided"] < 1)

    def rounds(self) -> Rounds:
        endings = [ending for ending in _HISTOGRAM_OF if ending in self.chances]
        histograms = [self._histograms[_HISTOGRAM_OF[ending]] for ending in endings]
        width = max(2, *map(len, histograms))
        table = np.array([np.pad(histogram, (0, width - histogram.size)) for histogram in histograms], float)
        first = 0 if table[:, 0].any() else 1  # Only a bushwhack is round 0.
        last = np.flatnonzero(table.any(axis=0)).max(initial=1)
        numbers = np.arange(first, last + 1)
        return Rounds(
            numbers,
            by_ending=dict(zip(endings, self._settled(table[:, numbers]), strict=True)),
            ends=sum(self.chances[ending] for ending in endings),
            all_end=self.chances["undecided"] <= self.chances.get("both_fall", 0),
        )

    def left(self) -> Left:
        a, b = self._histograms["a_left"][1:], self._histograms["b_left"][1:]
        both = self._settled(np.concatenate([a, b]))
        return Left(both[: a.size], both[a.size :], self.unit)

    def fates(self) -> list[Fate]:
        fates = []
        for side, team in zip("ab", self.teams, strict=True):
            falls, knockouts = self._histograms[f"{side}_falls"], self._histograms[f"{side}_knockouts"]
            for member in team.members:
                alike = sum(other.number for other in team.members if other.kind == member.kind)
                chance_to_fall = min(float(falls[member.kind]) / alike, 1.0)
                fates.append(Fate(side, member.name, member.number, chance_to_fall, knockouts[member.kind] / alike))
        return fates
