"""From the settings of a game's rules and gear to its checked `Terms`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from analyzer.errors import InputError, Where, nearest
from analyzer.games.protocol import Game
from analyzer.model.fields import Record
from analyzer.model.gear import GearSection, Names
from analyzer.model.matchups import AnyTerms, Terms
from analyzer.settings.paths import Place

Fields = Mapping[str, object]


def terms_of(game: Game, values: Iterable[tuple[Place, object]], names: Names, spoiled: Collection[str]) -> AnyTerms:
    """Return a game's terms under these values. `names` are those of all its gear, of which some may be `spoiled`."""
    fields_of: dict[tuple[str, str], dict[str, object]] = defaultdict(dict)  # By section and owner.
    for place, value in values:
        if place.part != "fighter":
            fields_of[place.section, place.owner][place.field] = value

    rule_sets = []
    for name, record in game.rule_sections.items():
        rule_sets.append((name, _record(name, record, fields_of[name, ""])))

    gear_sets = []
    for section in game.gear_sections:
        items = []
        for name in names[section.name]:
            if game.mechanic and section.carried and name in spoiled:
                items.append((name, section.item()))  # It only holds the name: `Rulebook.side` lets nobody carry it.
            else:
                items.append((name, _item(section, name, fields_of[section.name, name])))
        gear_sets.append((section.name, tuple(items)))

    of_the_matchup = fields_of["", ""]  # Such as `start` and `max_rounds`.
    terms: AnyTerms = Terms(tuple(rule_sets), tuple(gear_sets), **of_the_matchup)  # type: ignore[arg-type]
    game.check_terms(terms)
    return terms


def _item(section: GearSection, name: str, fields: Fields) -> Record:
    """Return one weapon, trait or action: a stock one with these changes, or a new one."""
    path = f"{section.name}.{name}"
    stock = section.stock.get(name)
    if stock:
        return _record(path, section.item, {**stock.fields(), **fields}) if fields else stock
    missing = [need for need in section.needs if need not in fields]
    if missing:
        cause = f"is new, so it needs {' and '.join(missing)}"
        raise InputError(cause, where=Where(path=path), suggestion=nearest(name, section.stock) or "")
    return _record(path, section.item, fields)


def _record(path: str, record: type[Record], fields: Fields) -> Record:
    """Return the record at a path. Its fields, though sound one by one, may not go together."""
    try:
        return record(**fields)
    except InputError as error:
        if not error.path:
            raise error.at(Where(path=path)) from None
        field, *narrower = error.places  # A record knows only its field's own name.
        error.places = (replace(field, path=f"{path}.{field.path}"), *narrower)
        raise
