"""Only what is certain reads 100%, and only what is impossible 0%."""

import pandas as pd
import pytest

import analyzer
from analyzer import brawl, choke, duel, grid, hits, league, words
from analyzer.wording.formats import cell, declared, readable


def figures(odds):
    return {line.column.name: line.estimate or line.exact for line in odds.lines}


@pytest.mark.parametrize("wounds", [5, 12])
def test_an_exact_chance_that_rounds_to_one_is_not_certain(wounds):
    # The knife's die can explode without limit, so he can win any number of exchanges in a row.
    odds = duel(f"F4 W{wounds} sword", "F1 knife", exact=True)
    assert odds.b_victory > 0 and odds.a_victory < 1 and figures(odds)["a_victory"] == ">99.99%"


def test_the_opening_combat_is_held_to_the_same_rule():
    # B needs 25 hits from one die to draw: about 6 ** -25.
    assert figures(duel("F0 R25", "F1", exact=True))["a_win"] == ">99.99%"


def test_what_is_certain_reads_100_percent():
    # A fighter with no dice and less Reach never wins an exchange, and a brawler who only stands never strikes.
    told = figures(duel("F3 sword", "F0 W7", exact=True))
    assert (told["a_victory"], told["a_win"], told["a_crit"], told["b_victory"]) == ("100%", "100%", "100%", "0%")
    assert brawl("plan=punch", "plan=stand hp=9", exact=True).a_victory == 1
    assert cell(hits(7), hits(7).iloc[0].to_dict(), "at_least") == "100%"
    assert hits(200)["at_least"][1] < 1  # All 200 dice miss (2/3) ** 200 of the time.


def test_a_simulation_that_saw_no_loss_gives_a_bound():
    # Wilson's lower bound for n successes in n is n / (n + 1.96²), which is 98.1% for 200.
    told = figures(duel("F4 W5 sword", "F1 knife", trials=200))
    assert (told["a_victory"], told["b_victory"]) == (">98%", "<2%")
    beside = figures(duel("F3 sword", "F0", trials=200, beside_exact=True))
    assert (beside["a_victory"], beside["b_victory"]) == ("100%", "0%")


def test_a_worse_record_never_reads_as_a_higher_bound():
    # Wilson's intervals for 199 and 200 successes in 200.
    assert words.estimated_percent(0.995, 0.972, 0.999, 0) == ">97%"
    assert words.estimated_percent(1, 0.981, 1, 0) == ">98%"


@pytest.mark.parametrize(
    ("options", "texts"), [({"trials": 200}, {">98%"}), ({"exact": True}, {"100%", ">99%"})], ids=["simulated", "exact"]
)
def test_heatmap_cells(options, texts):
    frame = grid("F4 sword", "knife", {"a.wounds": [5, 12], "b.fightin": [0, 1]}, **options)
    assert {text.get_text() for text in analyzer.heatmap(frame, "a.wounds", "b.fightin").texts} == texts


@pytest.mark.parametrize("start", ["fair", "surprise"])
def test_a_leagues_scores(start):
    def best_score(foes_dice):
        gang = pd.DataFrame({"name": ["Giant", "Rat"], "fightin": [4, foes_dice], "wounds": [12, 1], "reach": [3, 1]})
        return words.percent(league(roster=gang, settings={"start": start})["score"][0])

    assert (best_score(1), best_score(0)) == (">99.9%", "100%")


def test_a_choke_that_can_be_resisted_for_ever_is_never_certain():
    answer = choke("average", settings={"brawl.choke_handicap": 0, "brawl.choke_loss_passed": 0})
    assert answer["unconscious"].max() < 1 and "for certain" not in answer.verdict
    assert "by turn 5 for certain" in choke("average").verdict


@pytest.mark.parametrize("decimals", range(4))
def test_a_chance_exactly_half_a_step_from_the_end_reads_as_neither_certain_nor_impossible(decimals):
    half_step = 0.5 / 10 ** (decimals + 2)
    for chance in (half_step, 1 - half_step):
        assert words.percent(chance, decimals) not in (f"{0:.{decimals}%}", f"{1:.{decimals}%}")


def test_a_simulated_zero_is_not_impossible_where_its_interval_is_not_shown():
    table = declared(pd.DataFrame({"score": [0.0], "score_low": [0.0], "score_high": [0.0005]}), ["score"])
    assert readable(table, 1, only=["score"]) == [["score"], ["<0.05%"]]
