"""The start page's lists of links: the map of the field, the pages, and the lecture."""

import functools
import itertools
from urllib.parse import parse_qsl

import streamlit as st

from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.home.field_map import METHODS, Chart
from mbrl_core.experiments.home.lecture import LECTURE
from mbrl_core.formats.link import VERSION, read_link
from mbrl_core.player.claims import text_of
from mbrl_core.settings import Settings
from pages.shell.app_url import page_url


def _parts(link: str) -> tuple[str, dict[str, str]]:
    path, _, query = link.partition("?")
    return path, {"v": VERSION} | dict(parse_qsl(query, keep_blank_values=True))


def _link(link: str, label: str, hint: str | None = None) -> None:
    path, query = _parts(link)
    st.page_link(PAGES[path].script, label=label, help=hint, query_params=query)


def _on_its_tab(settings: Settings) -> tuple[Settings, str]:
    """Equality ignores the tab, but another tab is another method."""
    return settings, getattr(settings, "tab", "")


@functools.cache
def _ideas(path: str, default: Settings) -> dict[tuple[Settings, str], str]:
    here = [method for method in METHODS if _parts(method.link)[0] == path]
    return {
        _on_its_tab(read_link(default, _parts(each.link)[1]).settings): f"{each.name}: {text_of(each.idea)}"
        for each in here
    }


def idea_of(path: str, default: Settings, settings: Settings) -> str | None:
    """What the map says of the method, if one of its links has led here."""
    return None if settings == default else _ideas(path, default).get(_on_its_tab(settings))


def draw_chart(chart: Chart, number: int) -> None:
    st.header(chart.title, anchor=False)
    for at, (row, cells) in enumerate(chart.rows.items()):
        for place, (column, meaning), methods in zip(
            st.columns(len(cells), gap="small"), chart.columns.items(), cells, strict=True
        ):
            with place.container(border=True, height="stretch", gap="xsmall"):
                name = f"{row}, {column.lower()}" if row else column
                st.markdown(f"**{name}**" + f"  \n:gray[{meaning}]" * (at == 0))
                with st.container(horizontal=True, gap="xsmall", key=f"methods-{number}-{at}-{column}"):
                    for method in methods:
                        _link(method.link, method.name, text_of(method.idea))


def draw_pages() -> None:
    topics = list(PAGES.values())
    for first in range(0, len(topics), 3):
        for column, topic in zip(st.columns(3, gap="small"), topics[first : first + 3], strict=False):
            with column.container(border=True, height="stretch", gap="xsmall"):
                st.markdown(f"**{topic.question}**  \n{topic.summary}")
                st.page_link(topic.script, label=f"Open {topic.title}", icon=":material/arrow_forward:")


def draw_lecture() -> None:
    base, lines = page_url(""), []
    starts = itertools.accumulate((stop.minutes for stop in LECTURE), initial=0)
    for number, (start, stop) in enumerate(zip(starts, LECTURE, strict=False), 1):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"stop-{number}"):
            st.markdown(f":gray[{start}–{start + stop.minutes} min]", width=84)
            _link(stop.link, stop.title)
            st.markdown(task := text_of(stop.task))
        lines.append(f"{number}. [{stop.title}]({base}{stop.link}&v={VERSION}), {stop.minutes} minutes. {task}\n")
    st.download_button("Download the list as Markdown", "".join(lines), "lecture.md", on_click="ignore")
