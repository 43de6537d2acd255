"""Which house rulings change a favourite."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from analyzer import words
from analyzer.balance import claims
from analyzer.balance.rulings import rulings
from analyzer.errors import InputError
from analyzer.present.answer import Answer
from analyzer.reporting import conditions, people
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.study.finding import Fallback
from analyzer.study.sweep import Sweep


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
_WHAT_RULINGS_ARE = (
    "Where the games' own rules are silent, the odds rest on a house ruling. Each ruling was changed in turn, in a few "
    "matchups, to see whether another fighter becomes the favourite. One that does so deserves a decision."
)
_FLIPS = {"rule": "If instead", "matchup": "A against B", "move": "A's victory", "typed": "Setting"}


class _Tried(NamedTuple):
    number: int
    sweep: Sweep
    answer: Answer

    @property
    def matchup(self) -> str:
        return f"{self.sweep.a.name} against {self.sweep.b.name}"


def _stock_sweep(request: Request, stock: _Stock) -> Sweep:
    """These matchups are close only between equals, and only as their text describes them."""
    book = request.books[stock.game].without_names()
    a, b = replace(book.character(stock.a), name=stock.a_name), replace(book.character(stock.b), name=stock.b_name)
    return Sweep.of(conditions.level(book, [*a.fields, *b.fields]), a, b)


def _claimed_sweeps(request: Request) -> Iterator[Sweep]:
    on_one_fight = [claim for claim in request.config.claims if not claim.for_all and not claim.armoury]
    for claim in on_one_fight[:_MOST_CLAIM_MATCHUPS]:
        sweep = claims.stage(claim, request.config, request.settings)
        if isinstance(sweep, Sweep):
            a, b = (replace(one, name=people.called(sweep.book, one)) for one in (sweep.a, sweep.b))
            yield replace(sweep, a=a, b=b)


def _flips(tried: Sequence[_Tried]) -> pd.DataFrame:
    """Every ruling that changes a favourite, the largest change first."""
    lines = []
    for one in tried:
        holding = conditions.in_force(one.sweep.book)
        matchup = f"{one.matchup}, where {conditions.told(holding)}" if holding else one.matchup
        for row in one.answer[one.answer["flips"]].to_dict("records"):
            before = one.answer.about["a_victory"]
            lines.append((matchup, row["setting"], row["value"], before, row["a_victory"], row["change"]))
    table = pd.DataFrame(lines, columns=["matchup", "setting", "value", "before", "a_victory", "change"])
    return table.sort_values("change", key=abs, ascending=False, kind="stable", ignore_index=True)


def _in_words(flips: pd.DataFrame) -> pd.DataFrame:
    return flips.assign(
        rule=list(map(sentence_case, map(clause, flips["setting"], flips["value"]))),
        move=flips["before"].map(words.percent) + " to " + flips["a_victory"].map(words.percent),
        typed=flips["setting"] + "=" + flips["value"],
    )


def _verdict(flips: pd.DataFrame, matchups: int) -> str:
    tried = f"in the {words.count(matchups, 'matchup')} tried"
    if flips.empty:
        return f"No house ruling changes a favourite {tried}."
    count, top = len(flips.drop_duplicates(["setting", "value"])), flips.iloc[0]
    return (
        f"{words.count(count, 'change')} of a house ruling would change a favourite {tried}. The largest is for "
        f"{top['matchup']}: if {clause(top['setting'], top['value'])}, the first wins "
        f"{words.percent(top['a_victory'])} of the fights instead of {words.percent(top['before'])}."
    )


def _summary(answer: Answer) -> str:
    top, now = answer.iloc[0], words.percent(answer.about["a_victory"])
    if not top["change"]:
        return f"A wins {now} of the fights, and no house ruling moves that."
    change = f"if {clause(top['setting'], top['value'])}, which makes it {words.percent(top['a_victory'])}"
    return f"A wins {now} of the fights. That moves most {change}."


def write(section: Section, request: Request) -> None:
    sweeps = [*(_stock_sweep(request, stock) for stock in _STOCK_MATCHUPS), *_claimed_sweeps(request)]
    tried, left_out = [], []
    for number, sweep in enumerate(sweeps, start=1):
        try:
            tried.append(
                _Tried(number, sweep, rulings(sweep, request.runner, Fallback(request.effort.seed)).signed(sweep))
            )
        except InputError as error:
            left_out.append(f"Left out: {sweep.a.name} against {sweep.b.name}, as {error}.")
    flips = _flips(tried)
    section.conclude(_verdict(flips, len(tried)))
    section.say(_WHAT_RULINGS_ARE, *left_out)
    if len(flips):
        section.table("flips", "Every ruling that changes a favourite", flips, len(flips), _in_words(flips), _FLIPS)
    for one in tried:
        summary, book = _summary(one.answer), one.sweep.book
        section.heading(sentence_case(one.matchup))
        section.say(qualified(summary, book), one.answer.about.get("simulated", ""))
        if one.number <= len(_STOCK_MATCHUPS) or one.answer["flips"].any():
            section.chart(f"rulings-{one.number}", one.answer, book, summary)
        section.data(f"rulings-{one.number}", one.answer, "Every ruling that was tried")
