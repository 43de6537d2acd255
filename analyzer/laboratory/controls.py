"""From a setting's declaration to the control that edits it, and to the values that a heatmap tries for it."""

from typing import Any

from analyzer.games.protocol import origin_of
from analyzer.laboratory.setup import Setup
from analyzer.model.fields import Choice, Flag, Setting, Whole, show
from analyzer.settings.paths import NOT_IN_A_FIGHT, Place, is_new_gear

View = dict[str, Any]
"""Plain data for the page. `web/types.d.ts` gives the shape of each."""

_ACROSS = 8
_LARGE = 20
"""A setting whose default is this large, as a skill's is, moves in tens."""


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def _stride(declared: Setting) -> int:
    kind = declared.kind
    wide = isinstance(kind, Whole) and kind.low <= -1000
    return 10 if wide or (isinstance(declared.default, int) and declared.default >= _LARGE) else 1


def _options(setup: Setup, place: Place) -> list[str]:
    kind = place.setting.kind
    if isinstance(kind, Flag):
        return ["auto", "true", "false"] if place.setting.default is None else ["false", "true"]
    if isinstance(kind, Choice):
        return list(kind.choices)
    if section := setup.showcase.lists.get(place.field):
        return list(setup.book.names.get(section, ()))
    return list(setup.showcase.examples.get(place.field, ()))


def _widget(setup: Setup, place: Place) -> View:
    kind, options = place.setting.kind, _options(setup, place)
    if isinstance(kind, Whole):
        step = 5 if _stride(place.setting) > 1 else 1
        return {"widget": "number", "low": kind.low, "high": kind.high, "step": step}
    if isinstance(kind, Flag) and place.setting.default is not None:
        return {"widget": "flag"}
    if isinstance(kind, Flag | Choice) and not kind.takes_table:
        return {"widget": "choice", "options": options}
    if place.field in setup.showcase.lists:
        return {"widget": "names", "options": options}
    return {"widget": "text", "options": options}


def control(setup: Setup, place: Place, value: object) -> View:
    """`main` controls always show, and the others on demand."""
    declared, widget = place.setting, _widget(setup, place)
    usual = not declared.optional and declared.default is not None and place.field not in NOT_IN_A_FIGHT
    if place.part in ("rules", "matchup"):
        usual = not declared.optional
    view = {
        "key": place.path,
        "label": sentence_case(declared.label),
        "value": place.shown(value),
        "about": declared.about,
        "takes": declared.kind.describe(),
        "main": usual or value != declared.default,
        **widget,
    }
    if widget["widget"] == "names":
        view["names"] = [] if show(value) in ("none", *setup.showcase.no_names) else show(value).split("+")
        view["main"] = bool(view["names"] or (widget["options"] and _is_carried(setup, place)))
    if place.part != "fighter":
        view["origin"] = "yours" if is_new_gear(setup.game, place) else origin_of(declared, value)
        view["edited"] = place.path in setup.state.edits
    return view


def _is_carried(setup: Setup, place: Place) -> bool:
    """Whether it lists what a fighter carries, rather than, say, what he may not do."""
    section = setup.showcase.lists[place.field]
    return any(one.name == section and one.carried for one in setup.game.gear_sections)


def values_to_try(setup: Setup, place: Place, current: object) -> list[str]:
    """Numbers come in fixed runs, so that a heatmap stays as it is while one moves about in it."""
    kind, default = place.setting.kind, place.setting.default
    if not isinstance(kind, Whole):
        options = _options(setup, place)[: 2 * _ACROSS]
        if place.field in setup.showcase.lists and place.shown(default) not in options:
            options.insert(0, place.shown(default))
        if current is not None and place.shown(current) not in options:
            options.append(place.shown(current))
        return options
    stride = _stride(place.setting)
    run = _ACROSS * stride
    first = (default or 0) - 2 * stride
    first = max(min(first, kind.high - run + stride), kind.low)
    if isinstance(current, int):
        first += (current - first) // run * run
    return [str(value) for value in range(first, first + run, stride) if kind.low <= value <= kind.high]
