"""A queue of pairs, highest priority first: a binary heap that knows where each pair is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.runtime.jit import index, inline


class PriorityQueue(NamedTuple):
    priority: NDArray[np.float64]  # (pairs,); 0 for a pair that is not queued
    heap: NDArray[np.int32]  # of pairs
    place: NDArray[np.int32]  # (pairs,): where in the heap
    size: NDArray[np.int64]  # (1,)


def empty_queue(pairs: int) -> PriorityQueue:
    return PriorityQueue(np.zeros(pairs), np.zeros(pairs, np.int32), np.zeros(pairs, np.int32), np.zeros(1, np.int64))


@inline
def _put(queue: PriorityQueue, pair: int, place: int) -> None:
    queue.heap[place], queue.place[pair] = pair, place


@inline
def push(queue: PriorityQueue, pair: int, priority: float) -> bool:
    """Queue a pair, and say whether anything changed. One that is queued already keeps the higher priority."""
    if priority <= queue.priority[pair]:
        return False
    place = index(queue.place[pair] if queue.priority[pair] > 0 else queue.size[0])
    queue.size[0] += queue.priority[pair] == 0
    queue.priority[pair] = priority
    while place > 0 and queue.priority[queue.heap[(place - 1) // 2]] < priority:
        _put(queue, queue.heap[(place - 1) // 2], place)
        place = (place - 1) // 2
    _put(queue, pair, place)
    return True


@inline
def pop(queue: PriorityQueue) -> int:
    queue.size[0] -= 1
    size, priority, heap = queue.size[0], queue.priority, queue.heap
    first, last, place = index(heap[0]), heap[size], 0
    while 2 * place + 1 < size:
        left, right = 2 * place + 1, 2 * place + 2
        child = right if right < size and priority[heap[right]] > priority[heap[left]] else left
        if priority[heap[child]] <= priority[last]:
            break
        _put(queue, heap[child], place)
        place = child
    _put(queue, last, place)
    priority[first] = 0
    return first
