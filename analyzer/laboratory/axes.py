"""What a heatmap can vary, and the values that it tries."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import numpy as np

from analyzer.games.teams import COPIES, MEMBERS, Members
from analyzer.laboratory import sides, wording
from analyzer.laboratory.controls import View, options, stride
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.teams import NUMBER
from analyzer.mechanics.steps.model import STEPS
from analyzer.model.fields import Whole
from analyzer.model.prices import ARMOURY, PRICES
from analyzer.model.warbands import WARBAND
from analyzer.settings import paths, sizes
from analyzer.settings.paths import SIDES, Place
from analyzer.settings.phrasing import sentence_case

AXES = ("x", "y")
_USUAL_VALUES, _MOST_VALUES = 8, 16
"""Of those that an axis suggests."""


class Axis(NamedTuple):
    key: str
    """The key of the change that a cell makes: a path, or a team's number."""
    label: str
    place: Place
    """It reads and shows the values."""
    varied: str
    """The path that the grid varies."""
    current: object
    team: Members | None = None
    """On an axis of numbers of fighters, the team that is made larger and smaller."""

    def setting_of(self, value: object) -> object:
        """Return what the varied path is set to for a value of this axis."""
        if self.team is None:
            return value
        assert isinstance(value, int)
        return str(sizes.resized(self.team, value))


def mapped(setup: Setup) -> Setup:
    """Return the setup that the heatmap is drawn for. It keeps its sides while the reader goes from cell to cell."""
    if not setup.state.map_a:
        return setup
    as_drawn = setup.with_sides(setup.state.map_a, setup.state.map_b)
    return as_drawn if as_drawn.sweep and setup.sweep else setup


def key_of(setup: Setup, axis_name: str) -> str:
    """Return what one of the AXES varies: the reader's choice, or else the game's usual one."""
    state = setup.state
    chosen, values, side = (state.x, state.xs, "a") if axis_name == "x" else (state.y, state.ys, "b")
    if chosen:
        return chosen
    if not setup.book.members:
        return f"{side}.{setup.showcase.mapped}"
    if values:  # A link may give values with no path. They are for the members' main stat.
        return f"{side}.{setup.book.members.game.showcase.mapped}"
    return f"{side} {NUMBER}"


def _number_label(side: str) -> str:
    return f"{side.upper()}'s number of fighters"


def axis(setup: Setup, key: str) -> Axis:
    """Return the axis for a path, or for a key such as `a number`."""
    side, _, rest = key.partition(" ")
    if setup.book.members and side in SIDES and rest == NUMBER and setup.sweep:
        team = sizes.listed(setup.book, setup.state.text_of(side), side)
        place = paths.locate(setup.game, COPIES)._replace(path=_number_label(side))
        return Axis(key, _number_label(side), place, f"{side}.{MEMBERS}", sizes.size(team), team)
    place = paths.locate(setup.game, key)
    if place.part != "fighter":
        current = setup.book.value(place)
    else:
        current = sides.side_text(setup, place.owner).in_force(place.field) if place.owner else None
    return Axis(place.path, wording.label(setup.book, place), place, place.path, current)


# Suggested values


def _words_to_try(setup: Setup, along: Axis) -> list[str]:
    place = along.place
    if place.field == MEMBERS:
        offered = [team.name for team in setup.config.rosters.get(setup.game.name, ())[:_USUAL_VALUES]]
    else:
        offered = options(setup, place)[:_MOST_VALUES]
    nothing = place.shown(place.setting.default)
    if place.field in setup.showcase.lists and nothing not in offered:
        offered.insert(0, nothing)
    if along.current is not None and place.shown(along.current) not in offered:
        offered.append(place.shown(along.current))
    return offered


def _usual_numbers(setup: Setup, place: Place, kind: Whole) -> range:
    """Return the setting's own usual range, or else a run that starts a little below its default."""
    declared = place.setting
    usual = setup.showcase.mapped_values if place.field == COPIES else declared.usual
    if usual:
        return usual[:_MOST_VALUES]
    step = stride(declared)
    default = declared.default if isinstance(declared.default, int) else 0
    highest_start = kind.high - (_USUAL_VALUES - 1) * step
    start = max(min(default - 2 * step, highest_start), kind.low)
    return range(start, start + _USUAL_VALUES * step, step)


def values_to_try(setup: Setup, along: Axis) -> list[str]:
    """Return the values to suggest. Numbers come in fixed runs: 1 to 8 for any of those, and 9 to 16 for a 9."""
    kind = along.place.setting.kind
    if not isinstance(kind, Whole) or kind.is_flag:
        return _words_to_try(setup, along)
    usual = _usual_numbers(setup, along.place, kind)
    length = len(usual) * usual.step
    runs_away = (along.current - usual[0]) // length if isinstance(along.current, int) else 0
    shifted = (value + runs_away * length for value in usual)
    return [str(value) for value in shifted if kind.low <= value <= kind.high]


def in_brief(values: Sequence[str]) -> str:
    """Return some values as they would be typed: `1..8`, `30..100..10` or `knife,axe`."""
    with suppress(ValueError):  # They are not all numbers, or are not evenly spaced.
        (step,) = set(np.diff([int(value) for value in values]).tolist())
        if step == 1:
            return f"{values[0]}..{values[-1]}"
        if step > 1:
            return f"{values[0]}..{values[-1]}..{step}"
    separator = ";" if any("," in value for value in values) else ","
    return separator.join(values)


# The menu of settings


def _group(place: Place) -> str:
    if place.part == "fighter":
        return f"Side {place.owner.upper()}"
    return f"{sentence_case(place.section)}: {place.owner}" if place.part == "gear" else "Rules"


def _is_useful(setup: Setup, place: Place, touched: set[str]) -> bool:
    """Return whether it is a main setting, or one that this fight makes use of."""
    declared, book = place.setting, setup.book
    if place.part == "fighter":
        if place.field in setup.showcase.lists:
            return place.field != "banned" and bool(options(setup, place))
        game = (book.members or book).game
        return place.field in game.showcase.fields or (game.mechanic is None and not declared.optional)
    if place.path in setup.showcase.rules:
        return True
    is_set = book.value(place) != declared.default or not declared.optional
    topic = place.owner if place.part == "gear" else declared.topic
    return is_set and topic in touched


def _can_be_mapped(place: Place) -> bool:
    """Return whether a rule or a setting of gear has a part in a fight."""
    if place.part == "fighter" or place.section in (PRICES, ARMOURY, WARBAND, STEPS):
        return False
    return paths.is_in_a_fight(place.field, place.setting)


def menu(setup: Setup) -> list[View]:
    """Return every setting, in groups. The page lists only the `useful` ones until it is asked for all."""
    book, touched = setup.book, setup.sweep.topics() if setup.sweep else {""}
    of_sides = [place for place in paths.stock_places(setup.game).values() if place.part == "fighter" and place.owner]
    groups: list[View] = []
    for label, group in groupby([*of_sides, *filter(_can_be_mapped, book.places())], _group):
        places = list(group)
        offered = [
            {"value": place.path, "label": wording.label(book, place), "useful": _is_useful(setup, place, touched)}
            for place in places
        ]
        if book.members and places[0].part == "fighter":
            side = places[0].owner
            offered.insert(0, {"value": f"{side} {NUMBER}", "label": _number_label(side), "useful": True})
        groups.append({"label": label, "options": offered})
    return groups
