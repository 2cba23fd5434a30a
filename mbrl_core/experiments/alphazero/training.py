"""Self-play as it happens, or as a run's log recorded it."""

import dataclasses
import functools
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.self_play.alphazero import AlphaZeroTrainer
from mbrl_core.agents.self_play.checkpoints import Checkpoints
from mbrl_core.agents.self_play.gate import PASS_MARK
from mbrl_core.agents.self_play.recipe import Recipe
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings, PuctSettings
from mbrl_core.experiments.shared.search.root_position import PositionSettings, root_position_of
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.planning.search.minimax import solve
from mbrl_core.planning.search.puct import Evaluator, expand_roots, run_puct
from mbrl_core.planning.search.tree import init_trees, root_edges, root_visits
from mbrl_core.player.runs import Runs
from mbrl_core.runtime.cache import cached
from mbrl_core.runtime.chunks import Chunks, Finisher, Progress
from mbrl_core.runtime.worker_process import trains
from mbrl_core.tape import Playhead, Recording, Window, table
from mbrl_core.worlds.game import legal_moves, play
from mbrl_core.worlds.games.tic_tac_toe import TicTacToe

EVALUATION_SIMULATIONS = 16
_GAME = TicTacToe()


@functools.cache
def evaluation_set() -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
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


@cached
def optimal_shares(network: PolicyValueNetwork) -> tuple[float, float]:
    """Of the policy head's first choice, and of a short search's."""
    (positions, optimal), evaluator = evaluation_set(), Evaluator(network)
    trees = expand_roots(
        init_trees(_GAME, positions, list(range(len(positions))), EVALUATION_SIMULATIONS, 9), _GAME, evaluator
    )
    (roots, edges), priors = root_edges(trees), np.zeros(optimal.shape)
    priors[roots, trees.nodes["move"][edges]] = trees.nodes["prior"][edges]
    visits = root_visits(run_puct(trees, _GAME, evaluator, 2**0.5, EVALUATION_SIMULATIONS))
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

    def __init__(self, checkpoints: Checkpoints, s: PuctSettings, shares: list[tuple[float, float]]) -> None:
        self.checkpoints, self.start, self.shares, self.length = checkpoints, s.position, shares, len(checkpoints.log)
        self._menus = s.menus()
        self.is_growing = bool(shares) and self.length < checkpoints.recipe.generations

    def opening(self) -> Playhead:
        return Playhead(1, 0)

    def window(self, first: int, last: int) -> Window:
        start, lines, n_boards = self.start, [], 0
        boards: list[int] = []
        log, window, champion = self.checkpoints.log, self.checkpoints.recipe.window, 0
        for generation, line in enumerate(log, 1):
            samples = []
            for moves in line.samples if start else []:
                stones, reward = _replayed(cast(PositionSettings, start), moves)
                samples.append({"first": n_boards, "length": len(moves), "reward": reward})
                boards, n_boards = boards + stones, n_boards + len(moves) + 1
            verdict, replayed = line.verdict, log[max(generation - window, 0) : generation]
            assert verdict  # only MuZero's log has none
            scored = verdict.wins + verdict.draws + verdict.losses - verdict.set_aside
            gate = {"passed": verdict.passed, "scored": scored, "points": round(2 * verdict.score * scored) / 2}
            champions = [champion, champion := generation if verdict.passed else champion]  # before and after the gate
            in_window = {"positions": sum(each.positions for each in replayed), "generations": len(replayed)}
            lines.append(
                line._asdict()
                | {"samples": samples, "verdict": verdict._asdict() | gate, "champions": champions, "window": in_window}
            )
        facts = {"log": lines, "shares": self.shares, "recipe": vars(self.checkpoints.recipe), "passMark": PASS_MARK}
        game = root_position_of(start).game_facts() if start else {}
        return Window(
            first, last, game | facts | {"menus": self._menus}, {"boards": table(stone=np.array(boards, np.uint8))}
        )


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
    for share, checkpoints in AlphaZeroTrainer(_GAME, recipe, live.seed, threads=1).training():
        if checkpoints:
            shares = [*shares, optimal_shares(checkpoints.champion)]
            recording = SelfPlayRecording(checkpoints, s, shares) if checkpoints.log else None
        yield Progress(share, recording)


def training_of(s: AlphaZeroSettings, runs: Runs) -> SelfPlayRecording:
    return runs.so_far(train_live, LiveTraining.of(s))[0] if s.trains_live else recorded(s)


def checkpoints_of(s: AlphaZeroSettings, finish: Finisher) -> Checkpoints:
    """The networks that these settings name. One that is trained here is trained again if it is no longer held."""
    return finish(train_live, LiveTraining.of(s)).checkpoints if s.trains_live else s.checkpoints
