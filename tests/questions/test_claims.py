import pytest
from support.asking import judgements_of
from support.claimed import CLAIMS
from support.helpers import write

from analyzer import Claim, Config, InputError, check, duel


def test_check_reports_the_worst_case_and_fails_the_build(cli):
    write("balance.toml", CLAIMS)
    ran = cli("check", "--format", "json")
    assert ran.status == 1 and [row["holds"] for row in ran.rows] == [False, True]
    assert ran.rows[0]["worst_case"] == "b.body=5"
    assert ran.rows[0]["value"] == pytest.approx(duel("F6 knife", "B5 sword", exact=True).a_victory)


@pytest.mark.slow
def test_a_claim_on_a_brawl_too_big_to_solve_is_simulated():
    giant = "hp=1000 ap=20 plan=clincher"
    claims = (Claim("Giants are even", giant, giant, (0.4, 0.6), game="brawl"),)
    (found,) = judgements_of(Config(claims=claims), precision=0.02)
    assert found.holds and found.simulated and found.low < 0.5 < found.high


def test_claims_at_the_edges():
    def holds(*arguments, **more):
        return check(config=Config(claims=(Claim("c", *arguments, **more),)))["holds"][0]

    assert holds("F7 axe", "F7 axe", (0.5, 0.5))
    assert not holds("F0", "F0", (0, 100), "rounds")
    assert holds("average", "average", (0.1708, 0.1709), game="brawl", set={"a.plan": "strangler", "max_rounds": 4})
    with pytest.raises(InputError, match="no claims"):
        check(config=write("game.toml", "format = 1"))
