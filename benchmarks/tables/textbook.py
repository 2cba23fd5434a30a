"""Dyna-Q as a student would write it from the book, in plain Python on a NumPy table."""

import random

import numpy as np

from mbrl_core import MDP


def textbook_dyna_q(mdp: MDP, n: int, episodes: int, seed: int) -> int:
    """For a world without chance. Returns how many updates it made."""
    alpha, gamma, epsilon, rng = 0.1, 0.95, 0.1, random.Random(seed)
    world = [[mdp.outcomes(s, a)[0][1:] for a in range(mdp.n_actions)] for s in range(mdp.n_states)]
    q = np.zeros((mdp.n_states, mdp.n_actions))
    model: dict[int, dict[int, tuple[int, float, bool]]] = {}
    visited: list[int] = []
    updates = 0
    for _ in range(episodes):
        state, done = int(mdp.start_states[0]), False
        while not done:
            best = np.flatnonzero(q[state] == q[state].max())
            action = rng.randrange(mdp.n_actions) if rng.random() < epsilon else int(rng.choice(best))
            next_state, reward, done = world[state][action]
            q[state, action] += alpha * (reward + gamma * q[next_state].max() - q[state, action])
            if state not in model:
                visited.append(state)
            model.setdefault(state, {})[action] = next_state, reward, done
            for _ in range(n):
                s = rng.choice(visited)
                a = rng.choice(list(model[s]))
                s2, r, _ = model[s][a]
                q[s, a] += alpha * (r + gamma * q[s2].max() - q[s, a])
            state, updates = next_state, updates + 1 + n
    return updates
