import streamlit as st

from mbrl_core.experiments.dyna_run import record_dyna
from pages.lessons.field_map import CHARTS
from pages.lessons.home import LESSON
from pages.ui.field import draw_chart, draw_lecture, draw_pages
from pages.ui.shell import Page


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
