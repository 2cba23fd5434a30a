"""MBRL Explorer. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.ui.contents import PAGES
from pages.ui.server import MIDDLEWARE, lifespan


def main() -> None:
    home = st.Page("pages/home.py", title="MBRL Explorer", default=True)
    topics = [st.Page(page.script, title=page.title, url_path=page.path) for page in PAGES.values()]
    st.navigation([home, *topics], position="top").run()


app = st.App(main, lifespan=lifespan, middleware=MIDDLEWARE)
