"""What is said of warbands."""

from dataclasses import replace

import pytest
from support.warbands import appraised, game

import analyzer
from analyzer.questions.warband.appraisal import Warband
from analyzer.study.intervals import Estimate
from analyzer.wording import warband as wording

GAME = """
[warband]
points = 40
[fighters]
Rat = { skill = 3, points = 10 }
Man = { skill = 4, points = 20 }
Hero = { skill = 5, points = 40 }
[gangs.Pair]
members = "2x Man"
"""


@pytest.mark.parametrize(
    ("scores", "points", "told"),
    [
        ([0.1, 0.2, 0.3, 0.45, 0.5], 40, "Hordes win: no warband of under 4 fighters scores 40%. Sizes 4 and 5 are"),
        ([0.5, 0.3, 0.2, 0.1, 0.1], 40, "Elites win: no warband of over 1 fighter scores 40%. Only a size of 1 is"),
        ([0.1, 0.5, 0.45, 0.41, 0.1], 40, "Sizes 2 to 4 are viable: no other scores 40%."),
        ([0.5, 0.5, 0.5], 40, "Every size is viable"),
        # Small warbands that cannot spend their points say nothing of hordes against elites.
        ([0.1, 0.2, 0.5], 10, "Only a size of 3 is viable"),
    ],
)
def test_the_sentence_on_sizes(scores, points, told):
    sizes = [Warband("", points, size, Estimate(score, score, score)) for size, score in enumerate(scores, start=1)]
    assert wording.sizes_verdict(replace(appraised(game(GAME)), sizes=sizes)).startswith(told)


@pytest.mark.slow
def test_the_command_gives_its_verdict_tables_and_figures(cli):
    config = game(GAME)
    said = " ".join(cli("warband", "--config", config, "--precision", "0.02", "--plot", "sizes.png").out.split())
    assert "At 40 points the strongest warband is 4x Rat. It scores" in said and "against Pair" in said
    assert "Rat is a must-have, and Hero and Man are traps. Hordes win" in said and "best warbands found" in said
    answer = analyzer.warband(config=config, against="Pair", precision=0.02)
    assert answer["members"][0] == "4x Rat" and answer["share"].isna().all()
    assert answer.tables["gangs"]["legal"].tolist() == [True]
    assert {"forced_low", "banned_high"} <= set(answer.tables["prices"])


def test_answers_about_duels_name_the_command_only_in_a_game_of_warbands():
    assert "'melee-odds warband'" in analyzer.league(config=game(GAME)).verdict
    assert "warband" not in analyzer.league(config=game("[fighters]\nRat.skill = 2\nMan.skill = 3")).verdict
    assert "'melee-odds warband'" in analyzer.armoury(settings={"warband.points": 300}).verdict
