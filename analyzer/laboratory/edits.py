"""Writing settings into the game's text, and telling how it differs from the text that was opened.

No list of edits is kept. An *edit* is a setting whose value in the text is no longer the one that it was opened with.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from analyzer.errors import InputError, quote
from analyzer.files import editing
from analyzer.files.key_lines import Keys
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.source import Source
from analyzer.laboratory.texts import without_names
from analyzer.mechanics.steps.model import OWN_DICE, SECTIONS, STEPS
from analyzer.settings import paths, writing
from analyzer.settings.paths import Place

_DECLARED = (*SECTIONS, OWN_DICE)
"""The sections whose lines bring their settings into being, and so cannot be left out."""


class Edit(NamedTuple):
    place: Place
    value: object


class NewGear(NamedTuple):
    section: str
    noun: str
    name: str

    @property
    def key(self) -> str:
        return f"{self.section}.{self.name}"


# How the text differs


def _edit_in(source: Source, path: str) -> Edit | None:
    """Return a setting's place and value in a text, or None if the text has no such rule or piece of gear."""
    for book in source.books.values():
        place = paths.find(book.game, path)
        if place and (place.part != "gear" or place.owner in book.names[place.section]):
            return Edit(place, book.value(place))
    return None


def _paths_written_in(source: Source) -> Iterator[str]:
    """Yield the path of each setting that a text gives. A designer's own rules are all given, being declared."""
    yield from source.config.settings
    for book in source.books.values():
        yield from (path for path, place in paths.stock_places(book.game).items() if place.section in _DECLARED)


def edits_in(setup: Setup) -> list[Edit]:
    """Return the rules and the settings of gear that have changed. Those of new gear and of steps do not count."""
    if setup.source is setup.as_opened:
        return []
    edits = []
    for path in dict.fromkeys([*_paths_written_in(setup.source), *_paths_written_in(setup.as_opened)]):
        now, earlier = _edit_in(setup.source, path), _edit_in(setup.as_opened, path)
        if now and earlier and now.value != earlier.value and now.place.section != STEPS:
            edits.append(now)
    return edits


def is_edited(setup: Setup, place: Place) -> bool:
    if setup.source is setup.as_opened:
        return False
    earlier = _edit_in(setup.as_opened, place.path)
    return earlier is not None and earlier.value != setup.book.value(place)


def _gear_of(source: Source) -> list[NewGear]:
    gear = []
    for book in source.books.values():
        for section in book.game.gear_sections:
            if section.name != STEPS:
                gear += [NewGear(section.name, section.noun, name) for name in book.names[section.name]]
    return list(dict.fromkeys(gear))


def new_gear_in(setup: Setup) -> list[NewGear]:
    """Return the gear that the text has, and did not have when it was opened."""
    earlier = set(_gear_of(setup.as_opened))
    return [gear for gear in _gear_of(setup.source) if gear not in earlier]


# Writing


def _as_toml(place: Place, value: object) -> object:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return place.shown(value) if value is None else writing.as_plain(value)


def _keys(setup: Setup, place: Place) -> Keys:
    return writing.keys_of(place, setup.config)


def _was_left_out(setup: Setup, place: Place, value: object) -> bool:
    """Return whether the text that was opened had this value by saying nothing of it."""
    if place.section in _DECLARED or value != place.setting.default or not _edit_in(setup.as_opened, place.path):
        return False
    return editing.value_at(setup.as_opened.text, writing.keys_of(place, setup.as_opened.config)) is None


def _without_line(setup: Setup, place: Place, text: str) -> str:
    """Return the text without a setting's line. A heading that is left empty goes too, unless it brings in gear."""
    keys = _keys(setup, place)
    text = editing.without(text, keys)
    if len(keys) > 1 and not paths.is_new_gear(setup.game, place) and editing.value_at(text, keys[:-1]) == {}:
        return editing.without(text, keys[:-1])
    return text


def text_with(setup: Setup, settings: Mapping[str, str], text: str) -> str:
    """Return a text with these settings, as they were typed. An empty one goes back to the value it was opened with."""
    for path, raw in settings.items():
        place = setup.place_of(path)
        if raw.strip():
            value = place.parse(raw)
        else:
            earlier = _edit_in(setup.as_opened, place.path)
            value = earlier.value if earlier else place.setting.default
        now = _edit_in(setup.source, place.path)
        if now and now.value == value:
            continue
        if _was_left_out(setup, place, value):
            text = _without_line(setup, place, text)
        else:
            text = editing.with_value(text, _keys(setup, place), _as_toml(place, value))
    return text


def with_settings(setup: Setup, settings: Mapping[str, str]) -> Setup:
    """Return the setup with these rules and settings of gear written into its text. They are checked together."""
    if not settings:
        return setup
    return setup.with_text(text_with(setup, settings, setup.source.text))


def proposal(setup: Setup, changes: writing.Changes) -> dict[str, object]:
    """Return how to write some values into the text, how to undo that, and the digest of the game that comes of it."""
    text = setup.source.text
    lines: list[editing.Change] = [(_keys(setup, place), _as_toml(place, value)) for place, value in changes]
    after = setup.with_text(editing.with_values(text, lines))
    return {"apply": lines, "undo": editing.undoing(text, lines), "leadsTo": after.source.digest}


def with_new_gear(setup: Setup, section_name: str, typed: str) -> Setup:
    """Return the setup with a new piece of gear, which has the defaults of the fields that it must have."""
    section = paths.gear_section(setup.game, section_name)
    if section is None or not typed.strip():
        raise InputError("give it a name first")
    name = section.key_of(typed)
    for other in setup.game.gear_sections:
        could_be_confused = other is section or (other.carried and section.carried)
        if could_be_confused and name in setup.book.names[other.name]:
            raise InputError(f"{quote(name)} is already one of the {other.name}")
    places = list(paths.gear_places(section, name))
    needed = [place for place in places if place.field in section.needs] or places[:1]
    text = setup.source.text
    for place in needed:
        text = editing.with_value(text, _keys(setup, place), _as_toml(place, place.setting.default))
    return setup.with_text(text)


def text_without_gear(setup: Setup, gone: Collection[NewGear], text: str) -> str:
    """Return a text without these pieces of gear. They also leave the lists of other gear that name them."""
    names, keys = [gear.name for gear in gone], [gear.key for gear in gone]
    for path, value in setup.config.settings.items():
        place = setup.place_of(path)
        goes_itself = f"{place.section}.{place.owner}" in keys
        if isinstance(value, str) and not goes_itself and without_names(value, names) != value:
            text = text_with(setup, {path: without_names(value, names)}, text)
    for gear in gone:
        text = editing.without(text, (gear.section, gear.name))
    return text
