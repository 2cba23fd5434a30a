"""A search or a game, the terms of one example's loss, the matches' scores, or the training log."""

from mbrl_core.agents.arena import tally
from mbrl_core.agents.self_play.checkpoints import Checkpoints
from mbrl_core.experiments.muzero.loss import LossRecording, Stretch, record_loss
from mbrl_core.experiments.muzero.match import Contest, Standings, play_matches
from mbrl_core.experiments.muzero.search import Study, muzero_game, record_tree
from mbrl_core.experiments.muzero.settings import MuZeroSettings
from mbrl_core.experiments.muzero.training import checkpoints_of
from mbrl_core.experiments.shared.networks.search import record_network_game
from mbrl_core.experiments.shared.search.export import root_history, searched_turns
from mbrl_core.formats.columns import Columns, columns_of, joined
from mbrl_core.runtime.chunks import Finisher


def _log(checkpoints: Checkpoints) -> Columns:
    return joined(
        columns_of(
            generation=generation,
            positions=line.positions,
            k=range(len(line.unrolled_losses)),
            policy_loss=[policy for policy, _ in line.unrolled_losses],
            value_loss=[value for _, value in line.unrolled_losses],
        )
        for generation, line in enumerate(checkpoints.log, 1)
    )


def _terms(run: LossRecording) -> Columns:
    names = {"wrong_squares": "wrong", "v": "v", "z": "z", "policy_loss": "policyLoss", "value_loss": "valueLoss"}
    return columns_of(
        k=range(len(run.steps)),
        move=["" if step["move"] is None else run.facts["moveNames"][step["move"]] for step in run.steps],
        is_over=[int(step["isOver"]) for step in run.steps],
        **{column: [step[name] for step in run.steps] for column, name in names.items()},
    )


def _scores(standings: Standings) -> Columns:
    return joined(
        columns_of(
            player=[player],
            simulations=budget,
            **dict(zip(("wins", "draws", "losses"), tally(match.results), strict=True)),
            score=match.score,
            score_low=match.interval[0],
            score_high=match.interval[1],
        )
        for player, matches in standings.matches.items()
        for budget, match in matches.items()
    )


def data(s: MuZeroSettings, finish: Finisher) -> Columns:
    if s.tab == "train" or not s.position:
        return _log(checkpoints_of(s, finish))
    if s.tab == "loss":
        return _terms(finish(record_loss, Stretch.of(s, finish)))
    if s.tab == "match":
        return _scores(finish(play_matches, Contest.of(s, finish)))
    if s.tab == "play":
        return searched_turns(finish(record_network_game, muzero_game(s, finish)))
    return root_history(finish(record_tree, Study.of(s, finish)))
