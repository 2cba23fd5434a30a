"""Every step of every guide, in the app and on the static site."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import serve_files
from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.topics import topic_of
from mbrl_core.site.build import build_site

LAPTOP, PHONE = (1280, 720), (390, 800)
STEP = ".guide article.current"
TO_TOP = "document.querySelector('[data-testid=stMain]')?.scrollTo(0, 0)"
IS_TOO_WIDE = """() => [document.documentElement, document.querySelector("[data-testid=stMain]")]
  .some((page) => page && page.scrollWidth > innerWidth)"""


def faults_along(viewer, steps):
    """It turns the pages by keyboard, and answers each prediction."""
    faults = {}
    for number, step in enumerate(steps):
        if number:
            viewer.page.keyboard.press("PageDown")
        viewer.says(step.title, f"{STEP} h2")
        viewer.wait_for_link(guide=step.id)
        viewer.wait_for_picture()
        for option in viewer.page.locator(f"{STEP} .options [data-right]").all():
            option.press("Enter")
        for answer in viewer.page.locator(f"{STEP} .answer").all():
            expect(answer).to_contain_text("Right.")
        viewer.page.evaluate(TO_TOP)  # an answer may have scrolled text under the app's opaque bar
        for size in (LAPTOP, PHONE)[:: -1 if number % 2 else 1]:  # so that a step begins at the size that the last left
            found = [*viewer.overlaps(size).values(), *viewer.serious_faults()]
            found += ["wider than the screen"] * viewer.page.evaluate(IS_TOO_WIDE)
            faults |= {(step.id, size): found} if found else {}
    return faults


@pytest.mark.parametrize("page", PAGES)
def test_every_step_is_sound_in_both_hosts_on_a_laptop_and_a_phone(visit, tmp_path, page):
    steps, scheme = list(topic_of(page).guide.values()), ("light", "dark")[list(PAGES).index(page) % 2]
    build_site(tmp_path / "a/b", [page], {}, "", jobs=1, is_draft=True)  # the app then finds the slow runs on disk
    with serve_files(tmp_path) as origin:
        on_site = faults_along(visit(f"{page}/?guide=start", f"{origin}/a/b", color_scheme=scheme), steps)
    in_app = faults_along(visit(f"{page}?guide=start", color_scheme=scheme), steps)
    assert {"site": on_site, "app": in_app} == {"site": {}, "app": {}}


def test_the_guide_opens_from_the_page_takes_quick_clicks_and_is_left_where_it_was(visit):
    steps = list(topic_of("dyna").guide.values())
    viewer = visit("dyna?n=7&at=500")
    viewer.page.get_by_role("button", name="Guide").click()
    viewer.wait_for_link(guide=steps[0].id, world="abg", at="0")
    expect(viewer.page.locator(".algorithm")).to_be_hidden()
    for _ in steps[1:]:
        viewer.button("Next").dispatch_event("click")
    viewer.wait_for_link(guide=steps[-1].id, **steps[-1].moments[0].settings.texts())
    expect(viewer.page.locator(".algorithm")).to_be_visible()
    viewer.slider("Planning steps").fill("9")
    viewer.wait_for_link(n="9")
    again = visit(viewer.page.url.rpartition("/")[2])
    again.says(steps[-1].title, f"{STEP} h2")
    again.press("Leave the guide")
    again.until(lambda: again.link().get("n") == "9" and "guide" not in again.link())
    expect(again.page.locator(".guide")).to_have_count(0)


def test_with_reduced_motion_a_guide_plays_when_its_button_is_pressed_and_not_when_a_question_is_answered(visit):
    viewer = visit("models?guide=value-iteration")
    viewer.page.locator(f"{STEP} .options [data-right]").click()
    viewer.picture()
    expect(viewer.page.locator(".transport").get_by_role("button", name="Play", exact=True)).to_be_visible()
    before = viewer.link()["at"]
    viewer.page.locator(f"{STEP} .answer [data-moment]").first.click()
    viewer.until(lambda: viewer.button("Pause").is_visible() or viewer.link()["at"] != before)


def test_a_step_works_in_presenter_mode_and_its_symbols_and_buttons_answer(visit):
    steps = list(topic_of("dyna").guide.values())
    step = next(each for each in steps if "data-meaning" in each.html and len(each.moments) > 1)
    viewer = visit(f"dyna?guide={step.id}&present=1", width=1920, height=1080)
    assert viewer.page.locator(STEP).evaluate("step => parseFloat(getComputedStyle(step).fontSize)") > 24
    symbol = viewer.page.locator(f"{STEP} [data-meaning]").first
    symbol.hover()
    viewer.says(symbol.get_attribute("data-meaning"), ".tip")
    viewer.page.locator(f"{STEP} [data-moment='1']").dispatch_event("click")
    viewer.wait_for_link(at=str(step.moments[1].playhead), **step.moments[1].settings.texts())
    viewer.page.keyboard.press("PageDown")
    viewer.wait_for_link(guide=steps[steps.index(step) + 1].id, present="1")
    assert viewer.overlaps((1920, 1080), LAPTOP) == {}
