"""Every public function at a small size, the usual size and ten times it, beside a peer or a plain baseline."""

import tempfile
import tracemalloc
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import gymnasium as gym
import networkx as nx
import numpy as np
import pandas
import pyspiel
import scipy.sparse.linalg
import torch
from bettermdptools.algorithms.planner import Planner
from gymnasium.envs.toy_text.frozen_lake import FrozenLakeEnv, generate_random_map
from open_spiel.python.algorithms.minimax import alpha_beta_search
from safetensors.numpy import load_file
from sgfmill import sgf, sgf_moves
from sklearn.ensemble import BaggingRegressor
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.neural_network import MLPRegressor
from stable_baselines3 import SAC
from threadpoolctl import threadpool_limits

import mbrl_core as mb
from benchmarks.games.search import open_spiels_bot, open_spiels_state
from benchmarks.measure import Row, median_seconds, milliseconds
from benchmarks.tables.textbook import textbook_dyna_q
from mbrl_core.agents.pretrained import shipped
from mbrl_core.agents.self_play.game_batch import random_opening
from mbrl_core.experiments.saved import Saved

Call = Callable[[int], Any]  # of a seed
Case = Callable[[Any], tuple[Call, Call]]  # from a size to ours and theirs

_PEER, _SIDES = ">= 2", (10, 30, 95)  # of mazes, so ten times the cells
_CASES: list[tuple[str, str, Sequence[Any], str, Case]] = []


def case(work: str, other: str, sizes: Sequence[Any], target: str = "") -> Callable[[Case], None]:
    return lambda make: _CASES.append((work, other, sizes, target, make))


def _lake(side: int) -> Any:
    return FrozenLakeEnv(desc=generate_random_map(side, 0.9, seed=side))


def _curve(points: int) -> tuple[Any, Any]:
    x = np.random.default_rng(points).uniform(-2, 5, (points, 1))
    return x, np.cos(2 * x[:, 0]) + np.random.default_rng(0).normal(0, 0.1, points)


@case("read_maze, by side", "NumPy, with no checks", _SIDES)
def _(side: int) -> tuple[Call, Call]:
    text = str(mb.generate_maze(side, side, seed=7))
    return lambda _: mb.read_maze(text), lambda _: np.array([list(row) for row in text.split()])


@case("generate_maze, by side", "a NetworkX spanning tree", _SIDES)
def _(side: int) -> tuple[Call, Call]:
    return (
        lambda seed: mb.generate_maze(side, side, seed=seed),
        lambda _: nx.minimum_spanning_tree(nx.grid_2d_graph(side // 2, side // 2)),
    )


@case("Maze.mdp, slippery, by side", "Gymnasium's FrozenLake", _SIDES, _PEER)
def _(side: int) -> tuple[Call, Call]:
    rows = generate_random_map(side, 0.9, seed=side)
    maze = mb.read_maze("\n".join(rows))
    return lambda _: maze.mdp(slip=2 / 3), lambda _: FrozenLakeEnv(desc=rows)


@case("from_gymnasium, by side", "Gymnasium building that table", _SIDES)
def _(side: int) -> tuple[Call, Call]:
    lake = _lake(side)
    return lambda _: mb.from_gymnasium(lake), lambda _: FrozenLakeEnv(desc=lake.desc)


@case("state_graph, by side", "NetworkX, bare edges", _SIDES)
def _(side: int) -> tuple[Call, Call]:
    table, mdp = _lake(side).P, mb.from_gymnasium(_lake(side))
    edges = [(state, outcome[1]) for state in table for outcomes in table[state].values() for outcome in outcomes]
    return lambda _: mb.state_graph(mdp), lambda _: nx.DiGraph(edges)


@case("value_iteration, by side", "bettermdptools", _SIDES, _PEER)
def _(side: int) -> tuple[Call, Call]:
    lake = _lake(side)
    return (
        lambda _: mb.value_iteration(mb.from_gymnasium(lake), 0.99),
        lambda _: Planner(lake.P).value_iteration_vectorized(0.99, n_iters=3000, theta=1e-10, dtype=np.float64),
    )


@case("policy_iteration, by side", "bettermdptools", (4, 8, 25), _PEER)
def _(side: int) -> tuple[Call, Call]:
    lake = _lake(side)
    return (
        lambda _: mb.policy_iteration(mb.from_gymnasium(lake), 0.9),
        lambda _: Planner(lake.P).policy_iteration(0.9, theta=1e-10, dtype=np.float64),
    )


@case("evaluate_policy, by side", "SciPy's sparse solver, given the matrix", _SIDES)
def _(side: int) -> tuple[Call, Call]:
    lake, policy = _lake(side), np.random.default_rng(0).integers(1, 3, side**2)
    moves, rewards, mdp = scipy.sparse.lil_array((side**2, side**2)), np.zeros(side**2), mb.from_gymnasium(lake)
    for state, action in enumerate(policy):
        for probability, after, reward, ends in lake.P[state][action]:
            moves[state, after] += probability * (not ends)
            rewards[state] += probability * reward
    system = (scipy.sparse.eye_array(side**2) - 0.99 * moves).tocsc()
    return lambda _: mb.evaluate_policy(mdp, policy, 0.99), lambda _: scipy.sparse.linalg.spsolve(system, rewards)


@case("dyna_q and learn, n = 10, by episodes", "NumPy loop", (5, 50, 500), _PEER)
def _(episodes: int) -> tuple[Call, Call]:
    mdp = mb.generate_maze(9, 9, seed=3).mdp()
    return lambda seed: mb.dyna_q(mdp, 10, episodes, seed=seed), lambda seed: textbook_dyna_q(mdp, 10, episodes, seed)


@case("compare, n = 5, by seeds", "NumPy loop", (3, 10, 100), _PEER)
def _(seeds: int) -> tuple[Call, Call]:
    mdp = mb.generate_maze(7, 7, seed=3).mdp()
    return (
        lambda _: mb.compare(mdp, {"": mb.Learner(planning_steps=5)}, seeds, threads=1),
        lambda _: [textbook_dyna_q(mdp, 5, 50, seed) for seed in range(seeds)],
    )


@case("rollout, Connect Four, by rollouts a move", "OpenSpiel", (10, 100, 1000), _PEER)
def _(rollouts: int) -> tuple[Call, Call]:
    state = open_spiels_state("connect_four", [2, 5, 3])
    return (
        lambda seed: mb.rollout(mb.ConnectFour(), [2, 5, 3], rollouts, seed=seed),
        lambda seed: open_spiels_bot(state, 7, seed, rollouts).step(state),  # seven leaves, as there are seven moves
    )


@case("minimax, tic-tac-toe, by empty cells", "OpenSpiel's alpha-beta", (5, 7, 9), _PEER)
def _(empty: int) -> tuple[Call, Call]:
    state = open_spiels_state("tic_tac_toe", moves := [1, 4, 7, 0][: 9 - empty])
    return (
        lambda _: mb.minimax(mb.TicTacToe(), moves),
        lambda _: [
            alpha_beta_search(state.get_game(), state.child(move), None, 9, 0) for move in state.legal_actions()
        ],
    )


@case("arena, Connect Four, 300 simulations, by games", "OpenSpiel", (2, 10, 100), _PEER)
def _(games: int) -> tuple[Call, Call]:
    ours, start = mb.Planner(simulations=300), open_spiels_state("connect_four", [])
    theirs = [open_spiels_bot(start, 300, seed) for seed in (0, 1)]
    return (
        lambda seed: mb.arena(mb.ConnectFour(), ours, ours, games, seed),
        lambda seed: [pyspiel.evaluate_bots(start.clone(), theirs, seed) for _ in range(games)],
    )


@case("as_game and mcts, FrozenLake, by simulations", "as many random Gymnasium episodes", (100, 1000, 10_000))
def _(simulations: int) -> tuple[Call, Call]:
    mdp = mb.from_gymnasium(lake := _lake(8))

    def wander(seed: int) -> None:
        for actions in np.random.default_rng(seed).integers(4, size=(simulations, 30)).tolist():
            lake.reset()
            any(lake.step(action)[2] for action in actions)

    return lambda seed: mb.mcts(mb.as_game(mdp, horizon=30), simulations=simulations, seed=seed), wander


@case("mcts with a network, Connect Four, by simulations", "as many calls of it alone", (20, 200, 2000))
def _(simulations: int) -> tuple[Call, Call]:
    network = mb.pretrained("connect-four")
    board = np.zeros((1, len(network.parameters[0])), np.float32)
    return (
        lambda seed: mb.mcts(mb.ConnectFour(), [2, 5, 3], simulations, seed=seed, network=network),
        lambda _: [network.evaluate(board) for _ in range(simulations)],
    )


@case("read_sgf, by moves", "sgfmill, with no rules", (3, 8, 80))
def _(length: int) -> tuple[Call, Call]:
    moves = random_opening(mb.Go(), length, np.random.default_rng(1))[1]
    points = ["abcdefghi"[move % 9] + "abcdefghi"[move // 9] if move < 81 else "" for move in moves]
    text = "(;SZ[9]" + "".join(f";{'BW'[at % 2]}[{point}]" for at, point in enumerate(points)) + ")"
    return lambda _: mb.read_sgf(text), lambda _: sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_string(text))


def _perceptron(points: int) -> MLPRegressor:
    """Of the same shape, for about 500 steps of the same batch size."""
    epochs = 500 // -(-points // 80)
    return MLPRegressor(hidden_layer_sizes=(32, 32), batch_size=80, max_iter=epochs, n_iter_no_change=epochs)


@case("BootstrapEnsemble, 500 steps, by points", "scikit-learn, bagged", (40, 400, 4000), _PEER)
def _(points: int) -> tuple[Call, Call]:
    x, y = _curve(points)
    return (
        lambda seed: mb.BootstrapEnsemble(5, seed, steps=500).fit(x, y).predict(x),
        lambda _: BaggingRegressor(_perceptron(points), 5).fit(x, y).predict(x),
    )


@case("GaussianNetwork and LaplaceNetwork, 500 steps, by points", "scikit-learn, the mean alone", (40, 400, 4000))
def _(points: int) -> tuple[Call, Call]:
    x, y = _curve(points)
    return (
        lambda seed: mb.LaplaceNetwork(seed, steps=500).fit(x, y).predict(x),
        lambda _: _perceptron(points).fit(x, y).predict(x),
    )


@case("GaussianProcess, by points", "scikit-learn", (40, 150, 1500), _PEER)
def _(points: int) -> tuple[Call, Call]:
    (x, y), kernel = _curve(points), 1.0 * kernels.RBF() + kernels.WhiteKernel()
    return (
        lambda _: mb.GaussianProcess().fit(x, y).predict(x),
        lambda _: GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y).predict(x, return_std=True),
    )


@case("pretrained and load_network", "safetensors, with no checksum", ("tic-tac-toe", "go-5", "connect-four"))
def _(name: str) -> tuple[Call, Call]:
    return lambda _: mb.load_network(shipped(name)), lambda _: load_file(shipped(name))


@case("alphazero, one generation, by games", "arena, one game at a time and no learning", (16, 128, 1280))
def _(games: int) -> tuple[Call, Call]:
    recipe = mb.Recipe(generations=1, games=games)
    player = mb.Planner(simulations=recipe.simulations, network=mb.pretrained("tic-tac-toe"))
    return (
        lambda seed: mb.alphazero(mb.TicTacToe(), recipe, seed),
        lambda seed: mb.arena(mb.TicTacToe(), player, player, games, seed),
    )


@case("learn_control, Pendulum, by real steps", "as many steps of SAC", (30, 100, 1000))
def _(steps: int) -> tuple[Call, Call]:
    env = gym.make("Pendulum-v1")
    return lambda seed: mb.learn_control(env, steps, seed), lambda _: SAC("MlpPolicy", env, learning_starts=25).learn(
        steps
    )


@case("learn_from_pixels, by real steps, one update in two", "as many steps and updates of SAC", (60, 100, 1000))
def _(steps: int) -> tuple[Call, Call]:
    env = gym.make("mbrl/PixelPendulum-v0")
    return (
        lambda seed: mb.learn_from_pixels(env, steps, seed, updates=steps // 2, aggregate=False),
        lambda _: SAC("MlpPolicy", env, buffer_size=steps, learning_starts=0, train_freq=2).learn(steps),
    )


@case("experiment and open_experiment, /dyna, by episodes", "dyna_q alone", (10, 100, 1000))
def _(episodes: int) -> tuple[Call, Call]:
    path = Path(tempfile.mkdtemp(), "dyna.json")
    path.write_text(Saved.checked("dyna", {"episodes": episodes}).json())
    return lambda _: mb.open_experiment(path), lambda _: mb.dyna_q(mb.DYNA_MAZE.mdp(), 50, episodes)


@case("as_csv, by rows", "pandas", (100, 1000, 10_000))
def _(rows: int) -> tuple[Call, Call]:
    table = {"name": ["a"] * rows} | {name: np.random.default_rng(0).random(rows).tolist() for name in "uvwxyz"}
    return lambda _: mb.as_csv(table), lambda _: pandas.DataFrame(table).to_csv(index=False)


def _peak_bytes(call: Call) -> int:
    tracemalloc.start()
    call(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def rows() -> Iterator[Row]:
    torch.set_num_threads(1)
    threadpool_limits(1)
    warnings.simplefilter("ignore")  # the peers' about convergence
    for work, other, sizes, target, make in _CASES:
        pairs = [make(size) for size in sizes]
        for call in pairs[0]:
            call(0)
        ours, theirs = zip(*(median_seconds(*pair, repeats=21, enough_seconds=1.0) for pair in pairs), strict=True)
        memory = f"; memory ×{_peak_bytes(pairs[2][0]) / _peak_bytes(pairs[1][0]):.1f}" if ours[2] < 2 else ""
        labels = " / ".join(f"{size:,}" if isinstance(size, int) else size for size in sizes)
        ratio = min(their / our for our, their in zip(ours, theirs, strict=True))
        yield Row(f"{work}: {labels}", milliseconds(*ours) + memory, f"{other}: {milliseconds(*theirs)}", ratio, target)
