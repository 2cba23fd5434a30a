"""The app as a department hosts it: two replicas behind nginx, under a sub-path, over plain HTTP, and in a frame."""

import html
import json
import os
import re
import subprocess
import sys
import urllib.request
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from proxy import needs_nginx, nginx
from viewer import Viewer

from benchmarks.browser import ROOT, RUN_APP, chrome_on_path, free_port, wait_until_up

pytestmark = needs_nginx

BASE = "/world-models"  # it ends in the name of a page
APP_HOST, COURSE_HOST = "rl.test", "course.test"
TRUSTED_APP_HOST, TRUSTED_COURSE_HOST = "rl.localhost", "course.localhost"  # a browser trusts these as it does HTTPS
PAUSED = "dyna?n=7&seed=3&at=900"
LISTENER = "<script>onmessage = ({ data }) => data.type === 'SET_QUERY_PARAM' && (window.heard = data)</script>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, ports = tmp_path_factory.mktemp("site"), [free_port(), free_port()]
    variables = os.environ | {
        "STREAMLIT_SERVER_BASE_URL_PATH": BASE,
        "STREAMLIT_SERVER_ALLOWED_HOSTS": f"{APP_HOST} {TRUSTED_APP_HOST} 127.0.0.1",
        "STREAMLIT_SERVER_HEADLESS": "true",
    }
    replicas = [
        subprocess.Popen([*RUN_APP, "--server.port", str(port)], cwd=ROOT, env=variables, stdout=subprocess.DEVNULL)
        for port in ports
    ]
    try:
        for port, replica in zip(ports, replicas, strict=True):
            wait_until_up(f"http://127.0.0.1:{port}{BASE}", replica)
        with nginx(folder, ports, BASE, f"{APP_HOST} {TRUSTED_APP_HOST}") as port:
            yield SimpleNamespace(folder=folder, port=port, replica=ports[0], url=f"http://{APP_HOST}:{port}{BASE}")
    finally:
        for replica in replicas:
            replica.kill()
            replica.wait()


@pytest.fixture(scope="module")
def browser(profile):
    rules = "MAP *.test 127.0.0.1, MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND"
    with profile.browser.browser_type.launch(
        executable_path=chrome_on_path(), args=[f"--host-resolver-rules={rules}"]
    ) as browser:
        yield browser.new_context(reduced_motion="reduce", viewport={"width": 1440, "height": 900})


@pytest.fixture(scope="module")
def viewer(browser, site):
    return Viewer(browser, site.url, PAUSED)


def open_share(app, tab="Link"):
    """`app` is a page or a frame. Returns the blocks of text that can be copied."""
    panel = app.get_by_test_id("stPopoverBody")
    panel.page.bring_to_front()  # a tab behind another draws one frame a second
    if not panel.is_visible():
        app.get_by_role("button", name="Share").click()
    app.get_by_role("tab", name=tab, exact=True).click()
    blocks = app.get_by_role("tabpanel", name=tab).get_by_test_id("stCode")
    if tab != "Save or open":
        blocks.first.wait_for()
    return blocks.all()


def check_copy_buttons(app, browser):
    notes = browser.new_page()
    notes.set_content("<textarea>stale</textarea>")
    notes.locator("textarea").select_text()
    notes.keyboard.press("ControlOrMeta+c")
    for tab, count in {"Link": 2, "Teach": 2, "Export": 1}.items():
        blocks = open_share(app, tab)
        assert len(blocks) == count
        for block in blocks:
            block.page.bring_to_front()
            block.hover()
            block.get_by_role("button", name="Copy to clipboard").click()
            notes.locator("textarea").clear()
            notes.locator("textarea").press("ControlOrMeta+v")
            expect(notes.locator("textarea")).to_have_value(block.locator("code").text_content())
    notes.close()


def embedded(browser, site, viewer, course, app_host=APP_HOST):
    """A course page that holds the frame which Share offers."""
    offered = open_share(viewer.page)[1].locator("code").text_content()
    (site.folder / "week.html").write_text(LISTENER + offered.replace(APP_HOST, app_host))
    page = browser.new_page()
    page.set_default_timeout(90_000)
    page.goto(f"{course}/week.html")
    page.frames[1].locator(".transport").wait_for()
    return page.frames[1]


@pytest.fixture(scope="module", params=[False, True], ids=["plain HTTP", "secure context"])
def frame(browser, site, viewer, request):
    course_host, app_host = (TRUSTED_COURSE_HOST, TRUSTED_APP_HOST) if request.param else (COURSE_HOST, APP_HOST)
    frame = embedded(browser, site, viewer, f"http://{course_host}:{site.port}", app_host)
    assert frame.evaluate("isSecureContext") == request.param
    yield frame
    frame.page.close()


def test_copying_over_plain_http(viewer, browser):
    assert not viewer.page.evaluate("isSecureContext")
    check_copy_buttons(viewer.page, browser)


def test_copying_in_another_sites_frame(frame, browser):
    check_copy_buttons(frame, browser)


def test_files_go_in_and_out_of_another_sites_frame_without_cookies(frame):
    assert frame.evaluate("document.cookie") == ""
    for seed in range(11, 16):  # with no cookie, each request may go to either replica
        open_share(frame, "Save or open")
        with frame.page.expect_download() as download:
            frame.get_by_role("button", name="Save as JSON").click()
        saved = json.loads(download.value.path().read_bytes())
        saved["settings"]["seed"] = seed
        file = {"name": "dyna.json", "mimeType": "application/json", "buffer": json.dumps(saved).encode()}
        with frame.page.expect_response(lambda response: response.request.method == "PUT") as upload:
            frame.locator("input[type=file]").set_input_files(file)
        assert upload.value.status == 204
        frame.wait_for_url(re.compile(f"&seed={seed}&"))
        expect(frame.get_by_test_id("stPopoverBody")).to_be_hidden()


def test_the_outer_page_is_told_of_each_new_address(frame):
    frame.get_by_role("slider", name="Planning steps").fill("12")
    frame.get_by_role("slider", name="Timeline").fill("700")
    frame.wait_for_url(re.compile("&n=12&.*&at=700$"))
    message = {"stCommVersion": 1, "type": "SET_QUERY_PARAM", "queryParams": f"?{urlsplit(frame.url).query}"}
    frame.page.wait_for_function("query => window.heard?.queryParams === query", arg=message["queryParams"])
    assert frame.page.evaluate("heard") == message


def test_a_frame_on_the_apps_own_host_shares_the_app_and_not_the_outer_page(browser, site, viewer):
    frame = embedded(browser, site, viewer, f"http://{APP_HOST}:{site.port}/course")
    assert open_share(frame)[0].inner_text().startswith(f"{site.url}/dyna?")
    frame.page.close()


def test_every_link_keeps_the_sub_path(browser, site):
    viewer = Viewer(browser, site.url, PAUSED)  # its own, since it leaves the page that the other tests expect

    def check_links(path):
        blocks = [each.inner_text() for tab in ("Link", "Teach") for each in open_share(viewer.page, tab)]
        open_share(viewer.page, "Export")
        exported = re.search(r'<a href="([^"]*)">Open it live', viewer.download("HTML page").decode())[1]
        for text in [*blocks, html.unescape(exported)]:
            assert re.search(r"http://[^?]*", text)[0] == f"{site.url}/{path}"
        assert viewer.page.url.partition("?")[0] == f"{site.url}/{path}"
        viewer.close_panel()

    check_links("dyna")
    viewer.go_to("Models")
    check_links("models")
    viewer.page.get_by_test_id("stHeader").get_by_role("link", name="MBRL Explorer").click()
    lecture = re.findall(r"\]\((http[^?]*)", viewer.download("Download the list as Markdown").decode())
    stops = viewer.page.locator(".lecture a").evaluate_all("links => links.map((link) => link.href)")
    assert lecture == [stop.partition("?")[0] for stop in stops]
    assert {link.rpartition("/")[0] for link in lecture} == {site.url}
    check_links("")
    viewer.page.close()
    assert (viewer.errors, viewer.foreign_requests) == ([], [])


@pytest.mark.parametrize("path", ["/dyna", "/dyna/", ""], ids=["as shared", "redirected", "start page"])
def test_nginx_takes_a_long_link_beside_a_default_site(site, path):
    edits = "~".join(["40~wall~0~26"] * 4000)
    with urllib.request.urlopen(f"http://127.0.0.1:{site.port}{BASE}{path}?edits={edits}") as response:
        assert (response.status, urlsplit(response.url).query) == (200, f"edits={edits}")


@pytest.mark.parametrize("method", ["PUT", "DELETE"])
@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Origin": f"http://{COURSE_HOST}"},
        {"Origin": f"http://{APP_HOST}:81"},
        {"Origin": f"http://{APP_HOST}.{COURSE_HOST}"},
        {"Origin": f"http://{APP_HOST}", "Sec-Fetch-Site": "cross-site"},  # from HTTP to HTTPS
        {"Origin": f"http://www.{APP_HOST}", "Sec-Fetch-Site": "same-site"},
        {"Origin": f"http://{COURSE_HOST}", "Host": COURSE_HOST},
    ],
)
def test_an_upload_from_any_other_page_is_still_refused(site, method, headers):
    connection = HTTPConnection("127.0.0.1", site.replica)
    connection.request(method, f"{BASE}/_stcore/upload_file/session/file", headers={"Host": APP_HOST} | headers)
    assert connection.getresponse().status == 403
    connection.close()


@pytest.mark.parametrize(("base", "is_healthy"), [(BASE, True), ("world-models/", True), ("", False)])
def test_the_images_health_check_follows_the_sub_path(site, base, is_healthy):
    variables = os.environ | {"STREAMLIT_SERVER_PORT": str(site.replica), "STREAMLIT_SERVER_BASE_URL_PATH": base}
    check = subprocess.run([sys.executable, ROOT / "deploy/health_check.py"], env=variables, check=False)
    assert (check.returncode == 0) == is_healthy
