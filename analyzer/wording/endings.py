"""The further tables of one matchup: when its fights end, what the winner has left, and who falls.

The lab uses the sentences, so only the tables load pandas.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from analyzer import words
from analyzer.errors import warn
from analyzer.games.protocol import Game
from analyzer.games.teams import FATES
from analyzer.model.columns import ENDINGS
from analyzer.questions.endings import Endings, Fate, Left, Rounds
from analyzer.questions.odds import MatchupOdds
from analyzer.wording.formats import ASSUMES, declared
from analyzer.wording.verdict import Verdict

if TYPE_CHECKING:
    import pandas as pd

    from analyzer.wording.answer import Answer

_HISTOGRAMS_OF = {"rounds": ENDINGS, "left": ENDINGS, "fighters": FATES}
"""By table, the histograms that a game must have for it."""
_CHANCES = ("a_victory", "b_victory", "both_fall", "chance", "falls")
_RARE = 1e-9


def table_names(game: Game) -> list[str]:
    return [name for name, needed in _HISTOGRAMS_OF.items() if set(needed) <= set(game.histograms)]


def _by_when(rounds: Rounds, number: int | None) -> str:
    if number is None:
        return f"only after round {rounds.numbers[-1]:,}"
    return f"by round {number:,}" if number else "before round 1"


def rounds_verdict(rounds: Rounds) -> Verdict:
    if not rounds.ends:
        return Verdict("No fight ends.")
    fights = "the fights" if rounds.all_end else "the fights that end"
    half, most = rounds.round_by_which(0.5), rounds.round_by_which(0.9)
    if most is not None and most == half:
        return Verdict(f"At least nine in ten of {fights} are over {_by_when(rounds, most)}.")
    return Verdict(f"Half of {fights} are over {_by_when(rounds, half)}, and nine in ten {_by_when(rounds, most)}.")


def left_verdict(left: Left) -> Verdict:
    clauses = []
    for side, chances in (("A", left.a), ("B", left.b)):
        if chances.any():
            mean = np.average(np.arange(1, chances.size + 1), weights=chances)
            clauses.append(f"{side} wins with {mean:.1f} of {chances.size:,} {left.unit} left")
    return Verdict(f"On average, {' and '.join(clauses)}." if clauses else "Nobody wins any fight.")


def length_verdict(rounds: Rounds, left: Left) -> Verdict:
    """Say when fights end and, unless that can only be 1, what the winner has left."""
    if rounds.by_round.any() and max(left.a.size, left.b.size) > 1:
        return Verdict(f"{rounds_verdict(rounds)} {left_verdict(left)}")
    return rounds_verdict(rounds)


def fates_verdict(fates: Sequence[Fate], *, is_exact: bool) -> Verdict:
    deadliest, frailest = max(fates, key=lambda fate: fate.knockouts), max(fates, key=lambda fate: fate.falls)
    if not frailest.falls:
        return Verdict("Nobody is ever knocked out." if is_exact else "Nobody was knocked out.")
    falls = frailest.falls if is_exact else min(frailest.falls, 1 - _RARE)  # No trials show that he always does.
    return Verdict(
        f"{deadliest.name} ({deadliest.side.upper()}) does the most, with {deadliest.knockouts:.2f} knockouts a head, "
        f"and {frailest.name} ({frailest.side.upper()}) is the likeliest to fall, at {words.percent(falls, 0)}."
    )


def _table(name: str, endings: Endings) -> tuple["pd.DataFrame", Verdict]:
    import pandas as pd

    if name == "rounds":
        rounds = endings.rounds()
        later = rounds.ends - rounds.by_round.sum()
        if later > _RARE:
            last, share = rounds.numbers[-1], words.exact_percent(later)
            warn(f"the table stops at round {last:,}; {share} of the fights end later")
        return pd.DataFrame({"round": rounds.numbers, **rounds.by_ending}), rounds_verdict(rounds)
    if name == "left":
        left = endings.left()
        rows = [("a", amount, chance) for amount, chance in enumerate(left.a, start=1)]
        rows += [("b", amount, chance) for amount, chance in enumerate(left.b, start=1)]
        return pd.DataFrame(rows, columns=["winner", "left", "chance"]), left_verdict(left)
    fates = endings.fates()
    return pd.DataFrame(fates), fates_verdict(fates, is_exact=endings.is_exact)


class EndingTables(Mapping[str, "Answer"]):
    """The tables of some odds by name. Each is made only when it is asked for."""

    def __init__(self, game: Game, found: MatchupOdds, house_rules: Sequence[str], assumes: str) -> None:
        self._assumes = assumes
        self._names = table_names(game)
        self._endings = found.endings
        self._about = {name: found.row[name] for name in ("a", "b", "changed", "trials", "seed")}
        self._about |= {"game": game.name, "unit": found.endings.unit, "house_rules": house_rules}

    def __getitem__(self, name: str) -> "Answer":
        from analyzer.wording.answer import Answer

        if name not in self:
            raise KeyError(name)
        table, verdict = _table(name, self._endings)
        answer = Answer.of(name, declared(table, _CHANCES, trials=self._about["trials"]), verdict, **self._about)
        if self._assumes:
            answer.attrs[ASSUMES] = self._assumes
        return answer

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<tables: {', '.join(self)}>"
