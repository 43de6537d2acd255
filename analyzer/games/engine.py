"""What plays a game's fights: its solver, its simulator and its narrator."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import Groups
from analyzer.games.course import Course
from analyzer.model.columns import Counts, Histograms
from analyzer.model.matchups import AnyBatch, AnyMatchup


class Engine(ABC):
    """An engine takes matchups that are already checked. It knows nothing of text, forms or prices."""

    solves_in_batches = False
    """Whether solving many matchups in one call takes little longer than solving one."""
    can_be_slow_to_solve = False
    """Whether a fight that is within the solver's limits can take far longer to solve than to simulate."""

    @abstractmethod
    def identity(self, matchup: AnyMatchup) -> str:
        """Return the key of the cache. Two matchups with the same identity are the same fight."""

    def stream_key(self, matchup: AnyMatchup) -> str:
        """Return the key of the random draws. A change that cannot touch the fight should leave it alone."""
        return self.identity(matchup)

    def refuse_too_big(self, batch: AnyBatch, *, exact: bool) -> None:
        """Refuse, before any work starts, what is known to be past a limit. TooBig is for the solver's limits."""
        return

    def same_fights(self, batch: AnyBatch) -> Groups | None:
        """Return the groups of matchups that are one fight, in the best order to solve them, if it pays to look."""
        return None

    def solved_at_once(self, batch: AnyBatch) -> int:
        """Return how many of these matchups go to the solver in one call."""
        return 1

    @abstractmethod
    def exact(self, batch: AnyBatch, *, verdict_only: bool = False) -> NDArray[np.float64]:
        """Return a row of the game's columns for each matchup, or raise TooBig.

        With `verdict_only`, a row has just the columns of VERDICT.
        """

    @abstractmethod
    def exact_histograms(self, matchup: AnyMatchup) -> Histograms:
        """Return the chances of the game's histograms, or raise TooBig."""

    @abstractmethod
    def simulate(self, matchup: AnyMatchup, stream: np.random.Generator, trials: int) -> Counts:
        """Play every fight out, unless it is found never to end. Raise TooLong if that takes too many rounds."""

    def simulate_without_fates(self, matchup: AnyMatchup, stream: np.random.Generator, trials: int) -> Counts:
        """Play the same fights, but count nothing in the histograms of FATES, which only a game of teams has."""
        return self.simulate(matchup, stream, trials)

    @abstractmethod
    def narrate(self, matchup: AnyMatchup, stream: np.random.Generator) -> list[str]:
        """Play one fight with real dice, and return the lines that tell it."""

    @abstractmethod
    def course(self, matchup: AnyMatchup) -> Course:
        """Return exactly how the fight goes from round to round, for `feel`, or raise TooBig."""

    def simulated_course(self, matchup: AnyMatchup, stream: np.random.Generator, trials: int) -> Course:
        """Return the same by simulation. Only an engine whose `course` can raise TooBig needs it."""
        raise NotImplementedError
