import csv
import math
from pathlib import Path

import numpy as np
from scipy.special import bdtr
from scipy.stats import binomtest, t

from analyzer.games import STOCK_GAMES

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
EXAMPLES = ROOT / "analyzer" / "files" / "starters" / "examples"
WASTELAND = EXAMPLES / "wasteland.toml"
FIVE_SIGMA = 5.7e-7
ENOUGH_FIGHTS = 16_000
"""With so many, five standard errors of any chance are under two points."""


def reference(name):
    with (DATA / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def settings_of(row):
    return dict(pair.split("=") for pair in row["settings"].split(";") if pair)


def chances(odds):
    """Of some odds, or of a game by its name. The names of the columns that are no means."""
    columns = STOCK_GAMES[odds].columns if isinstance(odds, str) else odds.columns
    return [column.name for column in columns if not column.mean]


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def has_key_words(text, *key_words):
    """Return whether one line has them all. It shows that a note names its cause, however it is worded."""
    return any(all(word in line for word in key_words) for line in text.splitlines())


def assert_count_fits(count, trials, chance, what=""):
    """Within 5 standard errors, by an exact binomial test so that rare events are judged fairly."""
    count, chance = round(count), min(max(chance, 0), 1)
    smaller_tail = min(bdtr(count, trials, chance), bdtr(trials - count, trials, 1 - chance))
    if not smaller_tail > FIVE_SIGMA:  # The test is slow, and its p-value is never below one tail's.
        assert binomtest(count, trials, chance).pvalue > FIVE_SIGMA, (what, count / trials, chance)


def assert_simulation_fits(odds, truth):
    for name in chances(odds):
        assert_count_fits(odds.row[name] * odds.trials, odds.trials, truth[name], name)
    if (1 - odds.undecided) * odds.trials > 500:
        error = (odds.rounds_high - odds.rounds) / 1.96
        assert abs(odds.rounds - truth["rounds"]) <= 5 * error + 5 / odds.trials
    elif math.isnan(truth["rounds"]):
        assert math.isnan(odds.rounds)
    for side in "ab":
        name, wins = f"{side}_left", odds.row[f"{side}_victory"] * odds.trials
        if name in truth and wins > 500:
            error = (odds.row[f"{name}_high"] - odds.row[f"{name}_low"]) / 2 / 1.96
            assert abs(odds.row[name] - truth[name]) <= 5 * error + 5 / wins, name


def assert_mean_fits(values, mean):
    """Within 5 standard errors. A small sample may miss the rare values, so its spread is taken to be at least 0.5."""
    if len(values) < 2:  # That says nothing of a mean, but the mean must exist if any fight had a value.
        assert len(values) == 0 or not math.isnan(mean)
        return
    average, spread = np.mean(values), np.std(values)
    allowed = 5 * spread + 0.2 if len(values) > 200 else t.isf(FIVE_SIGMA / 2, len(values) - 1) * max(spread, 0.5)
    assert abs(average - mean) <= allowed / math.sqrt(len(values))


def assert_fights_fit(fought, odds):
    """`fought` comes from one of the rollers in `oracles`."""
    assert fought.fights >= ENOUGH_FIGHTS
    for name in chances(odds):
        assert_count_fits(fought.happened[name].sum(), fought.fights, odds.row[name], name)
    ended = ~fought.happened["undecided"] | fought.happened["both_fall"]
    assert_mean_fits(fought.rounds[ended], odds.rounds)
