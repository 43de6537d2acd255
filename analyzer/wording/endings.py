"""The further tables of one matchup: when its fights end, what the winner has left, and who falls."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import words
from analyzer.dice.rounding import settled
from analyzer.errors import warn
from analyzer.games.protocol import Game
from analyzer.games.teams import FATES, Team
from analyzer.model.columns import ENDINGS, Histograms
from analyzer.wording.formats import declared

if TYPE_CHECKING:
    from analyzer.wording.answer import Answer

Columns = dict[str, NDArray[Any]]
_CHANCES = ("a_victory", "b_victory", "both_fall", "chance", "falls")
_ROUNDS_OF = {"a_victory": "a_rounds", "b_victory": "b_rounds", "both_fall": "both_rounds"}


class _Layout(NamedTuple):
    needs: tuple[str, ...]
    """The histograms that a game must have for it."""
    columns: Callable[["Tables"], Columns]
    verdict: Callable[["Tables", Columns], str]


def _rounds(tables: "Tables") -> Columns:
    endings = {name: tables.histograms[rounds] for name, rounds in _ROUNDS_OF.items() if name in tables.row}
    chances = np.zeros((len(endings), max(2, *map(len, endings.values()))))
    for row, histogram in zip(chances, endings.values(), strict=True):
        row[: histogram.size] = histogram
    if (later := sum(tables.row[name] for name in endings) - chances.sum()) > 1e-9:
        warn(f"the table stops at round {chances.shape[1] - 1:,}; {words.exact_percent(later)} of the fights end later")
    ending = np.flatnonzero(chances.any(0))
    numbers = np.arange(0 if chances[:, 0].any() else 1, ending.max(initial=1) + 1)
    return {"round": numbers, **dict(zip(endings, tables.settled(chances[:, numbers]), strict=True))}


def ending_in(rounds: Any) -> Any:
    """For each row of the table of rounds, the chance that the fight ends in it, however it does."""
    return sum(rounds[name] for name in _ROUNDS_OF if name in rounds)


def _rounds_verdict(tables: "Tables", columns: Columns) -> str:
    ending = ending_in(tables.row)
    if not ending:
        return "No fight ends."
    so_far = np.cumsum(ending_in(columns)) / ending

    def by(share: float) -> str:
        if so_far[-1] < share:
            return f"only after round {columns['round'][-1]:,}"
        number = columns["round"][(so_far >= share).argmax()]
        return f"by round {number:,}" if number else "before round 1"

    fights = "the fights that end" if tables.row["undecided"] > tables.row.get("both_fall", 0) else "the fights"
    if by(0.5) == by(0.9) and so_far[-1] >= 0.9:
        return f"At least nine in ten of {fights} are over {by(0.9)}."
    return f"Half of {fights} are over {by(0.5)}, and nine in ten {by(0.9)}."


def _left(tables: "Tables") -> Columns:
    a, b = tables.histograms["a_left"][1:], tables.histograms["b_left"][1:]
    return {
        "winner": np.repeat(["a", "b"], [a.size, b.size]),
        "left": np.concatenate([np.arange(a.size), np.arange(b.size)]) + 1,
        "chance": tables.settled(np.concatenate([a, b])),
    }


def _left_verdict(tables: "Tables", columns: Columns) -> str:
    told = []
    for side in "ab":
        own = columns["winner"] == side
        if chance := columns["chance"][own].sum():
            mean = columns["left"][own] @ columns["chance"][own] / chance
            told.append(f"{side.upper()} wins with {mean:.1f} of {own.sum():,} {tables.unit} left")
    return f"On average, {' and '.join(told)}." if told else "Nobody wins any fight."


def _fighters(tables: "Tables") -> Columns:
    """Over all the fights, the undecided too."""
    rows = []
    for side, team in zip("ab", tables.teams, strict=True):
        falls, knockouts = tables.histograms[f"{side}_falls"], tables.histograms[f"{side}_knockouts"]
        for name, number, kind in team.members:
            alike = sum(member.number for member in team.members if member.kind == kind)
            rows.append((side, name, number, min(falls[kind] / alike, 1), knockouts[kind] / alike))
    names = "side", "name", "count", "falls", "knockouts"
    return dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))


def _fighters_verdict(tables: "Tables", columns: Columns) -> str:
    if not columns["falls"].any():
        return "Nobody is ever knocked out." if tables.row["method"] == "exact" else "Nobody was knocked out."

    def who(row: np.intp) -> str:
        return f"{columns['name'][row]} ({columns['side'][row].upper()})"

    deadliest, frailest = columns["knockouts"].argmax(), columns["falls"].argmax()
    falls = columns["falls"][frailest]
    if tables.row["method"] != "exact":
        falls = min(falls, 1 - 1e-9)  # No number of trials shows that he always does.
    return (
        f"{who(deadliest)} does the most, with {columns['knockouts'][deadliest]:.2f} knockouts a head, "
        f"and {who(frailest)} is the likeliest to fall, at {words.percent(falls, 0)}."
    )


TABLES = {
    "rounds": _Layout(ENDINGS, _rounds, _rounds_verdict),
    "left": _Layout(ENDINGS, _left, _left_verdict),
    "fighters": _Layout(FATES, _fighters, _fighters_verdict),
}


def table_names(game: Game) -> list[str]:
    return [name for name, table in TABLES.items() if set(table.needs) <= set(game.histograms)]


class Tables(Mapping[str, "Answer"]):
    """Tables by name. Exact ones are worked out only when they are asked for."""

    def __init__(
        self,
        game: Game,
        row: Mapping[str, Any],
        house_rules: list[str],
        histograms: Histograms | Callable[[], Histograms],
        teams: Sequence[Team] = (),
    ) -> None:
        self.game, self.row, self.teams = game, row, teams
        self._house_rules, self._source = house_rules, histograms

    @cached_property
    def histograms(self) -> Histograms:
        return self._source() if callable(self._source) else self._source

    @property
    def unit(self) -> str:
        """Of what a winner has left."""
        left = self.game.mean_columns.get("a_left")
        return left.unit if left else "fighters"

    def settled(self, chances: NDArray[np.float64]) -> NDArray[np.float64]:
        """One of these rival outcomes is certain only if it stands alone."""
        if self.row["method"] != "exact":
            return chances
        return settled(chances, doubtful=np.count_nonzero(chances) > 1 or 0 < self.row["undecided"] < 1)

    def columns(self, name: str) -> Columns:
        """A table as arrays, which takes no pandas."""
        return TABLES[name].columns(self)

    def __getitem__(self, name: str) -> "Answer":
        import pandas as pd

        from analyzer.wording.answer import Answer

        if name not in self:
            raise KeyError(name)
        columns = self.columns(name)
        about = {field: self.row[field] for field in ("a", "b", "changed", "trials", "seed")}
        about |= {"game": self.game.name, "unit": self.unit, "house_rules": self._house_rules}
        return Answer.of(
            name,
            declared(pd.DataFrame(columns), _CHANCES, trials=self.row["trials"]),
            TABLES[name].verdict(self, columns),
            **about,
        )

    def __contains__(self, name: object) -> bool:
        return name in table_names(self.game)

    def __iter__(self) -> Iterator[str]:
        return iter(table_names(self.game))

    def __len__(self) -> int:
        return len(table_names(self.game))

    def __repr__(self) -> str:
        return f"<tables: {', '.join(self)}>"
