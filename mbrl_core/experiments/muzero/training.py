"""MuZero's self-play as it happens, or as a run's log recorded it, with what its kept networks make of the rules."""

from typing import Any, NamedTuple, cast

from mbrl_core.agents.self_play.checkpoints import Checkpoints
from mbrl_core.agents.self_play.muzero import MuZeroTrainer
from mbrl_core.agents.self_play.recipe import MuZeroRecipe
from mbrl_core.experiments.muzero.real_lines import leaf_counts
from mbrl_core.experiments.muzero.settings import MuZeroSettings, SearchSettings
from mbrl_core.experiments.shared.networks.evaluation_set import optimal_shares
from mbrl_core.experiments.shared.networks.training import TrainingRecording
from mbrl_core.models.muzero_network import MuZeroNetwork
from mbrl_core.player.runs import Runs
from mbrl_core.runtime.chunks import Chunks, Finisher, Progress
from mbrl_core.runtime.worker_process import trains
from mbrl_core.worlds.games.tic_tac_toe import TicTacToe


class MuZeroTraining(TrainingRecording):
    """`leaf_counts` and `shares` go by generation. Only tic-tac-toe has shares of optimal moves."""

    def __init__(self, checkpoints: Checkpoints, s: SearchSettings) -> None:
        super().__init__(checkpoints, s)
        # The latest network is kept only until the next, so while training goes on it is not worth measuring.
        kept = {
            number: cast(MuZeroNetwork, network)
            for number, network in checkpoints.networks.items()
            if number.bit_count() < 2 or not self.is_growing
        }
        game = self.start and self.start.world_and_start()[0]
        self.leaf_counts = {at: leaf_counts(game, each, s.seed) for at, each in kept.items() if game}
        self.shares = {at: optimal_shares(each) for at, each in kept.items() if isinstance(game, TicTacToe)}

    def own_facts(self, lines: list[dict[str, Any]]) -> dict[str, Any]:
        measures = [
            {"generation": number, "illegal": each.illegal_share, "optimal": self.shares.get(number)}
            for number, each in self.leaf_counts.items()
        ]
        return {"measures": measures}


class LiveTraining(NamedTuple):
    """All that decides the network that is trained on the page."""

    games: int
    unroll: int
    seed: int

    @classmethod
    def of(cls, s: MuZeroSettings) -> LiveTraining:
        return cls(s.games, s.unroll, s.seed)


@trains
def train_live(live: LiveTraining) -> Chunks[MuZeroTraining]:
    recipe, s = MuZeroRecipe(games=live.games, unroll=live.unroll), SearchSettings(network="trained", seed=live.seed)
    recording = None
    for share, checkpoints in MuZeroTrainer(TicTacToe(), recipe, live.seed, threads=1).training():
        if checkpoints:
            recording = MuZeroTraining(checkpoints, s)
        yield Progress(share, recording)


def _recorded(asked: tuple[Checkpoints, SearchSettings]) -> Chunks[MuZeroTraining]:
    yield Progress(1.0, MuZeroTraining(*asked))


def finished_training(s: MuZeroSettings, finish: Finisher) -> MuZeroTraining:
    if s.trains_live:
        return finish(train_live, LiveTraining.of(s))
    return finish(_recorded, (s.checkpoints, SearchSettings(game=s.game, run=s.run, seed=s.seed)))


def training_of(s: MuZeroSettings, runs: Runs) -> MuZeroTraining:
    """So far."""
    return runs.so_far(train_live, LiveTraining.of(s))[0] if s.trains_live else finished_training(s, runs.result)


def checkpoints_of(s: MuZeroSettings, finish: Finisher) -> Checkpoints:
    """The networks that these settings name. One that is trained here is trained again if it is no longer held."""
    return finished_training(s, finish).checkpoints if s.trains_live else s.checkpoints
