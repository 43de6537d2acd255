"""A league, in sentences and tables."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.games import GANG
from analyzer.model.columns import VERDICT
from analyzer.questions.league import League, NoGoingRate, Standing
from analyzer.questions.meetings import entrants
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared
from analyzer.wording.no_winner import nobody_wins_as
from analyzer.wording.prices import counts_no_numbers, price_notes
from analyzer.wording.verdict import Verdict

_SAME_SCORE = 1e-6
_NO_GOING_RATE = {
    NoGoingRate.TOO_FEW_PRICES: "fewer than three have a price",
    NoGoingRate.PRICES_ALIKE: "they all cost about the same, so compare their scores",
    NoGoingRate.STRENGTHS_ALIKE: "those with a price are all equally strong",
}


def _noun(league: League) -> str:
    return "gang" if league.game == GANG else "fighter"


def _names(standings: Sequence[Standing]) -> str:
    return words.listed(standing.name for standing in standings)


def _first_place(league: League) -> str:
    leaders = league.leaders
    leads = "leads" if len(leaders) == 1 else "share the lead of"
    score = words.percent(leaders[0].score)
    return f"{_names(leaders)} {leads} the league of {len(league.standings):,} with a score of {score}"


def _last_place(league: League) -> str:
    last, score = league.last, words.percent(league.standings[-1].score)
    if len(last) == 1:
        return f"{_names(last)} comes last with {score}"
    if league.simulated:
        return f"last place is too close to call between {_names(last)}, near {score}"
    return f"{_names(last)} share last place with {score}"


def verdict(league: League) -> Verdict:
    best, worst = league.standings[0], league.standings[-1]
    if len(league.standings) == 1:
        return Verdict(f"{best.name} has nobody to fight, so there is no ranking.")
    if league.nobody_wins:
        return Verdict(f"Nobody is ahead in this league: in every matchup {nobody_wins_as(league.nobody_wins)}.")
    if best.score - worst.score < _SAME_SCORE:
        return Verdict(f"All {len(league.standings):,} {_noun(league)}s have the same score, which is 50%.")
    if league.simulated and len(league.leaders) > 1:
        near = words.percent(best.score)
        return Verdict(f"The lead is too close to call between {_names(league.leaders)}, with scores near {near}.")
    return Verdict(f"{_first_place(league)}, and {_last_place(league)}.")


def gangs_verdict(league: League) -> Verdict:
    """Return the verdict on a league of gangs, for a page that has other leagues too."""
    return Verdict(f"Of the gangs: {verdict(league)}")


def _with_his_worth(standing: Standing) -> str:
    return f"{standing.name} ({standing.points:g} points, worth {standing.fair_points:.0f})"


def _no_going_rate(league: League, reason: NoGoingRate) -> str:
    return f"The {_noun(league)}s of this league have no going rate, as {_NO_GOING_RATE[reason]}."


def pricing_verdict(league: League) -> Verdict:
    """Say in one sentence how many are mispriced, and who most of all."""
    if league.no_going_rate:
        return Verdict(_no_going_rate(league, league.no_going_rate))
    priced = f"the {league.game}'s {words.count(len(league.priced), 'priced fighter')}"
    mispriced = league.mispriced
    if not mispriced:
        return Verdict(f"None of {priced} is mispriced at the going rate.")
    extremes = []
    for finding, title in (("bargain", "the best bargain"), ("overpriced", "the most overpriced")):
        if furthest := next((standing for standing in mispriced if standing.finding == finding), None):
            extremes.append(f"{title} is {_with_his_worth(furthest)}")
    verb = "is" if len(mispriced) == 1 else "are"
    return Verdict(f"{len(mispriced):,} of {priced} {verb} mispriced at the going rate: {', and '.join(extremes)}.")


def _notes_on_worth(league: League) -> Iterator[str]:
    if league.no_going_rate and league.priced:
        yield _no_going_rate(league, league.no_going_rate)
    for finding, heading in (("bargain", "Bargains"), ("overpriced", "Overpriced")):
        if found := [_with_his_worth(standing) for standing in league.mispriced if standing.finding == finding]:
            yield f"{heading} at the going rate, which compares only this league's fighters: {words.listed(found)}."
    if league.outclassed:
        yield f"Both dearer and worse than another: {_names([one.fighter for one in league.outclassed])}."


def notes_on_prices(book: Rulebook) -> list[str]:
    """Say where the prices came from, if any was worked out."""
    return price_notes(book, entrants(book))


def notes_on_fights(league: League) -> Iterator[str]:
    if league.is_made_up:
        yield f"The game has no {_noun(league)}s of its own yet, so these were made up to try its stats and kit."
    if league.cycle_count:
        yield f"{words.count(league.cycle_count, 'rock-paper-scissors cycle')}."
    elif len(league.standings) > 2:
        yield "No rock-paper-scissors cycles."
    if league.changed_sides:
        yield "Each pair met twice, changing sides."


def standings_table(standings: Sequence[Standing], *, with_intervals: bool = False) -> pd.DataFrame:
    rows = [(one.name, one.rating, one.score, one.points, one.fair_points, one.finding) for one in standings]
    table = pd.DataFrame(rows, columns=["name", "rating", "score", "points", "fair_points", "price"])
    if with_intervals:
        table["score_low"] = [float(standing.lowest_score) for standing in standings]
        table["score_high"] = [float(standing.highest_score) for standing in standings]
    return declared(table, ["score"], decimals={"rating": 0, "points": 1, "fair_points": 1})


def _matrix(league: League) -> pd.DataFrame:
    """Return every pair, both ways round, in the order of the standings."""
    names = np.array([standing.name for standing in league.standings], object)
    a, b = np.nonzero(~np.eye(names.size, dtype=bool))
    results = league.results
    table = pd.DataFrame(
        {
            "a": names[a],
            "b": names[b],
            "a_victory": results.victory[a, b],
            "b_victory": results.victory[b, a],
            "undecided": results.undecided[a, b],
        }
    )
    if league.simulated:
        table["a_victory_low"] = results.estimates.low[a, b]
        table["a_victory_high"] = results.estimates.high[a, b]
    return declared(table, VERDICT)


def _cycles(league: League) -> pd.DataFrame:
    rows = [(cycle.first, cycle.second, cycle.third, cycle.weakest_lead) for cycle in league.clearest_cycles]
    return declared(pd.DataFrame(rows, columns=["first", "second", "third", "weakest_lead"]), losses=["weakest_lead"])


def _dominated(league: League) -> pd.DataFrame:
    rows = []
    for pair in league.outclassed:
        fighter, other = pair.fighter, pair.by
        rows.append((fighter.name, fighter.points, fighter.score, other.name, other.points, other.score))
    table = pd.DataFrame(rows, columns=["name", "points", "score", "other", "other_points", "other_score"])
    return declared(table, ["score", "other_score"], decimals={"points": 1, "other_points": 1})


def answer(league: League, book: Rulebook) -> Answer:
    table = standings_table(league.standings, with_intervals=league.simulated)
    notes = [*_notes_on_worth(league), *notes_on_prices(book), *notes_on_fights(league)]
    tables = {"matrix": _matrix(league), "cycles": _cycles(league), "dominated": _dominated(league)}
    told = Verdict(f"{verdict(league)} {counts_no_numbers(book)}".rstrip())
    return Answer.of("league", table, told, notes, tables)
