"""One fighter's text as a form, and what an edit in the form does to the text."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError
from analyzer.games.brawl.combatant import has_kit_for
from analyzer.games.brawl.model import names_in
from analyzer.games.brawl.plans import STOCK_PLANS
from analyzer.laboratory import texts
from analyzer.laboratory.controls import View, control
from analyzer.laboratory.setup import Setup
from analyzer.model.fields import settings_of
from analyzer.settings import fighters, paths
from analyzer.settings.config import Character
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook


class FighterText(NamedTuple):
    """A whole side, or one member of a team."""

    setup: Setup
    side: str
    text: str

    @property
    def _book(self) -> Rulebook:
        return self.setup.book.members or self.setup.book

    def _character(self) -> Character:
        """Return him with his gear unchecked, so that a name that has gone can still be taken off in the form."""
        book = self._book
        return fighters.describe(self.text, book.game, book.config, book.names)

    def value(self, field: str) -> object:
        """Return a field as his text, the roster, the config or the default gives it."""
        return getattr(self._book.fighter(self._character(), self.side), field)

    def in_force(self, field: str) -> object:
        """Return a field's value. For one on auto, that is what his kit and his other stats make of it."""
        value = self.value(field)
        if value is not None and field != "plan":
            return value
        with suppress(InputError):  # The setup has noted it.
            side = self._book.side(self._character(), self.side)
            return getattr(side, "from_gear", {}).get(field, getattr(side, field, None))
        return value

    def _plan_control(self, value: object, default: object) -> View:
        has, banned = names_in(str(self.value("has"))), names_in(str(self.value("banned")))
        actions = self.setup.terms.gear.items()
        allowed = (f"{name} ({one.ap} AP)" for name, one in actions if has_kit_for(one, has) and name not in banned)
        plan = str(self.in_force("plan") or "")
        hints = [
            f"In use: {STOCK_PLANS.get(plan, plan)}.",
            f"It may name {words.listed(allowed, len(actions))}.",
        ]
        return {"value": "" if value is default else value, "placeholder": plan, "main": True, "hints": hints}

    def picked(self) -> str:
        """Return the name from the roster that the text starts with, if any."""
        base = texts.named_in(self._book, self.text)
        return base.name if base else ""

    def controls(self, prefix: str) -> list[View]:
        """Return his controls, whose keys are `prefix` and a field. There are none if the text cannot be read."""
        try:
            character = self._character()
            values = self._book.fighter(character, self.side).fields()
        except InputError:  # The setup has noted it.
            return []
        controls = []
        for field, declared in settings_of(self._book.game.fighter).items():
            if not paths.is_in_a_fight(field, declared):
                continue
            place = paths.locate(self._book.game, f"{self.side}.{field}")
            view = control(self.setup, place, values[field]) | {"key": f"{prefix}{field}"}
            if field == "plan" and not self._book.game.mechanic:
                view |= self._plan_control(values[field], declared.default)
            elif values[field] is None and self.in_force(field) is not None:
                view["inForce"] = place.shown(self.in_force(field))
            controls.append(view)
        return controls

    def _says_nothing(self, place: Place, value: object, without: Character) -> bool:
        """Return whether the text can do without this value. Main stats stay in it, as `F3` does."""
        if place.field == "plan" or (type(value) is int and not place.setting.optional):
            return False
        return bool(getattr(self._book.fighter(without, self.side), place.field) == value)

    def without_gear(self, gone: Collection[str]) -> str:
        """Return the text without this gear, and without a plan that names any of it."""
        fields = self._character().fields
        named = [field for field in (*self.setup.showcase.lists, "plan") if isinstance(fields.get(field), str)]
        text = self.text
        for field in named:
            kept = texts.without_names(str(fields[field]), gone)
            if kept != fields[field]:
                text = self._replace(text=text).with_field(paths.locate(self._book.game, field), kept)
        return text

    def with_field(self, place: Place, raw: str) -> str:
        """Return the text with another value. An empty one leaves the field to the roster or the default."""
        character, base = self._character(), texts.named_in(self._book, self.text)
        fields = {field: value for field, value in character.fields.items() if field != place.field}
        if base and place.field in base.fields:
            fields[place.field] = base.fields[place.field]
        if raw.strip():
            value = place.parse(raw)
            if not self._says_nothing(place, value, replace(character, fields=fields)):
                fields[place.field] = value
        return texts.written(self._book, fields, base)
