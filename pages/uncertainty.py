import numpy as np
import streamlit as st

from mbrl_core.experiments.ensemble_fit import (
    STATES,
    VIEW_X,
    EnsembleFit,
    EnsembleSettings,
    fit_ensemble,
    true_dynamics,
    true_noise,
    view_height,
    with_point_toggled,
)
from pages.ui import charts, widgets
from pages.ui.shell import Page, Preset

PRESETS = [
    Preset(
        "A gap in the data",
        "The members agree where there is data and fan out where there is none. Click in the gap to add a point.",
        EnsembleSettings(),
    ),
    Preset(
        "Plenty of noisy data",
        "More data shrinks the disagreement. It leaves the noise, which belongs to the world.",
        EnsembleSettings(points=400, noise=0.4, gap=0.0),
    ),
    Preset(
        "One resample",
        "Each member draws N points with replacement, so it misses about a third and sees others twice or more.",
        EnsembleSettings(points=24, member=1),
    ),
    Preset(
        "A single network",
        "One network has nobody to disagree with. It still reports noise, but never ignorance.",
        EnsembleSettings(members=1),
    ),
]


def clicked(settings: EnsembleSettings, across: float, up: float, reach_x: float, reach_y: float) -> EnsembleSettings:
    """The arguments are shares of the plot's width and height."""
    x, y = (2 * across - 1) * VIEW_X, (2 * up - 1) * view_height(settings)
    return with_point_toggled(settings, x, y, 2 * VIEW_X * reach_x, 2 * view_height(settings) * reach_y)


def point_traces(fit: EnsembleFit, member: int) -> list[charts.Trace]:
    def points(name: str, kept: np.ndarray, marker: dict[str, object], **more: object) -> charts.Trace:
        x, y = fit.data.x[kept], fit.data.y[kept]
        return {"type": "scatter", "mode": "markers", "name": name, "x": x, "y": y, "marker": marker} | more

    if not member:
        return [points("data", np.full(len(fit.data.x), True), {"color": charts.GREEN, "size": 7})]
    counts = fit.counts[member - 1]
    held = counts[counts > 0]
    labels = {"mode": "markers+text", "text": [f"×{n}" if n > 1 else "" for n in held], "textposition": "top center"}
    return [
        points("drawn", counts > 0, {"color": charts.GREEN, "size": 8 * np.sqrt(held)}, **labels),
        points("left out", counts == 0, {"color": charts.GREY, "size": 8, "symbol": "circle-open"}),
    ]


def draw_fit(fit: EnsembleFit, settings: EnsembleSettings) -> None:
    mean = fit.prediction.mean[:, 0]
    epistemic, aleatoric = (2 * np.sqrt(v[:, 0]) for v in (fit.prediction.epistemic, fit.prediction.aleatoric))
    members = np.pad(fit.member_means, ((0, 0), (0, 1)), constant_values=np.nan)  # a gap parts one from the next
    traces = [
        charts.band(
            STATES, mean - epistemic, mean + epistemic, charts.PURPLE, 0.2, name="epistemic ±2σ", showlegend=True
        ),
        charts.line(
            np.tile(np.append(STATES, np.nan), len(members)),
            members.ravel(),
            "members",
            charts.faded(charts.PURPLE, 0.6),
            width=1,
        ),
        charts.line(STATES, mean, "mean", charts.BLUE),
        *point_traces(fit, settings.member),
    ]
    if settings.member:
        traces.append(
            charts.line(
                STATES, fit.member_means[settings.member - 1], f"member {settings.member}", charts.PURPLE, width=3
            )
        )
    lower = [
        charts.band(STATES, -aleatoric, aleatoric, charts.ORANGE, 0.3, name="aleatoric ±2σ", showlegend=True),
        {
            "type": "scatter",
            "mode": "markers",
            "x": fit.data.x,
            "y": fit.data.y - np.interp(fit.data.x, STATES, mean),
            "showlegend": False,
            "marker": {"color": charts.GREEN, "size": 4},
        },
    ]
    if settings.truth:
        noise = 2 * true_noise(STATES, settings.noise)
        traces.append(charts.line(STATES, true_dynamics(STATES), "truth", charts.GREY, "dash", 2))
        lower += [
            charts.line(STATES, side * noise, "truth", charts.GREY, "dash", 1.5, showlegend=False) for side in (1, -1)
        ]
    reach = max(1.2 * np.abs(lower[1]["y"]).max(), 4.2 * settings.noise)
    charts.show(
        "clickable",
        traces + [trace | {"yaxis": "y2"} for trace in lower],
        height=660,
        xaxis=charts.axis("State s", range=[-VIEW_X, VIEW_X], anchor="y2"),
        yaxis=charts.axis("Next state s′", range=[-view_height(settings), view_height(settings)], domain=[0.3, 1]),
        yaxis2=charts.axis("Noise: s′ − mean", range=[-reach, reach], domain=[0, 0.26]),
        hovermode=False,
    )


def show_readout(fit: EnsembleFit) -> None:
    distance = np.abs(STATES[:, None] - fit.data.x).min(axis=1)
    inside = (fit.data.x.min() < STATES) & (fit.data.x.max() > STATES)
    emptiest = np.argmax(distance * inside)
    epistemic, aleatoric = (np.sqrt(v[:, 0]) for v in (fit.prediction.epistemic, fit.prediction.aleatoric))
    typical = [np.median(np.interp(fit.data.x, STATES, spread)) for spread in (epistemic, aleatoric)]
    st.markdown(
        f"""
**:violet[Epistemic] is ignorance:** how far the members' means lie apart. Data removes it.

**:orange[Aleatoric] is noise:** the spread that each member predicts, averaged. Data does not remove it.

| σ | at the data (median) | in the widest gap, s = {STATES[emptiest]:z.1f} |
|---|--:|--:|
| epistemic | {typical[0]:.3f} | {epistemic[emptiest]:.3f} |
| aleatoric | {typical[1]:.3f} | {aleatoric[emptiest]:.3f} |
"""
    )


page = Page("uncertainty", PRESETS, {"click": clicked})
picture, side = st.columns([5, 2], gap="large")
with picture:
    # The sliders are answered after the fit, so a drag never starts a second fit beside the first.
    with side, st.spinner("Training the networks"):
        fitted = fit_ensemble(page.settings)
    page.play("plot", ["members", "points", "noise"])
    draw_fit(fitted, page.settings)
with side:
    show_readout(fitted)
    st.selectbox(
        "Show a member's resample",
        range(page.settings.members + 1),
        format_func=lambda member: f"Member {member}" if member else "None: all the data",
        **widgets.bound(page.visit, "member"),
    )
    page.control("truth")
    st.caption("Click the upper plot to add or remove a point.")
    is_edited = bool(page.settings.added or page.settings.removed)
    st.button("Undo my points", disabled=not is_edited, on_click=lambda: page.visit.set(added=(), removed=()))
page.more_settings(lambda: page.control("gap", "seed"))

st.header("What to notice", anchor=False)
st.markdown(
    """
- **Every member is a small network, trained just now** on its own resample and from its own starting weights.
- **Disagreement is evidence of ignorance, but agreement is no proof of knowledge.** Beyond the ends of the data
  the members can share one wrong guess; compare them with the truth there.
- **The noise estimate means little where there is no data,** and runs low where there is little, because a
  member partly fits the noise in its own points.

Chua, Calandra, McAllister and Levine (2018); Lakshminarayanan, Pritzel and Blundell (2017).
"""
)
