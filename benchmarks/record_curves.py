"""Remake the recorded curves on /control: python -m benchmarks.record_curves [PART ...]

A part is a task, one of its curves, or one seed of that: pendulum, pendulum:small or pendulum:small:0. The others are
kept as they are. With no part named, all are remade.
"""

import argparse
import json
from typing import Any

from benchmarks.dynamics.model_free import model_free_curve, model_free_name
from benchmarks.measure import on_all_cores
from mbrl_core.experiments.control.charts import RECORDED
from mbrl_core.experiments.control.lesson import SMALL
from mbrl_core.experiments.control.run import Trained, learning_curve, record_control
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.shared.control.environments import EVALUATION_EPISODES, EVALUATION_SEED
from mbrl_core.experiments.shared.control.views import VIEWS
from mbrl_core.runtime.chunks import finished

SEEDS = 3
WIDTHS = {"small": SMALL.hidden, "large": ControlSettings().hidden}
_MODEL_FREE_STOPS = {
    "pendulum": [100, 500, 1000, 1500, 2000, 3000, 4000],
    "river": [100, 500, 1000, 2000],
    "cart-pole": [2048 * rollouts for rollouts in (1, 2, 3, 5, 8)],
}


def curve(task: str, name: str, seed: int) -> dict[int, float]:
    if name in ("SAC", "PPO"):
        stops, episodes = _MODEL_FREE_STOPS[task], range(EVALUATION_SEED, EVALUATION_SEED + EVALUATION_EPISODES)
        return dict(
            zip(stops, (mean for mean, _ in model_free_curve(VIEWS[task].make, stops, seed, episodes)), strict=True)
        )
    s = SMALL.replace(hidden=WIDTHS[name], seed=seed) if name in WIDTHS else ControlSettings(task, dynamics="true")
    return finished(learning_curve(Trained(s, finished(record_control(s)).fits)))


def all_parts() -> list[tuple[str, str, int]]:
    """The true equations of a noisy task are no ceiling, so it has none."""
    parts = [(task, "ceiling", 0) for task, view in VIEWS.items() if view.limits and not view.is_noisy]
    for task in _MODEL_FREE_STOPS:
        names = [*(WIDTHS if task == SMALL.task else ()), model_free_name(VIEWS[task].make())]
        parts += [(task, name, seed) for name in names for seed in range(SEEDS)]
    return parts


def chosen_parts() -> list[tuple[str, str, int]]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parts, chosen = all_parts(), []
    for wanted in parser.parse_args().parts:
        if not (found := [part for part in parts if "{}:{}:{}:".format(*part).startswith(f"{wanted}:")]):
            parser.error(f"there is no part {wanted}")
        chosen += found
    return list(dict.fromkeys(chosen)) or parts


def main() -> None:
    parts = chosen_parts()
    curves = on_all_cores(curve, parts)
    tasks: dict[str, Any] = json.loads(RECORDED.read_text(encoding="utf-8"))["tasks"]
    for (task, name, seed), means in zip(parts, curves, strict=True):
        print(f"{task}:{name}:{seed}", rounded := {steps: round(mean, 1) for steps, mean in means.items()})
        entry = tasks.setdefault(task, {"curves": {}})
        if name == "ceiling":
            entry[name] = rounded[0]
            continue
        kept = entry["curves"].get(name, {})
        if kept.get("steps") != list(rounded):  # then the other seeds are out of date too
            kept = entry["curves"][name] = {"steps": list(rounded), "returns": []}
        kept["returns"][seed : seed + 1] = [list(rounded.values())]
    RECORDED.write_text(json.dumps({"seeds": SEEDS, "widths": WIDTHS, "tasks": tasks}) + "\n", encoding="utf-8")
    for task, entry in tasks.items():
        for name, kept in entry["curves"].items():
            if len(kept["returns"]) < SEEDS:
                print(f"{task}:{name} needs seed {len(kept['returns'])} next")


if __name__ == "__main__":
    main()
