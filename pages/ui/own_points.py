"""A visitor's own table of numbers. It stays in their session, and in no link."""

import numpy as np
import streamlit as st

from mbrl_core.experiments.ensemble_fit import Curve
from mbrl_core.number_table import NumberTable, read_table
from pages.ui.paste_or_upload import paste_or_upload
from pages.ui.shell import as_text


def _example() -> NumberTable:
    generator = np.random.default_rng(0)
    speeds = generator.uniform(20, 130, 120)
    distances = (0.3 * speeds + 0.006 * speeds**2) * generator.normal(1, 0.1, 120)
    rows = (f"{speed:.0f},{distance:.1f}" for speed, distance in zip(speeds, distances, strict=True))
    return read_table("\n".join(["Speed (km/h),Distance to stop (m)", *rows]))


def _adopt(source: str | bytes) -> None:
    table = read_table(source.decode() if isinstance(source, bytes) else source)
    st.session_state["own-table"] = table, st.session_state.get("own-table", (None, 0))[1] + 1


def own_points() -> tuple[Curve, Curve, tuple[str, str]] | None:
    """Draws the controls. Gives the chosen columns and their names, unless a cell in them is bad."""
    table, edition = st.session_state.get("own-table") or (_example(), 0)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.popover("Paste or upload", icon=":material/upload:", type="secondary" if edition else "primary"):
            label = "Paste from a spreadsheet, up to 10,000 rows"
            paste_or_upload("table", _adopt, label, "x\ty\n0.5\t12.1\n0.9\t14.8", "Or upload a CSV file")
        defaults = [*table.numeric, 0, 1]
        chosen = [
            st.selectbox(
                label,
                range(len(table.names)),
                min(default, len(table.names) - 1),
                table.names.__getitem__,
                key=f"{label}-{edition}",
                persist_state="session",
            )
            for label, default in zip(("Input", "Output"), defaults, strict=False)
        ]
    st.caption(
        f"{len(table.rows):,} rows. They are kept only while this tab is open, and a link does not carry them."
        if edition
        else "These points are a made-up example. Paste or upload your own."
    )
    try:
        return table.column(chosen[0]), table.column(chosen[1]), (table.names[chosen[0]], table.names[chosen[1]])
    except ValueError as error:
        st.error(f"Those columns cannot be used: {as_text(str(error))}")
        return None
