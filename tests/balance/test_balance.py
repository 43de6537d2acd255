import tomllib
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support.helpers import DATA, write

import analyzer
from analyzer import (
    Claim,
    Config,
    InputError,
    brawl,
    check,
    cost,
    diff,
    duel,
    league,
    rulings,
    tune,
)
from analyzer.questions.bradley_terry import fit, ratings
from analyzer.questions.league import Cycle, cycles
from analyzer.questions.meetings import Results


def gang(*rows):
    return pd.DataFrame(rows, columns=["name", "fightin", "body", "weapons", "points"][: len(rows[0])])


def test_ratings_are_recovered_from_data_made_with_known_ones():
    known = np.array([1200, 1350, 1500, 1580, 1870.0])
    assert ratings(1 / (1 + 10 ** ((known - known[:, None]) / 400))) == pytest.approx(known, abs=1.5)


def test_prices_are_recovered_from_data_made_with_known_ones():
    builds, known = np.array(list(product(range(2, 6), range(2, 6), (0, 1))), float), np.array([0.7, 0.25, 1.3])
    log_odds = (builds @ known)[:, None] - builds @ known
    log_odds[0, 5] = log_odds[5, 0] = np.nan
    assert fit(builds, log_odds) == pytest.approx(known)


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
def test_odd_leagues():
    alone = league(roster=gang(("Solo", 3)))
    assert alone["rating"][0] == 1500 and np.isnan(alone["score"][0]) and "nobody to fight" in alone.verdict
    hopeless = league(roster=gang(("Limp", 3, 0), ("Rat", 2, 2), ("Maud", 5, 3)))
    assert hopeless["name"][2] == "Limp" and hopeless["score"][2] == 0 and np.isfinite(hopeless["rating"]).all()
    endless = league(roster=gang(("A", 3, 0), ("B", 5, 0)))
    assert list(endless["score"]) == pytest.approx([0.5, 0.5]) and "ever ends" in endless.verdict
    for answer in (alone, hopeless, endless):
        analyzer.save(analyzer.chart(answer), "league.png")


@pytest.mark.slow
def test_a_league_of_500():
    rng = np.random.default_rng(0)
    rows = [(f"N{n}", *rng.integers(1, 9, 2), rng.choice(["knife", "axe", "sword+knife"]), n) for n in range(500)]
    answer = league(roster=gang(*rows), jobs=1)
    assert answer["score"].mean() == pytest.approx(0.5) and len(answer.tables["matrix"]) == 500 * 499
    assert (answer["rating"].diff().dropna() < 1e-3).all()


def test_fair_points():
    answer = cost()
    points = answer.set_index("item")["points"]
    assert (points["fightin"], points["knife"]) == (10, 0)
    assert 17 < points["axe"] < 27 and points["sword"] == pytest.approx(2 * points["axe"])  # Only Reach differs.
    assert list(cost(anchor={"sword": 2 * points["sword"]})["points"]) == pytest.approx(list(2 * points))
    worst = answer.tables["worst"].iloc[0]
    assert worst["actual"] == pytest.approx(duel(worst["a"], worst["b"], exact=True).a_victory)
    assert abs(worst["error"]) > 0.2
    assert "wounds" in set(cost(vary={"wounds": "1..2", "body": 3})["item"])
    assert "No prices fit" in cost(settings={"duel.wound": {0: 0}}).verdict


def test_fair_points_in_the_brawl():
    small = dict.fromkeys(("perception", "endurance", "agility", "luck"), 5) | dict.fromkeys(
        ("athletics", "body_control", "unarmed"), 50
    )
    vary = small | {"strength": "4..6", "melee": "40,60"}
    assert cost(game="brawl", vary=vary).set_index("item")["points"].to_dict() == pytest.approx(
        {"strength": 10, "melee": 0}
    )
    with pytest.raises(InputError, match="melee does not change the odds"):
        cost(game="brawl", vary=vary, anchor="melee=1")


def test_rulings():
    answer = rulings("F6 knife", "F3 sword")
    top = answer.iloc[0]
    assert (top["setting"], top["value"], top["flips"]) == ("duel.critical_on", "dice", False)
    assert top["change"] == pytest.approx(0.337445748 - 0.279121627)
    assert set(answer[answer["setting"] == "duel.wound"]["value"]) == {"opposed-strict", "chart", "2d6"}
    assert "duel.hit_on" not in set(answer["setting"])
    assert any("draw" in ruling for ruling in answer.tables["not_varied"]["ruling"])
    table = rulings("plan=clincher", "male", game="brawl").set_index(["setting", "value"])
    assert table["a_victory"]["brawl.escape", "test"] == pytest.approx(0.4770899, abs=1e-6)
    assert table["flips"]["brawl.escape", "test"] and not table["flips"]["brawl.escape", "never"]
    assert "no house ruling moves" in rulings("F0", "F0").verdict


CLAIMS = """
[[claims]]
name = "Skill tells"
a = "F6 knife"
b = "F3 sword"
between = [0.4, 0.75]
for_all = { "b.body" = "2..5" }

[[claims]]
name = "Reach tells"
a = "sword"
b = "knife"
between = [0.7, 1]
"""


def test_check_reports_the_worst_case_and_fails_the_build(cli):
    write("balance.toml", CLAIMS)
    ran = cli("check", "--format", "json")
    assert ran.status == 1 and [row["holds"] for row in ran.rows] == [False, True]
    assert ran.rows[0]["worst_case"] == "b.body=5"
    assert ran.rows[0]["value"] == pytest.approx(duel("F6 knife", "B5 sword", exact=True).a_victory)
    told = " ".join(cli("check").out.split())
    assert "for F6 knife (A) against F3 sword (B)" in told and "should be 40.00% to 75.00%" in told
    assert "melee-odds tune" in told


def test_claims_at_the_edges():
    def holds(*arguments, **more):
        return check(config=Config(claims=(Claim("c", *arguments, **more),)))["holds"][0]

    assert holds("F7 axe", "F7 axe", (0.5, 0.5))
    assert not holds("F0", "F0", (0, 100), "rounds")
    assert holds("average", "average", (0.1708, 0.1709), game="brawl", set={"a.plan": "strangler", "max_rounds": 4})
    with pytest.raises(InputError, match="no claims"):
        check(config=write("game.toml", "format = 1"))


@pytest.mark.slow
def test_a_claim_on_a_brawl_too_big_to_solve_is_simulated_and_says_so():
    giant = "hp=1000 ap=20 plan=clincher"
    claims = (Claim("Giants are even", giant, giant, (0.4, 0.6), game="brawl"),)
    answer = analyzer.check(config=Config(claims=claims), precision=0.02, jobs=1)
    assert answer["holds"][0] and answer["value_low"][0] < 0.5 < answer["value_high"][0]
    assert "being too big to solve" in answer.about["simulated"]


@pytest.mark.slow
def test_tune_finds_what_brute_force_finds_and_its_lines_pass(cli):
    config = write("balance.toml", CLAIMS)
    vary = {
        "weapons.sword.reach": range(1, 5),
        "weapons.knife.reach": range(4),
        "duel.hit_on": range(3, 7),
        "duel.critical_on": ["total", "dice"],
    }
    now, sizes = (3, 1, 5, "total"), {}
    for values in product(*vary.values()):
        if check(config=config, settings=dict(zip(vary, values, strict=True)))["holds"].all():
            steps = [
                abs(new - old) if isinstance(new, int) else int(new != old)
                for new, old in zip(values, now, strict=True)
            ]
            sizes[values] = np.count_nonzero(steps), sum(steps)
    answer = tune(vary, config=config)
    assert {tuple(row) for row in answer[list(vary)].to_numpy()} == {
        v for v, size in sizes.items() if size == min(sizes.values())
    }
    assert answer["holds"].all() and tomllib.loads(answer.about["lines"])
    write("balance.toml", f"{CLAIMS}\n{answer.about['lines']}")
    assert cli("check").status == 0
    assert "already" in tune(vary, config=config).verdict


def test_tune_names_the_claims_that_conflict(cli):
    claims = [("long", 0.9, 1), ("anything", 0, 1), ("short", 0, 0.6)]
    write(
        "balance.toml",
        "".join(
            f'[[claims]]\nname = "{n}"\na = "sword"\nb = "knife"\nbetween = [{lo}, {hi}]\n' for n, lo, hi in claims
        ),
    )
    answer = tune({"weapons.sword.reach": "1..4", "duel.sides": "4,6"}, config="balance.toml")
    assert answer.about["conflict"] == ["long", "short"] and not answer["holds"].any()
    assert answer["weapons.sword.reach"][0] == 2  # 81.6% misses by 0.30 in all; 95% by 0.35, and 50% by 0.40.
    assert cli("tune", "--vary", "weapons.sword.reach=1..4").status == 1
    assert "did you mean 'sword'" in cli("tune", "--vary", "weapons.swrod.reach=1..4").err


def test_a_files_diff_with_itself_is_empty():
    answer = diff(DATA / "format-1/balance.toml", DATA / "format-1/balance.toml")
    assert answer.empty and all(table.empty for table in answer.tables.values())


@pytest.mark.slow
def test_diff():
    old = write("old.toml", CLAIMS)
    new = write("new.toml", CLAIMS + "[weapons.sword]\nreach = 1\n[weapons.spear]\nreach = 4\n[actions.kick]\nap = 3\n")
    answer = diff(old, new)
    row = answer.set_index(["a", "b"]).loc["F2 sword", "F4 knife"]
    assert (row["old"], row["new"]) == pytest.approx(
        [duel(f"F2 {arm}", "F4 knife", exact=True).a_victory for arm in ("sword", "knife")]
    )
    assert row["flips"] and answer["change"].abs().round(9).is_monotonic_decreasing
    assert ("F2 knife", "F2 axe") not in answer.set_index(["a", "b"]).index
    kicker = answer.set_index(["a", "b"])["new"]["boxer", "kicker"]
    assert kicker == pytest.approx(brawl("plan=boxer", "plan=kick", exact=True, config=new).a_victory)
    assert set(answer.tables["fighters"]["name"]) == {"F2 spear", "F4 spear", "F6 spear"}
    assert list(answer.tables["claims"].query("flips")["name"]) == ["Reach tells"]
    assert "Removed: F2 spear" in diff(new, Path("old.toml")).notes[0]


def test_a_tie_at_either_end_of_a_league_is_called_one():
    rows = [("Ash", 5), ("Birch", 5), ("Cedar", 3), ("Dogwood", 1), ("Elm", 1)]
    verdict = league(roster=pd.DataFrame(rows, columns=["name", "fightin"])).verdict
    assert verdict.startswith("Ash and Birch share the lead") and "Dogwood and Elm share last place" in verdict
