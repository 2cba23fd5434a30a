import functools
import random

import numpy as np
import pyspiel
import pytest

import mbrl_core as mb
from mbrl_core.worlds.game import OVER, legal_moves, position_after

GAMES = {"tic_tac_toe": mb.TicTacToe(), "connect_four": mb.ConnectFour()}


def successors(game, position):
    for move in legal_moves(game, position):
        after = np.array(position)
        reward = game.play(after, move)
        yield tuple(after), reward


@pytest.mark.parametrize("name", GAMES)
def test_rules_agree_with_open_spiel(name):
    game, oracle, rng = GAMES[name], pyspiel.load_game(name), random.Random(0)
    for _ in range(1000):
        position, state, total = game.start(), oracle.new_initial_state(), 0
        while not state.is_terminal():
            assert legal_moves(game, position) == state.legal_actions()
            assert game.player(position) == state.current_player()
            move = rng.choice(state.legal_actions())
            total += game.play(position, move)
            state.apply_action(move)
        assert (game.player(position), total) == (OVER, state.returns()[0])
        board = "".join(".xo"[game.stone(position, cell)] for cell in range(np.prod(game.shape)))
        assert board == str(state).replace("\n", "")


def test_tic_tac_toe_counts():
    game = mb.TicTacToe()

    @functools.cache
    def games_from(position):
        return sum(games_from(after) for after, _ in successors(game, position)) or 1

    assert games_from(tuple(game.start())) == 255_168
    assert games_from.cache_info().currsize == 5478


def test_connect_four_counts():
    game = mb.ConnectFour()
    positions = {tuple(game.start())}
    for expected in (7, 49, 238, 1120, 4263, 16422, 54859):
        positions = {after for position in positions for after, _ in successors(game, position)}
        assert len(positions) == expected


@pytest.mark.parametrize(
    ("game", "moves", "message"),
    [
        (mb.TicTacToe(), [4, 4], r"move 2 \(4\) is illegal"),
        (mb.TicTacToe(), [0, 3, 1, 4, 2, 5], "move 6.*already over"),
        (mb.TicTacToe(), [9], "move 1 must be a whole number from 0 to 8"),
        (mb.ConnectFour(), [0] * 7, r"move 7 \(0\) is illegal"),
        (mb.ConnectFour(), [-1], "move 1 must be"),
    ],
)
def test_an_illegal_move_is_named(game, moves, message):
    with pytest.raises(ValueError, match=message):
        position_after(game, moves)
