import csv
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import DATA, write
from support.roster_reading import Fault, faults, faults_in, refused

import analyzer
from analyzer import InputError, OddsWarning, roster

ROSTERS = DATA / "rosters"
COLUMNS = ["name", "fightin", "body", "wounds", "reach", "modifier", "two_weapons", "points"]
GANG = [
    ["Mad Maud", 5, 3, 1, 2, 0, True, 85],
    ["Old Jürgen", 3, 4, 1, 3, 0, False, 70],
    ["Rat", 2, 2, 1, 1, 0, False, 20],
    ["The Deacon", 4, 4, 2, 3, 0, True, 140],
    ["Knuckles", 4, 5, 1, 0, 0, False, 45],
]
noted = pytest.mark.filterwarnings("ignore:.*left out", "ignore:.*is not Unicode")


def rows(source, **options):
    table = roster(source, **options)
    return table[COLUMNS if "fightin" in table else ["name", "reach", "modifier"]].astype(object).to_numpy().tolist()


@pytest.mark.parametrize("name", ["clean.csv", "excel-german.csv", "typed.csv", "unicode-text.txt"])
def test_the_same_five_fighters(cli, name):
    ran = cli("roster", ROSTERS / name, "--format", "json")
    assert [[row[column] for column in COLUMNS] for row in ran.rows] == GANG
    assert ("'Notes'" in ran.err and "totals on line 8" in ran.err) == (name == "typed.csv")


def test_weapons():
    assert rows(ROSTERS / "weapons.csv") == [
        ["Shiv", 0, 0],
        ["Maul", 2, 2],
        ["Spear", 4, -1],
        ["Cleaver", 1, 1],
        ["Pipe", 2, 0],
    ]
    gang = write("gang.csv", "name,weapons\nBrute,Maul & Spear\n")
    odds = analyzer.duel("brute", "F3", roster=[gang, ROSTERS / "weapons.csv"], exact=True)
    assert odds.a_wound == analyzer.duel("R4 modifier=2 two_weapons", "F3", exact=True).a_wound


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("refuse-dice-in-number.csv", [Fault(3, 2), Fault(3, 3)]),
        ("refuse-unknown-weapon.csv", [Fault(3, 4, "sword")]),
        ("refuse-same-name.csv", [Fault(3)]),
    ],
)
def test_refused_samples(name, expected):
    assert faults(ROSTERS / name) == expected


def test_the_command_prints_every_fault_with_its_file_line_column_and_advice(cli):
    ran = cli("roster", ROSTERS / "refuse-dice-in-number.csv")
    assert ran.status == 2
    assert "refuse-dice-in-number.csv, line 3, column 2 (fightin): " in ran.err and "not 'D3'" in ran.err
    assert "refuse-dice-in-number.csv, line 3, column 3 (body): " in ran.err and "not '4(5)'" in ran.err
    ran = cli("roster", ROSTERS / "refuse-bare-strength.csv")
    assert all(words in ran.err for words in ("line 2", "'fixed strength'", "'+4'", "'modifier'"))


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("name,Fihgtin,body\nRat,2,2\n", Fault(1, 2, "fightin")),
        ("name,fightin,Bdoy\nRat,2,2\n", Fault(1, 3, "body")),
        ("name,Fihgtin\nRat,2\n", Fault(1, 2, "fightin")),
        ("name,Base Fightin,body\nRat,2,2\n", Fault(1, 2, "fightin")),
        pytest.param("name,F,Fightin\nRat,2,3\n", Fault(1, 3), id="one stat twice"),
        pytest.param("fightin,body\n2,2\n", Fault(1), id="no column of names"),
        pytest.param("name,fightin,weapons\nRat,2,axe,knife\n", Fault(2, 4), id="a cell with no heading"),
        pytest.param("name,fightin,body\nRat,2,2\n,3,4\n", Fault(3, 1), id="no name"),
        pytest.param('name,fightin\nRat,2\n"Brute,3\nMaud,4\n', Fault(3, 1), id="an open quotation mark"),
        ('name,fightin,points\nRat,2,"1,250"\n', Fault(2, 3)),
        ("name,fightin\nRat,2.5\n", Fault(2, 2)),
        ("name,fightin\nRat,3²\n", Fault(2, 2)),
        ("name,fightin\nRat,3-4\n", Fault(2, 2)),
        pytest.param("name,fightin,agility\nRat,2,5\n", Fault(1), id="half a duellist"),
        pytest.param("weapon,modifier\nMaul,+2\n", Fault(2), id="a new weapon with no Reach"),
        pytest.param("name,fightin\n", Fault(1), id="no rows"),
        pytest.param("just,some\nwords,here\n", Fault(1), id="no headings"),
        pytest.param("", Fault(), id="empty"),
        pytest.param(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), Fault(6), id="a picture"),
        pytest.param(b"PK\x03\x04 not really", Fault(), id="a damaged workbook"),
    ],
)
def test_what_is_ambiguous_is_refused(content, fault):
    error = refused(write("gang.csv", content))
    assert (error.file, faults_in(error)) == ("gang.csv", [fault])


def test_a_misspelt_action_in_a_plan_is_refused_at_its_cell():
    error = refused(write("gang.csv", "name,plan\nRat,pnuch\n"))
    assert (error.line, error.column) == (2, 2) and "'punch'" in error.explanation


def test_cells_as_people_type_them():
    content = "Fighter;F;Body (dice);Weapons;Reach;Mod;Pts\n"
    content += "NA;F4;3,0;2x knife;R3;−1;1.250,5\n007;+2;B 2;Axe / N/A;-;N/A;€12\n"
    assert rows(write("gang.csv", content)) == [["NA", 4, 3, 1, 3, -1, True, 1250.5], ["007", 2, 2, 1, 2, 0, False, 12]]


def test_brawlers():
    content = 'Name,STR,Agility,Unarmed,Armor,Boots,Plan\nBouncer,8,6,70%,-,x,"clinch, punch"\nKid,,,,1,no,\n'
    table = roster(write("bar.csv", content))[["name", "strength", "unarmed", "armour", "boots", "ap", "hp", "plan"]]
    assert table.to_numpy().tolist() == [
        ["Bouncer", 8, 70, 0, True, 8, 33, "clinch, punch"],
        ["Kid", 5, 50, 1, False, 7, 30, "kick, punch"],
    ]


def test_what_is_left_out_is_noted():
    content = "name,fightin,body,points\nLeaders,,,\nRat,2,2,20\nMaud,5,,80\n,,,100\n"
    with pytest.warns(OddsWarning) as notes:
        assert [row[0] for row in rows(write("gang.csv", content))] == ["Rat", "Maud"]
    said = " ".join(str(note.message) for note in notes)
    assert all(words in said for words in ("no stats beside it on line 2", "empty body on line 4", "totals on line 5"))


@noted
def test_a_row_of_units_and_other_forms_of_the_same_letters():
    content = "name,fightin,weapons,points\n,(dice),,(pts)\nRat,2,\uff21\uff58\uff45,20\n"
    assert rows(write("gang.csv", content)) == [["Rat", 2, 3, 1, 2, 0, False, 20]]


def test_a_dataframe_is_a_roster():
    frame = pd.read_csv(ROSTERS / "clean.csv")
    assert rows(frame) == rows(frame.set_index("name")) == rows(roster(frame)) == GANG


names = st.text("abcXYZ 07üé'-=@$,;|\"", min_size=1, max_size=12).map(lambda name: " ".join(name.split()))
names = st.sampled_from(["NA", "007", "None", "=SUM(A1)", "1e5", "true"]) | names.filter(
    lambda n: n and n[0] != "'" and n[:2] != '="'
)
LOADOUTS = {"": (0, False), "-": (0, False), "Knife": (1, False), "axe & knife": (2, True), "Sword, Axe": (3, True)}
gangs = st.lists(
    st.tuples(names, st.integers(0, 9), st.integers(0, 9), st.sampled_from(list(LOADOUTS)), st.integers(0, 999)),
    min_size=1,
    max_size=6,
    unique_by=lambda fighter: fighter[0].casefold(),
)
HEADINGS = [
    ["Name", "FIGHTER"],
    ["Fightin'", "Fightin’", "Fighting", "F"],
    ["body", " B "],
    ["Weapons", "weapon"],
    ["Pts", "Cost"],
]


@noted
@given(gangs, st.data())
@pytest.mark.slow
def test_a_roster_in_any_form_reads_back_the_same(gang, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    form, order = pick(",", ";", "\t", "|", "xlsx", "ods"), data.draw(st.permutations(range(5)))
    style = pick("{}", "{}.0", "{},0", " +{}")
    body = [[name, style.format(f), style.format(b), arms, points] for name, f, b, arms, points in gang]
    totals = [["Total", "", "", "", sum(fighter[4] for fighter in gang)]] * pick(0, 1)
    table = [[pick(*spellings) for spellings in HEADINGS], *[[""] * 5] * pick(0, 1), *body, *totals]
    table = [["The Sump Rats, season 2", *[""] * 4], [""] * 5] * pick(0, 1) + [
        [line[column] for column in order] for line in table
    ]
    if form == "xlsx":
        with xlsxwriter.Workbook(path := "gang.xlsx", {"strings_to_formulas": False}) as workbook:
            sheet = workbook.add_worksheet()
            for number, line in enumerate(table):
                sheet.write_row(number, 1, line)
    elif form == "ods":
        pd.DataFrame(table, dtype=object).to_excel(path := "gang.ods", header=False, index=False)
    else:
        text = io.StringIO()
        csv.writer(text, delimiter=form, lineterminator=pick("\n", "\r\n", "\r"), quoting=pick(0, 1)).writerows(table)
        path = write("gang.txt", text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")))
    assert rows(path) == [
        [name, f, b, 1, LOADOUTS[arms][0], 0, LOADOUTS[arms][1], points] for name, f, b, arms, points in gang
    ]


@pytest.mark.parametrize("name", ["book.xlsx", "book.ods"])
def test_a_workbook_of_several_sheets(name):
    with pd.ExcelWriter(name) as writer:
        pd.DataFrame({"Read me": ["Our gang"]}).to_excel(writer, sheet_name="Notes", index=False)
        pd.DataFrame({"name": ["Brute"], "F": [4.0], "weapon": ["Great Maul"]}).to_excel(
            writer, sheet_name="Gang", index=False
        )
        pd.DataFrame({"weapon": ["Great Maul"], "reach": [2], "modifier": [2]}).to_excel(
            writer, sheet_name="Arms", index=False
        )
        pd.DataFrame({"name": ["Bouncer"], "agility": [8]}).to_excel(writer, sheet_name="Bar", index=False)
    with pytest.warns(OddsWarning, match="'Notes': left out"):
        answer = roster(name)
    assert answer.loc[0, ["name", "fightin", "body", "wounds", "reach", "modifier"]].tolist() == [
        "Brute",
        4,
        3,
        1,
        2,
        2,
    ]
    assert answer.tables["brawlers"]["ap"][0] == 9


@pytest.mark.parametrize(("cell", "said"), [("#REF!", "#ERROR"), ("=1+2", "#FORMULA-WITHOUT")])
def test_a_broken_cell_does_not_pass_for_blank(cell, said):
    workbook = openpyxl.Workbook()
    for line in (["name", "body", "fightin"], ["Rat", 2, cell]):
        workbook.active.append(line)
    workbook.save("gang.xlsx")
    error = refused("gang.xlsx")
    assert (error.file, error.line, error.column) == ("gang.xlsx", 2, 3) and said in error.cause


@pytest.mark.slow
def test_limits():
    lines = "name,fightin,notes\n" + "".join(f"N{number},3,{'x' * 10_000}\n" for number in range(1050))
    with pytest.warns(OddsWarning):
        assert len(roster(write("big.csv", lines))) == 1050
    assert "20 MB" in refused(write("big.csv", lines * 2)).cause
    assert "50,000 rows" in refused(write("big.csv", "name,fightin\n" + "a,1\n" * 60_000)).cause
    assert len(faults(write("big.csv", "name,fightin\n" + "".join(f"N{number},x\n" for number in range(500))))) == 100


@pytest.mark.slow
def test_a_workbook_that_unpacks_to_far_more_is_refused():
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(210_000_000))
    with pytest.raises(InputError, match="unpacks to 210 MB"):
        roster("bomb.xlsx")
    with xlsxwriter.Workbook("far.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "name")
        sheet.write("XFD1048576", 1)
    with pytest.raises(InputError, match="spans 1,048,576 rows"):
        roster("far.xlsx")
    with zipfile.ZipFile("repeats.ods", "w") as archive:
        row = '<t:table-row t:number-rows-repeated="999999">'
        row += '<t:table-cell t:number-columns-repeated="999" t:value-type="float"/>'
        archive.writestr("content.xml", f'<t:table xmlns:t="t" t:name="S">{row}</t:table-row></t:table>')
    with pytest.raises(InputError, match="spans 999,999 rows"):
        roster("repeats.ods")
