"""What a user would write instead of using melee-odds. Each returns A's chance of victory.

These are the denominators of the speed targets: tidy a copy as you like, but never slow it.
"""

import random

import numba
import numpy as np

rng = np.random.default_rng(1)


def _pools(dice: np.ndarray) -> np.ndarray:
    hits, live = np.zeros(dice.size, int), np.arange(dice.size)
    while live.size:
        faces = rng.integers(1, 7, (live.size, dice.max()), dtype=np.int8)
        rolled = np.arange(faces.shape[1]) < dice[:, None]
        hits[live] += ((faces >= 5) & rolled).sum(1)
        dice = ((faces == 6) & rolled).sum(1)
        live, dice = live[dice > 0], dice[dice > 0]
    return hits


def numpy_duel(trials: int) -> float:
    """F6 knife against F3 sword."""
    n, wins = trials, 0
    while n:
        margin = _pools(np.full(n, 6)) - _pools(np.full(n, 3)) - 2
        ko = (margin != 0) & (_pools(np.where(abs(margin) >= 3, 6, 3)) >= _pools(np.full(n, 3)))
        wins, n = wins + (ko & (margin > 0)).sum(), n - ko.sum()
    return wins / trials


@numba.njit
def _pool(rng: np.random.Generator, dice: int) -> int:
    hits = 0
    while dice:
        face = int(rng.random() * 6) + 1
        hits += face >= 5
        dice += (face == 6) - 1
    return hits


@numba.njit
def numba_duel(rng: np.random.Generator, trials: int) -> float:
    wins = 0
    for _ in range(trials):
        while True:
            margin = _pool(rng, 6) - _pool(rng, 3) - 2
            if margin and _pool(rng, 6 if abs(margin) >= 3 else 3) >= _pool(rng, 3):
                break
        wins += margin > 0
    return wins / trials


# Fightin', Reach, wounds
GANG_A = np.array([(5, 3, 2)] + 4 * [(3, 2, 1)] + 5 * [(2, 1, 1)])
GANG_B = np.array(2 * [(4, 3, 1)] + 5 * [(3, 2, 1)])


@numba.njit
def numba_gang(rng: np.random.Generator, trials: int) -> float:
    """F5 W2 sword, 4x F3 axe, 5x F2 knife against 2x F4 sword, 5x F3 axe."""
    wins, men, standing = 0, np.empty((2, 10, 3), np.int64), np.empty(2, np.int64)
    for _ in range(trials):
        for side in range(2):
            gang = GANG_B if side else GANG_A
            standing[side] = len(gang)
            for k in range(len(gang)):
                place = int(rng.random() * (k + 1))
                for stat in range(3):
                    men[side, k, stat], men[side, place, stat] = men[side, place, stat], gang[k, stat]
        while standing[0] and standing[1]:
            many = int(standing[1] > standing[0])
            few, n = 1 - many, standing[1 - many]
            for k in range(min(standing[many], 3 * n)):
                wave, foe = k // n, k % n
                if men[few, foe, 2]:
                    margin = _pool(rng, men[many, k, 0] + wave) + men[many, k, 1] + wave
                    margin -= _pool(rng, men[few, foe, 0]) + men[few, foe, 1]
                    if margin and _pool(rng, 6 if abs(margin) >= 3 else 3) >= _pool(rng, 3):
                        men[few, foe, 2] -= margin > 0
                        men[many, k, 2] -= margin < 0
            for side in range(2):
                kept = 0
                for k in range(standing[side]):
                    for stat in range(3):
                        men[side, kept, stat] = men[side, k, stat]
                    kept += men[side, kept, 2] > 0
                standing[side] = kept
        wins += standing[0] > 0
    return wins / trials


def numpy_brawl(trials: int) -> float:
    """Average brawlers: kick, punch against punch."""
    hp, turn, wins = np.full((2, trials), 30), rng.integers(0, 2, trials), 0
    while n := turn.size:
        for step in range(2):
            kick = (turn == 0) & (step == 0)
            die = rng.integers(1, 101, n)
            crit = die <= 5
            hit = (die <= 50 - 10 * kick) & (crit | (rng.integers(1, 101, n) > 50))
            hp[1 - turn, np.arange(n)] -= hit * (rng.integers(1, 7, n) + 5 + 2 * kick) * (1 + crit)
        wins += (hp[1] <= 0).sum()
        live = (hp > 0).all(0)
        hp, turn = hp[:, live], 1 - turn[live]
    return wins / trials


@numba.njit
def numba_brawl(rng: np.random.Generator, trials: int) -> float:
    wins = 0
    for _ in range(trials):
        hp_a = hp_b = 30
        turn = int(rng.random() * 2)
        while hp_a > 0 and hp_b > 0:
            for step in range(2):
                kick = turn == 0 and step == 0
                die = int(rng.random() * 100) + 1
                if die > 50 - 10 * kick or (die > 5 and rng.random() < 0.5):
                    continue
                damage = (int(rng.random() * 6) + 6 + 2 * kick) * (1 + (die <= 5))
                if turn == 0:
                    hp_b -= damage
                else:
                    hp_a -= damage
            turn = 1 - turn
        wins += hp_b <= 0
    return wins / trials


@numba.njit
def numba_opposed_d20(rng: np.random.Generator, trials: int) -> float:
    """opposed-d20.toml: "fight=3 sword shield" against "greataxe"."""
    wins = 0
    for _ in range(trials):
        a = b = 10
        reach = 1
        while a > 0 and b > 0:
            mine, his = int(rng.random() * 20) + 4 + reach, int(rng.random() * 20) + 3
            if mine >= his:
                b -= max(mine - 10, 0)
            if his >= mine:
                a -= max(his + 2 - 11, 0)
            reach = 0
        wins += a > 0
    return wins / trials


@numba.njit
def _fives(rng: np.random.Generator, dice: int) -> int:
    hits = 0
    for _ in range(dice):
        hits += rng.random() < 1 / 3
    return hits


@numba.njit
def _net_hits_blow(rng: np.random.Generator, attack: int, defence: int, damage: int) -> int:
    net = _fives(rng, attack) - _fives(rng, defence)
    return max(damage + net - _fives(rng, 6), 0) if net > 0 else 0


@numba.njit
def numba_net_hits(rng: np.random.Generator, trials: int) -> float:
    """net-hits.toml: "knife" against "staff"."""
    wins = 0
    for _ in range(trials):
        a = b = 0  # Wounds lost.
        while a < 10 and b < 10:
            lead = int(rng.random() * 6) - a // 3 - int(rng.random() * 6) + b // 3
            before = b
            if lead >= 0:
                b += _net_hits_blow(rng, 6 - a // 3, 6 - b // 3, 5)
            if lead <= 0 or b < 10:
                a += _net_hits_blow(rng, 10 - (b if lead else before) // 3, 6 - a // 3, 4)
            if lead < 0 and a < 10:
                b += _net_hits_blow(rng, 6 - a // 3, 6 - b // 3, 5)
        wins += a < 10
    return wins / trials


def icepool_opposed_d20() -> float:
    """The mean over Fight 0..4 on both sides, with no kit."""
    from itertools import product

    import icepool

    def victory(fight_a: int, fight_b: int) -> float:
        def losses(mine: int, his: int) -> tuple[int, int]:
            return max(his - 10, 0) * (his >= mine), max(mine - 10, 0) * (mine >= his)

        lost = icepool.map(losses, icepool.d20 + fight_a, icepool.d20 + fight_b)

        def exchange(a: int, b: int) -> object:
            return lost.map(lambda x, y: (max(a - x, 0), max(b - y, 0))) if a and b else (a, b)

        return float(icepool.Die([(10, 10)]).map(exchange, repeat="inf").marginals[0].probability(">", 0))

    return np.mean([victory(a, b) for a, b in product(range(5), repeat=2)])


def icepool_grid() -> float:
    """Fightin' 1..10, Reach 0..3 and Body 2..5 on both sides, with pools and margins reused."""
    from itertools import product

    import icepool
    import pandas as pd

    die = icepool.Die([0, 0, 0, 0, 1, 1 + icepool.Again], again_depth=12)
    pools = {n: n @ die for n in range(1, 11)}
    margins = {(a, b): pools[a] - pools[b] for a, b in product(pools, pools)}
    reach = {(a, b, k): float(m.probability(">=", k)) for (a, b), m in margins.items() for k in range(-2, 7)}
    out = []
    for fa, fb, ra, rb, ba, bb in product(pools, pools, range(4), range(4), range(2, 6), range(2, 6)):
        aw, ac, bw, bc = (
            reach[fa, fb, 1 - ra + rb],
            reach[fa, fb, 3 - ra + rb],
            reach[fb, fa, 1 - rb + ra],
            reach[fb, fa, 3 - rb + ra],
        )
        ak = (aw - ac) * reach[ba, bb, 0] + ac * reach[2 * ba, bb, 0]
        bk = (bw - bc) * reach[bb, ba, 0] + bc * reach[2 * bb, ba, 0]
        out.append((fa, fb, ra, rb, ba, bb, aw, bw, ac, bc, ak, bk, ak / (ak + bk), 1 / (ak + bk)))
    return pd.DataFrame(out)[12].mean()


def _python_pool(dice: int) -> int:
    hits = 0
    while dice:
        face = int(random.random() * 6) + 1
        hits += face >= 5
        dice += (face == 6) - 1
    return hits


def python_duel(trials: int) -> float:
    wins = 0
    for _ in range(trials):
        while True:
            margin = _python_pool(6) - _python_pool(3) - 2
            if margin and _python_pool(6 if abs(margin) >= 3 else 3) >= _python_pool(3):
                break
        wins += margin > 0
    return wins / trials


def python_brawl(trials: int) -> float:
    """The numba loop, uncompiled, on Python's own generator."""
    return numba_brawl.py_func(random, trials)
