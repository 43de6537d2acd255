"""A config that is written as TOML reads back as it was. The reader, built on tomllib, is the judge."""

import re
import tomllib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support.helpers import DATA, ROOT, has_key_words, write

import analyzer
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.writing import config_text, edits

CONFIGS = [DATA / "lab.toml", DATA / "underhive.toml", DATA / "format-1" / "balance.toml"]
CONFIGS += sorted((ROOT / "analyzer" / "files" / "starters").rglob("*.toml"))
noted = pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")


def read_back(config):
    return analyzer.load(write("written.toml", config_text(config)))


@noted
@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_whole_config_reads_back(path):
    config = analyzer.load(path)
    again = read_back(config)
    assert (again.settings, again.rosters, again.claims) == (config.settings, config.rosters, config.claims)


def test_unset_values_read_back():
    settings = {"weapons.axe.points": None, "duel.explode_on": None, "a.two_weapons": None, "reach": None}
    assert read_back(analyzer.Config(settings)).settings == settings


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1).filter(lambda name: name == name.strip()))
@example("a\u00a0b\ufeff\r\x1a")
def test_any_name_reads_back(name):
    rosters = {"duel": (Character(name, {"fightin": 4}),)}
    assert read_back(analyzer.Config(rosters=rosters)).rosters == rosters


# Where a change must be made

GAME = '[weapons."Power Fist"]\nReach = 1\n\n[Duel]\nsides = 8\n'
ARMS = "Weapon,Reach,Strength,AP,Save,Cost\nOld Pike,4,+1,-1,6+,90\nAxe,2,,,,\n"


def edits_of(config, changes):
    return edits(config, [(paths.anywhere(path, config.games), value) for path, value in changes.items()])


def test_lines_spell_sections_and_keys_as_the_config_does():
    config = analyzer.load(write("game.toml", GAME))
    changes = {"weapons.power-fist.reach": 2, "weapons.power-fist.points": 40, "duel.hit_on": 4, "weapons.axe.reach": 1}
    lines, instructions = edits_of(config, {**changes, "a.body": 4, "start": "charge"})
    assert tomllib.loads(lines) == {
        "weapons": {"Power Fist": {"Reach": 2, "points": 40}, "axe": {"reach": 1}},
        "Duel": {"hit_on": 4},
        "a": {"body": 4},
        "start": "charge",
    }
    assert "game.toml" in instructions and instructions.endswith(lines)


@noted
@pytest.mark.parametrize("own", [True, False], ids=["the config's roster", "--roster"])
def test_a_value_from_a_roster_is_changed_there_in_its_own_notation(own):
    files = write("game.toml", 'roster = "arms.csv"\n' * own + GAME), None if own else "arms.csv"
    write("arms.csv", ARMS)
    pike = {"reach": 4, "modifier": 2, "pierce": 3, "protection": 2, "points": 55}
    changes = {f"weapons.old-pike.{field}": value for field, value in pike.items()} | {"weapons.axe.points": 25}
    instructions = edits_of(analyzer.load(*files), changes).instructions
    cells = dict(re.findall(r"arms\.csv, line 2: set the (\w+) of Old Pike to (\S+)", instructions))
    assert cells == {"Strength": "+2", "AP": "-3", "Save": "5+", "Cost": "55"}
    pasted = instructions.rpartition(":\n\n")[2]
    assert pasted == "[weapons.axe]\npoints = 25"

    write("arms.csv", ARMS.replace("+1,-1,6+,90", ",".join(cells.values())))
    write("game.toml", files[0].read_text() + pasted)
    assert changes.items() <= analyzer.load(*files).settings.items()


@noted
def test_a_price_that_both_the_config_and_its_roster_give_is_changed_in_the_config():
    write("arms.csv", ARMS)
    config = analyzer.load(write("game.toml", 'roster = "arms.csv"\n[weapons."Old pike"]\npoints = 90\n'))
    assert edits_of(config, {"weapons.old-pike.points": 55}).instructions.endswith('[weapons."Old pike"]\npoints = 55')


@noted
@pytest.mark.slow
def test_fit_and_tune_name_the_file_to_change():
    claim = '[[claims]]\na = "axe"\nb = "sword"\nbetween = [0.49, 0.51]\n'
    game = write("game.toml", f'[weapons."Power Fist"]\nreach = 1\npoints = 90\n{claim}')
    config = analyzer.load(game, write("arms.csv", "Weapon,Reach,Cost\nAxe,2,900\n"))
    small = {"armoury.fightin": "2,4", "armoury.body": 3, "armoury.most_weapons": 1}
    fitted = analyzer.armoury(fit=True, config=config, settings=small)
    price = fitted.set_index("item")["points"]["axe"]
    assert has_key_words(fitted.notes[-1], "arms.csv, line 2", "Cost", "Axe", f" {price}")
    assert '[weapons."Power Fist"]' in fitted.notes[-1] and "[weapons.axe]" not in fitted.notes[-1]
    tuned = analyzer.tune({"weapons.axe.reach": "1..4"}, config=config)
    assert has_key_words(tuned.notes[0], "arms.csv, line 2", "Reach", "Axe", " 3")
