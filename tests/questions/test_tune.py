import tomllib
from itertools import product

import numpy as np
import pytest
from support.asking import tuning_of
from support.claimed import CLAIMS, FAIR, LONG
from support.helpers import write

from analyzer import Config, check, tune


def test_a_failed_search_has_its_nearest_miss_and_what_that_breaks():
    found = tuning_of({"weapons.sword.reach": "1..4"}, Config(claims=(LONG, FAIR)))
    assert (found.tried, found.conflict, found.conflict_is_mutual, found.broken) == (4, ["long"], False, ["fair"])
    assert [(place.path, value) for place, value in found.best[0].changes] == [("weapons.sword.reach", 4)]
    assert tuning_of({"weapons.sword.reach": "1..8"}, Config(claims=(LONG,))).best[0].holds


def test_claims_that_hold_only_apart():
    found = tuning_of({"weapons.sword.reach": "1..8"}, Config(claims=(LONG, FAIR)))
    assert (found.conflict, found.conflict_is_mutual) == (["long", "fair"], True)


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
    assert not tuning_of(vary, config).best[0].changes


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
