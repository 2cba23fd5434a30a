"""UCT against OpenSpiel's C++ bot: the same constant, one uniform rollout a leaf, no solver, one thread."""

import functools
import tracemalloc
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyspiel

import mbrl_core as mb
from benchmarks.measure import Row, median_seconds, milliseconds
from mbrl_core.agents.arena import Match
from mbrl_core.worlds.game import Game

SIZES = (1000, 10_000, 100_000)


def open_spiels_state(name: str, moves: list[int]) -> Any:
    state = pyspiel.load_game(name).new_initial_state()
    for move in moves:
        state.apply_action(move)
    return state


def open_spiels_bot(state: Any, simulations: int, seed: int, rollouts_a_leaf: int = 1) -> Any:
    rollouts = pyspiel.RandomRolloutEvaluator(rollouts_a_leaf, seed)
    return pyspiel.MCTSBot(state.get_game(), rollouts, 2**0.5, simulations, 10_000, False, seed, False)


def open_spiels_move(state: Any, simulations: int, seed: int) -> int:
    return int(open_spiels_bot(state, simulations, seed).step(state))


def _ours(game: Game, moves: list[int], simulations: int, seed: int) -> int:
    return mb.mcts(game, moves, simulations, seed=seed).action


def against_open_spiel(game: Game, name: str, moves: list[int], target: str) -> Row:
    state, ours, theirs = open_spiels_state(name, moves), [], []
    mb.mcts(game, moves, 1)
    for size in SIZES:
        seconds = median_seconds(
            functools.partial(_ours, game, moves, size),
            functools.partial(open_spiels_move, state, size),
            repeats=31,
            enough_seconds=4,
        )
        ours.append(seconds[0])
        theirs.append(seconds[1])
    work = f"mcts, {name}{', mid-game' * bool(moves)}, by simulations: {' / '.join(f'{size:,}' for size in SIZES)}"
    return Row(work, milliseconds(*ours), f"OpenSpiel: {milliseconds(*theirs)}", min(np.divide(theirs, ours)), target)


def match_with_open_spiel(work: str, ours: int, theirs: int, games: int, target: str) -> Row:
    """Connect Four from the empty board, colours alternating, each side with its own seeds."""
    results = []
    for number in range(games):
        bot = open_spiels_bot(state := open_spiels_state("connect_four", []), theirs, games + number)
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
        (mb.TicTacToe(), "tic_tac_toe", [4, 0], ">= 3"),
        (mb.ConnectFour(), "connect_four", [3, 3, 2, 4, 4, 2, 5, 1, 3, 0], ">= 20"),
        (mb.Go(), "go(board_size=9)", go_middle, ">= 12"),  # mirrored there, as its rows count from the bottom
    ]
    ratios = []
    for game, name, middle, target in cases:
        for moves in ([], middle):
            yield (row := against_open_spiel(game, name, moves, target))
            ratios += [row.result or 0] * isinstance(game, mb.ConnectFour)
    yield match_with_open_spiel("Connect Four, 400 games, equal simulations", 500, 500, 400, ">= 0.5")
    # The lowest ratio above, so that ours never gets more time than theirs.
    yield match_with_open_spiel("Connect Four, 200 games, equal time", int(500 * min(ratios)), 500, 200, ">= 0.75")
    tracemalloc.start()
    mb.mcts(mb.ConnectFour(), simulations=10**6)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Row("Peak MB, a million Connect Four simulations", "", "", peak, "<= 100")
