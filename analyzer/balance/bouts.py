"""Two brawlers, met again and again under other plans, bans and settings."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analyzer.games.brawl.model import HOLDS, NO_ATTACKS
from analyzer.games.brawl.plans import BEST
from analyzer.games.brawl.rules import Fight
from analyzer.model.columns import VERDICT
from analyzer.model.matchups import Matchup
from analyzer.study import finding
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

WORTHLESS = 0.0005
"""An action whose ban costs less than this is not worth its AP."""


def twins(fight: Fight, action: str) -> list[str]:
    """A's strikes that differ from this action only in name, and the action itself."""
    strikes = {name: one for name, one in fight.a.techniques.items() if name not in (*HOLDS, *NO_ATTACKS)}
    if action not in strikes:
        return [action]
    return [name for name, one in strikes.items() if one._replace(name=action) == strikes[action]]


def lead(odds: pd.DataFrame) -> NDArray[np.float64]:
    """A's chance of victory less B's."""
    return (odds["a_victory"] - odds["b_victory"]).to_numpy()


def loss(par: NDArray[np.float64], leads: NDArray[np.float64]) -> NDArray[np.float64]:
    """What A gives up from one lead to another. An undecided fight counts as half a victory, as for best play."""
    lost = (par - leads) / 2
    return np.where(np.abs(lost) < 1e-8, 0, lost)


class Bouts:
    def __init__(self, sweep: Sweep, runner: Runner) -> None:
        self._sweep, self._runner, self._game = sweep, runner, sweep.book.game
        self._solved: dict[str, tuple[float, float, float]] = {}

    def fight(self, plan_a: str = BEST, plan_b: str = BEST, settings: Mapping[str, Any] | None = None) -> Fight:
        book = self._sweep.book.amended({"a.plan": plan_a, "b.plan": plan_b, **(settings or {})})
        return book.matchup(self._sweep.a, self._sweep.b)

    def without(self, action: str, settings: Mapping[str, Any] | None = None) -> Fight:
        """Best play, with an action banned to A. So are its twins, or each would hide the worth of the other."""
        fight = self.fight(settings=settings)
        banned = [*fight.a.banned, *twins(fight, action)]
        return self.fight(settings={**(settings or {}), "a.banned": banned})

    def _mirrored(self, fight: Fight) -> str | None:
        """The identity of the same fight with the sides changed, if that changes nothing else."""
        if not self._game.even_handed(fight.terms):
            return None
        return self._game.identity(Matchup(fight.terms, fight.b, fight.a))

    def is_even(self, fight: Fight) -> bool:
        """Whether it is its own mirror image."""
        return self._mirrored(fight) == self._game.identity(fight)

    def odds(self, fights: Sequence[Fight]) -> pd.DataFrame:
        """Their verdicts. No fight is solved twice, nor its mirror image."""
        names = [self._game.identity(fight) for fight in fights]
        new: dict[str, Fight] = {}
        for name, fight in zip(names, fights, strict=True):
            if name not in self._solved and self._mirrored(fight) not in new:
                new[name] = fight
        verdicts = finding.find_each(self._game, new.values(), finding.EXACTLY, self._runner).verdicts
        for (name, fight), (won, lost, undecided) in zip(new.items(), np.transpose(verdicts).tolist(), strict=True):
            if mirrored := self._mirrored(fight):
                self._solved[mirrored] = lost, won, undecided
            self._solved[name] = won, lost, undecided
        return pd.DataFrame([self._solved[name] for name in names], columns=list(VERDICT), dtype=float)

    def leads(self, fights: Sequence[Fight]) -> NDArray[np.float64]:
        """Between mirror images nobody leads, which needs no solving."""
        uneven = np.array([not self.is_even(fight) for fight in fights], bool)
        leads = np.zeros(len(fights))
        leads[uneven] = lead(self.odds([fight for fight, wanted in zip(fights, uneven, strict=True) if wanted]))
        return leads
