"""A game as the text of a balance.toml: the config that it gives, or its mistakes by line. It is never run."""

import hashlib
import re
from functools import lru_cache
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError, quote
from analyzer.files import loading
from analyzer.files.config import Document, parse_config
from analyzer.files.faults import Faults
from analyzer.laboratory.notes import gathering
from analyzer.laboratory.state import MOST_CHARACTERS
from analyzer.mechanics.steps.mechanic import Steps
from analyzer.mechanics.steps.model import STEPS
from analyzer.model.fields import show
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook

NAME = "balance.toml"
_PLACE = re.compile(rf"{re.escape(NAME)}(?:, line (\d+)(?:, column \d+)?)?: ")
_IN_TOML = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")


class Source(NamedTuple):
    text: str
    config: Config
    digest: str
    cautions: list[str]
    document: Document

    def at_its_line(self, failure: str) -> str:
        """What a fight came to in one of the steps, as a mistake of the text. Empty for any other failure."""
        steps = self.config.mechanic.design.steps if isinstance(self.config.mechanic, Steps) else ()
        for number, (title, *_) in enumerate(steps, start=1):
            if found := re.search(rf"step {re.escape(quote(title))}, (?:line (\d+)|order)", failure):
                assert self.document.locate
                part = "do" if found[1] else "order"
                place = self.document.locate(STEPS, str(number), part, further=int(found[1] or 1))
                return _mistake(f"{place}: {failure}", self.text, self.document)
        return ""


def digest(config: Config) -> str:
    """Of all that a fight can rest on, our own defaults included. Comments, claims and spelling do not count."""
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


def _mistake(fault: str, text: str, document: Document) -> str:
    """As `Line 12: …`, which the page shows at that line."""
    fault = fault.partition("\n")[0]
    place = _PLACE.match(fault)
    line, cause = (place[1], fault[place.end() :]) if place else (None, fault)
    if cause.startswith("is not valid TOML") and (found := _IN_TOML.search(cause)):
        line, cause = found[1] or text.rstrip().count("\n") + 1, f"this {_IN_TOML.sub('', cause)}"
    elif not line and document.locate:  # Settings that do not go together. The path of one comes first.
        place = _PLACE.match(f"{document.locate(*cause.split()[0].rstrip(':').split('.'))}: ")
        line = place and place[1]
    cause = re.sub(r"^step ('.*?'|\".*?\"), line \d+", r"In the step \1", cause)
    return f"Line {line}: {cause}" if line else sentence_case(cause)


@lru_cache(maxsize=16)
def read(text: str, added: tuple[tuple[str, str], ...] = ()) -> Source:
    """Its InputError has a line for each mistake. The text's fighters may carry gear of the `added` settings."""
    if not text.strip():
        raise InputError("The text is empty. Write a game, or open one.")
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A game's text has at most {MOST_CHARACTERS:,} characters.")
    document, faults, cautions = Document(), Faults(), list[str]()
    try:
        with gathering(cautions):
            document = parse_config(text.replace("\u00a0", " "), NAME, faults)
            if document.rosters and document.locate:
                files = words.listed(quote(path.name) for path in document.rosters)
                cure = "Take this line out, or run `melee-odds lab` beside the file, which puts its rosters in the page"
                faults.add(document.locate("roster"), f"the page cannot read {files}. {cure}")
            faults.refuse()
            config = loading.load(document, settings=dict(added)).config
    except InputError as error:
        first, *listed = re.split(rf"\n  (?={re.escape(NAME)})", str(error))
        raise InputError("\n".join(_mistake(fault, text, document) for fault in listed or [first])) from None
    cautions = [sentence_case(re.sub(_PLACE.pattern, "", one, flags=re.IGNORECASE)) for one in cautions]
    return Source(text, config, digest(config), cautions, document)
