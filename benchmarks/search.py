"""UCT against OpenSpiel's C++ bot: the same constant, one uniform rollout a leaf, no solver, one thread."""

import itertools
import tracemalloc
from collections.abc import Iterator

import numpy as np
import pyspiel

import mbrl_core as mb
from benchmarks.measure import Row, median_seconds
from mbrl_core.experiments.arena import Match
from mbrl_core.worlds.game import Game


def against_open_spiel(game: Game, name: str, moves: list[int], simulations: int, target: str = "") -> Row:
    theirs = pyspiel.load_game(name)
    state = theirs.new_initial_state()
    for move in moves:
        state.apply_action(move)

    def peer(seed: int) -> None:
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        pyspiel.MCTSBot(theirs, rollouts, 2**0.5, simulations, 10_000, False, seed, False).step(state)

    repeats = 15 if simulations <= 10_000 else 1 if isinstance(game, mb.Go) else 3
    ours, other = median_seconds(lambda seed: mb.mcts(game, moves, simulations, seed=seed), peer, repeats=repeats)
    work = f"UCT, {name}, {simulations:,} simulations{', mid-game' if moves else ''}"
    return Row(
        work,
        f"{simulations / ours / 1e3:,.0f}k/s",
        f"OpenSpiel {simulations / other / 1e3:,.0f}k/s",
        other / ours,
        target,
    )


def match_with_open_spiel(work: str, ours: int, theirs: int, games: int, target: str) -> Row:
    """Connect Four from the empty board, colours alternating, each side with its own seeds."""
    peer_game, results = pyspiel.load_game("connect_four"), []
    for number in range(games):
        state, rollouts = peer_game.new_initial_state(), pyspiel.RandomRolloutEvaluator(1, number)
        bot = pyspiel.MCTSBot(peer_game, rollouts, 2**0.5, theirs, 10_000, False, games + number, False)
        while not state.is_terminal():
            moves, is_ours = state.history(), state.current_player() == number % 2
            seed = 100 * number + len(moves)
            state.apply_action(mb.mcts(mb.ConnectFour(), moves, ours, seed=seed).action if is_ours else bot.step(state))
        results.append(state.returns()[number % 2])
    match = Match(np.array(results), [])
    low, high = match.interval
    judged = high if ours == theirs else match.score  # at equal simulations the claim is "not below, beyond error"
    return Row(
        work,
        f"{ours:,} simulations: {match.score:.1%} ({low:.1%} to {high:.1%})",
        f"OpenSpiel, {theirs:,}",
        judged,
        target,
    )


def rows() -> Iterator[Row]:
    go_middle = [40, 22, 58, 20, 60, 24, 56, 31, 49, 39, 41, 30, 50, 13, 67, 11, 69, 15, 65, 33]
    cases: list[tuple[Game, str, list[int], str]] = [
        (mb.TicTacToe(), "tic_tac_toe", [4, 0], ">= 2"),
        (mb.ConnectFour(), "connect_four", [3, 3, 2, 4, 4, 2, 5, 1, 3, 0], ">= 10"),
        (mb.Go(), "go(board_size=9)", go_middle, ">= 8"),  # mirrored there, as its rows count from the bottom
    ]
    ratios = []
    for game, name, middle, target in cases:
        usual: list[tuple[list[int], int]] = [([], 10_000)] * (not isinstance(game, mb.Go))
        for moves, simulations in [*usual, *itertools.product(([], middle), (1000, 100_000))]:
            yield (row := against_open_spiel(game, name, moves, simulations, target))
            ratios += [row.result] * isinstance(game, mb.ConnectFour)
    yield match_with_open_spiel("Connect Four, 400 games, equal simulations", 500, 500, 400, ">= 0.5")
    # The lowest ratio above, so that ours never gets more time than theirs.
    yield match_with_open_spiel("Connect Four, 200 games, equal time", int(500 * min(ratios)), 500, 200, ">= 0.75")
    tracemalloc.start()
    mb.mcts(mb.ConnectFour(), simulations=10**6)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Row("Peak MB, a million Connect Four simulations", "", "", peak, "<= 100")
