"""Whole games as MuZero's training data, and the stretches of them along which its model is unrolled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.self_play.game_batch import GameBatch
from mbrl_core.agents.self_play.self_play import Turn
from mbrl_core.worlds.game import OVER, SECOND


class Trajectories(NamedTuple):
    """A row for each position in which a move was made. A game's rows are side by side, in order."""

    features: NDArray[np.float16]  # (positions, features)
    pi: NDArray[np.float16]  # (positions, moves)
    z: NDArray[np.float16]  # the value target, for the player to move
    moves: NDArray[np.int32]  # the one that was played
    moves_left: NDArray[np.int32]  # in its game, with this one
    results: NDArray[np.float16]  # of its game, for the player to move


def trajectories_of(turns: list[Turn], batch: GameBatch, trace_decay: float) -> Trajectories:
    """The value target is a λ-return of the searches' values, which stops at an exploring move, as Watkins's Q(λ) does.

    The paper takes the game's result. But a model learns only the moves that it is shown, so many here are random, and
    the result would be the value of that random play.
    """
    _check_alternation(turns, batch)
    following = np.zeros(len(batch.totals))  # each game's target at the turn after, for whoever moves at this one
    moves_left, parts = np.zeros(len(batch.totals), np.int32), []
    for turn in reversed(turns):
        results = np.where(turn.players == SECOND, -1, 1) * batch.totals[turn.numbers]
        later = np.where(turn.next_players == OVER, results, following[turn.numbers])
        is_greedy = turn.pi[np.arange(len(turn.moves)), turn.moves] == turn.pi.max(axis=1)
        z = turn.values + trace_decay * is_greedy * (later - turn.values)
        following[turn.numbers] = -z
        moves_left[turn.numbers] += 1
        parts.append((turn.numbers, turn.features, turn.pi, z, turn.moves, moves_left[turn.numbers], results))
    numbers, *columns = map(np.concatenate, zip(*reversed(parts), strict=True))
    order = np.argsort(numbers, kind="stable")
    return Trajectories._make(
        each[order].astype(np.int32 if each.dtype.kind == "i" else np.float16) for each in columns
    )


def _check_alternation(turns: list[Turn], batch: GameBatch) -> None:
    """These are the two things that the search assumes of a game below the root."""
    if any(((turn.next_players != 1 - turn.players) & (turn.next_players != OVER)).any() for turn in turns):
        raise ValueError("game's players must take turns, with no chance between them, for MuZero; alphazero takes it")
    if any(turn.totals.any() for turn in turns):
        raise ValueError("game must give no reward before its end, for MuZero; alphazero takes it")


class Unrolled(NamedTuple):
    """Some positions, the K moves that followed each, and the targets after 0 to K of those."""

    features: NDArray[np.float16]  # (positions, features)
    moves: NDArray[np.int64]  # (K, positions)
    pi: NDArray[np.float16]  # (K + 1, positions, moves)
    z: NDArray[np.float16]  # (K + 1, positions)


def unrolled(games: Trajectories, rows: NDArray[np.int64], steps: int, generator: np.random.Generator) -> Unrolled:
    """Past a game's end the moves are random, pi is even, and the value is the result for whose turn it would be."""
    k, n_moves = np.arange(steps + 1)[:, None], games.pi.shape[1]
    is_over = k >= games.moves_left[rows]
    later = np.where(is_over, rows, rows + k)
    moves = np.where(is_over, generator.integers(n_moves, size=is_over.shape), games.moves[later])[:-1]
    pi = np.where(is_over[..., None], 1 / n_moves, games.pi[later])
    z = np.where(is_over, np.where(k % 2, -games.results[rows], games.results[rows]), games.z[later])
    return Unrolled(games.features[rows], moves, pi, z)
