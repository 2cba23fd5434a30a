"""A network's answers, kept from one search to the next.

Nearby settings, and a search that is run again for its tape, ask about nearly the same positions. Looking one up is
far quicker than calling the network, and gives the same numbers.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbrl_core.planning.search.learned_rules import Numbers, is_model
from mbrl_core.planning.search.puct import Network, Outputs
from mbrl_core.planning.search.tree import HiddenStates
from mbrl_core.runtime.cache import CACHE, bytes_held
from mbrl_core.worlds.game import Features

_MOST_ANSWERS = 10_000  # for each network
_ENTRY_BYTES = 400  # of an answer's place in the table, besides its numbers


class _Remembering:
    def __init__(self, network: Any) -> None:
        self.network, self.known = network, dict[bytes, NDArray[Any]]()
        self._network_bytes, self._answer_bytes = bytes_held(network), 0

    @property
    def n_bytes(self) -> int:
        return self._network_bytes + self._answer_bytes

    def _answer(self, method: str, *arrays: NDArray[Any]) -> NDArray[Any]:
        key = b"".join([method.encode(), *map(np.ndarray.tobytes, arrays)])
        if (answer := self.known.get(key)) is None:
            if len(self.known) >= _MOST_ANSWERS:
                self.known, self._answer_bytes = {}, 0
            answer = self.known[key] = getattr(self.network, method)(*arrays).copy()
            self._answer_bytes += len(key) + answer.nbytes + _ENTRY_BYTES
        return answer

    def evaluate(self, features: Features) -> Outputs:
        return self._answer("evaluate", features)


class _RememberingModel(_Remembering):
    def dynamics(self, hidden: HiddenStates, moves: Numbers) -> HiddenStates:
        return self._answer("dynamics", hidden, moves)

    def prediction(self, hidden: HiddenStates) -> Outputs:
        return self._answer("prediction", hidden)


@contextlib.contextmanager
def remembering(network: Network) -> Iterator[Network]:
    """For searches of one tree, below its root. The network must not learn any more, nor its answers be changed."""
    key = _Remembering, id(network)  # the entry holds the network, so no other can have that id
    kept = CACHE.get(key) or (_RememberingModel if is_model(network) else _Remembering)(network)
    yield kept
    CACHE.put(key, kept, kept.n_bytes)
