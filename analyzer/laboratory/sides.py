"""The two sides, be they fighters or teams: their forms, and the edits that rewrite their texts."""

from contextlib import suppress

from analyzer.errors import InputError
from analyzer.laboratory.controls import View
from analyzer.laboratory.fighters import FighterText
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import State
from analyzer.laboratory.teams import NUMBER, TeamText
from analyzer.settings.paths import SIDES, Place


def side_text(setup: Setup, side: str) -> FighterText | TeamText:
    text = setup.state.text_of(side)
    return TeamText(setup, side, text) if setup.book.members else FighterText(setup, side, text)


def form(setup: Setup, side: str) -> View:
    view: View = {"key": side, "text": setup.state.text_of(side), "picked": "", "controls": [], "members": []}
    with suppress(InputError):  # The setup has noted what cannot be read.
        text = side_text(setup, side)
        view |= {"picked": text.picked(), "controls": text.controls(f"{side}.")}
        if isinstance(text, TeamText):
            view["members"] = text.lines()
    return view


def with_field(setup: Setup, place: Place, raw: str) -> State:
    """A path with no side changes both."""
    sides = [place.owner] if place.owner else SIDES
    return setup.state.with_own({side: side_text(setup, side).with_field(place, raw) for side in sides})


def with_plain_texts(setup: Setup) -> Setup:
    """An edit such as `a.fightin` would win over whatever the form then writes, so it is moved into the text."""
    edits = {path: setup.place_of(path) for path in setup.state.edits if path not in setup.problems}
    for path, place in sorted(edits.items(), key=lambda edit: edit[1].owner):  # `a.X` wins over a bare `X`.
        if place.path in setup.book.given:
            without = Setup(setup.designed, setup.state.without_edits(path))
            setup = Setup(setup.designed, with_field(without, place, setup.state.edits[path]))
    return setup


def with_member(setup: Setup, key: str, raw: str) -> State:
    """`key` is `SIDE add`, `SIDE number`, or one of a member's."""
    side, *rest = key.split()
    team = TeamText(setup, side, setup.state.text_of(side))
    if rest == ["add"]:
        return setup.state.with_own({side: team.with_another(raw)})
    if rest == [NUMBER]:
        return setup.state.with_own({side: team.with_number(raw)})
    number, what = rest
    return setup.state.with_own({side: team.with_member(int(number), what, raw)})
