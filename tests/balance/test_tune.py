from analyzer import Claim, Config, tune

# A sword of Reach 1, 2, 3 or 4 beats a knife 50%, 81.6%, 95.0% or 98.7% of the time.
LONG = Claim("long", "sword", "knife", (0.999, 1))
FAIR = Claim("fair", "sword", "knife", (0.5, 0.98))


def test_a_failed_search_speaks_only_of_what_it_tried_and_of_what_its_nearest_miss_breaks():
    answer = tune({"weapons.sword.reach": "1..4"}, config=Config(claims=(LONG, FAIR)))
    assert answer.verdict == (
        'None of the 4 combinations tried satisfies every claim, as "long" fails in all of them; '
        'the nearest miss is weapons.sword.reach=4, but it breaks "fair", which holds now.'
    )
    assert answer.about["broken"] == ["fair"]
    assert tune({"weapons.sword.reach": "1..8"}, config=Config(claims=(LONG,)))["holds"].all()


def test_claims_that_hold_only_apart():
    answer = tune({"weapons.sword.reach": "1..8"}, config=Config(claims=(LONG, FAIR)))
    assert '"long" and "fair" hold together in none of them' in answer.verdict
