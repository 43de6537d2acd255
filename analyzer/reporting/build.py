"""Working out everything that the report says: first each section, and then all their figures at once."""

from importlib import import_module

from analyzer import progress
from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME, GANG
from analyzer.laboratory import page
from analyzer.questions.meetings import entrants, refuse_too_many
from analyzer.reporting import drawing
from analyzer.reporting.pieces import Lab, Report, Request, Section
from analyzer.reporting.sections import TOPICS, Topic
from analyzer.settings.catalogue import why_no_gangs
from analyzer.settings.config import Config
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.method import best_play_note

_DRAWING_SECONDS = 5


def covered(config: Config, settings: Settings | None) -> dict[str, Rulebook]:
    """Return the games that the config is about. Its duellists also fight as gangs, unless its steps rule that out."""
    every = Rulebook.all_of(config, settings)
    books = {name: book for name, book in every.items() if book.in_use}
    if why_no_gangs(every[GANG]):
        books.pop(GANG, None)
    elif DEFAULT_GAME in books:
        books[GANG] = every[GANG]
    return {name: book for name, book in every.items() if name in books}


def written(topic: Topic, request: Request) -> Section:
    """Return one section, with its figures not yet drawn."""
    section = Section(topic.name, topic.title)
    if not topic.game or topic.game in request.books:
        import_module(f"analyzer.reporting.sections.{topic.name}").write(section, request)
    return section


def lab(request: Request) -> Lab:
    """Return the lab, or why there is none. A game whose wound rule is a Python function still gets its report."""
    try:
        opening = page.opening(request.config, request.settings)
        return Lab(page.page(request.config, opening), opening.address)
    except InputError as error:
        return Lab(why_not=str(error))


def build(request: Request) -> Report:
    for book in request.books.values():
        if book.in_use:
            refuse_too_many(len(entrants(book)))  # That should be known before any work.
    sections = []
    with progress.task("Building the report", sum(topic.seconds for topic in TOPICS) + _DRAWING_SECONDS) as advance:
        for topic in TOPICS:
            sections.append(written(topic, request))
            advance(topic.seconds)
        figures = [figure for section in sections for figure in section.figures]
        share = _DRAWING_SECONDS / max(len(figures), 1)
        drawn = drawing.draw(figures, request.runner.cores_here(), lambda count: advance(count * share))
    files = {one.path: one.png for one in drawn}
    for section in sections:
        files |= section.files
    verdicts = [verdict for section in sections for verdict in section.verdicts]
    verdicts.sort(key=lambda verdict: not verdict.broken)
    pictures = {one.path: one.picture for one in drawn}
    written_in = [section for section in sections if section.pieces]
    return Report(verdicts, written_in, files, pictures, lab(request), best_play_note(*request.books.values()))
