"""An ensemble's members, its two kinds of doubt, and one member's resample."""

import numpy as np
import streamlit as st

from mbrl_core.experiments.ensemble_fit import (
    STATES,
    VIEW_X,
    EnsembleFit,
    EnsembleSettings,
    true_dynamics,
    true_noise,
    view_height,
)
from pages.ui import charts


def point_traces(fit: EnsembleFit, member: int) -> list[charts.Trace]:
    _, x, y = fit.data
    if not member:
        return [charts.points(x, y, "data", charts.GREEN)]
    counts = fit.counts[member - 1]
    drawn, held = counts > 0, counts[counts > 0]
    labels = {"mode": "markers+text", "text": [f"×{n}" if n > 1 else "" for n in held], "textposition": "top center"}
    return [
        charts.points(x[drawn], y[drawn], "drawn", charts.GREEN, 8 * np.sqrt(held)) | labels,
        charts.points(x[~drawn], y[~drawn], "left out", charts.GREY, 8, "circle-open"),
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
        charts.points(
            fit.data.x, fit.data.y - np.interp(fit.data.x, STATES, mean), "", charts.GREEN, 4, showlegend=False
        ),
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
        height=610,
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
