from pathlib import Path

import pytest
from support.helpers import DATA, has_key_words, write
from support.roster_reading import Fault, faults_in

import analyzer
from analyzer import InputError, brawl, duel

FORMAT_1 = DATA / "format-1" / "balance.toml"


def test_a_config_of_format_1_opens_whole():
    config = analyzer.load(FORMAT_1)
    assert [one.name for one in config.rosters["duel"]] == ["Mad Maud", "Pikeman"]
    same = duel("F5 axe+knife", "R4 modifier=-1", exact=True, settings={"duel.wound": "chart"})
    assert duel("mad maud", "Pikeman", exact=True, config=config).a_victory == same.a_victory
    same = brawl("strength=8 plan=clincher", "average", exact=True, settings={"actions.kick.ap": 3, "b.plan": "kick"})
    assert brawl("Bouncer", "average", plan_b="kick", exact=True, config=config).a_victory == same.a_victory
    assert list(analyzer.check(config=config)["holds"]) == [True, True]


def test_the_command_line_overrides_the_file_and_output_names_it(cli):
    write("game.toml", '[duel]\ncritical_on = "dice"\n[fighters.Rat]\nfightin = 6\nweapons = ["knife"]\n')
    ran = cli("duel", "Rat", "sword", "--exact", "--config", "game.toml")
    assert "33.74%" in ran.out and "game.toml" in ran.out
    assert (
        "27.91%"
        in cli("duel", "Rat", "sword", "--exact", "--config", "game.toml", "--set", "duel.critical_on=total").out
    )
    write("gang.csv", "name,fightin,weapons\nrat,3,knife\n")
    assert (
        "5.03%"
        in cli(
            "duel",
            "Rat",
            "sword",
            "--exact",
            "--config",
            "game.toml",
            "--roster",
            "gang.csv",
            "--set",
            "duel.critical_on=total",
        ).out
    )
    assert "did you mean 'Rat'" in cli("duel", "Ratt", "sword", "--config", "game.toml").err


def test_a_roster_that_overrides_the_config_says_so(cli):
    game = "[weapons.axe]\nreach = 2\npoints = 35\n[fighters.Rat]\nfightin = 6\n[fighters.Maud]\nfightin = 5\n"
    write("balance.toml", game + '[gangs.Rats]\nmembers = "2x Rat"\n')
    write("all.csv", "Weapon,Reach,Cost\nAxe,2,20\nName,F,Gang\nRat,2,Rats\nMaud,5,Rats\n")
    said = " ".join(cli("duel", "Rat", "axe", "--exact", "--roster", "all.csv").err.split())
    assert "all.csv: its values win: weapons.axe.points = 20 over 35 (balance.toml, line 3, column 1)" in said
    assert "'Rat' (all.csv, line 4)" in said
    assert has_key_words(said, "members", "'Rats'")
    assert "axe.reach" not in said and "'Maud'" not in said


@pytest.mark.parametrize("text", ["[duel]\nwound = { -1 = 0.25, 0 = 0.5 }", '[duel.wound]\n"-1" = 0.25\n"+0" = 0.5'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_custom_wound_table(text, encoding):
    config = write("game.toml", text.replace("\n", "\r\n").encode(encoding))
    assert duel("F0 R1", "F0 B7", exact=True, config=config).a_wound == 0.25


CLAIM = '[[claims]]\na = "F3"\nb = "F3"\n'
NO_PAIRS = ["0.5", "[0.5]", "[0, 0.5, 1]", '["0", "1"]', "[false, true]", "[0, nan]", "[0, inf]"]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('[duel]\n\nwuond = "chart"', Fault(3, 1, "duel.wound")),
        ("[dule]\nsides = 8", Fault(1, 2, "duel")),
        ("[fihgters.Rat]\nbody = 2", Fault(suggestion="fighters")),
        ("[fighters.Rat]\nbdoy = 2", Fault(2, 1, "body")),
        ('[fighters.Rat]\nweapons = "swrod"', Fault(1, 2, "sword")),
        ("[fighters.Rat]\n[fighters.rat]", Fault(2, 2)),
        ("[fighters.Rat]\nbody = true", Fault(2, 1)),
        ("[weapons.spear]", Fault(1, 2)),
        ('[duel]\nroster = "x.csv"', Fault(2, 1)),
        ("format = 2", Fault(1, 1)),
        ("[duel\n", Fault(1, 6)),
        (CLAIM + "between = [0, 1]\nnmae = 'x'", Fault(5, 1, "name")),
        (CLAIM + "between = [20, 45]", Fault(1, 3)),
        (CLAIM + "between = [0.6, 0.4]", Fault(1, 3)),
        (CLAIM + 'between = [0, 1]\ncolumn = "a_choke"', Fault(1, 3)),
        (CLAIM + 'between = [0, 1]\nfor_all = { b.bdy = "1..2" }', Fault(1, 3, "b.body")),
        (CLAIM, Fault(1, 3)),
        *((f"{CLAIM}between = {pair}", Fault(4, 1)) for pair in NO_PAIRS),
        ('[[claims]]\na = "F3"\nbetween = [0, 1]', Fault(1, 3)),
        (CLAIM + "between = [0, 1]\nname = 3", Fault(5, 1)),
        (CLAIM + 'between = [0, 1]\nset = "start=charge"', Fault(5, 1)),
        ("[claims]\na = 1", Fault(1, 2)),
    ],
)
def test_nothing_in_a_config_is_ignored(text, fault):
    error = refusal(text)
    assert (error.file, faults_in(error)) == ("game.toml", [fault])


def refusal(text):
    with pytest.raises(InputError) as caught:
        analyzer.load(write("game.toml", text))
    return caught.value


@pytest.mark.parametrize(
    ("text", "path"), [("[weapons.spear]\nmodifier = 1", "weapons.spear"), ("[duel]\nsides = 4", "duel.hit_on")]
)
def test_settings_that_do_not_go_together_are_refused_by_their_path(text, path):
    error = refusal(text)
    assert (error.file, error.path) == ("game.toml", path)


def test_a_roster_that_is_not_there_stops_everything():
    assert refusal('roster = "absent.csv"').file == "absent.csv"


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("format = 2", "upgrade"),
        ("[duel]\nwound = “chart”", "straight quotation marks"),
        ("```toml\n[duel]\n```", "```"),
        (CLAIM + "between = [20, 45]", "0.45"),
    ],
)
def test_a_usual_slip_comes_with_its_cure(text, cure):
    assert cure in refusal(text).advice


def test_a_pasted_config_and_an_empty_one():
    assert analyzer.load(write("game.toml", 'format = "1"\nmax_rounds\u00a0=\u00a03')).settings == {"max_rounds": 3}
    with pytest.warns(analyzer.OddsWarning, match="is empty"):
        analyzer.load(write("game.toml", ""))


def test_all_faults_come_at_once():
    error = refusal("[duel]\nsides = 0\nwuond = 1\n[brawlers.X]\nluck = -1")
    assert {fault.line for fault in error.faults} == {2, 3, 5}


def test_init_writes_a_starter_that_runs_and_never_overwrites(cli):
    assert cli("init").status == cli("check").status == 0
    starter = Path("balance.toml").read_text()
    write("balance.toml", "# mine")
    assert cli("init").status == 2
    assert cli("init", "--ci").status == 0
    assert Path("balance.toml").read_text() == "# mine" and Path(".github/workflows/balance.yml").exists()
    lines = [line for line in starter.splitlines() if not line.startswith(("# roster", '# wound = "'))]
    opened = "\n".join(line[2:] if line.startswith("# [") or line.split()[2:3] == ["="] else line for line in lines)
    assert {"weapons.spear.reach", "actions.elbow.damage", "duel.wound"} <= set(
        analyzer.load(write("all.toml", opened)).settings
    )


TWO_STEPS = '''\
[stats]
skill = 2

[[steps]]
name = "Roll"
do = """
me.total = d6
"""

[[steps]]
name = "Blow"
do = """
foe.wounds -= me.total > foe.total
"""
'''


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ('[[steps]]\nname = "Roll"', '[[step]]\nname = "Roll"', 4),
        ('[[steps]]\nname = "Blow"', '[[step]]\nname = "Blow"', 10),
        ("[[steps]]", "[[step]]", 4),
        ('d6\n"""', "d6", 6),
        ('foe.total\n"""', "foe.total", 12),
        ('do = """\nme.total', "do =\nme.total", 6),
    ],
)
def test_a_slip_in_the_frame_of_a_step_is_told_at_its_own_line(old, new, line):
    with pytest.raises(InputError) as raised:
        analyzer.load(write("balance.toml", TWO_STEPS.replace(old, new)))
    assert raised.value.line == line


def test_toml_1_1_is_read_under_every_python():
    config = analyzer.load(write("balance.toml", "[weapons]\npike = {\n  reach = 4,\n}\n"))
    assert config.settings == {"weapons.pike.reach": 4}
