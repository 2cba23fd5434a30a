"""The map of the field. Each method is a link to its run, written short so that listing it loads no page."""

from typing import NamedTuple

from mbrl_core.experiments.home.claims import sarsa_earns_more_on_the_cliff
from mbrl_core.player.claims import Claim, Prose


class Method(NamedTuple):
    name: str
    learns: str  # a key of LEARNS
    link: str
    idea: Prose


_RACE = "compare?edit=0&learners={}~0~5~0.1_{}~0~5~0.1&episodes={}"

Q_LEARNING = Method(
    "Q-learning",
    "values",
    _RACE.format("none~none~q-learning", "dyna~last~q-learning", 50),
    "Learns action values from each real step.",
)
SARSA = Method(
    "SARSA",
    "values",
    "compare?learners=none~none~sarsa~0~5~0.5_none~none~q-learning~0~5~0.5&episodes=300&seeds=200&gamma=1&edit=0"
    "&world=cliff&slip=0&cost=1&y=reward_per_episode",
    (
        "Learns the values of the policy that it really follows.",
        Claim("Beside a cliff it earns more than Q-learning while both explore.", sarsa_earns_more_on_the_cliff),
    ),
)
REPLAY = Method(
    "Experience replay",
    "values",
    _RACE.format("replay~none~q-learning", "dyna~last~q-learning", 50),
    "Reuses stored steps, with no model.",
)
REINFORCE = Method(
    "REINFORCE",
    "policy",
    _RACE.format("none~none~reinforce", "none~none~actor-critic", 1000),
    "Makes the actions of good episodes more likely.",
)
ACTOR_CRITIC = Method(
    "Actor-critic",
    "both",
    _RACE.format("none~none~actor-critic", "none~none~reinforce", 1000),
    "Trains a policy (the actor) on the TD errors of a value function (the critic).",
)
DYNA_AC = Method(
    "Dyna-AC",
    "both",
    _RACE.format("dyna~last~actor-critic", "none~none~actor-critic", 200),
    "Trains an actor and a critic on steps sampled from a model, as well as on real ones.",
)
DYNA_Q = Method("Dyna-Q", "values", "dyna?n=50&agent=dyna", "Samples a learned model between real steps.")
DYNA_Q_PLUS = Method(
    "Dyna-Q+",
    "values",
    "dyna?world=shortcut&agent2=dyna-plus&alpha=1&episodes=1000&steps=6000&speed=4",
    "Adds an exploration bonus in planning for actions that it has not tried for a long time.",
)
SWEEPING = Method(
    "Prioritized sweeping",
    "values",
    "dyna?agent=sweeping&agent2=dyna&n=5&n2=5&alpha=0.5",
    "Plans first where the TD error is largest.",
)
VALUE_ITERATION = Method(
    "Value iteration",
    "values",
    "models?solver=value-iteration",
    "Applies the Bellman optimality equation to every state, again and again.",
)
POLICY_ITERATION = Method(
    "Policy iteration", "both", "models?solver=policy-iteration", "Evaluates a policy, then improves it."
)
ROLLOUTS = Method("Rollouts", "neither", "rollouts?game=table", "Judges each move by random play to the end.")
MCTS = Method(
    "Monte Carlo tree search",
    "neither",
    "mcts?moves=0_4_1",
    "Grows a search tree from the present state, deepest where the simulations do best.",
)
LEARNED_MCTS = Method(
    "Tree search on a learned model",
    "neither",
    "mcts?game=table&world=lake&model=counts&experience=5000&moves=&simulations=2000",
    "The same search, in a model that counts the outcomes that it has seen.",
)
ALPHAGO_ZERO = Method(
    "AlphaGo Zero", "both", "alphazero?game=connect-four", "Search guided by a policy and a value network."
)
SELF_PLAY = Method(
    "Self-play",
    "both",
    "alphazero?game=tic-tac-toe&moves=&tab=train",
    "Trains a network on the games that the search plays against itself.",
)
MUZERO = Method(
    "MuZero", "both", "muzero?moves=0_4_8_2", "Searches in a learned model that predicts only policies and values."
)
TRUE_MPC = Method(
    "MPC",
    "neither",
    "control?dynamics=true&value=0&horizon=20&rounds=3",
    "Model predictive control optimises a plan, takes its first action, and plans again.",
)
OPEN_LOOP = Method(
    "Open-loop plans", "neither", "models?world=ledge&ask=loop", "Chooses a whole sequence of actions at once."
)
PETS = Method(
    "PETS",
    "neither",
    "control?task=pendulum&explore=0&value=0&horizon=20&rounds=3",
    "Model predictive control in an ensemble of learned networks.",
)
PIXEL_MPC = Method(
    "Latent MPC",
    "values",
    "latent?planned=1&close=20",
    "Plans in a latent space learned from pixels, as PlaNet does, and adds a terminal value.",
)
VALUE_MPC = Method(
    "MPC with a terminal value",
    "values",
    "control?task=pendulum",
    "Plans a few steps ahead in a learned model, and lets a learned value stand for the rest, as TD-MPC does.",
)
DREAMER = Method(
    "Dreamer",
    "both",
    "imagination?method=dreamer",
    "Trains an actor by gradients through short rollouts of a learned model, with a critic for what follows.",
)
MBPO = Method(
    "MBPO",
    "both",
    "imagination?method=mbpo&steps=400",
    "Feeds a model-free learner on short rollouts that a learned model branches from real states.",
)

# The axes: each tick, and what it means.
MODELS = {
    "No model": "Model-free: it learns from real steps alone.",
    "A learned model": "It fits one to its experience.",
    "A known model": "It is given the rules.",
}
TIMES = {
    "At decision time": "It plans from the present state, and then acts.",
    "Both": "It plans with values that it has learned ahead.",
    "Ahead of time": "It learns, or plans in the background.",
}
LEARNS = {
    "values": "values (a critic)",
    "policy": "a policy (an actor)",
    "both": "both (actor-critic)",
    "neither": "neither",
}
PLACES = {
    ("No model", "Ahead of time"): [Q_LEARNING, SARSA, REPLAY, REINFORCE, ACTOR_CRITIC],
    ("A learned model", "Ahead of time"): [DYNA_Q, DYNA_Q_PLUS, SWEEPING, DYNA_AC, MBPO, DREAMER],
    ("A known model", "Ahead of time"): [VALUE_ITERATION, POLICY_ITERATION],
    ("A learned model", "Both"): [VALUE_MPC, PIXEL_MPC, MUZERO],
    ("A known model", "Both"): [ALPHAGO_ZERO, SELF_PLAY],
    ("A learned model", "At decision time"): [LEARNED_MCTS, PETS],
    ("A known model", "At decision time"): [ROLLOUTS, MCTS, OPEN_LOOP, TRUE_MPC],
}
METHODS = [method for methods in PLACES.values() for method in methods]
