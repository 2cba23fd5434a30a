"""What holds for every shipped guide. Their claims are in test_claims.py."""

import re

import pytest
from bs4 import BeautifulSoup

from benchmarks.browser import ROOT
from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.topics import topic_of
from mbrl_core.player.bundle import formulas_in
from mbrl_core.player.guide.steps import FIRST, WHOLE
from mbrl_core.player.topic import is_chart

pytestmark = pytest.mark.parametrize("page", PAGES)


def steps_of(page):
    return list(topic_of(page).guide.values())


def test_it_has_6_to_12_steps_and_ends_on_the_whole_instrument_and_what_to_read(page):
    *steps, last = steps_of(page)
    assert 5 <= len(steps) <= 11
    assert last.panels == [WHOLE]
    assert "Read next" in last.html
    assert [step.id for step in steps if WHOLE in step.panels] == []


def test_it_begins_at_step_0(page):
    settings, playhead, *_ = (first := steps_of(page)[0]).moments[0]
    assert first.figure or is_chart(topic_of(page).scene(settings).name) or playhead.step == 0


def test_most_steps_ask_the_reader_to_do_or_predict_something(page):
    asks = [bool(re.search('class="(try|predict)"', step.html)) for step in steps_of(page)]
    assert sum(asks) > len(asks) / 2


def test_every_letter_in_a_formula_is_explained(page):
    assert {step.id: step.unexplained for step in steps_of(page) if step.unexplained} == {}
    scripts = (ROOT / "mbrl_core/experiments" / page).glob("scenes/*.js")
    scenes = [path.stem for path in scripts if re.search(r"export \w+ mount\b", path.read_text(encoding="utf-8"))]
    formulas = {latex: formula for scene in scenes for latex, formula in formulas_in(scene).items()}
    assert {latex: formula.unexplained for latex, formula in formulas.items() if formula.unexplained} == {}


def test_every_figure_and_link_leads_somewhere(page):
    for step in steps_of(page):
        assert not step.figure or all(step.figure in topic_of(page).figures(each.settings) for each in step.moments)
        for link in BeautifulSoup(step.html, "html.parser").select("a[data-page]"):
            query = dict(re.findall(r"[?&]([^=]+)=([^&]*)", link["data-query"]))
            assert topic_of(link["data-page"]).read(query).problems == [], link


def test_a_step_opens_from_its_short_link(page):
    topic, (first, *_) = topic_of(page), steps_of(page)
    for name, step in [(FIRST, first), *topic.guide.items()]:
        settings, playhead, problems, staging, plays = topic.read({"guide": name})
        assert (settings, playhead, plays, staging.is_quiz) == step.moments[0]
        assert (staging.guide, problems) == (step.id, [])
