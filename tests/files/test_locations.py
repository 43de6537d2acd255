"""`~` means the same in every path that a user gives, also where no shell has expanded it."""

import os
from pathlib import Path

import pytest
from support.helpers import write

import analyzer
from analyzer.reporting import folder

GANG = "name,fightin\nMaud,5\nRat,2\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    yield
    assert not Path("~").exists()


@pytest.fixture(params=[("~/", "home/"), ("~", "~")], ids=["the home folder", "a letter"])
def tilde(request):
    """How a name starts as it is typed, and on the disk."""
    return request.param


@pytest.mark.parametrize(
    "line",
    [
        "roster {}gang.csv",
        "league --roster {}gang.csv",
        "league --roster {0}gang.csv --roster {1}gang.csv",
        "league --config {}game.toml",
        "league --config listing.toml",
    ],
)
def test_inputs(cli, tilde, line):
    typed, real = tilde
    write(f"{real}gang.csv", GANG)
    write(f"{real}game.toml", f'roster = "{Path(real + "gang.csv").name}"')
    write("listing.toml", f'roster = "{typed}gang.csv"')
    ran = cli(*line.format(typed, real).split())
    assert ran.status == 0 and "Maud" in ran.out, ran.err


@pytest.mark.parametrize(("flag", "name"), [("--out", "odds.csv"), ("--plot", "odds.svg"), ("--cache", "odds")])
def test_outputs(cli, tilde, flag, name):
    typed, real = tilde
    assert cli("duel", "F3", "F4", "--exact", flag, typed + name).status == 0
    assert os.path.exists(real + name)


def test_the_folder_of_init(tilde):
    typed, real = tilde
    analyzer.init(f"{typed}game")
    assert Path(f"{real}game/balance.toml").exists()


def test_the_folder_of_a_report(cli, tilde):
    typed, real = tilde
    write(f"{real}site/{folder.MANIFEST}", "mine")
    assert "is not the manifest of a report" in cli("report", "--out", f"{typed}site").err


def test_an_input_is_not_overwritten_under_another_spelling(cli):
    gang = write("home/gang.csv", GANG)
    for source, target in (("~/gang.csv", gang), (gang, "~/gang.csv"), ("~/gang.csv", "~/gang.csv")):
        assert "is one of the input files" in cli("league", "--roster", source, "--out", target).err
    assert gang.read_text() == GANG


@pytest.mark.parametrize("name", ["a\0b.csv", 5])
def test_what_cannot_be_a_path_is_bad_input(name):
    odds = analyzer.duel("F3", "F4", exact=True)
    for use in (
        analyzer.init,
        analyzer.report,
        lambda name: analyzer.save(odds, name),
        lambda name: analyzer.league(cache=name),
    ):
        with pytest.raises(analyzer.InputError, match="cannot be the name of a file"):
            use(name)
