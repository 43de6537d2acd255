"""From the text of a step to a tree. Python's parser reads it, and all but a small part of Python is refused."""

import ast
import keyword
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from analyzer.dice.notation import TENS_AND_UNITS
from analyzer.dice.readings import HIGHEST, LOWEST, SUM
from analyzer.errors import InputError, Where, quote, unknown

MOST_NUMBER = 1_000_000_000
MOST_LINES, MOST_CHARACTERS = 200, 20_000
MOST_NESTED, MOST_DEPTH = 8, 60
"""Of `if` and `for` inside each other, and of operations inside each other."""
ME, FOE = "me", "foe"
DICE = re.compile(r"_?([0-9]{0,9})d([0-9]{1,9})")
OPTIONS = ("reroll", "explode", "compound")
KEPT = "kept"
"""As `Name.who`, it marks a value that a chained comparison uses twice."""

_FUNCTIONS = ("min", "max", "abs", "roll", "count", SUM, HIGHEST, LOWEST)
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}
_COMPARISONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OUR_WORDS = ("if", "elif", "else", "for", "in", "and", "or", "not", "while")
_TYPESET = str.maketrans("−–—×", "---*")
_INSTEAD = {
    ast.While: "use for NAME in range(N), with an if inside",
    ast.Div: "use //, which divides and rounds down",
    ast.BitAnd: "use and",
    ast.BitOr: "use or",
    ast.Tuple: "give each value a line of its own",
}
_HINTS = {
    r"^\s*(el)?if\b.*[^=!<>]=(?![=<>])": "to compare, write ==",
    r"=[<>]|[≤≥]": "write <= or >=",
    r"^\s*else\s+if\b": "write elif",
    r"^\s*(if|elif|else|for)\b[^:]*$": "end the line with a colon",
    r"d[0-9]+[kd][hl]?[0-9]": "to keep some of the dice, write highest(roll(4, 6), 3), or lowest",
    r"d[0-9]+!(?!=)": "for dice that explode, write sum(roll(1, 6, explode=6))",
    r"d%": "write d100",
    r"(\+\+|--)\s*$": "write += 1 or -= 1",
    r"\?": "to choose between two values, write X if TEST else Y",
    r"&&|\|\||!(?!=)": "write and, or and not as words",
    r"\bd\(|\)\s*d[0-9]|\.\w+\s+d[0-9]": "for a number of dice or of sides that varies, write sum(roll(N, SIDES))",
    r"[0-9]\+\s*([:)]|$)": "for a roll of 4+, write >= 4",
    r"[“”‘’]": "use straight quotation marks",
}


class Mistake(InputError):
    """In a step's text. Its place is filled in as it passes outward."""

    def __init__(self, cause: str, line: int = 1, step: str = "", part: str = "") -> None:
        super().__init__(cause, where=Where(place(step, part, line), line=line) if step else None)
        self._line, self.step, self.part = line, step, part

    @property
    def line(self) -> int:
        return self._line


def place(step: str, part: str, line: int) -> str:
    return f"step {quote(step)}, {f'line {line}' if part == 'do' else part}"


class Name(NamedTuple):
    who: str
    """ME, FOE, or nothing for a plain name."""
    name: str
    line: int

    def __str__(self) -> str:
        return f"{self.who}.{self.name}" if self.who else self.name


class Call(NamedTuple):
    """An operator, `min`, `max` or `abs`; or one of these.

    if: the test, and the value either way. chart: its Name, and the entry. keep: a KEPT Name, and its value.
    roll: the five fields of a Roll. read: a pool, and the number of a Reading of this `kind`.
    """

    op: str
    args: tuple["Node", ...]
    kind: str = ""


Node = int | Name | Call


class Statement(NamedTuple):
    """`op` is =, +=, -=, *=, if, for or event. `target` is what is assigned, the loop's name, or the event's."""

    op: str
    line: int
    target: Name = Name("", "", 0)
    value: Node = 0
    body: tuple["Statement", ...] = ()
    otherwise: tuple["Statement", ...] = ()


def is_pool(node: Node) -> bool:
    return isinstance(node, Call) and (node.op == "roll" or (node.op == "if" and is_pool(node.args[1])))


def walk(node: Node) -> Iterator[Node]:
    yield node
    for arg in node.args if isinstance(node, Call) else ():
        yield from walk(arg)


def spelt(name: str) -> str:
    """The one spelling of a name in a step."""
    return unicodedata.normalize("NFKC", name).lower()


def refuse_raised_digits(text: str) -> None:
    """Refuse a digit such as the last of `2²`, which `spelt` would turn into a plain one."""
    for number, line in enumerate(text.split("\n"), start=1):
        for character in line.partition("#")[0]:
            if unicodedata.category(character) == "No":
                raise Mistake(f"{quote(character)} is no plain digit; for a square, write x * x", number)


def _reserved_word(line: str) -> str:
    """Return a word of Python's that the line uses as a name, if it has one."""
    for found in re.finditer(r"(?<![\w.])([a-z]+)\b(\s*[-+*]?=(?!=))?", re.sub(r"\".*?\"|'.*?'", "", line)):
        word, is_assigned = found[1], bool(found[2])
        if keyword.iskeyword(word) and (is_assigned or word not in _OUR_WORDS):
            return word
    return ""


def _hint(line: str, otherwise: str) -> str:
    for sign, hint in _HINTS.items():
        if re.search(sign, line):
            return hint
    if word := _reserved_word(line):
        return f"{quote(word)} is a reserved word; give the value another name, or for a stat write me.{word}"
    return otherwise


def _parsed(text: str) -> list[ast.stmt]:
    refuse_raised_digits(text)
    lines = textwrap.dedent(spelt(text).translate(_TYPESET).replace("\r\n", "\n")).split("\n")
    if len(lines) > MOST_LINES or len(text) > MOST_CHARACTERS:
        raise Mistake(f"a step has at most {MOST_LINES} lines and {MOST_CHARACTERS:,} characters")
    for number, line in enumerate(lines, start=1):
        if slip := re.match(r"[^#=]*(?: =([-+])|[^-+*<>!#=]=([-+]) )", line):
            sign = slip[1] or slip[2]
            raise Mistake(f"'={sign}' would replace the value; write {sign}=, or else a space after =", number)
    # Python could read neither `2d6` nor `me.def`.
    code = re.sub(r"(\".*?\"|'.*?')|(?<![\w.])[0-9]+d[0-9]+\b", lambda one: one[1] or f"_{one[0]}", "\n".join(lines))
    code = re.sub(rf"\b(me|foe)\.({'|'.join(keyword.kwlist)})\b", r"\1._\2", code)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code).body
    except SyntaxError as error:
        number = min(error.lineno or 1, len(lines))
        line = lines[number - 1].partition("#")[0]
        raise Mistake(f"{quote(line.strip())} cannot be read: {_hint(line, error.msg)}", number) from None
    except (ValueError, RecursionError, MemoryError):
        raise Mistake("it is nested too deeply, or is not text") from None


def _text(node: ast.AST) -> str:
    """Quoted. It is the code as it was parsed, and so nearly as it was typed."""
    try:
        return quote(re.sub(r"\b_", "", ast.unparse(node).partition("\n")[0]))
    except (RecursionError, ValueError):
        return "this"


def _foreign(node: ast.expr | ast.stmt) -> Mistake:
    instead = _INSTEAD.get(type(getattr(node, "op", node)))
    return Mistake(f"{_text(node)} is not in the language of steps{f'; {instead}' if instead else ''}", node.lineno)


class _Parser:
    def __init__(self, statements: Sequence[ast.stmt]) -> None:
        assigned = (node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Assign))
        self._pools: set[str] = set()
        self._pools = {ast.unparse(one.targets[0]) for one in assigned if self._names_a_pool(one)}
        self._depth = self._kept = 0

    def _names_a_pool(self, node: ast.Assign) -> bool:
        return isinstance(node.targets[0], ast.Name) and self._is_pool(node.value)

    def _is_pool(self, node: ast.expr) -> bool:
        while isinstance(node, ast.IfExp):
            node = node.body
        if isinstance(node, ast.Call):
            return isinstance(node.func, ast.Name) and node.func.id == "roll"
        return isinstance(node, ast.Name) and node.id in self._pools

    def number(self, node: ast.expr) -> Node:
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise Mistake(f"over {MOST_DEPTH} operations stand inside each other, which is the limit", node.lineno)
        if not isinstance(node, ast.IfExp) and self._is_pool(node):
            cause = f"{_text(node)} is a pool, not a number; read it with count, sum, highest or lowest"
            raise Mistake(cause, node.lineno)
        found = self._number(node)
        self._depth -= 1
        return found

    def _number(self, node: ast.expr) -> Node:
        match node:
            case ast.Constant(int(value)):
                if value > MOST_NUMBER:
                    raise Mistake(f"a number is at most {MOST_NUMBER:,}", node.lineno)
                return value
            case ast.Constant(float()):
                raise Mistake(f"{_text(node)} is no whole number; multiply first, and then use //", node.lineno)
            case ast.Name("true" | "false"):
                return int(node.id == "true")
            case ast.Name(name) if dice := DICE.fullmatch(name):
                if int(dice[2]) in TENS_AND_UNITS:
                    advice = f"for tens and units write 10 * d6 + d6, and for one die sum(roll(1, {dice[2]}))"
                    raise Mistake(f"{_text(node)} can be read in two ways: {advice}", node.lineno)
                return Call("read", (Call("roll", (int(dice[1] or 1), int(dice[2]), 0, 0, 0)), 0), SUM)
            case ast.Name() | ast.Attribute():
                return self._name(node)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return Call(_OPERATORS[type(op)], (self.number(left), self.number(right)))
            case ast.UnaryOp(ast.Not(), operand):
                return Call("==", (self.number(operand), 0))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                return Call("-" if isinstance(op, ast.USub) else "+", (0, self.number(operand)))
            case ast.BoolOp(op, [first, *rest]):
                _refuse_bare_numbers(node)
                test = self.number(first)
                other = Call("!=", (self.number(_after(node, ast.BoolOp(op, rest)) if rest[1:] else rest[0]), 0))
                return Call("if", (test, other, 0) if isinstance(op, ast.And) else (test, 1, other))
            case ast.Compare(left, ops, others) if len(ops) < MOST_DEPTH and {*map(type, ops)} <= _COMPARISONS.keys():
                return self._chain(self.number(left), ops, others)
            case ast.IfExp(test, body, otherwise):
                return Call("if", (self.number(test), self.number(body), self.number(otherwise)))
            case ast.Subscript(ast.Name() as chart, entry):
                return Call("chart", (self._name(chart), self.number(entry)))
            case ast.Call(ast.Name(function), args) if function in _FUNCTIONS:
                return self._call(node, function, args)
            case ast.Call(ast.Name("round" | "floor" | "ceil" | "int")):
                raise Mistake("numbers are whole: x // 2 rounds down, and (x + 1) // 2 rounds up", node.lineno)
            case ast.Call(ast.Name(function)):
                raise Mistake(str(unknown("function", function, _FUNCTIONS)), node.lineno)
        raise _foreign(node)

    def _name(self, node: ast.expr) -> Name:
        match node:
            case ast.Name("me" | "foe"):
                raise Mistake(f"{_text(node)} needs a stat after it, as in {node.id}.wounds", node.lineno)
            case ast.Name(name) if name not in ("true", "false") and not DICE.fullmatch(name):
                return Name("", name, node.lineno)
            case ast.Attribute(ast.Name("me" | "foe" as who), name):
                return Name(who, name[1:] if name[0] == "_" and keyword.iskeyword(name[1:]) else name, node.lineno)
            case ast.Attribute(ast.Name(who), name):
                instead = name if who in ("rules", "shared") else f"me.{name} or foe.{name}"
                raise Mistake(f"{_text(node)} is unknown; write {instead}", node.lineno)
        raise Mistake(f"{_text(node)} is no name", node.lineno)

    def _chain(self, left: Node, ops: Sequence[ast.cmpop], others: Sequence[ast.expr]) -> Node:
        op, right = _COMPARISONS[type(ops[0])], self.number(others[0])
        if len(ops) == 1:
            return Call(op, (left, right))
        self._kept += 1
        kept = Name(KEPT, str(self._kept), others[0].lineno)
        return Call("if", (Call(op, (left, Call("keep", (kept, right)))), self._chain(kept, ops[1:], others[1:]), 0))

    def _call(self, node: ast.Call, function: str, args: Sequence[ast.expr]) -> Node:
        match function, args if not node.keywords else None:
            case "min" | "max", [_, _, *_] if len(args) < MOST_DEPTH:
                return reduce(lambda one, other: Call(function, (one, other)), map(self.number, args))
            case "abs", [value]:
                return Call(function, (self.number(value),))
            case "sum" | "highest" | "lowest", [pool]:
                return Call("read", (self._pool(pool), int(function != SUM)), function)
            case "highest" | "lowest", [pool, dice]:
                return Call("read", (self._pool(pool), self.number(dice)), function)
            case "count", [ast.Compare(left, [op], [right])] if kind := _COMPARISONS.get(type(op)):
                if self._is_pool(right) and not self._is_pool(left):
                    left, right, kind = right, left, _MIRRORED.get(kind, kind)
                return Call("read", (self._pool(left), self.number(right)), kind)
        usage = {"count": "pool >= 5", "abs": "number", "min": "one, other", "max": "one, other"}.get(function, "pool")
        of_a_pool = {"min": ", or lowest(roll(N, SIDES))", "max": ", or highest(roll(N, SIDES))"}.get(function, "")
        raise Mistake(f"{_text(node)} cannot be read: write it as {function}({usage}){of_a_pool}", node.lineno)

    def _pool(self, node: ast.expr, *, named: bool = True) -> Node:
        match node:
            case ast.Name(name) if name in self._pools:
                if not named:
                    raise Mistake(f"the pool {quote(name)} can only be read, and keeps its one name", node.lineno)
                return self._name(node)
            case ast.IfExp(test, body, otherwise) if sum(1 for _ in ast.walk(node)) < 10 * MOST_DEPTH:
                return Call("if", (self.number(test), *(self._pool(one, named=False) for one in (body, otherwise))))
            case ast.Call(ast.Name("roll"), [dice, sides], keywords):
                options = {str(option.arg): self.number(option.value) for option in keywords}
                for option in sorted(options.keys() - set(OPTIONS)):
                    raise Mistake(str(unknown("option", option, OPTIONS)), node.lineno)
                if len(options) < len(keywords):
                    raise Mistake("an option is given twice", node.lineno)
                if options.get("explode") and options.get("compound"):
                    raise Mistake("a roll takes explode or compound, but not both", node.lineno)
                return Call("roll", (self.number(dice), self.number(sides), *(options.get(one, 0) for one in OPTIONS)))
        summed = DICE.fullmatch(node.id) if isinstance(node, ast.Name) else None
        usage = f"roll({summed[1] or 1}, {summed[2]})" if summed else "roll(N, SIDES)"
        raise Mistake(f"{_text(node)} is no pool; write {usage}", node.lineno)

    def statements(self, nodes: Sequence[ast.stmt], nested: int = 0) -> tuple[Statement, ...]:
        if nodes and nested > MOST_NESTED:
            raise Mistake(f"if and for are nested over {MOST_NESTED} deep, which is the limit", nodes[0].lineno)
        return tuple(self._statement(node, nested) for node in nodes if not isinstance(node, ast.Pass))

    def _statement(self, node: ast.stmt, nested: int) -> Statement:
        line = node.lineno
        match node:
            case ast.Assign([ast.Name(name) as target], value) if name in self._pools:
                return Statement("=", line, self._name(target), self._pool(value, named=False))
            case ast.Assign([target], value) if not isinstance(target, ast.Tuple):
                return Statement("=", line, self._name(target), self.number(value))
            case ast.AugAssign(target, ast.Add() | ast.Sub() | ast.Mult() as op, value):
                self.number(target)  # It must be no pool.
                return Statement(f"{_OPERATORS[type(op)]}=", line, self._name(target), self.number(value))
            case ast.If(test, body, otherwise):
                is_elif = len(otherwise) == 1 and otherwise[0].col_offset == node.col_offset
                branches = self.statements(body, nested + 1), self.statements(otherwise, nested + (not is_elif))
                return Statement("if", line, Name("", "", line), self.number(test), *branches)
            case ast.For(ast.Name() as name, ast.Call(ast.Name("range"), [times], []), body, []):
                self.number(name)
                return Statement("for", line, self._name(name), self.number(times), self.statements(body, nested + 1))
            case ast.For():
                raise Mistake("write a loop as: for NAME in range(N):", line)
            case ast.Expr(ast.Call(ast.Name("event"), [ast.Constant(str(name))], [])):
                column = re.sub(r"[\s-]+", "_", name.strip())
                if not re.fullmatch(r"[^\W\d_]\w{0,39}", column):
                    rule = "starts with a letter, and has up to 40 letters, digits and spaces"
                    raise Mistake(f"the event {quote(name)} needs a name that {rule}", line)
                return Statement("event", line, Name("", column, line))
            case ast.Expr(ast.Call(ast.Name("event"))):
                raise Mistake('write an event as event("NAME")', line)
            case ast.Expr(value):
                self.number(value)
                raise Mistake(f"{_text(node)} changes nothing; give it to a name with =, += or -=", line)
        raise _foreign(node)


def _refuse_bare_numbers(node: ast.BoolOp) -> None:
    """Refuse `face == 5 or 6`, which reads as English but always holds."""
    for side in node.values:
        number = side.operand if isinstance(side, ast.UnaryOp) and not isinstance(side.op, ast.Not) else side
        if isinstance(number, ast.Constant):
            word = "and" if isinstance(node.op, ast.And) else "or"
            cause = f"{_text(side)} is a number, and each side of {quote(word)} is a test of its own"
            raise Mistake(f"{cause}; write both out, as in face == 5 or face == 6", side.lineno)


def _after(node: ast.expr, rest: ast.expr) -> ast.expr:
    return ast.copy_location(rest, node)


def statements(text: str) -> tuple[Statement, ...]:
    nodes = _parsed(text)
    return _Parser(nodes).statements(nodes)


def expression(text: str) -> Node:
    match _parsed(text.strip()):
        case [ast.Expr(value)]:
            return _Parser(()).number(value)
        case [ast.Assign()]:
            raise Mistake(f"{quote(text)} must be an expression; to compare, write ==")
    raise Mistake(f"{quote(text)} must be one expression")
