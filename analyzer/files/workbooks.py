"""XLSX and ODS workbooks.

calamine reads the cells. It lays a whole sheet out in memory, and shows a cell with an error as empty, so the
archive is looked over first: for its size, and for cells that must not pass for blank.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from analyzer.errors import InputError, quote, warn
from analyzer.files.sheets import Row, Sheet, as_text, filled

MOST_UNPACKED = 200_000_000
MOST_CELLS = 5_000_000
ERROR, UNSAVED = "#ERROR", "#FORMULA-WITHOUT-A-SAVED-VALUE"

Broken = dict[str, dict[tuple[int, int], str]]
"""By sheet, then by row and column from 0."""

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})([0-9]{1,9})["'][^<>]*(?<!/)>(?=\s*<[^/])""")
_SUSPECT_CELL = re.compile(
    rb"""<(?:\w+:)?c\s(?=[^<>]*\br=["']([A-Z]{1,3})([0-9]{1,9})["'])(?:(?P<error>[^<>]*\bt=["']e["'])"""
    rb"""|(?![^<>]*\bt=["']str["'])[^<>]*><(?:\w+:)?f\b[^<>]*>[^<]*(?:</(?:\w+:)?f>)?(?:<v\s*/>|<v></v>)?</(?:\w+:)?c>)"""
)


def _check_extent(name: str, rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"sheet {quote(name)} spans {rows:,} rows by {columns:,} columns, and the limit is {MOST_CELLS:,} cells"
        )


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _survey_xlsx(archive: zipfile.ZipFile) -> Broken:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "").lstrip("/").removeprefix("xl/") for link in links}
    broken: Broken = {}
    for element in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        sheet = _attributes(element)
        xml = archive.read(f"xl/{targets[sheet['id']]}")
        rows, columns = 0, {b"A"}
        for cell in _FILLED_CELL.finditer(xml):
            rows = max(rows, int(cell[2]))
            columns.add(cell[1])
        _check_extent(sheet["name"], rows, max(map(_column, columns)))
        broken[sheet["name"]] = {
            (int(cell[2]) - 1, _column(cell[1]) - 1): ERROR if cell["error"] else UNSAVED
            for cell in _SUSPECT_CELL.finditer(xml)
        }
    return broken


def _survey_ods(archive: zipfile.ZipFile) -> Broken:
    broken: Broken = {}
    found: dict[tuple[int, int], str] = {}
    row = last_row = last_column = 0
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag.endswith("}table-row"):
            column, repeats = 0, int(_attributes(element).get("number-rows-repeated", 1))
            for cell in element:
                about = _attributes(cell)
                if "error" in (value for name, value in cell.items() if name.endswith("}value-type")):
                    found[row, column] = ERROR
                elif "formula" in about and "value-type" not in about and not len(cell):
                    found[row, column] = UNSAVED
                column += int(about.get("number-columns-repeated", 1))
                if "value-type" in about or "formula" in about or len(cell):
                    last_row, last_column = row + repeats, max(last_column, column)
            row += repeats
            element.clear()
        elif element.tag.endswith("}table"):
            name = _attributes(element).get("name", "")
            _check_extent(name, last_row, last_column)
            broken[name], found = found, {}
            row = last_row = last_column = 0
    return broken


def _survey(data: bytes) -> Broken:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if (size := sum(member.file_size for member in archive.infolist())) > MOST_UNPACKED:
            raise InputError(f"unpacks to {size / 1e6:,.0f} MB, and the limit is {MOST_UNPACKED // 10**6} MB")
        if archive.testzip():  # Also catches a member that is larger than it claims.
            raise zipfile.BadZipFile
        return _survey_ods(archive) if "content.xml" in archive.namelist() else _survey_xlsx(archive)


def _rows(cells: list[list[object]], broken: dict[tuple[int, int], str]) -> Iterator[Row]:
    for (row, column), problem in broken.items():
        cells.extend([] for _ in range(row + 1 - len(cells)))
        cells[row].extend([""] * (column + 1 - len(cells[row])))
        cells[row][column] = problem
    return (Row(line, [as_text(value) for value in row]) for line, row in enumerate(cells, start=1))


def read(data: bytes, source: str) -> list[Sheet]:
    try:
        broken = _survey(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        contents = {}
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                warn(f"{source}: left out the hidden sheet {quote(about.name)}")
            elif about.typ == SheetTypeEnum.WorkSheet:
                contents[about.name] = workbook.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, SyntaxError, KeyError, ValueError, RuntimeError, EOFError):
        raise InputError(f"{source}: is damaged, or is not an XLSX or ODS workbook") from None
    sheets = []
    for name, cells in contents.items():
        place = f"{source}, sheet {quote(name)}"
        sheets.append(Sheet(place, filled(place, _rows([list(row) for row in cells], broken.get(name, {})))))
    return sheets
