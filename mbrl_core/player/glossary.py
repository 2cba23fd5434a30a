"""Every term that the pages explain on hover. A topic's symbols are in its guide."""

import functools
import html
import re

from mbrl_core.player.guide.notation import notation_of

TERMS = {
    "absorbing state": "A state that every action leads back to.",
    "actor-critic": "A learner with both a policy (the actor) and values (the critic), whose errors train the policy.",
    "aleatoric": "Uncertainty that comes from the world's own noise. More data does not remove it.",
    "asymptotic performance": "The level that a learner reaches in the end, however much experience that takes.",
    "background planning": "Planning between real steps, to improve values or a policy for every state.",
    "backpropagation": "Computing derivatives by the chain rule, from a network's output back to its inputs.",
    "backup": "Passing a value from later states back to earlier ones.",
    "Bayes' rule": "A posterior is in proportion to the prior times the likelihood of what was seen.",
    "belief": "What an agent can infer about the true state from all that it has seen so far.",
    "Bellman equation": "A value equals the expected reward plus the discounted value of what comes next.",
    "counterfactual": "A question about what would have happened after an action that was not taken.",
    "decision-time planning": "Planning from the present state, to choose one action now.",
    "distribution shift": "A model is used on states unlike those that it was trained on.",
    "Dyna-Q": "Q-learning that also learns a model, and makes more updates from it between real steps.",
    "dynamic programming": "Computing values from a full model, by sweeping over every state again and again.",
    "ELBO": "The evidence lower bound: how well a latent model explains the frames, less how far each frame moves its "
    "belief from what it had predicted.",
    "ensemble": "Several models trained on the same task. Where they disagree, the data has not settled the answer.",
    "entropy": "How random a distribution is. It is highest when all outcomes are equally likely.",
    "episode": "One run from a start to an ending.",
    "epistemic": "Uncertainty that comes from too little data. More data removes it.",
    "expected update": "An update that averages over all of a model's outcomes, each weighted by its probability.",
    "experience replay": "Storing real steps, and learning from them again in random order.",
    "ε-greedy": "Take the action with the highest Q, except for a random one with probability ε.",
    "Gaussian": "The bell-shaped distribution that a mean and a standard deviation describe.",
    "Gaussian process": "A probability distribution over smooth functions, which data narrows exactly by Bayes' rule.",
    "hidden state": "A model's own learned numbers for a position. They need not describe the board.",
    "horizon": "How many steps a plan looks ahead.",
    "KL divergence": "How much one distribution differs from another. It is 0 only if they are the same.",
    "komi": "Points added to White's score in Go, to make up for moving second.",
    "Laplace posterior": "A Gaussian fitted round the best weights, as a stand-in for the true posterior.",
    "latent": "Learned numbers that stand for the state, in place of the raw observation.",
    "likelihood": "The probability that a model gives to the data that was really seen.",
    "logit": "A network's raw score for one choice, before the softmax makes it a probability.",
    "Markov property": "What happens next depends only on the present state and action, and on nothing earlier.",
    "MCTS": "Monte Carlo tree search: it grows a tree by repeating selection, expansion, simulation and backup.",
    "MDP": "A Markov decision process: states, actions, rewards, and dynamics that have the Markov property.",
    "minimax": "A position's exact result if both players always make their best move.",
    "model": "Anything that predicts what the world does next: usually the next state, the reward and any ending.",
    "model bias": "A model's error that more data does not remove, because it cannot represent the true dynamics.",
    "model-based": "Choosing or learning with a model of the world.",
    "model-free": "Learning values or a policy straight from real steps, with no model.",
    "MPC": "Model predictive control: optimise a plan, take its first action, observe, and plan again.",
    "novelty": "How far a state is from any that the agent has really been in, from 0 to 1.",
    "open loop": "A fixed sequence of actions, carried out without looking. A closed loop chooses from the state.",
    "overfit": "To follow the noise in the training data, and so predict new data badly.",
    "partial observability": "One observation does not give the whole state, so the agent must remember earlier ones.",
    "particle": "One sampled trajectory. Several together stand for a distribution.",
    "planning": "Using a model to improve a decision, a policy or values, without taking real steps.",
    "policy": "A rule that gives an action, or the probability of each, for every state.",
    "policy head": "The network's output that guesses how good each move is, before any search.",
    "policy improvement": "Making a new policy that is greedy for the old one's values. It is never worse.",
    "policy iteration": "Evaluating a policy and then improving it, again and again until it no longer changes.",
    "posterior": "A probability after new evidence has been taken in.",
    "prior": "A probability before new evidence is taken in. In tree search, it is the policy head's for a move.",
    "PUCT": "AlphaGo Zero's selection rule: a move's mean value, plus a bonus that is weighted by its prior.",
    "Q-learning": "A model-free method that moves an action's value towards the reward plus the best next value.",
    "real step": "One action in the true world. Real steps are the costly thing that a model saves.",
    "replay buffer": "A store of transitions, from which a learner draws random samples to train on.",
    "return": "The sum of the rewards from now on, each discounted by γ for every step of delay.",
    "rollout": "A run of imagined steps. In tree search it is played to the episode's end by a simple policy.",
    "rollout policy": "The quick, simple policy that picks the moves of a rollout. Often it is random.",
    "sample efficiency": "How few real steps a method needs to learn a task.",
    "sample update": "An update from one outcome, which is drawn from the world or from a model.",
    "self-play": "Making training games by letting the search play both sides.",
    "softmax": "Turns scores into probabilities, each in proportion to the exponential of its score.",
    "standard error": "The standard deviation of an estimate. For a mean of n samples it falls as 1/√n.",
    "TD error": "The temporal-difference error: a reward plus the next value, less the value that was expected.",
    "terminal value": "An estimate of all the return that comes after a plan's horizon.",
    "tree policy": "The rule that picks moves inside a search tree, from the statistics of its nodes.",
    "UCB1": "A rule that takes the action with the highest mean return plus a bonus for few visits.",
    "UCT": "Monte Carlo tree search that selects moves by UCB1.",
    "value equivalence": "A model's giving the same value backups as the real world, however else the two differ.",
    "value head": "The network's output that guesses the game's result from a position.",
    "value iteration": "Setting each state's value to its best action's expected update, until nothing changes.",
}
_TERM = re.compile(rf"\b({'|'.join(map(re.escape, sorted(TERMS, key=len, reverse=True)))})s?\b(?!-)", re.IGNORECASE)
_MEANINGS = {term.lower(): meaning for term, meaning in TERMS.items()}


def explained(text: str, seen: set[str]) -> str:
    """Marks each term that is not in `seen`, and adds it. The result holds HTML, so this is for our own words only."""

    def mark(found: re.Match[str]) -> str:
        if (term := found[1].lower()) in seen:
            return found[0]
        seen.add(term)
        return f'<abbr title="{html.escape(_MEANINGS[term])}" tabindex="0">{found[0]}</abbr>'

    return _TERM.sub(mark, text)


@functools.cache
def glossary_for(path: str) -> tuple[dict[str, str], dict[str, str]]:
    """Symbols, which mean different things on different pages, and terms."""
    return {symbol.name: symbol.meaning for symbol in notation_of(path)}, TERMS
