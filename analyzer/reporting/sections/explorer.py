"""A picker over the duel's league and its starts. The odds are stored in the page, which only looks them up."""

import base64
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError
from analyzer.model.columns import OPENING, Column
from analyzer.model.matchups import Batch
from analyzer.questions.conditions import in_force
from analyzer.questions.meetings import entrants
from analyzer.reporting.pieces import Explorer, Request, Section
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.study import solving
from analyzer.study.runner import Runner
from analyzer.wording import people
from analyzer.wording.conditions import settings_told

_MOST_FIGHTERS = 50
_LONGEST_IN_A_MENU = 28
_NEARLY_NEVER, _NEARLY_ALWAYS = 10_001, 10_002


def _codes(chances: NDArray[np.float64]) -> NDArray[np.uint16]:
    """Return hundredths of a percent. 0 and 10,000 are only for the impossible and the certain, as in explorer.js."""
    codes = np.rint(chances * 10_000).astype(np.uint16)
    codes[(codes == 0) & (chances > 0)] = _NEARLY_NEVER
    codes[(codes == 10_000) & (chances < 1)] = _NEARLY_ALWAYS
    return codes


def _outcomes(book: Rulebook) -> list[Column]:
    """Return the chances that the page shows, those of the whole fight first."""
    return sorted(book.game.chance_columns, key=lambda column: column.span == OPENING)


def _odds(book: Rulebook, fighters: Sequence[Character], starts: Sequence[str], runner: Runner) -> str:
    """Return the odds by (start, A, B, outcome), as little-endian codes in base 64."""
    a, b = np.divmod(np.arange(len(fighters) ** 2), len(fighters))
    batches = []
    for start in starts:
        opened = book.amended({"start": start})
        sides = [opened.side(fighter, side) for side in paths.SIDES for fighter in fighters]
        batches.append(Batch(opened.terms, sides, a, b + len(fighters)))
    table = solving.solve(book.game, batches, runner)
    chances = table[:, [book.game.column_number(column.name) for column in _outcomes(book)]]
    return base64.b64encode(_codes(chances).astype("<u2").tobytes()).decode()


def _about(book: Rulebook, fighter: Character, side: str) -> str:
    """Return his stats. A phone's menu cuts a long name short, so such a name is repeated here."""
    stats = sentence_case(people.described(book, fighter, side))
    return f"{fighter.name}: {stats}" if len(fighter.name) > _LONGEST_IN_A_MENU else stats


def _invitation(book: Rulebook, offered: int, league: int) -> str:
    sentences = ["Pick two duellists of the league and how their fight opens, and read their exact odds."]
    if offered < league:
        sentences.append(f"The menus hold the first {offered} of its {league:,} fighters.")
    if holding := in_force(book):
        sentences.append(f"In your game {settings_told(holding, book.config.games)}.")
    sentences.append("The page's address keeps your choice, so you can send it on.")
    return " ".join(sentences)


def write(section: Section, request: Request) -> None:
    book = request.books["duel"]
    league, place = entrants(book), paths.locate(book.game, "start")
    assert book.game.mechanic is not None
    fighters, starts = league[:_MOST_FIGHTERS], book.game.mechanic.starts(book.terms)
    try:
        odds = _odds(book, fighters, starts, request.runner)
    except InputError as error:
        section.say(f"These rules leave no room for the explorer: {error}.")
        return
    section.say(_invitation(book, len(fighters), len(league)))
    menus = {side: [{"name": one.name, "about": _about(book, one, side)} for one in fighters] for side in paths.SIDES}
    explorer = {
        "fighters": menus,
        "starts": [{"name": start, "about": sentence_case(clause("start", start))} for start in starts],
        "chosen": {"a": fighters[0].name, "b": fighters[min(1, len(fighters) - 1)].name, "start": book.value(place)},
        "outcomes": [{"name": column.name, "label": column.title} for column in _outcomes(book)],
        "odds": odds,
    }
    section.pieces.append(Explorer(explorer))
