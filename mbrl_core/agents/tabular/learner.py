"""A tabular learner is an answer to three questions: how is the model learned, when to plan, how to update?"""

from dataclasses import dataclass

from mbrl_core import checks

MODELS = {
    "none": "No model",
    "last": "Last outcome",
    "counts": "Counts",
    "neural": "Neural classifier",
    "true": "The true model",
}
PLANNERS = {
    "none": "Never",
    "dyna": "Dyna",
    "dyna-plus": "Dyna with a bonus",
    "sweeping": "Prioritized sweeping",
    "replay": "Experience replay",
    "value-iteration": "Value iteration",
    "policy-iteration": "Policy iteration",
}
RULES = {"q-learning": "Q-learning", "sarsa": "SARSA", "actor-critic": "Actor-critic", "reinforce": "REINFORCE"}
SOLVERS = ("value-iteration", "policy-iteration")


def models_for(planner: str) -> list[str]:
    """The models that a planner can use. The first is its default."""
    if planner in ("none", "replay"):
        return ["none"]
    if planner in SOLVERS:
        return ["counts", "last", "neural", "true"]
    # These two edit their table as they go: to add untried actions, or to list predecessors.
    return ["last", "counts"] if planner in ("dyna-plus", "sweeping") else ["last", "counts", "neural", "true"]


def rules_for(planner: str) -> list[str]:
    """The update rules that a planner can use.

    An actor-critic must choose its own imagined actions, which replay and a queue do not let it.
    """
    return list(RULES)[: {"none": 4, "dyna": 3, "dyna-plus": 3, "replay": 2}.get(planner, 1)]


@dataclass(frozen=True)
class Learner:
    """A tabular algorithm and its settings; by default, Dyna-Q. docs/algorithms.md says what each combination does."""

    planner: str = "dyna"
    model: str = ""  # by default, the planner's usual one
    rule: str = "q-learning"
    expected: bool = False  # planning averages over the model's outcomes, and does not draw one
    planning_steps: int = 50
    alpha: float = 0.1
    gamma: float = 0.95
    epsilon: float = 0.1
    kappa: float = 1e-3  # the weight of Dyna-Q+'s bonus
    theta: float = 1e-4  # the least priority that prioritized sweeping queues

    def __post_init__(self) -> None:
        planner = checks.one_of("planner", self.planner, PLANNERS)
        n = checks.whole_number("planning_steps", self.planning_steps, 0, 1_000_000)
        model = checks.one_of(
            f"model, with planner {planner},", self.model or models_for(planner)[0], models_for(planner)
        )
        expected = checks.instance("expected", self.expected, bool, "True or False")
        normal = {
            "model": model,
            "rule": checks.one_of(f"rule, with planner {planner},", self.rule, rules_for(planner)),
            "expected": expected and planner not in ("none", "replay", *SOLVERS),
            "planning_steps": 0 if planner in ("none", *SOLVERS) else n,
            "alpha": checks.step_size("alpha", self.alpha),
            "gamma": checks.number("gamma", self.gamma, 0, 1),
            "epsilon": checks.number("epsilon", self.epsilon, 0, 1),
            "kappa": checks.number("kappa", self.kappa, 0),
            "theta": checks.number("theta", self.theta, 0),
        }
        if planner in SOLVERS and self.gamma == 1:
            raise ValueError(f"gamma must be below 1 for {planner}, as a half-learned model may have no ending")
        for name, value in normal.items():
            object.__setattr__(self, name, value)

    @property
    def name(self) -> str:
        """Its name in the literature, with whatever sets this one apart."""
        if self.planner == "none":
            return RULES[self.rule]
        short_rule = {"q-learning": "Q", "sarsa": "SARSA", "actor-critic": "AC"}[self.rule]
        is_dyna = self.planner in ("dyna", "dyna-plus")
        parts = [f"Dyna-{short_rule}{'+' * (self.planner == 'dyna-plus')}" if is_dyna else PLANNERS[self.planner]]
        parts += [short_rule] * (self.planner == "replay" and self.rule == "sarsa")
        parts += [MODELS[self.model].lower()] * (
            self.model != "none" and (self.model != "last" or self.planner in SOLVERS)
        )
        parts += ["expected"] * self.expected
        parts += [f"n = {self.planning_steps}"] * (self.planner not in SOLVERS)
        return ", ".join(parts)
