"""What differs between two configs: their rules, gear, fighters and claims, old to new."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Literal, NamedTuple

from analyzer.errors import at, quote
from analyzer.games.protocol import Game
from analyzer.mechanics.steps.model import STEPS, StepText
from analyzer.model.fields import show
from analyzer.settings import paths
from analyzer.settings.config import Character, Claim, Config, name_key
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook


class Edit(NamedTuple):
    """`path` is as in balance.toml. For a whole thing that came or went, `new` or `old` holds its fields."""

    path: str
    status: Literal["changed", "added", "removed"]
    old: str = ""
    new: str = ""

    def __str__(self) -> str:
        if self.status == "changed":
            return f"{self.path} from {self.old} to {self.new}"
        detail = self.old or self.new
        return f"{self.path} {self.status} ({detail})" if detail else f"{self.path} {self.status}"


def _spelt(values: Mapping[str, str]) -> str:
    return ", ".join(f"{field}={value}" for field, value in values.items())


def _places(book: Rulebook) -> dict[str, Place]:
    return {place.path: place for place in (*book.places(), *(place for place, _ in book.filed.values()))}


def _text(book: Rulebook, path: str) -> str | None:
    """None if this game has no such setting. One side's field that is not set follows the one for both sides."""
    if (place := paths.find(book.game, path)) is None:
        return None
    if place.part == "fighter" and place.path not in book.filed:
        place = paths.locate(book.game, place.field)
    return place.shown(book.value(place))


def _changed(path: str, old: str, new: str) -> Edit:
    """Of a step's text, only the lines that differ."""
    if "\n" in old + new:
        lines = list(difflib.Differ().compare(old.split("\n"), new.split("\n")))
        old, new = (" / ".join(line[2:].strip() for line in lines if line[0] == sign) for sign in "-+")
    return Edit(
        path,
        "changed",
        *(quote(text, 200) if " " in text and path.startswith(STEPS) else text or "nothing" for text in (old, new)),
    )


def _has(book: Rulebook, place: Place) -> bool:
    return place.part != "gear" or place.owner in book.names.get(place.section, ())


def _settings(old: Rulebook, new: Rulebook) -> Iterator[Edit]:
    """But for those of gear that only one has."""
    for path, place in {**_places(new), **_places(old)}.items():
        before, after = _text(old, path), _text(new, path)
        if not (_has(old, place) and _has(new, place)) or before == after:
            continue
        if before is not None and after is not None:
            yield _changed(path, before, after)
        elif place.setting.origin == "yours" and not place.setting.optional:
            yield Edit(path, "removed" if after is None else "added", before or "", after or "")
    orders = [
        [name for name in one.names.get(STEPS, ()) if name in other.names.get(STEPS, ())]
        for one, other in ((old, new), (new, old))
    ]
    if orders[0] != orders[1]:
        yield Edit(STEPS, "changed", *map(", ".join, orders))


def _own_gear(book: Rulebook, other: Rulebook) -> dict[str, str]:
    """The gear and the steps that the other lacks: their fields as text, by path."""
    items: dict[str, dict[str, str]] = {}
    for place in (place for place in _places(book).values() if not _has(other, place)):
        fields = items.setdefault(f"{place.section}.{place.owner}", {})
        if place.path in book.filed or (place.section == STEPS and book.value(place) != getattr(StepText, place.field)):
            fields[place.field] = " / ".join(map(str.strip, place.shown(book.value(place)).split("\n")))
    return {path: _spelt(values) for path, values in items.items()}


def _gear(old: Rulebook, new: Rulebook) -> Iterator[Edit]:
    yield from (Edit(path, "added", new=text) for path, text in _own_gear(new, old).items())
    yield from (Edit(path, "removed", old=text) for path, text in _own_gear(old, new).items())


def _field_texts(book: Rulebook, fighter: Character, names: Sequence[str]) -> dict[str, str]:
    """With the default in place of a field that he was not given."""
    with at(", ".join([*book.config.sources[:1], f"{book.game.fighter_section}.{fighter.name}"])):
        typed = book.fighter(fighter)
    places = paths.stock_places(book.game)
    values = {name: getattr(typed, name, None) for name in names if name != "name"}
    return {name: places[name].shown(value) if name in places else show(value) for name, value in values.items()}


def _changed_fields(path: str, old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Edit]:
    for field, text in new.items():
        if text != old[field]:
            yield Edit(f"{path}.{field}", "changed", old[field], text)


def _fighters(old: Rulebook, new: Rulebook) -> Iterator[Edit]:
    game = old.game
    before = {name_key(one.name): one for one in old.config.rosters.get(game.name, ())}
    for now in new.config.rosters.get(game.name, ()):
        path, was = f"{game.fighter_section}.{now.name}", before.pop(name_key(now.name), None)
        if was is None:
            yield Edit(path, "added", new=_spelt(_field_texts(new, now, list(now.fields))))
        elif was.fields != now.fields:
            names = [name for name in {**was.fields, **now.fields} if was.fields.get(name) != now.fields.get(name)]
            yield from _changed_fields(path, _field_texts(old, was, names), _field_texts(new, now, names))
    for was in before.values():
        yield Edit(f"{game.fighter_section}.{was.name}", "removed", _spelt(_field_texts(old, was, list(was.fields))))


def _claim_text(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + _spelt({str(path): _claim_text(item) for path, item in sorted(value.items())}) + "}"
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(_claim_text, value))}]"
    return show(value).removesuffix(".0") if isinstance(value, float) else show(value)


def _claim_texts(claim: Claim) -> dict[str, str]:
    return {field.name: _claim_text(getattr(claim, field.name)) for field in fields(claim) if field.name != "name"}


def _claim_summary(claim: Claim) -> str:
    """The fields that say anything."""
    defaults = {field.name: field.default for field in fields(claim)}
    said = {name for name, default in defaults.items() if getattr(claim, name) not in (default, {})}
    return _spelt({name: text for name, text in _claim_texts(claim).items() if name in said})


def _claims(old: Sequence[Claim], new: Sequence[Claim]) -> Iterator[Edit]:
    """Claims of one name are paired in their order."""
    before = list(old)
    for now in new:
        path, was = f"claims.{now.name}", next((claim for claim in before if claim.name == now.name), None)
        if was is None:
            yield Edit(path, "added", new=_claim_summary(now))
        else:
            before.remove(was)
            yield from _changed_fields(path, _claim_texts(was), _claim_texts(now))
    yield from (Edit(f"claims.{was.name}", "removed", _claim_summary(was)) for was in before)


def edits(old: Config, new: Config, games: Sequence[Game]) -> list[Edit]:
    """What two games share is listed once."""
    found: list[Edit] = []
    for game in games:
        before, after = (Rulebook.open(config.game(game.name), config) for config in (old, new))
        found += [*_settings(before, after), *_gear(before, after), *_fighters(before, after)]
    names = [game.name for game in games]
    old_claims, new_claims = ([claim for claim in config.claims if claim.game in names] for config in (old, new))
    return list(dict.fromkeys([*found, *_claims(old_claims, new_claims)]))
