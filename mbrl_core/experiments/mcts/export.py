"""The root's moves as the search goes on; a game's turns; or the arena's matches."""

from mbrl_core.experiments.mcts.strength import strength
from mbrl_core.experiments.shared.search.export import root_history, searched_turns
from mbrl_core.experiments.shared.search.game_run import record_game
from mbrl_core.experiments.shared.search.run import record_search
from mbrl_core.experiments.shared.search.settings import SearchPageSettings
from mbrl_core.formats.columns import Columns, columns_of
from mbrl_core.runtime.chunks import Finisher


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
