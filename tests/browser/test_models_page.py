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
