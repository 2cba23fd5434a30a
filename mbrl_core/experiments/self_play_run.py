"""Self-play as it happens, or as a run's log recorded it."""

import dataclasses
import functools
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.gate import PASS_MARK
from mbrl_core.agents.recipe import Recipe
from mbrl_core.chunks import Chunks
from mbrl_core.experiments.alphazero_settings import AlphaZeroSettings
from mbrl_core.experiments.self_play_files import Lineage
from mbrl_core.experiments.self_play_training import training
from mbrl_core.experiments.situation import PositionSettings, situation_of
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.planning.minimax import solve
from mbrl_core.planning.puct import Guide, grow_guided, open_roots
from mbrl_core.planning.tree import plant, root_edges, root_visits
from mbrl_core.tape import Playhead, Recording, Window, table
from mbrl_core.worlds.game import legal_moves, play
from mbrl_core.worlds.tic_tac_toe import TicTacToe

MARKING_SIMULATIONS = 16
_GAME = TicTacToe()


@functools.cache
def exam() -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Every tic-tac-toe position in which some move is a mistake, and which of its moves are optimal."""
    waiting, answers = [_GAME.start()], {}
    for position in waiting:
        if (key := tuple(position.tolist())) in answers or not legal_moves(_GAME, position):
            continue
        answers[key] = solve(_GAME, position, 10**6) or {}
        for move in answers[key]:
            waiting.append(position.copy())
            play(_GAME, waiting[-1], move)
    hard = {key: values for key, values in answers.items() if len(set(values.values())) > 1}
    optimal = [[values.get(move) == max(values.values()) for move in range(9)] for values in hard.values()]
    return np.array(list(hard)), np.array(optimal)


@functools.lru_cache(maxsize=16)
def optimal_shares(network: PolicyValueNetwork) -> tuple[float, float]:
    """Of the policy head's first choice, and of a short search's."""
    (positions, optimal), guide = exam(), Guide(network)
    forest = open_roots(plant(_GAME, positions, list(range(len(positions))), MARKING_SIMULATIONS, 9), _GAME, guide)
    (trees, edges), priors = root_edges(forest), np.zeros(optimal.shape)
    priors[trees, forest.nodes["move"][edges]] = forest.nodes["prior"][edges]
    visits = root_visits(grow_guided(forest, _GAME, guide, 2**0.5, MARKING_SIMULATIONS))
    alone, searched = (float(optimal[np.arange(len(optimal)), by.argmax(axis=1)].mean()) for by in (priors, visits))
    return alone, searched


def _replayed(start: PositionSettings, moves: list[int]) -> tuple[list[int], float]:
    """Every board of a game, one after another, and its result."""
    world, position = start.world_and_start()
    cells, reward = range(world.shape[0] * world.shape[1]), 0.0
    stones = [0] * len(cells)
    for move in moves:
        reward += play(world, position, move)
        stones += [world.stone(position, cell) for cell in cells]
    return stones, reward


class SelfPlayRecording(Recording):
    """Step g is generation g, and its parts are the three stages. `shares` start at generation 0, where known."""

    def __init__(self, lineage: Lineage, start: PositionSettings | None, shares: list[tuple[float, float]]) -> None:
        self.lineage, self.start, self.shares, self.length = lineage, start, shares, len(lineage.log)
        self.is_growing = bool(shares) and self.length < lineage.recipe.generations

    def opening(self) -> Playhead:
        return Playhead(1, 0)

    def window(self, first: int, last: int) -> Window:
        start, lines, n_boards = self.start, [], 0
        boards: list[int] = []
        for line in self.lineage.log:
            samples = []
            for moves in line.samples if start else []:
                stones, reward = _replayed(cast(PositionSettings, start), moves)
                samples.append({"first": n_boards, "length": len(moves), "reward": reward})
                boards, n_boards = boards + stones, n_boards + len(moves) + 1
            verdict = line.verdict._asdict() | {"passed": line.verdict.passed}
            lines.append(line._asdict() | {"samples": samples, "verdict": verdict})
        facts = {"log": lines, "shares": self.shares, "recipe": vars(self.lineage.recipe), "passMark": PASS_MARK}
        game = situation_of(start).game_facts() if start else {}
        return Window(first, last, game | facts, {"boards": table(stone=np.array(boards, np.uint8))})


@functools.lru_cache(maxsize=8)
def recorded(lineage: Lineage, position: PositionSettings | None) -> SelfPlayRecording:
    return SelfPlayRecording(lineage, position, [])


class Lesson(NamedTuple):
    games: int
    simulations: int
    seed: int

    @classmethod
    def of(cls, s: AlphaZeroSettings) -> "Lesson":
        return cls(s.games, s.thought, s.seed)


def train_live(lesson: Lesson) -> Chunks[SelfPlayRecording]:
    recipe = dataclasses.replace(Recipe(), games=lesson.games, simulations=lesson.simulations)
    shares: list[tuple[float, float]] = []
    recording = None
    for lineage, stage, _ in training(_GAME, recipe, lesson.seed, None, threads=1):
        if not stage:
            shares = [*shares, optimal_shares(lineage.champion)]
            recording = SelfPlayRecording(lineage, PositionSettings(), shares) if lineage.log else None
        yield len(lineage.log) / recipe.generations, recording
