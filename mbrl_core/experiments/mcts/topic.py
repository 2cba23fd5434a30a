"""One search, a game against the search, or a match in the arena."""

from mbrl_core.experiments.mcts.export import data
from mbrl_core.experiments.mcts.lesson import LESSON
from mbrl_core.experiments.mcts.strength import VARIABLES
from mbrl_core.experiments.shared.search.game_run import GAME_ACTIONS, record_game
from mbrl_core.experiments.shared.search.run import record_search
from mbrl_core.experiments.shared.search.settings import SearchPageSettings
from mbrl_core.player.topic import CHART, Playback, Scene, Topic


def _scene(s: SearchPageSettings) -> Scene:
    if s.tab == "play":
        return Scene("game", ["c", "simulations"], lambda runs: runs.so_far(record_game, s)[0].playback(s))
    if s.tab == "arena":
        sliders = [{"budget": "simulations", "c": "c"}[variable] for variable in VARIABLES[s.method]]
        return Scene(CHART, ["game", *sliders, "games"])
    sliders = ["c", *["other_c"] * s.versus, "simulations"]
    return Scene("search", sliders, lambda runs: Playback(runs.result(record_search, s)), can_quiz=True)


TOPIC = Topic("mcts", LESSON, _scene, data, GAME_ACTIONS | {"forget": SearchPageSettings.without_history})
