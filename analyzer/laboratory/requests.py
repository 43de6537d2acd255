"""The answers that may take long, and so are worked out only when their button is pressed."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from analyzer.laboratory import choices, prices, warbands
from analyzer.laboratory.controls import View
from analyzer.laboratory.setup import Setup
from analyzer.study.runner import Runner


class Request(NamedTuple):
    is_offered: Callable[[Setup], bool]
    work: Callable[[Setup, Runner], View]
    is_about_the_sides: bool = False
    """If so, it is also worked out unasked, when that is quick."""

    def subject(self, setup: Setup) -> str:
        """Return a text that is the same for two setups whose answers are the same."""
        if self.is_about_the_sides:
            return repr((setup.source.digest, setup.state.a, setup.state.b))
        return setup.source.digest


REQUESTS: Mapping[str, Request] = {
    "choices": Request(choices.has_choices, choices.view, is_about_the_sides=True),
    "armoury": Request(prices.has_a_market, prices.as_priced),
    "fit": Request(prices.has_a_market, prices.fitted),
    "warband": Request(warbands.has_recruits, warbands.as_priced),
    "warband-fit": Request(warbands.has_recruits, warbands.fitted),
}


def on_offer(setup: Setup) -> dict[str, str]:
    """Return the subject of each answer that the game has, by its name. An answer of another subject is out of date."""
    return {name: request.subject(setup) for name, request in REQUESTS.items() if request.is_offered(setup)}
