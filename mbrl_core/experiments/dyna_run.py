"""How does imagined experience speed up learning? One Dyna-Q run, update by update."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from mbrl_core.agents.agent_tape import NO_TAPE, new_keyframe_tape, new_window_tape
from mbrl_core.agents.dyna_q import Agent, new_agent, run_dyna_q
from mbrl_core.agents.life import Life, default_episode_limit
from mbrl_core.settings import SEED, SPEED, Choice, Integer, Number, Settings, setting, view_setting
from mbrl_core.tape import Playhead, Window
from mbrl_core.worlds.maze import ACTIONS, DYNA_MAZE, Maze

MAZES = {"dyna": DYNA_MAZE, "abg": Maze(("S.G",))}
STATE_NAMES = {"abg": ["A", "B", "G"]}
UPDATES_PER_WINDOW = 8000


@dataclass(frozen=True)
class DynaSettings(Settings):
    world: str = setting("dyna", Choice("world", "World", {"dyna": "Dyna maze", "abg": "A, B and G"}))
    planning_steps: int = setting(
        50, Integer("n", "Planning steps", 0, 200, symbol="n", help="Imagined updates after each real step.")
    )
    alpha: float = setting(
        0.1, Number("alpha", "Step size", 0.01, 1, 0.01, symbol="α", help="How far an update moves a value.")
    )
    gamma: float = setting(
        0.95, Number("gamma", "Discount", 0, 1, 0.01, symbol="γ", help="What a reward is worth one step earlier.")
    )
    epsilon: float = setting(
        0.1, Number("epsilon", "Exploration", 0, 1, 0.01, symbol="ε", help="The chance of a random action.")
    )
    episodes: int = setting(50, Integer("episodes", "Episodes", 1, 200))
    seed: int = setting(0, SEED)
    view: str = view_setting("q", Choice("view", "Show", {"q": "Q", "v": "V", "policy": "Policy"}))
    step_by: str = view_setting(
        "step", Choice("by", "Step by", {"update": "update", "step": "step", "episode": "episode"})
    )
    speed: str = view_setting("1", SPEED)


class DynaRecording:
    def __init__(self, settings: DynaSettings) -> None:
        self.settings = settings
        self.maze = MAZES[settings.world]
        self.world = self.maze.mdp()
        agent, life = self._newborn()
        run_dyna_q(self.world, agent, life, 2**62, NO_TAPE)
        self.episodes = life.finished_episodes()
        self.length = int(life.clock["steps"][0])
        self.span = UPDATES_PER_WINDOW // (settings.planning_steps + 4)

    def _newborn(self) -> tuple[Agent, Life]:
        s, limit = self.settings, default_episode_limit(self.world)
        return new_agent(self.world, s.planning_steps, s.episodes, s.alpha, s.gamma, s.epsilon, s.seed, limit)

    def opening(self) -> Playhead:
        """Soon after the first reward, once value has reached a few states."""
        agent, life = self._newborn()
        first_reward = int(self.episodes["length"][0])
        if self.settings.world == "abg":
            return Playhead(first_reward, 0)
        for step in range(first_reward, first_reward + 30):
            run_dyna_q(self.world, agent, life, step, NO_TAPE)
            if agent.q.any(axis=1).sum() >= 5:
                return Playhead(step)
        return Playhead(first_reward)

    def window(self, first: int, last: int) -> Window:
        n = self.settings.planning_steps
        agent, life = self._newborn()
        keyframe, tape = new_keyframe_tape(agent.model.mdp), new_window_tape(last - first, n)
        run_dyna_q(self.world, agent, life, first, keyframe)
        run_dyna_q(self.world, agent, life, last, tape)
        tables = {
            name: np.concatenate([getattr(keyframe, name).written(), getattr(tape, name).written()])
            for name in ("steps", "entries", "updates")
        }
        return Window(first, last, self._facts(), tables)

    def _facts(self) -> dict[str, Any]:
        return {
            "rows": self.maze.rows,
            "names": STATE_NAMES.get(self.settings.world),
            "actions": ACTIONS,
            "n": self.settings.planning_steps,
            "alpha": self.settings.alpha,
            "gamma": self.settings.gamma,
            "chapters": np.cumsum(self.episodes["length"]).tolist(),
        }


record_dyna = functools.lru_cache(maxsize=64)(DynaRecording)
