"""Simulated heatmaps of Fightin', Reach and Body, checked against the exact solver."""

from functools import partial

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.games import STOCK_GAMES
from analyzer.plots import labels, parts
from analyzer.plots.grids import heatmaps
from analyzer.present import odds as odds_of
from analyzer.present.answer import Answer
from analyzer.reporting import conditions
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.study import finding
from analyzer.study.effort import Effort
from analyzer.study.sweep import Sweep

FIGHTIN = range(1, 9)
_ADVANTAGE = "A's Reach advantage"


def _against_exact(simulated: pd.DataFrame, exact: pd.DataFrame, effort: Effort) -> str:
    names = [column.name for column in STOCK_GAMES["duel"].chance_columns]
    truth, estimate = exact[names].to_numpy(), simulated[names].to_numpy()
    low, high = (simulated[[f"{name}_{end}" for name in names]].to_numpy() for end in ("low", "high"))
    errors = np.abs(estimate - truth)
    uncertain = (truth > 0) & (truth < 1)
    covered = float(((low <= truth) & (truth <= high))[uncertain].mean()) if uncertain.any() else 1.0
    return (
        f"These heatmaps are simulated: {len(simulated):,} cells of {effort.trials:,} trials, seed {effort.seed}. "
        f"Against the exact solver, the simulated chances were off by {words.in_100(errors.mean(), 3)} on average "
        f"and {words.in_100(errors.max(), 3)} at most. Of the {uncertain.sum():,} "
        f"that are neither impossible nor certain, {words.percent(covered)} had the exact value in their 95% interval."
    )


def write(section: Section, request: Request) -> None:
    book, runner = request.books["duel"].without_names(), request.runner
    effort = request.effort
    vary = {"a.fightin": FIGHTIN, "b.fightin": FIGHTIN, "a.reach": range(5), "b.body": range(2, 5)}
    book = conditions.without_fields(book, ["fightin", "reach", "b.body"])
    sweep = Sweep.of(book.amended({"b.reach": 2}), "average", "average", vary)
    simulated, exact = (odds_of.grid(sweep, how, runner) for how in (effort, finding.EXACTLY))
    simulated.insert(3, "reach_advantage", simulated["a.reach"] - 2)
    drawn = simulated.drop(columns=["a", "b"]).rename(columns={"reach_advantage": _ADVANTAGE})
    drawn["changed"] = book.changed()
    layout = (
        "Each panel sets A's Fightin' against B's. B has Reach 2. A's advantage in Reach grows from top to bottom, and "
        "B's Body from left to right. The opening combat is the first exchange of blows, and the whole fight goes on "
        "until one of the two is out."
    )
    section.say(qualified(layout, book))
    for column, name in (("a_victory", "victory"), ("a_win", "win"), ("a_crit", "critical"), ("a_ko", "ko")):
        label = labels.label(drawn, column)
        section.heading(label)
        if not exact[column].any():
            never = Answer.of("grid", exact, qualified("That cannot happen in any of these matchups.", book))
            section.figure(name, partial(parts.nothing, never.signed(book), label), never.verdict)
            continue
        least, most = words.percent(exact[column].min()), words.percent(exact[column].max())
        alt = (
            f"Heatmaps of '{label}' by both fighters' Fightin', A's Reach advantage and B's Body. "
            f"Its exact value runs from {least} to {most}."
        )
        draw = partial(heatmaps, drawn, ["a.fightin", "b.fightin", "b.body", _ADVANTAGE], column)
        section.figure(name, draw, qualified(alt, book))
    section.data("duel-grid", simulated, "Every cell, with its interval")
    section.say(_against_exact(simulated, exact, effort))
