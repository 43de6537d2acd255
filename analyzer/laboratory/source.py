"""A game as the text of a balance.toml: the config that it gives, or its mistakes by line. It is never run."""

import hashlib
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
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
from analyzer.model.warbands import WARBAND
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.settings.spoiled import SeveralFaults

NAME = "balance.toml"


class Mistake(NamedTuple):
    line: int | None
    error: InputError
    """It has no place in the file, but may have one among the settings or in a step."""

    def __str__(self) -> str:
        told = " ".join(str(self.error).splitlines())
        return f"Line {self.line}: {told}" if self.line else sentence_case(told)


class BadText(InputError):
    """A game's text has mistakes. The message has a line for each."""

    mistakes: Sequence[Mistake] = ()

    @classmethod
    def of(cls, faults: Sequence[InputError], text: str) -> "BadText":
        lines = KeyLines(text)
        mistakes = [_mistake(fault, lines) for fault in faults]
        error = cls("\n".join(map(str, mistakes)))
        error.mistakes = mistakes
        return error


def _mistake(fault: InputError, lines: KeyLines) -> Mistake:
    line = fault.line
    if line is None and fault.path:  # Settings that do not go together are found after the text is read.
        line = lines.where(*fault.path.split(".")).line
    error = InputError(fault.explanation)
    error.places = tuple(place for place in fault.places if not place.file)
    return Mistake(line, error)


@dataclass(frozen=True, eq=False)
class Source:
    """A text that has no mistakes."""

    text: str
    config: Config

    @cached_property
    def books(self) -> Mapping[str, Rulebook]:
        """By game."""
        return Rulebook.all_of(self.config)

    @cached_property
    def facts(self) -> Mapping[str, list[object]]:
        """By game, all that a fight can rest on. Comments, claims and spelling do not count."""
        return {game: _facts(book) for game, book in self.books.items()}

    @cached_property
    def digest(self) -> str:
        """A hash of the facts. Stored links hold it, so the same game must always have the same one."""
        every_fact = [fact for facts in self.facts.values() for fact in facts]
        return hashlib.sha256(repr(every_fact).encode(errors="replace")).hexdigest()[:8]

    @cached_property
    def cautions(self) -> list[str]:
        """What is allowed in the steps, but is likely to be a slip."""
        if self.config.mechanic is None:
            return []
        cautions = self.config.mechanic.description.cautions(self.books[DEFAULT_GAME].terms)
        return [f"{sentence_case(caution)}." for caution in cautions]

    def at_its_line(self, failure: InputError) -> BadText | None:
        """Return what a fight came to in the steps as a mistake of the text, or None for any other failure."""
        if not isinstance(failure, RulesFail) or not isinstance(self.config.mechanic, Steps):
            return None
        titles = [step.title for step in self.config.mechanic.design.steps]
        located = design.at_its_line(failure, titles, KeyLines(self.text, NAME))
        bad_text = BadText.of([located], self.text)
        return bad_text if bad_text.mistakes[0].line else None


def _facts(book: Rulebook) -> list[object]:
    """Return a game's gear, its settings and its roster.

    Our own defaults count too, but not those of additions to the game, which would outdate every stored link.
    """
    of_one_side = [place for place, _ in book.filed.values() if place.owner in paths.SIDES]
    settings = []
    for place in [*book.places(), *of_one_side]:
        value = book.value(place)
        is_an_addition = place.setting.optional or place.section == WARBAND
        if value != place.setting.default or not is_an_addition:
            settings.append((place.path, place.shown(value)))
    roster = []
    for character in book.config.rosters.get(book.game.name, ()):
        fields = [(field, show(value)) for field, value in character.fields.items() if field != "name"]
        roster.append((character.name, sorted(fields)))
    return [book.names, sorted(settings), roster]


def _config_of(text: str, added: dict[str, str]) -> Config:
    if not text.strip():
        raise InputError("the text is empty. Write a game, or open one.")
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"a game's text has at most {MOST_CHARACTERS:,} characters.")
    faults = Faults()
    document = parse_config(text, NAME, faults)
    if document.rosters:
        files = words.listed(quote(path.name) for path in document.rosters)
        cure = "Take this line out, or run `melee-odds lab` beside the file, which puts its rosters in the page"
        faults.add(document.lines.where("roster"), f"the page cannot read {files}. {cure}")
    faults.refuse()
    with warnings.catch_warnings(action="ignore", category=OddsWarning):  # The page gets them as `cautions`.
        return loading.load(document, settings=added).config


@lru_cache(maxsize=16)
def read(text: str, added: tuple[tuple[str, str], ...] = ()) -> Source:
    """Read a game's text, or raise BadText. Its fighters may carry gear that the `added` settings bring in."""
    try:
        return Source(text, _config_of(text, dict(added)))
    except InputError as error:
        raise BadText.of(error.faults if isinstance(error, SeveralFaults) else [error], text) from None
