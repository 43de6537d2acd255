"""Kit in the duel, against a separate program's exact values and against real dice."""

import random

import pytest
from oracles import duel_by_dice
from support.helpers import (
    DATA,
    ENOUGH_FIGHTS,
    assert_fights_fit,
    assert_mean_fits,
    assert_simulation_fits,
    reference,
    settings_of,
)
from support.random_kit import Armoury, by_name, typed

from analyzer import Config, duel, league
from analyzer.games import STOCK_GAMES
from analyzer.settings.config import Character

pytestmark = pytest.mark.filterwarnings("ignore:. can never wound")
COLUMNS = [column.name for column in STOCK_GAMES["duel"].columns]


@pytest.mark.parametrize("row", reference("kit.csv"), ids=lambda row: f"{row['a']} v {row['b']} {row['settings']}")
def test_reference_duels_with_kit(row):
    truth = {name: float(row[name] or "nan") for name in COLUMNS if name in row}
    config = DATA / row["config"] if row["config"] else None
    options = {"start": row["start"], "settings": settings_of(row), "config": config}
    exact = duel(row["a"], row["b"], exact=True, **options)
    assert {name: exact.row[name] for name in truth} == pytest.approx(truth, abs=1e-8, nan_ok=True)
    assert_simulation_fits(duel(row["a"], row["b"], **options), truth)


@pytest.mark.parametrize("seed", range(48))
@pytest.mark.slow
def test_random_kit_agrees_with_a_die_by_die_roller(seed):
    rng = random.Random(seed)
    armoury = Armoury(rng)
    a, b = armoury.fighter(), armoury.fighter(most_wounds=7 if seed % 6 == 0 else 3)
    start = ["fair", "surprise", "bushwhack", "charge"][seed % 4]
    settings = {**armoury.settings, "start": start}
    long = not duel(typed(a), typed(b), exact=True, settings=settings).rounds < 12
    limit = 6 if long or seed % 5 == 0 else None
    settings["max_rounds"] = limit
    exact = duel(typed(a), typed(b), exact=True, settings=settings)
    fought = duel_by_dice.fights(seed, ENOUGH_FIGHTS, a, b, armoury.rules, start, limit)
    assert_fights_fit(fought, exact)
    for side in "ab":
        assert_mean_fits(fought.left(side), exact.row[f"{side}_left"])
    assert_simulation_fits(duel(typed(a), typed(b), trials=200_000, settings=settings), exact.row)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.slow
def test_duels_solved_together_have_the_odds_that_they_have_alone(seed):
    armoury = Armoury(random.Random(seed))
    fighters = {f"Fighter {number}": armoury.fighter(most_wounds=2) for number in range(9)}
    config = Config(rosters={"duel": tuple(Character(name, by_name(one)) for name, one in fighters.items())})
    for row in league(config=config, settings=armoury.settings).tables["matrix"][::4].itertuples():
        alone = duel(typed(fighters[row.a]), typed(fighters[row.b]), exact=True, settings=armoury.settings)
        assert (row.a_victory, row.undecided) == pytest.approx((alone.a_victory, alone.undecided), abs=1e-12)
