"""Best play in a zero-sum game of chance, level by level from the end of the game back.

A node has two values: the *lead*, which is A's chance of victory less B's, and the *delay*, the rounds still to come.
A *level* is some nodes that are solved together, and its *junctions* are a few of them that cut all its cycles.

A level is solved by policy iteration: guess the junctions' values, choose best at every node given those, work out what
those choices really make the junctions worth, and repeat until nothing changes.

A game that never ends is worth 0, so whoever is behind may stall, and whoever is ahead must not. One more round of
waiting changes no value, so policy iteration alone would see neither. The game is therefore solved as if it stopped,
at a lead of 0, once in a billion times that it came to a junction. The values that are reported are the true game's.
"""

from collections.abc import Callable
from copy import copy

import numpy as np

from analyzer import progress
from analyzer.markov.choosing import Choices, SecretChoices, first_choices
from analyzer.markov.elimination import Values
from analyzer.markov.game_graph import DELAY, LEAD, GameGraph, Play
from analyzer.markov.graph import Index
from analyzer.markov.levels import ESTIMATE, Layout, Level

MOST_GAIN = 2e-6
"""Of the lead, by a best reply. That is 1e-6 of a score, which runs from 0 to 1 where the lead runs from -1 to 1."""
_STOP_CHANCE = 1e-9
_SETTLED = 1e-13
_HARMLESS_GAIN = 1e-8
_STEPS_TOGETHER, _MOST_STEPS = 12, 100


class NoBestPlay(Exception):
    """No play was found that a best reply cannot beat. Some games have none, but only ever better ones."""


Choose = Callable[[Choices, Values], None]


def _both_choose(choices: Choices, payoffs: Values) -> None:
    choices.both_choose(payoffs)


def _a_replies(choices: Choices, payoffs: Values) -> None:
    choices.a_replies(payoffs)


def _b_replies(choices: Choices, payoffs: Values) -> None:
    choices.b_replies(payoffs)


class _LevelSolver:
    def __init__(self, level: Level) -> None:
        self._level = level
        self.choices = [first_choices(*stage.shape) for stage in level.stages]

    def _one_pass(
        self, choose: Choose | None, quantity: int, at_junctions: Values | float, stop_chance: float = _STOP_CHANCE
    ) -> Values:
        """Let the players choose at every node, given the junctions' values, and return what those then become."""
        level = self._level
        level.estimate(quantity, at_junctions)
        for stage, choices in zip(level.stages, self.choices, strict=True):
            cells = level.cells(stage)
            if choose:
                choose(choices, cells[..., ESTIMATE])
            level.table[stage.nodes] = choices.mean(cells)
        return level.at_junctions(quantity, stop_chance)

    def _iterate(
        self, choose: Choose, quantity: int, values: Values, most_steps: int, stop_chance: float = _STOP_CHANCE
    ) -> tuple[Values, bool]:
        """Repeat passes until the junctions' values stay as they are. Return those, and whether they did."""
        for _ in range(most_steps):
            before, values = values, self._one_pass(choose, quantity, values, stop_chance)
            if np.allclose(values, before, rtol=_SETTLED, atol=_SETTLED):
                return values, True
        return values, False

    def _fill_the_table(self) -> None:
        """Work out what the present choices come to, without changing any."""
        self._one_pass(choose=None, quantity=LEAD, at_junctions=0.0)

    def _find_best_play(self) -> bool:
        """Choose best at every node, and say whether the choices settled."""
        values = self._one_pass(_both_choose, LEAD, 0.0)
        if not self._level.has_cycles:
            return True
        values, settled = self._iterate(_both_choose, LEAD, values, _STEPS_TOGETHER)
        # Changing together is quick, but can go round in circles. If A changes only once B has no better reply, he
        # gains with every step (Hoffman and Karp, 1966).
        for _ in range(_MOST_STEPS):
            if settled:
                break
            values, _ = self._iterate(_b_replies, LEAD, values, _MOST_STEPS)
            values, settled = self._iterate(_both_choose, LEAD, values, 1)
        return settled

    def _saved(self) -> list[Choices]:
        return list(map(copy, self.choices))

    def _restore(self, saved: list[Choices]) -> None:
        self.choices = list(map(copy, saved))
        self._fill_the_table()

    def _most_gain(self) -> float:
        """Return the most that either player gains, from any node, by a best reply to the other's play."""
        level, play, gain = self._level, self._saved(), 0.0
        leads = level.at_nodes(LEAD, 0)
        for reply, sign in ((_a_replies, 1), (_b_replies, -1)):
            # With a chance of stopping he finds where to stall, and with none, where to wait for a rare mistake.
            for stop_chance in (_STOP_CHANCE, 0) if level.has_cycles else (0,):
                self._iterate(reply, LEAD, level.at_junctions(LEAD, stop_chance), _MOST_STEPS, stop_chance)
                gain = max(gain, float((sign * (level.at_nodes(LEAD, 0) - leads)).max()))
            self._restore(play)
        return gain

    def _hasten_the_end(self) -> float:
        """Among options that are equally good, take the quickest. Return the most that a best reply then gains."""
        safe_play = self._saved()
        delays = self._level.at_junctions(DELAY, _STOP_CHANCE)
        self._iterate(lambda choices, own: choices.take_the_quickest(own), DELAY, delays, _STEPS_TOGETHER)
        gain = self._most_gain()
        if gain <= _HARMLESS_GAIN:
            return gain
        # The quickest play counts on a foe who helps to end the fight, and this foe need not.
        self._restore(safe_play)
        return self._most_gain()

    def solve(self) -> float:
        """Find best play, and return the most that a best reply gains against it within this level."""
        settled = self._find_best_play()
        # Where both choose at once and unseen, best play mixes its options, and a tiny share is only rounding.
        is_secret = any(isinstance(choices, SecretChoices) for choices in self.choices)
        if is_secret:
            for choices in self.choices:
                choices.drop_tiny_shares()
            self._fill_the_table()

        true_leads = self._level.at_junctions(LEAD, stop_chance=0)
        self._one_pass(lambda choices, leads: choices.mark_ties(leads), LEAD, true_leads)
        if any(choices.has_ties for choices in self.choices):
            return self._hasten_the_end()
        if settled and not is_secret:
            return 0.0  # The last pass has shown that no open choice can be bettered.
        return self._most_gain()


def _write(mixes: Values, firsts: Index, chosen: Values) -> None:
    """Copy some nodes' mixes, by (node, option), into those of the whole graph, where they start at `firsts`."""
    mixes[firsts[:, None] + np.arange(chosen.shape[1])] = chosen


def solve(graph: GameGraph) -> Play:
    """Return best play. Among equally good options it takes that which ends the game soonest, and then the first."""
    layout = Layout.of(graph)
    values = np.concatenate([np.zeros((graph.size, 2)), graph.endings])  # By (node or ending, LEAD or DELAY).
    # The chance that A picks each of his options, the rows, and that B picks each of his, the columns.
    rows, columns = np.zeros(graph.row_counts.sum()), np.zeros(graph.column_counts.sum())
    scratch = np.zeros(len(values), np.intp)
    gain = 0.0  # A reply can gain in each level that it passes through, so the gains add up.
    with progress.task("Solving best play", graph.size) as advance:
        for nodes in layout.levels(graph):
            level = Level(graph, layout, nodes, values, scratch)
            solver = _LevelSolver(level)
            gain += solver.solve()
            if not gain <= MOST_GAIN:
                raise NoBestPlay
            values[nodes, LEAD] = level.at_nodes(LEAD, stop_chance=0)
            values[nodes, DELAY] = level.at_nodes(DELAY, _STOP_CHANCE)
            for stage, choices in zip(level.stages, solver.choices, strict=True):
                mixes = choices.mixes()
                _write(rows, graph.first_row[nodes[stage.nodes]], mixes.rows)
                _write(columns, graph.first_column[nodes[stage.nodes]], mixes.columns)
            advance(nodes.size)
    return Play(rows, columns, values[: graph.size])
