"""The agent that `learn_policy` returns. It acts by its actor alone, with no search."""

from typing import Any, Self, cast

from torch import Tensor

from mbrl_core.agents.control.agent import ControlAgent
from mbrl_core.agents.control.agent_file import Facts, network_arrays, network_from
from mbrl_core.dynamics import ClosedLoopModel, Model
from mbrl_core.formats.weights_file import Arrays
from mbrl_core.models.actor_critic import Actor


class PolicyAgent(ControlAgent):
    """While it learns it draws its actions, and plans only to explore. After that it takes the likeliest action."""

    exploits_by_planning = False
    actor: Actor
    is_learning = False

    def __repr__(self) -> str:
        return f"<PolicyAgent {self._source}, acting by a policy learned in its model>"

    @property
    def closed_loop_model(self) -> ClosedLoopModel:
        return cast(ClosedLoopModel, self.model)

    def _choose(self, model: Model, belief: Tensor) -> Tensor:
        if self.objective.is_exploring:
            return super()._choose(model, belief)
        self.result = None  # so that the next search does not start from a stale plan
        return self.actor(belief.view(1, -1), self.generator if self.is_learning else None)[0]

    def checkpoint(self, seed: int) -> Self:
        copy = super().checkpoint(seed)
        copy.actor = self.actor.copy()
        return copy

    def parts(self) -> tuple[Facts, Arrays]:
        facts, arrays = super().parts()
        return facts | {"has_actor": True}, arrays | network_arrays("actor", self.actor.network)

    @classmethod
    def from_parts(cls, facts: Facts, arrays: Arrays, own: dict[str, Any]) -> Self:
        agent, stored = super().from_parts(facts, arrays, own), network_from("actor", arrays)
        if not stored:
            raise LookupError("actor")
        agent.actor = Actor(stored[0], agent.actions.is_discrete)
        return agent
