"""What each control does to the state. A change that is refused raises an InputError, and changes nothing."""

import re
from dataclasses import replace

from analyzer.errors import InputError, quote
from analyzer.laboratory import axes, sides, undoing
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import OWN_KEYS, State
from analyzer.settings import paths
from analyzer.settings.paths import SIDES, Place


def _setting(setup: Setup, place: Place, raw: str) -> State:
    """A value that is the config's own is no edit, and neither is an empty one."""
    state = setup.state
    value = place.parse(raw) if raw.strip() else setup.unedited.value(place)
    section = paths.gear_section(setup.game, place.section)
    added = section is not None and place.owner not in setup.unedited.names[section.name]
    if value == setup.unedited.value(place) and not (added and place.path in state.edits):
        return state.without_edits(place.path)
    return state.with_edit(place.path, place.shown(value))


def _added(setup: Setup, section_name: str, typed: str) -> State:
    """New gear starts with the defaults of the fields that it must have."""
    section = paths.gear_section(setup.game, section_name)
    if section is None or not typed.strip():
        raise InputError("give it a name first")
    name = section.key_of(typed)
    for other in setup.game.gear_sections:
        if name in setup.book.names[other.name] and (other is section or (other.carried and section.carried)):
            raise InputError(f"{quote(name)} is already one of the {other.name}")
    places = list(paths.gear_places(section, name))
    state = setup.state
    for place in [place for place in places if place.field in section.needs] or places[:1]:
        state = state.with_edit(place.path, place.shown(place.setting.default))
    return state


def _undone(setup: Setup, key: str) -> State:
    """Without the edits of one path, or of one piece of gear."""
    return undoing.without(setup, (path for path in setup.state.edits if key in (path, path.rpartition(".")[0])))


def _swapped(state: State) -> State:
    """Each side takes its own edits along."""
    other = {"a": "b", "b": "a"}
    edits = {}
    for path, value in state.edits.items():
        first, stop, rest = path.partition(".")
        edits[f"{other.get(first, first)}{stop}{rest}"] = value
    return replace(state, a=state.b, b=state.a, edits=edits)


def _own(setup: Setup, key: str, value: str) -> State:
    state = setup.state
    if key in ("xs", "ys") and not getattr(state, key[0]):  # Values are for the path that they were typed beside.
        path = axes.usual_key(setup, SIDES[key == "ys"], with_values=bool(getattr(state, key)))
        return state.with_own({key[0]: path, key: value})
    if key in ("x", "y"):  # The values were for the last path.
        return state.with_own({key: value, f"{key}s": ""})
    if key == "trials":
        return replace(state, trials=value.replace(",", ""))
    return state.with_own({key: value})


def _changed(setup: Setup, key: str, value: str) -> State:
    state = setup.state
    if key == "undo":
        return _undone(setup, value)
    if key == "undo all":
        return undoing.without(setup, state.edits)
    if key == "swap":
        return _swapped(state)
    if key == "pin":
        return replace(state, before=state.matchup_only().address if value else "")
    if key.startswith("add "):
        return _added(setup, key.removeprefix("add "), value)
    if key in OWN_KEYS:
        return _own(setup, key, value)
    if key.startswith(tuple(f"{side} " for side in SIDES)):
        return sides.with_member(sides.with_plain_texts(setup), key, value)
    place = paths.locate(setup.game, key)
    if place.part == "fighter":
        return sides.with_field(sides.with_plain_texts(setup), place, value)
    return _setting(setup, place, value)


def changed(setup: Setup, key: str, value: str) -> State:
    """`key` is a key of the address or of a team's member, or `undo`, `undo all`, `swap`, `pin` or `add SECTION`.

    Gear that does not fit, such as a third weapon, is refused, since it would leave no field to mend.
    """
    state = _changed(setup, key, value)
    if setup.sweep and re.split(r"[. ]", key)[-1] in setup.showcase.lists and not key.startswith("add "):
        problems = list(Setup(setup.designed, state).problems.values())
        if problems:
            raise problems[0]
    return state
