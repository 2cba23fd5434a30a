"""The chart under the Compare page's own."""

from mbrl_core.experiments.compare.deciding import decision_chart, decision_costs
from mbrl_core.experiments.compare.run import CompareSettings
from mbrl_core.experiments.compare.styles import styles_of
from mbrl_core.player.figure import Figure


def figures(s: CompareSettings) -> dict[str, Figure]:
    if not s.simulations or s.sweep != "none" or s.budget == "solved" or not s.has_room_for_search:
        return {}
    one_seed, styles = s.replace(seeds=1), styles_of(s)
    return {
        "deciding": Figure("Time to decide", lambda runs: decision_chart(runs.result(decision_costs, one_seed), styles))
    }
