import subprocess
import sys
from pathlib import Path

import pytest
from support.helpers import chances, has_key_words, write


def test_a_duel_shows_estimate_interval_exact_figure_and_house_rules(cli):
    ran = cli("duel", "F6 knife", "F3 sword", "--trials", "200")
    line = next(line for line in ran.out.splitlines() if "a_victory" in line)
    assert line.count("%") == 4 and " to " in line
    assert line.count(".") == 1 and "27.91%" in line
    assert "Opening combat" in ran.out and "Whole fight" in ran.out
    assert has_key_words(ran.out.splitlines()[-1], " 10 ", "--rulings")
    assert cli("duel", "F6 knife", "F3 sword", "--exact", "--rulings").out.count("\n  - ") == 10


def test_a_designers_own_settings_are_no_house_rulings(cli):
    listed = cli("duel", "F6 knife", "F3 sword", "--exact", "--rulings", "--set", "duel.wound=chart").out
    assert "Changed: duel.wound=chart. This rests on 9 house rulings" in listed and "(duel.wound)" not in listed


@pytest.mark.parametrize("text", ["WS4 S3 T3 A2", "WS4 S3 W2 Sv4+ axe"])
def test_another_games_stat_line_points_to_the_tutorial(cli, text):
    said = cli("duel", text, "axe").err
    assert "are not this game's stats" in said and "docs/guide/own-rules.md" in said and "weapon" not in said


def test_with_no_arguments_three_things_to_try_come_before_the_commands(cli):
    ran = cli()
    opening = (ran.out + ran.err).partition("Who wins this fight?")[0]
    assert opening.partition("Three things to try:")[2].count("    melee-odds ") == 3


def test_rows_for_programs(cli):
    (row,) = cli("duel", "F0", "F0", "--trials", "5e3", "--set", "duel.wound=chart", "--format", "json").rows
    assert (row["method"], row["trials"], row["seed"], row["changed"]) == ("simulation", 5000, 0, "duel.wound=chart")
    assert row["rounds"] is None
    assert all(f"{name}_{end}" in row for name in chances("duel") for end in ("low", "high"))
    ran = cli("duel", "F6 knife", "F3 sword", "--exact", "--explain", "--format", "csv")
    assert ran.frame["a_victory"][0] == pytest.approx(0.279121627, abs=1e-9)
    assert ran.frame[["trials", "seed"]].isna().all(axis=None)
    assert "Exchange 1" in ran.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("duel swrod axe", "did you mean 'sword'"),
        ("duel F3 F3 --trials -5", "trials must be"),
        ("duel F3 F3 --trials 1e30", "trials must be"),
        ("duel F3 F3 --trials nan", "trials must be"),
        ("duel F3 F3 --seed -1", "seed must be"),
        ("duel F3 F3 --jobs 0", "jobs must be"),
        ("duel F3 F3 --precision 0", "precision must be"),
        ("duel F3 F3 --exact --trials 5", "cannot be used together"),
        ("duel F3 F3 --start suprise", "did you mean 'surprise'"),
        ("duel F3 F3 --set duel.wound", "PATH=VALUE"),
        ("duel F3 F3 --config absent.toml", "absent.toml: cannot be read"),
        ("duel F3 F3 --trials 1e11 --out nowhere/x.csv", "does not exist"),
        ("duel F3 F3 --trials 1e11 --out x.doc", "must end in"),
        ("grid F3 F3", "needs a path to vary"),
        ("grid F3 F3 --vary a.fihgtin=1..3", "did you mean 'a.fightin'"),
        ("grid F3 F3 --vary a.fightin=8..1", "is empty"),
        ("grid F3 F3 --vary a.weapons=axe,swrod", "did you mean 'sword'"),
        ("grid F3 F3 --vary body=1..2 --vary body=3", "varied twice"),
        ("grid F3 F3 --vary body=1..2 --show a_vctory", "did you mean 'a_victory'"),
        ("grid F3 F3 --vary a.body=1..500 --vary b.body=1..500 --vary fightin=1..9", "limit is 2,000,000"),
        ("grid F3 F3 --vary a.body=1 --vary b.body=1 --vary fightin=1..200 --plot x.png", "facets"),
        ("grid F3 F3 --vary body=1..2 --game brwal", "did you mean 'brawl'"),
        ("hits 9999", "from 0 to 500"),
        ("worth F3 F3 --in fihgtin", "did you mean 'fightin'"),
        ("league --table matirx", "did you mean 'matrix'"),
        ("check", "no claims"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, arguments, cause):
    ran = cli(*arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert ran.err.count("error:") == 1 and cause in ran.err


@pytest.mark.parametrize(
    ("arguments", "columns"),
    [
        ("duel F3 axe --trials 100", "a_win"),
        ("brawl average boots --plan-b boxer --trials 100", "a_choke"),
        ("grid F3 axe --vary a.fightin=1..3 --exact", "a.fightin a_victory"),
        (
            "grid average average --game brawl --vary actions.kick.ap=3,4 --vary actions.kick.handicap=0,20 --exact",
            "rounds",
        ),
        ("hits 3 --two-weapons", "hits chance at_least"),
        ("sequences average average", "sequence ap damage ko floored held"),
        ("choke average", "turn unconscious dead awake"),
        ("tactics hp=3 hp=3 --set ap=4 --jobs 1", "plan_a plan_b a_victory"),
        ("worth knife axe --in fightin --vary fightin=1..3 --vary body=2,3", "fightin body worth"),
        ("league", "name rating score"),
        ("cost --anchor sword=40", "item points"),
        ("rulings knife axe", "setting value a_victory change flips"),
        ("check", "name value holds"),
        ("tune --vary weapons.sword.reach=2..4", "weapons.sword.reach holds"),
        ("diff balance.toml other.toml", "a b change"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*can never")
@pytest.mark.slow
def test_every_command_gives_a_table_rows_and_a_figure(cli, arguments, columns):
    cli("init")
    write("other.toml", Path("balance.toml").read_text().replace("fightin = 5", "fightin = 2"))
    ran = cli(*arguments.split(), "--plot", "figure.png", "--out", "rows.csv")
    assert ran.status == 0, ran.err
    assert "balance.toml" in ran.out
    assert Path("figure.png").read_bytes().startswith(b"\x89PNG")
    assert set(columns.split()) <= set(Path("rows.csv").read_text().splitlines()[0].split(","))


def test_json_is_alone_on_standard_output(cli):
    cli("init")
    for command in ("rules", "check", "league"):
        ran = cli(command, "--format", "json")
        assert all(isinstance(row, dict) for row in ran.rows) and ran.rows
        assert "balance.toml" in ran.err


@pytest.mark.slow
def test_one_duel_imports_nothing_heavy():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "analyzer", "duel", "F6 knife", "F3 sword"],
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert ran.returncode == 0 and "numpy" in imported
    assert not imported & {"pandas", "matplotlib", "scipy", "loky"}


def test_rules_fit_a_page_however_long_a_step_is(cli):
    step = "if d6 > 3:\n" + "    foe.wounds -= d6\n" * 30
    printed = cli("rules", "--config", write("balance.toml", f'[[steps]]\ndo = """\n{step}"""')).out
    assert max(map(len, printed.splitlines())) <= 120
    assert printed.count("        foe.wounds -= d6\n") == 30


def test_an_unknown_format_is_refused_with_the_choices(cli):
    ran = cli("hits", 3, "--format", "xml")
    assert (ran.status, ran.err) == (2, "error: --format: unknown value 'xml'; choose from table, csv, json\n")
