"""Remake the recorded curves on /control: python -m benchmarks.record_curves"""

import json
from typing import Any

from benchmarks.measure import on_all_cores
from benchmarks.model_free import model_free_curve, model_free_name
from mbrl_core.experiments.control.charts import RECORDED
from mbrl_core.experiments.control.run import (
    EVALUATION_EPISODES,
    EVALUATION_SEED,
    Trained,
    learning_curve,
    record_control,
)
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.views import VIEWS
from mbrl_core.runtime.chunks import finished

SEEDS = 3
WIDTHS = {"small": 6, "medium": 32, "large": 128}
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
    variants: dict[str, dict[str, Any]] = {"learned": {"reward": name}, "ceiling": {"dynamics": "true"}}
    changes = variants[name] if name in variants else {"ensemble": False, "hidden": WIDTHS[name]}
    s = ControlSettings(task, 1000 if task == "pendulum" and name != "large" else 500, seed=seed, **changes)
    return finished(learning_curve(Trained(s, finished(record_control(s)).fits)))


def main() -> None:
    tasks: dict[str, Any] = {}
    for task in _MODEL_FREE_STOPS:
        names = ["learned", *(WIDTHS if task == "pendulum" else ()), model_free_name(VIEWS[task].make())]
        *runs, ceiling = on_all_cores(
            curve, [*((task, name, seed) for name in names for seed in range(SEEDS)), (task, "ceiling", 0)]
        )
        curves = {
            name: {
                "steps": list(runs[SEEDS * at]),
                "returns": [[round(mean, 1) for mean in run.values()] for run in runs[SEEDS * at : SEEDS * (at + 1)]],
            }
            for at, name in enumerate(names)
        }
        tasks[task] = {"ceiling": round(ceiling[0], 1), "curves": curves}
        print(task, tasks[task], flush=True)
    RECORDED.write_text(json.dumps({"seeds": SEEDS, "widths": WIDTHS, "tasks": tasks}) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
