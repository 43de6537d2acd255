"""A table that comes with its verdict."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from analyzer.settings import catalogue
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.sweep import Sweep, changes
from analyzer.wording import markup
from analyzer.wording.formats import ASSUMES, readable
from analyzer.wording.method import best_play_note, simulation_note
from analyzer.wording.verdict import Verdict


def largest_first(table: pd.DataFrame, amounts: pd.Series) -> pd.DataFrame:
    """Return the rows by the size of their amounts, whatever the sign. Ties keep their order."""
    return table.iloc[(-amounts.abs().to_numpy()).argsort(kind="stable")]


class Tables(Mapping[str, pd.DataFrame]):
    """An answer's further tables, of which the `slow` ones are worked out only when they are asked for."""

    def __init__(self, ready: Mapping[str, pd.DataFrame], **slow: Callable[[], pd.DataFrame]) -> None:
        self.ready = dict(ready)
        self._slow = slow

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.ready:
            self.ready[name] = self._slow[name]()
        return self.ready[name]

    def __iter__(self) -> Iterator[str]:
        return iter({**self.ready, **self._slow})

    def __len__(self) -> int:
        return len({**self.ready, **self._slow})

    def __contains__(self, name: object) -> bool:
        return name in self.ready or name in self._slow

    def __reduce__(self) -> tuple[object, ...]:
        """A copy has only those that are ready."""
        return Tables, (self.ready,)


class Answer(pd.DataFrame):
    """A DataFrame with a one-sentence `verdict`, further `notes`, and more `tables` by name.

    `analyzer.chart(answer)` draws it. Anything derived from it is a plain DataFrame.
    """

    _metadata = ["kind", "verdict", "notes", "tables", "about"]  # noqa: RUF012 - pandas reads this list.
    kind: str
    verdict: Verdict
    notes: Sequence[str]
    tables: Tables
    about: Mapping[str, Any]
    """The facts behind the verdict, and what the question was."""

    @classmethod
    def of(
        cls,
        kind: str,
        table: pd.DataFrame,
        verdict: Verdict,
        notes: Sequence[str] = (),
        tables: Mapping[str, pd.DataFrame] | None = None,
        **about: object,
    ) -> "Answer":
        answer = cls(table.reset_index(drop=True))
        assert isinstance(answer, Answer)
        answer.kind, answer.verdict, answer.notes = kind, verdict, [note for note in notes if note]
        answer.attrs = table.attrs
        answer.tables, answer.about = Tables(tables or {}), about
        return answer

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return pd.DataFrame

    def signed(
        self, *sources: Rulebook | Sweep, topics: set[str] | None = None, also: Collection[str] = ()
    ) -> "Answer":
        """Add what the answer rests on: the changed settings, and the house rules (on some `topics` only).

        `also` holds topics that no fight touches, such as prices.
        """
        books = [source.book if isinstance(source, Sweep) else source for source in sources]
        rules, notes = [], list(self.notes)
        if best_play := best_play_note(*books):
            notes.append(best_play)
            self.attrs[ASSUMES] = best_play
        for source, book in zip(sources, books, strict=True):
            if isinstance(source, Sweep) and not topics:
                rules += source.house_rules()
            else:
                rules += catalogue.house_rules(book, topics)
            if also:
                rules += catalogue.house_rules(book, set(also))
            if outnumbered := catalogue.when_outnumbered(book):
                notes.append(outnumbered)
        self.notes = list(dict.fromkeys(notes))
        self.about = {**self.about, "changed": changes(sources), "house_rules": list(dict.fromkeys(rules))}
        return self

    def with_method(self, fallback: Fallback) -> "Answer":
        """Say what was simulated for it, in a note and as `about["simulated"]`."""
        if note := simulation_note(fallback):
            self.notes = [*self.notes, note]
            self.about = {**self.about, "simulated": note}
        return self

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self)
        frame.attrs = self.attrs
        return frame

    def _repr_html_(self) -> str:
        head, *body = readable(self, 15)
        table = markup.table(head, body)
        more = []
        if len(self) > len(body):
            more.append(f"The first {len(body)} of {len(self):,} rows.")
        if self.tables:
            more.append(f"Also in .tables: {', '.join(self.tables)}.")
        verdict = f"<p>{markup.tagged('strong', self.verdict)}</p>"
        about = self.about
        rulings = markup.rulings(about["house_rules"], about["changed"]) if "house_rules" in about else ""
        return markup.in_notebook(verdict + table + markup.tagged("p", *self.notes, *more) + rulings)
