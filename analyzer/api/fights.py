"""The odds of fights: one matchup, or a grid of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

from analyzer.api.public import public
from analyzer.api.session import Options, Setup, session, shorthand
from analyzer.errors import InputError
from analyzer.questions.odds import matchup_odds
from analyzer.settings.fighters import Spec
from analyzer.study import grids
from analyzer.study.effort import Effort
from analyzer.study.sweep import Sweep
from analyzer.wording.odds import Odds, as_odds, grid_table

if TYPE_CHECKING:
    import pandas as pd

    from analyzer.wording.answer import Answer

Count = int | float | str


@public
def duel(
    a: Spec,
    b: Spec,
    *,
    start: str | None = None,
    exact: bool = False,
    trials: Count | None = None,
    precision: float | str | None = None,
    seed: Count = 0,
    show: str = "a_victory",
    explain: bool = False,
    beside_exact: bool = False,
    **options: Unpack[Options],
) -> Odds:
    """Return the odds of one duel: a million simulated fights, unless `exact`, `trials` or `precision` says otherwise.

    `precision` is the 95% half-width wanted for the column `show`; `trials` then caps the work. `explain` puts one
    fight in `.story`, and `beside_exact` puts the exact figures beside the estimates.
    """
    with session(**options) as work:
        book = work.book("duel").amended(shorthand(start))
        effort = Effort.parse(book.game, exact, trials, precision, seed, show)
        sweep = Sweep.of(book, a, b)
        return as_odds(matchup_odds(sweep, effort, work.runner, explain=explain, beside_exact=beside_exact), sweep)


@public
def brawl(
    a: Spec,
    b: Spec,
    *,
    plan_a: str | None = None,
    plan_b: str | None = None,
    exact: bool = False,
    trials: Count | None = None,
    precision: float | str | None = None,
    seed: Count = 0,
    show: str = "a_victory",
    explain: bool = False,
    beside_exact: bool = False,
    **options: Unpack[Options],
) -> Odds:
    """Return the odds of one brawl.

    A plan is a priority list, a stock plan's name or `best`. The rest is as for `duel`.
    """
    with session(**options) as work:
        book = work.book("brawl").amended(shorthand(plan_a=plan_a, plan_b=plan_b))
        effort = Effort.parse(book.game, exact, trials, precision, seed, show)
        sweep = Sweep.of(book, a, b)
        return as_odds(matchup_odds(sweep, effort, work.runner, explain=explain, beside_exact=beside_exact), sweep)


@public
def gang(
    a: Spec,
    b: Spec,
    *,
    start: str | None = None,
    exact: bool = False,
    trials: Count | None = None,
    precision: float | str | None = None,
    seed: Count = 0,
    show: str = "a_victory",
    explain: bool = False,
    beside_exact: bool = False,
    **options: Unpack[Options],
) -> Odds:
    """Return the odds of one gang fight. A gang is text such as "F5 sword, 3x Juve", its name, a Gang or a list.

    `.tables["fighters"]` says who falls and who does the work. The rest is as for `duel`.
    """
    with session(**options) as work:
        book = work.book("gang").amended(shorthand(start))
        effort = Effort.parse(book.game, exact, trials, precision, seed, show)
        sweep = Sweep.of(book, a, b)
        return as_odds(matchup_odds(sweep, effort, work.runner, explain=explain, beside_exact=beside_exact), sweep)


@public
def grid(
    a: Spec,
    b: Spec,
    vary: Mapping[str, object],
    *,
    game: str = "duel",
    start: str | None = None,
    plan_a: str | None = None,
    plan_b: str | None = None,
    exact: bool = False,
    trials: Count | None = None,
    precision: float | str | None = None,
    seed: Count = 0,
    show: str = "a_victory",
    **options: Unpack[Options],
) -> "pd.DataFrame":
    """Return a row for each combination of the varied paths, the first changing slowest. The rest is as for `duel`."""
    if not vary:
        raise InputError("a grid needs a path to vary, as in a.fightin=1..8")
    with session(**options) as work:
        book = work.book(game).amended(shorthand(start, plan_a, plan_b))
        effort = Effort.parse(book.game, exact, trials, precision, seed, show)
        sweep = Sweep.of(book, a, b, vary)
        return grid_table(grids.measure(sweep, effort, work.runner), sweep)


@public
def hits(dice: Count, *, two_weapons: bool = False, **options: Unpack[Setup]) -> "Answer":
    """Return a roll's exact distribution: `hits`, `chance` and `at_least`, until that falls below 1e-12.

    `dice` is a number of the shipped duel's attack dice, or an expression such as `'count(roll(2, heavy), "hit")'`.
    """
    from analyzer.questions import hits as question
    from analyzer.wording import hits as wording

    with session(**options) as work:
        book = work.field("duel")
        topics = {"pool", "two", "reroll"} if two_weapons else {"pool"}
        found = question.hits(book, dice, two_weapons=bool(two_weapons))
        return wording.answer(found).signed(book, topics=set() if found.expression else topics)


@public
def sequences(a: Spec, b: Spec, **options: Unpack[Setup]) -> "Answer":
    """Return every sequence of attacks that fits A's turn while B only parries, the most damaging first."""
    from analyzer.questions.brawl import turns
    from analyzer.wording import turns as wording

    with session(**options) as work:
        sweep = Sweep.of(work.book("brawl"), a, b)
        return wording.sequences(turns.sequences(sweep)).signed(sweep.book)


@public
def choke(b: Spec, **options: Unpack[Setup]) -> "Answer":
    """Return the course of an unbroken choke on B, cumulative by his `turn`: `unconscious`, `dead` and `awake`."""
    from analyzer.questions.brawl import turns
    from analyzer.wording import turns as wording

    with session(**options) as work:
        sweep = Sweep.of(work.book("brawl"), "average", b)
        return wording.choke(turns.choke(sweep)).signed(sweep, topics={"choke", ""})
