"""What differs between two configs: their rules, gear, fighters and claims, from old to new."""

import dataclasses
import difflib
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from analyzer.errors import at, quote
from analyzer.games.protocol import Game
from analyzer.mechanics.steps.model import STEPS, StepText
from analyzer.model.fields import show
from analyzer.settings import paths
from analyzer.settings.config import Character, Claim, Config, name_key
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook

_LONGEST_STEP = 200


@dataclasses.dataclass(frozen=True)
class Edit:
    """One difference, with its path and values as in balance.toml. A thing that came or went has all its fields."""

    path: str
    status: Literal["changed", "added", "removed"]
    old: str = ""
    new: str = ""


def _joined(fields: Mapping[str, str]) -> str:
    return ", ".join(f"{field}={value}" for field, value in fields.items())


def _changed_fields(path: str, old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Edit]:
    for field, text in new.items():
        if text != old[field]:
            yield Edit(f"{path}.{field}", "changed", old[field], text)


# Rules and gear


def _places(book: Rulebook) -> dict[str, Place]:
    """Return every setting by its path, with those that the config gives to one side alone."""
    filed = [place for place, _ in book.filed.values()]
    return {place.path: place for place in (*book.places(), *filed)}


def _lacks_the_gear(book: Rulebook, place: Place) -> bool:
    return place.part == "gear" and place.owner not in book.names.get(place.section, ())


def _value_text(book: Rulebook, path: str) -> str | None:
    """Return a setting's value, or None if this game has no such setting."""
    place = paths.find(book.game, path)
    if place is None:
        return None
    if place.part == "fighter" and place.path not in book.filed:  # One side's field then follows that of both.
        place = paths.locate(book.game, place.field)
    return place.shown(book.value(place))


def _lines_that_differ(old: str, new: str) -> tuple[str, str]:
    lines = list(difflib.Differ().compare(old.split("\n"), new.split("\n")))
    removed = [line[2:].strip() for line in lines if line.startswith("-")]
    added = [line[2:].strip() for line in lines if line.startswith("+")]
    return " / ".join(removed), " / ".join(added)


def _changed_setting(path: str, old: str, new: str) -> Edit:
    def shown(text: str) -> str:
        is_code = path.startswith(STEPS) and " " in text
        return quote(text, _LONGEST_STEP) if is_code else text or "nothing"

    if "\n" in old or "\n" in new:
        old, new = _lines_that_differ(old, new)
    return Edit(path, "changed", shown(old), shown(new))


def _settings(old: Rulebook, new: Rulebook) -> Iterator[Edit]:
    """Yield the settings that differ, but for those of gear that only one of the two has."""
    for path, place in (_places(new) | _places(old)).items():
        before, after = _value_text(old, path), _value_text(new, path)
        if before == after or _lacks_the_gear(old, place) or _lacks_the_gear(new, place):
            continue
        if before is not None and after is not None:
            yield _changed_setting(path, before, after)
        elif place.setting.origin == "yours" and not place.setting.optional:
            yield Edit(path, "removed" if after is None else "added", before or "", after or "")


def _order_of_steps(old: Rulebook, new: Rulebook) -> Iterator[Edit]:
    old_steps, new_steps = old.names.get(STEPS, ()), new.names.get(STEPS, ())
    before = [name for name in old_steps if name in new_steps]
    after = [name for name in new_steps if name in old_steps]
    if before != after:
        yield Edit(STEPS, "changed", ", ".join(before), ", ".join(after))


def _gear_only_in(book: Rulebook, other: Rulebook) -> dict[str, str]:
    """Return the gear and the steps that the other book lacks: by path, their fields."""
    items: dict[str, dict[str, str]] = {}
    for place in _places(book).values():
        if not _lacks_the_gear(other, place):
            continue
        fields, value = items.setdefault(f"{place.section}.{place.owner}", {}), book.value(place)
        is_written_in_a_step = place.section == STEPS and value != getattr(StepText, place.field)
        if place.path in book.filed or is_written_in_a_step:
            fields[place.field] = " / ".join(line.strip() for line in place.shown(value).split("\n"))
    return {path: _joined(fields) for path, fields in items.items()}


def _gear(old: Rulebook, new: Rulebook) -> Iterator[Edit]:
    for path, fields in _gear_only_in(new, old).items():
        yield Edit(path, "added", new=fields)
    for path, fields in _gear_only_in(old, new).items():
        yield Edit(path, "removed", old=fields)


# Fighters


def _fighter_texts(book: Rulebook, fighter: Character, fields: Sequence[str]) -> dict[str, str]:
    """Return these fields of his, with the default in place of any that he was not given."""
    with at(", ".join([*book.config.sources[:1], f"{book.game.fighter_section}.{fighter.name}"])):
        typed = book.fighter(fighter)
    places = paths.stock_places(book.game)
    values = {field: getattr(typed, field, None) for field in fields if field != "name"}
    return {field: places[field].shown(value) if field in places else show(value) for field, value in values.items()}


def _fighters(old: Rulebook, new: Rulebook) -> Iterator[Edit]:
    game = old.game
    unmatched = {name_key(fighter.name): fighter for fighter in old.config.rosters.get(game.name, ())}
    for now in new.config.rosters.get(game.name, ()):
        path = f"{game.fighter_section}.{now.name}"
        was = unmatched.pop(name_key(now.name), None)
        if was is None:
            yield Edit(path, "added", new=_joined(_fighter_texts(new, now, list(now.fields))))
        elif was.fields != now.fields:
            fields = [field for field in {**was.fields, **now.fields} if was.fields.get(field) != now.fields.get(field)]
            yield from _changed_fields(path, _fighter_texts(old, was, fields), _fighter_texts(new, now, fields))
    for was in unmatched.values():
        path = f"{game.fighter_section}.{was.name}"
        yield Edit(path, "removed", old=_joined(_fighter_texts(old, was, list(was.fields))))


# Claims


def _as_typed(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + _joined({str(path): _as_typed(item) for path, item in sorted(value.items())}) + "}"
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(_as_typed, value))}]"
    return show(value).removesuffix(".0") if isinstance(value, float) else show(value)


def _claim_texts(claim: Claim, *, defaults_too: bool) -> dict[str, str]:
    texts = {}
    for field in dataclasses.fields(claim):
        value = getattr(claim, field.name)
        if field.name != "name" and (defaults_too or value not in (field.default, {})):
            texts[field.name] = _as_typed(value)
    return texts


def _claims(old: Sequence[Claim], new: Sequence[Claim]) -> Iterator[Edit]:
    """Yield the edits to the claims. Several of one name are paired in their order."""
    unmatched = list(old)
    for now in new:
        path = f"claims.{now.name}"
        was = next((claim for claim in unmatched if claim.name == now.name), None)
        if was is None:
            yield Edit(path, "added", new=_joined(_claim_texts(now, defaults_too=False)))
        else:
            unmatched.remove(was)
            yield from _changed_fields(path, _claim_texts(was, defaults_too=True), _claim_texts(now, defaults_too=True))
    for was in unmatched:
        yield Edit(f"claims.{was.name}", "removed", old=_joined(_claim_texts(was, defaults_too=False)))


def edits(old: Config, new: Config, games: Sequence[Game]) -> list[Edit]:
    """Return the edits to these games. What two games share is listed once."""
    found: list[Edit] = []
    for game in games:
        before, after = Rulebook.open(old.game(game.name), old), Rulebook.open(new.game(game.name), new)
        for kind in (_settings, _order_of_steps, _gear, _fighters):
            found += kind(before, after)
    names = [game.name for game in games]
    old_claims = [claim for claim in old.claims if claim.game in names]
    new_claims = [claim for claim in new.claims if claim.game in names]
    return list(dict.fromkeys([*found, *_claims(old_claims, new_claims)]))
