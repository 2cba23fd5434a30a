"""The player's own line to its session: on a slow connection, after a break, and against what it must refuse."""

import json
import socket

import pytest
from playwright.sync_api import expect
from slow_line import slow_line
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.topics import topic_of

RUSH = [1, 0, 1, 0, 2]
KEEP_SOCKETS = """{
  const Plain = WebSocket;
  window.sockets = [];
  window.WebSocket = class extends Plain { constructor(...given) { super(...given); sockets.push(this); } };
}"""


def rush(viewer, buttons):
    """Without waiting for the page, as Playwright's own clicks would."""
    for button in buttons:
        button.dispatch_event("click")
        viewer.page.wait_for_timeout(400)


def test_quick_clicks_on_a_slow_line_all_count(visit, server):
    with slow_line(server.port) as (origin, round_trip):
        viewer = visit("models", origin)
        round_trip[0] = 0.5
        for path in ("models", "uncertainty", "alphazero"):
            viewer.go_to(PAGES[path].title)
            presets = topic_of(path).lesson.presets
            pills = viewer.page.locator(".st-key-preset button:visible")
            rush(viewer, [pills.filter(has_text=presets[at].name) for at in RUSH])
            viewer.wait_for_link(**presets[2].settings.texts())
            viewer.picture()
            if tabs := getattr(presets[0].settings.kinds().get("tab"), "options", None):
                keys = [key for key in tabs if key != "train"]
                rush(viewer, [viewer.page.get_by_role("tab", name=tabs[keys[at]], exact=True) for at in RUSH])
                viewer.wait_for_link(tab=keys[2])
                expect(viewer.page.get_by_role("tabpanel").locator(".sliders .slider").first).to_be_visible()
                viewer.picture()
            expect(viewer.page.get_by_role("dialog")).to_have_count(0)
        viewer.go_to("Dyna")
        viewer.open_panel("Share", "Save or open")
        expect(viewer.page.get_by_role("button", name="Save as JSON")).to_be_visible()
        viewer.slider("Planning steps").evaluate("input => { input.value = 9; input.oninput(); }")
        assert json.loads(viewer.download("Save as JSON"))["settings"]["n"] == 9
        viewer.page.goto("about:blank")


def test_a_change_made_while_the_line_is_down_arrives_once_it_is_back(visit):
    viewer = visit("dyna?at=300")
    viewer.page.add_init_script(KEEP_SOCKETS)
    viewer.page.reload()
    viewer.wait_for_picture()
    viewer.page.evaluate("sockets.find(({ url }) => url.includes('player/line')).close()")
    viewer.slider("Planning steps").fill("9")
    viewer.wait_for_link(n="9", at="300")


def test_the_line_refuses_a_strange_origin_host_or_token_and_a_huge_request(visit, server):
    viewer = visit("dyna?at=300")
    with viewer.page.expect_websocket(lambda line: "player/line" in line.url) as opened:
        viewer.page.reload()
    address = opened.value.url
    viewer.wait_for_picture()
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, origin="http://course.invalid", proxy=None)
    with pytest.raises(InvalidStatus, match="403"):
        connect(
            address.replace("127.0.0.1", "course.invalid"), sock=socket.create_connection(("127.0.0.1", server.port))
        )
    with pytest.raises(InvalidStatus, match="404"):
        connect(address.replace("token=", "token=x"), proxy=None)
    viewer.page.goto("about:blank")
    with connect(address, origin=server.url, proxy=None) as line:
        line.send("not JSON")
        line.send("[" * 600_000)
        with pytest.raises(ConnectionClosed, match="1009"):
            list(line)


def test_an_exercise_gets_its_verdict_when_it_shares_a_run_with_the_growing_chart(visit):
    viewer = visit("compare")
    viewer.open_panel("Exercises", "Question 3")
    viewer.page.get_by_text(topic_of("compare").lesson.exercises[2].usual, exact=True).click()
    viewer.page.get_by_role("button", name="Try it").click()
    viewer.says("As you predicted", "[data-testid=stAlert]")


def test_a_panel_opens_if_a_chart_is_drawn_again_in_the_same_instant(visit):
    viewer = visit("compare?seeds=3&episodes=5")
    viewer.says("Mean of 3 seeds", ".st-key-account")
    viewer.page.get_by_role("button", name="More settings").evaluate("button => (mbrlDrawChart(), button.click())")
    expect(viewer.page.get_by_role("tab", name="World", exact=True)).to_be_visible()


def test_settings_open_and_change_while_a_chart_grows(visit):
    viewer = visit("compare?world=generated&size=25&seeds=1000&episodes=150&seed=77")
    viewer.says("Still running", ".st-key-account")
    viewer.open_panel("More settings", "World")
    viewer.page.get_by_role("combobox", name="World").click()
    viewer.page.get_by_role("option", name="Slippery lake", exact=True).click()
    viewer.says("Slippery lake", ".world")
    viewer.page.get_by_text("Mean of 1,000 seeds").wait_for()
    viewer.wait_for_link(world="lake", slip="0.3", y="reward_per_episode")


def test_a_drag_ends_on_the_picture_and_panels_of_its_last_value(visit):
    viewer = visit("mcts?game=connect-four&at=200")
    viewer.slider("Exploration constant").evaluate("""async (input) => {
      for (let step = 1; step <= 30; step++) {
        input.value = step / 10;
        input.oninput();
        await new Promise((resolve) => setTimeout(resolve, 4));
      }
    }""")
    viewer.wait_for_link(c="3")
    dragged = viewer.picture(), viewer.page.locator(".candidates").inner_text()
    viewer.page.reload()
    viewer.wait_for_picture()
    assert (viewer.picture(), viewer.page.locator(".candidates").inner_text()) == dragged


def test_a_player_whose_line_was_taken_over_connects_again_unasked(visit):
    """The player of the tab that has just been left may connect once more, and is then removed."""
    viewer, addresses = visit("models"), []
    viewer.page.on("websocket", lambda socket: addresses.append(socket.url))
    viewer.go_to("Dyna")
    before = len(addresses)
    viewer.page.evaluate(
        "address => (new WebSocket(address).onmessage = (event) => event.target.close(), 0)", addresses[-1]
    )
    viewer.until(lambda: len(addresses) >= before + 2)
    viewer.slider("Planning steps").fill("0")
    viewer.says("no planning")
