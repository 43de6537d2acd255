"""The nine reference games, whose odds were worked out apart from this package."""

import pytest
from support.helpers import DATA, assert_simulation_fits, reference, settings_of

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
