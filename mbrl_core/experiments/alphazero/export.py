"""A PUCT search or game, the network's outputs, each player's shares of the moves, or the training log."""

from mbrl_core.agents.self_play.checkpoints import Checkpoints
from mbrl_core.experiments.alphazero.forward_pass import ForwardPassRecording, record_forward_pass
from mbrl_core.experiments.alphazero.parts import BUDGETS, PartsRecording, record_parts
from mbrl_core.experiments.alphazero.search import (
    PuctSearch,
    Study,
    puct_game,
    record_puct_search,
)
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings
from mbrl_core.experiments.alphazero.training import checkpoints_of
from mbrl_core.experiments.shared.networks.search import record_network_game
from mbrl_core.experiments.shared.search.export import root_history, searched_turns
from mbrl_core.formats.columns import Columns, columns_of, joined
from mbrl_core.runtime.chunks import Finisher

_PLAYERS = ("network alone", "UCT, equal simulations", "UCT, equal time", "PUCT")


def _shares(parts: PartsRecording) -> Columns:
    legal, names = parts.facts["legal"], parts.facts["moveNames"]
    return joined(
        columns_of(
            budget=budget,
            player=player,
            simulations=result["simulations"],
            move=[names[move] for move in legal],
            share=[result["shares"][move] for move in legal],
        )
        for budget, frame in zip(BUDGETS, parts.facts["frames"], strict=False)
        for player, result in zip(_PLAYERS, frame, strict=True)
    )


def _outputs(run: ForwardPassRecording) -> Columns:
    rows = [(each, move) for each in run.facts["passes"] for move in each["legal"]]
    names = run.facts["moveNames"]
    return columns_of(
        history=[", ".join(names[move] for move in each["moves"]) for each, _ in rows],
        move=[names[move] for _, move in rows],
        logit=[each["logits"][move] for each, move in rows],
        prior=[each["priors"][move] for each, move in rows],
        position_value=[each["value"] for each, _ in rows],
    )


def _log(checkpoints: Checkpoints) -> Columns:
    return columns_of(
        generation=range(1, len(checkpoints.log) + 1),
        positions=[line.positions for line in checkpoints.log],
        policy_loss=[line.policy_loss for line in checkpoints.log],
        value_loss=[line.value_loss for line in checkpoints.log],
        gate_score=[line.verdict.score for line in checkpoints.log if line.verdict],
        passed=[int(line.verdict.passed) for line in checkpoints.log if line.verdict],
    )


def data(s: AlphaZeroSettings, finish: Finisher) -> Columns:
    if s.tab == "train" or not s.position:
        return _log(checkpoints_of(s, finish))
    if s.tab == "network":
        return _outputs(finish(record_forward_pass, PuctSearch.of(s, finish)))
    if s.tab == "parts":
        return _shares(finish(record_parts, PuctSearch.of(s, finish).but(hide=False)))
    if s.tab == "play":
        return searched_turns(finish(record_network_game, puct_game(s, finish)))
    return root_history(finish(record_puct_search, Study.of(s, finish)))
