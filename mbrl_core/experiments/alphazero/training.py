"""Self-play as it happens, or as a run's log recorded it."""

import dataclasses
from typing import Any, NamedTuple

from mbrl_core.agents.self_play.alphazero import AlphaZeroTrainer
from mbrl_core.agents.self_play.checkpoints import Checkpoints
from mbrl_core.agents.self_play.gate import PASS_MARK
from mbrl_core.agents.self_play.recipe import Recipe
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings, PuctSettings
from mbrl_core.experiments.shared.networks.evaluation_set import optimal_shares
from mbrl_core.experiments.shared.networks.training import TrainingRecording
from mbrl_core.player.runs import Runs
from mbrl_core.runtime.cache import cached
from mbrl_core.runtime.chunks import Chunks, Finisher, Progress
from mbrl_core.runtime.worker_process import trains
from mbrl_core.worlds.games.tic_tac_toe import TicTacToe


class SelfPlayRecording(TrainingRecording):
    """`shares` start at generation 0, where known."""

    def __init__(self, checkpoints: Checkpoints, s: PuctSettings, shares: list[tuple[float, float]]) -> None:
        super().__init__(checkpoints, s)
        self.shares = shares

    def own_facts(self, lines: list[dict[str, Any]]) -> dict[str, Any]:
        champion = 0
        for generation, line in enumerate(lines, 1):
            verdict = line["verdict"]
            scored = verdict.wins + verdict.draws + verdict.losses - verdict.set_aside
            gate = {"passed": verdict.passed, "scored": scored, "points": round(2 * verdict.score * scored) / 2}
            champions = [champion, champion := generation if verdict.passed else champion]  # before and after the gate
            line |= {"verdict": verdict._asdict() | gate, "champions": champions}
        return {"shares": self.shares, "passMark": PASS_MARK}


@cached
def _recorded(checkpoints: Checkpoints, game: str, run: str) -> SelfPlayRecording:
    return SelfPlayRecording(checkpoints, PuctSettings(game=game, run=run), [])


def recorded(s: PuctSettings) -> SelfPlayRecording:
    return _recorded(s.checkpoints, s.game, s.run)


class LiveTraining(NamedTuple):
    """All that decides the network that is trained on the page."""

    games: int
    simulations: int
    seed: int

    @classmethod
    def of(cls, s: AlphaZeroSettings) -> LiveTraining:
        return cls(s.games, s.thought, s.seed)


@trains
def train_live(live: LiveTraining) -> Chunks[SelfPlayRecording]:
    recipe = dataclasses.replace(Recipe(), games=live.games, simulations=live.simulations)
    shares: list[tuple[float, float]] = []
    recording, s = None, PuctSettings(network="trained")
    for share, checkpoints in AlphaZeroTrainer(TicTacToe(), recipe, live.seed, threads=1).training():
        if checkpoints:
            shares = [*shares, optimal_shares(checkpoints.champion)]
            recording = SelfPlayRecording(checkpoints, s, shares)
        yield Progress(share, recording)


def training_of(s: AlphaZeroSettings, runs: Runs) -> SelfPlayRecording:
    return runs.so_far(train_live, LiveTraining.of(s))[0] if s.trains_live else recorded(s)


def checkpoints_of(s: AlphaZeroSettings, finish: Finisher) -> Checkpoints:
    """The networks that these settings name. One that is trained here is trained again if it is no longer held."""
    return finish(train_live, LiveTraining.of(s)).checkpoints if s.trains_live else s.checkpoints
