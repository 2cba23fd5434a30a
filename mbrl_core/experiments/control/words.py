"""What a control run's settings mean, in the words that the player shows."""

from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.planning.trajectory.attitude import risk_adjusted


def loop_lines(s: ControlSettings, is_reward_given: bool, random_steps: int) -> dict[str, str]:
    """The algorithm's box, by the name under which each line is lit."""
    planning = {
        "plan": f"Search for the {s.planning.horizon} actions with the best imagined return",
        "act": "Take the first of them" if s.replan else "Take all of them",
    }
    if s.dynamics == "true":
        return {"given": "Use the true equations as the model"} | planning
    outputs, when = "change" if is_reward_given else "change, reward", "to all the data" if s.aggregate else "once"
    learning = {
        "collect": f"Take {random_steps:,} random steps",
        "fit": f"Fit (observation, action) → {outputs}, {when}",
    }
    return learning | planning


def unused_settings(s: ControlSettings, can_give_reward: bool) -> list[str]:
    """The keys of the ladder's controls that make no difference to this run."""
    if s.dynamics == "true":
        return ["aggregate", "ensemble", "reward", "attitude"]
    return ["attitude"] * (not s.ensemble) + ["reward"] * (not can_give_reward)


def round_words(planner: str, number: int, n_plans: int, n_elites: int, n_heavy: int) -> str:
    """`number` counts from 0, and `n_heavy` of the elites are in the picture."""
    if planner == "shooting":
        return f"{n_plans:,} random plans are imagined, and the best one, drawn heavy, is kept."
    if planner == "mppi":
        return f"{n_plans} plans are imagined and averaged, weighted by their scores. The best are drawn heavy."
    if planner == "gradient":
        return f"{n_plans} plans have climbed the gradient of their imagined return. The best is drawn heavy."
    where, heavy = "round the last elites" if number else "widely", "" if n_heavy == n_elites else f"{n_heavy} of them "
    return (
        f"{n_plans} plans are sampled {where}, and imagined. The best {n_elites}, {heavy}drawn heavy, are the elites, "
        "which set the next mean and standard deviation."
    )


def score_caption(s: ControlSettings, can_end: bool) -> str:
    """What a plan's score is."""
    caption = f"Imagined return over {s.planning.horizon} steps" + ", and as many more at the last one's risk" * can_end
    if s.particles == 1:
        return caption
    kappa = risk_adjusted(0, 1, s.attitude, s.kappa)
    return f"{caption}: the particles' mean" + f" {'+' if kappa > 0 else '−'} {abs(kappa):g} σ" * bool(kappa)
