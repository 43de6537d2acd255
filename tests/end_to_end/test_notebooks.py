import re

import nbformat
import pytest
from nbclient import NotebookClient
from support.helpers import ROOT, write

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
CHECKING = """
import sys, types
sys.path.append({tests!r})
from support.notebook_conclusions import CHECKS

def says(phrase):
    assert phrase in {text!r}, phrase

CHECKS[{number!r}](types.SimpleNamespace(**globals()), says)
"""


def run(notebook, folder):
    NotebookClient(
        notebook, timeout=300, kernel_name="python3", resources={"metadata": {"path": str(folder)}}
    ).execute()
    return notebook


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def figures(notebook):
    return sum("image/png" in output.get("data", ()) for output in outputs(notebook))


@pytest.fixture(scope="module")
def in_a_kernel(tmp_path_factory):
    """Runs one cell, and gives its outputs. A kernel takes seconds to start, so the cells share one."""
    notebook = nbformat.v4.new_notebook()
    folder = {"metadata": {"path": str(tmp_path_factory.mktemp("kernel"))}}
    client = NotebookClient(notebook, timeout=300, kernel_name="python3", resources=folder)

    def run_cell(source, *, may_fail=False):
        notebook.cells.append(nbformat.v4.new_code_cell(source))
        client.allow_errors = may_fail
        return client.execute_cell(notebook.cells[-1], len(notebook.cells) - 1).outputs

    with client.setup_kernel():
        yield run_cell


def test_there_are_six():
    assert len(NOTEBOOKS) == 6


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_on_the_public_api_and_finds_what_its_text_says(path):
    stored = nbformat.read(path, 4)
    code = "\n".join(cell.source for cell in stored.cells if cell.cell_type == "code")
    assert not re.search(r"(from|import) analyzer\.|analyzer\._", code)
    assert stored.cells[-1].source.startswith("## Conclusion")
    fresh = nbformat.read(path, 4)
    text = "\n".join(cell.source for cell in stored.cells if cell.cell_type == "markdown")
    checking = CHECKING.format(tests=str(ROOT / "tests"), text=text, number=path.name[0])
    fresh.cells.append(nbformat.v4.new_code_cell(checking))
    run(fresh, path.parent)
    assert figures(stored) == figures(fresh) > 0
    assert not any(output.get("name") == "stderr" for output in outputs(stored) + outputs(fresh))


def test_notebook_4_on_a_designers_own_gang_and_armoury():
    write("crew.csv", "Name,Fightin,Body,Weapons,Points\nAce,7,3,Pike,90\nPup,2,3,Axe,30\nOx,3,5,Maul,60\n")
    write("armoury.csv", "Weapon,Reach,Modifier\nPike,2,0\nMaul,1,3\nAxe,3,1\n")
    notebook = nbformat.read(NOTEBOOKS[3], 4)
    setup = next(cell for cell in notebook.cells if "FILES = " in cell.source)
    setup.source = setup.source.replace('"gang.csv"', '"crew.csv", "armoury.csv"')
    setup.source = setup.source.replace('"Slip", "Lanky"', '"Ace", "Pup"')
    checks = """
edited = set(change.tables["edits"]["path"])
assert edited and edited <= set(dials), edited
for row in change.to_dict("records"):
    odds = analyzer.duel(row["a"], row["b"], exact=True, roster=FILES, settings=changes)
    assert abs(row["new"] - odds.a_victory) < 1e-9
assert len(change) == 3
"""
    notebook.cells.append(nbformat.v4.new_code_cell(checks))
    tables = [output.get("data", {}).get("text/html", "") for output in outputs(run(notebook, "."))]
    prices = next(table for table in tables if "flat prices are" in table)
    assert "<td>pike</td>" in prices and "<td>maul</td>" in prices


def test_the_odds_and_the_heatmap_follow_the_sliders(in_a_kernel):
    shown = in_a_kernel("""
import analyzer
def shown(explorer):
    explorer.odds  # It waits for them.
    return explorer.table.value

explorer = analyzer.explore()
display(explorer)
assert "27.91%" in shown(explorer)
explorer.controls["a.fightin"].value = 9
assert "57.80%" in shown(explorer)
explorer.controls["a.fightin"].value = 6
before = bytes(explorer.picture.value)
explorer.controls["duel.critical_on"].value = "dice"
assert "33.74%" in shown(explorer) and bytes(explorer.picture.value) != before

brawl = analyzer.explore("average", "average", game="brawl")
brawl.controls["b.plan"].value = "boxer"
assert "50.88%" in shown(brawl)

odd = analyzer.explore(settings={"duel.sides": 5})
odd.controls["duel.hit_on"].value = 6
assert "hit_on: must be" in shown(odd)
odd.controls["duel.hit_on"].value = 4
assert odd.odds is not None
""")
    assert "application/vnd.jupyter.widget-view+json" in shown[0]["data"]


def test_results_are_tables_and_long_runs_show_progress(in_a_kernel):
    shown = in_a_kernel("""
import analyzer
analyzer.duel("F3", "F3", trials=4e8, jobs=1)
analyzer.duel("name=<b> F6 knife", "F3 sword", exact=True)
""")
    bar, html = shown[0]["data"]["text/plain"], shown[-1]["data"]["text/html"]
    assert bar.startswith("Simulating") and bar.endswith("left")
    assert "<table>" in html and "27.91%" in html and "<b>" not in html


def test_a_notebook_shows_bad_input_as_its_one_line(in_a_kernel):
    calls = ['analyzer.duel("F3 sowrd", "F3")', 'analyzer.duel("F3", "F3", trails=9)', 'analyzer.duel("B0", "F3");']
    weapon, keyword, warning = (in_a_kernel(f"import analyzer\n{call}", may_fail=True)[0] for call in calls)
    assert weapon["traceback"] == ["InputError: fighter A 'F3 sowrd': unknown weapon 'sowrd'; did you mean 'sword'?"]
    assert keyword["traceback"] == [
        "TypeError: duel() got an unexpected keyword argument 'trails'; did you mean 'trials'?"
    ]
    assert warning["text"].splitlines()[1].strip() == calls[2]
