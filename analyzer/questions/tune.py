"""The smallest change of settings under which every claim holds."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, product
from typing import NamedTuple

from analyzer.errors import InputError, Where, quote
from analyzer.questions import claims
from analyzer.questions.claims import Judgement, Staged
from analyzer.settings import paths, ranges
from analyzer.settings.config import Config
from analyzer.settings.paths import Place, Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

MOST_CANDIDATES = 100_000
_AT_ONCE = 500


class Size(NamedTuple):
    """How big a change is. The fewest paths win, and then the fewest steps."""

    paths: int
    steps: float


class Value(NamedTuple):
    """A value that one path may take, and how many steps that is from its present one."""

    place: Place
    value: object
    steps: float


Candidate = tuple[Value, ...]
"""A value for each path that is varied."""


def _changes(candidate: Candidate) -> list[tuple[Place, object]]:
    return [(one.place, one.value) for one in candidate if one.steps]


def _size(candidate: Candidate) -> Size:
    return Size(len(_changes(candidate)), round(sum(one.steps for one in candidate), 9))


@dataclass(frozen=True)
class Attempt:
    """How the claims do under one candidate."""

    candidate: Candidate
    margins: Sequence[float]
    held: Sequence[bool]
    """Both are by claim."""

    @property
    def changes(self) -> list[tuple[Place, object]]:
        return _changes(self.candidate)

    @property
    def size(self) -> Size:
        return _size(self.candidate)

    @property
    def holds(self) -> bool:
        return all(self.held)

    @property
    def miss(self) -> float:
        """Return how far outside their ranges the claims lie, in all."""
        return -sum(margin for margin, held in zip(self.margins, self.held, strict=True) if not held)


@dataclass(frozen=True)
class Tuning:
    best: Sequence[Attempt]
    """All the smallest fixes, with the one that leaves the claims most room first; or else the nearest miss."""
    before: Sequence[Judgement]
    after: Sequence[Judgement]
    """The claims in the game as it is, and under the first of the best."""
    tried: int
    conflict: Sequence[str]
    """If there is no fix: some claims that held together in no attempt."""
    conflict_is_mutual: bool
    """Whether each of those held in some attempt. If not, each failed in all."""

    @property
    def broken(self) -> list[str]:
        """Return the claims that hold now, but not after the change."""
        return [was.claim.name for was, now in zip(self.before, self.after, strict=True) if was.holds and not now.holds]


def _values_to_try(config: Config, path: str, raw: object) -> list[Value]:
    """Return the path's present value, and then the others. A step is the spacing of the values that were given."""
    game = paths.games_with(path, config.games)[0]
    place, book = paths.locate(game, path), Rulebook.open(game, config)
    if place.part == "gear" and place.owner not in book.names[place.section]:
        raise paths.unknown_gear(place, book.names[place.section]).at(Where(path=path))
    current, values = book.value(place), ranges.values(place, raw)
    if place.part == "fighter" and place.path not in book.filed:  # One side's field then follows that of both.
        current = book.value(paths.locate(game, place.field))

    others = [value for value in values if value != current]
    numbers = [value for value in values if type(value) is int]
    if type(current) is int and len(numbers) == len(values):
        spacing = math.gcd(*(number - numbers[0] for number in numbers)) or 1
        steps = [abs(number - current) / spacing for number in numbers if number != current]
    else:
        steps = [1] * len(others)
    return [Value(place, current, 0), *(Value(place, *pair) for pair in zip(others, steps, strict=True))]


def _candidates(config: Config, vary: Mapping[str, object], settings: Settings | None) -> list[Candidate]:
    """Return every combination, the smallest change first. So the very first is the game as it is."""
    by_path = [_values_to_try(config, path, raw) for path, raw in vary.items()]
    varied = {values[0].place.path for values in by_path}
    if len(varied) < len(by_path):
        raise InputError("a path is varied twice")
    count = math.prod(map(len, by_path))
    if count > MOST_CANDIDATES:
        raise InputError(f"that is {count:,} combinations, and the limit is {MOST_CANDIDATES:,}; vary fewer values")
    for path in paths.flatten(settings):
        if paths.anywhere(path, config.games).path in varied:
            raise InputError(f"{quote(path)} is both set and varied")
    return sorted(product(*by_path), key=_size)


def _rank(attempt: Attempt) -> tuple[bool, float, Size]:
    """Return what sorts the fixes first, by the room of their tightest claim, and then the misses by their distance."""
    if attempt.holds:
        return False, -min(attempt.margins), attempt.size
    return True, round(attempt.miss, 12), attempt.size


@dataclass(frozen=True)
class _Tuner:
    config: Config
    settings: Settings | None
    runner: Runner
    fallback: Fallback

    def _stage(self, candidate: Candidate) -> list[Staged]:
        """Return the claims as they would stand with these values pasted into the config."""
        pasted = {place.path: value for place, value in _changes(candidate)}
        config = replace(self.config, settings={**self.config.settings, **pasted})
        for game in config.games.values():
            _ = Rulebook.open(game, config).terms  # Values that do not go together are refused here.
        return [claims.stage(claim, config, self.settings) for claim in config.claims]

    def attempts(self, candidates: Iterator[Candidate]) -> Iterator[tuple[Attempt, list[Judgement]]]:
        """Yield how the claims do under each candidate that makes a game. Many are solved together."""
        while some := list(islice(candidates, _AT_ONCE)):
            playable, staged = [], []
            for candidate in some:
                try:
                    staged += self._stage(candidate)
                    playable.append(candidate)
                except InputError:  # There is no such game, as when hit_on is above explode_on.
                    if not _changes(candidate):
                        raise
            judgements = iter(claims.judge(staged, self.runner, self.fallback))
            for candidate in playable:
                own = list(islice(judgements, len(self.config.claims)))
                yield Attempt(candidate, [one.margin for one in own], [one.holds for one in own]), own


def _conflict(attempts: Sequence[Attempt]) -> tuple[list[int], bool]:
    """Return the numbers of some claims that hold together in no attempt, and whether each holds in some.

    They are those that fail in every attempt, if any do. Otherwise each of them is needed for the conflict.
    """
    patterns = {tuple(attempt.held) for attempt in attempts}
    every = list(range(len(attempts[0].held)))

    def can_hold_together(numbers: Sequence[int]) -> bool:
        return any(all(pattern[number] for number in numbers) for pattern in patterns)

    if hopeless := [number for number in every if not can_hold_together([number])]:
        return hopeless, False
    conflict = every
    for number in every:
        rest = [other for other in conflict if other != number]
        if not can_hold_together(rest):
            conflict = rest
    return conflict, True


def tune(config: Config, vary: object, settings: Settings | None, runner: Runner, fallback: Fallback) -> Tuning:
    """Try the game as it is and then ever bigger changes, up to all those of the first size at which one works."""
    if not isinstance(vary, Mapping) or not vary:
        raise InputError("tune needs paths to vary, as in weapons.sword.reach=1..4")
    names = [claim.name for claim in claims.required(config)]
    as_it_is, *changed = _candidates(config, vary, settings)
    tuner = _Tuner(config, settings, runner, fallback)

    # Judgements hold all their fights, so only those of the game as it is and of the best attempt are kept.
    ((best, before),) = tuner.attempts(iter([as_it_is]))
    attempts, after = [best], before
    with runner.steps("Trying changes", len(changed)) as advance:
        for _, of_one_size in groupby(changed, key=_size):
            if best.holds:
                break
            for attempt, judgements in tuner.attempts(of_one_size):
                attempts.append(attempt)
                if _rank(attempt) < _rank(best):
                    best, after = attempt, judgements
                advance(1)

    if best.holds:
        fixes = sorted((attempt for attempt in attempts if attempt.holds), key=_rank)
        return Tuning(fixes, before, after, len(attempts), conflict=[], conflict_is_mutual=False)
    numbers, is_mutual = _conflict(attempts)
    return Tuning([best], before, after, len(attempts), [names[number] for number in numbers], is_mutual)
