"""A visitor's own table of numbers. It stays in their session, and in no link."""

import itertools

import streamlit as st

from mbrl_core.experiments.own_points import OwnPoints, example_table
from mbrl_core.number_table import NumberTable, read_table
from pages.ui.paste_or_upload import paste_or_upload
from pages.ui.text import as_text

_editions = itertools.count(1)  # each table gets menus of its own


def _adopt(source: str | bytes) -> None:
    st.session_state["own-table"] = (
        read_table(source.decode() if isinstance(source, bytes) else source),
        next(_editions),
    )


def adopt_points(points: OwnPoints | None) -> None:
    st.session_state["own-table"] = points and (NumberTable.of(points.names, points.x, points.y), next(_editions))
    st.session_state["own-points"] = points


def uploaded_points() -> OwnPoints | None:
    """The columns last chosen, unless they are the example's."""
    points: OwnPoints | None = st.session_state.get("own-points")
    return points


def own_points() -> OwnPoints | None:
    """Draws the controls. Gives the chosen columns, unless a cell in them is bad."""
    table, edition = st.session_state.get("own-table") or (example_table(), 0)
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
        f"{len(table.rows):,} rows. They are kept only while this tab is open. A link does not carry them; "
        "a file from Share does."
        if edition
        else "These points are a made-up example. Paste or upload your own."
    )
    try:
        points = OwnPoints.of(table, *chosen)
    except ValueError as error:
        st.error(f"Those columns cannot be used: {as_text(str(error))}")
        return None
    st.session_state["own-points"] = points if edition or chosen != [0, 1] else None
    return points
