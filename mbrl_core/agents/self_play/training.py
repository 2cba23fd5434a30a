"""Train by self-play, generation after generation, in a way that outlasts a kill."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mbrl_core import checks
from mbrl_core.agents.self_play.alphazero import AlphaZero
from mbrl_core.agents.self_play.catalogue import recipe_for
from mbrl_core.agents.self_play.checkpoints import (
    Checkpoints,
    read_checkpoints,
    restore,
    write_checkpoints,
    write_trainer_state,
)
from mbrl_core.agents.self_play.recipe import Recipe
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.worlds.game import OVER, Game, check_game


class Training(NamedTuple):
    checkpoints: Checkpoints  # of the generations finished
    stage: str  # of the one under way; empty between two
    share: float  # of that stage


def training(
    game: Game, recipe: Recipe, seed: int, path: Path | None, threads: int | None = None
) -> Iterator[Training]:
    if any(hasattr(check_game(game), name) for name in ("chances", "discount", "has_own_scale")):
        raise ValueError("game must have no chance or discount in it, and results from -1 to 1")
    if game.player(game.start()) == OVER:
        raise ValueError("game is over before its first move")
    trainer = AlphaZero(game, recipe, checks.seed(seed))
    checkpoints = Checkpoints.of(trainer)
    if path:
        if path.is_dir():
            raise ValueError(f"{path} is a folder; name a file in it")
        checkpoint = path.with_name(f"{path.name}.checkpoint")
        if checkpoint.exists():
            write_checkpoints(path, checkpoints := restore(checkpoint, trainer))
        elif path.exists():
            raise ValueError(f"{path.name} exists, with no checkpoint to go on from; remove it, or use another file")
        path.parent.mkdir(parents=True, exist_ok=True)
    yield Training(checkpoints, "", 0)
    while len(trainer.log) < recipe.generations:
        for stage, share in trainer.generation(threads):
            yield Training(checkpoints, stage, share)
        checkpoints = Checkpoints.of(trainer, checkpoints)
        if path:
            write_trainer_state(checkpoint, checkpoints, trainer)
            write_checkpoints(path, checkpoints)
        yield Training(checkpoints, "", 0)


def alphazero(
    game: Game, recipe: Recipe | None = None, seed: int = 0, path: str | os.PathLike[str] | None = None
) -> Checkpoints:
    """With a `path`, each generation is saved there, and a run that was stopped goes on."""
    recipe = checks.instance("recipe", recipe or recipe_for(check_game(game)), Recipe, "a Recipe")
    for state in training(game, recipe, seed, None if path is None else Path(path)):
        checkpoints = state.checkpoints
    return checkpoints


def load_network(path: str | os.PathLike[str], generation: int | None = None) -> PolicyValueNetwork:
    """The last champion in a file that training wrote, or an earlier one."""
    checkpoints = read_checkpoints(path)
    if generation is not None and generation not in list(checkpoints.networks):
        raise ValueError(f"generation must be one of {list(checkpoints.networks)}, not {generation!r:.40}")
    return checkpoints.champion if generation is None else checkpoints.networks[generation]
