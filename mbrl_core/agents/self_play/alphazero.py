"""AlphaGo Zero (Silver et al. 2017): search improves the network, and the network improves the search.

Repeat for each generation:
    Self-play   The champion's search plays itself. Its positions join the replay window.
    Learn       The challenger descends (z - v)^2 - pi . log p + L2 on that window, turned and mirrored at random.
    Gate        The challenger becomes champion if it scores over 55% against it.

A challenger that fails keeps its weights, so small gains add up until they pass.
"""

import os
import time
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from mbrl_core import checks
from mbrl_core.agents.self_play.catalogue import recipe_for
from mbrl_core.agents.self_play.checkpoints import Checkpoints, Generation, TrainerState
from mbrl_core.agents.self_play.game_batch import GameBatch
from mbrl_core.agents.self_play.gate import Verdict, gate_match, verdict_on
from mbrl_core.agents.self_play.learn import draw_batch, learn
from mbrl_core.agents.self_play.recipe import Recipe
from mbrl_core.agents.self_play.self_play import Examples, joined, self_play
from mbrl_core.agents.self_play.trainer import GAMES_AT_ONCE, Trainer
from mbrl_core.models.own_network import OwnNetwork
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.results import entry_point
from mbrl_core.runtime.chunks import Work, between, finished
from mbrl_core.worlds.game import Game, check_game


@entry_point
def alphazero(
    game: Any,
    recipe: Recipe | None = None,
    seed: int = 0,
    path: str | os.PathLike[str] | None = None,
    network: Any = None,
) -> Checkpoints:
    """Train a network by self-play. With a `path`, each generation is saved there, and a stopped run goes on.

    `network` may be a `torch.nn.Module` of your own, from features to (logits, value). A copy of it is trained.
    """
    recipe = checks.instance("recipe", recipe or recipe_for(check_game(game)), Recipe, "a Recipe")
    trainer = AlphaZeroTrainer(game, recipe, seed, module=network)
    return finished(trainer.training(None if path is None else Path(path)))


class AlphaZeroTrainer(Trainer[Recipe]):
    STAGES: ClassVar = {"self-play": (0.0, 0.7), "learn": (0.7, 0.95), "gate": (0.95, 1.0)}

    def __init__(self, game: Any, recipe: Recipe, seed: int, threads: int | None = None, module: Any = None) -> None:
        self.module = module
        super().__init__(game, recipe, seed, threads if module is None else 1)

    def untrained(self, generator: np.random.Generator) -> PolicyValueNetwork:
        if self.module is None:
            return PolicyValueNetwork.untrained(self.game, self.recipe.width, self.recipe.depth, generator)
        if not (network := OwnNetwork.playing(self.game, self.module)).parameters:
            raise ValueError("network must have weights to learn")
        return network

    def generation(self) -> Work[TrainerState]:
        began, (checkpoints, challenger, window) = time.perf_counter(), self.state

        examples, outcomes, samples = yield from between(*self.STAGES["self-play"], self.self_play(self._play))
        window = [*window, examples][-self.recipe.window :]
        challenger, losses = yield from between(*self.STAGES["learn"], self._learn(challenger, joined(window)))
        verdict = yield from between(*self.STAGES["gate"], self._gate(challenger, checkpoints.champion))
        champion = challenger if verdict.passed else checkpoints.champion

        seconds, (policy_loss, value_loss) = time.perf_counter() - began, losses.tolist()
        line = Generation(len(examples.z), outcomes, samples, policy_loss, value_loss, verdict, seconds)
        return TrainerState(checkpoints.extended(self.recipe, line, champion), challenger, window)

    def _play(self, game: Game, games: int, generator: np.random.Generator) -> Work[tuple[Examples, GameBatch]]:
        return self_play(game, self.state.checkpoints.champion, self.recipe, games, generator)

    def _learn(self, challenger: PolicyValueNetwork, window: Examples) -> Work[tuple[PolicyValueNetwork, Any]]:
        generator = self.generator(self.done, "learn")
        return learn(
            challenger,
            lambda network: network.losses(*draw_batch(window, self.orders, self.recipe.batch, generator)),
            self.recipe,
            self.done,
        )

    def _gate(self, challenger: PolicyValueNetwork, champion: PolicyValueNetwork) -> Work[Verdict]:
        matches = yield from self.in_batches(
            "gate",
            self.recipe.gate_games // 2,
            GAMES_AT_ONCE // 2,
            lambda game, pairs, generator: gate_match(game, challenger, champion, self.recipe, pairs, generator),
        )
        return verdict_on(np.concatenate([results for results, _ in matches]))
