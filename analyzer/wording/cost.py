"""Flat prices, in words and as tables."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from analyzer import words
from analyzer.markov.graph import Index
from analyzer.questions.cost import FlatPrice, FlatPrices, Predictions
from analyzer.settings import paths
from analyzer.wording.formats import declared
from analyzer.wording.no_winner import nobody_wins_as
from analyzer.wording.verdict import Verdict

if TYPE_CHECKING:
    import pandas as pd

    from analyzer.wording.answer import Answer

WHAT_THEY_ARE = (
    "Flat prices are those under which the difference between two fighters' points best predicts who wins. They "
    "come from the odds alone, whatever the game now charges."
)
UNLIKE_WORTH = (
    "Reach may come to another number of dice here than for an average fighter, as flat prices also cover fighters "
    "with two weapons, whose dice count for more."
)
_UNLIKE_THE_ARMOURY = (
    "A flat price is what a thing adds on average, whereas the armoury asks what players who shop well would take."
)
_MOST_PRICES_TOLD = 5
_WORST_MISSES = 10


def _labels(found: FlatPrices) -> dict[str, str]:
    """Return players' words for the items that are fields of a fighter. Kit goes by its own name."""
    places = paths.stock_places(found.over.book.game)
    return {item: places[item].label for item in found.over.items if item in places}


def _build(found: FlatPrices, build: int) -> str:
    """Return what sets a build apart from the average, such as "Fightin' 2 sword"."""
    book, parts = found.over.book, []
    for option in found.over.builds.options(build):
        if option.text:
            ((field, value),) = option.fields.items()
            place = paths.locate(book.game, field)
            is_kit = field in ("weapons", "traits")
            parts.append(str(place.shown(value)) if is_kit else f"{place.label} {place.shown(value)}")
    return " ".join(parts) or "average"


def _if_the_anchor_costs(found: FlatPrices) -> str:
    item, points = found.anchor
    label = _labels(found).get(item)
    if found.price_of(item).lower_is_better:
        return f"If a step down in {label} costs {-points:g} points"
    return f"If a step of {label} costs {points:g} points" if label else f"If {item} costs {points:g} points"


def _price(found: FlatPrices, price: FlatPrice) -> str:
    label = _labels(found).get(price.item, price.item)
    if price.lower_is_better:
        return f"a step down in {label} {words.number(-price.points, 1)}"
    return f"{label} {words.number(price.points, 1)}"


def _no_prices_fit(found: FlatPrices) -> str:
    if not found.pairs_without_a_winner:
        return "No prices fit: too many of these fights are foregone."
    pairs = math.comb(len(found.over.fighters), 2)
    which = "any" if found.pairs_without_a_winner == pairs else f"{found.pairs_without_a_winner:,}"
    why = nobody_wins_as(found.why_no_winner)
    return f"No prices fit: nobody wins {which} of the {words.count(pairs, 'matchup')}, as {why}."


def verdict(found: FlatPrices, game: str = "") -> Verdict:
    """Return the largest prices, and how well they predict. The `game` is named if it is given."""
    if not found.fits:
        return Verdict(_no_prices_fit(found))
    opening = _if_the_anchor_costs(found) + (f" in the {game}" if game else "")
    others = [price for price in found.prices if price.item != found.anchor.item and abs(price.points) > 0]
    largest = sorted(others, key=lambda price: -abs(price.points))[:_MOST_PRICES_TOLD]
    told = words.listed(_price(found, price) for price in largest)
    if len(largest) < len(others):
        prices = f"the largest {len(largest)} of {len(others)} flat prices are {told}"
    elif others:
        prices = f"the flat prices are {told}"
    else:
        prices = "nothing else has a flat price"
    worst = np.abs(found.predictions.errors).max()
    misses = f"{words.in_100(found.mean_error, of='fights')} on average, and {words.in_100(worst)} at worst"
    return Verdict(f"{opening}, {prices}. They misjudge a matchup by {misses}.")


def _notes_on_the_fit(found: FlatPrices) -> Iterator[str]:
    over, predictions = found.over, found.predictions
    (worst,) = predictions.worst(1)
    a, b, predicted, actual = (column[worst] for column in predictions)
    yield (
        f"The worst miss: {_build(found, a)} against {_build(found, b)} is priced at {words.percent(predicted)}, "
        f"but wins {words.percent(actual)} of the fights that have a winner."
    )
    how = "every combination" if over.is_every_combination else "each field changed alone from the middle"
    yield f"Fitted over {len(over.fighters):,} builds ({how}). In the table, a stat's price is for one step up of 1."
    better_low = [_labels(found)[price.item] for price in found.prices if price.lower_is_better]
    if better_low:
        yield f"Lower is better for {words.listed(better_low)}, so a step up has a price below 0."
    yield _UNLIKE_THE_ARMOURY
    if over.free:
        yield f"{words.listed(over.free)}: 0 by definition."
    if over.refused:
        yield f"Left out: {words.count(len(over.refused), 'build')} that the game refuses, as for {over.refused[0]}."
    if len(found.situations) > 1:
        yield f"Each pair met in each of these situations: {words.listed(found.situations)}."


def notes(found: FlatPrices) -> list[str]:
    told = list(_notes_on_the_fit(found)) if found.fits else []
    told += [f"No price is high enough for {item}: it settles fights by itself." for item in found.always_win]
    told += [f"No price is low enough for {item}: it settles fights by itself." for item in found.always_lose]
    if found.never_winning:
        builds = [_build(found, build) for build in found.never_winning]
        told.append(f"{words.count(len(builds), 'build')} can never win: {words.listed(builds, 3)}.")
    if found.fits and found.pairs_without_a_winner:
        matchups = words.count(found.pairs_without_a_winner, "matchup")
        told.append(f"Left out: {matchups} that nobody wins, as {nobody_wins_as(found.why_no_winner)}.")
    return told


def _matchups(found: FlatPrices, pairs: Index | slice) -> "pd.DataFrame":
    import pandas as pd

    names = np.array([fighter.name for fighter in found.over.fighters], object)
    a, b, predicted, actual = found.predictions
    predictions = Predictions(a[pairs], b[pairs], predicted[pairs], actual[pairs])
    columns = {
        "a": names[predictions.a],
        "b": names[predictions.b],
        "predicted": predictions.predicted,
        "actual": predictions.actual,
        "error": predictions.errors,
    }
    return declared(pd.DataFrame(columns), ["predicted", "actual"], changes=["error"])


def answer(found: FlatPrices, most_matchups: int | None = None) -> "Answer":
    """Return the prices. Their table `matchups` has every pair, or an even spread of at most so many."""
    import pandas as pd

    from analyzer.wording.answer import Answer

    rows = [(price.item, price.points, price.log_odds) for price in found.prices]
    table = pd.DataFrame(rows, columns=["item", "points", "log_odds"])
    declared(table, decimals={"points": 1}, labels=_labels(found))
    stride = 1 + found.predictions.a.size // most_matchups if most_matchups else 1
    matchups = _matchups(found, slice(None, None, stride))
    worst = _matchups(found, found.predictions.worst(_WORST_MISSES))
    about = {"mean_error": found.mean_error, "anchor": tuple(found.anchor)} if found.fits else {}
    return Answer.of("cost", table, verdict(found), notes(found), {"worst": worst, "matchups": matchups}, **about)
