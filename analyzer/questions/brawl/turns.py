"""What A can do to a B who does not fight back: in one turn of attacks, and in an unbroken choke."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analyzer.dice.pool import Chances
from analyzer.games.brawl import unopposed
from analyzer.games.brawl.plans import BEST
from analyzer.games.brawl.unopposed import Combination
from analyzer.study.sweep import Sweep


@dataclass(frozen=True)
class Sequences:
    a: str
    b: str
    ap: int
    combinations: Sequence[Combination]
    """The most damaging comes first."""

    @property
    def best_by_budget(self) -> Mapping[int, Combination]:
        """Return the most damaging combination for each number of AP that pays for any."""
        best = {}
        for budget in range(1, self.ap + 1):
            if affordable := next((one for one in self.combinations if one.ap <= budget), None):
                best[budget] = affordable
        return best


@dataclass(frozen=True)
class Choke:
    """In each curve, entry k is the chance by the victim's turn k + 1."""

    victim: str
    unconscious: Chances
    dead: Chances
    """If he is never released."""
    awake: Chances
    """If he is released when he blacks out."""


def sequences(sweep: Sweep) -> Sequences:
    fight = sweep.book.amended({"a.plan": BEST, "b.plan": BEST}).matchup(sweep.a, sweep.b)
    return Sequences(sweep.a.name, sweep.b.name, fight.a.ap, unopposed.sequences(fight))


def choke(sweep: Sweep) -> Choke:
    endurance = sweep.book.fighter(sweep.b, "b").endurance
    return Choke(sweep.b.name, **unopposed.choke_timeline(sweep.first_matchup, endurance))
