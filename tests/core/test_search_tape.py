import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.experiments.search_run import GAMES, SearchSettings, record_search
from mbrl_core.worlds.game import position_after


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("first", "last"), [(1, 250), (250, 400), (9750, 10_000)])
def test_replaying_a_window_rebuilds_the_untraced_search(game, first, last):
    tables = record_search(SearchSettings(game=game, moves=(3,), simulations=last)).window(first, last).tables
    nodes, candidates = tables["nodes"].copy(), tables["candidates"]
    for iteration in range(first, last + 1):
        backups = tables["backups"][tables["backups"]["iteration"] == iteration][::-1]
        weighed = candidates[candidates["iteration"] == iteration]
        visits, parent_visits = nodes["visits"][weighed["node"]], nodes["visits"][nodes["parent"][weighed["node"]]]
        assert weighed["bonus"] == pytest.approx(1.41 * np.sqrt(np.log(parent_visits) / visits))
        assert weighed["score"] == pytest.approx(nodes["value"][weighed["node"]] + weighed["bonus"])
        for depth in set(weighed["depth"]):
            rivals = weighed[weighed["depth"] == depth]
            assert rivals["node"][rivals["score"].argmax()] == backups["node"][depth + 1]
        assert np.array_equal(backups["gain"][2:], -backups["gain"][1:-1])
        nodes["visits"][backups["node"]], nodes["value"][backups["node"]] = backups["visits"], backups["value"]

    plain = mb.mcts(GAMES[game].rules, [3], last, 1.41)
    children = nodes[1:][nodes["parent"][1:] == 0]
    assert np.array_equal(children["visits"], plain.visits[children["move"]])
    assert np.array_equal(children["value"], plain.values[children["move"]])
    assert children["visits"].sum() == last


def test_each_node_shows_the_board_that_its_moves_lead_to():
    rules = mb.ConnectFour()
    tables = record_search(SearchSettings(game="connect-four", moves=(3,))).window(0, 100).tables
    nodes, boards = tables["nodes"], tables["boards"]["stone"].reshape(-1, 42)

    def moves_to(node):
        return [*moves_to(nodes["parent"][node]), int(nodes["move"][node])] if node else [3]

    for node, board in enumerate(boards):
        position = position_after(rules, moves_to(node))
        assert board.tolist() == [rules.stone(position, cell) for cell in range(42)]
    assert np.array_equal(tables["changes"]["cell"] % 7, tables["rollouts"]["move"])
