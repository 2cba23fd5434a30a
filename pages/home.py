import streamlit as st

from mbrl_core.experiments.home.field_map import CHARTS
from mbrl_core.experiments.home.topic import TOPIC
from pages.shell.field import draw_chart, draw_lecture, draw_pages
from pages.shell.page import Page


def guide() -> None:
    with st.container(key="field"):
        for number, chart in enumerate(CHARTS):
            draw_chart(chart, number)
    page.notes("When is a model worth it?")
    st.header("The pages, in order", anchor=False)
    draw_pages()
    st.header("A 90-minute lecture", anchor=False)
    draw_lecture()


def view() -> None:
    with st.container(key="race"):
        page.play()
    guide()


page = Page(TOPIC)
page.draw(view)
