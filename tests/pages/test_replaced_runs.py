import types

import pytest
import streamlit as st

from mbrl_core.experiments.topics import topic_of
from mbrl_core.player.visit import Visit
from pages.shell.host import Host


def test_a_run_that_was_replaced_while_it_queued_does_not_ask_for_another(monkeypatch):
    def stop(key):
        raise InterruptedError

    topic = topic_of("dyna")
    host = Host(topic, Visit.from_link(topic.read({}), 2))
    monkeypatch.setattr(st, "session_state", {})
    with host.laying_out():
        pass
    host.visit.set(planning_steps=3)
    assert host.outdated() == "page"
    host.note_asked()

    monkeypatch.setattr(st, "session_state", types.SimpleNamespace(get=stop))
    with pytest.raises(InterruptedError), host.laying_out():
        st.session_state.get("path")
    host.visit.set(planning_steps=4)
    assert host.outdated() is None  # the run that replaced it is still to come
