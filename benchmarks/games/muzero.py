"""What MuZero learns, and how fast its search is beside mctx's."""

import json
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import mbrl_core as mb
from benchmarks.games.search import open_spiels_move, open_spiels_state
from benchmarks.games.self_play import lost_lines, match, on_one_core
from benchmarks.measure import Row, median_seconds, milliseconds
from mbrl_core.agents.pretrained import FOLDER, shipped
from mbrl_core.agents.self_play.checkpoints import read_checkpoints
from mbrl_core.agents.self_play.game_batch import GameBatch, features_of, random_opening
from mbrl_core.models.muzero_network import MuZeroNetwork
from mbrl_core.planning.search.puct import Evaluator, add_root_noise, expand_roots, run_puct
from mbrl_core.planning.search.tree import root_visits
from mbrl_core.worlds.game import Features

_SIMULATIONS = 64


def tic_tac_toe_from_scratch() -> Iterator[Row]:
    mb.muzero(mb.TicTacToe(), mb.MuZeroRecipe(generations=1, games=2, steps=1))  # compiles
    seconds, lost = [], []
    for seed in range(5):
        began = time.process_time()
        network = mb.muzero(mb.TicTacToe(), seed=seed).champion
        seconds.append(time.process_time() - began)
        lost.append(lost_lines(network, 50))
    work = "MuZero, tic-tac-toe from scratch: seeds of 5 that lose to no line at 50 simulations"
    yield Row(work, f"lines lost: {', '.join(map(str, lost))}", "", lost.count(0), ">= 4")
    yield Row("… most CPU seconds for one, over all threads", "", "", max(seconds), "<= 45")


def connect_four() -> Iterator[Row]:
    def rival(moves: list[int], seed: int) -> int:
        return open_spiels_move(open_spiels_state("connect_four", moves), 1000, seed)

    yield match("muzero-connect-four", mb.ConnectFour(), rival, "OpenSpiel's UCT, 1,000", 200, ">= 0.6")
    minutes = sum(line.seconds for line in read_checkpoints(shipped("muzero-connect-four")).log) / 60
    yield Row("Minutes that training it took, from its log", "", "", minutes, "<= 45")
    yield Row("MB of all shipped weights", "", "", sum(path.stat().st_size for path in FOLDER.iterdir()) / 1e6, "<= 15")


def _mctx_search(network: MuZeroNetwork, features: Features) -> Callable[[int], Any]:
    import jax
    import jax.numpy as jnp
    import mctx

    weights = [jnp.asarray(each.numpy()) for each in network.parameters]
    size = len(weights) // 3

    def stack(number: int, x: Any) -> Any:
        first, first_bias, *middle, last, last_bias = weights[number * size : (number + 1) * size]
        x = jax.nn.relu(x @ first + first_bias)
        for weight, bias in zip(middle[::2], middle[1::2], strict=True):
            x += jax.nn.relu(x @ weight + bias)
        return x @ last + last_bias

    def recur(parameters: None, key: Any, moves: Any, before: Any) -> tuple[Any, Any]:
        one_hot = jax.nn.one_hot(moves, len(weights[-1]) - 1)
        heads = stack(2, state := jax.nn.standardize(before + stack(1, jnp.hstack([before, one_hot]))))
        zeros = jnp.zeros(len(moves))
        return mctx.RecurrentFnOutput(
            reward=zeros, discount=zeros - 1, prior_logits=heads[:, :-1], value=jnp.tanh(heads[:, -1])
        ), state

    @jax.jit
    def search(key: Any, features: Any) -> Any:
        heads = stack(2, state := jax.nn.standardize(stack(0, features)))
        root = mctx.RootFnOutput(prior_logits=heads[:, :-1], value=jnp.tanh(heads[:, -1]), embedding=state)
        return mctx.muzero_policy(None, key, root, recur, _SIMULATIONS).action_weights

    search(jax.random.key(0), features).block_until_ready()
    return lambda seed: search(jax.random.key(seed), features).block_until_ready()


def _time_against_mctx() -> Iterator[tuple[str, int, float, float]]:
    generator = np.random.default_rng(0)
    for name, game in (("tic-tac-toe", mb.TicTacToe()), ("connect-four", mb.ConnectFour())):
        model = Evaluator(network := mb.pretrained(f"muzero-{name}"))
        for n_trees in (1, 256):
            batch = GameBatch(game, [random_opening(game, 2, generator) for _ in range(n_trees)])

            def ours(seed: int, batch: GameBatch = batch, model: Evaluator = model) -> None:
                trees = expand_roots(batch.init_trees(batch.unfinished, _SIMULATIONS, generator), batch.game, model)
                add_root_noise(trees, 0.3, generator)
                root_visits(run_puct(trees, batch.game, model, 1.25, _SIMULATIONS))

            ours(0)
            mine, theirs = median_seconds(ours, _mctx_search(network, features_of(game, batch.positions)))
            yield name, n_trees, mine, theirs


def against_mctx() -> Iterator[Row]:
    for name, n_trees, ours, theirs in on_one_core(__name__):
        work = f"MuZero's search, {name}, {n_trees} at a time, {_SIMULATIONS} simulations"
        yield Row(work, milliseconds(ours), f"mctx {milliseconds(theirs)}", theirs / ours, ">= 2")


def rows() -> Iterator[Row]:
    yield from against_mctx()
    yield from tic_tac_toe_from_scratch()
    yield from connect_four()


if __name__ == "__main__":
    print(json.dumps(list(_time_against_mctx())))
