from playwright.sync_api import expect


def test_a_clicked_action_shows_every_models_prediction(visit):
    viewer = visit("models?world=lake&model=last&experience=20000&at=5")
    box = viewer.canvas.bounding_box()
    viewer.page.mouse.click(box["x"] + 130, box["y"] + box["height"] / 2 - 8)
    viewer.says("What follows right from (2,1)?", ".predictions h2")
    viewer.says("70%", ".predictions .scroller")
    expect(viewer.page.locator(".predictions .scroller")).not_to_contain_text("…")
    viewer.preset("Open or closed loop")
    viewer.says("33.8%", ".side")
    viewer.says("slipped in open loop")
    viewer.slider("Slip").fill("0")
    viewer.says("Every run has ended after 5 of the 10 steps", ".side")
    expect(viewer.page.locator(".sequence span")).to_have_text(list("→↓↓→→"))
    expect(viewer.page.locator(".sentence")).not_to_contain_text("slipped")


def test_policy_iteration_names_and_lights_each_kind_of_sweep(visit):
    viewer = visit("models?world=lake&solver=policy-iteration&at=1")
    viewer.says("takes the value of its policy's action")
    viewer.says("Evaluate", ".algorithm [aria-current=step]")
    viewer.canvas.press("End")
    viewer.says("the values have settled")
    viewer.says("argmax", ".formula")


def test_each_sweeps_largest_change_is_charted(visit):
    viewer = visit("models?at=3")
    words = "The largest change in this sweep is 0.902 on the real world and 0.902 on the model."  # which is γ²
    expect(viewer.page.locator(".convergence canvas")).to_have_attribute("aria-label", words)
