"""A user's environment and files, as they are really written."""

import sys

import gymnasium as gym
import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.cli.serve import main
from mbrl_core.experiments.control.export import data
from mbrl_core.experiments.control.run import record_control
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.shared.control import views as control_views
from mbrl_core.experiments.shared.own_code import load_own
from mbrl_core.runtime.chunks import finished, run_here
from mbrl_core.settings import Refusal


class Line(gym.Env):
    """`fault` rewrites what `step` returns, from step number `begins` on."""

    observation_space, action_space = gym.spaces.Box(-99, 99, (2,)), gym.spaces.Discrete(3, start=-1)

    def __init__(self, fault=lambda *answer: answer, begins=1):
        self.fault, self.begins, self.steps = fault, begins, 0

    def reset(self, *, seed=None, options=None):
        self.place = np.zeros(2, np.float32)
        return self.place, {}

    def step(self, action):
        self.place += [action, 1]
        self.steps += 1
        answer = self.place, float(action), False, self.place[1] == 5, {}
        return self.fault(*answer) if self.steps >= self.begins else answer


def reads_a_file(*_):
    raise FileNotFoundError("/home/teacher/answers.csv")


def with_reset(reset):
    return type("Old", (Line,), {"reset": reset})()


@pytest.mark.parametrize(
    ("env", "message"),
    [
        (Line(lambda seen, reward, *rest: (seen, np.nan, *rest)), "reward must be finite, but was nan"),
        (Line(lambda seen, reward, *rest: (seen, None, *rest)), "reward must be numeric, not NoneType"),
        (Line(lambda seen, reward, *rest: (seen, seen, *rest)), r"reward must be one number, but has the shape \(2,\)"),
        (Line(lambda seen, *rest: (seen + np.inf, *rest), 10), "observation from step must be finite, but was inf"),
        (Line(lambda seen, *rest: (seen[:1], *rest)), r"must have its space's shape \(2,\), not \(1,\)"),
        (Line(lambda *answer: answer[:4]), "four values, as the old Gym did"),
        (gym.wrappers.TimeLimit(Line(lambda *answer: answer[:4]), 9), "four values, as the old Gym did"),
        (Line(lambda *answer: None), r"step must return \(observation, reward"),
        (Line(reads_a_file), "step raised FileNotFoundError: /home/teacher"),
        (with_reset(lambda self: np.zeros(2)), "reset must take the arguments seed and options"),
        (with_reset(lambda self, **_: np.zeros(2)), r"reset must return \(observation, info\)"),
        (with_reset(lambda self, **_: (0.0, 0.0)), r"reset must return \(observation, info\)"),
    ],
)
def test_a_fault_in_reset_or_step_is_named(env, message):
    with pytest.raises(ValueError, match=message):
        mb.learn_control(env, 10)


@pytest.fixture
def offered(monkeypatch):
    """Settings for a small run on an environment that the host has added."""

    def offer(make):
        monkeypatch.setitem(control_views.VIEWS, "own-Line", control_views._own_view("Line")._replace(make=make))
        monkeypatch.setitem(ControlSettings.kinds()["task"].options, "own-Line", "Line")
        return ControlSettings(task="own-Line", real_steps=25, horizon=2, rounds=1, ensemble=False, hidden=4)

    return offer


def test_a_reward_in_an_array_and_actions_from_minus_one_are_taken_as_meant(offered):
    s = offered(lambda: Line(lambda seen, reward, *rest: (seen, np.array([reward]), *rest)))
    run = finished(record_control(s))
    facts = run.window(1, 25).facts
    assert facts["actions"] == [f"action {reward:.0f}".replace("-", "−") for reward in run.transitions.reward[:25]]
    assert facts["whatIfs"] == ["−1", "0", "1"]
    assert "reward" in facts["unused"]
    assert not facts["isRewardGiven"]
    columns = data(s, lambda *_: run)
    assert np.array_equal(np.subtract(columns["action_1"], columns["action_-1"]), columns["reward"])


@pytest.mark.parametrize("reward", ["given", "learned"])
def test_the_reward_menu_stays_where_there_is_a_choice(reward):
    s = ControlSettings(task="river", real_steps=25, horizon=2, rounds=1, ensemble=False, hidden=4, reward=reward)
    assert "reward" not in finished(record_control(s)).window(1, 5).facts["unused"]


@pytest.mark.parametrize("make", [lambda: Line(reads_a_file), lambda: Line(reads_a_file, 28)], ids=["early", "late"])
def test_visitors_are_told_of_a_failure_and_only_the_log_has_its_path(offered, make, caplog):
    with pytest.raises(Refusal, match="step raised FileNotFoundError") as refusal:
        data(offered(make), run_here)
    assert "teacher" not in str(refusal.value)
    assert "/home/teacher/answers.csv" in caplog.text


SPLIT = """
import dataclasses, gymnasium
from own_parts import Parts

@dataclasses.dataclass
class Split(Parts):
    size: "int" = 2

    def late(self):
        import own_late
        return own_late.ANSWER

gymnasium.register("OwnSplit-v0", Split)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (course := tmp_path / "course").mkdir()
    (course / "own_split.py").write_text(SPLIT)
    (course / "own_parts.py").write_text(
        "from mbrl_core.worlds.control.river import RiverEnv\nfrom own_here import Parts"
    )
    (course / "own_late.py").write_text("ANSWER = 42")
    (tmp_path / "own_here.py").write_text(
        "import gymnasium\nfrom mbrl_core.worlds.control.river import RiverEnv as Parts\n"
        "gymnasium.register('Here-v0', Parts)"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each])
    yield course
    for name in ("own_parts", "own_here", "own_late"):
        sys.modules.pop(name, None)
    for name in ("OwnSplit-v0", "Here-v0"):
        gym.registry.pop(name, None)


def test_a_file_imports_from_beside_it_and_from_the_current_folder(folder):
    first = sys.path[0]
    assert control_views.make_own("own_here:Here-v0").spec.id == "Here-v0"
    assert control_views.make_own("own_here:Parts").reset()[0].shape == (2,)
    assert load_own("course/own_split.py:Split").late() == 42
    assert sys.path[0] == first


@pytest.mark.parametrize("command", [["--env"], ["train"]])
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class Mine(:", "SyntaxError"),
        ("\nnope", "NameError: name 'nope' is not defined (mine.py, line 2)"),
        ("def Mine(size): ...", "missing 1 required positional argument"),
        ("import sys; sys.exit(1)", "SystemExit"),
        ("", "Mine"),
    ],
)
def test_a_file_that_fails_is_one_message(folder, monkeypatch, capsys, command, source, message):
    (folder / "mine.py").write_text(source)
    monkeypatch.setenv("MBRL_ENVS", "")
    monkeypatch.setattr(sys, "argv", ["mbrl-explorer", *command, "course/mine.py:Mine"])
    with pytest.raises(SystemExit, match="2"):
        main()
    said = capsys.readouterr().err
    assert "course/mine.py:Mine could not be loaded" in said
    assert message in said


@pytest.mark.parametrize("name", [name for name in gym.registry if name.startswith("mbrl/")])
def test_our_environments_take_render_mode_none(name):
    assert gym.make(name, render_mode=None).render_mode is None
