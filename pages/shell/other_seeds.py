"""A preset says what usually happens. On a seed of the viewer's own, this finds where the run went another way."""

import contextlib
from typing import Any

import streamlit as st

from mbrl_core.player.claims import Finding, claims_in
from mbrl_core.player.lesson import Preset
from mbrl_core.player.runs import Runs
from mbrl_core.runtime.chunks import Experiment
from mbrl_core.settings import Refusal


class _NotFinished(Exception):
    """The page runs again once the experiment has finished."""


def exceptions_to(preset: Preset[Any], settings: Any, runs: Runs) -> list[str]:
    """A line of Markdown for each of the preset's claims that is known by now to fail on these settings' seed."""
    settings = preset.settings.replace(seed=settings.seed)  # its claims allow for what it invites
    if settings == preset.settings:
        return []
    if st.session_state.get("findings-of") != settings:
        st.session_state["findings-of"], st.session_state["findings"] = settings, {}
    findings: dict[str, Finding] = st.session_state["findings"]

    def finish[R](experiment: Experiment[R], argument: Any, /) -> R:
        result, is_last = runs.within(0, experiment, argument)
        if result is None or not is_last:
            raise _NotFinished
        return result

    for claim in claims_in(preset.watch):
        if claim.settings is None and claim.sentence not in findings:
            with contextlib.suppress(_NotFinished, Refusal):
                findings[claim.sentence] = claim.check(settings, finish)
    return [
        f"**This seed goes an unusual way.** {finding.evidence} On most seeds: “{sentence}”"
        for sentence, finding in findings.items()
        if not finding.holds
    ]
