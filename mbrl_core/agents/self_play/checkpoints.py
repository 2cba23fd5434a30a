"""What self-play training leaves on disk. docs/formats.md describes both files."""

import dataclasses
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mbrl_core.agents.self_play.alphazero import AlphaZero, Generation
from mbrl_core.agents.self_play.gate import Verdict
from mbrl_core.agents.self_play.recipe import Recipe
from mbrl_core.agents.self_play.self_play import Examples
from mbrl_core.formats.weights_file import Arrays, named, read_weights, under, write_weights
from mbrl_core.models.policy_value import PolicyValueNetwork

_NETWORKS, _CHECKPOINT = "self-play networks, format 1", "a self-play checkpoint, format 1"


@dataclass(frozen=True, eq=False)
class Checkpoints:
    """A run's log, and its champion at the start, after generations 1, 2, 4, 8 and so on, and after the last."""

    recipe: Recipe
    seed: int
    log: list[Generation]
    networks: dict[int, PolicyValueNetwork]

    @property
    def champion(self) -> PolicyValueNetwork:
        return self.networks[len(self.log)]

    def kept_by(self, generation: int) -> int:
        """The latest generation up to this one whose champion was kept."""
        return max(number for number in self.networks if number <= generation)

    @classmethod
    def of(cls, trainer: AlphaZero, earlier: "Checkpoints | None" = None) -> "Checkpoints":
        kept = {
            number: each for number, each in (earlier.networks if earlier else {}).items() if number.bit_count() < 2
        }
        return cls(trainer.recipe, trainer.seed, list(trainer.log), kept | {len(trainer.log): trainer.champion})


def _packed(checkpoints: Checkpoints) -> tuple[dict[str, Any], Arrays]:
    facts = {
        "game": checkpoints.champion.signature,
        "recipe": dataclasses.asdict(checkpoints.recipe),
        "seed": checkpoints.seed,
        "kept": list(checkpoints.networks),
        "log": [line._asdict() | {"verdict": line.verdict._asdict()} for line in checkpoints.log],
    }
    parts = [named(number, network.arrays()) for number, network in checkpoints.networks.items()]
    return facts, {name: array for arrays in parts for name, array in arrays.items()}


def _unpacked(facts: dict[str, Any], arrays: Arrays) -> Checkpoints:
    log = [Generation(**line | {"verdict": Verdict(**line["verdict"])}) for line in facts["log"]]
    networks = {number: PolicyValueNetwork(facts["game"], under(number, arrays)) for number in facts["kept"]}
    return Checkpoints(Recipe(**facts["recipe"]), facts["seed"], log, networks)


def read_checkpoints(path: str | os.PathLike[str]) -> Checkpoints:
    return _unpacked(*read_weights(Path(path), _NETWORKS))


def write_checkpoints(path: Path, checkpoints: Checkpoints) -> None:
    write_weights(path, _NETWORKS, *_packed(checkpoints))


def write_trainer_state(path: Path, checkpoints: Checkpoints, trainer: AlphaZero) -> None:
    """It holds the checkpoints too, so that no kill can leave the two out of step."""
    facts, arrays = _packed(checkpoints)
    arrays |= named("challenger", trainer.challenger.arrays())
    for age, examples in enumerate(trainer.window):
        arrays |= named(f"window{age}", examples)
    write_weights(path, _CHECKPOINT, facts | {"window": len(trainer.window)}, arrays)


def restore(path: Path, trainer: AlphaZero) -> Checkpoints:
    """Only the number of generations may differ from the run that wrote the checkpoint."""
    facts, arrays = read_weights(path, _CHECKPOINT)
    checkpoints = _unpacked(facts, arrays)
    checkpoints.champion.check_plays(trainer.game)
    then, now = (dataclasses.asdict(run.recipe) | {"seed": run.seed} for run in (checkpoints, trainer))
    if differences := [f"{name} {then[name]}" for name in then if name != "generations" and then[name] != now[name]]:
        raise ValueError(f"{path.name} is from a run with {', '.join(differences)}; use the same, or another file")
    trainer.log, trainer.champion = list(checkpoints.log), checkpoints.champion
    trainer.challenger = PolicyValueNetwork(facts["game"], under("challenger", arrays))
    trainer.window = [Examples(*under(f"window{age}", arrays)) for age in range(facts["window"])]
    return checkpoints
