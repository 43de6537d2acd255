"""Best play in a game of steps, by plain recursion over every die and every option. It shares no code with the product.

A step's text is run by Python itself. Dice and choices are answered from a list, and when the list runs out the run is
given up and tried again with each possible answer added. It knows the stats `wounds` and `luck`, and the note `x`.
"""

import re
from functools import cache
from types import SimpleNamespace

import numpy as np
from scipy.optimize import linprog

FIELDS = "wounds", "luck", "x"


class Unanswered(Exception):
    def __init__(self, kind, answers):
        self.kind, self.answers = kind, answers


def matrix_value(payoffs):
    payoffs = np.array(payoffs)
    if payoffs.min(axis=1).max() >= payoffs.max(axis=0).min() - 1e-13:
        return payoffs.min(axis=1).max()
    # With every entry above 0, the least total weight that makes sure of 1 in each column is 1 over the value.
    return 1 / linprog(np.ones(len(payoffs)), -(payoffs + 1).T, -np.ones(payoffs.shape[1])).fun - 1


@cache
def compiled(text, mode):
    return compile(re.sub(r"\bd(\d+)\b", r"die(\1)", text), "step", mode)


def turn(text, state, side, answers, mode="exec"):
    """The state after his turn, or the value of an expression."""
    left = list(answers)

    def answer(kind, low, high):
        if not left:
            raise Unanswered(kind, range(low, max(low, high) + 1))
        return left.pop(0)

    men = [SimpleNamespace(**dict(zip(FIELDS, own, strict=True)), attacker=1 - who) for who, own in enumerate(state)]
    names = {
        "me": men[side],
        "foe": men[1 - side],
        "die": lambda sides: answer("die", 1, sides),
        "choose": lambda name, low=0, high=1: answer("choice", low, high),
    }
    value = eval(compiled(text, mode), names)
    return value if mode == "eval" else tuple(tuple(int(getattr(man, field)) for field in FIELDS) for man in men)


def mean(values):
    values = list(values)
    return sum(values) / len(values)


def over_the_turn(text, state, side, then, answers=(), mode="exec"):
    """A's score, when this side rolls and chooses openly, and `then` gives the score of what comes of it."""
    try:
        result = turn(text, state, side, answers, mode)
    except Unanswered as asked:
        best = mean if asked.kind == "die" else (max, min)[side]
        return best(over_the_turn(text, state, side, then, (*answers, one), mode) for one in asked.answers)
    return then(result)


def plans(text, state, side, answers=()):
    try:
        turn(text, state, side, answers)
    except Unanswered as asked:
        if asked.kind == "choice":
            return [plan for one in asked.answers for plan in plans(text, state, side, (*answers, one))]
    return [answers]


def exchange_score(steps, start, next_exchange):
    """A's score as an exchange starts. Each step is a dict, and `next_exchange` scores the state after them."""

    def unless_over(state, then):
        a_stands, b_stands = state[0][0] > 0, state[1][0] > 0
        return then(state) if a_stands and b_stands else 0.5 + (a_stands - b_stands) / 2

    def at_once(text, state, then):
        def added(a, b):
            return unless_over(tuple(map(tuple, (np.array(a) + b - np.array(state)).tolist())), then)

        def score(a_plan, b_plan):
            return over_the_turn(
                text, state, 0, lambda a: over_the_turn(text, state, 1, lambda b: added(a, b), b_plan), a_plan
            )

        return matrix_value([[score(a, b) for b in plans(text, state, 1)] for a in plans(text, state, 0)])

    def in_turns(text, state, first, then):
        def second(state):
            return over_the_turn(text, state, 1 - first, lambda after: unless_over(after, then))

        return over_the_turn(text, state, first, lambda after: unless_over(after, second))

    @cache
    def from_step(number, state):
        if number == len(steps):
            return next_exchange(tuple((wounds, luck, 0) for wounds, luck, _ in state))
        step = steps[number]

        def then(after):
            again = any(turn(step.get("repeat", "0"), after, side, (), "eval") for side in (0, 1))
            return from_step(number if again else number + 1, after)

        def ranked(a, b):
            if a == b and step.get("ties") == "together":
                return at_once(step["do"], state, then)
            return mean(in_turns(step["do"], state, first, then) for first in ({0, 1} if a == b else {int(b > a)}))

        if "order" not in step:
            return at_once(step["do"], state, then)
        order = step["order"]
        return over_the_turn(
            order, state, 0, lambda a: over_the_turn(order, state, 1, lambda b: ranked(a, b), (), "eval"), (), "eval"
        )

    return from_step(0, start)


def score(steps, a, b, max_rounds):
    """A's score under best play. Each fighter is his wounds and his luck."""

    @cache
    def with_rounds_left(rounds, state):
        if not rounds:
            return 0.5
        return exchange_score(steps, state, lambda after: with_rounds_left(rounds - 1, after))

    return with_rounds_left(max_rounds, ((*a, 0), (*b, 0)))
