"""Does planning help on average, or was that one run lucky? The Dyna page's agents over many seeds."""

from typing import NamedTuple

from mbrl_core.agents.tabular.compare import Summary, comparing
from mbrl_core.agents.tabular.learner import Learner
from mbrl_core.agents.tabular.run_state import Until
from mbrl_core.experiments.dyna.run import DynaRecording, DynaSettings
from mbrl_core.experiments.shared.tabular.measures import episode_measure
from mbrl_core.runtime.chunks import Chunks, Progress, between
from mbrl_core.runtime.worker_process import portable

SEEDS = 30


class LearningCurves(NamedTuple):
    summary: Summary
    measure: str
    changes: list[int]  # the steps at which the world changes
    shortest_path: int | None


@portable
def learning_curves(s: DynaSettings) -> Chunks[LearningCurves]:
    """The agents' curves beside that of n = 0. They go by episodes if the run on the page finished its own."""
    run = DynaRecording(s)
    scenario, baseline = run.scenario, Learner("none", alpha=s.alpha, gamma=s.gamma, epsilon=s.epsilon)
    world = scenario.complete_world()
    yield from between(0.0, 0.0, run.measure())
    learners = {"n = 0, no planning": baseline} | {each.name: each for each in run.learners if each.planning_steps}
    if len(world.stages) > 1 or len(run.logs[0]) < s.episodes or run.logs[0]["truncations"][-1]:
        until, measure = Until(steps=run.length), "total_reward"
    else:
        until, measure = Until(episodes=s.episodes), episode_measure(s)
    for share, comparison in comparing(world, learners, range(s.seed, s.seed + SEEDS), until, threads=1):
        extras = measure, world.steps[1:], scenario.shortest_path()
        yield Progress(share, LearningCurves(comparison.summary(), *extras) if comparison else None)
