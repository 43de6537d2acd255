"""Best play in small games, held against every reply that the other player has."""

from itertools import product

import numpy as np
import pytest

from analyzer.markov import best_play
from analyzer.markov.game_graph import DELAY, LEAD, GameGraph

A_WINS, B_WINS = "A wins", "B wins"


def graph_of(nodes, opens=None, groups=None):
    """Each node is a matrix, and each of its cells maps nodes or endings to their chances."""
    number = {A_WINS: len(nodes), B_WINS: len(nodes) + 1}
    cells = [cell for node in nodes for row in node for cell in row]
    return GameGraph(
        row_counts=np.array([len(node) for node in nodes]),
        column_counts=np.array([len(node[0]) for node in nodes]),
        opens_a_round=np.array(opens or [True] * len(nodes)),
        group=np.array(groups or range(len(nodes))),
        edge_counts=np.array([len(cell) for cell in cells]),
        target=np.array([number.get(target, target) for cell in cells for target in cell]),
        chance=np.array([chance for cell in cells for chance in cell.values()], float),
        endings=np.array([[1.0, 0], [-1, 0]]),
    )


def best_reply(nodes, graph, play, side):
    """The leads when one side knows the other's mixes. Each of his replies is played for 2 ** 45 steps."""
    size = len(nodes)
    moves = np.zeros((size, 3, size + 2))
    for number, node in enumerate(nodes):
        rows = play.rows[graph.first_row[number] :][: len(node)]
        columns = play.columns[graph.first_column[number] :][: len(node[0])]
        for option in range(3):
            for r, row in enumerate(node):
                for c, cell in enumerate(row):
                    share = (
                        (r == option % len(node)) * columns[c] if side == "a" else (c == option % len(row)) * rows[r]
                    )
                    for target, chance in cell.items():
                        moves[number, option, {A_WINS: size, B_WINS: size + 1}.get(target, target)] += share * chance
    options = (range(len(node) if side == "a" else len(node[0])) for node in nodes)
    chains = np.array([np.vstack([moves[range(size), reply], np.eye(size + 2)[size:]]) for reply in product(*options)])
    for _ in range(45):
        chains = chains @ chains
        chains /= chains.sum(axis=2, keepdims=True)
    leads = chains[:, :size, size] - chains[:, :size, size + 1]
    return leads.max(axis=0) if side == "a" else leads.min(axis=0)


def random_game(rng, shapes):
    size = int(rng.integers(2, 7))
    targets = [*range(size), *range(size), A_WINS, B_WINS]

    def cell():
        chosen = {targets[place] for place in rng.integers(len(targets), size=rng.integers(1, 4))}
        return dict.fromkeys(sorted(chosen, key=str), 1 / len(chosen))

    drawn = (shapes[place] for place in rng.integers(len(shapes), size=size))
    nodes = [[[cell() for _ in range(columns)] for _ in range(rows)] for rows, columns in drawn]
    return nodes, graph_of(nodes, (rng.random(size) < 0.5).tolist(), rng.integers(3, size=size).tolist())


@pytest.mark.parametrize("seed", range(30))
def test_no_reply_gains_against_open_play(seed):
    nodes, graph = random_game(np.random.default_rng(seed), [(1, 1), (2, 1), (1, 2), (3, 1), (1, 3)])
    play = best_play.solve(graph)
    for side in "ab":
        assert best_reply(nodes, graph, play, side) == pytest.approx(play.values[:, LEAD], abs=1e-7)


def test_one_who_is_behind_waits_for_ever_and_one_who_is_ahead_does_not():
    for odds, rows, lead in ((0.4, [1, 0], 0), (0.6, [0, 1], 0.2)):
        play = best_play.solve(graph_of([[[{0: 1}], [{A_WINS: odds, B_WINS: 1 - odds}]]]))
        assert (play.rows.tolist(), play.values[0, LEAD]) == (rows, pytest.approx(lead))


def test_among_sure_wins_the_quickest_is_taken_and_then_the_first():
    slow, quick = {0: 0.5, A_WINS: 0.5}, {A_WINS: 1}
    play = best_play.solve(graph_of([[[slow], [quick], [quick]]]))
    assert (play.rows.tolist(), play.values[0, DELAY]) == ([0, 1, 0], pytest.approx(1))


def test_one_who_can_win_does_not_count_on_his_foe_to_end_it():
    # B may give up at once, which would be quickest. But he may also wait, so A has to take his slow way.
    play = best_play.solve(graph_of([[[{1: 1}], [{0: 0.9, A_WINS: 0.1}]], [[{0: 1}, {A_WINS: 1}]]]))
    assert play.rows[:2].tolist() == [0, 1]


def test_a_secret_choice_is_mixed():
    # A gains 1 from two tails, 0.5 from two heads, and loses 1 otherwise. He shows heads 4 times in 7, for -1/7.
    heads = {A_WINS: 0.75, B_WINS: 0.25}
    play = best_play.solve(graph_of([[[heads, {B_WINS: 1}], [{B_WINS: 1}, {A_WINS: 1}]]]))
    assert (play.rows[0], play.values[0, LEAD]) == pytest.approx((4 / 7, -1 / 7))
