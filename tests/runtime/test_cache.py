import weakref

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from mbrl_core.experiments.compare.run import CompareSettings, run_comparison
from mbrl_core.runtime.cache import Cache, bytes_held, cached
from mbrl_core.runtime.chunks import finished


class Holder:
    def __init__(self, thing):
        self.thing = thing


def test_a_view_is_charged_for_the_whole_array_and_an_array_only_once():
    whole = np.zeros((1000, 1000))
    assert 8e6 < bytes_held(Holder({"views": [whole[:, -1], whole[0], whole]})) < 8.01e6
    assert 8e6 < bytes_held(whole[:, -1]) < 8.01e6
    assert 4e6 < bytes_held([torch.zeros(1000, 1000)[0]]) < 4.01e6


def test_code_is_not_charged_and_a_cycle_ends():
    holder = Holder([np, bytes_held, Holder])
    holder.thing.append(holder)
    assert bytes_held(holder) < 2000


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 15_000))))
def test_what_the_cache_keeps_alive_never_passes_its_bound(entries):
    cache, alive = Cache(10_000), []
    for key, size in entries:
        cache.put(key, value := np.zeros(size, np.uint8))
        alive.append(weakref.ref(value))
        assert size > 9000 or cache.get(key) is value
        del value
        assert sum(each().nbytes for each in alive if each() is not None) <= cache.bytes_used <= 10_000


def test_the_entry_that_was_used_longest_ago_goes_first():
    cache = Cache(10_000)
    for key in "abc":
        cache.put(key, key, 3000)
    cache.get("a")
    cache.put("d", "d", 3000)
    assert [cache.get(key) for key in "abcd"] == ["a", None, "c", "d"]
    assert [cache.take("a"), cache.take("a")] == ["a", None]


def test_a_cached_function_runs_once_even_if_it_returns_none():
    calls = []
    note = cached(lambda number: calls.append(number))
    assert [note(1), note(2), note(1)] == [None] * 3
    assert calls == [1, 2]


def test_one_outsized_value_stays_until_its_room_is_needed():
    cache, large = Cache(10_000), np.zeros(50_000, np.uint8)
    cache.put_back("tree", large)
    cache.make_room(10)
    assert cache.take("tree") is large
    cache.put_back("tree", large)
    cache.make_room(50_000)
    assert cache.take("tree") is None


def test_a_sweep_keeps_its_scores_and_not_the_runs_behind_them():
    sweep = finished(run_comparison(CompareSettings(sweep="alpha", seeds=5, episodes=400)))
    assert bytes_held(sweep) < 5 * 400 * 8 * 3
