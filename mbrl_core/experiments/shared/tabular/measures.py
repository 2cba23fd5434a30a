"""What a learning curve can measure, and the costs that it can be plotted against."""

from mbrl_core.experiments.shared.tabular.scenario import WorldSettings
from mbrl_core.experiments.shared.tabular.world_catalogue import GYMNASIUM
from mbrl_core.worlds.tabular.maze import CLIFF, HOLE

AXES = {"episodes": "Episodes", "steps": "Real steps", "updates": "Total updates", "seconds": "Compute time"}
MEASURES = {
    "steps_per_episode": "Steps per episode",
    "reward_per_episode": "Reward per episode",
    "total_reward": "Total reward",
    "reward_per_step": "Reward per step",
}


def episode_measure(s: WorldSettings) -> str:
    """What tells a good episode from a bad one. Steps do so only where a plain goal is all that there is to find."""
    if s.world in GYMNASIUM or any(maze.rewards or maze.holds(HOLE + CLIFF).any() for maze in s.mazes().values()):
        return "reward_per_episode"
    return "steps_per_episode"
