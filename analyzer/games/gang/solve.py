"""Exact odds for a small gang fight, from the chain of its positions."""

import numpy as np

from analyzer.dice.pool import Chances
from analyzer.games.gang import size
from analyzer.games.gang.clusters import Cluster
from analyzer.games.gang.positions import Ending, Layout, layout_of
from analyzer.games.gang.sides import Fight
from analyzer.games.gang.table import OutcomeTable
from analyzer.games.length import most_exchanges
from analyzer.markov.chain import Chain
from analyzer.mechanics.protocol import first_round
from analyzer.model.columns import LONGEST_TABLE, RAREST_ROUND, Histograms
from analyzer.model.matchups import A, B


def _chain(layout: Layout, clusters: list[Cluster]) -> Chain:
    """Return the chain of a fight's positions. Each step is a round."""
    of_outcomes = np.array([chance for cluster in clusters for _, chance in cluster.outcomes])
    of_edges = layout.products.chances(of_outcomes).take(layout.way) * layout.share
    return Chain(
        source=layout.source,
        target=layout.target,
        row=np.arange(of_edges.size),
        chances=of_edges[:, None],
        absorbing=np.array([isinstance(state, Ending) for state in layout.states]),
        start=(np.arange(len(layout.states)) < layout.openings) / layout.openings,
    )


class Solution:
    def __init__(self, fight: Fight, table: OutcomeTable) -> None:
        self._fight, self._first_round = fight, first_round(fight.terms.start)
        with size.limit(fight):
            layout, self._clusters = layout_of(fight, table)
            self._chain = _chain(layout, self._clusters)
            self._visits = self._chain.follow(most_exchanges(fight.terms))
        self._times_fought = np.bincount(layout.fought, self._visits.mean[layout.fought_in, 0])
        """By cluster, the mean in a fight."""
        for cluster, times in zip(self._clusters, self._times_fought, strict=True):
            for fault, chance in cluster.faults.items():
                table.refuse(*fault, chance * times)

        endings = [state for state in layout.states if isinstance(state, Ending)]
        self._chances = self._visits.mean[self._chain.absorbing, 0]
        """By ending."""
        self._won = np.array([[ending.winner == winner for ending in endings] for winner in (A, B, None)], float)
        """By winner (A, B or nobody) and ending."""
        self._routs = np.array([ending.rout for ending in endings], bool)
        self._standing = np.array([ending.standing for ending in endings], np.intp).reshape(-1, 2).T

    def columns(self) -> dict[str, float]:
        ended = self._chances.sum() or np.nan  # Means are among the fights that end, and empty if none does.
        both_fall = self._won[-1] @ self._chances
        found = {"undecided": self._visits.unfinished[0] + both_fall, "both_fall": both_fall}
        found["rounds"] = self._visits.steps[self._chain.absorbing].sum() / ended + self._first_round - 1
        for side, name in enumerate("ab"):
            found[f"{name}_victory"] = self._won[side] @ self._chances
            found[f"{name}_rout"] = (self._won[side] * self._routs) @ self._chances
            found[f"{name}_losses"] = self._chances @ (self._fight.sides[side].size - self._standing[side]) / ended
        return found

    def _rounds(self) -> Chances:
        """Return the chances by winner and round."""
        chain, most_rounds = self._chain, self._fight.terms.max_rounds or LONGEST_TABLE
        kinds = np.zeros((len(self._won), chain.size))
        kinds[:, chain.absorbing] = self._won
        by_step = chain.endings_by_step(kinds, most_rounds + 1 - self._first_round, self._chances.sum() - RAREST_ROUND)
        return np.pad(by_step, ((0, 0), (self._first_round, 0)))

    def histograms(self) -> Histograms:
        found = dict(zip(("a_rounds", "b_rounds", "both_rounds"), self._rounds(), strict=True))
        fates = np.tensordot(self._times_fought, np.array([cluster.fates for cluster in self._clusters]), 1)
        for side, name in enumerate("ab"):
            gang, standing = self._fight.sides[side], self._standing[side]
            found[f"{name}_left"] = np.bincount(standing, self._chances * self._won[side], gang.size + 1)
            found[f"{name}_losses"] = np.bincount(gang.size - standing, self._chances, gang.size + 1)
            found[f"{name}_falls"], found[f"{name}_knockouts"] = fates[side, :, : len(gang.kinds)]
        return {name: histogram.astype(float) for name, histogram in found.items()}
