"""Which page's scene plays each kind of result."""

from typing import Any, cast

from mbrl_core.agents.arena import Match
from mbrl_core.agents.checking.report import Report
from mbrl_core.agents.tabular.own.run import OwnRun
from mbrl_core.agents.tabular.runs import Run
from mbrl_core.experiments.dyna.own_run import watched_own_run
from mbrl_core.experiments.dyna.watch import watched_run
from mbrl_core.experiments.mcts.watch import watched_search
from mbrl_core.experiments.mcts.watch_match import watched_match
from mbrl_core.experiments.rollouts.watch import watched_rollouts
from mbrl_core.planning.search.learned_rules import is_model
from mbrl_core.planning.search.result import SearchResult
from mbrl_core.planning.search.rollout import RolloutResult
from mbrl_core.player.watched import Watched
from mbrl_core.results import Call, Result
from mbrl_core.worlds.game import is_built_in


def watched(result: object) -> Watched:
    """The topics that bring torch with them are imported only for their own results."""
    match result:
        case Report():
            if result.run is None:
                raise ValueError(f"there is nothing to play, since the code did not run: {result.text}")
            return watched(result.run)._replace(playhead=result.at, note=result.text)
        case OwnRun():
            return watched_own_run(result)
        case Run():
            return watched_run(call_of(result))
        case SearchResult() if is_model(call_of(result)["network"]):
            from mbrl_core.experiments.muzero.watch import watched_muzero

            return watched_muzero(call_of(result))
        case SearchResult() if call_of(result)["network"] is not None and is_built_in(call_of(result)["game"]):
            from mbrl_core.experiments.alphazero.watch import watched_puct

            return watched_puct(call_of(result))
        case SearchResult():
            return watched_search(call_of(result))
        case RolloutResult():
            return watched_rollouts(call_of(result))
        case Match():
            return watched_match(result, call_of(result))
        case Result() if hasattr(result, "actor"):
            from mbrl_core.experiments.imagination.watch import watched_policy

            return watched_policy(cast(Any, result), call_of(result))
        case Result() if hasattr(result, "learning_curve"):
            from mbrl_core.experiments.control.watch import watched_agent

            return watched_agent(cast(Any, result), call_of(result))
    raise ValueError(
        "what must be a page's name, or a result of learn, dyna_q, check, mcts, rollout, arena, learn_control or "
        f"learn_policy, not {type(result).__name__}"
    )


def call_of(result: Result) -> Call:
    if not result.call:
        raise ValueError(
            "this result does not know the call that made it, as after copying or loading, so it cannot be played"
        )
    return result.call
