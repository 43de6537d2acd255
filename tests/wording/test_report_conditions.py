"""A config's start, round limit and default fields are set aside or named, in every section of the report."""

import re

import pytest
from support.report_sections import asked, paragraphs

import analyzer


@pytest.mark.parametrize(
    "uneven",
    [{"start": "surprise"}, {"a.fightin": 6}, {"b.wounds": 3}, {"reach": 2}, {"weapons": "axe+knife"}],
    ids=str,
)
@pytest.mark.parametrize("layer", ["config", "settings"])
@pytest.mark.slow
def test_reach_is_priced_between_equals(uneven, layer):
    # As test_worth.py finds with icepool: 2.62 dice against an axe, and 5.18 against a sword.
    report = asked("reach", **{layer: uneven})
    reach, knife = (verdict.text for verdict in report.verdicts)
    assert "worth 2.62 Fightin' dice" in reach and "(+5.18 dice)" in knife and "Here" not in reach + knife
    ((path, value),) = uneven.items()
    assert re.fullmatch(rf"This question sets aside .* \({re.escape(f'{path}={value}')}\)\.", paragraphs(report)[0])


def test_what_holds_for_both_fighters_stays_and_is_named():
    shared = {"max_rounds": 3, "wounds": 2}
    dice = analyzer.worth("R1", "R2", "fightin", settings=shared)["worth"][0]
    verdict = asked("reach", shared | {"start": "bushwhack"}).verdicts[0].text
    assert f"worth {dice:.2f}" in verdict and verdict.endswith(
        "Here a fight stops after round 3 (max_rounds=3) and each fighter has Wounds 2 (wounds=2)."
    )


def test_twins_are_even_in_the_openings():
    told = " ".join(paragraphs(asked("openings", {"start": "surprise", "two_weapons": True, "a.body": 5})))
    assert "50.0% with one weapon" in told and "50.0% from a fair start" in told


@pytest.mark.slow
def test_every_figure_that_rests_on_a_round_limit_says_so():
    config = {"max_rounds": 2, "start": "surprise", "hp": 3, "ap": 4}
    for name in ("reach", "heatmaps", "openings", "league", "prices", "tactics", "turns", "rulings", "explorer"):
        section = asked(name, config)
        figures = [text for text in paragraphs(section) if re.search(r"\d%|Pick two", text)]
        assert all("max_rounds=2" in text for text in figures if "simulated" not in text), name
        if name == "explorer":
            assert "start=surprise" in paragraphs(section)[0]
        if name in ("prices", "tactics"):
            assert all("max_rounds=2" in verdict.text for verdict in section.verdicts)
