"""Sliders for both fighters and the rules, in Jupyter."""

import html
import io
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from itertools import product
from typing import Any, Unpack

from matplotlib.patches import Rectangle

from analyzer import progress
from analyzer.api import fights, sliders
from analyzer.api.fights import Count
from analyzer.api.public import public
from analyzer.api.session import Options, session, shorthand
from analyzer.errors import InputError, OddsWarning
from analyzer.games.teams import COPIES, MEMBERS
from analyzer.plots import canvas, labels
from analyzer.plots.grids import heatmaps
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.fighters import Spec
from analyzer.settings.paths import SIDES, Place, Settings
from analyzer.study import finding
from analyzer.study.effort import Effort
from analyzer.study.sweep import Sweep

_WORKING = "Working. What is faded is out of date."
_INTERRUPTED = "Interrupted. What is faded is out of date; move a control to go on."
_QUICK_CASES = 20_000_000
"""The budget for solving, which takes about two seconds."""
_ODDS_TRIALS, _CELL_TRIALS = 200_000, 10_000
_HEIGHT = "310px"
"""Of the odds and the heatmap, so that they and the controls fit a small laptop's screen."""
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


class _Superseded(Exception):
    """A control has moved, so the work is no longer wanted."""


class Explorer:
    """`controls` holds the widgets by path. `odds` and `frame` are the results that are on show, unless `stale`."""

    def __init__(self, sweep: Sweep, widgets: Any, effort: Mapping[str, Any], extras: Mapping[str, Any]) -> None:
        """`effort` is the keywords for both the odds and the heatmap, and `extras` those for the odds alone."""
        self._sweep, self._widgets, self._effort, self._extras = sweep, widgets, effort, extras
        self._showcase = sweep.book.game.showcase
        self.controls: dict[str, Any] = {}
        self._odds: Any = None
        self._frame: Any = None
        self._mapped: object = None
        """The question that `_frame` answers."""
        self._map_is_due = True
        self._moves, self._marking = 0, threading.Lock()
        self._thread = ThreadPoolExecutor(1)
        self._work: Future[None] | None = None
        self._go_on: Callable[[], None] = lambda: None
        """It raises _Superseded if a control has moved since the present work was asked for."""

        wrapping = {"flex_flow": "row wrap", "align_items": "flex-start", "grid_gap": "0 20px"}
        controls = widgets.Box(list(self._boxes()), layout=wrapping)
        controls.add_class("melee-odds-controls")
        self._teams: dict[str, sliders.Team] = {}
        for side in SIDES if sweep.book.members else ():
            text, number = (self.controls[f"{side}.{field}"] for field in (MEMBERS, COPIES))
            self._teams[side] = sliders.Team(sweep.book, getattr(sweep, side), side, text, number)
        self._start = {path: control.value for path, control in self.controls.items()}
        for control in self.controls.values():
            control.observe(lambda change: self.refresh(), names="value")
        self.status = widgets.HTML(layout={"height": "22px", "margin": "0"})
        self.table = widgets.HTML(layout={"width": "440px", "max_height": _HEIGHT, "overflow": "auto"})
        self._picture = widgets.Image(
            format="png", layout={"max_height": _HEIGHT, "max_width": "460px", "object_fit": "contain"}
        )
        self._picture.layout.display = "none"  # Until there is one.
        results = widgets.Box([self.table, self._picture], layout=wrapping)
        style = widgets.HTML(_STYLE, layout={"display": "none"})
        self._widget = widgets.VBox([style, results, self.status, controls])
        self._fade(self.table, self._picture)
        self._show_odds()

    def _boxes(self) -> Iterator[Any]:
        book, widgets = self._sweep.book, self._widgets

        def box(title: str, controls: list[Any]) -> Any:
            heading = widgets.HTML(f"<b>{title}</b>", layout={"height": "24px", "margin": "0"})
            return widgets.VBox([heading, *filter(None, controls)])

        for side in SIDES:
            fighter = book.fighter(getattr(self._sweep, side), side)
            places = [
                (paths.locate(book.game, f"{side}.{field}"), span) for field, span in self._showcase.fields.items()
            ]
            yield box(side.upper(), [self._control(at, getattr(fighter, at.field), span) for at, span in places])
        places = [(paths.locate(book.game, path), span) for path, span in self._showcase.rules.items()]
        yield box("Rules", [self._control(place, book.value(place), span) for place, span in places])

    def _control(self, place: Place, value: Any, span: range | None) -> Any:
        control = sliders.control(self._widgets, self._sweep.book, place, value, span)
        if control is not None:
            self.controls[place.path] = control
        return control

    def _described(self, side: str, besides: str = "") -> Character:
        """Named after his controls and every other field that he has set, since his own name may no longer be true."""
        book, character = self._sweep.book, getattr(self._sweep, side)
        fighter, told, uncontrolled = book.fighter(character, side), [], []
        if team := self._teams.get(side):  # Its list says how many they are.
            fields = {**character.fields, MEMBERS: team.members(), COPIES: 1}
            return Character(str(fields[MEMBERS]), fields)
        for place in paths.stock_places(book.game).values():
            if place.part != "fighter" or place.owner != side or place.field == besides:
                continue
            if control := self.controls.get(place.path):
                if not isinstance(control.value, str):
                    told.append(f"{place.setting.label} {control.value}")
                elif control.value != "none" and getattr(control, "label", "") != sliders.OF_HIS_KIT:
                    told.append(control.value)
            elif (value := getattr(fighter, place.field, book.value(place))) != place.setting.default:
                uncontrolled.append(f"{place.field}={place.shown(value)}")
        return Character(", ".join(told + uncontrolled), character.fields)

    def _settings(self) -> dict[str, Any]:
        moved = {path: control.value for path, control in self.controls.items() if control.value != self._start[path]}
        settings = {path: value for path, (_, value) in self._sweep.book.given.items()} | moved
        listed = (MEMBERS, COPIES) if self._teams else ()
        return {path: value for path, value in settings.items() if path.rpartition(".")[2] not in listed}

    def _keywords(self, a: Character, b: Character, settings: Settings, vary: Mapping[str, Any]) -> dict[str, Any]:
        """Where the user has not said whether to be exact, duels and gang fights are so only if that is quick."""
        book = self._sweep.book
        keywords = {"config": book.config, "settings": settings, **self._effort}
        if keywords["exact"] is None:
            keywords["exact"] = True
            if book.game.mechanic:
                batches = Sweep.of(book.amended(settings), a, b, vary).batches
                if not finding.is_quick_to_solve(book.game, batches, _QUICK_CASES):
                    keywords |= {"exact": False, "trials": _CELL_TRIALS if vary else _ODDS_TRIALS}
        return keywords

    def _in_turn(self, *steps: Callable[[], None]) -> None:
        """In a notebook the steps run in a thread, so that the kernel hears at once of a control that moves.

        They are dropped as soon as one does.
        """
        if not progress.in_notebook():
            for step in steps:
                step()
            return
        asked = self._moves

        def go_on(amount: float = 0) -> None:
            if self._moves != asked:
                raise _Superseded

        def run() -> None:
            with suppress(_Superseded), progress.shown_by(lambda label, total: nullcontext(go_on)):
                self._go_on = go_on
                for step in steps:
                    go_on()
                    step()

        self._work = self._thread.submit(run)

    def _finish(self, *steps: Callable[[], None]) -> None:
        self._in_turn(*steps)
        if self._work:
            self._work.result()

    @property
    def stale(self) -> bool:
        """Whether the odds or the heatmap are not yet those of the controls."""
        return bool(self.status.value)

    def _fade(self, *outdated: Any) -> None:
        self.status.value = f"<i role='status'>{_WORKING}</i>"
        for widget in outdated:
            widget.add_class(_FADED)

    @contextmanager
    def _working(self, outdated: Any) -> Iterator[None]:
        """The `outdated` widget stays faded unless the work ends, and is still for what the controls show."""
        try:
            yield
        except _Superseded:
            raise
        except BaseException:
            self.status.value = f"<b role='alert'>{_INTERRUPTED}</b>"
            raise
        with self._marking:
            self._go_on()
            outdated.remove_class(_FADED)
            if outdated is self._picture:
                self.status.value = ""

    def _show_odds(self) -> None:
        """A combination that is no game shows its error in their place."""
        book = self._sweep.book
        self._odds, self._map_is_due = None, False
        with (
            self._working(self.table),
            warnings.catch_warnings(record=True, action="always", category=OddsWarning) as caught,
        ):
            try:
                a, b = map(self._described, SIDES)
                keywords = self._keywords(a, b, self._settings(), vary={})
                self._odds = getattr(fights, book.game.name)(a, b, **keywords, **self._extras)
                notes = dict.fromkeys([self._odds.dice_in_words, *(str(one.message) for one in caught)])
                self.table.value = self._odds.html(list(filter(None, notes)), with_names=False)
            except InputError as error:
                self.table.value = f"<p role='alert'>{html.escape(str(error))}</p>"
        self._map_is_due = True

    def _solve_map(self, present: Mapping[str, int]) -> None:
        """Its axes take in the present matchup. Moving along them leaves it as it is."""
        book, usual = self._sweep.book, self._showcase.mapped_values
        if not all(isinstance(value, int) for value in present.values()):
            raise InputError(f"it needs a number for each side's {book.label(self._showcase.mapped)}")
        axes = {path: sorted({*usual, value}) for path, value in present.items()}
        lists = {
            f"{side}.{MEMBERS}": [team.members(number) for number in axes[f"{side}.{COPIES}"]]
            for side, team in self._teams.items()
        }
        vary: Mapping[str, Any] = lists or axes
        settings = {path: value for path, value in self._settings().items() if path not in vary}
        if (vary, settings) != self._mapped:
            self._frame = self._mapped = None
            a, b = (self._described(side, besides=self._showcase.mapped) for side in SIDES)
            keywords = self._keywords(a, b, settings, vary)
            with warnings.catch_warnings(action="ignore", category=OddsWarning):  # They would be about other fights.
                self._frame = fights.grid(a, b, vary, game=book.game.name, **keywords)
            if lists:
                self._frame[list(axes)] = list(product(*axes.values()))
            self._mapped = vary, settings

    def _draw_map(self, present: Mapping[str, int]) -> bytes:
        drawn = io.BytesIO()
        with canvas.detached():
            untitled = self._frame.drop(columns=list(SIDES))
            footnote = f"{labels.method(self._frame)} The box is the present matchup."
            ax = heatmaps(untitled, list(present), self._effort["show"], footnote=footnote)
            x, y = (sorted(set(self._frame[path])).index(value) for path, value in present.items())
            ax.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, color="#7b1fa2", linewidth=3.5, zorder=9))
            canvas.render(canvas.figure_of(ax), drawn, "png", 130)
        return drawn.getvalue()

    def _show_map(self) -> None:
        if not self._map_is_due:
            return
        mapped = [f"{side}.{self._showcase.mapped}" for side in SIDES]
        present = {path: self.controls[path].value for path in mapped}
        with self._working(self._picture):
            if self._odds is None:
                self._frame = self._mapped = None
            else:
                try:
                    self._solve_map(present)
                    self._picture.value = self._draw_map(present)
                except InputError as error:
                    self._frame = self._mapped = None
                    self.table.value += f"<p>There is no heatmap: {html.escape(str(error))}</p>"
            self._picture.layout.display = "none" if self._frame is None else None
        self._map_is_due = False

    def refresh(self) -> None:
        """Work the odds out again, and then the heatmap, which takes longer."""
        with self._marking:
            self._moves += 1
            self._fade(self.table, self._picture)
        self._in_turn(self._show_odds, self._show_map)

    @property
    def odds(self) -> Any:
        self._finish()
        return self._odds

    # The first heatmap waits until the odds are on the screen, or until it is asked for.

    @property
    def frame(self) -> Any:
        self._finish(self._show_map)
        return self._frame

    @property
    def picture(self) -> Any:
        self._finish(self._show_map)
        return self._picture

    @property
    def widget(self) -> Any:
        self._in_turn(self._show_map)
        return self._widget

    def _ipython_display_(self) -> None:
        from IPython.display import display

        bundle = {**self._widget._repr_mimebundle_(), "text/plain": "Sliders appear here when the notebook is run."}
        display(bundle, raw=True)
        self._in_turn(self._show_map)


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
    """Sliders that start at these fighters, with odds and a heatmap of the column `show` that follow them.

    The keywords are those of `duel` and `brawl`, but the odds are exact unless `trials` or `precision` is given.
    """
    try:
        import ipywidgets
    except ImportError:
        raise InputError('explore needs ipywidgets: in the project\'s folder, run pip install ".[notebooks]"') from None
    with session(**options) as work:
        book = work.book(game).amended(shorthand(start, plan_a, plan_b))
    if exact is None and not (trials is None and precision is None):
        exact = False
    show = Effort.parse(book.game, bool(exact), trials, precision, seed, show).show
    effort: dict[str, Any] = {"exact": exact, "trials": trials, "precision": precision, "seed": seed, "show": show}
    effort |= {name: options.get(name) for name in ("jobs", "scheduler", "cache")}
    first, second = book.game.showcase.sides
    sweep = Sweep.of(book, first if a is None else a, second if b is None else b)
    return Explorer(sweep, ipywidgets, effort, {"explain": explain, "beside_exact": beside_exact})
