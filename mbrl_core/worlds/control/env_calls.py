"""Call the `reset` and `step` of an environment that may be anybody's, and check what they return."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

import gymnasium
import numpy as np

Env = gymnasium.Env[Any, Any]

_LARGEST = float(np.finfo(np.float32).max)  # the models compute in 32 bits
_STEP_FORM = "env's step must return (observation, reward, terminated, truncated, info)"
_OLD_STEP = f"{_STEP_FORM}, but returned four values, as the old Gym did"


class EnvError(ValueError):
    """`summary` may be shown to visitors. `detail` may not, as the text of an exception can hold paths."""

    def __init__(self, summary: str, detail: str = "") -> None:
        super().__init__(f"{summary}: {detail}" if detail else summary)
        self.summary = summary


@contextlib.contextmanager
def _calling(name: str) -> Iterator[None]:
    try:
        yield
    except EnvError:
        raise
    except (Exception, SystemExit) as error:
        if "(expected 5, got 4)" in str(error):  # a wrapper has met it first
            raise EnvError(_OLD_STEP) from error
        if name == "reset" and re.search("unexpected keyword argument '(seed|options)'", str(error)):
            raise EnvError("env's reset must take the arguments seed and options, unlike the old Gym's") from error
        raise EnvError(f"env's {name} raised {type(error).__name__}", str(error)) from error


def _numbers(name: str, value: Any) -> Any:
    """A copy, since an environment may change its own array later."""
    try:
        numbers = np.array(value)
    except TypeError, ValueError, RuntimeError:
        numbers = np.array(None)
    if numbers.dtype.kind not in "biuf":
        raise EnvError(f"env's {name} must be numeric, not {type(value).__name__}")
    if not (is_finite := np.abs(numbers.astype(np.float64)) <= _LARGEST).all():
        raise EnvError(f"env's {name} must be finite, but was {numbers[~is_finite][0]:g}")
    return numbers


def _one_number(name: str, value: Any) -> float:
    if (numbers := _numbers(name, value)).size != 1:
        raise EnvError(f"env's {name} must be one number, but has the shape {numbers.shape}")
    return float(numbers.item())


def _observation(env: Env, source: str, value: Any) -> Any:
    numbers, shape = _numbers(f"observation from {source}", value), env.observation_space.shape
    if numbers.shape != shape:
        raise EnvError(f"env's observation from {source} must have its space's shape {shape}, not {numbers.shape}")
    return numbers


def checked_reset(env: Env, seed: int | None = None) -> Any:
    """The first observation, as an array."""
    with _calling("reset"):
        answer: Any = env.reset() if seed is None else env.reset(seed=seed)
    if not (isinstance(answer, tuple | list) and len(answer) == 2 and isinstance(answer[1], Mapping | None)):
        raise EnvError("env's reset must return (observation, info), and not the observation alone as the old Gym did")
    return _observation(env, "reset", answer[0])


def checked_step(env: Env, action: Any) -> tuple[Any, float, bool, bool]:
    """The observation as an array, the reward, terminated and truncated."""
    with _calling("step"):
        answer: Any = env.step(action)
    if not isinstance(answer, tuple | list) or len(answer) != 5:
        raise EnvError(_OLD_STEP if isinstance(answer, tuple | list) and len(answer) == 4 else _STEP_FORM)
    observation, reward, terminated, truncated, _ = answer
    return (
        _observation(env, "step", observation),
        _one_number("reward", reward),
        bool(_one_number("terminated", terminated)),
        bool(_one_number("truncated", truncated)),
    )


def refuse_rendering(render_mode: object) -> None:
    """For an environment that draws nothing. Gymnasium's tools pass a `render_mode` to every one."""
    if render_mode is not None:
        raise ValueError(f"render_mode must be None, as this environment draws nothing, not {render_mode!r:.40}")
