import json
import os
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from support.helpers import write

import analyzer
from analyzer.files import results

NAMES = ["=SUM(A1)", "$x^$", "[bold]Rat[/]", "a|b", "-Dash", "@home", "<script>", "007", "NA"]


@pytest.fixture
def gang():
    return write(
        "gang.csv", "name,fightin,modifier,points\n" + "".join(f"{name},{n},-1,{n}\n" for n, name in enumerate(NAMES))
    )


def test_names_stay_text_in_every_format(cli, gang):
    for suffix in results.SUFFIXES:
        ran = cli("roster", gang, "--out", f"out{suffix}")
    assert all(name in ran.out for name in NAMES)
    lines = Path("out.csv").read_text().splitlines()[1:]
    assert [line.split(",")[0] for line in lines] == ["'" * (name[0] in "=-@") + name for name in NAMES]
    assert all(",-1," in line for line in lines)
    cells = next(openpyxl.load_workbook("out.xlsx").active.iter_cols(min_row=2))
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]
    assert [row["name"] for row in json.loads(Path("out.json").read_text())] == NAMES
    assert list(pd.read_parquet("out.parquet")["name"]) == NAMES
    markdown = Path("out.md").read_text()
    assert {line.replace("\\|", "").count("|") for line in markdown.splitlines()} == {
        len(pd.read_csv("out.csv").columns) + 1
    }
    assert "<script>" not in markdown
    for name in ("out.csv", "out.xlsx"):
        pd.testing.assert_frame_equal(analyzer.roster(name), analyzer.roster(gang))


@pytest.mark.slow
def test_names_are_no_mathematics_in_a_figure(cli, gang):
    assert cli("league", "--roster", gang, "--plot", "league.svg").status == 0
    assert (
        cli("grid", "$x^$", "=SUM(A1)", "--roster", gang, "--vary", "body=2,3", "--exact", "--plot", "x.png").status
        == 0
    )
    assert "$x^$" in Path("league.svg").read_text().replace("\\", "")


def test_names_cannot_steer_the_terminal(cli):
    assert "\x1b" not in cli("roster", write("gang.csv", "name,fightin\n\x1b[31mRed,3\n")).out


def test_an_input_is_never_overwritten(cli, gang):
    before = gang.read_bytes()
    write("balance.toml", 'roster = "gang.csv"')
    try:
        os.symlink("gang.csv", "link.csv")
    except OSError:  # Windows keeps symbolic links for administrators and developers.
        os.link("gang.csv", "link.csv")
    for arguments in (
        ["league", "--out", "./gang.csv"],
        ["league", "--out", "link.csv"],
        ["roster", gang, "--out", gang],
    ):
        ran = cli(*arguments)
        assert ran.status == 2 and "input" in ran.err
    assert gang.read_bytes() == before


def test_a_failed_write_leaves_the_old_file_and_still_prints(cli, monkeypatch):
    def run_out_of_room(table, file):
        file.write("half")
        raise OSError(28, "No space left on device")

    write("out.csv", "old")
    monkeypatch.setattr(results, "write_csv", run_out_of_room)
    ran = cli("hits", 1, "--out", "out.csv")
    assert ran.status == 2 and "No space left" in ran.err and "66.67%" in ran.out
    assert os.listdir() == ["out.csv"] and Path("out.csv").read_text() == "old"


def test_a_name_that_a_workbook_must_escape_is_read_back():
    # XLSX writes a control character as _xHHHH_, and so must escape text that looks like that.
    analyzer.save(pd.DataFrame({"name": ["Unit_x0041_"], "fightin": [3]}), "gang.xlsx")
    assert list(analyzer.roster("gang.xlsx")["name"]) == ["Unit_x0041_"]
