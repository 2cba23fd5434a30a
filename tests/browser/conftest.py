import pytest
from playwright.sync_api import sync_playwright
from viewer import Viewer

from benchmarks.browser import RUN_APP, chrome_on_path, serve


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    """Shared for its cache of scripts; each tab has a session of its own. It can reach no other host."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=chrome_on_path(),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )


@pytest.fixture(scope="session")
def server():
    with serve(RUN_APP) as server:
        yield server


@pytest.fixture
def visit(profile, request):
    """Opens a page in a new tab. No page may throw, or ask another host for anything."""
    viewers = []

    def open_page(path, origin=None, fresh=None, **options):
        """`fresh` has the options of a browser that shares nothing with the others."""
        context = profile if fresh is None else profile.browser.new_context(**fresh)
        viewers.append(Viewer(context, origin or request.getfixturevalue("server").url, path, **options))
        return viewers[-1]

    yield open_page
    for viewer in viewers:
        exceptions = viewer.page.locator("[data-testid=stException]").count()
        viewer.page.close()
        assert (exceptions, viewer.errors, viewer.foreign_requests) == (0, [], [])
