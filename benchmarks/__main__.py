"""Print the table. Name groups to run only those: python -m benchmarks search pages"""

import importlib
import sys

GROUPS = [
    "library",
    "search",
    "python_games",
    "tabular",
    "own_agent",
    "self_play",
    "muzero",
    "control",
    "offline",
    "latent",
    "imagination",
    "controls",
    "pages",
    "site",
    "notebook",
    "load",
    "training",
    "memory",
]

if __name__ == "__main__":
    print("| Work | Ours | Against | Result | Target |\n|---|---|---|--:|---|")
    for group in sys.argv[1:] or GROUPS:
        for row in importlib.import_module(f"benchmarks.{group}").rows():
            print(row, flush=True)
