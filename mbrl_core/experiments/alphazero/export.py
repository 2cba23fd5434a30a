"""A guided search or game, as on the Tree search page; each player's shares of the moves; or the training log."""

from mbrl_core.agents.self_play.files import Lineage
from mbrl_core.experiments.alphazero.parts import BUDGETS, PartsRecording, record_parts
from mbrl_core.experiments.alphazero.search import (
    GuidedGame,
    GuidedSearch,
    Study,
    record_guided_game,
    record_guided_search,
)
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings
from mbrl_core.experiments.alphazero.training import lineage_of
from mbrl_core.experiments.mcts.export import root_history, searched_turns
from mbrl_core.formats.columns import Columns, columns_of, joined
from mbrl_core.runtime.chunks import Finisher

_PLAYERS = ("network alone", "UCT, equal simulations", "UCT, equal time", "PUCT")


def _shares(parts: PartsRecording) -> Columns:
    legal, names = parts.facts["legal"], parts.facts["moveNames"]
    return joined(
        columns_of(
            budget=budget,
            player=player,
            simulations=found["simulations"],
            move=[names[move] for move in legal],
            share=[found["shares"][move] for move in legal],
        )
        for budget, frame in zip(BUDGETS, parts.facts["frames"], strict=False)
        for player, found in zip(_PLAYERS, frame, strict=True)
    )


def _log(lineage: Lineage) -> Columns:
    return columns_of(
        generation=range(1, len(lineage.log) + 1),
        positions=[line.positions for line in lineage.log],
        policy_loss=[line.policy_loss for line in lineage.log],
        value_loss=[line.value_loss for line in lineage.log],
        gate_score=[line.verdict.score for line in lineage.log],
        passed=[int(line.verdict.passed) for line in lineage.log],
    )


def data(s: AlphaZeroSettings, finish: Finisher) -> Columns:
    if s.tab == "train" or not s.position:
        return _log(lineage_of(s, finish))
    if s.tab == "parts":
        return _shares(finish(record_parts, GuidedSearch.of(s, finish).but(hide=False)))
    if s.tab == "play":
        return searched_turns(finish(record_guided_game, GuidedGame.of(s, finish)))
    return root_history(finish(record_guided_search, Study.of(s, finish)))
