"""The least and the most that an expression with no dice can come to."""

from collections.abc import Mapping

import numpy as np

from analyzer.mechanics.steps import tree, values
from analyzer.mechanics.steps.names import MOST_NUMBER
from analyzer.mechanics.steps.values import Value


def _between(low: int, high: int) -> Value:
    """Return a value with no rows. Arithmetic on it costs nothing, and still works out the bounds."""
    return values.bounded(np.zeros(0, np.int64), max(low, -MOST_NUMBER), min(high, MOST_NUMBER))


def of(expression: tree.Number, limits: Mapping[str, tuple[int, int]], rules: Mapping[str, int]) -> tuple[int, int]:
    """Return bounds that may be wider than need be. `limits` are those of some stats and facts; others have none."""

    def value(node: tree.Number) -> Value:
        match node:
            case int():
                return node
            case tree.Name("", name) if name in rules:
                return rules[name]
            case tree.Name(_, name) if name in limits:
                return _between(*limits[name])
            case tree.Conditional(test, if_true, if_false):
                return values.choose(values.apply("!=", value(test), 0), value(if_true), value(if_false))
            case tree.Arithmetic(op, left, right) if op not in ("//", "%"):
                return _between(*values.bounds(values.apply(op, value(left), value(right))))
        return _between(-MOST_NUMBER, MOST_NUMBER)

    return values.bounds(value(expression))
