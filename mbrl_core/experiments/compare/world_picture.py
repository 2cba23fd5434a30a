"""A still picture of a tabular world, once for each of its stages, drawn as the player draws it."""

from typing import Any

from mbrl_core.experiments.shared.tabular.scenario import Scenario, WorldSettings, scenario_of
from mbrl_core.experiments.shared.tabular.world_catalogue import GYMNASIUM, LABELS

_LEGEND = {"S": "start", "G": "goal", "H": "hole", "C": "cliff"}


def _changed_cells(before: dict[str, Any], after: dict[str, Any]) -> list[int]:
    return [
        cell
        for cell, (old, new) in enumerate(zip(before["cells"], after["cells"], strict=True))
        if (old, before["rewards"].get(cell)) != (new, after["rewards"].get(cell))
    ]


def _route(scenario: Scenario, step: int) -> dict[str, str]:
    board = scenario.boards[step]
    if board.mdp is None:
        return {"warning": f"It has no {' and no '.join(board.picture['missing'])}."}
    if (shortest := scenario.shortest_path(step)) is None:
        return {"warning": "There is no way to the goal."}
    return {"aside": f"shortest path {shortest:,}"} if len(board.mdp.start_states) == 1 else {}


def world_facts(s: WorldSettings, swept: str = "") -> dict[str, Any]:
    """What still_world.js draws. `swept` names a setting that takes many values, of which it can show only one."""
    scenario, stages = scenario_of(s), list[dict[str, Any]]()
    for step, board in scenario.boards.items():
        title = f"After step {step:,}" if step else "At first" * (len(scenario.boards) > 1)
        changed = _changed_cells(stages[-1]["world"], board.picture) if stages else []
        picture: dict[str, Any] = board.picture | {"labels": []}  # Taxi's would not fit at this size
        stages.append({"title": title, "world": picture, "changed": changed} | _route(scenario, step))
    cells, is_maze = {cell for stage in stages for cell in stage["world"]["cells"]}, s.world not in GYMNASIUM
    legend = [f"{symbol} {name}" for symbol, name in _LEGEND.items() if symbol in cells and s.world != "taxi"]
    notes = [
        f"{', '.join(legend)}."
        if legend
        else "Its states: the streets, once for each place of the passenger and each destination.",
        "Changed cells are outlined." * any(stage["changed"] for stage in stages),
        f"{s.slip:.0%} of moves slip sideways." * bool(is_maze and s.slip and swept != "slip"),
        "Two moves in three slip sideways." * (s.world == "frozen-lake"),
        f"Each step costs {s.step_cost:g}." * bool(is_maze and s.step_cost),
        "Shown at resolution 1." * (swept == "scale"),
    ]
    return {
        "name": LABELS[s.world] + ", edited" * bool(s.edits),
        "stages": stages,
        "note": " ".join(filter(None, notes)),
    }
