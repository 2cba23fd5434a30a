import pytest
from playwright.sync_api import expect

PLAYERS = {"dyna": ("Planning steps", "n", "7"), "mcts": ("Exploration constant", "c", "0.2")}


def test_play_pause_and_step_back_to_the_same_picture(visit):
    viewer = visit("mcts", reduced_motion="no-preference")
    viewer.until(lambda: "at" in viewer.link())
    opening = viewer.link()["at"]
    viewer.until(lambda: viewer.link()["at"] != opening)
    viewer.press("Pause")
    paused = viewer.picture()
    for _ in range(5):
        viewer.press("Step forward")
    assert viewer.picture() != paused
    for _ in range(5):
        viewer.press("Step back")
    assert viewer.picture() == paused
    viewer.press("Play")
    expect(viewer.button("Pause")).to_be_visible()


@pytest.mark.parametrize("path", PLAYERS)
def test_a_slider_changes_the_picture_keeps_the_playhead_and_survives_a_reload(visit, path):
    label, key, value = PLAYERS[path]
    viewer = visit(f"{path}?at=260.1", reduced_motion="no-preference")
    expect(viewer.button("Play")).to_be_visible()
    before, entries = viewer.picture(), viewer.page.evaluate("history.length")
    viewer.slider("Timeline").fill("290")
    viewer.slider(label).fill(value)
    viewer.wait_for_link(**{key: value}, at="290")
    after = viewer.picture()
    assert after != before
    assert viewer.page.evaluate("history.length") == entries
    viewer.page.reload()
    viewer.wait_for_picture()
    assert viewer.picture() == after
    expect(viewer.slider(label)).to_have_value(value)


@pytest.mark.parametrize("path", ["dyna"])
def test_the_picture_follows_a_slider_while_it_is_held(visit, path):
    viewer = visit(f"{path}?at=290")
    before, box = viewer.picture(), viewer.slider(PLAYERS[path][0]).bounding_box()
    viewer.page.mouse.move(box["x"] + box["width"] / 4, box["y"] + 10)
    viewer.page.mouse.down()
    viewer.page.mouse.move(box["x"] + 10, box["y"] + 10, steps=10)
    viewer.until(lambda: viewer.picture() != before)


def test_a_long_run_comes_in_windows_to_its_very_end(visit):
    viewer = visit("mcts?game=connect-four&simulations=1000000&at=1")
    viewer.canvas.press("End")
    viewer.says("Iteration 1,000,000 of 1,000,000", ".readout")
    viewer.canvas.press("Home")
    viewer.says("only its root")
    assert max(viewer.received) < 1_000_000


def test_playing_crosses_from_one_window_to_the_next(visit):
    viewer = visit("dyna?world=abg&n=200&episodes=40&speed=64&at=0")
    viewer.press("Play")
    viewer.says("Episode 40", ".readout")
    expect(viewer.button("Play")).to_be_visible()


def test_keys_work_only_on_the_focused_player(visit):
    viewer = visit("dyna?at=400")
    viewer.page.keyboard.press("ArrowRight")
    viewer.canvas.press("ArrowLeft")
    viewer.wait_for_link(at="399")
    viewer.slider("Planning steps").press("ArrowRight")
    viewer.wait_for_link(at="399", n="51")
    viewer.canvas.press(" ")
    expect(viewer.button("Pause")).to_be_visible()


def test_reduced_motion_opens_paused(visit):
    expect(visit("dyna", reduced_motion="reduce").button("Play")).to_be_visible()
