"""Print the table. Name groups to run only those: python -m benchmarks search pages"""

import importlib
import sys

MODULES = [
    "library",
    "games.search",
    "games.python_games",
    "tables.tabular",
    "tables.own_agent",
    "games.self_play",
    "games.muzero",
    "dynamics.control",
    "dynamics.offline",
    "dynamics.latent",
    "dynamics.imagination",
    "hosts.controls",
    "hosts.pages",
    "hosts.site",
    "hosts.notebook",
    "hosts.load",
    "hosts.training",
    "hosts.memory",
]
GROUPS = {module.rpartition(".")[2]: module for module in MODULES}

if __name__ == "__main__":
    print("| Work | Ours | Against | Result | Target |\n|---|---|---|--:|---|")
    for group in sys.argv[1:] or GROUPS:
        for row in importlib.import_module(f"benchmarks.{GROUPS[group]}").rows():
            print(row, flush=True)
