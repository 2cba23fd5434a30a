import pytest
from viewer import Viewer

from benchmarks.browser import RUN_APP, open_browser, serve


@pytest.fixture(scope="session")
def profile():
    with open_browser() as profile:
        yield profile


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
