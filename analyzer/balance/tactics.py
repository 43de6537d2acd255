"""The brawl's own questions: plans against each other, one turn's sequences, and the choke's timeline."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analyzer import words
from analyzer.balance.bouts import WORTHLESS, Bouts, lead, loss, twins
from analyzer.balance.break_even import break_even as find_break_even
from analyzer.errors import warn
from analyzer.games.brawl import advice, fitting, plans, unopposed
from analyzer.games.brawl.combatant import BrawlTerms, Combatant, has_kit_for
from analyzer.games.brawl.model import KIT, names_in
from analyzer.games.brawl.plans import BEST, STOCK_PLANS
from analyzer.games.brawl.rules import Fight
from analyzer.model.columns import VERDICT
from analyzer.model.matchups import Batch
from analyzer.settings import paths
from analyzer.study import finding
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared

_MOST_ROSTER_PLANS, _MOST_WARNINGS = 6, 5


def _can_follow(side: Combatant, plan: str, terms: BrawlTerms) -> bool:
    """Whether he has the kit for every entry. A misspelt one is refused later, with the rest of the plan."""
    actions = (terms.gear.get(entry.action) for entry in plans.parse(plan) or ())
    return all(action is None or has_kit_for(action, side.has) for action in actions)


def _plans(sweep: Sweep, extra: Iterable[str], fight: Fight) -> tuple[list[str], list[str]]:
    """The plans to try for A and for B, with `best` last. Neither gets one that he lacks the kit for."""
    book = sweep.book
    own: list[str] = []
    for character, side in ((sweep.a, "a"), (sweep.b, "b")):
        fighter = book.fighter(character, side)
        own.append(fighter.plan or plans.USUAL_PLAN)
        own += [piece.plan for name in names_in(fighter.has) if (piece := fight.terms.gear_in(KIT.name)[name]).plan]
    asked = [paths.locate(book.game, "plan").parse(plan) for plan in extra]
    roster = (one.fields["plan"] for one in book.config.everybody("brawl") if one.fields.get("plan"))
    distinct: dict[object, str] = {}
    for plan in [*STOCK_PLANS, *own, *asked, *list(dict.fromkeys(roster))[:_MOST_ROSTER_PLANS]]:
        distinct.setdefault(plans.parse(plan), plan)
    fixed = [plan for plan in distinct.values() if plan != BEST]
    for_b = [plan for plan in fixed if _can_follow(fight.b, plan, fight.terms)]
    # One that was asked for and suits neither goes to A, who is then warned about it.
    for_a = [plan for plan in fixed if _can_follow(fight.a, plan, fight.terms) or (plan in asked and plan not in for_b)]
    return [*(for_a or fixed), BEST], [*for_b, BEST]


def _advise(bouts: Bouts, names: Sequence[str]) -> None:
    """Warn of useless entries in these plans of A's. To leave his kit idle is no fault in a comparison of plans."""
    found = (advice.entry_warnings(bouts.fight(plan), 0) for plan in names)
    for warning in list(dict.fromkeys(chain.from_iterable(found)))[:_MOST_WARNINGS]:
        warn(warning)


def _against_best(bouts: Bouts, names: Sequence[str]) -> pd.DataFrame:
    """What each of these plans of A's gives up."""
    odds = bouts.odds([bouts.fight(plan) for plan in names])
    lost = loss(lead(bouts.odds([bouts.fight()])), lead(odds))
    table = pd.DataFrame({"plan": pd.Series(names, dtype=str), "a_victory": odds["a_victory"], "loss": lost})
    return declared(table, ["a_victory"], losses=["loss"])


def _bans(bouts: Bouts, actions: Sequence[str], used: Mapping[str, float]) -> pd.DataFrame:
    odds = bouts.odds([bouts.without(action) for action in actions])
    lost = loss(lead(bouts.odds([bouts.fight()])), lead(odds))
    shares = [used.get(action, 0.0) for action in actions]
    table = pd.DataFrame({"action": actions, "a_victory": odds["a_victory"], "loss": lost, "used": shares})
    declared(table, ["a_victory", "used"], losses=["loss"])
    return table.sort_values("loss", ascending=False, kind="stable", ignore_index=True)


def _best_short_plan(tried: pd.DataFrame) -> pd.DataFrame:
    """One row: the plan that loses least, and of those that lose about the same, the shortest."""
    tried = tried.assign(entries=[len(plans.parse(plan) or ()) for plan in tried["plan"]])
    tried = tried[tried["entries"] <= fitting.MOST_ENTRIES]
    return tried.iloc[np.lexsort((tried["entries"], tried["loss"].round(4)))[:1]].reset_index(drop=True)


def _verdict(par: pd.Series, losses: pd.DataFrame, bans: pd.DataFrame) -> str:
    if par["undecided"] > 1 - 1e-9:
        return "Under best play on both sides this fight never ends."
    nearest = losses[losses["plan"] != BEST].iloc[0]
    verdict = (
        f"With best play on both sides A wins {words.percent(par['a_victory'])}; the strongest fixed plan, "
        f"'{nearest['plan']}', gives up {words.in_100(nearest['loss'], of='fights')}"
    )
    if (bans["loss"] >= WORTHLESS).any():
        dearest = bans.iloc[0]
        verdict += f"; {dearest['action']} is the action that A would miss most ({words.in_100(dearest['loss'])})"
    return f"{verdict}."


def _notes(fight: Fight, idle: Sequence[str], short: pd.Series) -> Iterator[str]:
    if idle:
        least = words.in_100(WORTHLESS, 2, "fights")
        yield f"Never worth its AP (a ban costs A under {least}): {words.listed(idle, 20)}."
    for same in dict.fromkeys(tuple(twins(fight, action)) for action in fight.a.techniques):
        if len(same) > 1:
            yield f"{words.listed(same)} differ only in name, so they were banned together."
    given_up = words.in_100(short["loss"], 2, "fights")
    yield f"Best play as a plan, which gives up {given_up} against best: {short['plan']}"
    if fight.terms.max_rounds:
        yield "Best play takes no account of max_rounds, so another plan may beat it."


def tactics(sweep: Sweep, extra: Iterable[str], runner: Runner, *, break_even: bool = False) -> Answer:
    """With `break_even`, also what would make each idle action useful, which may take as long again or more."""
    game, bouts = sweep.book.game, Bouts(sweep, runner)
    fight = bouts.fight()
    plans_a, plans_b = _plans(sweep, extra, fight)
    finding.vet(game, [Batch.of(fight)], exact=True)
    _advise(bouts, [plan for plan in plans_a if plan not in (*STOCK_PLANS, BEST)])
    actions = [name for name, action in fight.terms.gear.items() if has_kit_for(action, fight.a.has)]

    # All at once, so that every core has work. The tables then find their fights solved.
    proposals, used = fitting.short_plans(fight)
    pairs = list(product(plans_a, plans_b))
    meetings = [bouts.fight(*pair) for pair in pairs]
    bouts.odds([*map(bouts.without, actions), *map(bouts.fight, proposals), *meetings])

    matrix = pd.concat([pd.DataFrame(pairs, columns=["plan_a", "plan_b"]), bouts.odds(meetings)], axis=1)
    declared(matrix, VERDICT)
    losses, bans = _against_best(bouts, plans_a), _bans(bouts, actions, used)
    spelt_out = [STOCK_PLANS.get(plan, plan) for plan in plans_a if plan != BEST]
    short = _best_short_plan(_against_best(bouts, [*proposals, *spelt_out]))
    losses = losses.sort_values("loss", kind="stable", ignore_index=True)

    idle = list(bans["action"][bans["loss"] < WORTHLESS])
    verdict = _verdict(matrix.iloc[-1], losses, bans)
    tables = {"losses": losses, "actions": bans, "best_plan": short}
    about = {"plan": short["plan"].iloc[0], "idle": idle, "a": sweep.a.name, "b": sweep.b.name}
    if break_even:
        tables["break_even"], about["break_even"] = find_break_even(bouts, idle)
        verdict = f"{verdict} {about['break_even']}".strip()
    return Answer.of("tactics", matrix, verdict, list(_notes(fight, idle, short.iloc[0])), tables, **about)


def sequences(sweep: Sweep) -> Answer:
    fight = sweep.book.amended({"a.plan": BEST, "b.plan": BEST}).matchup(sweep.a, sweep.b)
    table = pd.DataFrame(unopposed.sequences(fight), columns=list(unopposed.Combination._fields))
    declared(table, ["ko", "floored", "held"], decimals={"damage": 3})
    budgets = range(int(table["ap"].min()), fight.a.ap + 1) if len(table) else range(0)
    best = table.iloc[[int((table["ap"] <= budget).argmax()) for budget in budgets]].reset_index(drop=True)
    best.insert(0, "budget", list(budgets))
    verdict = f"{sweep.a.name} cannot afford any attack with {fight.a.ap} AP."
    if len(table) and not table["damage"][0]:
        verdict = f"No sequence of {fight.a.ap} AP does any damage to {sweep.b.name}."
    elif len(table):
        verdict = (
            f"With {fight.a.ap} AP, '{table['sequence'][0]}' does the most damage: {table['damage'][0]:.2f} on average."
        )
    return Answer.of("sequences", table, verdict, (), {"budgets": best}, a=sweep.a.name, b=sweep.b.name)


def _first_turn(reached: NDArray[np.bool_]) -> int:
    return int(reached.argmax()) + 1


def _choke_verdict(victim: str, out: NDArray[np.float64], dead: NDArray[np.float64]) -> str:
    def by(turn: int, decimals: int) -> str:
        return f"by turn {turn:,} with a chance of {words.percent(out[turn - 1], decimals)}"

    opening = f"In an unbroken choke {victim}"
    if out[-1] == 0:
        return f"{opening} never blacks out."
    if out[-1] < 0.5:
        return f"{opening} blacks out {by(out.size, 1)}."
    likely = _first_turn(out > 0.5 - 1e-12)
    if out[-1] < 1:
        return f"{opening} blacks out {by(likely, 0)}, but is not certain to be out by turn {out.size:,}."
    sure = _first_turn(out == 1)
    first = f"{by(likely, 0)}, and " if likely < sure else ""
    return (
        f"{opening} blacks out {first}by turn {sure} for certain; "
        f"never released, he is dead by turn {_first_turn(dead == 1)}."
    )


def choke(sweep: Sweep) -> Answer:
    curves = unopposed.choke_timeline(sweep.first_matchup, sweep.book.fighter(sweep.b, "b").endurance)
    out = curves["unconscious"]
    victim = "an average brawler" if sweep.b.name.lower() == "average" else sweep.b.name
    table = declared(pd.DataFrame({"turn": np.arange(1, out.size + 1), **curves}), curves)
    return Answer.of("choke", table, _choke_verdict(victim, out, curves["dead"]), b=victim)
