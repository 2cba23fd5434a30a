import importlib
from urllib.parse import parse_qsl, urlsplit

import pytest

from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.home.field_map import METHODS
from mbrl_core.experiments.home.lecture import LECTURE
from mbrl_core.experiments.topics import topic_of
from mbrl_core.formats.link import read_link


def lesson_of(page):
    return importlib.import_module(f"mbrl_core.experiments.{page}.lesson").LESSON


def test_every_page_has_its_topic():
    assert [topic_of(page).path for page in PAGES] == list(PAGES)


@pytest.mark.parametrize("link", sorted({each.link for each in [*METHODS, *LECTURE]}))
def test_the_map_and_the_lecture_link_to_valid_settings(link):
    default = lesson_of(urlsplit(link).path).presets[0].settings
    assert read_link(default, dict(parse_qsl(urlsplit(link).query, keep_blank_values=True))).problems == []


def test_the_lecture_lasts_90_minutes_and_visits_every_page():
    assert sum(stop.minutes for stop in LECTURE) == 90
    assert {urlsplit(stop.link).path for stop in LECTURE} == set(PAGES)


@pytest.mark.parametrize("page", PAGES)
def test_each_page_has_three_exercises_whose_usual_answer_is_an_option(page):
    assert [exercise.usual in exercise.options for exercise in lesson_of(page).exercises] == [True] * 3
