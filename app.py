"""MBRL Explorer. Start it with `streamlit run app.py`."""

import streamlit as st

from mbrl_core.experiments.contents import grouped
from pages.shell.line import ROUTES
from pages.shell.server import MIDDLEWARE, lifespan


def main() -> None:
    home = st.Page("pages/home.py", title="MBRL Explorer", default=True)
    groups = {
        title: [st.Page(page.script, title=page.title, url_path=page.path) for page in pages]
        for title, pages in grouped().items()
    }
    st.navigation({"": [home]} | groups, position="top").run()


app = st.App(main, lifespan=lifespan, routes=ROUTES, middleware=MIDDLEWARE)
