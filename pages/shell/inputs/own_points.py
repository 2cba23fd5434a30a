"""A visitor's own table of numbers. It stays in their session and their browser tab, and in no link."""

import itertools

import streamlit as st

from mbrl_core.experiments.uncertainty.own_points import MAX_ROWS, OwnPoints, OwnTable, example_table
from pages.shell.inputs import widgets
from pages.shell.inputs.paste_or_upload import attempt, paste_or_upload
from pages.shell.inputs.tab_storage import keep_in_tab
from pages.shell.text import as_text

# The session's table is missing until the viewer brings one or their tab hands one back, and None once it is removed.
_TABLE = "own-table"
_editions = itertools.count(1)  # each table gets menus of its own


def _table() -> OwnTable:
    return st.session_state.get(_TABLE) or st.session_state.get("example-table") or example_table()


def _replace(table: OwnTable | None) -> None:
    st.session_state[_TABLE], st.session_state["own-edition"] = table, next(_editions)


def _adopt(source: str | bytes) -> None:
    _replace(OwnTable.of(source))


def _restore(packed: object) -> None:
    """What the viewer has brought since the session began is newer. What is refused is cleared from the tab."""
    if _TABLE not in st.session_state and packed:
        _replace(None)
        attempt("table", lambda text: _replace(OwnTable.unpacked(text)), packed)


def _remove() -> None:
    _replace(None)
    st.session_state["table-text"] = ""


def adopt_points(points: OwnPoints) -> None:
    _replace(OwnTable.of(points))


def uploaded_points() -> OwnPoints | None:
    """The chosen columns, whichever tab is on show. None if they are the example's usual ones, or have a bad cell."""
    try:
        return None if _table() == example_table() else _table().points
    except ValueError:
        return None


def keep_points() -> None:
    """For every run of the page, since Share saves the points from any of its tabs."""
    table: OwnTable | None = st.session_state.get(_TABLE)
    keep_in_tab("table", table.packed if table else "" if _TABLE in st.session_state else None, _restore)


def _column_menu(table: OwnTable, axis: int, label: str) -> None:
    state, edition = st.session_state, st.session_state.get("own-edition")

    def choose(column: int) -> None:
        if state.get("own-edition") == edition:  # the browser may still report the menu of the table before
            state[_TABLE if state.get(_TABLE) else "example-table"] = _table().with_column(axis, column)

    binding = widgets.showing(f"{label}-{edition}", table.columns[axis], choose)
    st.selectbox(label, range(len(table.cells.names)), format_func=table.cells.names.__getitem__, **binding)


def own_points() -> OwnPoints | None:
    """Draws the controls. Gives the chosen columns, unless a cell in them is bad."""
    table, is_own = _table(), bool(st.session_state.get(_TABLE))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.popover("Paste or upload", icon=":material/upload:", type="secondary" if is_own else "primary"):
            label = f"Paste from a spreadsheet, up to {MAX_ROWS:,} rows"
            paste_or_upload("table", _adopt, label, "x\ty\n0.5\t12.1\n0.9\t14.8", "Or upload a CSV file")
        _column_menu(table, 0, "Input")
        _column_menu(table, 1, "Output")
        st.button("Remove my table", disabled=not is_own, on_click=_remove)
    try:
        points = table.points
    except ValueError as error:
        st.error(f"Those columns cannot be used: {as_text(str(error))}")
        return None
    st.caption(
        f"{table.account} The table is kept until you close this browser tab. A link does not carry it; "
        "a file from Share does."
        if is_own
        else "These points are a made-up example. Paste or upload your own."
    )
    return points
