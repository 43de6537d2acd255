"""The grammar of steps. It turns Python's tree of a text into ours, and refuses all that is not in the language."""

import ast
import re
from collections.abc import Sequence

from analyzer.dice.notation import TENS_AND_UNITS
from analyzer.dice.readings import HIGHEST, LOWEST, SUM
from analyzer.errors import InputError, quote, unknown
from analyzer.mechanics.steps import tree
from analyzer.mechanics.steps.mistakes import Mistake
from analyzer.mechanics.steps.names import DICE, FOE, ME, MOST_NUMBER
from analyzer.mechanics.steps.source import Source
from analyzer.mechanics.steps.tree import Arithmetic, Conditional, Name, Number, Statement

MOST_NESTED = 8
"""Of `if` and loops inside each other."""
MOST_DEPTH = 60
"""Of operations inside each other."""

_LONGEST_CHOICE = 60
_OPTIONS = ("reroll", "explode", "compound")
_TRUTHS = {"true": 1, "false": 0}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}
_COMPARISONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_USAGE = {
    "min": "min(one, other), or lowest(roll(N, SIDES))",
    "max": "max(one, other), or highest(roll(N, SIDES))",
    "abs": "abs(number)",
    "roll": "roll(N, SIDES)",
    "count": "count(pool >= 5)",
    SUM: "sum(pool)",
    HIGHEST: "highest(pool)",
    LOWEST: "lowest(pool)",
    "choose": 'choose("NAME"), or choose("NAME", LOW, HIGH)',
}
"""Every function, and how it is called."""
_INSTEAD = {
    ast.Break: "write a while loop whose test ends it",
    ast.Div: "use //, which divides and rounds down",
    ast.BitAnd: "use and",
    ast.BitOr: "use or",
    ast.Tuple: "give each value a line of its own",
}
"""For parts of Python that the language lacks."""


def _is_roll(node: ast.expr) -> bool:
    """Return whether it is `roll(...)`, or a choice between rolls."""
    while isinstance(node, ast.IfExp):
        node = node.body
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "roll"


def _names_of_pools(statements: Sequence[ast.stmt]) -> set[str]:
    """Return the plain names to which some line assigns a roll. Such a name holds a pool throughout its step."""
    names = set()
    for statement in statements:
        for node in ast.walk(statement):
            match node:
                case ast.Assign([ast.Name(name)], value) if _is_roll(value):
                    names.add(name)
    return names


class _Parser:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._pools = _names_of_pools(source.statements)
        self._depth = 0
        self._slots = 0

    # Mistakes

    def _quoted(self, node: ast.expr | ast.stmt) -> str:
        return quote(self._source.text_of(node))

    def _mistake(self, node: ast.expr | ast.stmt, cause: str, advice: str = "") -> Mistake:
        return Mistake(cause, self._source.spot(node), advice=advice)

    def _placed(self, node: ast.expr, error: InputError) -> Mistake:
        return Mistake(error.cause, self._source.spot(node), suggestion=error.suggestion, advice=error.advice)

    def _foreign(self, node: ast.expr | ast.stmt) -> Mistake:
        instead = _INSTEAD.get(type(getattr(node, "op", node)), "")
        return self._mistake(node, f"{self._quoted(node)} is not in the language of steps", instead)

    def _check_depth(self, node: ast.expr, further: int = 0) -> None:
        if self._depth + further > MOST_DEPTH:
            raise self._mistake(node, f"over {MOST_DEPTH} operations stand inside each other, which is the limit")

    # Names

    def _name(self, node: ast.expr) -> Name:
        spot, text = self._source.spot(node), self._source.text_of(node)
        match node:
            case ast.Name() if text in (ME, FOE):
                raise self._mistake(node, f"{quote(text)} needs a stat after it, as in {text}.wounds")
            case ast.Name() if text not in _TRUTHS and not DICE.fullmatch(text):
                return Name("", text, spot)
            case ast.Attribute(ast.Name(who)):
                name = self._source.attribute_of(node)
                if who in (ME, FOE):
                    return Name(who, name, spot)
                instead = name if who in ("rules", "shared") else f"me.{name} or foe.{name}"
                raise self._mistake(node, f"{quote(text)} is unknown", f"write {instead}")
        raise self._mistake(node, f"{quote(text)} is no name")

    def _word(self, node: ast.Name) -> Number:
        """Return what a bare word stands for: true, false, dice or a name."""
        text = self._source.text_of(node)
        if text in _TRUTHS:
            return _TRUTHS[text]
        dice = DICE.fullmatch(text)
        if not dice:
            return self._name(node)
        count, sides = int(dice[1] or 1), int(dice[2])
        if sides in TENS_AND_UNITS:
            advice = f"for tens and units write 10 * d6 + d6, and for one die sum(roll(1, {sides}))"
            raise self._mistake(node, f"{quote(text)} can be read in two ways", advice)
        return tree.Read(tree.Roll(count, sides), SUM, 0)

    # Numbers

    def _is_pool(self, node: ast.expr) -> bool:
        while isinstance(node, ast.IfExp):
            node = node.body
        return _is_roll(node) or (isinstance(node, ast.Name) and node.id in self._pools)

    def number(self, node: ast.expr) -> Number:
        if not isinstance(node, ast.IfExp) and self._is_pool(node):
            cause = f"{self._quoted(node)} is a pool, not a number"
            raise self._mistake(node, cause, "read it with count, sum, highest or lowest")
        self._depth += 1
        self._check_depth(node)
        found = self._number(node)
        self._depth -= 1
        return found

    def _number(self, node: ast.expr) -> Number:
        match node:
            case ast.Constant(int(value)):
                if value > MOST_NUMBER:
                    raise self._mistake(node, f"a number is at most {MOST_NUMBER:,}")
                return value
            case ast.Constant(float()):
                raise self._mistake(node, f"{self._quoted(node)} is no whole number", "multiply first, and then use //")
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
            case ast.Compare(left, ops, others) if all(type(op) in _COMPARISONS for op in ops):
                self._check_depth(node, len(ops) - 1)
                return self._chain(self.number(left), ops, others)
            case ast.IfExp(test, body, otherwise):
                return Conditional(self.number(test), self.number(body), self.number(otherwise))
            case ast.Subscript(ast.Name() as chart, entry):
                return tree.ChartEntry(self._name(chart).name, self.number(entry), self._source.spot(chart))
            case ast.Call(ast.Name(function)):
                return self._call(node, function)
        raise self._foreign(node)

    def _test(self, node: ast.expr, word: str) -> Number:
        """Return one side of `and` or `or`. A written number is refused, since `face == 5 or 6` always holds."""
        match node:
            case ast.Constant() | ast.UnaryOp(ast.USub() | ast.UAdd(), ast.Constant()):
                cause = f"{self._quoted(node)} is a number, and each side of {quote(word)} is a test of its own"
                raise self._mistake(node, cause, "write both out, as in face == 5 or face == 6")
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
        op, right = _COMPARISONS[type(ops[0])], self.number(others[0])
        if len(ops) == 1:
            return Arithmetic(op, left, right)
        self._slots += 1
        keep = tree.Keep(self._slots, right)
        return Conditional(Arithmetic(op, left, keep), self._chain(tree.Kept(keep.slot), ops[1:], others[1:]), 0)

    def _call(self, node: ast.Call, function: str) -> Number:
        if function in ("round", "floor", "ceil", "int"):
            raise self._mistake(node, "numbers are whole", "x // 2 rounds down, and (x + 1) // 2 rounds up")
        if function not in _USAGE:
            raise self._placed(node, unknown("function", self._source.text_of(node.func), _USAGE))
        match function, None if node.keywords else node.args:
            case "min" | "max", [first, *others] if others:
                self._check_depth(node, len(others) - 1)
                extreme = self.number(first)
                for other in others:
                    extreme = Arithmetic(function, extreme, self.number(other))
                return extreme
            case "abs", [value]:
                return tree.Absolute(self.number(value))
            case "sum", [pool]:
                return tree.Read(self._pool(pool), SUM, 0)
            case "highest" | "lowest", [pool]:
                return tree.Read(self._pool(pool), function, 1)
            case "highest" | "lowest", [pool, dice]:
                return tree.Read(self._pool(pool), function, self.number(dice))
            case "choose", [ast.Constant(str(name))]:
                return tree.Choice(0, 1, self._choice_name(node, name), True, self._source.spot(node))
            case "choose", [ast.Constant(str()), ast.Constant(str()), *_]:
                advice = 'for several options write a chain, as in if choose("lunge"): ... elif choose("guard"): ...'
                raise self._mistake(node, "choose takes one name", advice)
            case "choose", [ast.Constant(str(name)), low, high]:
                lowest, highest = self.number(low), self.number(high)
                return tree.Choice(lowest, highest, self._choice_name(node, name), False, self._source.spot(node))
            case "count", [ast.Compare(left, [op], [right])] if type(op) in _COMPARISONS:
                return self._count(left, _COMPARISONS[type(op)], right)
        raise self._mistake(node, f"{self._quoted(node)} cannot be read", f"write it as {_USAGE[function]}")

    def _choice_name(self, call: ast.Call, given: str) -> str:
        name = " ".join(given.split())
        if not 1 <= len(name) <= _LONGEST_CHOICE or not name.isprintable():
            raise self._mistake(call, f"a choice needs a name of 1 to {_LONGEST_CHOICE} letters, digits or signs")
        return name

    def _count(self, left: ast.expr, comparison: str, right: ast.expr) -> Number:
        if self._is_pool(right) and not self._is_pool(left):
            return tree.Read(self._pool(right), _MIRRORED.get(comparison, comparison), self.number(left))
        return tree.Read(self._pool(left), comparison, self.number(right))

    # Pools

    def _pool(self, node: ast.expr) -> tree.Pool:
        if isinstance(node, ast.Name) and node.id in self._pools:
            return self._name(node)
        return self._new_pool(node)

    def _new_pool(self, node: ast.expr) -> tree.NewPool:
        match node:
            case ast.Name(name) if name in self._pools:
                raise self._mistake(node, f"the pool {quote(name)} can only be read, and keeps its one name")
            case ast.IfExp(test, body, otherwise):
                self._depth += 1
                self._check_depth(node)
                either = tree.EitherRoll(self.number(test), self._new_pool(body), self._new_pool(otherwise))
                self._depth -= 1
                return either
            case ast.Call(ast.Name("roll"), [dice, sides]):
                return tree.Roll(self.number(dice), self.number(sides), **self._options(node))
        summed = DICE.fullmatch(self._source.text_of(node))
        usage = f"roll({summed[1] or 1}, {summed[2]})" if summed else _USAGE["roll"]
        raise self._mistake(node, f"{self._quoted(node)} is no pool", f"write {usage}")

    def _options(self, roll: ast.Call) -> dict[str, Number]:
        options: dict[str, Number] = {}
        for option in roll.keywords:
            if option.arg is None or option.arg not in _OPTIONS:
                raise self._placed(roll, unknown("option", option.arg, _OPTIONS))
            if option.arg in options:
                raise self._mistake(roll, "an option is given twice")
            options[option.arg] = self.number(option.value)
        if options.get("explode") and options.get("compound"):
            raise self._mistake(roll, "a roll takes explode or compound, but not both")
        return options

    # Statements

    def statements(self, nodes: Sequence[ast.stmt], nested: int = 0) -> tuple[Statement, ...]:
        """Return the statements of a block that stands inside `nested` others."""
        if nodes and nested > MOST_NESTED:
            raise self._mistake(nodes[0], f"if, for and while are nested over {MOST_NESTED} deep, which is the limit")
        return tuple(self._statement(node, nested) for node in nodes if not isinstance(node, ast.Pass))

    def _target(self, node: ast.expr) -> Name:
        """Return the name of a number that a line changes."""
        self.number(node)  # It refuses the name of a pool.
        return self._name(node)

    def _statement(self, node: ast.stmt, nested: int) -> Statement:
        spot = self._source.spot(node)
        match node:
            case ast.Assign([ast.Name(name) as target], value) if name in self._pools:
                return tree.PoolAssignment(spot, self._name(target), self._new_pool(value))
            case ast.Assign([target], value) if not isinstance(target, ast.Tuple):
                return tree.Assignment(spot, self._name(target), "=", self.number(value))
            case ast.AugAssign(target, ast.Add() | ast.Sub() | ast.Mult() as op, value):
                return tree.Assignment(spot, self._target(target), f"{_OPERATORS[type(op)]}=", self.number(value))
            case ast.If():
                return self._if(node, nested)
            case ast.For(ast.Name() as name, ast.Call(ast.Name("range"), [times], []), body, []):
                return tree.For(spot, self._target(name), self.number(times), self.statements(body, nested + 1))
            case ast.For():
                raise self._mistake(node, "write a loop as: for NAME in range(N):")
            case ast.While(test, body, []):
                return tree.While(spot, self.number(test), self.statements(body, nested + 1))
            case ast.Expr(ast.Call(ast.Name("event")) as call):
                return tree.Event(spot, self._event_name(call))
            case ast.Expr(value):
                self.number(value)  # A mistake inside it says more.
                raise self._mistake(node, f"{self._quoted(node)} changes nothing", "give it to a name with =, += or -=")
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
                raise self._mistake(call, f"the event {quote(typed)} needs a name that {rule}")
        raise self._mistake(call, 'write an event as event("NAME")')


def statements(text: str) -> tuple[Statement, ...]:
    """Return the statements of a step's `do`."""
    source = Source(text)
    return _Parser(source).statements(source.statements)


def expression(text: str) -> Number:
    """Return the one expression of a step's `order` or a trait's `when`."""
    source = Source(text.strip())
    match source.statements:
        case [ast.Expr(value)]:
            return _Parser(source).number(value)
        case [ast.Assign()]:
            raise Mistake(f"{quote(text)} must be an expression", advice="to compare, write ==")
    raise Mistake(f"{quote(text)} must be one expression")
