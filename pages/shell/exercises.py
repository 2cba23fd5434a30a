"""Predict, then try."""

from typing import Any

import streamlit as st

from mbrl_core.formats.link import Staging
from mbrl_core.player.claims import text_of
from mbrl_core.player.lesson import Exercise, Verdict
from mbrl_core.player.runs import Runs
from mbrl_core.player.topic import Topic
from mbrl_core.player.visit import Visit


def _verdict(exercise: Exercise[Any], name: str, runs: Runs) -> Verdict | None:
    verdicts = st.session_state.setdefault("verdicts", {})
    if not verdicts.get(name):
        result, _ = runs.within(0.1, exercise.experiment, exercise.argument(exercise.settings))
        verdicts[name] = None if result is None else exercise.judge(result)
    verdict: Verdict | None = verdicts[name]
    return verdict


def _draw(exercise: Exercise[Any], name: str, visit: Visit[Any], runs: Runs) -> None:
    guesses = st.session_state.setdefault("guesses", {})

    def attempt() -> None:
        guesses.setdefault(name, st.session_state.get(name))
        visit.jump(exercise.settings, exercise.playhead, plays=exercise.playhead is None, staging=Staging())

    if (guess := guesses.get(name)) is None:
        chosen = st.radio(exercise.question, exercise.options, None, key=name)
        st.button("Try it", f"{name}-try", on_click=attempt, disabled=chosen is None, type="primary")
    else:
        st.markdown(f"{exercise.question}\n\nYou predicted: **{guess}**")
        st.button("Show it again", f"{name}-try", on_click=attempt)
    place = st.empty()
    if guess is not None and (verdict := _verdict(exercise, name, runs)):
        if exercise.options[verdict.option] == guess:
            place.success(f"**As you predicted.** {verdict.evidence}", icon=":material/check:")
        else:
            words = f"**The run says otherwise: {exercise.options[verdict.option]}.** {verdict.evidence}"
            place.info(words, icon=":material/lightbulb:")
        if exercise.options[verdict.option] != exercise.usual:
            st.caption(f"This run is unusual. On most seeds the answer is: {exercise.usual}.")


def draw_exercises(topic: Topic[Any], visit: Visit[Any], runs: Runs) -> None:
    lesson = topic.lesson

    def begin_quiz() -> None:
        assert lesson.quiz
        visit.jump(lesson.quiz.settings, lesson.quiz.playhead, plays=False, staging=Staging(is_quiz=True))
        st.session_state["exercises"] = False

    with st.container(key="exercise-list"):
        st.markdown("**Predict, then try.** Trying replaces the page's settings with the question's.")
        names = [f"Question {number}" for number in range(1, len(lesson.exercises) + 1)]
        for number, (tab, exercise) in enumerate(zip(st.tabs(names), lesson.exercises, strict=True)):
            with tab:
                _draw(exercise, f"exercise-{topic.path}-{number}", visit, runs)
        if lesson.quiz:
            st.button(lesson.quiz.name, on_click=begin_quiz, icon=":material/edit:")
            st.caption(text_of(lesson.quiz.watch))
