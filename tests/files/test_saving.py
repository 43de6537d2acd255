"""Whatever a designer makes of a result with pandas is saved whole, in every format."""

import json
import math
from functools import partial
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import analyzer
from analyzer.files import results

ODDS = pd.DataFrame({"name": ["Maud", "Maud", "Rat", "Rat"], "body": [2, 3, 2, 3], "chance": [0.1, 0.2, 0.3, 0.4]})
every_format = pytest.mark.parametrize("suffix", results.SUFFIXES)


def saved(table, suffix):
    """The headings and the rows, as text, by readers that are not ours."""
    path = Path(f"table{suffix}")
    analyzer.save(table, path)
    if suffix == ".md":
        head, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in path.read_text().splitlines())
        return [head, *rows]
    if suffix == ".json":
        rows = json.loads(path.read_text(), parse_constant=pytest.fail)
        return [list(rows[0]), *([str(value) for value in row.values()] for row in rows)]
    readers = {".csv": pd.read_csv, ".xlsx": partial(pd.read_excel, engine="openpyxl"), ".parquet": pd.read_parquet}
    frame = readers[suffix](path)
    return [list(map(str, frame.columns)), *frame.astype(str).to_numpy().tolist()]


@every_format
@pytest.mark.parametrize(
    ("table", "lines"),
    [
        (ODDS.set_index("name")[:1], "name body chance; Maud 2 0.1"),
        (ODDS.set_index(["body", "name"])[:1], "body name chance; 2 Maud 0.1"),
        (ODDS.set_index("name", drop=False)[:1], "name body chance; Maud 2 0.1"),
        (ODDS.pivot(index="body", columns="name", values="chance"), "body Maud Rat; 2 0.1 0.3; 3 0.2 0.4"),
        (ODDS.pivot_table("chance", "body", aggfunc="max", margins=True), "body chance; 2 0.3; 3 0.4; All 0.4"),
        (ODDS[["chance"]].agg(["min", "max"]), "index chance; min 0.1; max 0.4"),
        (ODDS.groupby("name")[["name"]].count(), "name_2 name; Maud 2; Rat 2"),
        (ODDS.sort_values("chance", ascending=False)[:1], "name body chance; Rat 3 0.4"),
    ],
    ids=["named", "two levels", "also a column", "pivot", "margins", "unnamed text", "same heading", "row numbers"],
)
def test_an_index_is_kept_unless_it_only_numbers_the_rows(table, lines, suffix):
    assert saved(table, suffix) == [line.split() for line in lines.split(";")]


@every_format
def test_headings_in_two_lines_are_joined(suffix):
    table = ODDS.pivot(index="name", columns="body")
    assert saved(table, suffix) == [["name", "chance 2", "chance 3"], ["Maud", "0.1", "0.2"], ["Rat", "0.3", "0.4"]]


@every_format
def test_ranges_label_their_rows(suffix):
    table = ODDS.groupby(pd.cut(ODDS["body"], [0, 5]), observed=True)[["chance"]].max()
    _, (label, chance) = saved(table, suffix)
    assert "0" in label and "5" in label and chance == "0.4"


@every_format
def test_an_infinite_bound_is_inf_but_null_in_json(suffix):
    row = {"low": -math.inf, "rounds": 2.5, "high": math.inf}
    expected = [list(row), ["None", "2.5", "None"] if suffix == ".json" else ["-inf", "2.5", "inf"]]
    assert saved(pd.DataFrame([row]), suffix) == expected
    whole = Path(f"table{suffix}").read_bytes()
    results.save(row, f"row{suffix}")
    assert Path(f"row{suffix}").read_bytes() == whole


@pytest.mark.slow
def test_a_table_too_wide_for_a_sheet_is_refused_and_not_cut():
    # Excel's last column is XFD, the 16,384th. The index is a column too.
    widest = pd.DataFrame([range(16_384)])
    analyzer.save(widest, "widest.xlsx")
    assert openpyxl.load_workbook("widest.xlsx", read_only=True).active["XFD2"].value == 16_383
    with pytest.raises(analyzer.InputError, match="16,384 columns"):
        analyzer.save(widest.set_axis(["Maud"]), "wide.xlsx")
    assert not Path("wide.xlsx").exists()


@pytest.mark.parametrize("table", [{"x" * 32_768: [1]}, {"name": ["x" * 32_768]}], ids=["heading", "cell"])
def test_text_too_long_for_a_cell_is_refused_and_not_cut(table):
    with pytest.raises(analyzer.InputError, match="32,767 characters"):
        analyzer.save(pd.DataFrame(table), "long.xlsx")


def test_a_further_table_too_long_for_a_sheet_goes_on_in_the_next(monkeypatch):
    monkeypatch.setattr(results, "_XLSX_ROWS", 3)
    results.save(ODDS[:1], "book.xlsx", {"all": ODDS, "none": ODDS[:0]})
    sheets = pd.read_excel("book.xlsx", sheet_name=None, engine="openpyxl")
    chances = {name: list(sheet["chance"]) for name, sheet in sheets.items()}
    assert chances == {"results": [0.1], "all": [0.1, 0.2, 0.3], "all 2": [0.4], "none": []}
