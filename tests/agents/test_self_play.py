import dataclasses
import re
import signal
import subprocess
import sys

import numpy as np
import pytest
import torch

import mbrl_core as mb
from benchmarks.browser import ROOT
from benchmarks.games.self_play import lost_lines
from mbrl_core.agents import pretrained
from mbrl_core.agents.self_play.alphazero import AlphaZeroTrainer
from mbrl_core.agents.self_play.catalogue import NAMED_GAMES, recipe_for
from mbrl_core.agents.self_play.checkpoints import read_checkpoints
from mbrl_core.agents.self_play.gate import gate_match, verdict_on
from mbrl_core.agents.self_play.learn import draw_batch
from mbrl_core.agents.self_play.self_play import Examples, self_play
from mbrl_core.cli.train import train
from mbrl_core.experiments.shared.networks.evaluation_set import optimal_shares
from mbrl_core.experiments.shared.networks.settings import own_runs
from mbrl_core.runtime.chunks import completed
from mbrl_core.worlds.games.features import symmetries

TINY = mb.Recipe(generations=3, games=24, simulations=6, width=16, steps=8, batch=32, gate_games=8)


def same(first, second):
    timeless = [[(line.positions, line.policy_loss, line.verdict) for line in each.log] for each in (first, second)]
    pairs = zip(first.champion.arrays(), second.champion.arrays(), strict=True)
    return timeless[0] == timeless[1] and all(np.array_equal(*pair) for pair in pairs)


def test_tic_tac_toe_is_learned_from_scratch():
    run = mb.alphazero(mb.TicTacToe(), mb.Recipe(generations=4), seed=1)
    assert optimal_shares(run.networks[0])[0] < 0.55
    assert optimal_shares(run.champion)[0] > 0.93
    assert run.log[-1].value_loss < run.log[0].value_loss / 2


def test_the_shipped_tic_tac_toe_loses_to_no_line_and_its_ancestor_does():
    assert lost_lines(mb.pretrained("tic-tac-toe"), 50) == 0
    assert lost_lines(mb.pretrained("tic-tac-toe", generation=0), 4) > 0


def test_each_position_gets_the_result_of_the_player_to_move():
    game, recipe = mb.TicTacToe(), dataclasses.replace(TINY, random_moves=0)
    examples, batch = completed(self_play(game, mb.pretrained("tic-tac-toe", 0), recipe, 30, np.random.default_rng(0)))
    assert len(examples.z) == sum(map(len, batch.records))
    assert np.array_equal(examples.z[:30], batch.totals)
    assert np.array_equal(examples.z[30:60], -batch.totals)
    assert set(batch.totals) == {-1, 0, 1}
    assert examples.pi.sum(axis=1) == pytest.approx(1, abs=0.01)
    assert not (examples.pi * (examples.features[:, :9] + examples.features[:, 9:18])).any()


def test_a_mirrored_board_gets_a_mirrored_policy():
    features, pi = np.zeros((1, 85), np.float16), np.zeros((1, 7), np.float16)
    features[0, 35] = pi[0, 0] = 1
    orders = tuple(torch.from_numpy(np.array(each)) for each in zip(*symmetries(mb.ConnectFour()), strict=True))
    boards, policies, _ = draw_batch(
        Examples(features, pi, np.zeros(1, np.float16)), orders, 40, np.random.default_rng(0)
    )
    assert set(zip(boards.argmax(1).tolist(), policies.argmax(1).tolist(), strict=True)) == {(35, 0), (41, 6)}


@pytest.mark.parametrize(
    ("pairs", "score", "passed"),
    [
        ([(1, 1)] * 10 + [(1, -1)] * 90, 0.55, False),
        ([(1, 1)] * 10 + [(1, 0)] + [(1, -1)] * 89, 0.5525, True),
        ([(0, 0)] * 96 + [(1, 0)] * 4, 0.75, True),
        ([(0, 0)] * 96 + [(1, 0), (0, -1)] * 2, 0.5, False),
        ([(0, 0)] * 100, 0.5, False),
    ],
)
def test_the_gate_asks_for_over_55_percent_and_draws_cannot_close_it(pairs, score, passed):
    verdict = verdict_on(np.array(pairs))
    assert (verdict.score, verdict.passed) == (score, passed)


def test_gate_games_are_varied_paired_and_free_of_noise():
    game, (weak, strong) = mb.ConnectFour(), (mb.pretrained("connect-four", generation) for generation in (1, None))
    recipe = dataclasses.replace(TINY, gate_opening=4, gate_simulations=1)  # so that no visits tie
    results, batch = completed(gate_match(game, strong, strong, recipe, 50, np.random.default_rng(0)))
    assert batch.records[::2] == batch.records[1::2]
    assert len(set(map(tuple, batch.records))) > 30
    assert not results.sum(axis=1).any()
    assert completed(gate_match(game, strong, weak, recipe, 50, np.random.default_rng(0)))[0].mean(axis=0).min() > 0.4


def test_the_number_of_cores_does_not_change_the_games():
    recipe = dataclasses.replace(TINY, games=600, generations=1)
    trainers = (AlphaZeroTrainer(mb.TicTacToe(), recipe, 0, threads) for threads in (1, 3))
    assert same(*(list(trainer.training())[-1].result for trainer in trainers))


@pytest.mark.parametrize("stage", ["self-play", "learn", "gate"])
def test_a_stopped_run_goes_on_as_if_unbroken(tmp_path, stage):
    path = tmp_path / "run.safetensors"
    trainer = AlphaZeroTrainer(mb.TicTacToe(), TINY, 5)
    chunks = trainer.training(path)
    next(checkpoints for _, checkpoints in chunks if checkpoints and len(checkpoints.log) == 2)
    next(share for share, checkpoints in chunks if not checkpoints and trainer.stage_at(share) == stage)
    assert len(read_checkpoints(path).log) == 2
    assert same(mb.alphazero(mb.TicTacToe(), TINY, 5, path), mb.alphazero(mb.TicTacToe(), TINY, 5))
    assert list(read_checkpoints(path).networks) == [0, 1, 2, 3]


def test_the_command_trains_an_own_game_and_outlasts_a_kill(tmp_path):
    section = (ROOT / "docs/your-own-game.md").read_text(encoding="utf-8").partition("## A compiled game")[2]
    example = re.search(r"```python\n(.*?)\n\n\nassert", section.replace("FastNim", "Nim"), re.DOTALL)
    (tmp_path / "nim.py").write_text(example[1])
    launch = [
        sys.executable,
        "-c",
        f"import sys; sys.path.insert(0, {str(ROOT)!r}); from mbrl_core.cli.serve import main; main()",
    ]
    command = [*launch, "train", "nim.py:Nim", "--games", "64", "--steps", "100", "--generations"]
    with subprocess.Popen([*command, "500"], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if line.startswith("Generation 3:"))
        process.kill()
    done = len(read_checkpoints(tmp_path / "runs/nim.safetensors").log)
    assert done >= 3
    own = {}
    exec(example[1], own)
    recipe = mb.Recipe(generations=done, games=64, steps=100)
    run = mb.alphazero(own["Nim"](), recipe, path=tmp_path / "runs/nim.safetensors")
    assert mb.mcts(own["Nim"](), simulations=1, network=run.champion).action == 1


TINY_OPTIONS = [f"--{name.replace('_', '-')}={value}" for name, value in vars(TINY).items()]


@pytest.mark.parametrize(
    ("out", "name"), [("runs", "tic-tac-toe"), ("runs/", "tic-tac-toe"), ("runs/mine", "mine"), ("runs/v1.2", "v1.2")]
)
def test_the_page_offers_what_the_command_writes(tmp_path, monkeypatch, capsys, out, name):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):  # the second time, the folder and the file are there
        train(["tic-tac-toe", "--out", out, *TINY_OPTIONS])
    assert list(own_runs()) == [name]
    assert f"run `mbrl-explorer` and choose {name} " in capsys.readouterr().out


def test_the_command_says_how_to_offer_another_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    train(["tic-tac-toe", "--out", "elsewhere/mine", *TINY_OPTIONS])
    assert "`mbrl-explorer --runs elsewhere`" in capsys.readouterr().out


def test_ctrl_c_never_lands_while_the_workers_are_busy(tmp_path, monkeypatch, capsys):
    steps, usual = [], signal.getsignal(signal.SIGINT)

    def interrupted(tasks, threads):
        signal.raise_signal(signal.SIGINT)
        steps.append("the slice ended")
        yield 0
        steps.append("another began")

    monkeypatch.setattr("mbrl_core.agents.self_play.trainer.work_through", interrupted)
    with pytest.raises(SystemExit) as stop:
        train(["tic-tac-toe", "--out", str(tmp_path)])
    assert (stop.value.code, steps) == (130, ["the slice ended"])
    assert "Stopped." in capsys.readouterr().err
    assert signal.getsignal(signal.SIGINT) == usual


def test_a_file_is_never_trained_over_by_another_run(tmp_path):
    path = tmp_path / "run.safetensors"
    mb.alphazero(mb.TicTacToe(), TINY, 0, path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="from a run with seed 0"):
        mb.alphazero(mb.TicTacToe(), TINY, 1, path)
    with pytest.raises(ValueError, match="trained for TicTacToe"):
        mb.alphazero(mb.ConnectFour(), TINY, 0, path)
    with pytest.raises(ValueError, match="holds a self-play checkpoint"):
        mb.load_network(f"{path}.checkpoint")
    (tmp_path / "run.safetensors.checkpoint").unlink()
    with pytest.raises(ValueError, match="no checkpoint"):
        mb.alphazero(mb.TicTacToe(), TINY, 0, path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[:-100],
        lambda whole: b"a text file, by mistake",
        lambda whole: whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:],
        lambda whole: whole.replace(b"opener=0", b"opener=1"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, damage):
    (tmp_path / "mine.safetensors").write_bytes(damage(pretrained.shipped("tic-tac-toe").read_bytes()))
    with pytest.raises(ValueError, match=r"mine\.safetensors is damaged"):
        mb.load_network(tmp_path / "mine.safetensors")


def test_the_shipped_files_are_what_the_command_would_make():
    for name in pretrained.GAMES:
        run = read_checkpoints(pretrained.shipped(name))
        assert (run.recipe, run.seed, len(run.log)) == (recipe_for(NAMED_GAMES[name]), 0, run.recipe.generations)
    assert sum(pretrained.shipped(name).stat().st_size for name in pretrained.GAMES) < 10**7


def test_a_game_with_a_discount_is_refused():
    with pytest.raises(ValueError, match="no discount"):
        mb.alphazero(mb.as_game(mb.DYNA_MAZE.mdp()))
