import re
import subprocess

import pytest

from benchmarks.browser import ROOT
from mbrl_core.player.bundle import bundle

MOUNTS = re.compile(r"export (const|function) mount\b")
SCENES = sorted(path.stem for path in ROOT.glob("mbrl_core/**/*.js") if MOUNTS.search(path.read_text("utf-8")))


@pytest.mark.parametrize("host", ["streamlit", "offline"])
def test_every_scene_joins_into_one_sound_script(host, tmp_path):
    """Two modules with the same top-level name are each fine until they are joined."""
    assert len(SCENES) >= 14
    for scene in SCENES:
        assert "</script" not in bundle(scene, host)
        (script := tmp_path / f"{scene}.mjs").write_text(bundle(scene, host), encoding="utf-8")
        subprocess.run(["node", "--check", script], check=True)
