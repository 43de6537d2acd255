"""Every control of the page, with the value that the game's text gives it."""

from itertools import groupby

from analyzer.laboratory import edits, sides, wording
from analyzer.laboratory.controls import View, control
from analyzer.laboratory.setup import Setup, playable
from analyzer.mechanics.steps.model import STEPS
from analyzer.model.fields import settings_of
from analyzer.model.gear import GearSection
from analyzer.model.prices import ARMOURY, PRICES
from analyzer.model.warbands import WARBAND
from analyzer.settings import paths
from analyzer.settings.paths import NOT_IN_A_FIGHT, SIDES, Place
from analyzer.settings.phrasing import sentence_case

_ALWAYS_SHOWN = 3
"""Of a stock piece of gear's controls, the first so many are main ones."""
_LAST = {"when": 1, "hands": 2, "points": 3, "limit": 4, "group": 5}
"""What a piece of gear does comes before these."""
_ORIGINS = (
    "Core is stated by the game's rules page, related by another page of the same game, house is a ruling of "
    "melee-odds, and designer's is set by the game's designer."
)
_TRIALS = (10_000, 100_000, 1_000_000, 10_000_000, 100_000_000)


def _summary(setup: Setup, section: GearSection, places: list[Place]) -> str:
    """Return what sets an item apart from a blank one, with its price last."""
    told, mechanic = list[str](), setup.game.mechanic
    if section.name == "traits" and mechanic:
        trait = setup.terms.gear_in(section.name)[places[0].owner]
        if rules := mechanic.description.printed(trait, setup.terms).rules:
            told.append(sentence_case(rules))
        places = [place for place in places if place.field in ("hands", "points")]
    for place in sorted(places, key=lambda place: place.field in NOT_IN_A_FIGHT):
        label, value = sentence_case(place.setting.label), setup.book.value(place)
        is_blank = value is False or value == settings_of(section.item)[place.field].default
        if value is True:
            told.append(label)
        elif not is_blank or place.field in section.needs:
            told.append(f"{label} {place.shown(value)}")
    return " · ".join(told)


def _item(setup: Setup, section: GearSection, name: str, is_new: bool) -> View:
    places = list(paths.gear_places(section, name))
    always_shown = places if is_new or setup.config.mechanic else places[:_ALWAYS_SHOWN]
    controls = []
    for place in sorted(places, key=lambda place: _LAST.get(place.field, 0)):
        view = control(setup, place, setup.book.value(place))
        controls.append(view | {"main": True} if place in always_shown else view)
    return {
        "key": f"{section.name}.{name}",
        "name": name,
        "summary": _summary(setup, section, places),
        "edited": is_new or any(view["origin"] == "edited" for view in controls),
        "added": is_new,
        "controls": controls,
    }


def _gear(setup: Setup, section: GearSection) -> View:
    new = [gear.name for gear in edits.new_gear_in(setup) if gear.section == section.name]
    items = [_item(setup, section, name, name in new) for name in setup.book.names[section.name]]
    return {"key": section.name, "title": sentence_case(section.name), "noun": section.noun, "items": items}


def _rules_of(setup: Setup, section: str, places: list[Place]) -> View:
    """Return a section's form. The rules that the game shows off come first, in its own order."""
    rank = {path: number for number, path in enumerate(setup.showcase.rules)}
    in_order = sorted(places, key=lambda place: rank.get(place.path, len(rank)))
    return {
        "key": section or "fight",
        "title": sentence_case(section) or "The fight",
        "controls": [control(setup, place, setup.book.value(place)) for place in in_order],
    }


def _rules(setup: Setup) -> list[View]:
    """Return a form for each section of rules, then that of the fight's start and length, then those of prices."""
    places = [place for place in setup.book.places() if place.part in ("matchup", "rules")]
    sections = {section: list(group) for section, group in groupby(places, lambda place: place.section)}
    last = [section for section in ("", PRICES, ARMOURY, WARBAND) if section in sections]
    first = [section for section in sections if section not in last]
    return [_rules_of(setup, section, sections[section]) for section in [*first, *last]]


def _effort(setup: Setup) -> list[View]:
    """Return the controls of the number of fights and the seed, which are no settings of the game."""
    trials = f"{setup.effort.trials:,}"
    options = [f"{count:,}" for count in sorted({*_TRIALS, setup.effort.trials})]
    if "trials" in setup.problems:
        trials = setup.state.trials
        options.append(trials)
    common: View = {"takes": "", "main": True, "compact": False}
    of_trials: View = {
        "key": "trials",
        "label": "Fights",
        "value": trials,
        "about": "More fights give narrower intervals",
        "widget": "menu",
        "options": options,
    }
    of_seed: View = {
        "key": "seed",
        "label": "Seed",
        "value": setup.state.seed or "0",
        "about": "The same seed gives the same counts",
        "widget": "number",
        "low": 0,
        "high": 10**9,
        "step": 1,
    }
    return [of_trials | common, of_seed | common]


def _recruits(setup: Setup) -> list[View]:
    """Return those whom a team can take on."""
    if setup.book.members is None:
        return []
    game = setup.book.members.game
    recruits: list[View] = [{"value": game.showcase.sides[-1], "label": "A new fighter"}]
    for character in setup.config.rosters.get(game.name, ()):
        recruits.append({"value": character.name, "label": character.name})
    return recruits


def forms(setup: Setup) -> View:
    game = setup.game
    return {
        "game": game.name,
        "games": [{"value": name, "label": setup.config.games[name].title} for name in playable(setup.source)],
        "roster": [character.name for character in setup.config.rosters.get(game.name, ())],
        "recruits": _recruits(setup),
        "sides": [sides.form(setup, side) for side in SIDES],
        "gear": [_gear(setup, section) for section in game.gear_sections if section.name != STEPS],
        "rules": _rules(setup),
        "effort": _effort(setup),
        "origins": _ORIGINS,
        "edits": [{"key": key, "text": text} for key, text in wording.edits_in(setup).items()],
        "pinned": bool(setup.state.before),
    }
