"""In the shipped duel, what Reach is worth in Fightin' dice, with a heatmap for the top of the report."""

from functools import partial
from typing import Any

from analyzer import words
from analyzer.balance.worth import worth
from analyzer.plots import labels
from analyzer.plots.grids import heatmaps
from analyzer.reporting import conditions
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings import paths
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording import odds as odds_of
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared

_FIGHTIN = range(1, 9)
_REACH_OF_B = 2
_ADVANTAGE = "A's Reach, less B's"
_WAY = "duel.reach"
_RULES_OF_REACH = (_WAY, "duel.reach_cap")


def _worth(book: Rulebook, runner: Runner, a: str, b: str, vary: dict[str, Any] | None = None) -> Answer:
    sweep = Sweep.of(book, a, b, vary)
    return declared(worth(sweep, "fightin", runner).signed(sweep), decimals={"worth": 2})


def _qualified(text: str, book: Rulebook) -> str:
    """A house rule for how Reach counts changes the answer more than any condition, so it is named with them."""
    rules = [setting for setting in book.changed().split(";") if setting.partition("=")[0] in _RULES_OF_REACH]
    holding = [*rules, *conditions.in_force(book)]
    return f"{text} Here {conditions.told(holding, book.config)}." if holding else text


def _trade_off(section: Section, level: Rulebook, runner: Runner) -> None:
    vary = {"a.fightin": _FIGHTIN, "a.reach": range(2 * _REACH_OF_B + 1)}
    sweep = Sweep.of(level.amended({"b.reach": _REACH_OF_B}), "average", "average", vary)
    grid = odds_of.grid(sweep, finding.EXACTLY, runner)
    drawn = grid.drop(columns=["a", "b"]).assign(**{_ADVANTAGE: grid["a.reach"] - _REACH_OF_B})
    foe = f"B has Fightin' {level.fighter(sweep.b, 'b').fightin} and Reach {_REACH_OF_B}"
    footnote = f"Exact odds. {labels.changed(level.changed())}"
    draw = partial(heatmaps, drawn, ["a.fightin", _ADVANTAGE], "a_victory", "Reach against skill", footnote)
    alt = f"Heatmap of A's victory by his Fightin' and his advantage in Reach, where {foe}."
    caption = (
        f"How often A wins the duel, with more dice (to the right) or a longer weapon (upwards). {foe}. "
        "The flatter the black line, the more dice it takes to make up for a step of Reach."
    )
    section.open_with("trade-off", draw, _qualified(alt, level), _qualified(caption, level))
    section.data("trade-off", grid, "The heatmap of Reach against skill, at the top of the report")


def _price_of_reach(level: Rulebook, curve: Answer, runner: Runner) -> str:
    average = _worth(level, runner, "R1", "R2").iloc[0]
    if words.missing(average["worth"]):
        return f"No number of Fightin' dice makes up for a step of Reach: {average['why']}."
    least, most = curve["worth"].min(), curve["worth"].max()
    return (
        f"A step of Reach is worth {average['worth']:.2f} Fightin' dice to an average fighter "
        f"({least:.2f} to {most:.2f} over Fightin' {_FIGHTIN[0]} to {_FIGHTIN[-1]})."
    )


def _one_step(section: Section, level: Rulebook, runner: Runner) -> None:
    any_skill = conditions.without_fields(level, ["fightin"])
    curve = _worth(any_skill, runner, "R1", "R2", {"fightin": _FIGHTIN})
    section.conclude(_qualified(_price_of_reach(level, curve, runner), level))
    question = (
        "Fightin' is the number of attack dice that a fighter rolls, and Reach is the length of his weapon. Two "
        "fighters have the same Fightin', but A has Reach 1 and B has Reach 2. How many more dice make A even?"
    )
    section.say(qualified(question, any_skill))
    curve.about = {**curve.about, "a": "Reach 1", "b": "Reach 2"}
    section.chart("reach", curve, any_skill, "The dice that make up for a step of Reach, at each Fightin'.")
    headings = {"fightin": "Fightin' of both", "worth": "More dice for A", "why": "Why there is no answer"}
    section.table("reach", "Dice for one step of Reach", curve, headings=headings)


def _other_ways(section: Section, level: Rulebook, runner: Runner) -> None:
    place = paths.locate(level.game, _WAY)
    own = level.value(place)
    ways = _worth(level, runner, "R1", "R2", {_WAY: [own, *place.setting.kind.others(own)]})
    rules = [sentence_case(clause(_WAY, way)) for way in ways[_WAY]]
    rules[0] += " (as now)"
    section.say(
        f"The game's own rule is that {clause(_WAY, place.setting.default)}. The other ways are house rules, "
        f"which the setting {_WAY} chooses."
    )
    headings = {"rule": "If", _WAY: "Setting", "worth": "Dice", "why": "Why there is no answer"}
    section.table(
        "reach-ways", "A step of Reach under each rule", ways, shown=ways.assign(rule=rules), headings=headings
    )


def _knife_against_sword(section: Section, level: Rulebook, runner: Runner) -> None:
    answer = _worth(level, runner, "knife", "sword")
    knife = answer.iloc[0]
    if words.missing(knife["worth"]):
        verdict = f"No Fightin' makes a knife-fighter even with an average sword: {knife['why']}."
    else:
        verdict = (
            f"To face an average sword on even terms, a knife-fighter needs Fightin' "
            f"{knife['from'] + knife['worth']:.1f} ({knife['worth']:+.2f} dice)."
        )
    section.heading("A knife against a sword")
    section.conclude(_qualified(verdict, level))
    section.chart("knife-and-sword", answer, level, verdict)
    section.data("knife-and-sword", answer.tables["tried"], "The odds at each Fightin' that was tried")


def write(section: Section, request: Request) -> None:
    if request.config.mechanic:
        return
    book = request.books["duel"].without_names()
    level = conditions.level(book, conditions.ARMS)
    section.say(conditions.set_aside(book, level))
    _one_step(section, level, request.runner)
    _other_ways(section, level, request.runner)
    _trade_off(section, level, request.runner)
    _knife_against_sword(section, level, request.runner)
