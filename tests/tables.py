"""Small MDPs written out by hand, and random ones."""

import numpy as np
from hypothesis import strategies as st

from mbrl_core.mdp import build_mdp


def mdp_from(table, start=0):
    """table[state][action] is a list of (probability, next state, reward, terminated)."""
    outcomes = [outcome for actions in table for outcomes in actions for outcome in outcomes]
    counts = np.array([[len(outcomes) for outcomes in actions] for actions in table])
    return build_mdp(np.eye(len(table))[start], counts, *map(np.array, zip(*outcomes, strict=True)))


@st.composite
def random_mdps(draw, most_outcomes=3):
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    n_states, n_actions = draw(st.integers(1, 12)), draw(st.integers(1, 5))

    def outcomes():
        odds = generator.dirichlet(np.ones(generator.integers(1, most_outcomes + 1)))
        return [
            (p, generator.integers(n_states), float(generator.integers(-3, 4)), generator.random() < 0.2) for p in odds
        ]

    return mdp_from([[outcomes() for _ in range(n_actions)] for _ in range(n_states)])


def exact_values(mdp, policy, gamma):
    """By linear algebra, which shares nothing with the product's sweeps."""
    moves, rewards = np.zeros((mdp.n_states, mdp.n_states)), np.zeros(mdp.n_states)
    for state, action in enumerate(policy):
        for probability, next_state, reward, terminated in mdp.outcomes(state, action):
            rewards[state] += probability * reward
            moves[state, next_state] += probability * (not terminated)
    return np.linalg.solve(np.eye(mdp.n_states) - gamma * moves, rewards)
