import numpy as np
import pandas as pd
import pytest
from support.asking import league_of
from support.helpers import DATA

import analyzer
from analyzer import (
    Config,
    duel,
    league,
)
from analyzer.questions.bradley_terry import ratings
from analyzer.questions.league import Cycle, NoGoingRate, cycles
from analyzer.questions.meetings import Results
from analyzer.questions.no_winner import NoWinner
from analyzer.settings.config import Character


def gang(*rows):
    return pd.DataFrame(rows, columns=["name", "fightin", "body", "weapons", "points"][: len(rows[0])])


def test_ratings_are_recovered_from_data_made_with_known_ones():
    known = np.array([1200, 1350, 1500, 1580, 1870.0])
    assert ratings(1 / (1 + 10 ** ((known - known[:, None]) / 400))) == pytest.approx(known, abs=1.5)


def test_a_leagues_scores_are_mean_victories_plus_half_the_undecided():
    settings = {"max_rounds": 2, "start": "surprise"}
    table = league(settings=settings).set_index("name")
    foes = [name for name in table.index if name != "F4 axe"]
    as_a = [duel("F4 axe", foe, exact=True, settings=settings) for foe in foes]
    as_b = [duel(foe, "F4 axe", exact=True, settings=settings) for foe in foes]
    points = [odds.a_victory + odds.undecided / 2 for odds in as_a] + [
        odds.b_victory + odds.undecided / 2 for odds in as_b
    ]
    assert len(table) == 9 and table["score"]["F4 axe"] == pytest.approx(np.mean(points))
    assert set(league(game="brawl")["name"]) == {"boxer", "kicker", "clincher", "strangler", "headlocker"}


def test_cycles_are_found_once_each():
    victory = np.array(
        [[np.nan, 0.6, 0.3, 0.9], [0.4, np.nan, 0.8, 0.9], [0.7, 0.2, np.nan, 0.9], [0.1, 0.1, 0.1, np.nan]]
    )
    count, table = cycles(["rock", "scissors", "paper", "twig"], Results(victory, victory * 0))
    assert count == 1 and table == [Cycle("rock", "scissors", "paper", pytest.approx(0.2))]


def test_bargains_and_the_dominated():
    answer = league(
        roster=gang(
            *((f"F{n}", n, 3, "axe", 10 * n) for n in range(2, 7)), ("Steal", 6, 4, "axe", 15), ("Fop", 1, 3, "axe", 70)
        )
    )
    prices = answer.set_index("name")["price"]
    assert (prices["Steal"], prices["Fop"]) == ("bargain", "overpriced")
    assert answer.tables["dominated"].set_index("name")["other"]["Fop"] == "Steal"
    assert "Steal" not in set(answer.tables["dominated"]["name"])


def test_a_cheap_weakling_is_no_bargain_where_prices_say_nothing():
    answer = league(
        roster=gang(*((f"F{n}", n, 3, "axe", price) for n, price in enumerate([40, 90, 20, 60, 30, 50], 1)))
    )
    assert answer.set_index("name")["price"]["F1"] == "overpriced"


@pytest.mark.slow
def test_a_league_of_500():
    rng = np.random.default_rng(0)
    rows = [(f"N{n}", *rng.integers(1, 9, 2), rng.choice(["knife", "axe", "sword+knife"]), n) for n in range(500)]
    answer = league(roster=gang(*rows), jobs=1)
    assert answer["score"].mean() == pytest.approx(0.5) and len(answer.tables["matrix"]) == 500 * 499
    assert (answer["rating"].diff().dropna() < 1e-3).all()


@pytest.mark.slow
def test_odd_leagues():
    alone, hopeless = gang(("Solo", 3)), gang(("Limp", 3, 0), ("Rat", 2, 2), ("Maud", 5, 3))
    endless = gang(("A", 3, 0), ("B", 5, 0))
    (solo,) = league_of(roster=alone).standings
    assert solo.rating == 1500 and np.isnan(solo.score)
    last = league_of(roster=hopeless).standings[-1]
    assert (last.name, last.score) == ("Limp", 0) and np.isfinite(last.rating)
    assert [standing.score for standing in league_of(roster=endless).standings] == pytest.approx([0.5, 0.5])
    for roster in (alone, hopeless, endless):
        analyzer.save(analyzer.chart(league(roster=roster)), "league.png")


def test_a_league_without_a_winner_knows_why():
    harmless = gang(("A", 3, 0), ("B", 5, 0))
    assert league_of(roster=harmless).nobody_wins == NoWinner.NEVER_ENDS
    assert league_of(roster=harmless, settings={"max_rounds": 3}).nobody_wins == NoWinner.OUT_OF_ROUNDS
    assert league_of(DATA / "verdicts/both-fall.toml").nobody_wins == NoWinner.BOTH_FALL
    assert league_of().nobody_wins is None


def test_fighters_who_tie_share_their_place():
    found = league_of(roster=gang(("Ash", 5), ("Birch", 5), ("Cedar", 3), ("Dogwood", 1), ("Elm", 1)))
    assert [one.name for one in found.leaders] == ["Ash", "Birch"]
    assert [one.name for one in found.last] == ["Dogwood", "Elm"]


def test_gangs_of_about_one_price_have_no_going_rate():
    gangs = {"Lords": ("2x F6 sword", 497), "Axes": ("2x F3 axe", 492), "Mob": ("2x F2 knife", 488)}
    roster = tuple(Character(name, {"members": members, "points": points}) for name, (members, points) in gangs.items())
    found = league_of(Config(rosters={"gang": roster}), game="gang")
    assert found.standings[0].score > 0.9 and found.no_going_rate == NoGoingRate.PRICES_ALIKE
    assert all(np.isnan(standing.fair_points) for standing in found.standings) and not found.mispriced
