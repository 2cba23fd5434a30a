import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "mbrl_core"
LAYERS = ["base", "worlds", "models", "planning", "agents", "player", "experiments", "cli"]
SOURCES = [path for path in PACKAGE.rglob("*.py") if path.name not in ("__init__.py", "serve.py")]


def layer_of(name):
    name = {"formats": "worlds"}.get(name, name)  # a maze is read from text, and its environment takes text
    return LAYERS.index(name) if name in LAYERS else 0


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_imports_run_downwards(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for top, *rest in ((prefix + alias.name).split(".") for alias in node.names):
                assert top not in ("streamlit", "plotly", "pages", "app", "pyspiel")
                assert top != "mbrl_core" or layer_of(rest[0]) <= layer_of(path.relative_to(PACKAGE).parts[0])


def test_torch_loads_only_on_first_use():
    script = "import sys, mbrl_core; {0}; mbrl_core.BootstrapEnsemble; {0}".format("print('torch' in sys.modules)")
    assert subprocess.check_output([sys.executable, "-c", script], cwd=PACKAGE.parent).split() == [b"False", b"True"]
