"""A PUCT search, its network, what each of its parts adds, its training, or a game against it."""

import functools

from mbrl_core.experiments.alphazero.export import data
from mbrl_core.experiments.alphazero.figures import figures_of
from mbrl_core.experiments.alphazero.forward_pass import record_forward_pass
from mbrl_core.experiments.alphazero.lesson import LESSON
from mbrl_core.experiments.alphazero.parts import record_parts
from mbrl_core.experiments.alphazero.search import Study, puct_game, record_puct_search
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings
from mbrl_core.experiments.alphazero.training import LiveTraining, train_live, training_of
from mbrl_core.experiments.shared.networks.search import UNDRAWN, record_network_game
from mbrl_core.experiments.shared.networks.settings import NETWORK_ACTIONS, with_generations
from mbrl_core.player.runs import Runs
from mbrl_core.player.topic import Playback, Scene, Topic
from mbrl_core.settings import Refusal


def _training(s: AlphaZeroSettings, runs: Runs) -> Playback:
    return with_generations(Playback(training_of(s, runs)), s, s.checkpoints)


def _searching(s: AlphaZeroSettings, runs: Runs) -> Playback:
    if not s.position:
        raise Refusal(UNDRAWN)
    study = Study.of(s, runs.result)
    if s.tab == "play":
        playback = runs.so_far(record_network_game, puct_game(s, runs.result))[0].playback(s)
    elif s.tab == "network":
        playback = Playback(runs.result(record_forward_pass, study.search))
    elif s.tab == "parts":
        playback = Playback(runs.result(record_parts, study.search.but(hide=False)))
    else:
        playback = Playback(runs.result(record_puct_search, study))
    return with_generations(playback, s, study.search.checkpoints)


def _scene(s: AlphaZeroSettings) -> Scene:
    if s.tab == "train":
        return Scene("self_play", ["games", "thought"] * s.trains_live, functools.partial(_training, s))
    name, sliders = {
        "understand": ("puct", ["left" if s.hide else "c", "simulations", "generation"]),
        "network": ("forward_pass", ["generation"]),
        "parts": ("parts", ["value_weight", "generation", "c"]),
        "play": ("game", ["simulations", "generation"]),
    }[s.tab]
    return Scene(name, sliders, functools.partial(_searching, s))


TOPIC = Topic("alphazero", LESSON, _scene, data, NETWORK_ACTIONS, {train_live: LiveTraining.of}, figures_of)
