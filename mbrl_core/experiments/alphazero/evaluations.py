"""A network's answers, kept from one search to the next.

Nearby settings, and a search that is run again for its tape, ask about nearly the same positions. Looking one up is
far quicker than calling the network, and gives the same numbers.
"""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from mbrl_core.planning.search.puct import Network, Outputs
from mbrl_core.runtime.cache import CACHE, bytes_held
from mbrl_core.worlds.game import Features

_MOST_POSITIONS = 10_000  # for each network
_ENTRY_BYTES = 400  # of an answer, and of its place in the table


class _Remembering(NamedTuple):
    network: Network
    known: dict[bytes, Outputs]
    network_bytes: int

    def evaluate(self, features: Features) -> Outputs:
        if (outputs := self.known.get(key := features.tobytes())) is None:
            if len(self.known) >= _MOST_POSITIONS:
                self.known.clear()
            outputs = self.known[key] = self.network.evaluate(features).copy()
        return outputs


@contextlib.contextmanager
def remembering(network: Network, n_features: int) -> Iterator[Network]:
    """For searches of one tree. The network must not learn any more, and its answers must not be changed."""
    key = _Remembering, id(network)  # the entry holds the network, so no other can have that id
    kept = CACHE.get(key) or _Remembering(network, {}, bytes_held(network))
    yield kept
    CACHE.put(key, kept, kept.network_bytes + len(kept.known) * (4 * n_features + _ENTRY_BYTES))
