import importlib

import pytest
from playwright.sync_api import expect

from mbrl_core.experiments.compare import lesson as compare
from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.models import lesson as models
from mbrl_core.formats.link import address
from mbrl_core.player.claims import claims_in
from mbrl_core.runtime.chunks import run_here

LAPTOPS, PHONE = [(1280, 720), (1366, 768)], (390, 800)


@pytest.mark.parametrize(
    ("link", "named", "kept"),
    [
        ("dyna?n=9000&alpha=0.5&at=soon", ["Planning steps", "at must look like"], {"n": "50", "alpha": "0.5"}),
        ("mcts?moves=4_4&c=2&at=3.1", ["move 2 (4) is illegal"], {"c": "2", "at": "3.1"}),
    ],
)
def test_a_bad_value_gets_a_notice_and_the_rest_stays(visit, link, named, kept):
    viewer = visit(link)
    for words in named:
        viewer.says(words, "[data-testid=stAlert]")
    viewer.wait_for_link(**kept)


def test_text_from_a_link_stays_text(visit):
    viewer = visit("dyna?world=`![x](/x.png)<b>`&[a](/b)=1")
    viewer.says("![x](/x.png)<b>", "[data-testid=stAlert]")
    expect(viewer.page.locator("[data-testid=stAlert] :is(img, a, b)")).to_have_count(0)


def test_the_start_page_moves_and_its_map_leads_to_live_runs(visit):
    viewer = visit("", reduced_motion="no-preference")
    expect(viewer.button("Pause")).to_be_visible()
    viewer.page.get_by_role("link", name="Prioritized sweeping").click()
    viewer.wait_for_link(agent="sweeping", agent2="dyna")
    viewer.page.go_back()
    viewer.page.get_by_role("link", name="4 Rollouts").click()
    viewer.says("Rollouts", "h1")
    viewer.page.get_by_test_id("stHeader").get_by_role("link", name="MBRL Explorer").click()
    viewer.page.get_by_role("link", name="Start the course").click()
    viewer.until(lambda: viewer.link().get("guide") and viewer.link().get("world") == "abg")


def test_settings_outlast_a_trip_to_another_page(visit):
    viewer = visit("dyna?n=7&at=500")
    viewer.go_to(PAGES["mcts"].title)
    viewer.wait_for_link(c="1.41")
    viewer.go_to("Dyna")
    viewer.wait_for_link(n="7", at="500")


def test_more_settings_keep_the_playhead(visit):
    viewer = visit("dyna?at=300")
    before = viewer.picture()
    viewer.open_panel("More settings", "Run")
    viewer.page.get_by_label("Seed", exact=True).fill("3")
    viewer.page.keyboard.press("Enter")
    viewer.wait_for_link(seed="3", at="300")
    assert viewer.picture() != before


@pytest.mark.parametrize("paths", [list(PAGES)[first::3] for first in range(3)], ids="-".join)
def test_every_preset_and_tab_opens_with_no_text_overlapping_on_a_laptop_and_fits_a_phone(visit, paths):
    viewer, faults = visit(paths[0], color_scheme="dark"), {}

    def look(name):
        if found := viewer.overlaps(*LAPTOPS, PHONE):
            faults[name] = found
        assert viewer.page.locator("[data-testid=stMain]").evaluate("main => main.scrollWidth") <= PHONE[0]

    for path in paths:
        viewer.page.set_viewport_size({"width": 1440, "height": 900})
        viewer.go_to(PAGES[path].title)
        presets = importlib.import_module(f"mbrl_core.experiments.{path}.lesson").LESSON.presets
        assert 2 <= len(presets) <= 10
        for preset in presets[1:] + presets[:1]:
            viewer.preset(preset.name)
            viewer.wait_for_link(**preset.settings.texts())
            look(f"{path}: {preset.name}")
        tabs = getattr(presets[0].settings.kinds().get("tab"), "options", {})
        for tab in sorted(tabs.keys() - {getattr(preset.settings, "tab", "") for preset in presets}):
            viewer.page.get_by_role("tab", name=tabs[tab], exact=True).click()
            viewer.wait_for_link(tab=tab)
            look(f"{path}: {tab}")
    assert not faults, "\n".join(f"{name}: {found}" for name, found in faults.items())


def test_progress_covers_no_link_and_takes_no_click(visit):
    viewer = visit("control?seed=77&steps=1000", width=1280, height=720)
    viewer.says("Running, live", ".run-status")
    assert viewer.overlaps(*LAPTOPS[::-1]) == {}
    viewer.go_to("Latent")


def test_text_that_does_overlap_is_found(visit):
    viewer = visit("dyna?at=5")
    viewer.page.add_style_tag(content=".st-key-lead { translate: 0 -45px }")
    viewer.canvas.evaluate("canvas => ['one', 'two'].map((text) => canvas.getContext('2d').fillText(text, 50, 90))")
    pairs = viewer.page.evaluate("overlappingTexts()")
    assert ["one", "two"] in pairs
    assert any("Dyna" in pair for pair in pairs)


def test_presets_pressed_in_a_rush_are_not_mixed(visit):
    viewer = visit("compare")
    for name in ("Shortcut", "Sweeping", "A wrong model"):
        viewer.preset(name)
    wanted = next(each.settings for each in compare.LESSON.presets if each.name == "A wrong model").texts()
    viewer.says("Q-learning", ".js-plotly-plot .legend")
    expect(viewer.page.get_by_text("Still running")).to_have_count(0)
    viewer.wait_for_link(**wanted)


def test_presets_that_load_late_do_not_restart_the_link(visit, profile):
    held, script = [], "**/ButtonGroup*.js"
    profile.route(script, lambda route: held.append(route))
    viewer = visit("dyna?seed=11&at=250")
    viewer.page.get_by_label("Speed").select_option("2")
    viewer.wait_for_link(speed="2")
    assert held
    profile.unroute(script)
    expect(viewer.page.locator(".st-key-preset").get_by_text("Dyna maze")).to_be_visible()
    viewer.page.get_by_label("Speed").select_option("4")
    viewer.wait_for_link(speed="4", seed="11", at="250")


def test_a_preset_says_when_a_seed_goes_an_unusual_way(visit):
    preset = models.LESSON.presets[2]
    [claim, *_] = claims_in(preset.watch)
    findings = (claim.check(preset.settings.replace(seed=seed), run_here) for seed in range(1000))
    seed, evidence = next((seed, evidence) for seed, (holds, evidence) in enumerate(findings) if not holds)
    viewer = visit(address("models", preset.settings.replace(seed=seed), None))
    viewer.says(preset.name, ".st-key-preset [aria-checked=true]")
    viewer.says(f"This seed goes an unusual way. {evidence}", "[data-testid=stAlert]")


def test_a_presets_words_stay_while_they_are_followed_and_pressing_it_again_starts_over(visit):
    viewer = visit("models?at=3")
    viewer.slider("Experience").fill("0")
    viewer.wait_for_link(experience="10")
    viewer.says("Drag Experience down", ".st-key-lead")
    for _ in range(2):
        viewer.preset("Sweep by sweep")
        viewer.wait_for_link(experience="1000")
        viewer.slider("Experience").fill("0")
        viewer.wait_for_link(experience="10")
