"""Run a generator to its end."""

from collections import deque


def finished(chunks, field=1):
    """The result in the last thing that it yields."""
    return deque(chunks, maxlen=1)[0][field]


def returned(generator):
    while True:
        try:
            next(generator)
        except StopIteration as end:
            return end.value
