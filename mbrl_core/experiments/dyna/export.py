"""Each agent's finished episodes."""

from mbrl_core.agents.tabular.runs import gains
from mbrl_core.experiments.dyna.run import DynaSettings, record_dyna
from mbrl_core.formats.columns import Columns, columns_of, joined
from mbrl_core.runtime.chunks import Finisher


def data(s: DynaSettings, finish: Finisher) -> Columns:
    run = finish(record_dyna, s)
    return joined(
        columns_of(
            agent=number,
            learner=learner.name,
            episode=log["episodes"],
            episode_steps=gains(log["steps"]),
            episode_reward=gains(log["reward"]),
            steps=log["steps"],
            updates=log["updates"],
        )
        for number, (learner, log) in enumerate(zip(run.learners, run.logs, strict=False), 1)
    )
