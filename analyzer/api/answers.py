"""Answers about balance. They are exact, so noise never moves a verdict, wherever the solver can take the fight.

A bigger one is simulated, from `seed` to `precision` (±0.001 unless given). The answer says so and has intervals.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Unpack

from analyzer.api.fights import Count
from analyzer.api.public import public
from analyzer.api.session import ConfigSource, Options, Session, load, load_baseline, session
from analyzer.errors import InputError, at, warn
from analyzer.games import DEFAULT_GAME
from analyzer.games.brawl.model import Brawler
from analyzer.questions import choices as choices_question
from analyzer.questions import claims
from analyzer.questions import diff as diff_question
from analyzer.questions import feel as feel_question
from analyzer.questions import league as league_question
from analyzer.questions import rulings as rulings_question
from analyzer.questions import tune as tune_question
from analyzer.questions import worth as worth_question
from analyzer.questions.armoury.appraisal import appraise, fit_prices
from analyzer.questions.armoury.setup import Armoury
from analyzer.questions.brawl import tactics as tactics_question
from analyzer.questions.cost import flat_prices
from analyzer.settings.catalogue import choices_in
from analyzer.settings.config import Config
from analyzer.settings.fighters import Spec
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.sweep import Sweep
from analyzer.wording import armoury_tables
from analyzer.wording import choices as choices_wording
from analyzer.wording import claims as claims_wording
from analyzer.wording import cost as cost_wording
from analyzer.wording import diff as diff_wording
from analyzer.wording import feel as feel_wording
from analyzer.wording import league as league_wording
from analyzer.wording import rulings as rulings_wording
from analyzer.wording import tactics as tactics_wording
from analyzer.wording import tune as tune_wording
from analyzer.wording import worth as worth_wording
from analyzer.wording.answer import Answer
from analyzer.wording.armoury import loose_budgets_warning


def _is_about_the_brawl(config: Config, game: str | None, fighters: Sequence[Spec]) -> bool:
    """Return whether `tactics` is asked about the brawl. With steps of his own, a designer must have said so."""
    if game is not None:
        return config.game(game).name == "brawl"

    def is_brawler(fighter: Spec) -> bool:
        return config.named("brawl", fighter) is not None if isinstance(fighter, str) else isinstance(fighter, Brawler)

    return config.mechanic is None or all(map(is_brawler, fighters))


def _book_with_choices(work: Session, game: str | None, plans: Sequence[str]) -> Rulebook:
    """Return the book in which `tactics` is asked about a designer's steps."""
    book, the_brawl = work.book(game or DEFAULT_GAME), "add --game brawl to ask about the shipped brawl"
    if not choices_in(book):
        raise InputError(
            "this game has no choices, so it has no tactics: the dice alone decide a fight", advice=the_brawl
        )
    if book.members:
        raise InputError("tactics measures the choices of a duel", advice="name two fighters, and leave out --game")
    if plans:
        raise InputError("only the brawl has plans", advice=f"write a habit into your steps, or {the_brawl}")
    return book


@public
def tactics(
    a: Spec,
    b: Spec,
    *,
    plans: Iterable[str] | str = (),
    break_even: bool = True,
    game: str | None = None,
    **options: Unpack[Options],
) -> Answer:
    """What the players' choices are worth, and what best play does.

    In a game of steps: A's score with each option banned, and always taken. Tables: `policy`, `wounds`.
    `about["score"]` is his score under best play. To ask about the brawl instead, give `game="brawl"` or two brawlers.

    In the brawl: the stock plans, your own `plans` and `best` against each other. Tables: `losses`, `actions`,
    `best_plan`, `break_even`. The last says what would make each idle action useful, unless `break_even=False`.
    """
    extra = [plans] if isinstance(plans, str) else list(plans)
    with session(**options) as work:
        if not _is_about_the_brawl(work.config, game, (a, b)):
            sweep = Sweep.of(_book_with_choices(work, game, extra), a, b)
            return choices_wording.answer(choices_question.choices(sweep, work.runner)).signed(sweep)
        sweep = Sweep.of(work.book("brawl"), a, b)
        found = tactics_question.tactics(sweep, extra, work.runner, with_break_evens=break_even)
        return tactics_wording.answer(found).signed(sweep.book)


@public
def worth(
    a: Spec,
    b: Spec,
    field: str,
    *,
    vary: Mapping[str, object] | None = None,
    game: str = "duel",
    seed: Count = 0,
    precision: float | str | None = None,
    **options: Unpack[Options],
) -> Answer:
    """How much more of `field` makes A even with B. Where there is no answer, `worth` is NaN and `why` says why."""
    with session(**options) as work:
        sweep = Sweep.of(work.book(game), a, b, vary, worth_question.MOST_CELLS)
        fallback = Fallback.parse(seed, precision)
        found = worth_question.worth(sweep, field, work.runner, fallback)
        return worth_wording.answer(found).with_method(fallback).signed(sweep)


@public
def league(
    *, game: str | None = None, seed: Count = 0, precision: float | str | None = None, **options: Unpack[Options]
) -> Answer:
    """Everyone in the roster against everyone else. Tables: `matrix`, `cycles`, `dominated`."""
    with session(**options) as work:
        book, fallback = work.field(game), Fallback.parse(seed, precision)
        found = league_question.league(book, work.runner, fallback)
        return league_wording.answer(found, book).with_method(fallback).signed(book, also=league_question.topics(book))


@public
def cost(
    *,
    anchor: str | Mapping[str, float] | None = None,
    vary: Mapping[str, object] | None = None,
    game: str = "duel",
    **options: Unpack[Options],
) -> Answer:
    """Flat prices, scaled by an `anchor` such as "fightin=10", over the builds in `vary`.

    Tables: `worst`, `matchups`.
    """
    with session(**options) as work:
        book = work.field(game)
        book.require_all_gear()
        fallback = Fallback()
        found = flat_prices(book, vary, anchor, work.runner, fallback)
        return cost_wording.answer(found).with_method(fallback).signed(book)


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
        sweep, fallback = Sweep.of(work.book(game), a, b), Fallback.parse(seed, precision)
        found = rulings_question.rulings(sweep, work.runner, fallback)
        return rulings_wording.answer(found, work.config.games).with_method(fallback).signed(sweep)


@public
def feel(
    *configs: ConfigSource | Sequence[ConfigSource],
    fighter: Spec = "average",
    vary: Mapping[str, object] | None = None,
    game: str = "duel",
    seed: Count = 0,
    precision: float | str | None = None,
    **options: Unpack[Options],
) -> Answer:
    """How a `fighter`'s fights against his like feel, under each config and each combination of `vary`.

    With no configs, it is that of `config`. Tables: `edge`, `rounds`.
    """
    sources: list[ConfigSource | None] = []
    for given in configs:
        sources += given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    usual, roster = options.pop("config", None), options.pop("roster", None)
    if sources and usual is not None:
        raise InputError("name the configs either as arguments or with config, not both")
    several = len(sources) > 1

    with session(**options) as work:
        sweeps = []
        for number, source in enumerate(sources or [usual], start=1):
            config = load(source, roster, work.settings, options.get("encoding"))
            name = config.file or (f"config {number}" if several else "default")
            with at(name) if several else nullcontext():
                book = replace(work, config=config).book(game)
                sweeps.append((name, Sweep.of(book, fighter, fighter, vary, feel_question.MOST_ROWS)))
        fallback = Fallback.parse(seed, precision)
        found = feel_question.compare(sweeps, work.runner, fallback)
    answer = feel_wording.answer(found).with_method(fallback).signed(*(sweep for _, sweep in sweeps))
    answer.about = {**answer.about, "changed": _changed_in_all([sweep for _, sweep in sweeps])}
    return answer


def _changed_in_all(sweeps: Sequence[Sweep]) -> str:
    """Return the changed settings that these have in common, as `PATH=VALUE;...`."""
    first, *others = (sweep.changed().split(";") for sweep in sweeps)
    return ";".join(setting for setting in first if all(setting in other for other in others))


def _claimed_books(work: Session) -> list[Rulebook]:
    """Return the books of the games that have claims. Opening them refuses bad settings before the work starts."""
    if any(claim.is_on_prices for claim in work.config.claims):
        work.config.require_all_gear()
    return [book for book in work.books() if any(claim.game == book.game.name for claim in work.config.claims)]


@public
def check(*, seed: Count = 0, precision: float | str | None = None, **options: Unpack[Options]) -> Answer:
    """The claims of `config`, each with its worst case. `answer.holds.all()` is the result."""
    with session(**options) as work:
        books, fallback = _claimed_books(work), Fallback.parse(seed, precision)
        judgements = claims.check(work.config, work.settings, work.runner, fallback)
        for warning in claims_wording.warnings(judgements):
            warn(warning)
        answer = claims_wording.answer(judgements, work.config.games).with_method(fallback)
        return answer.signed(*books, also=claims.topics(work.config))


@public
def tune(
    vary: Mapping[str, object], *, seed: Count = 0, precision: float | str | None = None, **options: Unpack[Options]
) -> Answer:
    """The smallest changes under which the claims hold, or else the nearest miss. `about["lines"]` is the TOML."""
    with session(**options) as work:
        books, fallback = _claimed_books(work), Fallback.parse(seed, precision)
        found = tune_question.tune(work.config, vary, work.settings, work.runner, fallback)
        answer = tune_wording.answer(found, work.config).with_method(fallback)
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
        fallback = Fallback.parse(seed, precision)
        found = diff_question.diff(before, work.config, games, work.settings, work.runner, fallback)
        return diff_wording.answer(found).with_method(fallback).signed(*books, also=claims.topics(work.config))


@public
def armoury(*, fit: bool = False, **options: Unpack[Options]) -> Answer:
    """Every weapon and trait for sale, as fair, a trap or a must-have.

    Tables: `situations`, `stats`, `rulebook`, `budgets`, `lists`, `matchups` and `ranges`, which is slow, and is worked
    out only when it is asked for.

    With `fit`, the same at the fairest whole prices that a search finds, and `about["lines"]` is their TOML.
    """
    with session(**options) as work:
        work.config.require_all_gear()
        asked, fallback = Armoury.open(work.field(DEFAULT_GAME, situations=True)), Fallback()
        if fit:
            answer = armoury_tables.fitted_answer(fit_prices(asked, work.runner, fallback), asked)
        else:
            answer = armoury_tables.answer(appraise(asked, work.runner, fallback), asked)
    if answer.about["loose_budgets"]:
        warn(loose_budgets_warning(answer.about["loose_budgets"]))
    return answer.with_method(fallback)
