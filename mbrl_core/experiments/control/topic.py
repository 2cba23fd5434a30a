"""An agent learns a system's dynamics and plans in them, as the viewer watches."""

from mbrl_core.experiments.control.export import data
from mbrl_core.experiments.control.lesson import LESSON
from mbrl_core.experiments.control.run import Trained, learning_curve, record_control
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.player.runs import Runs
from mbrl_core.player.topic import Playback, Scene, Topic, unchanged
from mbrl_core.settings import Refusal


def _scene(s: ControlSettings) -> Scene:
    def playback(runs: Runs) -> Playback:
        run, _ = runs.so_far(record_control, s)
        if run.failure:
            raise Refusal(run.failure)
        return Playback(run)

    of_model = "hidden" if not s.ensemble else "members" if s.attitude == "expected" else "kappa"
    horizon, rounds = ["horizon"] * s.replan, ["rounds"] * s.replan
    sliders = ["real_steps", *horizon, of_model] if s.dynamics == "learned" else [*horizon, "plans", *rounds]
    return Scene("control", sliders, playback, ways_out=["task"])


TOPIC = Topic("control", LESSON, _scene, data, slow={record_control: unchanged, learning_curve: Trained})
