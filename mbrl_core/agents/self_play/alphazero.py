"""AlphaGo Zero (Silver et al. 2017): search improves the network, and the network improves the search.

Repeat for each generation:
    Self-play   The champion's search plays itself. Its positions join the replay window.
    Learn       The challenger descends (z - v)^2 - pi . log p + L2 on that window, turned and mirrored at random.
    Gate        The challenger becomes champion if it scores over 55% against it.

A challenger that fails keeps its weights, so small gains add up until they pass.
"""

import contextlib
import math
import time
from collections.abc import Callable, Generator, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch

from mbrl_core.adam import Adam
from mbrl_core.agents.self_play.gate import Verdict, gate_match, verdict_on
from mbrl_core.agents.self_play.recipe import Recipe
from mbrl_core.agents.self_play.self_play import Examples, self_play
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.runtime.workers import Task, work_through
from mbrl_core.worlds.game import Game
from mbrl_core.worlds.games.checked_game import checked
from mbrl_core.worlds.games.features import symmetries

T = TypeVar("T")
Progress = tuple[str, float]  # a stage, and the share of it that is done

_GAMES_AT_ONCE = 256  # fixed, so that the games do not depend on the number of cores
_WORTH_THREADS = 10**7  # multiplications in one layer
_SAMPLE_GAMES, _STEPS_A_CHUNK = 3, 50


class Generation(NamedTuple):
    """One line of the training log."""

    positions: int
    outcomes: tuple[int, int, int]  # of self-play: the first player's wins, draws and losses
    samples: list[list[int]]  # a few of those games
    policy_loss: float
    value_loss: float
    verdict: Verdict
    seconds: float


def draw_batch(
    window: Examples, orders: tuple[Any, ...], size: int, generator: np.random.Generator
) -> list[torch.Tensor]:
    """Each position and its pi go through the same symmetry. `orders` has a row for each, of features and of moves."""
    rows, turns = (
        generator.integers(len(window.z), size=size),
        torch.from_numpy(generator.integers(len(orders[0]), size=size)),
    )
    features, pi, z = (torch.from_numpy(column[rows]).float() for column in window)
    return [features.gather(1, orders[0][turns]), pi.gather(1, orders[1][turns]), z]


class AlphaZero:
    def __init__(self, game: Game, recipe: Recipe, seed: int) -> None:
        with checked(game) as (rules, _):
            rules.start()  # a game that cannot begin is refused before a network is sized by it
        self.game, self.recipe, self.seed = game, recipe, seed
        self._symmetries = symmetries(game)
        self.log: list[Generation] = []
        self.window: list[Examples] = []
        self.champion = PolicyValueNetwork.untrained(game, recipe.width, recipe.depth, self._generator("weights"))
        self.challenger = self.champion

    def generation(self, threads: int | None = None) -> Iterator[Progress]:
        began, recipe, champion = time.perf_counter(), self.recipe, self.champion
        played = yield from self._in_batches(
            "self-play",
            recipe.games,
            _GAMES_AT_ONCE,
            threads,
            lambda game, *part: self_play(game, champion, recipe, *part),
        )
        fresh = Examples.joined([examples for examples, _ in played])
        window = [*self.window, fresh][-recipe.window :]
        challenger, losses = yield from self._learn(Examples.joined(window))
        matches = yield from self._in_batches(
            "gate",
            recipe.gate_games // 2,
            _GAMES_AT_ONCE // 2,
            threads,
            lambda game, *part: gate_match(game, challenger, champion, recipe, *part),
        )
        verdict = verdict_on(np.concatenate([results for results, _ in matches]))
        self.window, self.challenger, self.champion = window, challenger, challenger if verdict.passed else champion
        results = np.sign(np.concatenate([batch.totals for _, batch in played]))
        wins, draws, lost = (int((results == result).sum()) for result in (1, 0, -1))
        samples, seconds = played[0][1].records[:_SAMPLE_GAMES], time.perf_counter() - began
        self.log.append(Generation(len(fresh.z), (wins, draws, lost), samples, *losses, verdict, seconds))

    def _learn(self, window: Examples) -> Generator[Progress, None, tuple[PolicyValueNetwork, tuple[float, float]]]:
        recipe, network, generator = self.recipe, self.challenger.frozen(), self._generator("learn")
        orders = tuple(torch.from_numpy(np.array(each)) for each in zip(*self._symmetries, strict=True))
        parameters = [tensor.requires_grad_() for tensor in network.parameters]
        # Adam's weight_decay adds the L2 term's gradient to the loss's.
        optimiser = Adam(parameters, weight_decay=2 * recipe.l2)
        peak, totals = recipe.learning_rate * (1 - 0.8 * len(self.log) / recipe.generations), torch.zeros(2)
        threads = one_thread if recipe.batch * recipe.width**2 < _WORTH_THREADS else contextlib.nullcontext
        for step in range(recipe.steps):
            with torch.enable_grad(), threads():
                losses = torch.stack(network.losses(*draw_batch(window, orders, recipe.batch, generator)))
                losses.sum().backward()
                optimiser.step(peak * min((step + 1) / 20, 1 - step / recipe.steps))
            totals += losses.detach() / recipe.steps
            if step % _STEPS_A_CHUNK == 0:
                yield "learn", step / recipe.steps
        if not totals.isfinite().all():
            raise ValueError("training diverged; lower the learning_rate, or check the game's features")
        return network.frozen(), (float(totals[0]), float(totals[1]))

    def _in_batches(
        self, stage: str, total: int, most: int, threads: int | None, start: Callable[..., Generator[None, None, T]]
    ) -> Generator[Progress, None, list[T]]:
        sizes, results = [len(part) for part in np.array_split(range(total), math.ceil(total / most))], {}

        def task(number: int) -> Task:
            with checked(self.game, largest_result=1) as (game, _):
                results[number] = yield from start(game, sizes[number], self._generator(stage, number))

        slices = work_through([task(number) for number in range(len(sizes))], threads)
        while len(results) < len(sizes):
            yield stage, len(results) / len(sizes)
            with one_thread():  # the batches already fill the cores
                next(slices)
        return [results[number] for number in range(len(sizes))]

    def _generator(self, purpose: str, number: int = 0) -> np.random.Generator:
        """Depends on nothing that a checkpoint lacks, so a resumed run goes on as an unbroken one would."""
        return np.random.default_rng([self.seed, len(self.log), number, *purpose.encode()])
