"""OpenSpiel's games in our search, against its Python bot: the same constant, one uniform rollout a leaf, no solver."""

import functools
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

import mbrl_core as mb
from benchmarks.measure import Row, milliseconds

# Each game's simulations for timing.
_TIMED = {
    "tic_tac_toe": 1000,
    "connect_four": 1000,
    "breakthrough": 200,
    "mancala": 300,
    "pig": 100,
    "einstein_wurfelt_nicht": 300,
    "backgammon": 30,
    "chess": 10,
}
# The simulations a move and the games of each match. Mancala has extra turns, and the last two have dice.
_MATCHES = {
    "tic_tac_toe": (50, 400),
    "connect_four": (30, 200),
    "mancala": (20, 100),
    "pig(winscore=20)": (20, 200),
    "einstein_wurfelt_nicht": (20, 200),
}


def _bot(game: Any, simulations: int, seed: int) -> Any:
    generator = np.random.RandomState(seed)
    rollouts = mcts.RandomRolloutEvaluator(1, generator)
    return mcts.MCTSBot(game, 2**0.5, simulations, rollouts, solve=False, random_state=generator)


def speed(name: str, simulations: int) -> Row:
    """In processor time. The two take turns, so that a busy moment slows both alike."""
    state = pyspiel.load_game(name).new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    mb.mcts(position := mb.from_openspiel(state), simulations=1)
    seconds = np.zeros((5, 2))
    for seed in range(len(seconds)):
        ours = functools.partial(mb.mcts, position, simulations=simulations, seed=seed)
        theirs = functools.partial(_bot(state.get_game(), simulations, seed).step, state)
        for side, search in enumerate((ours, theirs)):
            began = time.process_time()
            search()
            seconds[seed, side] = time.process_time() - began
    our_time, their_time = np.median(seconds, axis=0)
    work = f"mcts, {name}, {simulations:,} simulations"
    return Row(work, milliseconds(our_time), f"MCTSBot: {milliseconds(their_time)}", their_time / our_time, ">= 2")


def strength(name: str, simulations: int, games: int) -> Row:
    """The claim is "not below, beyond error", so the result is the top of the 95% interval."""
    bot = _bot(game := pyspiel.load_game(name), simulations, 0)
    match = mb.arena(mb.from_openspiel(game), mb.Planner(simulations=simulations), lambda at: bot.step(at.state), games)
    low, high = match.interval
    ours = f"{match.score:.1%} ({low:.1%} to {high:.1%})"
    return Row(f"{name}, {games} games, {simulations} simulations each", ours, "MCTSBot", high, ">= 0.5")


def rows() -> Iterator[Row]:
    for name, simulations in _TIMED.items():
        yield speed(name, simulations)
    for name, (simulations, games) in _MATCHES.items():
        yield strength(name, simulations, games)
