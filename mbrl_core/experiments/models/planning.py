"""Dynamic programming, sweep by sweep, on the true world and on a learned model of it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from mbrl_core.experiments.models.run import ModelSettings, planning_model
from mbrl_core.experiments.shared.tabular.learned_models import LEARNED, last_world, learned_model
from mbrl_core.experiments.shared.tabular.optimum import optimal_values
from mbrl_core.experiments.shared.tabular.scenario import scenario_of
from mbrl_core.mdp import MDP
from mbrl_core.planning.dp.bellman import Plan, action_values, blank_plan, start_value
from mbrl_core.planning.dp.policy_iteration import evaluate_policy, policy_sweeps
from mbrl_core.planning.dp.value_iteration import value_sweeps
from mbrl_core.runtime.chunks import Chunks, Progress
from mbrl_core.tape import Playhead, Recording, Records, Window, even_bounds, table

_TOLERANCE = 1e-4
_VALUES_PER_WINDOW = 50_000


def _sweeps(mdp: MDP, s: ModelSettings, plan: Plan) -> Iterator[str]:
    return (value_sweeps if s.solver == "value-iteration" else policy_sweeps)(mdp, s.gamma, _TOLERANCE, plan, False)


class Side(NamedTuple):
    mdp: MDP
    kinds: list[str]  # of its sweeps
    changes: list[float]  # the largest that each sweep made to any value
    final: Plan
    earned: float  # by the final policy, from the start of the true world


def solve_both(s: ModelSettings) -> Chunks[tuple[Side, ...]]:
    world = last_world(scenario_of(s))[1]
    sides: list[Side] = []
    for mdp in (world, planning_model(s)):
        plan, kinds, changes = blank_plan(mdp), list[str](), list[float]()
        before = plan.v.copy()
        for kind in _sweeps(mdp, s, plan):
            if len(kinds) % 500 == 0:
                yield Progress(len(sides) / 2)
            kinds.append(kind)
            changes.append(float(np.abs(plan.v - before).max()))
            before[:] = plan.v
        earned = evaluate_policy(world, plan.policy, s.gamma, 1e-7).start_value
        sides.append(Side(mdp, kinds, changes, plan, earned))
    yield Progress(1.0, tuple(sides))


def total_variation(world: MDP, model: MDP, state: int, action: int) -> float:
    """The share of this action's probability that the model puts on the wrong outcomes."""
    true = {outcome[1:]: outcome.probability for outcome in world.outcomes(state, action)}
    return 1 - sum(min(outcome.probability, true.get(outcome[1:], 0)) for outcome in model.outcomes(state, action))


def _worst_belief(world: MDP, learned: Side) -> tuple[int, int]:
    """Of the moves on the way that the plan expects to go, the one that the model has most wrong."""
    state = int(world.start_states[0])
    errors: dict[tuple[int, int], float] = {}
    while (pair := (state, int(learned.final.policy[state]))) not in errors:
        believed = learned.mdp.outcomes(*pair)
        errors[pair] = round(total_variation(world, learned.mdp, *pair), 6)
        state = state if max(believed).terminated else max(believed).next_state
    return max(errors, key=errors.__getitem__)


class PlanRecording(Recording):
    """The sweeps of both sides. `network` is the neural model's table, or None while it trains."""

    def __init__(self, settings: ModelSettings, sides: tuple[Side, ...], network: MDP | None) -> None:
        self.settings, self.sides, self.scenario = settings, sides, scenario_of(settings)
        self.network = sides[1].mdp if settings.model == "neural" else network
        self.length = max(len(side.kinds) for side in sides)
        world = sides[0].mdp
        self._is_chosen = 0 <= settings.pair < len(world.first)
        self.state, self.action = (
            divmod(settings.pair, world.n_actions) if self._is_chosen else _worst_belief(world, sides[1])
        )

    def opening(self) -> Playhead:
        return Playhead(min(3, self.length))

    def bounds(self, step: int) -> tuple[int, int]:
        return even_bounds(step, min(_VALUES_PER_WINDOW // self.sides[0].mdp.n_states, 400), self.length)

    def window(self, first: int, last: int) -> Window:
        (truth, _), (learned, worked) = (self._tables(side, first, last) for side in self.sides)
        tables = {
            f"changes{at}": table(largest=np.array(side.changes, np.float32)) for at, side in enumerate(self.sides)
        }
        tables |= {"values0": truth, "values1": learned, "worked": worked}
        return Window(first, last, self._facts(first, last), tables)

    def _tables(self, side: Side, first: int, last: int) -> tuple[Records, Records]:
        """For each sweep: every value and action, and one state's action values as that sweep saw them.

        That state is the viewer's choice, or else the one that the sweep changed most.
        """
        plan, frames, state = blank_plan(side.mdp), [], self.state
        sweeps, before = _sweeps(side.mdp, self.settings, plan), plan.v.copy()
        for step in range(last + 1):
            if 0 < step <= len(side.kinds):
                before, policy = plan.v.copy(), plan.policy.copy()
                next(sweeps)
                change = np.abs(plan.v - before) + (plan.policy != policy) * (side.kinds[step - 1] == "improve")
                state = int(change.argmax()) if change.any() and not self._is_chosen else state
            if step >= first:
                q = action_values(side.mdp, before, self.settings.gamma)[state]
                frames.append((plan.v.copy(), plan.policy.astype(np.uint8), q, np.full(len(q), state)))
        v, policy, q, states = (np.concatenate(column) for column in zip(*frames, strict=True))
        return table(v=v, policy=policy), table(q=q, state=states)

    def _facts(self, first: int, last: int) -> dict[str, Any]:
        s, stage = self.settings, last_world(self.scenario)[0]
        tables = {name: learned_model(self.scenario, name, s.experience, s.seed) for name in ("last", "counts")}
        models = {
            "Truth": self.sides[0].mdp,
            "Last": tables["last"],
            "Counts": tables["counts"],
            "Neural": self.network,
        }
        is_tried = tables["counts"].n_outcomes.reshape(-1, self.sides[0].mdp.n_actions) > 0
        return {
            "world": self.scenario.boards[stage].picture,
            "scale": optimal_values(self.scenario, stage, s.gamma)[1],
            "solver": s.solver,
            "model": s.model,
            "modelLabel": LEARNED[s.model],
            "plannedWith": ["Truth", s.model.capitalize()],  # each side's column of the predictions
            "untried": s.untried,
            "tried": (is_tried @ (1 << np.arange(is_tried.shape[1]))).tolist(),  # a bit for each action
            "state": self.state,
            "action": self.action,
            "predictions": {name: mdp and mdp.outcomes(self.state, self.action) for name, mdp in models.items()},
            "sides": [
                {
                    "sweeps": len(side.kinds),
                    # For each step of the window. A side that has settled goes on showing its last sweep.
                    "kinds": [side.kinds[min(max(step, 1), len(side.kinds)) - 1] for step in range(first, last + 1)],
                    "promised": start_value(side.mdp, side.final.v),
                    "earned": side.earned,
                }
                for side in self.sides
            ],
        }
