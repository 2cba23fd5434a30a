import streamlit as st

from mbrl_core.experiments.dyna.run import record_dyna
from mbrl_core.experiments.home.field_map import CHARTS
from mbrl_core.experiments.home.lesson import LESSON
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
    picture = st.container(key="race")
    if not page.is_presented:
        guide()  # first, as the very first start must compile the race
    with picture:
        page.play("dyna", ["planning_steps"], page.wait_for(record_dyna, page.settings))


page = Page("", LESSON)
page.draw(view, None)
