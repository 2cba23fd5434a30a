import streamlit as st

from mbrl_core.experiments.best_action import ACTIONS, pick, reward_model, true_reward
from mbrl_core.experiments.ensemble_fit import (
    STATES,
    VIEW_X,
    EnsembleSettings,
    fit_ensemble,
    true_dynamics,
    view_height,
    with_point_toggled,
)
from mbrl_core.experiments.four_models import OwnPoints, four_models, four_models_on
from pages.ui import widgets
from pages.ui.ensemble_charts import draw_fit, show_readout
from pages.ui.own_points import own_points
from pages.ui.shell import Page, Preset
from pages.ui.uncertainty_charts import draw_calibration, draw_four, draw_pick, draw_tries

BASE = EnsembleSettings()
PRESETS = [
    Preset(
        "A gap in the data",
        "The members agree where there is data and fan out where there is none. Click in the gap to add a point.",
        BASE,
    ),
    Preset(
        "Plenty of noisy data",
        "More data shrinks the disagreement. It leaves the noise, which belongs to the world.",
        BASE.replace(points=400, noise=0.4, gap=0.0),
    ),
    Preset(
        "Confident and wrong",
        "One network's spread stays narrow in the gap, where it has never been. The other three widen.",
        BASE.replace(tab="four", gap=3.6, noise=0.1),
    ),
    Preset(
        "A peak that isn't there",
        "An overfitted model chases the noise and swings wide, and the planner goes for the highest swing.",
        BASE.replace(tab="plan", model="process", capacity=4, points=30, noise=0.35),
    ),
    Preset(
        "Optimism explores",
        "Press Try that action a few times, and then forget the tries and do it as a pessimist.",
        BASE.replace(tab="plan", model="process", attitude="optimistic", kappa=3.0, points=20, noise=0.1, gap=2.6),
    ),
]


def clicked(settings: EnsembleSettings, across: float, up: float, reach_x: float, reach_y: float) -> EnsembleSettings:
    """The arguments are shares of the plot's width and height."""
    x, y = (2 * across - 1) * VIEW_X, (2 * up - 1) * view_height(settings)
    return with_point_toggled(settings, x, y, 2 * VIEW_X * reach_x, 2 * view_height(settings) * reach_y)


def ensemble() -> None:
    s = page.settings
    with picture:
        # The sliders are answered after the fit, so a drag never starts a second fit beside the first.
        fitted = page.wait_for(fit_ensemble, s)
        page.play("plot", ["members", "points", "noise"])
        draw_fit(fitted, s)
    with side:
        show_readout(fitted)
        st.selectbox(
            "Show a member's resample",
            range(s.members + 1),
            format_func=lambda member: f"Member {member}" if member else "None: all the data",
            **widgets.bound(page.visit, "member"),
        )
        page.control("truth")
        st.caption("Click the upper plot to add or remove a point.")
        st.button(
            "Undo my points", disabled=not (s.added or s.removed), on_click=lambda: page.visit.set(added=(), removed=())
        )


def four() -> None:
    contest, _ = page.so_far(four_models, page.settings)
    with picture:
        page.play("plot", ["capacity", "points", "gap"])
        draw_four(contest, ("State s", "Next state s′"), true_dynamics(STATES) if page.settings.truth else None)
    with side:
        draw_calibration(contest, "inside the data, and in the gap or past the ends")


def own() -> None:
    with picture:
        columns = own_points()
        contest = (
            columns
            and page.so_far(four_models_on, OwnPoints(columns[0].tobytes(), columns[1].tobytes(), page.settings))[0]
        )
        page.play("plot", ["capacity", "members"])
        if columns and contest:
            draw_four(contest, columns[2], None)
            with side:
                page.control("hold_out")
                draw_calibration(contest, "a fifth of the middle, and both ends")


def plan() -> None:
    s = page.settings
    belief = page.wait_for(reward_model, s.replace(attitude=BASE.attitude, kappa=BASE.kappa))
    chosen = pick(belief, s.attitude, s.kappa)
    with picture:
        page.play("plot", ["kappa", "capacity", "points"])
        draw_pick(belief, chosen, s)
    with side:
        page.control("model")
        page.buttons("attitude")
        st.markdown(
            f"The planner takes **a = {chosen.action:z.2f}**. It is promised **:blue[{chosen.promised:z.2f}]** "
            f"and really gets **:orange[{chosen.real:z.2f}]**. The best action gives {true_reward(ACTIONS).max():.2f}."
        )
        with st.container(horizontal=True):
            tried = (*s.tried, (chosen.action, round(chosen.promised, 3)))
            st.button("Try that action", type="primary", on_click=lambda: page.visit.set(tried=tried))
            st.button("Forget the tries", disabled=not s.tried, on_click=lambda: page.visit.set(tried=()))
        draw_tries(s)
        st.caption(
            "One network reports no ignorance, so κ has nothing to act on."
            if s.model == "network"
            else "The value is the mean, plus or minus κ standard deviations of ignorance."
        )


page = Page("uncertainty", PRESETS, {"click": clicked})
page.more_settings(
    lambda: page.control(
        "capacity", "members", "noise", "gap", "seed", "truth" if page.settings.tab != "ensemble" else "points"
    )
)
with page.tab("tab"):
    picture, side = st.columns([9, 4], gap="large")
    {"ensemble": ensemble, "four": four, "plan": plan, "own": own}[page.settings.tab]()

st.header("What to notice", anchor=False)
st.markdown(
    """
- **Every model here was trained just now.** An ensemble's members each get their own resample and starting weights.
- **One network's predicted spread, its output entropy, measures noise and not ignorance.** Where there is no data it
  means nothing. The Bayesian network is that same network, with a Laplace posterior over its last layer.
- **Disagreement is evidence of ignorance, but agreement is no proof of knowledge.** Members can share one wrong guess,
  and a Gaussian process is only as good as its assumption that the curve is equally smooth and noisy everywhere.
- **A planner seeks out the model's errors,** because the highest prediction is the one most likely to be too high.
  Pessimism keeps it near the data. Optimism sends it where a real step teaches most, cliffs included.

Chua et al. (2018); Lakshminarayanan et al. (2017); MacKay (1992); Rasmussen and Williams (2006).
"""
)
