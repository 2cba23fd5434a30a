"""Every symbol and term that the pages explain on hover."""

TERMS = {
    "actor-critic": "A learner with both a policy (the actor) and values (the critic), whose errors train the policy.",
    "aleatoric": "Uncertainty that comes from the world's own noise. More data does not remove it.",
    "background planning": "Planning between real steps, to improve values or a policy for every state.",
    "backup": "Passing a value from later states back to earlier ones.",
    "belief": "What an agent can infer about the true state from all that it has seen so far.",
    "decision-time planning": "Planning from the present state, to choose one action now.",
    "distribution shift": "A model is used on states unlike those that it was trained on.",
    "dynamic programming": "Computing values from a full model, by sweeping over every state again and again.",
    "ELBO": "The evidence lower bound: how well a latent model explains the frames, less how far each frame moves its "
    "belief from what it had predicted.",
    "ensemble": "Several models trained on the same task. Where they disagree, the data has not settled the answer.",
    "episode": "One run from a start to an ending.",
    "epistemic": "Uncertainty that comes from too little data. More data removes it.",
    "ε-greedy": "Take the action with the highest Q, except for a random one with probability ε.",
    "Gaussian process": "A probability distribution over smooth functions, which data narrows exactly by Bayes' rule.",
    "horizon": "How many steps a plan looks ahead.",
    "Laplace posterior": "A Gaussian fitted round the best weights, as a stand-in for the true posterior.",
    "latent": "Learned numbers that stand for the state, in place of the raw observation.",
    "model": "Anything that predicts what the world does next: the next state, the reward and whether it ends.",
    "model-based": "Choosing or learning with a model of the world.",
    "model-free": "Learning values or a policy straight from real steps, with no model.",
    "novelty": "How far a state is from any that the agent has really been in, from 0 to 1.",
    "open loop": "A fixed sequence of actions, carried out without looking. A closed loop chooses from the state.",
    "partial observability": "One observation does not give the whole state, so the agent must remember earlier ones.",
    "planning": "Using a model to improve a decision, a policy or values, without taking real steps.",
    "policy": "A rule that gives an action, or the probability of each, for every state.",
    "policy head": "The network's output that guesses how good each move is, before any search.",
    "prior": "The policy head's probability for a move, which steers where the search looks first.",
    "real step": "One action in the true world. Real steps are the costly thing that a model saves.",
    "return": "The sum of the rewards from now on, each discounted by γ for every step of delay.",
    "rollout": "One imagined episode, played to its end by a simple policy.",
    "sample efficiency": "How few real steps a method needs to learn a task.",
    "self-play": "Making training games by letting the search play both sides.",
    "TD error": "The temporal-difference error: a reward plus the next value, less the value that was expected.",
    "terminal value": "An estimate of all the return that comes after a plan's horizon.",
    "value head": "The network's output that guesses the game's result from a position.",
}

_TABULAR = {
    "S": "The state.",
    "A": "The action taken in S.",
    "R": "The reward for that step.",
    "S′": "The next state.",
    "Q": "An action's value: the return that the agent expects after taking it in that state.",
    "Q*": "The true value of an action, if the best policy is followed afterwards.",
    "V": "A state's value: the return expected from it.",
    "n": "Planning steps: imagined updates after each real step.",
    "α": "Step size: how far an update moves a value towards its target.",
    "γ": "Discount: what a reward is worth one step earlier.",
    "ε": "The chance of a random action.",
}
_BONUS_AND_QUEUE = {
    "κ": "The weight of Dyna-Q+'s bonus for moves not made for a while.",
    "τ": "Real steps since this move was last made.",
    "θ": "The least error for which a move joins the queue.",
}
_SEARCH = {
    "Q": "A move's mean return so far, for the player who makes it.",
    "N": "Visits: how many simulations have passed through here.",
    "N(s)": "Visits to the position.",
    "N(s,a)": "Visits to this move from it.",
    "c": "Exploration constant: the weight of the bonus for few visits.",
    "γ": _TABULAR["γ"],
    "R": _TABULAR["R"],
    "G": "The return from here to the end of the simulation.",
}
_PUCT = {
    "P": "The prior: the policy head's probability for this move.",
    "U": "The bonus, c P √N(s) / (1 + N(s,a)).",
    "λ": "The value head's share of a leaf's value. A rollout makes up the rest.",
    "π": "The search's visits, as shares: the policy head's target.",
    "z": "The game's real result: the value head's target.",
    "p": "The policy head's output.",
    "v": "The value head's output.",
}
_DOUBT = {
    "K": "The number of models in the ensemble.",
    "κ": "How many standard deviations of disagreement are added to a plan's value, or taken from it.",
}
_HORIZON = {"H": f"Horizon: {TERMS['horizon'].lower()}"}
_SYMBOLS = {
    "": _TABULAR,
    "dyna": _TABULAR | _BONUS_AND_QUEUE,
    "models": _TABULAR | _HORIZON | {"π": "The policy."},
    "compare": _TABULAR | _BONUS_AND_QUEUE,
    "rollouts": _SEARCH,
    "mcts": _SEARCH,
    "alphazero": _SEARCH | _PUCT,
    "uncertainty": _DOUBT | {"N": "The number of data points.", "σ": "A standard deviation."},
    "control": _DOUBT
    | _HORIZON
    | {
        "V": "The terminal value: the discounted return expected from a state on.",
        "σ": "The standard deviation of the particles' scores.",
    },
    "latent": {"s": "The latent state."},
}


def glossary_for(path: str) -> tuple[dict[str, str], dict[str, str]]:
    """Symbols, which mean different things on different pages, and terms."""
    return _SYMBOLS[path], TERMS
