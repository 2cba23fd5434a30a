"""The unrolled loss on one stretch of one game, with the targets that training would give it."""

import dataclasses
from typing import Any, NamedTuple, cast

import numpy as np
import torch

from mbrl_core.agents.self_play.recipe import MuZeroRecipe
from mbrl_core.agents.self_play.trajectories import unrolled
from mbrl_core.experiments.muzero.games import games_by, hidden_states
from mbrl_core.experiments.muzero.search import MuZeroSearch
from mbrl_core.experiments.muzero.settings import DEEPEST, EXAMPLES, MuZeroSettings
from mbrl_core.runtime.chunks import Chunks, Finisher, Progress, run_here
from mbrl_core.tape import Playhead, Recording

_MOVES_LEFT = 5  # a stretch starts so near its game's end that the longer ones run past it


class Stretch(NamedTuple):
    search: MuZeroSearch
    example: int
    steps: int

    @classmethod
    def of(cls, s: MuZeroSettings, finish: Finisher = run_here) -> Stretch:
        return cls(MuZeroSearch.of(s, finish).but(moves=()), s.example, s.steps)


def _steps(stretch: Stretch) -> list[dict[str, Any]]:
    """The run's last network plays the game, so every generation is held to the same targets."""
    search, (game, network, last) = stretch.search, stretch.search.probed
    recipe = cast(MuZeroRecipe, search.checkpoints.recipe)
    games = games_by(game, last, dataclasses.replace(recipe, random_moves=0), EXAMPLES, search.s.seed)
    row = np.flatnonzero(games.ends == np.unique(games.ends)[stretch.example - 1])[-_MOVES_LEFT:][:1]
    drawn = unrolled(games.trajectories, row, DEEPEST, np.random.default_rng([search.s.seed, stretch.example]))
    batch = drawn._replace(moves=np.eye(game.n_moves, dtype=np.int64)[drawn.moves])
    features, moves, pi, z = (torch.tensor(each).float() for each in batch)
    policy_losses, value_losses = network.unrolled_losses(features, moves, pi, z)
    steps, [moves_left] = [], games.trajectories.moves_left[row].tolist()
    for k, hidden in zip(range(stretch.steps + 1), hidden_states(network, drawn), strict=False):
        [board], players, [outputs] = (
            games.boards[games.places(row, k)],
            games.players(row, k),
            network.prediction(hidden),
        )
        [decoded] = search.probed.decode(hidden, k, players, np.array([k >= moves_left]))
        log_p = torch.tensor(outputs[:-1]).log_softmax(0)
        steps.append(
            {
                "move": int(drawn.moves[k - 1, 0]) if k else None,
                "player": int(players[0]),
                "isOver": k >= moves_left,
                "stones": board.tolist(),
                "decoded": decoded.tolist(),
                "wrong": int((decoded != board).sum()),
                "p": log_p.exp().tolist(),
                "terms": (-log_p * pi[k, 0]).tolist(),  # of the policy loss, by move
                "pi": pi[k, 0].tolist(),
                "v": float(outputs[-1]),
                "z": float(z[k, 0]),
                "policyLoss": float(policy_losses[k]),
                "valueLoss": float(value_losses[k]),
                "meanLoss": float((policy_losses + value_losses)[: k + 1].mean()),  # of the steps so far
            }
        )
    return steps


class LossRecording(Recording):
    """Step k is after k moves of the dynamics."""

    def __init__(self, stretch: Stretch) -> None:
        search, self.steps = stretch.search, _steps(stretch)
        self.length, self.tables = stretch.steps, {}
        self.facts = search.here.game_facts() | {"steps": self.steps, "menus": search.s.menus()}
        self.facts["recipe"] = vars(search.checkpoints.recipe)

    def opening(self) -> Playhead:
        return Playhead(DEEPEST)  # past the end of a shorter stretch, so that a longer one is shown whole too


def record_loss(stretch: Stretch) -> Chunks[LossRecording]:
    yield Progress(1.0, LossRecording(stretch))
