"""The root's moves as the search goes on; a game's turns; or the arena's matches."""

from mbrl_core.experiments.mcts.strength import strength
from mbrl_core.experiments.shared.search.game_run import GameRecording, record_game
from mbrl_core.experiments.shared.search.run import SearchRecording, record_search
from mbrl_core.experiments.shared.search.settings import SearchPageSettings
from mbrl_core.formats.columns import Columns, columns_of, joined
from mbrl_core.runtime.chunks import Finisher


def root_history(run: SearchRecording) -> Columns:
    return joined(
        columns_of(
            search=number,
            move=run.here.move_names[move],
            iteration=outcome.iterations,
            prior=outcome.priors[move],
            visits=outcome.visits[:, move],
            q=outcome.values[:, move],
        )
        for number, outcome in enumerate(run.outcomes, 1)
        for move in run.here.legal
    )


def searched_turns(game: GameRecording) -> Columns:
    return joined(
        columns_of(
            turn=turn,
            move=[game.facts["moveNames"][move] for move in frame["legal"]],
            is_chosen=[int(move == result["move"]) for move in frame["legal"]],
            visits=[result["visits"][move] for move in frame["legal"]],
            q=[result["values"][move] for move in frame["legal"]],
        )
        for turn, frame in enumerate(game.facts["frames"], 1)
        if (result := frame.get("result"))
    )


def data(s: SearchPageSettings, finish: Finisher) -> Columns:
    if s.tab == "understand":
        return root_history(finish(record_search, s))
    if s.tab == "play":
        return searched_turns(finish(record_game, s))
    result = finish(strength, s.replace(moves=()))
    matches = result.others
    low, high = zip(*(match.interval for match in matches.values()), strict=True)
    scores = [match.score for match in matches.values()]
    return columns_of(
        **{result.vary: list(matches)} if result.vary else {}, score=scores, score_low=low, score_high=high
    )
