"""An ensemble's members, its two kinds of uncertainty, and one member's resample."""

import numpy as np
import streamlit as st

from mbrl_core.experiments.uncertainty.ensemble_fit import (
    MAX_POINTS,
    STATES,
    VIEW_X,
    EnsembleFit,
    EnsembleSettings,
    Readout,
    true_dynamics,
    true_noise,
    view_height,
)
from pages.shell.charts import figures as charts


def point_traces(fit: EnsembleFit, member: int) -> list[charts.Trace]:
    ids, x, y = fit.data
    if not member:
        yours = ids >= MAX_POINTS
        own_x, own_y = (np.append(each[yours], np.nan) for each in (x, y))  # an empty trace would leave the legend
        return [
            charts.points(x[~yours], y[~yours], "data", charts.GREEN),
            charts.points(own_x, own_y, "your points", charts.GREEN, 11, "diamond"),
        ]
    counts = fit.counts[member - 1]
    drawn, held = counts > 0, counts[counts > 0]
    labels = {"mode": "markers+text", "text": [f"×{n}" if n > 1 else "" for n in held], "textposition": "top center"}
    return [
        charts.points(x[drawn], y[drawn], "drawn", charts.GREEN, 8 * np.sqrt(held)) | labels,
        charts.points(x[~drawn], y[~drawn], "left out", charts.GREY, 8, "circle-open"),
    ]


def draw_fit(fit: EnsembleFit, settings: EnsembleSettings) -> None:
    mean = fit.prediction.mean[:, 0]
    epistemic, aleatoric = 2 * fit.epistemic_std, 2 * fit.aleatoric_std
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
    # It grows in steps, or the band would seem to change whenever a point did.
    reach = np.ceil(5 * max(1.1 * np.abs(lower[1]["y"]).max(), aleatoric.max(), 4.9 * settings.noise)) / 5
    charts.show(
        "clickable",
        traces + [trace | {"yaxis": "y2"} for trace in lower],
        height=470,
        xaxis=charts.axis("State s", range=[-VIEW_X, VIEW_X], anchor="y2"),
        yaxis=charts.axis("Next state s′", range=[-view_height(settings), view_height(settings)], domain=[0.33, 1]),
        yaxis2=charts.axis("s′ − mean", range=[-reach, reach], domain=[0, 0.28]),
        hovermode=False,
    )


def furthest_member(fit: EnsembleFit, gap: float) -> str:
    """A member that drew few of the viewer's points keeps the band wide, which would otherwise look like a fault."""
    yours = (fit.data.ids >= MAX_POINTS) & (np.abs(fit.data.x) < gap / 2)
    if not yours.any() or len(fit.counts) < 3:
        return ""
    member = np.argmax([abs(Readout.of(mean - fit.prediction.mean[:, 0], gap).in_gap) for mean in fit.member_means])
    drawn, total = np.count_nonzero(fit.counts[member, yours]), yours.sum()
    held = f"{drawn} of your {total} points" if total > 1 else "your point"
    verb = "holds" if drawn or total > 1 else "leaves out"
    return f"Member {member + 1} is furthest from the mean at s = 0. Its resample {verb} {held} in the gap."


def show_readout(fit: EnsembleFit, settings: EnsembleSettings) -> None:
    curves = {"epistemic": fit.epistemic_std, "aleatoric": fit.aleatoric_std}
    if settings.truth:
        curves["true noise"] = true_noise(STATES, settings.noise)
    rows = ["| {} | {:.3f} | {:.3f} |".format(name, *Readout.of(curve, settings.gap)) for name, curve in curves.items()]
    st.markdown(
        "**:violet[Epistemic] is ignorance:** how far the members' means lie apart. Data removes it.\n\n"
        "**:orange[Aleatoric] is noise:** how far points scatter round the curve. Data does not remove it."
    )
    heading = f"| σ | mean on the data | {'in the gap,' if settings.gap else 'at'} s&nbsp;=&nbsp;0 |"
    st.container(key="compact").markdown("\n".join([heading, "|---|--:|--:|", *rows]))
