"""Self-play as it happens, or as a run's log recorded it."""

from typing import Any

import numpy as np

from mbrl_core.agents.self_play.checkpoints import Checkpoints
from mbrl_core.experiments.shared import figures
from mbrl_core.experiments.shared.networks.evaluation_set import EVALUATION_SIMULATIONS, evaluation_set
from mbrl_core.experiments.shared.networks.settings import NetworkSettings
from mbrl_core.experiments.shared.search.root_position import PositionSettings, root_position_of
from mbrl_core.player.chart import Chart
from mbrl_core.tape import Playhead, Recording, Window, table
from mbrl_core.worlds.game import play

TRAINING_HEIGHT = 300  # of a chart


def _replayed(start: PositionSettings, moves: list[int]) -> tuple[list[int], float]:
    """Every board of a game, one after another, and its result."""
    world, position = start.world_and_start()
    cells, reward = range(world.shape[0] * world.shape[1]), 0.0
    stones = [0] * len(cells)
    for move in moves:
        reward += play(world, position, move)
        stones += [world.stone(position, cell) for cell in cells]
    return stones, reward


class TrainingRecording(Recording):
    """Step g is generation g, and its parts are that generation's stages."""

    def __init__(self, checkpoints: Checkpoints, s: NetworkSettings) -> None:
        self.checkpoints, self.start, self.length = checkpoints, s.position, len(checkpoints.log)
        self._menus, self.is_live = s.menus(), s.network == "trained"
        self.is_growing = self.is_live and self.length < checkpoints.recipe.generations

    def opening(self) -> Playhead:
        return Playhead(1, 0)

    def own_facts(self, lines: list[dict[str, Any]]) -> dict[str, Any]:
        """What one method's scene needs besides. It may add to the log's lines."""
        raise NotImplementedError

    def window(self, first: int, last: int) -> Window:
        log, recipe, lines, n_boards = self.checkpoints.log, self.checkpoints.recipe, [], 0
        boards: list[int] = []
        for generation, line in enumerate(log, 1):
            samples = []
            for moves in line.samples:
                if self.start:
                    stones, reward = _replayed(self.start, moves)
                    samples.append({"first": n_boards, "length": len(moves), "reward": reward})
                    boards, n_boards = boards + stones, n_boards + len(moves) + 1
            replayed = log[max(generation - recipe.window, 0) : generation]
            in_window = {"positions": sum(each.positions for each in replayed), "generations": len(replayed)}
            lines.append(line._asdict() | {"samples": samples, "window": in_window})
        facts = root_position_of(self.start).game_facts() if self.start else {}
        facts |= {"log": lines, "recipe": vars(recipe), "menus": self._menus, "isLive": self.is_live}
        return Window(first, last, facts | self.own_facts(lines), {"boards": table(stone=np.array(boards, np.uint8))})


def recorded_log_note(run: TrainingRecording) -> Chart:
    minutes = sum(line.seconds for line in run.checkpoints.log) / 60
    return figures.no_chart(f"**This is a recorded log**, of a run that took {minutes:.1f} minutes.")


def generation_axis(run: TrainingRecording) -> dict[str, Any]:
    return figures.axis("Generation", range=[-0.3, run.checkpoints.recipe.generations + 0.7])


def optimal_moves_chart(run: TrainingRecording, shares: dict[int, tuple[float, float]], whose: str) -> Chart:
    """`shares` go by generation."""
    (alone, searched), x = np.transpose(list(shares.values())), np.array(list(shares))
    traces = [
        figures.line(x, alone, "policy head", figures.PURPLE),
        figures.line(x, searched, f"with {EVALUATION_SIMULATIONS} simulations", figures.BLUE, "dash"),
    ]
    y_axis = figures.axis("Optimal moves", range=[0.3, 1.02], tickformat=".0%", hoverformat=".1%")
    positions, _ = evaluation_set()
    caption = f"{whose}, in all {len(positions):,} positions that allow a mistake. Minimax only scores it."
    return figures.chart("optimal", traces, TRAINING_HEIGHT, caption, xaxis=generation_axis(run), yaxis=y_axis)
