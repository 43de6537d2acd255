"""The questions, asked as the public functions ask them, but for their typed results."""

import analyzer
from analyzer.questions import claims, diff, feel, league, rulings, tune, worth
from analyzer.questions.brawl import tactics
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep


def book_of(config=None, *, game="duel", settings=None, roster=None):
    config = analyzer.load(config, roster)
    return Rulebook.open(config.game(game), config, settings)


def worth_of(a, b, stat, vary=None, **setup):
    return worth.worth(Sweep.of(book_of(**setup), a, b, vary), stat, Runner(jobs=1), Fallback())


def league_of(config=None, **setup):
    return league.league(book_of(config, **setup), Runner(jobs=1), Fallback())


def rulings_of(a, b, **setup):
    return rulings.rulings(Sweep.of(book_of(**setup), a, b), Runner(jobs=1), Fallback())


def feel_of(config=None, *, fighter="average", precision=0.001, **setup):
    book = book_of(config, **setup)
    return feel.feel_of(book.game, book.matchup(fighter, fighter), Fallback(precision=precision))


def comparison_of(*configs):
    sweeps = [(str(config), Sweep.of(book_of(config), "average", "average")) for config in configs]
    return feel.compare(sweeps, Runner(jobs=1), Fallback())


def judgements_of(config, settings=None, precision=0.001):
    return claims.check(analyzer.load(config), settings, Runner(jobs=1), Fallback(precision=precision))


def tuning_of(vary, config):
    return tune.tune(analyzer.load(config), vary, None, Runner(jobs=1), Fallback())


def diff_of(old, new, settings=None):
    old, new = analyzer.load(old), analyzer.load(new)
    return diff.diff(old, new, list(new.games.values()), settings, Runner(jobs=1), Fallback())


def tactics_of(a, b, *, with_break_evens=True, **setup):
    sweep = Sweep.of(book_of(game="brawl", **setup), a, b)
    return tactics.tactics(sweep, (), Runner(jobs=1), with_break_evens=with_break_evens)
