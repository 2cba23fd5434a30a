"""A maze file holds a whole world: the drawing, the slip, the step cost, and any changes in mid-run.

The drawing is the maze as its last change left it. Lines under it say what a cell was until some step.
"""

import itertools
import re
from collections import defaultdict

from mbrl_core import checks
from mbrl_core.experiments.shared.tabular.scenario import BRUSHES, MAX_CHANGES, MAX_STEPS, WorldSettings
from mbrl_core.experiments.shared.tabular.world_catalogue import Stroke
from mbrl_core.formats.maze_lines import Line, read_number, sort_lines
from mbrl_core.formats.maze_text import CELL_PATTERN, checked_cell, maze_of
from mbrl_core.worlds.tabular.maze import START, Cell, Maze

_SETTINGS = {"slip": "slip", "step cost": "step_cost"}  # from the name in a file to the field
_BRUSH_OF = {symbol: brush for brush, symbol in BRUSHES.items() if symbol}
_SETTING = re.compile(r"(?:(slip)|step[ _]cost)\s*+[=:]\s*+(\S++)(?:\s++#.*)?", re.IGNORECASE)
_CHANGE = re.compile(
    rf"until\s++step\s++(\d{{1,9}})\s*+:?\s*+{CELL_PATTERN}\s*+is\s++(\S)(?:\s++with\s++reward\s++(\S++))?",
    re.IGNORECASE,
)


def _differing(cells: list[Cell], others: list[Cell]) -> dict[int, Cell]:
    return {state: cell for state, (cell, other) in enumerate(zip(cells, others, strict=True)) if cell != other}


def write_maze_file(settings: WorldSettings) -> str:
    stages = settings.mazes()
    *_, last = stages.values()
    lines = [f"{name} = {value!r}" for name, field in _SETTINGS.items() if (value := getattr(settings, field))]
    for (_, before), (step, after) in itertools.pairwise(stages.items()):
        for state, (symbol, reward) in _differing(before.cells(), after.cells()).items():
            paying = "" if reward is None else f" with reward {reward!r}"
            lines.append(f"until step {step}: {divmod(state, last.width)} is {symbol}{paying}")
    return str(last) + "".join(f"{line}\n" for line in lines)


def with_maze_file[W: WorldSettings](settings: W, text: str) -> W:
    """These settings in the file's world. Nothing stays of the world that they had."""
    lines = sort_lines(text)
    maze = settings.kinds()["maze"].check(maze_of(lines))
    numbers, earlier = _numbers(lines.settings), _earlier_cells(lines.changes, maze)
    cells = maze.cells()
    edits: list[Stroke] = []
    for step in sorted(earlier, reverse=True):
        after, cells = cells, [earlier[step].get(state, cell) for state, cell in enumerate(cells)]
        edits[:0] = _strokes(step, cells, after)
    return settings.changed(world="custom", maze=Maze.of_cells(cells, maze.width), edits=tuple(edits), **numbers)


def _numbers(lines: list[Line]) -> dict[str, float]:
    numbers: dict[str, float] = {}
    for line in lines:
        try:
            if not (found := _SETTING.fullmatch(line.text)):
                raise ValueError("write it as: slip = 0.3, or as: step cost = 0.1")
            name = "slip" if found[1] else "step cost"
            number = WorldSettings.kinds()[_SETTINGS[name]].check(read_number(f"the {name}", found[2]))
            if numbers.setdefault(_SETTINGS[name], number) != number:
                raise ValueError(f"an earlier line gives another {name}; keep one of the two")
        except ValueError as error:
            raise ValueError(f"line {line.number}: {error}") from None
    return dict.fromkeys(_SETTINGS.values(), 0.0) | numbers


def _earlier_cells(lines: list[Line], maze: Maze) -> dict[int, dict[int, Cell]]:
    """By the step until which they held, and by state."""
    earlier: dict[int, dict[int, Cell]] = defaultdict(dict)
    for line in lines:
        try:
            if not (found := _CHANGE.fullmatch(line.text)):
                raise ValueError("write it as: until step 1000: (row, column) is #")
            step = checks.whole_number("the step", int(found[1]), 1, MAX_STEPS)
            row, column = checked_cell(maze, found[2], found[3])
            symbol = checks.one_of("the cell", found[4].upper(), _BRUSH_OF)
            reward = checks.number("the reward", read_number("the reward", found[5]), -1e6, 1e6) if found[5] else None
            if earlier[step].setdefault(row * maze.width + column, (symbol, reward)) != (symbol, reward):
                raise ValueError(f"an earlier line says otherwise of {(row, column)}; keep one of the two")
            if len(earlier) > MAX_CHANGES:
                raise ValueError(f"the world can change at {MAX_CHANGES} moments at most")
        except ValueError as error:
            raise ValueError(f"line {line.number}: {error}") from None
    return earlier


def _strokes(step: int, before: list[Cell], after: list[Cell]) -> list[Stroke]:
    """The painting that turns one maze into the other."""
    terrain: dict[str, list[int]] = defaultdict(list)
    rewards: dict[float, list[int]] = defaultdict(list)
    for state, (symbol, reward) in _differing(after, before).items():
        if reward is None or symbol != before[state][0]:
            terrain[symbol].append(state)
        if reward is not None:
            rewards[reward].append(state)
    if START in terrain and sum(symbol == START for symbol, _ in after) > 1:
        raise ValueError(f"the change at step {step} paints one of several starts, but a painted start is the only one")
    return [
        *((step, _BRUSH_OF[symbol], 0.0, tuple(states)) for symbol, states in terrain.items()),
        *((step, "reward", amount, tuple(states)) for amount, states in rewards.items()),
    ]
