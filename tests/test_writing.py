"""A config that is written as TOML reads back as it was. The reader, built on tomllib, is the judge."""

import pytest
from helpers import DATA, ROOT, write
from hypothesis import example, given
from hypothesis import strategies as st

import analyzer
from analyzer.settings.config import Character
from analyzer.settings.writing import config_text

CONFIGS = [DATA / "lab.toml", DATA / "underhive.toml", DATA / "format-1" / "balance.toml"]
CONFIGS += sorted((ROOT / "analyzer" / "files" / "starters").rglob("*.toml"))


def read_back(config):
    return analyzer.load(write("written.toml", config_text(config)))


@pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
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
