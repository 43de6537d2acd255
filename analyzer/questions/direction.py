"""Which way a stat helps. More Strength is better, but so is a lower roll needed to hit, so it is measured."""

from contextlib import suppress

from analyzer.errors import InputError, RulesFail
from analyzer.model.matchups import AnyMatchup
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

MORE, LESS, NEITHER = 1, -1, 0
_MOST_STEPS = 4
"""One step may change nothing, as when a save of 7 becomes 6 against a weapon that pierces."""
_SAME = 1e-9


def value_of(book: Rulebook, a: Character, stat: str) -> int | None:
    """Return A's stat, as he was given it or else as the game works it out. Return None if it holds dice."""
    value = getattr(book.fighter(a, "a"), stat)
    if value is None:
        value = getattr(book.side(a, "a"), stat)
    return value if isinstance(value, int) else None


def with_value(book: Rulebook, a: Character, b: Character, stat: str, value: int) -> AnyMatchup | None:
    """Return the matchup in which A's stat has this value, or None if that is past one of the game's limits."""
    try:
        return book.amended({f"a.{stat}": value}).matchup(a, b)
    except InputError:
        return None


def helpful_step(book: Rulebook, a: Character, b: Character, stat: str, runner: Runner, fallback: Fallback) -> int:
    """Return MORE (1) if a higher stat helps A against B, LESS (-1) if a lower one does, and NEITHER (0) otherwise.

    A's score with one step more is compared with his score with one step less. If they are the same, two steps are
    tried, and so on up to four. The game is one of one fighter against one.
    """
    own = value_of(book, a, stat)
    if own is None:
        return NEITHER

    def score_at(value: int) -> tuple[float, float]:
        """Return A's score and its noise. A value that the game cannot play counts as his own."""
        matchup = with_value(book, a, b, stat, value)
        if matchup is not None:
            with suppress(RulesFail):
                return _score(book, matchup, runner, fallback)
        return _score(book, book.matchup(a, b), runner, fallback)

    for steps in range(1, _MOST_STEPS + 1):
        higher, noise_of_higher = score_at(own + steps)
        lower, noise_of_lower = score_at(own - steps)
        if abs(higher - lower) > noise_of_higher + noise_of_lower + _SAME:
            return MORE if higher > lower else LESS
    return NEITHER


def _score(book: Rulebook, matchup: AnyMatchup, runner: Runner, fallback: Fallback) -> tuple[float, float]:
    """Return A's victories plus half of the fights that nobody wins, and the half-width of that score's interval."""
    found = finding.find_each(book.game, [matchup], fallback, runner)
    won, lost = found.column("a_victory"), found.column("b_victory")
    score = (1 + won.value[0] - lost.value[0]) / 2
    noise = (finding.half_width(won)[0] + finding.half_width(lost)[0]) / 2
    return float(score), float(noise)


def lead_step(book: Rulebook, a: Character, b: Character, stat: str, runner: Runner, fallback: Fallback) -> int:
    """Return the step that gives A a lead in the stat: LESS if that is what helps him, and otherwise MORE."""
    if book.game.mechanic is None:  # The brawl's stats are all better high, and it is slow to solve.
        return MORE
    return helpful_step(book, a, b, stat, runner, fallback) or MORE
