import shutil

import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.chunks import finished
from mbrl_core.experiments.alphazero_settings import AlphaZeroSettings
from mbrl_core.experiments.guided_search import GuidedSearch, Study, record_guided_game, record_guided_search, recovery
from mbrl_core.experiments.pretrained import shipped
from mbrl_core.experiments.search_parts import BUDGETS, record_parts
from mbrl_core.experiments.self_play_run import exam


def settings(**changes):
    return AlphaZeroSettings().changed(**changes)


@pytest.mark.parametrize("game", ["tic-tac-toe", "connect-four", "go-5"])
def test_replaying_the_tape_rebuilds_the_untraced_search(game):
    search = finished(record_guided_search(Study.of(settings(game=game, moves=(1,), simulations=150))))
    tables = search.window(60, 150).tables
    nodes = tables["nodes0"].copy()
    for iteration in range(60, 151):
        weighed, backups, judged = (
            tables[name][tables[name]["iteration"] == iteration] for name in ("candidates0", "backups0", "evaluations0")
        )
        edges = nodes[weighed["node"]]
        bonus = 1.41 * edges["prior"] * np.sqrt(nodes["visits"][edges["parent"]]) / (1 + edges["visits"])
        assert weighed["score"] == pytest.approx(edges["value"] + bonus, abs=1e-6)
        assert np.abs(judged["value"]).tolist() in ([], [pytest.approx(abs(backups["gain"][0]))])
        nodes["visits"][backups["node"]], nodes["value"][backups["node"]] = backups["visits"], backups["value"]
    children = nodes[1:][nodes["parent"][1:] == 0]
    plain = mb.mcts(search.here.rules, [1], 150, 1.41, network=mb.pretrained(game))
    assert np.array_equal(children["visits"], plain.visits[children["move"]])


def test_a_smaller_prior_takes_longer_to_recover_and_the_count_is_the_searchs_own():
    search = GuidedSearch.of(settings(moves=(0, 4, 1), hide=True, left=0.01))
    needed = finished(recovery(search)).needed
    assert search.hidden == [2]
    assert list(needed.values()) == sorted(needed.values(), reverse=True)
    before, after = (search.result(search.grown(search.planted(1), needed[0.01] + late)) for late in (-1, 0))
    assert after.priors[2] == pytest.approx(0.01)
    assert [each.visits[2] > np.delete(each.visits, 2).max() for each in (before, after)] == [False, True]


def test_the_parts_are_the_librarys_searches():
    frames = finished(record_parts(GuidedSearch.of(settings(game="connect-four", moves=(3,))))).facts["frames"]
    alone, by_count, _, both = frames[BUDGETS.index(200)]
    guided = mb.mcts(mb.ConnectFour(), [3], 200, 1.41, network=mb.pretrained("connect-four"))
    assert alone["shares"] == pytest.approx(guided.priors)
    assert both["shares"] == pytest.approx(guided.visits / 200)
    assert by_count["shares"] == pytest.approx(mb.mcts(mb.ConnectFour(), [3], 200, 1.41).visits / 200)
    assert sum(both["levels"]) == len(guided.graph()) - 1
    assert len(both["levels"]) > len(by_count["levels"])


def test_any_generation_can_be_played():
    for generation in (0, 2, 12):
        study = Study.of(settings(generation=generation, moves=(0,), simulations=30))
        reply = finished(record_guided_game(study)).facts["frames"][-1]["moves"][-1]
        assert reply == mb.mcts(mb.TicTacToe(), [0], 30, 1.41, network=mb.pretrained("tic-tac-toe", generation)).action
    assert settings(generation=7).generation == 4


def test_a_link_can_choose_only_among_the_hosts_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("MBRL_RUNS", str(tmp_path))
    shutil.copy(shipped("go-5"), tmp_path / "mine.safetensors")
    (tmp_path / "broken.safetensors").write_bytes(b"0123456789")
    assert settings(run="mine").position.board == 5
    with pytest.raises(ValueError, match=r"broken\.safetensors is damaged"):
        settings(run="broken")
    with pytest.raises(ValueError, match="no run called"):
        settings(run=f"../{tmp_path.name}/mine")


def test_the_exam_holds_every_position_with_a_mistake_in_it():
    positions, optimal = exam()
    assert len(positions) == 3191
    assert optimal[positions.tolist().index([0b11, 0b10000, 1])].nonzero()[0].tolist() == [2]
