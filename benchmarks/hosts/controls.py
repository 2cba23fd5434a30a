"""Every control of every page, in a real browser, against a bare Streamlit page with one slider and one chart."""

import functools
import os
import re
import statistics
from collections.abc import Callable, Iterator
from typing import NamedTuple

from playwright.sync_api import BrowserContext, Locator

from benchmarks.browser import RUN_APP, open_browser, serve
from benchmarks.hosts.tab import Tab, bare_delay
from benchmarks.measure import Row, milliseconds

Touch = Callable[[], object]


class View(NamedTuple):
    link: str  # with {} for its size
    sizes: tuple[object, object, object]  # small, usual, and ten times the work
    trains: bool = False
    but_not: tuple[str, ...] = ()  # the controls of a view that trains, which themselves train nothing

    def rows(self, control: str, delays: list[float | None], bare: float) -> Iterator[Row]:
        """One for the slowest size, and one for the usual size if that has a target of its own."""
        if not (answered := list(filter(None, delays))):
            yield Row(control, "leaves this picture as it is", "", None)
            return
        trains = self.trains and not control.startswith(self.but_not)
        yield Row(control, milliseconds(*answered), "", max(answered) / bare, "<= 4" if trains else "<= 1.5")
        if not trains and (usual := delays[1]):
            is_headline = self.link.startswith(("dyna?", "mcts?game")) and control.startswith(_HEADLINE)
            yield Row("… at the usual size", "", "", usual / bare, "<= 0.4" if is_headline else "<= 1")


_HEADLINE = ("Planning steps", "Exploration constant")
_MAZE = "world=generated&layout=5&slip=0.05&size={}"
VIEWS = [
    View(f"dyna?{_MAZE}&at=900", (5, 9, 29)),
    View(f"models?{_MAZE}&at=10", (5, 9, 29)),
    View("compare?world=generated&layout=5&size=7&seeds={}", (3, 30, 300), True, ("Measure", "Cost")),
    View("rollouts?game=connect-four&moves=2_5_3&rollouts={}&at=10", (20, 200, 2000)),
    View("mcts?game=connect-four&moves=2_5_3&simulations={}&at=28", (30, 300, 3000)),
    View("mcts?tab=play&game=connect-four&moves=2&simulations={}&at=2", (30, 300, 3000)),
    View("mcts?tab=arena&games={}", (4, 40, 400), trains=True),
    View("alphazero?moves=2_5_3&simulations={}&at=18", (20, 200, 2000)),
    View("alphazero?tab=play&moves=2&simulations={}&at=2", (20, 200, 2000)),
    View("alphazero?tab=parts&at=12&game={}", ("tic-tac-toe", "connect-four", "go-5")),
    View("alphazero?tab=train&game=tic-tac-toe&moves=&games={}&at=1", (32, 256, 1024), trains=True),
    View("uncertainty?seed=7&points={}", (10, 40, 400), True, ("Show",)),
    View("uncertainty?tab=four&seed=7&points={}", (10, 40, 400), trains=True),
    View("uncertainty?tab=plan&attitude=optimistic&seed=7&points={}", (10, 40, 400), True, ("Weight", "Value")),
    View("control?seed=7&steps={}&at=10", (25, 100, 1000), True, ("True error", "Compare")),
    View("latent?seed=7&close={}&at=60", (2, 5, 50)),
    View("latent?tab=steer&seed=7&close={}", (2, 5, 50)),
    View("latent?tab=space&point={}", (2, 40, 400)),
    View("latent?tab=train&seed=7&latents={}&at=9", (2, 4, 32), True, ("Open loop",)),
    View("imagination?seed=7&steps={}&at=30", (25, 100, 1000), True, ("Compare", "Branch")),
    View("muzero?moves=0_4&simulations={}&at=18", (20, 200, 2000)),
    View("muzero?tab=loss&steps={}&at=1", (1, 4, 8)),
    View("muzero?tab=train&moves=&games={}&at=1", (32, 256, 1024), trains=True),
]
_CONTROLS = (
    ".root [data-key]:not([data-key=speed], [data-key=by]), "
    "[data-testid=stElementContainer]:is([class*=Settings-], [class*=key-learner-], [class*=key-axis], "
    "[class*=key-measure]):not(:has(input:disabled))"
)
_LARGEST_MENU_SAMPLE = 2


def _name(control: Locator) -> str:
    label = control.evaluate(
        "node => node.ariaLabel ?? node.querySelector('[aria-label]')?.ariaLabel ?? node.innerText"
    )
    return str(label).removeprefix("Help for ").strip(" *")


def _touches(tab: Tab, control: Locator) -> tuple[list[Touch], Touch]:
    """A few changes that stay near the view's size, and the one that puts it back."""
    touches: list[Touch]
    if (thumb := control.locator("[data-testid=stSlider] input")).count():
        is_high = float(thumb.input_value()) > float(thumb.get_attribute("max") or 0) / 2
        away, back = ("ArrowLeft", "ArrowRight") if is_high else ("ArrowRight", "ArrowLeft")
        touches = [functools.partial(_press, thumb, *keys) for keys in ([away], [away], [back, back])]
    elif (field := control.locator("input[type=range], input[type=number]")).count():
        start = float(field.input_value())
        low, high, step = (float(field.get_attribute(name) or 1) for name in ("min", "max", "step"))
        near = [round(start + step * steps, 6) for steps in (1, -1, 2, -2, 3, -3)]
        values = [*[value for value in near if low <= value <= high][:3], start]
        touches = [functools.partial(_enter, field, f"{value:.10g}") for value in values]
    elif (menu := control.locator("select")).count():
        chosen, count = menu.evaluate("menu => [menu.selectedIndex, menu.length]")
        touches = [functools.partial(menu.select_option, index=at) for at in _others_then(chosen, count)]
    elif (box := control.locator("input[role=combobox]")).count():
        shown = box.input_value()
        box.click()
        labels = tab.page.get_by_role("option").all_inner_texts()
        tab.page.get_by_role("option", name=shown, exact=True).click()
        touches = [
            functools.partial(_pick, tab, box, labels[at]) for at in _others_then(labels.index(shown), len(labels))
        ]
    elif len(buttons := control.locator("button:is([aria-pressed], [aria-checked]):visible").all()) > 1:
        states = [each.evaluate("each => each.ariaPressed ?? each.ariaChecked") for each in buttons]
        # Where none is chosen, pressing one again lets go of it.
        order = _others_then(states.index("true"), len(buttons)) if "true" in states else [0, 1, 1]
        touches = [buttons[at].click for at in order]
    else:
        touches = [control.locator("button[aria-pressed], label, input").first.click] * 2
    return touches[:-1], touches[-1]


def _others_then(chosen: int, count: int) -> list[int]:
    return [*[at for at in range(count) if at != chosen][:_LARGEST_MENU_SAMPLE], chosen]


def _press(thumb: Locator, *keys: str) -> None:
    for key in keys:
        thumb.press(key)


def _enter(field: Locator, value: str) -> None:
    field.fill(value)
    if field.get_attribute("type") == "number":
        field.press("Enter")


def _pick(tab: Tab, box: Locator, label: str) -> None:
    box.click()
    tab.page.get_by_role("option", name=label, exact=True).click()


def _controls_in(place: Locator) -> list[Locator]:
    """By their keys, since a change can add or remove others. A widget that is made anew gets other numbers."""
    to_selectors = r"""nodes => nodes.map(({ dataset, className }) => dataset.key
      ? `.root [data-key="${dataset.key}"]`
      : [..."0123456789"].map((digit) => `[class*="${className.match(/st-key\S+?-(?=\d+-\d+)/)}${digit}"]`).join())"""
    return [place.locator(each) for each in place.locator(_CONTROLS).filter(visible=True).evaluate_all(to_selectors)]


def _each_control(tab: Tab, with_panel: bool) -> Iterator[Locator]:
    yield from _controls_in(tab.page.get_by_test_id("stMain"))
    if with_panel:
        tab.page.get_by_role("button", name="More settings").click()
        tab.settle()
        panel = tab.page.get_by_test_id("stPopoverBody")
        for part in panel.get_by_role("tab").all() or [panel]:
            part.click(position={"x": 4, "y": 4})
            tab.settle()  # a widget has no name until its script has loaded
            yield from _controls_in(panel)


def _delays(profile: BrowserContext, url: str, with_panel: bool) -> Iterator[tuple[str, float | None]]:
    tab, timed = Tab(profile, url), set[str]()
    pause = 0.7 if tab.page.locator(".transport").count() else 0.45
    tab.settle(pause)
    for control in _each_control(tab, with_panel):
        if not control.count() or _name(control) in timed:
            continue
        timed.add(_name(control))
        name, (touches, undo), delays = _name(control), _touches(tab, control), list[float | None]()
        for touch in touches:
            delays.append(tab.delay(touch, 4))
            if delays[-1] is None or touch is touches[-1]:
                break
            tab.settle(pause)
        tab.settle(0)
        undo()
        tab.settle(pause)
        yield name, statistics.median(answered) if (answered := list(filter(None, delays))) else None
    tab.page.close()


def rows() -> Iterator[Row]:
    """VIEWS in the environment keeps only the links that match it."""
    with open_browser(reduced_motion="reduce") as profile:
        bare, paths = bare_delay(profile), set()
        with serve(RUN_APP) as server:
            Tab(profile, f"{server.url}/uncertainty").page.close()  # imports torch
            for view in [view for view in VIEWS if re.search(os.environ.get("VIEWS", ""), view.link)]:
                path, by_name = view.link.partition("?")[0], dict[str, list[float | None]]()
                for at, size in enumerate(view.sizes):
                    for name, delay in _delays(profile, f"{server.url}/{view.link.format(size)}", path not in paths):
                        by_name.setdefault(name, [None] * len(view.sizes))[at] = delay
                paths.add(path)
                yield Row(
                    f"**/{view.link.format(' / '.join(map(str, view.sizes)))}**",
                    "",
                    f"bare page {milliseconds(bare)}",
                    None,
                )
                for name, delays in by_name.items():
                    yield from view.rows(name, delays, bare)
