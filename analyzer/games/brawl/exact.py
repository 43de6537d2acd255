"""The exact columns of a brawl whose every choice is settled."""

import numpy as np
from numpy.typing import NDArray

from analyzer import progress
from analyzer.games.brawl.cycles import Core, Links, Stage, staged, through
from analyzer.games.brawl.graph import BLACKOUT, Graph, Index
from analyzer.games.brawl.ladder import Ladder, Values, rungs

QUANTITIES = 7


class _System:
    """Turns gains into values on one rung, under a policy."""

    def __init__(self, links: Links, taken: Index) -> None:
        self._links, self._taken = links, taken
        self._core = Core(links, taken[links.stages[0].situations])

    def solve(self, gains: Values) -> Values:
        """Both are (situations, cells, quantities). `gains` is used up."""
        core, *outer = self._links.stages
        gains[core.situations] = self._core.solve(gains[core.situations])
        cells = np.arange(gains.shape[1])
        for stage, matrix in zip(outer, self._links.outer, strict=True):
            gains[stage.situations] += through(matrix, gains)[self._taken[stage.situations] - stage.moves.start, cells]
        return gains


def _by_move(graph: Graph, branches: NDArray[np.bool_]) -> Values:
    return np.bincount(graph.move[branches], graph.chance[branches], graph.owner.size).astype(float)


def columns(graph: Graph, *, criticals: bool = True) -> list[float]:
    """The row of a fight with no round limit. Without `criticals`, those two columns are NaN."""
    blind = graph.policy.blind
    stages = [Stage(slice(0, graph.size), slice(0, graph.owner.size))]
    if not blind:
        graph, stages = staged(graph)
    every = np.ones(graph.move.size, bool)
    links = Links(graph, stages, every)

    # A's KO, A's choke, B's KO, B's choke, and the turns summed over the fights that end.
    ends = np.zeros((graph.owner.size, 5))
    for choker in (0, 1):
        ends[:, 1 + 2 * choker] = _by_move(graph, (graph.after == BLACKOUT) & (graph.actor != choker))
    tracks = [(Ladder(graph, np.eye(5)[[0, 2]].tolist(), ends, every), links)]
    for striker in (0, 1) if criticals else ():
        # For the chance of at least one critical, the first one ends the story.
        lands = graph.critical & (graph.actor == striker)
        own_links = Links(graph, stages, ~lands) if (lands & graph.harmless).any() else links
        tracks.append((Ladder(graph, [[0], [0]], _by_move(graph, lands)[:, None], ~lands), own_links))

    systems: dict[Links, _System] = {}
    results: list[Values] = []
    with progress.task("Working out the odds", graph.hp[0] * graph.hp[1]) as advance:
        for rung in rungs(graph):
            cells = np.arange(rung.hp[0].size)
            if not (blind and systems):
                ranks = graph.policy.ranks[0] if blind else graph.policy.at(*rung.hp)
                taken = graph.first_move[:-1, None] + ranks.T
                systems = {used: _System(used, taken) for used in {used for _, used in tracks}}
            results = []
            for ladder, used in tracks:
                gains = ladder.gains(rung)
                values = gains if blind else gains[taken, cells]
                if results:
                    values = systems[used].solve(values)
                else:
                    values[..., :4] = systems[used].solve(values[..., :4].copy())
                    ending = graph.fresh[:, None] * (values[..., 0] + values[..., 1] + values[..., 2] + values[..., 3])
                    values[..., 4:] = systems[used].solve(values[..., 4:] + ending[..., None])
                ladder.store(rung, values)
                results.append(values)
            advance(cells.size)

    by_start = np.concatenate([values[graph.starts, 0] for values in results], axis=1)
    a_ko, a_choke, b_ko, b_choke, turns, *crits = (graph.start_chances @ by_start).tolist()
    # Round r holds turns 2r - 1 and 2r. The turn is odd if the fight ends in the turn of whoever went first.
    odd = graph.start_chances @ [by_start[0, 0] + by_start[0, 3], by_start[1, 2] + by_start[1, 1]]
    undecided = 1 - (a_ko + a_choke + b_ko + b_choke)
    return row((a_ko, a_choke, b_ko, b_choke), undecided if undecided > 1e-12 else 0.0, crits, (turns + odd) / 2)


def row(endings: tuple[float, ...], undecided: float, criticals: list[float], rounds: float) -> list[float]:
    """The game's columns, from A's KO and choke, B's KO and choke, and rounds summed over the fights that end."""
    a_ko, a_choke, b_ko, b_choke = endings
    chances = np.clip([a_ko + a_choke, b_ko + b_choke, undecided, *endings, *(criticals or [np.nan] * 2)], 0, 1)
    return [*chances.tolist(), rounds / sum(endings) if sum(endings) > 0 else np.nan]
