import shutil

import numpy as np
import pytest
from plain_games import Noughts

import mbrl_core as mb
from mbrl_core.agents.pretrained import shipped
from mbrl_core.experiments.muzero.games import QUICK_PLAY, games_by
from mbrl_core.experiments.muzero.loss import Stretch, record_loss
from mbrl_core.experiments.muzero.probe import Probed, measure_fidelity
from mbrl_core.experiments.muzero.real_lines import LeafCounts, Legality, real_lines
from mbrl_core.experiments.muzero.search import Study, muzero_game, record_tree
from mbrl_core.experiments.muzero.settings import MuZeroSettings
from mbrl_core.experiments.shared.networks.search import record_network_game
from mbrl_core.experiments.shared.networks.settings import own_runs
from mbrl_core.notebook.pictures import mime_bundle
from mbrl_core.notebook.results import watched
from mbrl_core.player.packet import pack_window
from mbrl_core.runtime.chunks import run_here
from mbrl_core.settings import SettingError
from mbrl_core.site.runs import FinishedRuns
from mbrl_core.worlds.game import position_after

GAME, NETWORK = mb.TicTacToe(), mb.pretrained("muzero-tic-tac-toe")
TINY = mb.MuZeroRecipe(generations=1, games=4, simulations=2, steps=2, batch=8, width=8, hidden=4)


class SeenNoughts(Noughts):
    def features(self):
        return [move in self.legal_moves() for move in range(9)]


def tree_of(**settings):
    return run_here(record_tree, Study.of(MuZeroSettings(**settings)))


def recording_of(result):
    shown = watched(result)
    return shown.topic.scene(shown.settings).playback(FinishedRuns(shown.topic)).recording


def test_a_line_leaves_the_real_game_at_an_illegal_move_or_at_its_end():
    root = position_after(GAME, [0, 3, 1, 4])
    parents, moves = np.array([0, 0, 1, 2, 0, 4, 0]), np.array([0, 2, 0, 5, 3, 2, 8])
    real = real_lines(GAME, root[None], parents, moves)
    names = ["LEGAL", "LEGAL", "PAST_END", "PAST_END", "ILLEGAL", "AFTER_ILLEGAL", "LEGAL"]
    assert [Legality(each).name for each in real.legality] == names
    assert np.flatnonzero(real.is_over).tolist() == [1, 2, 3]
    assert real.boards[[1, 3]].tolist() == [[1, 1, 1, 2, 2, 0, 0, 0, 0]] * 2
    assert (real.boards[5] == real.boards[0]).all()
    assert LeafCounts.of(real.legality[1:]).illegal_share == 2 / 4


@pytest.mark.parametrize(("generation", "simulations"), [(16, 60), (0, 100)])
def test_the_tables_add_up_to_what_the_search_did(generation, simulations):
    run = tree_of(moves=(0, 4, 8, 2), generation=generation, simulations=simulations)
    network = mb.pretrained("muzero-tic-tac-toe", generation)
    assert (run.outcomes[0].visits[-1] == mb.mcts(GAME, [0, 4, 8, 2], simulations, 1.41, network=network).visits).all()
    tables = run.window(11, simulations).tables
    nodes, backups, candidates = tables["nodes0"], tables["backups0"], tables["candidates0"]
    values = nodes["value"].copy()
    for evaluation in tables["evaluations0"]:
        weighed, path = (rows[rows["iteration"] == evaluation["iteration"]] for rows in (candidates, backups))
        assert values[weighed["node"]] + weighed["bonus"] == pytest.approx(weighed["score"])
        leaf = nodes[path["node"][0]]
        assert leaf["imagined"] * (-1) ** int(leaf["player"]) == pytest.approx(evaluation["value"], abs=1e-4)
        values[path["node"]] = path["value"]


def test_a_finished_games_result_changes_sides_with_each_further_move():
    nodes = tree_of(moves=(0, 3, 1, 4)).window(1, 50).tables["nodes0"]
    after_the_win = nodes[nodes["isOver"] & (nodes["visits"] == 0) & (nodes["legality"] == Legality.PAST_END)]
    assert len(after_the_win) > 20
    assert np.mean(after_the_win["reference"] == np.where(after_the_win["player"], -1, 1)) > 0.9
    assert np.mean(after_the_win["reference"] == after_the_win["imagined"].round()) > 0.9


def test_a_game_that_is_over_has_a_tree_of_no_steps():
    run = tree_of(moves=(0, 3, 1, 4, 2))
    assert run.length == 0
    assert pack_window(run.window(*run.bounds(0)))


def test_the_games_real_boards_are_those_that_the_network_was_shown():
    games = games_by(GAME, NETWORK, QUICK_PLAY, 20, 5)
    rows = np.arange(len(games.ends))
    own = games.boards[games.places(rows, 0)] == 1 + games.players(rows, 0)[:, None]
    assert (games.trajectories.features[:, :9] == own).all()


def test_the_probe_reads_nothing_from_a_state_that_holds_nothing():
    blank = NETWORK.frozen()
    blank.parameters[0].zero_()
    root = run_here(measure_fidelity, (Probed(GAME, blank, NETWORK), 0)).by_depth[0]
    assert root.squares <= root.blind_squares


def test_the_losss_terms_are_those_of_the_numbers_on_show():
    steps = run_here(record_loss, Stretch.of(MuZeroSettings(steps=8, generation=2))).steps
    for step in steps:
        assert step["valueLoss"] == pytest.approx((step["z"] - step["v"]) ** 2, abs=1e-5)
        assert step["policyLoss"] == pytest.approx(sum(step["terms"]), abs=1e-4)
    assert steps[-1]["isOver"]
    assert steps[-1]["meanLoss"] == pytest.approx(np.mean([each["valueLoss"] + each["policyLoss"] for each in steps]))


def test_it_blocks_a_threat_on_the_play_tab():
    game = run_here(record_network_game, muzero_game(MuZeroSettings(moves=(0, 4, 1), tab="play")))
    assert game.settings.line == (0, 4, 1, 2)


def test_each_page_offers_only_its_own_methods_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("MBRL_RUNS", str(tmp_path))
    shutil.copy(shipped("muzero-tic-tac-toe"), tmp_path / "model.safetensors")
    shutil.copy(shipped("tic-tac-toe"), tmp_path / "heads.safetensors")
    assert (list(own_runs(of_muzero=True)), list(own_runs())) == (["model"], ["heads"])
    assert MuZeroSettings(moves=(4,)).with_network("shipped", "model").moves == (4,)
    with pytest.raises(SettingError, match="no run called heads"):
        MuZeroSettings(run="heads")


def test_a_watched_search_is_the_one_that_was_made():
    result = mb.mcts(GAME, [4], 30, network=NETWORK, noise=0.5, seed=2)
    run = recording_of(result)
    assert (run.outcomes[0].visits[-1] == result.visits).all()
    assert "decoded" in run.window(1, 30).tables["boards0"].dtype.names
    assert "<img" in mime_bundle(result)["text/html"]


def test_in_a_game_of_ones_own_a_match_plays_and_a_search_is_refused():
    run = mb.muzero(SeenNoughts(), TINY)
    assert "<img" in mime_bundle(run)["text/html"]
    with pytest.raises(ValueError, match="no board to decode"):
        mb.watch(mb.mcts(SeenNoughts(), simulations=5, network=run.champion))
    match = mb.arena(SeenNoughts(), mb.Planner(simulations=20, network=run.champion), mb.Planner("random"), games=2)
    results = [frame["result"] for frame in recording_of(match).facts["frames"] if "result" in frame]
    assert [result["move"] for result in results] == match.records[0][::2]
    assert all("chooses another" not in result["reason"] for result in results)
