"""The least and the most that an expression with no dice can come to."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from analyzer.mechanics.steps import numbers
from analyzer.mechanics.steps.numbers import Value, apply
from analyzer.mechanics.steps.syntax import MOST_NUMBER, Call, Name, Node


def of(node: Node, limits: Mapping[str, tuple[int, int]], rules: Mapping[str, Any]) -> tuple[int, int]:
    """`limits` are those of some stats and facts. Any other may be anything. The bounds may be wider than need be."""

    def between(low: int, high: int) -> Value:
        return numbers.bounded(np.zeros(0, np.int64), max(low, -MOST_NUMBER), min(high, MOST_NUMBER))

    def value(node: Node) -> Value:
        match node:
            case int():
                return node
            case Name("", name) if name in rules:
                return int(rules[name])
            case Name(_, name) if name in limits:
                return between(*limits[name])
            case Call("if", (test, one, other)):
                return numbers.choose(apply("!=", value(test), 0), value(one), value(other))
            case Call(op, (one, other)) if op not in ("chart", "keep", "//", "%"):
                return between(*numbers.parts(apply(op, value(one), value(other)))[1:])
        return between(-MOST_NUMBER, MOST_NUMBER)

    return numbers.parts(value(node))[1:]
