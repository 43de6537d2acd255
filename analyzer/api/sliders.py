"""The widget that `explore` gives each setting."""

from contextlib import suppress
from typing import Any

from analyzer.errors import InputError
from analyzer.games.brawl.plans import BEST, STOCK_PLANS, USUAL_PLAN
from analyzer.games.teams import Members
from analyzer.mechanics.kit import NO_TRAITS, UNARMED, own_traits
from analyzer.model.fields import Choice
from analyzer.settings import sizes
from analyzer.settings.config import Character
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook
from analyzer.settings.teams import MemberReader

OF_HIS_KIT = "that of his kit"
"""The plan of a brawler who is given none."""


def _choices(book: Rulebook, place: Place) -> list[str] | None:
    """None for a value that is typed."""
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


def control(widgets: Any, book: Rulebook, place: Place, value: Any, span: range | None) -> Any:
    """None if there is nothing to choose, as for traits in a game that has none."""
    label = place.label if place.part == "gear" else place.setting.label
    look = {
        "description": label,
        "style": {"description_width": "145px" if place.part == "rules" else "100px"},
        "layout": {"width": "290px", "height": "24px", "margin": "0"},
    }
    if span and isinstance(value, int):
        limits = {"min": min(span[0], value), "max": max(span[-1], value)}
        return widgets.IntSlider(value=value, **limits, continuous_update=False, **look)
    if place.setting.kind.is_flag:
        return widgets.Checkbox(value=value, **look)
    choices = _choices(book, place)
    if choices is None:
        return widgets.Text(value=str(value), continuous_update=False, **look)
    value = "none" if value is None else value  # To a dropdown, None means that nothing is chosen.
    labels = {choice: place.shown(choice) for choice in [*choices, value]}
    if place.field == "plan" and value == "none":
        labels[value] = OF_HIS_KIT if book.names["kit"] else USUAL_PLAN
    if len(labels) == 1:
        return None
    return widgets.Dropdown(options=[(text, choice) for choice, text in labels.items()], value=value, **look)


class Team:
    """A team's list and its Number, which is how many fighters it has in all. Each control follows the other."""

    def __init__(self, book: Rulebook, character: Character, side: str, text: Any, number: Any) -> None:
        assert book.members
        self._reader, self._text, self._number = MemberReader(book.game, book.members.game, book.config), text, number
        self._typed: Members | None = sizes.listed(book, character, side)
        """None while the text is no list."""
        self._count()
        self._write()
        text.observe(lambda change: self._read(), names="value")
        number.observe(lambda change: self._write(), names="value")

    def members(self, number: int | None = None) -> Members | str:
        return sizes.resized(self._typed, number or self._number.value) if self._typed else str(self._text.value)

    def _count(self) -> None:
        if self._typed:
            self._number.max = max(self._number.max, sizes.size(self._typed))
            self._number.value = sizes.size(self._typed)

    def _write(self) -> None:
        self._text.value = str(self.members())

    def _read(self) -> None:
        if not self._typed or self._text.value != str(self.members()):
            self._typed = None
            with suppress(InputError):  # The odds then say what is wrong with it.
                self._typed = Members(self._reader.members(self._text.value))
            self._count()
