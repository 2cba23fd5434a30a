"""What AlphaGo Zero's training and MuZero's share: generations that are saved and resumed, and games on all threads."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mbrl_core import checks
from mbrl_core.agents.arena import tally
from mbrl_core.agents.self_play.checkpoints import Checkpoints, TrainerState, resume, save
from mbrl_core.agents.self_play.game_batch import GameBatch
from mbrl_core.agents.self_play.learn import symmetry_orders
from mbrl_core.agents.self_play.recipe import SelfPlayRecipe
from mbrl_core.agents.self_play.self_play import joined
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.runtime.chunks import Progress, Work, between
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.runtime.workers import Task, work_through
from mbrl_core.worlds.game import OVER, Game, check_game, is_plain
from mbrl_core.worlds.games.checked_game import checked

GAMES_AT_ONCE = 256  # fixed, so that the games do not depend on the number of cores
_SAMPLE_GAMES = 3


class Played[E](NamedTuple):
    """One generation's self-play."""

    examples: E
    outcomes: tuple[int, int, int]  # the first player's wins, draws and losses
    samples: list[list[int]]  # a few of the games


class Trainer[R: SelfPlayRecipe]:
    STAGES: ClassVar[dict[str, tuple[float, float]]]  # as shares of a generation

    def __init__(self, game: Any, recipe: R, seed: int, threads: int | None = None) -> None:
        self.game, self.recipe, self.seed = _trainable(game), recipe, checks.seed(seed)
        self.threads = 1 if is_plain(game) else threads  # a user's code need not be safe in threads
        self.orders = symmetry_orders(game)
        network = self.untrained(self.generator(0, "weights"))
        self.state = TrainerState(Checkpoints(recipe, self.seed, [], {0: network}), network, [])

    def untrained(self, generator: np.random.Generator) -> PolicyValueNetwork:
        raise NotImplementedError

    def generation(self) -> Work[TrainerState]:
        raise NotImplementedError

    @property
    def done(self) -> int:
        """How many generations are finished."""
        return len(self.state.checkpoints.log)

    def training(self, path: Path | None = None) -> Iterator[Progress[Checkpoints]]:
        """A progress has a result at the start and after each generation."""
        generations = self.recipe.generations
        if path:
            self.state = resume(path, self.game, self.state)
        yield Progress(min(self.done / generations, 1), self.state.checkpoints)
        for done in range(self.done, generations):
            self.state = yield from between(done / generations, (done + 1) / generations, self.generation())
            if path:
                save(path, self.state)
            yield Progress((done + 1) / generations, self.state.checkpoints)

    def stage_at(self, share: float) -> str:
        """The stage that is under way when so much of the training is done."""
        within = round(share * self.recipe.generations % 1, 9) % 1
        return next(stage for stage, (_, end) in self.STAGES.items() if within < end)

    def self_play[E: tuple[Any, ...]](
        self, play: Callable[[Game, int, np.random.Generator], Work[tuple[E, GameBatch]]]
    ) -> Work[Played[E]]:
        played = yield from self.in_batches("self-play", self.recipe.games, GAMES_AT_ONCE, play)
        examples, batches = zip(*played, strict=True)
        results = np.sign(np.concatenate([batch.totals for batch in batches]))
        return Played(joined(examples), tally(results), batches[0].records[:_SAMPLE_GAMES])

    def in_batches[T](
        self, stage: str, total: int, most: int, play: Callable[[Game, int, np.random.Generator], Work[T]]
    ) -> Work[list[T]]:
        """Split `total` into batches of at most `most`, and play them on all the threads."""
        sizes, results = [len(part) for part in np.array_split(range(total), math.ceil(total / most))], {}

        def task(number: int) -> Task:
            with checked(self.game, largest_result=1) as (game, _):
                results[number] = yield from play(game, sizes[number], self.generator(self.done, stage, number))

        slices = work_through([task(number) for number in range(len(sizes))], self.threads)
        while len(results) < len(sizes):
            yield Progress(len(results) / len(sizes))
            with one_thread():  # the batches already fill the cores
                next(slices)
        return [results[number] for number in range(len(sizes))]

    def generator(self, generations_done: int, purpose: str, number: int = 0) -> np.random.Generator:
        """A generator that depends only on what is saved, so that a resumed run goes on as an unbroken one would."""
        return np.random.default_rng([self.seed, generations_done, number, *purpose.encode()])


def _trainable(game: Any) -> Game:
    if not is_plain(check_game(game)) and any(hasattr(game, name) for name in ("discount", "has_own_scale")):
        raise ValueError("game must have no discount in it, and results from -1 to 1")
    if getattr(game, "n_players", 2) != 2:
        raise ValueError("game must have two players")
    with checked(game) as (rules, _):
        if rules.player(rules.start()) == OVER:  # refused before a network is sized by it
            raise ValueError("game is over before its first move")
    return game
