"""A command and the function of its name give the same rows for the same options.

A new command joins with one line in COMMANDS, which uses each of its own options. The shared ones are added for it.
"""

import json
import shlex
from pathlib import Path

import pytest
import typer
from support.helpers import write

import analyzer
from analyzer.cli.commands import app
from analyzer.reporting import build, render
from analyzer.reporting.pieces import Conclusion, Report
from analyzer.study.runner import Runner

pytestmark = pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")

DUEL = {"duel.wound": "chart"}
FEW_BUILDS = DUEL | {"armoury.fightin": "2,4", "armoury.body": "3", "armoury.wounds": "1", "armoury.most_weapons": "1"}
BRAWL = {"ap": "4"}
FIGHTIN = {"a.fightin": "2,3"}

# What is typed, the function's arguments and keywords, and settings that change the answer.
COMMANDS = [
    ("duel Maud Rat --start surprise --explain", ["Maud", "Rat"], {"start": "surprise", "explain": True}, DUEL),
    ("duel Maud Rat --exact", ["Maud", "Rat"], {"exact": True}, DUEL),
    (
        "brawl Ox Eel --plan-a kick --plan-b punch --explain",
        ["Ox", "Eel"],
        {"plan_a": "kick", "plan_b": "punch", "explain": True},
        BRAWL,
    ),
    ("gang Maud '2x Rat' --start charge --explain", ["Maud", "2x Rat"], {"start": "charge", "explain": True}, DUEL),
    ("grid Maud Rat --vary a.fightin=2,3 --start bushwhack", ["Maud", "Rat", FIGHTIN], {"start": "bushwhack"}, DUEL),
    (
        "grid Ox Eel --vary a.hp=2,3 --game brawl --plan-a kick --plan-b punch",
        ["Ox", "Eel", {"a.hp": "2,3"}],
        {"game": "brawl", "plan_a": "kick", "plan_b": "punch"},
        BRAWL,
    ),
    ("hits 3 --two-weapons", [3], {"two_weapons": True}, {"duel.explode_on": "5"}),
    ("sequences Ox Eel", ["Ox", "Eel"], {}, BRAWL),
    ("choke Eel", ["Eel"], {}, {"endurance": "2"}),
    (
        "tactics Ox Eel --plan 'kick, punch' --no-break-even --game brawl",
        ["Ox", "Eel"],
        {"plans": ["kick, punch"], "break_even": False, "game": "brawl"},
        BRAWL,
    ),
    (
        "worth Ox Eel --in unarmed --vary a.hp=2,3 --game brawl",
        ["Ox", "Eel", "unarmed"],
        {"vary": {"a.hp": "2,3"}, "game": "brawl"},
        BRAWL,
    ),
    ("league --game brawl", [], {"game": "brawl"}, BRAWL),
    (
        "cost --anchor fightin=7 --vary fightin=2,3 --game duel",
        [],
        {"anchor": "fightin=7", "vary": {"fightin": "2,3"}, "game": "duel"},
        DUEL,
    ),
    ("armoury --fit", [], {"fit": True}, FEW_BUILDS),
    ("warband --points 250 --against Maud --effort 2", [], {"points": 250, "against": "Maud", "effort": 2}, FEW_BUILDS),
    ("warband --points 250 --fit", [], {"points": 250, "fit": True}, FEW_BUILDS),
    ("rulings Ox Eel --game brawl", ["Ox", "Eel"], {"game": "brawl"}, BRAWL),
    (
        "feel --fighter Maud --vary wounds=1,2 --game duel",
        [],
        {"fighter": "Maud", "vary": {"wounds": "1,2"}, "game": "duel"},
        DUEL,
    ),
    ("check", [], {}, DUEL),
    ("tune --vary weapons.axe.modifier=0..2", [{"weapons.axe.modifier": "0..2"}], {}, DUEL),
    ("diff old.toml game.toml --game duel", ["old.toml", "game.toml"], {"game": "duel"}, DUEL),
    ("report --out site --baseline old.toml", ["site"], {"baseline": "old.toml"}, DUEL),
    ("rules --game duel", [], {"game": "duel"}, DUEL),
    ("roster more.csv", ["more.csv"], {}, {"weapons.axe.reach": "1"}),
]

SHARED = {
    "--config": ["game.toml"],
    "--roster": ["gang.csv", "bar.csv"],
    "--encoding": ["cp1250"],
    "--jobs": ["1"],
    "--cache": ["kept"],
}
SIMULATING = {"--trials": ["3000"], "--seed": ["7"], "--precision": ["0.1"], "--show": ["undecided"]}
TESTED_ELSEWHERE = {"--format", "--out", "--plot", "--table", "--rulings", "--scheduler"}
"""Those that only deliver the answer, and the one that needs a cluster."""


def flags(name):
    """For each option of a command, its first flag."""
    parameters = typer.main.get_command(app).commands[name].params
    return {parameter.opts[0] for parameter in parameters if parameter.opts[0].startswith("--")}


@pytest.fixture(autouse=True)
def files():
    write("gang.csv", "name,fightin,weapons\nMaud,5,axe\nRat,2,sword\nŘehoř,3,knife\n".encode("cp1250"))
    write("more.csv", "name,fightin,weapons\nŠťovík,3,axe\n".encode("cp1250"))
    write("bar.csv", "name,hp,unarmed\nOx,3,60\nEel,2,40\n")
    claim = '[[claims]]\nname = "Maud wins"\na = "F5 axe"\nb = "F2 sword"\nbetween = [0.01, 1]\n'
    write("game.toml", f"[weapons.sword]\nreach = 5\n[actions.kick]\nhandicap = 5\n{claim}")
    write("old.toml", "format = 1\n")


@pytest.fixture(autouse=True)
def quick_report(monkeypatch):
    """A report whose one verdict is what it was built from."""

    def echo(brief):
        return Report(
            [Conclusion("claims", repr((brief.config, brief.settings, brief.effort, brief.baseline)))], [], {}
        )

    monkeypatch.setattr(build, "build", echo)
    monkeypatch.setattr(render, "render", lambda *arguments: {"index.html": b""})


@pytest.fixture
def runners(monkeypatch):
    """What each Runner was given, which no result shows."""
    given, real = [], Runner.__init__
    monkeypatch.setattr(Runner, "__init__", lambda self, *how: given.append(how) or real(self, *how))
    return given


@pytest.mark.parametrize(("line", "arguments", "own", "settings"), COMMANDS, ids=[line for line, *_ in COMMANDS])
@pytest.mark.slow
def test_the_shell_and_python_agree(cli, runners, line, arguments, own, settings):
    name, *words = shlex.split(line)
    keywords = {**own, "settings": settings}
    for path, value in settings.items():
        words += ["--set", f"{path}={value}"]
    shared = SHARED if "--exact" in words else SHARED | SIMULATING
    for flag in sorted(flags(name) & set(shared)):
        values = shared[flag]
        keywords[flag.removeprefix("--")] = values if len(values) > 1 else values[0]
        for value in values:
            words += [flag, value]

    ran = cli(name, *words, "--format", "json")
    assert ran.status == 0, ran.err
    from_the_shell = runners.copy()
    runners.clear()
    result = getattr(analyzer, name)(*arguments, **keywords)
    analyzer.save(result, "python.json")
    assert ran.rows == json.loads(Path("python.json").read_text(encoding="utf-8")) != []
    assert runners == from_the_shell
    if "--explain" in words:
        assert result.story and "\n".join(result.story) in ran.err


def test_init_writes_the_same_files(cli):
    assert cli("init", "--ci", "--example", "wasteland").status == 0
    written = analyzer.init("python", ci=True, example="wasteland")
    assert len(written) == 2 and flags("init") == {"--ci", "--example"}
    for path in written:
        assert path.read_bytes() == path.relative_to("python").read_bytes()


@pytest.mark.slow
def test_lab_writes_the_same_page(cli):
    own = "--game gang --out shell.html --runtime pyodide/ --set duel.wound=chart"
    shared = "--config game.toml --roster gang.csv --encoding cp1250"
    words = f"{own} {shared}".split()
    assert cli("lab", "Maud", "Řehoř", *words).status == 0 and flags("lab") == set(words[::2])
    files = {"config": "game.toml", "roster": "gang.csv", "encoding": "cp1250"}
    written = analyzer.lab("Maud", "Řehoř", game="gang", out="python.html", runtime="pyodide/", settings=DUEL, **files)
    assert written.read_bytes() == Path("shell.html").read_bytes()


@pytest.mark.slow
def test_every_option_of_every_command_is_compared():
    for name in {command.name for command in app.registered_commands} - {"init", "lab"}:
        typed = {word for line, *_ in COMMANDS if line.split()[0] == name for word in line.split()}
        assert typed, f"add a line for {name} to COMMANDS"
        assert flags(name) - typed - {"--set", "--exact", *SHARED, *SIMULATING, *TESTED_ELSEWHERE} == set(), name
