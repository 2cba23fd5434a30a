"""What a control run's settings mean, in the words that the player shows."""

from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.shared.control.views import VIEWS
from mbrl_core.planning.trajectory.attitude import risk_adjusted


def loop_lines(s: ControlSettings, random_steps: int) -> dict[str, str]:
    """The algorithm's box, by the name under which each line is lit. The player ends some with a formula."""
    lines = {
        "collect": f"Take {random_steps:,} random steps",
        "fit": "Fit to all the data so far:" if s.aggregate else "Fit once:",
    }
    if s.dynamics == "true":
        lines = {"given": "Use the true equations as the model"}
    if s.terminal_value:
        lines["value"] = "Learn V by value iteration inside the model"
    if s.explores:
        lines["explore"] = "While exploring, put novelty in place of reward"
    return lines | {
        "plan": f"Find {s.planning.horizon} actions to maximise",
        "act": "Take the first of them" if s.replan else "Take all of them",
    }


def unused_settings(s: ControlSettings, can_give_reward: bool) -> list[str]:
    """The keys of the ladder's controls that make no difference to this run."""
    if s.dynamics == "true":
        return ["collect", "aggregate", "ensemble", "explore", "reward", "attitude"]
    return ["attitude"] * (not s.ensemble) + ["explore"] * (not s.aggregate) + ["reward"] * (not can_give_reward)


def note(s: ControlSettings, can_give_reward: bool) -> str:
    """What stands in for the menus and sliders that are left out."""
    if s.dynamics == "true":
        menus = "They leave out the gusts." if VIEWS[s.task].is_noisy else "The reward is given too."
    else:
        menus = "" if can_give_reward else "The reward is learned too."
    return menus if s.replan else f"{menus} Open loop sets its own Horizon and Rounds.".lstrip()


def round_words(planner: str, number: int, is_last: bool, n_plans: int, n_elites: int, n_heavy: int) -> str:
    """`number` counts from 0, and `n_heavy` of the elites are in the picture."""
    if planner == "shooting":
        return f"{n_plans:,} random plans are imagined, and the best one, drawn heavy, is kept."
    if planner == "mppi":
        where, mean = "round the last mean" if number else "widely", "chosen plan" if is_last else "next mean"
        return (
            f"{n_plans} plans are sampled {where}, and imagined. The {mean} weighs each by "
            f"the exponential of its score. The {n_heavy} that weigh most are drawn heavy."
        )
    if planner == "gradient":
        return f"{n_plans} plans have climbed the gradient of their score. The best is drawn heavy."
    where, heavy = "round the last elites" if number else "widely", "" if n_heavy == n_elites else f"{n_heavy} of them "
    return (
        f"{n_plans} plans are sampled {where}, and imagined. The best {n_elites}, {heavy}drawn heavy, are the elites, "
        + ("whose mean is the chosen plan." if is_last else "which set the next mean and standard deviation.")
    )


def risk_term(s: ControlSettings) -> str:
    """What the attitude adds to a score, or "" if nothing."""
    kappa = risk_adjusted(0, 1, s.attitude, s.kappa) * (s.particles > 1)
    return f"{'+' if kappa > 0 else '−'} {abs(kappa):g} σ" * bool(kappa)


def score_caption(s: ControlSettings, can_end: bool, is_exploring: bool = False) -> str:
    """What a plan's score is."""
    paid, steps = "novelty" if is_exploring else "return", s.planning.horizon
    if s.terminal_value:
        caption = f"Imagined {paid} over {steps} steps + V where they end, both discounted"
    else:
        more = f", and {steps} more with the last one's {'novelty' if is_exploring else 'reward'} and chance of ending"
        caption = f"Imagined {paid} over {steps} steps" + more * can_end
    return caption if s.particles == 1 else f"{caption}: the particles' mean {risk_term(s)}".rstrip()
