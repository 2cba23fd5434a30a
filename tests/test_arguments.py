import numpy as np
import pytest

import mbrl_core as mb

MAZE = mb.DYNA_MAZE.mdp()
CALLS = {
    "dyna_q": lambda **bad: mb.dyna_q(**{"mdp": MAZE} | bad),
    "value_iteration": lambda **bad: mb.value_iteration(**{"mdp": MAZE} | bad),
    "mcts": lambda **bad: mb.mcts(**{"game": mb.TicTacToe()} | bad),
    "learner": mb.Learner,
    "learn": lambda **bad: mb.learn(**{"mdp": MAZE, "learner": mb.Learner()} | bad),
    "compare": lambda **bad: mb.compare(**{"mdp": MAZE, "learners": {"a": mb.Learner()}} | bad),
    "evaluate_policy": lambda **bad: mb.evaluate_policy(MAZE, **bad),
    "generate_maze": lambda **bad: mb.generate_maze(**{"height": 5, "width": 5} | bad),
    "from_gymnasium": mb.from_gymnasium,
    "go": lambda **bad: mb.mcts(mb.Go(**bad)),
    "rollout": lambda **bad: mb.rollout(mb.TicTacToe(), **bad),
    "as_game": lambda **bad: mb.as_game(MAZE, **bad),
    "planner": mb.Planner,
    "arena": lambda **bad: mb.arena(**{"game": mb.TicTacToe(), "first": mb.Planner(), "second": mb.Planner()} | bad),
    "minimax": lambda **bad: mb.minimax(**{"game": mb.ConnectFour()} | bad),
    "mdp": mb.DYNA_MAZE.mdp,
    "ensemble": lambda **bad: mb.BootstrapEnsemble(**bad),
    "fit": lambda **bad: mb.BootstrapEnsemble().fit(**{"x": [1, 2], "y": [1, 2]} | bad),
}
BAD = {
    "dyna_q": {
        "mdp": [mb.DYNA_MAZE],
        "planning_steps": [-1, 2.5, True, "5"],
        "episodes": [0, 10**12],
        "alpha": [0, 1.5, np.nan],
        "gamma": [-0.1, 1.1, None],
        "epsilon": [2],
        "seed": [-1, 0.5, 2**70],
        "max_episode_steps": [0],
    },
    "value_iteration": {"mdp": [None], "gamma": [2, np.nan], "tolerance": [0]},
    "mcts": {
        "game": ["chess", mb.TicTacToe],
        "moves": [[4, 4], "04", 3, [0, 3, 1, 4, 2]],
        "simulations": [0, 10**9],
        "c": [-1, np.inf],
    },
    "learner": {"planner": ["magic"], "model": ["none"], "rule": ["reinforce"], "expected": [1], "kappa": [-1]},
    "learn": {
        "mdp": [mb.dyna_q(MAZE, episodes=1).model],
        "learner": ["dyna"],
        "steps": [0],
        "changes": [{5: mb.read_maze("SG").mdp()}, {0: MAZE}, [MAZE]],
    },
    "compare": {"learners": [{}, {"a": 1}, [mb.Learner()]], "seeds": [0], "threads": [0]},
    "evaluate_policy": {"policy": [[0], [4] * 54]},
    "generate_maze": {"height": [1], "width": [1025], "loops": [2]},
    "from_gymnasium": {"env": ["FrozenLake-v1"]},
    "go": {"size": [1, 19, 5.0], "komi": [np.nan]},
    "rollout": {"rollouts": [0], "policy": ["clever"], "start": [[1]]},
    "as_game": {"state": [54], "horizon": [0], "gamma": [2]},
    "planner": {"method": ["guess"], "simulations": [0], "final": ["last"]},
    "arena": {"game": [mb.as_game(MAZE)], "second": [None], "games": [0]},
    "minimax": {"game": [mb.as_game(MAZE)], "max_positions": [1000]},
    "mdp": {"slip": [1.5], "step_cost": [np.inf]},
    "ensemble": {"members": [0], "hidden": [0], "steps": [0], "seed": [-1]},
    "fit": {"x": [[1], [1, np.nan], "ab", [], np.ones((2, 1, 1))], "y": [[1, np.inf]], "ids": [[-1, 0], [0]]},
}


@pytest.mark.parametrize(
    ("call", "name", "value"),
    [(call, name, value) for call, names in BAD.items() for name, values in names.items() for value in values],
)
def test_a_bad_argument_is_named(call, name, value):
    with pytest.raises(ValueError, match=f"^{name}"):
        CALLS[call](**{name: value})


def test_numpy_numbers_are_good_arguments():
    assert mb.mcts(mb.TicTacToe(), np.array([4]), np.int64(10), np.float32(1), np.uint8(3)).visits.sum() == 10


def test_predicting_needs_a_fit_with_the_same_columns():
    with pytest.raises(ValueError, match="call fit"):
        mb.BootstrapEnsemble().predict([1])
    with pytest.raises(ValueError, match=r"x must have shape \(points, 1\)"):
        mb.BootstrapEnsemble(steps=1).fit([1, 2], [1, 2]).predict([[1, 2]])
