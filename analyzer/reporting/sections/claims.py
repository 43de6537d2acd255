"""Whether the designer's claims hold."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analyzer import words
from analyzer.balance import claims
from analyzer.model.fields import show
from analyzer.model.prices import FORCED
from analyzer.reporting import conditions, people
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.config import Claim
from analyzer.study.finding import Fallback
from analyzer.study.sweep import Sweep

Row = Mapping[Any, Any]
"""One of `check`'s, with the claim's `game` and what its column is the `mean` of."""


def _range(row: Row, ends: tuple[str, str] = ("low", "high")) -> str:
    return " to ".join(claims.amount(row[end], row["mean"]) for end in ends)


def _worst_case(claim: Claim, row: Row) -> str:
    varied = row["worst_case"].split(";") if row["worst_case"] else []
    if claim.armoury:
        varied = varied[1:]  # The first is the item.
    return f"at worst, when {conditions.told(varied)}" if varied else ""


def _measure(claim: Claim, row: Row) -> str:
    if not claim.armoury:
        return str(row["game"].column(claim.column).title)
    item = row["worst_case"].partition(";")[0].removeprefix("item=")
    return f"The score of a player who {'must' if claim.armoury == FORCED else 'may not'} take {item}"


def _value(row: Row) -> str:
    if row.get("value_low", 0) < row.get("value_high", 0):
        return f"simulated at {_range(row, ('value_low', 'value_high'))}"
    return claims.amount(row["value"], row["mean"])


def _failure(claim: Claim, row: Row) -> str:
    found = " ".join(filter(None, [_value(row), _worst_case(claim, row)]))
    opening = "Fails, as too close to call" if row.get("too_close") else "Fails"
    return f'{opening}: "{claim.name}". {_measure(claim, row)} is {found}, and should be {_range(row)}.'


def _line(claim: Claim, row: Row, request: Request) -> dict[str, str]:
    line = {"Claim": claim.name, "Holds": "yes" if row["holds"] else "NO", "A": "", "B": ""}
    found = [f"{_measure(claim, row)}: {_value(row)}"]
    if claim.armoury:
        setting = [f"{path}={show(value)}" for path, value in claim.set.items()]
    else:
        sweep = claims.stage(claim, request.config, request.settings)
        assert isinstance(sweep, Sweep)
        line |= {"A": people.introduced(sweep.book, sweep.a, "a"), "B": people.introduced(sweep.book, sweep.b, "b")}
        setting = conditions.of_claim(claim, sweep.book)
    if setting:
        found.append(f"where {conditions.told(setting)}")
    found.append(_worst_case(claim, row))
    return line | {"Found": "; ".join(filter(None, found)), "Claimed": _range(row)}


def write(section: Section, request: Request) -> None:
    if not request.config.claims:
        return
    answer = claims.check(request.config, request.settings, request.runner, Fallback(request.effort.seed)).signed(
        *request.books.values()
    )
    found = zip(request.config.claims, answer.to_dict("records"), answer.about["outcomes"], strict=True)
    checked = [(claim, row | {"mean": one.mean, "game": request.config.game(claim.game)}) for claim, row, one in found]
    failed = [(claim, row) for claim, row in checked if not row["holds"]]
    if failed:
        fail = "fails" if len(failed) == 1 else "fail"
        section.conclude(f"{len(failed)} of {words.count(len(checked), 'claim')} {fail}.", broken=True)
    else:
        section.conclude(answer.verdict)
    for (claim, row), note in zip(failed, answer.about["failures"], strict=True):
        section.conclude(_failure(claim, row), broken=True)
        _, _, remark = note.rpartition(f"{_range(row)}.")  # What `check` adds, such as the other items that fail.
        section.say(remark.strip())
    section.say(
        "A claim is something that the designer wants to stay true of the game. One that covers several cases is "
        "judged by the worst of them. A stat that is not named is average.",
        answer.about.get("simulated", ""),
    )
    shown = pd.DataFrame([_line(claim, row, request) for claim, row in checked])
    section.table("claims", "Each claim and its fighters", answer, len(answer), shown)
    section.chart("claims", answer)
