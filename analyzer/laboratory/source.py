"""A game as the text of a balance.toml: the config that it gives, or its mistakes by line. It is never run."""

import hashlib
import warnings
from functools import lru_cache
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError, OddsWarning, RulesFail, quote
from analyzer.files import design, loading
from analyzer.files.config import parse_config
from analyzer.files.faults import Faults
from analyzer.files.key_lines import KeyLines
from analyzer.games import DEFAULT_GAME
from analyzer.laboratory.state import MOST_CHARACTERS
from analyzer.mechanics.steps.mechanic import Steps
from analyzer.model.fields import show
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.settings.spoiled import SeveralFaults

NAME = "balance.toml"


class Source(NamedTuple):
    text: str
    config: Config
    digest: str
    cautions: list[str]

    def at_its_line(self, failure: InputError) -> InputError | None:
        """Return what a fight came to in one of the steps as a mistake of the text, or None for any other failure."""
        if not isinstance(failure, RulesFail) or not isinstance(self.config.mechanic, Steps):
            return None
        titles = [step.title for step in self.config.mechanic.design.steps]
        located = design.at_its_line(failure, titles, KeyLines(self.text, NAME))
        return InputError(_mistake(located, self.text)) if located.line else None


def digest(config: Config) -> str:
    """Return a hash of all that a fight can rest on, with our own defaults. Comments and claims do not count."""
    facts: list[object] = []
    for book in Rulebook.all_of(config).values():
        places = [*book.places(), *(place for place, _ in book.filed.values() if place.owner in paths.SIDES)]
        values = ((place, book.value(place)) for place in places)
        facts += [
            book.names,
            sorted(
                (place.path, place.shown(value))
                for place, value in values
                if value != place.setting.default or not place.setting.optional
            ),
            [
                (one.name, sorted((field, show(value)) for field, value in one.fields.items() if field != "name"))
                for one in config.rosters.get(book.game.name, ())
            ],
        ]
    return hashlib.sha256(repr(facts).encode(errors="replace")).hexdigest()[:8]


def _mistake(fault: InputError, text: str) -> str:
    """Return a fault as `Line 12: …`, which the page shows at that line."""
    line = fault.line
    if line is None and fault.path:  # Settings that do not go together are found after the text is read.
        line = KeyLines(text).where(*fault.path.split(".")).line
    inner_places = [str(place) for place in fault.places if not place.file]
    told = " ".join(": ".join([*inner_places, fault.explanation]).splitlines())
    return f"Line {line}: {told}" if line else sentence_case(told)


def _config_of(text: str, added: dict[str, str]) -> Config:
    faults = Faults()
    document = parse_config(text, NAME, faults)
    if document.rosters:
        files = words.listed(quote(path.name) for path in document.rosters)
        cure = "Take this line out, or run `melee-odds lab` beside the file, which puts its rosters in the page"
        faults.add(document.lines.where("roster"), f"the page cannot read {files}. {cure}")
    faults.refuse()
    with warnings.catch_warnings(action="ignore", category=OddsWarning):  # The page gets them from `_cautions`.
        return loading.load(document, settings=added).config


def _cautions(config: Config) -> list[str]:
    if config.mechanic is None:
        return []
    terms = Rulebook.open(config.game(DEFAULT_GAME), config).terms
    return [f"{sentence_case(caution)}." for caution in config.mechanic.cautions(terms)]


@lru_cache(maxsize=16)
def read(text: str, added: tuple[tuple[str, str], ...] = ()) -> Source:
    """Read a game's text, whose fighters may carry gear of the `added` settings. An error lists each mistake."""
    if not text.strip():
        raise InputError("The text is empty. Write a game, or open one.")
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A game's text has at most {MOST_CHARACTERS:,} characters.")
    try:
        config = _config_of(text, dict(added))
    except InputError as error:
        faults = error.faults if isinstance(error, SeveralFaults) else (error,)
        raise InputError("\n".join(_mistake(fault, text) for fault in faults)) from None
    return Source(text, config, digest(config), _cautions(config))
