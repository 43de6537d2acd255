"""The readings of joined pools: their exact chances against icepool, and real dice against both."""

import operator
import random
from collections import Counter
from functools import reduce

import icepool
import numpy as np
import pytest
from support.helpers import assert_count_fits

from analyzer.dice import rolling
from analyzer.dice.joint import joint
from analyzer.dice.pool import Die, Pool, Thrown
from analyzer.dice.readings import Reading
from analyzer.dice.rolling import RolledDice, Rolls

COUNTS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
DEPTH = 22
"""Of explosions in icepool. Beyond it lies a chance of at most 3 ** -22."""


def numbered_die(rng, options=("reroll", "compound")):
    lowest = rng.choice([1, 1, -3])
    numbers = rng.choice([(), tuple(rng.randint(lowest, 7) for _ in range(rng.randint(1, 6)))])
    die = Die(len(numbers) or rng.choice([3, 4, 6, 8]), numbers=numbers)
    faces = die.shown[1:]
    if min(faces) < 1:
        return die
    if rng.random() < 0.3:
        die = die._replace(reroll=rng.randint(1, max(faces)))
    if rng.random() < 0.3 and 3 * faces.count(max(faces)) <= len(faces):
        die = die._replace(explode=max(faces), compounds="explode" not in options or rng.random() < 0.5)
    return die


def symbol_die(rng):
    sides = rng.randint(1, 8)
    return Die(sides, symbols=tuple(tuple(rng.choices("xyz", k=rng.randint(0, 3))) for _ in range(sides)))


def some_readings(rng, most):
    def one(kind):
        return Reading(kind, 0 if kind in ("sum", "matches") else rng.randint(-1, 5), rng.randint(2, 6))

    kinds = ["sum", "highest", "highest", "lowest", "matches", "matches", "between", *rng.sample(sorted(COUNTS), 2)]
    return tuple(map(one, rng.sample(kinds, rng.randint(1, most))))


def read(reading, faces):
    """The manual's words, for dice that are sorted from the lowest."""
    kept = max(reading.number, 0)
    if reading.kind in COUNTS:
        return sum(getattr(operator, COUNTS[reading.kind])(face, reading.number) for face in faces)
    return {
        "sum": sum(faces),
        "highest": sum(faces[::-1][:kept]),
        "lowest": sum(faces[:kept]),
        "matches": max(map(faces.count, faces)),
        "between": sum(reading.number <= face <= reading.up_to for face in faces),
    }[reading.kind]


def in_icepool(die):
    plain = icepool.Die(list(die.shown[1:]))
    first = plain.map(lambda face: plain if die.reroll and face <= die.reroll else face)
    if not die.explode:
        return first
    added = plain.explode([die.explode], depth=DEPTH)
    return first.map(lambda face: face + added if face >= die.explode else face)


def ours(handful, readings):
    found = joint(tuple(handful), readings)
    return dict(zip(map(tuple, found.values.tolist()), found.chances.tolist(), strict=True))


def assert_same(found, theirs):
    truth = {outcome: float(theirs.probability(outcome)) for outcome in theirs}
    assert max(abs(found.get(values, 0) - truth.get(values, 0)) for values in {*found, *truth}) < 1e-9


@pytest.mark.parametrize("seed", range(40))
def test_readings_of_numbered_dice_agree_with_icepool(seed):
    rng = random.Random(seed)
    dice = [numbered_die(rng) for _ in range(rng.randint(1, 3))]
    if any(die.explode for die in dice):  # With more beside a die that explodes, icepool takes long.
        dice = [next(die for die in dice if die.explode), Die(2)]
    handful = [Pool(die, 1 if die.explode else rng.randint(1, 2)) for die in dice]
    readings = some_readings(rng, 3)
    theirs = icepool.Pool([in_icepool(die) for die, number in handful for _ in range(number)])
    by_faces = theirs.expand()
    assert_same(
        ours(handful, readings), by_faces.map(lambda faces: tuple(read(one, faces) for one in readings), star=False)
    )


@pytest.mark.parametrize("seed", range(15))
def test_symbols_agree_with_icepool(seed):
    rng = random.Random(seed)
    handful = [Pool(symbol_die(rng), rng.randint(1, 3)) for _ in range(rng.randint(1, 3))]
    symbols = rng.sample("xyz", rng.randint(1, 2))
    by_pool = [
        number @ icepool.Die([icepool.Vector(map(side.count, symbols)) for side in die.symbols])
        for die, number in handful
    ]
    theirs = reduce(operator.add, by_pool).map(tuple, star=False)
    assert_same(ours(handful, tuple(Reading("symbol", symbol=symbol) for symbol in symbols)), theirs)


def test_large_pools_agree_with_icepool():
    matches = icepool.d10.pool(12).largest_count()
    assert_same(ours([Pool(Die(10), 12)], (Reading("matches"),)), matches.map(lambda size: (size,)))
    sides = (4, 6, 8, 10, 12, 14, 16, 20)
    best = icepool.Pool([icepool.d(one) for one in sides]).highest(3).sum()
    assert_same(ours([Pool(Die(one), 1) for one in sides], (Reading("highest", 3),)), best.map(lambda total: (total,)))


def rolls_of(pool):
    die = pool.die
    own = die._replace(reroll=0, explode=0, compounds=False) if die.numbers or die.symbols else None
    return Rolls(own, pool.dice, die.sides, die.reroll, *((0, die.explode) if die.compounds else (die.explode, 0)))


def assert_fits(rolled, truth):
    counts, rolls = Counter(rolled), len(rolled)
    assert counts.keys() <= truth.keys()
    for values in sorted(truth, key=truth.get)[-6:]:
        assert_count_fits(counts[values], rolls, truth[values], values)


@pytest.mark.parametrize("seed", range(30))
def test_real_dice_have_the_exact_chances(seed, monkeypatch):
    rng, generator = random.Random(seed), np.random.default_rng(seed)
    if seed % 2:  # The dice are then too many to keep, and are sorted the other way.
        monkeypatch.setattr(rolling, "_DICE_AT_ONCE", 30_000)
        monkeypatch.setattr(rolling, "_MOST_SWAPPED", 1)
    if seed % 5:
        handful = [Pool(numbered_die(rng, ["explode"]), rng.randint(1, 3)) for _ in range(rng.randint(1, 2))]
        readings = some_readings(rng, 2)
    else:
        handful = [Pool(symbol_die(rng), rng.randint(1, 3)) for _ in range(3)]
        readings = Reading("symbol", symbol="x"), Reading("symbol", symbol="y")
    truth = ours(handful, readings)

    dice = RolledDice([rolls_of(pool) for pool in handful], 20_000, 6, generator)
    columns = [dice.read(one.kind, one.symbol, [one.number, one.up_to]).tolist() for one in readings]
    assert_fits(list(zip(*columns, strict=True)), truth)
    told = [Thrown.together([pool.throw(generator) for pool in handful]) for _ in range(300)]
    assert_fits([tuple(one.of(thrown) for one in readings) for thrown in told], truth)
