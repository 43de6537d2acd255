"""From the typed text of a step to Python's own tree, which is only ever read and never run.

A text that Python cannot parse is refused here, with a hint for each slip that designers often make.
"""

import ast
import keyword
import re
import textwrap
import unicodedata
import warnings

from analyzer.errors import InputError, quote
from analyzer.mechanics.steps.mistakes import Mistake, Spot
from analyzer.mechanics.steps.names import spelt

MOST_LINES, MOST_CHARACTERS = 200, 20_000

_TYPESET = str.maketrans("−–—×", "---*")
_QUOTED = r"\".*?\"|'.*?'"
_UNPARSABLE = re.compile(
    rf"""(?P<quoted>{_QUOTED})
    | (?<![\w.]) [0-9]+d[0-9]+\b                                      # 2d6
    | (?: (?<=\bme\.) | (?<=\bfoe\.) ) (?:{"|".join(keyword.kwlist)})\b  # me.def
    """,
    re.VERBOSE,
)
"""The words of a step that are no names to Python."""
_OUR_KEYWORDS = ("if", "elif", "else", "for", "in", "and", "or", "not", "while")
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
"""By a pattern in a line that cannot be parsed, what was probably meant."""


def refuse_raised_digits(text: str) -> None:
    """Refuse a digit such as the last of `2²`, which `spelt` would turn into a plain one."""
    for number, line in enumerate(text.split("\n"), start=1):
        for column, character in enumerate(line.partition("#")[0], start=1):
            if unicodedata.category(character) == "No":
                cause = f"{quote(character)} is no plain digit"
                raise Mistake(cause, Spot(number, column), advice="for a square, write x * x")


def _refuse_sign_after_equals(lines: list[str]) -> None:
    """Refuse `x =- 1`, which Python reads as `x = -1`. With no space on either side, `x=-1` is taken as meant."""
    for number, line in enumerate(lines, start=1):
        if slip := re.match(r"[^#=]*(?: =([-+])|[^-+*<>!#=]=([-+]) )", line):
            sign = slip[1] or slip[2]
            spot = Spot(number, line.index("=") + 1)
            raise Mistake(f"'={sign}' would replace the value", spot, advice=f"write {sign}=, or else a space after =")


def _reserved_word(line: str) -> str:
    """Return a keyword of Python's that the line uses as a name, if it has one."""
    for found in re.finditer(r"(?<![\w.])([a-z]+)\b(\s*[-+*]?=(?!=))?", re.sub(_QUOTED, "", line)):
        word, is_assigned = found[1], bool(found[2])
        if keyword.iskeyword(word) and (is_assigned or word not in _OUR_KEYWORDS):
            return word
    return ""


def _hint(line: str) -> str:
    for pattern, hint in _HINTS.items():
        if re.search(pattern, line):
            return hint
    if word := _reserved_word(line):
        return f"{quote(word)} is a reserved word, so give the value another name, or for a stat write me.{word}"
    return ""


def _disguised(word: re.Match[str]) -> str:
    """Return a name of the same length that Python accepts. `Source.text_of` gives the word back."""
    return word["quoted"] or "_" + word[0][1:]


class Source:
    """One text, with Python's tree of it as `statements`."""

    def __init__(self, typed: str) -> None:
        typed = re.sub(r"\r\n?", "\n", typed)
        self._typed_lines = typed.split("\n")
        if len(self._typed_lines) > MOST_LINES or len(typed) > MOST_CHARACTERS:
            raise Mistake(f"a step has at most {MOST_LINES} lines and {MOST_CHARACTERS:,} characters")
        refuse_raised_digits(typed)
        indented = spelt(typed).translate(_TYPESET)
        _refuse_sign_after_equals(indented.split("\n"))
        code = textwrap.dedent(indented)
        self._lines = code.split("\n")
        self._indents = [len(whole) - len(line) for whole, line in zip(indented.split("\n"), self._lines, strict=True)]
        self.statements = self._parsed(_UNPARSABLE.sub(_disguised, code))

    def _parsed(self, code: str) -> list[ast.stmt]:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(code).body
        except SyntaxError as error:
            number = min(error.lineno or 1, len(self._lines))
            line = self._lines[number - 1].partition("#")[0]
            spot = Spot(number, self._indents[number - 1] + (error.offset or 1))
            raise Mistake(f"{quote(line.strip())} cannot be read", spot, advice=_hint(line) or error.msg) from None
        except (ValueError, RecursionError, MemoryError):
            raise Mistake("it is nested too deeply, or is not text") from None

    def _before(self, line: int, offset: int) -> str:
        """Return the start of a line. Python gives its length in bytes."""
        return self._lines[line - 1].encode()[:offset].decode()

    def spot(self, node: ast.expr | ast.stmt) -> Spot:
        return Spot(node.lineno, self._indents[node.lineno - 1] + len(self._before(node.lineno, node.col_offset)) + 1)

    def text_of(self, node: ast.expr | ast.stmt) -> str:
        """Return the text of a node in the language's own spelling, as far as its first line goes."""
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        return self._lines[node.lineno - 1].encode()[node.col_offset : end].decode()

    def quoted(self, node: ast.expr | ast.stmt) -> str:
        return quote(self.text_of(node))

    def mistake(self, node: ast.expr | ast.stmt, cause: str, advice: str = "") -> Mistake:
        return Mistake(cause, self.spot(node), advice=advice)

    def placed(self, node: ast.expr, error: InputError) -> Mistake:
        """Return an error as a mistake at this node."""
        return Mistake(error.cause, self.spot(node), suggestion=error.suggestion, advice=error.advice)

    def attribute_of(self, node: ast.Attribute) -> str:
        """Return the word after the full stop."""
        return self._before(node.end_lineno or node.lineno, node.end_col_offset or 0)[-len(node.attr) :]

    def as_typed(self, words: str, line: int) -> str:
        """Return some words of a line with the capitals that they were typed with."""
        found = re.search(re.escape(words), self._typed_lines[line - 1], re.IGNORECASE)
        return found[0] if found else words
