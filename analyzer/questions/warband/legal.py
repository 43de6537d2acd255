"""Which warbands are legal at some prices.

Many warbands are one array, by (warband, place), of the recruits' numbers in rising order. The places beyond a
warband's last fighter hold *nobody*, whose number is that after the last recruit's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import grouped
from analyzer.markov.graph import Index, Mask
from analyzer.model.warbands import Span
from analyzer.study.finding import Values

Bands = Index

ROUNDING = 1e-6
"""Points may be overspent by this much, which only a sum of fractions does."""
_MOST_LISTED, _MOST_TRIED = 60_000, 4_000_000
"""Warbands, and warbands of one size times recruits. Past either, they are too many to list."""
_MOST_STEPS = 20_000
"""In a search for a cheap legal warband."""


def with_nobody(by_recruit: NDArray[Any]) -> NDArray[Any]:
    """Return the array with a last row of zeros."""
    return np.concatenate([by_recruit, np.zeros_like(by_recruit[:1])])


def totals(padded: NDArray[Any], bands: Bands) -> NDArray[Any]:
    """Return each warband's sum of something over its fighters. `padded` is by recruit, `with_nobody`."""
    total = padded.take(bands[:, 0], axis=0)
    for place in bands.T[1:]:
        total += padded.take(place, axis=0)
    return total


@dataclass(frozen=True, eq=False)
class Legal:
    prices: Values
    """By recruit. All are above 0."""
    points: float
    size: Span
    quotas: Sequence[Span]
    towards_quotas: Index
    """By (recruit, quota)."""

    @property
    def nobody(self) -> int:
        return self.prices.size

    @cached_property
    def places(self) -> int:
        """The most fighters that the size and the points allow, and at least 1."""
        return max(min(self.size.most, int((self.points + ROUNDING) / self.prices.min())), 1)

    @cached_property
    def least(self) -> Index:
        return np.array([quota.least for quota in self.quotas], np.intp)

    @cached_property
    def most(self) -> Index:
        return np.array([quota.most for quota in self.quotas], np.intp)

    @cached_property
    def _padded(self) -> tuple[Values, Index]:
        return with_nobody(self.prices), with_nobody(self.towards_quotas)

    @cached_property
    def _marks(self) -> NDArray[np.uint64]:
        return np.random.default_rng(0).integers(1 << 64, size=self.nobody, dtype=np.uint64)

    def keys(self, bands: Bands) -> NDArray[np.uint64]:
        """Return a number for each warband that tells it from any other: the sum of a random mark for each fighter."""
        return totals(with_nobody(self._marks), bands)

    def distinct(self, bands: Bands) -> Bands:
        """Return the first of each set of equal warbands, in their order."""
        _, firsts = np.unique(self.keys(bands), return_index=True)
        return bands[np.sort(firsts)]

    def padded(self, members: Sequence[Sequence[int]]) -> Bands:
        """Return the warbands that have these recruits."""
        bands = np.full((len(members), self.places), self.nobody)
        for band, own in zip(bands, members, strict=True):
            band[: len(own)] = sorted(own)
        return bands

    def costs(self, bands: Bands) -> Values:
        return totals(self._padded[0], bands)

    def sizes(self, bands: Bands) -> Index:
        sizes: Index = np.count_nonzero(bands != self.nobody, axis=1)
        return sizes

    def counts(self, bands: Bands) -> Index:
        """Return, by (warband, quota), how many it has."""
        return totals(self._padded[1], bands)

    def allows(self, bands: Bands) -> Mask:
        counts, sizes = self.counts(bands), self.sizes(bands)
        within_quotas = ((self.least <= counts) & (counts <= self.most)).all(axis=1)
        within_size = (self.size.least <= sizes) & (sizes <= self.size.most)
        allowed: Mask = within_quotas & within_size & (self.costs(bands) <= self.points + ROUNDING)
        return allowed

    def resized(self, bands: Bands) -> Bands:
        """Return those of some warbands that are not too large, with as many places as warbands have here."""
        bands = bands[self.sizes(bands) <= self.places, : self.places]
        return np.pad(bands, ((0, 0), (0, self.places - bands.shape[1])), constant_values=self.nobody)

    def of_others(self, bands: Bands) -> Bands:
        """Return those of some warbands that are legal here. They were written at other prices."""
        bands = self.resized(bands)
        return bands[self.allows(bands)]

    @cached_property
    def every_band(self) -> Bands | None:
        """All the legal warbands, or None if they are too many to list."""
        recruits = np.arange(self.nobody)
        bands, found = np.full((1, self.places), self.nobody), []
        for place in range(self.places):
            if len(bands) * self.nobody > _MOST_TRIED:
                return None
            left = self.points + ROUNDING - self.costs(bands)
            last = bands[:, place - 1 : place] if place else 0
            parent, recruit = np.nonzero((self.prices <= left[:, None]) & (recruits >= last))
            if parent.size > _MOST_LISTED:
                return None
            bands = bands[parent]
            bands[:, place] = recruit
            bands = bands[(self.counts(bands) <= self.most).all(axis=1)]
            found.append(bands[self.allows(bands)])
            if sum(map(len, found)) > _MOST_LISTED:
                return None
        return np.concatenate(found)

    def cheapest(self, size: Span, among: Mask | None = None) -> list[int] | None:
        """Return the recruits of the cheapest warband that meets the quotas, whatever it costs, if one is found."""
        among = np.ones(self.nobody, bool) if among is None else among
        return _Cheapest(self, size, among).found() if among.any() else None


class _Cheapest:
    """A search by branch and bound. Of the recruits who count alike towards the quotas, only the cheapest is tried."""

    def __init__(self, legal: Legal, size: Span, among: Mask) -> None:
        self._legal, self._size = legal, size
        by_price = np.flatnonzero(among)[np.argsort(legal.prices[among], kind="stable")]
        _, firsts = np.unique(grouped(legal.towards_quotas[by_price].T, by_price.size).which, return_index=True)
        self._recruits = by_price[np.sort(firsts)]
        self._best: list[int] | None = None
        self._lowest_cost = np.inf

    def _choices(self, counts: Index, closed: Mask) -> Index:
        """Return the places of the recruits who may come next. While a quota is unmet, he must count towards it."""
        towards = self._legal.towards_quotas[self._recruits]
        fits = ~closed & (counts + towards <= self._legal.most).all(axis=1)
        unmet = np.flatnonzero(counts < self._legal.least)
        return np.flatnonzero(fits & (towards[:, unmet[0]] > 0) if unmet.size else fits)

    def found(self) -> list[int] | None:
        legal, prices = self._legal, self._legal.prices[self._recruits]
        # Each entry is some members, their counts and their cost, and the recruits whom other entries add to them.
        stack = [(list[int](), np.zeros_like(legal.least), 0.0, np.zeros(prices.size, bool))]
        for _ in range(_MOST_STEPS):
            if not stack:
                break
            members, counts, cost, closed = stack.pop()
            lacking = max(self._size.least - len(members), 0)
            meets_the_quotas = (counts >= legal.least).all()
            if meets_the_quotas and not lacking:
                if cost < self._lowest_cost:
                    self._best, self._lowest_cost = members, cost
                continue
            choices = self._choices(counts, closed)
            if len(members) == self._size.most or not choices.size:
                continue
            cheapest_left = prices[choices[0]] if meets_the_quotas else prices[0]
            if cost + prices[choices[0]] + max(lacking - 1, 0) * cheapest_left >= self._lowest_cost - ROUNDING:
                continue
            for rank in reversed(range(choices.size)):
                recruit, now_closed = self._recruits[choices[rank]], closed.copy()
                now_closed[choices[:rank]] = True
                more = counts + legal.towards_quotas[recruit]
                stack.append(([*members, int(recruit)], more, cost + legal.prices[recruit], now_closed))
        return self._best
