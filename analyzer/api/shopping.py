"""Whether kit is worth its price."""

from typing import Unpack

from analyzer.api.session import Options, session
from analyzer.balance.armoury import answer
from analyzer.balance.armoury.market import Market
from analyzer.errors import warn
from analyzer.games import DEFAULT_GAME
from analyzer.present.answer import Answer


def armoury(*, fit: bool = False, **options: Unpack[Options]) -> Answer:
    """Every weapon and trait for sale, as fair, a trap or a must-have. Tables: `budgets`, `lists`, `matchups`.

    With `fit`, the same at the fairest whole prices that a search finds, and `about["lines"]` is their TOML.
    """
    with session(**options) as work:
        market = Market.open(work.field(DEFAULT_GAME))
        found = answer.fitted(market, work.runner) if fit else answer.armoury(market, work.runner)
    if found.about["warning"]:
        warn(found.about["warning"])
    return found
