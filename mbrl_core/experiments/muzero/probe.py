"""How much of the board is left in a hidden state? A linear probe reads it off, once the model has been trained.

For each square the probe gives "empty" and each player's stone a score that is linear in the hidden state, and takes
the highest. It is fitted by least squares. A hidden state need not be written alike at every depth or for both players,
so each depth has a probe for each player to move, and others for games that are over.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.self_play.trajectories import unrolled
from mbrl_core.experiments.muzero.games import QUICK_PLAY, Reference, games_by, hidden_states
from mbrl_core.experiments.muzero.settings import DEEPEST
from mbrl_core.experiments.shared.search.tables import Boards, Rows
from mbrl_core.models.muzero_network import MuZeroNetwork
from mbrl_core.planning.search.tree import HiddenStates
from mbrl_core.runtime.cache import cached
from mbrl_core.runtime.chunks import Chunks, Progress

FITTED_GAMES, JUDGED_GAMES = 1000, 400
_MOST_STARTS, _RIDGE, _KINDS_OF_SQUARE = 8000, 1.0, 3
_FITTING, _JUDGING = 0, 1  # the first part of a seed, so that the two never share a game's random numbers

type Mask = NDArray[np.bool_]


class Probed(NamedTuple):
    """A network, and the one whose games it is probed on: its run's last, so that all generations meet the same."""

    game: Any
    network: MuZeroNetwork
    last: MuZeroNetwork

    @property
    def reference(self) -> Reference:
        return Reference.of(self.game, self.last)

    def decode(self, hidden: HiddenStates, depth: int, players: Rows, is_over: Mask) -> Boards:
        """Below the deepest probes, those of the deepest level with the same player to move serve."""
        weights = _weights(self)[min(depth, DEEPEST - (depth - DEEPEST) % 2)]
        scores = np.zeros((len(hidden), weights.shape[-1]), np.float32)
        for group, rows in _groups(players, is_over):
            scores[rows] = _with_ones(hidden[rows]) @ weights[group]
        return scores.reshape(len(hidden), -1, _KINDS_OF_SQUARE).argmax(axis=2).astype(np.uint8)


def _groups(players: Rows, is_over: Mask) -> list[tuple[tuple[int, int], Mask]]:
    pairs = itertools.product((0, 1), (0, 1))
    return [((player, over), (players == player) & (is_over == over)) for player, over in pairs]


def _with_ones(hidden: HiddenStates) -> HiddenStates:
    return np.pad(hidden, ((0, 0), (0, 1)), constant_values=1)


@cached
def _weights(probed: Probed) -> NDArray[np.float32]:
    """By depth, player to move, and whether the game is over."""
    games, generator = games_by(probed.game, probed.last, QUICK_PLAY, FITTED_GAMES, _FITTING), np.random.default_rng(0)
    rows, fitted = generator.permutation(len(games.ends))[:_MOST_STARTS], []
    for depth, hidden in enumerate(
        hidden_states(probed.network, unrolled(games.trajectories, rows, DEEPEST, generator))
    ):
        stones = np.eye(_KINDS_OF_SQUARE, dtype=np.float32)[games.boards[games.places(rows, depth)]]
        for _, chosen in _groups(games.players(rows, depth), games.trajectories.moves_left[rows] <= depth):
            x, y = _with_ones(hidden[chosen]), stones.reshape(len(rows), -1)[chosen]
            fitted.append(np.linalg.solve(x.T @ x + _RIDGE * np.eye(x.shape[1]), x.T @ y))
    return np.array(fitted, np.float32).reshape(DEEPEST + 1, 2, 2, *fitted[0].shape)


class Score(NamedTuple):
    """Shares that are right. A blind guess knows only whose turn it is, and gives the commonest answer."""

    squares: float
    boards: float  # whole ones
    results: float  # named by the value
    blind_squares: float
    blind_results: float


class Fidelity(NamedTuple):
    reference: str
    positions: int
    by_depth: list[Score]  # of the same unfinished positions, each reached by 0, 1, 2, ... imagined moves
    past_end: list[Score]  # of final positions, each reached by one imagined move and followed by 0, 1, 2, ... more


def _blind_share(answers: NDArray[Any], players: Rows) -> float:
    """`answers` have a row for each position."""
    parts = (answers[players == player] for player in (0, 1))
    right = sum(np.max([(part == each).sum(axis=0) for each in np.unique(answers)], axis=0).sum() for part in parts)
    return float(right / answers.size)


def measure_fidelity(asked: tuple[Probed, int]) -> Chunks[Fidelity]:
    """On other games than the probes were fitted to, which the seed decides."""
    probed, seed = asked
    games, reference = games_by(probed.game, probed.last, QUICK_PLAY, JUDGED_GAMES, _JUDGING, seed), probed.reference
    rows, moves_left = np.arange(len(games.ends)), games.trajectories.moves_left
    stretches = unrolled(games.trajectories, rows, DEEPEST, np.random.default_rng(seed))
    values = np.zeros(len(games.plies))
    values[games.places(rows, 0)] = reference.values(games.positions[games.places(rows, 0)])
    yield Progress(0.5)

    def score(hidden: HiddenStates, depth: int, chosen: Mask) -> Score:
        places, players = games.places(rows[chosen], depth), games.players(rows[chosen], depth)
        is_over = moves_left[chosen] <= depth
        is_right = probed.decode(hidden[chosen], depth, players, is_over) == games.boards[places]
        results = reference.results(np.where(is_over, stretches.z[depth, chosen], values[places]))
        named = reference.results(probed.network.prediction(hidden[chosen])[:, -1])
        squares, boards, agreed = (float(each.mean()) for each in (is_right, is_right.all(axis=1), named == results))
        return Score(
            squares, boards, agreed, _blind_share(games.boards[places], players), _blind_share(results, players)
        )

    # Later positions have more stones to get wrong. So every depth is judged on those that the deepest can reach.
    deepest = min(DEEPEST, 2 * probed.game.max_length // 3)
    by_depth, past_end = [], []
    for depth, hidden in enumerate(hidden_states(probed.network, stretches)):
        if depth <= deepest:
            is_judged = (moves_left > depth) & (games.plies[games.places(rows, depth)] >= deepest)
            by_depth.append(score(hidden, depth, is_judged))
        if depth:
            past_end.append(score(hidden, depth, moves_left == 1))
    yield Progress(1.0, Fidelity(reference.name, int(is_judged.sum()), by_depth, past_end))
