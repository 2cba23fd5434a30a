"""Can random play choose a good move? Rollouts from one position, a round at a time."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mbrl_core.chunks import Chunks
from mbrl_core.experiments.search_settings import BUDGETS
from mbrl_core.experiments.search_tables import rollout_changes
from mbrl_core.experiments.situation import PositionSettings, situation_of
from mbrl_core.planning.exact_rollouts import Ladder, exact_ladder
from mbrl_core.planning.mcts import Tactics, grow, result_of
from mbrl_core.planning.rollout import rollout_returns
from mbrl_core.planning.search_tape import ROLLOUT_MOVE
from mbrl_core.planning.tree import plant
from mbrl_core.settings import SPEED, Integer, Refusal, setting, view_setting
from mbrl_core.tape import KEEP_ALL, Playhead, Recording, Window, even_bounds, new_log, table
from mbrl_core.worlds.connect_four import ConnectFour
from mbrl_core.worlds.game import Game, legal_moves, play
from mbrl_core.worlds.go import Go
from mbrl_core.worlds.tic_tac_toe import TicTacToe

_MAX_MOVES, _MOVES_PER_CHUNK, _MOVES_PER_WINDOW = 30_000_000, 2_000_000, 30_000


@dataclass(frozen=True)
class RolloutSettings(PositionSettings):
    rounds: int = setting(
        1000, Integer("rollouts", "Rollouts a move", 1, 10_000, BUDGETS[:21], help="Each round tries every move once.")
    )
    speed: str = view_setting("1", SPEED)


@functools.lru_cache(maxsize=32)
def _ladder(s: PositionSettings) -> Ladder | None:
    here = situation_of(s)
    is_small = here.picture or here.stones.count(0) <= (3 if s.game == "go" else 14)
    return exact_ladder(here.rules, here.position, s.rollout) if is_small else None


class RolloutRecording(Recording):
    def __init__(self, s: RolloutSettings, returns: np.ndarray) -> None:
        self.settings, self.here, self.length = s, situation_of(s), len(returns)
        counts = np.arange(1, len(returns) + 1)[:, None]
        self.returns, self.means = returns, returns.cumsum(axis=0) / counts
        spread = np.maximum((returns**2).cumsum(axis=0) / counts - self.means**2, 0)
        self.margins = 1.96 * np.sqrt(spread / np.maximum(counts - 1, 1))
        self.ladder = self.search_move = None
        if self.length:
            self.ladder = _ladder(
                s.as_only(PositionSettings).replace(seed=s.seed * (s.model != "true"), moves=self.here.moves)
            )
            forest, tactics = (
                plant(self.here.rules, [self.here.position], [s.seed], returns.size),
                Tactics(2**0.5, is_guided=s.rollout == "heuristic"),
            )
            self.search_move = result_of(grow(forest, self.here.rules, tactics, returns.size)).action

    def opening(self) -> Playhead:
        return Playhead(min(self.length, 12))

    def bounds(self, step: int) -> tuple[int, int]:
        span = _MOVES_PER_WINDOW // (self.here.rules.max_length * max(len(self.here.legal), 1))
        return even_bounds(step, min(max(span, 2), 250), self.length)

    def window(self, first: int, last: int) -> Window:
        here, s, rounds = self.here, self.settings, range(max(first - 1, 0), last)
        log = new_log(ROLLOUT_MOVE, KEEP_ALL, len(rounds) * len(here.legal) * (here.rules.max_length + 1))
        rollout_returns(here.rules, here.position, s.rollout, s.seed, rounds, log)
        moves, shown = log.written(), slice(rounds.start, last)
        boards, starts = np.array([here.stones], np.uint8), np.zeros(len(moves), np.int64)
        tables = {
            "rollouts": moves,
            "changes": rollout_changes(here.rules, moves, here.position[None], boards, starts),
            "estimates": table(
                result=self.returns[shown].ravel(), mean=self.means[shown].ravel(), margin=self.margins[shown].ravel()
            ),
        }
        facts = {
            "ladder": self.ladder and self.ladder._asdict(),
            "truth": here.truth if self.ladder else None,
            "searchMove": self.search_move,
            "finalMeans": self.means[-1].tolist() if self.length else [],
        }
        return Window(first, last, here.game_facts() | here.position_facts() | facts, tables)


def record_rollouts(s: RolloutSettings) -> Chunks[RolloutRecording]:
    here = situation_of(s)
    cost = here.rollout_cost * max(len(here.legal), 1)
    if s.rounds * cost > _MAX_MOVES:
        raise Refusal(f"Rollouts are long and many here, so the limit is {_MAX_MOVES // cost:,} a move.")
    returns, chunk = np.empty((s.rounds if here.legal else 0, len(here.legal))), _MOVES_PER_CHUNK // cost + 1
    for first in range(0, len(returns), chunk):
        rounds = range(first, min(first + chunk, s.rounds))
        returns[first : rounds.stop] = rollout_returns(here.rules, here.position, s.rollout, s.seed, rounds)
        yield rounds.stop / s.rounds / 2, None
    yield 1.0, RolloutRecording(s, returns)


class Breadth(NamedTuple):
    branching: float
    depth: float


def _measured(game: Game) -> Breadth:
    """Over 30 random games: the geometric mean of the number of legal moves, and the mean length."""
    generator, choices = np.random.default_rng(0), []
    for _ in range(30):
        position = game.start()
        while legal := legal_moves(game, position):
            choices.append(len(legal))
            play(game, position, legal[generator.integers(len(legal))])
    return Breadth(float(np.exp(np.log(choices).mean())), len(choices) / 30)


def breadths(_: None) -> Chunks[dict[str, Breadth]]:
    ours: dict[str, Game] = {
        "Tic-tac-toe": TicTacToe(),
        "Connect Four": ConnectFour(),
        "Go 5x5": Go(5),
        "Go 9x9": Go(9),
    }
    quoted = {"Chess": Breadth(35, 80), "Go 19x19": Breadth(250, 150)}  # by Silver et al. (2016)
    yield 1.0, {name: _measured(game) for name, game in ours.items()} | quoted
