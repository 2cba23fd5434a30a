"""MuZero (Schrittwieser et al. 2020): AlphaGo Zero's loop, with the rules inside the search learned too.

Repeat for each generation:
    Self-play   The search plays itself, inside the model. Only the moves that it makes meet the real game.
    Learn       Draw positions from the replay window, and unroll the model along the K moves that followed each.
                Descend (z - v)^2 - pi . log p at every step, through prediction, dynamics and representation at once.

There is no gate: the latest network always plays.
"""

import functools
import os
import time
from pathlib import Path
from typing import Any, ClassVar, cast

import numpy as np
import torch

from mbrl_core import checks
from mbrl_core.agents.self_play.catalogue import muzero_recipe_for
from mbrl_core.agents.self_play.checkpoints import Checkpoints, Generation, TrainerState
from mbrl_core.agents.self_play.game_batch import GameBatch
from mbrl_core.agents.self_play.learn import Orders, learn
from mbrl_core.agents.self_play.recipe import MuZeroRecipe
from mbrl_core.agents.self_play.self_play import joined, play_games
from mbrl_core.agents.self_play.trainer import Trainer
from mbrl_core.agents.self_play.trajectories import Trajectories, trajectories_of, unrolled
from mbrl_core.models.muzero_network import MuZeroNetwork
from mbrl_core.results import entry_point
from mbrl_core.runtime.chunks import Work, between, finished
from mbrl_core.soap import Soap
from mbrl_core.worlds.game import Game, check_game


@entry_point
def muzero(
    game: Any, recipe: MuZeroRecipe | None = None, seed: int = 0, path: str | os.PathLike[str] | None = None
) -> Checkpoints:
    """Learn a game's model by self-play. With a `path`, each generation is saved there, and a stopped run goes on."""
    recipe = checks.instance("recipe", recipe or muzero_recipe_for(check_game(game)), MuZeroRecipe, "a MuZeroRecipe")
    return finished(MuZeroTrainer(game, recipe, seed).training(None if path is None else Path(path)))


class MuZeroTrainer(Trainer[MuZeroRecipe]):
    STAGES: ClassVar = {"self-play": (0.0, 0.4), "learn": (0.4, 1.0)}

    def untrained(self, generator: np.random.Generator) -> MuZeroNetwork:
        return MuZeroNetwork.drawn(self.game, self.recipe.hidden, self.recipe.width, self.recipe.depth, generator)

    def generation(self) -> Work[TrainerState]:
        began, (checkpoints, network, window) = time.perf_counter(), self.state

        games, outcomes, samples = yield from between(*self.STAGES["self-play"], self.self_play(self._play))
        window = [*window, games][-self.recipe.window :]
        network, losses = yield from between(*self.STAGES["learn"], self._learn(joined(window)))

        seconds, (policy_loss, value_loss) = time.perf_counter() - began, losses.mean(axis=1).tolist()
        line = Generation(len(games.z), outcomes, samples, policy_loss, value_loss, None, seconds, losses.T.tolist())
        return TrainerState(checkpoints.extended(self.recipe, line, network), network, window)

    def _play(self, game: Game, games: int, generator: np.random.Generator) -> Work[tuple[Trajectories, GameBatch]]:
        network, recipe = self.state.challenger, self.recipe
        turns, batch = yield from play_games(game, network, recipe, games, generator, recipe.epsilon)
        return trajectories_of(turns, batch, recipe.trace_decay), batch

    def _learn(self, window: Trajectories) -> Work[tuple[MuZeroNetwork, Any]]:
        generator = self.generator(self.done, "learn")
        return learn(
            cast(MuZeroNetwork, self.state.challenger),
            lambda network: network.unrolled_losses(*draw_unrolled(window, self.orders, self.recipe, generator)),
            self.recipe,
            self.done,
            functools.partial(Soap, longest_side=256),  # it takes about half of Adam's time to the same strength
        )


def draw_unrolled(
    window: Trajectories, orders: Orders, recipe: MuZeroRecipe, generator: np.random.Generator
) -> list[torch.Tensor]:
    """Random stretches of games, as features, one-hot moves, pi and z. All of one goes through the same symmetry."""
    rows = generator.integers(len(window.z), size=recipe.batch)
    features, moves, pi, z = map(torch.from_numpy, unrolled(window, rows, recipe.unroll, generator))
    symmetry = torch.from_numpy(generator.integers(len(orders[0]), size=recipe.batch))
    feature_order, move_order = orders[0][symmetry], orders[1][symmetry]
    return [
        features.float().gather(1, feature_order),
        (move_order == moves[..., None]).float(),
        pi.float().gather(2, move_order.expand_as(pi)),
        z.float(),
    ]
