"""The grammar of steps. It turns Python's tree of a text into ours, and refuses all that is not in the language."""

import ast
import re
from collections.abc import Sequence
from itertools import count

from analyzer.dice.notation import TENS_AND_UNITS
from analyzer.dice.pool import Die
from analyzer.dice.readings import SUM
from analyzer.errors import quote, unknown
from analyzer.mechanics.steps import pool_syntax, tree
from analyzer.mechanics.steps.mistakes import Mistake
from analyzer.mechanics.steps.names import DICE, FOE, ME, MOST_NUMBER
from analyzer.mechanics.steps.pool_syntax import COMPARISONS, PoolParser
from analyzer.mechanics.steps.source import Source
from analyzer.mechanics.steps.tree import Arithmetic, Conditional, Name, Number, Statement

MOST_NESTED = 8
"""Of `if` and loops inside each other."""
MOST_DEPTH = 60
"""Of operations inside each other."""

_LONGEST_CHOICE = 60
_TRUTHS = {"true": 1, "false": 0}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}
_USAGE = {
    "min": "min(one, other), or lowest(roll(N, SIDES))",
    "max": "max(one, other), or highest(roll(N, SIDES))",
    "abs": "abs(number)",
    **pool_syntax.USAGE,
    "choose": 'choose("NAME"), or choose("NAME", LOW, HIGH)',
}
"""Every function, and how it is called."""
_INSTEAD = {
    ast.Break: "write a while loop whose test ends it",
    ast.Div: "use //, which divides and rounds down",
    ast.BitAnd: "use and",
    ast.BitOr: "use or",
    ast.List: "declare a die of your own under [dice], or a chart under [rules]",
    ast.Tuple: "give each value a line of its own",
}
"""For parts of Python that the language lacks."""


class _Parser:
    def __init__(self, source: Source, dice: Sequence[Die]) -> None:
        self._source = source
        self._slots = count(1)
        """They number the values that are worked out once and used twice."""
        self._pools = PoolParser(source, dice, self.number, self._slots)
        self._depth = 0

    # Mistakes

    def _foreign(self, node: ast.expr | ast.stmt) -> Mistake:
        instead = _INSTEAD.get(type(getattr(node, "op", node)), "")
        return self._source.mistake(node, f"{self._source.quoted(node)} is not in the language of steps", instead)

    def _check_depth(self, node: ast.expr, further: int = 0) -> None:
        if self._depth + further > MOST_DEPTH:
            raise self._source.mistake(
                node, f"over {MOST_DEPTH} operations stand inside each other, which is the limit"
            )

    # Names

    def _name(self, node: ast.expr) -> Name:
        spot, text = self._source.spot(node), self._source.text_of(node)
        match node:
            case ast.Name() if text in (ME, FOE):
                raise self._source.mistake(node, f"{quote(text)} needs a stat after it, as in {text}.wounds")
            case ast.Name() if text in self._pools.own_dice:
                raise self._source.mistake(node, f"{quote(text)} is a die", self._pools.how_to_roll(text))
            case ast.Name() if text not in _TRUTHS and not DICE.fullmatch(text):
                return Name("", text, spot)
            case ast.Attribute(ast.Name(who)):
                name = self._source.attribute_of(node)
                if who in (ME, FOE):
                    return Name(who, name, spot)
                instead = name if who in ("rules", "shared") else f"me.{name} or foe.{name}"
                raise self._source.mistake(node, f"{quote(text)} is unknown", f"write {instead}")
        raise self._source.mistake(node, f"{quote(text)} is no name")

    def _word(self, node: ast.Name) -> Number:
        """Return what a bare word stands for: true, false, dice or a name."""
        text = self._source.text_of(node)
        if text in _TRUTHS:
            return _TRUTHS[text]
        dice = DICE.fullmatch(text)
        if not dice:
            return self._name(node)
        number, sides = int(dice[1] or 1), int(dice[2])
        if sides in TENS_AND_UNITS:
            advice = f"for tens and units write 10 * d6 + d6, and for one die sum(roll(1, {sides}))"
            raise self._source.mistake(node, f"{quote(text)} can be read in two ways", advice)
        return tree.Read(tree.Roll(number, sides), SUM)

    # Numbers

    def number(self, node: ast.expr) -> Number:
        if not isinstance(node, ast.IfExp) and self._pools.is_pool(node):
            raise self._source.mistake(
                node, f"{self._source.quoted(node)} is a pool, not a number", self._pools.how_to_read(node)
            )
        self._depth += 1
        self._check_depth(node)
        found = self._number(node)
        self._depth -= 1
        return found

    def _number(self, node: ast.expr) -> Number:
        """Return our own tree for one of Python's expressions, or refuse one that the language does not have."""
        match node:
            case ast.Constant(int(value)):
                if value > MOST_NUMBER:
                    raise self._source.mistake(node, f"a number is at most {MOST_NUMBER:,}")
                return value
            case ast.Constant(float()):
                raise self._source.mistake(
                    node, f"{self._source.quoted(node)} is no whole number", "multiply first, and then use //"
                )
            case ast.Name():
                return self._word(node)
            case ast.Attribute():
                return self._name(node)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return Arithmetic(_OPERATORS[type(op)], self.number(left), self.number(right))
            case ast.UnaryOp(ast.Not(), operand):
                return Arithmetic("==", self.number(operand), 0)
            case ast.UnaryOp(ast.USub(), operand):
                return Arithmetic("-", 0, self.number(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.number(operand)
            case ast.BoolOp():
                return self._and_or(node)
            case ast.Compare(left, ops, others) if all(type(op) in COMPARISONS for op in ops):
                self._check_depth(node, len(ops) - 1)
                return self._chain(self.number(left), ops, others)
            case ast.IfExp(test, body, otherwise):
                return Conditional(self.number(test), self.number(body), self.number(otherwise))
            case ast.Subscript(ast.Name() as chart, entry):
                self._pools.refuse_as_an_entry(chart, entry)
                return tree.ChartEntry(self._name(chart).name, self.number(entry), self._source.spot(chart))
            case ast.Call(ast.Name(function)):
                return self._call(node, function)
        raise self._foreign(node)

    def _test(self, node: ast.expr, word: str) -> Number:
        """Return one side of `and` or `or`. A written number is refused, since `face == 5 or 6` always holds."""
        match node:
            case ast.Constant() | ast.UnaryOp(ast.USub() | ast.UAdd(), ast.Constant()):
                cause = f"{self._source.quoted(node)} is a number, and each side of {quote(word)} is a test of its own"
                raise self._source.mistake(node, cause, "write both out, as in face == 5 or face == 6")
        return self.number(node)

    def _and_or(self, node: ast.BoolOp) -> Number:
        self._check_depth(node, len(node.values) - 1)
        word = "and" if isinstance(node.op, ast.And) else "or"
        *earlier, last = (self._test(side, word) for side in node.values)
        rest: Number = Arithmetic("!=", last, 0)
        for test in reversed(earlier):
            rest = Conditional(test, rest, 0) if word == "and" else Conditional(test, 1, rest)
        return rest

    def _chain(self, left: Number, ops: Sequence[ast.cmpop], others: Sequence[ast.expr]) -> Number:
        """Return a comparison. In a chain, `a < b < c` is `a < b and b < c`, with b worked out once."""
        op, right = COMPARISONS[type(ops[0])], self.number(others[0])
        if len(ops) == 1:
            return Arithmetic(op, left, right)
        keep = tree.Keep(next(self._slots), right)
        return Conditional(Arithmetic(op, left, keep), self._chain(tree.Kept(keep.slot), ops[1:], others[1:]), 0)

    def _call(self, node: ast.Call, function: str) -> Number:
        """Return the tree for a call such as `max(a, b)`, or say how that function should have been called."""
        if function in ("round", "floor", "ceil", "int"):
            raise self._source.mistake(node, "numbers are whole", "x // 2 rounds down, and (x + 1) // 2 rounds up")
        if function not in _USAGE:
            raise self._source.placed(node, unknown("function", self._source.text_of(node.func), _USAGE))
        plain_arguments = None if node.keywords else node.args  # No function here takes keywords.
        match function, plain_arguments:
            case "min" | "max", [first, *others] if others:
                self._check_depth(node, len(others) - 1)
                extreme = self.number(first)
                for other in others:
                    extreme = Arithmetic(function, extreme, self.number(other))
                return extreme
            case "abs", [value]:
                return tree.Absolute(self.number(value))
            case "choose", [ast.Constant(str(name))]:  # A choice of no or yes.
                return tree.Choice(0, 1, self._choice_name(node, name), True, self._source.spot(node))
            case "choose", [ast.Constant(str()), ast.Constant(str()), *_]:
                advice = 'for several options write a chain, as in if choose("lunge"): ... elif choose("guard"): ...'
                raise self._source.mistake(node, "choose takes one name", advice)
            case "choose", [ast.Constant(str(name)), low, high]:
                lowest, highest = self.number(low), self.number(high)
                return tree.Choice(lowest, highest, self._choice_name(node, name), False, self._source.spot(node))
            case _, [*arguments] if function in pool_syntax.USAGE:
                return self._pools.reading(node, function, arguments)
        raise self._source.mistake(
            node, f"{self._source.quoted(node)} cannot be read", f"write it as {_USAGE[function]}"
        )

    def _choice_name(self, call: ast.Call, given: str) -> str:
        name = " ".join(given.split())
        if not 1 <= len(name) <= _LONGEST_CHOICE or not name.isprintable():
            raise self._source.mistake(
                call, f"a choice needs a name of 1 to {_LONGEST_CHOICE} letters, digits or signs"
            )
        return name

    # Statements

    def statements(self, nodes: Sequence[ast.stmt], nested: int = 0) -> tuple[Statement, ...]:
        """Return the statements of a block that stands inside `nested` others."""
        if nodes and nested > MOST_NESTED:
            raise self._source.mistake(
                nodes[0], f"if, for and while are nested over {MOST_NESTED} deep, which is the limit"
            )
        return tuple(self._statement(node, nested) for node in nodes if not isinstance(node, ast.Pass))

    def _target(self, node: ast.expr) -> Name:
        """Return the name of a number that a line changes."""
        self.number(node)  # It refuses the name of a pool.
        return self._name(node)

    def _statement(self, node: ast.stmt, nested: int) -> Statement:
        """Return our own tree for one of Python's statements, or refuse one that the language does not have."""
        spot = self._source.spot(node)
        match node:
            case ast.Assign([ast.Name() as target], value) if self._pools.is_pool(target) or self._pools.is_pool(value):
                return tree.PoolAssignment(spot, self._name(target), self._pools.new_pool(value))
            case ast.AugAssign(target, ast.Add(), value) if self._pools.is_pool(target) and self._pools.is_pool(value):
                raise self._source.mistake(
                    node, "a pool gets all its dice in the line that rolls it", pool_syntax.JOIN_THEM
                )
            case ast.Assign([target], value) if not isinstance(target, ast.Tuple):
                return tree.Assignment(spot, self._name(target), "=", self.number(value))
            case ast.AugAssign(target, ast.Add() | ast.Sub() | ast.Mult() as op, value):
                return tree.Assignment(spot, self._target(target), f"{_OPERATORS[type(op)]}=", self.number(value))
            case ast.If():
                return self._if(node, nested)
            case ast.For(ast.Name() as name, ast.Call(ast.Name("range"), [_] | [_, _] as ends, []), body, []):
                counter = self._target(name)
                start = self.number(ends[0]) if len(ends) == 2 else 0
                stop = self.number(ends[-1])
                return tree.For(spot, counter, start, stop, self.statements(body, nested + 1))
            case ast.For(_, pool) if self._pools.is_pool(pool):
                advice = "go through its faces, as in for face in range(1, 7): and then read count(pool == face)"
                raise self._source.mistake(node, "a loop cannot go through the dice of a pool", advice)
            case ast.For():
                raise self._source.mistake(
                    node, "write a loop as: for NAME in range(N): or, from a start, for NAME in range(1, 7):"
                )
            case ast.While(test, body, []):
                return tree.While(spot, self.number(test), self.statements(body, nested + 1))
            case ast.Expr(ast.Call(ast.Name("event")) as call):
                return tree.Event(spot, self._event_name(call))
            case ast.Expr(value):
                self.number(value)  # A mistake inside it says more.
                raise self._source.mistake(
                    node, f"{self._source.quoted(node)} changes nothing", "give it to a name with =, += or -="
                )
        raise self._foreign(node)

    def _if(self, node: ast.If, nested: int) -> tree.If:
        # Python makes an `elif` the only statement of an `else`, but it starts in the column of its `if`.
        is_elif = len(node.orelse) == 1 and node.orelse[0].col_offset == node.col_offset
        test = self.number(node.test)
        body = self.statements(node.body, nested + 1)
        otherwise = self.statements(node.orelse, nested if is_elif else nested + 1)
        return tree.If(self._source.spot(node), test, body, otherwise)

    def _event_name(self, call: ast.Call) -> str:
        """Return the name as it ends the event's columns."""
        match call:
            case ast.Call(_, [ast.Constant(str(given))], []):
                name = re.sub(r"[\s-]+", "_", given.strip())
                if re.fullmatch(r"[^\W\d_]\w{0,39}", name):
                    return name
                typed = self._source.as_typed(given, call.lineno)
                rule = "starts with a letter, and has up to 40 letters, digits and spaces"
                raise self._source.mistake(call, f"the event {quote(typed)} needs a name that {rule}")
        raise self._source.mistake(call, 'write an event as event("NAME")')


def statements(text: str, dice: Sequence[Die]) -> tuple[Statement, ...]:
    """Return the statements of a step's `do`."""
    source = Source(text)
    return _Parser(source, dice).statements(source.statements)


def expression(text: str, dice: Sequence[Die]) -> Number:
    """Return the one expression of a step's `order` or a trait's `when`."""
    source = Source(text.strip())
    match source.statements:
        case [ast.Expr(value)]:
            return _Parser(source, dice).number(value)
        case [ast.Assign()]:
            raise Mistake(f"{quote(text)} must be an expression", advice="to compare, write ==")
    raise Mistake(f"{quote(text)} must be one expression")
