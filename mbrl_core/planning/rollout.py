"""The rollout algorithm (Sutton and Barto 8.10).

    For each legal move:
        Repeat: make the move, then follow the rollout policy to the end
        Its value is the mean of those returns
    Play the move with the highest value.

More rollouts converge to the rollout policy's action values, not to the optimal ones.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.jit import inline, kernel
from mbrl_core.planning.search_tape import NO_TAPE, note_rollout_move
from mbrl_core.streams import Stream, draw_below, new_streams
from mbrl_core.tape import Log
from mbrl_core.worlds.game import (
    CHANCE,
    OVER,
    Game,
    Moves,
    Position,
    compiled_for,
    copy_position,
    decision_after,
    legal_moves,
    sign,
)

POLICIES = {"random": "Random", "heuristic": "Heuristic"}
MAX_ROLLOUTS = 10_000_000  # for all the moves together


@inline
def roll_out(
    game: Any,
    position: Position,
    is_guided: bool,
    moves: Moves,
    odds: NDArray[np.float64],
    stream: Stream,
    log: Log,
    label: int,
) -> float:
    """Play to the end, and return the first player's discounted return."""
    total, weight = 0.0, 1.0
    while game.player(position) != OVER:
        if is_guided and game.player(position) != CHANCE:
            move = np.int64(moves[draw_below(stream, game.sensible_moves(position, moves))])
        else:
            move = np.int64(game.random_move(position, moves, odds, stream))
        note_rollout_move(log, label, int(move))
        total += weight * game.play(position, move)
        if game.player(position) != CHANCE:
            weight *= game.discount()
    return total


@kernel
def _fan_out(
    game: Any,
    positions: NDArray[np.int64],
    firsts: Moves,
    is_guided: bool,
    streams: NDArray[np.uint64],
    scratch: tuple[Moves, NDArray[np.float64]],
    log: Log,
    returns: NDArray[np.float64],
) -> None:
    root, position = positions[0], positions[1]
    for round_ in range(len(returns)):
        for column in range(len(firsts)):
            label = round_ * len(firsts) + column + 1
            copy_position(root, position)
            note_rollout_move(log, label, firsts[column])
            reward = game.play(position, np.int64(firsts[column]))
            weight = 1.0 if game.player(position) == CHANCE else game.discount()
            rest = roll_out(game, position, is_guided, scratch[0], scratch[1], streams[round_], log, label)
            returns[round_, column] = sign(game.player(root)) * (reward + weight * rest)


def rollout_returns(
    game: Game, position: Position, policy: str, seed: int, rounds: range, log: Log = NO_TAPE.rollouts
) -> NDArray[np.float64]:
    """(rounds, legal moves), for the player to move. Each round has its own stream, so any can be run alone."""
    firsts = np.array(legal_moves(game, position), np.int32)
    returns, streams = np.empty((len(rounds), len(firsts))), new_streams(seed, rounds.stop)[rounds.start :]
    scratch = np.zeros(game.n_moves, np.int32), np.zeros(game.n_moves)
    compiled_for(game, _fan_out)(
        game, np.array([position] * 2), firsts, policy == "heuristic", streams, scratch, log, returns
    )
    return returns


@dataclass(frozen=True)
class RolloutResult:
    action: int  # the move with the highest value; ties fall at random
    values: NDArray[np.float64]  # by move, for the player to move; 0 for an illegal move
    errors: NDArray[np.float64]  # their standard errors


def best_move(legal: list[int], means: NDArray[np.float64], seed: int) -> int:
    """The move with the highest mean return. Ties fall at random."""
    best = np.flatnonzero(means == means.max())
    return legal[best[np.random.default_rng(seed).integers(len(best))]]


def estimate(game: Game, position: Position, rollouts: int, policy: str, seed: int) -> RolloutResult:
    legal, returns = legal_moves(game, position), rollout_returns(game, position, policy, seed, range(rollouts))
    values, errors = np.zeros((2, game.n_moves))
    values[legal], errors[legal] = returns.mean(axis=0), returns.std(axis=0) / np.sqrt(max(rollouts - 1, 1))
    return RolloutResult(best_move(legal, values[legal], seed), values, errors)


def rollout(
    game: Game,
    moves: Iterable[int] = (),
    rollouts: int = 100,
    policy: str = "random",
    seed: int = 0,
    start: Position | None = None,
) -> RolloutResult:
    """Estimate each legal move by so many rollouts."""
    position = decision_after(game, moves, start)
    rollouts = checks.whole_number("rollouts", rollouts, 1, MAX_ROLLOUTS // game.n_moves)
    return estimate(game, position, rollouts, checks.one_of("policy", policy, POLICIES), checks.seed(seed))
