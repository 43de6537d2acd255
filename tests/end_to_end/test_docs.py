"""The manual's examples run, page by page, in one folder each.

`console` blocks are commands, followed by pieces of what they print. `python` blocks run as they are. A block with a
file's name after its language is written to that file. `sh` blocks are for things that cannot run here.
"""

import re
import shlex

import pytest
from support.helpers import ROOT, write

import analyzer
from analyzer.cli.commands import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
def test_examples_run_and_links_lead_somewhere(page, cli):
    text, names = page.read_text(encoding="utf-8"), {}
    for kind, name, block in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if name:
            write(name, block)
        elif kind == "python":
            exec(block, names)
        elif kind == "console":
            for example in block.split("$ melee-odds ")[1:]:
                line, *expected = example.replace("\\\n", "").strip().split("\n")
                ran = cli(*shlex.split(line, comments=True))
                assert ran.status == int("".join(re.findall(r"# exit status (\d)", line)) or 0), (line, ran.err)
                said = " ".join((ran.out + ran.err).split())
                for piece in "\n".join(expected).split("..."):
                    assert " ".join(piece.split()) in said, line
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_the_reference_names_every_command_function_and_setting():
    def page(name):
        return (ROOT / "docs" / "reference" / name).read_text(encoding="utf-8")

    assert [one.name for one in app.registered_commands if f"`{one.name}" not in page("commands.md")] == []
    assert [name for name in analyzer.__all__ if f"`{name}" not in page("python.md")] == []
    paths = [path for path in analyzer.rules()["setting"] if path and not path.startswith(("weapons.", "actions."))]
    assert [path for path in paths if f"`{path}`" not in page("rules.md")] == []
