"""How far each house ruling, or each of a designer's own rules, moves one matchup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from analyzer.errors import InputError
from analyzer.model.matchups import AnyMatchup
from analyzer.settings import catalogue
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.finding import Fallback, Favourites, Findings
from analyzer.study.intervals import Estimate
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

_SAME = 1e-12


@dataclass(frozen=True)
class Alternative:
    """The matchup with one setting changed."""

    path: str
    value: str
    current: str
    """Both are as they are typed."""
    a_victory: Estimate
    change: Estimate
    """In A's victory."""
    moves: bool
    """Whether the change is beyond any noise."""
    may_matter_most: bool
    """Whether it is the largest change, or a simulation leaves that open."""
    favourite: int | None
    """1 for A, -1 for B, 0 for nobody, and None if a simulation leaves it too close to call."""
    flips: bool
    """Whether the favourite surely differs from the present one. To or from nobody counts too."""
    may_flip: bool
    """Whether it differs, or a simulation leaves that open."""


@dataclass(frozen=True)
class Rulings:
    a: str
    b: str
    a_victory: float
    favourite: int | None
    alternatives: Sequence[Alternative]
    """The one that moves A's victory most comes first."""
    has_own_rules: bool
    """Whether some of the settings are the designer's, and so no house rulings."""
    not_varied: Sequence[str]
    """The house rulings that have no setting."""
    simulated: bool


class _Change(NamedTuple):
    place: Place
    value: object
    matchup: AnyMatchup


def _is_tried(place: Place, book: Rulebook, touched: set[str], usual: set[str]) -> bool:
    if place.part == "rules" and place.setting.origin == "yours":
        return True
    if place.setting.optional:  # An addition to the game is a house rule too, but only in a matchup that has it.
        return catalogue.is_ruling(book, place, touched)
    return place.setting.origin == "house" and catalogue.is_ruling(book, place, usual)


def _changes(sweep: Sweep, touched: set[str], usual: set[str]) -> Iterator[_Change]:
    """Yield each other choice of each setting that is tried, and for a number one step either way."""
    book = sweep.book
    for place in book.places():
        if not _is_tried(place, book, touched, usual):
            continue
        for value in place.setting.kind.others(book.value(place)):
            try:
                matchup = book.with_layer({place.path: (place, value)}).matchup(sweep.a, sweep.b)
            except InputError:  # One step may lead past a limit.
                continue
            yield _Change(place, value, matchup)


def _favourites(found: Findings) -> Favourites:
    a_victory, b_victory = (finding.beyond_doubt(found.column(name)) for name in ("a_victory", "b_victory"))
    return Favourites.of(a_victory, b_victory)


def _alternatives(
    book: Rulebook, changes: Sequence[_Change], as_it_is: Findings, changed: Findings
) -> list[Alternative]:
    """Return what each change does, the greatest move first. `changed` has a row for each, and `as_it_is` has one."""
    victory_now, victories = as_it_is.column("a_victory"), changed.column("a_victory")
    favourite_now = _favourites(as_it_is)
    favourites = _favourites(changed)
    favourite = favourite_now.at(0)
    flips = favourites.differ_from(favourite_now)

    # A simulated move may be off by its noise, so its true size lies between a least and a most. An exact one has none.
    moves = finding.difference(victories, victory_now)
    noise = finding.half_width(finding.beyond_doubt(moves))
    least_moves, most_moves = abs(moves.value) - noise, abs(moves.value) + noise

    alternatives = []
    for number, (place, value, _) in enumerate(changes):
        move = moves.at(number)
        alternatives.append(
            Alternative(
                path=place.path,
                value=place.shown(value),
                current=place.shown(book.value(place)),
                a_victory=victories.at(number),
                change=move._replace(value=0.0) if abs(move.value) < _SAME else move,
                moves=bool(least_moves[number] >= _SAME),
                may_matter_most=bool(most_moves[number] >= least_moves.max()),
                favourite=favourites.at(number),
                flips=bool(flips[number]),
                may_flip=favourite is None or favourites.at(number) != favourite,
            )
        )
    return sorted(alternatives, key=lambda alternative: -round(abs(alternative.change.value), 12))


def rulings(sweep: Sweep, runner: Runner, fallback: Fallback) -> Rulings:
    """Return how the matchup goes with each ruling changed, one at a time.

    Only the rulings that can matter are tried. Each has a *topic*, such as surprise. The `touched` topics are those
    that this matchup has, and the `usual` ones add every other but those of the additions to the game.
    """
    book = sweep.book
    finding.vet(book.game, sweep.batches, exact=False)
    touched = sweep.topics()
    usual = touched | catalogue.usual_topics(book)
    changes = list(_changes(sweep, touched, usual))
    if not changes:
        raise InputError("there is no rule to vary: declare the numbers in your steps under [rules]")

    matchups = [book.matchup(sweep.a, sweep.b), *(change.matchup for change in changes)]
    fallback.expect_variants_of(book.game, matchups[0])
    found = finding.find_each(book.game, matchups, fallback, runner)
    as_it_is, changed = found.rows(slice(1)), found.rows(slice(1, None))
    paths = {change.place.path for change in changes}
    return Rulings(
        a=sweep.a.name,
        b=sweep.b.name,
        a_victory=float(as_it_is.column("a_victory").value[0]),
        favourite=_favourites(as_it_is).at(0),
        alternatives=_alternatives(book, changes, as_it_is, changed),
        has_own_rules=any(rule.origin == "yours" and rule.setting in paths for rule in catalogue.every_rule(book)),
        not_varied=catalogue.house_laws(book, usual),
        simulated=fallback.simulated > 0,
    )
