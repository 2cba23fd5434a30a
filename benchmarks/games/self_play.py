"""What self-play learns, and how fast its search is beside mctx with pgx."""

import itertools
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import mbrl_core as mb
from benchmarks.games.search import open_spiels_move, open_spiels_state
from benchmarks.measure import Row, median_seconds
from mbrl_core.agents.arena import Match
from mbrl_core.agents.pretrained import GAMES, shipped
from mbrl_core.agents.self_play.checkpoints import read_checkpoints
from mbrl_core.agents.self_play.game_batch import GameBatch, random_opening
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.planning.search.puct import Evaluator, add_root_noise, expand_roots, run_puct
from mbrl_core.planning.search.tree import root_visits
from mbrl_core.worlds.game import OVER, legal_moves, play, position_after, sign

_TREES, _SIMULATIONS = 256, 64


def lost_lines(network: PolicyValueNetwork, simulations: int) -> int:
    """Of all the ways to play tic-tac-toe against it, on either side."""
    game, known = mb.TicTacToe(), {}

    def lost_from(position: Any, side: int) -> int:
        if (key := (position.tobytes(), side)) not in known:
            is_ours, known[key] = game.player(position) == side, 0
            ours = is_ours and [mb.mcts(game, [], simulations, network=network, start=position).action]
            for move in ours or legal_moves(game, position):
                result = play(game, after := position.copy(), move)
                known[key] += int(sign(side) * result < 0) if game.player(after) == OVER else lost_from(after, side)
        return known[key]

    return lost_from(game.start(), 0) + lost_from(game.start(), 1)


def tic_tac_toe_from_scratch() -> Iterator[Row]:
    mb.alphazero(mb.TicTacToe(), mb.Recipe(generations=1))  # compiles
    seconds, unbeaten = [], 0
    for seed in range(5):
        began = time.process_time()
        network = mb.alphazero(mb.TicTacToe(), seed=seed).champion
        seconds.append(time.process_time() - began)
        unbeaten += lost_lines(network, 50) == 0
    yield Row("Tic-tac-toe from scratch: seeds of 5 that lose to no line at 50 simulations", "", "", unbeaten, ">= 4")
    yield Row("… most CPU seconds for one, over all threads", "", "", max(seconds), "<= 20")


def match(
    name: str, game: Any, rival: Callable[[list[int], int], int], rival_name: str, games: int, target: str
) -> Row:
    """Pairs of games share an opening of two to four random moves, and swap sides."""
    network, generator, results = mb.pretrained(name), np.random.default_rng(0), np.zeros((games // 2, 2))
    for pair in range(games // 2):
        _, opening = random_opening(game, 2 + pair % 3, generator)
        for side in (0, 1):
            moves, position = list(opening), position_after(game, opening)
            while (player := game.player(position)) != OVER:
                seed = int(generator.integers(2**31))
                moves.append(
                    mb.mcts(game, moves, 200, seed=seed, network=network).action
                    if player == side
                    else rival(moves, seed)
                )
                results[pair, side] = sign(side) * play(game, position, moves[-1])
    whole, (first, second) = Match(results.ravel(), []), (results.mean(axis=0) + 1) / 2
    low, high = whole.interval
    ours = f"{whole.score:.1%} ({low:.1%} to {high:.1%}); {first:.0%} moving first, {second:.0%} second"
    return Row(f"{name}, 200 simulations, {games} games", ours, rival_name, whole.score, target)


def _mctx_search(network: PolicyValueNetwork, records: list[list[int]]) -> Callable[[int], Any]:
    import jax
    import jax.numpy as jnp
    import mctx
    import pgx

    env, (w1, b1, w2, b2, w3, b3) = pgx.make("connect_four"), (jnp.asarray(each.numpy()) for each in network.parameters)
    step, states = jax.vmap(env.step), jax.vmap(env.init)(jax.random.split(jax.random.key(0), _TREES))
    for moves in zip(*records, strict=True):
        states = step(states, jnp.array(moves))

    def evaluate(states: Any) -> tuple[Any, Any]:
        planes = states.observation.transpose(0, 3, 1, 2).reshape(_TREES, -1)
        hidden = jax.nn.relu(jnp.column_stack([planes, states._step_count % 2]).astype(jnp.float32) @ w1 + b1)
        heads = (hidden + jax.nn.relu(hidden @ w2 + b2)) @ w3 + b3
        return jnp.where(states.legal_action_mask, heads[:, :-1], -1e9), jnp.tanh(heads[:, -1])

    def recur(parameters: None, key: Any, actions: Any, before: Any) -> tuple[Any, Any]:
        after = step(before, actions)
        (logits, values), goes_on = evaluate(after), ~after.terminated
        rewards = after.rewards[jnp.arange(_TREES), before.current_player]
        return mctx.RecurrentFnOutput(
            reward=rewards, discount=-1.0 * goes_on, prior_logits=logits, value=values * goes_on
        ), after

    @jax.jit
    def search(key: Any, states: Any) -> Any:
        logits, values = evaluate(states)
        root = mctx.RootFnOutput(prior_logits=logits, value=values, embedding=states)
        return mctx.muzero_policy(None, key, root, recur, _SIMULATIONS, ~states.legal_action_mask).action_weights

    search(jax.random.key(0), states).block_until_ready()
    return lambda seed: search(jax.random.key(seed), states).block_until_ready()


def _time_against_mctx() -> Iterator[tuple[int, float, float]]:
    game, generator = mb.ConnectFour(), np.random.default_rng(0)
    evaluator = Evaluator(network := PolicyValueNetwork.untrained(game, 64, 2, generator))
    for length in (0, 12):
        openings = (random_opening(game, length, generator) for _ in itertools.count())
        batch = GameBatch(game, list(itertools.islice((each for each in openings if len(each[1]) == length), _TREES)))

        def ours(seed: int, batch: GameBatch = batch) -> None:
            trees = expand_roots(batch.init_trees(batch.unfinished, _SIMULATIONS, generator), game, evaluator)
            add_root_noise(trees, 0.3, generator)
            root_visits(run_puct(trees, game, evaluator, 1.25, _SIMULATIONS))

        ours(0)
        mine, theirs = median_seconds(ours, _mctx_search(network, batch.records), repeats=15)
        yield length, mine, theirs


def on_one_core(module: str) -> Any:
    """What a module prints as JSON, in a process held to one core, as XLA has no dependable switch for one thread."""
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    return json.loads(subprocess.check_output(["taskset", "-c", "0", sys.executable, "-m", module], env=one_thread))


def against_mctx() -> Iterator[Row]:
    for length, ours, theirs in on_one_core(__name__):
        rates = [f"{_TREES * _SIMULATIONS / seconds / 1e3:,.0f}k/s" for seconds in (ours, theirs)]
        work = (
            f"Batched PUCT, Connect Four after {length} moves, 2x64 network, {_TREES} games, {_SIMULATIONS} simulations"
        )
        yield Row(work, rates[0], f"mctx with pgx {rates[1]}", theirs / ours, ">= 5")


def rows() -> Iterator[Row]:
    yield from against_mctx()
    yield from tic_tac_toe_from_scratch()
    yield match(
        "connect-four",
        mb.ConnectFour(),
        lambda moves, seed: open_spiels_move(open_spiels_state("connect_four", moves), 10_000, seed),
        "OpenSpiel's UCT, 10,000",
        400,
        ">= 0.7",
    )
    yield match(
        "go-5",
        mb.Go(5),
        lambda moves, seed: mb.mcts(mb.Go(5), moves, 10_000, seed=seed).action,
        "our UCT, 10,000",
        200,
        ">= 0.7",
    )
    for name in GAMES:
        minutes = sum(line.seconds for line in read_checkpoints(shipped(name)).log) / 60
        yield Row(f"Minutes that training {name} took, from its log", "", "", minutes, "<= 30")


if __name__ == "__main__":
    print(json.dumps(list(_time_against_mctx())))
