"""The worked games of `init --example`."""

from pathlib import Path

import pytest
from support.helpers import ROOT

EXAMPLES = sorted((ROOT / "analyzer" / "files" / "starters" / "examples").glob("*.toml"))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_is_offered_and_written_and_its_claims_hold(cli, example):
    assert example.stem in cli("init", "--example").out
    assert cli("init", "--example", example.stem).status == 0
    assert Path("balance.toml").read_text("utf-8") == example.read_text("utf-8")
    checked = cli("check")
    assert (checked.status, checked.err) == (0, "")


def test_an_unknown_example_writes_nothing(cli):
    ran = cli("init", "--example", "wastland", "--ci")
    assert ran.status == 2
    assert "did you mean 'wasteland'" in ran.err
    assert not list(Path().iterdir())
