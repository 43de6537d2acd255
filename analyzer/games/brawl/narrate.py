"""One brawl, told action by action."""

import numpy as np

from analyzer.games.brawl import rules
from analyzer.games.brawl.graph import Graph
from analyzer.games.brawl.rules import BEGIN, END, NOT_BEGUN, Branch, Fight, Situation
from analyzer.games.length import LONGEST_STORY

_NAMES = "AB"
_QUIET_ROUNDS = 30
"""The telling stops after this many rounds without damage."""


def _state(now: Situation) -> str:
    marks = {f"in a {now.hold}": now.held(now.turn), "prone": now.prone[now.turn], "winded": now.winded[now.turn]}
    return "".join(f", {mark}" for mark, applies in marks.items() if applies)


def _why_it_stops(fight: Fight, turns: int, last_blow: int) -> str | None:
    """Return the story's last line, if no more turns are to be told."""
    if turns == 2 * (fight.terms.max_rounds or LONGEST_STORY):
        ending = "Undecided" if fight.terms.max_rounds else "The fight goes on, but its story stops here,"
        return f"{ending} after {turns // 2} rounds."
    if turns - last_blow > 2 * _QUIET_ROUNDS:
        return f"No damage for {_QUIET_ROUNDS} rounds, so the story stops here, with the fight undecided so far."
    return None


def _rolled(fight: Fight, now: Situation, action: str, rng: np.random.Generator) -> tuple[Branch, int]:
    """Return the way that an action goes, and its damage."""
    branches = rules.act(fight, now, action)
    branch = branches[rng.choice(len(branches), p=[branch.chance for branch in branches])]
    amounts, shares = zip(*branch.damages, strict=True)
    return branch, int(rng.choice(amounts, p=shares))


def _action_told(fight: Fight, now: Situation, action: str, story: str, ap_left: int) -> str:
    cost = fight.sides[now.turn].techniques[action].ap
    told = f"    {action} ({cost} AP, {ap_left} left)"
    if action != "stand":
        told += f" at {rules.passes(rules.skill_for(fight, now, action)):.0%}"
    foe = _NAMES[1 - now.turn]
    return f"{told}: {story.replace('flooring', f'flooring {foe}')}"


def narrate(fight: Fight, graph: Graph, rng: np.random.Generator) -> list[str]:
    """Play one fight by the graph's policy, and return the lines that tell it."""
    numbers = {situation: number for number, situation in enumerate(graph.situations)}
    hp = list(graph.hp)
    now = Situation(int(rng.random() >= graph.start_chances[0]))
    lines = [f"A has {hp[0]} hit points and B has {hp[1]}. {_NAMES[now.turn]} goes first."]
    turns = last_blow = 0
    while True:
        # 1. Choose the action.
        if now.ap == NOT_BEGUN:
            last_line = _why_it_stops(fight, turns, last_blow)
            if last_line:
                return [*lines, last_line]
            if turns % 2 == 0:
                lines.append(f"Round {turns // 2 + 1}")
            turns += 1
            action = BEGIN
        elif now in numbers:
            rank = graph.policy.at(*hp)[numbers[now]]
            action = graph.actions[numbers[now]][rank]
        else:  # The graph leaves out each situation in which all that he can do is to end his turn.
            action = END

        # 2. Roll it, and tell it.
        me, foe = _NAMES[now.turn], _NAMES[1 - now.turn]
        branch, damage = _rolled(fight, now, action, rng)
        if branch.after is None:
            return [*lines, f"  {me} {branch.story}.", f"{foe}'s victory, by a choke."]
        if action == BEGIN:
            choking = f" {me} {branch.story}." if branch.story else ""
            lines.append(f"  {me}'s turn{_state(now)}: {branch.after.ap} AP.{choking}")
        elif action != END:
            told = _action_told(fight, now, action, branch.story, branch.after.ap)
            if branch.lands:
                hp[1 - now.turn] -= damage
                told += f": {damage} damage, {foe} has {max(hp[1 - now.turn], 0)} hit points"
            lines.append(f"{told}.")
            if damage:
                last_blow = turns
            if min(hp) <= 0:
                return [*lines, f"{foe} is knocked out: {me}'s victory."]
        now = branch.after
