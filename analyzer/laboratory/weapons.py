"""Where each weapon is best, as the armoury's table `situations` has it."""

import math

from analyzer import words
from analyzer.laboratory.controls import View, concluding
from analyzer.laboratory.feel import PRECISION, QUICK_DUEL
from analyzer.questions.where_best import where_best
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.wording import where_best as wording
from analyzer.wording.method import simulation_note

MOST_WEAPONS = 30
"""Each meets each other, so more would hold up the next edit."""


def view(duel: Rulebook, seed: int) -> View:
    if len(duel.terms.gear) > MOST_WEAPONS:
        verdict = wording.too_many_verdict(MOST_WEAPONS)
        return concluding(verdict, {"situations": [], "rows": [], "method": ""})
    fallback = Fallback(seed, PRECISION, cases=QUICK_DUEL)
    found = where_best(duel, Runner(jobs=1), fallback)
    rows = [
        {
            "weapon": weapon,
            "cells": [
                {"text": words.percent(score, 0), "shade": None if math.isnan(score) else round(score, 3), "best": best}
                for score, best in zip(scores, bests, strict=True)
            ],
        }
        for weapon, scores, bests in zip(found.weapons, found.scores.tolist(), found.best.tolist(), strict=True)
    ]
    table: View = {
        "situations": [sentence_case(circumstance.name) for circumstance in found.circumstances],
        "rows": rows if len(rows) > 1 else [],
        "method": simulation_note(fallback),
    }
    return concluding(wording.verdict(found), table)
