"""The smallest change of settings under which every claim holds."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice, product
from typing import Any, NamedTuple

import pandas as pd

from analyzer import words
from analyzer.balance import claims
from analyzer.balance.claims import Outcome
from analyzer.errors import InputError, quote
from analyzer.settings import paths, ranges
from analyzer.settings.config import Config
from analyzer.settings.paths import Place, Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.settings.writing import edits
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.wording.answer import Answer

MOST_CANDIDATES = 100_000
_AT_ONCE = 500


class _Dial(NamedTuple):
    place: Place
    current: Any
    steps: Mapping[Any, float]
    """Each value that may be tried, with how many steps away it is."""


class _Size(NamedTuple):
    """How big a change is. The fewest paths win, and then the fewest steps."""

    paths: int
    steps: float


class _Trial(NamedTuple):
    values: tuple[Any, ...]
    size: _Size
    outcomes: Sequence[Outcome]

    @property
    def miss(self) -> float:
        return -sum(outcome.margin for outcome in self.outcomes if not outcome.holds)

    @property
    def room(self) -> float:
        """How far inside its range the tightest claim lies."""
        return min(outcome.margin for outcome in self.outcomes)


def _dial(config: Config, path: str, raw: object) -> _Dial:
    game = paths.games_with(path, config.games)[0]
    place, book = paths.locate(game, path), Rulebook.open(game, config)
    if place.part == "gear" and place.owner not in book.names[place.section]:
        raise InputError(f"{path}: {paths.unknown_gear(place, book.names[place.section])}")
    current, values = book.value(place), ranges.values(place, raw)
    if place.part == "fighter" and place.path not in book.filed:
        current = book.value(paths.locate(game, place.field))
    numeric = all(type(value) is int for value in [current, *values])
    stride = (math.gcd(*(value - values[0] for value in values)) or 1) if numeric else 1
    steps = {value: abs(value - current) / stride if numeric else 1 for value in values if value != current}
    return _Dial(place, current, {current: 0} | steps)


def _conflict(trials: Sequence[_Trial], count: int) -> list[int]:
    """Claims that hold together in none of the trials, though without any one of them the rest can."""
    patterns = {tuple(outcome.holds for outcome in trial.outcomes) for trial in trials}
    if alone := [number for number in range(count) if not any(pattern[number] for pattern in patterns)]:
        return alone
    needed = list(range(count))
    for number in range(count):
        rest = [other for other in needed if other != number]
        if not any(all(pattern[other] for other in rest) for pattern in patterns):
            needed = rest
    return needed


class _Search:
    def __init__(self, config: Config, vary: Mapping[str, Any], settings: Settings | None) -> None:
        self.claims, self.config = claims.required(config), config
        self.dials = [_dial(config, path, raw) for path, raw in vary.items()]
        varied = {dial.place.path for dial in self.dials}
        if len(varied) < len(self.dials):
            raise InputError("a path is varied twice")
        if (size := math.prod(len(dial.steps) for dial in self.dials)) > MOST_CANDIDATES:
            raise InputError(f"that is {size:,} combinations, and the limit is {MOST_CANDIDATES:,}; vary fewer values")
        self._settings = paths.flatten(settings)
        for path in self._settings:
            if paths.anywhere(path, config.games).path in varied:
                raise InputError(f"{quote(path)} is both set and varied")

    def changes(self, values: tuple[Any, ...]) -> list[tuple[Place, Any]]:
        return [(dial.place, value) for dial, value in zip(self.dials, values, strict=True) if value != dial.current]

    def size(self, values: tuple[Any, ...]) -> _Size:
        steps = sum(dial.steps[value] for dial, value in zip(self.dials, values, strict=True))
        return _Size(len(self.changes(values)), round(steps, 9))

    def stage(self, values: tuple[Any, ...]) -> list[claims.Staged]:
        """The claims as they would stand with these lines pasted into the config."""
        pasted = {place.path: value for place, value in self.changes(values)}
        config = replace(self.config, settings={**self.config.settings, **pasted})
        for game in config.games.values():
            _ = Rulebook.open(game, config).terms
        return [(claim, claims.stage(claim, config, self._settings)) for claim in self.claims]

    def trials(self, candidates: Iterator[tuple[Any, ...]], runner: Runner, fallback: Fallback) -> Iterator[_Trial]:
        while some := list(islice(candidates, _AT_ONCE)):
            staged = {}
            for values in some:
                try:
                    staged[values] = self.stage(values)
                except InputError:
                    continue  # No such game, as when hit_on is above explode_on.
            outcomes = iter(claims.judge([pair for pairs in staged.values() for pair in pairs], runner, fallback))
            yield from (
                _Trial(values, self.size(values), list(islice(outcomes, len(self.claims)))) for values in staged
            )


def _try_smallest_first(search: _Search, runner: Runner, fallback: Fallback) -> list[_Trial]:
    """The game as it is, then ever bigger changes, up to all those of the first size at which one works."""
    candidates = sorted(product(*(dial.steps for dial in search.dials)), key=search.size)
    trials: list[_Trial] = []
    with runner.steps("Trying changes", len(candidates)) as advance:
        for _, same_size in groupby(candidates, key=search.size):
            found = False
            for trial in search.trials(same_size, runner, fallback):
                trials.append(trial)
                found = found or not trial.miss
                advance(1)
            if found:
                break
    return trials


def _row(search: _Search, trial: _Trial) -> dict[str, Any]:
    row = {
        dial.place.path: value if isinstance(value, int) else dial.place.shown(value)
        for dial, value in zip(search.dials, trial.values, strict=True)
    }
    return row | {"holds": not trial.miss, "paths": trial.size.paths, "steps": float(trial.size.steps)}


def _told(changes: Sequence[tuple[Place, Any]]) -> str:
    return words.listed(f"{place.path}={place.shown(value)}" for place, value in changes)


def _claims_table(search: _Search, before: _Trial, after: _Trial) -> pd.DataFrame:
    table = claims.tabulate(search.stage(after.values), after.outcomes)
    table.insert(1, "old_value", [outcome.value for outcome in before.outcomes])
    return table


def _fixed(search: _Search, trials: Sequence[_Trial]) -> Answer:
    """Of equally small fixes, the one that leaves the claims the most room comes first."""
    fixes = sorted((trial for trial in trials if not trial.miss), key=lambda trial: -trial.room)
    changes = search.changes(fixes[0].values)
    lines, instructions = edits(search.config, changes)
    if changes:
        verdict, notes = f"Every claim holds with {_told(changes)}.", [instructions]
    else:
        verdict, notes = "Every claim holds already, so nothing need change.", []
    table = pd.DataFrame([_row(search, fix) for fix in fixes])
    tables = {"claims": _claims_table(search, trials[0], fixes[0])}
    return Answer.of("tune", table, verdict, notes, tables, lines=lines, conflict=[], broken=[])


def _quoted(names: Sequence[str]) -> str:
    return words.listed(f'"{name}"' for name in names)


def _missed(search: _Search, trials: Sequence[_Trial]) -> Answer:
    """It speaks only of what was tried, since other values might work."""
    as_it_is = trials[0]
    nearest = min(trials, key=lambda trial: (round(trial.miss, 12), trial.size))
    numbers = _conflict(trials, len(search.claims))
    conflict = [search.claims[number].name for number in numbers]
    standings = zip(search.claims, as_it_is.outcomes, nearest.outcomes, strict=True)
    broken = [claim.name for claim, before, after in standings if before.holds and not after.holds]

    if any(trial.outcomes[numbers[0]].holds for trial in trials):
        cause = f"{_quoted(conflict)} hold together in none of them"
    else:
        cause = f"{_quoted(conflict)} {'fails' if len(conflict) == 1 else 'fail'} in all of them"
    verdict = (
        f"None of the {words.count(len(trials), 'combination')} tried satisfies every claim, as {cause}; "
        f"the nearest miss is {_told(search.changes(nearest.values)) or 'the game as it is'}"
    )
    if broken:
        verdict += f", but it breaks {_quoted(broken)}, which {'holds' if len(broken) == 1 else 'hold'} now"
    notes = ["Wider ranges or other paths may still satisfy them."]
    if any(outcome.too_close for outcome in nearest.outcomes):
        notes.append("In the nearest miss a claim is too close to call; a finer --precision may settle it.")
    table = pd.DataFrame([_row(search, nearest)])
    tables = {"claims": _claims_table(search, as_it_is, nearest)}
    return Answer.of("tune", table, f"{verdict}.", notes, tables, lines="", conflict=conflict, broken=broken)


def tune(
    config: Config,
    vary: Mapping[str, Any] | None,
    settings: Settings | None,
    runner: Runner,
    fallback: Fallback | None = None,
) -> Answer:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError("tune needs paths to vary, as in weapons.sword.reach=1..4")
    search = _Search(config, vary, settings)
    fallback = fallback or Fallback()
    trials = _try_smallest_first(search, runner, fallback)
    missed = all(trial.miss for trial in trials)
    return (_missed(search, trials) if missed else _fixed(search, trials)).with_method(fallback)
