"""Why nobody wins a matchup. Every answer that meets such a fight asks here, as the reasons are very different."""

from collections.abc import Iterable, Sequence
from enum import Flag, auto

from analyzer.games.protocol import Game
from analyzer.model.columns import BOTH_FALL
from analyzer.model.matchups import AnyMatchup
from analyzer.study import finding
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

_RARE = 1e-9


class NoWinner(Flag):
    """The ways in which the fights of a matchup have no winner. It may have more than one."""

    BOTH_FALL = auto()
    NEVER_ENDS = auto()
    OUT_OF_ROUNDS = auto()


def both_standing(max_rounds: int | None) -> NoWinner:
    """Return why a fight in which nobody falls has no winner."""
    return NoWinner.OUT_OF_ROUNDS if max_rounds else NoWinner.NEVER_ENDS


def why_nobody_wins(game: Game, matchups: Sequence[AnyMatchup], runner: Runner, fallback: Fallback) -> list[NoWinner]:
    """Return the reason for each of these matchups, in all of which nobody ever wins."""
    both_fall = [0.0] * len(matchups)
    if matchups and BOTH_FALL in game.columns:
        found = finding.find_each(game, matchups, fallback, runner, verdict_only=False)
        both_fall = found.column(BOTH_FALL.name).value.tolist()
    reasons = []
    for matchup, chance in zip(matchups, both_fall, strict=True):
        reason = NoWinner(0)
        if chance > _RARE:
            reason |= NoWinner.BOTH_FALL
        if chance < 1 - _RARE:
            reason |= both_standing(matchup.terms.max_rounds)
        reasons.append(reason)
    return reasons


def together(reasons: Iterable[NoWinner]) -> NoWinner:
    """Return the reason for several matchups at once."""
    every = NoWinner(0)
    for reason in reasons:
        every |= reason
    return every
