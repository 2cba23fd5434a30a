"""The numbers that steer self-play training."""

import dataclasses
from dataclasses import dataclass

from mbrl_core import checks

_LIMITS = {
    "generations": (1, 10_000),
    "games": (1, 100_000),
    "simulations": (1, 10_000),
    "random_moves": (0, 1000),
    "exploring_moves": (0, 1000),
    "window": (1, 100),
    "width": (1, 2048),
    "depth": (1, 20),
    "steps": (1, 1_000_000),
    "batch": (1, 65_536),
    "gate_games": (2, 10_000),
    "gate_simulations": (1, 10_000),
    "gate_opening": (1, 1000),
    "hidden": (2, 2048),
    "unroll": (1, 50),
}


@dataclass(frozen=True)
class SelfPlayRecipe:
    """The numbers that AlphaGo Zero and MuZero share. The defaults suit a game as small as tic-tac-toe."""

    generations: int = 12
    games: int = 512  # of self-play, in each generation
    simulations: int = 48  # new ones for each move
    c: float = 2**0.5
    noise: float = 1.0  # the concentration of the root's Dirichlet noise
    random_moves: int = 4  # a game opens with up to so many, which are not learned from
    exploring_moves: int = 3  # then so many at temperature 1, and the rest at 0
    window: int = 4  # the generations whose games are learned from
    width: int = 96
    depth: int = 2
    steps: int = 300  # of gradient descent, in each generation
    batch: int = 256
    learning_rate: float = 0.005
    l2: float = 1e-5

    def __post_init__(self) -> None:
        for name, value in dataclasses.asdict(self).items():
            if name in _LIMITS:
                object.__setattr__(self, name, checks.whole_number(name, value, *_LIMITS[name]))
            else:
                object.__setattr__(self, name, checks.number(name, value, 0, 100))
        checks.step_size("learning_rate", self.learning_rate)


@dataclass(frozen=True)
class Recipe(SelfPlayRecipe):
    """AlphaGo Zero's."""

    gate_games: int = 400
    gate_simulations: int = 8
    gate_opening: int = 3  # a pair of games opens with from 1 to so many random moves

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.gate_games % 2:
            raise ValueError(f"gate_games must be even, as they are played in pairs, not {self.gate_games}")


@dataclass(frozen=True)
class MuZeroRecipe(SelfPlayRecipe):
    """`width` and `depth` are those of each of the three functions."""

    generations: int = 16
    games: int = 256
    simulations: int = 24
    window: int = 8
    width: int = 96
    depth: int = 1
    steps: int = 80
    learning_rate: float = 0.012
    l2: float = 0.005  # applied to the weights directly, as by AdamW, and so larger than AlphaGo Zero's
    hidden: int = 48  # the size of the hidden state
    unroll: int = 4  # K: the steps of the dynamics that the loss reaches through
    epsilon: float = 0.25  # the share of self-play's moves that are random, so that the model is shown bad moves too
    trace_decay: float = 0.8  # λ: how far the value target leans on the later searches of its game

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("epsilon", "trace_decay"):
            checks.number(name, getattr(self, name), 0, 1)
