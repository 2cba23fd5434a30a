"""The control tasks on offer, and how each one's observations are laid out for drawing."""

import functools
import math
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray

from mbrl_core.experiments.shared.own_code import load_own
from mbrl_core.worlds.control import reef, river
from mbrl_core.worlds.control.env_calls import EnvError

if TYPE_CHECKING:  # it brings torch, which settings can do without
    from mbrl_core.worlds.control.actions import Actions

Array = NDArray[Any]
Limits = tuple[float, float, float, float]  # left, right, low, high

OWN_TIME_LIMIT = 500  # for an environment that has none


class View(NamedTuple):
    """A pose is three numbers: the phase portrait's two, and one more that the picture needs."""

    title: str
    make: Callable[[], gymnasium.Env[Any, Any]]
    pose: Callable[[Array], Array]  # of observations
    lift: Callable[[Array, Array, Array], Array]  # from the portrait's two, and the data's mean, to observations
    axes: tuple[str, str]
    limits: Limits | None  # of the portrait; None follows the data
    seconds: float  # a step's time on screen
    real_steps: int  # by default
    longest_plan: int  # for running open loop
    what_ifs: dict[str, list[float]]  # in a model's form
    scenery: dict[str, Any]
    action_words: Callable[[Array], str]  # of one action, in the environment's units, or one-hot if it is discrete
    force: Callable[[Array], Array] = lambda actions: actions[:, 0]  # what the picture's arrow shows of each action
    wraps: bool = False  # whether the portrait's first number is an angle
    left_out: str = ""  # what a map takes for the numbers that the portrait does not show
    is_noisy: bool = False  # so much that the true equations, which have no noise, are no ceiling


def _numbers(action: Array) -> str:
    listed = ", ".join(f"{number:+z.2f}".replace("-", "−") for number in action[:4]) + ", …" * (len(action) > 4)
    return listed if len(action) == 1 else f"({listed})"


def _first_three(observations: Array) -> Array:
    return np.concatenate([observations[..., :3], np.zeros((*observations.shape[:-1], 2))], -1)[..., :3]


def _into_first_two(u: Array, v: Array, mean: Array) -> Array:
    return np.column_stack([u, v, np.tile(mean[2:], (len(u), 1))])[:, : len(mean)]


def _acrobot_pose(seen: Array) -> Array:
    return np.stack([np.arctan2(seen[..., 1], seen[..., 0]), seen[..., 4], np.arctan2(seen[..., 3], seen[..., 2])], -1)


def _stroke(action: Array) -> str:
    return f"a stroke of {_numbers(action)}"


def _last_less_first(actions: Array) -> Array:
    return actions[:, -1] - actions[:, 0]


_STROKES: dict[str, list[float]] = {"←": [-1, 0], "↑": [0, 1], "↗": [1, 1], "→": [1, 0], "↓": [0, -1]}
_CAR = View(
    "MountainCar",
    functools.partial(gymnasium.make, "MountainCar-v0"),
    _first_three,
    _into_first_two,
    ("position", "velocity"),
    (-1.2, 0.6, -0.07, 0.07),
    0.035,
    500,
    200,
    {"left": [1, 0, 0], "none": [0, 1, 0], "right": [0, 0, 1]},
    {"flag": 0.5},
    lambda action: ("a push left", "no push", "a push right")[action.argmax()],
    _last_less_first,
)
_ACROSS = np.linspace(-1.2, 1.2, 25)
_BUILT_IN = {
    "pendulum": View(
        "Pendulum",
        functools.partial(gymnasium.make, "Pendulum-v1"),
        lambda seen: np.stack([np.arctan2(seen[..., 1], seen[..., 0]), seen[..., 2], 0 * seen[..., 2]], -1),
        lambda angle, spin, mean: np.column_stack([np.cos(angle), np.sin(angle), spin]),
        ("angle from upright", "angular velocity"),
        (-math.pi, math.pi, -8.5, 8.5),
        0.05,
        200,
        200,
        {"−2": [-1], "−1": [-0.5], "0": [0], "+1": [0.5], "+2": [1]},
        {},
        lambda action: f"a torque of {_numbers(action)}",
        wraps=True,
    ),
    "cart-pole": View(
        "CartPole",
        functools.partial(gymnasium.make, "CartPole-v1"),
        lambda seen: seen[..., [2, 3, 0]],
        lambda angle, spin, mean: np.column_stack([0 * angle, 0 * angle, angle, spin]),
        ("pole's angle", "angular velocity"),
        (-0.3, 0.3, -2.8, 2.8),
        0.04,
        500,
        100,
        {"left": [1, 0], "right": [0, 1]},
        {"track": 2.4, "fall": math.radians(12)},
        lambda action: f"a push {('left', 'right')[action.argmax()]}",
        _last_less_first,
        left_out="cart at rest in the middle",
    ),
    "river": View(
        "River",
        functools.partial(gymnasium.make, "mbrl/River-v0"),
        _first_three,
        _into_first_two,
        ("across", "upstream"),
        (-1.2, 1.2, -1.6, 1.1),
        0.12,
        200,
        50,
        _STROKES,
        {"landing": river.LANDING, "currents": np.column_stack([_ACROSS, river.current(_ACROSS)]).tolist()},
        _stroke,
    ),
    "reef": View(
        "Reef",
        functools.partial(gymnasium.make, "mbrl/Reef-v0"),
        _first_three,
        _into_first_two,
        ("east", "north"),
        (-1.0, 1.6, -1.2, 1.2),
        0.12,
        200,
        80,
        _STROKES,
        {"centre": reef.CENTRE, "radius": reef.RADIUS, "damage": reef.DAMAGE},
        _stroke,
        is_noisy=True,
    ),
    "mountain-car": _CAR,
    "mountain-car-continuous": _CAR._replace(
        title="MountainCar, continuous",
        make=functools.partial(gymnasium.make, "MountainCarContinuous-v0"),
        what_ifs={"−1": [-1], "0": [0], "+1": [1]},
        scenery={"flag": 0.45},
        action_words=lambda action: f"a push of {_numbers(action)}",
        force=lambda actions: actions[:, 0],
    ),
    "acrobot": View(
        "Acrobot",
        functools.partial(gymnasium.make, "Acrobot-v1"),
        _acrobot_pose,
        lambda angle, spin, mean: np.column_stack(np.broadcast_arrays(np.cos(angle), np.sin(angle), 1, 0, spin, 0)),
        ("upper link's angle", "angular velocity"),
        (-math.pi, math.pi, -7, 7),
        0.1,
        1000,
        150,
        {"−1": [1, 0, 0], "0": [0, 1, 0], "+1": [0, 0, 1]},
        {},
        lambda action: ("a torque of −1", "no torque", "a torque of +1")[action.argmax()],
        _last_less_first,
        wraps=True,
        left_out="elbow straight and still",
    ),
}


def make_own(reference: str) -> gymnasium.Env[Any, Any]:
    """A Gymnasium id, or `file.py:Name` or `module:Name` for a class, a function or an id that it registers."""
    try:
        env = load_own(reference, is_env=True)
    except ValueError as error:
        raise EnvError("env could not be made", str(error)) from error
    has_limit = not isinstance(env, gymnasium.Env) or (env.spec and env.spec.max_episode_steps)
    return env if has_limit else gymnasium.wrappers.TimeLimit(env, OWN_TIME_LIMIT)


def _own_action(action: Array) -> str:
    return f"an action of {_numbers(action)}"


def _own_view(reference: str) -> View:
    title, axes = reference.rpartition(":")[2], ("observation 0", "observation 1")
    make = functools.partial(make_own, reference)
    view = View(title, make, _first_three, _into_first_two, axes, None, 0.06, 200, 100, {}, {}, _own_action)
    return view._replace(left_out="the rest at their means")


def action_names(actions: Actions) -> list[str]:
    return [str(label).replace("-", "−") for label in actions.labels]


def action_words(view: View, actions: Actions, action: Array) -> str:
    """As the view words it, or by its number if it is a discrete action that the view has no name for."""
    is_unnamed = actions.is_discrete and not view.what_ifs
    return f"action {action_names(actions)[action.argmax()]}" if is_unnamed else view.action_words(action)


def view_of(env: gymnasium.Env[Any, Any]) -> tuple[str, View]:
    """A task's key and view. For an environment that is none of them, or is wrapped, a plain view and any key."""
    for key, view in _BUILT_IN.items():
        if env.spec and not env.spec.additional_wrappers and (env.spec.id,) == getattr(view.make, "args", ()):
            return key, view
    return next(iter(_BUILT_IN)), _own_view(type(env.unwrapped).__name__)


# Only whoever starts the app can add to the list. A link gives a key of it, never anything to import.
_OWN = [_own_view(line) for line in os.environ.get("MBRL_ENVS", "").splitlines() if line]
VIEWS = _BUILT_IN | {f"own-{view.title}": view for view in _OWN}
