"""The choice of a self-play network: one of the host's own runs, or the one that the page is training."""

import functools
from collections.abc import Hashable
from typing import Any

import streamlit as st

from mbrl_core.experiments.shared.networks.settings import own_runs
from mbrl_core.formats.link import read_link, write_link
from mbrl_core.runtime.chunks import Experiment
from mbrl_core.settings import SettingError
from pages.shell.inputs import widgets
from pages.shell.page import Page


def _use_network(page: Page[Any], run: str = "") -> None:
    page.visit.update(lambda settings: settings.with_network("shipped", run))


def drop_missing_run(page: Page[Any]) -> None:
    """The chosen run's file may have been removed or replaced. The page then does as it would for a link to it."""
    try:
        page.visit.settings.check_together()
    except SettingError:
        reading = read_link(page.topic.opening_settings, write_link(page.visit.settings))
        page.visit.jump(reading.settings, None, False, reading.problems)


def own_run_menu(page: Page[Any]) -> None:
    if runs := list(own_runs(page.settings.IS_MUZERO)):
        binding = widgets.showing("own-run", page.settings.run, functools.partial(_use_network, page))
        st.selectbox("A network of your own", ["", *runs], format_func=lambda name: name or "None", **binding)
    else:
        command = f"mbrl-explorer train {'muzero-' * page.settings.IS_MUZERO}GAME"
        st.caption(f"Networks from `{command}` are offered here, if the app starts in the same folder.")


def tell_of_training(page: Page[Any], train_live: Experiment[Any], live: Hashable) -> None:
    """The other tabs wait for a network that is still being trained."""
    s = page.settings
    with st.container(key="training-notice"):  # always there, since an element that appears would restart the player
        if s.tab != "train" and s.trains_live and not page.runs.within(0, train_live, live)[1]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown("This tab uses the network from the Train tab, which is still learning.", width="content")
                st.button("Use the shipped network instead", on_click=_use_network, args=(page,))


def draw_training_charts(page: Page[Any]) -> None:
    """Those of the Train tab, side by side."""
    s = page.settled
    page.figure("log")
    if s.trains_live:
        st.caption("**The other tabs now use this network.** Their Network menu brings back the shipped one.")
    else:
        st.caption(f"Choose {'the network Trained here' if s.can_train_here else 'tic-tac-toe'} to see a run live.")
    page.figures_in_a_row([key for key in page.topic.figures(s) if key != "log"])
