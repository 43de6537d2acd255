"""What a heatmap can vary, and the values that it tries."""

from collections.abc import Callable
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from analyzer.games.teams import COPIES, MEMBERS
from analyzer.laboratory import sides, wording
from analyzer.laboratory.controls import View, options, stride
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.teams import NUMBER
from analyzer.mechanics.steps.model import STEPS
from analyzer.model.fields import Whole
from analyzer.model.prices import ARMOURY, PRICES
from analyzer.settings import paths, sizes
from analyzer.settings.paths import NOT_IN_A_FIGHT, SIDES, Place
from analyzer.settings.phrasing import sentence_case

_ACROSS = 8


class Axis(NamedTuple):
    key: str
    """That of the change which a cell makes: a path, or a team's number."""
    label: str
    place: Place
    """It reads and shows the values."""
    varied: str
    """The path that the grid varies."""
    setting_of: Callable[[Any], Any]
    """From a value to that of the varied path."""
    current: object

    @property
    def rank(self) -> int:
        """A cell makes its two changes in this order, so that neither wipes out the other."""
        return 0 if self.varied.rpartition(".")[2] == MEMBERS else 2 if self.place.owner else 1


def _number_label(side: str) -> str:
    return f"{side.upper()}'s number of fighters"


def axis(setup: Setup, key: str) -> Axis:
    side, _, rest = key.partition(" ")
    if setup.book.members and side in SIDES and rest == NUMBER and setup.sweep:
        members, place = sizes.listed(setup.book, setup.state.text_of(side), side), paths.locate(setup.game, COPIES)
        return Axis(
            key,
            _number_label(side),
            place._replace(path=_number_label(side)),
            f"{side}.{MEMBERS}",
            lambda number: str(sizes.resized(members, number)),
            sizes.size(members),
        )
    place = paths.locate(setup.game, key)
    current = setup.book.value(place)
    if place.part == "fighter":
        current = sides.side_text(setup, place.owner).in_force(place.field) if place.owner else None
    return Axis(place.path, wording.label(setup.book, place), place, place.path, lambda value: value, current)


def usual_key(setup: Setup, side: str, *, with_values: bool) -> str:
    """A link that has a team's values and no path is from when its first map was of its members' main stat."""
    if not setup.book.members:
        return f"{side}.{setup.showcase.mapped}"
    return f"{side}.{setup.book.members.game.showcase.mapped}" if with_values else f"{side} {NUMBER}"


def values_to_try(setup: Setup, along: Axis) -> list[str]:
    """Numbers come in fixed runs, so that a heatmap stays as it is while one moves about in it."""
    place, current = along.place, along.current
    declared, kind = place.setting, place.setting.kind
    if not isinstance(kind, Whole) or kind.is_flag:
        offered = options(setup, place)[: 2 * _ACROSS]
        if place.field == MEMBERS:
            offered = [team.name for team in setup.designed.rosters.get(setup.game.name, ())[:_ACROSS]]
        if place.field in setup.showcase.lists and place.shown(declared.default) not in offered:
            offered.insert(0, place.shown(declared.default))
        if current is not None and place.shown(current) not in offered:
            offered.append(place.shown(current))
        return offered
    usual = setup.showcase.mapped_values if place.field == COPIES else declared.usual
    if not usual:
        step = stride(declared)
        first = (declared.default if isinstance(declared.default, int) else 0) - 2 * step
        first = max(min(first, kind.high - (_ACROSS - 1) * step), kind.low)
        usual = range(first, first + _ACROSS * step, step)
    usual = usual[: 2 * _ACROSS]
    run = len(usual) * usual.step
    shift = (current - usual[0]) // run * run if isinstance(current, int) else 0
    return [str(value + shift) for value in usual if kind.low <= value + shift <= kind.high]


def in_brief(values: list[str]) -> str:
    """As they would be typed: `1..8`, `30..100..10` or `knife,axe`."""
    with suppress(ValueError):
        steps = set(np.diff([int(value) for value in values]).tolist())
        if len(steps) == 1 and (step := steps.pop()) > 0:
            return f"{values[0]}..{values[-1]}" + ("" if step == 1 else f"..{step}")
    return (";" if any("," in value for value in values) else ",").join(values)


def _group(place: Place) -> str:
    if place.part == "fighter":
        return f"Side {place.owner.upper()}"
    return f"{sentence_case(place.section)}: {place.owner}" if place.part == "gear" else "Rules"


def _is_useful(setup: Setup, place: Place, touched: set[str]) -> bool:
    """Whether it is a main setting, or one that this fight makes use of."""
    declared, book = place.setting, setup.book
    if place.part == "fighter":
        if place.field in setup.showcase.lists:
            return place.field != "banned" and bool(options(setup, place))
        members = book.members or book
        return place.field in members.game.showcase.fields or (members.game.mechanic is None and not declared.optional)
    if place.path in setup.showcase.rules:
        return True
    is_set = book.value(place) != declared.default or not declared.optional
    return is_set and (place.owner if place.part == "gear" else declared.topic) in touched


def menu(setup: Setup) -> list[View]:
    """Every setting, in groups. The page lists only the `useful` ones until it is asked for all."""
    book, touched = setup.book, setup.sweep.topics() if setup.sweep else {""}
    places = [place for place in paths.stock_places(setup.game).values() if place.part == "fighter" and place.owner]
    others = (place for place in book.places() if place.part != "fighter" and place.field not in NOT_IN_A_FIGHT)
    places += [place for place in others if place.section not in (PRICES, ARMOURY, STEPS)]
    groups = []
    for label, group in groupby(places, _group):
        listed = list(group)
        offered = [
            {"value": one.path, "label": wording.label(book, one), "useful": _is_useful(setup, one, touched)}
            for one in listed
        ]
        if book.members and listed[0].part == "fighter":
            side = listed[0].owner
            offered.insert(0, {"value": f"{side} {NUMBER}", "label": _number_label(side), "useful": True})
        groups.append({"label": label, "options": offered})
    return groups
