"""A maze file holds a whole world: the drawing, the slip, the step cost, and any changes in mid-run.

The drawing is the maze as its last change left it. Lines under it say what a cell was until some step.
"""

import itertools
from collections import defaultdict
from typing import TypeVar

from mbrl_core import checks
from mbrl_core.experiments.scenario import BRUSHES, MAX_STEPS, WorldSettings
from mbrl_core.experiments.world_catalogue import Stroke
from mbrl_core.worlds.maze import START, Maze
from mbrl_core.worlds.maze_text import EARLIER_CELL_LINE, SETTING_LINE, read_maze

W = TypeVar("W", bound=WorldSettings)
_Cell = tuple[str, float | None]  # its symbol, and its reward if that is not the usual one

_SETTINGS = {"slip": "slip", "step cost": "step_cost"}  # from the name in a file to the field
_BRUSH_OF = {symbol: brush for brush, symbol in BRUSHES.items()}


def _cells(maze: Maze) -> list[_Cell]:
    rewards = {row * maze.width + column: amount for row, column, amount in maze.rewards}
    return [(symbol, rewards.get(state)) for state, symbol in enumerate("".join(maze.rows))]


def _differing(cells: list[_Cell], others: list[_Cell]) -> dict[int, _Cell]:
    return {state: cell for state, (cell, other) in enumerate(zip(cells, others, strict=True)) if cell != other}


def write_maze_file(settings: WorldSettings) -> str:
    stages = settings.mazes()
    *_, last = stages.values()
    lines = [f"{name} = {value!r}" for name, field in _SETTINGS.items() if (value := getattr(settings, field))]
    for (_, before), (step, after) in itertools.pairwise(stages.items()):
        for state, (symbol, reward) in _differing(_cells(before), _cells(after)).items():
            paying = "" if reward is None else f" with reward {reward!r}"
            lines.append(f"until step {step}: {divmod(state, last.width)} is {symbol}{paying}")
    return str(last) + "".join(f"{line}\n" for line in lines)


def with_maze_file(settings: W, text: str) -> W:
    """These settings in the file's world. Nothing stays of the world that they had."""
    maze = read_maze(text)
    numbers = dict.fromkeys(_SETTINGS.values(), 0.0)
    earlier: dict[int, dict[_Cell, list[int]]] = defaultdict(lambda: defaultdict(list))  # states, by step and cell
    for number, line in enumerate(text.lstrip("\ufeff").replace("\xa0", " ").splitlines(), 1):
        try:
            if found := SETTING_LINE.fullmatch(line.strip()):
                field = _SETTINGS[found[1].lower()]
                numbers[field] = settings.kinds()[field].check(float(found[2]))
            elif found := EARLIER_CELL_LINE.fullmatch(line.strip()):
                step = checks.whole_number("the step", int(found[1]), 1, MAX_STEPS)
                row = checks.whole_number("the row", int(found[2]), 0, maze.height - 1)
                column = checks.whole_number("the column", int(found[3]), 0, maze.width - 1)
                symbol = checks.one_of("the cell", found[4].upper(), [each for each in _BRUSH_OF if each])
                earlier[step][symbol, float(found[5]) if found[5] else None].append(row * maze.width + column)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    edits: list[Stroke] = []
    for step in sorted(earlier, reverse=True):
        after = maze
        for (symbol, reward), states in earlier[step].items():
            maze = maze.painted(states, symbol, reward)
        edits[:0] = _strokes(step, _cells(maze), _cells(after))
    return settings.changed(world="custom", maze=maze, edits=tuple(edits), **numbers)


def _strokes(step: int, before: list[_Cell], after: list[_Cell]) -> list[Stroke]:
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
