"""The works that the pages cite."""


def _cited(authors: str, year: int, title: str, address: str) -> str:
    return f"{authors} ({year}), [*{title}*]({address})."


def textbook(sections: str) -> str:
    title, address = "Reinforcement Learning: An Introduction", "http://incompleteideas.net/book/the-book-2nd.html"
    return f"{_cited('Sutton and Barto', 2018, title, address)} Second edition, {sections}."


UCT = _cited("Kocsis and Szepesvári", 2006, "Bandit based Monte-Carlo planning", "https://doi.org/10.1007/11871842_29")
ALPHAGO_ZERO = _cited(
    "Silver et al.", 2017, "Mastering the game of Go without human knowledge", "https://doi.org/10.1038/nature24270"
)
MUZERO = _cited(
    "Schrittwieser et al.",
    2020,
    "Mastering Atari, Go, chess and shogi by planning with a learned model",
    "https://arxiv.org/abs/1911.08265",
)
VALUE_EQUIVALENCE = _cited(
    "Grimm et al.",
    2020,
    "The value equivalence principle for model-based reinforcement learning",
    "https://papers.nips.cc/paper/2020/hash/3bb585ea00014b0e3ebe4c6dd165a358-Abstract.html",
)
PETS = _cited(
    "Chua et al.",
    2018,
    "Deep reinforcement learning in a handful of trials using probabilistic dynamics models",
    "https://arxiv.org/abs/1805.12114",
)
NEURAL_MPC = _cited(
    "Nagabandi et al.",
    2018,
    "Neural network dynamics for model-based deep reinforcement learning with model-free fine-tuning",
    "https://arxiv.org/abs/1708.02596",
)
MPPI = _cited(
    "Williams et al.",
    2017,
    "Information theoretic model predictive control: theory and applications to autonomous driving",
    "https://arxiv.org/abs/1707.02342",
)
TD_MPC = _cited(
    "Hansen et al.",
    2022,
    "Temporal difference learning for model predictive control",
    "https://arxiv.org/abs/2203.04955",
)
SAC = _cited("Haarnoja et al.", 2018, "Soft actor-critic", "https://arxiv.org/abs/1801.01290")
MBPO = _cited(
    "Janner et al.",
    2019,
    "When to trust your model: model-based policy optimization",
    "https://arxiv.org/abs/1906.08253",
)
DREAMER = _cited(
    "Hafner et al.",
    2020,
    "Dream to control: learning behaviors by latent imagination",
    "https://arxiv.org/abs/1912.01603",
)
DEEP_ENSEMBLES = _cited(
    "Lakshminarayanan et al.",
    2017,
    "Simple and scalable predictive uncertainty estimation using deep ensembles",
    "https://arxiv.org/abs/1612.01474",
)
LAPLACE = _cited(
    "MacKay",
    1992,
    "A practical Bayesian framework for backpropagation networks",
    "https://doi.org/10.1162/neco.1992.4.3.448",
)
GAUSSIAN_PROCESSES = _cited(
    "Rasmussen and Williams", 2006, "Gaussian Processes for Machine Learning", "https://gaussianprocess.org/gpml/"
)
PLANET = _cited(
    "Hafner et al.", 2019, "Learning latent dynamics for planning from pixels", "https://arxiv.org/abs/1811.04551"
)
WORLD_MODELS = _cited("Ha and Schmidhuber", 2018, "World models", "https://arxiv.org/abs/1803.10122")
