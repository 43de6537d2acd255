"""One section of the report at a time, with no figure drawn."""

from analyzer import Config
from analyzer.reporting import build
from analyzer.reporting.pieces import Figure, Paragraph, Request, Table
from analyzer.reporting.sections import TOPICS
from analyzer.study.effort import Effort
from analyzer.study.runner import Runner


def asked(name, config=None, settings=None, baseline=None):
    config = config if isinstance(config, Config) else Config(config or {})
    books = build.covered(config, settings)
    (topic,) = (topic for topic in TOPICS if topic.name == name)
    return build.written(topic, Request(config, books, settings or {}, Effort(trials=10), Runner(jobs=1), baseline))


def paragraphs(section):
    texts = [piece.text for piece in section.pieces if isinstance(piece, Paragraph)]
    return texts + [piece.alt for piece in section.pieces if isinstance(piece, Figure)]


def table(section, name):
    """Its rows as the page shows them, each by the headings."""
    (found,) = (piece for piece in section.pieces if isinstance(piece, Table) and piece.path == f"data/{name}.csv")
    headings, *rows = found.lines
    return [dict(zip(headings, row, strict=True)) for row in rows]
