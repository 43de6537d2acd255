"""What changed since the baseline."""

from analyzer.questions.diff import diff
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.config import Config
from analyzer.settings.rulebook import Rulebook
from analyzer.wording import diff as wording
from analyzer.wording.conditions import qualified

_MOST_ROWS = 500
_EDITS = {"path": "Setting", "status": "Edit", "old": "Before", "new": "Now"}
_UNCARRIED = {"gear": "Gear", "stand_in": "Stand-in", "old": "Before", "new": "Now", "change": "Change"}
_MATCHUPS = {
    "a": "A",
    "b": "B",
    "situation": "Situation",
    "old": "Before",
    "new": "Now",
    "change": "Change",
    "favourite": "The favourite becomes",
}


def _whatever_the_start(config: Config, game: str, request: Request) -> Rulebook:
    return Rulebook.all_of(config, request.settings)[game].without_places(lambda place: place.path == "start")


def write(section: Section, request: Request) -> None:
    if request.baseline is None:
        return
    old, new, fallback = request.baseline, request.config, request.fallback()
    found = diff(old, new, list(new.games.values()), request.settings, request.runner, fallback)
    answer = wording.answer(found).with_method(fallback)
    verdict = wording.baseline_verdict(found)
    if found.moves:  # The verdict then quotes the odds of the first row, and names its situation itself.
        game = answer["game"][0]
        verdict = qualified(verdict, _whatever_the_start(new, game, request), _whatever_the_start(old, game, request))
    section.conclude(verdict)
    section.say(*answer.notes)
    if found.moves:
        section.chart("changes", answer.signed(*request.books.values()), alt=verdict)

    tables = answer.tables
    section.table("edits", "What was edited", tables["edits"], _MOST_ROWS, headings=_EDITS)
    caption = "The score of a stand-in, for gear that nobody uses"
    section.table("uncarried", caption, tables["uncarried"], headings=_UNCARRIED)
    shown = answer.assign(favourite=wording.favourites_in_words(answer))
    section.table("changes", "A's victory in the matchups that moved most", answer, shown=shown, headings=_MATCHUPS)
    section.table("changed-claims", "Claims that moved", tables["claims"], _MOST_ROWS, wording.claims_in_words(found))
