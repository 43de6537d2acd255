"""The brawl's plans, why the strongest wins, and which actions are worth their AP."""

from collections.abc import Sequence

import pandas as pd

from analyzer import words
from analyzer.balance.bouts import WORTHLESS, Bouts
from analyzer.balance.strongest import Omission, omissions
from analyzer.balance.tactics import tactics
from analyzer.errors import InputError
from analyzer.games.brawl import explain, plans
from analyzer.games.brawl.plans import BEST
from analyzer.reporting import conditions
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Sweep
from analyzer.wording.answer import Answer

_MOST_IDLE_TOLD = 6
_PLANS = {"plan": "Plan", "told": "What he does", "a_victory": "Victory against perfect play", "loss": "Gives up"}
_ACTIONS = {
    "action": "Action",
    "used": "Share of perfect play",
    "a_victory": "Victory without it",
    "loss": "A ban costs",
}


def _why_it_wins(bouts: Bouts, plan: str, victory: float, found: Sequence[Omission]) -> str:
    entries = plans.parse(plan) or ()
    sentences = [f"Against a foe who plays perfectly, it wins {words.percent(victory)} of the fights."]
    vital = [omission for omission in found if omission.loss >= WORTHLESS]
    if vital:
        cases = (f"{words.percent(one.a_victory)} without '{explain.entry(one.entry)}'" for one in vital)
        sentences.append(f"It would win {words.listed(cases, len(vital))}.")
    hurting = [omission for omission in found if omission.loss <= -WORTHLESS]
    for one in hurting:
        step, better = explain.entry(one.entry), words.percent(one.a_victory)
        sentences.append(f"The step '{step}' hurts it: without that, it would win {better}.")
    helping = [one.entry for one in vital] or [entry for entry in entries if all(entry != one.entry for one in hurting)]
    actions = [entry.action for entry in helping]
    sentences += [explain.action(bouts.fight(), action) for action in dict.fromkeys(actions)]
    return " ".join(filter(None, sentences))


def _plans(section: Section, answer: Answer, bouts: Bouts, book: Rulebook) -> None:
    losses, par = answer.tables["losses"], answer.iloc[-1]
    strongest = losses[losses["plan"] != BEST].iloc[0]
    name, told = strongest["plan"], explain.plan(strongest["plan"])
    found = omissions(bouts, name)
    if par["undecided"] > 1 - 1e-9:
        section.conclude(qualified("Between average brawlers who both play perfectly, the fight never ends.", book))
    else:
        verdict = f"Of the brawl's plans, the strongest is '{name}': {told[0].lower()}{told[1:]}"
        if found and found[-1].loss <= -WORTHLESS:
            verdict += f" It would do better still without '{explain.entry(found[-1].entry)}'."
        section.conclude(qualified(verdict, book))
    section.say(explain.PRIORITY_LIST)
    shown = losses.assign(told=losses["plan"].map(explain.plan))
    section.table("plans", "The plans, between average brawlers", losses, len(losses), shown, _PLANS)
    section.chart("tactics", answer, book)
    section.data("tactics", answer, "Every plan against every other")

    section.heading(f"Why '{name}' comes first")
    section.say(qualified(_why_it_wins(bouts, name, strongest["a_victory"], found), book))
    short = answer.tables["best_plan"].iloc[0]
    given_up = words.in_100(short["loss"], 2, "fights")
    section.say(
        qualified(
            f"Of all the priority lists tried, this one is nearest to perfect play: it gives up {given_up}.", book
        )
    )
    section.numbered(sentence_case(explain.entry(entry)) for entry in plans.parse(short["plan"]) or ())
    section.data("best-plan", answer.tables["best_plan"], "That plan, as it is typed")
    if book.terms.max_rounds:
        section.say("Perfect play takes no account of the round limit, so another plan may beat it.")


def _break_evens(table: pd.DataFrame) -> pd.DataFrame:
    lines = []
    for row in table.to_dict("records"):
        found = row["why"] or f"{clause(row['setting'], row['value'])} (now {row['current']})"
        lines.append({"Action": row["action"], "Worth its AP if": sentence_case(found), "Setting": row["setting"]})
    return pd.DataFrame(lines)


def _actions(section: Section, answer: Answer, book: Rulebook) -> None:
    idle, actions = answer.about["idle"], answer.tables["actions"]
    if not idle:
        finding = "every action is worth its AP"
    elif len(idle) > _MOST_IDLE_TOLD:
        finding = f"{len(idle)} of the {len(actions)} actions are never worth their AP"
    else:
        finding = f"{words.listed(idle)} {'is' if len(idle) == 1 else 'are'} never worth the AP"
    section.heading("Which actions are worth their AP")
    section.conclude(qualified(f"Between average brawlers, {finding}.", book))
    section.say(
        "Each action in turn is banned to A, and both then play perfectly. An action is not worth its AP if its ban "
        f"costs him less than {words.in_100(WORTHLESS, 2, 'fights')}. Strikes that differ only in name are banned "
        "together."
    )
    section.table("actions", "What a ban on each action costs", actions, len(actions), headings=_ACTIONS)
    fixes = answer.tables["break_even"]
    section.table("break-evens", "What would make each idle action useful", fixes, len(fixes), _break_evens(fixes))


def write(section: Section, request: Request) -> None:
    level = conditions.level(request.books["brawl"].without_names())
    sweep = Sweep.of(level, "average", "average")
    section.say(conditions.set_aside(request.books["brawl"], level))
    try:
        answer = tactics(sweep, (), request.runner, break_even=True).signed(sweep)
    except InputError as error:
        section.conclude(f"The brawl's tactics could not be worked out under these rules: {error}.")
        return
    _plans(section, answer, Bouts(sweep, request.runner), level)
    _actions(section, answer, level)
