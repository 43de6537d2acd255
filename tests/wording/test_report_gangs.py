"""What the report says of gangs."""

import pytest
from support.report_sections import asked, paragraphs, table
from support.three_gangs import EXACT, GANGS, ROSTERS, SEVEN, TEN

from analyzer import Claim, Config


def test_the_report_says_what_numbers_are_worth_and_ranks_the_gangs():
    section = asked("gangs", Config(rosters=ROSTERS))
    assert "ours, not the game's, and they have no map" in paragraphs(section)[0]
    # Equal weapons cancel, so two average fighters against one are the reference's axemen.
    assert f"beat one in {EXACT['2x F3 axe', 'F3 axe']:.1%}" in section.verdicts[0].text
    assert {row["Gang"]: row["Members"] for row in table(section, "gang-league")} == GANGS


@pytest.mark.slow
def test_the_report_says_that_a_claim_was_simulated_and_is_too_close_to_call():
    section = asked("claims", Config(claims=(Claim("Close", TEN, SEVEN, (0.5976, 1), game="gang"),)))
    assert section.verdicts[1].text.startswith('Fails, as too close to call: "Close".')
    (row,) = table(section, "claims")
    assert row["A"] == TEN and "simulated at 59." in row["Found"]
    assert any(text.startswith("Simulated to ±0.1 in 100") for text in paragraphs(section))
