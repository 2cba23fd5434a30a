"""When does each learner do its work: between seeing a state and acting, or afterwards?"""

from typing import NamedTuple

from mbrl_core.agents.tabular.learn import new_trial
from mbrl_core.agents.tabular.learner import Learner
from mbrl_core.agents.tabular.trial import RunConfig
from mbrl_core.experiments.compare.decision_time import cost_of_deciding
from mbrl_core.experiments.compare.run import CompareSettings
from mbrl_core.experiments.shared import figures
from mbrl_core.experiments.shared.tabular.scenario import scenario_of
from mbrl_core.runtime.chunks import Chunks, Progress


class DecisionCost(NamedTuple):
    queries: float  # transitions drawn from the model between seeing a state and acting
    seconds: float  # of the processor, over the same stretch
    later_updates: float  # made after acting, for each real step


def decision_costs(s: CompareSettings) -> Chunks[dict[str, DecisionCost]]:
    """By learner, at the end of its run on the first seed."""
    scenario, until, costs = scenario_of(s), s.until(), dict[str, DecisionCost]()
    world, states = scenario.complete_world(), sorted(scenario.distances(max(scenario.boards))[0])
    for name, learner in (contestants := s.contestants()).items():
        if isinstance(learner, Learner):
            trial = new_trial(world, learner, s.seed, RunConfig())
        else:
            trial = learner.new_trial(world, s.seed, RunConfig())
        while not trial.has_reached(until):
            trial.run_a_while(until)
            yield Progress((len(costs) + trial.share_of(until)) / len(contestants))
        later_updates = int(trial.run_state.clock[0]["updates"]) if isinstance(learner, Learner) else 0
        costs[name] = DecisionCost(*cost_of_deciding(trial, states), later_updates / trial.steps)
    yield Progress(1.0, costs)


def decision_chart(costs: dict[str, DecisionCost], styles: list[figures.Style] = figures.SERIES) -> figures.Chart:
    """The measured time to decide, over a table of the counted work behind it."""
    times = [float(f"{1e6 * cost.seconds:.2g}") for cost in costs.values()]
    traces = [
        figures.points([time], [name], name, colour, 16, showlegend=False)
        for name, time, (colour, _) in zip(costs, times, styles, strict=False)
    ]
    rows = [
        f"| {name} | {cost.queries:,.0f} | {time:,g} µs | {cost.later_updates:,.0f} |"
        for (name, cost), time in zip(costs.items(), times, strict=True)
    ]
    caption = "\n".join(
        [
            "| Learner | Model queries before acting | Time to decide | Updates after acting |",
            "|---|---|---|---|",
            *rows,
            "",
            "Each number is for one real step, on the first seed. Deciding is measured at the end of the run, as a "
            "mean over the states. The times depend on the computer, and the counts do not.",
        ]
    )
    x_axis = figures.log_axis("Time to decide, µs", [min(times) / 3, 3 * max(times)])
    y_axis = figures.axis("", type="category", autorange="reversed")
    return figures.chart("deciding", traces, 260, caption, xaxis=x_axis, yaxis=y_axis, hovermode="closest")
