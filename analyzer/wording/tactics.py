"""A brawl's tactics, in sentences and tables."""

from collections.abc import Iterator, Sequence

import pandas as pd

from analyzer import words
from analyzer.errors import InputError
from analyzer.games.brawl import explain, plans
from analyzer.games.brawl.rules import Fight
from analyzer.model.columns import VERDICT
from analyzer.questions.brawl.bouts import WORTHLESS
from analyzer.questions.brawl.break_even import BreakEven
from analyzer.questions.brawl.tactics import Omission, PlanLoss, Tactics
from analyzer.questions.no_winner import NoWinner
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared
from analyzer.wording.no_winner import nobody_wins_as
from analyzer.wording.verdict import Verdict

LEAST_WORTH = words.in_100(WORTHLESS, 2, "fights")
"""What a ban must cost for an action to be worth its AP."""
_MOST_BREAK_EVENS_TOLD = 3
_MOST_IDLE_TOLD = 6


def _nobody_wins(reason: NoWinner) -> str:
    return f"with best play on both sides {nobody_wins_as(reason)}"


def _break_evens_of(action: str, break_evens: Sequence[BreakEven]) -> str:
    """Return a phrase such as "choke at 3 AP or a handicap of 18"."""
    own = [one for one in break_evens if one.action == action]
    found = [one for one in own if one.value is not None]
    if found:
        ways = [f"{one.value} AP" if one.field == "ap" else f"a handicap of {one.value}" for one in found]
        return f"{action} at {' or '.join(ways)}"
    if any(one.too_big_at is not None for one in own):
        return f"{action} at no value that could be solved"
    return f"{action} at no AP or handicap"


def _what_would_help(tactics: Tactics) -> str:
    """Return a sentence on the break-evens, or nothing if there are none."""
    if not tactics.break_evens:
        return ""
    told, untold = tactics.idle[:_MOST_BREAK_EVENS_TOLD], tactics.idle[_MOST_BREAK_EVENS_TOLD:]
    clauses = [_break_evens_of(action, tactics.break_evens) for action in told]
    if untold:
        clauses.append(f"the table of break-evens has {words.count(len(untold), 'more action')}")
    return f"What would make an idle action worth its AP: {'; '.join(clauses)}."


def _best_play(tactics: Tactics) -> str:
    if tactics.nobody_wins:
        return sentence_case(_nobody_wins(tactics.nobody_wins))
    strongest = tactics.strongest
    gap = words.in_100(abs(strongest.loss), of="fights")
    # Best play ignores a round limit, so a fixed plan can beat it.
    compared = f"does better by {gap}" if strongest.loss < 0 else f"gives up {gap}"
    clauses = [
        f"With best play on both sides A wins {words.percent(tactics.best_play.a_victory)}",
        f"the strongest fixed plan, '{strongest.plan}', {compared}",
    ]
    dearest = tactics.bans[0]
    if dearest.loss >= WORTHLESS:
        clauses.append(f"{dearest.action} is the action that A would miss most ({words.in_100(dearest.loss)})")
    return "; ".join(clauses)


def verdict(tactics: Tactics) -> Verdict:
    return Verdict(f"{_best_play(tactics)}. {_what_would_help(tactics)}".strip())


def short_plan_note(tactics: Tactics) -> str:
    """Return the sentence that comes before the short plan."""
    given_up = words.in_100(tactics.short_plan.loss, 2, "fights")
    return f"Of the plans tried, this one is nearest to best play, and gives up {given_up}."


def round_limit_note(tactics: Tactics) -> str:
    return "Best play takes no account of the round limit, so another plan may beat it." if tactics.max_rounds else ""


def _notes(tactics: Tactics) -> Iterator[str]:
    if tactics.idle:
        yield f"Never worth its AP (a ban costs A under {LEAST_WORTH}): {words.listed(tactics.idle, 20)}."
    for strikes in tactics.twins:
        yield f"{words.listed(strikes)} differ only in name, so they were banned together."
    yield f"{short_plan_note(tactics)} It is typed as: {tactics.short_plan.plan}"
    yield round_limit_note(tactics)


def _why_none(break_even: BreakEven) -> str:
    if break_even.too_big_at is not None:
        return f"at {break_even.too_big_at} the game is too big to solve"
    if break_even.value is None:
        return f"no {'AP' if break_even.field == 'ap' else 'handicap'} is low enough"
    return ""


def _break_even_table(break_evens: Sequence[BreakEven]) -> pd.DataFrame:
    rows = [(one.action, one.path, one.value, one.current, one.loss, _why_none(one)) for one in break_evens]
    table = pd.DataFrame(rows, columns=["action", "setting", "value", "current", "loss", "why"])
    return declared(table.astype({"value": "Int64", "current": int, "loss": float}), losses=["loss"])


def _losses_table(losses: Sequence[PlanLoss]) -> pd.DataFrame:
    return declared(pd.DataFrame(losses), ["a_victory"], losses=["loss"])


def answer(tactics: Tactics) -> Answer:
    rows = [(*pair, *outcome) for pair, outcome in tactics.outcomes.items()]
    matrix = declared(pd.DataFrame(rows, columns=["plan_a", "plan_b", *VERDICT]), VERDICT)
    short = tactics.short_plan
    tables = {
        "losses": _losses_table(tactics.losses),
        "actions": declared(pd.DataFrame(tactics.bans), ["a_victory", "used"], losses=["loss"]),
        "best_plan": _losses_table([short]).assign(entries=len(plans.parse(short.plan) or ())),
    }
    if tactics.break_evens is not None:
        tables["break_even"] = _break_even_table(tactics.break_evens)
    notes = list(_notes(tactics))
    return Answer.of(
        "tactics", matrix, verdict(tactics), notes, tables, plan=short.plan, idle=tactics.idle, a=tactics.a, b=tactics.b
    )


# For a report, which asks about average brawlers, and whose reader does not know the language of plans


def refusal(error: InputError) -> Verdict:
    return Verdict(f"The brawl's tactics could not be worked out under these rules: {error}.")


def plan_verdict(tactics: Tactics, omissions: Sequence[Omission]) -> Verdict:
    """Name the strongest plan. `omissions` are its own."""
    if tactics.nobody_wins:
        return Verdict(f"Between average brawlers, {_nobody_wins(tactics.nobody_wins)}.")
    plan = tactics.strongest.plan
    steps = explain.plan(plan)
    told = f"Of the brawl's plans, the strongest is '{plan}': {steps[0].lower()}{steps[1:]}"
    if omissions and omissions[-1].loss <= -WORTHLESS:
        told += f" It would do better still without '{explain.entry(omissions[-1].entry)}'."
    return Verdict(told)


def why_it_wins(strongest: PlanLoss, omissions: Sequence[Omission], fight: Fight) -> str:
    """Say which entries the plan would miss, which hurt it, and what the actions that help it do in this fight."""
    vital = [omission for omission in omissions if omission.loss >= WORTHLESS]
    hurting = [omission for omission in omissions if omission.loss <= -WORTHLESS]
    sentences = [f"Against a foe who plays perfectly, it wins {words.percent(strongest.a_victory)} of the fights."]
    if vital:
        cases = [f"{words.percent(one.a_victory)} without '{explain.entry(one.entry)}'" for one in vital]
        sentences.append(f"It would win {words.listed(cases, len(cases))}.")
    for one in hurting:
        step, better = explain.entry(one.entry), words.percent(one.a_victory)
        sentences.append(f"The step '{step}' hurts it: without that, it would win {better}.")

    helping = [omission.entry for omission in vital]
    if not helping:
        harmful = [omission.entry for omission in hurting]
        helping = [entry for entry in plans.parse(strongest.plan) or () if entry not in harmful]
    for action in dict.fromkeys(entry.action for entry in helping):
        sentences.append(explain.action(fight, action))
    return " ".join(filter(None, sentences))


def idle_verdict(tactics: Tactics) -> Verdict:
    idle = tactics.idle
    if not idle:
        found = "every action is worth its AP"
    elif len(idle) > _MOST_IDLE_TOLD:
        found = f"{len(idle)} of the {len(tactics.bans)} actions are never worth their AP"
    else:
        found = f"{words.listed(idle)} {'is' if len(idle) == 1 else 'are'} never worth the AP"
    return Verdict(f"Between average brawlers, {found}.")


def break_evens_in_words(tactics: Tactics) -> pd.DataFrame:
    rows = []
    for one in tactics.break_evens or ():
        found = _why_none(one) or f"{clause(one.path, one.value)} (now {one.current})"
        rows.append((one.action, sentence_case(found), one.path))
    return pd.DataFrame(rows, columns=["Action", "Worth its AP if", "Setting"])
