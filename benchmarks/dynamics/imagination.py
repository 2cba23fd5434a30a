"""A policy learned in the model, with the defaults. Every training seed is scored on control.py's 20 fresh episodes.

The seeds were not used to choose the defaults. Tune on others.
`python -m benchmarks.dynamics.imagination` remakes the recorded race on /imagination.
"""

import json
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import gymnasium
import numpy as np

import mbrl_core as mb
from benchmarks.dynamics.control import Outcome, evaluated, every_seed
from benchmarks.measure import Row, on_all_cores
from mbrl_core.agents.control.agent import ControlAgent
from mbrl_core.experiments.control.charts import RECORDED as CONTROL_CURVES
from mbrl_core.experiments.imagination.charts import GOOD_RETURN, RECORDED, recorded_race, steps_to_pass
from mbrl_core.experiments.shared.control.environments import EVALUATION_EPISODES, EVALUATION_SEED
from mbrl_core.runtime.torch_threads import one_thread

SEEDS = range(300, 310)
_PENDULUM = "Pendulum-v1"
_RACE_STEPS = {"mbpo": [50, 100, 200], "dreamer": [50, 100, 200], "MPC": [50, 100, 200]}
_TIMED_ACTIONS = 200


class Case(NamedTuple):
    name: str
    real_steps: int
    method: str = "dreamer"  # or MPC, which is `learn_control`


GRADIENTS, BRANCHED, MPC = Case(_PENDULUM, 200), Case(_PENDULUM, 200, "mbpo"), Case(_PENDULUM, 200, "MPC")
PIXELS = Case("mbrl/PixelPendulum-v0", 5000)
OTHER_CASES = (Case("CartPole-v1", 400), Case("MountainCar-v0", 500), Case("MountainCarContinuous-v0", 500))


def trained(case: Case, seed: int) -> tuple[ControlAgent, float]:
    """With its CPU seconds."""
    env, learn_control, learn_policy = gymnasium.make(case.name), mb.learn_control, mb.learn_policy  # imports torch
    began = time.process_time()
    if case.method == "MPC":
        return learn_control(env, case.real_steps, seed, reward="learned"), time.process_time() - began
    return learn_policy(env, case.real_steps, seed, method=case.method), time.process_time() - began


@one_thread()
def seconds_an_action(act: Any, name: str = _PENDULUM) -> float:
    """Without the environment's own time."""
    env = gymnasium.make(name)
    observations = [env.reset(seed=seed)[0] for seed in range(_TIMED_ACTIONS)]
    began = time.process_time()
    for observation in observations:
        act(observation)
    return (time.process_time() - began) / _TIMED_ACTIONS


def outcome(case: Case, seed: int) -> Outcome:
    agent, seconds = trained(case, seed)
    mean_return = evaluated(gymnasium.make(case.name), agent).mean_return
    return Outcome(mean_return, seconds_an_action(agent.act, case.name), seconds)


def _seeds_row(case: Case, outcomes: list[Outcome]) -> Row:
    title = f"{case.name}, {case.real_steps:,} real steps, {case.method}"
    passed = sum(each.mean_return > GOOD_RETURN for each in outcomes)
    return Row(title, every_seed(outcomes), f"seeds over {GOOD_RETURN}", passed, f">= {0.9 * len(outcomes):.0f}")


def rows() -> Iterator[Row]:
    gradients = on_all_cores(outcome, [(GRADIENTS, seed) for seed in SEEDS])
    planner, planner_seconds = trained(MPC, SEEDS[0])
    yield _seeds_row(GRADIENTS, gradients)
    slowest = max(each.learning_seconds for each in gradients)
    yield Row("… most CPU seconds", "", f"learn_control: {planner_seconds:.1f}", slowest, "<= 15")
    ours, theirs = np.median([each.seconds_an_action for each in gradients]), seconds_an_action(planner.act)
    yield Row("… times as fast to act", f"{1000 * ours:.2f} ms", f"MPC: {1000 * theirs:.1f} ms", theirs / ours, ">= 30")
    yield _seeds_row(BRANCHED, on_all_cores(outcome, [(BRANCHED, seed) for seed in SEEDS]))
    needed = steps_to_pass(recorded_race()["SAC"])
    yield Row("… times fewer real steps", "", f"SAC: {needed:,}", needed / BRANCHED.real_steps, ">= 5")
    cases = (PIXELS, *OTHER_CASES)
    for case, each in zip(cases, on_all_cores(outcome, [(case, SEEDS[0]) for case in cases]), strict=True):
        seconds, target = f"{each.learning_seconds:.0f} CPU seconds", f">= {GOOD_RETURN}" * (case is PIXELS)
        yield Row(f"{case.name}, {case.real_steps:,} real steps", seconds, "", each.mean_return, target)


def race_line(method: str, seed: int) -> tuple[list[float], float]:
    """The return at each stop, and the seconds for an action. A policy's schedule depends on its last step."""
    stops = _RACE_STEPS[method]
    if method == "MPC":
        checkpoints = trained(MPC._replace(real_steps=stops[-1]), seed)[0].checkpoints
        agents = [checkpoints[steps] for steps in stops]
    else:
        agents = [trained(Case(_PENDULUM, steps, method), seed)[0] for steps in stops]
    episodes = (agent.evaluate(gymnasium.make(_PENDULUM), EVALUATION_EPISODES, EVALUATION_SEED) for agent in agents)
    return [round(float(np.mean(each)), 1) for each in episodes], seconds_an_action(agents[-1].act)


def record_race() -> None:
    """SAC's returns are those on /control. Its time for an action does not depend on its training."""
    import stable_baselines3

    sac = json.loads(CONTROL_CURVES.read_text(encoding="utf-8"))["tasks"]["pendulum"]["curves"]["SAC"]
    learner = stable_baselines3.SAC("MlpPolicy", gymnasium.make(_PENDULUM), device="cpu")
    race = {"SAC": sac | {"seconds": seconds_an_action(lambda seen: learner.predict(seen, deterministic=True))}}
    for method, stops in _RACE_STEPS.items():
        lines = on_all_cores(race_line, [(method, seed) for seed in range(len(sac["returns"]))])
        returns, seconds = zip(*lines, strict=True)
        race[method] = {"steps": stops, "returns": returns, "seconds": np.median(seconds)}
    for each in race.values():
        each["seconds"] = float(f"{each['seconds']:.2g}")
    RECORDED.write_text(json.dumps(race) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record_race()
