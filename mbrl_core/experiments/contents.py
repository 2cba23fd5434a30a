"""The pages, in their groups and in teaching order."""

import itertools
from collections.abc import Container, Iterable
from typing import NamedTuple


class Entry(NamedTuple):
    path: str  # links rely on it
    title: str
    question: str
    summary: str

    @property
    def script(self) -> str:
        return f"pages/{self.path}.py"


HOME = Entry(
    "",
    "See model-based reinforcement learning work",
    "Why think before acting?",
    "Two agents get the same maze and seed. One also learns a model, and plans with it between real steps.",
)
GROUPS: dict[str, list[Entry]] = {
    "Tabular methods": [
        Entry(
            "dyna",
            "Dyna",
            "How does imagined experience speed up learning?",
            "An agent in a maze learns a model, and samples it between real steps to update its values.",
        ),
        Entry(
            "models",
            "Models",
            "What does the agent believe, and what happens when it trusts that?",
            "Fit a model to experience, plan on it by dynamic programming, and compare predicted with real return.",
        ),
        Entry(
            "compare",
            "Compare",
            "When is a model worth it?",
            "Model-free and model-based learners race over many seeds, by real steps, updates or time.",
        ),
    ],
    "Search": [
        Entry(
            "rollouts",
            "Rollouts",
            "Can random play choose a good move?",
            "Try each move, play on at random to the end, and take the move with the highest mean return.",
        ),
        Entry(
            "mcts",
            "Tree search",
            "Why did the search go there?",
            "Monte Carlo tree search (MCTS) grows a tree of moves, and spends its simulations on the best ones.",
        ),
        Entry(
            "alphazero",
            "AlphaGo Zero",
            "What does a network add to search?",
            "A policy head steers the search, a value head replaces the rollouts, and self-play trains both.",
        ),
    ],
    "Learned dynamics": [
        Entry(
            "uncertainty",
            "Uncertainty",
            "Does the model know what it doesn't know?",
            "Four kinds of model estimate their own uncertainty, and a planner uses it to be cautious or to explore.",
        ),
        Entry(
            "control",
            "Control",
            "How few real steps does it take to control a system?",
            "Learn the dynamics from a few seconds of experience, and plan with what was learned.",
        ),
        Entry(
            "latent",
            "Latent",
            "How do you plan from pixels?",
            "A model encodes each frame as a few latent numbers, and predicts and plans with those.",
        ),
    ],
    "Inside the model": [
        Entry(
            "imagination",
            "Imagination",
            "Can a policy learn inside the model?",
            "An actor and a critic train on short rollouts that a learned model branches from real states.",
        ),
        Entry(
            "muzero",
            "MuZero",
            "What must a model get right?",
            "A search with no rules, in a model that is trained only to predict policies and values.",
        ),
    ],
}
PAGES = {entry.path: entry for entries in GROUPS.values() for entry in entries}


def grouped(chapters: Container[str] = PAGES) -> dict[str, list[Entry]]:
    """These chapters, by the title of each group that has any of them."""
    groups = {title: [entry for entry in entries if entry.path in chapters] for title, entries in GROUPS.items()}
    return {title: entries for title, entries in groups.items() if entries}


def following(path: str, chapters: Iterable[str] = PAGES) -> Entry | None:
    """The next of these chapters."""
    return next((PAGES[after] for before, after in itertools.pairwise(chapters) if before == path), None)
