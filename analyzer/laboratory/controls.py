"""From a setting's declaration to the control that edits it."""

from analyzer.laboratory import edits
from analyzer.laboratory.setup import Setup
from analyzer.mechanics.kit import UNARMED
from analyzer.model.fields import Choice, Flag, Setting, Whole, origin_of
from analyzer.settings.paths import NOT_IN_A_FIGHT, Place, is_new_gear
from analyzer.settings.phrasing import sentence_case
from analyzer.wording.verdict import Verdict

View = dict[str, object]
"""Plain data for the page. `web/types.d.ts` gives the shape of each."""

_LARGE = 20
"""A setting of ours whose default is this large, as a skill's is, moves in tens."""


def concluding(verdict: Verdict, view: View) -> View:
    """Return the view with its verdict, which only `wording` can have written."""
    return {"verdict": verdict, **view}


def stride(declared: Setting) -> int:
    """Return how far apart the values of a number are worth trying."""
    kind = declared.kind
    wide = isinstance(kind, Whole) and kind.low <= -1000
    large = isinstance(declared.default, int) and declared.default >= _LARGE
    return 10 if declared.origin != "yours" and (wide or large) else 1


def names_in(place: Place, value: object) -> list[str]:
    """Return the names in a field that lists gear."""
    return [name for name in place.shown(value).split("+") if name not in ("none", UNARMED)]


def options(setup: Setup, place: Place) -> list[str]:
    """Return the values to offer for a setting that is no number."""
    kind, mechanic = place.setting.kind, setup.game.mechanic
    if kind.is_flag:
        return ["auto", "true", "false"] if place.setting.default is None else ["false", "true"]
    if place.path == "start" and mechanic:
        return list(mechanic.starts(setup.terms))
    if isinstance(kind, Choice):
        return list(kind.choices)
    if section := setup.showcase.lists.get(place.field):
        return list(setup.book.names.get(section, ()))
    return list(setup.showcase.examples.get(place.field, ()))


def _meaning(place: Place, option: str) -> str:
    kind = place.setting.kind
    clauses = kind.phrase(option), kind.glossary.get(option)
    return " ".join(f"{sentence_case(clause)}." for clause in clauses if clause)


def _takes_one(setup: Setup, place: Place) -> bool:
    has_steps = setup.config.mechanic is not None
    return (has_steps and place.field == "weapons") or getattr(place.setting.kind, "just_one", False)


def _widget_for_gear(setup: Setup, place: Place, value: object) -> View:
    """Return a menu if the field names one piece of gear, or else a list of names that can be added to."""
    offered = options(setup, place)
    if _takes_one(setup, place):
        without_repeats = dict.fromkeys([place.setting.default, *offered, place.shown(value)])
        return {"widget": "menu", "options": list(without_repeats)}
    held = names_in(place, value)
    may_have_two_alike = place.field == "weapons"
    to_add = [name for name in offered if may_have_two_alike or name not in held]
    return {"widget": "names", "names": held, "options": to_add}


def _widget(setup: Setup, place: Place, value: object) -> View:
    """Return the kind of control that suits a setting, with whatever that kind needs."""
    kind, offered, shown = place.setting.kind, options(setup, place), place.shown(value)
    is_just_on_or_off = kind.is_flag and isinstance(value, bool) and place.setting.default is not None
    if is_just_on_or_off:
        return {"widget": "flag"}
    if isinstance(kind, Flag):  # It can also be "auto", which a tick box cannot show.
        return {"widget": "menu", "options": offered}
    if isinstance(kind, Whole) and not isinstance(value, str):
        is_on_a_wide_scale = stride(place.setting) > 1  # As a skill in 100 is.
        return {"widget": "number", "low": kind.low, "high": kind.high, "step": 5 if is_on_a_wide_scale else 1}
    if isinstance(kind, Choice):
        if shown not in offered and not kind.takes_table:
            offered.append(shown)
        meanings = [{"value": option, "label": _meaning(place, option)} for option in offered]
        return {"widget": "choice", "meanings": meanings, "takesTable": kind.takes_table}
    if place.field in setup.showcase.lists:
        return _widget_for_gear(setup, place, value)
    return {"widget": "text", "options": offered, "glossary": list(kind.glossary.items())}


def _is_carried(setup: Setup, place: Place) -> bool:
    """Return whether it lists what a fighter carries, rather than, say, what he may not do."""
    section = setup.showcase.lists.get(place.field)
    return any(one.name == section and one.carried for one in setup.game.gear_sections)


def _origin(setup: Setup, place: Place, value: object) -> str:
    if edits.is_edited(setup, place):
        return "edited"
    origin = "" if is_new_gear(setup.game, place) else origin_of(place.setting, value)
    return "designer's" if origin == "yours" else origin


def _is_usual(setup: Setup, place: Place) -> bool:
    """Return whether a setting is worth showing even at its default."""
    declared = place.setting
    if place.part in ("rules", "matchup"):
        return not declared.optional or place.path in setup.showcase.rules
    if isinstance(declared.kind, Choice):
        return False
    if place.field in setup.showcase.lists:
        return _is_carried(setup, place) and bool(options(setup, place))
    return not declared.optional and declared.default is not None and place.field not in NOT_IN_A_FIGHT


def control(setup: Setup, place: Place, value: object) -> View:
    """Return a setting's control. `main` ones always show, and others on demand. `compact` ones stand side by side."""
    declared, widget, usual = place.setting, _widget(setup, place, value), _is_usual(setup, place)
    view: View = {
        "key": place.path,
        "label": sentence_case(declared.label),
        "value": place.shown(value),
        "about": "" if declared.about == declared.label else declared.about,
        "takes": declared.kind.describe(),
        "main": usual or value != declared.default,
        "compact": usual and place.part == "fighter" and widget["widget"] in ("number", "flag", "menu"),
        **widget,
    }
    if place.part != "fighter":
        view["origin"] = _origin(setup, place, value)
    if place.shown(value) == "top":
        view["inForce"] = str(setup.terms.rules.sides)
    return view
