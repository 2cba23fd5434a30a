import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.browser import ROOT, serve
from mbrl_core.experiments.contents import PAGES


def test_dyna_and_mcts_work_as_first_requests_and_without_importing_torch(visit):
    without_torch = "import sys; sys.modules['torch'] = None; from mbrl_core.cli.serve import main; main()"
    assert importlib.util.find_spec("torch")
    with serve([sys.executable, "-c", without_torch]) as server:
        for path in ("dyna", "mcts"):
            viewer = visit(f"{path}?v=1&seed=5", server.url)
            expect(viewer.page.locator(".js-plotly-plot")).to_have_count(0)
            viewer.page.get_by_text("What to notice").evaluate("heading => heading.scrollIntoView()")
            viewer.page.locator(".js-plotly-plot").wait_for()
            viewer.wait_for_link(seed="5")
            viewer.says(PAGES[path].title, "h1")
            assert viewer.page.get_by_role("link", name="MBRL Explorer").is_visible()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_from_any_folder_and_writes_nothing_into_itself(visit, tmp_path, source):
    copy, home = tmp_path / "copy", tmp_path / "venv"
    shutil.copytree(
        ROOT, copy, ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "__pycache__", "node_modules")
    )
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", tmp_path, copy], check=True)
        target = next(tmp_path.glob("*.whl"))
    else:
        for step in (
            ["init", "-q"],
            ["add", "."],
            ["-c", "user.name=t", "-c", "user.email=t@t.invalid", "commit", "-qmt"],
        ):
            subprocess.run(["git", *step], cwd=copy, check=True)
        target = f"git+{copy.as_uri()}"
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": str(home)}))
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "--no-deps", target], check=True
    )
    shutil.rmtree(copy)
    assert {path.name.split("-")[0] for path in packages.iterdir()} == {"mbrl_core", "mbrl_explorer"}
    wanted = {path.relative_to(ROOT) for path in (ROOT / "pages").rglob("*.*") if "__pycache__" not in path.parts}
    assert all((packages / "mbrl_core/_app" / path).exists() for path in [*wanted, "app.py", ".streamlit/config.toml"])
    if source == "git":  # the files are the wheel's, so one of the two need wait for the compiler
        return
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    installed = set(packages.rglob("*"))
    environment = {"PYTHONDONTWRITEBYTECODE": "1", "PATH": os.defpath, "NUMBA_BOUNDSCHECK": "0"}
    with serve([str(home / "bin/mbrl-explorer")], tmp_path, environment) as server:
        viewer = visit("dyna?at=400", server.url)
        viewer.says("Real step")
        viewer.says("First start: compiling", ".run-status")
    assert set(packages.rglob("*")) == installed
