"""The grouped menus, in the app and on the static site."""

from playwright.sync_api import expect

from benchmarks.browser import serve_files
from mbrl_core.experiments.contents import PAGES, grouped
from mbrl_core.site.pages import SITE_STYLE, Site, with_navigation

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 800}
TITLES = [page.title for page in PAGES.values()]


def test_the_apps_groups_fit_a_laptop_take_the_keyboard_and_open_on_a_phone(visit):
    viewer = visit("rollouts", **LAPTOP)
    page = viewer.page
    menus = page.get_by_test_id("stTopNav").get_by_role("button")
    expect(menus).to_have_text(list(grouped()))
    last = menus.last.bounding_box()
    assert last["x"] + last["width"] < page.locator(".st-key-actions").bounding_box()["x"]
    expect(menus.nth(1).locator("p")).to_have_css("font-weight", "600")
    expect(menus.first.locator("p")).to_have_css("font-weight", "400")
    menus.first.press("Enter")
    expect(page.get_by_role("menuitem", name="Dyna")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    viewer.says("Models", "h1")

    page.set_viewport_size(PHONE)
    page.get_by_test_id("stExpandSidebarButton").click()
    links = page.get_by_test_id("stSidebarNav").get_by_role("link")
    expect(links).to_have_text(["MBRL Explorer", *TITLES])
    expect(page.locator(".st-key-actions")).to_be_hidden()  # or the bar's buttons would lie over the menu
    links.nth(1).click()
    viewer.says("Dyna", "h1")
    # The browser remembers an open menu, and the next test on a phone would find it over the page.
    page.mouse.click(PHONE["width"] - 5, PHONE["height"] / 2)
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_the_sites_groups_take_the_keyboard_and_share_one_menu_on_a_phone(profile, tmp_path):
    bare = f'<!doctype html><style>{SITE_STYLE}</style><nav class="chapters"></nav>'
    (tmp_path / "index.html").write_text(with_navigation(bare, "mcts", Site(list(PAGES), "")), encoding="utf-8")
    with serve_files(tmp_path) as origin, profile.new_page() as page:
        page.set_viewport_size(LAPTOP)
        page.goto(origin)
        expect(page.get_by_role("button")).to_have_text(list(grouped()))
        current = page.locator("button[aria-current]")
        current.press("Enter")
        page.keyboard.press("Tab")
        expect(first := page.get_by_role("link", name="Rollouts")).to_be_focused()
        assert abs(first.bounding_box()["x"] - current.bounding_box()["x"]) < 10
        page.keyboard.press("Escape")
        expect(page.get_by_role("link")).to_have_text(["MBRL Explorer"])

        page.set_viewport_size(PHONE)
        page.get_by_role("button", name="Chapters").click()
        expect(page.get_by_role("link")).to_have_text(["MBRL Explorer", *TITLES])
        expect(page.get_by_role("link").last).to_be_in_viewport(ratio=1)
