"""Which controls `explore` gives each game, and the widget for each."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from analyzer.games.brawl.plans import BEST, STOCK_PLANS
from analyzer.games.duel.loadouts import NO_TRAITS, UNARMED
from analyzer.games.duel.stock import own_traits, usual_loadouts
from analyzer.model.fields import Choice, Flag
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook

Span = tuple[int, int] | None
"""A slider's ends, or None for a menu, a box to tick or one to type in."""


class Panel(NamedTuple):
    fighters: tuple[str, str]
    fields: Mapping[str, Span]
    rules: Mapping[str, Span]
    mapped: str
    """The field that the heatmap varies for both sides."""
    mapped_values: range


PANELS = {
    "duel": Panel(
        ("F6 knife", "F3 sword"),
        {"fightin": (0, 12), "body": (0, 8), "wounds": (1, 5), "weapons": None, "traits": None},
        {
            "start": None,
            "duel.reach": None,
            "duel.wound": None,
            "duel.critical_on": None,
            "duel.critical_margin": (1, 6),
            "duel.hit_on": (2, 6),
        },
        "fightin",
        range(1, 9),
    ),
    "brawl": Panel(
        ("average", "average"),
        {
            "strength": (1, 10),
            "agility": (1, 10),
            "endurance": (1, 10),
            "unarmed": (0, 120),
            "melee": (0, 120),
            "has": None,
            "plan": None,
        },
        {"brawl.escape": None, "brawl.held_can_parry": None, "actions.kick.ap": (2, 7), "actions.clinch.ap": (2, 7)},
        "unarmed",
        range(30, 91, 20),
    ),
    "gang": Panel(
        ("3x F2 knife", "F4 W2 axe"),
        {"members": None, "count": (1, 20), "nerve": (0, 12)},
        {
            "start": None,
            "gang.most_attackers": (1, 6),
            "gang.outnumber_dice": (0, 3),
            "gang.outnumber_score": (0, 3),
            "gang.strikes_back": None,
            "gang.rout_at": (1, 100),
        },
        "count",
        range(1, 7),
    ),
}

OF_HIS_KIT = "that of his kit"
"""The plan of a brawler who is given none."""


def _choices(book: Rulebook, place: Place) -> list[str] | None:
    """None for a value that is typed."""
    if isinstance(place.setting.kind, Choice):
        return list(place.setting.kind.choices)
    if place.field == "weapons":
        return [UNARMED, *usual_loadouts(book.terms)]
    if place.field == "traits":
        return [NO_TRAITS, *own_traits(book.terms)]
    if place.field == "has":
        return ["none", *book.names["kit"]]
    if place.field == "plan":
        return [*STOCK_PLANS, BEST]
    return None


def control(widgets: Any, book: Rulebook, place: Place, value: Any, span: Span) -> Any:
    """None if there is nothing to choose, as for traits in a game that has none."""
    label = place.label if place.part == "gear" else place.setting.label
    look = {
        "description": label,
        "style": {"description_width": "145px" if place.part == "rules" else "100px"},
        "layout": {"width": "290px", "height": "24px", "margin": "0"},
    }
    if span:
        limits = {"min": min(span[0], value), "max": max(span[1], value)}
        return widgets.IntSlider(value=value, **limits, continuous_update=False, **look)
    if isinstance(place.setting.kind, Flag):
        return widgets.Checkbox(value=value, **look)
    choices = _choices(book, place)
    if choices is None:
        return widgets.Text(value=str(value), continuous_update=False, **look)
    labels = {choice: place.shown(choice) for choice in [*choices, value]}
    if place.field == "plan" and value is place.setting.default and book.names["kit"]:
        labels[value] = OF_HIS_KIT
    if len(labels) == 1:
        return None
    return widgets.Dropdown(options=[(text, choice) for choice, text in labels.items()], value=value, **look)
