import torch

from mbrl_core.adam import Adam
from mbrl_core.soap import Soap


def regression_error(optimiser_class):
    """After 200 steps on a linear map whose inputs are strongly correlated."""
    generator = torch.Generator().manual_seed(0)
    rotation = torch.linalg.qr(torch.randn(8, 8, generator=generator)).Q
    x = torch.randn(200, 8, generator=generator) * torch.logspace(0, -2, 8) @ rotation
    y = x @ torch.randn(8, 3, generator=generator) + 0.5
    weights, biases = torch.zeros(8, 3, requires_grad=True), torch.zeros(3, requires_grad=True)
    optimiser = optimiser_class([weights, biases])
    for step in range(200):
        (error := (x @ weights + biases - y).square().mean()).backward()
        optimiser.step(0.05 * (1 - step / 200))
    return error.item()


def test_it_beats_adam_where_weights_must_move_together():
    assert regression_error(Soap) < regression_error(Adam) / 2


def test_weights_decay_and_those_without_a_gradient_stay():
    used, unused = torch.ones(200, 2, requires_grad=True), torch.ones(2, 2, requires_grad=True)
    used.grad = torch.zeros_like(used)
    Soap([used, unused], weight_decay=0.5).step(0.1)
    assert torch.allclose(used, torch.tensor(0.95))
    assert used.grad is None
    assert (unused == 1).all()
