"""What the duels between a market's builds show. None of it depends on prices, so it is kept while prices change."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from analyzer.errors import InputError, TooBig
from analyzer.markov.graph import Index, Mask, Numbering
from analyzer.model.fields import with_fields
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import ARMOURY, POINTS
from analyzer.model.shopping import SHOPPING
from analyzer.questions.market.market import Market
from analyzer.questions.market.scores import Scores
from analyzer.questions.market.situations import Situations, idle_kit
from analyzer.questions.meetings import Contest, Tally, play
from analyzer.study import finding
from analyzer.study.finding import Values
from analyzer.study.runner import Runner

_NEVER = 1e-12
_MOST_FOR_ALL_PAIRS = 300
"""To show that one side never wins, each of up to this many kinds meets every other. More meet only the samples."""


def _without_prices(terms: AnyTerms) -> AnyTerms:
    """Return the terms with every price and budget at a fixed value, so that a change of prices changes no key."""
    rule_sets = tuple((section, type(rules)() if section in SHOPPING else rules) for section, rules in terms.rule_sets)
    gear_sets = []
    for section, items in terms.gear_sets:
        free = ((name, with_fields(item, points=0) if getattr(item, POINTS, None) else item) for name, item in items)
        gear_sets.append((section, tuple(free)))
    return replace(terms, rule_sets=rule_sets, gear_sets=tuple(gear_sets))


def _terms_by_situation(market: Market, situations: Situations) -> dict[str, AnyTerms]:
    terms = _without_prices(market.book.terms)
    return {name: market.book.terms_in(name, terms) for name in situations.chances}


def duels_key(market: Market, situations: Situations) -> Hashable:
    """Return a key that is the same for two markets if their builds, and the odds between them, are the same."""
    book = market.book
    settings = {**book.filed, **book.given}
    set_for_every_build = frozenset(
        (path, value) for path, (place, value) in settings.items() if place.part == "fighter"
    )
    return (
        book.game,
        tuple(_terms_by_situation(market, situations).values()),
        tuple(situations.chances.values()),
        situations.chosen,
        tuple(market.kits),
        tuple((stat, *values) for stat, values in market.stats.items()),
        set_for_every_build,
    )


def _too_big(market: Market, error: TooBig) -> InputError:
    advice = f"set max_rounds, or lower {ARMOURY}.wounds"
    if market.book.config.mechanic:
        advice = "cap any counter with min, as in me.turn = min(me.turn + 1, 3), or set max_rounds"
    return InputError(f"the armoury solves every duel exactly, and one is too big, as {error.why}", advice=advice)


def _each_against_each(kinds: Index, foes: Index) -> tuple[Index, Index]:
    return kinds.repeat(foes.size), np.tile(foes, kinds.size)


class Duels:
    def __init__(self, market: Market, situations: Situations, runner: Runner) -> None:
        self._market, self._runner = market, runner
        self._terms = _terms_by_situation(market, situations)
        kinds = Numbering[Hashable]()
        kind_of_build = kinds.of(market.book.side(fighter) for fighter in market.builds.fighters())
        self._sides = kinds.states

        self.left_out = self._one_sided(np.unique(kind_of_build[market.samples()]))
        """The situations that were asked for, but in which A can never win, or B never."""
        self.situations = situations.without(self.left_out)
        self.idle = idle_kit(market, self.situations)
        self.scores = Scores(kind_of_build, self._mean_scores)
        self.used = self._in_use()
        """By (build, item), whether he has it for more than to fill a hand."""

    @classmethod
    def of(cls, market: Market, situations: Situations, runner: Runner) -> "Duels":
        """Return the duels, which are those of this runner's last market if the two differ only in prices."""
        key = duels_key(market, situations)
        last: Mapping[Hashable, Duels] = runner.kept.get(__name__, {})
        if key not in last:
            last = runner.kept[__name__] = {key: cls(market, situations, runner)}
        return last[key]

    def _play(self, situations: Sequence[str], kinds: Index, foes: Index, *, change_sides: bool) -> list[Tally]:
        contests = [Contest(self._terms[name], self._sides, self._sides, change_sides) for name in situations]
        try:
            return play(self._market.book.game, contests, kinds, foes, finding.EXACTLY, self._runner)
        except TooBig as error:
            raise _too_big(self._market, error) from None

    def _mean_scores(self, kinds: Index, foes: Index) -> Values:
        """Return each pair's score over all the situations, with either as likely to be A."""
        chances = self.situations.chances
        tallies = self._play(list(chances), kinds, foes, change_sides=True)
        scores: Values = np.array(list(chances.values())) @ np.array([tally.score for tally in tallies])
        return scores

    def _ever_more_pairs(self, samples: Index) -> Iterator[tuple[Index, Index]]:
        everyone = np.arange(len(self._sides))
        yield _each_against_each(samples[-1:], samples[-1:])
        yield _each_against_each(samples, samples)
        if everyone.size <= _MOST_FOR_ALL_PAIRS:
            yield _each_against_each(everyone, everyone)
        else:
            yield _each_against_each(everyone, samples)
            yield _each_against_each(samples, everyone)

    def _one_sided(self, samples: Index) -> tuple[str, ...]:
        """Return the situations in which one side never wins. If all are so, none is left out."""
        a_never_wins, b_never_wins = set(self._terms), set(self._terms)
        for kinds, foes in self._ever_more_pairs(samples):
            in_doubt = [name for name in self._terms if name in a_never_wins | b_never_wins]
            if not in_doubt:
                break
            for name, tally in zip(in_doubt, self._play(in_doubt, kinds, foes, change_sides=False), strict=True):
                if tally.victory.value.max() > _NEVER:
                    a_never_wins.discard(name)
                if tally.defeat.value.max() > _NEVER:
                    b_never_wins.discard(name)

        if a_never_wins == b_never_wins == set(self._terms):
            raise InputError("no duel between builds ever has a winner, so no item can be told from another")
        one_sided = tuple(name for name in self._terms if name in a_never_wins | b_never_wins)
        return one_sided if len(one_sided) < len(self._terms) else ()

    def _in_use(self) -> Mask:
        used = self._market.carried > 0
        weapons, builds, doubles = self._market.doubles()
        only_fills_a_hand = self.scores.alike(builds, doubles, self._market.samples())
        used[builds[only_fills_a_hand], weapons[only_fills_a_hand]] = False
        return used
