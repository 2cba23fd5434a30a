import shutil

import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.agents.pretrained import shipped
from mbrl_core.agents.self_play.game_batch import random_opening
from mbrl_core.experiments.alphazero.parts import BUDGETS, TimedSearch, record_parts
from mbrl_core.experiments.alphazero.search import (
    PuctSearch,
    Study,
    puct_game,
    record_puct_search,
    recovery,
)
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings
from mbrl_core.experiments.alphazero.training import LiveTraining, train_live
from mbrl_core.experiments.shared.networks.evaluation_set import evaluation_set
from mbrl_core.experiments.shared.networks.search import record_network_game
from mbrl_core.formats.link import read_link, write_link
from mbrl_core.runtime.chunks import finished


def settings(**changes):
    return AlphaZeroSettings().changed(**changes)


@pytest.mark.parametrize("game", ["tic-tac-toe", "connect-four", "go-5"])
def test_replaying_the_tape_rebuilds_the_untraced_search(game):
    search = finished(record_puct_search(Study.of(settings(game=game, moves=(1,), simulations=150))))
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
    search = PuctSearch.of(settings(moves=(0, 4, 1), hide=True, left=0.01))
    needed = finished(recovery(search)).needed
    assert search.hidden == [2]
    assert list(needed.values()) == sorted(needed.values(), reverse=True)
    before, after = (search.result(search.run(search.init_trees(1), needed[0.01] + late)) for late in (-1, 0))
    assert after.priors[2] == pytest.approx(0.01)
    assert [each.visits[2] > np.delete(each.visits, 2).max() for each in (before, after)] == [False, True]


def test_the_parts_are_the_librarys_searches():
    frames = finished(record_parts(PuctSearch.of(settings(game="connect-four", moves=(3,))))).facts["frames"]
    alone, by_count, _, both = frames[BUDGETS.index(200)]
    puct = mb.mcts(mb.ConnectFour(), [3], 200, 1.41, network=mb.pretrained("connect-four"))
    assert alone["shares"] == pytest.approx(puct.priors)
    assert both["shares"] == pytest.approx(puct.visits / 200)
    assert by_count["shares"] == pytest.approx(mb.mcts(mb.ConnectFour(), [3], 200, 1.41).visits / 200)
    assert sum(both["levels"]) == len(puct.graph()) - 1
    assert len(both["levels"]) > len(by_count["levels"])


def test_a_mirror_image_of_the_champions_move_is_no_mistake():
    parts = finished(record_parts(PuctSearch.of(settings(game="go-5", moves=(12,)))))
    assert parts.facts["best"] == [7, 11, 13, 17]


def test_any_generation_can_be_played():
    for generation in (0, 2, 12):
        game = puct_game(settings(generation=generation, moves=(0,), simulations=30))
        reply = finished(record_network_game(game)).facts["frames"][-1]["moves"][-1]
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


def played(s):
    return finished(record_network_game(puct_game(s)))


def test_the_other_tabs_meet_the_network_that_was_trained_and_a_link_rebuilds_it():
    s = settings(games=8, thought=2, moves=(0,)).changed(tab="train").changed(tab="play")
    trained = finished(train_live(LiveTraining.of(s))).checkpoints
    linked = read_link(AlphaZeroSettings(), write_link(s)).settings
    game = played(linked)
    result = game.facts["frames"][1]["result"]
    assert result["priors"] == pytest.approx(mb.mcts(mb.TicTacToe(), [0], 1, network=trained.champion).priors)
    assert result["description"].startswith("Network: Trained here, generation 12")

    back = game.settings.with_network("shipped")
    assert PuctSearch.of(back).checkpoints.champion is settings().checkpoints.champion
    assert played(back).facts["frames"] == game.facts["frames"]


def test_an_old_link_trains_on_the_train_tab_and_has_the_shipped_network_elsewhere():
    readings = [read_link(AlphaZeroSettings(), {"v": "1", "tab": tab}) for tab in ("train", "play")]
    assert [each.settings.network for each in readings] == ["trained", "shipped"]
    assert settings(tab="train").changed(game="go-5").network == "shipped"


def test_a_run_names_its_own_game_and_its_moves_outlast_its_file(tmp_path, monkeypatch):
    monkeypatch.setenv("MBRL_RUNS", str(tmp_path))
    shutil.copy(shipped("go-5"), path := tmp_path / "my_go~1.safetensors")
    game = played(settings(run=path.stem, moves=(12,), simulations=20)).settings
    assert (game.game, game.menus()["network"]["options"][-1]) == ("go-5", ("", path.stem))
    assert read_link(AlphaZeroSettings(), write_link(game))[:3] == (game, None, [])
    path.unlink()
    left, _, [problem], *_ = read_link(AlphaZeroSettings(), write_link(game))
    assert "no run called" in problem.detail
    last = played(left).facts["frames"][-1]
    assert (tuple(last["moves"]), last["last"]["by"], last["searchStep"]) == (game.line, "The search", None)


def test_a_game_that_the_menu_lacks_is_named_in_it(tmp_path, monkeypatch):
    monkeypatch.setenv("MBRL_RUNS", str(tmp_path))
    recipe = mb.Recipe(generations=1, games=2, simulations=1, width=4, steps=1, gate_games=2)
    mb.alphazero(mb.Go(3), recipe, path=tmp_path / "small.safetensors")
    menu = settings(run="small").menus()["game"]
    assert dict(menu["options"])[menu["value"]] == "Go, 3x3"


def test_the_policy_head_narrows_the_tree_in_any_opening():
    generator, widths = np.random.default_rng(0), []
    for length in range(12):
        search = PuctSearch.of(
            settings(game="connect-four", moves=random_opening(mb.ConnectFour(), length, generator)[1])
        )
        trees = [TimedSearch(search.but(policy=policy), 200) for policy in (True, False)]
        for tree in trees:
            tree.run_to(200)
        widths.append([tree.facts()["width"] for tree in trees])
    # Where a move wins at once, neither tree need reach a second level.
    assert all(on < off or on == off == 0 for on, off in widths), widths


@pytest.mark.parametrize(
    ("policy", "value_weight", "name"),
    [
        (True, 0.5, "Search + network"),
        (True, 0, "Search + policy head"),
        (False, 1, "Search + value head"),
        (False, 0, "PUCT, no network"),
    ],
)
def test_puct_is_named_for_the_heads_that_it_uses(policy, value_weight, name):
    player = finished(record_parts(PuctSearch.of(settings(policy=policy, value_weight=value_weight)))).facts["players"][
        -1
    ]
    assert player["name"] == player["label"] == name


def test_the_exam_holds_every_position_with_a_mistake_in_it():
    positions, optimal = evaluation_set()
    assert len(positions) == 3191
    assert optimal[positions.tolist().index([0b11, 0b10000, 1])].nonzero()[0].tolist() == [2]
