import subprocess
from pathlib import Path

import pytest

from pages.ui import player
from pages.ui.player.bundle import bundle

SCENES = sorted(path.name for path in (Path(player.__file__).parent / "scenes").glob("*.js"))


@pytest.mark.parametrize("home", ["streamlit.js", "offline.js"])
def test_every_scene_joins_into_one_sound_script(home, tmp_path):
    """Two modules with the same top-level name are each fine until they are joined."""
    for scene in SCENES:
        assert "</script" not in bundle(f"scenes/{scene}", home)
        (tmp_path / scene).with_suffix(".mjs").write_text(bundle(f"scenes/{scene}", home), encoding="utf-8")
        subprocess.run(["node", "--check", (tmp_path / scene).with_suffix(".mjs")], check=True)
