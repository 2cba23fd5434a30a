import streamlit as st

from pages.ui.contents import PAGES
from pages.ui.shell import start_page

start_page("", "MBRL Explorer")
st.space("small")
st.title("See model-based reinforcement learning work", anchor=False)
st.markdown(
    "A model-based agent has a model of its world, given or learned, and thinks with it before it acts. "
    "Every picture here comes from the real algorithm, run as you move a slider. "
    "Pause it, step it backwards, and point at any number to see where it came from. "
    "The address bar always holds a link to the moment you are looking at."
)
st.space("small")
topics = list(PAGES.values())
for first in range(0, len(topics), 3):
    for column, topic in zip(st.columns(3), topics[first : first + 3], strict=False):
        with column.container(border=True, height="stretch", gap="xsmall"):
            st.image(topic.thumbnail(st.context.theme.type or "light"), alt=f"A still from the {topic.title} page")
            st.subheader(topic.question, anchor=False)
            st.markdown(topic.summary)
            st.page_link(topic.script, label=f"**Open {topic.title}**", icon=":material/arrow_forward:")
st.caption("The pictures above are stills, recorded from the pages.")
