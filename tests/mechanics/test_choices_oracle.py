"""Best play in a designer's steps, against the reference rows and against plain recursion over random programs."""

import random

import numpy as np
import pytest
import tomli_w
from oracles import choices_by_recursion
from support.helpers import DATA, assert_simulation_fits, reference, settings_of, write

import analyzer
from analyzer.games.duel.rules import fight_of
from analyzer.markov import best_play
from analyzer.markov.game_graph import LEAD
from analyzer.settings.rulebook import Rulebook

FIGHTS = {(row["config"], row["a"], row["b"], row["settings"]): row for row in reference("choices.csv")}

OPENING = [
    {"do": "me.x = d2"},
    {"do": 'me.x = choose("stance", 0, 2)'},
    {"do": 'if me.luck and choose("lunge"):\n    me.luck -= 1\n    me.x = 2\nelif choose("guard"):\n    me.x = d2'},
    {"order": "d2", "do": 'me.x = d3\nif me.luck and choose("again"):\n    me.luck -= 1\n    me.x = d3'},
    {"order": "me.luck", "ties": "together", "do": 'me.x = choose("bid", 1, me.wounds)'},
    {
        "order": "me.attacker",
        "do": 'me.x = 1\nwhile 0 < me.x < 3 and choose("press"):\n    me.x = me.x + 1 if d3 > 1 else 0',
    },
]
BLOW = [
    {"do": "if (me.x - foe.x) % 3 == 1: foe.wounds -= 1"},
    {"do": "if me.x + d2 > foe.x + 2: foe.wounds -= d2"},
    {"do": 'if choose("all out"):\n    foe.wounds -= d3 <= me.x\n    me.wounds -= d3 < foe.x'},
    {"order": "me.x", "do": 'if choose("attack"):\n    if d4 <= me.x: foe.wounds -= 1\n    else: me.wounds -= 1'},
    {
        "order": "foe.wounds",
        "repeat": "me.x > 0",
        "do": 'if me.x > 0:\n    me.x -= 1\n    if foe.x > 0 and choose("parry"): foe.x -= 1\n'
        "    else: foe.wounds -= d2 - 1",
    },
    {
        "repeat": "me.x > 1",
        "do": 'me.x -= 1\nif choose("feint"): me.wounds -= d3 == foe.x\nelse: foe.wounds -= d4 == 1',
    },
]


def score_of(odds):
    return odds.a_victory + odds.undecided / 2


@pytest.mark.parametrize("row", FIGHTS.values(), ids=lambda row: f"{row['config']} {row['a']} v {row['b']}")
def test_reference_fights(row):
    options = {"config": DATA / row["config"], "settings": settings_of(row), "jobs": 1}
    exact = analyzer.duel(row["a"], row["b"], exact=True, **options)
    assert score_of(exact) == pytest.approx(float(row["score"]), abs=1e-6)
    assert_simulation_fits(analyzer.duel(row["a"], row["b"], trials=50_000, **options), exact.row)


def random_game(seed):
    """The seeds up to 35 go through every opening with every blow."""
    rng = random.Random(seed)
    steps = [OPENING[seed % len(OPENING)], BLOW[seed // len(OPENING) % len(BLOW)]]
    named = [{"name": f"Step {number}", **step} for number, step in enumerate(steps)]
    write("balance.toml", tomli_w.dumps({"stats": {"luck": 0, "wounds": 1}, "steps": named}))
    fighters = [(rng.randint(1, 3), rng.randint(0, 1)) for _ in "ab"]
    return steps, fighters, [f"wounds={wounds} luck={luck}" for wounds, luck in fighters]


@pytest.mark.filterwarnings("ignore:.*nothing reads")
@pytest.mark.parametrize("seed", range(36))
def test_the_score_is_that_of_plain_recursion(seed):
    steps, fighters, texts = random_game(seed)
    max_rounds = 1 + seed % 3
    odds = analyzer.duel(*texts, exact=True, config="balance.toml", settings={"max_rounds": max_rounds})
    assert score_of(odds) == pytest.approx(choices_by_recursion.score(steps, *fighters, max_rounds), abs=1e-7)


def leads_by_a_best_reply(graph, play, side):
    """Policy iteration for the side that replies, in a game that stops once in a billion steps."""
    node = np.repeat(np.arange(graph.size), graph.cell_counts)
    row, column = np.divmod(np.arange(node.size) - graph.first_cell[node], graph.column_counts[node])
    row, column = row + graph.first_row[node], column + graph.first_column[node]
    own, first, other = (
        (row, graph.first_row, play.columns[column]) if side == "a" else (column, graph.first_column, play.rows[row])
    )
    size, cell = graph.size, np.repeat(np.arange(node.size), graph.edge_counts)
    moves = np.zeros((own.max() + 1, size + len(graph.endings)))
    np.add.at(moves, (own[cell], graph.target), other[cell] * graph.chance)
    onward, gains = (1 - 1e-9) * moves[:, :size], moves[:, size:] @ graph.endings[:, LEAD]
    taken = first.copy()
    for _ in range(50):
        leads = np.linalg.solve(np.eye(size) - onward[taken], gains[taken])
        scores = (onward @ leads + gains) * (1 if side == "a" else -1)
        best = first + [own_scores.argmax() for own_scores in np.split(scores, first[1:])]
        is_better = scores[best] > scores[taken] + 1e-13
        if not is_better.any():
            break
        taken[is_better] = best[is_better]
    return leads


@pytest.mark.filterwarnings("ignore:.*nothing reads")
@pytest.mark.parametrize("seed", [seed for seed in range(36) if seed not in (0, 6)])  # Those two have no choice.
def test_with_no_limit_a_best_reply_gains_nothing(seed):
    _, _, texts = random_game(seed)
    config = analyzer.load("balance.toml")
    game = config.game("duel")
    matchup = Rulebook.open(game, config).matchup(*texts)
    fight = fight_of(game.mechanic, matchup)
    graph = fight.exchange.whole_fight(0, 1, fight.start.tolist(), fight.schedule.at(1)).graph
    play = best_play.solve(graph)
    lead = 2 * score_of(analyzer.duel(*texts, exact=True, config=config)) - 1
    assert leads_by_a_best_reply(graph, play, "a")[0] == pytest.approx(lead, abs=2e-6)
    assert leads_by_a_best_reply(graph, play, "b")[0] == pytest.approx(lead, abs=2e-6)
