"""Which house rulings, or which of a designer's own rules, change a favourite."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from analyzer import words
from analyzer.balance import claims
from analyzer.balance.rulings import rulings
from analyzer.errors import InputError
from analyzer.questions.meetings import entrants
from analyzer.reporting import conditions, people
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.study.sweep import Sweep
from analyzer.wording.answer import Answer


class _Stock(NamedTuple):
    game: str
    a: str
    b: str
    a_name: str
    b_name: str


_STOCK_MATCHUPS = (
    _Stock("duel", "F8 knife", "F3 sword", "a knife with Fightin' 8", "a sword with Fightin' 3"),
    _Stock("duel", "F4 knife+knife", "F4 axe", "two knives with Fightin' 4", "an axe with Fightin' 4"),
    _Stock("brawl", "plan=clincher", "plan=kicker", "a clincher", "a kicker"),
)
_MOST_CLAIM_MATCHUPS = 5
_WHAT_WAS_TRIED = {
    "house ruling": (
        "Where the games' own rules are silent, the odds rest on a house ruling. Each ruling was changed in turn, in a "
        "few matchups, to see whether another fighter becomes the favourite. One that does so deserves a decision."
    ),
    "rule": (
        "Each of your rules, and any house ruling of ours that the fight rests on, was moved by one step each way, to "
        "see whether another fighter becomes the favourite."
    ),
}
_FLIPS = {"rule": "If instead", "matchup": "A against B", "move": "A's victory", "typed": "Setting"}


class _Tried(NamedTuple):
    sweep: Sweep
    answer: Answer

    @property
    def matchup(self) -> str:
        return f"{self.sweep.a.name} against {self.sweep.b.name}"


def _stock_sweeps(request: Request) -> Iterator[Sweep]:
    """These matchups are close only between equals, and only as their text describes them."""
    for stock in _STOCK_MATCHUPS:
        if stock.game in request.books and not (request.config.mechanic and stock.game == "duel"):
            book = request.books[stock.game].without_names()
            a = replace(book.character(stock.a), name=stock.a_name)
            b = replace(book.character(stock.b), name=stock.b_name)
            yield Sweep.of(conditions.level(book, [*a.fields, *b.fields]), a, b)


def _sweeps(request: Request) -> list[Sweep]:
    """Under a designer's steps, the first two of his league stand in for a claim on a duel."""
    sweeps = [*_stock_sweeps(request), *_claimed_sweeps(request)]
    if request.config.mechanic and all(sweep.book.game.name != "duel" for sweep in sweeps):
        league = entrants(book := request.books["duel"])
        sweeps.insert(0, Sweep.of(book, league[0], league[:2][-1]))
    return sweeps


def _claimed_sweeps(request: Request) -> Iterator[Sweep]:
    on_one_fight = [claim for claim in request.config.claims if not claim.for_all and not claim.armoury]
    for claim in on_one_fight[:_MOST_CLAIM_MATCHUPS]:
        if claim.game == "gang" and "gang" not in request.books:  # The section on claims says why.
            continue
        sweep = claims.stage(claim, request.config, request.settings)
        if isinstance(sweep, Sweep):
            a, b = (replace(one, name=people.called(sweep.book, one)) for one in (sweep.a, sweep.b))
            yield replace(sweep, a=a, b=b)


def _flips(tried: Sequence[_Tried]) -> pd.DataFrame:
    """Every ruling that changes a favourite, the largest change first."""
    lines = []
    for one in tried:
        book, before = one.sweep.book, one.answer.about["a_victory"]
        holding = conditions.in_force(book)
        matchup = f"{one.matchup}, where {conditions.told(holding, book.config)}" if holding else one.matchup
        for row in one.answer[one.answer["flips"]].to_dict("records"):
            rule = clause(row["setting"], row["value"], book.config.games)
            lines.append((matchup, rule, row["setting"], row["value"], before, row["a_victory"], row["change"]))
    table = pd.DataFrame(lines, columns=["matchup", "rule", "setting", "value", "before", "a_victory", "change"])
    return table.sort_values("change", key=abs, ascending=False, kind="stable", ignore_index=True)


def _in_words(flips: pd.DataFrame) -> pd.DataFrame:
    return flips.assign(
        rule=flips["rule"].map(sentence_case),
        move=flips["before"].map(words.percent) + " to " + flips["a_victory"].map(words.percent),
        typed=flips["setting"] + "=" + flips["value"],
    )


def _verdict(flips: pd.DataFrame, matchups: int, noun: str) -> str:
    tried = f"in the {matchups} matchups tried" if matchups > 1 else "in the matchup tried"
    if flips.empty:
        return f"No small change of a {noun} changes a favourite {tried}."
    count, top = len(flips.drop_duplicates(["setting", "value"])), flips.iloc[0]
    which = "The largest" if len(flips) > 1 else "That"
    return (
        f"{words.count(count, 'change')} of a {noun} would change a favourite {tried}. {which} is for "
        f"{top['matchup']}: if {top['rule']}, the first wins "
        f"{words.percent(top['a_victory'])} of the fights instead of {words.percent(top['before'])}."
    )


def _summary(one: _Tried, noun: str) -> str:
    top, now = one.answer.iloc[0], words.percent(one.answer.about["a_victory"])
    if not top["change"]:
        return f"A wins {now} of the fights, and no {noun} moves that."
    rule = clause(top["setting"], top["value"], one.sweep.book.config.games)
    return f"A wins {now} of the fights. That moves most if {rule}, which makes it {words.percent(top['a_victory'])}."


def write(section: Section, request: Request) -> None:
    tried, left_out = [], []
    for sweep in _sweeps(request):
        try:
            tried.append(_Tried(sweep, rulings(sweep, request.runner, request.fallback()).signed(sweep)))
        except InputError as error:
            left_out.append(f"Left out: {sweep.a.name} against {sweep.b.name}, as {error}.")
    if not tried:
        return
    noun = "rule" if any(one.answer.about["noun"] == "rule" for one in tried) else "house ruling"
    flips, section.title = _flips(tried), f"Which {noun}s matter"
    section.conclude(_verdict(flips, len(tried), noun))
    section.say(_WHAT_WAS_TRIED[noun], *left_out)
    section.table("flips", "Every change that makes another the favourite", flips, len(flips), _in_words(flips), _FLIPS)
    for number, one in enumerate(tried, start=1):
        summary, book = _summary(one, noun), one.sweep.book
        section.heading(sentence_case(one.matchup))
        section.say(qualified(summary, book), one.answer.about.get("simulated", ""))
        if number == 1 or one.answer["flips"].any():
            section.chart(f"rulings-{number}", one.answer, book, summary)
        section.data(f"rulings-{number}", one.answer, "Every change that was tried")
