"""The two sides, be they fighters or teams: their forms, and the changes that rewrite their texts."""

from collections.abc import Collection
from contextlib import suppress

from analyzer.errors import InputError
from analyzer.laboratory.controls import View
from analyzer.laboratory.fighters import FighterText
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.teams import NUMBER, TeamText
from analyzer.settings.paths import SIDES, Place


def side_text(setup: Setup, side: str) -> FighterText | TeamText:
    text = setup.state.text_of(side)
    return TeamText(setup, side, text) if setup.book.members else FighterText(setup, side, text)


def form(setup: Setup, side: str) -> View:
    """Return a side's form, which has only its text if that cannot be read."""
    view: View = {"key": side, "text": setup.state.text_of(side), "picked": "", "controls": [], "members": []}
    with suppress(InputError):  # The setup has noted it.
        text = side_text(setup, side)
        view |= {"picked": text.picked(), "controls": text.controls(f"{side}.")}
        if isinstance(text, TeamText):
            view["members"] = text.lines()
    return view


def with_field(setup: Setup, place: Place, raw: str) -> Setup:
    """Return the setup with a field written into its side's text. A path with no side changes both."""
    sides = [place.owner] if place.owner else SIDES
    texts = {side: side_text(setup, side).with_field(place, raw) for side in sides}
    return setup.with_state(setup.state.with_values(texts))


def with_member(setup: Setup, key: str, raw: str) -> Setup:
    """Return the setup after a change to a team, whose key is `SIDE add`, `SIDE number`, or one of a member's."""
    side, *rest = key.split()
    team = TeamText(setup, side, setup.state.text_of(side))
    if rest == ["add"]:
        text = team.with_another(raw)
    elif rest == [NUMBER]:
        text = team.with_number(raw)
    else:
        number, what = rest
        text = team.with_member(int(number), what, raw)
    return setup.with_state(setup.state.with_values({side: text}))


def without_gear(setup: Setup, side: str, gone: Collection[str]) -> str:
    """Return a side's text without this gear. One that cannot be read stays as it was typed."""
    with suppress(InputError):
        return side_text(setup, side).without_gear(gone)
    return setup.state.text_of(side)
