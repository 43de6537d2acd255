"""The reference games, whose odds were worked out apart from this package."""

import pytest
from support.helpers import DATA, assert_simulation_fits, reference, settings_of
from support.own_rules import loaded, one_step

import analyzer


@pytest.mark.parametrize(
    "row", reference("steps.csv"), ids=lambda row: f"{row['config'][6:-5]} {row['a']} v {row['b']}"
)
@pytest.mark.filterwarnings("ignore:.* is one more fighter")
def test_reference_fights(row):
    fight = getattr(analyzer, row["game"])
    options = {"config": DATA / row["config"], "settings": settings_of(row)}
    exact = fight(row["a"], row["b"], exact=True, **options)
    truth = {name: float(value) for name, value in list(row.items())[5:] if value}
    assert {name: exact.row[name] for name in truth} == pytest.approx(truth, abs=1e-8)
    assert_simulation_fits(fight(row["a"], row["b"], trials=200_000, **options), {**exact.row, **truth})


def test_healing_at_full_health_soaks_up_no_blow():
    # Each falls in half of the exchanges, so A's victory, B's and the fall of both are equally likely.
    text = one_step("me.wounds += me.regen\nif d6 >= 4:\n    foe.wounds -= 1", "[stats]\nregen = 0\n")
    odds = analyzer.duel("regen=1", "regen=0", config=loaded(text), exact=True)
    assert [odds.a_victory, odds.b_victory, odds.both_fall] == pytest.approx([1 / 3] * 3)
