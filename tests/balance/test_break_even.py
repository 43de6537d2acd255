"""`tactics`: what would make an idle action useful, and brawlers with kit."""

import pandas as pd
import pytest
from support.helpers import WASTELAND

from analyzer import brawl, chart, tactics
from analyzer.games.brawl import graph

WORTHLESS = 0.0005


def cost_of_ban(a, b, action, settings):
    """By solving the game twice and really following best play, which is not how the search goes about it."""
    free, banned = (
        brawl(a, b, exact=True, settings={"plan": "best", **settings, **ban}) for ban in ({}, {"a.banned": action})
    )
    return (free.a_victory - free.b_victory - banned.a_victory + banned.b_victory) / 2


@pytest.mark.parametrize(
    ("a", "b", "settings"),
    [
        ("hp=16 ap=6", "hp=16 ap=6", {"actions.knee.ap": 7}),
        ("hp=12 unarmed=60", "hp=14 banned=knee+choke+headlock", {"actions.knee.ap": 9, "actions.punch.ap": 4}),
        ("hp=12 unarmed=60", "hp=14 banned=knee+choke+headlock", {"actions.knee.ap": 9, "max_rounds": 6}),
    ],
)
@pytest.mark.slow
def test_each_break_even_is_enough_and_one_step_short_is_not(a, b, settings):
    answer = tactics(a, b, settings=settings, jobs=1)
    table = answer.tables["break_even"]
    assert list(table["action"].unique()) == answer.about["idle"]
    found = table.dropna(subset="value")
    assert set(found["setting"].str.rpartition(".")[2]) == {"ap", "handicap"}
    for row in found.itertuples():
        assert cost_of_ban(a, b, row.action, {**settings, row.setting: row.value}) == pytest.approx(row.loss, abs=1e-7)
        assert row.loss >= WORTHLESS > cost_of_ban(a, b, row.action, {**settings, row.setting: row.value + 1})
    first = found.iloc[0]
    assert f"{first['action']} at " in answer.verdict


def test_where_no_value_would_do_the_answer_says_so():
    # B cannot hold or floor A, and A's 3 AP pay for no kick, whatever its handicap.
    settings = {"b.banned": "knee+choke+headlock+clinch", "a.banned": "knee+choke+headlock+clinch+head-kick"}
    answer = tactics("hp=8 ap=3", "hp=8 ap=3", settings=settings, jobs=1)
    table = answer.tables["break_even"].set_index("setting")
    assert table["value"]["actions.kick.ap"] is not pd.NA
    for setting in ("kick.handicap", "escape.ap", "escape.handicap", "stand.ap", "knee.ap"):
        assert table["value"][f"actions.{setting}"] is pd.NA
        assert "is low enough" in table["why"][f"actions.{setting}"]
    assert "knee at no AP or handicap" in answer.verdict


def test_a_value_that_is_too_big_to_solve_is_not_taken_for_none(monkeypatch):
    monkeypatch.setattr(graph, "MOST_SITUATIONS", 20)
    only_strikes = {"banned": "knee+choke+headlock+clinch+kick+head-punch", "unarmed": 40}
    table = tactics("hp=5 ap=12", "hp=6 ap=12", settings=only_strikes, jobs=1).tables["break_even"].set_index("setting")
    assert "too big to solve" in table["why"]["actions.head-kick.ap"]


@pytest.mark.slow
def test_the_break_evens_can_be_left_out(cli):
    ran = cli("tactics", "hp=3", "hp=3", "--no-break-even", "--table", "break_even")
    assert "unknown --table 'break_even'" in ran.err


@pytest.mark.slow
def test_each_side_gets_only_the_plans_and_actions_of_his_own_kit():
    answer = tactics("club hp=14", "piston-spear hp=14", config=WASTELAND, break_even=False, jobs=1)
    assert set(answer["plan_a"]) - set(answer["plan_b"]) == {"club-swing"}
    assert set(answer["plan_b"]) - set(answer["plan_a"]) == {"spear-thrust, punch"}
    met = answer.set_index(["plan_a", "plan_b"])["a_victory"]["club-swing", "spear-thrust, punch"]
    assert met == pytest.approx(brawl("club hp=14", "piston-spear hp=14", exact=True, config=WASTELAND).a_victory)
    losses = answer.tables["actions"].set_index("action")["loss"]
    assert "spear-thrust" not in losses
    # A club's swing and thrust are alike, so neither would be missed alone.
    assert losses["club-swing"] == losses["club-thrust"] > 0.05
    assert "club-swing" in answer.about["plan"]
    assert "spear-thrust" in " ".join(label.get_text() for label in chart(answer).get_yticklabels())
