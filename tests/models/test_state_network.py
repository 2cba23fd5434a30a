import pytest
import torch

from mbrl_core.models.dynamics.network import StateNetwork
from mbrl_core.models.dynamics.novelty import StateScale


def test_its_gradients_are_autograds():
    generator = torch.Generator().manual_seed(0)
    states, targets = torch.randn(30, 3, generator=generator), torch.randn(2, 30, generator=generator)
    ours = StateNetwork.drawn(StateScale.of(states), 8, 2, generator)
    theirs = ours.copy(is_trainable=True)
    ours.backpropagate(ours.inputs(states), targets)
    torch.nn.functional.mse_loss(theirs(states), targets).backward()
    for mine, reference in zip(ours.parameters, theirs.parameters, strict=True):
        assert mine.grad.numpy() == pytest.approx(reference.grad.numpy(), abs=1e-6)
