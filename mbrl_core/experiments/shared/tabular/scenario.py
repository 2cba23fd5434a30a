"""The settings that describe a tabular world, edits and all, and the world that they describe."""

import bisect
import itertools
import operator
from dataclasses import dataclass
from typing import Any, Self

from mbrl_core import checks
from mbrl_core.agents.tabular.run_state import NEVER
from mbrl_core.experiments.shared.tabular.world_catalogue import (
    GYMNASIUM,
    LABELS,
    MAZES,
    Stroke,
    gymnasium_board,
    maze_board,
)
from mbrl_core.formats.maze_text import read_maze
from mbrl_core.mdp import check_mdp
from mbrl_core.runtime.cache import cached
from mbrl_core.settings import (
    Choice,
    Group,
    Integer,
    Kind,
    Many,
    Number,
    Packed,
    Refusal,
    SettingError,
    Settings,
    setting,
)
from mbrl_core.worlds.tabular.changing import ChangingWorld
from mbrl_core.worlds.tabular.maze import FLOOR, START, Maze
from mbrl_core.worlds.tabular.maze_generator import generate_maze
from mbrl_core.worlds.tabular.state_graph import distances

MAX_SIDE, MAX_STEPS, MAX_CHANGES = 64, 500_000, 40
BLANK_MAZE = Maze(("." * 9,) * 6)
BRUSHES = {"wall": "#", "floor": ".", "start": "S", "goal": "G", "hole": "H", "cliff": "C", "reward": ""}
_STEP = operator.itemgetter(0)  # of a stroke


@dataclass(frozen=True)
class MazeText(Kind):
    def check(self, value: Any) -> Maze | None:
        if isinstance(value, str):
            value = read_maze(value) if value else None
        if value is not None and max(checks.instance(self.key, value, Maze, "a maze").shape) > MAX_SIDE:
            raise ValueError(f"the maze is {value.height}x{value.width}; pages take up to {MAX_SIDE}x{MAX_SIDE}")
        return value

    def format(self, value: Maze | None) -> str:
        return str(value or "")

    plain = format


_STROKE = Group(
    "edits",
    "Stroke",
    (
        Integer("step", "Step", 0, MAX_STEPS),
        Choice("brush", "Brush", {brush: brush for brush in BRUSHES}),
        Number("reward", "Reward", -1000, 1000, 0.1),
        Many("cells", "Cells", Integer("cell", "Cell", 0, MAX_SIDE**2 - 1), MAX_SIDE**2, "."),
    ),
)


@dataclass(frozen=True)
class WorldSettings(Settings):
    world: str = setting("dyna", Choice("world", "World", LABELS))
    slip: float = setting(0.0, Number("slip", "Slip", 0, 0.9, 0.01, help="The chance that a move goes sideways."))
    step_cost: float = setting(0.0, Number("cost", "Step cost", 0, 1, 0.01, help="Taken from every move's reward."))
    size: int = setting(15, Integer("size", "Size of the generated maze", 3, MAX_SIDE))
    layout: int = setting(0, Integer("layout", "Layout number", 0, 2**32 - 1, help="Each gives another maze."))
    maze: Maze | None = setting(None, Packed("maze", "Maze", MazeText("maze", "Maze")))
    edits: tuple[Stroke, ...] = setting((), Packed("edits", "Edits", Many("edits", "Edits", _STROKE, 500)))

    def check_together(self) -> None:
        if not self.edits:
            return
        if self.world in GYMNASIUM:
            raise SettingError("edits", f"{LABELS[self.world]} is Gymnasium's own table and cannot be painted")
        maze, cells = self.first_maze(), [cell for stroke in self.edits for cell in stroke[3]]
        if max(cells, default=0) >= maze.height * maze.width:
            raise SettingError("edits", f"edits paint a cell outside the {maze.height}x{maze.width} maze")
        if len({stroke[0] for stroke in self.edits}) > MAX_CHANGES or len(cells) > 10 * MAX_SIDE**2:
            raise SettingError("edits", f"edits can change the world at {MAX_CHANGES} moments, and 40,960 cells in all")

    def changed(self, **changes: Any) -> Self:
        implied: dict[str, Any] = {}
        if any(
            changes.get(name, getattr(self, name)) != getattr(self, name)
            for name in ("world", "size", "layout", "maze")
        ):
            implied["edits"] = ()
        if changes.get("world", self.world) != self.world:
            listed = MAZES.get(changes["world"], MAZES["dyna"])
            implied |= {"slip": listed.slip, "step_cost": listed.step_cost}
        return self.replace(**implied | changes)

    def painted(self, step: int, brush: str, amount: float, cells: list[int]) -> Self:
        return self.replace(edits=(*self.edits, (step, brush, amount if brush == "reward" else 0, cells)))

    def undone(self) -> Self:
        return self.replace(edits=self.edits[:-1])

    def first_maze(self) -> Maze:
        if self.world == "generated":
            return _generated(self.size, self.layout)
        return MAZES[self.world].maze or self.maze or BLANK_MAZE

    def mazes(self) -> dict[int, Maze]:
        """The maze at each stage, by the real step after which it holds."""
        return dict(_stages(self.first_maze(), MAZES[self.world].strokes + self.edits))


@cached
def _stages(first: Maze, strokes: tuple[Stroke, ...]) -> dict[int, Maze]:
    """A stroke touches only its own cells, and a Maze is made once for each step, however many strokes it has."""
    stages, cells = {0: first}, first.cells()
    starts: tuple[int, ...] = tuple(first.holds(START).nonzero()[0].tolist())
    for step, of_step in itertools.groupby(sorted(strokes, key=_STEP), _STEP):
        for _, brush, amount, states in of_step:
            if brush == "start":  # there is one start, so painting it moves it
                for state in starts:
                    cells[state] = (FLOOR, cells[state][1]) if cells[state][0] == START else cells[state]
                starts = states = states[-1:]
            for state in states:
                cells[state] = (BRUSHES[brush] or cells[state][0], amount if brush == "reward" else None)
        stages[step] = Maze.of_cells(cells, first.width)
    return stages


@cached
def _generated(side: int, layout: int) -> Maze:
    return generate_maze(side, side, seed=layout)


class Scenario:
    """A world's stages. A stage that lacks a start or a goal ends it: no agent can go on from there."""

    def __init__(self, settings: WorldSettings, scale: int = 1) -> None:
        self.is_paintable = settings.world not in GYMNASIUM
        self.boards = (
            {0: gymnasium_board(settings.world)}
            if not self.is_paintable
            else {
                step: maze_board(maze.enlarged(scale) if scale > 1 else maze, settings.slip, settings.step_cost)
                for step, maze in settings.mazes().items()
            }
        )
        self._distances: dict[int, tuple[dict[int, int], dict[int, int]]] = {}
        self.last_step = next((step for step, board in self.boards.items() if board.mdp is None), NEVER)
        stages = {step: board.mdp for step, board in self.boards.items() if step < self.last_step and board.mdp}
        self.world = ChangingWorld(stages.pop(0), stages) if stages else None

    def stage_bounds(self, step: int) -> tuple[int, int]:
        """The first and last playhead at which the world looks as it does at this one."""
        steps = [*self.boards, NEVER]
        stage = bisect.bisect_right(steps, step)
        return steps[stage - 1], steps[stage] - 1

    def distances(self, stage: int) -> tuple[dict[int, int], dict[int, int]]:
        if stage not in self._distances:
            self._distances[stage] = distances(check_mdp(self.boards[stage].mdp))
        return self._distances[stage]

    def shortest_path(self, stage: int = 0) -> int | None:
        """The fewest steps to a goal, or None if none is within reach."""
        _, terminating = self.distances(stage)
        return min((terminating[goal] for goal in self.boards[stage].goals if goal in terminating), default=None)

    def complete_world(self) -> ChangingWorld:
        if self.last_step != NEVER or self.world is None:
            missing = " and a ".join(self.boards[self.last_step].picture["missing"])
            raise Refusal(f"Nothing can run until the maze has a {missing}.")
        return self.world


_scenario = cached(Scenario)


def scenario_of(settings: WorldSettings, scale: int = 1) -> Scenario:
    return _scenario(settings.as_only(WorldSettings), scale)
