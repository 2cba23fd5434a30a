import sys

from benchmarks.browser import serve
from mbrl_core.experiments.control_settings import ControlSettings
from pages.ui.link import read_link


def test_a_hosts_own_environment_is_offered_and_no_other(visit):
    launcher = [sys.executable, "-c", "from mbrl_core.launcher import main; main()"]
    with serve([*launcher, "--env", "MountainCar-v0"]) as server:
        viewer = visit("control?task=own-MountainCar-v0&steps=25&horizon=2&rounds=1&at=30", server.url)
        viewer.says("Test episode")
        viewer.says("learned too", ".note")
    assert read_link(ControlSettings(), {"task": "os:system"}).problems


def test_the_ladder_and_what_if(visit):
    viewer = visit("control?task=river&steps=50&aggregate=0&replan=0&ensemble=0&at=60")
    viewer.says("action 10 of the one plan")
    viewer.page.get_by_role("switch", name="Replan").check()
    viewer.says("The rest is planned again")
    before = viewer.picture()
    viewer.press("↑")
    viewer.says("What if it held the action “↑”")
    assert viewer.picture() != before
    viewer.page.get_by_label("Step by").select_option("round")
    viewer.press("Step forward")
    viewer.says("Round 1 of 3")
