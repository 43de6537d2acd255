"""One brawl, told action by action."""

import numpy as np

from analyzer.games.brawl import rules
from analyzer.games.brawl.graph import Graph
from analyzer.games.brawl.rules import BEGIN, END, NOT_BEGUN, Fight, Situation
from analyzer.games.length import LONGEST_STORY

_NAMES = "AB"
_QUIET_ROUNDS = 30
"""The telling stops after this many rounds without damage."""


def _state(now: Situation) -> str:
    marks = {f"in a {now.hold}": now.held(now.turn), "prone": now.prone[now.turn], "winded": now.winded[now.turn]}
    return "".join(f", {mark}" for mark, applies in marks.items() if applies)


def narrate(fight: Fight, graph: Graph, rng: np.random.Generator) -> list[str]:
    numbers = {situation: number for number, situation in enumerate(graph.situations)}
    hp = list(graph.hp)
    now = Situation(int(rng.random() >= graph.start_chances[0]))
    lines = [f"A has {hp[0]} hit points and B has {hp[1]}. {_NAMES[now.turn]} goes first."]
    turns = last_blow = 0
    limit = 2 * (fight.terms.max_rounds or LONGEST_STORY)
    while True:
        me, foe = _NAMES[now.turn], _NAMES[1 - now.turn]
        if now.ap == NOT_BEGUN:
            if turns == limit:
                ending = "Undecided" if fight.terms.max_rounds else "The fight goes on, but its story stops here,"
                return [*lines, f"{ending} after {turns // 2} rounds."]
            if turns - last_blow > 2 * _QUIET_ROUNDS:
                return [
                    *lines,
                    f"No damage for {_QUIET_ROUNDS} rounds, so the story stops here, with the fight undecided so far.",
                ]
            if turns % 2 == 0:
                lines.append(f"Round {turns // 2 + 1}")
            turns, action = turns + 1, BEGIN
        elif now in numbers:
            action = graph.actions[numbers[now]][graph.policy.at(*hp)[numbers[now]]]
        else:
            action = END
        branches = rules.act(fight, now, action)
        branch = branches[rng.choice(len(branches), p=[branch.chance for branch in branches])]
        amounts, shares = zip(*branch.damages, strict=True)
        damage = int(rng.choice(amounts, p=shares))
        if branch.after is None:
            return [*lines, f"  {me} {branch.story}.", f"{foe}'s victory, by a choke."]
        if action == BEGIN:
            bite = f" {me} {branch.story}." if branch.story else ""
            lines.append(f"  {me}'s turn{_state(now)}: {branch.after.ap} AP.{bite}")
        elif action != END:
            told = f"    {action} ({fight.sides[now.turn].techniques[action].ap} AP, {branch.after.ap} left)"
            if action != "stand":
                told += f" at {rules.passes(rules.skill_for(fight, now, action)):.0%}"
            told += f": {branch.story.replace('flooring', f'flooring {foe}')}"
            if branch.story.startswith("lands"):
                hp[1 - now.turn] -= damage
                told += f": {damage} damage, {foe} has {max(hp[1 - now.turn], 0)} hit points"
            lines.append(f"{told}.")
            last_blow = turns if damage else last_blow
            if min(hp) <= 0:
                return [*lines, f"{foe} is knocked out: {me}'s victory."]
        now = branch.after
