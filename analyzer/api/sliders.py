"""The controls of `explore`: a widget for each setting, and the matchup that they stand at.

It imports ipywidgets, so `explore` imports it only once it is called.
"""

import math
from collections.abc import Callable
from contextlib import suppress

import ipywidgets
from ipywidgets import Widget

from analyzer.errors import InputError
from analyzer.games.brawl.plans import BEST, STOCK_PLANS, USUAL_PLAN
from analyzer.games.teams import COPIES, MEMBERS, Members
from analyzer.mechanics.kit import NO_TRAITS, UNARMED, own_traits
from analyzer.model.fields import Choice
from analyzer.settings import paths, sizes
from analyzer.settings.config import Character
from analyzer.settings.paths import SIDES, Place
from analyzer.settings.rulebook import Rulebook
from analyzer.settings.teams import MemberReader
from analyzer.study.sweep import Sweep

WRAPPING = {"flex_flow": "row wrap", "align_items": "flex-start", "grid_gap": "0 20px"}
"""The layout of boxes that stand side by side where there is room."""
_OF_HIS_KIT = "that of his kit"
"""The plan of a brawler who is given none."""


class Controls:
    """A box of widgets for each side, and one for the rules."""

    def __init__(self, sweep: Sweep, on_move: Callable[[], None]) -> None:
        self._book = book = sweep.book
        self._characters = {"a": sweep.a, "b": sweep.b}
        self.by_path: dict[str, Widget] = {}
        self.box = ipywidgets.Box([*map(self._box_of_side, SIDES), self._box_of_rules()], layout=WRAPPING)
        self.box.add_class("melee-odds-controls")

        self.teams: dict[str, Team] = {}
        if book.members:
            for side, character in self._characters.items():
                text, number = self.by_path[f"{side}.{MEMBERS}"], self.by_path[f"{side}.{COPIES}"]
                self.teams[side] = Team(book, character, side, text, number)
        self._first_values = {path: control.value for path, control in self.by_path.items()}
        for control in self.by_path.values():
            control.observe(lambda change: on_move(), names="value")

    def _box_of_side(self, side: str) -> Widget:
        fighter = self._book.fighter(self._characters[side], side)
        controls = []
        for field, span in self._book.game.showcase.fields.items():
            place = paths.locate(self._book.game, f"{side}.{field}")
            controls += self._added(place, getattr(fighter, field), span)
        return _box(side.upper(), controls)

    def _box_of_rules(self) -> Widget:
        controls = []
        for path, span in self._book.game.showcase.rules.items():
            place = paths.locate(self._book.game, path)
            controls += self._added(place, self._book.value(place), span)
        return _box("Rules", controls)

    def _added(self, place: Place, value: object, span: range | None) -> list[Widget]:
        """Make a setting's control and return it, or return nothing if there is nothing to choose."""
        control = _control(self._book, place, value, span)
        if control is None:
            return []
        self.by_path[place.path] = control
        return [control]

    def settings(self) -> dict[str, object]:
        """Return the settings that were given, and those of the controls that have moved."""
        settings = {path: value for path, (_, value) in self._book.given.items()}
        for path, control in self.by_path.items():
            if control.value != self._first_values[path]:
                settings[path] = control.value
        if not self.teams:
            return settings
        # A team's members and their number are in its character.
        return {path: value for path, value in settings.items() if path.rpartition(".")[2] not in (MEMBERS, COPIES)}

    def character(self, side: str, besides: str = "") -> Character:
        """Return a side, named after what it now is, since its own name may no longer be true.

        The field `besides` is left out of the name.
        """
        character = self._characters[side]
        if side in self.teams:
            members = self.teams[side].members()
            return Character(str(members), {**character.fields, MEMBERS: members, COPIES: 1})

        fighter = self._book.fighter(character, side)
        of_controls, of_other_fields = [], []
        for place in paths.stock_places(self._book.game).values():
            if place.part != "fighter" or place.owner != side or place.field == besides:
                continue
            value = getattr(fighter, place.field, self._book.value(place))
            if place.path in self.by_path:
                of_controls += _in_a_name(place, self.by_path[place.path])
            elif value != place.setting.default:
                of_other_fields.append(f"{place.field}={place.shown(value)}")
        return Character(", ".join(of_controls + of_other_fields), character.fields)


def _in_a_name(place: Place, control: Widget) -> list[str]:
    """Return what a control adds to its fighter's name, such as "Body 4" or "axe". It may be nothing."""
    if isinstance(control.value, bool):
        label = place.setting.label
        if control.value:
            return [label]
        return [f"no {label}"] if place.setting.default else []
    if not isinstance(control.value, str):
        return [f"{place.setting.label} {control.value}"]
    if control.value == "none" or getattr(control, "label", "") == _OF_HIS_KIT:
        return []
    return [control.value]


def _box(title: str, controls: list[Widget]) -> Widget:
    heading = ipywidgets.HTML(f"<b>{title}</b>", layout={"height": "24px", "margin": "0"})
    return ipywidgets.VBox([heading, *controls])


def _control(book: Rulebook, place: Place, value: object, span: range | None) -> Widget | None:
    """Return a setting's widget, or None if there is nothing to choose, as for traits in a game that has none."""
    look = {
        "description": place.label if place.part == "gear" else place.setting.label,
        "style": {"description_width": "145px" if place.part == "rules" else "100px"},
        "layout": {"width": "290px", "height": "24px", "margin": "0"},
    }
    if span and isinstance(value, int):
        lowest, highest = min(span[0], value), max(span[-1], value)
        step = math.gcd(span.step, value - span[0])  # The range's own step, unless that would miss his value.
        return ipywidgets.IntSlider(value=value, min=lowest, max=highest, step=step, continuous_update=False, **look)
    if place.setting.kind.is_flag:
        return ipywidgets.Checkbox(value=bool(value), **look)
    choices = _choices(book, place)
    if choices is None:
        return ipywidgets.Text(value=str(value), continuous_update=False, **look)

    chosen = "none" if value is None else value  # To a dropdown, None means that nothing is chosen.
    labels = {choice: place.shown(choice) for choice in [*choices, chosen]}
    if place.field == "plan" and chosen == "none":
        labels[chosen] = _OF_HIS_KIT if book.names["kit"] else USUAL_PLAN
    if len(labels) == 1:
        return None
    return ipywidgets.Dropdown(options=[(label, choice) for choice, label in labels.items()], value=chosen, **look)


def _choices(book: Rulebook, place: Place) -> list[str] | None:
    """Return the entries of a setting's dropdown, or None if its value is typed."""
    if place.path == "start" and book.game.mechanic:
        return list(book.game.mechanic.starts(book.terms))
    if isinstance(place.setting.kind, Choice):
        return list(place.setting.kind.choices)
    if place.field == "weapons":
        return [UNARMED, *map(str, book.game.stock_builds(book.terms).values.get("weapons", ()))]
    if place.field == "traits":
        return [NO_TRAITS, *own_traits(book.terms)]
    if place.field == "has":
        return ["none", *book.names["kit"]]
    if place.field == "plan":
        return [*STOCK_PLANS, BEST]
    return None


class Team:
    """A team's list and its Number, which is how many fighters it has in all. Each control follows the other."""

    def __init__(self, book: Rulebook, character: Character, side: str, text: Widget, number: Widget) -> None:
        assert book.members
        self._reader = MemberReader(book.game, book.members.game, book.config)
        self._text = text
        self._number = number
        self._typed: Members | None = sizes.listed(book, character, side)
        """The list as it was last typed, or None while the text is no list."""
        self._show_number()
        self._show_list()
        text.observe(lambda change: self._read_list(), names="value")
        number.observe(lambda change: self._show_list(), names="value")

    def members(self, number: int | None = None) -> Members | str:
        """Return the team at this size, by default its Number. Text that is no list is returned as it is."""
        if self._typed is None:
            return str(self._text.value)
        return sizes.resized(self._typed, number or self._number.value)

    def _show_number(self) -> None:
        if self._typed:
            self._number.max = max(self._number.max, sizes.size(self._typed))
            self._number.value = sizes.size(self._typed)

    def _show_list(self) -> None:
        self._text.value = str(self.members())

    def _read_list(self) -> None:
        was_written_by_us = self._typed and self._text.value == str(self.members())
        if was_written_by_us:
            return
        self._typed = None
        with suppress(InputError):  # The odds then say what is wrong with it.
            self._typed = Members(self._reader.members(self._text.value))
        self._show_number()
