"""XLSX and ODS workbooks.

calamine reads the values. But it shows a cell with an error or an uncalculated formula as empty, tells nothing of
percentages or of an ODS file's merged cells, and lays a whole sheet out in memory. So those facts, and each sheet's
size, are first read from the XML. openpyxl tells more, but fails on Strict XLSX and on slightly faulty styles.
"""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from analyzer.errors import InputError, Where, quote, warn
from analyzer.files.sheets import ERROR, UNSAVED, Percentage, Row, Sheet, as_text, filled

MOST_CELLS = 5_000_000
MOST_UNPACKED = 200_000_000
_MOST_DAYS = 999_999_999
"""What a datetime.timedelta holds. calamine crashes on a date or a duration beyond it."""
_LONG_NUMBER_WITH_A_STYLE = re.compile(
    rb"""(?P<style>\ss=["'][0-9]+["'])(?P<rest>[^<>]*>\s*"""
    rb"""(?:<(?:\w+:)?f\b[^<>]*>[^<]*(?:</(?:\w+:)?f>\s*)?)?"""  # Perhaps a formula, and then its value.
    rb"""<(?:\w+:)?v>(?P<number>-?(?:[0-9]{9,}(?:\.[0-9]*)?|[0-9]+(?:\.[0-9]*)?[eE]\+?[0-9]+|(?i:inf)))<)"""
)
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, SyntaxError, KeyError, ValueError, RuntimeError, EOFError)
_BUILT_IN_PERCENTAGES = {"9", "10"}
_LITERALS_IN_A_FORMAT = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')

_Values = Sequence[Sequence[object]]
"""A sheet's values, row by row."""


class Cell(NamedTuple):
    """The position of a cell, counted from 0."""

    row: int
    column: int


class Block(NamedTuple):
    """A rectangle of cells, from its top left to its bottom right."""

    first: Cell
    last: Cell

    def cells(self, height: int, width: int) -> Iterator[Cell]:
        """Yield those of its cells that lie in a sheet of this size."""
        for row in range(self.first.row, min(self.last.row + 1, height)):
            for column in range(self.first.column, min(self.last.column + 1, width)):
                yield Cell(row, column)


@dataclass
class SheetFacts:
    """What calamine does not tell of one sheet."""

    name: str
    height: int = 0
    width: int = 0
    broken: dict[Cell, str] = field(default_factory=dict)
    """ERROR or UNSAVED, for each cell that has no value."""
    percentages: set[Cell] = field(default_factory=set)
    merged: list[Block] = field(default_factory=list)

    def extend_to(self, cell: Cell) -> None:
        """Take a cell into the sheet's size, and refuse a sheet that grows too large."""
        self.height, self.width = max(self.height, cell.row + 1), max(self.width, cell.column + 1)
        if self.height * self.width > MOST_CELLS:
            span = f"{self.height:,} rows by {self.width:,} columns"
            raise InputError(f"sheet {quote(self.name)} spans {span}, and the limit is {MOST_CELLS:,} cells")


def _local(name: str) -> str:
    """Return a name without its XML namespace."""
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


# XLSX


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    """Return 0 for `A`, and 26 for `AA`."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _cell(address: str) -> Cell:
    """Return the cell of an address such as `B7`."""
    letters = address.rstrip("0123456789")
    return Cell(int(address[len(letters) :]) - 1, _column(letters.replace("$", "")))


def _block(addresses: str) -> Block:
    """Return the block of `B7:C9`, or of `B7` alone."""
    first, _, last = addresses.partition(":")
    return Block(_cell(first), _cell(last or first))


def _percentage_styles(archive: zipfile.ZipFile) -> set[str]:
    """Return the numbers of the cell styles that show a percentage."""
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = set(_BUILT_IN_PERCENTAGES)
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        if "%" in _LITERALS_IN_A_FORMAT.sub("", custom.get("formatCode", "")):
            formats.add(custom.get("numFmtId", ""))
    cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number) for number, style in cell_styles if style.get("numFmtId") in formats}


class _XlsxSheet:
    """Gathers the facts of one sheet from its XML."""

    def __init__(self, name: str, percentage_styles: set[str], *, never_calculated: bool) -> None:
        self.facts = SheetFacts(name)
        self._percentage_styles = percentage_styles
        # A program that cannot calculate stores nothing or 0 for a formula, and asks to be calculated on opening.
        self._no_result = ("", "0") if never_calculated else ("",)
        self._unsaved_arrays: list[Block] = []
        self._row = -1

    def read(self, archive: zipfile.ZipFile, member: str) -> SheetFacts:
        for _, element in ElementTree.iterparse(archive.open(member)):
            if element.tag.endswith("}row"):
                self._read_row(element)
                element.clear()
            elif element.tag.endswith("}mergeCell"):
                self.facts.merged.append(_block(element.get("ref", "")))
        for block in self._unsaved_arrays:
            self.facts.broken |= dict.fromkeys(block.cells(self.facts.height, self.facts.width), UNSAVED)
        return self.facts

    def _read_row(self, row: Element) -> None:
        """Read one row. A row or a cell that gives no address follows the one before."""
        self._row = int(row.get("r", self._row + 2)) - 1
        cell = Cell(self._row, -1)
        for element in row:
            address = element.get("r")
            cell = _cell(address) if address else Cell(self._row, cell.column + 1)
            if len(element):
                self._read_cell(element, cell)

    def _read_cell(self, element: Element, cell: Cell) -> None:
        self.facts.extend_to(cell)
        content = element.get("t", "n")  # "n" is a number, "e" an error, and "str" the text that a formula gave.
        formula = element[0]
        is_formula = _local(formula.tag) == "f"
        if content == "e":
            self.facts.broken[cell] = ERROR
        elif is_formula and content != "str" and element.findtext("{*}v", "") in self._no_result:
            self.facts.broken[cell] = UNSAVED
            if formula.get("t") == "array":
                self._unsaved_arrays.append(_block(formula.get("ref", "")))
        elif content == "n" and element.get("s") in self._percentage_styles:
            self.facts.percentages.add(cell)


def _of_xlsx(archive: zipfile.ZipFile) -> Iterator[SheetFacts]:
    """Yield the facts of each sheet. The workbook lists its sheets by id, and its links give each id's file."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    members = {link.get("Id"): "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/") for link in links}
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    never_calculated = any(how.get("fullCalcOnLoad") in ("1", "true") for how in workbook.iterfind("{*}calcPr"))
    percentage_styles = _percentage_styles(archive)
    for element in workbook.iterfind(".//{*}sheet"):
        about = _attributes(element)
        sheet = _XlsxSheet(about["name"], percentage_styles, never_calculated=never_calculated)
        yield sheet.read(archive, members[about["id"]])


# ODS


def _read_ods_row(row: Element, top: int, bottom: int, facts: SheetFacts) -> None:
    """Read one element that stands for a run of equal rows, from `top` to `bottom`."""
    left = 0
    for element in row:
        right = left + int(_attributes(element).get("number-columns-repeated", 1)) - 1
        _read_ods_cells(element, Block(Cell(top, left), Cell(bottom, right)), facts)
        left = right + 1


def _read_ods_cells(element: Element, run: Block, facts: SheetFacts) -> None:
    """Read one element that stands for a block of equal cells."""
    about = _attributes(element)
    # LibreOffice gives a second value-type, in a namespace of its own, and only that one tells of an error.
    types = {value for name, value in element.items() if _local(name) == "value-type"}
    has_value = bool(types) or len(element) > 0
    if not has_value and "formula" not in about:
        return
    facts.extend_to(run.last)
    cells = run.cells(facts.height, facts.width)
    if "error" in types:
        facts.broken |= dict.fromkeys(cells, ERROR)
    elif not has_value:
        facts.broken |= dict.fromkeys(cells, UNSAVED)
    elif "percentage" in types:
        facts.percentages.update(cells)

    height, width = int(about.get("number-rows-spanned", 1)), int(about.get("number-columns-spanned", 1))
    if height > 1 or width > 1:
        facts.merged.append(Block(run.first, Cell(run.first.row + height - 1, run.first.column + width - 1)))


def _of_ods(archive: zipfile.ZipFile) -> Iterator[SheetFacts]:
    facts, top = SheetFacts(""), 0
    for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if element.tag.endswith("}table-row") and event == "end":
            repeats = int(_attributes(element).get("number-rows-repeated", 1))
            _read_ods_row(element, top, top + repeats - 1, facts)
            top += repeats
            element.clear()
        elif element.tag.endswith("}table") and event == "start":
            facts, top = SheetFacts(_attributes(element).get("name", "")), 0
        elif element.tag.endswith("}table"):
            yield facts


# The values


def _check_size(archive: zipfile.ZipFile) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > MOST_UNPACKED:
        raise InputError(f"unpacks to {size / 1e6:,.0f} MB, and the limit is {MOST_UNPACKED // 10**6} MB")
    if archive.testzip():  # Also catches a member that is larger than it claims.
        raise zipfile.BadZipFile


def _without_huge_dates(archive: zipfile.ZipFile) -> io.BytesIO:
    """Return a copy in which a number that is too large to be a date has no style, and so is read as a number."""

    def unstyled(cell: re.Match[bytes]) -> bytes:
        return cell["rest"] if abs(float(cell["number"])) > _MOST_DAYS else cell[0]

    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as packed:
        for name in dict.fromkeys(archive.namelist()):
            packed.writestr(name, _LONG_NUMBER_WITH_A_STYLE.sub(unstyled, archive.read(name)))
    copy.seek(0)
    return copy


def _visible_sheets(file: io.BytesIO, source: str) -> dict[str, _Values]:
    """Return the values of each sheet that is not hidden, by its name."""
    workbook = CalamineWorkbook.from_filelike(file)
    values: dict[str, _Values] = {}
    for about in workbook.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            warn(f"{source}: left out the hidden sheet {quote(about.name)}")
        elif about.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)  # They are among the facts.
            values[about.name] = sheet.to_python(skip_empty_area=False)
    return values


def _texts(values: _Values, facts: SheetFacts) -> list[list[str]]:
    """Return the values as text, in a rectangle that holds every cell of which there are facts."""
    texts = [[as_text(value) for value in row] for row in values]
    texts += [[] for _ in range(facts.height - len(texts))]
    for row in texts:
        row += [""] * (facts.width - len(row))
    for cell in facts.percentages:
        texts[cell.row][cell.column] = Percentage(texts[cell.row][cell.column])
    for cell, problem in facts.broken.items():
        texts[cell.row][cell.column] = problem
    return texts


def _rows(texts: list[list[str]], facts: SheetFacts) -> Iterator[Row]:
    """Return the rows. A merged cell's value belongs to each of its rows, and a number to each of its columns too.

    Text that is merged across columns is a title, or one weapon held in both hands, so it is not repeated.
    """
    merged: dict[int, dict[int, str]] = defaultdict(dict)
    covered = ((block.first, cell) for block in facts.merged for cell in block.cells(facts.height, facts.width))
    for first, cell in islice(covered, MOST_CELLS):  # Only blocks that overlap could cover more.
        if cell == first:
            continue
        value = texts[first.row][first.column]
        texts[cell.row][cell.column] = ""  # It may still hold what was typed before the merge, unseen.
        if value and (cell.column == first.column or re.fullmatch(r"-?[0-9.]+", value)):
            merged[cell.row][cell.column] = value
    return (Row(number + 1, cells, merged.get(number, {})) for number, cells in enumerate(texts))


def read(data: bytes, source: str) -> list[Sheet]:
    """Return the sheets of a workbook that are not hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(archive)
            of_sheets = _of_ods(archive) if "content.xml" in archive.namelist() else _of_xlsx(archive)
            by_name = {facts.name: facts for facts in of_sheets}
            values = _visible_sheets(_without_huge_dates(archive), source)
    except InputError as error:
        raise error.at(Where(file=source)) from None
    except _DAMAGE:
        raise InputError("is damaged, or is not an XLSX or ODS workbook", where=Where(file=source)) from None
    sheets = []
    for name, cells in values.items():
        where = Where(f"{source}, sheet {quote(name)}", source)
        facts = by_name.get(name, SheetFacts(name))
        sheets.append(Sheet(where, filled(where, _rows(_texts(cells, facts), facts))))
    return sheets
