import json
import re

from playwright.sync_api import expect

from mbrl_core.experiments.uncertainty.data import true_dynamics
from mbrl_core.experiments.uncertainty.settings import VIEW_X, EnsembleSettings

TABLE = "day,rain,harvest\n" + "".join(f"{day},{day * 7 % 11},{day * day}\n" for day in range(30))
CHART = ".js-plotly-plot"


def clicker(viewer):
    """Clicks at a state and a next state, without waiting for the page."""
    viewer.slider("Ensemble size").wait_for()  # the player that draws the sliders also hears the clicks
    left, top, width, height = viewer.page.locator(".xy .nsewdrag").first.bounding_box().values()
    return lambda x, y: viewer.page.mouse.click(left + width * (1 + x / VIEW_X) / 2, top + height * (0.5 - y / 5))


def readout(viewer):
    """The table's heading, and the epistemic and aleatoric values in the gap."""
    heading, *rows = viewer.page.locator(".st-key-compact tr").all_inner_texts()
    return heading, *(float(row.split()[-1]) for row in rows[:2])


def test_a_click_measures_the_world_and_a_shift_click_places_a_point(visit):
    viewer = visit("uncertainty")
    before, (heading, epistemic, aleatoric) = viewer.picture(), readout(viewer)
    click = clicker(viewer)
    viewer.page.keyboard.down("Shift")
    click(0, -1)
    viewer.page.keyboard.up("Shift")
    viewer.until(lambda: viewer.link().get("add") and viewer.picture() != before)
    x, y = map(float, viewer.link()["add"].split("~"))
    assert abs(x) < 0.02
    assert abs(y + 1) < 0.02
    click(0, -1)
    viewer.until(lambda: viewer.picture() == before)

    for quarter in range(-3, 4):
        click(quarter / 4, true_dynamics(quarter / 4))
        viewer.page.wait_for_timeout(200)  # so that some clicks fall while the chart is being redrawn
    viewer.says("of your 7 points", "[data-testid=stCaptionContainer]:has-text('Member')")
    viewer.until(lambda: viewer.link()["measure"].count("~") == 7)
    after = readout(viewer)
    assert after[0] == heading
    assert after[1] < epistemic / 2
    assert abs(after[2] / aleatoric - 1) < 0.15
    picture = viewer.picture()
    viewer.page.reload()
    viewer.wait_for_picture()
    viewer.until(lambda: viewer.picture() == picture)

    viewer.press("Undo my points")
    viewer.until(lambda: viewer.picture() == before)
    viewer.slider("Ensemble size").fill("2")
    viewer.until(lambda: viewer.picture() != before)


def test_a_tried_action_joins_the_data_and_ones_own_names_stay_text(visit):
    viewer = visit("uncertainty?tab=plan&model=process&attitude=optimistic")
    before = viewer.picture()
    viewer.press("Try that action")
    viewer.until(lambda: viewer.link()["tried"] and viewer.picture() != before)
    viewer.page.get_by_role("tab", name="Your own points").click()
    viewer.page.get_by_role("button", name="Paste or upload").click()
    rows = "\n".join(f"{x};{x * x},5" for x in range(30))
    dated = "day,rain\n" + "\n".join(f"1 Jan {1990 + x},{x or 'NA'}" for x in range(30))
    for text, where, words in [
        (f"a;b\n{rows}\n7;oops", "[data-testid=stAlert]", "line 32, column 2 (b): oops"),
        (dated, ".js-plotly-plot .x3tick", "1990"),
        (dated + "\nBy Ann", "[data-testid=stCaptionContainer]:has-text('Left out')", "1 row of notes"),
        (f"Title\n<a href=x>in</a>;out\n{rows}", ".js-plotly-plot", "<a href=x>in</a>"),
    ]:
        viewer.upload(text.encode("utf-16"), "a.csv")
        viewer.says(words, where)


def bring_table(viewer):
    viewer.open_panel("Paste or upload")
    viewer.page.locator("textarea").fill(TABLE)
    viewer.press("Use this table")
    viewer.says("rain", CHART)
    viewer.close_panel()
    viewer.page.get_by_role("combobox", name="Output").click()
    viewer.page.get_by_role("option", name="harvest").click()
    viewer.says("harvest", CHART)


def open_tab(viewer, name, key):
    viewer.page.get_by_role("tab", name=name).click()
    viewer.wait_for_link(tab=key)


# As a long sleep does, this drops the connection, and the next one finds no session under the name that it gives.
SLEEP = """
window.WebSocket = class extends WebSocket {
  constructor(address, protocols) {
    super(address, protocols?.slice(0, 2));
    if (protocols) window.socket = this;
  }
};
"""


def lose_session(viewer):
    """Returns once the new session has had to ask the browser for the table."""
    sent, kept = [], viewer.page.evaluate("sessionStorage.getItem('mbrl-table')").encode()
    viewer.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    viewer.page.evaluate("socket.close()")
    viewer.until(lambda: any(kept in frame for frame in sent if isinstance(frame, bytes)))


def test_a_pasted_table_outlasts_its_session_and_reaches_nobody_else(visit):
    viewer = visit("uncertainty?tab=own&capacity=1")
    viewer.page.add_init_script(SLEEP)
    bring_table(viewer)
    viewer.page.reload()
    viewer.says("harvest", CHART)

    open_tab(viewer, "Four models", "four")
    lose_session(viewer)
    open_tab(viewer, "Your own points", "own")
    viewer.says("harvest", CHART)
    menus = viewer.page.locator("[class*=st-key-Input-]")
    old_key = re.search(r"st-key-Input-\d+-", menus.first.get_attribute("class"))[0]
    lose_session(viewer)
    # The restored table gets a new menu, which would close an open one.
    expect(menus).to_have_class([re.compile(rf"(?!{old_key})st-key-Input-\d")])
    viewer.page.get_by_role("combobox", name="Input").click()
    viewer.page.get_by_role("option", name="rain").click()
    viewer.says("rain", CHART)
    viewer.says("harvest", CHART)

    assert viewer.link().keys() == {"v", *EnsembleSettings().texts()}
    visit(viewer.page.url.rpartition("/")[2]).says("Speed (km/h)", CHART)

    viewer.press("Remove my table")
    viewer.says("Speed (km/h)", CHART)
    viewer.until(lambda: viewer.page.evaluate("sessionStorage.getItem('mbrl-table')") is None)
    viewer.page.evaluate("sessionStorage.setItem('mbrl-table', 'AAAA')")
    viewer.page.reload()
    viewer.says("Speed (km/h)", CHART)
    viewer.open_panel("Paste or upload")
    viewer.says("damaged", "[data-testid=stAlert]")


def test_a_file_from_any_tab_has_the_points_and_one_without_them_erases_nothing(visit):
    viewer = visit("uncertainty?tab=own&capacity=1")
    bring_table(viewer)
    open_tab(viewer, "An ensemble", "ensemble")
    viewer.open_panel("Share", "Save or open")
    saved = json.loads(viewer.download("Save as JSON"))
    assert (saved["points"]["names"], saved["points"]["y"][-1]) == (["day", "harvest"], 29 * 29)
    viewer.upload(json.dumps(saved | {"points": None, "settings": {"tab": "own", "capacity": 2}}).encode())
    viewer.wait_for_link(tab="own", capacity="2")
    viewer.says("harvest", CHART)
