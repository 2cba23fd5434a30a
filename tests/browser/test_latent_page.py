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
