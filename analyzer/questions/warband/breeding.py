"""Finding warbands that a guess thinks well of, when they are too many to list. No fight is played here.

A *child* is a good warband that has dropped a few fighters, and spent their points afresh.
"""

import numpy as np

from analyzer.dice.arrays import Integers, grouped
from analyzer.markov.graph import Index, Mask
from analyzer.model.warbands import Span
from analyzer.questions.warband.legal import ROUNDING, Bands, Legal
from analyzer.questions.warband.restrictions import FREE, Restrictions, highest
from analyzer.questions.warband.strength import ATTACK, ENDURANCE, Guess
from analyzer.study.finding import Values

_GENERATIONS, _CHILDREN = 6, 4000
_PARENTS = 8
"""For each restriction."""
_PURCHASES = 5
"""In making one child. Each may be of several fighters who are alike."""
_SHARES_EVENLY, _OWN_GROUP, _ALL_ALIKE, _ALL_BUT_ONE = 0.5, 0.6, 0.35, 0.4
"""The chances of some ways to make a purchase."""
_NEARLY_EVERYBODY = 0.7
_SIZES_BLENDED, _SHARES_OF_ATTACK = 3, (0.25, 0.5, 0.75)
_DOUBT_OF_A_BLEND = 0.08
"""Each blend is off by about so much in log-odds, so that recruits who are nearly the best are bought too."""
_MOST_SIZES_SEEDED, _MOST_SIZES_TOLD_APART = 30, 10
_TRIES_FOR_A_RECRUIT, _MOST_TRIES = 100, 40_000
"""In building a warband with each kit."""
_FAR_APART = 1000
"""One degree of a restriction outweighs this much in log-odds."""


def cheapest_bands(legal: Legal) -> Bands:
    """Return the cheapest legal warband, and that of each of some sizes."""
    sizes = np.unique(np.linspace(legal.size.least, legal.places, _MOST_SIZES_SEEDED).astype(int)).tolist()
    found = (legal.cheapest(span) for span in [legal.size, *(Span(size, size) for size in sizes)])
    bands = legal.padded([members for members in found if members and len(members) <= legal.places])
    return legal.distinct(bands[legal.allows(bands)])


def _blends(guess: Guess, legal: Legal, rng: np.random.Generator) -> Values:
    """Return, by (blend, recruit), what he would add to some sorts of warband, small and large.

    One may lack attack and another endurance, so each size has a few blends of the two.
    """
    sizes = np.unique(np.geomspace(legal.size.least, legal.places, _SIZES_BLENDED).round().astype(int))
    logarithms, blends = np.log(guess.strengths[:-1]), []
    for slopes in guess.slopes.take(sizes, axis=0, mode="clip"):
        for share in _SHARES_OF_ATTACK:
            leaning = slopes.copy()
            leaning[[ATTACK, ENDURANCE]] *= 2 * share, 2 * (1 - share)
            blends.append(logarithms @ leaning + rng.normal(0, _DOUBT_OF_A_BLEND, legal.nobody))
    return np.array(blends)


class _BestBuys:
    """The best recruit that any sum of points buys, by each blend of strengths, from each group of recruits.

    Each restriction has its group: those who use a ware, those who do without it, or everybody. Each quota has two.
    """

    def __init__(self, restrictions: Restrictions, blends: Values) -> None:
        legal = restrictions.legal
        limited = legal.towards_quotas.T > 0
        groups = np.ones((len(restrictions), legal.nobody), bool)
        groups[restrictions.forced], groups[restrictions.banned] = restrictions.uses.T, ~restrictions.barred.T
        groups = np.vstack([groups, ~limited.any(axis=0), limited, ~limited])
        self.groups, self._blends = len(groups), len(blends)

        by_price = np.argsort(legal.prices, kind="stable")
        self._prices, counts = np.unique(legal.prices, return_counts=True)
        last_at_each_price = np.cumsum(counts) - 1
        recruits = np.append(by_price, legal.nobody)
        self._best = np.full((self.groups, self._blends, 1 + self._prices.size), legal.nobody)
        """By group, blend, and how many of the prices can be paid."""
        for best, members in zip(self._best, groups[:, by_price], strict=True):
            merits = np.where(members, blends[:, by_price], -np.inf)
            beats_all_cheaper = members & (merits == np.maximum.accumulate(merits, axis=1))
            best_so_far = np.maximum.accumulate(np.where(beats_all_cheaper, np.arange(legal.nobody), -1), axis=1)
            best[:, 1:] = recruits[best_so_far[:, last_at_each_price]]

    def for_at_most(self, points: Values, groups: Index, rng: np.random.Generator) -> Index:
        """Return the best of each group for those points, by a blend picked at random. It may be nobody."""
        blends = rng.integers(self._blends, size=points.size)
        recruits: Index = self._best[groups, blends, self._prices.searchsorted(points, side="right")]
        return recruits


def _with_some_dropped(legal: Legal, bands: Bands, rng: np.random.Generator) -> Bands:
    """Return the warbands with a fighter or two fewer, or without all of his like, or now and then without most."""
    each, sizes = np.arange(len(bands)), legal.sizes(bands)
    share_dropped = rng.choice(np.array([0, 0.5, 1]), (len(bands), 1), p=[0.8, 0.1, 0.1])
    dropped: Mask = np.less(rng.random(bands.shape), share_dropped)
    for chance in (0.9, 0.5):
        place, happens = rng.integers(sizes), rng.random(len(bands)) < chance
        with_his_like = happens & (rng.random(len(bands)) < 0.4)
        dropped[each, place] |= happens
        dropped |= with_his_like[:, None] & (bands == bands[each, place][:, None])
    return np.sort(np.where(dropped, legal.nobody, bands), axis=1)


def _happens(chance: float, count: int, rng: np.random.Generator) -> Mask:
    return rng.random(count) < chance


def _points_for_the_next(left: Values, wanted: Values, cheapest: float, rng: np.random.Generator) -> Values:
    """Return what each player spends on the next of the fighters that he wants. It leaves enough for the others."""
    spare = left - wanted * cheapest
    shares_evenly = (wanted == 1) | _happens(_SHARES_EVENLY, left.size, rng)
    any_share = rng.random(left.size) ** 2  # It is more often small than large.
    points: Values = cheapest + np.where(shares_evenly, 1 / wanted, any_share) * spare
    return points


def _copies_wanted(wanted: Values, rng: np.random.Generator) -> Values:
    """Return how many of his next recruit each player buys: all that he wants, all but a leader, or just one."""
    buys_all, keeps_a_place = _happens(_ALL_ALIKE, wanted.size, rng), _happens(_ALL_BUT_ONE, wanted.size, rng)
    return np.select([buys_all, keeps_a_place], [wanted, wanted - 1], 1)


def _filled(legal: Legal, bands: Bands, groups: Index, best_buys: _BestBuys, rng: np.random.Generator) -> Bands:
    """Spend what the warbands have left. Each mostly buys from its own one of the `groups`."""
    cheapest, places = legal.prices.min(), np.arange(legal.places)
    left, sizes, counts = legal.points + ROUNDING - legal.costs(bands), legal.sizes(bands), legal.counts(bands)
    for _ in range(_PURCHASES):
        room = np.minimum(legal.places - sizes, left // cheapest)
        buying = np.flatnonzero(room > 0)

        # Each player wants from one more fighter to all that he has room for, and picks the next.
        wanted = np.floor((room[buying] + 1) ** rng.random(buying.size))
        points = _points_for_the_next(left[buying], wanted, cheapest, rng)
        keeps_to_his_group = _happens(_OWN_GROUP, buying.size, rng)
        group = np.where(keeps_to_his_group, groups[buying], rng.integers(best_buys.groups, size=buying.size))
        recruit = best_buys.for_at_most(points, group, rng)
        is_found = recruit != legal.nobody
        buying, wanted, recruit = buying[is_found], wanted[is_found], recruit[is_found]

        # He buys as many of him as he wants, if his points and the limits allow it.
        towards = legal.towards_quotas[recruit]
        allowed = np.where(towards > 0, (legal.most - counts[buying]) // towards.clip(1), legal.places)
        copies = _copies_wanted(wanted, rng).clip(1, left[buying] // legal.prices[recruit])
        copies = np.minimum(copies, allowed.min(axis=1, initial=legal.places)).astype(np.intp)
        is_new = (places >= sizes[buying, None]) & (places < (sizes[buying] + copies)[:, None])
        bands[buying] = np.where(is_new, recruit[:, None], bands[buying])
        left[buying] -= copies * legal.prices[recruit]
        sizes[buying] += copies
        counts[buying] += copies[:, None] * towards
    return np.sort(bands, axis=1)


def best_under_each(degrees: Integers, merit: Values, counts: Index) -> list[Index]:
    """Return, for each restriction, so many of the warbands that meet it best, and among those have most merit."""
    return [highest(_FAR_APART * own.astype(float) + merit, count) for own, count in zip(degrees, counts, strict=True)]


def _size_classes(legal: Legal, bands: Bands) -> Index:
    """Return a number for each warband's size. Where there are many sizes, neighbours share one."""
    first_sizes = np.unique(np.linspace(legal.size.least, legal.places, _MOST_SIZES_TOLD_APART).round())
    return first_sizes.searchsorted(legal.sizes(bands), side="right")


def _best_of_each_sort(restrictions: Restrictions, bands: Bands, merit: Values) -> list[Index]:
    """Return, for each ware, the best warband of each size in which nearly everybody uses it.

    A guess may be far out about a sort that has never fought, such as a horde with knives. So every sort gets to fight.
    """
    legal = restrictions.legal
    sizes = legal.sizes(bands)
    is_of_the_sort = (_NEARLY_EVERYBODY * sizes).round() <= restrictions.users(bands).T
    size_class, by_merit = _size_classes(legal, bands), np.argsort(-merit, kind="stable")
    best = []
    for own in is_of_the_sort:
        ranked = by_merit[own[by_merit]]
        _, firsts = np.unique(size_class[ranked], return_index=True)
        best.append(ranked[firsts])
    return best


def finalists(restrictions: Restrictions, bands: Bands, merit: Values, counts: Index) -> list[Index]:
    """Return, by restriction, so many of its best warbands. A ware that has any gets the best of each sort too."""
    best = best_under_each(restrictions.degrees(bands), merit, counts)
    for number, of_its_sorts in zip(restrictions.forced, _best_of_each_sort(restrictions, bands, merit), strict=True):
        if counts[number]:
            best[number] = np.append(best[number], of_its_sorts)
    return best


def candidates(
    restrictions: Restrictions, guess: Guess, parents: Bands, rng: np.random.Generator, only: Mask | None = None
) -> Bands:
    """Return every legal warband or, if they are too many, the parents and some generations of their children.

    `only` marks the restrictions to breed for, if that is not all of them.
    """
    legal = restrictions.legal
    if legal.every_band is not None:
        return legal.every_band
    best_buys = _BestBuys(restrictions, _blends(guess, legal, rng))
    counts, found = np.full(len(restrictions), _PARENTS), [parents]
    if only is not None:
        counts *= only
    for _ in range(_GENERATIONS):
        best = finalists(restrictions, parents, guess.log_odds(parents), counts)
        chosen = np.concatenate(best)
        restriction = np.repeat(np.arange(len(best)), [own.size for own in best])

        picks = rng.integers(chosen.size, size=_CHILDREN)
        children = _with_some_dropped(legal, parents[chosen[picks]], rng)
        children = _filled(legal, children, restriction[picks], best_buys, rng)
        parents = legal.distinct(np.concatenate([parents[np.unique(chosen)], children[legal.allows(children)]]))
        found.append(parents)
    return legal.distinct(np.concatenate(found))


def best_with_each_kit(restrictions: Restrictions, guess: Guess, count: int, rng: np.random.Generator) -> Bands:
    """Return, for each kit and size, a good warband that is mostly of one recruit with that kit: `count` at most.

    A *kit* is all the wares that one recruit uses. Two of them may work together in a way that no guess foresees.
    """
    legal = restrictions.legal
    recruit = rng.integers(legal.nobody, size=min(_TRIES_FOR_A_RECRUIT * legal.nobody, _MOST_TRIES))
    most = np.minimum((legal.points + ROUNDING) // legal.prices[recruit], legal.places)
    copies = np.ceil(most * rng.uniform(0.4, 1, recruit.size))
    bands = np.where(np.arange(legal.places) < copies[:, None], recruit[:, None], legal.nobody)

    best_buys = _BestBuys(restrictions, _blends(guess, legal, rng))
    bands = _filled(legal, bands, np.full(recruit.size, FREE), best_buys, rng)
    is_legal = legal.allows(bands)
    bands, recruit = bands[is_legal], recruit[is_legal]

    by_merit = np.argsort(-guess.log_odds(bands), kind="stable")
    bands, recruit = bands[by_merit], recruit[by_merit]
    kit = grouped(restrictions.uses.T, legal.nobody).which[recruit]
    _, firsts = np.unique(np.column_stack([kit, _size_classes(legal, bands)]), axis=0, return_index=True)
    return legal.distinct(bands[np.sort(firsts)[:count]])
