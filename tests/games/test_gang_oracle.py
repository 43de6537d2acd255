"""Gang fights, against a separate program's exact values, the duel, and real dice."""

import random
from dataclasses import replace

import pytest
from oracles import gang_by_dice
from support.helpers import (
    DATA,
    ENOUGH_FIGHTS,
    assert_fights_fit,
    assert_mean_fits,
    assert_simulation_fits,
    reference,
    settings_of,
)
from support.random_kit import CONDITIONS, Armoury, typed

from analyzer import Gang, duel, gang
from analyzer.games import STOCK_GAMES

pytestmark = pytest.mark.filterwarnings("ignore:. can never wound")
COLUMNS = [column.name for column in STOCK_GAMES["gang"].columns]
STARTS = ["fair", "surprise", "bushwhack", "charge"]


def assert_gangs_fit(simulated, truth):
    assert_simulation_fits(simulated, truth)
    for name in ("a_losses", "b_losses"):
        error = (simulated.row[f"{name}_high"] - simulated.row[f"{name}_low"]) / 2 / 1.96
        assert simulated.row[name] == pytest.approx(truth[name], abs=5 * error, nan_ok=True), name


@pytest.mark.parametrize("row", reference("gang.csv"), ids=lambda row: f"{row['a']} v {row['b']} {row['settings']}")
def test_reference_gang_fights(row):
    truth = {name: float(row[name]) for name in COLUMNS}
    config = DATA / row["config"] if row["config"] else None
    options = {"start": row["start"], "settings": settings_of(row), "config": config, "jobs": 1}
    exact = gang(row["a"], row["b"], exact=True, **options)
    assert {name: exact.row[name] for name in truth} == pytest.approx(truth, abs=1e-8)
    assert_gangs_fit(gang(row["a"], row["b"], trials=100_000, **options), truth)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.slow
def test_one_against_one_is_the_duel(seed):
    armoury = Armoury(random.Random(seed))
    a, b = typed(armoury.fighter()), typed(armoury.fighter())
    settings = {**armoury.settings, "start": STARTS[seed % 4], "max_rounds": 3 if seed % 5 == 0 else None}
    single, pair = (fight(a, b, exact=True, settings=settings) for fight in (duel, gang))
    names = ["a_victory", "b_victory", "undecided", "rounds"]
    assert [pair.row[name] for name in names] == pytest.approx([single.row[name] for name in names], nan_ok=True)
    ours, theirs = (odds.tables["rounds"]["a_victory"].tolist()[:3] for odds in (pair, single))
    assert ours == pytest.approx(theirs)


def random_fight(seed, counts, most_wounds):
    """The keywords for the roller, and the gangs and settings for the product."""
    rng = random.Random(seed)
    armoury = Armoury(rng, (*CONDITIONS, *["outnumbering", "outnumbered"] * 2))
    gangs = [[(count, armoury.fighter(most_wounds)) for count in own] for own in rng.sample(counts, 2)]
    rules = {
        "order": rng.choice(["random", "listed"]),
        "most_attackers": rng.randint(2, 4),
        "outnumber_dice": rng.randint(0, 2),
        "outnumber_score": rng.randint(0, 1),
        "strikes_back": rng.choice(["all", "first"]),
        "rout_at": rng.choice([100, 34, 50]),
    }
    nerves, start = (rng.randint(6, 10), rng.randint(6, 10)), STARTS[seed % 4]
    a, b = (
        Gang([(count, replace(typed(one), name=str(entry))) for entry, (count, one) in enumerate(own)], nerve=nerve)
        for own, nerve in zip(gangs, nerves, strict=True)
    )
    settings = {**armoury.settings, **{f"gang.{name}": value for name, value in rules.items()}}
    for_the_roller = {"seed": seed, "gangs": gangs, "rules": armoury.rules | rules, "nerves": nerves}
    return for_the_roller | {"start": start, "max_rounds": 8}, a, b, settings | {"start": start, "max_rounds": 8}


def assert_real_dice_fit(for_the_roller, odds):
    fought, lines = gang_by_dice.fights(count=ENOUGH_FIGHTS, **for_the_roller)
    assert_fights_fit(fought, odds)
    for side, line in lines.items():
        losses = line.size - line.standing()
        assert_mean_fits(losses[~fought.happened["undecided"]], odds.row[f"{side}_losses"])
    for row in odds.tables["fighters"].to_dict("records"):
        line, entry = lines[row["side"]], int(row["name"])
        assert_mean_fits(line.falls(entry) / row["count"], row["falls"])
        assert_mean_fits(line.knockouts(entry) / row["count"], row["knockouts"])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_small_gangs_with_random_kit_agree_with_real_dice(seed):
    for_the_roller, a, b, settings = random_fight(seed, [(2, 1), (1,)], most_wounds=2)
    exact = gang(a, b, exact=True, settings=settings)
    assert_real_dice_fit(for_the_roller, exact)
    simulated = gang(a, b, trials=50_000, settings=settings, jobs=1)
    assert_gangs_fit(simulated, exact.row)
    ours, theirs = (odds.tables["fighters"][["falls", "knockouts"]].to_numpy() for odds in (simulated, exact))
    assert ours == pytest.approx(theirs, abs=5 * 1.5 / 50_000**0.5)  # Of at most 3, the deviation is at most 1.5.


@pytest.mark.parametrize("seed", range(100, 104))
@pytest.mark.slow
def test_large_mixed_gangs_agree_with_real_dice(seed):
    for_the_roller, a, b, settings = random_fight(seed, [(1, 5, 12), (2, 4, 5)], most_wounds=2)
    simulated = gang(a, b, trials=100_000, settings=settings, jobs=1)
    assert_real_dice_fit(for_the_roller, simulated)
