import dataclasses

import numpy as np

from mbrl_core.experiments.alphazero.parts import record_parts
from mbrl_core.experiments.alphazero.search import PuctSearch
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings
from mbrl_core.experiments.muzero.search import MuZeroSearch
from mbrl_core.experiments.muzero.settings import MuZeroSettings
from mbrl_core.experiments.shared.networks import evaluations
from mbrl_core.models.muzero_network import MuZeroNetwork
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.planning.search.puct import Evaluator, run_puct
from mbrl_core.runtime.chunks import run_here


def searched(search):
    trees = search.run(search.init_trees(200), 200)
    return trees.nodes[: trees.n_nodes[0]]


def counted_calls(monkeypatch):
    calls, evaluate = [], PolicyValueNetwork.evaluate
    monkeypatch.setattr(PolicyValueNetwork, "evaluate", lambda *given: calls.append(1) or evaluate(*given))
    return calls


def test_kept_answers_grow_the_same_tree_without_the_network(monkeypatch):
    search = PuctSearch.of(AlphaZeroSettings(game="connect-four", moves=(1, 6)))
    plain = searched(dataclasses.replace(search, remembers=False))
    np.testing.assert_array_equal(searched(search), plain)
    calls = counted_calls(monkeypatch)
    np.testing.assert_array_equal(searched(search), plain)
    assert len(calls) == 1  # the root's


def test_kept_answers_grow_muzeros_tree_without_its_dynamics(monkeypatch):
    search = MuZeroSearch.of(MuZeroSettings(moves=(0, 4)))
    plain = run_puct(search.init_trees(200), search.here.rules, Evaluator(search.probed.network), search.s.c, 200)
    np.testing.assert_array_equal(searched(search), plain.nodes[: plain.n_nodes[0]])
    monkeypatch.setattr(MuZeroNetwork, "dynamics", None)
    np.testing.assert_array_equal(searched(search), plain.nodes[: plain.n_nodes[0]])


def test_a_full_table_starts_again(monkeypatch):
    monkeypatch.setattr(evaluations, "_MOST_ANSWERS", 20)
    search = PuctSearch.of(AlphaZeroSettings(game="connect-four", moves=(6, 0, 6)))
    np.testing.assert_array_equal(searched(search), searched(dataclasses.replace(search, remembers=False)))
    with evaluations.remembering(search.evaluator.network) as kept:
        assert 0 < len(kept.known) <= 20


def test_a_timed_search_pays_for_every_call(monkeypatch):
    search = PuctSearch.of(AlphaZeroSettings(game="connect-four"))
    run_here(record_parts, search)
    calls = counted_calls(monkeypatch)
    run_here(record_parts, search)
    assert len(calls) > 400
