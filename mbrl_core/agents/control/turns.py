"""When to explore, and when to exploit.

The first episode explores, and so does every one until there is something to aim for: an ending, or a change of reward.
After that they take turns. Exploiting tests the model where it will be used, and exploring keeps the data from stopping
where the first success was. Novelty and reward are never added up, so the reward's units do not matter.
"""

from mbrl_core.models.dynamics.transitions import Transitions

_LONGEST_TURN = 200  # steps of exploring, once an ending is known: an explorer avoids endings, which stop its novelty


class Turns:
    def __init__(self) -> None:
        self.is_exploring, self.has_terminated, self.has_aim = True, False, False
        self._first_reward: float | None = None
        self._steps = 0  # of this turn

    def note(self, transition: Transitions, is_over: bool) -> None:
        """Call it after each real step."""
        if self._first_reward is None:
            self._first_reward = transition.reward
        self.has_terminated |= transition.terminated
        self.has_aim |= transition.terminated or transition.reward != self._first_reward
        self._steps += 1
        if is_over or (self.has_terminated and self.is_exploring and self._steps >= _LONGEST_TURN):
            self.is_exploring, self._steps = not (self.is_exploring and self.has_aim), 0
