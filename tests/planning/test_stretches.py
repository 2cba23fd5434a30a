"""Long calls hear Ctrl-C, and where their work is cut makes no difference."""

import _thread
import signal
import threading

import pytest

import mbrl_core as mb
from mbrl_core.planning import stretches

# No rollout here ends before the horizon, so that one call which cannot be interrupted would take hours.
ENDLESS = mb.as_game(mb.read_maze("S.#G").mdp(), horizon=10_000)


@pytest.mark.parametrize(
    "call",
    [
        lambda size: mb.rollout(ENDLESS, rollouts=2 * size),
        lambda size: mb.mcts(ENDLESS, simulations=10 * size),
        lambda size: mb.minimax(
            mb.ConnectFour(),
            [] if size > 1 else [3] * 6 + [2] * 4 + [4] * 4 + [2, 2, 4, 4] + [0] * 4,
            max_positions=2**62,
        ),
        lambda size: mb.arena(mb.Go(), *[mb.Planner("rollout", 10 * size)] * 2, games=2),
    ],
    ids=["rollout", "mcts", "minimax", "arena"],
)
def test_ctrl_c_ends_a_long_call(call, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore the signal
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    call(1)  # compiles
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        call(1_000_000)


def test_results_do_not_depend_on_the_cuts(monkeypatch):
    def results():
        game, planners = mb.TicTacToe(), (mb.Planner(simulations=30, reuse=True), mb.Planner("rollout", 30))
        return (
            mb.rollout(game, rollouts=50).values.tolist(),
            mb.mcts(game, simulations=500, expand="all").values.tolist(),
            mb.minimax(game, [0]),
            mb.arena(game, *planners, games=4).records,
        )

    whole = results()
    monkeypatch.setattr(stretches, "_FIRST_MOVES", 1)
    monkeypatch.setattr(stretches, "_SECONDS", 1e-12)
    assert list(stretches.stretches(3)) == [(0, 1), (1, 2), (2, 3)]
    assert results() == whole
