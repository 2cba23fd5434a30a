"""One network with a shared body and two heads (Silver et al. 2017).

policy: a logit for each move;  value: the result expected by the player to move, from -1 to 1
loss = (z - v)^2 - pi . log p + L2
"""

import copy
import json
import math
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from mbrl_core.worlds.game import Features, Game, is_plain
from mbrl_core.worlds.games.features import n_features
from mbrl_core.worlds.games.python_rules import name_of_game


def game_signature(game: Any) -> str:
    """The rules that a network has learned. Another komi is another game."""
    if is_plain(game):
        return name_of_game(game)
    fields = [float(field) if isinstance(field, int | np.number) else field for field in game]
    texts = [
        f"{field:g}" if isinstance(field, float) else json.dumps(field, default=np.ndarray.tolist) for field in fields
    ]
    return (
        f"{type(game).__name__}({', '.join(f'{name}={text}' for name, text in zip(game._fields, texts, strict=True))})"
    )


def drawn_layers(sizes: list[int], last_gain: float, generator: np.random.Generator) -> list[NDArray[Any]]:
    """Random weights for `dense_layers`, from the size of the input to that of the output."""
    arrays = []
    for gain, inputs, outputs in zip([1.4, *[0.7] * (len(sizes) - 3), last_gain], sizes, sizes[1:], strict=False):
        arrays += [generator.normal(0, gain / math.sqrt(inputs), (inputs, outputs)), np.zeros(outputs)]
    return arrays


def dense_layers(parameters: list[torch.Tensor], inputs: torch.Tensor) -> torch.Tensor:
    """Each layer between the first and the last has a skip connection."""
    first_weight, first_bias, *middle, last_weight, last_bias = parameters
    hidden = torch.addmm(first_bias, inputs, first_weight).relu_()
    for weight, bias in zip(middle[::2], middle[1::2], strict=True):
        hidden = hidden + torch.addmm(bias, hidden, weight).relu_()
    return torch.addmm(last_bias, hidden, last_weight)


def as_outputs(heads: torch.Tensor) -> NDArray[np.float32]:
    """The logits as they are, and the value through tanh."""
    outputs = heads.detach().numpy()
    np.tanh(outputs[:, -1], out=outputs[:, -1])
    return outputs


class PolicyValueNetwork:
    """Dense layers, whose last matrix holds both heads."""

    _KIND = "network"

    def __init__(self, signature: str, arrays: list[NDArray[Any]]) -> None:
        """`arrays` are each layer's weights and then its biases."""
        self.signature = signature
        self.parameters = [torch.tensor(array, dtype=torch.float32) for array in arrays]

    @classmethod
    def untrained(cls, game: Game, width: int, depth: int, generator: np.random.Generator) -> Self:
        """Small heads, so that it starts with nearly even priors and values near 0."""
        arrays = drawn_layers([n_features(game), *[width] * depth, game.n_moves + 1], 0.1, generator)
        return cls(game_signature(game), arrays).frozen()

    def __repr__(self) -> str:
        return f"<{self._KIND} of {sum(tensor.numel() for tensor in self.parameters):,} weights for {self.signature}>"

    def check_plays(self, game: Game) -> None:
        if game_signature(game) != self.signature:
            raise ValueError(f"network was trained for {self.signature}, and cannot play {game_signature(game)}")
        if not self._fits(game):
            raise ValueError(f"network was trained for an earlier {self.signature}, with other features or moves")

    def _fits(self, game: Game) -> bool:
        return (len(self.parameters[0]), len(self.parameters[-1])) == (n_features(game), game.n_moves + 1)

    def arrays(self) -> list[NDArray[Any]]:
        return [tensor.detach().half().numpy() for tensor in self.parameters]

    def frozen(self) -> Self:
        """A copy in the precision that files keep, so that a saved network plays as the one that was judged."""
        twin = copy.copy(self)
        twin.parameters = [tensor.detach().half().float() for tensor in self.parameters]
        return twin

    def _heads(self, features: torch.Tensor) -> torch.Tensor:
        return dense_layers(self.parameters, features)

    def _policy_and_value(self, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        heads = self._heads(features)
        return heads[:, :-1], heads[:, -1].tanh()

    def evaluate(self, features: Features) -> NDArray[np.float32]:
        return as_outputs(self._heads(torch.from_numpy(features)))

    def losses(self, features: torch.Tensor, pi: torch.Tensor, z: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The policy loss, against the search's visits, and the value loss, against the game's result."""
        logits, v = self._policy_and_value(features)
        policy_loss = torch.nn.functional.cross_entropy(logits, pi)
        value_loss = (z - v).square().mean()
        return policy_loss, value_loss
