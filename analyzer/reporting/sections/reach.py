"""In the shipped duel, what Reach is worth in Fightin' dice, with a heatmap for the top of the report."""

from dataclasses import replace
from functools import partial

from analyzer.plots import labels
from analyzer.plots.grids import heatmaps
from analyzer.questions import conditions
from analyzer.questions.reach import FIGHTIN, WAY, Reach, reach
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Sweep
from analyzer.wording import reach as wording
from analyzer.wording import worth as worth_wording
from analyzer.wording.conditions import qualified, set_aside

_REACH_OF_B = 2
_ADVANTAGE = "A's Reach, less B's"
_QUESTION = (
    "Fightin' is the number of attack dice that a fighter rolls, and Reach is the length of his weapon. Two "
    "fighters have the same Fightin', but A has Reach 1 and B has Reach 2. How many more dice make A even?"
)
_BY_FIGHTIN = {"fightin": "Fightin' of both", "worth": "More dice for A", "why": "Why there is no answer"}
_BY_WAY = {"rule": "If", WAY: "Setting", "worth": "Dice", "why": "Why there is no answer"}


def _one_step(section: Section, found: Reach, level: Rulebook) -> None:
    any_skill = conditions.without_fields(level, ["fightin"])
    section.conclude(wording.step_verdict(found, level))
    section.say(qualified(_QUESTION, any_skill))
    curve = worth_wording.answer(replace(found.by_fightin, a="Reach 1", b="Reach 2")).signed(any_skill)
    section.chart("reach", curve, any_skill, "The dice that make up for a step of Reach, at each Fightin'.")
    section.table("reach", "Dice for one step of Reach", curve, headings=_BY_FIGHTIN)


def _other_ways(section: Section, found: Reach, level: Rulebook) -> None:
    section.say(wording.ways_note(level))
    ways = worth_wording.answer(found.by_way)
    shown = ways.assign(rule=wording.ways_in_words(found))
    section.table("reach-ways", "A step of Reach under each rule", ways, shown=shown, headings=_BY_WAY)


def _trade_off(section: Section, level: Rulebook, request: Request) -> None:
    vary = {"a.fightin": FIGHTIN, "a.reach": range(2 * _REACH_OF_B + 1)}
    sweep = Sweep.of(level.amended({"b.reach": _REACH_OF_B}), "average", "average", vary)
    grid = request.grid(sweep)
    cells = grid.drop(columns=["a", "b"]).assign(changed=level.changed())
    cells[_ADVANTAGE] = grid["a.reach"] - _REACH_OF_B
    axes = ["a.fightin", _ADVANTAGE]
    draw = partial(heatmaps, cells, axes, "a_victory", "Reach against skill", labels.footnote(cells))

    foe = f"B has Fightin' {level.fighter(sweep.b, 'b').fightin} and Reach {_REACH_OF_B}"
    alt = f"Heatmap of A's victory by his Fightin' and his advantage in Reach, where {foe}."
    caption = (
        f"How often A wins the duel, with more dice (to the right) or a longer weapon (upwards). {foe}. "
        "The flatter the black line, the more dice it takes to make up for a step of Reach."
    )
    alt, caption = wording.with_rules_of_reach(alt, level), wording.with_rules_of_reach(caption, level)
    section.open_with("trade-off", draw, alt, caption)
    section.data("trade-off", grid, "The heatmap of Reach against skill, at the top of the report")


def _knife_against_sword(section: Section, found: Reach, level: Rulebook) -> None:
    verdict = wording.knife_verdict(found, level)
    answer = worth_wording.answer(found.knife_against_sword).signed(level)
    section.heading("A knife against a sword")
    section.conclude(verdict)
    section.chart("knife-and-sword", answer, alt=verdict)
    section.data("knife-and-sword", answer.tables["tried"], "The odds at each Fightin' that was tried")


def write(section: Section, request: Request) -> None:
    if request.config.mechanic:
        return
    book = request.books["duel"].without_names()
    level = conditions.level(book, conditions.ARMS)
    found = reach(level, request.runner)
    section.say(set_aside(book, level))
    _one_step(section, found, level)
    _other_ways(section, found, level)
    _trade_off(section, level, request)
    _knife_against_sword(section, found, level)
