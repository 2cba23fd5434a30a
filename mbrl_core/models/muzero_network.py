"""MuZero's three functions (Schrittwieser et al. 2020).

    representation   s0 = h(position)
    dynamics         sk = g(sk-1, ak)
    prediction       pk, vk = f(sk)

    loss = the mean over k = 0 to K of (zk - vk)^2 - pik . log pk

Nothing asks a hidden state to look like the board. As in the paper's board games, no reward is predicted: the end of a
game is a state that every move leads back to, and its value is the result.
"""

from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy, layer_norm

from mbrl_core.models.policy_value import PolicyValueNetwork, as_outputs, dense_layers, drawn_layers, game_signature
from mbrl_core.worlds.game import Features, Game
from mbrl_core.worlds.games.features import n_features


class MuZeroNetwork(PolicyValueNetwork):
    """Three stacks of dense layers, of the same depth. `evaluate` gives the prediction at the root."""

    _KIND = "MuZero network"

    @classmethod
    def drawn(cls, game: Game, hidden: int, width: int, depth: int, generator: np.random.Generator) -> Self:
        """An untrained one, with a hidden state of so many numbers."""
        shapes = [
            (n_features(game), hidden, 1.0),
            (hidden + game.n_moves, hidden, 0.5),
            (hidden, game.n_moves + 1, 0.1),
        ]
        h, g, f = (drawn_layers([first, *[width] * depth, last], gain, generator) for first, last, gain in shapes)
        g[0][hidden:] *= hidden**0.5 / 2  # or the one move would be lost among the state's many numbers
        return cls(game_signature(game), [*h, *g, *f]).frozen()

    def _stack(self, number: int) -> list[Tensor]:
        size = len(self.parameters) // 3
        return self.parameters[number * size : (number + 1) * size]

    # The paper rescales each hidden state to lie from 0 to 1. Layer normalisation does that job here.
    def _representation(self, features: Tensor) -> Tensor:
        state = dense_layers(self._stack(0), features)
        return layer_norm(state, state.shape[1:])

    def _dynamics(self, state: Tensor, one_hot_move: Tensor) -> Tensor:
        change = dense_layers(self._stack(1), torch.cat([state, one_hot_move], dim=1))
        return layer_norm(state + change, state.shape[1:])

    def _prediction(self, state: Tensor) -> Tensor:
        return dense_layers(self._stack(2), state)

    def _heads(self, features: Tensor) -> Tensor:
        return self._prediction(self._representation(features))

    def representation(self, features: Features) -> NDArray[np.float32]:
        return self._representation(torch.from_numpy(features)).numpy()

    def dynamics(self, hidden: NDArray[np.float32], moves: NDArray[np.int64]) -> NDArray[np.float32]:
        one_hot = np.zeros((len(moves), self.parameters[-1].shape[0] - 1), np.float32)
        one_hot[np.arange(len(moves)), moves] = 1
        return self._dynamics(torch.from_numpy(hidden), torch.from_numpy(one_hot)).numpy()

    def prediction(self, hidden: NDArray[np.float32]) -> NDArray[np.float32]:
        """For each row, a logit for every move and then the value for the player to move."""
        return as_outputs(self._prediction(torch.from_numpy(hidden)))

    def unrolled_losses(self, features: Tensor, moves: Tensor, pi: Tensor, z: Tensor) -> tuple[Tensor, Tensor]:
        """The policy loss and the value loss after each of 0 to K steps of the dynamics.

        `moves` are one-hot, as (K, batch, moves). `pi` is (K + 1, batch, moves), and `z` is (K + 1, batch).
        """
        states = [self._representation(features)]
        for move in moves:
            states.append(self._dynamics(states[-1], move))
        heads = self._prediction(torch.cat(states))
        policy_loss = cross_entropy(heads[:, :-1], pi.flatten(0, 1), reduction="none").view_as(z).mean(dim=1)
        value_loss = (z - heads[:, -1].tanh().view_as(z)).square().mean(dim=1)
        return policy_loss, value_loss
