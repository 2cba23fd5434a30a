import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect


def test_learners_are_edited_compared_and_downloaded(visit):
    viewer = visit("compare")
    before = viewer.picture()
    viewer.page.get_by_role("combobox", name="When to plan?").click()
    viewer.page.get_by_role("option", name="Prioritized sweeping").click()
    viewer.says("Prioritized sweeping", ".js-plotly-plot .legend")
    viewer.press("Add a learner")
    viewer.says("Q-learning", ".js-plotly-plot .legend")
    viewer.page.get_by_text("Total updates", exact=True).first.click()
    viewer.wait_for_link(x="updates")
    assert viewer.picture() != before
    assert len(viewer.download("Download CSV").splitlines()) == 1 + 4 * 50


def test_the_world_stands_beside_the_race_on_a_small_screen_and_sets_the_measure(visit):
    viewer = visit("compare?world=blocking&seeds=3", width=1280, height=720)
    viewer.says("After step 1,000", ".world")
    viewer.picture()
    chart = viewer.page.locator(".js-plotly-plot").bounding_box()
    first, second = (each.bounding_box() for each in viewer.page.locator(".world canvas").all())
    editor = viewer.page.locator(".st-key-learner-editor").bounding_box()
    assert chart["x"] + chart["width"] <= first["x"] == second["x"]
    assert max(box["y"] + box["height"] for box in (chart, second, editor)) <= 720

    viewer.open_panel("More settings", "World")
    viewer.page.get_by_role("combobox", name="World").click()
    viewer.page.get_by_role("option", name="Slippery lake", exact=True).click()
    viewer.wait_for_link(world="lake", y="reward_per_episode")
    viewer.says("Slippery lake", ".world")
    viewer.says("Reward per episode", ".js-plotly-plot")
    expect(viewer.page.locator(".world canvas")).to_have_count(1)


def test_a_decision_time_planner_joins_the_race_with_its_time_to_decide(visit):
    viewer = visit("compare?world=abg&simulations=20&seeds=2&episodes=5")
    viewer.says("Tree search, 20 simulations", ".js-plotly-plot .legend")
    expect(viewer.page.get_by_role("row", name="Tree search, 20 simulations")).to_contain_text("µs")


def test_cut_off_episodes_are_marked_and_the_png_has_the_legend_that_the_screen_has(visit):
    viewer = visit("compare?world=custom&maze=S.%23G&edits=90000~floor~0~2&seeds=2&episodes=3")
    viewer.says("There is no way to the goal.", ".world")
    viewer.says("Cut off unfinished at 20,000 steps: 18 of 18 episodes.", ".st-key-account")
    viewer.says("the runs finished before the change at step 90,000.", ".st-key-account")
    viewer.says("cut off: the true value is higher", ".js-plotly-plot .legend")
    viewer.picture()
    chart = viewer.page.locator(".js-plotly-plot").bounding_box()
    labels = [each.bounding_box() for each in viewer.page.locator(".legendtext").all()]
    viewer.open_panel("Share", "Export")
    picture = np.asarray(Image.open(io.BytesIO(viewer.download("Picture as PNG"))).convert("L"))
    scale = picture.shape[1] / chart["width"]
    assert len(labels) == 4
    for label in labels:
        top, end = (label["y"] - chart["y"]) * scale, (label["x"] + label["width"] - chart["x"]) * scale
        is_inked = (picture[round(top) : round(top + label["height"] * scale)] < 128).any(axis=0)
        assert is_inked[round(end - 6 * scale) : round(end)].any(), "its last letter is where the screen has it"
        assert not is_inked[round(end + 2 * scale) : round(end + 7 * scale)].any(), "and nothing runs on past it"


def test_a_guides_step_pictures_its_world_beside_the_chart(visit):
    viewer = visit("compare?guide=start", width=1280, height=720)
    viewer.says("Dyna maze", ".world")
    viewer.page.locator('.guide nav a[href="?guide=change"]').click()
    viewer.says("After step 1,000", ".world")
    viewer.picture()
    chart, world = (viewer.page.locator(each).bounding_box() for each in (".js-plotly-plot", ".world"))
    assert chart["x"] + chart["width"] <= world["x"]
    assert world["y"] + world["height"] <= 720
