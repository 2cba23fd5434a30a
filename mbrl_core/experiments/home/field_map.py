"""The field, three ways. Each method is a link to its live run, written short so that listing it loads no page."""

from typing import NamedTuple

from mbrl_core.experiments.home.claims import sarsa_earns_more_on_the_cliff
from mbrl_core.player.claims import Claim, Prose


class Method(NamedTuple):
    name: str
    link: str
    idea: Prose


_RACE = "compare?edit=0&learners={}~0~5~0.1_{}~0~5~0.1&episodes={}"

Q_LEARNING = Method(
    "Q-learning",
    _RACE.format("none~none~q-learning", "dyna~last~q-learning", 50),
    "Learns action values from each real step.",
)
SARSA = Method(
    "SARSA",
    "compare?learners=none~none~sarsa~0~5~0.5_none~none~q-learning~0~5~0.5&episodes=300&seeds=200&gamma=1&edit=0"
    "&world=cliff&slip=0&cost=1&y=reward_per_episode",
    (
        "Learns the values of the policy that it really follows.",
        Claim("Beside a cliff it earns more than Q-learning while both explore.", sarsa_earns_more_on_the_cliff),
    ),
)
REPLAY = Method(
    "Experience replay",
    _RACE.format("replay~none~q-learning", "dyna~last~q-learning", 50),
    "Reuses stored steps, with no model.",
)
REINFORCE = Method(
    "REINFORCE",
    _RACE.format("none~none~reinforce", "none~none~actor-critic", 1000),
    "Makes the actions of good episodes more likely.",
)
ACTOR_CRITIC = Method(
    "Actor-critic",
    _RACE.format("none~none~actor-critic", "none~none~reinforce", 1000),
    "Trains a policy on a critic's errors.",
)
DYNA_AC = Method(
    "Dyna-AC",
    _RACE.format("dyna~last~actor-critic", "none~none~actor-critic", 200),
    "Trains actor and critic on imagined steps too.",
)
DYNA_Q = Method("Dyna-Q", "dyna?n=50&agent=dyna", "Samples a learned model between real steps.")
DYNA_Q_PLUS = Method(
    "Dyna-Q+",
    "dyna?world=shortcut&agent2=dyna-plus&alpha=1&episodes=1000&steps=6000&speed=4",
    "Pays itself a bonus for checking old beliefs.",
)
SWEEPING = Method(
    "Prioritized sweeping",
    "dyna?agent=sweeping&agent2=dyna&n=5&n2=5&alpha=0.5",
    "Updates the largest error first.",
)
VALUE_ITERATION = Method("Value iteration", "models?solver=value-iteration", "Sweeps the best backup over every state.")
POLICY_ITERATION = Method("Policy iteration", "models?solver=policy-iteration", "Evaluates a policy, then improves it.")
ROLLOUTS = Method("Rollouts", "rollouts?game=table", "Judges each move by random play to the end.")
MCTS = Method("Tree search", "mcts?moves=0_4_1", "Grows a tree where play looks best.")
LEARNED_MCTS = Method(
    "Tree search on a learned model",
    "mcts?game=table&world=lake&model=counts&experience=5000&moves=&simulations=2000",
    "The same search, on counted outcomes.",
)
ALPHAGO_ZERO = Method("AlphaGo Zero", "alphazero?game=connect-four", "Search guided by a policy and a value network.")
SELF_PLAY = Method(
    "Self-play", "alphazero?game=tic-tac-toe&moves=&tab=train", "Teaches a search's results to a network."
)
TRUE_MPC = Method(
    "MPC",
    "control?dynamics=true&value=0&horizon=20&rounds=3",
    "Optimises a plan, takes its first action, and plans again.",
)
OPEN_LOOP = Method("Open-loop plans", "models?world=ledge&ask=loop", "Chooses a whole sequence of actions at once.")
PETS = Method(
    "PETS", "control?task=pendulum&explore=0&value=0&horizon=20&rounds=3", "MPC on an ensemble of learned networks."
)
PIXEL_MPC = Method("Latent MPC", "latent?planned=1&close=20", "Plans in a space learned from pixels, as PlaNet does.")


class Chart(NamedTuple):
    title: str
    columns: dict[str, str]  # each heading, and what it means
    rows: dict[str, list[list[Method]]]


CHARTS = [
    Chart(
        "A map of the field: what is learned?",
        {
            "Value-based": "Learn how good each action is, and take the best.",
            "Policy-based": "Learn which action to take.",
            "Model-based": "Know or learn what the world will do, and plan.",
        },
        {"": [[Q_LEARNING, SARSA, REPLAY], [REINFORCE, ACTOR_CRITIC], [DYNA_Q, MCTS, ALPHAGO_ZERO, PETS, PIXEL_MPC]]},
    ),
    Chart(
        "Whose model, and when does it plan?",
        {
            "Background planning": "Improve values or a policy for later.",
            "Decision-time planning": "Think about the present state, and then act.",
        },
        {
            "Known model": [[VALUE_ITERATION, POLICY_ITERATION, SELF_PLAY], [ROLLOUTS, MCTS, ALPHAGO_ZERO, TRUE_MPC]],
            "Learned model": [[DYNA_Q, DYNA_Q_PLUS, SWEEPING], [LEARNED_MCTS, PETS, PIXEL_MPC]],
        },
    ),
    Chart(
        "An actor, a critic, or both?",
        {"Critic": "Values alone.", "Actor-critic": "Values and a policy.", "Actor": "Actions alone, with no values."},
        {
            "Model-free": [[Q_LEARNING, SARSA], [ACTOR_CRITIC], [REINFORCE]],
            "Model-based": [[VALUE_ITERATION, DYNA_Q], [POLICY_ITERATION, DYNA_AC, ALPHAGO_ZERO], [OPEN_LOOP, PETS]],
        },
    ),
]
METHODS = {method for chart in CHARTS for row in chart.rows.values() for cell in row for method in cell}
