import pytest

from mbrl_core.experiments.topics import topic_of
from mbrl_core.player.chart import account_of, pack_chart
from mbrl_core.player.packet import pack_window


class FirstResults:
    def so_far(self, experiment, argument):
        return next(result for _, result in experiment(argument) if result), False


@pytest.mark.parametrize("path", ["alphazero", "muzero"])
def test_the_untrained_network_is_shown_and_charted_before_any_game_is_played(path):
    topic, runs = topic_of(path), FirstResults()
    s = topic.opening_settings.changed(game="tic-tac-toe").changed(tab="train")
    first = topic.scene(s).playback(runs).recording
    assert (first.length, first.is_growing, list(first.checkpoints.networks)) == (0, True, [0])
    assert pack_window(first.window(*first.bounds(0)))

    charts = {key: figure.chart(runs) for key, figure in topic.figures(s).items()}
    assert all(pack_chart(chart, False) and "After generation" not in chart.caption for chart in charts.values())
    assert f"policy head: from {first.shares[0][0]:.3g}" in account_of(charts["optimal"])
