"""The pages on which networks are used or trained."""

import sys

from playwright.sync_api import expect

import mbrl_core as mb
from benchmarks.browser import serve
from mbrl_core.experiments.control_settings import ControlSettings
from pages.ui.link import read_link


def test_a_guided_search_shows_the_networks_numbers_and_can_be_played_and_trained(visit):
    viewer = visit("alphazero?game=tic-tac-toe&moves=0&games=32&thought=8&at=20.0")
    before = mb.mcts(mb.TicTacToe(), [0], 19, 1.41, network=mb.pretrained("tic-tac-toe"))
    viewer.says(f"centre{before.visits[4]}{before.priors[4]:.0%}", ".candidates")
    for phase in ("Selection", "Expansion", "Evaluation", "Backup"):
        viewer.says(phase)
        viewer.says(phase, ".algorithm [aria-current=step]")
        viewer.press("Step forward")
    trained = viewer.picture()
    viewer.slider("Generation").fill("0")
    viewer.until(lambda: viewer.link()["generation"] == "0" and viewer.picture() != trained)
    viewer.press("Wrong prior")
    expect(viewer.page.get_by_text("centre takes the lead after")).to_be_visible()
    viewer.page.get_by_role("tab", name="Play").click()
    viewer.says("The search played")
    viewer.page.get_by_role("tab", name="Train").click()
    viewer.page.get_by_label("Speed").select_option("64")
    viewer.says("of 12", ".readout")
    viewer.slider("Timeline").press("End")
    viewer.until(lambda: viewer.page.locator(".generations .scroller .row").count() > 0)
    viewer.says("trained just now", ".generations")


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


def test_a_tried_action_joins_the_data_and_ones_own_names_stay_text(visit):
    viewer = visit("uncertainty?tab=plan&model=process&attitude=optimistic")
    before = viewer.picture()
    viewer.press("Try that action")
    viewer.until(lambda: viewer.link()["tried"] and viewer.picture() != before)
    viewer.page.get_by_role("tab", name="Your own points").click()
    viewer.page.get_by_role("button", name="Paste or upload").click()
    rows = "\n".join(f"{x};{x * x},5" for x in range(30))
    for text, where, words in [
        (f"a;b\n{rows}\n7;oops", "[data-testid=stAlert]", "line 32, column 2 (b): oops"),
        (f"Title\n<a href=x>in</a>;out\n{rows}", ".js-plotly-plot", "<a href=x>in</a>"),
    ]:
        viewer.upload(text.encode(), "a.csv")
        viewer.says(words, where)


def test_the_eyes_close_where_the_viewer_clicks_and_earlier_stages_dream_worse(visit):
    viewer = visit("latent?at=12")
    viewer.says("Eyes closed for 4 steps")
    viewer.slider("Eyes close").fill("30")
    viewer.says("Eyes open")
    box = viewer.canvas.bounding_box()
    viewer.canvas.click(position={"x": 125, "y": 0.42 * box["height"]})
    viewer.wait_for_link(close="0")
    trained = viewer.picture()
    viewer.slider("Training updates").fill("0")
    viewer.says("of 20 updates", ".readout")
    assert viewer.picture() != trained


def test_the_dream_is_steered_by_keys_and_a_point_is_decoded(visit):
    viewer = visit("latent?tab=steer")
    for key in ("ArrowLeft", "ArrowLeft", "ArrowDown"):
        viewer.canvas.press(key)
    viewer.press("Push right ↻")
    viewer.wait_for_link(steer="2_2_0_-2", at="4")
    viewer.page.get_by_role("tab", name="The latent space").click()

    def click_a_point():  # again if need be: the chart hears nothing while it is being drawn
        if box := viewer.page.locator(".scatterlayer .point").nth(300).bounding_box():
            viewer.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
            viewer.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=80)
        viewer.page.wait_for_timeout(500)
        return viewer.link()["point"] != "40"

    viewer.until(click_a_point)
