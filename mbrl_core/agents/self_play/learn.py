"""Fit the network to self-play's examples.

Repeat for each step:
    Draw a batch from the replay window, each position turned and mirrored at random
    Descend the policy loss -pi . log p, plus the value loss (z - v)^2, plus L2
"""

import contextlib
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray

from mbrl_core.adam import Adam
from mbrl_core.agents.self_play.recipe import SelfPlayRecipe
from mbrl_core.agents.self_play.self_play import Examples
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.runtime.chunks import Progress, Work
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.soap import Soap
from mbrl_core.worlds.game import Game
from mbrl_core.worlds.games.features import symmetries

_WORTH_THREADS = 10**7  # multiplications in one layer
_WARM_UP_STEPS, _STEPS_A_CHUNK = 20, 50

Orders = tuple[torch.Tensor, ...]


def symmetry_orders(game: Game) -> Orders:
    """Two arrays with a row for each symmetry: the order of the features, and that of the moves."""
    return tuple(torch.from_numpy(np.array(each)) for each in zip(*symmetries(game), strict=True))


def draw_batch(window: Examples, orders: Orders, size: int, generator: np.random.Generator) -> list[torch.Tensor]:
    """Random examples, as features, pi and z. A position and its pi go through the same symmetry."""
    rows = generator.integers(len(window.z), size=size)
    symmetry = torch.from_numpy(generator.integers(len(orders[0]), size=size))
    features, pi, z = (torch.from_numpy(column[rows]).float() for column in window)
    return [features.gather(1, orders[0][symmetry]), pi.gather(1, orders[1][symmetry]), z]


def learn[N: PolicyValueNetwork](
    network: N,
    batch_losses: Callable[[N], tuple[torch.Tensor, torch.Tensor]],
    recipe: SelfPlayRecipe,
    generations_done: int,
    new_optimiser: Callable[..., Adam | Soap] = Adam,
) -> Work[tuple[N, NDArray[np.float32]]]:
    """Train a copy of the network. The peak learning rate falls from one generation to the next.

    `batch_losses` gives the policy loss and the value loss on a new batch; for MuZero, at each unrolled step.
    Their means over the training come back as two rows.
    """
    network = network.frozen()
    parameters = [tensor.requires_grad_() for tensor in network.parameters]
    optimiser = new_optimiser(parameters, weight_decay=2 * recipe.l2)  # the L2 term's gradient, for each unit of weight
    peak = recipe.learning_rate * (1 - 0.8 * generations_done / recipe.generations)
    threads = one_thread if recipe.batch * recipe.width**2 < _WORTH_THREADS else contextlib.nullcontext
    means = torch.zeros(())
    for step in range(recipe.steps):
        with torch.enable_grad(), threads():
            policy_loss, value_loss = batch_losses(network)
            (policy_loss + value_loss).mean().backward()
            optimiser.step(peak * min((step + 1) / _WARM_UP_STEPS, 1 - step / recipe.steps))
        means = means + torch.stack([policy_loss.detach(), value_loss.detach()]) / recipe.steps
        if step % _STEPS_A_CHUNK == 0:
            yield Progress(step / recipe.steps)
    if not means.isfinite().all():
        raise ValueError("training diverged; lower the learning_rate, or check the game's features")
    return network.frozen(), means.numpy()
