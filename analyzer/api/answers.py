"""Answers about balance. They are exact, so noise never moves a verdict, wherever the solver can take the fight.

A bigger one is simulated, from `seed` to `precision` (±0.001 unless given). The answer says so and has intervals.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Unpack

from analyzer.api.fights import Count
from analyzer.api.public import public
from analyzer.api.session import ConfigSource, Options, Session, load, load_baseline, session
from analyzer.balance import claims
from analyzer.balance import cost as pricing
from analyzer.balance import diff as comparing
from analyzer.balance import feel as feeling
from analyzer.balance import league as ranking
from analyzer.balance import rulings as weighing
from analyzer.balance import tactics as planning
from analyzer.balance import tune as tuning
from analyzer.balance import worth as trading
from analyzer.balance.armoury import answer as measuring
from analyzer.balance.armoury.market import Market
from analyzer.errors import InputError, at, warn
from analyzer.games import DEFAULT_GAME
from analyzer.settings.fighters import Spec
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.sweep import Sweep
from analyzer.wording.answer import Answer


@public
def tactics(
    a: Spec, b: Spec, *, plans: Iterable[str] | str = (), break_even: bool = True, **options: Unpack[Options]
) -> Answer:
    """The stock plans, your own and `best` against each other. Tables: `losses`, `actions`, `best_plan`, `break_even`.

    The last says what would make each idle action useful. `break_even=False` leaves it out, and saves its time.
    """
    with session(**options) as work:
        sweep = Sweep.of(work.book("brawl"), a, b)
        extra = [plans] if isinstance(plans, str) else plans
        return planning.tactics(sweep, extra, work.runner, break_even=break_even).signed(sweep.book)


@public
def worth(
    a: Spec,
    b: Spec,
    field: str,
    *,
    vary: Mapping[str, Any] | None = None,
    game: str = "duel",
    seed: Count = 0,
    precision: float | str | None = None,
    **options: Unpack[Options],
) -> Answer:
    """How much more of `field` makes A even with B. Where there is no answer, `worth` is NaN and `why` says why."""
    with session(**options) as work:
        sweep = Sweep.of(work.book(game), a, b, vary, trading.MOST_CELLS)
        return trading.worth(sweep, field, work.runner, Fallback.parse(seed, precision)).signed(sweep)


@public
def league(
    *, game: str | None = None, seed: Count = 0, precision: float | str | None = None, **options: Unpack[Options]
) -> Answer:
    """Everyone in the roster against everyone else. Tables: `matrix`, `cycles`, `dominated`."""
    with session(**options) as work:
        book = work.field(game)
        return ranking.league(book, work.runner, Fallback.parse(seed, precision)).signed(
            book, also=ranking.topics(book)
        )


@public
def cost(
    *,
    anchor: str | Mapping[str, float] | None = None,
    vary: Mapping[str, Any] | None = None,
    game: str = "duel",
    **options: Unpack[Options],
) -> Answer:
    """Flat prices, scaled by an `anchor` such as "fightin=10", over the builds in `vary`.

    Tables: `worst`, `matchups`.
    """
    with session(**options) as work:
        book = work.field(game)
        book.require_all_gear()
        return pricing.cost(book, vary, anchor, work.runner).signed(book)


@public
def rulings(
    a: Spec,
    b: Spec,
    *,
    game: str = "duel",
    seed: Count = 0,
    precision: float | str | None = None,
    **options: Unpack[Options],
) -> Answer:
    """Every alternative to every house ruling, by how far it moves A's victory. Table: `not_varied`."""
    with session(**options) as work:
        sweep = Sweep.of(work.book(game), a, b)
        return weighing.rulings(sweep, work.runner, Fallback.parse(seed, precision)).signed(sweep)


@public
def feel(
    *configs: ConfigSource | Sequence[ConfigSource],
    fighter: Spec = "average",
    vary: Mapping[str, Any] | None = None,
    game: str = "duel",
    seed: Count = 0,
    precision: float | str | None = None,
    **options: Unpack[Options],
) -> Answer:
    """How a `fighter`'s fights against his like feel, under each config and each combination of `vary`.

    With no configs, it is that of `config`. Tables: `edge`, `rounds`.
    """
    given: list[Any] = [one for some in configs for one in (some if isinstance(some, list | tuple) else [some])]
    usual, roster, sweeps = options.pop("config", None), options.pop("roster", None), []
    if given and usual is not None:
        raise InputError("name the configs either as arguments or with config, not both")
    with session(**options) as work:
        for number, source in enumerate(given or [usual], start=1):
            config = load(source, roster, work.settings, options.get("encoding"))
            name = config.file or ("default" if len(given) < 2 else f"config {number}")
            with at(name) if given[1:] else nullcontext():
                book = replace(work, config=config).book(game)
                sweeps.append((name, Sweep.of(book, fighter, fighter, vary, feeling.MOST_ROWS)))
        answer = feeling.feel(sweeps, work.runner, Fallback.parse(seed, precision))
        answer.signed(*(sweep for _, sweep in sweeps))
        in_all = set.intersection(*(set(sweep.changed().split(";")) for _, sweep in sweeps))
        shared = ";".join(pair for pair in answer.about["changed"].split(";") if pair in in_all)
        answer.about = {**answer.about, "changed": shared}
        return answer


def _claimed_books(work: Session) -> list[Rulebook]:
    """The books of the games that have claims. Opening them also refuses bad settings before the work starts."""
    if any(claim.armoury for claim in work.config.claims):
        work.config.require_all_gear()
    return [book for book in work.books() if any(claim.game == book.game.name for claim in work.config.claims)]


@public
def check(*, seed: Count = 0, precision: float | str | None = None, **options: Unpack[Options]) -> Answer:
    """The claims of `config`, each with its worst case. `answer.holds.all()` is the result."""
    with session(**options) as work:
        books = _claimed_books(work)
        answer = claims.check(work.config, work.settings, work.runner, Fallback.parse(seed, precision))
        return answer.signed(*books, also=claims.topics(work.config))


@public
def tune(
    vary: Mapping[str, Any], *, seed: Count = 0, precision: float | str | None = None, **options: Unpack[Options]
) -> Answer:
    """The smallest changes under which the claims hold, or else the nearest miss. `about["lines"]` is the TOML."""
    with session(**options) as work:
        books = _claimed_books(work)
        answer = tuning.tune(work.config, vary, work.settings, work.runner, Fallback.parse(seed, precision))
        return answer.signed(*books, also=claims.topics(work.config))


@public
def diff(
    old: ConfigSource,
    new: ConfigSource,
    *,
    game: str | None = None,
    seed: Count = 0,
    precision: float | str | None = None,
    **options: Unpack[Options],
) -> Answer:
    """The league's matchups that differ between two configs, most moved first.

    Tables: `claims`, `fighters`, `edits`, `uncarried`.
    """
    if options.pop("config", None) is not None:
        raise InputError("diff takes its two configs as old and new, and no other")
    options["config"] = new
    with session(**options) as work:
        books, before = work.books(game), load_baseline(old, work.config, options)
        for config in (before, work.config):
            config.require_all_gear()
        games = [book.game for book in work.books(game, unused_too=True)]  # The old config may have used more.
        answer = comparing.diff(before, work.config, games, work.settings, work.runner, Fallback.parse(seed, precision))
        return answer.signed(*books, also=claims.topics(work.config))


@public
def armoury(*, fit: bool = False, **options: Unpack[Options]) -> Answer:
    """Every weapon and trait for sale, as fair, a trap or a must-have.

    Tables: `situations`, `stats`, `rulebook`, `budgets`, `lists`, `matchups` and `ranges`, which is slow, and is worked
    out only when it is asked for.

    With `fit`, the same at the fairest whole prices that a search finds, and `about["lines"]` is their TOML.
    """
    with session(**options) as work:
        work.config.require_all_gear()
        market = Market.open(work.field(DEFAULT_GAME, situations=True))
        found = measuring.fitted(market, work.runner) if fit else measuring.armoury(market, work.runner)
    if found.about["warning"]:
        warn(found.about["warning"])
    return found
