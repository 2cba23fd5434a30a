"""Choose the learners to compare, by three questions each."""

from typing import Any

import streamlit as st

from mbrl_core.agents.tabular.learner import MODELS, PLANNERS, RULES, SOLVERS, models_for, rules_for
from mbrl_core.experiments.compare.run import MAX_LEARNERS, CompareSettings, Entry
from mbrl_core.experiments.shared.tabular.learner_kinds import ALPHA, PLANNING_STEPS
from mbrl_core.player.visit import Visit
from pages.shell.inputs import widgets

_UNTRIED = {
    "dyna": "Planning samples its model, only for tried actions.",
    "dyna-plus": "Planning assumes that an untried action stays put for reward 0, plus its bonus.",
    "sweeping": "Planning updates only actions that were tried, largest TD error first.",
    "replay": "There is no model: planning replays stored steps.",
}


_TARGETS = {
    "q-learning": "Q(S,A) moves towards R + γ max Q(S′,·).",
    "sarsa": "Q(S,A) moves towards R + γ Q(S′,A′), for the action that it takes next.",
    "actor-critic": "V(S) moves towards R + γ V(S′), and that error makes A more or less likely.",
    "reinforce": "After each episode, every action becomes more likely in step with the return that followed it.",
}


def _assumption(entry: Entry) -> str:
    if entry.planner not in SOLVERS:
        return _UNTRIED.get(entry.planner, "It learns from real steps alone.")
    if entry.model in ("last", "counts"):
        return "It solves its model every 20 steps, taking an untried action to be worth 0."
    return (
        "It solves each new fit, trusting its guesses for untried actions."
        if entry.model == "neural"
        else "It solves the true model, so it has nothing to learn."
    )


def learner_editor(visit: Visit[CompareSettings]) -> None:
    entries, names = [Entry(*entry) for entry in visit.settings.entries], visit.settings.names()
    at = min(visit.settings.editing, len(entries) - 1)
    entry = entries[at]

    def bound(field: str) -> dict[str, Any]:
        def change(value: Any) -> None:
            visit.set(entries=[*entries[:at], entry.changed(**{field: value}), *entries[at + 1 :]])

        return widgets.showing(f"learner-{field}", getattr(entry, field), change)

    choice = widgets.showing("learner", at, lambda chosen: visit.set(editing=chosen))
    labels = [f"{number}. {name}" for number, name in enumerate(names, 1)]
    st.selectbox("Learner", range(len(entries)), format_func=labels.__getitem__, label_visibility="collapsed", **choice)
    with st.container(horizontal=True, gap="xsmall"):
        added, fewer = [*entries, Entry("none", "none")], [*entries[:at], *entries[at + 1 :]]
        st.button(
            "Add a learner",
            disabled=len(entries) == MAX_LEARNERS,
            on_click=lambda: visit.set(entries=added, editing=len(entries)),
        )
        st.button("Remove this one", disabled=len(entries) == 1, on_click=lambda: visit.set(entries=fewer, editing=0))

    with st.container(gap="xsmall"):
        models, rules = models_for(entry.planner), rules_for(entry.planner)
        st.selectbox("When to plan?", PLANNERS, format_func=PLANNERS.__getitem__, **bound("planner"))
        if entry.planner not in ("none", *SOLVERS) and visit.settings.sweep != "planning_steps":
            widgets.widget(PLANNING_STEPS, bound("planning_steps"))
        st.selectbox(
            "How is the model learned?",
            models,
            format_func=MODELS.__getitem__,
            disabled=len(models) == 1,
            **bound("model"),
        )
        if entry.planner not in SOLVERS:
            st.selectbox(
                "How to update?", rules, format_func=RULES.__getitem__, disabled=len(rules) == 1, **bound("rule")
            )
            if visit.settings.sweep != "alpha":
                widgets.widget(ALPHA, bound("alpha"))
            if entry.model != "none":
                st.toggle("Expected updates, not samples", **bound("expected"))
        st.caption(f"{_TARGETS[entry.rule]} " * (entry.planner not in SOLVERS) + _assumption(entry))
