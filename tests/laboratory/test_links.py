"""A link must tell that it is whole, and which game it was made for."""

import json
from urllib.parse import parse_qsl, quote, urlencode

import pytest
from support.helpers import DATA, write
from support.lab_visit import CONFIG, Visit

import analyzer
from analyzer.laboratory import links
from analyzer.laboratory.links import NOT_WHOLE
from analyzer.laboratory.state import packed

TEXT = (DATA / "lab.toml").read_text("utf-8")
STORED = json.loads((DATA / "lab-links.json").read_text("utf-8"))


def version(old, new):
    assert old in TEXT
    return Visit(config=analyzer.load(write("balance.toml", TEXT.replace(old, new))))


@pytest.mark.parametrize("change", [("a.body", "4"), ("toml", "format = 1\n[duel]\nhit_on = 4\n")])
def test_a_link_that_is_cut_anywhere_says_so(change):
    visit = Visit()
    address, library = visit.change(change)["address"], visit.session.library
    assert not links.read(address, library).doubts
    assert not [end for end in range(1, len(address)) if NOT_WHOLE not in links.read(address[:end], library).doubts]


def test_a_link_that_a_mail_program_encodes_anew_is_whole():
    visit = Visit(a='Řehoř "the Juve", Jr')
    address = urlencode(parse_qsl(visit.view["address"]), quote_via=quote)
    assert address != visit.view["address"] and not visit.go(address)["doubt"]


def test_a_link_tells_of_other_rules_until_the_first_edit_but_not_of_a_new_comment():
    address = Visit().view["address"]
    assert not version("format = 1", "format = 1  # Version 2").go(address)["doubt"]
    newer = version("0 = 0.5", "0 = 0.6")
    assert "another version" in newer.go(address)["doubt"]
    assert not newer.go(address, ("a.body", "4"))["doubt"]


def test_an_edit_to_a_weapon_that_was_renamed_is_told():
    view = version("mr. pointy", "spike").go("game=duel&a=F6&b=F3&trials=100&weapons.mr.+pointy.reach=1")
    assert "which this game does not have" in view["doubt"]


def test_a_link_that_is_in_doubt_is_not_sealed_anew():
    visit = Visit()
    whole = visit.view["address"]
    for address in (whole[:-2], version("0 = 0.5", "0 = 0.6").view["address"]):
        assert visit.go(address)["address"] == address and visit.change(("a.body", "lots"))["doubt"]


@pytest.mark.slow
def test_a_link_with_no_seal_is_doubted_only_if_it_ends_after_side_a():
    assert "not whole" in Visit().go("game=duel&a=F6+knife")["doubt"]
    assert not Visit().go("game=duel&a=F6+knife&b=F3&start=charge")["doubt"]


# The links, their odds and their Before were written down from the lab of release 0.1.0. Its brawls were simulated.
@pytest.mark.parametrize(
    ("address", "a_victory", "before", "across", "within"),
    [
        (
            "game=duel&a=F6+knife+sure-footed&b=F3+sword&x=duel.hit_on&xs=4,5&story=3&before=game%3Dduel%26a%3DF6%2B"
            "knife%26b%3DF3%2Bsword%26weapons.knife.reach%3D2&weapons.knife.reach=2&traits.sure-footed.when=always&"
            "traits.sure-footed.parry=1&start=surprise",
            *(0.9084876920, 0.5466965811, "duel.hit_on", 1e-9),
        ),
        (
            "game=gang&a=F5+sword,+2x+F2&b=3x+F3+axe&xs=2,3&ys=3&gang.rout_at=50",
            *(0.3375905279, 0.5793539116, "a.fightin", 1e-9),
        ),
        (
            "game=brawl&a=Ox&b=Eel+plan%3D%22kick,+punch%22&xs=50&ys=50&seed=4&actions.club-swing.damage=2d6",
            *(0.606191, 0.712879, "a.unarmed", 0.0025),
        ),
    ],
)
def test_links_of_the_first_release_give_the_same_odds(address, a_victory, before, across, within):
    view = Visit(config=CONFIG).go(address, whole=True)
    assert (view["doubt"], view["problems"], view["map"]["x"]["key"]) == ("", {}, across)
    shares = view["odds"]["shares"][0], view["odds"]["before"]["shares"][0]
    assert shares == pytest.approx((a_victory, before), abs=within)


@pytest.mark.parametrize("link", STORED, ids=[f"{link['release']}: {link['what']}" for link in STORED])
def test_a_stored_link_opens_on_the_odds_that_its_sender_saw(link):
    visit = Visit()
    view = visit.go(link["address"], ("trials", "100"))
    assert (view["problems"], visit.go(link["address"], forms_only=True)["doubt"]) == ({}, "")
    within = 1e-10 if link["exact"] else 0.0025  # Five standard errors of a million fights.
    before = view["odds"]["before"]
    assert visit.a_victory == pytest.approx(link["a_victory"], abs=within)
    assert (before and before["shares"][0]) == pytest.approx(link["before"], abs=within)


@pytest.mark.parametrize(
    "address",
    [
        "opened=..%2Fbalance",
        "toml=AAAA",
        f"toml={packed('#' * 5_000_000)}",
        "toml=" + packed('format = 1\nroster = "gang.csv"'),
        "toml=" + packed("format = 1\n[[steps]]\nname = \"X\"\ndo = \"open('made', 'w')\""),
    ],
    ids=["no such game", "damaged", "huge", "a roster", "Python"],
)
def test_a_game_in_a_link_that_cannot_be_read_gives_way_to_the_pages_own(address):
    write("gang.csv", "name\nAl\n")
    visit = Visit()
    assert "the page's own game" in visit.go(address)["doubt"] and visit.text == TEXT
