from types import SimpleNamespace

import icepool
import numpy as np
import pytest
from oracles import duel_by_dice
from support.helpers import assert_count_fits, reference

import analyzer
from analyzer import InputError, hits
from analyzer.dice.arrays import occurrences
from analyzer.dice.notation import Dice
from analyzer.dice.pool import Die
from analyzer.dice.sampler import ByteSampler, Sampler, sampler
from analyzer.mechanics.pools.hits import HitPool


def mean(table):
    return (table["hits"] * table["chance"]).sum()


@pytest.mark.parametrize(
    "row", reference("published.csv"), ids=lambda row: f"{row['dice']}d{row['sides']} {row['query']}"
)
@pytest.mark.slow
def test_published_figures(row):
    settings = {f"duel.{name}": row[name] for name in ("sides", "hit_on", "explode_on")}
    question, _, number = row["query"].partition(" ")
    truth, tolerance, trials = float(row["published"]), float(row["tolerance"]), 100_000
    if question in ("win", "tie"):
        pair, column = (f"F{row['dice']} R{5 + int(row['bonus'])}", f"F{row['opposing_dice']} R5"), "a_win"
        column = "draw" if question == "tie" else column
        exact = analyzer.duel(*pair, exact=True, settings=settings).row[column]
    else:
        table = hits(row["dice"], two_weapons=row["two_weapons"] == "true", settings=settings)
        if question == "mean":
            assert mean(table) == pytest.approx(truth, abs=max(tolerance, 1e-10))  # The table stops at 1e-12.
            sides, hit_on, explode_on, dice = (int(row[name]) for name in ("sides", "hit_on", "explode_on", "dice"))
            reroll = hit_on - 1 if row["two_weapons"] == "true" else 0
            whole = HitPool(Die(sides, reroll, explode_on), hit_on, dice).chances()
            assert whole @ np.arange(whole.size) == pytest.approx(truth, abs=tolerance)
            return
        exact = table.set_index("hits")["chance" if question == "exactly" else "at_least"][int(number)]
        # Against no dice and a Reach of n, n hits are a draw; against a Reach of n - 1 they win.
        pair = f"F{row['dice']} two_weapons={row['two_weapons']}", f"F0 R{int(number) - (question == 'at_least')}"
        column = "draw" if question == "exactly" else "a_win"
    assert exact == pytest.approx(truth, abs=tolerance)
    simulated = analyzer.duel(*pair, trials=trials, settings=settings | {"max_rounds": 1})
    assert_count_fits(simulated.row[column] * trials, trials, exact)


def test_explosions_are_not_cut_off():
    one = hits(1).set_index("hits")
    assert one.at_least[4] == pytest.approx(1 / 648)
    assert one.chance[1] == pytest.approx(5 / 18)
    assert mean(hits(1)) == pytest.approx(0.4)
    assert one.at_least.iloc[-1] >= 1e-12 > one.at_least.iloc[-1] / 6


def test_a_rerolled_six_explodes():
    assert mean(hits(1, two_weapons=True)) == pytest.approx(2 / 3)
    assert mean(hits(1, two_weapons=True, settings={"duel.reroll": "all-dice"})) == pytest.approx(10 / 13)


class Loaded:
    def __init__(self, faces):
        self.faces = list(faces)

    def integers(self, low, high):
        return self.faces.pop(0)


@pytest.mark.parametrize(
    ("dice", "two_weapons", "faces", "scored"),
    [(3, False, [6, 6, 6, 5, 5, 5], 6), (1, False, [6, 1], 1), (1, True, [1, 6, 5], 2)],
)
def test_real_dice_are_read_by_the_rules(dice, two_weapons, faces, scored):
    loaded, same = Loaded(faces), iter(faces)
    assert HitPool(Die(6, reroll=4 * two_weapons, explode=6), 5, dice).roll(loaded).hits == scored
    assert not loaded.faces
    in_the_same_order = SimpleNamespace(roll=lambda sides, fights: np.array([next(same) for _ in fights], int))
    assert duel_by_dice.hits(in_the_same_order, np.array([0]), np.array([dice]), {}, two_weapons) == scored


@pytest.mark.parametrize("dice", [1, 4, 9])
@pytest.mark.parametrize("two_weapons", [False, True])
def test_pools_agree_with_icepool(dice, two_weapons):
    die = icepool.Die([0, 0, 0, 0, 1, 1 + icepool.Again], again_depth=20)
    first = icepool.Die([die] * 4 + [1, 1 + die]) if two_weapons else die
    theirs, ours = dice @ first, hits(dice, two_weapons=two_weapons)
    assert list(ours["chance"][:12]) == pytest.approx([float(theirs.probability(k)) for k in range(12)], abs=1e-13)


def test_the_top_face_explodes_whatever_the_die():
    assert mean(hits(1, settings={"duel.sides": 10, "duel.hit_on": 8})) == pytest.approx(1 / 3)


@pytest.mark.parametrize("kind", [Sampler, ByteSampler])
def test_samplers_keep_outcomes_far_rarer_than_a_bucket(kind):
    truth, size = np.array([0.6, 0, 0.3999, 0.00009, 0.00001, 0]), 20_000_000
    counts = np.bincount(kind(truth).draw(np.random.default_rng(0), size), minlength=6)
    for count, chance in zip(counts, truth, strict=True):
        assert_count_fits(count, size, chance)


@pytest.mark.parametrize(("span", "dtype"), [(1, np.int64), (121, np.int8), (181, np.int16), (182, np.int16)])
@pytest.mark.parametrize("size", [5, 100_000, 100_001])
def test_codes_that_are_counted_in_pairs_are_each_counted_once(span, dtype, size):
    codes = np.random.default_rng(0).integers(span, size=size, dtype=dtype)
    codes[[0, size // 2, -1]] = span - 1
    assert occurrences(codes, span).tolist() == np.bincount(codes).tolist()


def test_damage_dice():
    assert dict(Dice.parse("2D6 + 1").totals())[8] == pytest.approx(1 / 6)
    assert [str(Dice.parse(text)) for text in ("d4", "3", "1d6−1")] == ["1d4", "3", "1d6-1"]
    for text in ("d0", "1000d6", "1d6+", "six"):
        with pytest.raises(InputError):
            Dice.parse(text)


@pytest.mark.parametrize("sides", [7, 20, 100, 127])
def test_every_face_of_a_fair_die_is_as_likely(sides):
    drawn = sampler(np.full(sides, 1 / sides)).draw(np.random.default_rng(1), 2_000_000)
    counts, mean = np.bincount(drawn), 2_000_000 / sides
    assert counts.size == sides
    assert np.abs(counts - mean).max() < 5 * mean**0.5
