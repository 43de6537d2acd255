"""When fights end and what the winner has left, and the sentence that an answer opens with."""

import pickle

import pytest
from support.helpers import DATA, assert_count_fits, reference, settings_of

import analyzer
from analyzer import OddsWarning, brawl, duel

# Each always hits with his one die, so every exchange is a draw, which A wins; his blow then wounds half of the time.
COIN = {"duel.hit_on": 1, "duel.explode_on": 0, "duel.wound": "0:0.5", "a.wins_draws": True, "fightin": 1}


def test_a_second_wound_comes_as_a_second_head_does():
    # The negative binomial: the second head falls on toss n with a chance of (n - 1) / 2ⁿ.
    table = duel("W3", "W2", exact=True, settings=COIN).tables["rounds"]
    assert list(table.columns) == ["round", "a_victory", "b_victory"]
    assert list(table["a_victory"]) == pytest.approx([(n - 1) / 2**n for n in range(1, len(table) + 1)])
    assert table["a_victory"].sum() == pytest.approx(1, abs=1e-11)


def test_a_bushwhack_is_round_0():
    table = duel("W3", "W1", start="bushwhack", exact=True, settings=COIN | {"max_rounds": 2}).tables["rounds"]
    assert table.to_numpy().tolist() == [[0, 0.5, 0], [1, 0.25, 0], [2, 0.125, 0]]


def test_equals_with_two_wounds_win_unhurt_half_of_the_time():
    # Each wound is a toss: AA has 1/4, and ABA and BAA have 1/8 each.
    odds = duel("W2 axe", "W2 axe", exact=True)
    table = odds.tables["left"]
    assert list(zip(table["winner"], table["left"], strict=True)) == [("a", 1), ("a", 2), ("b", 1), ("b", 2)]
    assert list(table["chance"]) == pytest.approx([0.25] * 4)
    assert odds.a_left == pytest.approx(1.5)


@pytest.mark.parametrize("row", reference("kit.csv")[4::4], ids=lambda row: f"{row['a']} v {row['b']}")
def test_the_tables_add_up_to_the_reference_and_simulate_alike(row):
    config = DATA / row["config"] if row["config"] else None
    options = {"start": row["start"], "settings": settings_of(row), "config": config}
    exact, simulated = (duel(row["a"], row["b"], **options, **how).tables for how in ({"exact": True}, {"trials": 3e5}))
    rounds, left = exact["rounds"], exact["left"].query("winner == 'b'")
    ending = rounds["a_victory"] + rounds["b_victory"]
    assert rounds["a_victory"].sum() == pytest.approx(float(row["a_victory"]), abs=1e-8)
    assert rounds["round"] @ ending / ending.sum() == pytest.approx(float(row["rounds"]), abs=1e-8)
    assert left["left"] @ left["chance"] / left["chance"].sum() == pytest.approx(float(row["b_left"]), abs=1e-8)
    for name, column in (("rounds", "a_victory"), ("rounds", "b_victory"), ("left", "chance")):
        for share, chance in zip(simulated[name][column], exact[name][column], strict=False):
            assert_count_fits(share * 300_000, 300_000, chance, name)


def test_a_table_that_is_cut_short_says_so():
    odds = duel("F1", "F1", exact=True, settings={"duel.wound": "0:0.0001"})
    with pytest.warns(OddsWarning, match="stops at round 10,000"):
        assert len(odds.tables["rounds"]) == 10_000


def test_the_interval_of_what_is_left_stays_within_what_he_had():
    odds = duel("F3 knife", "F3 sword", trials=500)
    assert odds.a_left_low == odds.a_left == odds.a_left_high == 1


@pytest.mark.parametrize("odds", [lambda: duel("F0", "F0", trials=9), lambda: brawl("average", "average", exact=True)])
def test_every_table_has_a_chart_and_odds_can_still_be_pickled(odds):
    tables = pickle.loads(pickle.dumps(odds())).tables
    assert list(tables) == ["rounds", "left"]
    for table in tables.values():
        ax = analyzer.chart(table)
        assert table.verdict[:15] in " ".join([ax.figure.get_suptitle(), *(text.get_text() for text in ax.texts)])


@pytest.mark.parametrize(
    ("pair", "options", "sentence"),
    [
        # The first reference duel.
        (("F6 knife", "F3 sword"), {}, "F3 sword (B) is the favourite, and wins 72.1% of the fights to A's 27.9%."),
        (("axe", "axe"), {}, "It is an even fight: A wins 50.0% of the fights and B 50.0%."),
        (("F0", "F0"), {}, "Nobody wins: the fight is never decided."),
        (
            ("F1", "F1"),
            COIN | {"max_rounds": 1},
            "F1 (A) is the favourite, and wins 50.0% of the fights to B's 0%; 50.0% are undecided.",
        ),
    ],
)
def test_the_verdict(pair, options, sentence):
    odds = duel(*pair, exact=True, settings=options)
    assert odds.verdict == sentence
    assert repr(odds).startswith(sentence)


def test_what_is_left_is_shown_only_where_it_can_vary():
    assert "a_left" not in repr(duel("axe", "axe", exact=True))
    assert "a_left" in repr(duel("axe", "W2 axe", exact=True))


def test_the_tables_from_the_shell(cli):
    assert cli("duel", "W2 axe", "W2 axe", "--exact", "--table", "left", "--format", "json").rows[1] == pytest.approx(
        {"winner": "a", "left": 2, "chance": 0.25}
    )
    ran = cli("brawl", "average", "average", "--trials", "2000", "--table", "rounds", "--plot", "rounds.png")
    assert " 0%" not in ran.out  # What a simulation did not see is not impossible.
    assert "did you mean 'rounds'" in cli("duel", "axe", "axe", "--trials", "1e11", "--table", "round").err


def test_the_command_opens_with_who_wins(cli):
    assert cli("duel", "F6 knife", "F3 sword").out.startswith("F3 sword (B) is the favourite, and wins 72.1% ")
