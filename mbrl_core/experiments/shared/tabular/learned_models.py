"""Models of a tabular world, learned from random walks in it."""

import numpy as np

from mbrl_core.agents.tabular.learn import new_trial
from mbrl_core.agents.tabular.learner import MODELS, Learner
from mbrl_core.agents.tabular.run_state import Until
from mbrl_core.agents.tabular.trial import RunConfig
from mbrl_core.experiments.shared.tabular.scenario import Scenario
from mbrl_core.mdp import MDP
from mbrl_core.models.tabular.table import TableModel
from mbrl_core.runtime.cache import cached
from mbrl_core.worlds.tabular.changing import ChangingWorld

LEARNED = {model: MODELS[model] for model in ("last", "counts", "neural")}
WALK_STEPS = 10
AMOUNTS = (*(digit * 10**power for power in range(1, 5) for digit in (1, 2, 3, 5, 7)), 100_000)
_NETWORK_STEPS = 200


def last_world(scenario: Scenario) -> tuple[int, MDP]:
    """The world as its last edit left it, and the step of that edit."""
    return max(scenario.boards), scenario.complete_world().stages[-1]


def _table_from_walks(scenario: Scenario, model: str, steps: int, seed: int) -> TableModel:
    """A table filled by short random walks from random cells. Every model, and any longer run, sees these steps."""
    stage, world = last_world(scenario)
    cells = np.array(sorted(scenario.distances(stage)[0]), np.int32)
    anywhere = world._replace(start_states=cells, start_probability=np.full(len(cells), 1 / len(cells)))
    walker = Learner(model=model, planning_steps=0, epsilon=1)
    trial = new_trial(ChangingWorld(anywhere), walker, seed, RunConfig(max_episode_steps=WALK_STEPS))
    trial.run(Until(steps))
    believed = trial.agent.model.mdp._replace(
        start_states=world.start_states, start_probability=world.start_probability
    )
    return trial.agent.model._replace(mdp=believed)


def fit_model(scenario: Scenario, model: str, steps: int, seed: int) -> MDP:
    if model != "neural":
        return _table_from_walks(scenario, model, steps, seed).mdp
    from mbrl_core.models.tabular.neural_table import NeuralModel

    return NeuralModel(last_world(scenario)[1], seed).fit(
        _table_from_walks(scenario, "counts", steps, seed), _NETWORK_STEPS
    )


learned_model = cached(fit_model)
