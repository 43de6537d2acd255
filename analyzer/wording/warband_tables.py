"""The tables about warbands, and the whole answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from analyzer.model.prices import BANNED, FORCED, MEASURES, POINTS
from analyzer.model.warbands import FIGHTERS
from analyzer.questions.warband.appraisal import Appraisal, Counters, Scope, Warband
from analyzer.questions.warband.fit import Fitted, price_changes
from analyzer.questions.warband.setup import Warbands
from analyzer.settings.writing import Edits, edits
from analyzer.study.intervals import Estimate
from analyzer.wording import warband as sentences
from analyzer.wording.answer import Answer, Tables
from analyzer.wording.armoury_tables import whole_if_all_are
from analyzer.wording.formats import UNUSED, declared
from analyzer.wording.verdict import Verdict

KIND = "warband"


def _table(columns: Mapping[str, object], **scores: Sequence[Estimate | None]) -> pd.DataFrame:
    """Return a table with the intervals of its scores last. People are told one error for all, in the verdict."""
    table = pd.DataFrame(columns)
    ends = []
    for name, estimates in scores.items():
        values = np.array([one or [np.nan] * 3 for one in estimates], float).reshape(-1, 3)
        table[name], table[f"{name}_low"], table[f"{name}_high"] = values.T
        ends += [f"{name}_low", f"{name}_high"]
    table.attrs[UNUSED] = ends
    return declared(table, [*MEASURES, "share", "score"], decimals={POINTS: 1, "old_points": 1})


def _warbands(bands: Sequence[Warband]) -> pd.DataFrame:
    columns = {
        "members": [band.members for band in bands],
        "points": whole_if_all_are(band.points for band in bands),
        "size": [band.size for band in bands],
        "share": np.array([band.share for band in bands], float),
    }
    return _table(columns, score=[band.score for band in bands])


def _prices(found: Appraisal) -> pd.DataFrame:
    wares = found.wares
    columns = {
        "item": [ware.name for ware in wares],
        "points": whole_if_all_are(ware.points for ware in wares),
        FORCED: np.nan,
        BANNED: np.nan,
        "verdict": [ware.verdict for ware in wares],
        "why": [sentences.why(ware) for ware in wares],
    }
    return _table(columns, forced=[ware.forced for ware in wares], banned=[ware.banned for ware in wares])


def _sizes(found: Appraisal) -> pd.DataFrame:
    columns = {
        "size": [band.size for band in found.sizes],
        "score": np.nan,
        "members": [band.members for band in found.sizes],
        "points": whole_if_all_are(band.points for band in found.sizes),
    }
    return _table(columns, score=[band.score for band in found.sizes])


def _gangs(found: Appraisal) -> pd.DataFrame:
    columns = {
        "name": [gang.name for gang in found.gangs],
        "points": np.array([gang.points for gang in found.gangs], float),
        "legal": np.array([gang.is_legal for gang in found.gangs], bool),
        "score": np.nan,
        "why": [sentences.why_not_legal(gang) for gang in found.gangs],
    }
    return _table(columns, score=[gang.score for gang in found.gangs])


_TABLES = {"prices": _prices, "sizes": _sizes, "gangs": _gangs}


def _about(scope: Scope) -> dict[str, object]:
    return {
        "points": scope.points,
        "recruits": scope.recruits,
        "warbands": scope.legal_warbands,
        "situations": dict(scope.situations),
        "error": scope.error,
        "simulated": sentences.method(scope),
    }


def _answer(found: Appraisal, asked: Warbands, verdict: Verdict, notes: Sequence[str]) -> Answer:
    tables = {name: table(found) for name, table in _TABLES.items()}
    answer = Answer.of(KIND, _warbands(found.field), verdict, notes, tables)
    answer.about = _about(found.scope) | {
        "worst": found.worst,
        "viable_sizes": found.viable_sizes,
        "sizes": sentences.sizes_verdict(found),
        "best_reply": found.best_reply.score.value,
    }
    return answer.signed(asked.gang_book, asked.book, topics=asked.topics())


def answer(found: Appraisal, asked: Warbands) -> Answer:
    return _answer(found, asked, sentences.verdict(found), sentences.notes(found))


def _lines_to_paste(fitted: Fitted, asked: Warbands) -> Edits:
    """Return the fitted prices as lines of a config, and a note that says where they go."""
    book = asked.book
    changes = [(place, whole_if_all_are([points])[0]) for place, points in price_changes(fitted, asked)]
    stated = {}
    for place, _ in changes:
        if place.section == FIGHTERS:
            fighter = book.config.named(book.game.name, place.owner)
            stated[place.path] = fighter.fields.get(POINTS) if fighter else None
    return edits(replace(book.config, settings={**book.config.settings, **stated}), changes)


def _charges(fitted: Fitted) -> pd.DataFrame:
    columns = {
        "item": [charge.name for charge in fitted.charges],
        "old_points": whole_if_all_are(charge.old_points for charge in fitted.charges),
        "points": whole_if_all_are(charge.points for charge in fitted.charges),
    }
    return _table(columns)


def fitted_answer(fitted: Fitted, asked: Warbands) -> Answer:
    found = fitted.appraisal
    lines, instructions = _lines_to_paste(fitted, asked) if fitted.improved else ("", "")
    answer = _answer(found, asked, sentences.fitted_verdict(fitted), [*sentences.notes(found), instructions])
    on_sale = (
        charge for number, charge in enumerate(fitted.charges[: len(asked.recruits.wares)]) if asked.is_on_sale(number)
    )
    answer.tables["prices"].insert(2, "old_points", whole_if_all_are(charge.old_points for charge in on_sale))
    answer.tables.ready |= {"changes": _charges(fitted), "old_sizes": _sizes(fitted.before)}
    answer.about = {**answer.about, "lines": lines, "improved": fitted.improved, "old_worst": fitted.before.worst}
    return answer


def counters_answer(found: Counters, asked: Warbands, appraisal: Callable[[], Appraisal]) -> Answer:
    """Return the best warbands against one gang. The other tables need the field, and so wait until they are wanted."""
    once = cache(appraisal)

    def table(name: str) -> pd.DataFrame:
        return _TABLES[name](once())

    answer = Answer.of(
        KIND, _warbands(found.best), sentences.counters_verdict(found), [*sentences.scope_notes(found.scope)]
    )
    answer.tables = Tables({}, **{name: partial(table, name) for name in _TABLES})
    answer.about = _about(found.scope) | {"against": found.gang}
    return answer.signed(asked.gang_book, asked.book, topics=asked.topics())
