import itertools
import random

import numpy as np
import pyspiel
import pytest

import mbrl_core as mb
from mbrl_core.worlds.game import OVER, legal_moves, play, position_after

KO = [6, 7, 10, 13, 16, 17, 0, 11, 12]  # on 5x5, Black has just taken the stone at 11


@pytest.mark.parametrize(("size", "games"), [(3, 1000), (5, 1000), (9, 150)])
def test_moves_and_scores_agree_with_open_spiel(size, games):
    rng = random.Random(size)

    def flipped(move):
        return move if move == size**2 else (size - 1 - move // size) * size + move % size

    for _ in range(games):
        game = mb.Go(size, komi=rng.randint(-size, size) + rng.choice([0, 0.5]))
        position, total = game.start(), 0
        rules = {"board_size": size, "komi": float(game.komi), "max_game_length": game.max_length}
        state = pyspiel.load_game("go", rules).new_initial_state()
        while game.player(position) != OVER:
            ours, theirs = set(legal_moves(game, position)), set(map(flipped, state.legal_actions()))
            assert ours <= theirs
            # OpenSpiel allows a move that repeats a board, and calls the game drawn.
            assert all(state.child(flipped(move)).is_terminal() for move in theirs - ours)
            move = rng.choice(sorted(ours))
            total += play(game, position, move)
            state.apply_action(flipped(move))
        assert state.is_terminal()
        assert total == state.returns()[0] == np.sign(game.score(position))


@pytest.mark.parametrize(("size", "count"), [(2, 57), (3, 12_675)])
def test_the_number_of_legal_positions(size, count):
    def is_legal(cells):
        try:
            mb.Go(size).start(*([at for at, cell in enumerate(cells) if cell == colour] for colour in "bw"))
        except ValueError:
            return False
        return True

    assert sum(map(is_legal, itertools.product(".bw", repeat=size**2))) == count


def test_cycles_end_on_2x2():
    assert mb.mcts(mb.Go(2, 0.5), simulations=20_000).visits.sum() == 20_000


def test_a_ko_cannot_be_retaken_at_once_and_undoing_forgets_it():
    game = mb.Go(5)
    assert 11 not in legal_moves(game, position_after(game, KO))
    assert 11 in legal_moves(game, position_after(game, [*KO, 24, 4]))
    assert 12 in legal_moves(game, position_after(game, KO[:-1]))
    assert mb.mcts(game, KO, 300).visits[11] == 0


def test_a_recapture_of_several_stones_is_no_ko():
    game = mb.Go(5)
    # Black takes the corner stone from 1, which leaves Black's two stones with that corner as their one liberty.
    position = position_after(game, [1, 0], game.start(black=[2, 5], white=[0, 3, 6, 7]))
    assert [game.stone(position, cell) for cell in range(3)] == [2, 0, 0]


def test_suicide_is_illegal_but_a_capture_is_not():
    game = mb.Go(3)
    assert 0 not in legal_moves(game, game.start(white=[1, 3]))
    assert 0 in legal_moves(game, game.start(black=[2, 4], white=[1, 3]))


@pytest.mark.parametrize(
    ("game", "moves", "message"),
    [
        (mb.Go(9), [40, 40], r"move 2 \(E5\) is illegal: the point is occupied by a black stone"),
        (mb.Go(9), [0, 8, 8], r"move 3 \(J9\) is illegal: the point is occupied by a white stone"),
        (mb.Go(3), [1, 8, 3, 0], r"move 4 \(A3\) is illegal: it is suicide"),
        (mb.Go(3), [2, 0, 3, 9, 4, 1], r"move 6 \(B3\) is illegal: it is suicide"),
        (mb.Go(5), [*KO, 11], r"move 10 \(B3\) is illegal: it retakes a ko"),
        (mb.Go(2), [0, 3, 1, 2, 0, 1, 0], r"move 7 \(A2\) is illegal: .* superko"),
        (mb.Go(3), [9, 9, 9], r"move 3 \(pass\) is illegal: the game is already over, after two passes"),
        (mb.TicTacToe(), [4, 0, 0], r"move 3 \(0\) is illegal: the top left cell already holds an O"),
        (mb.ConnectFour(), [2] * 7, r"move 7 \(2\) is illegal: column 2 is full"),
        (mb.ConnectFour(), [0, 1] * 4, r"move 8 \(1\) is illegal: the game is already over"),
    ],
)
def test_an_illegal_move_is_told_its_rule(game, moves, message):
    with pytest.raises(ValueError, match=message):
        position_after(game, moves)


def test_random_rollouts_are_uniform_among_the_legal_moves():
    game, rng, results = mb.Go(3, 0.5), random.Random(0), []
    for _ in range(3000):
        position = position_after(game, [4])
        while legal := legal_moves(game, position):
            reward = play(game, position, rng.choice(legal))
        results.append(reward)
    assert mb.rollout(game, rollouts=20_000).values[4] == pytest.approx(np.mean(results), abs=0.06)


def test_black_takes_the_whole_3x3_board_from_the_centre():
    game, planner = mb.Go(3, komi=8.5), mb.Planner(simulations=3000, rollout="heuristic")
    assert mb.mcts(game, simulations=100_000, rollout="heuristic").action == 4
    assert mb.arena(game, planner, planner, games=10).results.tolist() == [1, -1] * 5
