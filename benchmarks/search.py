"""UCT against OpenSpiel's C++ bot: the same constant, one uniform rollout a leaf, no solver, one thread."""

import tracemalloc
from collections.abc import Iterator

import pyspiel

import mbrl_core as mb
from benchmarks.measure import Row, median_seconds
from mbrl_core.worlds.game import Game


def against_open_spiel(game: Game, name: str, moves: list[int], simulations: int, target: str = "") -> Row:
    theirs = pyspiel.load_game(name)
    state = theirs.new_initial_state()
    for move in moves:
        state.apply_action(move)

    def peer(seed: int) -> None:
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        pyspiel.MCTSBot(theirs, rollouts, 2**0.5, simulations, 10_000, False, seed, False).step(state)

    repeats = 5 if simulations > 10_000 else 15
    ours, other = median_seconds(lambda seed: mb.mcts(game, moves, simulations, seed=seed), peer, repeats=repeats)
    work = f"UCT, {name}, {simulations:,} simulations{', mid-game' if moves else ''}"
    return Row(
        work,
        f"{simulations / ours / 1e6:.2f}M/s",
        f"OpenSpiel {simulations / other / 1e6:.3f}M/s",
        other / ours,
        target,
    )


def rows() -> Iterator[Row]:
    cases: list[tuple[Game, str, list[int], str]] = [
        (mb.TicTacToe(), "tic_tac_toe", [4, 0], ">= 2"),
        (mb.ConnectFour(), "connect_four", [3, 3, 2, 4, 4, 2, 5, 1, 3, 0], ">= 10"),
    ]
    for game, name, middle, target in cases:
        yield against_open_spiel(game, name, [], 10_000, target)
        yield against_open_spiel(game, name, middle, 1000, target)
        yield against_open_spiel(game, name, middle, 100_000, target)
    tracemalloc.start()
    mb.mcts(mb.ConnectFour(), simulations=10**6)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Row("Peak MB, a million Connect Four simulations", "", "", peak, "<= 100")
