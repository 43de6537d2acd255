"""The brawl's plans, why the strongest wins, and which actions are worth their AP."""

from analyzer.errors import InputError
from analyzer.games.brawl import explain, plans
from analyzer.questions import conditions
from analyzer.questions.brawl.bouts import Bouts
from analyzer.questions.brawl.tactics import Tactics, omissions, tactics
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording import tactics as wording
from analyzer.wording.answer import Answer
from analyzer.wording.conditions import qualified, set_aside

_HOW_ACTIONS_ARE_TRIED = (
    "Each action in turn is banned to A, and both then play perfectly. An action is not worth its AP if its ban "
    f"costs him less than {wording.LEAST_WORTH}. Strikes that differ only in name are banned together."
)
_PLANS = {"plan": "Plan", "told": "What he does", "a_victory": "Victory against perfect play", "loss": "Gives up"}
_ACTIONS = {
    "action": "Action",
    "used": "Share of perfect play",
    "a_victory": "Victory without it",
    "loss": "A ban costs",
}


def _plans(section: Section, found: Tactics, answer: Answer, sweep: Sweep, runner: Runner) -> None:
    book, strongest, losses = sweep.book, found.strongest, answer.tables["losses"]
    without_each_entry = omissions(sweep, strongest.plan, runner)
    section.conclude(qualified(wording.plan_verdict(found, without_each_entry), book))
    section.say(explain.PRIORITY_LIST)
    shown = losses.assign(told=losses["plan"].map(explain.plan))
    section.table("plans", "The plans, between average brawlers", losses, len(losses), shown, _PLANS)
    section.chart("tactics", answer, book)
    section.data("tactics", answer, "Every plan against every other")

    section.heading(f"Why '{strongest.plan}' comes first")
    section.say(qualified(wording.why_it_wins(strongest, without_each_entry, Bouts(sweep, runner).fight()), book))
    section.say(qualified(wording.short_plan_note(found), book))
    section.numbered(sentence_case(explain.entry(entry)) for entry in plans.parse(found.short_plan.plan) or ())
    section.data("best-plan", answer.tables["best_plan"], "That plan, as it is typed")
    section.say(wording.round_limit_note(found))


def _actions(section: Section, found: Tactics, answer: Answer, book: Rulebook) -> None:
    actions, break_evens = answer.tables["actions"], answer.tables["break_even"]
    section.heading("Which actions are worth their AP")
    section.conclude(qualified(wording.idle_verdict(found), book))
    section.say(_HOW_ACTIONS_ARE_TRIED)
    section.table("actions", "What a ban on each action costs", actions, len(actions), headings=_ACTIONS)
    shown = wording.break_evens_in_words(found)
    section.table("break-evens", "What would make each idle action useful", break_evens, len(break_evens), shown)


def write(section: Section, request: Request) -> None:
    level = conditions.level(request.books["brawl"].without_names())
    sweep = Sweep.of(level, "average", "average")
    section.say(set_aside(request.books["brawl"], level))
    try:
        found = tactics(sweep, (), request.runner, with_break_evens=True)
    except InputError as error:
        section.conclude(wording.refusal(error))
        return
    answer = wording.answer(found).signed(sweep)
    _plans(section, found, answer, sweep, request.runner)
    _actions(section, found, answer, level)
