"""Which recruits use which wares, and the wares that can make no difference."""

from dataclasses import replace
from typing import Any

import numpy as np

from analyzer.markov.graph import Index, Mask, Numbering
from analyzer.mechanics.kit import Carried
from analyzer.mechanics.protocol import OUTNUMBER
from analyzer.model.warbands import FIGHTERS
from analyzer.questions.market.goods import TRAITS, cheapest_in_one_hand
from analyzer.questions.market.scores import Scores
from analyzer.questions.market.situations import traits_that_never_count
from analyzer.questions.meetings import Contest, play
from analyzer.questions.warband.setup import Warbands
from analyzer.study import finding
from analyzer.study.finding import Values
from analyzer.study.runner import Runner


def _doubles(asked: Warbands) -> tuple[Index, Index, Index]:
    """Return a weapon, a recruit who bought it beside another, and his double, who has two of that other."""
    recruits = asked.recruits
    ware = {item.name: number for number, item in enumerate(recruits.wares) if item.section != FIGHTERS}
    who = [(one.hired_as, *stats) for one, stats in zip(recruits.each, recruits.stat_values.tolist(), strict=True)]
    number_of = {(who[number], one.bought): number for number, one in enumerate(recruits.each)}
    rows = []
    for (person, kit), number in number_of.items():
        if len(set(kit.weapons)) == 2:
            for weapon, other in (kit.weapons, kit.weapons[::-1]):
                double = number_of.get((person, Carried((other, other), kit.traits)))
                if double is not None:
                    rows.append((ware[weapon], number, double))
    weapons, holders, doubles = np.array(rows, np.intp).reshape(-1, 3).T
    return weapons, holders, doubles


def in_use(asked: Warbands, runner: Runner) -> Mask:
    """Return, by (recruit, ware), whether he is that fighter, or bought that item for more than to fill a hand."""
    recruits = asked.recruits
    used = recruits.has.copy()
    weapons, holders, doubles = _doubles(asked)
    if not weapons.size:
        return used
    kinds = Numbering[Any]()
    kind_of_recruit = kinds.of(recruits.sides)
    starts = [*asked.situations.chances, OUTNUMBER]
    contests = [Contest(replace(asked.terms, start=start), kinds.states, kinds.states) for start in starts]

    def mean_scores(fighters: Index, foes: Index) -> Values:
        tallies = play(asked.book.game, contests, fighters, foes, finding.EXACTLY, runner)
        scores: Values = np.mean([tally.score for tally in tallies], axis=0)
        return scores

    last_with_each_ware = len(recruits) - 1 - recruits.has[::-1].argmax(axis=0)
    foes = np.concatenate([last_with_each_ware, recruits.has.argmax(axis=0)])
    only_fills_a_hand = Scores(kind_of_recruit, mean_scores).alike(holders, doubles, foes)
    used[holders[only_fills_a_hand], weapons[only_fills_a_hand]] = False
    return used


def at_its_prices(asked: Warbands, used: Mask) -> Mask:
    """Return the same, but the cheapest one-handed weapon counts as used even where it only fills a hand."""
    used = used.copy()
    cheapest = cheapest_in_one_hand(asked.recruits.wares, asked.charges)
    if cheapest is not None:
        used[:, cheapest] = asked.recruits.has[:, cheapest]
    return used


def idle_wares(asked: Warbands) -> list[bool]:
    """Return, by ware, whether it is a trait whose `when` never holds, or that nobody has the hands for."""
    recruits = asked.recruits
    most_wounds = max(int(side.wounds) for side in recruits.sides)
    starts = [*asked.situations.chances, OUTNUMBER]
    never = traits_that_never_count(asked.book, {one.kit for one in recruits.each}, starts, most_wounds)
    return [
        ware.section == TRAITS and (ware.name in never or not has.any())
        for ware, has in zip(recruits.wares, recruits.has.T, strict=True)
    ]
