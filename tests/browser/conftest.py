import pytest
from viewer import Viewer

from benchmarks.browser import RUN_APP, open_browser, serve


@pytest.fixture(scope="session")
def browser():
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with serve(RUN_APP) as server:
        yield server


@pytest.fixture
def visit(browser, request):
    """Opens a page in a fresh browser profile. No page may throw, or ask another host for anything."""
    viewers = []

    def open_page(path, server=None, **options):
        viewers.append(Viewer(browser, (server or request.getfixturevalue("server")).url, path, **options))
        return viewers[-1]

    yield open_page
    for viewer in viewers:
        exceptions = viewer.page.locator("[data-testid=stException]").count()
        viewer.page.context.close()
        assert (exceptions, viewer.errors, viewer.foreign_requests) == (0, [], [])
