"""Every control of the page, with its value."""

from itertools import groupby

from analyzer.laboratory import sides, wording
from analyzer.laboratory.controls import View, control
from analyzer.laboratory.setup import Setup
from analyzer.mechanics.steps.model import STEPS
from analyzer.model.fields import settings_of
from analyzer.model.gear import GearSection
from analyzer.model.prices import ARMOURY, PRICES
from analyzer.settings import paths
from analyzer.settings.paths import NOT_IN_A_FIGHT, SIDES, Place
from analyzer.settings.phrasing import sentence_case

_ALWAYS_SHOWN = 3
"""Of a piece of gear's controls, the first so many are main ones."""
_LAST = {"when": 1, "hands": 2, "points": 3}
"""What a piece of gear does comes before these."""
_ORIGINS = (
    "Core is stated by the game's rules page, related by another page of the same game, house is a ruling of "
    "melee-odds, and designer's is set by the game's designer."
)
_TRIALS = (10_000, 100_000, 1_000_000, 10_000_000, 100_000_000)


def _summary(setup: Setup, section: GearSection, places: list[Place]) -> str:
    """What sets an item apart from a blank one. Its price comes last."""
    told, mechanic = list[str](), setup.game.mechanic
    if section.name == "traits" and mechanic and setup.terms:
        trait = setup.terms.gear_in(section.name)[places[0].owner]
        told += filter(None, [sentence_case(mechanic.printed(trait, setup.terms).rules)])
        places = [place for place in places if place.field in ("hands", "points")]
    for place in sorted(places, key=lambda place: place.field in NOT_IN_A_FIGHT):
        label, value = sentence_case(place.setting.label), setup.book.value(place)
        blank = value is False or value == settings_of(section.item)[place.field].default
        if value is True:
            told.append(label)
        elif not blank or place.field in section.needs:
            told.append(f"{label} {place.shown(value)}")
    return " · ".join(told)


def _item(setup: Setup, section: GearSection, name: str) -> View:
    places = list(paths.gear_places(section, name))
    controls = [control(setup, place, setup.book.value(place)) for place in places]
    added = name not in setup.unedited.names[section.name]
    for view in controls if added or setup.designed.mechanic else controls[:_ALWAYS_SHOWN]:
        view["main"] = True
    return {
        "key": f"{section.name}.{name}",
        "name": name,
        "summary": _summary(setup, section, places),
        "edited": any(place.path in setup.state.edits for place in places),
        "added": added,
        "controls": sorted(controls, key=lambda view: _LAST.get(view["key"].rpartition(".")[2], 0)),
    }


def _gear(setup: Setup, section: GearSection) -> View:
    items = [_item(setup, section, name) for name in setup.book.names[section.name]]
    return {"key": section.name, "title": sentence_case(section.name), "noun": section.noun, "items": items}


def _rules(setup: Setup) -> list[View]:
    """The rules that the game shows off come first, in its own order."""
    places = [place for place in setup.book.places() if place.part in ("matchup", "rules") and place.section != ARMOURY]
    first = {path: number for number, path in enumerate(setup.showcase.rules)}
    sections = [(section, list(group)) for section, group in groupby(places, lambda place: place.section)]
    sections.sort(key=lambda pair: pair[0] not in setup.game.rule_sections or pair[0] == PRICES)
    return [
        {
            "key": section or "fight",
            "title": sentence_case(section) or "The fight",
            "controls": [
                control(setup, place, setup.book.value(place))
                for place in sorted(group, key=lambda place: first.get(place.path, len(first)))
            ],
        }
        for section, group in sections
    ]


def _edit(setup: Setup, path: str, raw: str) -> View:
    if path in setup.unknown_paths:
        return {"key": path, "text": f"{path}={raw}"}
    return {"key": path, "text": wording.edit(setup.book, setup.place_of(path), raw)}


def _effort(setup: Setup) -> list[View]:
    trials = f"{setup.effort.trials:,}"
    options = [f"{count:,}" for count in sorted({*_TRIALS, setup.effort.trials})]
    if "trials" in setup.problems:
        trials = setup.state.trials
        options.append(trials)
    common = {"takes": "", "main": True, "compact": False}
    return [
        {"key": "trials", "label": "Fights", "value": trials, "about": "More fights give narrower intervals"}
        | {"widget": "menu", "options": options, **common},
        {
            "key": "seed",
            "label": "Seed",
            "value": setup.state.seed or "0",
            "about": "The same seed gives the same counts",
        }
        | {"widget": "number", "low": 0, "high": 10**9, "step": 1, **common},
    ]


def _recruits(setup: Setup) -> list[View]:
    """Those whom a team can take on."""
    if setup.book.members is None:
        return []
    game = setup.book.members.game.name
    names = [character.name for character in setup.designed.rosters.get(game, ())]
    return [
        {"value": setup.book.members.game.showcase.sides[-1], "label": "A new fighter"},
        *({"value": name, "label": name} for name in names),
    ]


def forms(setup: Setup) -> View:
    game = setup.game
    return {
        "game": game.name,
        "games": [
            {"value": name, "label": one.title} for name, one in setup.designed.games.items() if name in setup.playable
        ],
        "roster": [character.name for character in setup.designed.rosters.get(game.name, ())],
        "recruits": _recruits(setup),
        "sides": [sides.form(setup, side) for side in SIDES],
        "gear": [_gear(setup, section) for section in game.gear_sections if section.name != STEPS],
        "rules": _rules(setup),
        "effort": _effort(setup),
        "origins": _ORIGINS,
        "edits": [_edit(setup, path, raw) for path, raw in setup.state.edits.items()],
        "pinned": bool(setup.state.before),
    }
