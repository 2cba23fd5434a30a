"""What a page shows first on a phone, how full its cards are, and whether its controls look alike."""

import pytest
from playwright.sync_api import expect
from slow_line import slow_line

_SHARE_FILLED = """card => {
  const { top, height } = card.getBoundingClientRect();
  const rows = [...card.querySelectorAll(".row, .note")];
  return (Math.max(...rows.map((row) => row.getBoundingClientRect().bottom)) - top) / height;
}"""
_INKED_SHARE_OF_WIDTH = """canvas => {
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const isGreen = (at) => data[4 * at + 1] > data[4 * at] + 80;
  return new Set([...Array(data.length / 4).keys()].filter(isGreen).map((at) => at % width)).size / width;
}"""
_LOOK = "(node, names) => names.map((name) => getComputedStyle(node)[name])"


@pytest.mark.parametrize("link", ["dyna", "mcts", "compare?seeds=2", "compare?guide=start"])
def test_on_a_phone_the_picture_comes_before_its_controls(visit, link):
    viewer = visit(link, width=390, height=800)
    viewer.picture()
    picture = viewer.page.locator(".stage canvas, .js-plotly-plot").first.bounding_box()
    assert picture["y"] + picture["height"] <= viewer.page.locator(".sliders").bounding_box()["y"] + 1
    assert picture["y"] < 300 or "guide" in link
    expect(viewer.page.get_by_role("button", name="Share").get_by_text("Share", exact=True)).to_be_in_viewport()


def test_on_a_phone_dynas_values_are_its_first_view(visit):
    viewer = visit("dyna", width=390, height=800)
    viewer.canvas.hover(position={"x": 100, "y": 240})
    viewer.says("(5,2)", ".model .row.focus")


def test_no_list_leaves_most_of_its_card_empty(visit):
    for link, card in [("models", ".predictions"), ("rollouts", ".estimates"), ("dyna?world=abg&at=3", ".model")]:
        viewer = visit(link)
        viewer.picture()
        assert viewer.page.locator(f".card{card}").evaluate(_SHARE_FILLED) > 0.85, link


def test_the_returns_of_a_run_that_has_just_begun_span_their_card(visit):
    viewer = visit("control?dynamics=true&at=12")
    chart = viewer.page.locator(".fills canvas")
    viewer.until(lambda: chart.evaluate(_INKED_SHARE_OF_WIDTH) > 0.6)


def test_streamlits_controls_look_like_the_players(visit):
    viewer = visit("mcts?tab=arena&games=10")
    page, names = viewer.page, ["borderTopColor", "backgroundColor", "borderRadius"]
    ours, theirs = page.locator(".sliders select"), page.locator(".react-aria-ComboBox > div").first
    assert theirs.evaluate(_LOOK, names) == ours.evaluate(_LOOK, names)
    slider = page.get_by_test_id("stSlider").first
    whole, value = slider.bounding_box(), slider.get_by_test_id("stSliderThumbValue").bounding_box()
    assert (value["x"] + value["width"], value["y"]) == pytest.approx((whole["x"] + whole["width"], whole["y"]), abs=2)
    assert whole["height"] == pytest.approx(page.locator(".slider").first.bounding_box()["height"], abs=5)


def test_both_ends_of_each_slider_are_drawn_on_a_slow_line(visit, server):
    with slow_line(server.port) as (origin, round_trip):
        viewer = visit("dyna?episodes=3", origin, width=1280, height=720)
        round_trip[0] = 0.2
        for title in ("Dyna", "Models"):
            viewer.go_to(title)
            for slider in viewer.page.locator(".slider").all():
                key, handle = slider.get_attribute("data-key"), slider.locator("input")
                for end in ("Home", "End"):
                    handle.press(end)
                    viewer.wait_for_link(**{key: handle.get_attribute("aria-valuetext").replace(",", "")})
                    assert viewer.overlaps((1280, 720)) == {}, (title, key, end)
