"""MuZero's search, its unrolled loss, its training, its matches against AlphaGo Zero, or a game against it."""

import functools

from mbrl_core.experiments.muzero.charts import figures_of, match_chart
from mbrl_core.experiments.muzero.export import data
from mbrl_core.experiments.muzero.lesson import LESSON
from mbrl_core.experiments.muzero.loss import Stretch, record_loss
from mbrl_core.experiments.muzero.match import Contest, play_matches
from mbrl_core.experiments.muzero.search import Study, muzero_game, record_tree
from mbrl_core.experiments.muzero.settings import MuZeroSettings
from mbrl_core.experiments.muzero.training import LiveTraining, checkpoints_of, train_live, training_of
from mbrl_core.experiments.shared.networks.search import UNDRAWN, record_network_game
from mbrl_core.experiments.shared.networks.settings import NETWORK_ACTIONS, with_generations
from mbrl_core.player.runs import Runs
from mbrl_core.player.topic import CHART, Playback, Scene, Topic, chart_scene
from mbrl_core.settings import Refusal


def _playback(s: MuZeroSettings, runs: Runs) -> Playback:
    if s.tab == "train":
        return with_generations(Playback(training_of(s, runs)), s, s.checkpoints)
    if not s.position:
        raise Refusal(UNDRAWN)
    checkpoints = checkpoints_of(s, runs.result)
    if s.tab == "play":
        playback = runs.so_far(record_network_game, muzero_game(s, runs.result))[0].playback(s)
    elif s.tab == "loss":
        playback = Playback(runs.result(record_loss, Stretch.of(s, runs.result)))
    elif s.tab == "match":
        playback = chart_scene((), play_matches, Contest.of(s, runs.result), match_chart).playback(runs)
    else:
        playback = Playback(runs.result(record_tree, Study.of(s, runs.result)))
    return with_generations(playback, s, checkpoints)


def _scene(s: MuZeroSettings) -> Scene:
    name, sliders = {
        "understand": ("hidden_tree", ["c", "simulations", "generation"]),
        "loss": ("unrolled_loss", ["steps", "example", "generation"]),
        "train": ("model_training", ["unroll"] * s.trains_live),
        "match": (CHART, ["game", "generation"]),
        "play": ("game", ["simulations", "generation"]),
    }[s.tab]
    return Scene(name, sliders, functools.partial(_playback, s))


TOPIC = Topic("muzero", LESSON, _scene, data, NETWORK_ACTIONS, {train_live: LiveTraining.of}, figures_of)
