"""What each control does. A change that is refused raises an InputError, and changes nothing."""

import json
from collections.abc import Collection, Mapping
from dataclasses import replace

from analyzer.errors import InputError
from analyzer.files import editing
from analyzer.games.teams import MEMBERS
from analyzer.laboratory import axes, edits, sides
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import OWN_KEYS, State
from analyzer.laboratory.teams import NUMBER
from analyzer.settings import paths
from analyzer.settings.paths import SIDES

CELL, PROPOSAL = "cell", "take proposal"
"""The keys of the changes whose value is JSON: a cell's two settings, and the changes of `edits.proposal`."""


def changed(setup: Setup, key: str, value: str) -> Setup:
    """Return the setup after one change, whose key is a path, a key of the address, or the name of a button."""
    if key == CELL:
        return _at_a_cell(setup, json.loads(value))
    after = _changed(setup, key, value)
    field = key.replace(" ", ".").rpartition(".")[2]
    if field in setup.showcase.lists and not key.startswith("add "):
        _refuse_new_problems(setup, after)  # Gear that does not fit, such as a third weapon, leaves no field to mend.
    if after.state.map_a and _what_is_mapped(after.state) != _what_is_mapped(setup.state):
        return after.with_state(replace(after.state, map_a="", map_b=""))
    return after


def _changed(setup: Setup, key: str, value: str) -> Setup:
    state = setup.state
    if key == PROPOSAL:
        return setup.with_text(editing.with_values(setup.source.text, json.loads(value)))
    if key == "undo one":
        return _undone(setup, [value])
    if key == "undo all":
        of_settings = [edit.place.path for edit in edits.edits_in(setup)]
        return _undone(setup, [*of_settings, *(gear.key for gear in edits.new_gear_in(setup))])
    if key == "swap sides":
        return setup.with_sides(state.b, state.a)
    if key == "first sides":
        first = State.first(state.game, setup.config)
        return setup.with_sides(first.a, first.b)
    if key == "pin odds":
        return setup.with_state(replace(state, before=state.matchup_only().address if value else ""))
    if key.startswith("add "):
        return edits.with_new_gear(setup, key.removeprefix("add "), value)
    if key in OWN_KEYS:
        return setup.with_state(_with_own_value(setup, key, value))
    return with_settings(setup, {key: value})


def _refuse_new_problems(before: Setup, after: Setup) -> None:
    if before.sweep and after.problems:
        raise next(iter(after.problems.values()))


def _what_is_mapped(state: State) -> tuple[str, ...]:
    return state.game, state.a, state.b, state.x, state.y


def _with_own_value(setup: Setup, key: str, value: str) -> State:
    state = setup.state
    if key in ("xs", "ys"):  # Values are for the path that they were typed beside, even if that was not chosen.
        axis = key[0]
        return state.with_values({axis: axes.key_of(setup, axis), key: value})
    if key in ("x", "y"):  # The values were for the last path.
        return state.with_values({key: value, f"{key}s": ""})
    if key == "trials":
        return replace(state, trials=value.replace(",", ""))
    return state.with_values({key: value})


# Settings


def _is_of_a_team(key: str) -> bool:
    """Return whether a key is one of a team's form, such as `a number` or `b 0 count`."""
    return key.startswith(tuple(f"{side} " for side in SIDES))


def is_of_a_side(setup: Setup, key: str) -> bool:
    return _is_of_a_team(key) or setup.place_of(key).part == "fighter"


def order_of_writing(key: str) -> tuple[bool, bool]:
    """Return a key to sort the settings of sides by. A team's members come first, and `a.body` wins over `body`."""
    side, _, field = key.replace(" ", ".").rpartition(".")
    return field not in (MEMBERS, NUMBER), bool(side)


def with_settings(setup: Setup, settings: Mapping[str, str]) -> Setup:
    """Return the setup with these settings. Those of a side go into its own text, and the rest into the game's."""
    of_sides = [key for key in settings if is_of_a_side(setup, key)]
    setup = edits.with_settings(setup, {key: raw for key, raw in settings.items() if key not in of_sides})
    for key in sorted(of_sides, key=order_of_writing):
        if _is_of_a_team(key):
            setup = sides.with_member(setup, key, settings[key])
        else:
            setup = sides.with_field(setup, paths.locate(setup.game, key), settings[key])
    return setup


def _at_a_cell(setup: Setup, settings: Mapping[str, str]) -> Setup:
    """Return the matchup of a heatmap's cell. Its two settings are checked together, and the map stays as it is."""
    mapped = axes.mapped(setup)
    after = with_settings(mapped, settings)
    _refuse_new_problems(setup, after)
    a, b = mapped.state.a, mapped.state.b
    if (after.state.a, after.state.b) == (a, b):
        a = b = ""
    return after.with_state(replace(after.state, map_a=a, map_b=b))


# Undoing


def _undone(setup: Setup, keys: Collection[str]) -> Setup:
    """Return the setup without some edits. A key is a path or a piece of gear. New gear also leaves the sides."""
    gone = [gear for gear in edits.new_gear_in(setup) if gear.key in keys]
    restored = {}
    for place, _ in edits.edits_in(setup):
        if place.path in keys or f"{place.section}.{place.owner}" in keys:
            restored[place.path] = ""
    if not gone and not restored:
        raise InputError("that edit is no longer there")
    text = edits.text_without_gear(setup, gone, setup.source.text)
    after = setup.with_text(edits.text_with(setup, restored, text))
    return after.with_sides(*(sides.without_gear(setup, side, [gear.name for gear in gone]) for side in SIDES))
