"""The smallest change of settings under which every claim holds."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice, product
from typing import Any, NamedTuple

import pandas as pd

from analyzer import progress, words
from analyzer.balance import claims
from analyzer.balance.claims import Outcome
from analyzer.errors import InputError, quote
from analyzer.games import GAMES
from analyzer.settings import paths, ranges
from analyzer.settings.config import Claim, Config
from analyzer.settings.paths import Place, Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.study import solving
from analyzer.study.answer import Answer
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

MOST_CANDIDATES = 100_000
_AT_ONCE = 500


class _Dial(NamedTuple):
    place: Place
    current: Any
    steps: Mapping[Any, float]
    """Each value that may be tried, with how many steps away it is."""


class _Trial(NamedTuple):
    values: tuple[Any, ...]
    size: tuple[int, float]
    """The paths changed, and the steps."""
    outcomes: Sequence[Outcome]

    @property
    def miss(self) -> float:
        return -sum(outcome.margin for outcome in self.outcomes if not outcome.holds)


def _dial(config: Config, path: str, raw: object) -> _Dial:
    game = paths.games_with(path)[0]
    place, book = paths.locate(game, path), Rulebook.open(game, config)
    if place.part == "gear" and place.owner not in book.gear_names:
        raise InputError(f"{path}: {paths.unknown_gear(place, book.gear_names)}")
    current, values = book.value(place), ranges.values(place, raw)
    if place.part == "fighter" and place.path not in book.filed:
        current = book.value(paths.locate(game, place.field))
    numeric = all(type(value) is int for value in [current, *values])
    stride = (math.gcd(*(value - values[0] for value in values)) or 1) if numeric else 1
    steps = {value: abs(value - current) / stride if numeric else 1 for value in values if value != current}
    return _Dial(place, current, {current: 0} | steps)


def config_lines(changes: Sequence[tuple[Place, Any]]) -> str:
    """As TOML. Keys with no section come first, as they must."""

    def name(text: str) -> str:
        return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else json.dumps(text, ensure_ascii=False)

    sections: dict[str, list[str]] = {"": []}
    for place, value in changes:
        first, _, rest = place.path.rpartition(".")[0].partition(".")
        typed = json.dumps(value if isinstance(value, int) else place.shown(value), ensure_ascii=False)
        sections.setdefault(first + f".{name(rest)}" * bool(rest), []).append(f"{place.field} = {typed}")
    return "\n\n".join("\n".join([f"[{title}]"] * bool(title) + lines) for title, lines in sections.items() if lines)


def _conflict(trials: Sequence[_Trial], count: int) -> list[int]:
    """Claims that never all hold together, though without any one of them the rest can."""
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
        self.claims, self._config = claims.required(config), config
        self.dials = [_dial(config, path, raw) for path, raw in vary.items()]
        varied = {dial.place.path for dial in self.dials}
        if len(varied) < len(self.dials):
            raise InputError("a path is varied twice")
        if (size := math.prod(len(dial.steps) for dial in self.dials)) > MOST_CANDIDATES:
            raise InputError(f"that is {size:,} combinations, and the limit is {MOST_CANDIDATES:,}; vary fewer values")
        self._settings = paths.flatten(settings)
        for path in self._settings:
            if paths.locate(paths.games_with(path)[0], path).path in varied:
                raise InputError(f"{quote(path)} is both set and varied")

    def changes(self, values: tuple[Any, ...]) -> list[tuple[Place, Any]]:
        return [(dial.place, value) for dial, value in zip(self.dials, values, strict=True) if value != dial.current]

    def size(self, values: tuple[Any, ...]) -> tuple[int, float]:
        return len(self.changes(values)), round(sum(d.steps[v] for d, v in zip(self.dials, values, strict=True)), 9)

    def stage(self, values: tuple[Any, ...]) -> list[tuple[Claim, Sweep]]:
        """The claims as they would stand with these lines pasted into the config."""
        pasted = {place.path: value for place, value in self.changes(values)}
        config = replace(self._config, settings={**self._config.settings, **pasted})
        for game in GAMES.values():
            _ = Rulebook.open(game, config).terms
        return [(claim, claims.stage(claim, config, self._settings)) for claim in self.claims]

    def trials(self, candidates: Iterator[tuple[Any, ...]], runner: Runner) -> Iterator[_Trial]:
        while some := list(islice(candidates, _AT_ONCE)):
            staged = {}
            for values in some:
                try:
                    staged[values] = self.stage(values)
                except InputError:
                    continue  # No such game, as when hit_on is above explode_on.
            outcomes = iter(claims.judge([pair for pairs in staged.values() for pair in pairs], runner))
            yield from (
                _Trial(values, self.size(values), list(islice(outcomes, len(self.claims)))) for values in staged
            )


def tune(config: Config, vary: Mapping[str, Any] | None, settings: Settings | None, runner: Runner) -> Answer:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError("tune needs paths to vary, as in weapons.sword.reach=1..4")
    search = _Search(config, vary, settings)
    candidates = sorted(product(*(dial.steps for dial in search.dials)), key=search.size)
    now = search.stage(candidates[0])
    each = sum(solving.seconds(sweep.book.game, batch) for _, sweep in now for batch in sweep.expanded[0])
    runner.announce(each * len(candidates))
    trials: list[_Trial] = []
    with progress.task("Trying changes", len(candidates)) as advance:
        for _, level in groupby(candidates, key=search.size):
            for trial in search.trials(level, runner):
                trials.append(trial)
                advance(1)
            if found := [trial for trial in trials if not trial.miss]:
                break

    # Of equally small fixes, the one that leaves the claims the most room comes first.
    found.sort(key=lambda trial: -min(outcome.margin for outcome in trial.outcomes))
    chosen = found or [min(trials, key=lambda trial: (round(trial.miss, 12), trial.size))]
    table = pd.DataFrame(
        [
            {
                d.place.path: v if isinstance(v, int) else d.place.shown(v)
                for d, v in zip(search.dials, t.values, strict=True)
            }
            | {"holds": bool(found), "paths": t.size[0], "steps": float(t.size[1])}
            for t in chosen
        ]
    )
    changes = search.changes(chosen[0].values)
    told = words.listed(f"{place.path}={place.shown(value)}" for place, value in changes)
    after = claims.tabulate(search.stage(chosen[0].values), chosen[0].outcomes)
    after.insert(1, "old_value", [outcome.value for outcome in trials[0].outcomes])
    conflict = [] if found else [search.claims[number].name for number in _conflict(trials, len(search.claims))]
    if found:
        verdict = f"Every claim holds with {told}." if changes else "Every claim holds already, so nothing need change."
    else:
        names = words.listed(f'"{name}"' for name in conflict)
        never = any(all(not t.outcomes[n].holds for t in trials) for n in range(len(search.claims)))
        verdict = (
            f"None of the {len(trials):,} combinations satisfies every claim, as {names} "
            f"{'can never hold' if never else 'cannot hold together'}; "
            f"the nearest miss is {told or 'the game as it is'}."
        )
    lines = config_lines(changes) if found else ""
    paste = f"Paste into balance.toml (where a [section] is there already, put its lines under it):\n\n{lines}" * bool(
        lines
    )
    return Answer.of("tune", table, verdict, [paste], {"claims": after}, lines=lines, conflict=conflict)
