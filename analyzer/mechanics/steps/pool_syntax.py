"""The grammar of pools and of their readings. `syntax.py` has the rest of the language."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from analyzer.dice.pool import Die
from analyzer.dice.readings import BETWEEN, HIGHEST, LOWEST, MATCHES, SUM, SYMBOL, Reading
from analyzer.errors import quote, unknown
from analyzer.mechanics.steps import tree
from analyzer.mechanics.steps.names import DICE
from analyzer.mechanics.steps.source import Source
from analyzer.mechanics.steps.tree import Arithmetic, Conditional, Number, Roll

MOST_ROLLS = 50
"""Those that one pool joins or chooses among."""

COMPARISONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
USAGE = {
    "roll": "roll(N, SIDES)",
    "count": 'count(pool >= 5), count(3 <= pool <= 4) or count(pool, "SYMBOL")',
    SUM: "sum(pool)",
    HIGHEST: "highest(pool)",
    LOWEST: "lowest(pool)",
    MATCHES: "matches(pool)",
}
JOIN_THEM = "join the rolls in one line, as in pool = roll(2, 6) + roll(1 if TEST else 0, 8)"
_OPTIONS = ("reroll", "explode", "compound")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}

Dice = list[Die | None]
"""The designer's own dice that some rolls have. None stands for a plain die."""


def _leaves(node: ast.expr, *, with_else: bool = True) -> Iterator[ast.expr]:
    """Yield the parts of an expression that `+` joins, and that `if` and `else` choose among."""
    waiting = [node]
    while waiting:
        match waiting.pop():
            case ast.BinOp(left, ast.Add(), right):
                waiting += [right, left]
            case ast.IfExp(_, body, otherwise):
                waiting += [otherwise, body] if with_else else [body]
            case leaf:
                yield leaf


def _terms(node: ast.expr) -> list[ast.expr]:
    """Return the parts of an expression that `+` joins."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return [*_terms(node.left), *_terms(node.right)]
    return [node]


def _is_roll(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "roll"


def _symbols_of(dice: Dice) -> list[str]:
    return list(dict.fromkeys(symbol for die in dice if die for side in die.symbols for symbol in side))


def _has_symbols(dice: Dice) -> bool:
    return any(die and die.symbols for die in dice)


def _only_if(test: Number, again: Number, rolls: Sequence[Roll]) -> list[Roll]:
    """Return rolls that have no dice, and work out nothing, unless a test holds. `again` is its later uses."""

    def guarded(argument: Number) -> Number:
        return argument if isinstance(argument, int) else Conditional(again, argument, 0)

    found: list[Roll] = []
    for roll in rolls:
        dice = Conditional(again if found else test, roll.dice, 0)
        sides, reroll, explode, compound = map(guarded, roll.arguments[1:])
        found.append(Roll(dice, sides, reroll, explode, compound, roll.own))
    return found


class PoolParser:
    """The pools of one text."""

    def __init__(
        self, source: Source, dice: Sequence[Die], number: Callable[[ast.expr], Number], slots: Iterator[int]
    ) -> None:
        """`number` parses a number, and `slots` gives those of `tree.Keep`."""
        self._source, self._number, self._slots = source, number, slots
        self.own_dice = {die.name: die for die in dice}
        self._named: dict[str, Dice] = defaultdict(list)
        """The plain names to which some line assigns a roll. Such a name holds a pool throughout its step."""
        for statement in source.statements:
            for node in ast.walk(statement):
                match node:
                    case ast.Assign([ast.Name(name)], value) if all(map(_is_roll, _leaves(value, with_else=False))):
                        self._named[name] += self._dice_in(value)

    # What a pool holds

    def _is_named(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self._named

    def is_pool(self, node: ast.expr) -> bool:
        return all(_is_roll(leaf) or self._is_named(leaf) for leaf in _leaves(node, with_else=False))

    def _own_die(self, node: ast.expr) -> Die | None:
        return self.own_dice.get(self._source.text_of(node)) if isinstance(node, ast.Name) else None

    def _dice_in(self, pool: ast.expr) -> Dice:
        """Return every die that a pool may have."""
        dice: Dice = []
        for leaf in _leaves(pool):
            match leaf:
                case ast.Call(_, [_, sides]):
                    dice += map(self._own_die, _leaves(sides))
                case ast.Name(name):
                    dice += self._named.get(name, [])
        return dice

    # Advice

    def _read_as(self, pool: str, dice: Dice) -> str:
        if not _has_symbols(dice):
            return f"sum({pool})"
        symbol, *_ = (*_symbols_of(dice), "SYMBOL")
        return f'count({pool}, "{symbol}")'

    def how_to_roll(self, name: str) -> str:
        return f"roll it and read it, as in {self._read_as(f'roll(1, {name})', [self.own_dice[name]])}"

    def how_to_read(self, pool: ast.expr) -> str:
        dice = self._dice_in(pool)
        if _has_symbols(dice):
            return f"count one of its symbols, as in {self._read_as(self._source.text_of(pool), dice)}"
        return "read it with count, sum, highest, lowest or matches"

    def refuse_as_an_entry(self, chart: ast.Name, entry: ast.expr) -> None:
        """Refuse `chart[roll(3, 6)]`, which may mean the entry of the sum or that of each die, and `pool[0]`."""
        if self._is_named(chart):
            cause = f"the dice of the pool {self._source.quoted(chart)} have no order"
            raise self._source.mistake(chart, cause, self.how_to_read(chart))
        if self.is_pool(entry):
            name, pool = self._source.text_of(chart), self._source.text_of(entry)
            advice = (
                f"for the entry of the whole roll, write {name}[{self._read_as(pool, self._dice_in(entry))}]; "
                "to give each die a value, declare a die with those faces under [dice], and roll that"
            )
            raise self._source.mistake(entry, f"{quote(pool)} is a pool, and a chart takes one number", advice)

    # Rolls

    def _check(self, pool: ast.expr) -> None:
        """Refuse a pool that has too many rolls, or both numbers and symbols."""
        dice = self._dice_in(pool)
        if max(len(dice), len(list(_leaves(pool)))) > MOST_ROLLS and not self._is_named(pool):
            raise self._source.mistake(pool, f"a pool is made of at most {MOST_ROLLS} rolls")
        if _has_symbols(dice) and not all(_has_symbols([die]) for die in dice):
            cause = f"{self._source.quoted(pool)} has dice with numbers and dice with symbols"
            raise self._source.mistake(pool, cause, "make a pool of each kind, and read them apart")

    def new_pool(self, node: ast.expr) -> tree.NewPool:
        self._check(node)
        return self._new_pool(node)

    def _new_pool(self, node: ast.expr) -> tree.NewPool:
        match node:
            case ast.Name(name) if name in self._named:
                cause = f"the pool {quote(name)} can only be read, and keeps its one name"
                raise self._source.mistake(node, cause, JOIN_THEM)
            case ast.IfExp(test, body, otherwise):
                return tree.EitherRoll(self._number(test), self._new_pool(body), self._new_pool(otherwise))
            case ast.BinOp(_, ast.Add()):
                return tree.Joined(tuple(roll for term in _terms(node) for roll in self._rolls(self._new_pool(term))))
            case ast.Call(ast.Name("roll"), [dice, sides]):
                return self._roll(node, Roll(self._number(dice), 0, *self._options(node)), sides)
        raise self._source.mistake(node, f"{self._source.quoted(node)} is no pool", f"write {self._as_a_roll(node)}")

    def _as_a_roll(self, node: ast.expr) -> str:
        text = self._source.text_of(node)
        if summed := DICE.fullmatch(text):
            return f"roll({summed[1] or 1}, {summed[2]})"
        return f"roll(N, {text})" if text in self.own_dice else USAGE["roll"]

    def _rolls(self, pool: tree.NewPool) -> list[Roll]:
        """Return a pool as rolls to join. Of two that it chooses between, the other is given no dice."""
        if not isinstance(pool, tree.EitherRoll):
            return list(pool.rolls) if isinstance(pool, tree.Joined) else [pool]
        keep = tree.Keep(next(self._slots), pool.test)
        fails = Arithmetic("==", tree.Kept(keep.slot), 0)
        if_true = _only_if(keep, tree.Kept(keep.slot), self._rolls(pool.if_true))
        return if_true + _only_if(fails, fails, self._rolls(pool.if_false))

    def _roll(self, call: ast.Call, roll: Roll, sides: ast.expr) -> tree.NewPool:
        """Return the roll with the die that its second argument gives."""
        if die := self._own_die(sides):
            has_options = roll.reroll or roll.explode or roll.compound
            every_face_is_positive = min(die.numbers, default=0) >= 1
            if has_options and not every_face_is_positive:
                faces = "symbols" if die.symbols else "a face below 1"
                cause = f"the die {quote(die.name)} has {faces}, so it takes no reroll, explode or compound"
                raise self._source.mistake(call, cause, "count the dice in question, and roll that many more")
            return replace(roll, sides=die.sides, own=die)
        match sides:
            case ast.IfExp(test, body, otherwise) if any(map(self._own_die, _leaves(sides))):  # heavy if x else 6
                either = self._roll(call, roll, body), self._roll(call, roll, otherwise)
                return tree.EitherRoll(self._number(test), *either)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                listed = ", ".join(map(self._source.text_of, items))
                rolled = f"roll({self._source.text_of(call.args[0])}, mine)"
                advice = f"declare it under [dice], as in mine = [{listed}], and write {rolled}"
                raise self._source.mistake(sides, "a die of your own needs a name", advice)
            case ast.Constant(str(name)):
                advice = f"write {name} with no quotation marks" if name in self.own_dice else "declare it under [dice]"
                raise self._source.mistake(sides, f"{quote(name)} is text, and not a die", advice)
        return replace(roll, sides=self._number(sides))

    def _options(self, roll: ast.Call) -> tuple[Number, Number, Number]:
        options: dict[str, Number] = {}
        for option in roll.keywords:
            if option.arg is None or option.arg not in _OPTIONS:
                raise self._source.placed(roll, unknown("option", option.arg, _OPTIONS))
            if option.arg in options:
                raise self._source.mistake(roll, "an option is given twice")
            options[option.arg] = self._number(option.value)
        if options.get("explode") and options.get("compound"):
            raise self._source.mistake(roll, "a roll takes explode or compound, but not both")
        return options.get("reroll", 0), options.get("explode", 0), options.get("compound", 0)

    # Readings

    def reading(self, call: ast.Call, function: str, arguments: Sequence[ast.expr]) -> Number:
        """Return a call of one of the functions in USAGE."""
        match function, arguments:
            case "sum" | "matches", [pool]:
                return self._read(pool, function)
            case "highest" | "lowest", [pool]:
                return self._read(pool, function, 1)
            case "highest" | "lowest", [pool, dice]:
                return self._read(pool, function, self._number(dice))
            case "count", [pool, ast.Constant(str(symbol)) as written]:  # count(pool, "hit")
                return self._read(pool, SYMBOL, symbol=self._symbol(pool, written, symbol.strip()))
            case "count", [pool, ast.Name(symbol)] if symbol in _symbols_of(self._dice_in(pool)):  # count(pool, hit)
                raise self._source.mistake(call, "a symbol stands in quotation marks", f'write "{symbol}"')
            case "count", [ast.Compare(left, [op], [right])] if type(op) in COMPARISONS:  # count(pool >= 5)
                return self._count(left, COMPARISONS[type(op)], right)
            # These two are count(2 < pool <= 5) and count(5 >= pool > 2).
            case "count", [ast.Compare(low, [ast.Lt() | ast.LtE(), ast.Lt() | ast.LtE()] as ops, [pool, high])]:
                return self._between(pool, (low, ops[0]), (high, ops[1]))
            case "count", [ast.Compare(high, [ast.Gt() | ast.GtE(), ast.Gt() | ast.GtE()] as ops, [pool, low])]:
                return self._between(pool, (low, ops[1]), (high, ops[0]))
        cause = f"{self._source.quoted(call)} cannot be read"
        raise self._source.mistake(call, cause, f"write it as {USAGE[function]}")

    def _count(self, left: ast.expr, comparison: str, right: ast.expr) -> Number:
        if self.is_pool(right) and not self.is_pool(left):
            left, comparison, right = right, _MIRRORED.get(comparison, comparison), left
        self._check_has_numbers(left)
        return self._read(left, comparison, self._number(right))

    def _between(self, pool: ast.expr, low: tuple[ast.expr, ast.cmpop], high: tuple[ast.expr, ast.cmpop]) -> Number:
        """Return a count between two ends, each with the comparison that stands beside it."""
        ends = []
        for (node, comparison), inward in ((low, 1), (high, -1)):
            end = self._number(node)
            if isinstance(comparison, ast.Lt | ast.Gt):
                end = end + inward if isinstance(end, int) else Arithmetic("+", end, inward)
            ends.append(end)
        return self._read(pool, BETWEEN, *ends)

    def _symbol(self, pool: ast.expr, written: ast.expr, symbol: str) -> str:
        dice = self._dice_in(pool)
        if symbol in _symbols_of(dice) or not self.is_pool(pool):  # What is no pool is refused when it is read.
            return symbol
        if not _has_symbols(dice):
            advice = "count numbers as in count(pool >= 5), or declare a die with symbols under [dice]"
            raise self._source.mistake(written, f"{self._source.quoted(pool)} has no dice with symbols", advice)
        error = unknown("symbol", symbol, _symbols_of(dice))
        error.cause = f"no die of {self._source.quoted(pool)} has the symbol {quote(symbol)}"
        raise self._source.placed(written, error)

    def _check_has_numbers(self, pool: ast.expr) -> None:
        self._check(pool)
        if self.is_pool(pool) and _has_symbols(self._dice_in(pool)):
            cause = f"{self._source.quoted(pool)} shows symbols, and no numbers"
            raise self._source.mistake(pool, cause, self.how_to_read(pool))

    def _pool(self, node: ast.expr) -> tree.Pool:
        if self._is_named(node):
            return tree.Name("", self._source.text_of(node), self._source.spot(node))
        return self._new_pool(node)

    def _read(self, pool: ast.expr, kind: str, *numbers: Number, symbol: str = "") -> Number:
        if kind == SYMBOL:
            self._check(pool)
        else:
            self._check_has_numbers(pool)
        terms = _terms(pool)
        if len(terms) == 1 or not any(map(self._is_named, terms)):
            return tree.Read(self._pool(pool), kind, numbers, symbol)
        if not Reading(kind).is_additive:
            raise self._source.mistake(pool, f"{kind} cannot join pools that have names of their own", JOIN_THEM)
        # A count or a sum of several pools is the total of their own, whose numbers are worked out only once.
        kept = tuple(number if isinstance(number, int) else tree.Keep(next(self._slots), number) for number in numbers)
        again = tuple(number if isinstance(number, int) else tree.Kept(number.slot) for number in kept)
        first, *others = map(self._pool, terms)
        total: Number = tree.Read(first, kind, kept, symbol)
        for other in others:
            total = Arithmetic("+", total, tree.Read(other, kind, again, symbol))
        return total
