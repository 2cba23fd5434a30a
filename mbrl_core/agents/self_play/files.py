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
class Lineage:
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
    def of(cls, trainer: AlphaZero, earlier: "Lineage | None" = None) -> "Lineage":
        kept = {
            number: each for number, each in (earlier.networks if earlier else {}).items() if number.bit_count() < 2
        }
        return cls(trainer.recipe, trainer.seed, list(trainer.log), kept | {len(trainer.log): trainer.champion})


def _packed(lineage: Lineage) -> tuple[dict[str, Any], Arrays]:
    facts = {
        "game": lineage.champion.signature,
        "recipe": dataclasses.asdict(lineage.recipe),
        "seed": lineage.seed,
        "kept": list(lineage.networks),
        "log": [line._asdict() | {"verdict": line.verdict._asdict()} for line in lineage.log],
    }
    parts = [named(number, network.arrays()) for number, network in lineage.networks.items()]
    return facts, {name: array for arrays in parts for name, array in arrays.items()}


def _unpacked(facts: dict[str, Any], arrays: Arrays) -> Lineage:
    log = [Generation(**line | {"verdict": Verdict(**line["verdict"])}) for line in facts["log"]]
    networks = {number: PolicyValueNetwork(facts["game"], under(number, arrays)) for number in facts["kept"]}
    return Lineage(Recipe(**facts["recipe"]), facts["seed"], log, networks)


def read_lineage(path: str | os.PathLike[str]) -> Lineage:
    return _unpacked(*read_weights(Path(path), _NETWORKS))


def write_lineage(path: Path, lineage: Lineage) -> None:
    write_weights(path, _NETWORKS, *_packed(lineage))


def write_checkpoint(path: Path, lineage: Lineage, trainer: AlphaZero) -> None:
    """It holds the lineage too, so that no kill can leave the two out of step."""
    facts, arrays = _packed(lineage)
    arrays |= named("challenger", trainer.challenger.arrays())
    for age, examples in enumerate(trainer.window):
        arrays |= named(f"window{age}", examples)
    write_weights(path, _CHECKPOINT, facts | {"window": len(trainer.window)}, arrays)


def restore(path: Path, trainer: AlphaZero) -> Lineage:
    """Only the number of generations may differ from the run that wrote the checkpoint."""
    facts, arrays = read_weights(path, _CHECKPOINT)
    lineage = _unpacked(facts, arrays)
    lineage.champion.check_plays(trainer.game)
    then, now = (dataclasses.asdict(run.recipe) | {"seed": run.seed} for run in (lineage, trainer))
    if differences := [f"{name} {then[name]}" for name in then if name != "generations" and then[name] != now[name]]:
        raise ValueError(f"{path.name} is from a run with {', '.join(differences)}; use the same, or another file")
    trainer.log, trainer.champion = list(lineage.log), lineage.champion
    trainer.challenger = PolicyValueNetwork(facts["game"], under("challenger", arrays))
    trainer.window = [Examples(*under(f"window{age}", arrays)) for age in range(facts["window"])]
    return lineage
