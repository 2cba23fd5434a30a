"""What Python tells the player about a search, the tree's file, and the arena's settings."""

import json
import re

import networkx as nx
import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.experiments.mcts.strength import strength
from mbrl_core.experiments.shared.search import tree_export
from mbrl_core.experiments.shared.search.paused_search import PausedSearch
from mbrl_core.experiments.shared.search.root_position import root_position_of
from mbrl_core.experiments.shared.search.run import Outcome, record_search, tree_file
from mbrl_core.experiments.shared.search.settings import SearchPageSettings
from mbrl_core.experiments.shared.search.tables import DRAWN_NODES
from mbrl_core.experiments.shared.search.words import why_not_answers
from mbrl_core.runtime.chunks import finished
from mbrl_core.worlds.game import play, position_after


def search_of(**settings):
    return finished(record_search(SearchPageSettings().changed(**settings)))


def endings_of(window, name):
    return {window.facts["endings"][ending] for ending in window.tables[name]["ending"]} - {""}


@pytest.mark.parametrize("final", ["visits", "value", "sample"])
@pytest.mark.parametrize("simulations", [1, 5, 14, 60])
def test_every_answer_agrees_with_the_move_played_and_its_numbers(final, simulations):
    for seed in range(25):
        run = search_of(game="connect-four", simulations=simulations, final=final, seed=seed)
        found = mb.mcts(mb.ConnectFour(), [], simulations, 1.41, seed, final=final)
        visits, q, played = found.visits, found.values.round(9), found.action
        for move, (heading, reason) in why_not_answers(run.here, run.outcomes[0]).items():
            assert ("choice" in heading) == (move == played)
            assert f"column {move}" in heading
            if move != played:
                assert re.search(f"column {played}(, which)? is played", reason)
                assert ("no visits" in reason) == (visits[move] == 0)
            if move != played and visits[move]:
                is_outvisited = final == "visits" and visits[move] < visits[played]
                assert ("but visits decide" in reason) == (is_outvisited and q[move] > q[played])
                assert ("tie" in reason) == {"visits": not is_outvisited, "value": q[move] == q[played]}.get(
                    final, False
                )


@pytest.mark.parametrize(
    ("final", "visits", "values", "choice", "rejection"),
    [
        ("visits", [5, 5], [0.201, 0.2], "The tie goes to the higher Q, 0.201 against 0.200.", "0.201 against 0.200."),
        ("visits", [6, 6], [3e-17, 0], "The tie is broken arbitrarily.", "Both have Q 0.00, and the tie is broken"),
        ("value", [4, 2], [0.5, 0.5], "The tie goes to more visits, 4 to 2.", "the tie goes to more visits."),
        ("sample", [1, 3], [0, 0], "a probability of 10%", "this one had probability 90%, and that one 10%."),
    ],
)
def test_ties_and_draws_are_named(final, visits, values, choice, rejection):
    padded = (np.array([row + [0] * 7]) for row in (visits, values))
    outcome = Outcome(0, np.array([sum(visits)]), *padded, np.ones(9) / 9, final, 0.5)
    answers = why_not_answers(root_position_of(SearchPageSettings()), outcome)
    assert choice in answers[0][1]
    assert rejection in answers[1][1]


@pytest.mark.parametrize(
    "settings",
    [
        {"game": "connect-four", "moves": (3, 3, 2), "reuse": True, "simulations": 20_000},
        {"game": "tic-tac-toe", "moves": (0, 4, 1), "expand": "all"},
        {"game": "table", "world": "lake", "horizon": 4, "simulations": 20_000},
        {"game": "table", "world": "lake", "model": "counts", "experience": 100},
    ],
)
def test_each_nodes_visits_are_accounted_for(settings):
    run = search_of(**settings)
    nodes = run.window(run.length - 5, run.length).tables["nodes0"]
    below = np.bincount(nodes["parent"][1:], nodes["visits"][1:], len(nodes))
    own = np.where(nodes["ending"], nodes["visits"], np.minimum(nodes["own"], nodes["visits"]))
    assert np.array_equal(nodes["visits"], own + below + nodes["undrawn"])
    assert nodes["own"][0] == settings.get("reuse", False)
    assert nodes["undrawn"].any() == (
        np.count_nonzero(PausedSearch(run.lanes[0]).run_to(run.length).nodes["visits"]) > DRAWN_NODES
    )


def test_endings_are_told_apart():
    near = {"game": "table", "world": "frozen-lake", "state": 14, "horizon": 2}
    window = search_of(**near).window(0, 200)
    expected = {"the episode is over", "the horizon of 2 steps is reached"}
    assert endings_of(window, "nodes0") == endings_of(window, "iterations0") == expected
    window = search_of(game="table", model="counts", experience=10).window(0, 30)
    expected = {"the learned model has no data for the action"}
    assert endings_of(window, "nodes0") == endings_of(window, "iterations0") == expected
    assert endings_of(search_of(moves=(0, 4, 1)).window(0, 200), "nodes0") == {"the game is over"}


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ({"world": "lake", "state": 15}, [-7, 1, 7, -1]),
        ({"world": "frozen-lake", "state": 9}, [-1, 4, 1, -4]),
        ({"world": "lake", "state": 15, "model": "last", "experience": 5000, "seed": 1}, [-7, 1, 7, -1]),
    ],
)
def test_a_slip_is_a_step_that_did_not_go_where_the_action_points(settings, steps):
    tables = search_of(game="table", horizon=1, **settings).window(0, 250).tables
    nodes, states = tables["nodes0"], tables["boards0"]["stone"][::2]
    actions = np.where(nodes["parent"] == 0, nodes["move"], nodes["move"][nodes["parent"]])
    went_elsewhere = (nodes["ending"] > 0) & (states != settings["state"] + np.array(steps)[actions])
    assert np.array_equal(nodes["isSlip"], went_elsewhere)
    assert went_elsewhere.any()


def test_the_winner_is_that_of_the_game_played_out():
    tables = search_of(moves=(4,)).window(0, 200).tables
    for row in tables["iterations0"]:
        path, rollout = (
            each[each["iteration"] == row["iteration"]] for each in (tables["backups0"], tables["rollouts0"])
        )
        *moves, last = [4, *tables["nodes0"]["move"][path["node"][-2::-1]].tolist(), *rollout["move"].tolist()]
        reward = play(mb.TicTacToe(), position_after(mb.TicTacToe(), moves), last)
        assert row["winner"] == {1: 0, -1: 1, 0: -1}[reward]


def test_with_all_children_added_selection_reaches_the_unvisited_ones():
    one, every = (search_of(expand=expand).window(0, 9).tables["iterations0"] for expand in ("one", "all"))
    assert (one["selected"].tolist(), every["selected"].tolist()) == ([1] * 9, [1] + [2] * 8)


def test_until_a_return_differs_from_zero_the_scale_is_one():
    candidates = search_of(game="table", horizon=5).window(0, 50).tables["candidates0"]
    assert set(candidates["c"]) == {1.41}


def test_depth_counts_the_nodes_that_are_not_drawn():
    run = search_of(game="connect-four", simulations=20_000, versus=True)
    graph = mb.mcts(mb.ConnectFour(), [], 20_000, 3.0).graph()
    assert run.window(19_990, 20_000).tables["depths1"]["deepest"][-1] == nx.dag_longest_path_length(graph)


def test_the_trees_file_has_positions_and_names():
    tree = nx.node_link_graph(json.loads(finished(tree_file(search_of(moves=(0, 4, 1))))))
    assert {"game": "Tic-tac-toe", "moves": [0, 4, 1], "action": 2, "nodes_left_out": 0}.items() <= tree.graph.items()
    assert tree.nodes[0] == {"visits": 300, "to_move": "second", "board": "XX./.O./..."}
    for parent, child, edge in tree.edges(data=True):
        cells = list(tree.nodes[parent]["board"].replace("/", ""))
        cells[edge["move"]] = {"first": "X", "second": "O"}[tree.nodes[parent]["to_move"]]
        assert "".join(cells) == tree.nodes[child]["board"].replace("/", "")
        assert (edge.keys(), edge["name"]) == (
            {"move", "reward", "value", "name"},
            tree.graph["move_names"][edge["move"]],
        )

    tree = nx.node_link_graph(json.loads(finished(tree_file(search_of(game="table", world="lake")))))
    [right] = [child for child, edge in tree[0].items() if edge["name"] == "right"]
    outcomes = {tree.nodes[child]["state"]: edge["probability"] for child, edge in tree[right].items()}
    assert (tree.nodes[0]["state"], outcomes) == (14, pytest.approx({15: 0.7, 7: 0.15, 21: 0.15}))


def test_a_large_trees_file_keeps_the_most_visited_nodes(monkeypatch):
    monkeypatch.setattr(tree_export, "MAX_EXPORTED_NODES", 100)
    run = search_of(game="connect-four", simulations=2000)
    text = tree_export.node_link_json(run.here, PausedSearch(run.lanes[0]).run_to(2000), False, 3)
    tree, whole = nx.node_link_graph(json.loads(text)), mb.mcts(mb.ConnectFour(), [], 2000, 1.41).graph()
    assert nx.is_arborescence(tree)
    assert 50 < len(tree) == len(whole) - tree.graph["nodes_left_out"] <= 100
    assert min(dict(tree.nodes("visits")).values()) > max(whole.nodes[node]["visits"] for node in whole - tree.nodes)


def arena_of(**settings):
    return finished(strength(SearchPageSettings(game="connect-four", games=4, simulations=40).changed(**settings)))


@pytest.mark.parametrize(
    "change",
    [{"c": 0.1}, {"simulations": 9}, {"rollout": "heuristic"}, {"final": "sample"}, {"reuse": True}, {"seed": 1}],
)
def test_the_arena_takes_each_search_setting(change):
    assert arena_of(**change).match.records != arena_of().match.records


def test_the_arena_adds_all_children_and_that_changes_no_move():
    result = arena_of(expand="all")
    assert (result.planners[0].expand, result.match.records) == ("all", arena_of().match.records)


@pytest.mark.parametrize(("method", "vary", "points"), [("mcts", "c", 8), ("rollout", "budget", 5), ("random", "", 1)])
def test_the_arena_varies_only_what_the_planner_has(method, vary, points):
    result = arena_of(method=method, vary="c")
    assert (result.vary, len(result.others), result.game) == (vary, points, "Connect Four")
    columns = mb.experiment("mcts", {"tab": "arena", "method": method, "vary": "c", "games": 2, "simulations": 9})
    assert set(columns) == {vary, "score", "score_low", "score_high"} - {""}
