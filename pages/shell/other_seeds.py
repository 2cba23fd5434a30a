"""A preset says what usually happens. On a seed of the viewer's own, this finds where the run went another way."""

import contextlib
import itertools
from typing import Any

import streamlit as st

from mbrl_core.player.claims import Finding, claims_in
from mbrl_core.player.lesson import Preset
from mbrl_core.runtime.chunks import Experiment, R
from pages.shell import runner


class _NotFinished(Exception):
    """The page runs again once the experiment has finished."""


def exceptions_to(preset: Preset[Any], settings: Any) -> list[str]:
    """A line of Markdown for each of the preset's claims that is known by now to fail on these settings' seed."""
    settings = preset.settings.replace(seed=settings.seed)  # its claims allow for what it invites
    if settings == preset.settings:
        return []
    if st.session_state.get("findings-of") != settings:
        st.session_state["findings-of"], st.session_state["findings"] = settings, {}
    findings: dict[str, Finding] = st.session_state["findings"]
    numbers = itertools.count()

    def finish(experiment: Experiment[R], argument: Any, /) -> R:
        if (result := runner.when_ready(experiment, argument, f"claim {next(numbers)}")) is None:
            raise _NotFinished
        return result

    for claim in claims_in(preset.watch):
        if claim.settings is None and claim.sentence not in findings:
            with contextlib.suppress(_NotFinished):
                findings[claim.sentence] = claim.check(settings, finish)
    return [
        f"**This seed goes an unusual way.** {finding.evidence} On most seeds: “{sentence}”"
        for sentence, finding in findings.items()
        if not finding.holds
    ]
