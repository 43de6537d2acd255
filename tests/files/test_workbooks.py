"""What a spreadsheet shows is what is read. The workbooks are written by XlsxWriter, openpyxl and odfpy."""

import openpyxl
import pytest
import xlsxwriter
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P
from support.roster_reading import Fault, faults, read


def xlsx(rows, merged=(), formats=None):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for block in merged:
        workbook.active.merge_cells(block)
    for address, code in (formats or {}).items():
        workbook.active[address].number_format = code
    workbook.save("book.xlsx")
    return "book.xlsx"


def ods(rows):
    document, table = OpenDocumentSpreadsheet(), Table(name="Gang")
    for cells in rows:
        table.addElement(row := TableRow())
        for cell in cells:
            row.addElement(ods_text(cell) if isinstance(cell, str) else cell)
    document.spreadsheet.addElement(table)
    document.save("book.ods")
    return "book.ods"


def ods_text(text, **attributes):
    cell = TableCell(valuetype="string", **attributes)
    cell.addElement(P(text=text))
    return cell


def test_a_weapon_merged_down_arms_every_row():
    in_xlsx = xlsx([["name", "weapon", "F"], ["Ada", "sword", 1], ["Bo", None, 2], ["Cy", None, 3]], ["B2:B4"])
    sword = ods_text("sword", numberrowsspanned=3)
    in_ods = ods(
        [["name", "weapon", "F"], ["Ada", sword, "1"], ["Bo", CoveredTableCell(), "2"], ["Cy", CoveredTableCell(), "3"]]
    )
    for book in in_xlsx, in_ods:
        assert read(book).rows("name", "fightin", "reach") == [["Ada", 1, 3], ["Bo", 2, 3], ["Cy", 3, 3]]


def test_cells_merged_across():
    rows = [["Fighters"], ["name", "F", "B", "weapon", "off-hand"], ["Leaders"], ["Ada", 5, None, "sword"]]
    got = read(xlsx(rows, ["A1:E1", "A3:E3", "B4:C4", "D4:E4"]))
    assert got.rows("name", "fightin", "body", "reach", "two_weapons") == [["Ada", 5, 5, 3, False]]


def test_a_fighter_merged_over_two_rows_is_one_fighter():
    rows = [["name", "F", "B", "notes"], ["Ada", 5, 4, "tall"], [None, None, None, "and quick"], ["Bo", 2, 2]]
    assert read(xlsx(rows, ["A2:A3", "B2:B3", "C2:C3"])).rows("name", "fightin") == [["Ada", 5], ["Bo", 2]]
    rows[2][2] = 1
    assert Fault(3, 1) in faults(xlsx(rows, ["A2:A3", "B2:B3"]))


@pytest.mark.parametrize("last", ["Weapon", "Notes"])
def test_headings_in_two_rows(last):
    rows = [["Name", "Stats", None, last], [None, "F", "B"], ["Ada", 5, 4, "axe"]]
    assert read(xlsx(rows, ["A1:A2", "B1:C1", "D1:D2"])).rows("name", "fightin", "body") == [["Ada", 5, 4]]


def test_a_merge_far_past_the_table_costs_nothing():
    sword = ods_text("sword", numberrowsspanned=10**6, numbercolumnsspanned=10**4)
    assert read(ods([["name", "weapon"], ["Ada", sword], ["Bo"]])).rows("reach") == [[3], [3]]


def test_a_skill_formatted_as_a_percentage():
    rows = [["name", "unarmed", "melee", "athletics", "body control", "luck"], ["Ada", 1, 0.7, 55, 0.29, 3]]
    book = xlsx(rows, formats={"B2": "0%", "C2": "0.0%", "D2": '0"%"', "E2": "0.00%", "F2": "0%"})
    assert read(book).rows("unarmed", "melee", "athletics", "body_control", "luck") == [[100, 70, 55, 29, 3]]
    whole, most = (TableCell(valuetype="percentage", value=value) for value in (1, 0.7))
    assert read(ods([["name", "unarmed", "melee"], ["Ada", whole, most]])).rows("unarmed", "melee") == [[100, 70]]


def written_by_xlsxwriter(write_fightin):
    with xlsxwriter.Workbook("book.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row("A1", ["name", "F", "notes"])
        sheet.write_column("A2", ["Ada", "Bo"])
        sheet.write("C2", "=1+1")
        write_fightin(sheet)
    return "book.xlsx"


def test_a_formula_that_was_never_calculated_is_not_0():
    assert faults(written_by_xlsxwriter(lambda sheet: sheet.write("B2", "=2+3"))) == [Fault(2, 2)]
    array = written_by_xlsxwriter(lambda sheet: sheet.write_array_formula("B2:B3", "{=ROW(A2:A3)}"))
    assert faults(array) == [Fault(2, 2), Fault(3, 2)]


def test_a_formula_with_its_result_and_a_plain_0_are_read():
    def write_fightin(sheet):
        sheet.write_formula("B2", "=2+3", None, 5)
        sheet.write("B3", 0)

    assert read(written_by_xlsxwriter(write_fightin)).rows("fightin") == [[5], [0]]


@pytest.mark.parametrize("code", ["yyyy-mm-dd", "[h]:mm"])
@pytest.mark.parametrize("number", [-1e300, -1e15, -1e9, 1e9, 1e10, 1e300])
def test_a_huge_date_or_duration(capfd, code, number):
    rows = [["name", "F", "joined"], ["Ada", 4, number]]
    assert read(xlsx(rows, formats={"C2": code})).rows("fightin") == [[4]]
    rows = [["name", "F"], ["Ada", number]]
    assert faults(xlsx(rows, formats={"B2": code})) == [Fault(2, 2)]
    assert "panicked" not in capfd.readouterr().err
