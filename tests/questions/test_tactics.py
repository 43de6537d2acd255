"""`tactics`: what would make an idle action useful, brawlers with kit, and which game is asked about."""

import pytest
from support.asking import tactics_of
from support.helpers import DATA, WASTELAND, write

from analyzer import InputError, brawl, chart, tactics
from analyzer.games.brawl import graph

WORTHLESS = 0.0005


def cost_of_ban(a, b, action, settings):
    """By solving the game twice and really following best play, which is not how the search goes about it."""
    free, banned = (
        brawl(a, b, exact=True, settings={"plan": "best", **settings, **ban}) for ban in ({}, {"a.banned": action})
    )
    return (free.a_victory - free.b_victory - banned.a_victory + banned.b_victory) / 2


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
    found = tactics_of(a, b, settings=settings)
    assert list(dict.fromkeys(one.action for one in found.break_evens)) == found.idle
    with_a_value = [one for one in found.break_evens if one.value is not None]
    assert {one.field for one in with_a_value} == {"ap", "handicap"}
    for one in with_a_value:
        assert cost_of_ban(a, b, one.action, {**settings, one.path: one.value}) == pytest.approx(one.loss, abs=1e-7)
        assert one.loss >= WORTHLESS > cost_of_ban(a, b, one.action, {**settings, one.path: one.value + 1})


@pytest.mark.parametrize("settings", [{}, {"max_rounds": 2}])
@pytest.mark.slow
def test_each_ban_costs_what_it_does_when_solved_alone(settings):
    a, b = "hp=9 unarmed=60", "hp=12 banned=knee+choke+headlock"
    bans = tactics(a, b, settings=settings, break_even=False, jobs=1).tables["actions"]
    assert (bans["used"] == 0).sum() > 3
    for action, loss in zip(bans["action"], bans["loss"], strict=True):
        assert loss == pytest.approx(cost_of_ban(a, b, action, settings), abs=1e-7)


def test_where_no_value_would_do_there_is_none():
    # B cannot hold or floor A, and A's 3 AP pay for no kick, whatever its handicap.
    settings = {"b.banned": "knee+choke+headlock+clinch", "a.banned": "knee+choke+headlock+clinch+head-kick"}
    found = {one.path: one for one in tactics_of("hp=8 ap=3", "hp=8 ap=3", settings=settings).break_evens}
    assert found["actions.kick.ap"].value is not None
    for setting in ("kick.handicap", "escape.ap", "escape.handicap", "stand.ap", "knee.ap"):
        assert (found[f"actions.{setting}"].value, found[f"actions.{setting}"].too_big_at) == (None, None)


def test_a_value_that_is_too_big_to_solve_is_not_taken_for_none(monkeypatch):
    monkeypatch.setattr(graph, "MOST_SITUATIONS", 20)
    only_strikes = {"banned": "knee+choke+headlock+clinch+kick+head-punch", "unarmed": 40}
    found = {one.path: one for one in tactics_of("hp=5 ap=12", "hp=6 ap=12", settings=only_strikes).break_evens}
    assert found["actions.head-kick.ap"].too_big_at is not None


def test_a_game_of_steps_has_no_tactics_unless_the_brawl_is_meant(cli):
    tiny = "[brawlers.Ann]\nhp = 2\nap = 3\n[brawlers.Bea]\nhp = 2\nap = 3\n"
    config = write("balance.toml", (DATA / "verdicts/pick.toml").read_text() + tiny)
    for a, b in (("average", "average"), ("Ann", "sword")):
        with pytest.raises(InputError, match="has no choices"):
            tactics(a, b, config=config)
    assert tactics("Ann", "Bea", config=config, break_even=False)["a_victory"].iloc[-1] == pytest.approx(0.5)
    assert cli("tactics", "hp=2 ap=3", "hp=2 ap=3", "--game", "brawl", "--no-break-even").status == 0
