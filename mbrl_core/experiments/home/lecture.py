"""A 90-minute lecture, as links in order."""

from typing import NamedTuple

from mbrl_core.experiments.home import field_map
from mbrl_core.experiments.home.claims import borrowed
from mbrl_core.player.claims import Claim, Prose


class Stop(NamedTuple):
    minutes: int
    title: str
    link: str
    task: Prose


LECTURE = [
    Stop(
        8,
        "One update, by hand",
        "dyna?world=abg&n=3&alpha=0.5&gamma=0.9&episodes=10&by=update&quiz=1",
        "The class works out each update. Direct and planning updates use the same formula.",
    ),
    Stop(7, "Dyna-Q", field_map.DYNA_Q.link, "Drag Planning steps to 0 and back. Then paint a wall on the path."),
    Stop(5, "What planning costs", "compare?x=steps", "Switch the cost from real steps to updates."),
    Stop(
        7,
        "A model goes out of date",
        f"{field_map.DYNA_Q_PLUS.link}&at=2990",
        (
            "It opens paused, just before a shortcut appears. Ask who will find it, and then play.",
            Claim("Only Dyna-Q+ does.", borrowed("dyna:only_the_bonus_takes_the_shortcut")),
        ),
    ),
    Stop(
        7,
        "Planning exploits a model",
        "models?world=lake&experience=500",
        Claim("The plan gets less than its model promises.", borrowed("models:the_plan_promises_too_much")),
    ),
    Stop(
        5,
        "Open and closed loop",
        field_map.OPEN_LOOP.link,
        (
            Claim(
                "The model is perfect, yet the sequence arrives less often than the policy.",
                borrowed("models:the_policy_beats_the_sequence"),
            ),
            "Ask why.",
        ),
    ),
    Stop(
        6,
        "Rollouts",
        "rollouts?game=tic-tac-toe&moves=8_6&rollouts=3000&horizon=100",
        Claim(
            "X can force a win, but rollouts settle on a move that only draws.", borrowed("rollouts:rollouts_only_draw")
        ),
    ),
    Stop(8, "Tree search", "mcts?moves=0_4_1&at=8.3&quiz=1", "The class makes the next choices. Then drag c."),
    Stop(7, "AlphaGo Zero", field_map.ALPHAGO_ZERO.link, "Turn the policy head off. Then open Train."),
    Stop(7, "Epistemic and aleatoric", "uncertainty?tab=ensemble", "Add points in the gap, and then add noise."),
    Stop(
        8,
        "Model predictive control",
        "control?task=river&steps=400&aggregate=0&replan=0&ensemble=0&explore=0&value=0&horizon=20&rounds=3",
        "Switch on rung 2. Then take the numbered presets, one for each rung.",
    ),
    Stop(4, "From pixels", field_map.PIXEL_MPC.link, "The same planner now runs in a learned latent state."),
    Stop(
        6,
        "A policy in the model",
        f"{field_map.DREAMER.link}&at=200",
        "The last real step has been taken. Ask whether the real return can still rise, and then play.",
    ),
    Stop(5, "MuZero", field_map.MUZERO.link, "Drag Generation to 0 and back. Then take the preset After the end."),
]
