from itertools import product

import numpy as np
import pytest
from scipy import stats
from support.helpers import assert_count_fits, chances

from analyzer import InputError, OddsWarning, brawl, duel, grid
from analyzer.study import intervals


def test_each_row_is_the_matchup_that_it_names():
    vary = {
        "a.weapons": ["knife", "axe+knife"],
        "duel.wound": ["chart", "2d6"],
        "body": [2, 4],
        "start": "fair,bushwhack",
    }
    vary |= {"b.wounds": range(1, 3), "weapons.axe.modifier": "0..1"}
    frame = grid("F4", "axe", vary, exact=True, settings={"duel.hit_on": 4})
    assert list(zip(frame["a.weapons"], frame["duel.wound"], strict=True))[::16] == list(
        product(vary["a.weapons"], vary["duel.wound"])
    )
    assert set(frame["changed"]) == {"duel.hit_on=4"}
    assert frame["trials"].isna().all() and frame["seed"].isna().all()
    for row in frame.to_dict("records"):
        alone = duel("F4", "axe", exact=True, settings={"duel.hit_on": 4} | {path: row[path] for path in vary})
        assert [row[name] for name in chances("duel")] == pytest.approx(
            [alone.row[name] for name in chances("duel")], abs=1e-13
        )


def test_a_matchup_gives_the_same_counts_alone_in_a_grid_and_by_another_name():
    frame = grid("knife", "sword", {"a.fightin": range(4, 8), "b.body": [3, 4]}, trials=250_000, seed=7)
    row = frame[(frame["a.fightin"] == 6) & (frame["b.body"] == 3)].iloc[0]
    for alone in (duel("F6 knife", "sword", trials=250_000, seed=7), duel("F6 R0", "R2", trials=250_000, seed=7)):
        assert [row[name] for name in chances("duel")] == [alone.row[name] for name in chances("duel")]
    brawls = grid(
        "average", "average", {"a.unarmed": [50, 60], "b.plan": "boxer;kick, punch"}, game="brawl", trials=5000
    )
    assert brawls["rounds"][3] == brawl("unarmed=60", "plan=kicker", trials=5000).rounds


@pytest.mark.slow
def test_a_million_cells_work_and_a_grid_past_the_limit_is_refused():
    vary = {f"{side}.{field}": range(1, 11) for side in "ab" for field in ("fightin", "body", "reach")}
    frame = grid("F3", "F3", vary, exact=True, jobs=1)
    assert len(frame) == 1_000_000
    assert frame["a_victory"].mean() == pytest.approx(0.5)
    with pytest.raises(InputError, match="limit is 2,000,000"):
        grid("F3", "F3", vary | {"a.wounds": range(1, 4)})


def test_intervals_are_wilsons_and_students():
    for successes, trials in ((0, 50), (3, 50), (500, 1000), (7, 7)):
        theirs = stats.binomtest(successes, trials).proportion_ci(method="wilson")
        ours = intervals.wilson(np.array([successes]), np.array([trials]))
        assert (ours.low[0], ours.high[0]) == pytest.approx((theirs.low, theirs.high))
    for sample in ([9, 11], [5, 6, 9, 7], list(range(20, 27)), list(range(100))):
        ours = intervals.mean(*(np.array([total]) for total in (sum(sample), np.square(sample).sum(), len(sample))))
        assert ours.high[0] == pytest.approx(
            stats.t.interval(0.95, len(sample) - 1, np.mean(sample), stats.sem(sample))[1], rel=1e-3
        )


def test_a_precision_is_met_and_lopsided_cells_cost_little():
    frame = grid("axe", "F1 axe", {"a.fightin": [1, 4, 20]}, precision=0.001)
    assert ((frame["a_victory_high"] - frame["a_victory_low"]) / 2 <= 0.001).all()
    truth = grid("axe", "F1 axe", {"a.fightin": [1, 4, 20]}, exact=True)["a_victory"]
    needed = 1.96**2 * truth * (1 - truth) / 0.001**2
    assert list(frame["trials"]) == [next(end for end in (1e5, 2e5, 6e5, 1e6) if end >= n) for n in needed]
    assert frame["trials"][2] * 10 == frame["trials"][0]
    assert frame["a_victory"][1] == duel("F4 axe", "F1 axe", trials=frame["trials"][1]).a_victory
    finer = duel("F3", "F3", precision=0.0005)
    assert 3_841_000 <= finer.trials <= 4_000_000


def test_trials_cap_a_precision_and_exact_takes_neither():
    with pytest.warns(OddsWarning, match="cap of 150,000"):
        assert duel("F3", "F3", precision=0.001, trials=150_000).trials == 150_000
    assert duel("F0", "F0", precision=0.01, show="rounds").trials == 100_000
    for options in ({"trials": 10}, {"precision": 0.1}):
        with pytest.raises(InputError, match="cannot be used together"):
            duel("F3", "F3", exact=True, **options)


@pytest.mark.slow
def test_intervals_that_stop_at_a_precision_still_cover_95_percent():
    # A always wins the one round, and then knocks B out 3 times in 10. His wounds and score cannot matter, but each
    # cell has its own random stream. At 100,000 fights, the end of a chunk, the interval is ±1.96 √(0.21 / 100,000).
    # So with that precision, when a run stops depends on its own luck.
    settings = {"fightin": 0, "duel.wound": "0:0.3", "duel.critical_multiplier": 1, "max_rounds": 1}
    cells = {"a.wounds": "1..100", "a.score": "1..15"}
    runs = grid("average", "average", cells, precision=0.0028403, settings=settings, jobs=1)
    assert runs["trials"].nunique() == 2 and runs["a_victory"].nunique() > 500
    assert_count_fits(((runs["a_victory_low"] <= 0.3) & (runs["a_victory_high"] >= 0.3)).sum(), 1500, 0.95)
