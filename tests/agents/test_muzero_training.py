import dataclasses

import numpy as np
import pytest
import torch
from plain_games import Gamble, Noughts

import mbrl_core as mb
from benchmarks.games.self_play import lost_lines
from mbrl_core.agents import pretrained
from mbrl_core.agents.self_play.catalogue import NAMED_GAMES, muzero_recipe_for
from mbrl_core.agents.self_play.checkpoints import read_checkpoints
from mbrl_core.agents.self_play.game_batch import features_of
from mbrl_core.agents.self_play.learn import symmetry_orders
from mbrl_core.agents.self_play.muzero import MuZeroTrainer, draw_unrolled
from mbrl_core.agents.self_play.self_play import play_games
from mbrl_core.agents.self_play.trajectories import trajectories_of, unrolled
from mbrl_core.cli.train import train
from mbrl_core.experiments.shared.networks.settings import own_runs
from mbrl_core.runtime.chunks import completed
from mbrl_core.worlds.game import position_after

GAME = mb.TicTacToe()
TINY = mb.MuZeroRecipe(generations=3, games=24, simulations=6, width=16, hidden=8, steps=8, batch=32)


def same(first, second):
    pairs = zip(first.champion.arrays(), second.champion.arrays(), strict=True)
    losses = [[line.unrolled_losses for line in run.log] for run in (first, second)]
    return losses[0] == losses[1] and all(np.array_equal(*pair) for pair in pairs)


def played(epsilon):
    network, recipe = mb.pretrained("muzero-tic-tac-toe", 2), dataclasses.replace(TINY, random_moves=0)
    return completed(play_games(GAME, network, recipe, 40, np.random.default_rng(0), epsilon))


def test_the_shipped_tic_tac_toe_loses_to_no_line_and_its_ancestor_does():
    assert lost_lines(mb.pretrained("muzero-tic-tac-toe"), 50) == 0
    assert lost_lines(mb.pretrained("muzero-tic-tac-toe", generation=0), 4) > 0


def test_the_shipped_files_are_what_the_command_would_make():
    for name in pretrained.MUZERO_GAMES:
        run, game = read_checkpoints(pretrained.shipped(name)), NAMED_GAMES[name.removeprefix("muzero-")]
        assert (run.recipe, run.seed, len(run.log)) == (muzero_recipe_for(game), 0, run.recipe.generations)
    assert sum(path.stat().st_size for path in pretrained.FOLDER.iterdir()) < 15e6


def test_a_games_rows_are_its_positions_in_order():
    turns, batch = played(0.5)
    games = trajectories_of(turns, batch, 0.5)
    assert games.moves.tolist() == [move for record in batch.records for move in record]
    positions = [position_after(GAME, record[:at]) for record in batch.records for at in range(len(record))]
    assert np.array_equal(games.features, features_of(GAME, np.array(positions)))
    assert games.moves_left.tolist() == [left for record in batch.records for left in range(len(record), 0, -1)]


@pytest.mark.parametrize("trace_decay", [0, 0.6, 1])
def test_the_value_target_is_a_lambda_return_that_stops_at_an_exploring_move(trace_decay):
    turns, batch = played(0.3)

    def target(number, at):
        if at == len(batch.records[number]):
            return (-1) ** at * batch.totals[number]
        turn = turns[at]
        row = turn.numbers.tolist().index(number)
        weight = trace_decay if turn.pi[row, turn.moves[row]] == turn.pi[row].max() else 0
        return (1 - weight) * turn.values[row] - weight * target(number, at + 1)

    wanted = [target(number, at) for number, record in enumerate(batch.records) for at in range(len(record))]
    assert trajectories_of(turns, batch, trace_decay).z == pytest.approx(wanted, abs=1e-3)


def test_past_a_games_end_the_result_stays_and_the_turn_goes_on():
    turns, batch = played(1.0)
    games = trajectories_of(turns, batch, 0.5)
    last_moves = np.flatnonzero(games.moves_left == 1)
    stretch = unrolled(games, last_moves, 3, np.random.default_rng(0))
    has_won = np.abs(batch.totals)  # in tic-tac-toe the last move never loses
    assert 0 < has_won.sum() < 40
    assert np.array_equal(stretch.z[1:], [-has_won, has_won, -has_won])
    assert np.array_equal(stretch.moves[0], games.moves[last_moves])
    assert stretch.pi[1:] == pytest.approx(1 / 9, abs=1e-3)


def test_a_turned_board_gets_turned_moves_and_policies():
    games, recipe = trajectories_of(*played(0.5), 0.5), dataclasses.replace(TINY, batch=500, unroll=2)
    features, moves, pi, _ = draw_unrolled(games, symmetry_orders(GAME), recipe, np.random.default_rng(0))
    taken = features[:, :9] + features[:, 9:18]
    goes_on = pi[1].std(dim=1) > 0
    assert not (taken * (moves[0] + pi[0])).any()
    assert goes_on.sum() > 300
    assert not ((taken + moves[0]) * (moves[1] + pi[1]))[goes_on].any()


def test_the_loss_is_that_of_the_functions_that_the_search_calls():
    network, games = mb.pretrained("muzero-tic-tac-toe", 4), trajectories_of(*played(0.5), 0.5)
    features, moves, pi, z = draw_unrolled(games, symmetry_orders(GAME), TINY, np.random.default_rng(0))
    hidden, wanted = network.representation(features.numpy()), []
    for k in range(TINY.unroll + 1):
        outputs = torch.from_numpy(network.prediction(hidden))
        wanted.append([-(pi[k] * outputs[:, :9].log_softmax(1)).sum(1).mean(), ((z[k] - outputs[:, 9]) ** 2).mean()])
        hidden = network.dynamics(hidden, moves[min(k, TINY.unroll - 1)].argmax(1).numpy())
    assert torch.stack(network.unrolled_losses(features, moves, pi, z)).T.numpy() == pytest.approx(
        np.array(wanted), 1e-4
    )


def test_the_number_of_threads_changes_nothing():
    recipe = dataclasses.replace(TINY, generations=1, games=600, simulations=2)
    assert same(*(list(MuZeroTrainer(GAME, recipe, 0, threads).training())[-1].result for threads in (1, 3)))


def test_a_stopped_run_goes_on_as_an_unbroken_one(tmp_path):
    path, trainer = tmp_path / "run.safetensors", MuZeroTrainer(GAME, TINY, 5)
    chunks = trainer.training(path)
    next(share for share, _ in chunks if trainer.done == 2 and trainer.stage_at(share) == "learn")
    chunks.close()
    resumed = mb.muzero(GAME, TINY, 5, path)
    assert same(resumed, mb.muzero(GAME, TINY, 5))
    assert same(resumed, read_checkpoints(path))
    assert mb.mcts(GAME, simulations=5, network=mb.load_network(path)).visits.sum() == 5


def test_one_methods_run_is_not_taken_for_the_others(tmp_path):
    mb.muzero(GAME, dataclasses.replace(TINY, generations=1), path=(path := tmp_path / "run.safetensors"))
    before = path.read_bytes()
    with pytest.raises(ValueError, match="holds a MuZero checkpoint"):
        mb.alphazero(GAME, path=path)
    assert path.read_bytes() == before
    with pytest.raises(ValueError, match="recipe must be a MuZeroRecipe"):
        mb.muzero(GAME, mb.Recipe())
    with pytest.raises(ValueError, match="recipe must be a Recipe"):
        mb.alphazero(GAME, TINY)


def test_the_command_trains_and_resumes(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MBRL_RUNS", str(tmp_path))
    options = ["muzero-tic-tac-toe", "--out", str(tmp_path), "--games", "8", "--steps", "2", "--unroll", "2"]
    train([*options, "--generations", "1"])
    train([*options, "--generations", "2"])
    said = capsys.readouterr().out
    assert "Going on after generation 1." in said
    assert "/muzero" in said
    assert "gate" not in said
    assert len(read_checkpoints(tmp_path / "muzero-tic-tac-toe.safetensors").log[1].unrolled_losses) == 3
    assert not own_runs()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["muzero-tic-tac-toe", "--gate-games", "2"], "MuZero has no --gate-games"),
        (["tic-tac-toe", "--unroll", "2"], "AlphaGo Zero has no --unroll"),
        (["muzero-tic-tac-toe", "--epsilon", "2"], "epsilon must be"),
        (["muzero-chess"], "not muzero-chess"),
    ],
)
def test_the_command_names_a_wrong_argument(arguments, message, tmp_path, capsys):
    with pytest.raises(SystemExit):
        train([*arguments, "--out", str(tmp_path)])
    assert message in capsys.readouterr().err


class Seen(Noughts):
    def features(self):
        return [cell == mark for mark in "XO" for cell in self.cells]


class Twice(Seen):
    def play(self, move):
        super().play(move)
        self.player ^= move == 4 and self.cells.count(".") > 4


class SeenGamble(Gamble):
    def features(self):
        return [*self.points, self.player]


def test_a_game_in_plain_python_is_learned_and_played():
    network = mb.muzero(Seen(), dataclasses.replace(TINY, generations=1)).champion
    match = mb.arena(Seen(), mb.Planner(simulations=5, network=network), mb.Planner("random"), games=2)
    assert min(map(len, match.records)) >= 5


@pytest.mark.parametrize("game", [Twice(), SeenGamble()], ids=["an extra turn", "dice"])
def test_a_game_whose_turns_the_search_could_not_follow_is_refused(game):
    with pytest.raises(ValueError, match="must take turns"):
        mb.muzero(game, TINY)
