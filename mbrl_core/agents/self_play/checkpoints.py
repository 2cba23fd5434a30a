"""The networks that self-play training keeps, and what it leaves on disk. docs/formats.md describes both files."""

import dataclasses
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mbrl_core.agents.self_play.catalogue import MUZERO_NETWORKS, holds_muzero
from mbrl_core.agents.self_play.gate import Verdict
from mbrl_core.agents.self_play.recipe import MuZeroRecipe, Recipe, SelfPlayRecipe
from mbrl_core.agents.self_play.self_play import Examples
from mbrl_core.agents.self_play.trajectories import Trajectories
from mbrl_core.formats.columns import Columns
from mbrl_core.formats.weights_file import Arrays, named, read_weights, under, write_weights
from mbrl_core.models.muzero_network import MuZeroNetwork
from mbrl_core.models.own_network import OwnNetwork
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.results import CurveResult
from mbrl_core.worlds.game import Game


class _Format(NamedTuple):
    """What one method's two files say that they hold, and the types that are read from them."""

    networks: str
    trainer_state: str
    recipe: type[SelfPlayRecipe] = Recipe
    network: type[PolicyValueNetwork] = PolicyValueNetwork
    examples: type[Examples | Trajectories] = Examples


_ALPHAZERO = _Format("self-play networks, format 1", "a self-play checkpoint, format 1")
_MUZERO = _Format(MUZERO_NETWORKS, "a MuZero checkpoint, format 1", MuZeroRecipe, MuZeroNetwork, Trajectories)
_FOR_MODULE = "weights for a torch module, as "  # which only the user has, so the app must not take them for its own
_OWN = _Format(f"{_FOR_MODULE}{_ALPHAZERO.networks}", f"{_FOR_MODULE}{_ALPHAZERO.trainer_state}")


def _format_for(network: PolicyValueNetwork) -> _Format:
    return {OwnNetwork: _OWN, MuZeroNetwork: _MUZERO}.get(type(network), _ALPHAZERO)


class Generation(NamedTuple):
    """One line of the training log."""

    positions: int
    outcomes: tuple[int, int, int]  # of self-play: the first player's wins, draws and losses
    samples: list[list[int]]  # a few of those games
    policy_loss: float
    value_loss: float
    verdict: Verdict | None  # MuZero has no gate
    seconds: float
    unrolled_losses: Sequence[Sequence[float]] = ()  # MuZero's policy loss and value loss, after 0 to K steps


@dataclass(frozen=True, eq=False)
class Checkpoints(CurveResult):
    """A run's log, and its champion at the start, after generations 1, 2, 4, 8 and so on, and after the last."""

    recipe: SelfPlayRecipe
    seed: int
    log: list[Generation]
    networks: dict[int, PolicyValueNetwork]

    @property
    def champion(self) -> PolicyValueNetwork:
        return self.networks[len(self.log)]

    def table(self) -> Columns:
        """One row for each generation."""
        columns: Columns = {"generation": list(range(1, len(self.log) + 1))}
        for name in ("policy_loss", "value_loss", "positions", "seconds"):
            columns[name] = [getattr(line, name) for line in self.log]
        if isinstance(self.recipe, Recipe):
            columns["gate_score"] = [line.verdict and line.verdict.score for line in self.log]
        return columns

    def __repr__(self) -> str:
        return f"Checkpoints({len(self.log)} generations, champion {self.champion})"

    def kept_by(self, generation: int) -> int:
        """The latest generation up to this one whose champion was kept."""
        return max(number for number in self.networks if number <= generation)

    def extended(self, recipe: SelfPlayRecipe, line: Generation, champion: PolicyValueNetwork) -> Checkpoints:
        """With one more generation. A resumed run's recipe may ask for more of them."""
        kept = {number: network for number, network in self.networks.items() if number.bit_count() < 2}
        return Checkpoints(recipe, self.seed, [*self.log, line], kept | {len(self.log) + 1: champion})


class TrainerState(NamedTuple):
    """All that training needs in order to go on."""

    checkpoints: Checkpoints
    challenger: PolicyValueNetwork  # the network that is learning
    window: list[Any]  # the replay window: each generation's `Examples` or `Trajectories`


def _packed(checkpoints: Checkpoints) -> tuple[dict[str, Any], Arrays]:
    facts = {
        "game": checkpoints.champion.signature,
        **({"moves": checkpoints.champion.n_moves} if isinstance(checkpoints.champion, OwnNetwork) else {}),
        "recipe": dataclasses.asdict(checkpoints.recipe),
        "seed": checkpoints.seed,
        "kept": list(checkpoints.networks),
        "log": [line._asdict() | {"verdict": line.verdict and line.verdict._asdict()} for line in checkpoints.log],
    }
    parts = [named(number, network.arrays()) for number, network in checkpoints.networks.items()]
    return facts, {name: array for arrays in parts for name, array in arrays.items()}


def _network(facts: dict[str, Any], arrays: list[Any], form: _Format, like: Any) -> PolicyValueNetwork:
    if isinstance(like, OwnNetwork):
        return like.holding(facts["game"], facts["moves"], arrays)
    return form.network(facts["game"], arrays)


def _unpacked(facts: dict[str, Any], arrays: Arrays, form: _Format, like: Any) -> Checkpoints:
    log = [Generation(**line | {"verdict": line["verdict"] and Verdict(**line["verdict"])}) for line in facts["log"]]
    networks = {number: _network(facts, under(number, arrays), form, like) for number in facts["kept"]}
    return Checkpoints(form.recipe(**facts["recipe"]), facts["seed"], log, networks)


def read_checkpoints(path: str | os.PathLike[str], like: OwnNetwork | None = None) -> Checkpoints:
    """Of either method."""
    form = _OWN if like else _MUZERO if holds_muzero(Path(path)) else _ALPHAZERO
    return _unpacked(*read_weights(Path(path), form.networks), form, like)


def load_network(
    path: str | os.PathLike[str], generation: int | None = None, network: Any = None
) -> PolicyValueNetwork:
    """The last champion in a file that training wrote, or an earlier one.

    A file holds no code, so if your own module was trained, pass a new one of its class as `network`.
    """
    checkpoints = read_checkpoints(path, None if network is None else OwnNetwork(network))
    if generation is not None and generation not in list(checkpoints.networks):
        raise ValueError(f"generation must be one of {list(checkpoints.networks)}, not {generation!r:.40}")
    return checkpoints.champion if generation is None else checkpoints.networks[generation]


def _trainer_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.checkpoint")


def save(path: Path, state: TrainerState) -> None:
    """Write both files. The trainer's holds the checkpoints too, so that no kill can leave the two out of step."""
    facts, networks = _packed(state.checkpoints)
    arrays = networks | named("challenger", state.challenger.arrays())
    for age, examples in enumerate(state.window):
        arrays |= named(f"window{age}", examples)
    form = _format_for(state.challenger)
    write_weights(_trainer_path(path), form.trainer_state, facts | {"window": len(state.window)}, arrays)
    write_weights(path, form.networks, facts, networks)


def resume(path: Path, game: Game, new: TrainerState) -> TrainerState:
    """The state that was saved at `path`, or `new` if there is none."""
    if path.is_dir():
        raise ValueError(f"{path} is a folder; name a file in it")
    if _trainer_path(path).exists():
        state = _read_trainer_state(_trainer_path(path), game, new.checkpoints)
        write_weights(path, _format_for(state.challenger).networks, *_packed(state.checkpoints))
        return state
    if path.exists():
        raise ValueError(f"{path.name} exists, with no checkpoint to go on from; remove it, or use another file")
    path.parent.mkdir(parents=True, exist_ok=True)
    return new


def _read_trainer_state(path: Path, game: Game, wanted: Checkpoints) -> TrainerState:
    """Read a run that differs from the `wanted` one in its number of generations at most."""
    form = _format_for(wanted.champion)
    facts, arrays = read_weights(path, form.trainer_state)
    checkpoints = _unpacked(facts, arrays, form, wanted.champion)
    checkpoints.champion.check_plays(game)
    then, now = (dataclasses.asdict(run.recipe) | {"seed": run.seed} for run in (checkpoints, wanted))
    if differences := [f"{name} {then[name]}" for name in then if name != "generations" and then[name] != now[name]]:
        raise ValueError(f"{path.name} is from a run with {', '.join(differences)}; use the same, or another file")
    challenger = _network(facts, under("challenger", arrays), form, wanted.champion)
    window = [form.examples(*under(f"window{age}", arrays)) for age in range(facts["window"])]
    return TrainerState(checkpoints, challenger, window)
