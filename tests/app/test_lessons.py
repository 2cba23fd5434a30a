import importlib
from urllib.parse import parse_qsl, urlsplit

import pytest

from mbrl_core.experiments.page_data import PAGE_NAMES
from pages.lessons.field_map import METHODS
from pages.lessons.lecture import LECTURE
from pages.ui.contents import PAGES
from pages.ui.link import read_link


def lesson_of(page):
    return importlib.import_module(f"pages.lessons.{page}").LESSON


def test_every_page_has_its_numbers():
    assert tuple(PAGES) == PAGE_NAMES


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
