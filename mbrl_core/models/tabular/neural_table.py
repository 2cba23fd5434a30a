"""A neural classifier over next states, which reaches the kernels as a table.

It is trained on a count model's outcomes. A second head predicts the reward and termination, given the next state.
Unlike a table it has an answer for every action, tried or not; nothing in the answer tells the two apart.
"""

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from mbrl_core.adam import Adam
from mbrl_core.mdp import MDP, build_mdp, outcome_slots
from mbrl_core.models.tabular.table import TableModel

_HIDDEN = 48
_BATCH, _LEARNING_RATE = 256, 0.06
_MOST_OUTCOMES, _LEAST_PROBABILITY = 6, 0.02  # the table keeps a pair's likeliest outcomes
_CELLS_AT_ONCE = 2**22  # of the (pairs, next states) matrix


class NeuralModel:
    """A classifier of what follows a state and an action. Each fit goes on from the last one's weights."""

    def __init__(self, world: MDP, seed: int) -> None:
        self._generator = torch.Generator().manual_seed(seed)
        self._reward_classes: dict[tuple[float, bool], int] = {}  # a class for each (reward, terminated) seen
        states, actions = world.n_states, world.n_actions
        n_reward_classes = len(np.unique(world.reward + 1j * world.terminated))
        shapes = {"state": states, "action": actions, "arrival": states, "next": states, "reward": n_reward_classes}
        self._weights = {name: self._drawn(rows) for name, rows in shapes.items()}

    def _drawn(self, rows: int) -> torch.Tensor:
        return (0.3 * torch.randn(rows, _HIDDEN, generator=self._generator)).requires_grad_()

    def _hidden(self, pairs: torch.Tensor) -> torch.Tensor:
        n_actions = len(self._weights["action"])
        return torch.tanh(self._weights["state"][pairs // n_actions] + self._weights["action"][pairs % n_actions])

    def _reward_logits(self, hidden: torch.Tensor, next_states: torch.Tensor) -> torch.Tensor:
        features = torch.tanh(0.5 * hidden + self._weights["arrival"][next_states])
        return features @ self._weights["reward"][: len(self._reward_classes)].T

    def fit(self, table: TableModel, steps: int) -> MDP:
        """Train by cross-entropy, and return the predictions for every pair."""
        pairs, slots = outcome_slots(table.mdp)
        is_seen = table.counts[slots] > 0
        pairs, slots = pairs[is_seen], slots[is_seen]
        seen = zip(table.mdp.reward[slots].tolist(), table.mdp.terminated[slots].tolist(), strict=True)
        known = self._reward_classes
        reward_labels = torch.tensor([known.setdefault(each, len(known)) for each in seen])
        if (missing := len(known) - len(self._weights["reward"])) > 0:  # the world has changed
            self._weights["reward"] = (
                torch.cat([self._weights["reward"], self._drawn(missing)]).detach().requires_grad_()
            )
        # A state that was never reached would only be taught a probability of 0.
        reached, classes = map(
            torch.from_numpy, np.unique(table.mdp.next_state[slots].astype(int), return_inverse=True)
        )
        inputs, probability = torch.from_numpy(pairs), torch.from_numpy(table.mdp.probability[slots]).float()

        optimiser = Adam(self._weights.values())
        with torch.enable_grad():
            for step in range(steps):
                rows = torch.randperm(len(inputs), generator=self._generator)[:_BATCH]
                hidden, target = self._hidden(inputs[rows]), classes[rows]
                next_state_loss = cross_entropy(hidden @ self._weights["next"][reached].T, target, reduction="none")
                reward_logits = self._reward_logits(hidden, reached[target])
                reward_loss = cross_entropy(reward_logits, reward_labels[rows], reduction="none")
                loss = next_state_loss + reward_loss
                (loss @ probability[rows] / len(rows)).backward()
                optimiser.step(_LEARNING_RATE * (1 - step / steps))
        return self._as_table(table.mdp, reached)

    @torch.no_grad()
    def _as_table(self, like: MDP, reached: torch.Tensor) -> MDP:
        parts = []
        for pairs in torch.arange(len(like.first)).split(max(_CELLS_AT_ONCE // max(len(reached), 512), 1)):
            hidden = self._hidden(pairs)
            likeliest, classes = (
                (hidden @ self._weights["next"][reached].T).softmax(1).topk(min(_MOST_OUTCOMES, len(reached)))
            )
            parts.append(
                (likeliest, reached[classes], self._reward_logits(hidden[:, None], reached[classes]).argmax(2))
            )
        probability, next_state, label = (torch.cat(column).numpy() for column in zip(*parts, strict=True))
        is_likely = probability >= np.minimum(_LEAST_PROBABILITY, probability[:, :1])
        probability = probability * is_likely / (probability * is_likely).sum(axis=1, keepdims=True, dtype=np.float64)
        reward, terminated = (np.array(column)[label[is_likely]] for column in zip(*self._reward_classes, strict=True))
        counts = is_likely.sum(axis=1).reshape(like.n_states, like.n_actions)
        return build_mdp(
            like.start_distribution(), counts, probability[is_likely], next_state[is_likely], reward, terminated
        )
