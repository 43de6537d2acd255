"""The report and the lab, which are for other people to read."""

from pathlib import Path
from typing import Unpack

import pandas as pd

from analyzer.api.fights import Count
from analyzer.api.public import public
from analyzer.api.session import ConfigSource, Options, Setup, load_baseline, session
from analyzer.files import destinations
from analyzer.files.text import PathLike
from analyzer.laboratory import page
from analyzer.locations import user_path
from analyzer.reporting import build, folder, render
from analyzer.reporting.pieces import Request
from analyzer.settings.fighters import Spec
from analyzer.study.effort import Effort
from analyzer.study.sweep import changes
from analyzer.wording.answer import Answer
from analyzer.wording.report import NO_VERDICTS

_TRIALS = 100_000
"""For a cell of a heatmap, which is shown in whole per cent."""


@public
def report(
    out: PathLike = "reports",
    *,
    baseline: ConfigSource | None = None,
    trials: Count | None = None,
    seed: Count = 0,
    **options: Unpack[Options],
) -> Answer:
    """Write index.html, report.md, figures and CSV files into `out`, and return the verdicts.

    `about["holds"]` says whether every claim does. `baseline` is an earlier config, to show what changed.
    """
    target = user_path(out)
    with session(**options) as work:
        old = None if baseline is None else load_baseline(baseline, work.config, options, takes_gear=False)
        for config in filter(None, [old, work.config]):
            config.require_everything()
        books, inputs = work.books(), [*work.config.sources, *(old.sources if old else ())]
        effort = Effort.parse(books[0].game, False, _TRIALS if trials is None else trials, None, seed, "a_victory")
        changed = changes(books)
        folder.check(target, inputs)
        covered = build.covered(work.config, work.settings)
        built = build.build(Request(work.config, covered, work.settings, effort, work.runner, old))
    folder.publish(target, render.render(built, work.config, changed), inputs)
    rows = [(verdict.section, verdict.text, verdict.broken) for verdict in built.verdicts]
    table = pd.DataFrame(rows, columns=["topic", "sentence", "broken"])
    on_claims = [verdict for verdict in built.verdicts if verdict.section == "claims"]
    headline = next((verdict.text for verdict in [*on_claims, *built.verdicts]), NO_VERDICTS)
    holds = not table["broken"].any()
    return Answer.of("report", table, headline, [built.assumes], holds=holds, path=target / "index.html")


@public
def lab(
    a: Spec | None = None,
    b: Spec | None = None,
    *,
    out: PathLike = "lab.html",
    game: str | None = None,
    runtime: str | None = None,
    **options: Unpack[Setup],
) -> Path:
    """Write the lab to `out`, with the config inside, and return its path. `settings` are its first edits.

    It opens on `a` against `b`, or else on the first two of the roster. `runtime` is the address of a copy of Pyodide.
    """
    with session(**options) as work:
        target = destinations.check(out, (".html", ".htm"), work.config.sources)
        work.config.require_everything()
        text = page.page(work.config, page.opening(work.config, work.settings, game, a, b), runtime)
    with destinations.atomically(out) as scratch:
        scratch.write_bytes(text.encode("utf-8", "replace"))
    return target
