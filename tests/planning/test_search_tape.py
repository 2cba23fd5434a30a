import json

import networkx as nx
import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.experiments.rollouts.run import RolloutSettings, record_rollouts
from mbrl_core.experiments.shared.search.game_run import record_game
from mbrl_core.experiments.shared.search.root_position import GAMES, root_position_of
from mbrl_core.experiments.shared.search.run import record_search, tree_file
from mbrl_core.experiments.shared.search.settings import SearchPageSettings
from mbrl_core.runtime.chunks import finished
from mbrl_core.settings import Refusal
from mbrl_core.worlds.game import position_after


def search_of(**settings):
    return finished(record_search(SearchPageSettings().changed(**settings)))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("first", "last", "expand"), [(1, 150, "one"), (100, 200, "all"), (9900, 10_000, "one")])
def test_replaying_a_window_rebuilds_the_untraced_search(game, first, last, expand):
    search = search_of(game=game, world="lake", moves=(1,), simulations=last, expand=expand)
    tables = search.window(first, last).tables
    nodes, candidates = tables["nodes0"].copy(), tables["candidates0"]
    for iteration in range(first, last + 1):
        backups = tables["backups0"][tables["backups0"]["iteration"] == iteration][::-1]
        weighed = candidates[candidates["iteration"] == iteration]
        visits, parent_visits = nodes["visits"][weighed["node"]], nodes["visits"][nodes["parent"][weighed["node"]]]
        bonus = np.where(visits, weighed["c"] * np.sqrt(np.log(parent_visits) / np.maximum(visits, 1)), np.inf)
        assert weighed["bonus"] == pytest.approx(bonus)
        assert weighed["score"] == pytest.approx(nodes["value"][weighed["node"]] + bonus)
        for depth in set(weighed["depth"]):
            rivals = weighed[weighed["depth"] == depth]
            assert rivals["node"][rivals["score"].argmax()] == backups["node"][depth + 1]
        if game != "table":
            assert (weighed["c"] == 1.41).all()
            assert np.array_equal(backups["gain"][2:], -backups["gain"][1:-1])
        nodes["visits"][backups["node"]], nodes["value"][backups["node"]] = backups["visits"], backups["value"]

    plain = mb.mcts(search.here.rules, search.here.moves, last, 1.41, expand=expand)
    children = nodes[1:][nodes["parent"][1:] == 0]
    assert np.array_equal(children["visits"], plain.visits[children["move"]])
    assert np.array_equal(children["value"], plain.values[children["move"]])
    assert np.array_equal(search.outcomes[0].visits[-1], plain.visits)
    assert children["visits"].sum() == last


def test_each_node_shows_the_board_that_its_moves_lead_to():
    rules, tables = mb.ConnectFour(), search_of(game="connect-four", moves=(3,)).window(0, 100).tables
    nodes, boards = tables["nodes0"], tables["boards0"]["stone"].reshape(-1, 42)

    def moves_to(node):
        return [*moves_to(nodes["parent"][node]), int(nodes["move"][node])] if node else [3]

    for node, board in enumerate(boards):
        position = position_after(rules, moves_to(node))
        assert board.tolist() == [rules.stone(position, cell) for cell in range(42)]
    assert np.array_equal(tables["changes0"]["cell"] % 7, tables["rollouts0"]["move"])


def test_a_reused_tree_is_the_last_turns_subtree():
    earlier = mb.mcts(mb.ConnectFour(), [3], 2000, 1.41).graph()
    node = 0
    for move in (3, 2):
        [node] = [child for child, edge in earlier[node].items() if edge["move"] == move]
    search = search_of(game="connect-four", moves=(3, 3, 2), simulations=2000, reuse=True)
    inherited = search.window(0, 1).tables["nodes0"]["inherited"]
    below = [earlier.nodes[each]["visits"] for each in {node} | nx.descendants(earlier, node)]
    assert sorted(inherited[inherited > 0]) == sorted(below)
    tree = nx.node_link_graph(json.loads(finished(tree_file(search))))
    assert nx.is_arborescence(tree)
    assert tree.nodes[0]["visits"] == 2000 + max(below) > 2010


def test_reuse_follows_the_slip_that_really_happened():
    search = search_of(
        game="table", world="lake", model="counts", experience=20_000, moves=(1,), simulations=2000, reuse=True
    )
    assert search.window(0, 1).tables["nodes0"]["inherited"][0] > 10


def test_the_same_stones_have_other_legal_moves_after_a_ko():
    ko = SearchPageSettings().changed(game="go", moves=(6, 7, 10, 13, 16, 17, 0, 11, 12))
    remembered, forgotten = root_position_of(ko), root_position_of(ko.without_history())
    assert remembered.stones == forgotten.stones
    assert set(forgotten.legal) - set(remembered.legal) == {11} == set(remembered.position_facts()["repeats"])


def test_move_lists():
    base = SearchPageSettings(game="connect-four")
    assert base.with_move_list("[3, 3, 2]").moves == base.with_move_list("332").moves == (3, 3, 2)
    assert base.changed(game="go").with_move_list("c3 A5, pass").moves == (12, 0, 25)
    with pytest.raises(ValueError, match=r"move 7 \(0\) is illegal"):
        base.with_move_list("0000000")
    with pytest.raises(ValueError, match=r"move 2 \(x\)"):
        base.with_move_list("3 x")


def test_the_search_answers_a_move_and_plays_itself_to_the_end():
    frames = finished(record_game(SearchPageSettings(moves=(0, 4, 1), simulations=2000))).facts["frames"]
    assert frames[-1]["moves"] == [0, 4, 1, 2]
    assert [frame["isHumans"] for frame in frames] == [True, False, True, False, True]
    watched = finished(record_game(SearchPageSettings(human="neither", simulations=10_000))).facts["frames"]
    assert (len(watched), watched[-1]["reward"]) == (10, 0)
    walked = finished(record_game(SearchPageSettings(game="table", human="neither", simulations=3000))).facts["frames"]
    assert walked[-1]["reward"] == 1


def test_rollout_windows_show_the_rollouts_behind_the_estimates():
    run = finished(record_rollouts(RolloutSettings(rounds=300)))
    tables = run.window(251, 260).tables
    assert run.means[-1] == pytest.approx(mb.rollout(mb.TicTacToe(), rollouts=300).values)
    for label, result in enumerate(tables["estimates"]["result"], 1):
        moves = tables["rollouts"]["move"][tables["rollouts"]["iteration"] == label].tolist()
        assert root_position_of(RolloutSettings(moves=moves)).reward == result


def test_too_much_work_is_refused_at_once():
    with pytest.raises(Refusal, match="the limit is"):
        next(record_search(SearchPageSettings(game="go", board=9, rollout="heuristic", simulations=10**6)))
