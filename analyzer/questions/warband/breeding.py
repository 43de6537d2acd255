"""Finding warbands that a guess thinks well of, when they are too many to list. No fight is played here."""

import numpy as np

from analyzer.dice.arrays import Integers
from analyzer.markov.graph import Index, Mask
from analyzer.model.warbands import Span
from analyzer.questions.warband.legal import ROUNDING, Bands, Legal
from analyzer.questions.warband.restrictions import Restrictions, highest
from analyzer.questions.warband.strength import Guess
from analyzer.study.finding import Values

_GENERATIONS, _CHILDREN = 8, 6000
_PARENTS = 12
"""For each restriction."""
_PURCHASES = 5
"""In making one child. Each may be of several fighters who are alike."""
_MOST_SIZES_SEEDED = 30
_FAR_APART = 1000
"""One degree of a restriction outweighs this much in log-odds."""


def cheapest_bands(legal: Legal) -> Bands:
    """Return the cheapest legal warband, and that of each of some sizes."""
    sizes = np.unique(np.linspace(legal.size.least, legal.places, _MOST_SIZES_SEEDED).astype(int)).tolist()
    found = (legal.cheapest(span) for span in [legal.size, *(Span(size, size) for size in sizes)])
    bands = legal.padded([members for members in found if members and len(members) <= legal.places])
    return legal.distinct(bands[legal.allows(bands)])


def _worth_their_price(restrictions: Restrictions, strengths: Values) -> Index:
    """Return, cheapest first, the recruits who are stronger than all cheaper ones of some group.

    The groups are those who use a ware, those who do without it, and likewise for each quota.
    """
    legal = restrictions.legal
    by_price = np.lexsort((-strengths, legal.prices))
    limited = legal.towards_quotas > 0
    groups: list[Mask] = [np.ones(legal.nobody, bool), limited.sum(axis=1) == 0, *limited.T, *~limited.T]
    groups += [*restrictions.uses.T, *~restrictions.barred.T]
    is_worth_it = np.zeros(legal.nobody, bool)
    for group in groups:
        members = by_price[group[by_price]]
        is_worth_it[members[strengths[members] >= np.maximum.accumulate(strengths[members])]] = True
    return by_price[is_worth_it[by_price]]


def _with_some_dropped(legal: Legal, bands: Bands, rng: np.random.Generator) -> Bands:
    """Return the warbands with a fighter or two fewer, or without all of his like, or now and then without most."""
    each, sizes = np.arange(len(bands)), legal.sizes(bands)
    share_dropped = rng.choice(np.array([0, 0.5, 1]), (len(bands), 1), p=[0.85, 0.1, 0.05])
    dropped: Mask = np.less(rng.random(bands.shape), share_dropped)
    for chance in (0.9, 0.5):
        place, happens = rng.integers(sizes), rng.random(len(bands)) < chance
        with_his_like = happens & (rng.random(len(bands)) < 0.4)
        dropped[each, place] |= happens
        dropped |= with_his_like[:, None] & (bands == bands[each, place][:, None])
    return np.sort(np.where(dropped, legal.nobody, bands), axis=1)


def _filled(legal: Legal, bands: Bands, on_offer: Index, rng: np.random.Generator) -> Bands:
    """Spend what the warbands have left, at random. `on_offer` has the cheapest recruit first."""
    prices, places = legal.prices[on_offer], np.arange(legal.places)
    left, sizes, counts = legal.points + ROUNDING - legal.costs(bands), legal.sizes(bands), legal.counts(bands)
    for purchase in range(_PURCHASES):
        room = np.minimum(legal.places - sizes, left // prices[0])
        buying = np.flatnonzero((room > 0) & (rng.random(len(bands)) < (0.9 if purchase else 1)))

        # He means to buy so many more, and takes one who costs about his share of the points, or anybody.
        wanted = np.floor((room[buying] + 1) ** rng.random(buying.size))
        dearest = prices.searchsorted(left[buying] / wanted, side="right") - 1
        just_below = dearest - (rng.geometric(1 / (1.5 + prices.size / 25), buying.size) - 1)
        anybody = rng.integers(prices.searchsorted(left[buying], side="right").clip(1))
        recruit = on_offer[np.where(rng.random(buying.size) < 0.7, just_below.clip(0), anybody)]

        towards = legal.towards_quotas[recruit]
        allowed = np.where(towards > 0, (legal.most - counts[buying]) // towards.clip(1), legal.places)
        copies = np.where(rng.random(buying.size) < 0.5, wanted, 1).clip(0, left[buying] // legal.prices[recruit])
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


def candidates(restrictions: Restrictions, guess: Guess, parents: Bands, rng: np.random.Generator) -> Bands:
    """Return every legal warband or, if they are too many, the parents and some generations of their children."""
    legal = restrictions.legal
    if legal.every_band is not None:
        return legal.every_band
    on_offer = _worth_their_price(restrictions, guess.strengths[:-1])
    counts, found = np.full(len(restrictions), _PARENTS), [parents]
    for _ in range(_GENERATIONS):
        best = np.concatenate(best_under_each(restrictions.degrees(parents), guess.log_odds(parents), counts))
        children = _with_some_dropped(legal, parents[rng.choice(best, _CHILDREN)], rng)
        children = _filled(legal, children, on_offer, rng)
        parents = legal.distinct(np.concatenate([parents[np.unique(best)], children[legal.allows(children)]]))
        found.append(parents)
    return legal.distinct(np.concatenate(found))
