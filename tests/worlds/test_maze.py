import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb


@st.composite
def mazes(draw):
    width = draw(st.integers(1, 6))
    rows = draw(st.lists(st.text(".#SGHC", min_size=width, max_size=width), min_size=1, max_size=6))
    cells = st.tuples(st.integers(0, len(rows) - 1), st.integers(0, width - 1))
    rewards = draw(st.dictionaries(cells, st.floats(-100, 100), max_size=3))
    return mb.Maze(tuple(rows), tuple((*cell, reward) for cell, reward in sorted(rewards.items())))


@given(mazes())
def test_a_maze_reads_back_from_its_text(maze):
    assert mb.read_maze(str(maze)) == maze


@given(mazes().filter(lambda maze: not maze.missing()), st.floats(0, 1))
def test_probabilities_sum_to_one(maze, slip):
    mdp = maze.mdp(slip)
    for state in range(mdp.n_states):
        for action in range(4):
            outcomes = mdp.outcomes(state, action)
            assert sum(outcome.probability for outcome in outcomes) == pytest.approx(1)
            assert len({outcome[1:] for outcome in outcomes}) == len(outcomes)


def test_what_each_cell_does():
    mdp = mb.read_maze(".H.\n#SG\n.C.").mdp()
    assert [mdp.outcomes(4, action) for action in range(4)] == [
        [(1, 1, 0, True)],
        [(1, 5, 1, True)],
        [(1, 4, -100, False)],
        [(1, 4, 0, False)],
    ]


def test_painting_and_enlarging():
    maze = mb.read_maze("S.\n#G").painted([1], "", -2.0)
    assert str(maze) == "S.\n#G\nreward (0, 1) = -2.0\n"
    assert maze.mdp().outcomes(0, 1) == [(1, 1, -2, False)]
    assert maze.painted([1, 2], "H") == mb.read_maze("SH\nHG")
    assert maze.enlarged(2).rows == ("S...", "....", "##GG", "##GG")
    assert len(maze.enlarged(2).rewards) == 4


@given(st.integers(2, 14), st.integers(2, 14), st.floats(0, 1), st.integers(0, 99))
def test_a_generated_maze_can_be_solved(height, width, loops, seed):
    maze = mb.generate_maze(height, width, loops, seed)
    assert maze.shape == (height, width)
    assert mb.value_iteration(maze.mdp()).start_value > 0


def test_the_largest_maze_is_read_and_solved():
    rows = ["S" + "." * 1023, *["." * 1024] * 1022, "." * 1023 + "G"]
    mdp = mb.read_maze("\n".join(rows)).mdp()
    assert sum(column.nbytes for column in mdp[2:]) < 30 * 4 * 1024**2
    assert mb.value_iteration(mdp, 0.99).start_value == pytest.approx(0.99**2045, rel=1e-9, abs=0)


def test_slipping_goes_sideways():
    outcomes = mb.read_maze("S.G").mdp(slip=0.2, step_cost=0.5).outcomes(1, 1)
    assert outcomes == [(0.8, 2, 0.5, True), (0.2, 1, -0.5, False)]


@pytest.mark.parametrize("name", [name for name in gym.registry if name.startswith("mbrl/")])
def test_registered_environments_keep_gymnasiums_contract(name):
    env = gym.make(name).unwrapped
    check_env(env)
    assert env.observation_space.contains(env.reset(seed=0)[0])


def test_the_environment_follows_the_maze():
    env = gym.make("mbrl/Maze-v0", maze="S.G", render_mode="ansi")
    assert env.reset(seed=0)[0] == 0
    assert env.step(1)[:4] == (1, 0, False, False)
    assert env.render() == "S@G"
    assert env.step(1)[:4] == (2, 1, True, False)
