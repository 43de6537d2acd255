"""Two brawlers, met again and again under other plans, bans and settings."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from analyzer.games.brawl.model import HOLDS, NO_ATTACKS
from analyzer.games.brawl.plans import BEST
from analyzer.games.brawl.rules import Fight
from analyzer.model.matchups import Matchup
from analyzer.study import finding
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

WORTHLESS = 0.0005
"""An action whose ban costs less than this is not worth its AP."""
_SAME = 1e-8


class Outcome(NamedTuple):
    a_victory: float
    b_victory: float
    undecided: float

    @property
    def lead(self) -> float:
        return self.a_victory - self.b_victory

    @property
    def somebody_leads(self) -> bool:
        return abs(self.lead) >= _SAME


def twins(fight: Fight, action: str) -> list[str]:
    """Return the action, and those of A's strikes that differ from it only in name."""
    strikes = {name: one for name, one in fight.a.techniques.items() if name not in (*HOLDS, *NO_ATTACKS)}
    if action not in strikes:
        return [action]
    return [name for name, one in strikes.items() if one._replace(name=action) == strikes[action]]


def loss(lead_before: float, lead_after: float) -> float:
    """Return the score that A gives up. An undecided fight counts as half a victory, as it does for best play."""
    lost = (lead_before - lead_after) / 2
    return 0.0 if abs(lost) < _SAME else lost


class Bouts:
    """The fights of one matchup. None is solved twice, and nor is its mirror image."""

    def __init__(self, sweep: Sweep, runner: Runner) -> None:
        self._sweep, self._runner, self._game = sweep, runner, sweep.book.game
        self._identity = cache(self._game.engine.identity)
        self._solved: dict[str, Outcome] = {}
        self._fights: dict[str, Fight] = {}
        """By their settings, as text."""

    def fight(self, plan_a: str = BEST, plan_b: str = BEST, settings: Mapping[str, object] | None = None) -> Fight:
        settings = {"a.plan": plan_a, "b.plan": plan_b, **(settings or {})}
        key = repr(settings)
        if key not in self._fights:
            self._fights[key] = self._sweep.book.amended(settings).matchup(self._sweep.a, self._sweep.b)
        return self._fights[key]

    def without(self, action: str, settings: Mapping[str, object] | None = None) -> Fight:
        """Return best play with an action banned to A. So are its twins, or each would hide the worth of the other."""
        fight = self.fight(settings=settings)
        banned = [*fight.a.banned, *twins(fight, action)]
        return self.fight(settings={**(settings or {}), "a.banned": banned})

    def _mirrored(self, fight: Fight) -> str | None:
        """Return the identity of the same fight with the sides changed, if that changes nothing else."""
        if not self._game.even_handed(fight.terms):
            return None
        return self._identity(Matchup(fight.terms, fight.b, fight.a))

    def is_even(self, fight: Fight) -> bool:
        """Return whether the fight is its own mirror image."""
        return self._mirrored(fight) == self._identity(fight)

    def solve(self, fights: Iterable[Fight]) -> None:
        """Solve those of the fights that are new. Given many at once, it has work for every core."""
        new: dict[str, Fight] = {}
        for fight in fights:
            identity = self._identity(fight)
            if identity not in self._solved and self._mirrored(fight) not in new:
                new[identity] = fight
        if not new:
            return
        verdicts = finding.find_each(self._game, new.values(), finding.EXACTLY, self._runner).verdicts
        for number, (identity, fight) in enumerate(new.items()):
            won, lost, undecided = (float(column[number]) for column in verdicts)
            if mirrored := self._mirrored(fight):
                self._solved[mirrored] = Outcome(lost, won, undecided)
            self._solved[identity] = Outcome(won, lost, undecided)

    def outcome(self, fight: Fight) -> Outcome:
        self.solve([fight])
        return self._solved[self._identity(fight)]

    def leads(self, fights: Sequence[Fight]) -> list[float]:
        """Return A's lead in each. Between mirror images nobody leads, which needs no solving."""
        self.solve(fight for fight in fights if not self.is_even(fight))
        return [0.0 if self.is_even(fight) else self.outcome(fight).lead for fight in fights]
