"""Sliders for both fighters and the rules, in Jupyter."""

import html
import io
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd
from matplotlib.patches import Rectangle

from analyzer.api import fights
from analyzer.api.background import Background, Superseded
from analyzer.api.fights import Count
from analyzer.api.public import public
from analyzer.api.session import Options, session, shorthand
from analyzer.errors import InputError, OddsWarning
from analyzer.games.teams import COPIES, MEMBERS
from analyzer.plots import canvas, labels
from analyzer.plots.grids import heatmaps
from analyzer.settings.config import Character
from analyzer.settings.fighters import Spec
from analyzer.settings.paths import SIDES
from analyzer.study import finding
from analyzer.study.effort import Effort
from analyzer.study.sweep import Sweep
from analyzer.wording.odds import Odds

if TYPE_CHECKING:
    from ipywidgets import Widget

_WORKING = "Working. What is faded is out of date."
_INTERRUPTED = "Interrupted. What is faded is out of date; move a control to go on."
_QUICK_CASES = 20_000_000
"""The budget for solving, which takes about two seconds."""
_ODDS_TRIALS, _CELL_TRIALS = 200_000, 10_000
_HEIGHT = "310px"
"""Of the heatmap, so that it and the controls fit a small laptop's screen."""
_FADED = "melee-odds-stale"
_STYLE = f"""<style>
.{_FADED} {{ opacity: 0.3; }}
.melee-odds {{ line-height: 1.3; }}
.melee-odds p {{ margin: 0 0 4px; }}
.melee-odds table {{ border-collapse: collapse; font-size: 12px; line-height: 1.2; }}
.melee-odds-controls {{ --jp-widgets-inline-height: 22px; }}
.melee-odds th, .melee-odds td {{ padding: 0 12px 0 0; text-align: right; }}
.melee-odds th {{ padding-top: 4px; border-bottom: 1px solid #8888; }}
.melee-odds tr > :first-child {{ text-align: left; }}
</style>"""


Keywords = Mapping[str, Any]
"""Keyword arguments for the public functions, each of its own type."""


class Explorer:
    """Controls, with odds and a heatmap that follow them. The heatmap waits until the odds are on the screen."""

    def __init__(self, sweep: Sweep, effort: Keywords, extras: Keywords) -> None:
        """`effort` is for both the odds and the heatmap, and `extras` are for the odds alone."""
        import ipywidgets

        from analyzer.api import sliders

        self._book = sweep.book
        self._effort = effort
        self._extras = extras
        self._background = Background()
        self._odds: Odds | None = None
        self._frame: pd.DataFrame | None = None
        self._mapped: object = None
        """The question that `_frame` answers."""
        self._map_is_due = True

        self._controls = sliders.Controls(sweep, self.refresh)
        self.controls = self._controls.by_path
        """The widgets, by path."""
        self.status = ipywidgets.HTML(layout={"height": "22px", "margin": "0"})
        self.table = ipywidgets.HTML(layout={"width": "440px"})
        picture_layout = {"max_height": _HEIGHT, "max_width": "460px", "object_fit": "contain", "display": "none"}
        self._picture = ipywidgets.Image(format="png", layout=picture_layout)
        results = ipywidgets.Box([self.table, self._picture], layout=sliders.WRAPPING)
        style = ipywidgets.HTML(_STYLE, layout={"display": "none"})
        self._widget = ipywidgets.VBox([style, results, self.status, self._controls.box])
        self._fade()
        self._show_odds()

    @property
    def odds(self) -> Odds | None:
        """The odds of the matchup that the controls stand at, or None if that is no game."""
        self._background.finish()
        return self._odds

    @property
    def frame(self) -> pd.DataFrame | None:
        """The rows of the heatmap, if there is one."""
        self._background.finish(self._show_map)
        return self._frame

    @property
    def picture(self) -> "Widget":
        self._background.finish(self._show_map)
        return self._picture

    @property
    def widget(self) -> "Widget":
        self._background.start(self._show_map)
        return self._widget

    @property
    def stale(self) -> bool:
        """Whether the odds or the heatmap are not yet those of the controls."""
        return bool(self.status.value)

    def refresh(self) -> None:
        """Work the odds out again, and then the heatmap, which takes longer."""
        with self._background.moving():
            self._fade()
        self._background.start(self._show_odds, self._show_map)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        bundle = {**self._widget._repr_mimebundle_(), "text/plain": "Sliders appear here when the notebook is run."}
        display(bundle, raw=True)
        self._background.start(self._show_map)

    # What is out of date

    def _fade(self) -> None:
        self.status.value = f"<i role='status'>{_WORKING}</i>"
        self.table.add_class(_FADED)
        self._picture.add_class(_FADED)

    @contextmanager
    def _updating(self, outdated: "Widget") -> Iterator[None]:
        """Take the fading off a widget once the work inside ends, if it is still for what the controls show."""
        try:
            yield
        except Superseded:
            raise
        except BaseException:
            self.status.value = f"<b role='alert'>{_INTERRUPTED}</b>"
            raise
        with self._background.still_wanted():
            outdated.remove_class(_FADED)
            if outdated is self._picture:  # It is the last to be brought up to date.
                self.status.value = ""

    # The odds

    def _keywords(
        self, a: Character, b: Character, settings: Mapping[str, object], vary: Mapping[str, object]
    ) -> Keywords:
        """Return the keywords of a question. Unless the user has chosen, it is exact only if that is quick."""
        book = self._book
        keywords = {"config": book.config, "settings": settings, **self._effort}
        if keywords["exact"] is not None:
            return keywords
        if book.game.mechanic:
            batches = Sweep.of(book.amended(settings), a, b, vary).batches
            if not finding.is_quick_to_solve(book.game, batches, _QUICK_CASES):
                return {**keywords, "exact": False, "trials": _CELL_TRIALS if vary else _ODDS_TRIALS}
        return {**keywords, "exact": True}

    def _show_odds(self) -> None:
        """Show the odds or, for a combination that is no game, its error."""
        self._odds = None
        self._map_is_due = False
        with self._updating(self.table):
            try:
                self._odds, notes = self._odds_and_notes()
                self.table.value = self._odds.html(notes, with_names=False)
            except InputError as error:
                self.table.value = f"<p role='alert'>{html.escape(str(error))}</p>"
        self._map_is_due = True

    def _odds_and_notes(self) -> tuple[Odds, list[str]]:
        fight = getattr(fights, self._book.game.name)  # The public `duel`, `brawl` or `gang`.
        with warnings.catch_warnings(record=True, action="always", category=OddsWarning) as caught:
            a, b = map(self._controls.character, SIDES)
            odds = fight(a, b, **self._keywords(a, b, self._controls.settings(), vary={}), **self._extras)
        notes = dict.fromkeys([odds.dice_in_words, *(str(warning.message) for warning in caught)])
        return odds, [note for note in notes if note]

    # The heatmap. `present` has the paths of its two axes, each with the value of its control.

    def _show_map(self) -> None:
        if not self._map_is_due:
            return
        mapped_paths = [f"{side}.{self._book.game.showcase.mapped}" for side in SIDES]
        present = {path: self.controls[path].value for path in mapped_paths}
        with self._updating(self._picture):
            if self._odds is None:
                self._frame = self._mapped = None
            else:
                try:
                    self._picture.value = self._drawn(self._solved_map(present), present)
                except InputError as error:
                    self._frame = self._mapped = None
                    self.table.value += f"<p>There is no heatmap: {html.escape(str(error))}</p>"
            self._picture.layout.display = "none" if self._frame is None else None
        self._map_is_due = False

    def _solved_map(self, present: Mapping[str, int]) -> pd.DataFrame:
        """Return the heatmap's rows. Its axes take in the present matchup, so moving along them costs nothing."""
        showcase = self._book.game.showcase
        if not all(isinstance(value, int) for value in present.values()):
            raise InputError(f"it needs a number for each side's {self._book.label(showcase.mapped)}")
        axes = {path: sorted({*showcase.mapped_values, value}) for path, value in present.items()}
        # For teams the axes are their sizes, so what varies is the list of members at each size.
        lists = {
            f"{side}.{MEMBERS}": [team.members(size) for size in axes[f"{side}.{COPIES}"]]
            for side, team in self._controls.teams.items()
        }
        vary: Mapping[str, object] = lists or axes
        settings = {path: value for path, value in self._controls.settings().items() if path not in vary}
        if self._frame is not None and (vary, settings) == self._mapped:
            return self._frame

        self._frame = self._mapped = None  # In case the work is dropped.
        a, b = (self._controls.character(side, besides=showcase.mapped) for side in SIDES)
        keywords = self._keywords(a, b, settings, vary)
        with warnings.catch_warnings(action="ignore", category=OddsWarning):  # They would be about other fights.
            frame = fights.grid(a, b, vary, game=self._book.game.name, **keywords)
        if lists:
            frame[list(axes)] = list(product(*axes.values()))
        self._frame, self._mapped = frame, (vary, settings)
        return frame

    def _drawn(self, frame: pd.DataFrame, present: Mapping[str, int]) -> bytes:
        """Return the heatmap as a PNG, with a box round the present matchup."""
        png = io.BytesIO()
        with canvas.detached():
            untitled = frame.drop(columns=list(SIDES))
            footnote = f"{labels.method(frame)} The box is the present matchup."
            ax = heatmaps(untitled, list(present), self._effort["show"], footnote=footnote)
            x, y = (sorted(set(frame[path])).index(value) for path, value in present.items())
            ax.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, color="#7b1fa2", linewidth=3.5, zorder=9))
            canvas.render(canvas.figure_of(ax), png, "png", 130)
        return png.getvalue()


@public
def explore(
    a: Spec | None = None,
    b: Spec | None = None,
    *,
    game: str = "duel",
    start: str | None = None,
    plan_a: str | None = None,
    plan_b: str | None = None,
    exact: bool | None = None,
    trials: Count | None = None,
    precision: float | str | None = None,
    seed: Count = 0,
    show: str = "a_victory",
    explain: bool = False,
    beside_exact: bool = False,
    **options: Unpack[Options],
) -> Explorer:
    """Return sliders that start at these fighters, with odds and a heatmap of the column `show`.

    The keywords are those of `duel` and `brawl`, but the odds are exact unless `trials` or `precision` is given.
    """
    try:
        import ipywidgets  # noqa: F401
    except ImportError:
        raise InputError('explore needs ipywidgets: in the project\'s folder, run pip install ".[notebooks]"') from None
    with session(**options) as work:
        book = work.book(game).amended(shorthand(start, plan_a, plan_b))
    if exact is None and (trials is not None or precision is not None):
        exact = False
    show = Effort.parse(book.game, bool(exact), trials, precision, seed, show).show
    workers = {name: options.get(name) for name in ("jobs", "scheduler", "cache")}
    effort = {"exact": exact, "trials": trials, "precision": precision, "seed": seed, "show": show, **workers}
    first, second = book.game.showcase.sides
    sweep = Sweep.of(book, first if a is None else a, second if b is None else b)
    return Explorer(sweep, effort, {"explain": explain, "beside_exact": beside_exact})
